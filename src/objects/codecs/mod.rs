//! The codecs that are built in, and the choice of one by name (Objects/unicodeobject.c).
//!
//! Each codec only converts the runs that it can; [`decoder`] and [`encoder`] deal with what it cannot.

mod api;
mod charmap;
mod decoder;
mod encoder;
mod encoding_map;
mod escapes;
mod file_system;
mod latin1;
mod utf7;
mod utf8;
mod utf8_blocks;
mod wide;

pub use api::*;
pub use charmap::*;
pub use encoding_map::*;
pub use escapes::*;
pub use file_system::*;
pub use latin1::*;
pub use utf7::*;
pub use utf8::*;
pub use wide::*;

use crate::algo::text::same_units;
use crate::python::*;

/// The name of an error handler; NULL means "strict".
pub type Errors = *const c_char;

#[inline(always)]
pub fn optional_c_str(string: Option<&CStr>) -> *const c_char {
    string.map_or(null(), CStr::as_ptr)
}

#[inline(always)]
pub fn is_surrogate_code(ch: u32) -> bool {
    ch & !0x7ff == 0xd800
}

/// The error handlers that a codec applies by itself, without making an exception.
#[derive(Clone, Copy, PartialEq)]
pub enum ErrorPolicy {
    Strict,
    Ignore,
    Replace,
    SurrogateEscape,
    BackslashReplace,
    XmlCharRefReplace,
    Other,
}

impl ErrorPolicy {
    #[inline]
    pub unsafe fn named(errors: Errors) -> Self {
        match if errors.is_null() { b"strict" } else { CStr::from_ptr(errors).to_bytes() } {
            b"strict" => Self::Strict,
            b"ignore" => Self::Ignore,
            b"replace" => Self::Replace,
            b"surrogateescape" => Self::SurrogateEscape,
            b"backslashreplace" => Self::BackslashReplace,
            b"xmlcharrefreplace" => Self::XmlCharRefReplace,
            _ => Self::Other,
        }
    }
}

/// The characters of an argument that must be a `str`.
#[inline]
unsafe fn text_argument<'a>(string: *mut PyObject) -> PyResult<Units<'a>> {
    if !PyUnicode_Check(string) {
        PyErr_BadArgument();
        return Err(Raised);
    }
    ready_units(string)
}

/// A codec that needs no standard library.
pub struct NativeCodec {
    pub name: &'static str,
    /// Normalised. With a library, only the first `shortcuts` of them bypass the registry.
    aliases: &'static [&'static str],
    shortcuts: usize,
    pub encode: unsafe fn(*mut PyObject, Errors) -> PyResult,
    pub decode: unsafe fn(&[u8], Errors) -> PyResult,
}

macro_rules! native_codecs {
    ($($name:literal [$($shortcut:literal)*] [$($alias:literal)*] $encode:expr, $decode:expr;)*) => {
        &[$(NativeCodec {
            name: $name,
            aliases: &[$($shortcut,)* $($alias),*],
            shortcuts: <[&str]>::len(&[$($shortcut),*]),
            encode: $encode,
            decode: $decode,
        }),*]
    };
}

macro_rules! with_byte_order {
    (encode $width:literal, $order:literal) => {
        |string, errors| unsafe { encode_wide::<$width>(string, errors, $order) }
    };
    (decode $width:literal, $order:literal) => {
        |bytes, errors| unsafe { decode_wide::<$width>(bytes, errors, &mut { $order }, None) }
    };
}

pub static NATIVE_CODECS: &[NativeCodec] = native_codecs! {
    "utf-8" ["utf_8" "utf8"] ["u8" "utf"] encode_utf8, |bytes, errors| unsafe { decode_utf8(bytes, errors, None) };
    "ascii" ["ascii" "us_ascii"] ["646" "us" "ansi_x3.4_1968"] encode_ascii, decode_ascii;
    "iso8859-1" ["latin1" "latin_1" "iso_8859_1" "iso8859_1"] ["8859" "cp819" "l1" "latin"] encode_latin1, decode_latin1;
    "utf-16" ["utf_16" "utf16"] ["u16"] with_byte_order!(encode 2, 0), with_byte_order!(decode 2, 0);
    "utf-32" ["utf_32" "utf32"] ["u32"] with_byte_order!(encode 4, 0), with_byte_order!(decode 4, 0);
    "utf-16-le" [] ["utf_16_le" "utf_16le"] with_byte_order!(encode 2, -1), with_byte_order!(decode 2, -1);
    "utf-16-be" [] ["utf_16_be" "utf_16be"] with_byte_order!(encode 2, 1), with_byte_order!(decode 2, 1);
    "utf-32-le" [] ["utf_32_le" "utf_32le"] with_byte_order!(encode 4, -1), with_byte_order!(decode 4, -1);
    "utf-32-be" [] ["utf_32_be" "utf_32be"] with_byte_order!(encode 4, 1), with_byte_order!(decode 4, 1);
    "utf-8-sig" [] ["utf_8_sig"] encode_utf8_with_signature, decode_utf8_with_signature;
    "utf-7" [] ["utf_7" "utf7" "u7"] encode_utf7, |bytes, errors| unsafe { decode_utf7(bytes, errors, None) };
    "unicode-escape" [] ["unicode_escape"] encode_unicode_escape, decode_unicode_escape;
    "raw-unicode-escape" [] ["raw_unicode_escape"] encode_raw_unicode_escape, decode_raw_unicode_escape;
};

/// Lower case, with one underscore for each inner run of punctuation. `None` if it is too long to be one of ours.
fn _Py_normalize_encoding<'a>(name: &[u8], out: &'a mut [u8; 20]) -> Option<&'a [u8]> {
    let (mut length, mut after_gap) = (0, false);
    for &byte in name {
        if !byte.is_ascii_alphanumeric() && byte != b'.' {
            after_gap = length > 0;
            continue;
        }
        if std::mem::take(&mut after_gap) {
            *out.get_mut(length)? = b'_';
            length += 1;
        }
        *out.get_mut(length)? = byte.to_ascii_lowercase();
        length += 1;
    }
    Some(&out[..length])
}

impl NativeCodec {
    /// The index in [`NATIVE_CODECS`].
    pub fn find(name: &[u8], only_shortcuts: bool) -> Option<usize> {
        // The usual spellings need no normalising.
        let as_spelled = |codec: &NativeCodec| same_units(codec.name.as_bytes(), name) && codec.shortcuts > 0;
        if let Some(index) = NATIVE_CODECS.iter().position(as_spelled) {
            return Some(index);
        }
        let mut buffer = [0; 20];
        let name = _Py_normalize_encoding(name, &mut buffer)?;
        NATIVE_CODECS.iter().position(|codec| {
            let aliases = if only_shortcuts { &codec.aliases[..codec.shortcuts] } else { codec.aliases };
            aliases.iter().any(|alias| alias.len() == name.len() && alias.bytes().zip(name).all(|(a, &b)| a == b))
        })
    }

    /// NULL means UTF-8.
    #[inline]
    unsafe fn shortcut(encoding: *const c_char) -> Option<&'static Self> {
        let index = if encoding.is_null() { 0 } else { Self::find(CStr::from_ptr(encoding).to_bytes(), true)? };
        Some(&NATIVE_CODECS[index])
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn PyUnicode_GetDefaultEncoding() -> *const c_char {
    c"utf-8".as_ptr()
}

unsafe fn must_be_text(result: Owned, role: &str, encoding: *const c_char) -> PyResult {
    if !PyUnicode_Check(*result) {
        let (encoding, actual) = (CText(encoding), type_name(*result));
        return raise!(
            PyExc_TypeError,
            "'{encoding:.400}' {role}r returned '{actual:.400}' instead of 'str'; use codecs.{role}() to {role} to arbitrary types"
        );
    }
    PyUnicode_READY(*result).status().map(|()| result)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Decode(
    start: *const c_char,
    size: Py_ssize_t,
    encoding: *const c_char,
    errors: Errors,
) -> *mut PyObject {
    c_result(|| {
        if let Some(codec) = NativeCodec::shortcut(encoding) {
            return (codec.decode)(c_slice(start.cast(), size), errors);
        }
        // A codec written in Python may keep its input, so the view must own what it shows.
        let view = PyMemoryView_FromObject(*new_bytes(c_slice(start.cast(), size))?).owned()?;
        must_be_text(_PyCodec_DecodeText(*view, encoding, errors).owned()?, "decode", encoding)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromEncodedObject(
    source: *mut PyObject,
    encoding: *const c_char,
    errors: Errors,
) -> *mut PyObject {
    let decode = |bytes: &[u8]| match bytes.len() {
        0 => Py_NewRef(empty_str()),
        size => PyUnicode_Decode(bytes.as_ptr().cast(), size as Py_ssize_t, encoding, errors),
    };
    if source.is_null() {
        return bad_internal_call();
    }
    if PyBytes_Check(source) {
        return decode(bytes_slice(source));
    }
    if PyUnicode_Check(source) {
        return raise!(PyExc_TypeError, "decoding str is not supported");
    }
    match Buffer::get(source) {
        Ok(buffer) => decode(&buffer),
        Err(Raised) => {
            raise!(PyExc_TypeError, "decoding to str: need a bytes-like object, {:.80} found", type_name(source))
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsEncodedString(
    string: *mut PyObject,
    encoding: *const c_char,
    errors: Errors,
) -> *mut PyObject {
    const ADVICE: &str = "use codecs.encode() to encode to arbitrary types";
    c_result(|| {
        text_argument(string)?;
        if let Some(codec) = NativeCodec::shortcut(encoding) {
            return (codec.encode)(string, errors);
        }
        let (result, name) = (_PyCodec_EncodeText(string, encoding, errors).owned()?, CText(encoding));
        if PyBytes_Check(*result) {
            return Ok(result);
        }
        if PyByteArray_Check(*result) {
            warn(PyExc_RuntimeWarning, format_args!("encoder {name} returned bytearray instead of bytes; {ADVICE}"))?;
            return new_bytes(bytearray_slice(*result));
        }
        raise!(
            PyExc_TypeError,
            "'{name:.400}' encoder returned '{:.400}' instead of 'bytes'; {ADVICE}",
            type_name(*result)
        )
    })
}
