//! `str`: its `repr` (Objects/unicodeobject.c).

use super::characters::copy_characters;
use super::storage::allocate_str;
use super::{buffer_of, compact_ascii};
use crate::algo::text::{Unit, copy_slice, find_unit, leading_run};
use crate::algo::unicode::is_printable;
use crate::python::*;

/// The letter after the backslash and the number of hexadecimal digits, if the character needs escaping.
#[inline(always)]
fn escape_of(ch: Py_UCS4, quote: u8) -> Option<(u8, usize)> {
    match ch.saturate() {
        byte if byte == quote || byte == b'\\' => Some((byte, 0)),
        b' '..=b'~' => None,
        b'\t' => Some((b't', 0)),
        b'\n' => Some((b'n', 0)),
        b'\r' => Some((b'r', 0)),
        _ if is_printable(ch) => None,
        _ if ch <= 0xff => Some((b'x', 2)),
        _ if ch <= 0xffff => Some((b'u', 4)),
        _ => Some((b'U', 8)),
    }
}

/// The quote to use, and the length and widest character of what goes between the quotes.
fn measure<T: Unit>(text: &[T]) -> (u8, usize, Py_UCS4) {
    let is_plain = |unit: T| (unit >= T::from(b' ')) & (unit <= T::from(b'~')) & !unit.is(b'\'') & !unit.is(b'\\');
    let rest = &text[leading_run(text, is_plain)..];
    if rest.is_empty() {
        return (b'\'', text.len(), 0x7f);
    }
    let has = |quote| find_unit(text, T::from(quote)).is_some();
    let quote = if has(b'\'') && !has(b'"') { b'"' } else { b'\'' };
    let (mut length, mut max_char) = (text.len(), 0x7f);
    for unit in rest {
        match escape_of(unit.code(), quote) {
            Some((_, digits)) => length += 1 + digits,
            None => max_char = max_char.max(unit.code()),
        }
    }
    (quote, length, max_char)
}

fn write_escaped<T: Unit>(out: &mut [T], text: Units, quote: u8) {
    let mut slots = out.iter_mut();
    let mut put = |ch| slots.next().into_iter().for_each(|slot| *slot = T::narrow(ch));
    for ch in text.chars() {
        let Some((letter, digits)) = escape_of(ch, quote) else {
            put(ch);
            continue;
        };
        let hexadecimal = (0..digits).rev().map(|place| b"0123456789abcdef"[(ch >> (4 * place)) as usize % 16]);
        [b'\\', letter].into_iter().chain(hexadecimal).for_each(|byte| put(byte.into()));
    }
}

pub(super) unsafe fn unicode_repr(string: *mut PyObject) -> PyResult {
    let text = ready_units(string)?;
    let (quote, length, max_char) = with_units!(text, |text| measure(text));
    if let Some(ascii) = compact_ascii(string).filter(|ascii| ascii.len() == length) {
        return ascii_filled_by(length + 2, |out| {
            (out[0], out[length + 1]) = (quote, quote);
            copy_slice(&mut out[1..], ascii);
        });
    }
    let repr = allocate_str(length + 2, max_char)?;
    if length == text.len() {
        copy_characters(*repr, 1, string, 0..length);
    } else {
        with_buffer!(*repr, |buffer| write_escaped(&mut buffer[1..], text, quote));
    }
    for end in [0, length as Py_ssize_t + 1] {
        PyUnicode_WRITE(PyUnicode_KIND(*repr), PyUnicode_DATA(*repr), end, quote.into());
    }
    Ok(repr)
}
