//! A set's hash table (Objects/setobject.c). Its probing decides the order in which a set is iterated.
//!
//! An entry is unused (no key), active, or a dummy that a removed key left, with the hash -1 that no object has.

use std::mem::MaybeUninit;

use crate::python::*;

/// How many neighbours, which probably share a cache line, are tried before each jump.
const LINEAR_PROBES: usize = 9;
const PERTURB_SHIFT: u32 = 5;
const DUMMY_HASH: Py_hash_t = -1;

#[unsafe(no_mangle)]
pub static mut _PySetDummy_Type: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(|_: *mut PyObject| "<dummy key>"),
    ..PyTypeObject::new::<PyObject>(c"<dummy key> type")
};
static mut DUMMY: PyObject = PyObject { ob_refcnt: 2, ob_type: &raw mut _PySetDummy_Type };
#[unsafe(no_mangle)]
pub static mut _PySet_Dummy: *mut PyObject = &raw mut DUMMY;

pub(super) type Set = *mut PySetObject;

#[inline(always)]
fn is_active(entry: &setentry) -> bool {
    !entry.key.is_null() && entry.hash != DUMMY_HASH
}

#[inline(always)]
pub(super) unsafe fn small_table(set: Set) -> *mut setentry {
    (&raw mut (*set).smalltable).cast()
}

/// The whole table, good only until Python code next runs.
#[inline(always)]
pub(super) unsafe fn slots<'a>(set: Set) -> &'a [setentry] {
    std::slice::from_raw_parts((*set).table, (*set).mask as usize + 1)
}

/// Visits the `count` active entries of a table that cannot change meanwhile.
#[inline(always)]
unsafe fn for_each_active(mut entry: *const setentry, count: Py_ssize_t, mut visit: impl FnMut(setentry)) {
    for _ in 0..count {
        while !is_active(&*entry) {
            entry = entry.add(1);
        }
        visit(*entry);
        entry = entry.add(1);
    }
}

/// Shows `visit` each entry on a hash's path, until it has an answer.
#[inline(always)]
unsafe fn walk<R>(
    (table, mask): (*mut setentry, usize),
    hash: Py_hash_t,
    mut visit: impl FnMut(*mut setentry) -> Option<R>,
) -> R {
    let (mut start, mut perturb) = (hash as usize & mask, hash as usize);
    let mut slot = start;
    loop {
        if let Some(answer) = visit(table.add(slot)) {
            return answer;
        }
        slot += 1;
        if start + LINEAR_PROBES > mask || slot > start + LINEAR_PROBES {
            perturb >>= PERTURB_SHIFT;
            start = (start * 5 + 1).wrapping_add(perturb) & mask;
            slot = start;
        }
    }
}

#[inline(always)]
unsafe fn table_and_mask(set: Set) -> (*mut setentry, usize) {
    ((*set).table, (*set).mask as usize)
}

/// The first entry on a hash's path that is unused or has that hash, or with `stop_at_dummy` a dummy. It settles most searches, with no call.
#[inline(always)]
unsafe fn first_candidate(set: Set, hash: Py_hash_t, stop_at_dummy: bool) -> *mut setentry {
    walk(table_and_mask(set), hash, |entry| {
        let setentry { key, hash: stored } = *entry;
        (key.is_null() || stored == hash || stop_at_dummy && stored == DUMMY_HASH).then_some(entry)
    })
}

enum Search {
    Found(*mut setentry),
    /// Where the key would go: the last dummy on its path, or else the unused entry that ends the path.
    Vacant(*mut setentry),
    /// A comparison changed the set.
    Again,
    Failed,
}

#[inline(never)]
unsafe fn compare_with_entry(set: Set, entry: *mut setentry, key: *mut PyObject) -> Option<Search> {
    let (table, mask, stored) = ((*set).table, (*set).mask, (*entry).key);
    let verdict = same_or_equal(*Owned::new_ref(stored), key);
    match verdict {
        Err(Raised) => Some(Search::Failed),
        _ if (*set).table != table || (*set).mask != mask || (*entry).key != stored => Some(Search::Again),
        Ok(equal) => equal.then_some(Search::Found(entry)),
    }
}

/// The entry that holds `key`, or else one that it could take.
#[inline(always)]
unsafe fn set_lookkey(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Result<*mut setentry, *mut setentry>> {
    loop {
        let mut dummy = None::<*mut setentry>;
        let search = walk(table_and_mask(set), hash, |entry| {
            if (*entry).key.is_null() {
                // A comparison may have filled the dummy since.
                return Some(Search::Vacant(dummy.filter(|&dummy| (*dummy).hash == DUMMY_HASH).unwrap_or(entry)));
            }
            if (*entry).hash == hash {
                return match quick_equal((*entry).key, key) {
                    Some(equal) => equal.then_some(Search::Found(entry)),
                    None => compare_with_entry(set, entry, key),
                };
            }
            if (*entry).hash == DUMMY_HASH {
                dummy = Some(entry);
            }
            None
        });
        match search {
            Search::Found(entry) => return Ok(Ok(entry)),
            Search::Vacant(entry) => return Ok(Err(entry)),
            Search::Again => {}
            Search::Failed => return Err(Raised),
        }
    }
}

/// `key` may be borrowed from a set that a comparison changes.
#[inline(always)]
pub(super) unsafe fn set_contains_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    match (*first_candidate(set, hash, false)).key {
        stored if stored.is_null() => Ok(false),
        stored if quick_equal(stored, key) == Some(true) => Ok(true),
        _ => Ok(search_on(set, key, hash)?.is_some()),
    }
}

#[inline(never)]
unsafe fn search_on(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Option<*mut setentry>> {
    Ok(set_lookkey(set, *Owned::new_ref(key), hash)?.ok())
}

#[inline(always)]
pub(super) unsafe fn set_add_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<()> {
    let entry = first_candidate(set, hash, true);
    match (*entry).key {
        stored if stored.is_null() => occupy(set, entry, Owned::new_ref(key), hash),
        stored if (*entry).hash == hash && quick_equal(stored, key) == Some(true) => Ok(()),
        _ => search_and_add(set, Owned::new_ref(key), hash),
    }
}

#[inline(never)]
unsafe fn search_and_add(set: Set, key: Owned, hash: Py_hash_t) -> PyResult<()> {
    set_lookkey(set, *key, hash)?.map_or_else(|entry| occupy(set, entry, key, hash), |_| Ok(()))
}

#[inline(always)]
unsafe fn occupy(set: Set, entry: *mut setentry, key: Owned, hash: Py_hash_t) -> PyResult<()> {
    let (fill, used, mask) = ((*set).fill, (*set).used, (*set).mask);
    let was_dummy = !entry.replace(setentry { key: key.into_raw(), hash }).key.is_null();
    (*set).used = used + 1;
    if was_dummy {
        return Ok(());
    }
    (*set).fill = fill + 1;
    if is_crowded(fill + 1, mask) { grow(set) } else { Ok(()) }
}

#[inline(always)]
unsafe fn take_key(set: Set, entry: *mut setentry) -> Owned {
    (*set).used -= 1;
    Owned::steal(entry.replace(setentry { key: _PySet_Dummy, hash: DUMMY_HASH }).key)
}

/// Whether the key was there.
#[inline]
pub(super) unsafe fn set_discard_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    let entry = first_candidate(set, hash, false);
    let found = match (*entry).key {
        stored if stored.is_null() => None,
        stored if quick_equal(stored, key) == Some(true) => Some(entry),
        _ => search_on(set, key, hash)?,
    };
    Ok(found.map(|entry| take_key(set, entry)).is_some())
}

/// Each search starts where the last one ended, so that emptying a set takes linear time.
pub(super) unsafe fn set_pop(set: Set) -> PyResult {
    if (*set).used == 0 {
        return raise!(PyExc_KeyError, "pop from an empty set");
    }
    let mut slot = (*set).finger & (*set).mask;
    while !is_active(&*(*set).table.offset(slot)) {
        slot = (slot + 1) & (*set).mask;
    }
    (*set).finger = slot + 1;
    Ok(take_key(set, (*set).table.offset(slot)))
}

/// Whether three fifths of a table are filled.
#[inline(always)]
fn is_crowded(fill: Py_ssize_t, mask: Py_ssize_t) -> bool {
    fill * 5 >= mask * 3
}

#[cold]
pub(super) unsafe fn grow(set: Set) -> PyResult<()> {
    set_table_resize(set, (*set).used * if (*set).used > 50_000 { 2 } else { 4 })
}

#[inline]
pub(super) unsafe fn reserve(set: Set, more: Py_ssize_t) -> PyResult<()> {
    if is_crowded((*set).fill + more, (*set).mask) { set_table_resize(set, ((*set).used + more) * 2) } else { Ok(()) }
}

/// For a key that is not there, in a table with no dummies.
#[inline(always)]
unsafe fn set_insert_clean(table: (*mut setentry, usize), new: setentry) {
    *walk(table, new.hash, |entry| (*entry).key.is_null().then_some(entry)) = new;
}

/// Gives the set a table of `size` entries, all unused, and gives `use_key` each old key with its hash.
#[inline(always)]
unsafe fn replace_table(set: Set, table: *mut setentry, size: usize, used: Py_ssize_t, use_key: impl FnMut(setentry)) {
    let (old_table, count) = ((*set).table, (*set).used);
    let (was_small, mut saved) = (old_table == small_table(set), MaybeUninit::uninit());
    let entries = if was_small && table == old_table { saved.write((*set).smalltable).as_ptr() } else { old_table };
    if table == small_table(set) {
        (*set).smalltable = [setentry::ZEROED; PySet_MINSIZE];
    } else {
        table.write_bytes(0, size);
    }
    ((*set).table, (*set).mask, (*set).fill, (*set).used) = (table, size as Py_ssize_t - 1, used, used);
    for_each_active(entries, count, use_key);
    if !was_small {
        PyMem_Free(old_table.cast());
    }
}

/// Moves the keys to a table of more than `at_least` entries.
unsafe fn set_table_resize(set: Set, at_least: Py_ssize_t) -> PyResult<()> {
    let (size, used) = ((at_least as usize + 1).next_power_of_two().max(PySet_MINSIZE), (*set).used);
    let table = if size == PySet_MINSIZE {
        small_table(set)
    } else {
        PyMem_Malloc(size.saturating_mul(size_of::<setentry>())).cast()
    };
    if table.is_null() {
        return no_memory();
    }
    if table == (*set).table && (*set).fill == used {
        return Ok(());
    }
    replace_table(set, table, size, used, |entry| set_insert_clean((table, size - 1), entry));
    Ok(())
}

/// The set is empty before the first finalizer can look at it.
pub(super) unsafe fn set_clear_internal(set: Set) {
    (*set).hash = -1;
    replace_table(set, small_table(set), PySet_MINSIZE, 0, |entry| Py_DECREF(entry.key));
}

/// Releases the keys and the table of a set that nothing else can reach.
#[inline(always)]
pub(super) unsafe fn release_table(set: Set) {
    let table = (*set).table;
    for_each_active(table, (*set).used, |entry| Py_DECREF(entry.key));
    if table != small_table(set) {
        PyMem_Free(table.cast());
    }
}

/// Shows `visit`, which runs no Python code, each key.
#[inline(always)]
pub unsafe fn for_each_key_of_set(set: *mut PySetObject, mut visit: impl FnMut(*mut PyObject)) {
    for_each_active((*set).table, (*set).used, |entry| visit(entry.key));
}

/// The first active entry at or after `*position`, borrowed; `*position` moves past it.
#[inline(always)]
pub(super) unsafe fn set_next(set: Set, position: &mut Py_ssize_t) -> Option<setentry> {
    let (table, mask) = table_and_mask(set);
    let (mut entry, last) = (table.wrapping_offset(*position), table.add(mask));
    while entry <= last {
        if is_active(&*entry) {
            *position = entry.offset_from(table) + 1;
            return Some(*entry);
        }
        entry = entry.add(1);
        keep_loop_rolled();
    }
    None
}

/// The borrowed entries of a set, which may change between one and the next.
#[inline(always)]
pub(super) unsafe fn entries(set: Set) -> impl Iterator<Item = setentry> {
    let mut position = 0;
    std::iter::from_fn(move || set_next(set, &mut position))
}

pub(super) unsafe fn set_merge(set: Set, other: Set) -> PyResult<()> {
    let count = (*other).used;
    if set == other || count == 0 {
        return Ok(());
    }
    reserve(set, count)?;
    if (*set).fill != 0 {
        for entry in entries(other) {
            set_add_entry(set, entry.key, entry.hash)?;
        }
        return Ok(());
    }
    let (table, mask) = table_and_mask(set);
    if mask == (*other).mask as usize && (*other).fill == count {
        // With no dummies on either side, each key keeps its place.
        for (index, &entry) in slots(other).iter().enumerate().filter(|(_, entry)| !entry.key.is_null()) {
            *table.add(index) = entry;
            Py_INCREF(entry.key);
        }
    } else {
        for_each_active((*other).table, count, |entry| {
            set_insert_clean((table, mask), entry);
            Py_INCREF(entry.key);
        });
    }
    ((*set).fill, (*set).used) = (count, count);
    Ok(())
}

/// Exchanges the keys of two mutable sets.
pub(super) unsafe fn set_swap_bodies(first: Set, second: Set) {
    let (old_first, old_second) = (*first, *second);
    for (set, other, body) in [(first, second, old_second), (second, first, old_first)] {
        let table = if body.table == small_table(other) { small_table(set) } else { body.table };
        *set = PySetObject {
            fill: body.fill,
            used: body.used,
            mask: body.mask,
            table,
            smalltable: body.smalltable,
            ..*set
        };
    }
}
