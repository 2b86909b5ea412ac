//! Numbers to and from C strings, whatever the locale (Python/pystrtod.c, mystrtoul.c, dtoa.c).

use std::borrow::Cow;
use std::collections::TryReserveError;

use crate::algo::digits::digit_value;
use crate::algo::float_text::{self, Style};
use crate::python::*;

pub const Py_DTSF_SIGN: c_int = 1;
pub const Py_DTSF_ADD_DOT_0: c_int = 2;
pub const Py_DTSF_ALT: c_int = 4;
const Py_DTST_FINITE: c_int = 0;
const Py_DTST_INFINITE: c_int = 1;
const Py_DTST_NAN: c_int = 2;

impl From<TryReserveError> for Raised {
    #[cold]
    fn from(_: TryReserveError) -> Self {
        unsafe { no_memory() }
    }
}

/// C's `isspace`, which unlike Rust's ASCII whitespace includes the vertical tab.
const fn is_c_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

#[inline]
pub fn skip_c_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| is_c_space(byte)).count()..]
}

#[inline]
pub fn trim_c_spaces(text: &[u8]) -> &[u8] {
    skip_c_spaces(&text[..text.len() - text.iter().rev().take_while(|&&byte| is_c_space(byte)).count()])
}

/// The text of a `kind` of number without the underscores that may stand between its digits.
pub(crate) unsafe fn without_underscores<'a>(
    text: &'a [u8],
    kind: &str,
    source: *mut PyObject,
) -> PyResult<Cow<'a, [u8]>> {
    if text.iter().find(|&&byte| matches!(byte, b'_' | 0)) != Some(&b'_') {
        return Ok(text.into());
    } else if text.contains(&0) || !float_text::underscores_are_valid(text) {
        return raise!(PyExc_ValueError, "could not convert string to {kind}: {}", Repr(source));
    }
    let mut plain = vec_with_capacity(text.len())?;
    plain.extend(text.iter().filter(|&&byte| byte != b'_'));
    Ok(plain.into())
}

/// The start of a C string, as far as it could belong to a number. The whole may be a long document.
unsafe fn number_like<'a>(string: *const c_char) -> &'a [u8] {
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
    let spaces = libc::strspn(string, c" \t\n\x0b\x0c\r".as_ptr());
    let length = spaces + (spaces..).take_while(|&index| belongs(*string.add(index) as u8)).count();
    c_slice(string.cast(), length as Py_ssize_t)
}

unsafe fn report_end(end: *mut *mut c_char, rest: &[u8]) {
    if !end.is_null() {
        *end = rest.as_ptr().cast_mut().cast();
    }
}

/// Without `end`, the whole string must be a number. Overflow raises `overflow_error`, unless that is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_string_to_double(
    string: *const c_char,
    end: *mut *mut c_char,
    overflow_error: *mut PyObject,
) -> c_double {
    let text = number_like(string);
    let (value, length) = float_text::parse_prefix(text).unwrap_or((-1.0, 0));
    report_end(end, &text[length..]);
    if length == 0 || (end.is_null() && *string.add(length) != 0) {
        raise!(PyExc_ValueError, "could not convert string to float: {:.200}", CText(string))
    } else if value.is_infinite() && !overflow_error.is_null() && float_text::parse_special(text).is_none() {
        raise!(overflow_error, "value too large to convert to float: {:.200}", CText(string))
    } else {
        value
    }
}

/// The caller frees the result with `PyMem_Free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_double_to_string(
    value: c_double,
    code: c_char,
    precision: c_int,
    flags: c_int,
    category: *mut c_int,
) -> *mut c_char {
    if !matches!((code as u8, precision), (b'e' | b'E' | b'f' | b'F' | b'g' | b'G', 0..) | (b'r', 0)) {
        return bad_internal_call();
    }
    if !category.is_null() {
        let not_finite = if value.is_nan() { Py_DTST_NAN } else { Py_DTST_INFINITE };
        *category = if value.is_finite() { Py_DTST_FINITE } else { not_finite };
    }
    let has = |flag| flags & flag != 0;
    let style =
        Style { always_sign: has(Py_DTSF_SIGN), add_dot_zero: has(Py_DTSF_ADD_DOT_0), alternate: has(Py_DTSF_ALT) };
    let Ok(text) = float_text::format(value, code as u8, precision as usize, style) else { return no_memory() };
    let copy = PyMem_Malloc(text.len() + 1).cast::<c_char>();
    if copy.is_null() {
        return no_memory();
    }
    copy.copy_from_nonoverlapping(text.as_ptr().cast(), text.len());
    copy.add(text.len()).write(0);
    copy
}

#[unsafe(no_mangle)]
pub extern "C" fn _Py_dg_infinity(negative: c_int) -> c_double {
    if negative == 0 { f64::INFINITY } else { f64::NEG_INFINITY }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Py_dg_stdnan(negative: c_int) -> c_double {
    f64::NAN.copysign(_Py_dg_infinity(negative))
}

/// The unsigned number that starts `text`, or `None` on overflow, and what follows it.
fn read_unsigned(text: &[u8], base: u64) -> (Option<u64>, &[u8]) {
    let text = skip_c_spaces(text);
    let is_digit = |byte: u8, base: u64| u64::from(digit_value(byte)) < base;
    let announced = match text {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 0,
    };
    let (base, text) = match text {
        [_, _, next, ..] if is_digit(*next, announced) && (base == 0 || base == announced) => (announced, &text[2..]),
        // Without a prefix, a literal that starts with zero can only be zero.
        [b'0', ..] if base == 0 => (1, text),
        _ if base == 0 => (10, text),
        _ if (2..=36).contains(&base) => (base, text),
        _ => return (Some(0), text),
    };
    let (digits, rest) = text.split_at(text.iter().take_while(|&&byte| is_digit(byte, base)).count());
    (digits.iter().try_fold(0u64, |value, &byte| value.checked_mul(base)?.checked_add(digit_value(byte).into())), rest)
}

unsafe fn out_of_range<T>(limit: T) -> T {
    set_last_errno(libc::ERANGE);
    limit
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_strtoul(string: *const c_char, end: *mut *mut c_char, base: c_int) -> c_ulong {
    let (value, rest) = read_unsigned(number_like(string), base as u64);
    report_end(end, rest);
    value.unwrap_or_else(|| out_of_range(c_ulong::MAX))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_strtol(string: *const c_char, end: *mut *mut c_char, base: c_int) -> c_long {
    let (negative, unsigned) = float_text::split_sign(skip_c_spaces(number_like(string)));
    let (magnitude, rest) = read_unsigned(unsigned, base as u64);
    report_end(end, rest);
    let signed = |size| if negative { c_long::checked_sub_unsigned(0, size) } else { size.try_into().ok() };
    magnitude.and_then(signed).unwrap_or_else(|| out_of_range(c_long::MAX))
}
