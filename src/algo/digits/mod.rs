//! Arithmetic on magnitudes held as little-endian 30-bit digits (the digit loops of Objects/longobject.c).
//!
//! Inputs have no leading zero digit. Results fill a slice of the caller's, and may have some.
//! Linear work is done on the digits in place; anything heavier is repacked into 64-bit [`limbs`], where one
//! machine multiplication does the work of four and a half.

mod bits;
mod division;
mod limbs;
mod modular;
mod radix;
#[cfg(test)]
pub(crate) mod tests;

pub use bits::*;
pub use division::{divide, divide_by_word, ratio, short_quotient};
pub use modular::{gcd, gcd_words, power_modulo, power_modulo_word};
pub use radix::*;

use std::cmp::Ordering;
use std::collections::TryReserveError;
use std::iter::zip;
use std::sync::OnceLock;

pub const SHIFT: u32 = 30;
pub const MASK: u32 = (1 << SHIFT) - 1;

/// Why a long computation gave up.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfMemory,
    Interrupted,
}

impl From<TryReserveError> for Stop {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Asked now and then during long computations whether to give up, so that Ctrl-C works.
pub static INTERRUPT_CHECK: OnceLock<fn() -> bool> = OnceLock::new();

fn poll() -> Result<(), Stop> {
    if INTERRUPT_CHECK.get().is_some_and(|interrupted| interrupted()) { Err(Stop::Interrupted) } else { Ok(()) }
}

fn zeroed<T: Copy + Default>(length: usize) -> Result<Vec<T>, Stop> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(length)?;
    buffer.resize(length, T::default());
    Ok(buffer)
}

/// `number` without its leading zeros.
#[inline]
pub fn trimmed<T: Default + PartialEq>(number: &[T]) -> &[T] {
    &number[..number.iter().rposition(|part| *part != T::default()).map_or(0, |top| top + 1)]
}

#[inline]
pub fn compare<T: Ord>(a: &[T], b: &[T]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| highest_difference(a, b).map_or(Ordering::Equal, |top| a[top].cmp(&b[top])))
}

/// The last place where two numbers of one length differ.
#[inline(always)]
pub fn highest_difference<T: Eq>(a: &[T], b: &[T]) -> Option<usize> {
    let (b, mut length) = (&b[..a.len()], a.len());
    while length >= 8 && a[length - 8..length] == b[length - 8..length] {
        length -= 8;
    }
    (0..length).rfind(|&index| a[index] != b[index])
}

/// The value of two digits.
#[inline(always)]
fn joined([low, high]: [u32; 2]) -> u64 {
    u64::from(low) | u64::from(high) << SHIFT
}

/// The two low digits of a word.
#[inline(always)]
pub fn split(word: u64) -> [u32; 2] {
    [word as u32 & MASK, (word >> SHIFT) as u32 & MASK]
}

/// The value of the two lowest digits.
#[inline(always)]
pub fn low_word(digits: &[u32]) -> u64 {
    match *digits {
        [] => 0,
        [only] => only.into(),
        [low, high, ..] => joined([low, high]),
    }
}

/// The value of the four lowest digits.
#[inline(always)]
pub fn to_u128(digits: &[u32]) -> u128 {
    u128::from(low_word(digits)) | u128::from(digits.get(2..).map_or(0, low_word)) << (2 * SHIFT)
}

/// Fills `out` with the low digits of `value`.
#[inline]
pub fn from_u128(out: &mut [u32], mut value: u128) {
    for digit in out {
        *digit = value as u32 & MASK;
        value >>= SHIFT;
    }
}

/// A factor of up to this many digits is not worth repacking into limbs.
const REPACKING_CUTOFF: usize = 10;
/// Fewer digits than this are not worth a vector loop.
pub const VECTOR_WORTHY: usize = 16;

/// Stores the low bits of a signed `sum + carry`, and returns the rest.
#[inline(always)]
fn settle(digit: &mut u32, sum: u32, carry: i32) -> i32 {
    let sum = sum.wrapping_add_signed(carry);
    *digit = sum & MASK;
    sum as i32 >> SHIFT
}

/// Fills `out`, as long as `a`, with `a` plus or minus the no longer `b`, and returns the carry: 1, 0 or -1.
///
/// Each digit takes its carry from its neighbours' sum alone, which frees the loop to use vector instructions.
/// A carry that travels further is rare, and leaves a digit out of range for a second pass to mend.
#[inline(always)]
fn combine(out: &mut [u32], a: &[u32], b: &[u32], operation: impl Fn(u32, u32) -> u32) -> i32 {
    let shared = b.len();
    let (low, high) = out.split_at_mut(shared);
    let mut carry = if shared < VECTOR_WORTHY {
        zip(low, zip(a, b)).fold(0, |carry, (digit, (&x, &y))| settle(digit, operation(x, y), carry))
    } else {
        let a = &a[..shared];
        let carry_from = |index: usize| operation(a[index], b[index]) as i32 >> SHIFT;
        low[0] = operation(a[0], b[0]) & MASK;
        let mut seen = 0;
        for index in 1..shared {
            low[index] = (operation(a[index], b[index]) & MASK).wrapping_add_signed(carry_from(index - 1));
            seen |= low[index];
        }
        let late = if seen > MASK { low.iter_mut().fold(0, |carry, digit| settle(digit, *digit, carry)) } else { 0 };
        carry_from(shared - 1) + late
    };
    let mut done = 0;
    while done < high.len() && (carry != 0 || high.len() < VECTOR_WORTHY) {
        carry = settle(&mut high[done], a[shared + done], carry);
        done += 1;
    }
    if done < high.len() {
        high[done..].copy_from_slice(&a[shared + done..]);
    }
    carry
}

/// `out = a + b`, where `out` is one digit longer than `a`, and `b` no longer than `a`.
#[inline(always)]
pub fn add(out: &mut [u32], a: &[u32], b: &[u32]) {
    out[a.len()] = combine(&mut out[..a.len()], a, b, u32::wrapping_add) as u32;
}

/// `out = a - b`, where `a >= b` and `out` is as long as `a`.
#[inline(always)]
pub fn subtract(out: &mut [u32], a: &[u32], b: &[u32]) {
    combine(out, a, b, u32::wrapping_sub);
}

/// Adds one in place; the caller leaves room for the carry.
pub fn increment(number: &mut [u32]) {
    for digit in number {
        *digit = (*digit + 1) & MASK;
        if *digit != 0 {
            break;
        }
    }
}

/// `out = a * factor` for an `a` that is not zero, in loops that use vector instructions as [`add`] does.
#[inline(always)]
pub fn multiply_by_digit(out: &mut [u32], a: &[u32], factor: u32) {
    let product = |digit: u32| u64::from(digit) * u64::from(factor);
    let (low, high) = (|digit| product(digit) as u32 & MASK, |digit| (product(digit) >> SHIFT) as u32);
    let out = &mut out[..=a.len()];
    // Each column's sum waits one place too high, so that the second pass reads only ahead of where it writes.
    (out[0], out[1]) = (0, low(a[0]));
    zip(&mut out[2..], zip(&a[1..], a)).for_each(|(sum, (&digit, &below))| *sum = low(digit) + high(below));
    let mut seen = 0;
    for index in 0..a.len() {
        out[index] = (out[index + 1] & MASK) + (out[index] >> SHIFT);
        seen |= out[index];
    }
    out[a.len()] = high(a[a.len() - 1]) + (out[a.len()] >> SHIFT);
    if seen > MASK {
        out.iter_mut().fold(0, |carry, digit| settle(digit, *digit, carry));
    }
}

/// `out = a * factor`, two digits at a step. To `ACCUMULATE` adds the first `a.len()` digits that `out` held.
#[inline(always)]
fn multiply_by_word<const ACCUMULATE: bool>(out: &mut [u32], a: &[u32], factor: u64) {
    let (pairs, odd) = a.as_chunks::<2>();
    let (low, high) = out.split_at_mut(2 * pairs.len());
    // Scaled so that the two halves of the machine product are the next carry and sixty bits of result.
    let scaled = u128::from(factor << 4);
    let mut carry = 0;
    for (slot, &pair) in zip(low.as_chunks_mut::<2>().0, pairs) {
        let product = u128::from(joined(pair)) * scaled;
        let sum = (product as u64 >> 4) + if ACCUMULATE { joined(*slot) } else { 0 } + carry;
        *slot = split(sum);
        carry = (product >> 64) as u64 + (sum >> (2 * SHIFT));
    }
    let held = if ACCUMULATE { to_u128(&high[..odd.len()]) } else { 0 };
    from_u128(high, to_u128(odd) * u128::from(factor) + u128::from(carry) + held);
}

/// `out = a * b`, where `out` is as long as both together.
pub fn multiply(out: &mut [u32], a: &[u32], b: &[u32]) -> Result<(), Stop> {
    let (a, b) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if b.len() <= REPACKING_CUTOFF {
        let (first, rest) = b.split_at(b.len().min(2));
        multiply_by_word::<false>(&mut out[..a.len() + first.len()], a, to_u128(first) as u64);
        for (place, row) in zip((2..).step_by(2), rest.chunks(2)) {
            multiply_by_word::<true>(&mut out[place..][..a.len() + row.len()], a, to_u128(row) as u64);
        }
    } else {
        let (a_length, b_length) = (limbs::length_for(a), limbs::length_for(b));
        limbs::with_scratch(2 * (a_length + b_length), |scratch| {
            let (operands, product) = scratch.split_at_mut(a_length + b_length);
            let (x, y) = operands.split_at_mut(a_length);
            let x = limbs::pack(x, a);
            limbs::multiply(product, x, if std::ptr::eq(a, b) { x } else { limbs::pack(y, b) })?;
            limbs::unpack(out, product);
            Ok(())
        })?;
    }
    Ok(())
}

/// `base` to the power `exponent`, which is not zero.
pub fn power(base: &[u32], exponent: u64) -> Result<Vec<u32>, Stop> {
    let base = limbs::from_digits(base)?;
    let mut result = limbs::product(&base, &[1])?;
    for bit in (0..exponent.ilog2()).rev() {
        result = limbs::product(&result, &result)?;
        if exponent >> bit & 1 == 1 {
            result = limbs::product(&result, &base)?;
        }
    }
    limbs::to_digits(&result)
}
