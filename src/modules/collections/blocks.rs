//! A deque's storage: a doubly linked list of blocks (Modules/_collectionsmodule.c).
//!
//! ```text
//! | . . . a b c | <-> | d e f g h i | <-> | j k . . . . |
//!         ^ ends[LEFT]                        ^ ends[RIGHT]
//! ```
//!
//! There is always a block. In an empty deque the right end lies just before the left.

use crate::python::*;

pub const BLOCKLEN: Py_ssize_t = 64;
const MAXFREEBLOCKS: usize = 16;

/// An end of a deque, or a direction.
pub type Side = usize;
pub const LEFT: Side = 0;
pub const RIGHT: Side = 1;

#[inline(always)]
pub const fn opposite(side: Side) -> Side {
    1 - side
}

#[inline(always)]
const fn step(towards: Side) -> Py_ssize_t {
    if towards == LEFT { -1 } else { 1 }
}

/// A block's last index on that side.
#[inline(always)]
const fn edge(side: Side) -> Py_ssize_t {
    if side == LEFT { 0 } else { BLOCKLEN - 1 }
}

#[repr(C)]
pub struct Block {
    links: [*mut Block; 2],
    data: [*mut PyObject; BLOCKLEN as usize],
}

static mut FREE_BLOCKS: FreeList<Block, MAXFREEBLOCKS> = FreeList::new("deque block");

unsafe fn newblock() -> PyResult<*mut Block> {
    FREE_BLOCKS
        .take()
        .map_or_else(|| PyMem_Malloc(size_of::<Block>()).cast::<Block>().check().or_else(|_| no_memory()), Ok)
}

unsafe fn freeblock(block: *mut Block) {
    if !FREE_BLOCKS.give(block) {
        PyMem_Free(block.cast());
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cursor {
    block: *mut Block,
    pub index: Py_ssize_t,
}

impl Cursor {
    #[inline(always)]
    unsafe fn place(self) -> *mut *mut PyObject {
        (&raw mut (*self.block).data).cast::<*mut PyObject>().offset(self.index)
    }

    #[inline(always)]
    unsafe fn is_past_edge(self, side: Side) -> bool {
        self.index == edge(side) + step(side)
    }

    #[inline(always)]
    unsafe fn in_next_block(self, towards: Side) -> Self {
        Cursor { block: (*self.block).links[towards], index: edge(opposite(towards)) }
    }

    /// The place of the next item, of which there must be one. A link is followed only when that item needs it.
    #[inline(always)]
    pub unsafe fn next(&mut self, towards: Side) -> *mut *mut PyObject {
        if self.is_past_edge(towards) {
            *self = self.in_next_block(towards);
        }
        let place = self.place();
        self.index += step(towards);
        place
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DequeObject {
    pub ob_base: PyVarObject,
    pub ends: [Cursor; 2],
    /// `usize::MAX` for no limit. It parts two counters that the compiler would load as one, and so stall.
    pub maxlen: usize,
    /// Changes whenever items move, so that iterators can tell.
    pub state: usize,
    pub weakreflist: *mut PyObject,
}

pub type Deque = *mut DequeObject;

/// Makes a deque empty within `block`, with its first item to go at `index`.
#[inline(always)]
unsafe fn start_at(deque: Deque, block: *mut Block, index: Py_ssize_t) {
    (*deque).ends = [Cursor { block, index }, Cursor { block, index: index - 1 }];
    Py_SET_SIZE(deque, 0);
}

/// Gives a deque its first block, or forgets the blocks that it had.
pub unsafe fn start_empty(deque: Deque) -> PyResult<()> {
    newblock().map(|block| start_at(deque, block, BLOCKLEN / 2))
}

/// Gives nearly all of an empty deque's block to the side that is about to grow.
pub unsafe fn expect_growth(deque: Deque, side: Side) {
    if Py_SIZE(deque) == 0 {
        start_at(deque, (*deque).ends[LEFT].block, if side == RIGHT { 1 } else { BLOCKLEN - 1 });
    }
}

/// Sees to it that one step outwards from an end is within that end's block.
#[inline(always)]
unsafe fn make_room(deque: Deque, side: Side) -> PyResult<()> {
    let end = (*deque).ends[side];
    if end.index == edge(side) {
        let block = newblock()?;
        ((*end.block).links[side], (*block).links[opposite(side)]) = (block, end.block);
        (*deque).ends[side] = Cursor { block, index: edge(opposite(side)) - step(side) };
    }
    Ok(())
}

/// Moves an end inwards by `count`, which may use up its block but no more.
#[inline(always)]
unsafe fn retreat(deque: Deque, side: Side, count: Py_ssize_t) {
    (*deque).ends[side].index -= count * step(side);
    let end = (*deque).ends[side];
    if !end.is_past_edge(opposite(side)) {
        return;
    }
    if Py_SIZE(deque) == 0 {
        return start_at(deque, end.block, BLOCKLEN / 2);
    }
    (*deque).ends[side] = end.in_next_block(opposite(side));
    freeblock(end.block);
}

/// Adds an item, and drops one from the other end if the deque is full.
#[inline(always)]
pub unsafe fn push(deque: Deque, side: Side, item: Owned) -> PyResult<()> {
    make_room(deque, side)?;
    let (mut end, size, maxlen) = ((*deque).ends[side], Py_SIZE(deque) + 1, (*deque).maxlen);
    end.index += step(side);
    (*deque).ends[side].index = end.index;
    Py_SET_SIZE(deque, size);
    (*deque).state += 1;
    *end.place() = item.into_raw();
    if size as usize > maxlen {
        pop(deque, opposite(side));
    }
    Ok(())
}

/// Fills what is left of the right block with the items that `iterator` has ready, as far as the limit allows.
#[inline(always)]
pub unsafe fn fill_block(deque: Deque, iterator: *mut PyObject) {
    let (end, size) = ((*deque).ends[RIGHT], Py_SIZE(deque));
    let room = ((edge(RIGHT) - end.index) as usize).min((*deque).maxlen.saturating_sub(size as usize));
    let taken = take_ready_items(iterator, std::ptr::slice_from_raw_parts_mut(end.place().add(1), room));
    (*deque).ends[RIGHT].index += taken as Py_ssize_t;
    (*deque).state += taken;
    Py_SET_SIZE(deque, size + taken as Py_ssize_t);
}

#[inline(always)]
pub unsafe fn pop(deque: Deque, side: Side) -> Option<Owned> {
    if Py_SIZE(deque) == 0 {
        return None;
    }
    let item = Owned::steal(*(*deque).ends[side].place());
    Py_SET_SIZE(deque, Py_SIZE(deque) - 1);
    (*deque).state += 1;
    retreat(deque, side, 1);
    Some(item)
}

/// Moves `count` items from the right end to the left, or the other way if that is shorter.
pub unsafe fn rotate(deque: Deque, count: Py_ssize_t) -> PyResult<()> {
    let size = Py_SIZE(deque);
    if size <= 1 {
        return Ok(());
    }
    (*deque).state += 1;
    let count = if count.unsigned_abs() <= size as usize / 2 { count } else { count.rem_euclid(size) };
    match count {
        ..0 => transfer(deque, RIGHT, -count),
        _ if count > size / 2 => transfer(deque, RIGHT, size - count),
        _ => transfer(deque, LEFT, count),
    }
}

#[inline(always)]
unsafe fn transfer(deque: Deque, to: Side, mut count: Py_ssize_t) -> PyResult<()> {
    let from = opposite(to);
    while count > 0 {
        make_room(deque, to)?;
        let (source, target) = ((*deque).ends[from], (*deque).ends[to]);
        let chunk = count.min((edge(to) - target.index).abs()).min((edge(to) - source.index).abs() + 1);
        for moved in 0..chunk {
            *target.place().offset((moved + 1) * step(to)) = *source.place().offset(moved * step(to));
        }
        (*deque).ends[to].index += chunk * step(to);
        retreat(deque, from, chunk);
        count -= chunk;
    }
    Ok(())
}

/// A cursor at an item, reached from the nearer end.
pub unsafe fn seek(deque: Deque, index: Py_ssize_t) -> Cursor {
    let (side, distance) = if index < Py_SIZE(deque) / 2 { (LEFT, index) } else { (RIGHT, Py_SIZE(deque) - 1 - index) };
    let Cursor { mut block, index } = (*deque).ends[side];
    let index = index - distance * step(side);
    for _ in 0..index.div_euclid(BLOCKLEN).abs() {
        block = (*block).links[opposite(side)];
    }
    Cursor { block, index: index.rem_euclid(BLOCKLEN) }
}

/// Releases the items and blocks of a deque that nothing else can reach.
pub unsafe fn release_contents(deque: Deque) {
    let (mut cursor, mut left) = ((*deque).ends[LEFT], Py_SIZE(deque));
    while !cursor.block.is_null() {
        let (block, count) = (cursor.block, left.min(BLOCKLEN - cursor.index));
        c_slice(cursor.place(), count).iter().for_each(|&item| Py_DECREF(item));
        left -= count;
        cursor = if left > 0 { cursor.in_next_block(RIGHT) } else { Cursor { block: null_mut(), index: 0 } };
        freeblock(block);
    }
}
