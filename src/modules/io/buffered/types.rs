//! `BufferedReader`, `BufferedWriter` and `BufferedRandom`: life cycle, seeking and method tables
//! (Modules/_io/bufferedio.c).

use super::super::iobase::{PyBufferedIOBase_Type, require_ability};
use super::reading::*;
use super::writing::*;
use super::*;

unsafe fn buffered_init<const READS: bool, const WRITES: bool>(
    stream: *mut Buffered,
    raw: *mut PyObject,
    size: Option<Py_ssize_t>,
) -> PyResult<()> {
    let _locked = enter_buffered(stream)?;
    let _previous = release_raw(stream, Attachment::Uninitialized);
    for (needed, ability) in [(READS && WRITES, id!("seekable")), (READS, id!("readable")), (WRITES, id!("writable"))] {
        if needed {
            require_ability(raw, ability)?;
        }
    }
    let size = size.unwrap_or(DEFAULT_BUFFER_SIZE);
    if size <= 0 {
        return raise!(PyExc_ValueError, "buffer size must be strictly positive");
    }
    free_buffer(stream);
    (*stream).buffer = PyMem_Malloc(size as usize).cast();
    if (*stream).buffer.is_null() {
        return no_memory();
    }
    ((*stream).buffer_size, (*stream).readable, (*stream).writable) = (size, READS, WRITES);
    ((*stream).raw, (*stream).attachment) = (Py_NewRef(raw), Attachment::Attached);
    (*stream).fast_closed_checks = is_exactly_buffered(stream) && Py_TYPE(raw) == &raw mut PyFileIO_Type;
    learn_raw_position(stream);
    Ok(())
}

/// A raw stream that cannot tell is no error.
unsafe fn learn_raw_position(stream: *mut Buffered) {
    (*stream).abs_pos = UNSET;
    if raw_tell(stream).is_err() {
        PyErr_Clear();
    }
}

unsafe fn buffered_clear(stream: *mut Buffered) {
    release_raw(stream, Attachment::Uninitialized);
    Py_CLEAR(&raw mut (*stream).dict);
}

unsafe fn buffered_dealloc(stream: *mut Buffered) {
    (*stream).finalizing = true;
    close_and_free(stream, || {
        buffered_clear(stream);
        free_buffer(stream);
        lock::destroy(&raw mut (*stream).lock);
    });
}

unsafe fn buffered_sizeof(stream: *mut Buffered) -> Py_ssize_t {
    (*Py_TYPE(stream)).tp_basicsize + if (*stream).buffer.is_null() { 0 } else { (*stream).buffer_size }
}

unsafe fn buffered_dealloc_warn(stream: *mut Buffered, source: *mut PyObject) {
    if let Some(raw) = Owned::new_ref_or_none((*stream).raw) {
        warn_unclosed(*raw, source);
    }
}

unsafe fn buffered_close(stream: *mut Buffered) -> PyResult {
    check_initialized(stream)?;
    let locked = enter_buffered(stream)?;
    if is_true(*closed(stream)?)? {
        return Ok(Owned::none());
    }
    if (*stream).finalizing {
        buffered_dealloc_warn(stream, stream.cast());
    }
    // `flush` takes the lock itself.
    drop(locked);
    finally(call_method(stream.cast(), id!("flush"), &[]), || {
        let _locked = enter_buffered(stream)?;
        let result = call_method(*raw_stream(stream)?, id!("close"), &[]);
        free_buffer(stream);
        result
    })
}

unsafe fn buffered_detach(stream: *mut Buffered) -> PyResult<Option<Owned>> {
    check_initialized(stream)?;
    call_method(stream.cast(), id!("flush"), &[])?;
    Ok(release_raw(stream, Attachment::Detached))
}

forwarded_methods!(Buffered, raw_stream: flush, seekable, readable, writable, fileno, isatty);
forwarded_attributes!(Buffered, raw_stream: closed, name, mode);

unsafe fn buffered_tell(stream: *mut Buffered) -> PyResult<Py_ssize_t> {
    Ok(raw_tell(stream)?.saturating_sub(raw_offset(stream)))
}

/// The new position, if it lies among the bytes that were read into the buffer.
unsafe fn seek_in_buffer(stream: *mut Buffered, target: Py_ssize_t, whence: c_int) -> PyResult<Option<Py_ssize_t>> {
    if whence > libc::SEEK_CUR || unread(stream).is_empty() {
        return Ok(None);
    }
    let raw_position = if (*stream).abs_pos == UNSET { raw_tell(stream)? } else { (*stream).abs_pos };
    let current = raw_position.saturating_sub(raw_offset(stream));
    let distance = if whence == libc::SEEK_SET { target.saturating_sub(current) } else { target };
    if !(-(*stream).pos..=unread(stream).len() as Py_ssize_t).contains(&distance) {
        return Ok(None);
    }
    (*stream).pos += distance;
    Ok(Some(current.saturating_add(distance)))
}

unsafe fn buffered_seek(stream: *mut Buffered, target: *mut PyObject, whence: c_int) -> PyResult<Py_ssize_t> {
    check_initialized(stream)?;
    if !(libc::SEEK_SET..=libc::SEEK_HOLE).contains(&whence) {
        return raise!(PyExc_ValueError, "whence value {whence} unsupported");
    }
    check_open(stream, "seek of")?;
    require_ability(*raw_stream(stream)?, id!("seekable"))?;
    let target = offset_from(target, PyExc_ValueError)?;
    let _locked = enter_open(stream, "seek of")?;
    if let Some(position) = seek_in_buffer(stream, target, whence)? {
        return Ok(position);
    }
    flush_writes(stream)?;
    let ahead = if whence == libc::SEEK_CUR { raw_offset(stream) } else { 0 };
    let position = raw_seek(stream, target.saturating_sub(ahead), whence)?;
    ((*stream).raw_pos, (*stream).read_end) = (UNSET, UNSET);
    Ok(position)
}

unsafe fn buffered_truncate(stream: *mut Buffered, size: *mut PyObject) -> PyResult {
    check_initialized(stream)?;
    let _locked = enter_buffered(stream)?;
    if (*stream).writable {
        flush_and_rewind(stream)?;
    }
    let result = call_method(*raw_stream(stream)?, id!("truncate"), &[size])?;
    learn_raw_position(stream);
    Ok(result)
}

unsafe fn buffered_repr(stream: *mut PyObject) -> PyResult {
    let Some(name) = name_if_any(stream)? else { return text!("<{}>", type_name(stream)) };
    let _scope = enter_repr(stream)?;
    text!("<{} name={}>", type_name(stream), Repr(*name))
}

/// A method table: the entries that all three classes have, then those for `reading` and `writing`, then any given.
macro_rules! buffered_methods {
    ([reading $($group:ident)*] $($entries:tt)*) => {
        buffered_methods!([$($group)*]
            readable: "readable()", "Return whether the raw stream can be read.";
            buffered_read: "read($self, size=-1, /)", "Read size bytes, or to the end.";
            buffered_peek: "peek($self, size=0, /)", "Return some of the next bytes without consuming them.";
            buffered_read1: "read1($self, size=-1, /)", "Read with at most one call of the raw stream.";
            buffered_readinto: "readinto($self, buffer, /)", "Fill a buffer and return the count.";
            buffered_readinto1: "readinto1($self, buffer, /)", "Read into a buffer with at most one raw call.";
            buffered_readline: "readline($self, size=-1, /)", "Read one line, of at most size bytes.";
            $($entries)*
        )
    };
    ([writing] $($entries:tt)*) => {
        buffered_methods!([]
            writable: "writable()", "Return whether the raw stream can be written.";
            buffered_write: "write($self, buffer, /)", "Write all of a buffer and return its size.";
            buffered_flush: "flush()", "Pass the buffered data to the raw stream.";
            $($entries)*
        )
    };
    ([] $($entries:tt)*) => {
        methods![
            buffered_close: "close()", "Flush, and close the raw stream.";
            buffered_detach: "detach()", "Flush, and give up the raw stream.";
            seekable: "seekable()", "Return whether the raw stream supports random access.";
            fileno: "fileno()", "Return the raw stream's file descriptor.";
            isatty: "isatty()", "Return whether the raw stream is a terminal.";
            buffered_dealloc_warn: "_dealloc_warn(source, /)", "Warn that source was never closed.";
            cannot_serialize: "__getstate__()", "Refuse to be pickled.";
            buffered_seek: "seek($self, target, whence=0, /)", "Move to a position and return it.";
            buffered_tell: "tell()", "Return the current position.";
            buffered_truncate: "truncate($self, pos=None, /)", "Cut the file to a size, or at the current position.";
            buffered_sizeof: "__sizeof__()", "Return the size in memory, with the buffer.";
            $($entries)*
        ]
    };
}

const fn buffered_type(qualified_name: &'static CStr, doc: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_name: qualified_name.as_ptr(),
        tp_doc: doc.as_ptr(),
        tp_dealloc: destructor!(buffered_dealloc),
        tp_repr: reprfunc!(buffered_repr),
        tp_traverse: traverse_fields!(Buffered: raw, dict),
        tp_clear: inquiry!(buffered_clear),
        tp_members: members![Buffered:
            "raw" => raw: T_OBJECT | READONLY;
            "_finalizing" => finalizing: T_BOOL;
        ],
        tp_getset: getsets![
            "closed" => closed;
            "name" => name;
            "mode" => mode;
        ],
        tp_new: Some(PyType_GenericNew),
        ..stream_type!(Buffered, c"", &raw mut PyBufferedIOBase_Type, HAVE_FINALIZE)
    }
}

pub static mut PyBufferedReader_Type: PyTypeObject = PyTypeObject {
    tp_iternext: iternextfunc!(buffered_iternext),
    tp_methods: buffered_methods!([reading] flush: "flush()", "Flush the raw stream.";),
    tp_init: initproc!(buffered_init::<true, false>: "BufferedReader(raw, buffer_size=DEFAULT_BUFFER_SIZE)"),
    ..buffered_type(
        c"_io.BufferedReader",
        c"BufferedReader(raw, buffer_size=DEFAULT_BUFFER_SIZE)\n--\n\nA buffer over a readable raw stream.",
    )
};

pub static mut PyBufferedWriter_Type: PyTypeObject = PyTypeObject {
    tp_methods: buffered_methods!([writing]),
    tp_init: initproc!(buffered_init::<false, true>: "BufferedWriter(raw, buffer_size=DEFAULT_BUFFER_SIZE)"),
    ..buffered_type(
        c"_io.BufferedWriter",
        c"BufferedWriter(raw, buffer_size=DEFAULT_BUFFER_SIZE)\n--\n\nA buffer over a writable raw stream.",
    )
};

pub static mut PyBufferedRandom_Type: PyTypeObject = PyTypeObject {
    tp_iternext: iternextfunc!(buffered_iternext),
    tp_methods: buffered_methods!([reading writing]),
    tp_init: initproc!(buffered_init::<true, true>: "BufferedRandom(raw, buffer_size=DEFAULT_BUFFER_SIZE)"),
    ..buffered_type(
        c"_io.BufferedRandom",
        c"BufferedRandom(raw, buffer_size=DEFAULT_BUFFER_SIZE)\n--\n\nA read and write buffer over a seekable raw stream.",
    )
};
