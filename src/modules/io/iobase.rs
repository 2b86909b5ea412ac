//! The abstract streams, which build their methods from the few that a subclass defines (Modules/_io/iobase.c).

use super::common::*;
use crate::python::*;

#[repr(C)]
struct IOBase {
    ob_base: PyObject,
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
}

/// Defines methods that a subclass must override.
macro_rules! unsupported_methods {
    ($($function:ident: $name:literal),+) => {$(
        unsafe fn $function(_: *mut PyObject, _args: &[*mut PyObject]) -> PyResult {
            unsupported($name)
        }
    )+};
}

unsupported_methods!(no_seek: "seek", no_truncate: "truncate", no_read: "read", no_read1: "read1");
unsupported_methods!(no_readline: "readline", no_write: "write");

unsafe fn no_fileno(_: *mut PyObject) -> PyResult {
    unsupported("fileno")
}

unsafe fn no_detach(_: *mut PyObject) -> PyResult {
    unsupported("detach")
}

unsafe fn not_implemented(_: *mut PyObject, _args: &[*mut PyObject]) -> PyResult {
    PyErr_SetNone(PyExc_NotImplementedError);
    Err(Raised)
}

fn always_false(_: *mut PyObject) -> bool {
    false
}

fn always_none(_: *mut PyObject) {}

unsafe fn iobase_tell(stream: *mut PyObject) -> PyResult {
    call_method(stream, id!("seek"), &[*0.into_py()?, *libc::SEEK_CUR.into_py()?])
}

/// Whether this class's own `close` has run, whatever a subclass makes of `closed`.
unsafe fn iobase_is_closed(stream: *mut PyObject) -> PyResult<bool> {
    Ok(lookup_attr(stream, id!("__IOBase_closed"))?.is_some())
}

unsafe fn iobase_flush(stream: *mut PyObject) -> PyResult<()> {
    if iobase_is_closed(stream)? { closed_error() } else { Ok(()) }
}

pub unsafe fn iobase_check_closed(stream: *mut PyObject) -> PyResult<()> {
    match lookup_attr(stream, id!("closed"))? {
        Some(closed) if is_true(*closed)? => closed_error(),
        _ => Ok(()),
    }
}

pub unsafe fn iobase_close(stream: *mut PyObject) -> PyResult<()> {
    if iobase_is_closed(stream)? {
        return Ok(());
    }
    let flushed = call_method(stream, id!("flush"), &[]);
    finally(flushed, || PyObject_SetAttr(stream, id!("__IOBase_closed"), Py_True()).status())
}

/// Closes a stream that is being destroyed. There is nobody to report an error to.
unsafe extern "C" fn iobase_finalize(stream: *mut PyObject) {
    let saved = FetchedError::take();
    let close = || match lookup_attr(stream, id!("closed"))? {
        Some(closed) if !is_true(*closed)? => {
            if PyObject_SetAttr(stream, id!("_finalizing"), Py_True()) < 0 {
                PyErr_Clear();
            }
            call_method(stream, id!("close"), &[]).map(drop)
        }
        _ => Ok(()),
    };
    if close().is_err() {
        PyErr_Clear();
    }
    saved.restore();
}

unsafe fn iobase_dealloc(stream: *mut IOBase) {
    close_and_free(stream, || Py_CLEAR(&raw mut (*stream).dict));
}

/// Raises unless the stream's method `ability`, such as `readable`, answers `True`.
pub unsafe fn require_ability(stream: *mut PyObject, ability: *mut PyObject) -> PyResult<()> {
    if *call_method(stream, ability, &[])? == Py_True() {
        return Ok(());
    }
    raise!(unsupported_operation()?, "File or stream is not {}.", Chars(ability))
}

macro_rules! ability_checks {
    ($($function:ident: $ability:literal),+) => {$(
        unsafe fn $function(stream: *mut PyObject) -> PyResult<bool> {
            require_ability(stream, id!($ability)).map(|()| true)
        }
    )+};
}
ability_checks!(check_seekable: "seekable", check_readable: "readable", check_writable: "writable");

unsafe fn iobase_isatty(stream: *mut PyObject) -> PyResult<bool> {
    iobase_check_closed(stream).map(|()| false)
}

unsafe fn iobase_iter(stream: *mut PyObject) -> PyResult {
    iobase_check_closed(stream).map(|()| Owned::new_ref(stream))
}

unsafe fn iobase_exit(stream: *mut PyObject, _args: &[*mut PyObject]) -> PyResult {
    call_method(stream, id!("close"), &[])
}

unsafe fn iobase_iternext(stream: *mut PyObject) -> PyResult<Option<Owned>> {
    let line = call_method(stream, id!("readline"), &[])?;
    Ok((PyObject_Size(*line).check()? > 0).then_some(line))
}

unsafe fn iobase_readline(stream: *mut PyObject, limit: Limit) -> PyResult {
    let peek = lookup_attr(stream, id!("peek"))?;
    let mut line = Vec::new();
    while line.len() < limit.0 as usize && line.last() != Some(&b'\n') {
        // Without `peek`, only single bytes are sure not to pass the end of the line.
        let mut wanted = 1;
        if let Some(peek) = &peek {
            let ahead = trap_eintr(|| call(**peek, &[*1.into_py()?]))?;
            if !PyBytes_Check(*ahead) {
                return wrong_bytes("peek", *ahead);
            }
            let ahead = bytes_slice(*ahead);
            wanted = binary_line_length(ahead).unwrap_or(ahead.len()).clamp(1, limit.0 as usize - line.len());
        }
        let piece = trap_eintr(|| call_method(stream, id!("read"), &[*wanted.into_py()?]))?;
        if !PyBytes_Check(*piece) {
            return wrong_bytes("read", *piece);
        }
        if Py_SIZE(*piece) == 0 {
            break;
        }
        append_bytes(&mut line, bytes_slice(*piece))?;
    }
    new_bytes(&line)
}

pub unsafe fn wrong_bytes<T>(method: &str, result: *mut PyObject) -> PyResult<T> {
    raise!(PyExc_OSError, "{method}() should have returned a bytes object, not '{:.200}'", type_name(result))
}

unsafe fn iobase_readlines(stream: *mut PyObject, Limit(hint): Limit) -> PyResult {
    let (lines, mut total) = (PyList_New(0).owned()?, 0_isize);
    for line in iterate(stream)? {
        let line = line?;
        PyList_Append(*lines, *line).check()?;
        if hint > 0 {
            total = total.saturating_add(PyObject_Size(*line).check()?);
            if total > hint {
                break;
            }
        }
    }
    Ok(lines)
}

unsafe fn iobase_writelines(stream: *mut PyObject, lines: *mut PyObject) -> PyResult<()> {
    iobase_check_closed(stream)?;
    for line in iterate(lines)? {
        let line = line?;
        trap_eintr(|| match super::native_text_writer(stream) {
            Some(write) if PyUnicode_Check(*line) => write(stream, *line),
            _ => call_method(stream, id!("write"), &[*line]).map(drop),
        })?;
    }
    Ok(())
}

unsafe fn iobase_dict(stream: *mut PyObject) -> *mut PyObject {
    PyObject_GenericGetDict(stream, null_mut())
}

pub static mut PyIOBase_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(iobase_dealloc),
    tp_doc: c"The abstract base of every stream.".as_ptr(),
    tp_traverse: traverse_fields!(IOBase: dict),
    tp_clear: clear_fields!(IOBase: dict),
    tp_iter: getiterfunc!(iobase_iter),
    tp_iternext: iternextfunc!(iobase_iternext),
    tp_methods: methods![
        no_seek: "seek(*args)", "Move to a position and return it.";
        iobase_tell: "tell($self, /)", "Return the current position.";
        no_truncate: "truncate(*args)", "Cut the file to a size and return it.";
        iobase_flush: "flush($self, /)", "Write out any buffered data.";
        iobase_close: "close($self, /)", "Flush and close the stream, unless it is closed already.";
        always_false: "seekable($self, /)", "Return whether the stream supports random access.";
        always_false: "readable($self, /)", "Return whether the stream can be read.";
        always_false: "writable($self, /)", "Return whether the stream can be written.";
        iobase_check_closed: "_checkClosed()", "Raise ValueError if the stream is closed.";
        check_seekable: "_checkSeekable()", "Raise UnsupportedOperation unless the stream is seekable.";
        check_readable: "_checkReadable()", "Raise UnsupportedOperation unless the stream is readable.";
        check_writable: "_checkWritable()", "Raise UnsupportedOperation unless the stream is writable.";
        no_fileno: "fileno($self, /)", "Return the file descriptor, if there is one.";
        iobase_isatty: "isatty($self, /)", "Return whether the stream is a terminal.";
        iobase_iter: "__enter__()", "Return the stream, which must be open.";
        iobase_exit: "__exit__(*args)", "Close the stream.";
        iobase_readline: "readline($self, size=-1, /)", "Read one line, of at most size bytes.";
        iobase_readlines: "readlines($self, hint=-1, /)", "Read lines until their total size passes hint.";
        iobase_writelines: "writelines($self, lines, /)", "Write each item, adding no separator.";
    ],
    tp_getset: getsets![
        "__dict__" => iobase_dict;
        "closed" => iobase_is_closed;
    ],
    tp_new: Some(PyType_GenericNew),
    tp_finalize: Some(iobase_finalize),
    ..stream_type!(IOBase, c"_io._IOBase", null_mut(), HAVE_FINALIZE)
};

const fn abstract_stream(name: &'static CStr, doc: &'static CStr, methods: *mut PyMethodDef) -> PyTypeObject {
    PyTypeObject {
        tp_base: &raw mut PyIOBase_Type,
        tp_flags: type_flags!(BASETYPE | HAVE_FINALIZE),
        tp_doc: doc.as_ptr(),
        tp_methods: methods,
        ..PyTypeObject::new::<IOBase>(name)
    }
}

unsafe fn rawiobase_read(stream: *mut PyObject, size: Py_ssize_t) -> PyResult {
    if size < 0 {
        return call_method(stream, id!("readall"), &[]);
    }
    let array = PyByteArray_FromStringAndSize(null(), size).owned()?;
    let count = call_method(stream, id!("readinto"), &[*array])?;
    if *count == Py_None() {
        return Ok(count);
    }
    let count = PyNumber_AsSsize_t(*count, PyExc_ValueError).or_raised()?;
    match bytearray_slice(*array).get(..count as usize) {
        Some(bytes) => new_bytes(bytes),
        None => raise!(PyExc_ValueError, "readinto returned {count} outside buffer size {}", Py_SIZE(*array)),
    }
}

/// Appends what `read` gives until it runs dry. Gives `None` if there is nothing at all because it would block.
pub unsafe fn read_until_dry(mut all: Vec<u8>, mut read: impl FnMut() -> PyResult) -> PyResult {
    loop {
        let piece = read()?;
        if *piece == Py_None() {
            return if all.is_empty() { Ok(piece) } else { new_bytes(&all) };
        }
        if !PyBytes_Check(*piece) {
            return raise!(PyExc_TypeError, "read() should return bytes");
        }
        if Py_SIZE(*piece) == 0 {
            return new_bytes(&all);
        }
        append_bytes(&mut all, bytes_slice(*piece))?;
    }
}

unsafe fn rawiobase_readall(stream: *mut PyObject) -> PyResult {
    let size = DEFAULT_BUFFER_SIZE.into_py()?;
    read_until_dry(Vec::new(), || trap_eintr(|| call_method(stream, id!("read"), &[*size])))
}

pub static mut PyRawIOBase_Type: PyTypeObject = abstract_stream(
    c"_io._RawIOBase",
    c"The base of unbuffered binary streams.",
    methods![
        rawiobase_read: "read($self, size=-1, /)", "Read at most size bytes with one call of readinto.";
        rawiobase_readall: "readall($self, /)", "Read to the end of the stream.";
        not_implemented: "readinto(*args)", "Read into a buffer and return the count.";
        not_implemented: "write(*args)", "Write some of a buffer and return the count.";
    ],
);

unsafe fn readinto_through(stream: *mut PyObject, method: *mut PyObject, buffer: Buffer) -> PyResult<usize> {
    let data = call_method(stream, method, &[*buffer.len().into_py()?])?;
    if !PyBytes_Check(*data) {
        return raise!(PyExc_TypeError, "read() should return bytes");
    }
    let data = bytes_slice(*data);
    if data.len() > buffer.len() {
        let (wanted, given) = (buffer.len(), data.len());
        return raise!(PyExc_ValueError, "read() returned too much data: {wanted} bytes requested, {given} returned");
    }
    buffer.start().copy_from(data.as_ptr(), data.len());
    Ok(data.len())
}

unsafe fn bufferediobase_readinto(stream: *mut PyObject, buffer: WritableBuffer) -> PyResult<usize> {
    readinto_through(stream, id!("read"), buffer.0)
}

unsafe fn bufferediobase_readinto1(stream: *mut PyObject, buffer: WritableBuffer) -> PyResult<usize> {
    readinto_through(stream, id!("read1"), buffer.0)
}

pub static mut PyBufferedIOBase_Type: PyTypeObject = abstract_stream(
    c"_io._BufferedIOBase",
    c"The base of binary streams that read and write all that is asked.",
    methods![
        no_detach: "detach($self, /)", "Separate the raw stream from this one and return it.";
        no_read: "read(*args)", "Read up to a number of bytes, or to the end.";
        no_read1: "read1(*args)", "Read with at most one call of the raw stream.";
        bufferediobase_readinto: "readinto($self, buffer, /)", "Read into a buffer and return the count.";
        bufferediobase_readinto1: "readinto1($self, buffer, /)", "Read into a buffer with at most one raw call.";
        no_write: "write(*args)", "Write all of a buffer and return its size.";
    ],
);

pub static mut PyTextIOBase_Type: PyTypeObject = PyTypeObject {
    tp_getset: getsets![
        "encoding" => always_none, "The name of the stream's encoding.";
        "newlines" => always_none, "The line endings that have been read so far.";
        "errors" => always_none, "The name of the codec's error handler.";
    ],
    ..abstract_stream(
        c"_io._TextIOBase",
        c"The base of text streams.",
        methods![
            no_detach: "detach()", "Separate the binary stream from this one and return it.";
            no_read: "read(*args)", "Read up to a number of characters, or to the end.";
            no_readline: "readline(*args)", "Read one line.";
            no_write: "write(*args)", "Write a string and return its length.";
        ],
    )
};
