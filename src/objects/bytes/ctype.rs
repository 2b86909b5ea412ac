//! Classes of ASCII characters, and the methods that test or change case (Python/pyctype.c, Objects/bytes_methods.c).

use crate::python::*;

/// Unlike `u8::is_ascii_whitespace`, this includes the vertical tab.
#[inline(always)]
pub(super) const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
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
pub(super) use byte_table;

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

/// Each byte as `title` leaves it.
fn titled(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().scan(false, |in_word, byte| {
        let continues = std::mem::replace(in_word, byte.is_ascii_alphabetic());
        Some(if continues { byte.to_ascii_lowercase() } else { byte.to_ascii_uppercase() })
    })
}

fn consists_of(text: &[u8], class: impl Fn(&u8) -> bool) -> bool {
    !text.is_empty() && text.iter().all(class)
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
    bytes_isalnum: |text| consists_of(text, u8::is_ascii_alphanumeric);
    bytes_isalpha: |text| consists_of(text, u8::is_ascii_alphabetic);
    bytes_isdigit: |text| consists_of(text, u8::is_ascii_digit);
    bytes_isspace: |text| consists_of(text, |&byte| is_space(byte));
    bytes_isascii: |text| text.is_ascii();
    bytes_islower: |text| !text.iter().any(u8::is_ascii_uppercase) && text.iter().any(u8::is_ascii_lowercase);
    bytes_isupper: |text| !text.iter().any(u8::is_ascii_lowercase) && text.iter().any(u8::is_ascii_uppercase);
    bytes_istitle: |text| titled(text).eq(text.iter().copied()) && text.iter().any(u8::is_ascii_alphabetic);
}

macro_rules! case_changes {
    ($($method:ident: |$text:ident| $changed:expr;)*) => {$(
        pub(super) unsafe fn $method(string: *mut PyObject) -> PyResult {
            let $text = ByteString::contents(string);
            ByteString::of(string).filled($text.len(), |out| out.iter_mut().zip($changed).for_each(|(slot, byte)| *slot = byte))
        }
    )*};
}

case_changes! {
    bytes_lower: |text| text.iter().map(u8::to_ascii_lowercase);
    bytes_upper: |text| text.iter().map(u8::to_ascii_uppercase);
    bytes_swapcase: |text| text.iter().map(|&byte| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte });
    bytes_title: |text| titled(text);
    bytes_capitalize: |text| text.iter().enumerate().map(|(at, byte)| if at == 0 { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() });
}
