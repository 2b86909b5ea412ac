//! The C API of each codec, which differs only in how the input arrives (Objects/unicodeobject.c).

use super::escapes::decode_escapes_quietly;
use super::utf7::encode_utf7_shifting;
use super::{must_be_text, text_argument};
use crate::python::*;

type Object = *mut PyObject;
type Name = *const c_char;

/// Functions that take a pointer and a size, then these parameters.
macro_rules! decoders {
    ($($name:ident($($parameter:ident: $ty:ty),*) = |$bytes:ident| $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(start: *const c_char, size: Py_ssize_t, $($parameter: $ty),*) -> Object {
            let $bytes = c_slice(start.cast::<u8>(), size);
            $body.into_c()
        }
    )*};
}

decoders! {
    PyUnicode_DecodeASCII(errors: Errors) = |bytes| decode_ascii(bytes, errors);
    PyUnicode_DecodeLatin1(errors: Errors) = |bytes| decode_latin1(bytes, errors);
    PyUnicode_DecodeUTF7(errors: Errors) = |bytes| decode_utf7(bytes, errors, None);
    PyUnicode_DecodeUTF7Stateful(errors: Errors, consumed: *mut Py_ssize_t) = |bytes| decode_utf7(bytes, errors, consumed.as_mut());
    PyUnicode_DecodeUTF8(errors: Errors) = |bytes| decode_utf8(bytes, errors, None);
    PyUnicode_DecodeUTF8Stateful(errors: Errors, consumed: *mut Py_ssize_t) = |bytes| decode_utf8(bytes, errors, consumed.as_mut());
    PyUnicode_DecodeUTF16(errors: Errors, order: *mut c_int) =
        |bytes| decode_wide::<2>(bytes, errors, order.as_mut().unwrap_or(&mut 0), None);
    PyUnicode_DecodeUTF16Stateful(errors: Errors, order: *mut c_int, consumed: *mut Py_ssize_t) =
        |bytes| decode_wide::<2>(bytes, errors, order.as_mut().unwrap_or(&mut 0), consumed.as_mut());
    PyUnicode_DecodeUTF32(errors: Errors, order: *mut c_int) =
        |bytes| decode_wide::<4>(bytes, errors, order.as_mut().unwrap_or(&mut 0), None);
    PyUnicode_DecodeUTF32Stateful(errors: Errors, order: *mut c_int, consumed: *mut Py_ssize_t) =
        |bytes| decode_wide::<4>(bytes, errors, order.as_mut().unwrap_or(&mut 0), consumed.as_mut());
    PyUnicode_DecodeCharmap(mapping: Object, errors: Errors) = |bytes| decode_charmap(bytes, mapping, errors);
    PyUnicode_DecodeRawUnicodeEscape(errors: Errors) = |bytes| decode_raw_unicode_escape(bytes, errors);
    PyUnicode_DecodeUnicodeEscape(errors: Errors) = |bytes| decode_unicode_escape(bytes, errors);
    _PyUnicode_DecodeUnicodeEscape(errors: Errors, first_invalid: *mut *const c_char) = |bytes| {
        let mut first = None;
        let string = decode_escapes_quietly(bytes, errors, |letter| _ = first.get_or_insert(std::ptr::from_ref(letter)));
        *first_invalid = first.unwrap_or(null()).cast();
        string
    };
}

/// Functions that take a `str`, then these parameters.
macro_rules! encoders {
    ($($name:ident($($parameter:ident: $ty:ty),*) = |$string:ident| $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($string: Object, $($parameter: $ty),*) -> Object {
            $body.into_c()
        }
    )*};
}

encoders! {
    PyUnicode_AsASCIIString() = |string| encode_ascii(string, null());
    PyUnicode_AsLatin1String() = |string| encode_latin1(string, null());
    PyUnicode_AsUTF8String() = |string| encode_utf8(string, null());
    PyUnicode_AsUTF16String() = |string| encode_wide::<2>(string, null(), 0);
    PyUnicode_AsUTF32String() = |string| encode_wide::<4>(string, null(), 0);
    PyUnicode_AsUnicodeEscapeString() = |string| encode_unicode_escape(string, null());
    PyUnicode_AsRawUnicodeEscapeString() = |string| encode_raw_unicode_escape(string, null());
    PyUnicode_AsCharmapString(mapping: Object) = |string| encode_charmap(string, mapping, null());
    _PyUnicode_AsASCIIString(errors: Errors) = |string| encode_ascii(string, errors);
    _PyUnicode_AsLatin1String(errors: Errors) = |string| encode_latin1(string, errors);
    _PyUnicode_AsUTF8String(errors: Errors) = |string| encode_utf8(string, errors);
    _PyUnicode_EncodeUTF16(errors: Errors, order: c_int) = |string| encode_wide::<2>(string, errors, order);
    _PyUnicode_EncodeUTF32(errors: Errors, order: c_int) = |string| encode_wide::<4>(string, errors, order);
    _PyUnicode_EncodeCharmap(mapping: Object, errors: Errors) = |string| encode_charmap(string, mapping, errors);
    _PyUnicode_EncodeUTF7(optional: c_int, spaces: c_int, _errors: Errors) =
        |string| encode_utf7_shifting(string, optional != 0, spaces != 0);
}

/// The same for C's wide characters.
macro_rules! wide_encoders {
    ($($name:ident($($parameter:ident: $ty:ty),*) = $encode:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(start: *const Py_UNICODE, size: Py_ssize_t, $($parameter: $ty),*) -> Object {
            c_result(|| Ok($encode(*PyUnicode_FromWideChar(start, size).owned()?, $($parameter),*)))
        }
    )*};
}

wide_encoders! {
    PyUnicode_Encode(encoding: Name, errors: Errors) = PyUnicode_AsEncodedString;
    PyUnicode_EncodeASCII(errors: Errors) = _PyUnicode_AsASCIIString;
    PyUnicode_EncodeLatin1(errors: Errors) = _PyUnicode_AsLatin1String;
    PyUnicode_EncodeUTF7(optional: c_int, spaces: c_int, errors: Errors) = _PyUnicode_EncodeUTF7;
    PyUnicode_EncodeUTF8(errors: Errors) = _PyUnicode_AsUTF8String;
    PyUnicode_EncodeUTF16(errors: Errors, order: c_int) = _PyUnicode_EncodeUTF16;
    PyUnicode_EncodeUTF32(errors: Errors, order: c_int) = _PyUnicode_EncodeUTF32;
    PyUnicode_EncodeCharmap(mapping: Object, errors: Errors) = _PyUnicode_EncodeCharmap;
    PyUnicode_EncodeUnicodeEscape() = PyUnicode_AsUnicodeEscapeString;
    PyUnicode_EncodeRawUnicodeEscape() = PyUnicode_AsRawUnicodeEscapeString;
}

/// Deprecated ways to run any codec on a `str`.
macro_rules! deprecated {
    ($($name:ident: $convert:ident, $advice:literal $(, text from $role:literal)?;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(string: Object, encoding: Name, errors: Errors) -> Object {
            c_result(|| {
                text_argument(string)?;
                let (name, convert) = (stringify!($name), stringify!($convert));
                warn(PyExc_DeprecationWarning, format_args!("{name}() is deprecated; use {}", format!($advice, convert)))?;
                let encoding = if encoding.is_null() { PyUnicode_GetDefaultEncoding() } else { encoding };
                $convert(string, encoding, errors).owned()$(.and_then(|result| must_be_text(result, $role, encoding)))?
            })
        }
    )*};
}

deprecated! {
    PyUnicode_AsDecodedObject: PyCodec_Decode, "{}() to decode from str";
    PyUnicode_AsDecodedUnicode: PyCodec_Decode, "{}() to decode from str to str", text from "decode";
    PyUnicode_AsEncodedObject: PyCodec_Encode, "PyUnicode_AsEncodedString() to encode from str to bytes or {}() for generic encoding";
    PyUnicode_AsEncodedUnicode: PyCodec_Encode, "{}() to encode from str to str", text from "encode";
}
