//! Classes of ASCII characters, and the methods that test or change case (Python/pyctype.c, Objects/bytes_methods.c).

use crate::algo::text::{convert_ascii_case, is_letter, leading_run, position, titled};
use crate::algo::unicode::Conversion;
use crate::python::*;

/// Unlike `u8::is_ascii_whitespace`, this includes the vertical tab.
#[inline(always)]
pub(super) const fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// A table with an entry for each byte.
macro_rules! byte_table {
    (|$byte:ident| $entry:expr) => {{
        let (mut table, mut index) = ([0; 256], 0);
        while index < 256 {
            let $byte = index as u8;
            table[index] = $entry;
            index += 1;
        }
        table
    }};
}
pub(crate) use byte_table;

#[unsafe(no_mangle)]
pub static _Py_ctype_table: [c_uint; 256] = byte_table!(|byte| byte.is_ascii_lowercase() as c_uint
    | (byte.is_ascii_uppercase() as c_uint) << 1
    | (byte.is_ascii_digit() as c_uint) << 2
    | (is_space(byte) as c_uint) << 3
    | (byte.is_ascii_hexdigit() as c_uint) << 4);

#[unsafe(no_mangle)]
pub static _Py_ctype_tolower: [u8; 256] = byte_table!(|byte| byte.to_ascii_lowercase());

#[unsafe(no_mangle)]
pub static _Py_ctype_toupper: [u8; 256] = byte_table!(|byte| byte.to_ascii_uppercase());

#[inline(always)]
fn consists_of(text: &[u8], class: impl Fn(u8) -> bool) -> bool {
    !text.is_empty() && leading_run(text, class) == text.len()
}

/// Whether there are letters, and none of them is `unwanted`.
#[inline(always)]
fn has_one_case(text: &[u8], unwanted: impl Fn(&u8) -> bool) -> bool {
    position(text, |byte| unwanted(&byte)).is_none() && position(text, is_letter).is_some()
}

fn is_titled(text: &[u8]) -> bool {
    let mut before = b' ';
    text.iter().all(|&byte| byte == titled(byte, std::mem::replace(&mut before, byte)))
        && position(text, is_letter).is_some()
}

macro_rules! predicates {
    ($($method:ident: |$text:ident| $test:expr;)*) => {$(
        pub(super) unsafe fn $method(string: *mut PyObject) -> bool {
            let $text = ByteString::contents(string);
            $test
        }
    )*};
}

predicates! {
    bytes_isalnum: |text| consists_of(text, |byte| is_letter(byte) | byte.is_ascii_digit());
    bytes_isalpha: |text| consists_of(text, is_letter);
    bytes_isdigit: |text| consists_of(text, |byte| byte.is_ascii_digit());
    bytes_isspace: |text| consists_of(text, is_space);
    bytes_isascii: |text| text.is_ascii();
    bytes_islower: |text| has_one_case(text, u8::is_ascii_uppercase);
    bytes_isupper: |text| has_one_case(text, u8::is_ascii_lowercase);
    bytes_istitle: |text| is_titled(text);
}

macro_rules! case_changes {
    ($($method:ident: $conversion:ident,)*) => {$(
        pub(super) unsafe fn $method(string: *mut PyObject) -> PyResult {
            let text = ByteString::contents(string);
            ByteString::of(string).filled(text.len(), |out| convert_ascii_case(out, text, Conversion::$conversion))
        }
    )*};
}

case_changes! {
    bytes_lower: Lower,
    bytes_upper: Upper,
    bytes_swapcase: Swapcase,
    bytes_title: Title,
    bytes_capitalize: Capitalize,
}
