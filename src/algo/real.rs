//! Real functions whose last bit Python defines itself: floored division, gamma and exact sums
//! (Objects/floatobject.c, Modules/mathmodule.c).

use std::f64::consts::PI;

/// `x % y` with the sign of `y`, which is not zero.
#[inline]
pub fn floored_remainder(x: f64, y: f64) -> f64 {
    match x % y {
        0.0 => 0f64.copysign(y),
        truncated if (truncated < 0.0) != (y < 0.0) => truncated + y,
        truncated => truncated,
    }
}

/// `x // y`, consistent with [`floored_remainder`].
pub fn floored_quotient(x: f64, y: f64) -> f64 {
    let truncated = x % y;
    let quotient = (x - truncated) / y - f64::from(truncated != 0.0 && (truncated < 0.0) != (y < 0.0));
    if quotient == 0.0 {
        return 0f64.copysign(x / y);
    }
    // The division may land just beside the integer.
    let below = quotient.floor();
    if quotient - below > 0.5 { below + 1.0 } else { below }
}

/// The parameter of Lanczos's approximation with thirteen terms, which is exact in binary.
const LANCZOS_G: f64 = 6.024_680_040_776_73;

/// The approximation as a ratio of polynomials: the coefficients above and below, from the constant term up.
const LANCZOS: [(f64, f64); 13] = [
    (23_531_376_880.410_76, 0.0),
    (42_919_803_642.649_1, 39_916_800.0),
    (35_711_959_237.355_67, 120_543_840.0),
    (17_921_034_426.037_21, 150_917_976.0),
    (6_039_542_586.352_028, 105_258_076.0),
    (1_439_720_407.311_721_6, 45_995_730.0),
    (248_874_557.862_054_17, 13_339_535.0),
    (31_426_415.585_400_194, 2_637_558.0),
    (2_876_370.628_935_372_5, 357_423.0),
    (186_056.265_395_223_48, 32_670.0),
    (8_071.672_002_365_816, 1_925.0),
    (210.824_277_751_579_36, 66.0),
    (2.506_628_274_631_000_2, 1.0),
];

fn lanczos_sum(x: f64) -> f64 {
    // In powers of 1/x for large x, which cannot overflow.
    let (above, below) = if x < 5.0 {
        LANCZOS.iter().rfold((0.0, 0.0), |sum, term| (sum.0 * x + term.0, sum.1 * x + term.1))
    } else {
        LANCZOS.iter().fold((0.0, 0.0), |sum, term| (sum.0 / x + term.0, sum.1 / x + term.1))
    };
    above / below
}

/// `sin(pi * x)` for `x >= 0`, reduced before multiplying so that it stays accurate near the zeros.
fn sin_pi(x: f64) -> f64 {
    let turn = x % 2.0;
    match (2.0 * turn).round() as u8 {
        0 => (PI * turn).sin(),
        1 => (PI * (turn - 0.5)).cos(),
        2 => (PI * (1.0 - turn)).sin(),
        3 => -(PI * (turn - 1.5)).cos(),
        _ => (PI * (turn - 2.0)).sin(),
    }
}

/// The gamma function; NaN at its poles and at minus infinity.
pub fn gamma(x: f64) -> f64 {
    let size = x.abs();
    if x.is_nan() || x == f64::NEG_INFINITY || (x <= 0.0 && x.fract() == 0.0) {
        return f64::NAN;
    } else if x.fract() == 0.0 && x <= 23.0 {
        return (2..x as u32).map(f64::from).product();
    } else if size < 1e-20 {
        return 1.0 / x;
    } else if size > 200.0 {
        return if x < 0.0 { -0.0 / sin_pi(size) } else { f64::INFINITY };
    }
    let offset = LANCZOS_G - 0.5;
    let base = size + offset;
    let rounding_error = if size > offset { (base - size) - offset } else { (base - offset) - size };
    let correction = rounding_error * LANCZOS_G / base;
    // A large power is applied in two halves, as it would overflow whole.
    let (first, second) = match size < 140.0 {
        true => (base.powf(size - 0.5), 1.0),
        false => [base.powf(size / 2.0 - 0.25); 2].into(),
    };
    if x < 0.0 {
        let reflected = -PI / sin_pi(size) / size * base.exp() / lanczos_sum(size);
        (reflected - correction * reflected) / first / second
    } else {
        let scaled = lanczos_sum(size) / base.exp();
        (scaled + correction * scaled) * first * second
    }
}

/// The logarithm of the gamma function's absolute value; NaN at its poles.
pub fn log_gamma(x: f64) -> f64 {
    const LOG_PI: f64 = 1.144_729_885_849_400_2;
    let size = x.abs();
    if !x.is_finite() {
        return size;
    } else if x.fract() == 0.0 && x <= 2.0 {
        return if x > 0.0 { 0.0 } else { f64::NAN };
    } else if size < 1e-20 {
        return -size.ln();
    }
    let positive = lanczos_sum(size).ln() - LANCZOS_G + (size - 0.5) * ((size + LANCZOS_G - 0.5).ln() - 1.0);
    if x < 0.0 { LOG_PI - sin_pi(size).abs().ln() - size.ln() - positive } else { positive }
}

/// The rounded sum and its exact error, where `|large| >= |small|`.
fn two_sum(large: f64, small: f64) -> (f64, f64) {
    let sum = large + small;
    (sum, small - (sum - large))
}

/// A sum of finite doubles without rounding error, as Shewchuk's non-overlapping parts in rising order.
#[derive(Default)]
pub struct ExactSum(Vec<f64>);

impl ExactSum {
    /// Adds `value`; false if the sum overflows.
    #[inline]
    pub fn add(&mut self, mut value: f64) -> bool {
        let mut kept = 0;
        for index in 0..self.0.len() {
            let part = self.0[index];
            let error;
            (value, error) = if value.abs() < part.abs() { two_sum(part, value) } else { two_sum(value, part) };
            self.0[kept] = error;
            kept += usize::from(error != 0.0);
        }
        self.0.truncate(kept);
        if value != 0.0 {
            self.0.push(value);
        }
        value.is_finite()
    }

    /// The double nearest to the sum.
    pub fn total(mut self) -> f64 {
        let (mut total, mut error) = (self.0.pop().unwrap_or(0.0), 0.0);
        while error == 0.0
            && let Some(part) = self.0.pop()
        {
            (total, error) = two_sum(total, part);
        }
        // What looked like a tie is not one if the smaller parts lean the same way as the error.
        let leaning = self.0.last().is_some_and(|&next| (next < 0.0) == (error < 0.0));
        let (beyond, excess) = two_sum(total, 2.0 * error);
        if leaning && excess == 0.0 { beyond } else { total }
    }
}

#[cfg(test)]
mod tests {
    use super::super::digits::tests::Random;
    use super::*;

    #[test]
    fn exact_sums_agree_with_integers() {
        let mut random = Random(4);
        for _ in 0..1000 {
            let (mut sum, mut expected) = (ExactSum::default(), 0);
            for _ in 0..8 {
                let term = i128::from(random.word() as i64 >> (11 + random.below(53))) << random.below(70);
                assert!(sum.add(term as f64));
                expected += term;
            }
            assert_eq!(sum.total(), expected as f64);
        }
    }

    #[test]
    fn gamma_follows_its_recurrence_and_its_logarithm() {
        for x in (-600..600).map(|step| f64::from(step) / 4.0 + 0.125) {
            assert!((gamma(x + 1.0) / (x * gamma(x)) - 1.0).abs() < 1e-14, "{x}");
            assert!((log_gamma(x) - gamma(x).abs().ln()).abs() < 1e-12, "{x}");
        }
    }
}
