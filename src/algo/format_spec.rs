//! The format mini-language, and how a number is grouped and padded (Python/formatter_unicode.c).

use std::collections::TryReserveError;
use std::fmt;

/// Where the padding goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    Center,
    AfterSign,
}

/// `[[fill]align][sign][#][0][width][,|_][.precision][type]`, with characters as code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatSpec {
    pub fill: u32,
    pub align: Align,
    /// `+`, `-` or a space.
    pub sign: Option<u8>,
    pub alternate: bool,
    pub width: usize,
    /// `,` or `_`.
    pub separator: Option<u8>,
    pub precision: Option<usize>,
    /// The presentation type.
    pub kind: u32,
}

/// Why a specification was refused; displays as the `ValueError`'s message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecError {
    TooManyDigits,
    BothSeparators,
    MissingPrecision,
    Invalid,
    SeparatorWithKind(u8, u32),
}

/// Displays a presentation type in a message, escaped unless it is printable ASCII.
pub struct ShownKind(pub u32);

impl fmt::Display for ShownKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            33..128 => write!(f, "{}", self.0 as u8 as char),
            other => write!(f, "\\x{other:x}"),
        }
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::TooManyDigits => f.write_str("Too many decimal digits in format string"),
            Self::BothSeparators => f.write_str("Cannot specify both ',' and '_'."),
            Self::MissingPrecision => f.write_str("Format specifier missing precision"),
            Self::Invalid => f.write_str("Invalid format specifier"),
            Self::SeparatorWithKind(separator, kind) => {
                write!(f, "Cannot specify '{}' with '{}'.", separator as char, ShownKind(kind))
            }
        }
    }
}

fn alignment(code: u32) -> Option<Align> {
    match u8::try_from(code).ok()? {
        b'<' => Some(Align::Left),
        b'>' => Some(Align::Right),
        b'^' => Some(Align::Center),
        b'=' => Some(Align::AfterSign),
        _ => None,
    }
}

struct Cursor<'a, T> {
    rest: &'a [T],
    decimal: fn(u32) -> Option<u32>,
}

impl<T: Copy + Into<u32>> Cursor<'_, T> {
    fn peek(&self, ahead: usize) -> Option<u32> {
        self.rest.get(ahead).map(|&unit| unit.into())
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek(0) == Some(wanted.into());
        if found {
            self.rest = &self.rest[1..];
        }
        found
    }

    fn integer(&mut self) -> Result<Option<usize>, SpecError> {
        let mut value = None::<isize>;
        while let Some(digit) = self.peek(0).and_then(self.decimal) {
            let next = value.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit as isize));
            value = Some(next.ok_or(SpecError::TooManyDigits)?);
            self.rest = &self.rest[1..];
        }
        Ok(value.map(|value| value as usize))
    }
}

impl FormatSpec {
    /// Parses `text`. `decimal` gives the value of a digit in any script.
    pub fn parse<T: Copy + Into<u32>>(
        text: &[T],
        default_kind: u8,
        default_align: Align,
        decimal: fn(u32) -> Option<u32>,
    ) -> Result<Self, SpecError> {
        let mut cursor = Cursor { rest: text, decimal };
        let (mut fill, mut align) = match cursor.peek(1).and_then(alignment) {
            Some(align) => (cursor.peek(0), Some(align)),
            None => (None, cursor.peek(0).and_then(alignment)),
        };
        cursor.rest = &text[usize::from(fill.is_some()) + usize::from(align.is_some())..];
        let sign = [b'+', b'-', b' '].into_iter().find(|&sign| cursor.eat(sign));
        let alternate = cursor.eat(b'#');
        if fill.is_none() && cursor.eat(b'0') {
            fill = Some(b'0'.into());
            align = align.or(Some(Align::AfterSign));
        }
        let width = cursor.integer()?.unwrap_or(0);
        let separator = [b',', b'_'].into_iter().find(|&separator| cursor.eat(separator));
        if cursor.eat(b',') || (separator == Some(b',') && cursor.eat(b'_')) {
            return Err(SpecError::BothSeparators);
        }
        let precision = match cursor.eat(b'.') {
            true => Some(cursor.integer()?.ok_or(SpecError::MissingPrecision)?),
            false => None,
        };
        if cursor.rest.len() > 1 {
            return Err(SpecError::Invalid);
        }
        let kind = cursor.peek(0).unwrap_or(default_kind.into());
        if let Some(separator) = separator {
            match u8::try_from(kind) {
                Ok(b'd' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%' | 0) => {}
                Ok(b'b' | b'o' | b'x' | b'X') if separator == b'_' => {}
                _ => return Err(SpecError::SeparatorWithKind(separator, kind)),
            }
        }
        let (fill, align) = (fill.unwrap_or(b' '.into()), align.unwrap_or(default_align));
        Ok(Self { fill, align, sign, alternate, width, separator, precision, kind })
    }

    /// How many fill characters go before and after `length` characters of content.
    pub fn padding(&self, length: usize) -> (usize, usize) {
        let spare = self.width.saturating_sub(length);
        match self.align {
            Align::Left => (0, spare),
            Align::Center => (spare / 2, spare - spare / 2),
            Align::Right | Align::AfterSign => (spare, 0),
        }
    }

    /// The sign to show.
    pub fn sign_text(&self, negative: bool) -> &'static str {
        match self.sign {
            _ if negative => "-",
            Some(b'+') => "+",
            Some(b' ') => " ",
            _ => "",
        }
    }

    /// The punctuation that the specification itself asks for, whatever the locale.
    pub fn punctuation(&self) -> Punctuation<'static> {
        let (separator, groups): (_, &[u8]) = match (self.separator, u8::try_from(self.kind)) {
            (None, _) => ("", &[]),
            (Some(b','), _) => (",", &[3]),
            (_, Ok(b'b' | b'o' | b'x' | b'X')) => ("_", &[4]),
            _ => ("_", &[3]),
        };
        Punctuation { decimal_point: ".", separator, groups }
    }

    /// Punctuates an unsigned ASCII `number` whose first `integer_length` characters are its whole digits.
    /// A sign and prefix of `head_length` characters count towards the width, which `0=` fills with grouped zeros.
    pub fn punctuate(
        &self,
        number: &str,
        integer_length: usize,
        head_length: usize,
        punctuation: &Punctuation,
    ) -> Result<String, TryReserveError> {
        let (digits, tail) = number.split_at(integer_length);
        let (point, tail) = tail.strip_prefix('.').map_or(("", tail), |rest| (punctuation.decimal_point, rest));
        let zero_filled = self.fill == u32::from(b'0') && self.align == Align::AfterSign && !digits.is_empty();
        let others = head_length + point.chars().count() + tail.len();
        let min_width = if zero_filled { self.width.saturating_sub(others) } else { 0 };

        let most_digits = digits.len().max(min_width).saturating_add(1);
        let mut text = String::new();
        text.try_reserve(most_digits.saturating_mul(1 + punctuation.separator.len()).saturating_add(others + 4))?;
        punctuation.group(&mut text, digits, min_width)?;
        text.push_str(point);
        text.push_str(tail);
        Ok(text)
    }
}

/// A locale's way of writing numbers.
pub struct Punctuation<'a> {
    pub decimal_point: &'a str,
    pub separator: &'a str,
    /// Group sizes from the right, as in `localeconv`: the last repeats, and 127 or more ends the grouping.
    pub groups: &'a [u8],
}

impl Punctuation<'_> {
    /// Appends `digits` in groups, led by enough zeros to reach `min_width` characters.
    fn group(&self, out: &mut String, digits: &str, mut min_width: usize) -> Result<(), TryReserveError> {
        let separator_length = self.separator.chars().count();
        let mut remaining = digits.len();
        let mut sizes = Vec::new();
        while remaining > 0 || min_width > 0 {
            if !sizes.is_empty() {
                min_width = min_width.saturating_sub(separator_length);
            }
            let limit = match self.groups.get(sizes.len()).or(self.groups.last()) {
                Some(&size @ 1..127) => size.into(),
                _ => usize::MAX,
            };
            let size = remaining.max(min_width).clamp(1, limit);
            sizes.try_reserve(1)?;
            sizes.push(size);
            remaining = remaining.saturating_sub(size);
            min_width = min_width.saturating_sub(size);
        }
        let zeros = sizes.iter().sum::<usize>() - digits.len();
        let mut padded = std::iter::repeat_n('0', zeros).chain(digits.chars());
        for (index, &size) in sizes.iter().enumerate().rev() {
            out.extend(padded.by_ref().take(size));
            if index > 0 {
                out.push_str(self.separator);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<FormatSpec, SpecError> {
        FormatSpec::parse(text.as_bytes(), b'd', Align::Right, |code| char::from_u32(code)?.to_digit(10))
    }

    #[test]
    fn parses_every_field() {
        let spec = parse("*^+#12_.3f").unwrap();
        assert_eq!((spec.fill, spec.align, spec.sign, spec.alternate), (42, Align::Center, Some(b'+'), true));
        assert_eq!((spec.width, spec.separator, spec.precision, spec.kind), (12, Some(b'_'), Some(3), 102));
        assert_eq!(spec.padding(5), (3, 4));
    }

    #[test]
    fn refuses_bad_specifications() {
        assert_eq!(parse(",_"), Err(SpecError::BothSeparators));
        assert_eq!(parse(".f"), Err(SpecError::MissingPrecision));
        assert_eq!(parse("dd"), Err(SpecError::Invalid));
        assert_eq!(parse("99999999999999999999"), Err(SpecError::TooManyDigits));
        assert_eq!(parse(",x").unwrap_err().to_string(), "Cannot specify ',' with 'x'.");
    }

    #[test]
    fn zero_fill_is_grouped_and_never_starts_with_a_separator() {
        for (text, expected) in [(",", "1,234.5"), ("09,", "001,234.5"), ("010,", "0,001,234.5"), ("08", "001234.5")] {
            let spec = parse(text).unwrap();
            assert_eq!(spec.punctuate("1234.5", 4, 0, &spec.punctuation()).unwrap(), expected);
        }
    }
}
