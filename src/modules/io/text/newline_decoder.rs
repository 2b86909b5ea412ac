//! `IncrementalNewlineDecoder`: universal newlines on top of another decoder (Modules/_io/textio.c).

use super::super::newlines::{CR, Endings, scan_endings};
use super::codecs::{self, DecoderState};
use crate::python::*;

#[repr(C)]
pub struct NewlineDecoder {
    ob_base: PyObject,
    /// `None` if the input is text already, and NULL before `__init__`.
    decoder: *mut PyObject,
    errors: *mut PyObject,
    /// A `\r` was held back, in case a `\n` follows.
    pending_cr: bool,
    translate: bool,
    seen: Endings,
}

unsafe fn decoder_init(
    this: *mut NewlineDecoder,
    decoder: *mut PyObject,
    translate: IntFlag,
    errors: Option<*mut PyObject>,
) -> PyResult<()> {
    ((*this).translate, (*this).pending_cr, (*this).seen) = (translate.0, false, Endings::empty());
    Py_XSETREF(&raw mut (*this).decoder, Py_NewRef(decoder));
    Py_XSETREF(&raw mut (*this).errors, Py_NewRef(errors.unwrap_or(id!("strict"))));
    Ok(())
}

pub unsafe fn new_newline_decoder(decoder: *mut PyObject, translate: bool) -> PyResult {
    let instance = new_instance(&raw mut PyIncrementalNewlineDecoder_Type)?;
    decoder_init(instance.cast(), decoder, IntFlag(translate), None).map(|()| instance)
}

/// Applies `action` to the inner decoder, if there is one.
unsafe fn with_inner<T>(
    this: *mut NewlineDecoder,
    action: impl FnOnce(*mut PyObject) -> PyResult<T>,
) -> PyResult<Option<T>> {
    let Some(inner) = Owned::new_ref_or_none((*this).decoder) else {
        return raise!(PyExc_ValueError, "IncrementalNewlineDecoder.__init__ not called");
    };
    check_native_stack(c" while decoding")?;
    (*inner != Py_None()).then(|| action(*inner)).transpose()
}

pub unsafe fn decode(this: *mut NewlineDecoder, input: *mut PyObject, IntFlag(is_final): IntFlag) -> PyResult {
    let mut output = match with_inner(this, |inner| codecs::decode(inner, input, is_final))? {
        Some(output) => output,
        None => codecs::check_decoded(Owned::new_ref(input))?,
    };
    if (*this).pending_cr && (is_final || !units(*output).is_empty()) {
        output = PyUnicode_Concat(id!("\r"), *output).owned()?;
        (*this).pending_cr = false;
    }
    if !is_final && units(*output).chars().next_back() == Some(CR) {
        output = PyUnicode_Substring(*output, 0, PyUnicode_GET_LENGTH(*output) - 1).owned()?;
        (*this).pending_cr = true;
    }
    scan_endings(output, (*this).translate, &raw mut (*this).seen)
}

/// The lowest bit of the flags is `pending_cr`.
pub unsafe fn get_state(this: *mut NewlineDecoder) -> PyResult<DecoderState> {
    let (input, flags) = match with_inner(this, |inner| codecs::get_state(inner))? {
        Some(state) => state,
        None => (new_bytes(b"")?, 0),
    };
    Ok((input, flags << 1 | u64::from((*this).pending_cr)))
}

pub unsafe fn set_state(this: *mut NewlineDecoder, (input, flags): DecoderState) -> PyResult<()> {
    (*this).pending_cr = flags & 1 != 0;
    with_inner(this, |inner| codecs::set_state(inner, (input, flags >> 1))).map(drop)
}

unsafe fn set_state_from_tuple(this: *mut NewlineDecoder, state: *mut PyObject) -> PyResult<()> {
    if !PyTuple_Check(state) {
        return raise!(PyExc_TypeError, "state argument must be a tuple");
    }
    set_state(this, codecs::parse_state(state, "setstate(): illegal state argument")?)
}

pub unsafe fn reset(this: *mut NewlineDecoder) -> PyResult<()> {
    ((*this).pending_cr, (*this).seen) = (false, Endings::empty());
    with_inner(this, |inner| codecs::reset(inner)).map(drop)
}

unsafe fn newlines(this: *mut NewlineDecoder) -> PyResult {
    (*this).seen.describe()
}

unsafe fn dealloc(this: *mut NewlineDecoder) {
    release_nested((*this).decoder);
    release_nested((*this).errors);
    free_instance(this);
}

pub static mut PyIncrementalNewlineDecoder_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(dealloc),
    tp_flags: type_flags!(BASETYPE),
    tp_doc: c"IncrementalNewlineDecoder(decoder, translate, errors='strict')\n--\n\nA decoder for universal newlines."
        .as_ptr(),
    tp_methods: methods![
        decode: "decode($self, /, input, final=False)", "Decode input, never splitting a CR LF pair.";
        get_state: "getstate($self, /)", "Return the undecoded input and the flags.";
        set_state_from_tuple: "setstate($self, state, /)", "Restore what getstate returned.";
        reset: "reset($self, /)", "Return to the initial state.";
    ],
    tp_getset: getsets!["newlines" => newlines;],
    tp_init: initproc!(decoder_init: "IncrementalNewlineDecoder(decoder, translate, errors='strict')"),
    tp_new: Some(PyType_GenericNew),
    ..PyTypeObject::new::<NewlineDecoder>(c"_io.IncrementalNewlineDecoder")
};
