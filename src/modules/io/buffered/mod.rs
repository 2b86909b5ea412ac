//! The state of a buffered stream, and its calls to the raw one (Modules/_io/bufferedio.c).
//!
//! The buffer is a window on the file. Reading and writing share it, and every mark is an index into it:
//!
//! ```text
//! 0        write_pos     write_end    pos          read_end        buffer_size
//! |........|~~ to write ~|............|== unread ==|               |
//!                                                  ^ raw_pos: where the raw stream stands, abs_pos in the file
//! ```

mod lock;
mod pair;
mod reading;
mod types;
mod writing;

pub use pair::PyBufferedRWPair_Type;
pub use types::{PyBufferedRandom_Type, PyBufferedReader_Type, PyBufferedWriter_Type};
pub use writing::write_bytes;

use super::common::*;
use super::fileio::{self, FileIO, PyFileIO_Type};
use crate::python::*;
use lock::{BufferLock, Locked};

/// The value of `read_end` or `write_end` when that part is empty, and of a position that is not known.
const UNSET: Py_ssize_t = -1;

#[repr(C)]
pub struct Buffered {
    ob_base: PyObject,
    raw: *mut PyObject,
    attachment: Attachment,
    readable: bool,
    writable: bool,
    finalizing: bool,
    /// Both this stream and the raw one are exactly ours, so `closed` is a look at the descriptor.
    fast_closed_checks: bool,
    abs_pos: Py_ssize_t,
    /// NULL once closed.
    buffer: *mut u8,
    buffer_size: Py_ssize_t,
    pos: Py_ssize_t,
    raw_pos: Py_ssize_t,
    read_end: Py_ssize_t,
    write_pos: Py_ssize_t,
    write_end: Py_ssize_t,
    lock: BufferLock,
    /// Keeps `sys.getsizeof` what it is in CPython.
    _padding: [usize; 2],
    dict: *mut PyObject,
    weakreflist: *mut PyObject,
}

unsafe fn is_exactly_buffered<T>(stream: *mut T) -> bool {
    [&raw mut PyBufferedReader_Type, &raw mut PyBufferedWriter_Type, &raw mut PyBufferedRandom_Type]
        .contains(&Py_TYPE(stream))
}

/// The borrowed `FileIO` under `stream`, if both are exactly ours.
pub unsafe fn file_beneath(stream: *mut PyObject) -> Option<*mut FileIO> {
    let buffered = stream.cast::<Buffered>();
    (is_exactly_buffered(stream) && (*buffered).fast_closed_checks).then(|| (*buffered).raw.cast())
}

#[inline]
unsafe fn check_initialized(stream: *mut Buffered) -> PyResult<()> {
    match (*stream).attachment {
        Attachment::Attached => Ok(()),
        Attachment::Detached => raise!(PyExc_ValueError, "raw stream has been detached"),
        Attachment::Uninitialized => uninitialized_error(),
    }
}

#[inline]
unsafe fn raw_stream(stream: *mut Buffered) -> PyResult {
    check_initialized(stream).map(|()| Owned::new_ref((*stream).raw))
}

/// Takes the raw stream away.
unsafe fn release_raw(stream: *mut Buffered, attachment: Attachment) -> Option<Owned> {
    ((*stream).attachment, (*stream).fast_closed_checks) = (attachment, false);
    Owned::steal_or_none((&raw mut (*stream).raw).replace(null_mut()))
}

/// `action` starts the error message, as in `"read of"`.
#[inline(always)]
unsafe fn check_open(stream: *mut Buffered, action: &str) -> PyResult<()> {
    if (*stream).fast_closed_checks && !(*stream).buffer.is_null() && (*(*stream).raw.cast::<FileIO>()).fd >= 0 {
        return Ok(());
    }
    check_open_by_attribute(stream, action)
}

unsafe fn check_open_by_attribute(stream: *mut Buffered, action: &str) -> PyResult<()> {
    if is_true(*types::closed(stream)?)? || (*stream).buffer.is_null() {
        return raise!(PyExc_ValueError, "{action} closed file");
    }
    Ok(())
}

#[inline(always)]
unsafe fn enter_buffered(stream: *mut Buffered) -> PyResult<Locked> {
    lock::acquire(&raw mut (*stream).lock, stream.cast())
}

/// Takes the lock in order to use the buffer, which another thread may have freed in the meantime.
#[inline(always)]
unsafe fn enter_open(stream: *mut Buffered, action: &str) -> PyResult<Locked> {
    let locked = enter_buffered(stream)?;
    if (*stream).buffer.is_null() { raise!(PyExc_ValueError, "{action} closed file") } else { Ok(locked) }
}

unsafe fn free_buffer(stream: *mut Buffered) {
    PyMem_Free((&raw mut (*stream).buffer).replace(null_mut()).cast());
    ((*stream).pos, (*stream).read_end, (*stream).write_pos, (*stream).write_end) = (0, UNSET, 0, UNSET);
}

/// The bytes that were read ahead.
#[inline(always)]
unsafe fn unread<'a>(stream: *mut Buffered) -> &'a [u8] {
    c_slice((*stream).buffer.wrapping_offset((*stream).pos), ((*stream).read_end - (*stream).pos).max(0))
}

#[inline(always)]
unsafe fn window_is_empty(stream: *mut Buffered) -> bool {
    (*stream).read_end == UNSET && (*stream).write_end == UNSET
}

/// How far the raw stream is ahead of the position that the program sees.
unsafe fn raw_offset(stream: *mut Buffered) -> Py_ssize_t {
    if window_is_empty(stream) || (*stream).raw_pos < 0 { 0 } else { (*stream).raw_pos - (*stream).pos }
}

unsafe fn offset_from(number: *mut PyObject, overflow: *mut PyObject) -> PyResult<Py_ssize_t> {
    PyLong_AsSsize_t(*PyNumber_Index(number).owned()?)
        .or_raised()
        .or_else(|_| raise!(overflow, "cannot fit '{:.200}' into an offset-sized integer", type_name(number)))
}

/// Calls `raw.seek(*movement)`, or `raw.tell()` if there is no movement.
unsafe fn raw_position(stream: *mut Buffered, movement: Option<(Py_ssize_t, c_int)>) -> PyResult<Py_ssize_t> {
    let (raw, method) = (raw_stream(stream)?, if movement.is_some() { id!("seek") } else { id!("tell") });
    let (offset, whence) = movement.unwrap_or((0, libc::SEEK_CUR));
    let position = if has_own_method(*raw, &raw mut PyFileIO_Type, method) {
        fileio::seek_to(raw.cast(), offset as i64, whence)? as Py_ssize_t
    } else {
        let args = movement.map_or_else(|| tuple_of([]), |movement| movement.into_py())?;
        offset_from(*call_method(*raw, method, tuple_items(*args))?, PyExc_ValueError)?
    };
    if position < 0 {
        return raise!(PyExc_OSError, "Raw stream returned invalid position {position}");
    }
    (*stream).abs_pos = position;
    Ok(position)
}

unsafe fn raw_tell(stream: *mut Buffered) -> PyResult<Py_ssize_t> {
    raw_position(stream, None)
}

unsafe fn raw_seek(stream: *mut Buffered, offset: Py_ssize_t, whence: c_int) -> PyResult<Py_ssize_t> {
    raw_position(stream, Some((offset, whence)))
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
}

/// One `readinto` or `write` of the raw stream: how many bytes moved, or `None` if it would have blocked.
unsafe fn raw_transfer(
    stream: *mut Buffered,
    direction: Direction,
    start: *mut u8,
    size: Py_ssize_t,
) -> PyResult<Option<Py_ssize_t>> {
    let raw = raw_stream(stream)?;
    let (method, access, native): (_, _, unsafe fn(_, _, _) -> _) = match direction {
        Direction::Read => (id!("readinto"), PyBUF_WRITE, fileio::read_into),
        Direction::Write => (id!("write"), PyBUF_READ, fileio::write_from),
    };
    let count = if has_own_method(*raw, &raw mut PyFileIO_Type, method) {
        trap_eintr(|| native(raw.cast(), start, size))?
    } else {
        let view = PyMemoryView_FromMemory(start.cast(), size, access).owned()?;
        // Whatever the raw stream leaves in `errno` goes into a `BlockingIOError`.
        set_last_errno(0);
        let result = trap_eintr(|| call_method(*raw, method, &[*view]))?;
        (*result != Py_None()).then(|| PyNumber_AsSsize_t(*result, PyExc_ValueError))
    };
    let Some(count) = count else { return Ok(None) };
    if !(0..=size).contains(&count) {
        return raise!(
            PyExc_OSError,
            "raw {}() returned invalid length {count} (should have been between 0 and {size})",
            Chars(method)
        );
    }
    if (*stream).abs_pos != UNSET {
        (*stream).abs_pos = (*stream).abs_pos.saturating_add(count);
    }
    Ok(Some(count))
}
