//! `tuple`: its slots, methods and type object (Objects/tupleobject.c).

use super::iterator::tuple_iter;
use super::{tupledealloc, tupletraverse};
use crate::python::*;

unsafe fn tuple_new(ty: *mut PyTypeObject, iterable: Option<*mut PyObject>) -> PyResult {
    let tuple = iterable.map_or_else(|| new_tuple(&[]), |iterable| PySequence_Tuple(iterable).owned())?;
    if ty == &raw mut PyTuple_Type {
        return Ok(tuple);
    }
    let instance = (*ty).tp_alloc.unwrap_unchecked()(ty, Py_SIZE(*tuple)).owned()?;
    for (index, &item) in (0..).zip(tuple_items(*tuple)) {
        PyTuple_SET_ITEM(*instance, index, Py_NewRef(item));
    }
    Ok(instance)
}

unsafe fn tuplerepr(tuple: *mut PyObject) -> PyResult {
    if Py_SIZE(tuple) == 0 {
        return new_str("()");
    }
    let Some(_scope) = ReprScope::enter(tuple)? else { return new_str("(...)") };
    let mut writer = TextWriter::new();
    for (index, &item) in tuple_items(tuple).iter().enumerate() {
        writer.push_ascii(if index == 0 { "(" } else { ", " })?;
        writer.push_str(*PyObject_Repr(item).owned()?)?;
    }
    writer.push_ascii(if Py_SIZE(tuple) == 1 { ",)" } else { ")" })?;
    writer.finish()
}

/// The hash of a tuple's items. `nested` hashes an item that has the same `tp_hash`.
#[inline(always)]
unsafe fn hash_items(tuple: *mut PyObject, nested: impl Fn(*mut PyObject) -> Py_hash_t) -> Py_hash_t {
    let (mut hash, mut multiplier) = (0x34_5678_usize, _PyHASH_MULTIPLIER);
    let mut increment = 82_518 + 2 * Py_SIZE(tuple) as usize;
    for &item in tuple_items(tuple) {
        let item_hash = if PyLong_CheckExact(item) && likely(Py_SIZE(item) as usize <= 1) {
            (*item.cast::<PyLongObject>()).ob_digit[0] as Py_hash_t & -Py_SIZE(item)
        } else {
            let item_hash = match (*Py_TYPE(item)).tp_hash {
                Some(slot) if slot == tuplehash as hashfunc => nested(item),
                _ => quick_hash(item).unwrap_or(-1),
            };
            if item_hash == -1 {
                return -1;
            }
            item_hash
        };
        hash = (hash ^ item_hash as usize).wrapping_mul(multiplier);
        (multiplier, increment) = (multiplier.wrapping_add(increment), increment - 2);
    }
    let hash = hash.wrapping_add(97_531) as Py_hash_t;
    if likely(hash != -1) { hash } else { -2 }
}

/// One level of nesting is hashed in line.
#[inline(never)]
unsafe extern "C" fn tuplehash(tuple: *mut PyObject) -> Py_hash_t {
    if check_native_stack(c" while hashing a tuple").is_err() {
        return -1;
    }
    hash_items(
        tuple,
        #[inline(always)]
        |item| hash_items(item, |deeper| tuplehash(deeper)),
    )
}

unsafe fn tuplerichcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyTuple_Check(left) || !PyTuple_Check(right) {
        return Ok(Owned::not_implemented());
    }
    match identical_prefix(tuple_items(left), tuple_items(right)) {
        same if same as Py_ssize_t == Py_SIZE(left).min(Py_SIZE(right)) => {
            compare_values(Py_SIZE(left), Py_SIZE(right), op).into_py()
        }
        same => compare_from(same, left, right, op),
    }
}

#[inline(never)]
unsafe fn compare_from(start: usize, left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    for (&mine, &theirs) in tuple_items(left)[start..].iter().zip(&tuple_items(right)[start..]) {
        if !items_equal(mine, theirs)? {
            return match op {
                Py_EQ | Py_NE => (op == Py_NE).into_py(),
                _ => compare_items(mine, theirs, op),
            };
        }
    }
    compare_values(Py_SIZE(left), Py_SIZE(right), op).into_py()
}

unsafe fn tuplelength(tuple: *mut PyObject) -> Py_ssize_t {
    Py_SIZE(tuple)
}

unsafe fn tuplecontains(tuple: *mut PyObject, wanted: *mut PyObject) -> PyResult<bool> {
    for &item in tuple_items(tuple) {
        if items_equal(wanted, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

unsafe fn tupleitem(tuple: *mut PyObject, index: Py_ssize_t) -> PyResult {
    Ok(Owned::new_ref(PyTuple_GetItem(tuple, index).check()?))
}

unsafe fn tuplesubscript(tuple: *mut PyObject, key: *mut PyObject) -> PyResult {
    if PyIndex_Check(key) {
        let index = PyNumber_AsSsize_t(key, PyExc_IndexError).or_raised()?;
        return tupleitem(tuple, if index < 0 { index + Py_SIZE(tuple) } else { index });
    }
    if !PySlice_Check(key) {
        return raise!(PyExc_TypeError, "tuple indices must be integers or slices, not {:.200}", type_name(key));
    }
    let slice = SliceBounds::unpack(key)?.within(Py_SIZE(tuple));
    if slice.step == 1 {
        return PyTuple_GetSlice(tuple, slice.start, slice.stop).owned();
    }
    tuple_from_fn(slice.length, |index| Py_NewRef(PyTuple_GET_ITEM(tuple, slice.at(index)))).owned()
}

unsafe fn tupleconcat(left: *mut PyObject, right: *mut PyObject) -> PyResult {
    if !PyTuple_Check(right) {
        return raise!(PyExc_TypeError, "can only concatenate tuple (not \"{:.200}\") to tuple", type_name(right));
    }
    for (empty, other) in [(left, right), (right, left)] {
        if Py_SIZE(empty) == 0 && PyTuple_CheckExact(other) {
            return Ok(Owned::new_ref(other));
        }
    }
    let (head, tail) = (tuple_items(left), tuple_items(right));
    let fill = |places| {
        copy_many_references(head, places);
        copy_many_references(tail, places.add(head.len()));
    };
    tuple_filled_by((head.len() + tail.len()) as Py_ssize_t, fill).owned()
}

unsafe fn tuplerepeat(tuple: *mut PyObject, count: Py_ssize_t) -> PyResult {
    if count == 1 && PyTuple_CheckExact(tuple) {
        return Ok(Owned::new_ref(tuple));
    }
    let Some(size) = Py_SIZE(tuple).checked_mul(count.max(0)) else { return no_memory() };
    tuple_filled_by(size, |places| repeat_references(tuple_items(tuple), count, places)).owned()
}

unsafe fn tuple_index(
    tuple: *mut PyObject,
    value: *mut PyObject,
    start: SliceIndex,
    stop: SliceIndex,
) -> PyResult<isize> {
    let size = Py_SIZE(tuple);
    let bound = |SliceIndex(index)| if index < 0 { (index + size).max(0) } else { index.min(size) };
    for index in bound(start)..bound(stop) {
        if items_equal(PyTuple_GET_ITEM(tuple, index), value)? {
            return Ok(index);
        }
    }
    raise!(PyExc_ValueError, "tuple.index(x): x not in tuple")
}

unsafe fn tuple_count(tuple: *mut PyObject, value: *mut PyObject) -> PyResult<usize> {
    tuple_items(tuple).iter().map(|&item| items_equal(item, value).map(usize::from)).sum()
}

unsafe fn tuple_getnewargs(tuple: *mut PyObject) -> PyResult<(Owned,)> {
    Ok((PyTuple_GetSlice(tuple, 0, Py_SIZE(tuple)).owned()?,))
}

const TUPLE_METHODS: *mut PyMethodDef = methods![
    tuple_getnewargs: "__getnewargs__($self, /)", "Return the arguments that rebuild this tuple.";
    tuple_index: "index($self, value, start=0, stop=sys.maxsize, /)", "Return where value first occurs.";
    tuple_count: "count($self, value, /)", "Return how often value occurs.";
];

#[unsafe(no_mangle)]
pub static mut PyTuple_Type: PyTypeObject = PyTypeObject {
    tp_basicsize: field_offset!(PyTupleObject, ob_item),
    tp_itemsize: size_of::<*mut PyObject>() as Py_ssize_t,
    tp_dealloc: Some(tupledealloc),
    tp_repr: reprfunc!(tuplerepr),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(tuplelength),
        sq_concat: binaryfunc!(tupleconcat),
        sq_repeat: ssizeargfunc!(tuplerepeat),
        sq_item: ssizeargfunc!(tupleitem),
        sq_contains: objobjproc!(tuplecontains),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(tuplelength),
        mp_subscript: binaryfunc!(tuplesubscript),
    }),
    tp_hash: Some(tuplehash),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE | TUPLE_SUBCLASS),
    tp_doc: c"tuple(iterable=(), /)\n--\n\nAn immutable sequence.".as_ptr(),
    tp_traverse: Some(tupletraverse),
    tp_richcompare: richcmpfunc!(tuplerichcompare),
    tp_iter: getiterfunc!(tuple_iter),
    tp_methods: TUPLE_METHODS,
    tp_new: newfunc!(tuple_new: "tuple(iterable=(), /)", exact PyTuple_Type),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyTupleObject>(c"tuple")
};
