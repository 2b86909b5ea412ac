//! The encoders and decoders of text streams (Modules/_io/textio.c).
//!
//! UTF-8, ASCII and Latin-1 are native: they need no library, and are never looked up. UTF-16 and UTF-32 are encoded
//! natively too. Everything else uses the incremental classes of its codec.

use super::super::common::with_bytes;
use super::newline_decoder::{self, PyIncrementalNewlineDecoder_Type};
use crate::python::*;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Codec {
    Registered = 0,
    Utf8,
    Ascii,
    Latin1,
    Utf16(Endianness),
    Utf32(Endianness),
}

#[derive(Clone, Copy, PartialEq)]
#[repr(i8)]
pub enum Endianness {
    Little = -1,
    /// Little, after a byte order mark.
    Marked = 0,
    Big = 1,
}

impl Codec {
    pub fn named(encoding: &CStr) -> Self {
        let is_one_of = |names: &[&str]| {
            let spelling = encoding.to_bytes().iter().map(|&b| if b == b'_' { b'-' } else { b.to_ascii_lowercase() });
            names.iter().any(|name| name.bytes().eq(spelling.clone()))
        };
        match () {
            () if is_one_of(&["utf-8", "utf8"]) => Codec::Utf8,
            () if is_one_of(&["ascii", "us-ascii", "ansi-x3.4-1968"]) => Codec::Ascii,
            () if is_one_of(&["latin-1", "latin1", "latin", "l1", "iso-8859-1", "iso8859-1"]) => Codec::Latin1,
            () if is_one_of(&["utf-16", "utf16"]) => Codec::Utf16(Endianness::Marked),
            () if is_one_of(&["utf-16-le", "utf-16le"]) => Codec::Utf16(Endianness::Little),
            () if is_one_of(&["utf-16-be", "utf-16be"]) => Codec::Utf16(Endianness::Big),
            () if is_one_of(&["utf-32", "utf32"]) => Codec::Utf32(Endianness::Marked),
            () if is_one_of(&["utf-32-le", "utf-32le"]) => Codec::Utf32(Endianness::Little),
            () if is_one_of(&["utf-32-be", "utf-32be"]) => Codec::Utf32(Endianness::Big),
            () => Codec::Registered,
        }
    }

    /// Whether it is decoded natively. These also leave ASCII as it is, and their encoders have no state.
    #[inline]
    pub fn is_native(self) -> bool {
        matches!(self, Codec::Utf8 | Codec::Ascii | Codec::Latin1)
    }

    /// `encoder` is used only for a registered codec, and `at_start` only for a byte order mark.
    pub unsafe fn encode(
        self,
        encoder: *mut PyObject,
        errors: &Owned,
        string: *mut PyObject,
        at_start: bool,
    ) -> PyResult {
        let errors = utf8_str(**errors)?.as_ptr().cast();
        let order = |order| if order == Endianness::Marked && !at_start { Endianness::Little } else { order } as c_int;
        match self {
            Codec::Registered => return call_method(encoder, id!("encode"), &[string]),
            Codec::Utf8 => _PyUnicode_AsUTF8String(string, errors),
            Codec::Ascii => _PyUnicode_AsASCIIString(string, errors),
            Codec::Latin1 => _PyUnicode_AsLatin1String(string, errors),
            Codec::Utf16(endianness) => _PyUnicode_EncodeUTF16(string, errors, order(endianness)),
            Codec::Utf32(endianness) => _PyUnicode_EncodeUTF32(string, errors, order(endianness)),
        }
        .owned()
    }
}

/// The incremental decoder of a native codec. Programs never meet it, so it has no Python methods.
#[repr(C)]
struct NativeDecoder {
    ob_base: PyObject,
    codec: Codec,
    errors: *mut PyObject,
    /// The `bytes` of an unfinished character.
    buffered: *mut PyObject,
}

pub unsafe fn new_native_decoder(codec: Codec, errors: *mut PyObject) -> PyResult {
    let instance = new_instance(&raw mut NativeDecoder_Type)?;
    let decoder = instance.cast::<NativeDecoder>();
    ((*decoder).codec, (*decoder).errors) = (codec, Py_NewRef(errors));
    reset(*instance)?;
    Ok(instance)
}

unsafe fn native_decode(decoder: *mut NativeDecoder, input: *mut PyObject, is_final: bool) -> PyResult {
    let errors = utf8_str((*decoder).errors)?.as_ptr().cast();
    let mut data = Py_NewRef((*decoder).buffered);
    if (*decoder).codec != Codec::Utf8 {
        Py_SETREF(&mut data, Py_NewRef(input));
    } else {
        PyBytes_Concat(&mut data, input);
    }
    with_bytes(*data.owned()?, |data| {
        let (start, size) = (data.as_ptr().cast(), data.len() as Py_ssize_t);
        let mut consumed = size;
        let decoded = match (*decoder).codec {
            Codec::Ascii => PyUnicode_DecodeASCII(start, size, errors),
            Codec::Latin1 => PyUnicode_DecodeLatin1(start, size, errors),
            _ => PyUnicode_DecodeUTF8Stateful(start, size, errors, if is_final { null_mut() } else { &mut consumed }),
        }
        .owned()?;
        Py_SETREF(&raw mut (*decoder).buffered, new_bytes(&data[consumed as usize..])?.into_raw());
        Ok(decoded)
    })
}

pub static mut NativeDecoder_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(NativeDecoder: errors, buffered),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(NativeDecoder: errors),
    ..PyTypeObject::new::<NativeDecoder>(c"_io._NativeDecoder")
};

/// The kinds of object that can stand as a decoder.
enum Decoder {
    Native(*mut NativeDecoder),
    Newlines(*mut newline_decoder::NewlineDecoder),
    Other,
}

unsafe fn kind_of(decoder: *mut PyObject) -> Decoder {
    match Py_TYPE(decoder) {
        ty if ty == &raw mut NativeDecoder_Type => Decoder::Native(decoder.cast()),
        ty if ty == &raw mut PyIncrementalNewlineDecoder_Type => Decoder::Newlines(decoder.cast()),
        _ => Decoder::Other,
    }
}

pub unsafe fn check_decoded(decoded: Owned) -> PyResult {
    if !PyUnicode_Check(*decoded) {
        return raise!(PyExc_TypeError, "decoder should return a string result, not '{:.200}'", type_name(*decoded));
    }
    PyUnicode_READY(*decoded).check().map(|_| decoded)
}

/// `decoder.decode(input, is_final)`, as a ready `str`.
pub unsafe fn decode(decoder: *mut PyObject, input: *mut PyObject, is_final: bool) -> PyResult {
    match kind_of(decoder) {
        Decoder::Native(decoder) => native_decode(decoder, input, is_final),
        Decoder::Newlines(decoder) => newline_decoder::decode(decoder, input, IntFlag(is_final)),
        Decoder::Other => check_decoded(call_method(decoder, id!("decode"), &[input, *is_final.into_py()?])?),
    }
}

/// The input that a decoder has not yet decoded, and a number for the rest of its state.
pub type DecoderState = (Owned, u64);

pub unsafe fn parse_state(state: *mut PyObject, complaint: &str) -> PyResult<DecoderState> {
    match PyTuple_Check(state).then(|| tuple_items(state)) {
        Some(&[input, flags]) if PyLong_Check(flags) => Ok((Owned::new_ref(input), PyLong_AsUnsignedLongMask(flags))),
        _ => raise!(PyExc_TypeError, "{complaint}"),
    }
}

pub unsafe fn get_state(decoder: *mut PyObject) -> PyResult<DecoderState> {
    match kind_of(decoder) {
        Decoder::Native(decoder) => Ok((Owned::new_ref((*decoder).buffered), 0)),
        Decoder::Newlines(decoder) => newline_decoder::get_state(decoder),
        Decoder::Other => parse_state(*call_method(decoder, id!("getstate"), &[])?, "illegal decoder state"),
    }
}

pub unsafe fn set_state(decoder: *mut PyObject, state: DecoderState) -> PyResult<()> {
    match kind_of(decoder) {
        Decoder::Native(decoder) => {
            Py_XSETREF(&raw mut (*decoder).buffered, state.0.into_raw());
            Ok(())
        }
        Decoder::Newlines(decoder) => newline_decoder::set_state(decoder, state),
        Decoder::Other => call_method(decoder, id!("setstate"), &[*state.into_py()?]).map(drop),
    }
}

pub unsafe fn reset(decoder: *mut PyObject) -> PyResult<()> {
    match kind_of(decoder) {
        Decoder::Native(_) => set_state(decoder, (new_bytes(b"")?, 0)),
        Decoder::Newlines(decoder) => newline_decoder::reset(decoder),
        Decoder::Other => call_method(decoder, id!("reset"), &[]).map(drop),
    }
}
