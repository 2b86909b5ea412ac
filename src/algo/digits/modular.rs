//! Modular powers and greatest common divisors of magnitudes.

use super::division::{Reciprocal, divide_limbs, divide_normalized};
use super::{SHIFT, Stop, bit_length, compare, limbs, poll, zeroed};
use std::mem::swap;

fn bit(digits: &[u32], index: usize) -> usize {
    (digits[index / SHIFT as usize] >> (index % SHIFT as usize) & 1) as usize
}

/// `base ** exponent % modulus`, where `base < modulus` and `modulus > 1`.
pub fn power_modulo_word(base: u64, exponent: &[u32], modulus: u64) -> u64 {
    let shift = modulus.leading_zeros();
    let reciprocal = Reciprocal::new(modulus << shift);
    let multiply = |a: u64, b: u64| {
        let (low, high) = (a << shift).carrying_mul(b, 0);
        reciprocal.divide(high, low).1 >> shift
    };
    // From the low bit up, the squarings need not wait for the multiplications.
    let (mut result, mut square) = (1, base);
    for index in 0..bit_length(exponent) {
        result = multiply(result, if bit(exponent, index) == 1 { square } else { 1 });
        square = multiply(square, square);
    }
    result
}

/// Multiplies residues that are padded to the length of the modulus.
struct Ring {
    /// Shifted up by `shift`, so that its top bit is set.
    modulus: Vec<u64>,
    shift: u32,
    product: Vec<u64>,
    quotient: Vec<u64>,
}

impl Ring {
    /// `a *= b`, or squares `a` if there is no `b`.
    fn multiply(&mut self, a: &mut [u64], b: Option<&[u64]>) -> Result<(), Stop> {
        limbs::multiply(&mut self.product, a, b.unwrap_or(a))?;
        limbs::shift_up(&mut self.product, self.shift);
        divide_normalized(&mut self.quotient, &mut self.product, &self.modulus)?;
        a.copy_from_slice(&self.product[..a.len()]);
        limbs::shift_down(a, self.shift);
        Ok(())
    }
}

/// `base ** exponent % modulus` by sliding windows, where `base < modulus` and `modulus > 1`.
pub fn power_modulo(base: &[u32], exponent: &[u32], modulus: &[u32]) -> Result<Vec<u32>, Stop> {
    let mut modulus = limbs::from_digits(modulus)?;
    let length = modulus.len();
    let shift = modulus[length - 1].leading_zeros();
    limbs::shift_up(&mut modulus, shift);
    let mut ring = Ring { modulus, shift, product: zeroed(2 * length)?, quotient: zeroed(length)? };

    let mut remaining = bit_length(exponent);
    let window = (remaining.max(1).ilog2() as usize).saturating_sub(3).clamp(1, 5);
    let mut odd_powers = zeroed(length << (window - 1))?;
    let mut result = zeroed(length)?;
    limbs::pack(&mut odd_powers[..length], base);
    limbs::pack(&mut result, base);
    ring.multiply(&mut result, None)?;
    for start in (length..odd_powers.len()).step_by(length) {
        odd_powers.copy_within(start - length..start, start);
        ring.multiply(&mut odd_powers[start..start + length], Some(&result))?;
    }

    limbs::pack(&mut result, &[1]);
    while remaining > 0 {
        poll()?;
        let lowest_set = (remaining.saturating_sub(window)..remaining).find(|&index| bit(exponent, index) == 1);
        let end = lowest_set.filter(|_| bit(exponent, remaining - 1) == 1).unwrap_or(remaining - 1);
        let mut power = 0;
        for index in (end..remaining).rev() {
            ring.multiply(&mut result, None)?;
            power = 2 * power + bit(exponent, index);
        }
        if power != 0 {
            ring.multiply(&mut result, Some(&odd_powers[power / 2 * length..][..length]))?;
        }
        remaining = end;
    }
    limbs::to_digits(&result)
}

/// Stein's binary algorithm, after one division that evens out the sizes.
pub fn gcd_words(a: u64, b: u64) -> u64 {
    let (mut a, mut b) = (a.min(b), a.max(b));
    b = b.checked_rem(a).unwrap_or(b);
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

/// The matrix of as many steps of Euclid's algorithm as the leading bits `x >= y` decide.
fn cofactors(mut x: i64, mut y: i64) -> [i64; 4] {
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        let other_remainder = i128::from(x + b) - i128::from(quotient) * i128::from(y + d);
        if !(0..i128::from(y + d)).contains(&other_remainder) {
            break;
        }
        [a, b, c, d] = [c, d, a - quotient * c, b - quotient * d];
        (x, y) = (y, x - quotient * y);
    }
    [a, b, c, d]
}

/// Lehmer's algorithm.
pub fn gcd(a: &[u32], b: &[u32]) -> Result<Vec<u32>, Stop> {
    let (mut large, mut small) = (limbs::from_digits(a)?, limbs::from_digits(b)?);
    if compare(&large, &small).is_lt() {
        swap(&mut large, &mut small);
    }
    while large.len() > 1 && !small.is_empty() {
        let length = large.len();
        if length >= limbs::POLL_CUTOFF {
            poll()?;
        }
        let leading = |number: &[u64]| {
            let limb = |index: usize| u128::from(number.get(index).copied().unwrap_or(0));
            ((limb(length - 1) << 64 | limb(length - 2)) << large[length - 1].leading_zeros() >> 66) as i64
        };
        let [a, b, c, d] = cofactors(leading(&large), leading(&small)).map(i128::from);
        if b == 0 {
            large = divide_limbs(&large, &small)?.1;
            swap(&mut large, &mut small);
            continue;
        }
        small.try_reserve(length - small.len())?;
        small.resize(length, 0);
        let (mut first, mut second) = (0, 0);
        for (x, y) in large.iter_mut().zip(&mut small) {
            first = (first >> 64) + a * i128::from(*x) + b * i128::from(*y);
            second = (second >> 64) + c * i128::from(*x) + d * i128::from(*y);
            (*x, *y) = (first as u64, second as u64);
        }
        limbs::trim(&mut large);
        limbs::trim(&mut small);
    }
    if let ([x], [y]) = (&mut large[..], &small[..]) {
        *x = gcd_words(*x, *y);
    }
    limbs::to_digits(&large)
}
