//! The syntax of `str.format` strings (Objects/stringlib/unicode_format.h).
//!
//! Each function reads from the front of `rest`, a range of the text, and shortens it.

use super::Unit;
use crate::algo::unicode::to_decimal;
use std::ops::Range;

/// The message of a `ValueError`.
pub type Malformed = &'static str;

/// Literal text, and the replacement field after it if there is one.
pub struct Piece {
    pub literal: Range<usize>,
    pub field: Option<Field>,
}

/// `{name!conversion:spec}`
pub struct Field {
    pub name: Range<usize>,
    /// Zero if there is none.
    pub conversion: u32,
    pub spec: Range<usize>,
    pub spec_has_fields: bool,
}

/// The argument that a field names, or what is between its `[` and `]`.
pub enum Key {
    Index(isize),
    Name(Range<usize>),
}

/// `.attribute` or `[item]`
pub enum Accessor {
    Attribute(Range<usize>),
    Item(Key),
}

/// Reads up to the next of `stops`, or else to the end.
#[inline(always)]
fn take_until<T: Unit, const N: usize>(text: &[T], rest: &mut Range<usize>, stops: &[u8; N]) -> Range<usize> {
    let start = rest.start;
    rest.start += text[rest.clone()].iter().take_while(|unit| !stops.iter().any(|&stop| unit.is(stop))).count();
    start..rest.start
}

#[inline(always)]
fn take<T: Unit>(text: &[T], rest: &mut Range<usize>) -> Option<u8> {
    rest.next().map(|at| text[at].saturate())
}

/// Reads one piece. A doubled brace ends its literal with one of the two.
#[inline]
pub fn next_piece<T: Unit>(text: &[T], rest: &mut Range<usize>) -> Result<Piece, Malformed> {
    let literal = take_until(text, rest, b"{}");
    let Some(brace) = take(text, rest) else { return Ok(Piece { literal, field: None }) };
    match take(text, &mut rest.clone()) {
        Some(next) if next == brace => {
            rest.start += 1;
            Ok(Piece { literal: literal.start..literal.end + 1, field: None })
        }
        _ if brace == b'}' => Err("Single '}' encountered in format string"),
        None => Err("Single '{' encountered in format string"),
        Some(_) => Ok(Piece { literal, field: Some(field(text, rest)?) }),
    }
}

#[inline]
fn field<T: Unit>(text: &[T], rest: &mut Range<usize>) -> Result<Field, Malformed> {
    let start = rest.start;
    let mut delimiter = loop {
        match take(text, rest).ok_or("expected '}' before end of string")? {
            b'{' => return Err("unexpected '{' in field name"),
            b'[' => _ = take_until(text, rest, b"]"),
            delimiter @ (b'}' | b':' | b'!') => break delimiter,
            _ => {}
        }
    };
    let mut field = Field { name: start..rest.start - 1, conversion: 0, spec: 0..0, spec_has_fields: false };
    if delimiter == b'!' {
        field.conversion = text[rest.next().ok_or("end of string while looking for conversion specifier")?].code();
        delimiter = take(text, rest).unwrap_or(b':');
    }
    match delimiter {
        b'}' => return Ok(field),
        b':' => field.spec.start = rest.start,
        _ => return Err("expected ':' after conversion specifier"),
    }
    let mut depth = 1usize;
    while depth > 0 {
        field.spec.end = take_until(text, rest, b"{}").end;
        let opens = take(text, rest).ok_or("unmatched '{' in format spec")? == b'{';
        field.spec_has_fields |= opens;
        depth = if opens { depth + 1 } else { depth - 1 };
    }
    Ok(field)
}

/// Reads the argument at the start of a field's name. It is an empty `Name` in `{}`.
#[inline]
pub fn first_key<T: Unit>(text: &[T], rest: &mut Range<usize>) -> Result<Key, Malformed> {
    key(text, take_until(text, rest, b".["))
}

/// Reads one accessor after the argument.
pub fn next_accessor<T: Unit>(text: &[T], rest: &mut Range<usize>) -> Result<Accessor, Malformed> {
    let accessor = match take(text, rest) {
        Some(b'.') => Accessor::Attribute(take_until(text, rest, b".[")),
        Some(b'[') => {
            let name = take_until(text, rest, b"]");
            rest.next().ok_or("Missing ']' in format string")?;
            Accessor::Item(key(text, name)?)
        }
        _ => return Err("Only '.' or '[' may follow ']' in format field specifier"),
    };
    match accessor {
        Accessor::Attribute(name) | Accessor::Item(Key::Name(name)) if name.is_empty() => {
            Err("Empty attribute in format string")
        }
        _ => Ok(accessor),
    }
}

#[inline]
fn key<T: Unit>(text: &[T], name: Range<usize>) -> Result<Key, Malformed> {
    let mut index = 0isize;
    for unit in &text[name.clone()] {
        let Some(digit) = to_decimal(unit.code()) else { return Ok(Key::Name(name)) };
        let longer = index.checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
        index = longer.ok_or("Too many decimal digits in format string")?;
    }
    Ok(if name.is_empty() { Key::Name(name) } else { Key::Index(index) })
}
