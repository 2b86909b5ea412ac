//! The views of a dict's keys, values and items (Objects/dictobject.c).

use std::iter::zip;

use super::iterator::dictiter_new;
use super::keys::has_only_str_keys;
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDictView_New(dict: *mut PyObject, ty: *mut PyTypeObject) -> *mut PyObject {
    new_gc_object(ty, |ob_base| _PyDictViewObject { ob_base, dv_dict: Py_NewRef(dict).cast() }).into_c()
}

pub(super) unsafe fn dictkeys_new(dict: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(dict, &raw mut PyDictKeys_Type)
}

pub(super) unsafe fn dictitems_new(dict: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(dict, &raw mut PyDictItems_Type)
}

pub(super) unsafe fn dictvalues_new(dict: *mut PyObject) -> *mut PyObject {
    _PyDictView_New(dict, &raw mut PyDictValues_Type)
}

unsafe fn dictview_len(view: *mut _PyDictViewObject) -> Py_ssize_t {
    (*(*view).dv_dict).ma_used
}

unsafe fn dictview_repr(view: *mut PyObject) -> PyResult {
    let Some(_scope) = ReprScope::enter(view)? else { return new_str("...") };
    text!("{}({})", type_name(view), Repr(*PySequence_List(view).owned()?))
}

unsafe fn dictkeys_contains(view: *mut _PyDictViewObject, key: *mut PyObject) -> c_int {
    PyDict_Contains((*view).dv_dict.cast(), key)
}

unsafe fn dictitems_contains(view: *mut _PyDictViewObject, item: *mut PyObject) -> PyResult<bool> {
    if !PyTuple_Check(item) {
        return Ok(false);
    }
    let &[key, value] = tuple_items(item) else { return Ok(false) };
    dict_find((*view).dv_dict, key)?.map_or(Ok(false), |found| items_equal(value, found))
}

unsafe fn is_set_like_view(object: *mut PyObject) -> bool {
    PyDictKeys_Check(object) || PyDictItems_Check(object)
}

/// Whether `item in container` is `expected` for every item.
unsafe fn membership_is(expected: bool, items: *mut PyObject, container: *mut PyObject) -> PyResult<bool> {
    for item in iterate(items)? {
        if PySequence_Contains(container, *item?).truth()? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether two views of `str` keys agree as far as the shorter goes. Dicts built alike do, and it takes no search.
unsafe fn keys_in_step(left: *mut PyObject, right: *mut PyObject) -> bool {
    let dict_of = |view: *mut PyObject| (*view.cast::<_PyDictViewObject>()).dv_dict;
    let is_plain = |view| Py_TYPE(view) == &raw mut PyDictKeys_Type && has_only_str_keys((*dict_of(view)).ma_keys);
    is_plain(left)
        && is_plain(right)
        && zip(dict_entries(dict_of(left)), dict_entries(dict_of(right)))
            .all(|(mine, theirs)| unicode_eq(mine.me_key, theirs.me_key))
}

unsafe fn dictview_richcompare(view: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    if !PyAnySet_Check(other) && !is_set_like_view(other) {
        return Ok(Owned::not_implemented());
    }
    let (mine, theirs) = (PyObject_Size(view).check()?, PyObject_Size(other).check()?);
    let (smaller, larger) = if matches!(op, Py_GT | Py_GE) { (other, view) } else { (view, other) };
    let holds = compare_values(mine, theirs, if op == Py_NE { Py_EQ } else { op })
        && (keys_in_step(view, other) || membership_is(true, smaller, larger)?);
    (holds != (op == Py_NE)).into_py()
}

unsafe fn dictviews_isdisjoint(view: *mut _PyDictViewObject, other: *mut PyObject) -> PyResult<bool> {
    let (length, view) = (dictview_len(view), view.cast());
    if view == other {
        return Ok(length == 0);
    }
    if (PyAnySet_CheckExact(other) || is_set_like_view(other)) && PyObject_Size(other).check()? > length {
        return membership_is(false, view, other);
    }
    membership_is(false, other, view)
}

/// `set(left)`, changed in place by one of its methods.
unsafe fn set_operation(left: *mut PyObject, method: *mut PyObject, right: *mut PyObject) -> PyResult {
    let result = PySet_New(left).owned()?;
    call_method(*result, method, &[right])?;
    Ok(result)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDictView_Intersect(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    set_operation(left, id!("intersection_update"), right).into_c()
}

const SET_OPERATORS: *mut PyNumberMethods = static_table!(PyNumberMethods {
    nb_subtract: binaryfunc!(|left, right| set_operation(left, id!("difference_update"), right)),
    nb_and: Some(_PyDictView_Intersect),
    nb_xor: binaryfunc!(|left, right| set_operation(left, id!("symmetric_difference_update"), right)),
    nb_or: binaryfunc!(|left, right| set_operation(left, id!("update"), right)),
});

const SET_METHODS: *mut PyMethodDef = methods![
    dictviews_isdisjoint: "isdisjoint(other, /)", "Return whether the view and other have nothing in common.";
];

macro_rules! view_type {
    ($name:literal, $iterator:ident, $contains:expr) => {
        PyTypeObject {
            tp_dealloc: dealloc_fields!(_PyDictViewObject: dv_dict),
            tp_repr: reprfunc!(dictview_repr),
            tp_as_sequence: static_table!(PySequenceMethods { sq_length: lenfunc!(dictview_len), sq_contains: $contains }),
            tp_getattro: Some(PyObject_GenericGetAttr),
            tp_flags: type_flags!(HAVE_GC),
            tp_traverse: traverse_fields!(_PyDictViewObject: dv_dict),
            tp_iter: getiterfunc!(|view: *mut _PyDictViewObject| dictiter_new((*view).dv_dict, &raw mut $iterator)),
            tp_free: Some(PyObject_GC_Del),
            ..PyTypeObject::new::<_PyDictViewObject>($name)
        }
    };
}

const fn set_like(view: PyTypeObject) -> PyTypeObject {
    PyTypeObject {
        tp_as_number: SET_OPERATORS,
        tp_richcompare: richcmpfunc!(dictview_richcompare),
        tp_methods: SET_METHODS,
        ..view
    }
}

#[unsafe(no_mangle)]
pub static mut PyDictKeys_Type: PyTypeObject =
    set_like(view_type!(c"dict_keys", PyDictIterKey_Type, objobjproc!(dictkeys_contains)));
#[unsafe(no_mangle)]
pub static mut PyDictItems_Type: PyTypeObject =
    set_like(view_type!(c"dict_items", PyDictIterItem_Type, objobjproc!(dictitems_contains)));
#[unsafe(no_mangle)]
pub static mut PyDictValues_Type: PyTypeObject = view_type!(c"dict_values", PyDictIterValue_Type, None);
