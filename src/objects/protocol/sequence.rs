//! The sequence protocol (Objects/abstract.c).

use super::*;

/// A dict subclass with `__getitem__` fills `sq_item` too, but is no sequence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Check(object: *mut PyObject) -> c_int {
    c_int::from(!PyDict_Check(object) && type_slot!(Py_TYPE(object), tp_as_sequence.sq_item).is_some())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Size(sequence: *mut PyObject) -> Py_ssize_t {
    if sequence.is_null() {
        return null_argument();
    }
    type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_length)
        .map_or_else(|| has_no_length(sequence), |size| size(sequence))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Length(sequence: *mut PyObject) -> Py_ssize_t {
    PySequence_Size(sequence)
}

/// A class's `__add__` fills only the number slot, so that is tried for what looks like a sequence.
unsafe fn concatenate(left: *mut PyObject, right: *mut PyObject, in_place: bool) -> PyResult {
    if left.is_null() || right.is_null() {
        return null_argument();
    }
    let in_place_slot = type_slot!(Py_TYPE(left), tp_as_sequence.sq_inplace_concat).filter(|_| in_place);
    if let Some(concat) = in_place_slot.or(type_slot!(Py_TYPE(left), tp_as_sequence.sq_concat)) {
        return concat(left, right).owned();
    }
    if PySequence_Check(left) != 0
        && PySequence_Check(right) != 0
        && let Some(sum) = try_number_add(left, right, in_place)
    {
        return sum.owned();
    }
    unsupported(left, "can't be concatenated")
}

unsafe fn repeat(sequence: *mut PyObject, count: Py_ssize_t, in_place: bool) -> PyResult {
    if sequence.is_null() {
        return null_argument();
    }
    let in_place_slot = type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_inplace_repeat).filter(|_| in_place);
    if let Some(repeat) = in_place_slot.or(type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_repeat)) {
        return repeat(sequence, count).owned();
    }
    if PySequence_Check(sequence) != 0
        && let Some(product) = try_number_multiply(sequence, *count.into_py()?, in_place)
    {
        return product.owned();
    }
    unsupported(sequence, "can't be repeated")
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Concat(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    concatenate(left, right, false).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_InPlaceConcat(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    concatenate(left, right, true).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_Repeat(sequence: *mut PyObject, count: Py_ssize_t) -> *mut PyObject {
    repeat(sequence, count, false).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_InPlaceRepeat(sequence: *mut PyObject, count: Py_ssize_t) -> *mut PyObject {
    repeat(sequence, count, true).into_c()
}

/// A negative index counts from the end, if the sequence has a length.
#[inline]
pub unsafe fn index_from_start(sequence: *mut PyObject, index: Py_ssize_t) -> PyResult<Py_ssize_t> {
    match type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_length) {
        Some(length) if index < 0 => Ok(index + length(sequence).check()?),
        _ => Ok(index),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_GetItem(sequence: *mut PyObject, index: Py_ssize_t) -> *mut PyObject {
    if sequence.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_item) {
        Some(item) => c_result(|| Ok(item(sequence, index_from_start(sequence, index)?))),
        None => unsupported(sequence, "does not support indexing"),
    }
}

/// A NULL `value` deletes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_SetItem(sequence: *mut PyObject, index: Py_ssize_t, value: *mut PyObject) -> c_int {
    if sequence.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_ass_item) {
        Some(assign) => c_result(|| Ok(assign(sequence, index_from_start(sequence, index)?, value))),
        None if value.is_null() => unsupported(sequence, "doesn't support item deletion"),
        None => unsupported(sequence, "does not support item assignment"),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_DelItem(sequence: *mut PyObject, index: Py_ssize_t) -> c_int {
    PySequence_SetItem(sequence, index, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_GetSlice(
    sequence: *mut PyObject,
    start: Py_ssize_t,
    stop: Py_ssize_t,
) -> *mut PyObject {
    if sequence.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(sequence), tp_as_mapping.mp_subscript) {
        Some(subscript) => c_result(|| Ok(subscript(sequence, *_PySlice_FromIndices(start, stop).owned()?))),
        None => unsupported(sequence, "is unsliceable"),
    }
}

/// A NULL `value` deletes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_SetSlice(
    sequence: *mut PyObject,
    start: Py_ssize_t,
    stop: Py_ssize_t,
    value: *mut PyObject,
) -> c_int {
    if sequence.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(sequence), tp_as_mapping.mp_ass_subscript) {
        Some(assign) => c_result(|| Ok(assign(sequence, *_PySlice_FromIndices(start, stop).owned()?, value))),
        None if value.is_null() => unsupported(sequence, "doesn't support slice deletion"),
        None => unsupported(sequence, "doesn't support slice assignment"),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySequence_DelSlice(sequence: *mut PyObject, start: Py_ssize_t, stop: Py_ssize_t) -> c_int {
    PySequence_SetSlice(sequence, start, stop, null_mut())
}
