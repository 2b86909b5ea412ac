//! `dict`: getting, setting and deleting through the C API (Objects/dictobject.c).

use super::*;

#[inline(always)]
pub(super) unsafe fn as_dict(object: *mut PyObject) -> PyResult<*mut PyDictObject> {
    if !object.is_null() && PyDict_Check(object) { Ok(object.cast()) } else { bad_internal_call() }
}

/// The borrowed value of `key`, if there is one.
#[inline(always)]
pub unsafe fn dict_find<T>(dict: *mut T, key: *mut PyObject) -> PyResult<Option<*mut PyObject>> {
    dict_find_hashed(dict, key, quick_hash(key)?)
}

#[inline(always)]
pub unsafe fn dict_find_hashed<T>(
    dict: *mut T,
    key: *mut PyObject,
    hash: Py_hash_t,
) -> PyResult<Option<*mut PyObject>> {
    let (_, value) = find(dict.cast(), key, hash)?;
    Ok((!value.is_null()).then_some(value))
}

#[inline(always)]
pub unsafe fn dict_set(dict: *mut PyDictObject, key: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    insertdict(dict, key, quick_hash(key)?, value)
}

#[cold]
pub unsafe fn key_error<R: Failure>(key: *mut PyObject) -> R {
    _PyErr_SetKeyError(key);
    R::FAILED
}

/// Borrowed. Errors are dropped, and an exception that is already set stays set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_GetItem(dict: *mut PyObject, key: *mut PyObject) -> *mut PyObject {
    if !PyDict_Check(dict) {
        return null_mut();
    }
    let dict = dict.cast::<PyDictObject>();
    if PyUnicode_CheckExact(key) && has_only_str_keys((*dict).ma_keys) {
        // Nothing can fail here, but for hashing a string that is not ready.
        let hash = (*key.cast::<PyASCIIObject>()).hash;
        let hash = if hash == -1 && PyUnicode_IS_READY(key) { PyObject_Hash(key) } else { hash };
        if hash != -1 {
            let mut value = null_mut();
            dict_lookup(dict, key, hash, &mut value);
            return value;
        }
    }
    let number = PyLong_CheckExact(key).then(|| word_value(key)).flatten();
    number
        .map(|number| peek_int_key(dict, number))
        .filter(|&value| value != UNDECIDED)
        .unwrap_or_else(|| find_quietly(dict, key))
}

#[inline(never)]
unsafe fn find_quietly(dict: *mut PyDictObject, key: *mut PyObject) -> *mut PyObject {
    // Strings are interned before there is a thread state.
    let pending = (!PyThreadState_GET().is_null()).then(|| FetchedError::take());
    let value = dict_find(dict, key);
    if let Some(pending) = pending {
        pending.restore();
    }
    value.ok().flatten().unwrap_or_default()
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_GetItemWithError(dict: *mut PyObject, key: *mut PyObject) -> *mut PyObject {
    c_result(|| Ok(dict_find(as_dict(dict)?, key)?.unwrap_or_default()))
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_GetItem_KnownHash(
    dict: *mut PyObject,
    key: *mut PyObject,
    hash: Py_hash_t,
) -> *mut PyObject {
    c_result(|| Ok(find(as_dict(dict)?, key, hash)?.1))
}

/// Borrowed; NULL without an exception if the name is in neither dict.
#[inline]
pub unsafe fn _PyDict_LoadGlobal(
    globals: *mut PyDictObject,
    builtins: *mut PyDictObject,
    name: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let hash = quick_hash(name)?;
        dict_find_hashed(globals, name, hash)?.map_or_else(|| Ok(find(builtins, name, hash)?.1), Ok)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Contains(dict: *mut PyObject, key: *mut PyObject) -> c_int {
    dict_find(dict, key).map(|value| value.is_some()).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_Contains(dict: *mut PyObject, key: *mut PyObject, hash: Py_hash_t) -> c_int {
    dict_find_hashed(dict, key, hash).map(|value| value.is_some()).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_SetItem(dict: *mut PyObject, key: *mut PyObject, value: *mut PyObject) -> c_int {
    c_result(|| dict_set(as_dict(dict)?, key, value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_SetItem_KnownHash(
    dict: *mut PyObject,
    key: *mut PyObject,
    value: *mut PyObject,
    hash: Py_hash_t,
) -> c_int {
    c_result(|| insertdict(as_dict(dict)?, key, hash, value))
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_SetDefault(
    dict: *mut PyObject,
    key: *mut PyObject,
    default: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let (dict, hash) = (as_dict(dict)?, quick_hash(key)?);
        let (index, value) = find(dict, key, hash)?;
        if !value.is_null() {
            return Ok(value);
        }
        add_item(dict, index, Owned::new_ref(key), hash, Owned::new_ref(default))?;
        Ok(default)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_DelItem(dict: *mut PyObject, key: *mut PyObject) -> c_int {
    quick_hash(key).map_or(-1, |hash| _PyDict_DelItem_KnownHash(dict, key, hash))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_DelItem_KnownHash(dict: *mut PyObject, key: *mut PyObject, hash: Py_hash_t) -> c_int {
    c_result(|| dict_take(as_dict(dict)?, key, hash)?.map(drop).ok_or_else(|| key_error(key)))
}

/// Deletes `key` only if `predicate` accepts its value, with no Python code run in between.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_DelItemIf(
    dict: *mut PyObject,
    key: *mut PyObject,
    predicate: Option<inquiry>,
) -> c_int {
    c_result(|| {
        let dict = as_dict(dict)?;
        let (index, value) = find(dict, key, quick_hash(key)?)?;
        if value.is_null() {
            return key_error(key);
        }
        if predicate.unwrap_unchecked()(value).truth()? {
            delitem_common(dict, index)?;
        }
        Ok(())
    })
}

/// With a NULL `default`, a missing key is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_Pop(dict: *mut PyObject, key: *mut PyObject, default: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        // An empty dict does not even hash the key.
        let value = if PyDict_GET_SIZE(dict) == 0 { None } else { dict_take(dict.cast(), key, quick_hash(key)?)? };
        value.or_else(|| Owned::new_ref_or_none(default)).ok_or_else(|| key_error(key))
    })
}

/// The same operations with a key that is given as a C string or an identifier.
macro_rules! with_other_key {
    ($($name:ident($key:ident: $ty:ty $(, $value:ident)?) -> $result:ty = $operation:ident($convert:expr);)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(dict: *mut PyObject, $key: $ty $(, $value: *mut PyObject)?) -> $result {
            c_result(|| Ok($operation(dict, *$convert $(, $value)?)))
        }
    )*};
}

with_other_key! {
    PyDict_GetItemString(key: *const c_char) -> *mut PyObject =
        PyDict_GetItem(PyUnicode_FromString(key).owned().inspect_err(|_| PyErr_Clear())?);
    PyDict_SetItemString(key: *const c_char, value) -> c_int = PyDict_SetItem(PyUnicode_InternFromString(key).owned()?);
    PyDict_DelItemString(key: *const c_char) -> c_int = PyDict_DelItem(PyUnicode_FromString(key).owned()?);
    _PyDict_GetItemId(key: *mut _Py_Identifier) -> *mut PyObject =
        PyDict_GetItem(identifier(key).inspect_err(|_| PyErr_Clear())?);
    _PyDict_GetItemIdWithError(key: *mut _Py_Identifier) -> *mut PyObject = PyDict_GetItemWithError(identifier(key)?);
    _PyDict_SetItemId(key: *mut _Py_Identifier, value) -> c_int = PyDict_SetItem(identifier(key)?);
    _PyDict_DelItemId(key: *mut _Py_Identifier) -> c_int = PyDict_DelItem(identifier(key)?);
}

unsafe fn identifier(id: *mut _Py_Identifier) -> PyResult {
    Ok(Owned::new_ref(_PyUnicode_FromId(id).check()?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Size(dict: *mut PyObject) -> Py_ssize_t {
    c_result(|| Ok((*as_dict(dict)?).ma_used))
}

/// Stores through a pointer that C callers may leave NULL.
#[inline(always)]
unsafe fn report<T>(place: *mut T, value: T) {
    if !place.is_null() {
        *place = value;
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_Next(
    dict: *mut PyObject,
    position: *mut Py_ssize_t,
    key: *mut *mut PyObject,
    value: *mut *mut PyObject,
    hash: *mut Py_hash_t,
) -> c_int {
    if !PyDict_Check(dict) {
        return 0;
    }
    let Some(entry) = dict_next_entry(dict.cast(), &mut *position) else { return 0 };
    report(key, entry.me_key);
    report(value, entry.me_value);
    report(hash, entry.me_hash);
    1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Next(
    dict: *mut PyObject,
    position: *mut Py_ssize_t,
    key: *mut *mut PyObject,
    value: *mut *mut PyObject,
) -> c_int {
    _PyDict_Next(dict, position, key, value, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_HasOnlyStringKeys(dict: *mut PyObject) -> c_int {
    (has_only_str_keys((*dict.cast::<PyDictObject>()).ma_keys)
        || dict_entries(dict).all(|entry| PyUnicode_Check(entry.me_key)))
    .into()
}

/// A list with one slot for each item, which `prepare` may fill. Allocating can run a finalizer that changes the
/// dict, and then it starts again.
unsafe fn list_for(dict: *mut PyObject, prepare: impl Fn() -> PyResult<*mut PyObject>) -> PyResult {
    let dict = as_dict(dict)?;
    loop {
        let count = (*dict).ma_used;
        let list = PyList_New(count).owned()?;
        for index in 0..count {
            PyList_SET_ITEM(*list, index, prepare()?);
        }
        if count == (*dict).ma_used {
            return Ok(list);
        }
    }
}

#[inline(always)]
unsafe fn list_of_parts(dict: *mut PyObject, part: fn(PyDictKeyEntry) -> *mut PyObject) -> *mut PyObject {
    let Ok(list) = list_for(dict, || Ok(null_mut())) else { return null_mut() };
    dict_entries(dict).zip(0..).for_each(|(entry, index)| PyList_SET_ITEM(*list, index, Py_NewRef(part(entry))));
    list.into_raw()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Keys(dict: *mut PyObject) -> *mut PyObject {
    list_of_parts(dict, |entry| entry.me_key)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Values(dict: *mut PyObject) -> *mut PyObject {
    list_of_parts(dict, |entry| entry.me_value)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Items(dict: *mut PyObject) -> *mut PyObject {
    let Ok(list) = list_for(dict, || PyTuple_New(2).check()) else { return null_mut() };
    for (entry, &pair) in dict_entries(dict).zip(list_items(*list)) {
        PyTuple_SET_ITEM(pair, 0, Py_NewRef(entry.me_key));
        PyTuple_SET_ITEM(pair, 1, Py_NewRef(entry.me_value));
    }
    list.into_raw()
}
