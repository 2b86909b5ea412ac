//! Finding and counting substrings (Objects/stringlib/fastsearch.h, find.h, count.h).

use super::scan::{BLOCK, block_at, flags_of};
use super::{Unit, occurrences, position, rposition, same_units};
use std::ops::Range;

/// `memchr` and `memmem` take time to set up, so they start only after this many positions have failed.
const MEMCHR_AFTER: usize = 64;
const MEMMEM_AFTER: usize = 4096;
/// Places that are ruled out together.
const STRETCH: usize = 4 * BLOCK;

/// The range that the `start` and `end` arguments of a search select, or `None` if they cross.
/// Unlike in a slice, a `start` beyond the text selects nothing, not even the empty string.
#[inline]
pub fn adjust_indices(start: isize, end: isize, len: usize) -> Option<Range<usize>> {
    let resolve = |index: isize| if index < 0 { len.saturating_add_signed(index) } else { index as usize };
    let (start, end) = (resolve(start), resolve(end).min(len));
    (start <= end).then_some(start..end)
}

/// The first position of `unit`.
#[inline(always)]
pub fn find_unit<T: Unit>(text: &[T], unit: T) -> Option<usize> {
    let (near, far) = text.split_at(T::as_bytes(text).map_or(text.len(), |bytes| bytes.len().min(MEMCHR_AFTER)));
    position(near, |other| other == unit).or_else(|| {
        Some(near.len() + memchr::memchr(unit.saturate(), T::as_bytes(far).filter(|far| !far.is_empty())?)?)
    })
}

/// The last position of `unit`.
#[inline(always)]
pub fn rfind_unit<T: Unit>(text: &[T], unit: T) -> Option<usize> {
    let (far, near) = text.split_at(T::as_bytes(text).map_or(0, |bytes| bytes.len().saturating_sub(MEMCHR_AFTER)));
    rposition(near, |other| other == unit)
        .map(|at| far.len() + at)
        .or_else(|| memchr::memrchr(unit.saturate(), T::as_bytes(far).filter(|far| !far.is_empty())?))
}

/// The first position of `needle`.
#[inline(always)]
pub fn find<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [unit] => find_unit(text, unit),
        _ if text.len() < needle.len() - 1 + BLOCK => find_short(text, needle),
        _ => find_long(text, needle),
    }
}

/// The places where a needle of two or more units could start. Its two ends rule most of them out.
#[derive(Clone, Copy)]
struct Places<'a, T> {
    text: &'a [T],
    needle: &'a [T],
    heads: &'a [T],
    tails: &'a [T],
}

impl<'a, T: Unit> Places<'a, T> {
    #[inline(always)]
    fn of(text: &'a [T], needle: &'a [T]) -> Option<Self> {
        let tails = text.get(needle.len().checked_sub(1)?..)?;
        Some(Places { text, needle, heads: &text[..tails.len()], tails })
    }

    #[inline(always)]
    fn has_needle_at(self, at: usize) -> bool {
        self.heads[at] == self.needle[0] && same_units(&self.text[at..at + self.needle.len()], self.needle)
    }

    /// How many places, in whole stretches before `end`, the ends of the needle rule out.
    #[inline(never)]
    fn barren_from(self, start: usize, end: usize) -> usize {
        let (head, tail) = (self.needle[0], self.needle[self.needle.len() - 1]);
        let [heads, tails] = [self.heads, self.tails].map(|units| units[start..end].as_chunks::<STRETCH>().0);
        let is_barren = |(heads, tails): &(&[T; STRETCH], &[T; STRETCH])| {
            let is_candidate = |at: usize| (heads[at] == head) & (tails[at] == tail);
            flags_of(|at| (0..STRETCH / BLOCK).fold(false, |any, block| any | is_candidate(block * BLOCK + at))) == 0
        };
        STRETCH * heads.iter().zip(tails).take_while(is_barren).count()
    }

    /// Looks for the needle in one block of places, in the order in which `next` picks bits.
    #[inline(always)]
    fn search_block(self, start: usize, next: impl Fn(u16) -> u32) -> Option<usize> {
        let (heads, tails) = (block_at(self.heads, start), block_at(self.tails, start));
        let (head, tail) = (self.needle[0], self.needle[self.needle.len() - 1]);
        let mut flags = flags_of(|at| (heads[at] == head) & (tails[at] == tail));
        while flags != 0 {
            let at = next(flags);
            if self.has_needle_at(start + at as usize) {
                return Some(start + at as usize);
            }
            flags ^= 1 << at;
        }
        None
    }
}

fn find_short<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    let places = Places::of(text, needle)?;
    let first = places.heads.iter().position(|&unit| unit == needle[0])?;
    (first..places.heads.len()).find(|&at| places.has_needle_at(at))
}

/// There is at least a block of places.
fn find_long<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    let places = Places::of(text, needle)?;
    let count = places.heads.len();
    let near = T::as_bytes(text).map_or(count, |_| count.min(MEMMEM_AFTER));
    let mut start = 0;
    let found = loop {
        let block = start.min(near - BLOCK);
        match places.search_block(block, u16::trailing_zeros) {
            None if block + BLOCK < near => start += BLOCK,
            found => break found,
        }
        // A search that has come this far is likely to go on.
        if start % (2 * STRETCH) == 0 {
            start += places.barren_from(start, near);
        }
    };
    if found.is_some() || near == count { found } else { find_far(T::as_bytes(text)?, T::as_bytes(needle)?) }
}

#[inline(never)]
fn find_far(text: &[u8], needle: &[u8]) -> Option<usize> {
    memchr::memmem::find(&text[MEMMEM_AFTER..], needle).map(|at| MEMMEM_AFTER + at)
}

/// The last position of `needle`.
#[inline(always)]
pub fn rfind<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    match *needle {
        [] => Some(text.len()),
        [unit] => rfind_unit(text, unit),
        _ => rfind_long(text, needle),
    }
}

fn rfind_long<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    let places = Places::of(text, needle)?;
    let mut left = places.heads.len();
    while left >= BLOCK {
        left -= BLOCK;
        if let Some(found) = places.search_block(left, u16::ilog2) {
            return Some(found);
        }
    }
    (0..left).rfind(|&at| places.has_needle_at(at))
}

/// The number of `occurrences`, up to `limit`.
pub fn count<T: Unit>(text: &[T], needle: &[T], limit: usize) -> usize {
    match *needle {
        [] => limit.min(text.len() + 1),
        [unit] if limit >= text.len() => match T::as_bytes(text) {
            Some(bytes) => memchr::memchr_iter(unit.saturate(), bytes).count(),
            None => text.iter().filter(|&&other| other == unit).count(),
        },
        _ => {
            let (mut found, mut places) = (0, occurrences::<T, false>(text, needle));
            while found < limit && places.next().is_some() {
                found += 1;
            }
            found
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algo::digits::tests::Random;

    fn agrees_with_a_plain_scan<T: Unit>() {
        for len in [0_usize, 1, 15, 16, 17, 40, 63, 66, 300, MEMMEM_AFTER + 20] {
            for at in len.saturating_sub(300)..len {
                let mut text = vec![T::from(b'a'); len];
                text[at] = T::from(b'b');
                for needle in ["b", "ab", "ba", "aba", "aa", "bb"] {
                    let needle: Vec<T> = needle.bytes().map(T::from).collect();
                    assert_eq!(find(&text, &needle), text.windows(needle.len()).position(|w| w == needle));
                    assert_eq!(rfind(&text, &needle), text.windows(needle.len()).rposition(|w| w == needle));
                }
            }
        }
    }

    #[test]
    fn searches_cross_block_boundaries() {
        agrees_with_a_plain_scan::<u8>();
        agrees_with_a_plain_scan::<u16>();
    }

    /// With so few letters, nearly every position is a near miss.
    fn agrees_on_random_text<T: Unit>(letters: [T; 3]) {
        let mut random = Random(1);
        for _ in 0..1500 {
            let (text_limit, needle_limit) = (700 >> random.below(6), 24 >> random.below(3));
            let (text_len, needle_len, kinds) = (random.below(text_limit), random.below(needle_limit), random.below(3));
            let mut word = |len| (0..len).map(|_| letters[random.below(kinds + 1)]).collect::<Vec<T>>();
            let (text, needle) = (word(text_len), word(needle_len));
            let mut places: Vec<_> = (0..=text_len).filter(|&at| text[at..].starts_with(&needle)).collect();
            assert_eq!(find(&text, &needle), places.first().copied());
            assert_eq!(rfind(&text, &needle), places.last().copied());
            let mut from_the_end: Vec<_> = places.iter().rev().copied().collect();
            places.dedup_by(|later, earlier| *later < *earlier + needle_len);
            from_the_end.dedup_by(|earlier, later| *later < *earlier + needle_len);
            if needle_len > 0 {
                assert_eq!(occurrences::<T, false>(&text, &needle).collect::<Vec<_>>(), places);
                assert_eq!(occurrences::<T, true>(&text, &needle).collect::<Vec<_>>(), from_the_end);
            }
            assert_eq!([3, usize::MAX].map(|limit| count(&text, &needle, limit)), [places.len().min(3), places.len()]);
        }
    }

    #[test]
    fn searches_agree_with_a_plain_scan_in_every_width() {
        agrees_on_random_text([0x61_u8, 0, 0xe1]);
        agrees_on_random_text([0x61_u16, 0x6100, 0x161]);
        agrees_on_random_text([0x61_u32, 0x10061, 0x6100]);
    }

    #[test]
    fn counted_occurrences_do_not_overlap() {
        assert_eq!(count(b"aaaaa", b"aa", usize::MAX), 2);
        assert_eq!(count(b"abc", b"", usize::MAX), 4);
    }
}
