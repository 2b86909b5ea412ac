//! The small-object allocator (Objects/obmalloc.c). Each pool holds blocks of one size:
//!
//! ```text
//! | Pool | block | block | block | ... not yet cut ... |
//!    free --^  \_____________^
//! ```

use super::arenas::{address_in_range, return_pool, take_pool};
use super::large_blocks::{allocate_large, allocate_large_zeroed, free_large, reallocate_large};
use crate::python::*;

pub(super) const POOL_SIZE: usize = 16 << 10;
pub(super) const ALIGNMENT: usize = 16;
/// Twice CPython's, which takes in most frames and the lists of up to a hundred items.
pub(super) const SMALL_REQUEST_THRESHOLD: usize = 1024;
pub(super) const SIZE_CLASSES: usize = SMALL_REQUEST_THRESHOLD / ALIGNMENT;
/// Blocks are cut a page at a time, so that a young pool touches little memory.
const CUT_SIZE: usize = 4096;
/// Up to this size no block lies in two pages, which would slow every object that gets it. The gaps cost about 1%.
const KEPT_WITHIN_A_PAGE: usize = 256;
/// A full pool is off its list until it has this much room again. In a heap with scattered holes, each block would
/// otherwise put its pool on the list and take it off.
const ROOM_WORTH_LISTING: u32 = 512;

struct Block {
    next: *mut Block,
}

/// It takes a whole cache line, so that blocks of 32 and 64 bytes never lie in two.
#[repr(C, align(64))]
pub(super) struct Pool {
    free: *mut Block,
    /// The blocks in use, less `unlisted`: so one test finds both an emptied pool and one to put back on its list.
    used: u32,
    pub(super) block_size: u32,
    next: *mut Pool,
    previous: *mut Pool,
    uncut_offset: u32,
    arena: u32,
    /// For a pool that is off its list, how many blocks will be in use when it returns; else 0.
    unlisted: u32,
}

/// Ends every list, so that allocation needs no test for NULL.
static mut NO_POOL: Pool = Pool {
    free: null_mut(),
    used: 0,
    block_size: 0,
    next: null_mut(),
    previous: null_mut(),
    uncut_offset: 0,
    arena: 0,
    unlisted: 0,
};

/// For each size, the pools that have room. The first is allocated from. Only the first two may be empty, which is
/// enough for a loop that works at the edge of a pool not to give one up and cut it again every time round.
static mut POOLS: [*mut Pool; SIZE_CLASSES] = [&raw mut NO_POOL; SIZE_CLASSES];

impl Pool {
    pub(super) fn blocks_in_use(&self) -> usize {
        (self.used + self.unlisted) as usize
    }
}

#[inline(always)]
fn pool_of(block: *mut c_void) -> *mut Pool {
    block.map_addr(|address| address & !(POOL_SIZE - 1)).cast()
}

unsafe fn list_of(pool: *mut Pool) -> *mut *mut Pool {
    &raw mut POOLS[(*pool).block_size as usize / ALIGNMENT - 1]
}

unsafe fn push_front(pool: *mut Pool) {
    let first = list_of(pool).replace(pool);
    (*pool).next = first;
    (*pool).previous = null_mut();
    (*first).previous = pool;
    let third = (*first).next;
    if !third.is_null() && third != &raw mut NO_POOL && (*third).used == 0 {
        give_up(third);
    }
}

unsafe fn give_up(pool: *mut Pool) {
    unlink(pool);
    return_pool(pool, (*pool).arena);
}

unsafe fn unlink(pool: *mut Pool) {
    let Pool { next, previous, .. } = *pool;
    (*next).previous = previous;
    *(if previous.is_null() { list_of(pool) } else { &raw mut (*previous).next }) = next;
}

/// A block if one is ready, else NULL. It calls nothing.
#[inline(always)]
pub(super) unsafe fn take_ready_block(size: usize) -> *mut c_void {
    let Some(&pool) = POOLS.get(size.wrapping_sub(1) / ALIGNMENT) else { return null_mut() };
    let block = (*pool).free;
    if !block.is_null() {
        (*pool).free = (*block).next;
        (*pool).used += 1;
    }
    block.cast()
}

/// How many blocks the cut from `start` makes, and where the next cut starts.
fn cut_from(start: usize, size: usize) -> (usize, usize) {
    if size <= KEPT_WITHIN_A_PAGE {
        let end = POOL_SIZE.min((start + 1).next_multiple_of(CUT_SIZE));
        return ((end - start) / size, end);
    }
    let count = CUT_SIZE.min(POOL_SIZE - start) / size;
    (count, start + count * size)
}

pub(super) fn blocks_per_pool(size: usize) -> usize {
    let cuts = std::iter::successors(Some(cut_from(size_of::<Pool>(), size)), |cut| Some(cut_from(cut.1, size)));
    cuts.map(|cut| cut.0).take_while(|&count| count > 0).sum()
}

/// Chains some more of the pool's untouched memory into its free list, if it has any left.
unsafe fn cut_blocks(pool: *mut Pool) -> bool {
    let (size, start) = ((*pool).block_size as usize, (*pool).uncut_offset as usize);
    let (count, end) = cut_from(start, size);
    for index in (0..count).rev() {
        let block = pool.byte_add(start + index * size).cast::<Block>();
        (*block).next = (*pool).free;
        (*pool).free = block;
    }
    (*pool).uncut_offset = end as u32;
    count > 0
}

#[inline(never)]
pub(super) unsafe extern "C" fn pymalloc_alloc(_: *mut c_void, size: usize) -> *mut c_void {
    if size == 0 || size > SMALL_REQUEST_THRESHOLD {
        return allocate_large(size);
    }
    loop {
        let pool = POOLS[(size - 1) / ALIGNMENT];
        if pool == &raw mut NO_POOL {
            let Some((pool, arena)) = take_pool() else { return null_mut() };
            let (block_size, uncut_offset) = (size.next_multiple_of(ALIGNMENT) as u32, size_of::<Pool>() as u32);
            // One that was given up with blocks of this size is still cut.
            if (*pool).block_size != block_size {
                pool.write(Pool { block_size, uncut_offset, arena, ..NO_POOL });
            }
            push_front(pool);
        } else if !(*pool).free.is_null() || cut_blocks(pool) {
            return take_ready_block(size);
        } else {
            unlink(pool);
            let awaited = ROOM_WORTH_LISTING.div_ceil((*pool).block_size);
            ((*pool).used, (*pool).unlisted) = (awaited, (*pool).used - awaited);
        }
    }
}

pub(super) unsafe extern "C" fn pymalloc_calloc(context: *mut c_void, count: usize, item_size: usize) -> *mut c_void {
    let size = count * item_size;
    if size > SMALL_REQUEST_THRESHOLD {
        return allocate_large_zeroed(count, item_size);
    }
    let block = pymalloc_alloc(context, size);
    if !block.is_null() {
        block.write_bytes(0, size);
    }
    block
}

#[inline(always)]
pub(super) unsafe extern "C" fn pymalloc_free(_: *mut c_void, block: *mut c_void) {
    if !address_in_range(block) {
        return free_large(block);
    }
    let pool = pool_of(block);
    return_block(pool, block);
    if (*pool).used == 0 {
        pool_was_full_or_is_empty(pool);
    }
}

#[inline(always)]
unsafe fn return_block(pool: *mut Pool, block: *mut c_void) {
    (*block.cast::<Block>()).next = (*pool).free;
    (*pool).free = block.cast();
    (*pool).used -= 1;
}

/// Frees a block if its pool stays as it is otherwise. It calls nothing.
#[inline(always)]
pub(super) unsafe fn free_at_once(block: *mut c_void) -> bool {
    let is_simple = address_in_range(block) && (*pool_of(block)).used > 1;
    if is_simple {
        return_block(pool_of(block), block);
    }
    is_simple
}

#[cold]
#[inline(never)]
unsafe fn pool_was_full_or_is_empty(pool: *mut Pool) {
    if (*pool).unlisted > 0 {
        (*pool).used = std::mem::take(&mut (*pool).unlisted);
        push_front(pool);
    } else if *list_of(pool) != pool && *list_of(pool) != (*pool).previous {
        give_up(pool);
    }
}

pub(super) unsafe extern "C" fn pymalloc_realloc(context: *mut c_void, block: *mut c_void, size: usize) -> *mut c_void {
    if block.is_null() {
        return take_ready_block(size).check().unwrap_or_else(|_| pymalloc_alloc(context, size));
    }
    if !address_in_range(block) {
        return reallocate_large(block, size);
    }
    let old_size = (*pool_of(block)).block_size as usize;
    // Moving is worth it only if it saves a quarter.
    if size <= old_size && (4 * size > 3 * old_size || size + ALIGNMENT > old_size) {
        return block;
    }
    let moved = take_ready_block(size).check().unwrap_or_else(|_| pymalloc_alloc(context, size));
    if !moved.is_null() {
        moved.copy_from_nonoverlapping(block, size.min(old_size));
        pymalloc_free(context, block);
    }
    moved
}
