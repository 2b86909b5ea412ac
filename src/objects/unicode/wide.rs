//! `str`: the `wchar_t` API, and the legacy strings that it makes (Objects/unicodeobject.c).
//!
//! A `wchar_t` holds a whole code point on Linux, so the wide form is the four-byte form.

use super::storage::{character_block, finish_characters, kind_for, ready_state};
use super::{buffer_of, check_argument, checked_units, header, length_of, long_header};
use crate::algo::text::{copy_units, max_char_class};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

/// A string that has only an uninitialised wide form, which the caller fills before it is made ready.
unsafe fn _PyUnicode_New(length: usize) -> PyResult {
    if length == 0 {
        return Ok(Owned::new_ref(empty_str()));
    }
    let string = new_instance(&raw mut PyUnicode_Type)?;
    let fields = long_header(*string);
    (*fields)._base.hash = -1;
    (*fields)._base.wstr = character_block(null_mut(), length, PyUnicode_4BYTE_KIND)?.cast();
    (*fields).wstr_length = length as Py_ssize_t;
    Ok(string)
}

pub(super) unsafe fn wstr_length(string: *mut PyObject) -> usize {
    if PyUnicode_IS_READY(string) { length_of(string) } else { (*long_header(string)).wstr_length as usize }
}

pub(super) unsafe fn resized_wide_copy(string: *mut PyObject, length: usize) -> PyResult {
    let copy = _PyUnicode_New(length)?;
    if length > 0 {
        (*header(*copy)).wstr.copy_from_nonoverlapping((*header(string)).wstr, length.min(wstr_length(string)));
    }
    Ok(copy)
}

unsafe fn code_points<'a>(wide: *const Py_UNICODE, length: usize) -> PyResult<&'a [Py_UCS4]> {
    let text = c_slice(wide.cast::<Py_UCS4>(), length as Py_ssize_t);
    match text.iter().find(|&&ch| ch > MAX_CODE_POINT) {
        Some(ch) => raise!(PyExc_ValueError, "character U+{ch:x} is not in range [U+0000; U+10ffff]"),
        None => Ok(text),
    }
}

/// Gives a legacy string its characters in their narrowest width.
#[cold]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_Ready(string: *mut PyObject) -> c_int {
    c_result(|| {
        let (fields, wide) = (header(string), (*header(string)).wstr);
        let text = code_points(wide, wstr_length(string))?;
        let max_char = max_char_class(text);
        let data = character_block(null_mut(), text.len(), kind_for(max_char))?;
        (*string.cast::<PyUnicodeObject>()).data = data;
        ((*fields).length, (*fields).state) = (text.len() as Py_ssize_t, ready_state(max_char));
        with_buffer!(string, |buffer| copy_units(buffer, text));
        finish_characters(string);
        PyObject_Free(wide.cast());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromUnicode(wide: *const Py_UNICODE, size: Py_ssize_t) -> *mut PyObject {
    match size {
        ..0 => bad_internal_call(),
        _ if wide.is_null() => _PyUnicode_New(size as usize).into_c(),
        _ => PyUnicode_FromWideChar(wide, size),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromWideChar(wide: *const Py_UNICODE, size: Py_ssize_t) -> *mut PyObject {
    if wide.is_null() && size != 0 || size < -1 {
        return bad_internal_call();
    }
    let length = if size == -1 { libc::wcslen(wide) } else { size as usize };
    code_points(wide, length).and_then(|text| str_from_units(text)).into_c()
}

/// The string owns the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUnicodeAndSize(string: *mut PyObject, size: *mut Py_ssize_t) -> *mut Py_UNICODE {
    c_result(|| {
        check_argument(string)?;
        let length = wstr_length(string) as Py_ssize_t;
        if (*header(string)).wstr.is_null() {
            let block = character_block(null_mut(), length as usize, PyUnicode_4BYTE_KIND)?;
            (*header(string)).wstr = PyUnicode_AsUCS4(string, block.cast(), length, 0).cast();
            if !PyUnicode_IS_COMPACT_ASCII(string) {
                (*long_header(string)).wstr_length = length;
            }
        }
        if !size.is_null() {
            *size = length;
        }
        Ok((*header(string)).wstr)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUnicode(string: *mut PyObject) -> *mut Py_UNICODE {
    PyUnicode_AsUnicodeAndSize(string, null_mut())
}

unsafe fn refuse_null_character(string: *mut PyObject) -> PyResult<()> {
    if checked_units(string)?.chars().any(|ch| ch == 0) {
        return raise!(PyExc_ValueError, "embedded null character");
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_AsUnicode(string: *mut PyObject) -> *const Py_UNICODE {
    refuse_null_character(string).map_or(null(), |()| PyUnicode_AsUnicode(string))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUnicodeCopy(string: *mut PyObject) -> *mut Py_UNICODE {
    PyUnicode_AsUCS4Copy(string).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_GetSize(string: *mut PyObject) -> Py_ssize_t {
    check_argument(string).map(|()| wstr_length(string) as Py_ssize_t).into_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn PyUnicode_GetMax() -> Py_UNICODE {
    MAX_CODE_POINT as Py_UNICODE
}

/// Copies what fits, with a NUL if there is room. With no `target`, returns the room that is needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsWideChar(
    string: *mut PyObject,
    target: *mut Py_UNICODE,
    room: Py_ssize_t,
) -> Py_ssize_t {
    if string.is_null() {
        return bad_internal_call();
    }
    let Ok(text) = checked_units(string) else { return -1 };
    if target.is_null() {
        return text.len() as Py_ssize_t + 1;
    }
    (0..room).zip(text.chars().chain([0])).for_each(|(at, ch)| *target.offset(at) = ch as Py_UNICODE);
    room.min(text.len() as Py_ssize_t)
}

/// The caller frees the result with `PyMem_Free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsWideCharString(string: *mut PyObject, size: *mut Py_ssize_t) -> *mut Py_UNICODE {
    if string.is_null() {
        return bad_internal_call();
    }
    c_result(|| {
        match size.is_null() {
            true => refuse_null_character(string)?,
            false => *size = PyUnicode_GetLength(string).check()?,
        }
        Ok(PyUnicode_AsUnicodeCopy(string))
    })
}

/// The characters before the NUL.
unsafe fn terminated<'a>(wide: *const Py_UNICODE, limit: usize) -> &'a [Py_UNICODE] {
    c_slice(wide, (0..limit).take_while(|&at| *wide.add(at) != 0).count() as Py_ssize_t)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strlen(wide: *const Py_UNICODE) -> usize {
    libc::wcslen(wide)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strcpy(target: *mut Py_UNICODE, source: *const Py_UNICODE) -> *mut Py_UNICODE {
    Py_UNICODE_strncpy(target, source, usize::MAX)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strncpy(
    target: *mut Py_UNICODE,
    source: *const Py_UNICODE,
    limit: usize,
) -> *mut Py_UNICODE {
    target.copy_from(source, limit.min(terminated(source, limit).len() + 1));
    target
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strcat(target: *mut Py_UNICODE, source: *const Py_UNICODE) -> *mut Py_UNICODE {
    Py_UNICODE_strcpy(target.add(libc::wcslen(target)), source);
    target
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strcmp(left: *const Py_UNICODE, right: *const Py_UNICODE) -> c_int {
    Py_UNICODE_strncmp(left, right, usize::MAX)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strncmp(left: *const Py_UNICODE, right: *const Py_UNICODE, limit: usize) -> c_int {
    terminated(left, limit).cmp(terminated(right, limit)) as c_int
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strchr(wide: *const Py_UNICODE, ch: Py_UNICODE) -> *mut Py_UNICODE {
    terminated(wide, usize::MAX).iter().position(|&other| other == ch).map_or(null(), |at| wide.add(at)).cast_mut()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UNICODE_strrchr(wide: *const Py_UNICODE, ch: Py_UNICODE) -> *mut Py_UNICODE {
    terminated(wide, usize::MAX).iter().rposition(|&other| other == ch).map_or(null(), |at| wide.add(at)).cast_mut()
}
