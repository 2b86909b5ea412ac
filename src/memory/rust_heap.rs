//! The allocator behind Rust's `Vec` and `Box`: `malloc`, with the main thread's small blocks kept for reuse.
//!
//! The compiler makes and drops many at a time, which is more than `malloc` itself keeps at hand.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const STEP: usize = 32;
const SIZES: usize = 32;
const BYTES_KEPT_PER_SIZE: usize = 4096;

/// Dead blocks of one size, chained through their first word.
struct Shelf {
    first: Cell<*mut u8>,
    bytes_of_room: Cell<usize>,
}

thread_local! {
    /// Other threads have no room on theirs, and so leave nothing behind.
    static SHELVES: [Shelf; SIZES] = const { [const { Shelf { first: Cell::new(null_mut()), bytes_of_room: Cell::new(0) } }; SIZES] };
}

/// Lets the calling thread keep blocks.
pub fn keep_rust_blocks() {
    SHELVES.with(|shelves| shelves.iter().for_each(|shelf| shelf.bytes_of_room.set(BYTES_KEPT_PER_SIZE)));
}

/// The shelf for a request, if it is small, and what is really allocated for it.
#[inline(always)]
unsafe fn classify<'a>(layout: Layout) -> (Option<&'a Shelf>, Layout) {
    let index = (layout.size() - 1) / STEP;
    if index >= SIZES || layout.align() > align_of::<u128>() {
        return (None, layout);
    }
    let shelf = SHELVES.with(|shelves| &raw const shelves[index]);
    (Some(&*shelf), Layout::from_size_align_unchecked((index + 1) * STEP, align_of::<u128>()))
}

pub struct RustHeap;

unsafe impl GlobalAlloc for RustHeap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (shelf, layout) = classify(layout);
        let Some(shelf) = shelf.filter(|shelf| !shelf.first.get().is_null()) else { return System.alloc(layout) };
        shelf.bytes_of_room.update(|room| room + layout.size());
        shelf.first.replace(*shelf.first.get().cast())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (shelf, layout) = classify(layout);
        let Some(shelf) = shelf.filter(|shelf| shelf.bytes_of_room.get() >= layout.size()) else {
            return System.dealloc(block, layout);
        };
        shelf.bytes_of_room.update(|room| room - layout.size());
        *block.cast() = shelf.first.replace(block);
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if classify(layout).0.is_none() {
            return System.alloc_zeroed(layout);
        }
        let block = self.alloc(layout);
        if !block.is_null() {
            block.write_bytes(0, layout.size());
        }
        block
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let wanted = Layout::from_size_align_unchecked(size, layout.align());
        if classify(wanted).0.is_none() {
            return System.realloc(block, classify(layout).1, size);
        }
        let moved = self.alloc(wanted);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
        }
        moved
    }
}
