//! Cutting text into ranges: `split`, `rsplit`, `splitlines` and `strip` (Objects/stringlib/split.h).
//!
//! A negative `maxsplit` from Python, cast to `usize`, is large enough to mean "no limit".

use super::{Unit, find, leading_run, rfind};
use std::iter::from_fn;
use std::ops::Range;

/// The pieces between the first `maxsplit` occurrences of `separator`, which is not empty.
#[inline]
pub fn split<T: Unit>(text: &[T], separator: &[T], mut maxsplit: usize) -> impl Iterator<Item = Range<usize>> {
    let mut rest = Some(0);
    from_fn(
        #[inline(always)]
        move || {
            let start = rest.take()?;
            let Some(len) = take_one(&mut maxsplit).and_then(|()| find(&text[start..], separator)) else {
                return Some(start..text.len());
            };
            rest = Some(start + len + separator.len());
            Some(start..start + len)
        },
    )
}

/// Like `split` from the other end: the last piece comes first.
#[inline]
pub fn rsplit<T: Unit>(text: &[T], separator: &[T], mut maxsplit: usize) -> impl Iterator<Item = Range<usize>> {
    let mut rest = Some(text.len());
    from_fn(
        #[inline(always)]
        move || {
            let end = rest.take()?;
            rest = take_one(&mut maxsplit).and_then(|()| rfind(&text[..end], separator));
            Some(rest.map_or(0, |at| at + separator.len())..end)
        },
    )
}

/// The runs that hold no space. After `maxsplit` of them, the rest is one piece.
#[inline]
pub fn split_whitespace<T: Unit>(
    text: &[T],
    mut maxsplit: usize,
    is_space: impl Fn(T) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    from_fn(
        #[inline(always)]
        move || {
            let start = end + text[end..].iter().position(|&unit| !is_space(unit))?;
            let len = take_one(&mut maxsplit).and_then(|()| text[start..].iter().position(|&unit| is_space(unit)));
            end = len.map_or(text.len(), |len| start + len);
            Some(start..end)
        },
    )
}

/// Like `split_whitespace` from the other end: the last piece comes first.
#[inline]
pub fn rsplit_whitespace<T: Unit>(
    text: &[T],
    mut maxsplit: usize,
    is_space: impl Fn(T) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = text.len();
    from_fn(
        #[inline(always)]
        move || {
            let end = 1 + text[..start].iter().rposition(|&unit| !is_space(unit))?;
            let space = take_one(&mut maxsplit).and_then(|()| text[..end].iter().rposition(|&unit| is_space(unit)));
            start = space.map_or(0, |at| at + 1);
            Some(start..end)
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
    from_fn(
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
