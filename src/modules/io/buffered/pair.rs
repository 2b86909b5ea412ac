//! `BufferedRWPair`: a reader and a writer as one stream (Modules/_io/bufferedio.c).

use super::super::iobase::{PyBufferedIOBase_Type, require_ability};
use super::*;

#[repr(C)]
struct RWPair {
    ob_base: PyObject,
    reader: *mut PyObject,
    writer: *mut PyObject,
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
}

unsafe fn bufferedrwpair_init(
    pair: *mut RWPair,
    reader: *mut PyObject,
    writer: *mut PyObject,
    size: Option<Py_ssize_t>,
) -> PyResult<()> {
    require_ability(reader, id!("readable"))?;
    require_ability(writer, id!("writable"))?;
    let size = size.unwrap_or(DEFAULT_BUFFER_SIZE).into_py()?;
    let reader = call((&raw mut PyBufferedReader_Type).cast(), &[reader, *size])?;
    let writer = call((&raw mut PyBufferedWriter_Type).cast(), &[writer, *size])?;
    Py_XSETREF(&raw mut (*pair).reader, reader.into_raw());
    Py_XSETREF(&raw mut (*pair).writer, writer.into_raw());
    Ok(())
}

unsafe fn bufferedrwpair_dealloc(pair: *mut RWPair) {
    free_stream(pair, || {
        for field in [(*pair).reader, (*pair).writer, (*pair).dict] {
            Py_XDECREF(field);
        }
    });
}

unsafe fn forward_call(side: *mut PyObject, name: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    Owned::new_ref_or_none(side).map_or_else(|| uninitialized_error(), |side| call_method(*side, name, args))
}

/// Defines methods that one side answers, with any arguments or with none.
macro_rules! answered_by {
    ($side:ident: $($name:ident),+; $($bare:ident),+) => {
        $(unsafe fn $name(pair: *mut RWPair, args: &[*mut PyObject]) -> PyResult {
            forward_call((*pair).$side, id!(stringify!($name)), args)
        })+
        $(unsafe fn $bare(pair: *mut RWPair) -> PyResult {
            forward_call((*pair).$side, id!(stringify!($bare)), &[])
        })+
    };
}
answered_by!(reader: read, peek, read1, readinto, readinto1; readable);
answered_by!(writer: write; flush, writable);

unsafe fn close(pair: *mut RWPair) -> PyResult {
    finally(forward_call((*pair).writer, id!("close"), &[]), || forward_call((*pair).reader, id!("close"), &[]))
}

unsafe fn isatty(pair: *mut RWPair) -> PyResult {
    let answer = forward_call((*pair).writer, id!("isatty"), &[])?;
    if *answer == Py_False() { forward_call((*pair).reader, id!("isatty"), &[]) } else { Ok(answer) }
}

unsafe fn closed(pair: *mut RWPair) -> PyResult {
    match Owned::new_ref_or_none((*pair).writer) {
        Some(writer) => getattr(*writer, id!("closed")),
        None => raise!(PyExc_RuntimeError, "the BufferedRWPair object is being garbage-collected"),
    }
}

pub static mut PyBufferedRWPair_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(bufferedrwpair_dealloc),
    tp_doc:
        c"BufferedRWPair(reader, writer, buffer_size=DEFAULT_BUFFER_SIZE, /)\n--\n\nTwo raw streams, buffered as one."
            .as_ptr(),
    tp_traverse: traverse_fields!(RWPair: reader, writer, dict),
    tp_clear: clear_fields!(RWPair: reader, writer, dict),
    tp_methods: methods![
        read: "read(*args)", "Read from the reader.";
        peek: "peek(*args)", "Peek at the reader.";
        read1: "read1(*args)", "Read with at most one call of the raw reader.";
        readinto: "readinto(*args)", "Fill a buffer from the reader.";
        readinto1: "readinto1(*args)", "Read into a buffer with at most one raw call.";
        write: "write(*args)", "Write to the writer.";
        flush: "flush()", "Flush the writer.";
        readable: "readable()", "Return whether the reader can be read.";
        writable: "writable()", "Return whether the writer can be written.";
        close: "close()", "Close both streams.";
        isatty: "isatty()", "Return whether either stream is a terminal.";
        cannot_serialize: "__getstate__()", "Refuse to be pickled.";
    ],
    tp_getset: getsets!["closed" => closed;],
    tp_init: initproc!(bufferedrwpair_init: "BufferedRWPair(reader, writer, buffer_size=DEFAULT_BUFFER_SIZE, /)"),
    tp_new: Some(PyType_GenericNew),
    ..stream_type!(RWPair, c"_io.BufferedRWPair", &raw mut PyBufferedIOBase_Type, HAVE_FINALIZE)
};
