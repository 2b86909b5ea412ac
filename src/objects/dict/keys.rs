//! A dict's keys object: its allocation, its index array and the search through it (Objects/dictobject.c).
//!
//! ```text
//! indices:  | -1 |  1 | -1 | -2 |  0 | ...     a hash picks a slot; -1 is empty, -2 was deleted
//!                   |              |
//! entries:  0: hash, key, value <--+           in insertion order; the unused ones are zero
//!           1: hash, key, value
//! ```

use super::value_at;
use crate::python::*;

pub(super) const PyDict_MINSIZE: Py_ssize_t = 8;
pub(super) const PyDict_MAXFREELIST: usize = 80;
const PERTURB_SHIFT: u32 = 5;
/// The largest table whose indices are single bytes.
const LARGEST_BYTE_TABLE: Py_ssize_t = 0x80;

/// Only keys of the smallest size are recycled.
pub static mut DICT_KEYS_FREE_LIST: FreeList<PyDictKeysObject, PyDict_MAXFREELIST> = FreeList::new("dict keys");

/// A table is never more than two thirds full.
#[inline(always)]
pub const fn USABLE_FRACTION(size: Py_ssize_t) -> Py_ssize_t {
    (size as usize * 2 / 3) as Py_ssize_t
}

/// The slots that a hash visits, in order. Every bit of the hash soon takes part.
struct Probe {
    slot: usize,
    perturb: usize,
    mask: usize,
}

impl Probe {
    #[inline(always)]
    unsafe fn start(keys: *mut PyDictKeysObject, hash: Py_hash_t) -> Self {
        let mask = (*keys).dk_size as usize - 1;
        Probe { slot: hash as usize & mask, perturb: hash as usize, mask }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.perturb >>= PERTURB_SHIFT;
        self.slot = (self.slot * 5).wrapping_add(self.perturb).wrapping_add(1) & self.mask;
    }
}

/// A keys object whose index width is known, so that a loop over it tests the width only once.
#[derive(Clone, Copy)]
struct Table<const WIDTH: usize>(*mut PyDictKeysObject);

macro_rules! with_table {
    ($keys:expr, |$table:ident| $body:expr) => {
        with_table!(@arms $keys, $table, $body, 1: 0..=0xff, 2: 0x100..=0xffff, 4: 0x1_0000..=0xffff_ffff, 8: _)
    };
    (@arms $keys:expr, $table:ident, $body:expr, $($width:literal: $sizes:pat),*) => {
        match (*$keys).dk_size {
            $($sizes => {
                let $table = Table::<$width>($keys);
                $body
            })*
        }
    };
}

impl<const WIDTH: usize> Table<WIDTH> {
    #[inline(always)]
    unsafe fn slot(self, slot: usize) -> *mut u8 {
        self.0.add(1).cast::<u8>().add(slot * WIDTH)
    }

    #[inline(always)]
    unsafe fn entry(self, index: Py_ssize_t) -> *mut PyDictKeyEntry {
        self.slot((*self.0).dk_size as usize).cast::<PyDictKeyEntry>().offset(index)
    }

    #[inline(always)]
    unsafe fn dk_get_index(self, slot: usize) -> Py_ssize_t {
        let slot = self.slot(slot);
        match WIDTH {
            1 => *slot.cast::<i8>() as Py_ssize_t,
            2 => *slot.cast::<i16>() as Py_ssize_t,
            4 => *slot.cast::<i32>() as Py_ssize_t,
            _ => *slot.cast(),
        }
    }

    #[inline(always)]
    unsafe fn dk_set_index(self, slot: usize, index: Py_ssize_t) {
        self.slot(slot).copy_from_nonoverlapping(index.to_le_bytes().as_ptr(), WIDTH);
    }

    /// The first slot on a hash's path whose content satisfies `wanted`.
    #[inline(always)]
    unsafe fn first_slot(self, hash: Py_hash_t, wanted: impl Fn(Py_ssize_t) -> bool) -> usize {
        let mut probe = Probe::start(self.0, hash);
        while !wanted(self.dk_get_index(probe.slot)) {
            probe.advance();
        }
        probe.slot
    }

    #[inline(always)]
    unsafe fn link(self, hash: Py_hash_t, index: Py_ssize_t) {
        self.dk_set_index(self.first_slot(hash, |content| content < 0), index);
    }

    /// The entry that holds `key`. `judge` is asked about each other key of the same hash, and gives the search's
    /// result, or `None` to go on.
    #[inline(always)]
    unsafe fn search(
        self,
        key: *mut PyObject,
        hash: Py_hash_t,
        mut judge: impl FnMut(Py_ssize_t, *mut PyDictKeyEntry) -> Option<Py_ssize_t>,
    ) -> Py_ssize_t {
        let mut probe = Probe::start(self.0, hash);
        loop {
            let index = self.dk_get_index(probe.slot);
            if index >= 0 {
                let entry = self.entry(index);
                if likely((*entry).me_key == key) {
                    return index;
                }
                if (*entry).me_hash == hash
                    && let Some(result) = judge(index, entry)
                {
                    return result;
                }
            } else if index == DKIX_EMPTY {
                return DKIX_EMPTY;
            }
            probe.advance();
        }
    }
}

/// What a search that runs no Python code can tell about where a key goes.
pub(super) enum Placement {
    /// The key is there, with its value in this place.
    Present(*mut *mut PyObject),
    /// The key was not there, and now has an entry with no references counted.
    Added,
    Undecided,
}

/// Finds or adds a key of a combined table in one walk.
#[inline(always)]
pub(super) unsafe fn place_entry(keys: *mut PyDictKeysObject, new: PyDictKeyEntry) -> Placement {
    let entry = with_table!(keys, |table| {
        let (mut probe, count, usable) = (Probe::start(keys, new.me_hash), (*keys).dk_nentries, (*keys).dk_usable);
        let mut first_dummy = None;
        loop {
            let index = table.dk_get_index(probe.slot);
            if index == DKIX_EMPTY && usable > 0 {
                *table.entry(count) = new;
                table.dk_set_index(first_dummy.unwrap_or(probe.slot), count);
                ((*keys).dk_nentries, (*keys).dk_usable) = (count + 1, usable - 1);
                note_key_type(keys, new.me_key);
                return Placement::Added;
            } else if index == DKIX_EMPTY {
                return Placement::Undecided;
            } else if index < 0 {
                first_dummy.get_or_insert(probe.slot);
            } else if (*table.entry(index)).me_hash == new.me_hash {
                break table.entry(index);
            }
            probe.advance();
        }
    });
    match quick_equal((*entry).me_key, new.me_key) {
        Some(true) => Placement::Present(&raw mut (*entry).me_value),
        _ => Placement::Undecided,
    }
}

/// A search that must be made again, with more care.
const DKIX_UNDECIDED: Py_ssize_t = -4;

/// The index of the entry for `key`, `DKIX_EMPTY` or `DKIX_ERROR`. The value, borrowed or NULL, goes to `value_out`.
///
/// Most dicts are small and most of their keys are interned, so that case is searched in line and by identity.
#[inline(always)]
pub unsafe fn dict_lookup(
    dict: *mut PyDictObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value_out: *mut *mut PyObject,
) -> Py_ssize_t {
    let keys = (*dict).ma_keys;
    if (*keys).dk_size <= LARGEST_BYTE_TABLE {
        let table = Table::<1>(keys);
        let index = table.search(key, hash, |_, _| Some(DKIX_UNDECIDED));
        if index >= 0 {
            let values = (*dict).ma_values;
            *value_out = if values.is_null() { (*table.entry(index)).me_value } else { *values.offset(index) };
            return index;
        }
        if index == DKIX_EMPTY {
            *value_out = null_mut();
            return index;
        }
    }
    let mut value = null_mut();
    let index = (*keys).dk_lookup.unwrap_unchecked()(dict, key, hash, &mut value);
    *value_out = value;
    index
}

/// What a peek gives in place of a value when only a lookup that may run `__eq__` can tell.
pub const UNDECIDED: *mut PyObject = std::ptr::dangling_mut();

/// The index of an exact `str` key, `DKIX_EMPTY`, or another negative number if it cannot tell. It runs no Python code.
#[inline(always)]
pub unsafe fn peek_str_index(keys: *mut PyDictKeysObject, key: *mut PyObject) -> Py_ssize_t {
    #[inline(never)]
    unsafe extern "C" fn by_content(keys: *mut PyDictKeysObject, key: *mut PyObject) -> Py_ssize_t {
        if !PyUnicode_CheckExact(key) || !PyUnicode_IS_READY(key) {
            return DKIX_UNDECIDED;
        }
        with_table!(keys, |table| table.search(key, PyObject_Hash(key), |index, entry| match (*entry).me_key {
            stored if PyUnicode_CheckExact(stored) => unicode_eq(stored, key).then_some(index),
            _ => Some(DKIX_UNDECIDED),
        }))
    }
    match peek_small_index(keys, key) {
        DKIX_UNDECIDED => by_content(keys, key),
        index => index,
    }
}

/// [`peek_str_index`] with no call: only for a small table, and by the key's identity.
#[inline(always)]
unsafe fn peek_small_index(keys: *mut PyDictKeysObject, key: *mut PyObject) -> Py_ssize_t {
    let hash = (*key.cast::<PyASCIIObject>()).hash;
    if hash == -1 || (*keys).dk_size > LARGEST_BYTE_TABLE {
        std::hint::cold_path();
        return DKIX_UNDECIDED;
    }
    Table::<1>(keys).search(key, hash, |_, _| Some(DKIX_UNDECIDED))
}

/// [`peek_small_index`] for a table of any size, and a `str` that has been hashed.
#[inline(always)]
pub(super) unsafe fn peek_identical_index(keys: *mut PyDictKeysObject, key: *mut PyObject) -> Py_ssize_t {
    with_table!(keys, |table| table.search(key, (*key.cast::<PyASCIIObject>()).hash, |_, _| Some(DKIX_UNDECIDED)))
}

#[inline(always)]
unsafe fn peeked_value(dict: *mut PyDictObject, index: Py_ssize_t) -> *mut PyObject {
    match index {
        0.. => value_at(dict, index),
        DKIX_EMPTY => null_mut(),
        _ => UNDECIDED,
    }
}

/// The value for a `str` key, borrowed; NULL if it is absent; or [`UNDECIDED`].
#[inline(always)]
pub unsafe fn peek_str_key(dict: *mut PyDictObject, key: *mut PyObject) -> *mut PyObject {
    peeked_value(dict, peek_str_index((*dict).ma_keys, key))
}

/// [`peek_str_key`] by [`peek_small_index`].
#[inline(always)]
pub unsafe fn peek_small_dict(dict: *mut PyDictObject, key: *mut PyObject) -> *mut PyObject {
    peeked_value(dict, peek_small_index((*dict).ma_keys, key))
}

/// [`peek_str_key`] for an int of at most two digits, which need not exist as an object.
#[inline(never)]
pub unsafe extern "C" fn peek_int_key(dict: *mut PyDictObject, key: i64) -> *mut PyObject {
    let hash = valid_hash(key as Py_hash_t);
    let index = with_table!((*dict).ma_keys, |table| table.search(
        UNDECIDED,
        hash,
        #[inline(always)]
        |index, entry| {
            match (*entry).me_key {
                stored if PyLong_CheckExact(stored) => (word_value(stored) == Some(key)).then_some(index),
                _ => Some(DKIX_UNDECIDED),
            }
        }
    ));
    peeked_value(dict, index)
}

/// Whether a dict has this item, as far as can be told without running Python code.
#[inline(always)]
pub(super) unsafe fn dict_has_plainly(dict: *mut PyDictObject, item: PyDictKeyEntry) -> bool {
    let judge = |index, entry: *mut PyDictKeyEntry| {
        Some(if quick_equal((*entry).me_key, item.me_key) == Some(true) { index } else { DKIX_UNDECIDED })
    };
    let index = with_table!((*dict).ma_keys, |table| table.search(item.me_key, item.me_hash, judge));
    index >= 0 && value_at(dict, index).check().is_ok_and(|value| scalars_equal(item.me_value, value) == Some(true))
}

/// The search for keys of any type.
#[inline(never)]
pub(super) unsafe extern "C" fn lookdict(
    dict: *mut PyDictObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value_out: *mut *mut PyObject,
) -> Py_ssize_t {
    loop {
        let keys = (*dict).ma_keys;
        let index = with_table!(keys, |table| table.search(
            key,
            hash,
            #[inline(always)]
            |index, entry| {
                match quick_equal((*entry).me_key, key) {
                    Some(equal) => equal.then_some(index),
                    None => compare_with_entry(dict, index, key),
                }
            }
        ));
        if index != DKIX_UNDECIDED {
            *value_out = if index < 0 { null_mut() } else { value_at(dict, index) };
            return index;
        }
    }
}

/// The search starts again if `__eq__` replaced the table or the entry.
#[inline(never)]
unsafe fn compare_with_entry(dict: *mut PyDictObject, index: Py_ssize_t, key: *mut PyObject) -> Option<Py_ssize_t> {
    let keys = (*dict).ma_keys;
    let (size, entry) = ((*keys).dk_size, DK_ENTRIES(keys).offset(index));
    let stored = (*entry).me_key;
    let verdict = same_or_equal(*Owned::new_ref(stored), key);
    match verdict {
        Err(Raised) => Some(DKIX_ERROR),
        _ if (*dict).ma_keys != keys || (*keys).dk_size != size || (*entry).me_key != stored => Some(DKIX_UNDECIDED),
        Ok(equal) => equal.then_some(index),
    }
}

/// The search while every key is an exact `str`.
#[inline(never)]
pub(super) unsafe extern "C" fn lookdict_unicode(
    dict: *mut PyDictObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value_out: *mut *mut PyObject,
) -> Py_ssize_t {
    if !PyUnicode_CheckExact(key) {
        return lookdict(dict, key, hash, value_out);
    }
    with_table!((*dict).ma_keys, |table| {
        let index = table.search(
            key,
            hash,
            #[inline(always)]
            |index, entry| unicode_eq((*entry).me_key, key).then_some(index),
        );
        *value_out = if index < 0 { null_mut() } else { (*table.entry(index)).me_value };
        index
    })
}

/// The search through shared keys, whose values each dict keeps for itself.
#[inline(never)]
pub(super) unsafe extern "C" fn lookdict_split(
    dict: *mut PyDictObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value_out: *mut *mut PyObject,
) -> Py_ssize_t {
    let index = lookdict_unicode(dict, key, hash, value_out);
    if index >= 0 {
        *value_out = value_at(dict, index);
    }
    index
}

#[inline(always)]
pub(super) unsafe fn has_only_str_keys(keys: *mut PyDictKeysObject) -> bool {
    (*keys).dk_lookup != Some(lookdict)
}

/// Adds an entry for a key that is not there, stealing `key` and `value`. The table must have room.
#[inline(always)]
pub(super) unsafe fn append_entry(
    keys: *mut PyDictKeysObject,
    key: *mut PyObject,
    hash: Py_hash_t,
    value: *mut PyObject,
) {
    let index = (*keys).dk_nentries;
    with_table!(keys, |table| {
        *table.entry(index) = PyDictKeyEntry { me_hash: hash, me_key: key, me_value: value };
        table.link(hash, index);
    });
    (*keys).dk_nentries += 1;
    (*keys).dk_usable -= 1;
    note_key_type(keys, key);
}

#[inline(always)]
unsafe fn note_key_type(keys: *mut PyDictKeysObject, key: *mut PyObject) {
    if !PyUnicode_CheckExact(key) {
        (*keys).dk_lookup = Some(lookdict);
    }
}

/// Empties an entry and hands over what it held. Its slot becomes a dummy, so that searches still pass through.
#[inline(always)]
pub(super) unsafe fn take_entry(keys: *mut PyDictKeysObject, index: Py_ssize_t) -> PyDictKeyEntry {
    with_table!(keys, |table| {
        let entry = table.entry(index).replace(PyDictKeyEntry::ZEROED);
        table.dk_set_index(table.first_slot(entry.me_hash, |content| content == index), DKIX_DUMMY);
        entry
    })
}

/// Indexes the first `count` entries of a new table.
pub(super) unsafe fn build_indices(keys: *mut PyDictKeysObject, count: Py_ssize_t) {
    with_table!(keys, |table| (0..count).for_each(|index| table.link((*table.entry(index)).me_hash, index)));
    (*keys).dk_nentries = count;
    (*keys).dk_usable -= count;
}

#[inline(always)]
unsafe fn bytes_for(size: Py_ssize_t) -> usize {
    let mut header = PyDictKeysObject { dk_size: size, ..PyDictKeysObject::ZEROED };
    size_of::<PyDictKeysObject>()
        + (size * DK_IXSIZE(&mut header)) as usize
        + USABLE_FRACTION(size) as usize * size_of::<PyDictKeyEntry>()
}

pub unsafe fn _PyDict_KeysSize(keys: *mut PyDictKeysObject) -> Py_ssize_t {
    bytes_for((*keys).dk_size) as Py_ssize_t
}

#[inline(always)]
unsafe fn allocate_keys(size: Py_ssize_t) -> PyResult<*mut PyDictKeysObject> {
    if size == PyDict_MINSIZE
        && let Some(keys) = DICT_KEYS_FREE_LIST.take()
    {
        return Ok(keys);
    }
    PyObject_Malloc(bytes_for(size)).cast::<PyDictKeysObject>().check().or_else(|_| no_memory())
}

/// An empty table; `size` is a power of two.
#[inline(always)]
pub(super) unsafe fn new_keys_object(size: Py_ssize_t) -> PyResult<*mut PyDictKeysObject> {
    let keys = allocate_keys(size)?;
    let usable = USABLE_FRACTION(size);
    *keys = PyDictKeysObject {
        dk_refcnt: 1,
        dk_size: size,
        dk_lookup: Some(lookdict_unicode),
        dk_usable: usable,
        ..PyDictKeysObject::ZEROED
    };
    let (indices, index_bytes) = (keys.add(1).cast::<u8>(), (size * DK_IXSIZE(keys)) as usize);
    indices.write_bytes(DKIX_EMPTY as u8, index_bytes);
    indices.add(index_bytes).cast::<PyDictKeyEntry>().write_bytes(0, usable as usize);
    Ok(keys)
}

/// A copy of a combined table, with its own references.
pub(super) unsafe fn clone_keys(original: *mut PyDictKeysObject) -> PyResult<*mut PyDictKeysObject> {
    let keys = allocate_keys((*original).dk_size)?;
    let (head, used) = (DK_ENTRIES(original).byte_offset_from_unsigned(original), used_entries(original));
    let (entries, room) = (keys.byte_add(head).cast::<PyDictKeyEntry>(), USABLE_FRACTION((*original).dk_size) as usize);
    copy_bytes(original, keys, head);
    entries.add(used.len()).write_bytes(0, room - used.len());
    let copy = |place: *mut PyDictKeyEntry, entry: PyDictKeyEntry| {
        *place = entry;
        if likely(!entry.me_value.is_null()) {
            Py_INCREF(entry.me_key);
            Py_INCREF(entry.me_value);
        }
    };
    // Two are read at a time, as in `copy_many_references`.
    let (pairs, odd) = used.as_chunks();
    for (index, &[first, second]) in pairs.iter().enumerate() {
        copy(entries.add(2 * index), first);
        copy(entries.add(2 * index + 1), second);
    }
    odd.iter().for_each(|&last| copy(entries.add(used.len() - 1), last));
    Ok(keys)
}

/// Deleted entries are among them, zeroed.
#[inline(always)]
pub(super) unsafe fn used_entries<'a>(keys: *mut PyDictKeysObject) -> &'a [PyDictKeyEntry] {
    if (*keys).dk_nentries == 0 {
        &[]
    } else {
        std::slice::from_raw_parts(DK_ENTRIES(keys), (*keys).dk_nentries as usize)
    }
}

/// Gives back a table's memory without touching what it refers to.
#[inline(always)]
pub(super) unsafe fn recycle_keys(keys: *mut PyDictKeysObject) {
    if (*keys).dk_size != PyDict_MINSIZE || !DICT_KEYS_FREE_LIST.give(keys) {
        PyObject_Free(keys.cast());
    }
}

unsafe fn free_keys_object(keys: *mut PyDictKeysObject) {
    let release = |entry: PyDictKeyEntry| {
        Py_XDECREF(entry.me_key);
        Py_XDECREF(entry.me_value);
    };
    let (pairs, odd) = used_entries(keys).as_chunks::<2>();
    pairs.iter().for_each(|&pair| pair.into_iter().for_each(release));
    odd.iter().copied().for_each(release);
    recycle_keys(keys);
}

#[inline(always)]
pub unsafe fn _PyDictKeys_DecRef(keys: *mut PyDictKeysObject) {
    (*keys).dk_refcnt -= 1;
    if (*keys).dk_refcnt == 0 {
        free_keys_object(keys);
    }
}

/// The keys of every dict that has been cleared: one empty slot, and no room.
pub(super) unsafe fn empty_keys() -> *mut PyDictKeysObject {
    #[repr(C)]
    struct EmptyKeys(PyDictKeysObject, [i8; 8]);
    static mut EMPTY: EmptyKeys = EmptyKeys(
        PyDictKeysObject { dk_refcnt: 1, dk_size: 1, dk_lookup: Some(lookdict_split), ..PyDictKeysObject::ZEROED },
        [DKIX_EMPTY as i8; 8],
    );
    (&raw mut EMPTY).cast()
}

/// For the study tools.
pub unsafe fn lookup_function_name(keys: *mut PyDictKeysObject) -> &'static str {
    match (*keys).dk_lookup {
        split if split == Some(lookdict_split) => "lookdict_split",
        strings if strings == Some(lookdict_unicode) => "lookdict_unicode",
        _ => "lookdict",
    }
}
