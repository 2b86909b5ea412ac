//! Magnitudes to and from text, by divide and conquer where the radix is not a power of two.

use super::division::{Reciprocal, divide_limbs};
use super::{SHIFT, Stop, bit_length, limbs, low_word, split, trimmed, zeroed};
use crate::algo::text::leading_run;
use std::iter::zip;

/// Up to this many limbs, converting a word at a time beats splitting the number.
const SPLIT_CUTOFF: usize = 32;
/// The most decimal digits that always fit in a limb.
const DECIMALS_PER_LIMB: usize = 19;
const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
const DECIMAL_LIMB: u64 = 10u64.pow(DECIMALS_PER_LIMB as u32);

/// The value of each ASCII digit in radixes up to 36; 37 for any other byte.
pub const DIGIT_VALUES: [u8; 256] = {
    let (mut table, mut value) = ([37; 256], 0);
    while value < 36 {
        let digit = if value < 10 { b'0' + value } else { b'a' + value - 10 };
        (table[digit as usize], table[digit.to_ascii_uppercase() as usize]) = (value, value);
        value += 1;
    }
    table
};

#[inline(always)]
pub fn digit_value(byte: u8) -> u8 {
    DIGIT_VALUES[usize::from(byte)]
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
    // The four pairs of a group do not wait for each other's divisions.
    while value >= 100_000_000 {
        let group = (value % 100_000_000) as u32;
        let pairs = [group / 1_000_000, group / 10_000 % 100, group / 100 % 100, group % 100];
        start -= 8;
        out[start..start + 8].copy_from_slice(pairs.map(|pair| PAIRS[pair as usize]).as_flattened());
        value /= 100_000_000;
    }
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

/// Writes `number`, which is used up, at the end of `out`, which is full of `0` and a whole number of words long.
fn fill_decimal(out: &mut [u8], mut number: &mut [u64], squares: &[Vec<u64>]) -> Result<(), Stop> {
    let words = out.len() / DECIMALS_PER_LIMB;
    if words > SPLIT_CUTOFF {
        let level = (words - 1).ilog2() as usize;
        let (mut high, mut low) = divide_limbs(number, &squares[level])?;
        let (left, right) = out.split_at_mut(out.len() - (DECIMALS_PER_LIMB << level));
        fill_decimal(left, &mut high, squares)?;
        return fill_decimal(right, &mut low, squares);
    }
    const RECIPROCAL: Reciprocal = Reciprocal::new(DECIMAL_LIMB);
    for word in out.rchunks_mut(DECIMALS_PER_LIMB) {
        if let [last @ ..DECIMAL_LIMB] = *number {
            write_decimal(word, last);
            break;
        }
        let mut remainder = 0;
        number.iter_mut().rev().for_each(|limb| (*limb, remainder) = RECIPROCAL.divide(remainder, *limb));
        let length = trimmed(number).len();
        number = &mut number[..length];
        // Two halves make two chains of divisions, which overlap.
        let (high, low) = word.split_at_mut(DECIMALS_PER_LIMB - 10);
        write_decimal(high, remainder / 10_u64.pow(10));
        write_decimal(low, remainder % 10_u64.pow(10));
    }
    Ok(())
}

/// The room that [`to_text`] needs.
pub fn text_room(digits: &[u32], radix: u32) -> usize {
    match radix {
        // A word of decimals holds a little more than 63 bits.
        10 => (bit_length(digits) / 63 + 1) * DECIMALS_PER_LIMB,
        _ => digits.len().div_ceil(2) * per_digit_pair(radix),
    }
}

/// How many characters two digits take in a radix that is a power of two: always a whole number.
fn per_digit_pair(radix: u32) -> usize {
    (2 * SHIFT / radix.ilog2()) as usize
}

#[inline(always)]
fn fill_bit_groups<const BITS: u32>(out: &mut [u8], digits: &[u32]) {
    for (part, pair) in zip(out.rchunks_exact_mut(per_digit_pair(1 << BITS)), digits.chunks(2)) {
        let word = low_word(pair);
        for (slot, place) in zip(part.iter_mut().rev(), 0..) {
            *slot = HEX_DIGITS[(word >> (place * BITS)) as usize & ((1 << BITS) - 1)];
        }
    }
}

/// Writes a magnitude that is not zero, in lower case and in radix 2, 8, 10 or 16, at the end of `out`, which is as
/// long as [`text_room`] says. Returns where it starts.
pub fn to_text(out: &mut [u8], digits: &[u32], radix: u32) -> Result<usize, Stop> {
    match radix {
        2 => fill_bit_groups::<1>(out, digits),
        8 => fill_bit_groups::<3>(out, digits),
        16 => fill_bit_groups::<4>(out, digits),
        _ => limbs::with_scratch(limbs::length_for(digits), |number| {
            out.fill(b'0');
            limbs::pack(number, digits);
            fill_decimal(out, number, &repeated_squares(DECIMAL_LIMB, out.len() / DECIMALS_PER_LIMB)?)
        })?,
    }
    Ok(leading_run(out, |byte| byte == b'0'))
}

#[inline(always)]
fn read_word(text: &[u8], radix: u64) -> u64 {
    text.iter().fold(0, |value, &byte| value * radix + u64::from(digit_value(byte)))
}

/// Fills `number`, which is zero and has a limb for each word of the text.
fn read_words(number: &mut [u64], text: &[u8], radix: u64, per_word: usize, squares: &[Vec<u64>]) -> Result<(), Stop> {
    if number.len() > SPLIT_CUTOFF {
        let level = (number.len() - 1).ilog2() as usize;
        let (left, right) = text.split_at(text.len() - (per_word << level));
        let mut high = zeroed(number.len() - (1 << level))?;
        read_words(&mut high, left, radix, per_word, squares)?;
        read_words(&mut number[..1 << level], right, radix, per_word, squares)?;
        limbs::add_assign(number, &limbs::product(trimmed(&high), &squares[level])?);
        return Ok(());
    }
    let base = radix.pow(per_word as u32);
    for (filled, word) in text.rchunks(per_word).rev().enumerate() {
        // A constant radix multiplies faster.
        let value = if radix == 10 { read_word(word, 10) } else { read_word(word, radix) };
        number[filled] = limbs::scale(&mut number[..filled], base, value);
    }
    Ok(())
}

/// The room that [`from_text`] needs for `length` characters.
pub fn digit_room(length: usize, radix: u32) -> usize {
    // A third of a bit is the finest step, which suits radix 10.
    let thirds = (radix.pow(3) - 1).ilog2() as usize + 1;
    (length * thirds).div_ceil(3 * 2 * SHIFT as usize) * 2
}

/// Fills `out`, which is as long as [`digit_room`] says, with the magnitude that valid digits in `radix` spell.
pub fn from_text(out: &mut [u32], text: &[u8], radix: u32) -> Result<(), Stop> {
    if radix.is_power_of_two() {
        for (pair, part) in zip(out.as_chunks_mut().0, text.rchunks(per_digit_pair(radix))) {
            *pair = split(part.iter().fold(0, |word, &byte| word << radix.ilog2() | u64::from(digit_value(byte))));
        }
        return Ok(());
    }
    let radix = u64::from(radix);
    let per_word = if radix == 10 { DECIMALS_PER_LIMB } else { u64::MAX.ilog(radix) as usize };
    let words = text.len().div_ceil(per_word);
    limbs::with_scratch(words, |number| {
        read_words(number, text, radix, per_word, &repeated_squares(radix.pow(per_word as u32), words)?)?;
        limbs::unpack(out, number);
        Ok(())
    })
}
