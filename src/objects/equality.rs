//! Hashing and comparing the items of a container, without a call for the commonest types.

use crate::python::*;

/// `PyObject_Hash`.
#[inline(always)]
pub unsafe fn quick_hash(key: *mut PyObject) -> PyResult<Py_hash_t> {
    if PyUnicode_CheckExact(key) {
        let hash = (*key.cast::<PyASCIIObject>()).hash;
        if hash != -1 {
            return Ok(hash);
        }
    } else if PyLong_CheckExact(key)
        && let Some(value) = medium_value(key)
    {
        return Ok(if value == -1 { -2 } else { value as Py_hash_t });
    }
    match PyObject_Hash(key) {
        -1 => Err(Raised),
        hash => Ok(hash),
    }
}

#[inline(always)]
unsafe fn scalars_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
    if left == right {
        Some(true)
    } else if Py_TYPE(left) != Py_TYPE(right) {
        None
    } else if PyLong_CheckExact(left) {
        Some(medium_value(left)? == medium_value(right)?)
    } else if PyUnicode_CheckExact(left) && PyUnicode_IS_READY(left) && PyUnicode_IS_READY(right) {
        Some(unicode_eq(left, right))
    } else if PyFloat_CheckExact(left) {
        Some(PyFloat_AS_DOUBLE(left) == PyFloat_AS_DOUBLE(right))
    } else {
        None
    }
}

unsafe fn flat_tuples_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
    for (&mine, &theirs) in tuple_items(left).iter().zip(tuple_items(right)) {
        if !scalars_equal(mine, theirs)? {
            return Some(false);
        }
    }
    Some(Py_SIZE(left) == Py_SIZE(right))
}

/// `left is right or left == right`, if that can be told without running any Python code.
#[inline(always)]
pub unsafe fn quick_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
    match scalars_equal(left, right) {
        None if PyTuple_CheckExact(left) && PyTuple_CheckExact(right) => flat_tuples_equal(left, right),
        verdict => verdict,
    }
}

/// `left is right or left == right`, for items borrowed from a container that the comparison may change.
#[inline(always)]
pub unsafe fn items_equal(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    match quick_equal(left, right) {
        Some(verdict) => Ok(verdict),
        None => same_or_equal(*Owned::new_ref(left), *Owned::new_ref(right)),
    }
}
