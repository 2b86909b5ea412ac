//! `str` (Objects/unicodeobject.c). Its three memory forms are drawn at [`PyASCIIObject`]; the codecs live apart.
//!
//! A string is always stored in the narrowest width that holds its characters, so two equal strings have equal bytes.

/// Runs one body on the writable characters of a string that is still being built.
macro_rules! with_buffer {
    ($string:expr, |$buffer:ident| $body:expr) => {
        with_buffer!(@kinds $string, $buffer, $body, PyUnicode_1BYTE_KIND => u8, PyUnicode_2BYTE_KIND => u16, _ => u32)
    };
    (@kinds $string:expr, $buffer:ident, $body:expr, $($kind:pat => $unit:ty),*) => {
        match PyUnicode_KIND($string) {
            $($kind => {
                let $buffer = buffer_of::<$unit>($string);
                $body
            })*
        }
    };
}

/// Runs one body on the characters of a string from `allocate_str`.
macro_rules! with_fresh_characters {
    ($string:ident, $length:expr, $max_char:ident, |$buffer:ident| $body:expr) => {
        with_fresh_characters!(@ $string, $length, $max_char, $buffer, $body, 0..=0xff => u8, 0x100..=0xffff => u16, _ => u32)
    };
    (@ $string:ident, $length:expr, $max_char:ident, $buffer:ident, $body:expr, $($codes:pat => $unit:ty),*) => {
        match $max_char {
            $($codes => {
                let $buffer = fresh_characters::<$unit>(&$string, $length, $max_char);
                $body
            })*
        }
    };
}

mod accu;
mod case;
mod characters;
mod compare;
mod concat;
mod create;
mod ctype;
mod edit;
mod format;
mod from_format;
mod intern;
mod percent;
mod percent_operands;
mod protocols;
mod repr;
mod search;
mod split;
mod storage;
mod translate;
mod wide;
mod writer;

pub use accu::*;
pub use case::*;
pub use characters::*;
pub use compare::*;
pub use concat::*;
pub use create::*;
pub use ctype::*;
pub use edit::*;
pub use format::*;
pub use from_format::*;
pub use intern::*;
pub use percent::*;
pub use percent_operands::*;
pub use protocols::*;
pub use search::*;
pub use split::*;
pub use storage::*;
pub use translate::*;
pub use wide::*;
pub use writer::*;

use crate::python::*;

/// The characters of an argument that has to be a `str`.
#[inline]
unsafe fn ensure_unicode<'a>(object: *mut PyObject) -> PyResult<Units<'a>> {
    if !PyUnicode_Check(object) {
        return raise!(PyExc_TypeError, "must be str, not {:.100}", type_name(object));
    }
    ready_units(object)
}

/// `ensure_unicode` for the C functions that give no details.
#[inline]
unsafe fn checked_units<'a>(object: *mut PyObject) -> PyResult<Units<'a>> {
    check_argument(object).and_then(|()| ready_units(object))
}

#[inline]
unsafe fn check_argument(object: *mut PyObject) -> PyResult<()> {
    if !PyUnicode_Check(object) {
        PyErr_BadArgument();
        return Err(Raised);
    }
    Ok(())
}

#[inline(always)]
fn header(string: *mut PyObject) -> *mut PyASCIIObject {
    string.cast()
}

/// The fields that every form but the compact ASCII one has.
#[inline(always)]
fn long_header(string: *mut PyObject) -> *mut PyCompactUnicodeObject {
    string.cast()
}

/// `T` is the string's width.
#[inline(always)]
unsafe fn buffer_of<'a, T>(string: *mut PyObject) -> &'a mut [T] {
    std::slice::from_raw_parts_mut(PyUnicode_DATA(string).cast(), length_of(string))
}

#[inline(always)]
unsafe fn length_of(string: *mut PyObject) -> usize {
    PyUnicode_GET_LENGTH(string) as usize
}

/// The characters as they lie in memory.
#[inline(always)]
unsafe fn raw_bytes<'a>(string: *mut PyObject) -> &'a [u8] {
    std::slice::from_raw_parts(PyUnicode_DATA(string).cast(), length_of(string) * PyUnicode_KIND(string) as usize)
}

/// The characters of a string in the commonest of its forms.
#[inline(always)]
unsafe fn compact_ascii<'a>(string: *mut PyObject) -> Option<&'a [u8]> {
    PyUnicode_IS_COMPACT_ASCII(string)
        .then(|| std::slice::from_raw_parts(header(string).add(1).cast(), length_of(string)))
}
