//! Finding and counting substrings (Objects/stringlib/fastsearch.h, find.h, count.h).

use super::Unit;
use std::ops::Range;

/// Positions tested together, without a branch, so that the compiler uses vector instructions.
const BLOCK: usize = 16;

/// `memmem` takes time to set up, so it starts only after this many positions have failed.
const MEMMEM_AFTER: usize = 256;

/// The range that the `start` and `end` arguments of a search select, or `None` if they cross.
/// Unlike in a slice, a `start` beyond the text selects nothing, not even the empty string.
#[inline]
pub fn adjust_indices(start: isize, end: isize, len: usize) -> Option<Range<usize>> {
    let resolve = |index: isize| if index < 0 { len.saturating_add_signed(index) } else { index as usize };
    let (start, end) = (resolve(start), resolve(end).min(len));
    (start <= end).then_some(start..end)
}

/// The first position of `unit`.
#[inline]
pub fn find_unit<T: Unit>(text: &[T], unit: T) -> Option<usize> {
    if let Some(bytes) = T::as_bytes(text) {
        return memchr::memchr(unit.saturate(), bytes);
    }
    let skipped = BLOCK * text.chunks_exact(BLOCK).take_while(|block| !block_has(block, unit)).count();
    text[skipped..].iter().position(|&other| other == unit).map(|at| skipped + at)
}

/// The last position of `unit`.
#[inline]
pub fn rfind_unit<T: Unit>(text: &[T], unit: T) -> Option<usize> {
    if let Some(bytes) = T::as_bytes(text) {
        return memchr::memrchr(unit.saturate(), bytes);
    }
    let skipped = BLOCK * text.rchunks_exact(BLOCK).take_while(|block| !block_has(block, unit)).count();
    text[..text.len() - skipped].iter().rposition(|&other| other == unit)
}

#[inline(always)]
fn block_has<T: Unit>(block: &[T], unit: T) -> bool {
    block.iter().fold(false, |found, &other| found | (other == unit))
}

/// The first position of `needle`.
#[inline]
pub fn find<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [unit] => find_unit(text, unit),
        _ => find_long(text, needle),
    }
}

fn find_long<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    let positions = text.len().checked_sub(needle.len())? + 1;
    for start in (0..positions).step_by(BLOCK) {
        if let (MEMMEM_AFTER, Some(text), Some(needle)) = (start, T::as_bytes(text), T::as_bytes(needle)) {
            return memchr::memmem::find(&text[start..], needle).map(|at| start + at);
        }
        let mut flags = candidates(text, needle, start..positions.min(start + BLOCK));
        while flags != 0 {
            let at = start + flags.trailing_zeros() as usize;
            if occurs_at(text, needle, at) {
                return Some(at);
            }
            flags &= flags - 1;
        }
    }
    None
}

/// The last position of `needle`.
#[inline]
pub fn rfind<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    match *needle {
        [] => Some(text.len()),
        [unit] => rfind_unit(text, unit),
        _ => rfind_long(text, needle),
    }
}

fn rfind_long<T: Unit>(text: &[T], needle: &[T]) -> Option<usize> {
    let positions = text.len().checked_sub(needle.len())? + 1;
    (1..=positions).rev().step_by(BLOCK).find_map(|end| {
        let block = end.saturating_sub(BLOCK)..end;
        if candidates(text, needle, block.clone()) == 0 {
            None
        } else {
            block.rev().find(|&at| occurs_at(text, needle, at))
        }
    })
}

/// A number whose bit `n` is set if `test(n)` holds.
#[inline(always)]
fn flags_of(test: impl Fn(usize) -> bool) -> u16 {
    let mut lanes = [0_i8; BLOCK];
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane = if test(at) { -1 } else { 0 };
    }
    safe_arch::move_mask_i8_m128i(lanes.into()) as u16
}

/// Flags the positions of `block` that match both ends of the needle.
#[inline(always)]
fn candidates<T: Unit>(text: &[T], needle: &[T], block: Range<usize>) -> u16 {
    let (last, head, tail) = (needle.len() - 1, needle[0], needle[needle.len() - 1]);
    let (heads, tails) = (&text[block.start..], &text[block.start + last..]);
    match (heads.first_chunk::<BLOCK>(), tails.first_chunk::<BLOCK>()) {
        (Some(heads), Some(tails)) if block.len() == BLOCK => flags_of(|at| (heads[at] == head) & (tails[at] == tail)),
        _ => (0..block.len()).filter(|&at| heads[at] == head && tails[at] == tail).map(|at| 1 << at).sum(),
    }
}

#[inline(always)]
fn occurs_at<T: Unit>(text: &[T], needle: &[T], at: usize) -> bool {
    let window = &text[at..at + needle.len()];
    // Calling `memcmp` costs more than comparing a few units.
    if needle.len() <= 8 { window.iter().zip(needle).all(|(a, b)| a == b) } else { window == needle }
}

/// The first position that passes `test`, which no printable ASCII character does.
#[inline(always)]
pub(super) fn find_unprintable<T: Unit>(text: &[T], test: impl Fn(T) -> bool) -> Option<usize> {
    let (blocks, tail) = text.as_chunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate() {
        let flags = flags_of(|at| (block[at] < T::from(b' ')) | (block[at] > T::from(b'~')));
        let skipped = flags.trailing_zeros() as usize;
        if let Some(at) = block[skipped..].iter().position(|&unit| test(unit)) {
            return Some(index * BLOCK + skipped + at);
        }
    }
    tail.iter().position(|&unit| test(unit)).map(|at| text.len() - tail.len() + at)
}

/// The positions of `needle` that do not overlap, from the left. An empty needle is at every position.
#[inline]
pub fn occurrences<T: Unit>(text: &[T], needle: &[T]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + find(text.get(from..)?, needle)?;
        from = at + needle.len().max(1);
        Some(at)
    })
}

/// The number of `occurrences`, up to `limit`.
pub fn count<T: Unit>(text: &[T], needle: &[T], limit: usize) -> usize {
    match *needle {
        [] => limit.min(text.len() + 1),
        [unit] if limit >= text.len() => match T::as_bytes(text) {
            Some(bytes) => memchr::memchr_iter(unit.saturate(), bytes).count(),
            None => text.iter().filter(|&&other| other == unit).count(),
        },
        _ => occurrences(text, needle).take(limit).count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_a_plain_scan<T: Unit>() {
        for len in [0, 1, 15, 16, 17, 40, 255, 258, 300] {
            for at in 0..len {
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

    #[test]
    fn counted_occurrences_do_not_overlap() {
        assert_eq!(count(b"aaaaa", b"aa", usize::MAX), 2);
        assert_eq!(count(b"abc", b"", usize::MAX), 4);
    }
}
