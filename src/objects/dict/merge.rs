//! `dict`: copying, updating and building from keys (Objects/dictobject.c).

use super::*;

/// What a merge does about a key that the target already has.
#[derive(Clone, Copy, PartialEq)]
enum OnClash {
    Keep,
    Replace,
    Raise,
}

impl OnClash {
    fn from_c(replace: c_int) -> Self {
        if replace == 0 { OnClash::Keep } else { OnClash::Replace }
    }

    /// Whether `key` should be stored.
    #[inline(always)]
    unsafe fn admits(
        self,
        key: *mut PyObject,
        find: impl FnOnce() -> PyResult<Option<*mut PyObject>>,
    ) -> PyResult<bool> {
        if self == OnClash::Replace || find()?.is_none() {
            return Ok(true);
        }
        if self == OnClash::Raise { key_error(key) } else { Ok(false) }
    }
}

unsafe fn dict_merge(target: *mut PyObject, source: *mut PyObject, on_clash: OnClash) -> PyResult<()> {
    let dict = as_dict(target)?;
    if source.is_null() {
        return bad_internal_call();
    }
    if PyDict_Check(source) && (*Py_TYPE(source)).tp_iter == PyDict_Type.tp_iter {
        return merge_dict(dict, source.cast(), on_clash);
    }
    let keys = iterate(*PyMapping_Keys(source).owned()?)?;
    for key in keys {
        let key = key?;
        if on_clash.admits(*key, || dict_find(dict, *key))? {
            dict_set(dict, *key, *PyObject_GetItem(source, *key).owned()?)?;
        }
    }
    Ok(())
}

unsafe fn merge_dict(dict: *mut PyDictObject, source: *mut PyDictObject, on_clash: OnClash) -> PyResult<()> {
    let count = (*source).ma_used;
    if dict == source || count == 0 {
        return Ok(());
    }
    if USABLE_FRACTION((*(*dict).ma_keys).dk_size) < count {
        dictresize(dict, estimate_size((*dict).ma_used + count))?;
    }
    let on_clash = if (*dict).ma_used == 0 { OnClash::Replace } else { on_clash };
    // Distinct strings going into an empty dict need no search.
    if (*dict).ma_used == 0 && !is_split(dict) && has_only_str_keys((*source).ma_keys) {
        return dict_entries(source).try_for_each(|entry| {
            add_item(dict, DKIX_EMPTY, Owned::new_ref(entry.me_key), entry.me_hash, Owned::new_ref(entry.me_value))
        });
    }
    let entry_count = (*(*source).ma_keys).dk_nentries;
    for entry in dict_entries(source) {
        if on_clash == OnClash::Replace {
            insertdict(dict, entry.me_key, entry.me_hash, entry.me_value)?;
        } else {
            let (key, value) = (Owned::new_ref(entry.me_key), Owned::new_ref(entry.me_value));
            if on_clash.admits(*key, || dict_find_hashed(dict, *key, entry.me_hash))? {
                insertdict(dict, *key, entry.me_hash, *value)?;
            }
        }
        if (*(*source).ma_keys).dk_nentries != entry_count {
            return raise!(PyExc_RuntimeError, "dict mutated during update");
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Update(dict: *mut PyObject, source: *mut PyObject) -> c_int {
    dict_merge(dict, source, OnClash::Replace).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Merge(dict: *mut PyObject, source: *mut PyObject, replace: c_int) -> c_int {
    dict_merge(dict, source, OnClash::from_c(replace)).into_c()
}

/// With `replace` 2, a key that both have raises `KeyError`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_MergeEx(dict: *mut PyObject, source: *mut PyObject, replace: c_int) -> c_int {
    dict_merge(dict, source, if replace == 2 { OnClash::Raise } else { OnClash::from_c(replace) }).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_MergeFromSeq2(dict: *mut PyObject, pairs: *mut PyObject, replace: c_int) -> c_int {
    c_result(|| {
        for (number, item) in iterate(pairs)?.enumerate() {
            let item = item?;
            let Ok(pair) = PySequence_Fast(*item, c"".as_ptr()).owned() else {
                swallow(PyExc_TypeError)?;
                return raise!(
                    PyExc_TypeError,
                    "cannot convert dictionary update sequence element #{number} to a sequence"
                );
            };
            let &[key, value] = fast_items(*pair) else {
                let length = Py_SIZE(*pair);
                return raise!(
                    PyExc_ValueError,
                    "dictionary update sequence element #{number} has length {length}; 2 is required"
                );
            };
            let (key, value) = (Owned::new_ref(key), Owned::new_ref(value));
            if OnClash::from_c(replace).admits(*key, || dict_find(dict, *key))? {
                dict_set(dict.cast(), *key, *value)?;
            }
        }
        Ok(())
    })
}

/// The work of `dict()` and `dict.update()`.
pub unsafe fn dict_update_common(
    dict: *mut PyObject,
    args: &[*mut PyObject],
    keywords: *mut PyObject,
    name: &str,
) -> PyResult<()> {
    if let Some(source) = at_most_one_argument(name, args)? {
        let is_mapping =
            PyDict_CheckExact(source) || !PyList_CheckExact(source) && lookup_attr(source, id!("keys"))?.is_some();
        if is_mapping { PyDict_Update(dict, source) } else { PyDict_MergeFromSeq2(dict, source, 1) }.check()?;
    }
    if keywords.is_null() {
        return Ok(());
    }
    if _PyDict_HasOnlyStringKeys(keywords) == 0 {
        return raise!(PyExc_TypeError, "keywords must be strings");
    }
    PyDict_Update(dict, keywords).status()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Copy(original: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let dict = as_dict(original)?;
        let (keys, count) = ((*dict).ma_keys, (*dict).ma_used);
        if count == 0 {
            return PyDict_New().owned();
        }
        if is_split(dict) {
            (*keys).dk_refcnt += 1;
            let copy = new_dict_with_shared_keys(keys).owned()?;
            return merge_dict(copy.cast(), dict, OnClash::Replace).map(|()| copy);
        }
        // A table with few gaps is copied as it is.
        if PyDict_CheckExact(dict) && count >= (*keys).dk_nentries * 2 / 3 {
            return clone_combined_dict(dict);
        }
        let copy = PyDict_New().owned()?;
        dict_merge(*copy, original, OnClash::Replace).map(|()| copy)
    })
}

unsafe fn clone_combined_dict(original: *mut PyDictObject) -> PyResult {
    let (count, tracked) = ((*original).ma_used, _PyObject_GC_IS_TRACKED(original));
    let copy = new_dict(clone_keys((*original).ma_keys)?, null_mut()).check()?;
    (*copy).ma_used = count;
    if tracked {
        _PyObject_GC_TRACK(copy);
    }
    Ok(Owned::steal(copy))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_FromKeys(
    class: *mut PyObject,
    keys: *mut PyObject,
    value: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let result = call(class, &[])?;
        let dict = result.cast::<PyDictObject>();
        let is_fresh = PyDict_CheckExact(dict) && (*dict).ma_used == 0;
        // Dicts and sets know the hashes of their keys.
        if is_fresh && PyDict_CheckExact(keys) {
            dictresize(dict, estimate_size(PyDict_GET_SIZE(keys)))?;
            dict_entries(keys).try_for_each(|entry| insertdict(dict, entry.me_key, entry.me_hash, value))?;
        } else if is_fresh && PyAnySet_CheckExact(keys) {
            dictresize(dict, estimate_size(PySet_GET_SIZE(keys)))?;
            let (mut position, mut key, mut hash) = (0, null_mut(), 0);
            while _PySet_NextEntry(keys, &mut position, &mut key, &mut hash) > 0 {
                insertdict(dict, key, hash, value)?;
            }
        } else {
            let store = if PyDict_CheckExact(dict) { PyDict_SetItem } else { PyObject_SetItem };
            iterate(keys)?.try_for_each(|key| store(*result, *key?, value).status())?;
        }
        Ok(result)
    })
}
