//! Writing through the buffer, and flushing it (Modules/_io/bufferedio.c).

use super::*;

#[cold]
unsafe fn would_block<T>(written: usize) -> PyResult<T> {
    let code = last_errno();
    PyErr_Clear();
    PyErr_SetObject(PyExc_BlockingIOError, *(code, "write could not complete without blocking", written).into_py()?);
    Err(Raised)
}

/// Moves the raw stream back by `distance`.
unsafe fn rewind_raw(stream: *mut Buffered, distance: Py_ssize_t) -> PyResult<()> {
    if distance != 0 {
        raw_seek(stream, -distance, libc::SEEK_CUR)?;
        (*stream).raw_pos -= distance;
    }
    Ok(())
}

/// Writes out the part of the buffer that was changed. The lock is held.
pub(super) unsafe fn flush_writes(stream: *mut Buffered) -> PyResult<()> {
    if (*stream).write_pos < (*stream).write_end {
        rewind_raw(stream, raw_offset(stream) + (*stream).pos - (*stream).write_pos)?;
    }
    while (*stream).write_pos < (*stream).write_end {
        let (start, size) = ((*stream).buffer.offset((*stream).write_pos), (*stream).write_end - (*stream).write_pos);
        let Some(count) = raw_transfer(stream, Direction::Write, start, size)? else { return would_block(0) };
        (*stream).write_pos += count;
        (*stream).raw_pos = (*stream).write_pos;
        // A signal may have cut the write short, and its handler must not wait behind the next one.
        PyErr_CheckSignals().check()?;
    }
    ((*stream).write_pos, (*stream).write_end) = (0, UNSET);
    Ok(())
}

/// Empties the buffer, and leaves the raw stream at the position that the program sees. The lock is held.
pub(super) unsafe fn flush_and_rewind(stream: *mut Buffered) -> PyResult<()> {
    flush_writes(stream)?;
    if (*stream).readable {
        let moved = raw_seek(stream, -raw_offset(stream), libc::SEEK_CUR);
        (*stream).read_end = UNSET;
        moved?;
    }
    Ok(())
}

pub(super) unsafe fn buffered_flush(stream: *mut Buffered) -> PyResult<()> {
    check_open(stream, "flush of")?;
    let _locked = enter_open(stream, "flush of")?;
    flush_and_rewind(stream)
}

/// Copies `data`, which must fit, to the current position.
#[inline(always)]
unsafe fn store(stream: *mut Buffered, data: &[u8]) {
    if window_is_empty(stream) {
        ((*stream).pos, (*stream).raw_pos) = (0, 0);
    }
    let (start, end) = ((*stream).pos, (*stream).pos + data.len() as Py_ssize_t);
    (*stream).buffer.offset(start).copy_from(data.as_ptr(), data.len());
    if (*stream).write_end == UNSET || start < (*stream).write_pos {
        (*stream).write_pos = start;
    }
    ((*stream).pos, (*stream).write_end) = (end, end.max((*stream).write_end));
    if (*stream).read_end != UNSET {
        (*stream).read_end = end.max((*stream).read_end);
    }
}

/// Stores as much of `data` as fits, and reports the rest as blocked; `written` bytes have gone before it.
unsafe fn store_or_block(stream: *mut Buffered, data: &[u8], written: usize) -> PyResult<()> {
    let count = data.len().min(room(stream));
    store(stream, &data[..count]);
    if count < data.len() { would_block(written + count) } else { Ok(()) }
}

#[inline(always)]
unsafe fn room(stream: *mut Buffered) -> usize {
    ((*stream).buffer_size - if window_is_empty(stream) { 0 } else { (*stream).pos }) as usize
}

/// Slides what a blocked flush left to the front of the buffer.
unsafe fn drop_written_part(stream: *mut Buffered) {
    let (buffer, written) = ((*stream).buffer, (*stream).write_pos);
    buffer.copy_from(buffer.offset(written), ((*stream).write_end - written) as usize);
    (*stream).write_end -= written;
    (*stream).raw_pos -= written;
    ((*stream).write_pos, (*stream).pos, (*stream).read_end) = (0, (*stream).write_end, UNSET);
}

unsafe fn write_past_buffer(stream: *mut Buffered, data: &[u8]) -> PyResult<()> {
    if flush_writes(stream).is_err() {
        swallow(PyExc_BlockingIOError)?;
        drop_written_part(stream);
        return store_or_block(stream, data, 0);
    }
    rewind_raw(stream, raw_offset(stream))?;
    (*stream).read_end = UNSET;
    let mut rest = data;
    while rest.len() > (*stream).buffer_size as usize {
        let moved = raw_transfer(stream, Direction::Write, rest.as_ptr().cast_mut(), rest.len() as Py_ssize_t)?;
        let Some(count) = moved else { break };
        rest = &rest[count as usize..];
        PyErr_CheckSignals().check()?;
    }
    store_or_block(stream, rest, data.len() - rest.len())
}

#[inline]
pub unsafe fn write_bytes(stream: *mut Buffered, data: &[u8]) -> PyResult<()> {
    check_initialized(stream)?;
    let _locked = enter_buffered(stream)?;
    check_open(stream, "write to")?;
    if data.len() > room(stream) {
        return write_past_buffer(stream, data);
    }
    store(stream, data);
    Ok(())
}

pub(super) unsafe fn buffered_write(stream: *mut Buffered, data: *mut PyObject) -> PyResult<usize> {
    with_bytes(data, |data| write_bytes(stream, data).map(|()| data.len()))
}
