//! Ints to and from text (Objects/longobject.c).

use super::NewLong;
use crate::algo::digits::{self, digit_value};
use crate::algo::float_text::split_sign;
use crate::algo::text::leading_run;
use crate::python::*;

pub const _PY_LONG_DEFAULT_MAX_STR_DIGITS: c_int = 4300;
/// The least limit that may be set.
pub const _PY_LONG_MAX_STR_DIGITS_THRESHOLD: c_int = 640;
/// The most digits that convert to or from a base that is not a power of two; zero for no limit.
pub static mut INT_MAX_STR_DIGITS: c_int = _PY_LONG_DEFAULT_MAX_STR_DIGITS;

#[unsafe(no_mangle)]
pub static _PyLong_DigitValue: [u8; 256] = digits::DIGIT_VALUES;

#[inline]
unsafe fn check_digit_limit(count: usize, parsing: bool) -> PyResult<()> {
    let limit = INT_MAX_STR_DIGITS;
    if limit == 0 || count <= limit as usize {
        return Ok(());
    }
    let detail = if parsing { format!(": value has {count} digits") } else { String::new() };
    raise!(
        PyExc_ValueError,
        "Exceeds the limit ({limit}) for integer string conversion{detail}; \
         use sys.set_int_max_str_digits() to increase the limit"
    )
}

/// What marks a literal in `base`.
pub fn radix_prefix(base: c_int) -> &'static str {
    match base {
        2 => "0b",
        8 => "0o",
        16 => "0x",
        _ => "",
    }
}

/// Lends the ASCII text of an int in base 2, 8, 10 or 16; `alternate` adds the base's prefix.
#[inline(always)]
pub unsafe fn with_long_text<T>(
    long: *mut PyObject,
    base: c_int,
    alternate: bool,
    consume: impl FnOnce(&str) -> PyResult<T>,
) -> PyResult<T> {
    if long.is_null() || !PyLong_Check(long) {
        return bad_internal_call();
    }
    let (mut short, mut medium, mut long_text);
    let text = match word_value(long) {
        Some(value) if base == 10 => {
            short = [b'-'; 64];
            let start = digits::write_decimal(&mut short, value.unsigned_abs());
            &short[start - usize::from(value < 0)..]
        }
        Some(value) => {
            short = [b'-'; 64];
            let prefix = if alternate { radix_prefix(base) } else { "" };
            let start = digits::write_bit_groups(&mut short, value.unsigned_abs(), base.ilog2()) - prefix.len();
            short[start..][..prefix.len()].copy_from_slice(prefix.as_bytes());
            &short[start - usize::from(value < 0)..]
        }
        None => {
            (medium, long_text) = ([0; MEDIUM_TEXT], Vec::new());
            spell(LongView::of(long), base, alternate, &mut medium, &mut long_text)?
        }
    };
    consume(str::from_utf8_unchecked(text))
}

/// Text up to this long is built on the stack.
const MEDIUM_TEXT: usize = 256;

/// Builds the text in `medium` if it fits, and else in `spill`.
#[inline(never)]
unsafe fn spell<'a>(
    long: LongView,
    base: c_int,
    alternate: bool,
    medium: &'a mut [u8; MEDIUM_TEXT],
    spill: &'a mut Vec<u8>,
) -> PyResult<&'a [u8]> {
    const LEAD: usize = "-0x".len();
    if base == 10 {
        // A bit is worth more than 0.3 digits, so this refuses a huge number before any work is done.
        check_digit_limit(digits::bit_length(long.digits) / 10 * 3, false)?;
    }
    let room = LEAD + digits::text_room(long.digits, base as u32);
    if room > MEDIUM_TEXT {
        spill.try_reserve_exact(room)?;
        spill.resize(room, 0);
    }
    let text = medium.get_mut(..room).unwrap_or(spill);
    let mut start = LEAD + digits::to_text(&mut text[LEAD..], long.digits, base as u32)?;
    if base == 10 {
        check_digit_limit(room - start, false)?;
    }
    let (sign, prefix) = (if long.negative { "-" } else { "" }, if alternate { radix_prefix(base) } else { "" });
    for byte in sign.bytes().chain(prefix.bytes()).rev() {
        start -= 1;
        text[start] = byte;
    }
    Ok(&text[start..])
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_Format(long: *mut PyObject, base: c_int) -> *mut PyObject {
    with_long_text(long, base, true, |text| str_from_ascii(text.as_bytes())).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FormatWriter(
    writer: *mut _PyUnicodeWriter,
    long: *mut PyObject,
    base: c_int,
    alternate: c_int,
) -> c_int {
    with_long_text(long, base, alternate != 0, |text| write_ascii(writer, text)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FormatBytesWriter(
    writer: *mut _PyBytesWriter,
    position: *mut c_char,
    long: *mut PyObject,
    base: c_int,
    alternate: c_int,
) -> *mut c_char {
    let write = |text: &str| {
        let end = _PyBytesWriter_WriteBytes(writer, position.cast(), text.as_ptr().cast(), text.len() as Py_ssize_t);
        end.cast::<c_char>().check()
    };
    with_long_text(long, base, alternate != 0, write).into_c()
}

/// Settles the base, which may be 0 for "as the prefix says", and skips a prefix that agrees with it.
fn split_prefix(text: &[u8], base: u32) -> (u32, &[u8]) {
    let announced = match text {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return (if base == 0 { 10 } else { base }, text),
    };
    if base != 0 && base != announced {
        return (base, text);
    }
    (announced, text[2..].strip_prefix(b"_").unwrap_or(&text[2..]))
}

/// The length of the digits that start `text`, with single underscores between them, and how many digits there are.
#[inline(always)]
fn scan_digits(text: &[u8], base: u32) -> (usize, usize) {
    let is_digit = |byte: u8| {
        (byte.wrapping_sub(b'0') < base.min(10) as u8)
            | ((byte | 0x20).wrapping_sub(b'a') < base.saturating_sub(10) as u8)
    };
    let (mut length, mut count) = (0, 0);
    loop {
        let run = leading_run(&text[length..], is_digit);
        (length, count) = (length + run, count + run);
        match text[length..] {
            [b'_', next, ..] if run > 0 && is_digit(next) => length += 1,
            _ => return (length, count),
        }
    }
}

unsafe fn from_scanned(negative: bool, text: &[u8], count: usize, base: u32) -> PyResult {
    if base == 10 && count == text.len() && count <= i64::MAX.ilog10() as usize {
        let value = text.iter().fold(0, |value, &byte| value * 10 + i64::from(byte - b'0'));
        return long_from_i64(if negative { -value } else { value }).owned();
    }
    let significant = text.iter().filter(|&&byte| byte != b'_');
    if count * (base.ilog2() as usize + 1) < 127 {
        let value = significant.fold(0, |value, &byte| value * u128::from(base) + u128::from(digit_value(byte)));
        return long_from_i128(if negative { -(value as i128) } else { value as i128 });
    }
    if !base.is_power_of_two() {
        check_digit_limit(count, true)?;
    }
    let mut plain = Vec::new();
    if count < text.len() {
        plain = vec_with_capacity(count)?;
        plain.extend(significant);
    }
    let mut long = NewLong::new(digits::digit_room(count, base))?;
    digits::from_text(&mut long, if plain.is_empty() { text } else { &plain }, base)?;
    Ok(long.finish(negative))
}

#[cold]
unsafe fn invalid_literal(base: c_int, literal: PyResult) -> PyResult {
    raise!(PyExc_ValueError, "invalid literal for int() with base {base}: {:.200}", Repr(*literal?))
}

/// Sets `*end`, if given, to where parsing stopped; it is left alone if the text is not at fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_FromString(string: *const c_char, end: *mut *mut c_char, base: c_int) -> *mut PyObject {
    probe!(PyLong_FromString(string, end, base));
    if base != 0 && !(2..=36).contains(&base) {
        return raise!(PyExc_ValueError, "int() arg 2 must be >= 2 and <= 36");
    }
    let whole = CStr::from_ptr(string).to_bytes();
    let (negative, unsigned) = split_sign(skip_c_spaces(whole));
    let (radix, text) = split_prefix(unsigned, base as u32);
    let (length, count) = scan_digits(text, radix);
    c_result(|| {
        // A stray underscore is reported before an excess of digits is.
        let (sound, count) = if text.get(length) == Some(&b'_') { (0, 0) } else { (length, count) };
        let long = from_scanned(negative, &text[..sound], count, radix)?;
        let rest = skip_c_spaces(&text[length..]);
        if !end.is_null() {
            *end = rest.as_ptr().cast_mut().cast();
        }
        let looks_like_c_octal = base == 0 && radix == 10 && text.starts_with(b"0") && Py_SIZE(*long) != 0;
        if count > 0 && rest.is_empty() && !looks_like_c_octal {
            return Ok(long);
        }
        let shown = PyUnicode_FromStringAndSize(string, whole.len().min(200) as Py_ssize_t).owned();
        invalid_literal(if looks_like_c_octal { 0 } else { radix as c_int }, shown)
    })
}

/// Parses all of `text`, which a NUL follows. `None` if it is no literal, perhaps with an exception to replace.
#[inline]
unsafe fn parse_whole(text: &[u8], base: c_int) -> Option<PyResult> {
    let mut end = null_mut();
    let result = PyLong_FromString(text.as_ptr().cast(), &mut end, base).owned();
    (end.is_null() || (result.is_ok() && end.cast_const().cast() == text.as_ptr_range().end)).then_some(result)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FromBytes(start: *const c_char, length: Py_ssize_t, base: c_int) -> *mut PyObject {
    let text = c_slice(start.cast::<u8>(), length);
    parse_whole(text, base).unwrap_or_else(|| invalid_literal(base, new_bytes(&text[..text.len().min(200)]))).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_FromUnicodeObject(string: *mut PyObject, base: c_int) -> *mut PyObject {
    probe!(PyLong_FromUnicodeObject(string, base));
    c_result(|| {
        let ascii = _PyUnicode_TransformDecimalAndSpaceToASCII(string).owned()?;
        parse_whole(utf8_str(*ascii)?.as_bytes(), base).unwrap_or_else(|| invalid_literal(base, string.into_py()))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_FromUnicode(start: *mut Py_UNICODE, length: Py_ssize_t, base: c_int) -> *mut PyObject {
    c_result(|| PyLong_FromUnicodeObject(*PyUnicode_FromWideChar(start, length).owned()?, base).owned())
}
