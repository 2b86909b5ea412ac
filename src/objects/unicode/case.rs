//! `str`: the methods that change case, and the `is...` tests (Objects/unicodeobject.c).

use super::buffer_of;
use super::storage::allocate_str;
use crate::algo::text::Unit;
use crate::algo::unicode::{self, Conversion, convert_case, is_lower, is_title, is_upper};
use crate::python::*;

unsafe fn case_operation(string: *mut PyObject, conversion: Conversion) -> PyResult {
    let text = ready_units(string)?;
    if let Some(ascii) = ascii_str(string) {
        let converted = allocate_str(ascii.len(), 0x7f)?;
        convert_ascii(buffer_of(*converted), ascii.as_bytes(), conversion);
        return Ok(converted);
    }
    let mut converted = vec_with_capacity::<Py_UCS4>(3 * text.len())?;
    let (room, mut length) = (converted.spare_capacity_mut(), 0);
    with_units!(text, |text| convert_case(text, conversion, |ch| {
        room[length].write(ch);
        length += 1;
    }));
    converted.set_len(length);
    str_from_units(&converted)
}

fn convert_ascii(out: &mut [u8], text: &[u8], conversion: Conversion) {
    let pairs = out.iter_mut().zip(text);
    match conversion {
        Conversion::Lower | Conversion::Casefold => pairs.for_each(|(slot, ch)| *slot = ch.to_ascii_lowercase()),
        Conversion::Upper => pairs.for_each(|(slot, ch)| *slot = ch.to_ascii_uppercase()),
        Conversion::Swapcase => {
            pairs.for_each(|(slot, ch)| *slot = if ch.is_ascii_alphabetic() { ch ^ 0x20 } else { *ch })
        }
        Conversion::Capitalize | Conversion::Title => {
            let mut starts_word = true;
            for (slot, ch) in pairs {
                *slot = if starts_word { ch.to_ascii_uppercase() } else { ch.to_ascii_lowercase() };
                starts_word = conversion == Conversion::Title && !ch.is_ascii_alphabetic();
            }
        }
    }
}

macro_rules! conversions {
    ($($name:ident: $conversion:ident,)*) => {$(
        pub(super) unsafe fn $name(string: *mut PyObject) -> PyResult {
            case_operation(string, Conversion::$conversion)
        }
    )*};
}

conversions! {
    unicode_lower: Lower,
    unicode_upper: Upper,
    unicode_casefold: Casefold,
    unicode_capitalize: Capitalize,
    unicode_title: Title,
    unicode_swapcase: Swapcase,
}

#[inline(always)]
fn every(text: Units, test: impl Fn(Py_UCS4) -> bool) -> bool {
    with_units!(text, |text| text.iter().all(|unit| test(unit.code())))
}

/// Defines the tests that hold if there are characters and all of them pass; ASCII has a quicker test.
macro_rules! character_tests {
    ($($name:ident: $ascii:expr, $unicode:expr;)*) => {$(
        pub(super) unsafe fn $name(string: *mut PyObject) -> PyResult<bool> {
            let text = ready_units(string)?;
            let ascii = ascii_str(string).map(|ascii| ascii.as_bytes().iter().all($ascii));
            Ok(!text.is_empty() && ascii.unwrap_or_else(|| every(text, $unicode)))
        }
    )*};
}

character_tests! {
    unicode_isalpha: u8::is_ascii_alphabetic, unicode::is_alpha;
    unicode_isalnum: u8::is_ascii_alphanumeric, unicode::is_alnum;
    unicode_isdecimal: u8::is_ascii_digit, |ch| unicode::to_decimal(ch).is_some();
    unicode_isdigit: u8::is_ascii_digit, |ch| unicode::to_digit(ch).is_some();
    unicode_isnumeric: u8::is_ascii_digit, unicode::is_numeric;
    unicode_isspace: |ch| unicode::is_space(ch.code()), unicode::is_space;
}

pub(super) unsafe fn unicode_isascii(string: *mut PyObject) -> PyResult<bool> {
    ready_units(string).map(|_| PyUnicode_IS_ASCII(string))
}

pub(super) unsafe fn unicode_isprintable(string: *mut PyObject) -> PyResult<bool> {
    Ok(every(ready_units(string)?, unicode::is_printable))
}

/// Whether there are cased characters, and all of them are of the wanted case.
#[inline(always)]
fn has_only_case(text: Units, is_wanted: impl Fn(Py_UCS4) -> bool) -> bool {
    every(text, |ch| is_wanted(ch) || !unicode::is_cased(ch)) && text.chars().any(is_wanted)
}

pub(super) unsafe fn unicode_islower(string: *mut PyObject) -> PyResult<bool> {
    Ok(has_only_case(ready_units(string)?, is_lower))
}

pub(super) unsafe fn unicode_isupper(string: *mut PyObject) -> PyResult<bool> {
    Ok(has_only_case(ready_units(string)?, is_upper))
}

pub(super) unsafe fn unicode_istitle(string: *mut PyObject) -> PyResult<bool> {
    let (mut in_word, mut has_word) = (false, false);
    for ch in ready_units(string)?.chars() {
        let (starts, continues) = (is_upper(ch) || is_title(ch), is_lower(ch));
        if starts && in_word || continues && !in_word {
            return Ok(false);
        }
        in_word = starts || continues;
        has_word |= in_word;
    }
    Ok(has_word)
}

pub(super) unsafe fn unicode_isidentifier(string: *mut PyObject) -> PyResult<bool> {
    let mut chars = ready_units(string)?.chars();
    let starts_well = chars.next().is_some_and(|first| first.is(b'_') || unicode::is_xid_start(first));
    Ok(starts_well && chars.all(unicode::is_xid_continue))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_IsIdentifier(string: *mut PyObject) -> c_int {
    unicode_isidentifier(string).unwrap_or(false).into()
}
