//! `dict`: its life cycle, growth, insertion and deletion (Objects/dictobject.c).
//!
//! A *combined* dict owns its keys object and keeps the values in the entries. A *split* dict shares the keys with
//! the other instances of its class and keeps only `ma_values`, of which exactly the first `ma_used` are set.

mod api;
mod iterator;
mod keys;
mod merge;
mod protocols;
mod sharing;
mod view;

pub use api::*;
pub use iterator::*;
pub use keys::*;
pub use merge::*;
pub use protocols::*;
pub use sharing::*;
pub use view::*;

use crate::python::*;

pub static mut DICT_FREE_LIST: FreeList<PyDictObject, PyDict_MAXFREELIST> = FreeList::new("dict");
static mut LAST_VERSION: u64 = 0;
/// Goes with [`empty_keys`].
static mut EMPTY_VALUES: [*mut PyObject; 1] = [null_mut()];

#[inline(always)]
pub fn next_dict_version() -> u64 {
    // SAFETY: only the thread that holds the GIL changes a dict.
    unsafe {
        LAST_VERSION += 1;
        LAST_VERSION
    }
}

/// A dict stays hidden from the collector until it holds something that could be part of a cycle.
#[inline(always)]
pub unsafe fn dict_maintain_tracking(dict: *mut PyDictObject, value: *mut PyObject) {
    if !_PyObject_GC_IS_TRACKED(dict) && _PyObject_GC_MAY_BE_TRACKED(value) {
        _PyObject_GC_TRACK(dict);
    }
}

#[inline(always)]
unsafe fn is_split(dict: *mut PyDictObject) -> bool {
    !(*dict).ma_values.is_null()
}

#[inline(always)]
unsafe fn value_place(dict: *mut PyDictObject, index: Py_ssize_t) -> *mut *mut PyObject {
    if is_split(dict) {
        (*dict).ma_values.offset(index)
    } else {
        &raw mut (*DK_ENTRIES((*dict).ma_keys).offset(index)).me_value
    }
}

#[inline(always)]
unsafe fn value_at(dict: *mut PyDictObject, index: Py_ssize_t) -> *mut PyObject {
    *value_place(dict, index)
}

/// The first item at or after `*position`, borrowed; `*position` moves past it.
#[inline(always)]
pub unsafe fn dict_next_entry(dict: *mut PyDictObject, position: &mut Py_ssize_t) -> Option<PyDictKeyEntry> {
    let entries = DK_ENTRIES((*dict).ma_keys);
    let mut index = *position;
    if is_split(dict) {
        return ((index as usize) < (*dict).ma_used as usize).then(|| {
            *position = index + 1;
            PyDictKeyEntry { me_value: *(*dict).ma_values.offset(index), ..*entries.offset(index) }
        });
    }
    while (index as usize) < (*(*dict).ma_keys).dk_nentries as usize {
        let entry = *entries.offset(index);
        index += 1;
        if !entry.me_value.is_null() {
            *position = index;
            return Some(entry);
        }
    }
    None
}

/// The borrowed items of a dict, which may change between one and the next.
#[inline(always)]
pub unsafe fn dict_entries<T>(dict: *mut T) -> impl Iterator<Item = PyDictKeyEntry> {
    let mut position = 0;
    std::iter::from_fn(move || dict_next_entry(dict.cast(), &mut position))
}

/// Shows `visit`, which runs no Python code, each key and value.
#[inline(always)]
pub unsafe fn for_each_item_of_dict(dict: *mut PyDictObject, mut visit: impl FnMut(*mut PyObject, *mut PyObject)) {
    let entries = used_entries((*dict).ma_keys).iter();
    if is_split(dict) {
        entries.zip(c_slice((*dict).ma_values, (*dict).ma_used)).for_each(|(entry, &value)| visit(entry.me_key, value));
    } else {
        entries.filter(|entry| !entry.me_value.is_null()).for_each(|entry| visit(entry.me_key, entry.me_value));
    }
}

/// Steals `keys` and `values`, even on failure.
#[inline(always)]
unsafe fn new_dict(keys: *mut PyDictKeysObject, values: *mut *mut PyObject) -> *mut PyDictObject {
    let dict = DICT_FREE_LIST.take().unwrap_or_else(|| _PyObject_GC_New(&raw mut PyDict_Type).cast());
    if dict.is_null() {
        release_storage(keys, values, 0);
        return dict;
    }
    *dict = PyDictObject {
        ob_base: PyObject_HEAD_INIT(&raw mut PyDict_Type),
        ma_used: 0,
        ma_version_tag: next_dict_version(),
        ma_keys: keys,
        ma_values: values,
    };
    dict
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_New() -> *mut PyObject {
    new_keys_object(PyDict_MINSIZE).map_or(null_mut(), |keys| new_dict(keys, null_mut()).cast())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_NewPresized(count: Py_ssize_t) -> *mut PyObject {
    const LARGEST_PRESIZE: Py_ssize_t = 128 * 1024;
    if count <= USABLE_FRACTION(PyDict_MINSIZE) {
        return PyDict_New();
    }
    let size = table_size(estimate_size(count.min(USABLE_FRACTION(LARGEST_PRESIZE))));
    new_keys_object(size).map_or(null_mut(), |keys| new_dict(keys, null_mut()).cast())
}

/// The least size of a table that holds `count` items.
fn estimate_size(count: Py_ssize_t) -> Py_ssize_t {
    (count * 3 + 1) / 2
}

fn table_size(at_least: Py_ssize_t) -> Py_ssize_t {
    (at_least.max(PyDict_MINSIZE) as usize).next_power_of_two() as Py_ssize_t
}

/// Moves the items to a new combined table, closing the gaps that deletions left.
unsafe fn dictresize(dict: *mut PyDictObject, at_least: Py_ssize_t) -> PyResult<()> {
    let (old_keys, old_values, count) = ((*dict).ma_keys, (*dict).ma_values, (*dict).ma_used);
    let keys = new_keys_object(table_size(at_least))?;
    note!("the dict's table goes from {} to {} slots", (*old_keys).dk_size, (*keys).dk_size);
    if !has_only_str_keys(old_keys) {
        (*keys).dk_lookup = Some(lookdict);
    }
    let entries = DK_ENTRIES(keys);
    if is_split(dict) {
        for (index, entry) in dict_entries(dict).enumerate() {
            Py_INCREF(entry.me_key);
            *entries.add(index) = entry;
        }
        release_storage(old_keys, old_values, 0);
    } else {
        if (*old_keys).dk_nentries == count {
            copy_bytes(DK_ENTRIES(old_keys), entries, count as usize * size_of::<PyDictKeyEntry>());
        } else {
            dict_entries(dict).enumerate().for_each(|(index, entry)| *entries.add(index) = entry);
        }
        recycle_keys(old_keys);
    }
    build_indices(keys, count);
    (*dict).ma_keys = keys;
    (*dict).ma_values = null_mut();
    Ok(())
}

#[cold]
unsafe fn insertion_resize(dict: *mut PyDictObject) -> PyResult<()> {
    dictresize(dict, (*dict).ma_used * 3)
}

/// Shared keys cannot lose an entry. Every item keeps its index.
#[inline(always)]
unsafe fn stop_sharing(dict: *mut PyDictObject) -> PyResult<()> {
    if is_split(dict) { dictresize(dict, (*(*dict).ma_keys).dk_size) } else { Ok(()) }
}

/// Where a search ended: the entry's index or `DKIX_EMPTY`, and the borrowed value or NULL.
#[inline(always)]
unsafe fn find(dict: *mut PyDictObject, key: *mut PyObject, hash: Py_hash_t) -> PyResult<(Py_ssize_t, *mut PyObject)> {
    let mut value = null_mut();
    match dict_lookup(dict, key, hash, &mut value) {
        DKIX_ERROR => Err(Raised),
        index => Ok((index, value)),
    }
}

/// Adds an item whose key a search, ending at `index`, did not find. Steals `key` and `value`.
#[inline(always)]
unsafe fn add_item(
    dict: *mut PyDictObject,
    index: Py_ssize_t,
    key: Owned,
    hash: Py_hash_t,
    value: Owned,
) -> PyResult<()> {
    dict_maintain_tracking(dict, *key);
    dict_maintain_tracking(dict, *value);
    let (keys, used) = ((*dict).ma_keys, (*dict).ma_used);
    // Sharing lasts only while every instance adds the same `str` keys in the same order.
    let follows_shared_order = is_split(dict)
        && PyUnicode_CheckExact(*key)
        && (index == used || index == DKIX_EMPTY && used == (*keys).dk_nentries && (*keys).dk_usable > 0);
    if follows_shared_order {
        if index == DKIX_EMPTY {
            append_entry(keys, key.into_raw(), hash, null_mut());
        }
        *(*dict).ma_values.offset(used) = value.into_raw();
    } else {
        if is_split(dict) || (*keys).dk_usable <= 0 {
            insertion_resize(dict)?;
        }
        append_entry((*dict).ma_keys, key.into_raw(), hash, value.into_raw());
    }
    (*dict).ma_used = used + 1;
    (*dict).ma_version_tag = next_dict_version();
    Ok(())
}

/// `dict[key] = value`, with the hash known.
pub unsafe fn insertdict(
    dict: *mut PyDictObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value: *mut PyObject,
) -> PyResult<()> {
    let new = PyDictKeyEntry { me_hash: hash, me_key: key, me_value: value };
    match if is_split(dict) { Placement::Undecided } else { place_entry((*dict).ma_keys, new) } {
        Placement::Present(place) => replace_value(dict, place, Owned::new_ref(value)),
        Placement::Added => {
            dict_maintain_tracking(dict, key);
            dict_maintain_tracking(dict, value);
            (*dict).ma_used += 1;
            (*dict).ma_version_tag = next_dict_version();
            Py_INCREF(key);
            Py_INCREF(value);
        }
        Placement::Undecided => return search_and_insert(dict, Owned::new_ref(key), hash, Owned::new_ref(value)),
    }
    Ok(())
}

#[inline(never)]
unsafe fn search_and_insert(dict: *mut PyDictObject, key: Owned, hash: Py_hash_t, value: Owned) -> PyResult<()> {
    let (index, old_value) = find(dict, *key, hash)?;
    if old_value.is_null() {
        return add_item(dict, index, key, hash, value);
    }
    replace_value(dict, value_place(dict, index), value);
    Ok(())
}

#[inline(always)]
unsafe fn replace_value(dict: *mut PyDictObject, place: *mut *mut PyObject, value: Owned) {
    dict_maintain_tracking(dict, *value);
    (*dict).ma_version_tag = next_dict_version();
    Py_SETREF(place, value.into_raw());
}

/// Where a dict keeps one value. It stands until Python code runs.
pub struct DictItem {
    dict: *mut PyDictObject,
    place: *mut *mut PyObject,
}

impl DictItem {
    /// The item for an exact `str`, if that very object is a key.
    #[inline(always)]
    pub unsafe fn peek(dict: *mut PyObject, key: *mut PyObject) -> Option<Self> {
        let dict = dict.cast::<PyDictObject>();
        let index = peek_identical_index((*dict).ma_keys, key);
        let place = likely(index >= 0).then(|| value_place(dict, index))?;
        likely(!(*place).is_null()).then_some(DictItem { dict, place })
    }

    /// Borrowed.
    #[inline(always)]
    pub unsafe fn value(&self) -> *mut PyObject {
        *self.place
    }

    #[inline(always)]
    pub unsafe fn replace(self, value: *mut PyObject) {
        replace_value(self.dict, self.place, Owned::new_ref(value));
    }
}

/// Removes the item at `index`, and hands over its key and value.
#[inline(always)]
unsafe fn delitem_common(dict: *mut PyDictObject, index: Py_ssize_t) -> PyResult<(Owned, Owned)> {
    stop_sharing(dict)?;
    let entry = take_entry((*dict).ma_keys, index);
    (*dict).ma_used -= 1;
    (*dict).ma_version_tag = next_dict_version();
    Ok((Owned::steal(entry.me_key), Owned::steal(entry.me_value)))
}

/// Removes `key` if it is there, and hands over its value.
#[inline(always)]
pub unsafe fn dict_take(dict: *mut PyDictObject, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Option<Owned>> {
    let (index, value) = find(dict, key, hash)?;
    if value.is_null() { Ok(None) } else { Ok(Some(delitem_common(dict, index)?.1)) }
}

/// Lets go of a table that no dict points to any more, and of the first `count` split values.
#[inline(always)]
unsafe fn release_storage(keys: *mut PyDictKeysObject, values: *mut *mut PyObject, count: Py_ssize_t) {
    if !values.is_null() && values != (&raw mut EMPTY_VALUES).cast() {
        (0..count).for_each(|index| Py_DECREF(*values.offset(index)));
        PyObject_Free(values.cast());
    }
    _PyDictKeys_DecRef(keys);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Clear(dict: *mut PyObject) {
    let dict = dict.cast::<PyDictObject>();
    if !PyDict_Check(dict) || (*dict).ma_keys == empty_keys() {
        return;
    }
    // The dict is empty before the first finalizer can look at it.
    let old = *dict;
    (*empty_keys()).dk_refcnt += 1;
    (*dict).ma_keys = empty_keys();
    (*dict).ma_values = (&raw mut EMPTY_VALUES).cast();
    (*dict).ma_used = 0;
    (*dict).ma_version_tag = next_dict_version();
    release_storage(old.ma_keys, old.ma_values, old.ma_used);
}

/// The deallocator of a subtype, which has fields of its own to `release`.
#[inline]
pub unsafe fn dealloc_extended_dict(dict: *mut PyDictObject, release: impl FnOnce()) {
    dealloc_nested(dict, || {
        release();
        if !(*dict).ma_keys.is_null() {
            release_storage((*dict).ma_keys, (*dict).ma_values, (*dict).ma_used);
        }
    });
}

unsafe extern "C" fn dict_dealloc(object: *mut PyObject) {
    let dict = object.cast::<PyDictObject>();
    if !PyDict_CheckExact(dict) {
        return dealloc_extended_dict(dict, || ());
    }
    PyObject_GC_UnTrack(dict.cast());
    trashcan(dict, || {
        release_storage((*dict).ma_keys, (*dict).ma_values, (*dict).ma_used);
        if !DICT_FREE_LIST.give(dict) {
            PyObject_GC_Del(dict.cast());
        }
    });
}

pub unsafe extern "C" fn dict_traverse(object: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    visit_dict(object.cast(), visit, arg)
}

/// In line, so that the collector's visitor is too.
#[inline(always)]
pub unsafe fn visit_dict(dict: *mut PyDictObject, visit: visitproc, arg: *mut c_void) -> c_int {
    if is_split(dict) {
        for &value in c_slice((*dict).ma_values, (*dict).ma_used) {
            Py_VISIT!(visit, arg, value);
        }
    } else if !(*dict).ma_keys.is_null() {
        let skip_keys = has_only_str_keys((*dict).ma_keys);
        for entry in used_entries((*dict).ma_keys) {
            Py_VISIT!(visit, arg, entry.me_value, if skip_keys { null_mut() } else { entry.me_key });
        }
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_MaybeUntrack(dict: *mut PyObject) {
    let is_inert = |item| !_PyObject_GC_MAY_BE_TRACKED(item);
    if PyDict_CheckExact(dict)
        && _PyObject_GC_IS_TRACKED(dict)
        && dict_entries(dict).all(|entry| is_inert(entry.me_value) && is_inert(entry.me_key))
    {
        _PyObject_GC_UNTRACK(dict);
    }
}

/// Shared keys are counted for the class, not for each instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyDict_SizeOf(dict: *mut PyDictObject) -> Py_ssize_t {
    let keys = (*dict).ma_keys;
    let values = if is_split(dict) { USABLE_FRACTION((*keys).dk_size) } else { 0 };
    let own_keys = if (*keys).dk_refcnt == 1 { _PyDict_KeysSize(keys) } else { 0 };
    (*Py_TYPE(dict)).tp_basicsize + values * size_of::<*mut PyObject>() as Py_ssize_t + own_keys
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_ClearFreeList() -> c_int {
    DICT_FREE_LIST.clear(PyObject_GC_Del) + DICT_KEYS_FREE_LIST.clear(PyObject_Free)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDict_Fini() {
    PyDict_ClearFreeList();
}
