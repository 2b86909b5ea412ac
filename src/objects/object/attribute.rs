//! Getting, setting and listing attributes through a type's slots (Objects/object.c).

use crate::python::*;

#[cold]
#[inline(never)]
pub unsafe fn attribute_name_error<R: Failure>(name: *mut PyObject) -> R {
    raise!(PyExc_TypeError, "attribute name must be string, not '{:.200}'", type_name(name))
}

#[cold]
pub(super) unsafe fn no_such_attribute(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    raise!(PyExc_AttributeError, "'{:.50}' object has no attribute '{}'", type_name(object), Chars(name))
}

/// `object.name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GetAttr(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(PyObject_GetAttr(object, name));
    let ty = Py_TYPE(object);
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    if let Some(getattro) = (*ty).tp_getattro {
        return getattro(object, name);
    }
    get_by_c_string(object, name)
}

#[cold]
#[inline(never)]
unsafe extern "C" fn get_by_c_string(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let Some(getattr) = (*Py_TYPE(object)).tp_getattr else { return no_such_attribute(object, name) };
    note!("{} has only tp_getattr, which takes a C string", type_name(object));
    let name = PyUnicode_AsUTF8(name);
    if name.is_null() { null_mut() } else { getattr(object, name.cast_mut()) }
}

/// `object.name = value`, or `del object.name` if `value` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_SetAttr(object: *mut PyObject, name: *mut PyObject, value: *mut PyObject) -> c_int {
    probe!(PyObject_SetAttr(object, name, value));
    let ty = Py_TYPE(object);
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    match (*ty).tp_setattro {
        Some(setattro) if PyUnicode_CHECK_INTERNED(name) != 0 => setattro(object, name, value),
        _ => intern_and_set(object, name, value),
    }
}

#[inline(never)]
unsafe extern "C" fn intern_and_set(object: *mut PyObject, name: *mut PyObject, value: *mut PyObject) -> c_int {
    let (ty, name) = (Py_TYPE(object), interned_name(name));
    if let Some(setattro) = (*ty).tp_setattro {
        return setattro(object, *name, value);
    }
    if let Some(setattr) = (*ty).tp_setattr {
        let name = PyUnicode_AsUTF8(*name);
        return if name.is_null() { -1 } else { setattr(object, name.cast_mut(), value) };
    }
    let has = if (*ty).tp_getattr.is_none() && (*ty).tp_getattro.is_none() { "no" } else { "only read-only" };
    let action = if value.is_null() { "del" } else { "assign to" };
    raise!(PyExc_TypeError, "'{:.100}' object has {has} attributes ({action} .{})", type_name(object), Chars(*name))
}

/// Stored names are interned, so that later lookups compare addresses.
#[inline(always)]
pub unsafe fn interned_name(name: *mut PyObject) -> Owned {
    let mut name = Py_NewRef(name);
    if PyUnicode_CHECK_INTERNED(name) == 0 {
        PyUnicode_InternInPlace(&mut name);
    }
    Owned::steal(name)
}

/// Gives 1 with the attribute in `*result`, 0 if there is none, and -1 for any other error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_LookupAttr(
    object: *mut PyObject,
    name: *mut PyObject,
    result: *mut *mut PyObject,
) -> c_int {
    // Where the route is known, no `AttributeError` is built only to be thrown away.
    let getattro = (*Py_TYPE(object)).tp_getattro;
    *result = if getattro == Some(PyObject_GenericGetAttr) {
        _PyObject_GenericGetAttrWithDict(object, name, null_mut(), 1)
    } else if getattro == Some(type_getattro) {
        find_class_attribute(object.cast(), name)
    } else if getattro == Some(module_getattro) && !crate::probe::active() {
        find_module_attribute(object, name)
    } else {
        PyObject_GetAttr(object, name)
    };
    if !(*result).is_null() {
        return 1;
    }
    if error_occurred() { swallow(PyExc_AttributeError).into_c() } else { 0 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_HasAttr(object: *mut PyObject, name: *mut PyObject) -> c_int {
    lookup_attr(object, name).inspect_err(|_| PyErr_Clear()).is_ok_and(|value| value.is_some()).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GetAttrString(object: *mut PyObject, name: *const c_char) -> *mut PyObject {
    match (*Py_TYPE(object)).tp_getattr {
        Some(getattr) => getattr(object, name.cast_mut()),
        None => c_result(|| getattr(object, *PyUnicode_FromString(name).owned()?)),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_HasAttrString(object: *mut PyObject, name: *const c_char) -> c_int {
    PyObject_GetAttrString(object, name).owned().inspect_err(|_| PyErr_Clear()).is_ok().into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_SetAttrString(
    object: *mut PyObject,
    name: *const c_char,
    value: *mut PyObject,
) -> c_int {
    match (*Py_TYPE(object)).tp_setattr {
        Some(setattr) => setattr(object, name.cast_mut(), value),
        None => c_result(|| Ok(PyObject_SetAttr(object, *PyUnicode_InternFromString(name).owned()?, value))),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GetAttrId(object: *mut PyObject, name: *mut _Py_Identifier) -> *mut PyObject {
    c_result(|| getattr(object, _PyUnicode_FromId(name).check()?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_HasAttrId(object: *mut PyObject, name: *mut _Py_Identifier) -> c_int {
    c_result(|| Ok(PyObject_HasAttr(object, _PyUnicode_FromId(name).check()?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_SetAttrId(
    object: *mut PyObject,
    name: *mut _Py_Identifier,
    value: *mut PyObject,
) -> c_int {
    c_result(|| Ok(PyObject_SetAttr(object, _PyUnicode_FromId(name).check()?, value)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_LookupAttrId(
    object: *mut PyObject,
    name: *mut _Py_Identifier,
    result: *mut *mut PyObject,
) -> c_int {
    *result = null_mut();
    c_result(|| Ok(_PyObject_LookupAttr(object, _PyUnicode_FromId(name).check()?, result)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_IsAbstract(object: *mut PyObject) -> c_int {
    if object.is_null() {
        return 0;
    }
    c_result(|| {
        check_native_stack(c" while looking for an abstract method")?;
        lookup_attr(object, id!("__isabstractmethod__"))?.map_or(Ok(false), |flag| is_true(*flag))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GetBuiltin(name: *const c_char) -> *mut PyObject {
    c_result(|| PyObject_GetAttrString(*PyImport_Import(id!("builtins")).owned()?, name).owned())
}

/// `dir(object)`, or `dir()` if `object` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Dir(object: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let names = if object.is_null() {
            PyMapping_Keys(PyEval_GetLocals().check()?).owned()?
        } else if let Some(method) = lookup_special(object, id!("__dir__"))? {
            PySequence_List(*call(*method, &[])?).owned()?
        } else {
            return raise!(PyExc_TypeError, "object does not provide __dir__");
        };
        PyList_Sort(*names).check()?;
        Ok(names)
    })
}
