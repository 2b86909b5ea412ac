//! The serial format of `.pyc` files (Python/marshal.c). This file has its type codes and its C API.

mod read;
mod write;

pub use read::{MarshalSource, unmarshal};

use crate::python::*;
use read::Reader;
use write::marshal;

pub const Py_MARSHAL_VERSION: c_int = 4;
const MAX_MARSHAL_STACK_DEPTH: usize = 2000;

/// The byte that starts each value.
mod tag {
    /// Ends a dict.
    pub const NULL: u8 = b'0';
    pub const NONE: u8 = b'N';
    pub const FALSE: u8 = b'F';
    pub const TRUE: u8 = b'T';
    pub const STOP_ITERATION: u8 = b'S';
    pub const ELLIPSIS: u8 = b'.';
    pub const INT: u8 = b'i';
    /// No longer written.
    pub const INT64: u8 = b'I';
    pub const LONG: u8 = b'l';
    pub const TEXT_FLOAT: u8 = b'f';
    pub const FLOAT: u8 = b'g';
    pub const TEXT_COMPLEX: u8 = b'x';
    pub const COMPLEX: u8 = b'y';
    pub const BYTES: u8 = b's';
    pub const UTF8: u8 = b'u';
    pub const UTF8_INTERNED: u8 = b't';
    pub const ASCII: u8 = b'a';
    pub const ASCII_INTERNED: u8 = b'A';
    pub const SHORT_ASCII: u8 = b'z';
    pub const SHORT_ASCII_INTERNED: u8 = b'Z';
    pub const TUPLE: u8 = b'(';
    pub const SHORT_TUPLE: u8 = b')';
    pub const LIST: u8 = b'[';
    pub const DICT: u8 = b'{';
    pub const SET: u8 = b'<';
    pub const FROZENSET: u8 = b'>';
    pub const CODE: u8 = b'c';
    /// The number of an earlier value.
    pub const REF: u8 = b'r';
    /// Added to the tag of a value that a `REF` may refer to.
    pub const FLAG_REF: u8 = 0x80;
}

/// An `int` is written in digits of half the size of ours.
const HALF_DIGIT_BITS: u32 = 15;
const HALF_DIGIT_MASK: digit = (1 << HALF_DIGIT_BITS) - 1;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_WriteObjectToString(value: *mut PyObject, version: c_int) -> *mut PyObject {
    c_result(|| new_bytes(&marshal(value, version)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_WriteObjectToFile(value: *mut PyObject, file: *mut libc::FILE, version: c_int) {
    if let Ok(data) = marshal(value, version) {
        libc::fwrite(data.as_ptr().cast(), 1, data.len(), file);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_WriteLongToFile(value: c_long, file: *mut libc::FILE, _version: c_int) {
    libc::fwrite((value as i32).to_le_bytes().as_ptr().cast(), 1, 4, file);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_ReadObjectFromString(data: *const c_char, length: Py_ssize_t) -> *mut PyObject {
    unmarshal(MarshalSource::Memory(c_slice(data.cast(), length))).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_ReadObjectFromFile(file: *mut libc::FILE) -> *mut PyObject {
    unmarshal(MarshalSource::File(file)).into_c()
}

/// The caller reads nothing more from the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_ReadLastObjectFromFile(file: *mut libc::FILE) -> *mut PyObject {
    let value = PyMarshal_ReadObjectFromFile(file);
    libc::fseek(file, 0, libc::SEEK_END);
    value
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_ReadLongFromFile(file: *mut libc::FILE) -> c_long {
    Reader::new(MarshalSource::File(file)).r_long().map_or(-1, c_long::from)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMarshal_ReadShortFromFile(file: *mut libc::FILE) -> c_int {
    Reader::new(MarshalSource::File(file)).r_array().map_or(-1, |bytes| i16::from_le_bytes(bytes).into())
}
