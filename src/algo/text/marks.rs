//! Finding many places in one text, each block of which is tested only once.

use super::scan::{BLOCK, block_at, flags_of};
use super::{Unit, find, rfind, same_units};
use std::ops::Range;

/// An iterator whose `next` is a closure. The standard one is not always compiled in line.
pub(super) struct FromFn<F>(pub F);

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0()
    }
}

/// A test of two units, which can also be made on a block of such pairs without a branch.
pub(super) trait Test<T: Unit>: Copy {
    fn pair(self, head: T, tail: T) -> bool;

    #[inline(always)]
    fn block(self, heads: &[T; BLOCK], tails: &[T; BLOCK]) -> u16 {
        flags_of(|at| self.pair(heads[at], tails[at]))
    }
}

/// The first and last units of a needle.
#[derive(Clone, Copy)]
struct Ends<T>(T, T);

impl<T: Unit> Test<T> for Ends<T> {
    #[inline(always)]
    fn pair(self, head: T, tail: T) -> bool {
        (head == self.0) & (tail == self.1)
    }
}

/// The places at which a unit and the one at some distance after it pass a test, in either direction.
pub(super) struct Marks<'a, T, const BACKWARD: bool> {
    heads: &'a [T],
    tails: &'a [T],
    unread: Range<usize>,
    /// Bit `n` stands for the place `block + n`.
    block: usize,
    flags: u32,
}

impl<'a, T: Unit, const BACKWARD: bool> Marks<'a, T, BACKWARD> {
    #[inline(always)]
    pub fn new(text: &'a [T], distance: usize) -> Self {
        let tails = text.get(distance..).unwrap_or(&[]);
        Marks { heads: &text[..tails.len()], tails, unread: 0..tails.len(), block: 0, flags: 0 }
    }

    /// The next place in the block that was read last.
    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let flags = Some(self.flags).filter(|&flags| flags != 0)?;
        let at = if BACKWARD { flags.ilog2() } else { flags.trailing_zeros() };
        self.flags = if BACKWARD { flags ^ 1 << at } else { flags & (flags - 1) };
        Some(self.block + at as usize)
    }

    /// `None` at the end of the text.
    #[inline(always)]
    fn read_block(&mut self, test: impl Test<T>) -> Option<()> {
        let (heads, tails) = (self.heads, self.tails);
        let flags_at = |start| u32::from(test.block(block_at(heads, start), block_at(tails, start)));
        let Range { start, end } = self.unread;
        if end - start >= BLOCK {
            self.block = if BACKWARD { end - BLOCK } else { start };
            self.unread = if BACKWARD { start..self.block } else { start + BLOCK..end };
            self.flags = flags_at(self.block);
            return Some(());
        }
        self.flags = match self.heads.len().checked_sub(BLOCK) {
            _ if start == end => return None,
            // What is left is read as part of a whole block.
            Some(last) => flags_at(start.min(last)) >> start.saturating_sub(last) & ((1 << (end - start)) - 1),
            None => (start..end).rfold(0, |flags, at| flags << 1 | u32::from(test.pair(heads[at], tails[at]))),
        };
        (self.block, self.unread) = (start, end..end);
        Some(())
    }

    #[inline(always)]
    pub fn next(&mut self, test: impl Test<T>) -> Option<usize> {
        while self.flags == 0 {
            self.read_block(test)?;
        }
        self.pop()
    }
}

/// The positions of the units that pass a `test` without branches.
#[inline(always)]
pub fn positions<T: Unit>(text: &[T], test: impl Fn(T) -> bool + Copy) -> impl Iterator<Item = usize> {
    #[derive(Clone, Copy)]
    struct Alone<F>(F);
    impl<T: Unit, F: Fn(T) -> bool + Copy> Test<T> for Alone<F> {
        #[inline(always)]
        fn pair(self, head: T, _: T) -> bool {
            self.0(head)
        }
    }
    let mut marks = Marks::<T, false>::new(text, 0);
    FromFn(
        #[inline(always)]
        move || marks.next(Alone(test)),
    )
}

/// After this many empty blocks and near misses in a row, a search for one occurrence is quicker.
const PATIENCE: usize = 6;

/// The positions of `needle`, which is not empty, that do not overlap.
#[inline(always)]
pub fn occurrences<T: Unit, const BACKWARD: bool>(text: &[T], needle: &[T]) -> impl Iterator<Item = usize> {
    let ends = Ends(needle[0], needle[needle.len() - 1]);
    let (mut marks, mut rest) = (Marks::<T, BACKWARD>::new(text, needle.len() - 1), 0..text.len());
    FromFn(
        #[inline(always)]
        move || {
            let mut failures = 0;
            let at = loop {
                match marks.pop() {
                    Some(at) if needle.len() == 1 => break at,
                    Some(at) if is_within(text, needle, at, &rest) => break at,
                    _ if failures == PATIENCE => {
                        let at = find_in::<T, BACKWARD>(text, needle, rest.clone())?;
                        (marks.flags, marks.unread) = (0, if BACKWARD { 0..at } else { at + 1..marks.heads.len() });
                        break at;
                    }
                    Some(_) => {}
                    None => marks.read_block(ends)?,
                }
                failures += 1;
            };
            rest = if BACKWARD { 0..at } else { at + needle.len()..text.len() };
            Some(at)
        },
    )
}

#[inline(always)]
fn is_within<T: Unit>(text: &[T], needle: &[T], at: usize, range: &Range<usize>) -> bool {
    range.start <= at && at + needle.len() <= range.end && same_units(&text[at..at + needle.len()], needle)
}

#[inline(never)]
fn find_in<T: Unit, const BACKWARD: bool>(text: &[T], needle: &[T], range: Range<usize>) -> Option<usize> {
    let part = &text[range.clone()];
    if BACKWARD { rfind(part, needle) } else { find(part, needle) }.map(|at| range.start + at)
}
