//! Timsort, making the same comparisons in the same order as `list.sort` (Objects/listobject.c).
//!
//! The input is cut into runs that are in order already, short runs are extended by insertion, and neighbouring runs
//! are merged so that their lengths stay balanced. A comparison may fail or contradict itself: whatever happens, the
//! slice ends as a permutation of what it was.

mod merge;
#[cfg(test)]
mod tests;

use std::collections::TryReserveError;
use std::ops::Range;

use merge::{MIN_GALLOP, Merge, gallop};

/// Sorts stably, asking only whether one item is `less` than another.
pub fn timsort<T: Copy, E: From<TryReserveError>>(
    items: &mut [T],
    less: impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<(), E> {
    let mut state = MergeState { less, pending: Vec::new(), spare: Vec::new(), min_gallop: MIN_GALLOP };
    let (minrun, mut start) = (merge_compute_minrun(items.len()), 0);
    while start < items.len() {
        let rest = &mut items[start..];
        let ordered = state.count_run(rest)?;
        let length = ordered.max(minrun.min(rest.len()));
        state.binarysort(&mut rest[..length], ordered)?;
        if length == items.len() {
            break;
        }
        state.pending.push(start..start + length);
        start += length;
        state.merge_collapse(items, start == items.len())?;
    }
    Ok(())
}

/// A run length from 32 to 64 that divides `count` into a power of two, or slightly fewer, runs.
fn merge_compute_minrun(count: usize) -> usize {
    count.div_ceil(1 << (usize::BITS - count.leading_zeros()).saturating_sub(6))
}

/// The first index in `range` that is not `before`, by bisection.
#[inline(always)]
fn bisect<E>(mut range: Range<usize>, mut before: impl FnMut(usize) -> Result<bool, E>) -> Result<usize, E> {
    while range.start < range.end {
        let middle = range.start + (range.end - range.start) / 2;
        range = if before(middle)? { middle + 1..range.end } else { range.start..middle };
    }
    Ok(range.start)
}

struct MergeState<T, Less> {
    less: Less,
    /// The runs that wait to be merged, in order.
    pending: Vec<Range<usize>>,
    /// Holds the shorter run during a merge.
    spare: Vec<T>,
    min_gallop: usize,
}

impl<T: Copy, E: From<TryReserveError>, Less: FnMut(&T, &T) -> Result<bool, E>> MergeState<T, Less> {
    /// The length of the run at the start. A strictly descending one is reversed, which keeps the sort stable.
    fn count_run(&mut self, items: &mut [T]) -> Result<usize, E> {
        if items.len() == 1 {
            return Ok(1);
        }
        let (descending, mut length) = ((self.less)(&items[1], &items[0])?, 2);
        while length < items.len() && (self.less)(&items[length], &items[length - 1])? == descending {
            length += 1;
        }
        if descending {
            items[..length].reverse();
        }
        Ok(length)
    }

    /// Inserts each item after the first `ordered` among those before it.
    fn binarysort(&mut self, items: &mut [T], ordered: usize) -> Result<(), E> {
        for end in ordered..items.len() {
            let pivot = items[end];
            let place = bisect(0..end, |index| (self.less)(&pivot, &items[index]).map(|less| !less))?;
            items.copy_within(place..end, place + 1);
            items[place] = pivot;
        }
        Ok(())
    }

    /// Merges until each pending run is longer than the two after it together; then, if `finish`, until one is left.
    fn merge_collapse(&mut self, items: &mut [T], finish: bool) -> Result<(), E> {
        let mut forced = false;
        while let Some(at) = self.pending.len().checked_sub(2) {
            let length = |index: usize| self.pending[index].len();
            let is_outgrown = |next: usize| next > 0 && length(next - 1) <= length(next) + length(next + 1);
            if forced || is_outgrown(at) || at > 0 && is_outgrown(at - 1) {
                let take_earlier = at > 0 && length(at - 1) < length(at + 1);
                self.merge_at(items, at - usize::from(take_earlier))?;
            } else if length(at) <= length(at + 1) {
                self.merge_at(items, at)?;
            } else if finish {
                forced = true;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Merges the pending runs `at` and `at + 1`, leaving alone the items at either end that are in place already.
    fn merge_at(&mut self, items: &mut [T], at: usize) -> Result<(), E> {
        let (second, first) = (self.pending.remove(at + 1), self.pending[at].clone());
        self.pending[at].end = second.end;
        let (left, right, less) = (&items[first.clone()], &items[second], &mut self.less);
        let settled = gallop(left, 0, |item| less(&right[0], item).map(|less| !less))?;
        let Some(last) = left[settled..].last() else { return Ok(()) };
        let (left_count, right_count) =
            (left.len() - settled, gallop(right, right.len() - 1, |item| less(item, last))?);
        if right_count == 0 {
            return Ok(());
        }
        let items = &mut items[first.start + settled..][..left_count + right_count];
        let forwards = left_count <= right_count;
        self.spare.clear();
        self.spare.try_reserve(left_count.min(right_count))?;
        self.spare.extend_from_slice(if forwards { &items[..left_count] } else { &items[left_count..] });
        let spare = &self.spare[..];
        if forwards {
            Merge::<T, true> { items, spare, left_count, right_count }.run(less, &mut self.min_gallop)
        } else {
            Merge::<T, false> { items, spare, left_count, right_count }.run(less, &mut self.min_gallop)
        }
    }
}
