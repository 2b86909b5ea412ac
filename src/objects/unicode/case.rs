//! `str`: the methods that change case, and the `is...` tests (Objects/unicodeobject.c).

use std::mem::MaybeUninit;

use crate::algo::text::{Unit, convert_ascii_case, is_letter, leading_run};
use crate::algo::unicode::{self, Conversion, convert_case, is_lower, is_title, is_upper};
use crate::python::*;

unsafe fn case_operation(string: *mut PyObject, conversion: Conversion) -> PyResult {
    let text = ready_units(string)?;
    if let Some(ascii) = ascii_str(string) {
        return ascii_filled_by(ascii.len(), |out| convert_ascii_case(out, ascii.as_bytes(), conversion));
    }
    // A character becomes three at the most.
    let (mut short, mut long, mut length) = ([MaybeUninit::<Py_UCS4>::uninit(); 384], Vec::new(), 0);
    if 3 * text.len() > short.len() {
        long = vec_with_capacity(3 * text.len())?;
    }
    let room = if long.capacity() == 0 { &mut short } else { long.spare_capacity_mut() };
    with_units!(text, |text| convert_case(text, conversion, |ch| {
        room[length].write(ch);
        length += 1;
    }));
    str_from_units(room[..length].assume_init_ref())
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
            let ascii = ascii_str(string).map(|ascii| leading_run(ascii.as_bytes(), $ascii) == ascii.len());
            Ok(!text.is_empty() && ascii.unwrap_or_else(|| every(text, $unicode)))
        }
    )*};
}

character_tests! {
    unicode_isalpha: is_letter, unicode::is_alpha;
    unicode_isalnum: |ch| is_letter(ch) | ch.is_ascii_digit(), unicode::is_alnum;
    unicode_isdecimal: |ch| ch.is_ascii_digit(), |ch| unicode::to_decimal(ch).is_some();
    unicode_isdigit: |ch| ch.is_ascii_digit(), |ch| unicode::to_digit(ch).is_some();
    unicode_isnumeric: |ch| ch.is_ascii_digit(), unicode::is_numeric;
    unicode_isspace: |ch| (b'\t'..=b'\r').contains(&ch) | (0x1c..=b' ').contains(&ch), unicode::is_space;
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
    Ok(with_units!(ready_units(string)?, |text| {
        let ascii = leading_run(text, |ch| is_letter(ch.saturate()) | ch.saturate().is_ascii_digit() | ch.is(b'_'));
        text.first().is_some_and(|first| first.is(b'_') || unicode::is_xid_start(first.code()))
            && text[ascii.max(1)..].iter().all(|ch| unicode::is_xid_continue(ch.code()))
    }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_IsIdentifier(string: *mut PyObject) -> c_int {
    unicode_isidentifier(string).unwrap_or(false).into()
}
