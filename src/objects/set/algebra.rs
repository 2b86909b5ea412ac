//! Union, intersection, the differences, and the comparisons of sets (Objects/setobject.c).
//!
//! Which operand is walked decides the order of the result, and which of two equal keys it holds.

use super::*;

/// Each key of a set, held while it is in use, with its hash.
#[inline(always)]
unsafe fn held_keys(set: Set) -> impl Iterator<Item = (Owned, Py_hash_t)> {
    entries(set).map(|entry| (Owned::new_ref(entry.key), entry.hash))
}

/// Shows `visit` each key with its hash, for as long as it returns `true`; says whether it always did.
#[inline(always)]
unsafe fn all_keys(
    keys: *mut PyObject,
    is_set: bool,
    mut visit: impl FnMut(*mut PyObject, Py_hash_t) -> PyResult<bool>,
) -> PyResult<bool> {
    if is_set {
        for (key, hash) in held_keys(keys.cast()) {
            if !visit(*key, hash)? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    for key in iterate(keys)? {
        let key = key?;
        if !visit(*key, quick_hash(*key)?)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The operand to search, and the one to walk: the smaller, if both are sets.
unsafe fn larger_first(set: Set, other: *mut PyObject, is_set: bool) -> (Set, *mut PyObject) {
    if is_set && PySet_GET_SIZE(other) > (*set).used { (other.cast(), set.cast()) } else { (set, other) }
}

unsafe fn as_any_set(keys: *mut PyObject) -> PyResult {
    if PyAnySet_Check(keys) { Ok(Owned::new_ref(keys)) } else { PySet_New(keys).owned() }
}

pub(super) unsafe fn set_copy(set: Set) -> PyResult {
    make_new_set_basetype(set, set.cast())
}

pub(super) unsafe fn set_update(set: Set, others: &[*mut PyObject]) -> PyResult<()> {
    others.iter().try_for_each(|&other| set_update_internal(set, other))
}

pub(super) unsafe fn set_union(set: Set, others: &[*mut PyObject]) -> PyResult {
    let result = set_copy(set)?;
    others
        .iter()
        .filter(|&&other| other != set.cast())
        .try_for_each(|&other| set_update_internal(result.cast(), other))?;
    Ok(result)
}

pub(super) unsafe fn set_intersection(set: Set, other: *mut PyObject) -> PyResult {
    if other == set.cast() {
        return set_copy(set);
    }
    let (result, is_set) = (make_new_set_basetype(set, null_mut())?, PyAnySet_Check(other));
    let (searched, walked) = larger_first(set, other, is_set);
    all_keys(
        walked,
        is_set,
        #[inline(always)]
        |key, hash| {
            if set_contains_entry(searched, key, hash)? {
                set_add_entry(result.cast(), key, hash)?;
            }
            Ok(true)
        },
    )?;
    Ok(result)
}

pub(super) unsafe fn set_intersection_multi(set: Set, others: &[*mut PyObject]) -> PyResult {
    if others.is_empty() {
        return set_copy(set);
    }
    others.iter().try_fold(Owned::new_ref(set), |result, &other| set_intersection(result.cast(), other))
}

pub(super) unsafe fn set_intersection_update_multi(set: Set, others: &[*mut PyObject]) -> PyResult<()> {
    set_intersection_multi(set, others).map(|result| set_swap_bodies(set, result.cast()))
}

pub(super) unsafe fn set_isdisjoint(set: Set, other: *mut PyObject) -> PyResult<bool> {
    if other == set.cast() {
        return Ok((*set).used == 0);
    }
    let is_set = PyAnySet_CheckExact(other);
    let (searched, walked) = larger_first(set, other, is_set);
    if is_set {
        return membership_is(false, walked.cast(), searched);
    }
    all_keys(walked, false, |key, hash| Ok(!set_contains_entry(searched, key, hash)?))
}

pub(super) unsafe fn set_difference_update(set: Set, others: &[*mut PyObject]) -> PyResult<()> {
    for &other in others {
        if other == set.cast() {
            set_clear_internal(set);
            continue;
        }
        all_keys(other, PyAnySet_Check(other), |key, hash| set_discard_entry(set, key, hash).map(|_| true))?;
        // A table that is a quarter dummies is rebuilt.
        if (*set).fill - (*set).used > (*set).mask / 4 {
            grow(set)?;
        }
    }
    Ok(())
}

pub(super) unsafe fn set_difference(set: Set, other: *mut PyObject) -> PyResult {
    let is_dict = PyDict_CheckExact(other);
    let other_size =
        if is_dict { Some(PyDict_GET_SIZE(other)) } else { PyAnySet_Check(other).then(|| PySet_GET_SIZE(other)) };
    // Removing a few keys from a copy beats looking up every key.
    if other_size.is_none_or(|size| (*set).used >> 2 > size) {
        let result = set_copy(set)?;
        return set_difference_update(result.cast(), &[other]).map(|()| result);
    }
    let result = make_new_set_basetype(set, null_mut())?;
    for (key, hash) in held_keys(set) {
        let is_excluded = if is_dict {
            _PyDict_Contains(other, *key, hash).truth()
        } else {
            set_contains_entry(other.cast(), *key, hash)
        };
        if !is_excluded? {
            set_add_entry(result.cast(), *key, hash)?;
        }
    }
    Ok(result)
}

pub(super) unsafe fn set_difference_multi(set: Set, others: &[*mut PyObject]) -> PyResult {
    let [first, rest @ ..] = others else { return set_copy(set) };
    let result = set_difference(set, *first)?;
    set_difference_update(result.cast(), rest).map(|()| result)
}

pub(super) unsafe fn set_symmetric_difference_update(set: Set, other: *mut PyObject) -> PyResult<()> {
    let toggle =
        |key: Owned, hash| if set_discard_entry(set, *key, hash)? { Ok(()) } else { set_add_entry(set, *key, hash) };
    if other == set.cast() {
        set_clear_internal(set);
        return Ok(());
    }
    if PyDict_CheckExact(other) {
        return dict_entries(other).try_for_each(|entry| toggle(Owned::new_ref(entry.me_key), entry.me_hash));
    }
    let other = as_any_set(other)?;
    held_keys(other.cast()).try_for_each(|(key, hash)| toggle(key, hash))
}

pub(super) unsafe fn set_symmetric_difference(set: Set, other: *mut PyObject) -> PyResult {
    let result = make_new_set_basetype(set, other)?;
    set_symmetric_difference_update(result.cast(), set.cast()).map(|()| result)
}

pub(super) unsafe fn set_issubset(set: Set, other: *mut PyObject) -> PyResult<bool> {
    if !PyAnySet_Check(other) {
        return set_issubset(set, *as_any_set(other)?);
    }
    Ok((*set).used <= PySet_GET_SIZE(other) && membership_is(true, set, other.cast())?)
}

pub(super) unsafe fn set_issuperset(set: Set, other: *mut PyObject) -> PyResult<bool> {
    set_issubset(as_any_set(other)?.cast(), set.cast())
}

pub(super) unsafe fn set_richcompare(set: Set, other: *mut PyObject, op: c_int) -> PyResult {
    if !PyAnySet_Check(other) {
        return Ok(Owned::not_implemented());
    }
    let (mine, theirs) = ((*set).hash, (*other.cast::<PySetObject>()).hash);
    let holds = compare_values((*set).used, PySet_GET_SIZE(other), if op == Py_NE { Py_EQ } else { op })
        && match op {
            Py_EQ | Py_NE if mine != -1 && theirs != -1 && mine != theirs => false,
            Py_GT | Py_GE => set_issuperset(set, other)?,
            _ => set_issubset(set, other)?,
        };
    (holds != (op == Py_NE)).into_py()
}
