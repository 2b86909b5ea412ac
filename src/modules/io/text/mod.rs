//! `TextIOWrapper`: its state, life cycle and method table (Modules/_io/textio.c).

mod codecs;
mod configure;
mod newline_decoder;
mod position;
mod reading;
mod writing;

pub use codecs::NativeDecoder_Type;
pub use newline_decoder::PyIncrementalNewlineDecoder_Type;
pub use reading::overridden_readline;
pub use writing::textiowrapper_write;

use super::common::*;
use super::fileio::FileIO;
use super::iobase::{PyTextIOBase_Type, iobase_check_closed};
use super::newlines::Newline;
use crate::python::*;
use codecs::Codec;

#[repr(C)]
pub struct TextIO {
    ob_base: PyObject,
    buffer: *mut PyObject,
    /// The `FileIO` under `buffer`, if both are exactly ours; else NULL.
    raw: *mut FileIO,
    encoding: *mut PyObject,
    errors: *mut PyObject,
    /// NULL if the stream is not writable, and `None` if `codec` is encoded natively.
    encoder: *mut PyObject,
    /// NULL if the stream is not readable.
    decoder: *mut PyObject,
    chunk_size: Py_ssize_t,
    /// Encoded text that `buffer` has not been given yet.
    pending: Vec<u8>,
    /// The last chunk that was decoded, or NULL.
    decoded_chars: *mut PyObject,
    decoded_chars_used: usize,
    /// The bytes that give `decoded_chars` when fed to a decoder whose state is `snapshot_flags`; or NULL.
    snapshot: *mut PyObject,
    snapshot_flags: u64,
    /// Bytes per character in the last chunk.
    b2cratio: f64,
    attachment: Attachment,
    codec: Codec,
    newline: Newline,
    /// Something was written since `pending` was last passed on, if only an empty string.
    has_pending: bool,
    /// The next write begins the file.
    at_start: bool,
    line_buffering: bool,
    write_through: bool,
    seekable: bool,
    has_read1: bool,
    /// Snapshots are being taken. Iteration turns this off.
    telling: bool,
    finalizing: bool,
    /// Keeps `sys.getsizeof` what it is in CPython.
    _padding: [usize; 3],
    weakreflist: *mut PyObject,
    dict: *mut PyObject,
}

#[inline]
unsafe fn check_initialized(stream: *mut TextIO) -> PyResult<()> {
    if (*stream).attachment == Attachment::Uninitialized { uninitialized_error() } else { Ok(()) }
}

#[inline]
unsafe fn check_attached(stream: *mut TextIO) -> PyResult<()> {
    if (*stream).attachment == Attachment::Attached {
        return Ok(());
    }
    check_initialized(stream)?;
    raise!(PyExc_ValueError, "underlying buffer has been detached")
}

#[inline]
unsafe fn buffer_of(stream: *mut TextIO) -> PyResult {
    check_attached(stream).map(|()| Owned::new_ref((*stream).buffer))
}

#[inline(always)]
unsafe fn check_open(stream: *mut TextIO) -> PyResult<()> {
    let (is_exact, raw) = (Py_TYPE(stream) == &raw mut PyTextIOWrapper_Type, (*stream).raw);
    if is_exact && !raw.is_null() && (*raw).fd >= 0 { Ok(()) } else { check_open_by_attribute(stream, is_exact) }
}

unsafe fn check_open_by_attribute(stream: *mut TextIO, is_exact: bool) -> PyResult<()> {
    check_attached(stream)?;
    if !is_exact {
        return iobase_check_closed(stream.cast());
    }
    if is_true(*closed(stream)?)? { closed_error() } else { Ok(()) }
}

/// Forgets the text that was read ahead.
unsafe fn drop_decoded(stream: *mut TextIO) {
    (*stream).decoded_chars_used = 0;
    Py_CLEAR(&raw mut (*stream).decoded_chars);
    Py_CLEAR(&raw mut (*stream).snapshot);
}

/// Takes the buffer away.
unsafe fn release_buffer(stream: *mut TextIO, attachment: Attachment) -> Option<Owned> {
    (*stream).attachment = attachment;
    let buffer = Owned::steal_or_none((&raw mut (*stream).buffer).replace(null_mut()));
    Py_CLEAR(&raw mut (*stream).raw);
    buffer
}

/// Returns to the state before `__init__`.
unsafe fn forget_configuration(stream: *mut TextIO) {
    release_buffer(stream, Attachment::Uninitialized);
    drop_decoded(stream);
    ((*stream).pending, (*stream).has_pending) = (Vec::new(), false);
    Py_CLEAR(&raw mut (*stream).encoder);
    Py_CLEAR(&raw mut (*stream).decoder);
    Py_CLEAR(&raw mut (*stream).encoding);
    Py_CLEAR(&raw mut (*stream).errors);
}

unsafe fn textiowrapper_clear(stream: *mut TextIO) {
    forget_configuration(stream);
    Py_CLEAR(&raw mut (*stream).dict);
}

unsafe extern "C" fn textiowrapper_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    c_result(|| new_instance(ty).inspect(|stream| (&raw mut (*stream.cast::<TextIO>()).pending).write(Vec::new())))
}

unsafe fn textiowrapper_dealloc(stream: *mut TextIO) {
    (*stream).finalizing = true;
    close_and_free(stream, || textiowrapper_clear(stream));
}

/// Calls `self.flush()`, which a subclass may override.
unsafe fn call_flush(stream: *mut TextIO) -> PyResult {
    check_attached(stream)?;
    call_method(stream.cast(), id!("flush"), &[])
}

unsafe fn textiowrapper_detach(stream: *mut TextIO) -> PyResult<Option<Owned>> {
    call_flush(stream)?;
    Ok(release_buffer(stream, Attachment::Detached))
}

unsafe fn textiowrapper_truncate(stream: *mut TextIO, size: *mut PyObject) -> PyResult {
    call_flush(stream)?;
    call_method(*buffer_of(stream)?, id!("truncate"), &[size])
}

unsafe fn textiowrapper_close(stream: *mut TextIO) -> PyResult {
    if is_true(*closed(stream)?)? {
        return Ok(Owned::none());
    }
    let buffer = buffer_of(stream)?;
    if (*stream).finalizing {
        warn_unclosed(*buffer, stream.cast());
    }
    finally(call_flush(stream), || call_method(*buffer, id!("close"), &[]))
}

forwarded_methods!(TextIO, buffer_of: fileno, seekable, readable, writable, isatty);
forwarded_attributes!(TextIO, buffer_of: closed, name);

unsafe fn textiowrapper_repr(stream: *mut TextIO) -> PyResult {
    check_initialized(stream)?;
    let _scope = enter_repr(stream)?;
    let labelled = |label: &str, value: Option<Owned>| match value {
        Some(value) => text!(" {label}={}", Repr(*value)),
        None => new_str(""),
    };
    let name = labelled("name", name_if_any(stream.cast())?)?;
    let mode = labelled("mode", lookup_attr(stream.cast(), id!("mode"))?)?;
    let encoding = labelled("encoding", Owned::new_ref_or_none((*stream).encoding))?;
    text!("<_io.TextIOWrapper{}{}{}>", Chars(*name), Chars(*mode), Chars(*encoding))
}

unsafe fn get_newlines(stream: *mut TextIO) -> PyResult<Option<Owned>> {
    check_attached(stream)?;
    Owned::new_ref_or_none((*stream).decoder).map_or(Ok(None), |decoder| lookup_attr(*decoder, id!("newlines")))
}

unsafe fn get_errors(stream: *mut TextIO) -> PyResult {
    check_initialized(stream)?;
    (*stream).errors.into_py()
}

unsafe fn get_chunk_size(stream: *mut TextIO) -> PyResult<Py_ssize_t> {
    check_attached(stream).map(|()| (*stream).chunk_size)
}

unsafe fn set_chunk_size(stream: *mut TextIO, size: *mut PyObject) -> PyResult<()> {
    check_attached(stream)?;
    if size.is_null() {
        return raise!(PyExc_AttributeError, "cannot delete attribute");
    }
    (*stream).chunk_size = match PyNumber_AsSsize_t(size, PyExc_ValueError).or_raised()? {
        ..=0 => return raise!(PyExc_ValueError, "a strictly positive integer is required"),
        size => size,
    };
    Ok(())
}

pub static mut PyTextIOWrapper_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(textiowrapper_dealloc),
    tp_repr: reprfunc!(textiowrapper_repr),
    tp_doc: c_text!(
        "TextIOWrapper(buffer, encoding=None, errors=None, newline=None,\n",
        "              line_buffering=False, write_through=False)\n--\n\n",
        "A text stream over a buffered binary one."
    ),
    tp_traverse: traverse_fields!(TextIO: buffer, raw, encoding, errors, encoder, decoder, decoded_chars, dict),
    tp_clear: inquiry!(textiowrapper_clear),
    tp_iternext: iternextfunc!(reading::textiowrapper_iternext),
    tp_methods: methods![
        textiowrapper_detach: "detach($self, /)", "Flush, and give up the binary stream.";
        configure::reconfigure: "reconfigure($self, /, *, encoding=None, errors=None, newline=None,\n            line_buffering=None, write_through=None)",
            "Flush, and change the given settings.";
        textiowrapper_write: "write($self, text, /)", "Write a string and return its length.";
        reading::textiowrapper_read: "read($self, size=-1, /)", "Read size characters, or to the end.";
        reading::textiowrapper_readline: "readline($self, size=-1, /)", "Read one line, of at most size characters.";
        writing::textiowrapper_flush: "flush($self, /)", "Write out all buffered text.";
        textiowrapper_close: "close($self, /)", "Flush, and close the binary stream.";
        fileno: "fileno($self, /)", "Return the binary stream's file descriptor.";
        seekable: "seekable($self, /)", "Return whether the binary stream supports random access.";
        readable: "readable($self, /)", "Return whether the binary stream can be read.";
        writable: "writable($self, /)", "Return whether the binary stream can be written.";
        isatty: "isatty($self, /)", "Return whether the binary stream is a terminal.";
        cannot_serialize: "__getstate__()", "Refuse to be pickled.";
        position::textiowrapper_seek: "seek($self, cookie, whence=0, /)", "Move to a position that tell returned.";
        position::textiowrapper_tell: "tell($self, /)", "Return the current position, as an opaque number.";
        textiowrapper_truncate: "truncate($self, pos=None, /)", "Cut the file to a size, or at the current position.";
    ],
    tp_members: members![TextIO:
        "encoding" => encoding: T_OBJECT | READONLY;
        "buffer" => buffer: T_OBJECT | READONLY;
        "line_buffering" => line_buffering: T_BOOL | READONLY;
        "write_through" => write_through: T_BOOL | READONLY;
        "_finalizing" => finalizing: T_BOOL;
    ],
    tp_getset: getsets![
        "name" => name;
        "closed" => closed;
        "newlines" => get_newlines;
        "errors" => get_errors;
        "_CHUNK_SIZE" => get_chunk_size, set_chunk_size;
    ],
    tp_init: initproc!(configure::textiowrapper_init:
        "TextIOWrapper(buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)"),
    tp_new: Some(textiowrapper_new),
    ..stream_type!(TextIO, c"_io.TextIOWrapper", &raw mut PyTextIOBase_Type, HAVE_FINALIZE)
};
