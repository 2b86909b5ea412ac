//! Taking doubles apart and putting them together, with correct rounding.

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// The weight of the last bit of a subnormal double.
const LEAST_EXPONENT: i64 = -1074;

/// `(mantissa, exponent)` such that a finite `|value|` is `mantissa * 2^exponent`.
#[inline]
pub fn decompose(value: f64) -> (u64, i64) {
    let fraction = value.to_bits() & ((1 << FRACTION_BITS) - 1);
    match value.abs().to_bits() >> FRACTION_BITS {
        0 => (fraction, LEAST_EXPONENT),
        biased => (fraction | 1 << FRACTION_BITS, biased as i64 - 1 + LEAST_EXPONENT),
    }
}

/// The double nearest to `mantissa * 2^exponent`, or infinity.
///
/// A caller that dropped nonzero bits keeps at least 55 and sets the lowest, so that no false tie appears.
pub fn compose(mantissa: u64, exponent: i64) -> f64 {
    if mantissa == 0 {
        return 0.0;
    }
    let last_place = (exponent + i64::from(mantissa.ilog2()) - i64::from(FRACTION_BITS)).max(LEAST_EXPONENT);
    let rounded = match last_place - exponent {
        dropped @ ..=0 => mantissa << -dropped,
        dropped @ 1..=64 => {
            let wide = u128::from(mantissa);
            ((wide + (1 << (dropped - 1)) - 1 + (wide >> dropped & 1)) >> dropped) as u64
        }
        _ => 0,
    };
    // The leading bit of `rounded`, and any carry out of it, adds to the exponent field.
    let field = (last_place - LEAST_EXPONENT).min(2047) as u64;
    f64::from_bits(((field << FRACTION_BITS) + rounded).min(f64::INFINITY.to_bits()))
}

/// C's `frexp`: a fraction from a half up to one, and a power of two. Zero, infinity and NaN stay as they are.
pub fn frexp(value: f64) -> (f64, i64) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (mantissa, exponent) = decompose(value);
    let bits = i64::from(mantissa.ilog2()) + 1;
    (compose(mantissa, -bits).copysign(value), exponent + bits)
}

/// The IEEE 754 half-precision bits nearest to `value`; `None` if a finite value overflows.
pub fn to_half(value: f64) -> Option<u16> {
    const INFINITY: u16 = 0x7c00;
    let sign = u16::from(value.is_sign_negative()) << 15;
    if !value.is_finite() {
        return Some(sign | INFINITY | u16::from(value.is_nan()) << 9);
    }
    let last_place = (decompose(value).1 + i64::from(FRACTION_BITS) - 10).max(-24);
    let rounded = (value.abs() * compose(1, -last_place)).round_ties_even() as i64;
    let bits = ((last_place + 24) << 10) + rounded;
    (bits < INFINITY.into()).then_some(sign | bits as u16)
}

/// The value of IEEE 754 half-precision bits.
pub fn from_half(bits: u16) -> f64 {
    let magnitude = match (bits >> 10 & 0x1f, u64::from(bits & 0x3ff)) {
        (0x1f, 0) => f64::INFINITY,
        (0x1f, _) => f64::NAN,
        (0, fraction) => compose(fraction, -24),
        (biased, fraction) => compose(fraction | 0x400, i64::from(biased) - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::super::digits::tests::Random;
    use super::*;

    #[test]
    fn compose_inverts_decompose_and_rounds_as_a_cast_does() {
        let mut random = Random(3);
        for _ in 0..5000 {
            let word = random.word() >> random.below(64);
            assert_eq!(compose(word, 0), word as f64);
            let value = f64::from_bits(word % f64::INFINITY.to_bits());
            let (mantissa, exponent) = decompose(value);
            assert_eq!(compose(mantissa, exponent), value);
        }
        assert_eq!(compose(u64::MAX, 960), f64::INFINITY);
    }

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|&bits| !from_half(bits).is_nan()) {
            assert_eq!(to_half(from_half(bits)), Some(bits));
        }
        assert_eq!((to_half(65519.9), to_half(65520.0)), (Some(0x7bff), None));
    }
}
