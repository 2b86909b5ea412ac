//! A set's hash table (Objects/setobject.c). Its probing decides the order in which a set is iterated.
//!
//! An entry is unused (no key), active, or a dummy that a removed key left, with the hash -1 that no object has.

use std::mem::MaybeUninit;

use crate::python::*;

/// How many neighbours, which probably share a cache line, are tried before each jump.
const LINEAR_PROBES: usize = 9;
const PERTURB_SHIFT: u32 = 5;
const DUMMY_HASH: Py_hash_t = -1;
/// A table this small is copied and released entry by entry.
const PLAINLY_SCANNED: usize = 512;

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
    !entry.key.is_null() && likely(entry.hash != DUMMY_HASH)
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

/// A number whose bit `n` is set if entry `n` has a key or a dummy.
#[inline(always)]
fn occupancy(group: &[setentry; PySet_MINSIZE]) -> u32 {
    use safe_arch::*;
    let keys = |at: usize| cast_to_m128_from_m128i([at, at + 1].map(|at| group[at].key.addr() as u64).into());
    let unused = |at: usize| {
        let (first, second) = (keys(at), keys(at + 2));
        let halves = shuffle_abi_f32_all_m128::<0b10_00_10_00>(first, second)
            | shuffle_abi_f32_all_m128::<0b11_01_11_01>(first, second);
        cmp_eq_mask_i32_m128i(cast_to_m128i_from_m128(halves), zeroed_m128i())
    };
    !move_mask_i8_m128i(pack_i16_to_i8_m128i(pack_i32_to_i16_m128i(unused(0), unused(4)), zeroed_m128i())) as u32 & 0xff
}

/// Shows `visit` the `count` active entries of a table that cannot change meanwhile, with their places, for as long
/// as it returns `true`; says whether it always did.
///
/// Which entries are in use is hard to predict, so that is gathered without a branch.
#[inline(always)]
fn all_active(slots: &[setentry], mut count: Py_ssize_t, mut visit: impl FnMut(usize, setentry) -> bool) -> bool {
    const SPAN: usize = 4 * PySet_MINSIZE;
    let mut next = 0;
    while count > 0 {
        let start = next - next % SPAN;
        let span = &slots[start..slots.len().min(start + SPAN)];
        let mut occupied = match span.as_chunks().0 {
            [a, b, c, d] => occupancy(a) | occupancy(b) << 8 | occupancy(c) << 16 | occupancy(d) << 24,
            groups => groups.iter().rfold(0, |bits, group| bits << PySet_MINSIZE | occupancy(group)),
        } & u32::MAX << (next - start);
        if occupied == u32::MAX && is_active(&span[0]) {
            // Consecutive ints make long runs, which are quicker to follow one by one.
            while let Some(&entry) = slots.get(next).filter(|entry| is_active(entry)) {
                if !visit(next, entry) {
                    return false;
                }
                next += 1;
            }
            count -= (next - start) as Py_ssize_t;
            continue;
        }
        while occupied != 0 {
            let at = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            // SAFETY: only entries of the span have a bit.
            let entry = unsafe { *span.get_unchecked(at) };
            if likely(entry.hash != DUMMY_HASH) {
                count -= 1;
                if !visit(start + at, entry) {
                    return false;
                }
            }
        }
        next = start + SPAN;
    }
    true
}

/// Visits the `count` active entries of a table that cannot change meanwhile, with their places.
#[inline(always)]
fn for_each_active(slots: &[setentry], count: Py_ssize_t, mut visit: impl FnMut(usize, setentry)) {
    if slots.len() > PLAINLY_SCANNED {
        all_active(
            slots,
            count,
            #[inline(always)]
            |place, entry| {
                visit(place, entry);
                true
            },
        );
        return;
    }
    let mut place = 0;
    for _ in 0..count {
        // SAFETY: that many entries are active.
        let entry = |place: usize| unsafe { slots.get_unchecked(place) };
        while !is_active(entry(place)) {
            place += 1;
        }
        visit(place, *entry(place));
        place += 1;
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

/// Whether the key is there, if that can be told without running Python code.
#[inline(always)]
unsafe fn peek(set: Set, key: *mut PyObject, hash: Py_hash_t) -> Option<bool> {
    match (*first_candidate(set, hash, false)).key {
        stored if stored.is_null() => Some(false),
        stored => quick_equal(stored, key).filter(|&equal| equal),
    }
}

/// `key` may be borrowed from a set that a comparison changes.
#[inline(always)]
pub(super) unsafe fn set_contains_entry(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<bool> {
    peek(set, key, hash).map_or_else(|| Ok(search_on(set, key, hash)?.is_some()), Ok)
}

#[inline(never)]
unsafe fn search_on(set: Set, key: *mut PyObject, hash: Py_hash_t) -> PyResult<Option<*mut setentry>> {
    Ok(set_lookkey(set, *Owned::new_ref(key), hash)?.ok())
}

/// Whether `searched` has every key of `walked`, or if not `expected`, none.
#[inline(always)]
pub(super) unsafe fn membership_is(expected: bool, walked: Set, searched: Set) -> PyResult<bool> {
    // Only from the first key whose comparison might run Python code need the tables be read afresh each time.
    let mut unsettled = None;
    let holds = all_active(
        slots(walked),
        (*walked).used,
        #[inline(always)]
        |place, entry| {
            let verdict = peek(searched, entry.key, entry.hash);
            unsettled = verdict.is_none().then_some(place as Py_ssize_t);
            verdict == Some(expected)
        },
    );
    let Some(mut position) = unsettled else { return Ok(holds) };
    while let Some(entry) = set_next(walked, &mut position) {
        if set_contains_entry(searched, entry.key, entry.hash)? != expected {
            return Ok(false);
        }
    }
    Ok(true)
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
unsafe fn replace_table(
    set: Set,
    table: *mut setentry,
    size: usize,
    used: Py_ssize_t,
    mut use_key: impl FnMut(setentry),
) {
    let (old_table, old_size, count) = ((*set).table, (*set).mask + 1, (*set).used);
    let (was_small, mut saved) = (old_table == small_table(set), MaybeUninit::uninit());
    let entries = if was_small && table == old_table { saved.write((*set).smalltable).as_ptr() } else { old_table };
    if table == small_table(set) {
        (*set).smalltable = [setentry::ZEROED; PySet_MINSIZE];
    } else {
        table.write_bytes(0, size);
    }
    ((*set).table, (*set).mask, (*set).fill, (*set).used) = (table, size as Py_ssize_t - 1, used, used);
    for_each_active(
        c_slice(entries, old_size),
        count,
        #[inline(always)]
        |_, entry| use_key(entry),
    );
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
    for_each_active(slots(set), (*set).used, |_, entry| Py_DECREF(entry.key));
    if table != small_table(set) {
        PyMem_Free(table.cast());
    }
}

/// Shows `visit`, which runs no Python code, each key.
#[inline(always)]
pub unsafe fn for_each_key_of_set(set: *mut PySetObject, mut visit: impl FnMut(*mut PyObject)) {
    all_active(
        slots(set),
        (*set).used,
        #[inline(always)]
        |_, entry| {
            visit(entry.key);
            true
        },
    );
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
        for_each_active(slots(other), count, |place, entry| {
            *table.add(place) = entry;
            Py_INCREF(entry.key);
        });
    } else {
        for_each_active(slots(other), count, |_, entry| {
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
