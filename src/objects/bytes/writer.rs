//! Building a `bytes` piece by piece (`_PyBytesWriter` in Objects/bytesobject.c).

use super::{resized, unshared_contents};
use crate::algo::text::copy_slice;
use crate::python::*;

/// Writes straight into a `bytes` that has room to spare, and trims it at the end.
pub struct BytesWriter {
    /// `None` only after a failure to grow.
    bytes: Option<Owned>,
    start: *mut u8,
    length: usize,
    capacity: usize,
}

impl BytesWriter {
    #[inline(always)]
    pub unsafe fn with_capacity(capacity: usize) -> PyResult<Self> {
        let bytes = bytes_filled_by(capacity, |_| ())?;
        Ok(BytesWriter { start: PyBytes_AS_STRING(*bytes).cast(), bytes: Some(bytes), length: 0, capacity })
    }

    #[cold]
    unsafe fn grow(&mut self, more: usize) -> PyResult<()> {
        let wanted = self.length.saturating_add(more).max(self.capacity + self.capacity / 2 + 16);
        if wanted > PY_SSIZE_T_MAX as usize / 2 {
            return no_memory();
        }
        self.capacity = self.length;
        let bytes = resized(self.bytes.take().ok_or(Raised)?, wanted as Py_ssize_t)?;
        (self.start, self.capacity) = (unshared_contents(*bytes).as_mut_ptr(), wanted);
        self.bytes = Some(bytes);
        Ok(())
    }

    /// Room for `count` bytes. They are part of the result only after [`advance`](Self::advance).
    #[inline(always)]
    pub unsafe fn spare(&mut self, count: usize) -> PyResult<&mut [u8]> {
        if count > self.capacity - self.length {
            self.grow(count)?;
        }
        Ok(std::slice::from_raw_parts_mut(self.start.add(self.length), count))
    }

    #[inline(always)]
    pub unsafe fn advance(&mut self, count: usize) {
        self.length += count;
    }

    /// Adds `count` bytes for the caller to fill in.
    #[inline(always)]
    pub unsafe fn append(&mut self, count: usize) -> PyResult<&mut [u8]> {
        let start = self.spare(count)?.as_mut_ptr();
        self.advance(count);
        Ok(std::slice::from_raw_parts_mut(start, count))
    }

    #[inline(always)]
    pub unsafe fn push(&mut self, byte: u8) -> PyResult<()> {
        self.append(1).map(|room| room[0] = byte)
    }

    #[inline(always)]
    pub unsafe fn extend(&mut self, bytes: &[u8]) -> PyResult<()> {
        self.append(bytes.len()).map(|room| copy_slice(room, bytes))
    }

    #[inline]
    pub unsafe fn repeat(&mut self, byte: u8, count: usize) -> PyResult<()> {
        if count == 0 { Ok(()) } else { self.append(count).map(|room| room.fill(byte)) }
    }

    #[inline]
    pub unsafe fn finish(self) -> PyResult {
        if self.length == 1 || self.length <= COPIED_AT_FINISH && self.length < self.capacity {
            return new_bytes(c_slice(self.start, self.length as Py_ssize_t));
        }
        resized(self.bytes.ok_or(Raised)?, self.length as Py_ssize_t)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Init(writer: *mut _PyBytesWriter) {
    writer.cast::<u8>().write_bytes(0, field_offset!(_PyBytesWriter, small_buffer) as usize);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Dealloc(writer: *mut _PyBytesWriter) {
    Py_CLEAR(&raw mut (*writer).buffer);
}

/// What C has written before `cursor`.
unsafe fn written<'a>(writer: *mut _PyBytesWriter, cursor: *mut c_void) -> &'a [u8] {
    let buffer = (*writer).buffer;
    let start = if buffer.is_null() { (&raw mut (*writer).small_buffer).cast() } else { PyBytes_AS_STRING(buffer) };
    c_slice(start.cast(), cursor.byte_offset_from(start))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Alloc(writer: *mut _PyBytesWriter, size: Py_ssize_t) -> *mut c_void {
    (*writer).use_small_buffer = 1;
    (*writer).allocated = (*writer).small_buffer.len() as Py_ssize_t;
    _PyBytesWriter_Prepare(writer, (&raw mut (*writer).small_buffer).cast(), size)
}

/// Promises `size` more bytes in all, and returns the cursor, which may have moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Prepare(
    writer: *mut _PyBytesWriter,
    cursor: *mut c_void,
    size: Py_ssize_t,
) -> *mut c_void {
    let Some(total) = (*writer).min_size.checked_add(size) else { return no_memory() };
    (*writer).min_size = total;
    if total <= (*writer).allocated { cursor } else { _PyBytesWriter_Resize(writer, cursor, total) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Resize(
    writer: *mut _PyBytesWriter,
    cursor: *mut c_void,
    size: Py_ssize_t,
) -> *mut c_void {
    c_result(|| {
        let size = if (*writer).overallocate == 0 { size } else { size.checked_add(size / 4).unwrap_or(size) };
        let done = written(writer, cursor);
        let length = done.len();
        let buffer = match Owned::steal_or_none((&raw mut (*writer).buffer).replace(null_mut())) {
            Some(buffer) => resized(buffer, size)?,
            None => bytes_filled_by(size as usize, |out| out[..length].copy_from_slice(done))?,
        };
        ((*writer).buffer, (*writer).allocated, (*writer).use_small_buffer) = (buffer.into_raw(), size, 0);
        Ok(PyBytes_AS_STRING((*writer).buffer).add(length).cast::<c_void>())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_WriteBytes(
    writer: *mut _PyBytesWriter,
    cursor: *mut c_void,
    bytes: *const c_void,
    size: Py_ssize_t,
) -> *mut c_void {
    c_result(|| {
        let cursor = _PyBytesWriter_Prepare(writer, cursor, size).check()?;
        cursor.copy_from_nonoverlapping(bytes, size as usize);
        Ok(cursor.byte_offset(size))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytesWriter_Finish(writer: *mut _PyBytesWriter, cursor: *mut c_void) -> *mut PyObject {
    let done = written(writer, cursor);
    match Owned::steal_or_none((&raw mut (*writer).buffer).replace(null_mut())) {
        _ if (*writer).use_bytearray != 0 => ByteString::Array.copy(done),
        Some(buffer) => resized(buffer, done.len() as Py_ssize_t),
        None => new_bytes(done),
    }
    .into_c()
}
