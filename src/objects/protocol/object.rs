//! Length, subscripts and formatting (Objects/abstract.c).

use super::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Type(object: *mut PyObject) -> *mut PyObject {
    if object.is_null() { null_argument() } else { Py_NewRef(Py_TYPE(object)).cast() }
}

#[inline(always)]
unsafe fn length_slot(object: *mut PyObject) -> Option<lenfunc> {
    let ty = Py_TYPE(object);
    type_slot!(ty, tp_as_sequence.sq_length).or_else(|| type_slot!(ty, tp_as_mapping.mp_length))
}

/// `len(object)`.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Size(object: *mut PyObject) -> Py_ssize_t {
    probe!(PyObject_Size(object));
    if object.is_null() {
        return null_argument();
    }
    length_slot(object).map_or_else(|| has_no_length(object), |length| length(object))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Length(object: *mut PyObject) -> Py_ssize_t {
    PyObject_Size(object)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_HasLen(object: *mut PyObject) -> c_int {
    length_slot(object).is_some().into()
}

/// The length, or else what `__length_hint__` guesses, or else `default`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_LengthHint(object: *mut PyObject, default: Py_ssize_t) -> Py_ssize_t {
    c_result(|| {
        if let Some(length) = length_slot(object) {
            match length(object) {
                ..0 => swallow(PyExc_TypeError)?,
                length => return Ok(length),
            }
        }
        let Some(method) = SpecialMethod::find(object, id!("__length_hint__"))? else { return Ok(default) };
        let Ok(hint) = method.call(&[object]) else { return swallow(PyExc_TypeError).map(|()| default) };
        if *hint == Py_NotImplemented() {
            return Ok(default);
        }
        if !PyLong_Check(*hint) {
            return raise!(PyExc_TypeError, "__length_hint__ must be an integer, not {:.100}", type_name(*hint));
        }
        match PyLong_AsSsize_t(*hint).or_raised()? {
            ..0 => raise!(PyExc_ValueError, "__length_hint__() should return >= 0"),
            hint => Ok(hint),
        }
    })
}

unsafe fn sequence_index(key: *mut PyObject) -> PyResult<Py_ssize_t> {
    if !PyIndex_Check(key) {
        return raise!(PyExc_TypeError, "sequence index must be integer, not '{:.200}'", type_name(key));
    }
    PyNumber_AsSsize_t(key, PyExc_IndexError).or_raised()
}

/// `object[key]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GetItem(object: *mut PyObject, key: *mut PyObject) -> *mut PyObject {
    if object.is_null() || key.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(object), tp_as_mapping.mp_subscript) {
        Some(subscript) => subscript(object, key),
        None => get_item_without_mapping(object, key).into_c(),
    }
}

#[inline(never)]
unsafe fn get_item_without_mapping(object: *mut PyObject, key: *mut PyObject) -> PyResult {
    if type_slot!(Py_TYPE(object), tp_as_sequence.sq_item).is_some() {
        return PySequence_GetItem(object, sequence_index(key)?).owned();
    }
    if PyType_Check(object)
        && let Some(method) = lookup_attr(object, id!("__class_getitem__"))?
    {
        return call(*method, &[key]);
    }
    unsupported(object, "is not subscriptable")
}

/// `object[key] = value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_SetItem(object: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    if value.is_null() { null_argument() } else { assign_item(object, key, value) }
}

/// `del object[key]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_DelItem(object: *mut PyObject, key: *mut PyObject) -> c_int {
    assign_item(object, key, null_mut())
}

#[inline(always)]
unsafe fn assign_item(object: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    if object.is_null() || key.is_null() {
        return null_argument();
    }
    match type_slot!(Py_TYPE(object), tp_as_mapping.mp_ass_subscript) {
        Some(assign) => assign(object, key, value),
        None => assign_item_without_mapping(object, key, value),
    }
}

#[inline(never)]
unsafe fn assign_item_without_mapping(object: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    let slots = (*Py_TYPE(object)).tp_as_sequence;
    if !slots.is_null() && (PyIndex_Check(key) || (*slots).sq_ass_item.is_some()) {
        return c_result(|| Ok(PySequence_SetItem(object, sequence_index(key)?, value)));
    }
    unsupported(
        object,
        if value.is_null() { "does not support item deletion" } else { "does not support item assignment" },
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_DelItemString(object: *mut PyObject, key: *const c_char) -> c_int {
    c_result(|| Ok(PyObject_DelItem(object, *key_from_c(key)?)))
}

/// `format(object, spec)`; a NULL `spec` is the empty one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Format(object: *mut PyObject, spec: *mut PyObject) -> *mut PyObject {
    let spec = if spec.is_null() { empty_str() } else { spec };
    if !PyUnicode_Check(spec) {
        return raise!(PyExc_SystemError, "Format specifier must be a string, not {:.200}", type_name(spec));
    }
    if PyUnicode_GET_LENGTH(spec) == 0 && (PyUnicode_CheckExact(object) || PyLong_CheckExact(object)) {
        return PyObject_Str(object);
    }
    c_result(|| {
        let Some(method) = SpecialMethod::find(object, id!("__format__"))? else {
            return raise!(PyExc_TypeError, "Type {:.100} doesn't define __format__", type_name(object));
        };
        let text = method.call(&[object, spec])?;
        if !PyUnicode_Check(*text) {
            return raise!(PyExc_TypeError, "__format__ must return a str, not {:.200}", type_name(*text));
        }
        Ok(text)
    })
}
