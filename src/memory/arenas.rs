//! Arenas: the large blocks from the system that pools are cut from (Objects/obmalloc.c).

use super::pools::{POOL_SIZE, Pool};
use crate::python::*;

const ARENA_BITS: u32 = 20;
pub(super) const ARENA_SIZE: usize = 1 << ARENA_BITS;
const POOLS_PER_ARENA: u32 = (ARENA_SIZE / POOL_SIZE) as u32;
const ADDRESS_BITS: u32 = 47;

/// One bit for each aligned megabyte of the address space. Only the pages that are touched take memory.
static mut IS_ARENA: [u64; 1 << (ADDRESS_BITS - ARENA_BITS - 6)] = [0; _];

pub(super) struct Arena {
    /// What the arena allocator gave, which may be more than the aligned part that is used.
    mapping: (*mut c_void, usize),
    start: *mut u8,
    /// One bit for each pool.
    unused: u64,
}

const _: () = assert!(POOLS_PER_ARENA == u64::BITS);

pub(super) static mut ARENAS: Vec<Arena> = Vec::new();
/// No arena before this one has an unused pool. Filling low arenas first lets the high ones drain.
static mut FIRST_WITH_ROOM: usize = 0;
/// How many arenas are mapped but empty. A few are kept, so that a program that breathes does not map and unmap.
static mut EMPTY_ARENAS: usize = 0;
const EMPTY_ARENAS_KEPT: usize = 8;

static mut ALLOCATOR: PyObjectArenaAllocator =
    PyObjectArenaAllocator { ctx: null_mut(), alloc: Some(map_aligned), free: Some(unmap) };

#[inline(never)]
unsafe extern "C" fn map_aligned(_: *mut c_void, size: usize) -> *mut c_void {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    let mapping = libc::mmap(null_mut(), size + ARENA_SIZE, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
    if mapping == libc::MAP_FAILED {
        return null_mut();
    }
    let before = mapping.cast::<u8>().align_offset(ARENA_SIZE);
    libc::munmap(mapping, before);
    libc::munmap(mapping.byte_add(before + size), ARENA_SIZE - before);
    mapping.byte_add(before)
}

unsafe extern "C" fn unmap(_: *mut c_void, start: *mut c_void, size: usize) {
    libc::munmap(start, size);
}

/// Whether a block came from a pool rather than from `malloc`.
#[inline(always)]
pub(super) unsafe fn address_in_range(block: *mut c_void) -> bool {
    let index = block as usize >> ARENA_BITS;
    *IS_ARENA.get_unchecked(index / 64) >> (index % 64) & 1 != 0
}

unsafe fn flip_ownership(start: *mut u8) {
    let index = start as usize >> ARENA_BITS;
    IS_ARENA[index / 64] ^= 1 << (index % 64);
}

impl Arena {
    const UNMAPPED: Arena = Arena { mapping: (null_mut(), 0), start: null_mut(), unused: u64::MAX };

    unsafe fn map(&mut self) -> Option<()> {
        // Another allocator promises no alignment, so it is asked for enough to hold an aligned arena.
        let size = if ALLOCATOR.alloc == Some(map_aligned) { ARENA_SIZE } else { 2 * ARENA_SIZE };
        let mapping = ALLOCATOR.alloc?(ALLOCATOR.ctx, size).check().ok()?;
        self.mapping = (mapping, size);
        self.start = mapping.cast::<u8>().add(mapping.cast::<u8>().align_offset(ARENA_SIZE));
        if size != ARENA_SIZE {
            // A pool's header is read before it is first written.
            self.start.write_bytes(0, ARENA_SIZE);
        }
        flip_ownership(self.start);
        Some(())
    }

    unsafe fn unmap(&mut self) {
        flip_ownership(self.start);
        ALLOCATOR.free.inspect(|free| free(ALLOCATOR.ctx, self.mapping.0, self.mapping.1));
        *self = Arena::UNMAPPED;
    }

    pub(super) fn is_mapped(&self) -> bool {
        !self.start.is_null()
    }

    pub(super) fn pools_in_use(&self) -> impl Iterator<Item = *mut Pool> {
        (0..POOLS_PER_ARENA as usize)
            .filter(|index| self.unused >> index & 1 == 0)
            .map(|index| self.start.wrapping_add(index * POOL_SIZE).cast())
    }
}

/// The memory for one pool, and the number of its arena.
pub(super) unsafe fn take_pool() -> Option<(*mut Pool, u32)> {
    while ARENAS.get(FIRST_WITH_ROOM).is_some_and(|arena| arena.unused == 0) {
        FIRST_WITH_ROOM += 1;
    }
    if FIRST_WITH_ROOM == ARENAS.len() {
        ARENAS.try_reserve(1).ok()?;
        ARENAS.push(Arena::UNMAPPED);
    }
    let arena = &mut ARENAS[FIRST_WITH_ROOM];
    if !arena.is_mapped() {
        arena.map()?;
    } else if arena.unused == u64::MAX {
        EMPTY_ARENAS -= 1;
    }
    let index = arena.unused.trailing_zeros() as usize;
    arena.unused &= arena.unused - 1;
    Some((arena.start.add(index * POOL_SIZE).cast(), FIRST_WITH_ROOM as u32))
}

pub(super) unsafe fn return_pool(pool: *mut Pool, arena_number: u32) {
    FIRST_WITH_ROOM = FIRST_WITH_ROOM.min(arena_number as usize);
    let arena = &mut ARENAS[arena_number as usize];
    arena.unused |= 1 << ((pool as usize - arena.start as usize) / POOL_SIZE);
    if arena.unused != u64::MAX {
        return;
    }
    if EMPTY_ARENAS < EMPTY_ARENAS_KEPT {
        EMPTY_ARENAS += 1;
    } else {
        arena.unmap();
    }
}

/// Before a large block is allocated, gives up as much in empty arenas, so that keeping them adds little to the peak.
#[inline(always)]
pub(super) unsafe fn make_room_for(size: usize) {
    #[cold]
    unsafe fn unmap_empty_arenas(count: usize) {
        let empty = ARENAS.iter_mut().rev().filter(|arena| arena.is_mapped() && arena.unused == u64::MAX);
        empty.take(count).for_each(|arena| arena.unmap());
        EMPTY_ARENAS -= count;
    }
    if size >= ARENA_SIZE && EMPTY_ARENAS > 0 {
        unmap_empty_arenas(EMPTY_ARENAS.min(size / ARENA_SIZE));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn PyObject_GetArenaAllocator(allocator: *mut PyObjectArenaAllocator) {
    *allocator = ALLOCATOR;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn PyObject_SetArenaAllocator(allocator: *mut PyObjectArenaAllocator) {
    ALLOCATOR = *allocator;
}
