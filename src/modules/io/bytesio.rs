//! `BytesIO`: a binary stream in memory (Modules/_io/bytesio.c).

use super::common::*;
use super::iobase::PyBufferedIOBase_Type;
use crate::python::*;

#[repr(C)]
struct BytesIO {
    ob_base: PyObject,
    /// A `bytes`, or NULL once closed. It is handed out as it is where possible, and copied before the next change.
    buf: *mut PyObject,
    /// May lie past the end.
    pos: usize,
    /// How much of `buf` is in use.
    string_size: usize,
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
    /// While there are views on `buf`, it must not move.
    exports: Py_ssize_t,
}

#[inline]
unsafe fn check_open(stream: *mut BytesIO) -> PyResult<()> {
    if (*stream).buf.is_null() { closed_error() } else { Ok(()) }
}

#[inline]
unsafe fn check_exports(stream: *mut BytesIO) -> PyResult<()> {
    if (*stream).exports > 0 {
        return raise!(PyExc_BufferError, "Existing exports of data: object cannot be re-sized");
    }
    Ok(())
}

#[inline]
unsafe fn contents<'a>(stream: *mut BytesIO) -> PyResult<&'a [u8]> {
    check_open(stream).map(|()| &bytes_slice((*stream).buf)[..(*stream).string_size])
}

#[inline]
unsafe fn unread<'a>(stream: *mut BytesIO) -> PyResult<&'a [u8]> {
    Ok(contents(stream)?.get((*stream).pos..).unwrap_or_default())
}

unsafe fn is_shared(stream: *mut BytesIO) -> bool {
    Py_REFCNT((*stream).buf) > 1
}

/// Gives the stream a `buf` of its own with exactly `capacity` bytes. On failure the old one stays.
unsafe fn reallocate(stream: *mut BytesIO, capacity: usize) -> PyResult<()> {
    let header = PyBytes_Type.tp_basicsize as usize;
    if capacity > PY_SSIZE_T_MAX as usize - header {
        return raise!(PyExc_OverflowError, "new buffer size too large");
    }
    if is_shared(stream) || capacity == 0 {
        let (kept, own) = (contents(stream)?, PyBytes_FromStringAndSize(null(), capacity as Py_ssize_t).check()?);
        copy_bytes(kept.as_ptr(), PyBytes_AS_STRING(own), kept.len().min(capacity));
        Py_SETREF(&raw mut (*stream).buf, own);
        return Ok(());
    }
    // `_PyBytes_Resize` would drop the contents if memory ran out.
    let moved = PyObject_Realloc((*stream).buf.cast(), header + capacity).cast::<PyObject>();
    if moved.is_null() {
        return no_memory();
    }
    Py_SET_SIZE(moved, capacity as Py_ssize_t);
    *PyBytes_AS_STRING(moved).add(capacity) = 0;
    (*stream).buf = moved;
    Ok(())
}

/// Gives the start of an unshared `buf` with room for `size` bytes.
#[inline]
unsafe fn writable_start(stream: *mut BytesIO, size: usize) -> PyResult<*mut u8> {
    let capacity = Py_SIZE((*stream).buf) as usize;
    if size > capacity {
        // A stream that grows by small steps gets room to spare.
        reallocate(stream, if size - capacity <= capacity / 2 { capacity + capacity / 2 } else { size + 1 })?;
    } else if is_shared(stream) {
        reallocate(stream, size.max((*stream).string_size))?;
    }
    (*(*stream).buf.cast::<PyBytesObject>()).ob_shash = -1;
    Ok(PyBytes_AS_STRING((*stream).buf).cast())
}

unsafe fn bytesio_write(stream: *mut BytesIO, data: *mut PyObject) -> PyResult<usize> {
    check_open(stream)?;
    check_exports(stream)?;
    with_bytes(data, |data| {
        if !data.is_empty() {
            let (position, size) = ((*stream).pos, (*stream).string_size);
            let start = writable_start(stream, position + data.len())?;
            if position > size {
                start.add(size).write_bytes(0, position - size);
            }
            start.add(position).copy_from(data.as_ptr(), data.len());
            (*stream).pos = position + data.len();
            (*stream).string_size = size.max((*stream).pos);
        }
        Ok(data.len())
    })
}

unsafe fn bytesio_writelines(stream: *mut BytesIO, lines: *mut PyObject) -> PyResult<()> {
    check_open(stream)?;
    iterate(lines)?.try_for_each(|line| bytesio_write(stream, *line?).map(drop))
}

/// Consumes `part`, which starts at the current position.
#[inline]
unsafe fn read_bytes(stream: *mut BytesIO, part: &[u8]) -> PyResult {
    (*stream).pos += part.len();
    if part.len() > 1 && part.len() == Py_SIZE((*stream).buf) as usize && (*stream).exports == 0 {
        return Ok(Owned::new_ref((*stream).buf));
    }
    new_bytes(part)
}

unsafe fn bytesio_read(stream: *mut BytesIO, limit: Limit) -> PyResult {
    let rest = unread(stream)?;
    read_bytes(stream, &rest[..limit.cap(rest.len())])
}

#[inline]
unsafe fn bytesio_readline(stream: *mut BytesIO, limit: Limit) -> PyResult {
    let rest = unread(stream)?;
    let rest = &rest[..limit.cap(rest.len())];
    read_bytes(stream, &rest[..binary_line_length(rest).unwrap_or(rest.len())])
}

unsafe fn bytesio_iternext(stream: *mut BytesIO) -> PyResult<Option<Owned>> {
    (!unread(stream)?.is_empty()).then(|| bytesio_readline(stream, Limit::NONE)).transpose()
}

unsafe fn bytesio_readlines(stream: *mut BytesIO, hint: *mut PyObject) -> PyResult {
    check_open(stream)?;
    let hint = match hint {
        _ if hint == Py_None() => 0,
        _ if PyLong_Check(hint) => PyLong_AsSsize_t(hint).or_raised()?,
        _ => return raise!(PyExc_TypeError, "integer argument expected, got '{}'", type_name(hint)),
    };
    let (lines, mut total) = (PyList_New(0).owned()?, 0);
    while (hint <= 0 || total < hint)
        && let Some(line) = bytesio_iternext(stream)?
    {
        total += Py_SIZE(*line);
        list_push(lines.cast(), line)?;
    }
    Ok(lines)
}

unsafe fn bytesio_readinto(stream: *mut BytesIO, WritableBuffer(out): WritableBuffer) -> PyResult<usize> {
    let rest = unread(stream)?;
    let count = rest.len().min(out.len());
    out.start().copy_from(rest.as_ptr(), count);
    (*stream).pos += count;
    Ok(count)
}

unsafe fn bytesio_getvalue(stream: *mut BytesIO) -> PyResult {
    let all = contents(stream)?;
    if all.len() <= 1 || (*stream).exports > 0 {
        return new_bytes(all);
    }
    if all.len() != Py_SIZE((*stream).buf) as usize {
        reallocate(stream, all.len())?;
    }
    Ok(Owned::new_ref((*stream).buf))
}

unsafe fn bytesio_truncate(stream: *mut BytesIO, size: Option<Limit>) -> PyResult<usize> {
    check_open(stream)?;
    check_exports(stream)?;
    let size = match size {
        None => (*stream).pos,
        Some(Limit(size @ ..0)) => return raise!(PyExc_ValueError, "negative size value {size}"),
        Some(Limit(size)) => size as usize,
    };
    if size < (*stream).string_size {
        (*stream).string_size = size;
        if size < Py_SIZE((*stream).buf) as usize / 2 {
            reallocate(stream, size + 1)?;
        }
    }
    Ok(size)
}

unsafe fn bytesio_seek(stream: *mut BytesIO, offset: Py_ssize_t, whence: c_int) -> PyResult<usize> {
    check_open(stream)?;
    let origin = match whence {
        libc::SEEK_SET if offset < 0 => return raise!(PyExc_ValueError, "negative seek value {offset}"),
        libc::SEEK_SET => 0,
        libc::SEEK_CUR => (*stream).pos,
        libc::SEEK_END => (*stream).string_size,
        _ => return raise!(PyExc_ValueError, "invalid whence ({whence}, should be 0, 1 or 2)"),
    };
    let Some(position) = offset.checked_add_unsigned(origin) else {
        return raise!(PyExc_OverflowError, "new position too large");
    };
    (*stream).pos = position.max(0) as usize;
    Ok((*stream).pos)
}

unsafe fn bytesio_tell(stream: *mut BytesIO) -> PyResult<usize> {
    check_open(stream).map(|()| (*stream).pos)
}

unsafe fn true_if_open(stream: *mut BytesIO) -> PyResult<bool> {
    check_open(stream).map(|()| true)
}

unsafe fn bytesio_isatty(stream: *mut BytesIO) -> PyResult<bool> {
    check_open(stream).map(|()| false)
}

unsafe fn bytesio_close(stream: *mut BytesIO) -> PyResult<()> {
    check_exports(stream).map(|()| Py_CLEAR(&raw mut (*stream).buf))
}

unsafe fn bytesio_get_closed(stream: *mut BytesIO) -> bool {
    (*stream).buf.is_null()
}

unsafe fn bytesio_getstate(stream: *mut BytesIO) -> PyResult<(Owned, usize, Option<Owned>)> {
    Ok((bytesio_getvalue(stream)?, (*stream).pos, saved_dict((*stream).dict)?))
}

unsafe fn bytesio_setstate(stream: *mut BytesIO, state: *mut PyObject) -> PyResult<()> {
    let [value, position, dict] = saved_state(stream.cast(), state)?;
    check_exports(stream)?;
    ((*stream).string_size, (*stream).pos) = (0, 0);
    bytesio_write(stream, value)?;
    if !PyLong_Check(position) {
        return raise!(PyExc_TypeError, "second item of state must be an integer, not {:.200}", type_name(position));
    }
    (*stream).pos = saved_position(position)?;
    restore_dict(&raw mut (*stream).dict, dict, "third")
}

unsafe fn bytesio_sizeof(stream: *mut BytesIO) -> PyResult<usize> {
    let owns_buf = !(*stream).buf.is_null() && !is_shared(stream);
    Ok((*Py_TYPE(stream)).tp_basicsize as usize
        + if owns_buf { _PySys_GetSizeOf((*stream).buf).or_raised()? } else { 0 })
}

unsafe extern "C" fn bytesio_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let stream = new_instance(ty)?;
        (*stream.cast::<BytesIO>()).buf = new_bytes(b"")?.into_raw();
        Ok(stream)
    })
}

unsafe fn bytesio_init(stream: *mut BytesIO, initial: Option<*mut PyObject>) -> PyResult<()> {
    check_exports(stream)?;
    ((*stream).string_size, (*stream).pos) = (0, 0);
    match initial.filter(|&initial| initial != Py_None()) {
        Some(initial) if PyBytes_CheckExact(initial) => {
            Py_XSETREF(&raw mut (*stream).buf, Py_NewRef(initial));
            (*stream).string_size = Py_SIZE(initial) as usize;
        }
        Some(initial) => {
            bytesio_write(stream, initial)?;
            (*stream).pos = 0;
        }
        None => {}
    }
    Ok(())
}

unsafe fn bytesio_dealloc(stream: *mut BytesIO) {
    free_stream(stream, || {
        Py_XDECREF((*stream).buf);
        Py_XDECREF((*stream).dict);
    });
}

pub static mut PyBytesIO_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(bytesio_dealloc),
    tp_doc: c"BytesIO(initial_bytes=b'')\n--\n\nA binary stream in memory.".as_ptr(),
    tp_traverse: traverse_fields!(BytesIO: dict),
    tp_clear: clear_fields!(BytesIO: dict),
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: iternextfunc!(bytesio_iternext),
    tp_methods: methods![
        true_if_open: "readable($self, /)", "Return True.";
        true_if_open: "seekable($self, /)", "Return True.";
        true_if_open: "writable($self, /)", "Return True.";
        bytesio_close: "close($self, /)", "Free the contents.";
        check_open: "flush($self, /)", "Do nothing.";
        bytesio_isatty: "isatty($self, /)", "Return False.";
        bytesio_tell: "tell($self, /)", "Return the current position.";
        bytesio_write: "write($self, b, /)", "Write bytes and return their number.";
        bytesio_writelines: "writelines($self, lines, /)", "Write each item, adding no separator.";
        bytesio_read: "read1($self, size=-1, /)", "Read at most size bytes.";
        bytesio_readinto: "readinto($self, buffer, /)", "Read into a buffer and return the count.";
        bytesio_readline: "readline($self, size=-1, /)", "Read one line, of at most size bytes.";
        bytesio_readlines: "readlines($self, size=None, /)", "Read lines until their total reaches size.";
        bytesio_read: "read($self, size=-1, /)", "Read at most size bytes.";
        bytesio_getbuffer: "getbuffer($self, /)", "Return a writable view of the contents.";
        bytesio_getvalue: "getvalue($self, /)", "Return all the contents.";
        bytesio_seek: "seek($self, pos, whence=0, /)", "Move to a position and return it.";
        bytesio_truncate: "truncate($self, size=None, /)", "Cut the contents to size, or at the current position.";
        bytesio_getstate: "__getstate__()", "Return the contents, position and attributes.";
        bytesio_setstate: "__setstate__(state, /)", "Restore what __getstate__ returned.";
        bytesio_sizeof: "__sizeof__()", "Return the size in memory, with unshared contents.";
    ],
    tp_getset: getsets!["closed" => bytesio_get_closed, "Whether the stream is closed.";],
    tp_init: initproc!(bytesio_init: "BytesIO(initial_bytes=b'')"),
    tp_new: Some(bytesio_new),
    ..stream_type!(BytesIO, c"_io.BytesIO", &raw mut PyBufferedIOBase_Type)
};

/// Exports a stream's contents for `getbuffer`, so that the stream itself is not bytes-like.
#[repr(C)]
struct Exporter {
    ob_base: PyObject,
    source: *mut BytesIO,
}

unsafe fn bytesio_getbuffer(stream: *mut BytesIO) -> PyResult {
    check_open(stream)?;
    let exporter = new_instance(&raw mut _PyBytesIOBuffer_Type)?;
    (*exporter.cast::<Exporter>()).source = Py_NewRef(stream);
    PyMemoryView_FromObject(*exporter).owned()
}

unsafe fn bytesiobuf_getbuffer(exporter: *mut Exporter, view: *mut Py_buffer, flags: c_int) -> PyResult<()> {
    if view.is_null() {
        return raise!(PyExc_BufferError, "bytesiobuf_getbuffer: view==NULL argument is obsolete");
    }
    let stream = (*exporter).source;
    let size = contents(stream)?.len();
    PyBuffer_FillInfo(view, exporter.cast(), writable_start(stream, size)?.cast(), size as isize, 0, flags).check()?;
    (*stream).exports += 1;
    Ok(())
}

unsafe fn bytesiobuf_releasebuffer(exporter: *mut Exporter, _: *mut Py_buffer) {
    (*(*exporter).source).exports -= 1;
}

#[unsafe(no_mangle)]
pub static mut _PyBytesIOBuffer_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(Exporter: source),
    tp_as_buffer: static_table!(PyBufferProcs {
        bf_getbuffer: getbufferproc!(bytesiobuf_getbuffer),
        bf_releasebuffer: releasebufferproc!(bytesiobuf_releasebuffer),
    }),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(Exporter: source),
    ..PyTypeObject::new::<Exporter>(c"_io._BytesIOBuffer")
};
