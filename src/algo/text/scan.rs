//! Scanning, comparing and copying slices that are often too short to repay a call of `memchr`, `memcmp` or `memcpy`.

use super::Unit;
use std::cmp::Ordering;

/// Positions tested together, without a branch, so that the compiler uses vector instructions.
pub(super) const BLOCK: usize = 16;

/// A number whose bit `n` is set if `test(n)` holds.
#[inline(always)]
pub(super) fn flags_of(test: impl Fn(usize) -> bool) -> u16 {
    let mut lanes = [0_i8; BLOCK];
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane = if test(at) { -1 } else { 0 };
    }
    safe_arch::move_mask_i8_m128i(lanes.into()) as u16
}

#[inline(always)]
pub(super) fn block_at<T>(items: &[T], start: usize) -> &[T; BLOCK] {
    items[start..start + BLOCK].try_into().unwrap()
}

/// The first answer that `visit` has for the start of a block. The last block overlaps the one before, so `length`
/// must be at least one block.
#[inline(always)]
fn search_blocks(length: usize, visit: impl Fn(usize) -> Option<usize>) -> Option<usize> {
    let (mut start, last) = (0, length - BLOCK);
    while start < last {
        if let Some(found) = visit(start) {
            return Some(found);
        }
        start += BLOCK;
    }
    visit(last)
}

#[inline(always)]
fn first_flagged(start: usize, flags: u16) -> Option<usize> {
    (flags != 0).then(|| start + flags.trailing_zeros() as usize)
}

/// The position of the first item that passes a `test` without branches.
#[inline(always)]
pub fn position<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Option<usize> {
    if items.len() < BLOCK {
        return items.iter().position(|&item| test(item));
    }
    search_blocks(
        items.len(),
        #[inline(always)]
        |start| {
            let block = block_at(items, start);
            first_flagged(start, flags_of(|at| test(block[at])))
        },
    )
}

/// The position of the last item that passes a `test` without branches.
#[inline(always)]
pub fn rposition<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Option<usize> {
    let (head, blocks) = items.as_rchunks::<BLOCK>();
    for (index, block) in blocks.iter().enumerate().rev() {
        if let Some(at) = flags_of(|at| test(block[at])).checked_ilog2() {
            return Some(head.len() + index * BLOCK + at as usize);
        }
    }
    head.iter().rposition(|&item| test(item))
}

/// How many items at the start pass a `test` without branches.
#[inline(always)]
pub fn leading_run<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
    position(items, |item| !test(item)).unwrap_or(items.len())
}

/// The first position that both texts have and where they differ.
#[inline]
pub fn mismatch<S: Unit, T: Unit>(left: &[S], right: &[T]) -> Option<usize> {
    let length = left.len().min(right.len());
    if length < BLOCK {
        return left.iter().zip(right).position(|(mine, theirs)| mine.code() != theirs.code());
    }
    search_blocks(
        length,
        #[inline(always)]
        |start| {
            let (mine, theirs) = (block_at(left, start), block_at(right, start));
            first_flagged(start, flags_of(|at| mine[at].code() != theirs[at].code()))
        },
    )
}

/// The order of two texts, by code point.
#[inline]
pub fn compare_units<S: Unit, T: Unit>(left: &[S], right: &[T]) -> Ordering {
    mismatch(left, right).map_or(left.len().cmp(&right.len()), |at| left[at].code().cmp(&right[at].code()))
}

/// `left.cmp(right)`.
#[inline(always)]
pub fn compare_bytes(left: &[u8], right: &[u8]) -> Ordering {
    left.first().cmp(&right.first()).then_with(|| left.cmp(right))
}

/// Up to this many bytes, two overlapping pieces of a fixed size cover a slice.
const SHORT_BYTES: usize = 32;

/// `left == right`.
#[inline(always)]
pub fn same_units<T: Unit>(left: &[T], right: &[T]) -> bool {
    #[inline(always)]
    fn same_ends<T: Unit, const N: usize>(left: &[T], right: &[T]) -> bool {
        left.first_chunk::<N>() == right.first_chunk() && left.last_chunk::<N>() == right.last_chunk()
    }
    match left.len() {
        length if length != right.len() => false,
        _ if size_of_val(left) > SHORT_BYTES => left == right,
        16.. => same_ends::<T, 16>(left, right),
        8.. => same_ends::<T, 8>(left, right),
        4.. => same_ends::<T, 4>(left, right),
        2.. => same_ends::<T, 2>(left, right),
        _ => left.first() == right.first(),
    }
}

/// `bytes.is_ascii()`.
#[inline(always)]
pub fn all_ascii(bytes: &[u8]) -> bool {
    let word = |chunk: Option<&[u8; 8]>| chunk.map_or(0, |&chunk| u64::from_ne_bytes(chunk));
    let half = |chunk: Option<&[u8; 4]>| chunk.map_or(0, |&chunk| u32::from_ne_bytes(chunk));
    match bytes.len() {
        33.. => bytes.is_ascii(),
        16.. => flags_of(|at| block_at(bytes, 0)[at] | block_at(bytes, bytes.len() - BLOCK)[at] >= 0x80) == 0,
        8.. => (word(bytes.first_chunk()) | word(bytes.last_chunk())) & 0x8080_8080_8080_8080 == 0,
        4.. => (half(bytes.first_chunk()) | half(bytes.last_chunk())) & 0x8080_8080 == 0,
        length @ 1.. => bytes[0] | bytes[length / 2] | bytes[length - 1] < 0x80,
        0 => true,
    }
}

#[inline(always)]
fn copy_ends<T: Copy, const N: usize>(target: &mut [T], source: &[T]) {
    let last = source.len() - N;
    // As arrays, or the compiler would merge the cases into one call.
    *target.first_chunk_mut::<N>().unwrap() = *source.first_chunk().unwrap();
    *target[last..].first_chunk_mut::<N>().unwrap() = *source.last_chunk().unwrap();
}

/// Copies `source` to the start of `target`.
#[inline(always)]
pub fn copy_slice<T: Copy>(target: &mut [T], source: &[T]) {
    let target = &mut target[..source.len()];
    match source.len() {
        _ if size_of_val(source) > SHORT_BYTES => copy_longer(target, source),
        8..16 => copy_ends::<T, 8>(target, source),
        16.. => copy_ends::<T, 16>(target, source),
        4.. => copy_ends::<T, 4>(target, source),
        2.. => copy_ends::<T, 2>(target, source),
        1 => target[0] = source[0],
        0 => {}
    }
}

#[inline(never)]
fn copy_longer<T: Copy>(target: &mut [T], source: &[T]) {
    /// Above this size glibc copies with `rep movsb`, which some AMD processors run twenty times slower when the
    /// target lies just past the source, modulo a page.
    const PIECE: usize = 2048;
    #[cold]
    fn in_pieces<T: Copy>(target: &mut [T], source: &[T]) {
        let length = PIECE / size_of::<T>();
        target
            .chunks_mut(length)
            .zip(source.chunks(length))
            .for_each(|(target, source)| target.copy_from_slice(source));
    }
    let (target, size) = (&mut target[..source.len()], size_of_val(source));
    match source.len() {
        _ if size > PIECE && target.as_ptr().addr().wrapping_sub(source.as_ptr().addr()) % 4096 < 64 => {
            in_pieces(target, source)
        }
        _ if size > 64 => target.copy_from_slice(source),
        32.. => copy_ends::<T, 32>(target, source),
        16.. => copy_ends::<T, 16>(target, source),
        8.. => copy_ends::<T, 8>(target, source),
        _ => copy_ends::<T, 4>(target, source),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_unit_is_seen_at_every_place_of_every_length() {
        for length in 0..70 {
            let plain = vec![b'a'; length];
            assert!(same_units(&plain, &plain.clone()) && mismatch(&plain, &plain).is_none());
            for at in 0..length {
                let (mut odd, mut copy) = (plain.clone(), vec![0; length]);
                odd[at] = b'b';
                copy_slice(&mut copy, &odd);
                assert_eq!(copy, odd);
                assert!(!same_units(&plain, &odd) && all_ascii(&odd));
                copy[at] = 0x80;
                assert!(!all_ascii(&copy));
                let is_odd = |unit| unit == b'b';
                assert_eq!([position(&odd, is_odd), rposition(&odd, is_odd), mismatch(&plain, &odd)], [Some(at); 3]);
            }
        }
    }
}
