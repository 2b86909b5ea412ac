//! Magnitudes as strings of bits: shifts, two's complement, regrouping and conversion to floats.

use super::{MASK, SHIFT, to_u128};
use crate::algo::float_bits::compose;
use std::iter::{from_fn, repeat, zip};

#[inline]
pub fn bit_length(digits: &[u32]) -> usize {
    digits.last().map_or(0, |top| digits.len() * SHIFT as usize + 2 - top.leading_zeros() as usize)
}

/// The number of zero bits below the lowest one; zero for zero.
pub fn trailing_zeros(digits: &[u32]) -> usize {
    let lowest = digits.iter().position(|&digit| digit != 0);
    lowest.map_or(0, |index| index * SHIFT as usize + digits[index].trailing_zeros() as usize)
}

/// Reads little-endian groups of `from` bits as groups of `to` bits, followed by zeros without end.
#[inline(always)]
pub fn regroup(mut groups: impl Iterator<Item = u64>, from: u32, to: u32) -> impl Iterator<Item = u64> {
    let (mut pending, mut count) = (0u128, 0);
    from_fn(move || {
        while count < to {
            pending |= u128::from(groups.next().unwrap_or(0)) << (count & 63);
            count += from;
        }
        let group = pending as u64 & u64::MAX >> (64 - to);
        pending >>= to;
        count -= to;
        Some(group)
    })
}

/// The digits of a magnitude in groups of `bits` bits.
#[inline(always)]
pub fn to_groups(digits: &[u32], bits: u32) -> impl Iterator<Item = u64> {
    regroup(digits.iter().map(|&digit| digit.into()), SHIFT, bits)
}

/// Fills `out` from little-endian groups of `bits` bits.
#[inline(always)]
pub fn from_groups(out: &mut [u32], groups: impl Iterator<Item = u64>, bits: u32) {
    zip(out, regroup(groups, bits, SHIFT)).for_each(|(digit, group)| *digit = group as u32);
}

/// `out = a << count`, where `out` has `count / 30 + 1` digits more than `a`, which is not zero.
pub fn shift_left(out: &mut [u32], a: &[u32], count: usize) {
    let (zeros, out) = out.split_at_mut(count / SHIFT as usize);
    let bits = (count % SHIFT as usize) as u32;
    zeros.fill(0);
    out[0] = a[0] << bits & MASK;
    for (digit, (low, high)) in zip(&mut out[1..], zip(a, &a[1..])) {
        *digit = high << bits & MASK | low >> (SHIFT - bits);
    }
    out[a.len()] = a[a.len() - 1] >> (SHIFT - bits);
}

/// `out = a >> count`, where `out` has `count / 30` digits fewer than `a`, and at least one.
pub fn shift_right(out: &mut [u32], a: &[u32], count: usize) {
    let a = &a[count / SHIFT as usize..];
    let bits = (count % SHIFT as usize) as u32;
    out[a.len() - 1] = a[a.len() - 1] >> bits;
    for (digit, (low, high)) in zip(out, zip(a, &a[1..])) {
        *digit = low >> bits | high << (SHIFT - bits) & MASK;
    }
}

/// Negates groups of `bits` bits in two's complement if `negative`, and otherwise passes them on.
#[inline(always)]
pub fn complement_if(negative: bool, groups: impl Iterator<Item = u64>, bits: u32) -> impl Iterator<Item = u64> {
    let mask = (1 << bits) - 1;
    let (flip, mut carry) = if negative { (mask, 1) } else { (0, 0) };
    groups.map(move |group| {
        let sum = (group ^ flip) + carry;
        carry = sum >> bits;
        sum & mask
    })
}

/// Applies a bitwise `operation` to two signed numbers as if they were in two's complement.
/// `out` takes the low digits of the result's magnitude; returns whether it is negative.
#[inline(always)]
pub fn bitwise(out: &mut [u32], a: (bool, &[u32]), b: (bool, &[u32]), operation: impl Fn(u64, u64) -> u64) -> bool {
    fn extended((negative, digits): (bool, &[u32])) -> impl Iterator<Item = u64> {
        complement_if(negative, digits.iter().map(|&digit| digit.into()).chain(repeat(0)), SHIFT)
    }
    if !a.0 && !b.0 {
        let (long, short) = if a.1.len() < b.1.len() { (b.1, a.1) } else { (a.1, b.1) };
        let (low, high) = out.split_at_mut(short.len());
        zip(low, zip(long, short)).for_each(|(digit, (&x, &y))| *digit = operation(x.into(), y.into()) as u32);
        zip(high, &long[short.len()..]).for_each(|(digit, &x)| *digit = operation(x.into(), 0) as u32);
        return false;
    }
    let negative = operation(a.0.into(), b.0.into()) == 1;
    let combined = zip(extended(a), extended(b)).map(|(x, y)| operation(x, y));
    zip(out, complement_if(negative, combined, SHIFT)).for_each(|(digit, group)| *digit = group as u32);
    negative
}

/// `(mantissa, exponent)` for [`compose`]: the top 64 bits, the lowest of them set if any bit below is.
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
