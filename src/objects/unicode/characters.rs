//! `str`: the C functions that read, write, fill and copy its characters (Objects/unicodeobject.c).

use std::ops::Range;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use super::storage::unicode_modifiable;
use super::{buffer_of, checked_units, compact_ascii, length_of};
use crate::algo::text::{Unit, copy_slice, copy_units, max_char_class};
use crate::python::*;

/// Copies `range` of `source` to position `at` of `target`, which is long and wide enough.
#[inline]
pub(super) unsafe fn copy_characters(target: *mut PyObject, at: usize, source: *mut PyObject, range: Range<usize>) {
    let width = PyUnicode_KIND(source) as usize;
    if PyUnicode_KIND(target) as usize != width {
        return convert_characters(target, at, source, range);
    }
    let (from, to) = (PyUnicode_DATA(source).add(range.start * width), PyUnicode_DATA(target).add(at * width));
    if target == source {
        return from.copy_to(to, range.len() * width);
    }
    let size = range.len() * width;
    copy_slice(from_raw_parts_mut(to.cast::<u8>(), size), from_raw_parts(from.cast(), size));
}

/// Copies all of a ready string to the start of `out`, which is long and wide enough.
#[inline(always)]
pub(super) unsafe fn write_characters<T: Unit>(out: &mut [T], source: *mut PyObject) {
    match compact_ascii(source) {
        Some(&[ch]) => out[0] = T::from(ch),
        Some(ascii) if size_of::<T>() == 1 => copy_slice(out, from_raw_parts(ascii.as_ptr().cast(), ascii.len())),
        _ if PyUnicode_KIND(source) as usize == size_of::<T>() => copy_slice(out, buffer_of(source)),
        _ => widen_characters(out, units(source)),
    }
}

#[inline(never)]
fn widen_characters<T: Unit>(out: &mut [T], source: Units) {
    with_units!(source, |text| copy_units(out, text));
}

#[inline(never)]
unsafe fn convert_characters(target: *mut PyObject, at: usize, source: *mut PyObject, range: Range<usize>) {
    with_buffer!(target, |buffer| with_units!(units(source), |text| copy_units(&mut buffer[at..], &text[range])));
}

/// The `char_class` of the widest character in `range`.
#[inline]
pub(super) unsafe fn max_char_in(string: *mut PyObject, range: Range<usize>) -> Py_UCS4 {
    if PyUnicode_IS_ASCII(string) || range.len() == length_of(string) {
        return PyUnicode_MAX_CHAR_VALUE(string);
    }
    with_units!(units(string), |text| max_char_class(&text[range]))
}

unsafe fn check_index(index: Py_ssize_t, limit: usize) -> PyResult<usize> {
    if (index as usize) < limit { Ok(index as usize) } else { raise!(PyExc_IndexError, "string index out of range") }
}

unsafe fn unicode_check_modifiable(string: *mut PyObject) -> PyResult<()> {
    if unicode_modifiable(string) { Ok(()) } else { raise!(PyExc_SystemError, "Cannot modify a string currently used") }
}

unsafe fn unicode_kind_name(string: *mut PyObject) -> &'static str {
    match PyUnicode_MAX_CHAR_VALUE(string) {
        0x7f => "ascii",
        0xff => "latin1",
        0xffff => "UCS2",
        _ => "UCS4",
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_GetLength(string: *mut PyObject) -> Py_ssize_t {
    checked_units(string).map(|text| text.len() as Py_ssize_t).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_ReadChar(string: *mut PyObject, index: Py_ssize_t) -> Py_UCS4 {
    checked_units(string).and_then(|text| Ok(text.at(check_index(index, text.len())?))).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_WriteChar(string: *mut PyObject, index: Py_ssize_t, ch: Py_UCS4) -> c_int {
    c_result(|| {
        check_index(index, checked_units(string)?.len())?;
        unicode_check_modifiable(string)?;
        if ch > PyUnicode_MAX_CHAR_VALUE(string) {
            return raise!(PyExc_ValueError, "character out of range");
        }
        PyUnicode_WRITE(PyUnicode_KIND(string), PyUnicode_DATA(string), index, ch);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FindMaxChar(string: *mut PyObject, start: Py_ssize_t, end: Py_ssize_t) -> Py_UCS4 {
    max_char_in(string, start as usize..end as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FastCopyCharacters(
    target: *mut PyObject,
    target_start: Py_ssize_t,
    source: *mut PyObject,
    source_start: Py_ssize_t,
    count: Py_ssize_t,
) {
    copy_characters(target, target_start as usize, source, source_start as usize..(source_start + count) as usize);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_CopyCharacters(
    target: *mut PyObject,
    target_start: Py_ssize_t,
    source: *mut PyObject,
    source_start: Py_ssize_t,
    count: Py_ssize_t,
) -> Py_ssize_t {
    if !PyUnicode_Check(source) || !PyUnicode_Check(target) {
        return bad_internal_call();
    }
    c_result(|| {
        let (available, room) = (ready_units(source)?.len(), ready_units(target)?.len());
        let (start, at) = (check_index(source_start, available + 1)?, check_index(target_start, room + 1)?);
        if count < 0 {
            return raise!(PyExc_SystemError, "how_many cannot be negative");
        }
        let count = (available - start).min(count as usize);
        if at + count > room {
            return raise!(
                PyExc_SystemError,
                "Cannot write {count} characters at {at} in a string of {room} characters"
            );
        }
        if count > 0 {
            unicode_check_modifiable(target)?;
            if max_char_in(source, start..start + count) > PyUnicode_MAX_CHAR_VALUE(target) {
                let (wide, narrow) = (unicode_kind_name(source), unicode_kind_name(target));
                return raise!(PyExc_SystemError, "Cannot copy {wide} characters into a string of {narrow} characters");
            }
            copy_characters(target, at, source, start..start + count);
        }
        Ok(count as Py_ssize_t)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FastFill(string: *mut PyObject, start: Py_ssize_t, count: Py_ssize_t, ch: Py_UCS4) {
    with_buffer!(string, |buffer| buffer[start as usize..][..count as usize].fill(Unit::narrow(ch)));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Fill(
    string: *mut PyObject,
    start: Py_ssize_t,
    count: Py_ssize_t,
    ch: Py_UCS4,
) -> Py_ssize_t {
    if !PyUnicode_Check(string) {
        return bad_internal_call();
    }
    c_result(|| {
        let length = ready_units(string)?.len() as Py_ssize_t;
        unicode_check_modifiable(string)?;
        check_index(start, PY_SSIZE_T_MAX as usize + 1)?;
        if ch > PyUnicode_MAX_CHAR_VALUE(string) {
            return raise!(PyExc_ValueError, "fill character is bigger than the string maximum character");
        }
        let count = count.min(length - start).max(0);
        _PyUnicode_FastFill(string, start.min(length), count, ch);
        Ok(count)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUCS4(
    string: *mut PyObject,
    target: *mut Py_UCS4,
    room: Py_ssize_t,
    copy_null: c_int,
) -> *mut Py_UCS4 {
    if target.is_null() || room < 0 {
        return bad_internal_call();
    }
    let Ok(text) = ready_units(string) else { return null_mut() };
    let buffer = std::slice::from_raw_parts_mut(target, room as usize);
    let fits = text.len() + usize::from(copy_null != 0) <= buffer.len();
    if copy_null != 0 && room > 0 {
        buffer[if fits { text.len() } else { 0 }] = 0;
    }
    if !fits {
        return raise!(PyExc_SystemError, "string is longer than the buffer");
    }
    with_units!(text, |text| copy_units(buffer, text));
    target
}

/// The caller frees the result with `PyMem_Free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUCS4Copy(string: *mut PyObject) -> *mut Py_UCS4 {
    let Ok(text) = checked_units(string) else { return null_mut() };
    let room = text.len() + 1;
    let target = PyMem_Malloc(room * size_of::<Py_UCS4>());
    if target.is_null() { no_memory() } else { PyUnicode_AsUCS4(string, target.cast(), room as Py_ssize_t, 1) }
}
