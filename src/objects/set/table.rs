//! A set's hash table (Objects/setobject.c). Its probing decides the order in which a set is iterated.
//!
//! An entry is unused (no key), active, or a dummy that a removed key left, with the hash -1 that no object has.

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

/// Visits the active entries of a table that cannot change meanwhile. Which ones are active is hard to predict, so
/// that is gathered without a branch.
#[inline(always)]
fn for_each_active(slots: &[setentry], mut visit: impl FnMut(setentry)) {
    for group in slots.as_chunks::<PySet_MINSIZE>().0 {
        let bit = |entry: &setentry| u32::from(!entry.key.is_null() & (entry.hash != DUMMY_HASH));
        let mut active = group.iter().rfold(0, |bits, entry| bits << 1 | bit(entry));
        while active != 0 {
            visit(group[active.trailing_zeros() as usize % PySet_MINSIZE]);
            active &= active - 1;
        }
    }
}

/// Shows `visit` each entry on a hash's path, until it has an answer.
#[inline(always)]
unsafe fn walk<R>(set: Set, hash: Py_hash_t, mut visit: impl FnMut(*mut setentry) -> Option<R>) -> R {
    let (table, mask) = ((*set).table, (*set).mask as usize);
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
        let search = walk(set, hash, |entry| {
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

/// The first entry on the path settles most searches. `key` may be borrowed from a set that a comparison changes.
#[inline(always)]
pub(super) unsafe fn set_contains_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    let first = *(*set).table.offset(hash & (*set).mask);
    if first.key.is_null() || first.key == key && first.hash == hash {
        Ok(first.key == key)
    } else {
        search_on(set, key, hash)
    }
}

#[inline(never)]
unsafe fn search_on(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    Ok(set_lookkey(set, *Owned::new_ref(key), hash)?.is_ok())
}

pub(super) unsafe fn set_add_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<()> {
    let key = Owned::new_ref(key);
    let Err(entry) = set_lookkey(set, *key, hash)? else { return Ok(()) };
    let was_unused = entry.replace(setentry { key: key.into_raw(), hash }).key.is_null();
    (*set).used += 1;
    (*set).fill += Py_ssize_t::from(was_unused);
    if was_unused && is_crowded(set, 0) { grow(set) } else { Ok(()) }
}

#[inline(always)]
unsafe fn take_key(set: Set, entry: *mut setentry) -> Owned {
    (*set).used -= 1;
    Owned::steal(entry.replace(setentry { key: _PySet_Dummy, hash: DUMMY_HASH }).key)
}

/// Whether the key was there.
pub(super) unsafe fn set_discard_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    Ok(set_lookkey(set, key, hash)?.map(|entry| take_key(set, entry)).is_ok())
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

/// Whether `more` keys would fill three fifths of the table.
#[inline(always)]
unsafe fn is_crowded(set: Set, more: Py_ssize_t) -> bool {
    ((*set).fill + more) * 5 >= (*set).mask * 3
}

pub(super) unsafe fn grow(set: Set) -> PyResult<()> {
    set_table_resize(set, (*set).used * if (*set).used > 50_000 { 2 } else { 4 })
}

pub(super) unsafe fn reserve(set: Set, more: Py_ssize_t) -> PyResult<()> {
    if is_crowded(set, more) { set_table_resize(set, ((*set).used + more) * 2) } else { Ok(()) }
}

/// For a key that is not there, in a table with no dummies.
#[inline(always)]
unsafe fn set_insert_clean(set: Set, new: setentry) {
    *walk(set, new.hash, |entry| (*entry).key.is_null().then_some(entry)) = new;
}

/// Gives the set an empty small table, shows `use_entries` the old entries, and frees their memory.
#[inline(always)]
unsafe fn detach_table(set: Set, use_entries: impl FnOnce(&[setentry])) {
    let (table, size) = ((*set).table, (*set).mask + 1);
    let small = (&raw mut (*set).smalltable).replace([setentry::ZEROED; PySet_MINSIZE]);
    ((*set).table, (*set).mask, (*set).fill, (*set).used) = (small_table(set), PySet_MINSIZE as Py_ssize_t - 1, 0, 0);
    if table == small_table(set) {
        use_entries(&small);
    } else {
        use_entries(c_slice(table, size));
        PyMem_Free(table.cast());
    }
}

/// Moves the keys to a table of more than `at_least` entries.
unsafe fn set_table_resize(set: Set, at_least: Py_ssize_t) -> PyResult<()> {
    let (size, used) = ((at_least as usize + 1).next_power_of_two().max(PySet_MINSIZE), (*set).used);
    let table = if size == PySet_MINSIZE { small_table(set) } else { PyMem_Calloc(size, size_of::<setentry>()).cast() };
    if table.is_null() {
        return no_memory();
    }
    if table == (*set).table && (*set).fill == used {
        return Ok(());
    }
    detach_table(set, |entries| {
        ((*set).table, (*set).mask, (*set).fill, (*set).used) = (table, size as Py_ssize_t - 1, used, used);
        for_each_active(entries, |entry| set_insert_clean(set, entry));
    });
    Ok(())
}

/// The set is empty before the first finalizer can look at it.
pub(super) unsafe fn set_clear_internal(set: Set) {
    (*set).hash = -1;
    detach_table(set, |entries| for_each_active(entries, |entry| Py_DECREF(entry.key)));
}

/// The first active entry at or after `*position`, borrowed; `*position` moves past it.
#[inline(always)]
pub(super) unsafe fn set_next(set: Set, position: &mut Py_ssize_t) -> Option<setentry> {
    let (table, mut slot) = (slots(set), *position as usize);
    while !is_active(table.get(slot)?) {
        slot += 1;
    }
    *position = slot as Py_ssize_t + 1;
    Some(table[slot])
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
        return entries(other).try_for_each(|entry| set_add_entry(set, entry.key, entry.hash));
    }
    if (*set).mask == (*other).mask && (*other).fill == count {
        // In groups, since one large `memcpy` between two such tables is slow on AMD processors.
        for (index, group) in slots(other).as_chunks::<PySet_MINSIZE>().0.iter().enumerate() {
            (*set).table.cast::<[setentry; PySet_MINSIZE]>().add(index).write(*group);
            for_each_active(group, |entry| Py_INCREF(entry.key));
        }
    } else {
        for_each_active(slots(other), |entry| set_insert_clean(set, setentry { key: Py_NewRef(entry.key), ..entry }));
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
