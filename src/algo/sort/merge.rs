//! Merging two neighbouring runs (`merge_lo`, `merge_hi` and the gallops of Objects/listobject.c).

use super::bisect;

/// How many times in a row one run must win before searching it pays.
pub const MIN_GALLOP: usize = 7;

/// How many of the sorted `items` are `before`. The search takes ever longer steps from `hint`, and then bisects.
#[inline]
pub fn gallop<T, E>(items: &[T], hint: usize, mut before: impl FnMut(&T) -> Result<bool, E>) -> Result<usize, E> {
    let upwards = before(&items[hint])?;
    let limit = if upwards { items.len() - hint } else { hint + 1 };
    let (mut passed, mut offset) = (0, 1);
    while offset < limit && before(&items[if upwards { hint + offset } else { hint - offset }])? == upwards {
        (passed, offset) = (offset, 2 * offset + 1);
    }
    let offset = offset.min(limit);
    let bracket = if upwards { hint + passed + 1..hint + offset } else { hint + 1 - offset..hint - passed };
    bisect(bracket, |index| before(&items[index]))
}

/// The shorter run has been copied to `spare`, and the output grows into the gap that it left.
///
/// ```text
/// FORWARDS:   | merged ->  | gap | rest of right |      spare: rest of left
/// otherwise:  | rest of left | gap |  <- merged  |      spare: rest of right
/// ```
pub struct Merge<'a, T, const FORWARDS: bool> {
    pub items: &'a mut [T],
    pub spare: &'a [T],
    pub left_count: usize,
    pub right_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

impl<T: Copy, const FORWARDS: bool> Merge<'_, T, FORWARDS> {
    const COPIED: Side = if FORWARDS { Side::Left } else { Side::Right };
    const IN_PLACE: Side = if FORWARDS { Side::Right } else { Side::Left };

    #[inline(always)]
    fn count(&self, side: Side) -> usize {
        if side == Side::Left { self.left_count } else { self.right_count }
    }

    #[inline(always)]
    fn rest(&self, side: Side) -> &[T] {
        let store = if side == Self::COPIED { self.spare } else { &*self.items };
        if FORWARDS { &store[store.len() - self.count(side)..] } else { &store[..self.count(side)] }
    }

    #[inline(always)]
    fn next(&self, side: Side) -> &T {
        &self.rest(side)[if FORWARDS { 0 } else { self.count(side) - 1 }]
    }

    /// Moves `count` items to the output, and says whether that leaves nothing to compare.
    #[inline(always)]
    fn take(&mut self, side: Side, count: usize) -> bool {
        let start_in = |length: usize, remaining: usize| if FORWARDS { length - remaining } else { remaining - count };
        let to = start_in(self.items.len(), self.left_count + self.right_count);
        if side == Self::COPIED {
            let from = start_in(self.spare.len(), self.count(side));
            self.items[to..to + count].copy_from_slice(&self.spare[from..from + count]);
        } else {
            let from = start_in(self.items.len(), self.count(side));
            self.items.copy_within(from..from + count, to);
        }
        *(if side == Side::Left { &mut self.left_count } else { &mut self.right_count }) -= count;
        self.count(Self::IN_PLACE) == 0 || self.count(Self::COPIED) <= 1
    }

    /// How many items of `side` come out before the next one of the other.
    #[inline(always)]
    fn streak<E>(&self, side: Side, less: &mut impl FnMut(&T, &T) -> Result<bool, E>) -> Result<usize, E> {
        let rest = self.rest(side);
        let smaller = gallop(rest, if FORWARDS { 0 } else { rest.len() - 1 }, |item| match side {
            Side::Left => less(self.next(Side::Right), item).map(|less| !less),
            Side::Right => less(item, self.next(Side::Left)),
        })?;
        Ok(if FORWARDS { smaller } else { rest.len() - smaller })
    }

    /// The caller has trimmed the runs, so the first item out is from the run in place and the last from the copy.
    pub fn run<E>(mut self, less: &mut impl FnMut(&T, &T) -> Result<bool, E>, min_gallop: &mut usize) -> Result<(), E> {
        let outcome = if self.take(Self::IN_PLACE, 1) { Ok(()) } else { self.interleave(less, min_gallop) };
        if outcome.is_ok() {
            self.take(Self::IN_PLACE, self.count(Self::IN_PLACE));
        }
        self.take(Self::COPIED, self.count(Self::COPIED));
        outcome
    }

    #[inline(always)]
    fn interleave<E>(
        &mut self,
        less: &mut impl FnMut(&T, &T) -> Result<bool, E>,
        min_gallop: &mut usize,
    ) -> Result<(), E> {
        loop {
            let (mut leader, mut wins) = (Side::Left, 0);
            while wins < *min_gallop {
                let right_is_less = less(self.next(Side::Right), self.next(Side::Left))?;
                let winner = if right_is_less == FORWARDS { Side::Right } else { Side::Left };
                if self.take(winner, 1) {
                    return Ok(());
                }
                (leader, wins) = (winner, if winner == leader { wins + 1 } else { 1 });
            }
            // Each round of galloping that pays makes the next spell start sooner, and giving up makes it later.
            *min_gallop += 1;
            let mut pays = true;
            while pays {
                *min_gallop = (*min_gallop - 1).max(1);
                pays = false;
                for (side, other) in [(Side::Left, Side::Right), (Side::Right, Side::Left)] {
                    let streak = self.streak(side, less)?;
                    if self.take(side, streak) || self.take(other, 1) {
                        return Ok(());
                    }
                    pays |= streak >= MIN_GALLOP;
                }
            }
            *min_gallop += 1;
        }
    }
}
