//! The directives of `%` formatting, for `str` and `bytes` (Objects/unicodeobject.c, Objects/bytesobject.c).

use super::Unit;
use std::ops::Range;

/// A fault in the format itself. Each is a `ValueError`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Malformed {
    Incomplete,
    IncompleteKey,
    WidthTooBig,
    PrecisionTooBig,
}

/// The right operand of `%`. Parsing consults it as it goes, which decides the order of errors.
pub trait Operands {
    type Error;

    /// Fails unless the operand is a mapping.
    fn require_mapping(&mut self) -> Result<(), Self::Error>;
    /// Makes the value whose key is this range of the format the next operand.
    fn select(&mut self, key: Range<usize>) -> Result<(), Self::Error>;
    /// Takes the next operand as a `*` width.
    fn star_width(&mut self) -> Result<isize, Self::Error>;
    /// Takes the next operand as a `*` precision.
    fn star_precision(&mut self) -> Result<i32, Self::Error>;
    /// Reports a fault in the format.
    fn malformed(&mut self, fault: Malformed) -> Self::Error;
}

/// One parsed `%[(key)][flags][width][.precision]conversion`.
#[derive(Clone, Copy, Default)]
pub struct Directive {
    /// The `-` flag.
    pub left: bool,
    /// The `+` flag.
    pub plus: bool,
    /// The space flag.
    pub blank: bool,
    /// The `#` flag.
    pub alternate: bool,
    /// The `0` flag.
    pub zero: bool,
    /// Zero if absent.
    pub width: usize,
    /// Never more than `i32::MAX`.
    pub precision: Option<usize>,
    pub conversion: u32,
    /// The position just after the conversion character.
    pub end: usize,
}

/// How to write a converted value: `spaces_before`, `sign`, the `prefix` range of the value, `zeros`,
/// the rest of the value from `prefix.end`, and `spaces_after`.
pub struct Layout {
    pub spaces_before: usize,
    pub sign: Option<u8>,
    pub prefix: Range<usize>,
    pub zeros: usize,
    pub spaces_after: usize,
}

impl Directive {
    /// Parses the directive whose `%` is just before `start`. The caller has dealt with `%%`.
    #[inline(always)]
    pub fn parse<T: Unit, O: Operands>(format: &[T], start: usize, operands: &mut O) -> Result<Self, O::Error> {
        match format.get(start).map(|unit| unit.saturate()) {
            Some(letter @ (b'a'..=b'g' | b'm'..=b'z')) => {
                Ok(Directive { conversion: letter.into(), end: start + 1, ..Directive::default() })
            }
            _ => Self::parse_with_options(format, start, operands),
        }
    }

    #[inline(always)]
    fn parse_with_options<T: Unit, O: Operands>(
        format: &[T],
        start: usize,
        operands: &mut O,
    ) -> Result<Self, O::Error> {
        let mut cursor = Cursor { format, at: start };
        let mut directive = Directive::default();
        if cursor.eat(b'(') {
            operands.require_mapping()?;
            let key = cursor.key().ok_or_else(|| operands.malformed(Malformed::IncompleteKey))?;
            operands.select(key)?;
        }
        loop {
            match cursor.peek() {
                b'-' => directive.left = true,
                b'+' => directive.plus = true,
                b' ' => directive.blank = true,
                b'#' => directive.alternate = true,
                b'0' => directive.zero = true,
                _ => break,
            }
            cursor.at += 1;
        }
        directive.width = if cursor.eat(b'*') {
            let width = operands.star_width()?;
            directive.left |= width < 0;
            width.wrapping_abs().max(0) as usize
        } else {
            cursor.number(isize::MAX as usize).ok_or_else(|| operands.malformed(Malformed::WidthTooBig))?
        };
        if cursor.eat(b'.') {
            directive.precision = Some(if cursor.eat(b'*') {
                operands.star_precision()?.max(0) as usize
            } else {
                cursor.number(i32::MAX as usize).ok_or_else(|| operands.malformed(Malformed::PrecisionTooBig))?
            });
        }
        // C's length modifiers are accepted and mean nothing.
        cursor.at += usize::from(matches!(cursor.peek(), b'h' | b'l' | b'L'));
        directive.conversion = format.get(cursor.at).ok_or_else(|| operands.malformed(Malformed::Incomplete))?.code();
        directive.end = cursor.at + 1;
        Ok(directive)
    }

    /// Whether the converted value goes in as it is, with no padding, cutting or added sign.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.width == 0 && self.precision.is_none() && !self.plus && !self.blank
    }

    /// Lays out text of the given length, which the caller has already cut to the precision.
    #[inline]
    pub fn text_layout(&self, len: usize) -> Layout {
        let margin = self.width.saturating_sub(len);
        let (spaces_before, spaces_after) = if self.left { (0, margin) } else { (margin, 0) };
        Layout { spaces_before, sign: None, prefix: 0..0, zeros: 0, spaces_after }
    }

    /// Lays out a number, given with its minus sign and, under `#`, its `0x` or `0o`.
    pub fn number_layout(&self, number: &[u8]) -> Layout {
        let own_sign = number.first().copied().filter(|sign| matches!(sign, b'-' | b'+'));
        let sign = own_sign.or(self.plus.then_some(b'+')).or(self.blank.then_some(b' '));
        let start = usize::from(own_sign.is_some());
        let has_prefix = self.alternate && matches!(self.conversion.saturate(), b'x' | b'X' | b'o');
        let mut layout = self.text_layout(number.len() - start + usize::from(sign.is_some()));
        if self.zero {
            layout.zeros = std::mem::take(&mut layout.spaces_before);
        }
        Layout { sign, prefix: start..start + if has_prefix { 2 } else { 0 }, ..layout }
    }
}

struct Cursor<'a, T> {
    format: &'a [T],
    at: usize,
}

impl<T: Unit> Cursor<'_, T> {
    fn peek(&self) -> u8 {
        self.format.get(self.at).map_or(0, |unit| unit.saturate())
    }

    fn eat(&mut self, symbol: u8) -> bool {
        let found = self.peek() == symbol;
        if found {
            self.at += 1;
        }
        found
    }

    /// Reads up to the `)` that balances the `(` just read.
    fn key(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        let mut depth = 1usize;
        let len = self.format[start..].iter().position(|unit| {
            match unit.saturate() {
                b'(' => depth += 1,
                b')' => depth -= 1,
                _ => {}
            }
            depth == 0
        })?;
        self.at += len + 1;
        Some(start..start + len)
    }

    /// Reads any digits; `None` if their value exceeds `limit`.
    fn number(&mut self, limit: usize) -> Option<usize> {
        let mut value = 0usize;
        while let digit @ b'0'..=b'9' = self.peek() {
            value = value.checked_mul(10)?.checked_add(usize::from(digit - b'0')).filter(|&value| value <= limit)?;
            self.at += 1;
        }
        Some(value)
    }
}
