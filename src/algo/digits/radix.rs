//! Magnitudes to and from text, by divide and conquer where the radix is not a power of two.

use super::division::{Reciprocal, divide_limbs};
use super::{SHIFT, Stop, bit_length, from_groups, limbs, to_groups, trimmed, zeroed};
use std::iter::zip;

/// Up to this many limbs, converting a word at a time beats splitting the number.
const SPLIT_CUTOFF: usize = 32;
/// The most decimal digits that always fit in a limb.
const DECIMALS_PER_LIMB: usize = 19;
const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
const DECIMAL_LIMB: u64 = 10u64.pow(DECIMALS_PER_LIMB as u32);

/// The value of an ASCII digit in radixes up to 36; 37 for any other byte.
#[inline]
pub const fn digit_value(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => byte - b'0',
        b'a'..=b'z' | b'A'..=b'Z' => (byte | 0x20) - b'a' + 10,
        _ => 37,
    }
}

/// Writes `value` in decimal at the end of `out`, which has room, and returns where it starts.
#[inline]
pub fn write_decimal(out: &mut [u8], mut value: u64) -> usize {
    static PAIRS: [[u8; 2]; 100] = {
        let (mut pairs, mut index) = ([[0; 2]; 100], 0);
        while index < 100 {
            pairs[index as usize] = [b'0' + index / 10, b'0' + index % 10];
            index += 1;
        }
        pairs
    };
    let mut start = out.len();
    while value >= 10 {
        start -= 2;
        out[start..start + 2].copy_from_slice(&PAIRS[(value % 100) as usize]);
        value /= 100;
    }
    if value > 0 || start == out.len() {
        start -= 1;
        out[start] = b'0' + value as u8;
    }
    start
}

/// [`write_decimal`] for a radix of up to 16 whose digits have `bits` bits.
#[inline]
pub fn write_bit_groups(out: &mut [u8], mut value: u64, bits: u32) -> usize {
    let mut start = out.len();
    while value > 0 || start == out.len() {
        start -= 1;
        out[start] = HEX_DIGITS[value as usize & ((1 << bits) - 1) & 15];
        value >>= bits;
    }
    start
}

/// `base ** (2 ** k)` for each `k` with `2 ** k < words`; none if that many words are not worth splitting.
fn repeated_squares(base: u64, words: usize) -> Result<Vec<Vec<u64>>, Stop> {
    if words <= SPLIT_CUTOFF {
        return Ok(Vec::new());
    }
    let mut squares = vec![vec![base]];
    while 1 << squares.len() < words {
        let last = &squares[squares.len() - 1];
        squares.push(limbs::product(last, last)?);
    }
    Ok(squares)
}

/// Writes `number` at the end of `out`, which is full of `0` and a whole number of words long.
fn fill_decimal(out: &mut [u8], mut number: Vec<u64>, squares: &[Vec<u64>]) -> Result<(), Stop> {
    let words = out.len() / DECIMALS_PER_LIMB;
    if words > SPLIT_CUTOFF {
        let level = (words - 1).ilog2() as usize;
        let (high, low) = divide_limbs(&number, &squares[level])?;
        let (left, right) = out.split_at_mut(out.len() - (DECIMALS_PER_LIMB << level));
        fill_decimal(left, high, squares)?;
        return fill_decimal(right, low, squares);
    }
    const RECIPROCAL: Reciprocal = Reciprocal::new(DECIMAL_LIMB);
    for word in out.rchunks_mut(DECIMALS_PER_LIMB) {
        let mut remainder = 0;
        number.iter_mut().rev().for_each(|limb| (*limb, remainder) = RECIPROCAL.divide(remainder, *limb));
        limbs::trim(&mut number);
        write_decimal(word, remainder);
    }
    Ok(())
}

/// The lower-case ASCII digits of a magnitude, in radix 10 or a power of two up to 16.
pub fn to_text(digits: &[u32], radix: u32) -> Result<Vec<u8>, Stop> {
    if radix.is_power_of_two() {
        let mut text = zeroed(bit_length(digits).div_ceil(radix.ilog2() as usize).max(1))?;
        for (byte, group) in zip(text.iter_mut().rev(), to_groups(digits, radix.ilog2())) {
            *byte = HEX_DIGITS[group as usize & 15];
        }
        return Ok(text);
    }
    // A word of decimals holds a little more than 63 bits.
    let words = bit_length(digits) / 63 + 1;
    let mut text = zeroed(words * DECIMALS_PER_LIMB)?;
    text.fill(b'0');
    fill_decimal(&mut text, limbs::from_digits(digits)?, &repeated_squares(DECIMAL_LIMB, words)?)?;
    let zeros = text.iter().position(|&byte| byte != b'0').unwrap_or(text.len() - 1);
    text.drain(..zeros);
    Ok(text)
}

fn read_words(text: &[u8], radix: u64, per_word: usize, squares: &[Vec<u64>]) -> Result<Vec<u64>, Stop> {
    let words = text.len().div_ceil(per_word);
    let mut number = zeroed(words)?;
    if words > SPLIT_CUTOFF {
        let level = (words - 1).ilog2() as usize;
        let (left, right) = text.split_at(text.len() - (per_word << level));
        let high = read_words(left, radix, per_word, squares)?;
        limbs::add_assign(&mut number, &limbs::product(trimmed(&high), &squares[level])?);
        limbs::add_assign(&mut number, &read_words(right, radix, per_word, squares)?);
        return Ok(number);
    }
    let base = radix.pow(per_word as u32);
    for (filled, word) in text.rchunks(per_word).rev().enumerate() {
        let value = word.iter().fold(0, |value, &byte| value * radix + u64::from(digit_value(byte)));
        number[filled] = limbs::scale(&mut number[..filled], base, value);
    }
    Ok(number)
}

/// The magnitude that `text`, all of it valid digits in `radix`, spells.
pub fn from_text(text: &[u8], radix: u32) -> Result<Vec<u32>, Stop> {
    if radix.is_power_of_two() {
        let mut digits = zeroed((text.len() * radix.ilog2() as usize).div_ceil(SHIFT as usize))?;
        from_groups(&mut digits, text.iter().rev().map(|&byte| digit_value(byte).into()), radix.ilog2());
        limbs::trim(&mut digits);
        return Ok(digits);
    }
    let radix = u64::from(radix);
    let per_word = u64::MAX.ilog(radix);
    let squares = repeated_squares(radix.pow(per_word), text.len().div_ceil(per_word as usize))?;
    limbs::to_digits(&read_words(text, radix, per_word as usize, &squares)?)
}
