//! The mapping protocol (Objects/abstract.c).

use super::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Check(object: *mut PyObject) -> c_int {
    c_int::from(!object.is_null() && type_slot!(Py_TYPE(object), tp_as_mapping.mp_subscript).is_some())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Size(mapping: *mut PyObject) -> Py_ssize_t {
    if mapping.is_null() {
        return null_argument();
    }
    type_slot!(Py_TYPE(mapping), tp_as_mapping.mp_length).map_or_else(|| has_no_length(mapping), |size| size(mapping))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Length(mapping: *mut PyObject) -> Py_ssize_t {
    PyMapping_Size(mapping)
}

pub(super) unsafe fn key_from_c(key: *const c_char) -> PyResult {
    if key.is_null() { null_argument() } else { PyUnicode_FromString(key).owned() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_GetItemString(mapping: *mut PyObject, key: *const c_char) -> *mut PyObject {
    c_result(|| PyObject_GetItem(mapping, *key_from_c(key)?).owned())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_SetItemString(
    mapping: *mut PyObject,
    key: *const c_char,
    value: *mut PyObject,
) -> c_int {
    c_result(|| Ok(PyObject_SetItem(mapping, *key_from_c(key)?, value)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_HasKey(mapping: *mut PyObject, key: *mut PyObject) -> c_int {
    PyObject_GetItem(mapping, key).owned().inspect_err(|_| PyErr_Clear()).is_ok().into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_HasKeyString(mapping: *mut PyObject, key: *const c_char) -> c_int {
    PyMapping_GetItemString(mapping, key).owned().inspect_err(|_| PyErr_Clear()).is_ok().into()
}

/// `list(mapping.name())`.
unsafe fn method_output_as_list(mapping: *mut PyObject, name: *mut PyObject, for_dict: unaryfunc) -> PyResult {
    if mapping.is_null() {
        return null_argument();
    }
    if PyDict_CheckExact(mapping) {
        return for_dict(mapping).owned();
    }
    let output = call_method(mapping, name, &[])?;
    if PyList_CheckExact(*output) {
        return Ok(output);
    }
    let Ok(iterator) = PyObject_GetIter(*output).owned() else {
        swallow(PyExc_TypeError)?;
        let (class, found) = (type_name(mapping), type_name(*output));
        return raise!(PyExc_TypeError, "{class:.200}.{}() returned a non-iterable (type {found:.200})", Chars(name));
    };
    PySequence_List(*iterator).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Keys(mapping: *mut PyObject) -> *mut PyObject {
    method_output_as_list(mapping, id!("keys"), PyDict_Keys).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Values(mapping: *mut PyObject) -> *mut PyObject {
    method_output_as_list(mapping, id!("values"), PyDict_Values).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMapping_Items(mapping: *mut PyObject) -> *mut PyObject {
    method_output_as_list(mapping, id!("items"), PyDict_Items).into_c()
}
