//! Cutting text into ranges: `split`, `rsplit`, `splitlines` and `strip` (Objects/stringlib/split.h).
//!
//! A negative `maxsplit` from Python, cast to `usize`, is large enough to mean "no limit".

use super::marks::{FromFn, Marks, Test};
use super::scan::{BLOCK, flags_of};
use super::{Unit, leading_run, occurrences};
use std::ops::Range;

/// The pieces between the first `maxsplit` occurrences of `separator`, which is not empty. With `BACKWARD` they are
/// the last occurrences, and the last piece comes first.
#[inline(always)]
pub fn split<T: Unit, const BACKWARD: bool>(
    text: &[T],
    separator: &[T],
    mut maxsplit: usize,
) -> impl Iterator<Item = Range<usize>> {
    let (mut rest, mut places) = (Some(0..text.len()), occurrences::<T, BACKWARD>(text, separator));
    FromFn(
        #[inline(always)]
        move || {
            let Range { start, end } = rest.take()?;
            let found = if take_one(&mut maxsplit).is_some() { places.next() } else { None };
            let Some(at) = found else { return Some(start..end) };
            let (before, after) = (start..at, at + separator.len()..end);
            let (piece, others) = if BACKWARD { (after, before) } else { (before, after) };
            rest = Some(others);
            Some(piece)
        },
    )
}

/// Which units are spaces: `one` may have branches, and `in_lanes` gives the same answers without.
#[derive(Clone, Copy)]
pub struct Spaces<One, InLanes> {
    pub one: One,
    pub in_lanes: InLanes,
}

/// Whether just one of two neighbours is a space.
impl<T: Unit, One: Fn(T) -> bool + Copy, InLanes: Fn(T) -> bool + Copy> Test<T> for Spaces<One, InLanes> {
    #[inline(always)]
    fn pair(self, head: T, tail: T) -> bool {
        (self.one)(head) != (self.one)(tail)
    }

    #[inline(always)]
    fn block(self, heads: &[T; BLOCK], tails: &[T; BLOCK]) -> u16 {
        let spaces = flags_of(|at| (self.in_lanes)(tails[at]));
        spaces ^ (spaces << 1 | u16::from((self.one)(heads[0])))
    }
}

/// The runs that hold no space. After `maxsplit` of them, the rest is one piece. With `BACKWARD` the last comes first.
#[inline(always)]
pub fn split_whitespace<T: Unit, const BACKWARD: bool>(
    text: &[T],
    mut maxsplit: usize,
    spaces: Spaces<impl Fn(T) -> bool + Copy, impl Fn(T) -> bool + Copy>,
) -> impl Iterator<Item = Range<usize>> {
    let (first, near_end, far_end) =
        if BACKWARD { (text.last(), text.len(), 0) } else { (text.first(), 0, text.len()) };
    // A run lies between one change from space to something else and the next.
    let mut changes = Some(Marks::<T, BACKWARD>::new(text, 1));
    let mut opening = first.filter(|&&unit| !(spaces.one)(unit)).map(|_| near_end);
    FromFn(
        #[inline(always)]
        move || {
            let marks = changes.as_mut()?;
            let from = if let Some(from) = opening.take() { from } else { marks.next(spaces)? + 1 };
            let change = if take_one(&mut maxsplit).is_some() { marks.next(spaces) } else { None };
            if change.is_none() {
                changes = None;
            }
            let to = change.map_or(far_end, |at| at + 1);
            Some(if BACKWARD { to..from } else { from..to })
        },
    )
}

#[inline(always)]
fn take_one(budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    Some(())
}

/// The lines of the text. `\r\n` is one line break. `is_break` should have no branches.
#[inline]
pub fn split_lines<T: Unit>(
    text: &[T],
    keep_ends: bool,
    is_break: impl Fn(T) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    FromFn(
        #[inline(always)]
        move || {
            let start = next;
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            let end = start + leading_run(rest, |unit| !is_break(unit));
            next = match text[end..] {
                [] => end,
                [first, second, ..] if first.is(b'\r') && second.is(b'\n') => end + 2,
                _ => end + 1,
            };
            Some(start..if keep_ends { next } else { end })
        },
    )
}

/// The ends that `strip` works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Both,
}

/// What remains without the `unwanted` units at the given ends.
#[inline]
pub fn strip<T: Unit>(text: &[T], side: Side, unwanted: impl Fn(T) -> bool) -> Range<usize> {
    let mut kept = 0..text.len();
    if side != Side::Right {
        kept.start = text.iter().take_while(|&&unit| unwanted(unit)).count();
    }
    if side != Side::Left {
        kept.end -= text[kept.start..].iter().rev().take_while(|&&unit| unwanted(unit)).count();
    }
    kept
}
