//! Counting the references in an array that may be long.
//!
//! The loops read a few pointers ahead: a load that follows a change of some count may have to wait for it.

use crate::algo::text::repeat_into;
use crate::python::*;

const AHEAD: usize = 4;
/// Up to this many, reading ahead costs more than it saves.
pub const FEW_REFERENCES: Py_ssize_t = 12;

/// Copies references, counting each.
#[inline(always)]
pub unsafe fn copy_many_references(items: &[*mut PyObject], places: *mut *mut PyObject) {
    let (groups, rest) = items.as_chunks::<AHEAD>();
    for (index, &group) in groups.iter().enumerate() {
        places.cast::<[*mut PyObject; AHEAD]>().add(index).write(group);
        group.into_iter().for_each(|item| Py_INCREF(item));
    }
    copy_references(rest.as_ptr(), places.wrapping_add(items.len() - rest.len()), rest.len());
}

/// Counts each of some references that have been copied.
#[inline(always)]
pub unsafe fn count_references(items: &[*mut PyObject]) {
    let (groups, rest) = items.as_chunks::<AHEAD>();
    groups.iter().for_each(|&group| group.into_iter().for_each(|item| Py_INCREF(item)));
    rest.iter().for_each(|&item| Py_INCREF(item));
}

/// Writes `count` copies of some references, counting each.
#[inline]
pub unsafe fn repeat_references(items: &[*mut PyObject], count: Py_ssize_t, places: *mut *mut PyObject) {
    repeat_into(std::slice::from_raw_parts_mut(places, items.len() * count as usize), items);
    items.iter().for_each(|&item| (*item).ob_refcnt += count);
}

/// Releases an array that nothing else can reach, last item first. An item may be NULL.
#[inline(always)]
pub unsafe fn release_references(items: &[*mut PyObject]) {
    let (rest, groups) = items.as_rchunks::<AHEAD>();
    for &group in groups.iter().rev() {
        group.into_iter().rev().for_each(|item| Py_XDECREF(item));
    }
    rest.iter().rev().for_each(|&item| Py_XDECREF(item));
}

/// Releases items from the end for as long as that calls no deallocator, and says how many are left.
#[inline(always)]
pub unsafe fn release_shared_items(items: *mut *mut PyObject, mut count: Py_ssize_t) -> Py_ssize_t {
    let release =
        |item: *mut PyObject| release_shared(item) || PyLong_CheckExact(item) && free_object_block_at_once(item.cast());
    while count > 0 && (*items.offset(count - 1)).check().is_ok_and(release) {
        count -= 1;
    }
    count
}
