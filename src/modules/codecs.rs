//! `_codecs`: the registry and the built-in codecs, as the `encodings` package calls them (Modules/_codecsmodule.c).
//!
//! A codec function returns its result and how much of its input it has used.

use crate::python::*;

type Object = *mut PyObject;
type Converted = PyResult<(Owned, usize)>;
type Name<'a> = Option<&'a CStr>;

/// The format unit `s*`: a buffer, or the UTF-8 of a `str`.
struct Data(Buffer);

impl FromArg for Data {
    unsafe fn from_arg(argument: Object, _: ArgSite) -> PyResult<Self> {
        let encoded = PyUnicode_Check(argument).then(|| encode_utf8(argument, null())).transpose()?;
        Buffer::get(encoded.as_deref().copied().unwrap_or(argument)).map(Data)
    }
}

unsafe fn register(_: Object, search_function: Object) -> PyResult<()> {
    PyCodec_Register(search_function).status()
}

unsafe fn lookup(_: Object, encoding: &CStr) -> Object {
    _PyCodec_Lookup(encoding.as_ptr())
}

unsafe fn forget_codec(_: Object, encoding: &CStr) -> PyResult<()> {
    _PyCodec_Forget(encoding.as_ptr()).status()
}

unsafe fn register_error(_: Object, name: &CStr, handler: Object) -> PyResult<()> {
    PyCodec_RegisterError(name.as_ptr(), handler).status()
}

unsafe fn lookup_error(_: Object, name: &CStr) -> Object {
    PyCodec_LookupError(name.as_ptr())
}

unsafe fn encode(_: Object, input: Object, encoding: Name, errors: Name) -> Object {
    PyCodec_Encode(input, encoding.unwrap_or(c"utf-8").as_ptr(), optional_c_str(errors))
}

unsafe fn decode(_: Object, input: Object, encoding: Name, errors: Name) -> Object {
    PyCodec_Decode(input, encoding.unwrap_or(c"utf-8").as_ptr(), optional_c_str(errors))
}

macro_rules! encoders {
    ($($name:ident($($parameter:ident: $ty:ty)?) = $encode:path $(, $fixed:literal)?;)*) => {$(
        unsafe fn $name(_: Object, string: StrArg, errors: Name $(, $parameter: $ty)?) -> Converted {
            Ok(($encode(*string, optional_c_str(errors) $(, $parameter)? $(, $fixed)?)?, units(*string).len()))
        }
    )*};
}

encoders! {
    ascii_encode() = encode_ascii;
    latin_1_encode() = encode_latin1;
    utf_7_encode() = encode_utf7;
    utf_8_encode() = encode_utf8;
    utf_16_encode(byte_order: c_int) = encode_wide::<2>;
    utf_16_le_encode() = encode_wide::<2>, -1;
    utf_16_be_encode() = encode_wide::<2>, 1;
    utf_32_encode(byte_order: c_int) = encode_wide::<4>;
    utf_32_le_encode() = encode_wide::<4>, -1;
    utf_32_be_encode() = encode_wide::<4>, 1;
    unicode_escape_encode() = encode_unicode_escape;
    raw_unicode_escape_encode() = encode_raw_unicode_escape;
}

unsafe fn ascii_decode(_: Object, data: Buffer, errors: Name) -> Converted {
    Ok((decode_ascii(&data, optional_c_str(errors))?, data.len()))
}

unsafe fn latin_1_decode(_: Object, data: Buffer, errors: Name) -> Converted {
    Ok((decode_latin1(&data, optional_c_str(errors))?, data.len()))
}

unsafe fn unicode_escape_decode(_: Object, Data(data): Data, errors: Name) -> Converted {
    Ok((decode_unicode_escape(&data, optional_c_str(errors))?, data.len()))
}

unsafe fn raw_unicode_escape_decode(_: Object, Data(data): Data, errors: Name) -> Converted {
    Ok((decode_raw_unicode_escape(&data, optional_c_str(errors))?, data.len()))
}

/// Unless `is_final`, an incomplete sequence at the end is left unread.
unsafe fn decode_some(data: &[u8], IntFlag(is_final): IntFlag, decode: impl FnOnce(Consumed) -> PyResult) -> Converted {
    let mut consumed = data.len() as Py_ssize_t;
    Ok((decode((!is_final).then_some(&mut consumed))?, consumed as usize))
}

macro_rules! stateful_decoders {
    ($($name:ident = $decode:path $(, $byte_order:literal)?;)*) => {$(
        unsafe fn $name(_: Object, data: Buffer, errors: Name, is_final: IntFlag) -> Converted {
            decode_some(&data, is_final, |consumed| $decode(&data, optional_c_str(errors), $(&mut { $byte_order },)? consumed))
        }
    )*};
}

stateful_decoders! {
    utf_7_decode = decode_utf7;
    utf_8_decode = decode_utf8;
    utf_16_decode = decode_wide::<2>, 0;
    utf_16_le_decode = decode_wide::<2>, -1;
    utf_16_be_decode = decode_wide::<2>, 1;
    utf_32_decode = decode_wide::<4>, 0;
    utf_32_le_decode = decode_wide::<4>, -1;
    utf_32_be_decode = decode_wide::<4>, 1;
}

unsafe fn wide_ex_decode<const WIDTH: usize>(
    _: Object,
    data: Buffer,
    errors: Name,
    mut byte_order: c_int,
    is_final: IntFlag,
) -> PyResult {
    let decode = |consumed: Consumed| decode_wide::<WIDTH>(&data, optional_c_str(errors), &mut byte_order, consumed);
    let (string, consumed) = decode_some(&data, is_final, decode)?;
    (string, consumed, byte_order).into_py()
}

unsafe fn escape_encode(_: Object, data: BytesArg, _: Name) -> Converted {
    Ok((escaped_bytes(bytes_slice(*data))?, bytes_slice(*data).len()))
}

unsafe fn escape_decode(_: Object, Data(data): Data, errors: Name) -> Converted {
    Ok((PyBytes_DecodeEscape(data.as_ptr().cast(), data.0.len, optional_c_str(errors), 0, null()).owned()?, data.len()))
}

unsafe fn readbuffer_encode(_: Object, Data(data): Data, _: Name) -> Converted {
    Ok((new_bytes(&data)?, data.len()))
}

unsafe fn unicode_internal_encode(module: Object, input: Object, errors: Name) -> Converted {
    warn_of_unicode_internal()?;
    if !PyUnicode_Check(input) {
        return readbuffer_encode(module, Data(Buffer::get(input)?), errors);
    }
    let text = ready_units(input)?;
    let fill = |out: &mut [u8]| {
        out.as_chunks_mut().0.iter_mut().zip(text.chars()).for_each(|(unit, ch)| *unit = ch.to_ne_bytes())
    };
    Ok((bytes_filled_by(size_of::<Py_UNICODE>() * text.len(), fill)?, text.len()))
}

unsafe fn unicode_internal_decode(_: Object, input: Object, errors: Name) -> Converted {
    if PyUnicode_Check(input) {
        return Ok((Owned::new_ref(input), ready_units(input)?.len()));
    }
    let data = Buffer::get(input)?;
    Ok((decode_unicode_internal(&data, optional_c_str(errors))?, data.len()))
}

unsafe fn charmap_encode(_: Object, string: StrArg, errors: Name, mapping: Option<Object>) -> Converted {
    Ok((encode_charmap(*string, mapping.unwrap_or(null_mut()), optional_c_str(errors))?, units(*string).len()))
}

unsafe fn charmap_decode(_: Object, data: Buffer, errors: Name, mapping: Option<Object>) -> Converted {
    Ok((decode_charmap(&data, mapping.unwrap_or(null_mut()), optional_c_str(errors))?, data.len()))
}

unsafe fn charmap_build(_: Object, table: StrArg) -> Object {
    PyUnicode_BuildEncodingMap(*table)
}

const METHODS: *mut PyMethodDef = methods![
    register: "register($module, search_function, /)", "Add a function that finds codecs by name.";
    lookup: "lookup($module, encoding, /)", "Return the codec of this name.";
    encode: "encode($module, /, obj, encoding='utf-8', errors='strict')", "Encode obj with any codec.";
    decode: "decode($module, /, obj, encoding='utf-8', errors='strict')", "Decode obj with any codec.";
    escape_encode: "escape_encode($module, data, errors=None, /)", "Escape bytes as in a literal.";
    escape_decode: "escape_decode($module, data, errors=None, /)", "Read the escapes of a bytes literal.";
    utf_8_encode: "utf_8_encode($module, str, errors=None, /)", "Encode as UTF-8.";
    utf_8_decode: "utf_8_decode($module, data, errors=None, final=False, /)", "Decode UTF-8.";
    utf_7_encode: "utf_7_encode($module, str, errors=None, /)", "Encode as UTF-7.";
    utf_7_decode: "utf_7_decode($module, data, errors=None, final=False, /)", "Decode UTF-7.";
    utf_16_encode: "utf_16_encode($module, str, errors=None, byteorder=0, /)", "Encode as UTF-16.";
    utf_16_le_encode: "utf_16_le_encode($module, str, errors=None, /)", "Encode as little-endian UTF-16.";
    utf_16_be_encode: "utf_16_be_encode($module, str, errors=None, /)", "Encode as big-endian UTF-16.";
    utf_16_decode: "utf_16_decode($module, data, errors=None, final=False, /)", "Decode UTF-16.";
    utf_16_le_decode: "utf_16_le_decode($module, data, errors=None, final=False, /)", "Decode little-endian UTF-16.";
    utf_16_be_decode: "utf_16_be_decode($module, data, errors=None, final=False, /)", "Decode big-endian UTF-16.";
    wide_ex_decode::<2>: "utf_16_ex_decode($module, data, errors=None, byteorder=0, final=False, /)",
        "Decode UTF-16, and also return its byte order.";
    utf_32_encode: "utf_32_encode($module, str, errors=None, byteorder=0, /)", "Encode as UTF-32.";
    utf_32_le_encode: "utf_32_le_encode($module, str, errors=None, /)", "Encode as little-endian UTF-32.";
    utf_32_be_encode: "utf_32_be_encode($module, str, errors=None, /)", "Encode as big-endian UTF-32.";
    utf_32_decode: "utf_32_decode($module, data, errors=None, final=False, /)", "Decode UTF-32.";
    utf_32_le_decode: "utf_32_le_decode($module, data, errors=None, final=False, /)", "Decode little-endian UTF-32.";
    utf_32_be_decode: "utf_32_be_decode($module, data, errors=None, final=False, /)", "Decode big-endian UTF-32.";
    wide_ex_decode::<4>: "utf_32_ex_decode($module, data, errors=None, byteorder=0, final=False, /)",
        "Decode UTF-32, and also return its byte order.";
    unicode_escape_encode: "unicode_escape_encode($module, str, errors=None, /)", "Escape text as in a literal.";
    unicode_escape_decode: "unicode_escape_decode($module, data, errors=None, /)", "Read the escapes of a str literal.";
    unicode_internal_encode: "unicode_internal_encode($module, obj, errors=None, /)", "Encode as C's wchar_t.";
    unicode_internal_decode: "unicode_internal_decode($module, obj, errors=None, /)", "Decode C's wchar_t.";
    raw_unicode_escape_encode: "raw_unicode_escape_encode($module, str, errors=None, /)", "Escape all but Latin-1.";
    raw_unicode_escape_decode: "raw_unicode_escape_decode($module, data, errors=None, /)", "Read only \\u and \\U escapes.";
    latin_1_encode: "latin_1_encode($module, str, errors=None, /)", "Encode as Latin-1.";
    latin_1_decode: "latin_1_decode($module, data, errors=None, /)", "Decode Latin-1.";
    ascii_encode: "ascii_encode($module, str, errors=None, /)", "Encode as ASCII.";
    ascii_decode: "ascii_decode($module, data, errors=None, /)", "Decode ASCII.";
    charmap_encode: "charmap_encode($module, str, errors=None, mapping=None, /)", "Encode through a mapping.";
    charmap_decode: "charmap_decode($module, data, errors=None, mapping=None, /)", "Decode through a mapping.";
    charmap_build: "charmap_build($module, map, /)", "Turn a decoding table into an encoding one.";
    readbuffer_encode: "readbuffer_encode($module, data, errors=None, /)", "Copy a buffer.";
    register_error: "register_error($module, errors, handler, /)", "Give an error handler a name.";
    lookup_error: "lookup_error($module, name, /)", "Return the error handler of this name.";
    forget_codec: "_forget_codec($module, encoding, /)", "Drop a codec from the cache.";
];

pub unsafe extern "C" fn PyInit__codecs() -> Object {
    static mut MODULE: PyModuleDef =
        PyModuleDef::new(c"_codecs", c"The codec registry and the built-in codecs.", METHODS);
    PyModule_Create(&raw mut MODULE)
}
