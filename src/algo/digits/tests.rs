//! Seeded property tests of the digit arithmetic.

use super::*;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.word() as usize % limit
    }

    /// A nonzero magnitude, often with runs of all-zero and all-one digits that make carries travel.
    fn magnitude(&mut self, max_length: usize) -> Vec<u32> {
        let limit = max_length >> self.below(5);
        let (length, style) = (self.below(limit.max(1)), self.below(5));
        let digit = |random: &mut Self| match (style, random.below(16)) {
            (0, 1..) | (2, 8..) => MASK,
            (1, 1..) | (2, _) => 0,
            _ => random.word() as u32 & MASK,
        };
        let mut digits: Vec<_> = (0..length).map(|_| digit(self)).collect();
        digits.push((digit(self) >> self.below(30)).max(1));
        digits
    }
}

fn built(length: usize, fill: impl FnOnce(&mut [u32])) -> Vec<u32> {
    let mut out = vec![u32::MAX; length];
    fill(&mut out);
    assert!(out.iter().all(|&digit| digit <= MASK));
    trimmed(&out).to_vec()
}

fn sum(a: &[u32], b: &[u32]) -> Vec<u32> {
    built(a.len().max(b.len()) + 1, |out| if a.len() < b.len() { add(out, b, a) } else { add(out, a, b) })
}

fn product(a: &[u32], b: &[u32]) -> Vec<u32> {
    built(a.len() + b.len(), |out| multiply(out, a, b).unwrap())
}

fn divmod(a: &[u32], b: &[u32]) -> (Vec<u32>, Vec<u32>) {
    if compare(a, b).is_lt() {
        return (vec![], a.to_vec());
    }
    let mut quotient = vec![];
    let remainder = built(b.len(), |rest| quotient = built(a.len(), |out| divide(out, rest, a, b).unwrap()));
    (quotient, remainder)
}

const PRIME: u128 = (1 << 61) - 1;

fn residue(digits: &[u32]) -> u128 {
    digits.iter().rev().fold(0, |value, &digit| (value << SHIFT | u128::from(digit)) % PRIME)
}

fn for_pairs(count: usize, max_length: usize, check: impl Fn(&[u32], &[u32])) {
    let mut random = Random((count * max_length) as u64);
    for _ in 0..count {
        check(&random.magnitude(max_length), &random.magnitude(max_length));
    }
}

#[test]
fn sums_keep_residues_and_subtraction_undoes_them() {
    for_pairs(3000, 80, |a, b| {
        let total = sum(a, b);
        assert_eq!(residue(&total), (residue(a) + residue(b)) % PRIME);
        assert_eq!(built(total.len(), |out| subtract(out, &total, b)), a);
    });
}

#[test]
fn products_keep_residues() {
    for max_length in [12, 100, 1200] {
        for_pairs(400, max_length, |a, b| {
            assert_eq!(residue(&product(a, b)), residue(a) * residue(b) % PRIME);
            assert_eq!(built(a.len() + 1, |out| multiply_by_digit(out, a, b[0])), product(a, &b[..1]));
            assert_eq!(residue(&product(a, a)), residue(a) * residue(a) % PRIME);
        });
    }
}

#[test]
fn quotient_and_remainder_rebuild_the_dividend() {
    for (count, max_length) in [(5000, 10), (1000, 60), (200, 1500)] {
        for_pairs(count, max_length, |a, b| {
            let (quotient, remainder) = divmod(a, b);
            assert!(compare(&remainder, b).is_lt());
            assert_eq!(sum(&product(&quotient, b), &remainder), a);
            assert_eq!(divmod(&product(a, b), b), (a.to_vec(), vec![]));
            if let Some(short) = short_quotient(a, b) {
                assert_eq!(short, to_u128(&quotient));
            }
            if b.len() <= 2 {
                let mut rest = 0;
                assert_eq!(built(a.len(), |out| rest = divide_by_word(out, a, to_u128(b) as u64)), quotient);
                assert_eq!(u128::from(rest), to_u128(&remainder));
            }
        });
    }
}

#[test]
fn shifts_multiply_and_divide_by_powers_of_two() {
    for_pairs(500, 20, |a, b| {
        let count = b[0] as usize % 200 + 1;
        let shifted = built(a.len() + count / 30 + 1, |out| shift_left(out, a, count));
        assert_eq!(shifted, product(a, &power(&[2], count as u64).unwrap()));
        assert_eq!(built(shifted.len() - count / 30, |out| shift_right(out, &shifted, count)), a);
    });
}

fn spelled(digits: &[u32], radix: u32) -> Vec<u8> {
    let mut text = vec![0; text_room(digits, radix)];
    let start = to_text(&mut text, digits, radix).unwrap();
    text.split_off(start)
}

fn parsed(text: &[u8], radix: u32) -> Vec<u32> {
    built(digit_room(text.len(), radix), |out| from_text(out, text, radix).unwrap())
}

#[test]
fn machine_sized_results_agree_with_the_machine() {
    for_pairs(2000, 4, |a, b| {
        let (x, y) = (to_u128(a) as i128, to_u128(b) as i128);
        assert_eq!(to_f64(a), x as f64);
        assert_eq!(spelled(a, 10), x.to_string().as_bytes());
        if x.max(y) < 1 << 53 {
            assert_eq!(ratio(a, b), Ok(x as f64 / y as f64));
        }
        let mut negative = false;
        let out = built(5, |out| negative = bitwise(out, (true, a), (false, b), |p, q| p ^ q));
        let magnitude = to_u128(&out) | u128::from(*out.get(4).unwrap_or(&0)) << (4 * SHIFT);
        assert_eq!((negative, magnitude), (true, (-x ^ y).unsigned_abs()));
    });
}

#[test]
fn text_reads_back() {
    for_pairs(150, 700, |a, _| {
        for radix in [2, 8, 10, 16] {
            let text = spelled(a, radix);
            assert_eq!(parsed(&text, radix), a);
            let in_radix_36 = text.iter().fold(0, |value, &byte| (value * 36 + u128::from(digit_value(byte))) % PRIME);
            assert_eq!(residue(&parsed(&text, 36)), in_radix_36);
        }
    });
}

#[test]
fn gcd_agrees_with_euclid() {
    for_pairs(400, 30, |a, b| {
        let (a, b) = (product(a, &b[b.len() / 2..]), product(b, &b[b.len() / 2..]));
        let (mut x, mut y) = (a.clone(), b.clone());
        while !y.is_empty() {
            (y, x) = (divmod(&x, &y).1, y);
        }
        assert_eq!(gcd(&a, &b).unwrap(), x);
    });
}

#[test]
fn modular_powers_agree_with_repeated_squaring() {
    for_pairs(200, 12, |exponent, modulus| {
        let modulus = sum(modulus, &[1]);
        let base = divmod(&product(exponent, &[12345, 678]), &modulus).1;
        let mut expected = vec![1];
        for bit in spelled(exponent, 2) {
            let factor: &[u32] = if bit == b'1' { &base } else { &[1] };
            expected = divmod(&product(&product(&expected, &expected), factor), &modulus).1;
        }
        assert_eq!(power_modulo(&base, exponent, &modulus).unwrap(), expected);
        if modulus.len() <= 2 {
            let word = power_modulo_word(to_u128(&base) as u64, exponent, to_u128(&modulus) as u64);
            assert_eq!(u128::from(word), to_u128(&expected));
        }
    });
}
