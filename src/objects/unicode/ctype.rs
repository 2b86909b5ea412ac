//! The character functions that C code uses (Objects/unicodectype.c).

use crate::algo::unicode::{self, Case};
use crate::python::*;

macro_rules! character_functions {
    ($($name:ident -> $result:ty = $function:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(ch: Py_UCS4) -> $result {
            $function(ch).into()
        }
    )*};
}

character_functions! {
    _PyUnicode_IsLowercase -> c_int = unicode::is_lower;
    _PyUnicode_IsUppercase -> c_int = unicode::is_upper;
    _PyUnicode_IsTitlecase -> c_int = unicode::is_title;
    _PyUnicode_IsXidStart -> c_int = unicode::is_xid_start;
    _PyUnicode_IsXidContinue -> c_int = unicode::is_xid_continue;
    _PyUnicode_IsWhitespace -> c_int = unicode::is_space;
    _PyUnicode_IsLinebreak -> c_int = unicode::is_line_break;
    _PyUnicode_IsCaseIgnorable -> c_int = unicode::is_case_ignorable;
    _PyUnicode_IsCased -> c_int = unicode::is_cased;
    _PyUnicode_IsNumeric -> c_int = unicode::is_numeric;
    _PyUnicode_IsPrintable -> c_int = unicode::is_printable;
    _PyUnicode_IsAlpha -> c_int = unicode::is_alpha;
    _PyUnicode_IsDecimalDigit -> c_int = |ch| unicode::to_decimal(ch).is_some();
    _PyUnicode_IsDigit -> c_int = |ch| unicode::to_digit(ch).is_some();
    _PyUnicode_ToDecimalDigit -> c_int = |ch| unicode::to_decimal(ch).map_or(-1, c_int::from);
    _PyUnicode_ToDigit -> c_int = |ch| unicode::to_digit(ch).map_or(-1, c_int::from);
    _PyUnicode_ToNumeric -> c_double = |ch| unicode::to_numeric(ch).unwrap_or(-1.0);
    _PyUnicode_ToLowercase -> Py_UCS4 = |ch| unicode::simple_case(ch, Case::Lower);
    _PyUnicode_ToUppercase -> Py_UCS4 = |ch| unicode::simple_case(ch, Case::Upper);
    _PyUnicode_ToTitlecase -> Py_UCS4 = |ch| unicode::simple_case(ch, Case::Title);
}

macro_rules! full_mappings {
    ($($name:ident: $case:ident,)*) => {$(
        /// Stores up to three characters, and returns how many.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(ch: Py_UCS4, out: *mut Py_UCS4) -> c_int {
            let mut count = 0;
            unicode::full_case(ch, Case::$case, |mapped| {
                *out.add(count) = mapped;
                count += 1;
            });
            count as c_int
        }
    )*};
}

full_mappings! {
    _PyUnicode_ToLowerFull: Lower,
    _PyUnicode_ToUpperFull: Upper,
    _PyUnicode_ToTitleFull: Title,
    _PyUnicode_ToFoldedFull: Folded,
}

#[unsafe(no_mangle)]
pub static _Py_ascii_whitespace: [u8; 128] = {
    let (mut table, mut ch) = ([0; 128], 0);
    while ch < table.len() {
        table[ch] = matches!(ch as u8, b'\t'..=b'\r' | 0x1c..=b' ') as u8;
        ch += 1;
    }
    table
};
