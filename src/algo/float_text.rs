//! Floats to and from text, and decimal rounding (Python/pystrtod.c, Python/dtoa.c, `float.hex`).

use super::float_bits::{compose, decompose};
use std::collections::TryReserveError;
use std::fmt::Write;
use std::iter::repeat_n;

/// No double has a nonzero digit this far after its first digit or its point.
const EXACT_DIGITS: usize = 1100;

/// The options of [`format`].
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Show `+` on values that are not negative.
    pub always_sign: bool,
    /// End what would look like an integer in `.0`.
    pub add_dot_zero: bool,
    /// Always show the point, and keep the trailing zeros of `g`.
    pub alternate: bool,
}

/// The value `0.digits * 10^point`, without leading or trailing zeros; zero has no digits.
struct Decimal {
    digits: String,
    point: isize,
}

impl Decimal {
    /// Reads unsigned text of the form `12.5` or `1.25e1`.
    fn read(mut digits: String) -> Self {
        let mut point = 0;
        if let Some(at) = digits.bytes().rposition(|byte| byte == b'e') {
            point = digits[at + 1..].parse().unwrap_or(0);
            digits.truncate(at);
        }
        let whole = digits.bytes().position(|byte| byte == b'.').inspect(|&at| _ = digits.remove(at));
        point += whole.unwrap_or(digits.len()) as isize;
        digits.truncate(digits.trim_end_matches('0').len());
        let leading = digits.bytes().take_while(|&byte| byte == b'0').count();
        digits.drain(..leading);
        let point = if digits.is_empty() { 1 } else { point - leading as isize };
        Self { digits, point }
    }

    /// The fewest digits that read back as `magnitude`. Unlike std, `ryu` breaks ties to even, as Python does.
    fn shortest(magnitude: f64) -> Self {
        Self::read(ryu::Buffer::new().format_finite(magnitude).to_owned())
    }

    fn significant(magnitude: f64, count: usize) -> Self {
        // Where the whole part's digits are all kept, the rest are so many places, which integers can round.
        if count <= f64::DIGITS as usize
            && let Some(log) = (magnitude as u64).checked_ilog10()
            && let Some(places) = count.checked_sub(log as usize + 1)
        {
            return Self::fixed(magnitude, places);
        }
        // Up to 15 digits survive a round trip, so shortest digits that fit are also the rounded ones.
        if count <= f64::DIGITS as usize && magnitude >= f64::MIN_POSITIVE {
            let shortest = Self::shortest(magnitude);
            if shortest.digits.len() <= count {
                return shortest;
            }
            // No halfway point lies between a double and its shortest digits, unless those digits are one.
            if &shortest.digits[count..] != "5" {
                return shortest.rounded(count);
            }
        }
        Self::read(format!("{magnitude:.*e}", count.min(EXACT_DIGITS) - 1))
    }

    /// Keeps `count` digits, of more than that, rounding half up.
    fn rounded(mut self, count: usize) -> Self {
        let goes_up = self.digits.as_bytes()[count] >= b'5';
        self.digits.truncate(self.digits[..count].trim_end_matches(if goes_up { '9' } else { '0' }).len());
        if goes_up {
            let last = self.digits.pop();
            self.point += isize::from(last.is_none());
            self.digits.push(last.map_or('1', |digit| char::from(digit as u8 + 1)));
        }
        self
    }

    fn fixed(magnitude: f64, places: usize) -> Self {
        let Some(scaled) = scale_exactly(magnitude, places) else {
            let in_general = || Self::read(format!("{magnitude:.*}", places.min(EXACT_DIGITS)));
            return Self::fixed_digit_by_digit(magnitude, places).unwrap_or_else(in_general);
        };
        let mut digits = scaled.to_string();
        let point = if scaled == 0 { 1 } else { digits.len() as isize - places as isize };
        digits.truncate(digits.trim_end_matches('0').len());
        Self { digits, point }
    }

    /// For a number whose fraction fits in 124 bits, which leaves room to multiply it by ten.
    fn fixed_digit_by_digit(magnitude: f64, places: usize) -> Option<Self> {
        let (mantissa, exponent) = decompose(magnitude);
        let shift = u32::try_from(-exponent).ok().filter(|shift| (1..=124).contains(shift))?;
        let (whole, mask) = (mantissa.unbounded_shr(shift), (1_u128 << shift) - 1);
        let (mut digits, mut fraction) = (whole.to_string(), u128::from(mantissa) & mask);
        let point = digits.len() as isize;
        for _ in 0..places.min(shift as usize) {
            digits.push(char::from(b'0' + ((fraction * 10) >> shift) as u8));
            fraction = (fraction * 10) & mask;
        }
        let is_odd = digits.ends_with(['1', '3', '5', '7', '9']);
        let count = digits.len();
        digits.push(if 2 * fraction + u128::from(is_odd) > mask + 1 { '5' } else { '0' });
        let Self { mut digits, point } = Self { digits, point }.rounded(count);
        let zeros = digits.len() - digits.trim_start_matches('0').len();
        digits.drain(..zeros);
        Some(Self { point: if digits.is_empty() { 1 } else { point - zeros as isize }, digits })
    }

    /// Appends the digits at positions `from..to`, which are zero outside those stored.
    fn push_span(&self, out: &mut String, from: isize, to: isize) {
        let stored = |position: isize| position.clamp(0, self.digits.len() as isize) as usize;
        let end = out.len() + (to - from) as usize;
        out.extend(repeat_n('0', (to.min(0) - from).max(0) as usize));
        out.push_str(&self.digits[stored(from)..stored(to)]);
        out.extend(repeat_n('0', end - out.len()));
    }
}

/// `magnitude * 10^places` rounded half to even, where machine integers can hold it.
fn scale_exactly(magnitude: f64, places: usize) -> Option<u64> {
    let (mantissa, exponent) = decompose(magnitude);
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(places.try_into().ok()?)?);
    let shift = u32::try_from(-exponent).ok().filter(|&shift| shift > 0)?.min(127);
    let odd = product >> shift & 1;
    ((product + (1 << (shift - 1)) - 1 + odd) >> shift).try_into().ok()
}

/// Formats like C's `%e`, `%f` or `%g` (or their capitals), or with the shortest digits for the code `r`.
pub fn format(value: f64, code: u8, precision: usize, style: Style) -> Result<String, TryReserveError> {
    let kind = code.to_ascii_lowercase();
    let mut out = String::with_capacity(32);
    if value.is_sign_negative() && !value.is_nan() {
        out.push('-');
    } else if style.always_sign {
        out.push('+');
    }
    if value.is_finite() {
        push_finite(&mut out, value.abs(), kind, precision, style)?;
    } else {
        out.push_str(if value.is_nan() { "nan" } else { "inf" });
    }
    if kind != code {
        out.make_ascii_uppercase();
    }
    Ok(out)
}

fn push_finite(out: &mut String, value: f64, kind: u8, precision: usize, style: Style) -> Result<(), TryReserveError> {
    let significant = precision.max(1) as isize;
    let decimal = match kind {
        b'e' => Decimal::significant(value, precision + 1),
        b'f' => Decimal::fixed(value, precision),
        b'g' => Decimal::significant(value, significant as usize),
        _ => Decimal::shortest(value),
    };
    let scientific = match kind {
        b'e' => true,
        b'f' => false,
        b'g' => decimal.point <= -4 || decimal.point > significant - isize::from(style.add_dot_zero),
        _ => decimal.point <= -4 || decimal.point > 16,
    };
    let point = if scientific { 1 } else { decimal.point };
    let places = match kind {
        b'e' | b'f' => precision as isize,
        b'g' if style.alternate => significant - point,
        _ => decimal.digits.len() as isize - point,
    };
    let places = places.max(isize::from(style.add_dot_zero && !scientific));

    out.try_reserve((point.max(1) + places + 7) as usize)?;
    decimal.push_span(out, (point - 1).min(0), point);
    if places > 0 || style.alternate {
        out.push('.');
    }
    decimal.push_span(out, point, point + places);
    if scientific {
        _ = write!(out, "e{:+03}", decimal.point - 1);
    }
    Ok(())
}

/// Rounds a finite value half to even at a decimal place, which may be left of the point. May overflow to infinity.
pub fn round(value: f64, places: isize) -> f64 {
    let magnitude = value.abs();
    if let Ok(places) = usize::try_from(places) {
        let rounded = match scale_exactly(magnitude, places) {
            // Both operands are exact, so the quotient is correctly rounded.
            Some(scaled) if scaled < 1 << f64::MANTISSA_DIGITS => scaled as f64 / 10u64.pow(places as u32) as f64,
            _ => format!("{magnitude:.*}", places.min(EXACT_DIGITS)).parse().unwrap_or(magnitude),
        };
        return rounded.copysign(value);
    }
    let whole = Decimal::fixed(magnitude.trunc(), 0);
    let rounded = match whole.point.saturating_add(places) {
        kept @ 1.. => format!("{magnitude:.*e}", kept as usize - 1),
        0 if whole.digits.as_str() > "5" || (whole.digits == "5" && magnitude.fract() > 0.0) => {
            format!("1e{}", whole.point)
        }
        _ => return 0f64.copysign(value),
    };
    rounded.parse().unwrap_or(magnitude).copysign(value)
}

fn count_digits(text: &[u8], radix: u32) -> usize {
    text.iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
}

/// Splits off an optional sign, and tells whether it was a minus.
pub fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// Splits `12.5rest` into whole digits, fraction digits and the rest; `None` if there is no digit.
fn split_mantissa(text: &[u8], radix: u32) -> Option<(&[u8], &[u8], &[u8])> {
    let (whole, rest) = text.split_at(count_digits(text, radix));
    let (fraction, rest) = match rest {
        [b'.', after @ ..] => after.split_at(count_digits(after, radix)),
        _ => (&[][..], rest),
    };
    (whole.len() + fraction.len() > 0).then_some((whole, fraction, rest))
}

/// Splits off a well-formed exponent led by `letter`. Its value saturates far outside any double's range.
fn split_exponent(text: &[u8], letter: u8) -> (i64, &[u8]) {
    if let [first, after @ ..] = text
        && first.to_ascii_lowercase() == letter
        && let (negative, unsigned) = split_sign(after)
        && let (digits @ [_, ..], rest) = unsigned.split_at(count_digits(unsigned, 10))
    {
        let value = digits.iter().fold(0, |value, digit| (value * 10 + i64::from(digit - b'0')).min(1 << 56));
        return (if negative { -value } else { value }, rest);
    }
    (0, text)
}

/// Reads a signed `inf`, `infinity` or `nan` at the start of `text`, and gives its length.
pub fn parse_special(text: &[u8]) -> Option<(f64, usize)> {
    let (negative, rest) = split_sign(text);
    let (name, value) = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)]
        .into_iter()
        .find(|(name, _)| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes())))?;
    Some((if negative { -value } else { value }, text.len() - rest.len() + name.len()))
}

/// Reads the longest finite-looking decimal at the start of `text`, and gives its length.
pub fn parse_decimal(text: &[u8]) -> Option<(f64, usize)> {
    let (negative, unsigned) = split_sign(text);
    let (whole, fraction, rest) = split_mantissa(unsigned, 10)?;
    let (exponent, rest) = split_exponent(rest, b'e');
    let length = text.len() - rest.len();
    if exponent.abs() < 10_000 {
        return Some((str::from_utf8(&text[..length]).ok()?.parse().ok()?, length));
    }
    // std clamps long exponents, which is wrong when as many digits cancel them; so move the point first.
    let zeros = whole.iter().chain(fraction).take_while(|&&digit| digit == b'0').count();
    let mut digits = whole.iter().chain(fraction).skip(zeros).map(|&digit| char::from(digit));
    let kept: String = digits.by_ref().take(EXACT_DIGITS).collect();
    let sticky = u8::from(digits.any(|digit| digit != '0'));
    let exponent = exponent + whole.len() as i64 - zeros as i64;
    let magnitude: f64 = format!("0.{kept}{sticky}e{exponent}").parse().ok()?;
    Some((if negative { -magnitude } else { magnitude }, length))
}

/// Reads the longest float of any kind at the start of `text`, and gives its length.
pub fn parse_prefix(text: &[u8]) -> Option<(f64, usize)> {
    parse_decimal(text).or_else(|| parse_special(text))
}

/// Whether every underscore stands between two digits.
pub fn underscores_are_valid(text: &[u8]) -> bool {
    let digit_at = |index: usize| text.get(index).is_some_and(u8::is_ascii_digit);
    memchr::memchr_iter(b'_', text).all(|at| digit_at(at.wrapping_sub(1)) && digit_at(at + 1))
}

/// The text of `float.hex` for a finite value.
pub fn to_hex(value: f64) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match decompose(value) {
        (0, _) => format!("{sign}0x0.0p+0"),
        (bits, exponent) => format!("{sign}0x{}.{:013x}p{:+}", bits >> 52, bits & ((1 << 52) - 1), exponent + 52),
    }
}

/// Reads all of `text` as a hexadecimal float, which is infinite if it overflows.
pub fn parse_hex(text: &[u8]) -> Option<f64> {
    let (negative, text) = split_sign(text);
    let text = if let [b'0', b'x' | b'X', rest @ ..] = text { rest } else { text };
    let (whole, fraction, rest) = split_mantissa(text, 16)?;
    let (mut exponent, tail) = split_exponent(rest, b'p');
    if tail.len() == rest.len() && matches!(rest, [b'p' | b'P', ..]) {
        return None;
    }
    exponent -= 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for &byte in whole.iter().chain(fraction) {
        let digit = u64::from(char::from(byte).to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let magnitude = compose(mantissa, exponent);
    // CPython reports an overflow before it looks at what follows.
    (tail.is_empty() || magnitude.is_infinite()).then_some(if negative { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    use super::super::digits::tests::Random;
    use super::*;

    fn plain(value: f64, code: u8, precision: usize) -> String {
        format(value, code, precision, Style::default()).unwrap()
    }

    #[test]
    fn text_reads_back() {
        let mut random = Random(1);
        for value in (0..3000).map(|_| f64::from_bits(random.word())).filter(|value| value.is_finite()) {
            for text in [plain(value, b'r', 0), plain(value, b'e', 16), plain(value, b'G', 17)] {
                assert_eq!(parse_prefix(text.as_bytes()), Some((value, text.len())));
            }
            assert_eq!(parse_hex(to_hex(value).as_bytes()), Some(value));
        }
    }

    #[test]
    fn integer_scaling_agrees_with_std() {
        let mut random = Random(2);
        for _ in 0..5000 {
            let value = (random.word() >> random.below(64)) as f64 / (1u64 << random.below(64)) as f64;
            let places = random.below(22);
            let expected = format!("{value:.places$}");
            assert_eq!(plain(value, b'f', places), expected);
            assert_eq!(Ok(round(value, places as isize)), expected.parse());
        }
    }

    #[test]
    fn ties_go_to_even() {
        assert_eq!(plain(2f64.powi(50) + 0.25, b'r', 0), "1125899906842624.2");
        assert_eq!([50.0, 50.5, 150.0, 250.0].map(|value| round(value, -2)), [0.0, 100.0, 200.0, 200.0]);
        assert_eq!(parse_hex(b"0x1p-1075"), Some(0.0));
        assert_eq!(parse_hex(b"0x1.00000000000000000001p-1075"), Some(5e-324));
    }

    #[test]
    fn long_exponents_cancel_long_fractions() {
        let text = format!("0.{}25e700001", "0".repeat(700_000));
        assert_eq!(parse_prefix(text.as_bytes()), Some((2.5, text.len())));
    }
}
