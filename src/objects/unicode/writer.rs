//! `_PyUnicodeWriter`: a string that grows, and widens when a wider character arrives (Objects/unicodeobject.c).

use std::ops::Range;
use std::slice::from_raw_parts_mut;

use super::characters::{copy_characters, max_char_in};
use super::storage::{allocate_str, resize_compact};
use super::{buffer_of, compact_ascii, length_of};
use crate::algo::text::{copy_slice, copy_units, max_char_class};
use crate::python::*;

/// The spare room that an overallocating writer gets at the least, so that short results are allocated once.
const MIN_SPARE: usize = 31;
/// A result this short would move to a smaller block anyway, so copying it beats asking for that.
pub const COPIED_AT_FINISH: usize = 128;

/// Caches the fields of the buffer. A borrowed one reports no room, so that the next write copies it.
#[inline(always)]
unsafe fn _PyUnicodeWriter_Update(writer: *mut _PyUnicodeWriter, buffer: *mut PyObject, readonly: bool) {
    let (maxchar, data) = (PyUnicode_MAX_CHAR_VALUE(buffer), PyUnicode_DATA(buffer));
    let (kind, size) =
        if readonly { (PyUnicode_WCHAR_KIND, 0) } else { (PyUnicode_KIND(buffer), PyUnicode_GET_LENGTH(buffer)) };
    ((*writer).buffer, (*writer).readonly) = (buffer, readonly.into());
    ((*writer).maxchar, (*writer).data, (*writer).kind, (*writer).size) = (maxchar, data, kind, size);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_Init(writer: *mut _PyUnicodeWriter) {
    writer.write(_PyUnicodeWriter { min_char: 0x7f, .._PyUnicodeWriter::ZEROED });
}

/// Makes room for `length` more characters up to `max_char`.
#[inline(always)]
pub unsafe fn _PyUnicodeWriter_Prepare(writer: *mut _PyUnicodeWriter, length: Py_ssize_t, max_char: Py_UCS4) -> c_int {
    if max_char <= (*writer).maxchar && length <= (*writer).size - (*writer).pos || length == 0 {
        return 0;
    }
    _PyUnicodeWriter_PrepareInternal(writer, length, max_char)
}

#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_PrepareInternal(
    writer: *mut _PyUnicodeWriter,
    length: Py_ssize_t,
    max_char: Py_UCS4,
) -> c_int {
    let _PyUnicodeWriter { buffer: old, pos, size, maxchar: old_max_char, readonly, .. } = *writer;
    let max_char = max_char.max((*writer).min_char).max(old_max_char);
    let needed = pos as usize + length as usize;
    let capacity = if needed <= size as usize && size > 0 {
        size as usize
    } else {
        let spare = if (*writer).overallocate != 0 { MIN_SPARE.max(needed / 4) } else { 0 };
        needed.saturating_add(spare).max((*writer).min_length as usize).max(1)
    };
    if old.is_null() && max_char == 0x7f {
        let Ok(buffer) = allocate_str(capacity, 0x7f) else { return -1 };
        _PyUnicodeWriter_Update(writer, buffer.into_raw(), false);
        return 0;
    }
    c_result(|| {
        let buffer = if old.is_null() || readonly != 0 || max_char > old_max_char {
            let buffer = allocate_str(capacity, max_char)?.into_raw();
            if let Some(old) = Owned::steal_or_none(old) {
                copy_characters(buffer, 0, *old, 0..pos as usize);
            }
            buffer
        } else {
            resize_compact(old, capacity)?
        };
        _PyUnicodeWriter_Update(writer, buffer, false);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_PrepareKindInternal(writer: *mut _PyUnicodeWriter, kind: c_uint) -> c_int {
    let max_char = match kind {
        PyUnicode_1BYTE_KIND => 0xff,
        PyUnicode_2BYTE_KIND => 0xffff,
        _ => 0x10_ffff,
    };
    _PyUnicodeWriter_PrepareInternal(writer, 0, max_char)
}

/// Claims room for `length` characters, which `write` then stores from the position that it is given.
#[inline(always)]
unsafe fn append(writer: *mut _PyUnicodeWriter, length: usize, max_char: Py_UCS4, write: impl FnOnce(usize)) -> c_int {
    if length > 0 {
        if _PyUnicodeWriter_Prepare(writer, length as Py_ssize_t, max_char) < 0 {
            return -1;
        }
        let at = (*writer).pos;
        (*writer).pos = at + length as Py_ssize_t;
        write(at as usize);
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_WriteChar(writer: *mut _PyUnicodeWriter, ch: Py_UCS4) -> c_int {
    append(writer, 1, ch, |at| PyUnicode_WRITE((*writer).kind, (*writer).data, at as Py_ssize_t, ch))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_WriteStr(writer: *mut _PyUnicodeWriter, string: *mut PyObject) -> c_int {
    if PyUnicode_READY(string) < 0 {
        return -1;
    }
    let length = length_of(string);
    if (*writer).buffer.is_null() && (*writer).overallocate == 0 && length > 0 {
        // This may be the only piece, and then it is the result.
        _PyUnicodeWriter_Update(writer, Py_NewRef(string), true);
        (*writer).pos = length as Py_ssize_t;
        return 0;
    }
    if let Some(ascii) = compact_ascii(string) {
        return write_bytes(writer, ascii, 0x7f);
    }
    append(writer, length, PyUnicode_MAX_CHAR_VALUE(string), |at| {
        copy_characters((*writer).buffer, at, string, 0..length)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_WriteSubstring(
    writer: *mut _PyUnicodeWriter,
    string: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> c_int {
    let range = start as usize..end as usize;
    if !PyUnicode_IS_READY(string) && _PyUnicode_Ready(string) < 0 {
        return -1;
    }
    if range.len() == length_of(string) {
        return _PyUnicodeWriter_WriteStr(writer, string);
    }
    if let Some(ascii) = compact_ascii(string) {
        if let [ch] = ascii[range.clone()] {
            return _PyUnicodeWriter_WriteChar(writer, ch.into());
        }
        return write_bytes(writer, &ascii[range], 0x7f);
    }
    let fits = PyUnicode_MAX_CHAR_VALUE(string) <= (*writer).maxchar;
    let max_char = if fits { (*writer).maxchar } else { max_char_in(string, range.clone()) };
    append(writer, range.len(), max_char, |at| copy_characters((*writer).buffer, at, string, range))
}

#[inline(always)]
unsafe fn write_bytes(writer: *mut _PyUnicodeWriter, bytes: &[u8], max_char: Py_UCS4) -> c_int {
    append(
        writer,
        bytes.len(),
        max_char,
        #[inline(always)]
        |at| match (*writer).kind {
            PyUnicode_1BYTE_KIND => copy_slice(from_raw_parts_mut((*writer).data.add(at).cast(), bytes.len()), bytes),
            _ => widen_bytes((*writer).buffer, at, bytes),
        },
    )
}

#[inline(never)]
unsafe fn widen_bytes(target: *mut PyObject, at: usize, bytes: &[u8]) {
    with_buffer!(target, |buffer| copy_units(&mut buffer[at..], bytes));
}

/// A `length` of -1 means up to the NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_WriteASCIIString(
    writer: *mut _PyUnicodeWriter,
    ascii: *const c_char,
    length: Py_ssize_t,
) -> c_int {
    write_bytes(writer, if length < 0 { CStr::from_ptr(ascii).to_bytes() } else { c_slice(ascii.cast(), length) }, 0x7f)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_WriteLatin1String(
    writer: *mut _PyUnicodeWriter,
    latin1: *const c_char,
    length: Py_ssize_t,
) -> c_int {
    let bytes = c_slice(latin1.cast(), length);
    write_bytes(writer, bytes, max_char_class(bytes))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_Finish(writer: *mut _PyUnicodeWriter) -> *mut PyObject {
    let (buffer, length) = ((&raw mut (*writer).buffer).replace(null_mut()), (*writer).pos as usize);
    let Some(buffer) = Owned::steal_or_none(buffer) else { return Py_NewRef(empty_str()) };
    if (*writer).readonly != 0 || length == length_of(*buffer) && length > 1 {
        return buffer.into_raw();
    }
    if length <= COPIED_AT_FINISH
        && let Some(ascii) = compact_ascii(*buffer)
    {
        return str_from_ascii(&ascii[..length]).into_c();
    }
    if length <= 1 {
        return with_units!(units(*buffer), |text| str_from_units(&text[..length])).into_c();
    }
    resize_compact(*buffer, length).inspect(|_| std::mem::forget(buffer)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeWriter_Dealloc(writer: *mut _PyUnicodeWriter) {
    Py_CLEAR(&raw mut (*writer).buffer);
}

impl TextWriter {
    /// Appends part of a string.
    #[inline]
    pub unsafe fn push_slice(&mut self, string: *mut PyObject, range: Range<usize>) -> PyResult<()> {
        if range.is_empty() {
            return Ok(());
        }
        _PyUnicodeWriter_WriteSubstring(&mut self.0, string, range.start as Py_ssize_t, range.end as Py_ssize_t)
            .status()
    }

    /// Appends `count` copies of a character.
    #[inline]
    pub unsafe fn push_fill(&mut self, ch: Py_UCS4, count: usize) -> PyResult<()> {
        write_fill(&mut self.0, ch, count)
    }
}

/// Appends `count` copies of a character.
#[inline]
pub unsafe fn write_fill(writer: *mut _PyUnicodeWriter, ch: Py_UCS4, count: usize) -> PyResult<()> {
    append(writer, count, ch, |at| _PyUnicode_FastFill((*writer).buffer, at as Py_ssize_t, count as Py_ssize_t, ch))
        .status()
}
