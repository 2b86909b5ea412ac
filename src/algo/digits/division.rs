//! Division of magnitudes: by a word, by Knuth's algorithm D, and by divide and conquer.

use super::limbs::{self, add_assign, subtract_assign};
use super::{
    MASK, SHIFT, Stop, bit_length, compare, from_u128, leading_bits, settle, shift_left, to_u128, trimmed, zeroed,
};
use crate::algo::float_bits::compose;
use std::iter::zip;

/// Below this many limbs of quotient or divisor, algorithm D beats recursion.
const RECURSION_CUTOFF: usize = 48;

/// A one-word divisor with its top bit set, and its inverse: Möller and Granlund's division by multiplying.
#[derive(Clone, Copy)]
pub(super) struct Reciprocal {
    divisor: u64,
    inverse: u64,
}

impl Reciprocal {
    pub const fn new(divisor: u64) -> Self {
        Self { divisor, inverse: (((!divisor as u128) << 64 | u64::MAX as u128) / divisor as u128) as u64 }
    }

    /// The quotient and remainder of two words, where `high` is less than the divisor.
    #[inline(always)]
    pub fn divide(self, high: u64, low: u64) -> (u64, u64) {
        let estimate = u128::from(self.inverse) * u128::from(high) + (u128::from(high) << 64 | u128::from(low));
        let mut quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let mut remainder = low.wrapping_sub(quotient.wrapping_mul(self.divisor));
        let over = remainder > estimate as u64;
        quotient = quotient.wrapping_sub(over.into());
        remainder = std::hint::select_unpredictable(over, remainder.wrapping_add(self.divisor), remainder);
        if remainder >= self.divisor {
            std::hint::cold_path();
            return (quotient + 1, remainder - self.divisor);
        }
        (quotient, remainder)
    }
}

/// Returns `a % divisor`, and fills `quotient`, which is as long as `a` or, if not wanted, empty.
pub fn divide_by_word(quotient: &mut [u32], a: &[u32], divisor: u64) -> u64 {
    let (pairs, odd) = a.as_chunks::<2>();
    let top = to_u128(odd) as u64;
    if let Some(digit) = quotient.get_mut(2 * pairs.len()) {
        *digit = (top / divisor) as u32;
    }
    let shift = divisor.leading_zeros();
    let reciprocal = Reciprocal::new(divisor << shift);
    let slots = quotient.as_chunks_mut::<2>().0;
    let mut remainder = (top % divisor) << shift;
    for (index, pair) in pairs.iter().enumerate().rev() {
        let dividend = (u128::from(remainder) << (2 * SHIFT)) + (u128::from(to_u128(pair) as u64) << shift);
        let part;
        (part, remainder) = reciprocal.divide((dividend >> 64) as u64, dividend as u64);
        if let Some(slot) = slots.get_mut(index) {
            *slot = [part as u32 & MASK, (part >> SHIFT) as u32];
        }
    }
    remainder >> shift
}

/// `a / b` from the leading digits alone, when the quotient is short, and whether they settle it. If not, it may be
/// one too high.
#[inline(always)]
fn estimate_quotient(a: &[u32], b: &[u32]) -> Option<(u128, bool)> {
    let skipped = a.len().saturating_sub(4);
    if b.len() < skipped + 2 || b.len() > a.len() {
        return None;
    }
    let (a_top, b_top) = (to_u128(&a[skipped..]), to_u128(&b[skipped..]));
    let quotient = a_top / b_top;
    // The digits left out make the divisor less than one greater.
    (quotient <= b_top).then_some((quotient, a_top - quotient * b_top >= quotient))
}

/// `a / b`, when the quotient is short and the leading digits settle it.
pub fn short_quotient(a: &[u32], b: &[u32]) -> Option<u128> {
    estimate_quotient(a, b).and_then(|(quotient, is_settled)| is_settled.then_some(quotient))
}

/// Fills `remainder`, which is as long as `b`, and returns the quotient, which is `estimate` or one less.
fn settle_estimate(remainder: &mut [u32], a: &[u32], b: &[u32], estimate: u64) -> u64 {
    let carry = zip(&mut *remainder, zip(a, b)).fold(0, |carry, (digit, (&x, &y))| {
        let sum = carry + i128::from(x) - (u128::from(estimate) * u128::from(y)) as i128;
        *digit = sum as u32 & MASK;
        sum >> SHIFT
    });
    if carry + to_u128(&a[b.len()..]) as i128 >= 0 {
        return estimate;
    }
    zip(remainder, b).fold(0, |carry, (digit, &y)| settle(digit, *digit + y, carry));
    estimate - 1
}

fn knuth_divide(quotient: &mut [u64], dividend: &mut [u64], divisor: &[u64]) -> bool {
    let length = divisor.len();
    let leading = &mut dividend[quotient.len()..];
    let overflow = compare(leading, divisor).is_ge();
    if overflow {
        subtract_assign(leading, divisor);
    }
    let top = divisor[length - 1];
    let reciprocal = Reciprocal::new(top);
    for (index, slot) in quotient.iter_mut().enumerate().rev() {
        let mut high = dividend[index + length];
        let window = &mut dividend[index..index + length];
        let mut guess = u64::MAX;
        if high < top {
            let rest;
            (guess, rest) = reciprocal.divide(high, window[length - 1]);
            if let Some(next) = length.checked_sub(2) {
                let available = u128::from(rest) << 64 | u128::from(window[next]);
                guess -= u64::from(u128::from(guess) * u128::from(divisor[next]) > available);
            }
        }
        high = high.wrapping_sub(limbs::subtract_multiple(window, divisor, guess));
        while high != 0 {
            guess -= 1;
            high = high.wrapping_add(add_assign(window, divisor).into());
        }
        *slot = guess;
    }
    overflow
}

/// Divides by a `divisor` whose top bit is set, leaving the remainder in the low limbs of `dividend`, which is as
/// long as `quotient` and `divisor` together. Returns the one bit by which the quotient may overflow.
pub(super) fn divide_normalized(quotient: &mut [u64], dividend: &mut [u64], divisor: &[u64]) -> Result<bool, Stop> {
    let (wanted, length) = (quotient.len(), divisor.len());
    if wanted.min(length) < RECURSION_CUTOFF {
        return Ok(knuth_divide(quotient, dividend, divisor));
    }
    if wanted >= length {
        let half = wanted / 2;
        let overflow = divide_normalized(&mut quotient[half..], &mut dividend[half..], divisor)?;
        divide_normalized(&mut quotient[..half], &mut dividend[..half + length], divisor)?;
        return Ok(overflow);
    }
    // Divide by the divisor's leading limbs, then pay for those ignored; the guess is at most a little too high.
    let (ignored, leading) = divisor.split_at(length - wanted);
    let mut overflow = divide_normalized(quotient, &mut dividend[ignored.len()..], leading)?;
    let remainder = &mut dividend[..length];
    let mut owed = u32::from(subtract_assign(remainder, &limbs::product(quotient, ignored)?));
    if overflow {
        owed += u32::from(subtract_assign(&mut remainder[wanted..], ignored));
    }
    while owed > 0 {
        overflow &= !subtract_assign(quotient, &[1]);
        owed -= u32::from(add_assign(remainder, divisor));
    }
    Ok(overflow)
}

/// Divides in place by any trimmed `divisor`, which is left shifted. The top limb of `dividend` is zero.
#[inline(always)]
fn divide_in_place(quotient: &mut [u64], dividend: &mut [u64], divisor: &mut [u64]) -> Result<(), Stop> {
    let shift = divisor[divisor.len() - 1].leading_zeros();
    limbs::shift_up(divisor, shift);
    limbs::shift_up(dividend, shift);
    divide_normalized(quotient, dividend, divisor)?;
    limbs::shift_down(&mut dividend[..divisor.len()], shift);
    Ok(())
}

/// The trimmed quotient and remainder of trimmed limbs.
pub(super) fn divide_limbs(a: &[u64], b: &[u64]) -> Result<(Vec<u64>, Vec<u64>), Stop> {
    let (mut remainder, mut divisor) = (zeroed(a.len().max(b.len()) + 1)?, zeroed(b.len())?);
    remainder[..a.len()].copy_from_slice(a);
    divisor.copy_from_slice(b);
    let mut quotient = zeroed(remainder.len() - b.len())?;
    divide_in_place(&mut quotient, &mut remainder, &mut divisor)?;
    remainder.truncate(b.len());
    limbs::trim(&mut quotient);
    limbs::trim(&mut remainder);
    Ok((quotient, remainder))
}

/// Fills `quotient` and `remainder` with the low digits of `a / b` and `a % b`, where `a >= b > 0`.
/// Pass an empty slice for one that is not wanted.
pub fn divide(quotient: &mut [u32], remainder: &mut [u32], a: &[u32], b: &[u32]) -> Result<(), Stop> {
    if let Some(remainder) = remainder.get_mut(..b.len())
        && let Some((estimate, _)) = estimate_quotient(a, b)
    {
        // It is no more than the square root of four digits.
        from_u128(quotient, settle_estimate(remainder, a, b, estimate as u64).into());
        return Ok(());
    }
    let (a_length, b_length) = (limbs::length_for(a) + 1, limbs::length_for(b));
    limbs::with_scratch(2 * a_length, |scratch| {
        let (dividend, rest) = scratch.split_at_mut(a_length);
        let (divisor, result) = rest.split_at_mut(b_length);
        limbs::pack(dividend, a);
        limbs::pack(divisor, b);
        divide_in_place(result, dividend, divisor)?;
        limbs::unpack(quotient, result);
        limbs::unpack(remainder, &dividend[..b_length]);
        Ok(())
    })
}

/// [`ratio`] from the leading 64 bits of each, unless it is too close to halfway between two doubles to tell.
fn estimate_ratio(a: &[u32], b: &[u32]) -> Option<f64> {
    // Cutting each operand moves a 63-bit quotient by at most one, and so does dropping the remainder.
    const MARGIN: u64 = 4;
    let normalized = |digits| {
        let (top, exponent) = leading_bits(digits);
        (u128::from(top << top.leading_zeros()), exponent - i64::from(top.leading_zeros()))
    };
    let ((a_top, a_exponent), (b_top, b_exponent)) = (normalized(a), normalized(b));
    let (quotient, exponent) = (((a_top << 62) / b_top) as u64, a_exponent - b_exponent - 62);
    Some(compose(quotient - MARGIN, exponent)).filter(|&low| low == compose(quotient + MARGIN, exponent))
}

/// The double nearest to `a / b`, or infinity, where neither is zero.
pub fn ratio(a: &[u32], b: &[u32]) -> Result<f64, Stop> {
    if let Some(estimate) = estimate_ratio(a, b) {
        return Ok(estimate);
    }
    // Scale so that the quotient has 59 or 60 bits.
    let exponent = bit_length(a) as i64 - bit_length(b) as i64 - 59;
    let (a_shift, b_shift) = ((-exponent).max(0) as usize, exponent.max(0) as usize);
    let (a_length, b_length) = (a.len() + a_shift / SHIFT as usize + 1, b.len() + b_shift / SHIFT as usize + 1);
    let (mut few, needed) = ([0; 48], a_length + 2 * b_length);
    let scratch = if needed <= few.len() { &mut few[..needed] } else { &mut zeroed(needed)?[..] };
    let (dividend, rest) = scratch.split_at_mut(a_length);
    let (divisor, remainder) = rest.split_at_mut(b_length);
    shift_left(dividend, a, a_shift);
    shift_left(divisor, b, b_shift);
    let mut quotient = [0; 2];
    divide(&mut quotient, remainder, trimmed(dividend), trimmed(divisor))?;
    Ok(compose(to_u128(&quotient) as u64 | u64::from(!trimmed(remainder).is_empty()), exponent))
}
