//! Reading through the buffer (Modules/_io/bufferedio.c).
//!
//! Bytes that are already buffered are handed out without the lock, since no Python code runs meanwhile.

use super::super::iobase::{read_until_dry, wrong_bytes};
use super::writing::flush_and_rewind;
use super::*;

/// Consumes at most `limit` buffered bytes.
#[inline(always)]
unsafe fn take<'a>(stream: *mut Buffered, limit: usize) -> &'a [u8] {
    let available = unread(stream);
    let taken = &available[..limit.min(available.len())];
    (*stream).pos += taken.len() as Py_ssize_t;
    taken
}

#[inline(always)]
unsafe fn take_into(stream: *mut Buffered, out: *mut u8, limit: usize) -> usize {
    let taken = take(stream, limit);
    copy_bytes(taken.as_ptr(), out, taken.len());
    taken.len()
}

/// Forgets the buffer's contents, all of which have been consumed, so that the raw stream can be read.
unsafe fn start_afresh(stream: *mut Buffered) -> PyResult<()> {
    if (*stream).writable {
        flush_and_rewind(stream)?;
    }
    ((*stream).pos, (*stream).read_end) = (0, UNSET);
    Ok(())
}

unsafe fn raw_read(stream: *mut Buffered, out: *mut u8, size: usize) -> PyResult<Option<usize>> {
    Ok(raw_transfer(stream, Direction::Read, out, size as Py_ssize_t)?.map(|count| count as usize))
}

/// Reads into the free end of the buffer, which starts over if it is full and consumed.
unsafe fn fill_buffer(stream: *mut Buffered) -> PyResult<Option<usize>> {
    if (*stream).read_end == UNSET || (*stream).read_end == (*stream).buffer_size {
        ((*stream).pos, (*stream).read_end) = (0, UNSET);
    }
    let start = (*stream).read_end.max(0);
    let count = raw_read(stream, (*stream).buffer.offset(start), ((*stream).buffer_size - start) as usize)?;
    if let Some(count @ 1..) = count {
        (*stream).read_end = start + count as Py_ssize_t;
        (*stream).raw_pos = (*stream).read_end;
    }
    Ok(count)
}

unsafe fn read_all(stream: *mut Buffered) -> PyResult {
    let mut all = Vec::new();
    append_bytes(&mut all, take(stream, usize::MAX))?;
    start_afresh(stream)?;
    (*stream).abs_pos = UNSET;
    let raw = raw_stream(stream)?;
    let Some(readall) = lookup_attr(*raw, id!("readall"))? else {
        return read_until_dry(all, || call_method(*raw, id!("read"), &[]));
    };
    let rest = call(*readall, &[])?;
    if *rest != Py_None() && !PyBytes_Check(*rest) {
        return raise!(PyExc_TypeError, "readall() should return bytes");
    }
    if all.is_empty() {
        return Ok(rest);
    }
    let mut joined = new_bytes(&all)?.into_raw();
    if *rest != Py_None() {
        PyBytes_Concat(&mut joined, *rest);
    }
    joined.owned()
}

/// Fills `out` from the buffer, and then by repeating `step` on the part that is still empty until that brings
/// nothing. Gives the count, or `None` if there was nothing at all because the raw stream would block.
unsafe fn fill_by_steps(
    stream: *mut Buffered,
    (out, size): (*mut u8, usize),
    mut step: impl FnMut(*mut u8, usize) -> PyResult<Option<usize>>,
) -> PyResult<Option<usize>> {
    let mut filled = take_into(stream, out, size);
    if filled < size {
        start_afresh(stream)?;
    }
    while filled < size {
        match step(out.add(filled), size - filled)? {
            None if filled == 0 => return Ok(None),
            None | Some(0) => break,
            Some(count) => filled += count,
        }
    }
    Ok(Some(filled))
}

unsafe fn read_through_buffer(stream: *mut Buffered, out: *mut u8, size: usize) -> PyResult<Option<usize>> {
    Ok(fill_buffer(stream)?.map(|_| take_into(stream, out, size)))
}

unsafe fn read_exactly(stream: *mut Buffered, size: Py_ssize_t) -> PyResult {
    let bytes = PyBytes_FromStringAndSize(null(), size).owned()?;
    let block = (*stream).buffer_size as usize;
    // Whole blocks go straight into the result.
    let step = |out, wanted: usize| match wanted - wanted % block {
        0 => read_through_buffer(stream, out, wanted),
        blocks => raw_read(stream, out, blocks),
    };
    match fill_by_steps(stream, (PyBytes_AS_STRING(*bytes).cast(), size as usize), step)? {
        Some(count) => resized_bytes(bytes, count as Py_ssize_t),
        None => Ok(Owned::none()),
    }
}

pub(super) unsafe fn buffered_read(stream: *mut Buffered, Limit(size): Limit) -> PyResult {
    if size < -1 {
        check_initialized(stream)?;
        return raise!(PyExc_ValueError, "read length must be non-negative or -1");
    }
    check_open(stream, "read of")?;
    if size as usize <= unread(stream).len() {
        return new_bytes(take(stream, size as usize));
    }
    let _locked = enter_open(stream, "read of")?;
    if size < 0 { read_all(stream) } else { read_exactly(stream, size) }
}

pub(super) unsafe fn buffered_read1(stream: *mut Buffered, size: Py_ssize_t) -> PyResult {
    check_open(stream, "read of")?;
    let size = if size < 0 { (*stream).buffer_size } else { size };
    let _locked = (size > 0 && unread(stream).is_empty()).then(|| enter_open(stream, "read of")).transpose()?;
    if size == 0 || !unread(stream).is_empty() {
        return new_bytes(take(stream, size as usize));
    }
    if (*stream).write_end != UNSET || raw_offset(stream) != 0 {
        flush_and_rewind(stream)?;
    }
    (*stream).read_end = UNSET;
    filled_bytes(size, |out| Ok(raw_transfer(stream, Direction::Read, out.cast(), size)?.unwrap_or(0)))
}

pub(super) unsafe fn buffered_peek(stream: *mut Buffered, _size: Py_ssize_t) -> PyResult {
    check_open(stream, "peek of")?;
    let _locked = enter_open(stream, "peek of")?;
    if (*stream).writable || unread(stream).is_empty() {
        start_afresh(stream)?;
        fill_buffer(stream)?;
    }
    new_bytes(unread(stream))
}

/// With `once`, the raw stream is read at most one time, and not for a small remainder.
unsafe fn readinto_generic(stream: *mut Buffered, out: Buffer, once: bool) -> PyResult<Option<usize>> {
    check_open(stream, "readinto of")?;
    if out.len() <= unread(stream).len() {
        return Ok(Some(take_into(stream, out.start(), out.len())));
    }
    let _locked = enter_open(stream, "readinto of")?;
    let mut has_read = false;
    fill_by_steps(stream, (out.start(), out.len()), |rest, wanted| {
        let is_large = wanted > (*stream).buffer_size as usize;
        if once && (std::mem::replace(&mut has_read, true) || !is_large && wanted < out.len()) {
            return Ok(Some(0));
        }
        (*stream).read_end = UNSET;
        if is_large { raw_read(stream, rest, wanted) } else { read_through_buffer(stream, rest, wanted) }
    })
}

pub(super) unsafe fn buffered_readinto(stream: *mut Buffered, out: WritableBuffer) -> PyResult<Option<usize>> {
    readinto_generic(stream, out.0, false)
}

pub(super) unsafe fn buffered_readinto1(stream: *mut Buffered, out: WritableBuffer) -> PyResult<Option<usize>> {
    readinto_generic(stream, out.0, true)
}

/// How many buffered bytes complete a line of at most `limit`, if they do.
#[inline(always)]
unsafe fn line_in_buffer(stream: *mut Buffered, limit: usize) -> Option<usize> {
    let available = unread(stream);
    binary_line_length(&available[..limit.min(available.len())]).or((limit <= available.len()).then_some(limit))
}

#[inline]
pub(super) unsafe fn buffered_readline(stream: *mut Buffered, limit: Limit) -> PyResult {
    check_open(stream, "readline of")?;
    match line_in_buffer(stream, limit.0 as usize) {
        Some(length) => new_bytes(take(stream, length)),
        None => read_long_line(stream, limit.0 as usize),
    }
}

unsafe fn read_long_line(stream: *mut Buffered, limit: usize) -> PyResult {
    let _locked = enter_open(stream, "readline of")?;
    let mut line = Vec::new();
    loop {
        let ending = line_in_buffer(stream, limit - line.len());
        append_bytes(&mut line, take(stream, ending.unwrap_or(usize::MAX)))?;
        if ending.is_some() {
            return new_bytes(&line);
        }
        start_afresh(stream)?;
        if fill_buffer(stream)?.unwrap_or(0) == 0 {
            return new_bytes(&line);
        }
    }
}

pub(super) unsafe fn buffered_iternext(stream: *mut Buffered) -> PyResult<Option<Owned>> {
    let line = if is_exactly_buffered(stream) {
        buffered_readline(stream, Limit::NONE)?
    } else {
        check_initialized(stream)?;
        call_method(stream.cast(), id!("readline"), &[])?
    };
    if !PyBytes_Check(*line) {
        return wrong_bytes("readline", *line);
    }
    Ok((Py_SIZE(*line) > 0).then_some(line))
}
