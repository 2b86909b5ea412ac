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
        && let Some(value) = medium_value(key).filter(|&value| value != -1)
    {
        return Ok(value as Py_hash_t);
    }
    match PyObject_Hash(key) {
        -1 => Err(Raised),
        hash => Ok(hash),
    }
}

/// [`quick_equal`] for small ints, floats and strings alone.
#[inline(always)]
pub unsafe fn scalars_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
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

/// Pairs whose `==` both sides decline, so that it falls to identity.
#[inline(always)]
unsafe fn are_strangers(left: *mut PyObject, right: *mut PyObject) -> bool {
    let has_no_opinion = |item| (*Py_TYPE(item)).tp_richcompare == PyBaseObject_Type.tp_richcompare;
    let family = |item| match Py_TYPE(item) {
        ty if ty == &raw mut PyLong_Type || ty == &raw mut PyFloat_Type => Some(&raw mut PyLong_Type),
        ty if ty == &raw mut PyUnicode_Type || ty == &raw mut PyTuple_Type || item == Py_None() => Some(ty),
        _ => None,
    };
    has_no_opinion(left) && has_no_opinion(right)
        || family(left).zip(family(right)).is_some_and(|(mine, theirs)| mine != theirs)
}

#[inline(never)]
unsafe fn others_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
    let (mine, theirs) = if PyTuple_CheckExact(left) && PyTuple_CheckExact(right) {
        (tuple_items(left), tuple_items(right))
    } else if PyList_CheckExact(left) && PyList_CheckExact(right) {
        (list_items(left), list_items(right))
    } else {
        return are_strangers(left, right).then_some(false);
    };
    for (&mine, &theirs) in mine.iter().zip(theirs) {
        if !scalars_equal(mine, theirs)? {
            return Some(false);
        }
    }
    Some(Py_SIZE(left) == Py_SIZE(right))
}

/// `left is right or left == right`, if that can be told without running any Python code.
#[inline(always)]
pub unsafe fn quick_equal(left: *mut PyObject, right: *mut PyObject) -> Option<bool> {
    scalars_equal(left, right).or_else(|| others_equal(left, right))
}

/// `left is right or left == right`, for items borrowed from a container that the comparison may change.
#[inline(always)]
pub unsafe fn items_equal(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    match quick_equal(left, right) {
        Some(verdict) => Ok(verdict),
        None => same_or_equal(*Owned::new_ref(left), *Owned::new_ref(right)),
    }
}

/// How many items at the start are the very same objects.
#[inline(always)]
pub fn identical_prefix(left: &[*mut PyObject], right: &[*mut PyObject]) -> usize {
    left.iter().zip(right).take_while(|(mine, theirs)| mine == theirs).count()
}
