//! The attribute rules of `object`, which almost every type inherits (Objects/object.c).
//!
//! A name is looked for in three places, and the first to have it wins:
//!
//! 1. a data descriptor (one with `__set__` or `__delete__`) on the type;
//! 2. the instance's dict;
//! 3. anything else on the type, through its `__get__` if it has one.

use super::attribute::no_such_attribute;
use crate::python::*;

/// Where the instance keeps its dict pointer; NULL if its type gives it none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GetDictPtr(object: *mut PyObject) -> *mut *mut PyObject {
    let ty = Py_TYPE(object);
    match (*ty).tp_dictoffset {
        0 => null_mut(),
        offset @ 1.. => object.byte_offset(offset).cast(),
        // The items come first, so count back from the end. An int keeps its sign in `ob_size`.
        offset => {
            std::hint::cold_path();
            object.byte_add(_PyObject_VAR_SIZE(ty, Py_SIZE(object).abs())).byte_offset(offset).cast()
        }
    }
}

/// Step 2: a new reference, or NULL without an exception.
#[inline(always)]
unsafe fn find_in_instance_dict(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let place = _PyObject_GetDictPtr(object);
    if place.is_null() {
        note!("tp_dictoffset is 0: no instance dict");
        return null_mut();
    }
    let offset = place.byte_offset_from(object);
    if (*place).is_null() {
        note!("instance dict at offset {offset}: not created yet");
        return null_mut();
    }
    let value = find_in_dict(*place, name);
    note!("instance dict at offset {offset}: {}", if value.is_null() { "miss" } else { "hit" });
    value
}

#[inline(always)]
unsafe fn find_in_dict(dict: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let known = if likely(PyUnicode_CheckExact(name)) { peek_small_dict(dict.cast(), name) } else { UNDECIDED };
    if likely(known != UNDECIDED) { Py_XNewRef(known) } else { search_dict(dict, name) }
}

#[inline(never)]
unsafe fn search_dict(dict: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    // A key's `__eq__` could replace the instance's dict.
    Py_INCREF(dict);
    let value = Py_XNewRef(PyDict_GetItem(dict, name));
    Py_DECREF(dict);
    value
}

/// The `__get__` of what the type lookup found, if it found anything.
#[inline(always)]
pub unsafe fn descriptor_getter(descr: *mut PyObject) -> Option<descrgetfunc> {
    if descr.is_null() { None } else { (*Py_TYPE(descr)).tp_descr_get }
}

/// Calls a descriptor's `__get__`, and releases the descriptor.
#[inline(always)]
pub unsafe fn get_and_release(
    get: descrgetfunc,
    descr: *mut PyObject,
    object: *mut PyObject,
    ty: *mut PyTypeObject,
) -> *mut PyObject {
    let value = get(descr, object, ty.cast());
    Py_DECREF(descr);
    value
}

/// The three steps, given `descr`, what the type has under that name, which is stolen and may be NULL. Gives NULL
/// without an exception if no step has the name.
#[inline(always)]
unsafe fn resolve(
    object: *mut PyObject,
    name: *mut PyObject,
    descr: *mut PyObject,
    dict: *mut PyObject,
) -> *mut PyObject {
    let ty = Py_TYPE(object);
    let get = descriptor_getter(descr);
    if let Some(get) = get
        && PyDescr_IsData(descr)
    {
        note!("data descriptor: yes, so the instance dict is not consulted");
        return get_and_release(get, descr, object, ty);
    }
    if !descr.is_null() {
        note!("data descriptor: no");
    }
    let value = if dict.is_null() { find_in_instance_dict(object, name) } else { find_in_dict(dict, name) };
    if !value.is_null() {
        Py_XDECREF(descr);
        return value;
    }
    match get {
        Some(get) => {
            note!("{} found on {}, so bind", type_name(descr), defining_class_name(ty, name));
            get_and_release(get, descr, object, Py_TYPE(object))
        }
        None if descr.is_null() => descr,
        None => {
            note!(
                "{} found on {} has no __get__, so it is the result",
                type_name(descr),
                defining_class_name(ty, name)
            );
            descr
        }
    }
}

/// The commonest case, found without a call: step 2 has the name, and steps 1 and 3 do not.
#[inline(always)]
pub unsafe fn peek_instance_attribute(object: *mut PyObject, name: *mut PyObject) -> Option<DictItem> {
    let ty = Py_TYPE(object);
    if !peek_type_cache(ty, name)?.is_null() || (*ty).tp_dictoffset <= 0 {
        return None;
    }
    DictItem::peek((*_PyObject_GetDictPtr(object)).check().ok()?, name)
}

/// Step 1 without a call, for one of the `__slots__` of the object's own class. Borrowed.
#[inline(always)]
unsafe fn peek_slot(descr: *mut PyObject, object: *mut PyObject) -> Option<*mut PyObject> {
    let is_member = !descr.is_null() && Py_TYPE(descr) == &raw mut PyMemberDescr_Type;
    let PyMemberDescrObject { d_common, d_member } = *is_member.then_some(descr)?.cast();
    let is_own_slot = d_common.d_type == Py_TYPE(object) && (*d_member).r#type == T_OBJECT_EX;
    is_own_slot.then(|| *object.byte_offset((*d_member).offset).cast::<*mut PyObject>())?.check().ok()
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyObject_GenericGetAttr(object: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(PyObject_GenericGetAttr(object, name));
    if let Some(item) = peek_instance_attribute(object, name) {
        return Py_NewRef(item.value());
    }
    match peek_type_cache(Py_TYPE(object), name) {
        Some(descr) if let Some(value) = peek_slot(descr, object) => Py_NewRef(value),
        Some(descr) => resolve_or_raise(object, name, descr),
        None => _PyObject_GenericGetAttrWithDict(object, name, null_mut(), 0),
    }
}

#[inline(never)]
unsafe extern "C" fn resolve_or_raise(
    object: *mut PyObject,
    name: *mut PyObject,
    descr: *mut PyObject,
) -> *mut PyObject {
    split_on_observer!(resolve_and_report(object, name, descr, null_mut(), false))
}

/// A `dict` that is not NULL stands in for the instance's. With `suppress`, a missing attribute is NULL without an
/// exception.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GenericGetAttrWithDict(
    object: *mut PyObject,
    name: *mut PyObject,
    dict: *mut PyObject,
    suppress: c_int,
) -> *mut PyObject {
    probe!(_PyObject_GenericGetAttrWithDict(object, name, dict, suppress));
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    if ensure_type_ready(Py_TYPE(object)).is_err() {
        return null_mut();
    }
    resolve_and_report(object, name, _PyType_Lookup(Py_TYPE(object), name), dict, suppress != 0)
}

/// [`resolve`] with `descr` borrowed, and the error for a missing attribute raised or suppressed.
#[inline(always)]
unsafe fn resolve_and_report(
    object: *mut PyObject,
    name: *mut PyObject,
    descr: *mut PyObject,
    dict: *mut PyObject,
    suppress: bool,
) -> *mut PyObject {
    Py_INCREF(name);
    let value = resolve(object, name, Py_XNewRef(descr), dict);
    if value.is_null() {
        std::hint::cold_path();
        match (error_occurred(), suppress) {
            (true, true) => _ = swallow(PyExc_AttributeError),
            (false, false) => _ = no_such_attribute(object, name),
            _ => {}
        }
    }
    Py_DECREF(name);
    value
}

/// The lookup for `object.name(...)`. Gives 1 if `*method` is a function that still wants `object` as its first
/// argument, which saves making a bound method. Gives 0 if `*method` is the plain attribute, or NULL for an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GetMethod(
    object: *mut PyObject,
    name: *mut PyObject,
    method: *mut *mut PyObject,
) -> c_int {
    probe!(_PyObject_GetMethod(object, name, method));
    let ty = Py_TYPE(object);
    if (*ty).tp_getattro != Some(PyObject_GenericGetAttr) || !PyUnicode_Check(name) {
        note!("{} has its own tp_getattro, so look up in the usual way", type_name(object));
        *method = PyObject_GetAttr(object, name);
        return 0;
    }
    if ensure_type_ready(ty).is_err() {
        *method = null_mut();
        return 0;
    }
    let descr = Py_XNewRef(_PyType_Lookup(ty, name));
    if descr.is_null() || !(PyFunction_Check(descr) || Py_TYPE(descr) == &raw mut PyMethodDescr_Type) {
        *method = resolve(object, name, descr, null_mut());
        if (*method).is_null() && !error_occurred() {
            no_such_attribute(object, name);
        }
        return 0;
    }
    *method = find_in_instance_dict(object, name);
    if !(*method).is_null() {
        Py_DECREF(descr);
        return 0;
    }
    note!("{} found on {}: left unbound, so no method object is made", type_name(descr), defining_class_name(ty, name));
    *method = descr;
    1
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyObject_GenericSetAttr(
    object: *mut PyObject,
    name: *mut PyObject,
    value: *mut PyObject,
) -> c_int {
    probe!(PyObject_GenericSetAttr(object, name, value));
    match peek_instance_attribute(object, name) {
        Some(item) if !value.is_null() => item.replace(value),
        _ => return _PyObject_GenericSetAttrWithDict(object, name, value, null_mut()),
    }
    0
}

/// A descriptor's `__set__` or `__delete__` if the type has one under that name; else the instance's dict.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GenericSetAttrWithDict(
    object: *mut PyObject,
    name: *mut PyObject,
    value: *mut PyObject,
    dict: *mut PyObject,
) -> c_int {
    probe!(_PyObject_GenericSetAttrWithDict(object, name, value, dict));
    let ty = Py_TYPE(object);
    if !PyUnicode_Check(name) {
        return attribute_name_error(name);
    }
    if ensure_type_ready(ty).is_err() {
        return -1;
    }
    let descr = _PyType_Lookup(ty, name);
    if !descr.is_null()
        && let Some(set) = (*Py_TYPE(descr)).tp_descr_set
    {
        note!("data descriptor: yes, so it takes the value");
        Py_INCREF(descr);
        let status = set(descr, object, value);
        Py_DECREF(descr);
        return status;
    }
    note!("data descriptor: no");
    let place = _PyObject_GetDictPtr(object);
    if dict.is_null() && place.is_null() {
        note!("tp_dictoffset is 0: no instance dict");
        return refuse_assignment(object, name, !descr.is_null());
    }
    Py_INCREF(name);
    let status = if dict.is_null() {
        note!("instance dict at offset {}", place.byte_offset_from(object));
        _PyObjectDict_SetItem(Py_TYPE(object), place, name, value)
    } else {
        let dict = Owned::new_ref(dict);
        if value.is_null() { PyDict_DelItem(*dict, name) } else { PyDict_SetItem(*dict, name, value) }
    };
    if status < 0 && PyErr_ExceptionMatches(PyExc_KeyError) != 0 {
        PyErr_SetObject(PyExc_AttributeError, name);
    }
    Py_DECREF(name);
    status
}

#[cold]
unsafe fn refuse_assignment(object: *mut PyObject, name: *mut PyObject, is_on_type: bool) -> c_int {
    if is_on_type {
        raise!(PyExc_AttributeError, "'{:.50}' object attribute '{}' is read-only", type_name(object), Chars(name))
    } else {
        raise!(PyExc_AttributeError, "'{:.100}' object has no attribute '{}'", type_name(object), Chars(name))
    }
}

/// The setter for a `__dict__` that cannot be deleted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GenericSetDict(object: *mut PyObject, value: *mut PyObject, _: *mut c_void) -> c_int {
    if value.is_null() && !_PyObject_GetDictPtr(object).is_null() {
        return raise!(PyExc_TypeError, "cannot delete __dict__");
    }
    replace_instance_dict(object, value).into_c()
}

/// `object.__dict__ = value`; NULL removes the dict.
pub unsafe fn replace_instance_dict(object: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    let place = _PyObject_GetDictPtr(object);
    if place.is_null() {
        return raise!(PyExc_AttributeError, "This object has no __dict__");
    }
    if !value.is_null() && !PyDict_Check(value) {
        return raise!(PyExc_TypeError, "__dict__ must be set to a dictionary, not a '{:.200}'", type_name(value));
    }
    Py_XSETREF(place, Py_XNewRef(value));
    Ok(())
}
