//! The search function that stands in for the `encodings` package when there is no standard library.

use crate::python::*;

static mut CODEC_INFO: PyTypeObject = PyTypeObject::ZEROED;

static mut SEARCH: PyMethodDef =
    method!(search: "search_function(encoding, /)", "Return the built-in codec of this name, or None.");
static mut ENCODE: PyMethodDef =
    method!(encode: "encode(input, errors=None)", "Return the bytes, and the length of input.");
static mut DECODE: PyMethodDef =
    method!(decode: "decode(input, errors=None)", "Return the text, and the length of input.");

pub(super) unsafe fn search_function() -> PyResult {
    PyCFunction_NewEx(&raw mut SEARCH, null_mut(), null_mut()).owned()
}

unsafe fn search(_: *mut PyObject, encoding: &str) -> PyResult<Option<Owned>> {
    let Some(index) = NativeCodec::find(encoding.as_bytes(), false) else { return Ok(None) };
    ready_record_type!(CODEC_INFO, "codecs.CodecInfo", "A built-in codec.", 4;
        "encode" "The encoder.", "decode" "The decoder.", "streamreader" "None.", "streamwriter" "None.", "name" "The usual name.")?;
    // Each function's `self` is its codec's index.
    let bound = |function| PyCFunction_NewEx(function, *index.into_py()?, null_mut()).owned();
    let fields = [
        bound(&raw mut ENCODE),
        bound(&raw mut DECODE),
        ().into_py(),
        ().into_py(),
        new_str(NATIVE_CODECS[index].name),
    ];
    record_from(&raw mut CODEC_INFO, fields).map(Some)
}

unsafe fn encode(index: *mut PyObject, input: StrArg, errors: Option<&CStr>) -> PyResult<(Owned, usize)> {
    Ok(((NATIVE_CODECS[PyLong_AsSize_t(index)].encode)(*input, optional_c_str(errors))?, units(*input).len()))
}

unsafe fn decode(index: *mut PyObject, input: Buffer, errors: Option<&CStr>) -> PyResult<(Owned, usize)> {
    Ok(((NATIVE_CODECS[PyLong_AsSize_t(index)].decode)(&input, optional_c_str(errors))?, input.len()))
}
