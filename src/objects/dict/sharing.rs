//! Instance dicts, which share their keys with the other instances of their class (Objects/dictobject.c).

use super::*;

/// NULL, with no exception, if memory is short: the class then does without.
pub unsafe fn _PyDict_NewKeysForClass() -> *mut PyDictKeysObject {
    let Ok(keys) = new_keys_object(PyDict_MINSIZE) else {
        PyErr_Clear();
        return null_mut();
    };
    (*keys).dk_lookup = Some(lookdict_split);
    keys
}

/// An array of NULLs, one for each entry that `keys` can hold.
#[inline(always)]
unsafe fn new_values(keys: *mut PyDictKeysObject) -> PyResult<*mut *mut PyObject> {
    let allocate = |size| {
        let count = USABLE_FRACTION(size) as usize;
        let values = PyObject_Malloc(count * size_of::<*mut PyObject>()).cast::<*mut PyObject>();
        if values.is_null() {
            return no_memory();
        }
        values.write_bytes(0, count);
        Ok(values)
    };
    // With a constant size, the allocation and the zeroing are a few instructions.
    if (*keys).dk_size == PyDict_MINSIZE { allocate(PyDict_MINSIZE) } else { allocate((*keys).dk_size) }
}

/// Steals a count on `keys`.
#[inline]
pub unsafe fn new_dict_with_shared_keys(keys: *mut PyDictKeysObject) -> *mut PyObject {
    let Ok(values) = new_values(keys) else {
        _PyDictKeys_DecRef(keys);
        return null_mut();
    };
    new_dict(keys, values).cast()
}

/// Turns a combined dict of `str` keys into a split one, and gives a count on its keys; NULL for any other dict.
unsafe fn make_keys_shared(dict: *mut PyDictObject) -> PyResult<*mut PyDictKeysObject> {
    if !PyDict_CheckExact(dict) || is_split(dict) || !has_only_str_keys((*dict).ma_keys) {
        return Ok(null_mut());
    }
    let size = (*(*dict).ma_keys).dk_size;
    if (*(*dict).ma_keys).dk_usable + (*dict).ma_used != USABLE_FRACTION(size) {
        dictresize(dict, size)?;
    }
    let keys = (*dict).ma_keys;
    let values = new_values(keys)?;
    for index in 0..(*dict).ma_used {
        *values.offset(index) = value_place(dict, index).replace(null_mut());
    }
    (*dict).ma_values = values;
    (*keys).dk_lookup = Some(lookdict_split);
    (*keys).dk_refcnt += 1;
    Ok(keys)
}

#[inline(always)]
unsafe fn cached_keys(ty: *mut PyTypeObject) -> *mut PyDictKeysObject {
    if PyType_HasFeature(ty, TypeFlags::HEAPTYPE) {
        (*ty.cast::<PyHeapTypeObject>()).ht_cached_keys
    } else {
        null_mut()
    }
}

/// Steals `keys`. The class must have cached keys.
#[cold]
unsafe fn replace_cached_keys(ty: *mut PyTypeObject, keys: *mut PyDictKeysObject) {
    if keys.is_null() {
        note!("the instances of {} stop sharing their keys", CText((*ty).tp_name));
    }
    let old_keys = (&raw mut (*ty.cast::<PyHeapTypeObject>()).ht_cached_keys).replace(keys);
    // Inline caches trust the shared keys for as long as the version tag stands.
    PyType_Modified(ty);
    _PyDictKeys_DecRef(old_keys);
}

/// The dict in `*place`, made now if this is its first use. Borrowed.
#[inline(always)]
unsafe fn instance_dict(ty: *mut PyTypeObject, place: *mut *mut PyObject) -> PyResult<*mut PyObject> {
    if (*place).is_null() {
        let keys = cached_keys(ty);
        let dict = if keys.is_null() {
            PyDict_New()
        } else {
            note!("the instance gets its dict, which shares the keys of its class");
            (*keys).dk_refcnt += 1;
            new_dict_with_shared_keys(keys)
        };
        // The allocation may have run a finalizer that gave the instance a dict.
        if (*place).is_null() { *place = dict.check()? } else { Py_DECREF(dict.check()?) }
    }
    Ok(*place)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GenericGetDict(object: *mut PyObject, _context: *mut c_void) -> *mut PyObject {
    let place = _PyObject_GetDictPtr(object);
    if place.is_null() {
        return raise!(PyExc_AttributeError, "This object has no __dict__");
    }
    instance_dict(Py_TYPE(object), place).map_or(null_mut(), |dict| Py_NewRef(dict))
}

/// The getter of a built-in type's `__dict__`.
pub unsafe fn get_instance_dict(object: *mut PyObject) -> *mut PyObject {
    PyObject_GenericGetDict(object, null_mut())
}

pub unsafe fn set_instance_dict(object: *mut PyObject, dict: *mut PyObject) -> c_int {
    PyObject_GenericSetDict(object, dict, null_mut())
}

/// Sets an attribute in an instance's dict, or deletes it if `value` is NULL.
pub unsafe fn _PyObjectDict_SetItem(
    ty: *mut PyTypeObject,
    place: *mut *mut PyObject,
    name: *mut PyObject,
    value: *mut PyObject,
) -> c_int {
    probe!(_PyObjectDict_SetItem(ty, place, name, value));
    c_result(|| {
        let holder = Owned::new_ref(instance_dict(ty, place)?);
        let dict = holder.cast::<PyDictObject>();
        let was_shared = (*dict).ma_keys == cached_keys(ty);
        if value.is_null() {
            if !cached_keys(ty).is_null() {
                replace_cached_keys(ty, null_mut());
            }
            return PyDict_DelItem(*holder, name).status();
        }
        // Releasing the old value can run any code.
        let _class = Owned::new_ref(ty);
        dict_set(dict, name, value)?;
        let cached = cached_keys(ty);
        if was_shared && !cached.is_null() && cached != (*dict).ma_keys {
            // The dict outgrew the shared keys. If no other instance uses them, its new keys take their place.
            replace_cached_keys(ty, if (*cached).dk_refcnt == 1 { make_keys_shared(dict)? } else { null_mut() });
        }
        Ok(())
    })
}
