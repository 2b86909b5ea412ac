//! Magnitudes as little-endian 64-bit limbs: the working form for multiplication and all that rests on it.

use super::{MASK, SHIFT, Stop, bit_length, poll, trimmed, zeroed};
use std::iter::zip;

/// Below this many limbs, schoolbook multiplication beats Karatsuba's.
const KARATSUBA_CUTOFF: usize = 32;
/// Work on this many limbs is long enough to look for an interrupt first.
pub const POLL_CUTOFF: usize = 512;

pub fn length_for(digits: &[u32]) -> usize {
    bit_length(digits).div_ceil(64)
}

/// This many digits make a whole number of limbs. Within such a block, every shift is a constant.
const BLOCK_DIGITS: usize = 32;
const BLOCK_LIMBS: usize = BLOCK_DIGITS * SHIFT as usize / 64;

#[inline(always)]
fn limb_at(digits: &[u32], index: usize) -> u64 {
    let (first, skipped) = (index * 64 / SHIFT as usize, (index * 64 % SHIFT as usize) as u32);
    let digit = |offset: usize| digits.get(first + offset).map_or(0, |&digit| u64::from(digit));
    (digit(0) | digit(1) << SHIFT) >> skipped | (digit(2) | digit(3) << SHIFT) << (2 * SHIFT - skipped)
}

#[inline(always)]
fn digit_at(limbs: &[u64], index: usize) -> u32 {
    let (first, skipped) = (index * SHIFT as usize / 64, index * SHIFT as usize % 64);
    let limb = |offset: usize| limbs.get(first + offset).map_or(0, |&limb| u128::from(limb));
    ((limb(0) | limb(1) << 64) >> skipped) as u32 & MASK
}

/// Converts whole blocks, and gives what is left of both sides.
#[inline(always)]
fn repack<'a, 'b, From, To, const FROM: usize, const TO: usize>(
    out: &'a mut [To],
    input: &'b [From],
    at: impl Fn(&[From], usize) -> To,
) -> (&'a mut [To], &'b [From]) {
    let blocks = (input.len() / FROM).min(out.len() / TO);
    for (to, from) in zip(out.as_chunks_mut::<TO>().0, input.as_chunks::<FROM>().0) {
        *to = std::array::from_fn(|index| at(from, index));
    }
    (&mut out[blocks * TO..], &input[blocks * FROM..])
}

/// Gives the limbs of a magnitude one by one, and then zeros.
#[inline(always)]
pub fn to_limbs(digits: &[u32]) -> impl FnMut() -> u64 {
    let (mut digits, mut pending, mut count) = (digits.iter(), 0, 0);
    move || {
        let mut limb = std::mem::take(&mut pending);
        for &digit in digits.by_ref() {
            limb |= u64::from(digit) << count;
            count += SHIFT;
            if count >= 64 {
                count -= 64;
                pending = u64::from(digit) >> (SHIFT - count);
                break;
            }
        }
        limb
    }
}

/// Fills `out` with the low digits of a magnitude.
#[inline(always)]
pub fn from_limbs(out: &mut [u32], mut limbs: impl Iterator<Item = u64>) {
    let (mut pending, mut count) = (0, 0);
    for digit in out {
        if count >= SHIFT {
            (*digit, pending, count) = (pending as u32 & MASK, pending >> SHIFT, count - SHIFT);
        } else {
            let limb = limbs.next().unwrap_or(0);
            *digit = (pending | limb << count) as u32 & MASK;
            (pending, count) = (limb >> (SHIFT - count), count + 64 - SHIFT);
        }
    }
}

pub fn pack<'a>(out: &'a mut [u64], digits: &[u32]) -> &'a [u64] {
    let (rest, digits) = repack::<_, _, BLOCK_DIGITS, BLOCK_LIMBS>(out, digits, limb_at);
    rest.fill_with(to_limbs(digits));
    out
}

pub fn unpack(out: &mut [u32], limbs: &[u64]) {
    let (rest, limbs) = repack::<_, _, BLOCK_LIMBS, BLOCK_DIGITS>(out, limbs, digit_at);
    from_limbs(rest, limbs.iter().copied());
}

pub fn from_digits(digits: &[u32]) -> Result<Vec<u64>, Stop> {
    let mut limbs = zeroed(length_for(digits))?;
    pack(&mut limbs, digits);
    Ok(limbs)
}

pub fn to_digits(limbs: &[u64]) -> Result<Vec<u32>, Stop> {
    let mut digits = zeroed((limbs.len() * 64).div_ceil(SHIFT as usize))?;
    unpack(&mut digits, limbs);
    trim(&mut digits);
    Ok(digits)
}

pub fn trim<T: Default + PartialEq>(number: &mut Vec<T>) {
    number.truncate(trimmed(number).len());
}

/// Lends `length` zero limbs, from the stack if they are few.
#[inline(always)]
pub fn with_scratch<T>(length: usize, work: impl FnOnce(&mut [u64]) -> Result<T, Stop>) -> Result<T, Stop> {
    let (mut stack, mut heap) = ([0; 48], Vec::new());
    if length > stack.len() {
        heap = zeroed(length)?;
    }
    work(stack.get_mut(..length).unwrap_or(&mut heap))
}

#[inline(always)]
fn ripple(a: &mut [u64], b: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    let (low, high) = a.split_at_mut(b.len());
    let mut carry = false;
    // Blocks of four let the carry stay in the processor's flag.
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (low.as_chunks_mut::<4>(), b.as_chunks::<4>());
    let mut run = |xs: &mut [u64], ys: &[u64]| zip(xs, ys).for_each(|(x, &y)| (*x, carry) = step(*x, y, carry));
    zip(a_blocks, b_blocks).for_each(|(xs, ys)| run(xs, ys));
    run(a_rest, b_rest);
    for limb in high {
        if !carry {
            break;
        }
        (*limb, carry) = step(*limb, 0, true);
    }
    carry
}

/// `a += b`, returning the carry.
pub fn add_assign(a: &mut [u64], b: &[u64]) -> bool {
    ripple(a, b, u64::carrying_add)
}

/// `a -= b`, returning the borrow.
pub fn subtract_assign(a: &mut [u64], b: &[u64]) -> bool {
    ripple(a, b, u64::borrowing_sub)
}

/// `a = a * factor + carry`, returning the limb that overflows.
pub fn scale(a: &mut [u64], factor: u64, mut carry: u64) -> u64 {
    a.iter_mut().for_each(|limb| (*limb, carry) = limb.carrying_mul(factor, carry));
    carry
}

/// `a += b * factor` over the length of `b`, returning the limb that overflows.
#[inline]
fn add_multiple(a: &mut [u64], b: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    zip(a, b).for_each(|(x, y)| (*x, carry) = y.carrying_mul_add(factor, *x, carry));
    carry
}

/// `a -= b * factor` over the length of `b`, returning the limb still owed.
#[inline]
pub fn subtract_multiple(a: &mut [u64], b: &[u64], factor: u64) -> u64 {
    // a - p is the complement of (complement of a) + p, which needs one carry chain in place of two.
    zip(a, b).fold(0, |carry, (x, y)| {
        let (low, high) = y.carrying_mul_add(factor, !*x, carry);
        *x = !low;
        high
    })
}

fn schoolbook(out: &mut [u64], a: &[u64], b: &[u64]) {
    out[..a.len()].fill(0);
    for (row, &factor) in b.iter().enumerate() {
        out[row + a.len()] = add_multiple(&mut out[row..], a, factor);
    }
}

/// Squares with half the products: those off the diagonal come in equal pairs.
fn schoolbook_square(out: &mut [u64], a: &[u64]) {
    out.fill(0);
    for (row, &factor) in a.iter().enumerate() {
        out[row + a.len()] = add_multiple(&mut out[2 * row + 1..], &a[row + 1..], factor);
    }
    let mut carry = 0;
    for (pair, &limb) in zip(out.as_chunks_mut::<2>().0, a) {
        let (low, high) = limb.carrying_mul(limb, 0);
        for (slot, half) in zip(pair, [low, high]) {
            let sum = 2 * u128::from(*slot) + u128::from(half) + carry;
            (*slot, carry) = (sum as u64, sum >> 64);
        }
    }
}

/// `out = |low - high|`, returning whether `high` is the greater.
fn distance(out: &mut [u64], low: &[u64], high: &[u64]) -> bool {
    let swapped = super::compare(trimmed(low), trimmed(high)).is_lt();
    let (greater, lesser) = if swapped { (high, low) } else { (low, high) };
    out[..greater.len()].copy_from_slice(greater);
    out[greater.len()..].fill(0);
    subtract_assign(out, lesser);
    swapped
}

fn karatsuba(out: &mut [u64], a: &[u64], b: &[u64], scratch: &mut [u64]) -> Result<(), Stop> {
    let (a, b) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let squaring = std::ptr::eq(a, b);
    if b.len() < KARATSUBA_CUTOFF {
        if squaring && a.len() > 4 {
            schoolbook_square(out, a)
        } else {
            schoolbook(out, a, b)
        }
        return Ok(());
    }
    if b.len() >= POLL_CUTOFF {
        poll()?;
    }
    let half = a.len().div_ceil(2);
    if b.len() <= half {
        // Lopsided: cut `a` into pieces the size of `b`.
        let (partial, scratch) = scratch.split_at_mut(2 * b.len());
        out.fill(0);
        for (index, piece) in a.chunks(b.len()).enumerate() {
            let partial = &mut partial[..piece.len() + b.len()];
            karatsuba(partial, piece, b, scratch)?;
            add_assign(&mut out[index * b.len()..], partial);
        }
        return Ok(());
    }
    // The middle term a0 b1 + a1 b0 is a0 b0 + a1 b1 - (a0 - a1)(b0 - b1).
    let ((a0, a1), (b0, b1)) = (a.split_at(half), b.split_at(half));
    let (cross, scratch) = scratch.split_at_mut(2 * half);
    let (a_gap, b_gap) = out[..2 * half].split_at_mut(half);
    let a_swapped = distance(a_gap, a0, a1);
    let cross_is_negative = !squaring && a_swapped != distance(b_gap, b0, b1);
    karatsuba(cross, a_gap, if squaring { a_gap } else { b_gap }, scratch)?;
    let (low, high) = out.split_at_mut(2 * half);
    karatsuba(low, a0, b0, scratch)?;
    karatsuba(high, a1, b1, scratch)?;

    let middle = &mut scratch[..=2 * half];
    middle[..2 * half].copy_from_slice(low);
    middle[2 * half] = 0;
    add_assign(middle, high);
    _ = if cross_is_negative { add_assign(middle, cross) } else { subtract_assign(middle, cross) };
    add_assign(&mut out[half..], trimmed(middle));
    Ok(())
}

/// `out = a * b`, where `out` is as long as both together.
pub fn multiply(out: &mut [u64], a: &[u64], b: &[u64]) -> Result<(), Stop> {
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    if shorter < KARATSUBA_CUTOFF {
        return karatsuba(out, a, b, &mut []);
    }
    karatsuba(out, a, b, &mut zeroed(2 * longer.min(2 * shorter) + 256)?)
}

/// `a * b`, trimmed.
pub fn product(a: &[u64], b: &[u64]) -> Result<Vec<u64>, Stop> {
    let mut out = zeroed(a.len() + b.len())?;
    multiply(&mut out, a, b)?;
    trim(&mut out);
    Ok(out)
}

/// `a <<= bits` for fewer than 64 bits; the caller leaves room.
pub fn shift_up(a: &mut [u64], bits: u32) {
    let mut below = 0;
    for limb in a {
        (*limb, below) = (*limb << bits | below >> 1 >> (63 - bits), *limb);
    }
}

/// `a >>= bits` for fewer than 64 bits.
pub fn shift_down(a: &mut [u64], bits: u32) {
    let mut above = 0;
    for limb in a.iter_mut().rev() {
        (*limb, above) = (*limb >> bits | above << 1 << (63 - bits), *limb);
    }
}
