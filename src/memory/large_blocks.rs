//! The blocks that are too large for a pool, which come from the raw allocator (Objects/obmalloc.c).

use super::arenas::make_room_for;
use super::domains::raw_blocks_are_from_malloc;
use crate::python::*;

pub(super) static mut LARGE_BLOCKS: Py_ssize_t = 0;

#[derive(Clone, Copy)]
struct Spare {
    block: *mut c_void,
    size: usize,
}

const NO_SPARE: Spare = Spare { block: null_mut(), size: 0 };

/// The block that was freed last, for each power of two up to 64 KiB. Temporaries tend to come again in the same size,
/// and `malloc` has no quick way for these.
static mut SPARES: [Spare; 16] = [NO_SPARE; _];

#[inline(always)]
unsafe fn spare_for<'a>(size: usize) -> Option<&'a mut Spare> {
    SPARES.get_mut(size.checked_ilog2()? as usize)
}

unsafe fn counted(block: *mut c_void) -> *mut c_void {
    LARGE_BLOCKS += Py_ssize_t::from(!block.is_null());
    block
}

#[inline(always)]
pub(super) unsafe fn allocate_large(size: usize) -> *mut c_void {
    let fits = |spare: &&mut Spare| (size..=size + size / 8).contains(&spare.size) && raw_blocks_are_from_malloc();
    if let Some(spare) = spare_for(size).filter(fits) {
        return counted(std::mem::replace(spare, NO_SPARE).block);
    }
    make_room_for(size);
    counted(PyMem_RawMalloc(size))
}

pub(super) unsafe fn allocate_large_zeroed(count: usize, item_size: usize) -> *mut c_void {
    make_room_for(count * item_size);
    counted(PyMem_RawCalloc(count, item_size))
}

pub(super) unsafe fn reallocate_large(block: *mut c_void, size: usize) -> *mut c_void {
    // Trimming a little would only keep the block from serving the same request again.
    if raw_blocks_are_from_malloc()
        && (size..=size + (size / 8).max(256)).contains(&libc::malloc_usable_size(block))
        && spare_for(size).is_some()
    {
        return block;
    }
    make_room_for(size);
    PyMem_RawRealloc(block, size)
}

#[inline(never)]
pub(super) unsafe fn free_large(block: *mut c_void) {
    if block.is_null() {
        return;
    }
    LARGE_BLOCKS -= 1;
    if !raw_blocks_are_from_malloc() {
        return PyMem_RawFree(block);
    }
    let size = libc::malloc_usable_size(block);
    let surplus = spare_for(size).map_or(block, |spare| std::mem::replace(spare, Spare { block, size }).block);
    if !surplus.is_null() {
        libc::free(surplus);
    }
}
