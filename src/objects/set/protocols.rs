//! `set` and `frozenset`: their slots, methods and type objects (Objects/setobject.c).

use super::algebra::*;
use super::*;

unsafe extern "C" fn set_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    make_new_set(ty, null_mut()).into_c()
}

unsafe fn set_init(set: Set, args: &[*mut PyObject]) -> PyResult<()> {
    let iterable = at_most_one_argument(type_name(set), args)?;
    if (*set).fill > 0 {
        set_clear_internal(set);
    }
    set_update(set, iterable.as_slice())
}

unsafe fn set_repr(set: Set) -> PyResult {
    let Some(_scope) = ReprScope::enter(set)? else { return text!("{}(...)", type_name(set)) };
    if (*set).used == 0 {
        return text!("{}()", type_name(set));
    }
    let listed = PyObject_Repr(*PySequence_List(set.cast()).owned()?).owned()?;
    let keys = PyUnicode_Substring(*listed, 1, PyUnicode_GET_LENGTH(*listed) - 1).owned()?;
    if PySet_CheckExact(set) {
        text!("{{{}}}", Chars(*keys))
    } else {
        text!("{}({{{}}})", type_name(set), Chars(*keys))
    }
}

/// The order of the keys must not matter, so their hashes are combined by xor, each scrambled first so that nearby
/// ones do not cancel.
unsafe fn frozenset_hash(set: Set) -> Py_hash_t {
    if (*set).hash == -1 {
        let _shuffle_bits = |hash: usize| (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
        let size = ((*set).used as usize + 1).wrapping_mul(1_927_868_237);
        // It is quicker to mix in every entry, and then to cancel the unused ones and the dummies.
        let mixed = slots(set).iter().fold(size, |mixed, entry| mixed ^ _shuffle_bits(entry.hash as usize));
        let surplus = |count: Py_ssize_t, hash| (count as usize & 1) * _shuffle_bits(hash);
        let mixed = mixed ^ surplus((*set).mask + 1 - (*set).fill, 0) ^ surplus((*set).fill - (*set).used, !0);
        let hash = (mixed ^ mixed >> 11 ^ mixed >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as Py_hash_t;
        (*set).hash = if hash == -1 { 590_923_713 } else { hash };
    }
    (*set).hash
}

unsafe fn set_len(set: Set) -> Py_ssize_t {
    (*set).used
}

/// A set cannot be a key, so in a search it stands for the equal frozenset.
#[inline(always)]
unsafe fn search_with(key: *mut PyObject, search: impl Fn(*mut PyObject) -> PyResult<bool>) -> PyResult<bool> {
    search(key).or_else(|_| search_with_frozen(key, search))
}

#[cold]
#[inline(never)]
unsafe fn search_with_frozen(key: *mut PyObject, search: impl Fn(*mut PyObject) -> PyResult<bool>) -> PyResult<bool> {
    if PySet_Check(key) { swallow(PyExc_TypeError) } else { Err(Raised) }?;
    search(*PyFrozenSet_New(key).owned()?)
}

pub unsafe fn set_contains(set: *mut PySetObject, key: *mut PyObject) -> PyResult<bool> {
    search_with(
        key,
        #[inline(always)]
        move |key| set_contains_key(set, key),
    )
}

unsafe fn set_discard(set: Set, key: *mut PyObject) -> PyResult<()> {
    search_with(key, |key| set_discard_key(set, key)).map(drop)
}

unsafe fn set_remove(set: Set, key: *mut PyObject) -> PyResult<()> {
    if search_with(key, |key| set_discard_key(set, key))? { Ok(()) } else { key_error(key) }
}

unsafe fn frozenset_copy(set: Set) -> PyResult {
    if PyFrozenSet_CheckExact(set) { Ok(Owned::new_ref(set)) } else { set_copy(set) }
}

unsafe fn set_reduce(set: Set) -> PyResult {
    let keys = PySequence_List(set.cast()).owned()?;
    (Py_TYPE(set), (keys,), lookup_attr(set.cast(), id!("__dict__"))?).into_py()
}

unsafe fn set_sizeof(set: Set) -> Py_ssize_t {
    let outside = if (*set).table == small_table(set) { 0 } else { (*set).mask + 1 };
    (*Py_TYPE(set)).tp_basicsize + outside * size_of::<setentry>() as Py_ssize_t
}

/// Unlike the methods, the operators take only sets.
macro_rules! operator {
    (in_place $operation:expr) => {
        operator!(|set, other| $operation(set, other).map(|()| Owned::new_ref(set)))
    };
    ($operation:expr) => {
        binaryfunc!(|set: Set, other: *mut PyObject| {
            if PyAnySet_Check(set) && PyAnySet_Check(other) {
                $operation(set, other)
            } else {
                Ok(Owned::not_implemented())
            }
        })
    };
}

const OPERATORS: PyNumberMethods = PyNumberMethods {
    nb_subtract: operator!(set_difference),
    nb_and: operator!(set_intersection),
    nb_xor: operator!(set_symmetric_difference),
    nb_or: operator!(|set, other| set_union(set, &[other])),
    ..PyNumberMethods::ZEROED
};

static mut FROZENSET_OPERATORS: PyNumberMethods = OPERATORS;
static mut SET_OPERATORS: PyNumberMethods = PyNumberMethods {
    nb_inplace_subtract: operator!(in_place | set, other | set_difference_update(set, &[other])),
    nb_inplace_and: operator!(in_place | set, other | set_intersection_update_multi(set, &[other])),
    nb_inplace_xor: operator!(in_place set_symmetric_difference_update),
    nb_inplace_or: operator!(in_place set_update_internal),
    ..OPERATORS
};

/// The methods of both types, and then the given ones.
macro_rules! set_methods {
    ($($own:tt)*) => {
        methods![
            set_contains [COEXIST]: "__contains__(key, /)", "Return whether key is in the set.";
            set_difference_multi: "difference(*others)", "Return the items that are in none of the others.";
            set_intersection_multi: "intersection(*others)", "Return the items that are in all the others too.";
            set_isdisjoint: "isdisjoint(other, /)", "Return whether no item is in other.";
            set_issubset: "issubset(other, /)", "Return whether every item is in other.";
            set_issuperset: "issuperset(other, /)", "Return whether every item of other is in the set.";
            set_reduce: "__reduce__()", "Return the state, for pickling.";
            set_sizeof: "__sizeof__()", "Return the size of the set in memory, in bytes.";
            set_symmetric_difference: "symmetric_difference(other, /)", "Return the items that only one of the two has.";
            set_union: "union(*others)", "Return the items that are in the set or in any of the others.";
            $($own)*
        ]
    };
}

const fn any_set_type(name: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: destructor!(set_dealloc),
        tp_repr: reprfunc!(set_repr),
        tp_as_sequence: static_table!(PySequenceMethods {
            sq_length: lenfunc!(set_len),
            sq_contains: objobjproc!(set_contains)
        }),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC | BASETYPE),
        tp_traverse: Some(set_traverse),
        tp_clear: inquiry!(set_clear_internal),
        tp_richcompare: richcmpfunc!(set_richcompare),
        tp_weaklistoffset: field_offset!(PySetObject, weakreflist),
        tp_iter: getiterfunc!(set_iter),
        tp_alloc: Some(PyType_GenericAlloc),
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<PySetObject>(name)
    }
}

#[unsafe(no_mangle)]
pub static mut PySet_Type: PyTypeObject = PyTypeObject {
    tp_as_number: &raw mut SET_OPERATORS,
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_doc: c"set([iterable])\n\nA mutable collection of distinct hashable items.".as_ptr(),
    tp_methods: set_methods![
        set_add_key: "add(item, /)", "Add item, unless it is there already.";
        set_clear_internal: "clear()", "Remove every item.";
        set_copy: "copy()", "Return a shallow copy.";
        set_discard: "discard(item, /)", "Remove item, if it is there.";
        set_difference_update: "difference_update(*others)", "Remove the items that are in any of the others.";
        set_intersection_update_multi: "intersection_update(*others)", "Keep only the items that all the others have.";
        set_pop: "pop()", "Remove and return some item.";
        set_remove: "remove(item, /)", "Remove item, or raise KeyError.";
        set_symmetric_difference_update: "symmetric_difference_update(other, /)",
            "Remove the items of other that are there, and add the rest.";
        set_update: "update(*others)", "Add the items of all the others.";
    ],
    tp_init: initproc!(set_init: "set(*iterable)"),
    tp_new: Some(set_new),
    ..any_set_type(c"set")
};

#[unsafe(no_mangle)]
pub static mut PyFrozenSet_Type: PyTypeObject = PyTypeObject {
    tp_as_number: &raw mut FROZENSET_OPERATORS,
    tp_hash: hashfunc!(frozenset_hash),
    tp_doc: c"frozenset([iterable])\n\nAn immutable, hashable collection of distinct hashable items.".as_ptr(),
    tp_methods: set_methods![frozenset_copy: "copy()", "Return a shallow copy.";],
    tp_new: newfunc!(frozenset_new: "frozenset(*iterable)", exact PyFrozenSet_Type),
    ..any_set_type(c"frozenset")
};
