//! Magnitudes as strings of bits: shifts, two's complement, regrouping and conversion to floats.

use super::limbs::{from_limbs, to_limbs};
use super::{MASK, SHIFT, to_u128};
use crate::algo::float_bits::compose;
use crate::algo::text::copy_slice;
use std::iter::zip;

#[inline]
pub fn bit_length(digits: &[u32]) -> usize {
    digits.last().map_or(0, |top| digits.len() * SHIFT as usize + 2 - top.leading_zeros() as usize)
}

/// The number of zero bits below the lowest one; zero for zero.
#[inline]
pub fn trailing_zeros(digits: &[u32]) -> usize {
    let lowest = digits.iter().position(|&digit| digit != 0);
    lowest.map_or(0, |index| index * SHIFT as usize + digits[index].trailing_zeros() as usize)
}

/// `out[i] = operation(left[i], right[i])`, four at a time. The last four overlap those before, which spares a short
/// number the set-up of a longer loop.
#[inline(always)]
fn combine(out: &mut [u32], left: &[u32], right: &[u32], operation: impl Fn(u32, u32) -> u32) {
    let (left, right) = (&left[..out.len()], &right[..out.len()]);
    let group = |x: &[u32; 4], y: &[u32; 4]| std::array::from_fn::<_, 4, _>(|at| operation(x[at], y[at]));
    let (Some(x), Some(y)) = (left.last_chunk(), right.last_chunk()) else {
        return zip(out, zip(left, right)).for_each(|(digit, (&x, &y))| *digit = operation(x, y));
    };
    let last = out.len() - 4;
    out[last..].copy_from_slice(&group(x, y));
    if last <= 4 {
        return out[..4].copy_from_slice(&group(left.first_chunk().unwrap(), right.first_chunk().unwrap()));
    }
    let groups = zip(left.as_chunks().0, right.as_chunks().0);
    zip(out.as_chunks_mut().0, groups).for_each(|(digits, (x, y))| *digits = group(x, y));
}

/// `out = a << count`, where `out` has `count / 30 + 1` digits more than `a`, which is not zero.
#[inline(always)]
pub fn shift_left(out: &mut [u32], a: &[u32], count: usize) {
    let (zeros, out) = out.split_at_mut(count / SHIFT as usize);
    let bits = (count % SHIFT as usize) as u32;
    if !zeros.is_empty() {
        zeros.fill(0);
    }
    out[0] = a[0] << bits & MASK;
    combine(&mut out[1..a.len()], a, &a[1..], |low, high| high << bits & MASK | low >> (SHIFT - bits));
    out[a.len()] = a[a.len() - 1] >> (SHIFT - bits);
}

/// `out = a >> count`, where `out` has `count / 30` digits fewer than `a`, and at least one.
#[inline(always)]
pub fn shift_right(out: &mut [u32], a: &[u32], count: usize) {
    let a = &a[count / SHIFT as usize..];
    let bits = (count % SHIFT as usize) as u32;
    out[a.len() - 1] = a[a.len() - 1] >> bits;
    combine(&mut out[..a.len() - 1], a, &a[1..], |low, high| low >> bits | high << (SHIFT - bits) & MASK);
}

/// Negates a rising series of limbs in two's complement if `negative`, and otherwise passes them on.
#[inline(always)]
fn complement_if(negative: bool) -> impl FnMut(u64) -> u64 {
    let (flip, mut carry) = if negative { (u64::MAX, 1) } else { (0, 0) };
    move |limb| {
        let sum = (limb ^ flip).wrapping_add(carry);
        carry &= u64::from(limb == 0);
        sum
    }
}

/// Fills `out` with the magnitude of a number in two's complement.
pub fn from_bytes(out: &mut [u32], bytes: &[u8], little_endian: bool, negative: bool) {
    let (sign, shift_in) = (if negative { u64::MAX } else { 0 }, |limb: u64, &byte: &u8| limb << 8 | u64::from(byte));
    if little_endian {
        let (words, rest) = bytes.as_chunks();
        let limbs = words.iter().map(|&word| u64::from_le_bytes(word)).chain([rest.iter().rfold(sign, shift_in)]);
        from_limbs(out, limbs.map(complement_if(negative)));
    } else {
        let (rest, words) = bytes.as_rchunks();
        let limbs = words.iter().rev().map(|&word| u64::from_be_bytes(word)).chain([rest.iter().fold(sign, shift_in)]);
        from_limbs(out, limbs.map(complement_if(negative)));
    }
}

/// Fills `out` with the low bytes of a number in two's complement.
pub fn to_bytes(out: &mut [u8], digits: &[u32], little_endian: bool, negative: bool) {
    let (mut limb, mut complement) = (to_limbs(digits), complement_if(negative));
    let (words, rest) = out.as_chunks_mut();
    words.iter_mut().for_each(|word| *word = complement(limb()).to_le_bytes());
    zip(rest, complement(limb()).to_le_bytes()).for_each(|(slot, byte)| *slot = byte);
    if !little_endian {
        out.reverse();
    }
}

/// Applies a bitwise `operation` to two magnitudes. `out` is as long as `short`, or else ends as `long` does.
#[inline(always)]
pub fn bitwise_unsigned(out: &mut [u32], long: &[u32], short: &[u32], operation: impl Fn(u64, u64) -> u64) {
    let (low, high) = out.split_at_mut(short.len());
    combine(low, long, short, |x, y| operation(x.into(), y.into()) as u32);
    if !high.is_empty() {
        copy_slice(high, &long[short.len()..]);
    }
}

/// Applies a bitwise `operation` to two signed numbers as if they were in two's complement.
/// `out` takes the low digits of the result's magnitude; returns whether it is negative.
#[inline(always)]
pub fn bitwise(out: &mut [u32], a: (bool, &[u32]), b: (bool, &[u32]), operation: impl Fn(u64, u64) -> u64) -> bool {
    let ((long_is_negative, long), (short_is_negative, short)) = if a.1.len() < b.1.len() { (b, a) } else { (a, b) };
    let operation = |x: u32, y: u32| operation(x.into(), y.into()) as u32;
    // Negating flips every digit and adds one, which reaches no further than the lowest digit that is not zero.
    let twos_complement = |negative: bool, digits: &[u32]| {
        if negative { (MASK, trailing_zeros(digits) / SHIFT as usize + 1) } else { (0, 0) }
    };
    let (long_flip, long_reach) = twos_complement(long_is_negative, long);
    let (short_flip, short_reach) = twos_complement(short_is_negative, short);
    let flip = operation(long_flip, short_flip);
    let digit_of = |digits: &[u32], index: usize, flip: u32, reach: usize| {
        ((digits.get(index).unwrap_or(&0) ^ flip) + u32::from(index < reach)) & MASK
    };
    // Past the reach of both carries, a loop without them uses vector instructions.
    let plain = long_reach.max(short_reach).min(short.len())..short.len();
    for index in (0..plain.start).chain(plain.end..out.len()) {
        let (x, y) = (digit_of(long, index, long_flip, long_reach), digit_of(short, index, short_flip, short_reach));
        out[index] = operation(x, y) ^ flip;
    }
    let uncarried = |x, y| operation(x ^ long_flip, y ^ short_flip) ^ flip;
    combine(&mut out[plain.clone()], &long[plain.start..], &short[plain.start..], uncarried);
    if flip != 0 {
        super::increment(out);
    }
    flip != 0
}

/// `(mantissa, exponent)` for [`compose`]: the top 64 bits, the lowest of them set if any bit below is.
#[inline]
pub fn leading_bits(digits: &[u32]) -> (u64, i64) {
    let dropped = bit_length(digits).saturating_sub(64);
    let top = to_u128(&digits[dropped / SHIFT as usize..]) >> (dropped % SHIFT as usize);
    (top as u64 | u64::from(trailing_zeros(digits) < dropped), dropped as i64)
}

/// The nearest double, or infinity.
pub fn to_f64(digits: &[u32]) -> f64 {
    let (mantissa, exponent) = leading_bits(digits);
    compose(mantissa, exponent)
}
