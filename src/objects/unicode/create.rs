//! `str`: making one from characters, UTF-8 or part of another, and its cached UTF-8 form (Objects/unicodeobject.c).

use std::ops::Range;

use super::storage::{allocate_str, character_block, fresh_characters, kind_for, short_ascii_part};
use super::{check_argument, length_of, long_header};
use crate::algo::text::{Unit, all_ascii, copy_slice, copy_units, max_char_class};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

/// A `str` of bytes that are all ASCII.
#[inline(always)]
pub unsafe fn str_from_ascii(ascii: &[u8]) -> PyResult {
    if let [ch] = *ascii {
        return Ok(Owned::steal(latin1_char(ch)));
    }
    ascii_filled_by(
        ascii.len(),
        #[inline(always)]
        |out| copy_slice(out, ascii),
    )
}

/// A new ASCII `str` whose characters `fill` writes.
#[inline(always)]
pub unsafe fn ascii_filled_by(length: usize, fill: impl FnOnce(&mut [u8])) -> PyResult {
    let string = allocate_str(length, 0x7f)?;
    fill(fresh_characters(&string, length, 0x7f));
    Ok(string)
}

/// A `str` of these code points.
pub unsafe fn str_from_units<T: Unit>(text: &[T]) -> PyResult {
    if let [ch] = *text {
        return unicode_char(ch.code());
    }
    let max_char = match T::as_bytes(text) {
        Some(bytes) if all_ascii(bytes) => return str_from_ascii(bytes),
        Some(_) => 0xff,
        None => max_char_class(text),
    };
    let string = allocate_str(text.len(), max_char)?;
    match max_char {
        _ if kind_for(max_char) as usize == size_of::<T>() => {
            copy_slice(fresh_characters(&string, text.len(), max_char), text)
        }
        ..=0xff => copy_units::<T, Py_UCS1>(fresh_characters(&string, text.len(), max_char), text),
        _ => copy_units::<T, Py_UCS2>(fresh_characters(&string, text.len(), max_char), text),
    }
    Ok(string)
}

/// A `str` of one code point.
#[inline]
pub unsafe fn unicode_char(ch: Py_UCS4) -> PyResult {
    u8::try_from(ch).map_or_else(|_| wide_char(ch), |ch| Ok(Owned::steal(latin1_char(ch))))
}

#[inline(never)]
unsafe fn wide_char(ch: Py_UCS4) -> PyResult {
    let Ok(narrow) = Py_UCS2::try_from(ch) else {
        return PyUnicode_New(1, ch).owned().inspect(|string| fresh_characters(string, 1, ch)[0] = ch);
    };
    allocate_str(1, ch).inspect(|string| fresh_characters(string, 1, 0xffff)[0] = narrow)
}

/// Part of a ready string, as an exact `str`. The range lies within it.
#[inline]
pub unsafe fn str_slice(string: *mut PyObject, range: Range<usize>) -> PyResult {
    with_units!(units(string), |text| slicer(string, text)(range))
}

/// [`str_slice`] for many parts of one string, whose characters are `text`.
#[inline(always)]
pub(super) unsafe fn slicer<T: Unit>(string: *mut PyObject, text: &[T]) -> impl Fn(Range<usize>) -> PyResult {
    let ascii = T::as_bytes(text).filter(|_| PyUnicode_IS_ASCII(string));
    #[inline(always)]
    move |range| match ascii {
        _ if range.len() == text.len() && PyUnicode_CheckExact(string) => Ok(Owned::new_ref(string)),
        Some(ascii) if let Some(part) = short_ascii_part(ascii, &range) => Ok(part),
        Some(ascii) => str_from_ascii(&ascii[range]),
        None => str_from_units(&text[range]),
    }
}

/// The result of a method that had nothing to change: the string itself, unless its type is a subclass.
#[inline]
pub(super) unsafe fn unicode_result_unchanged(string: *mut PyObject) -> PyResult {
    PyUnicode_READY(string).check()?;
    str_slice(string, 0..length_of(string))
}

/// Narrows a finished string whose width was only a guess, and swaps a short one for the shared object.
pub(super) unsafe fn normalized(string: Owned) -> PyResult {
    with_units!(units(*string), |text| {
        let fits = PyUnicode_IS_ASCII(*string) || max_char_class(text) == PyUnicode_MAX_CHAR_VALUE(*string);
        if fits && text.len() > 1 { Ok(string) } else { str_from_units(text) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromStringAndSize(utf8: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    if size < 0 {
        return raise!(PyExc_SystemError, "Negative size passed to PyUnicode_FromStringAndSize");
    }
    if utf8.is_null() {
        return PyUnicode_FromUnicode(null(), size);
    }
    let bytes = c_slice(utf8.cast::<u8>(), size);
    if all_ascii(bytes) { str_from_ascii(bytes).into_c() } else { PyUnicode_DecodeUTF8(utf8, size, null()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromString(utf8: *const c_char) -> *mut PyObject {
    PyUnicode_FromStringAndSize(utf8, libc::strlen(utf8) as Py_ssize_t)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FromASCII(ascii: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    str_from_ascii(c_slice(ascii.cast(), size)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromKindAndData(
    kind: c_int,
    data: *const c_void,
    size: Py_ssize_t,
) -> *mut PyObject {
    c_result(|| match kind as c_uint {
        _ if size < 0 => raise!(PyExc_ValueError, "size must be positive"),
        PyUnicode_1BYTE_KIND => str_from_units(c_slice(data.cast::<Py_UCS1>(), size)),
        PyUnicode_2BYTE_KIND => str_from_units(c_slice(data.cast::<Py_UCS2>(), size)),
        PyUnicode_4BYTE_KIND => str_from_units(c_slice(data.cast::<Py_UCS4>(), size)),
        _ => raise!(PyExc_SystemError, "invalid kind"),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromOrdinal(ordinal: c_int) -> *mut PyObject {
    if ordinal as Py_UCS4 > MAX_CODE_POINT {
        return raise!(PyExc_ValueError, "chr() arg not in range(0x110000)");
    }
    unicode_char(ordinal as Py_UCS4).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromObject(object: *mut PyObject) -> *mut PyObject {
    if !PyUnicode_Check(object) {
        return raise!(PyExc_TypeError, "Can't convert '{:.100}' object to str implicitly", type_name(object));
    }
    unicode_result_unchanged(object).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_Copy(string: *mut PyObject) -> *mut PyObject {
    if !PyUnicode_Check(string) {
        return bad_internal_call();
    }
    c_result(|| {
        let length = ready_units(string)?.len();
        let copy = allocate_str(length, PyUnicode_MAX_CHAR_VALUE(string))?;
        super::characters::copy_characters(*copy, 0, string, 0..length);
        Ok(copy)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Substring(
    string: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> *mut PyObject {
    if start < 0 || end < 0 {
        return raise!(PyExc_IndexError, "string index out of range");
    }
    c_result(|| {
        let end = ready_units(string)?.len().min(end as usize);
        str_slice(string, end.min(start as usize)..end)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUTF8AndSize(string: *mut PyObject, size: *mut Py_ssize_t) -> *const c_char {
    c_result(|| {
        check_argument(string)?;
        let (utf8, length) = match PyUnicode_IS_COMPACT_ASCII(string) {
            true => (PyUnicode_DATA(string).cast(), PyUnicode_GET_LENGTH(string)),
            false => cached_utf8(string)?,
        };
        if !size.is_null() {
            *size = length;
        }
        Ok(utf8.cast_const())
    })
}

unsafe fn cached_utf8(string: *mut PyObject) -> PyResult<(*mut c_char, Py_ssize_t)> {
    PyUnicode_READY(string).check()?;
    let fields = long_header(string);
    if (*fields).utf8.is_null() {
        let encoded = _PyUnicode_AsUTF8String(string, null()).owned()?;
        let length = Py_SIZE(*encoded);
        let block = character_block(null_mut(), length as usize, PyUnicode_1BYTE_KIND)?.cast::<c_char>();
        block.copy_from_nonoverlapping(PyBytes_AS_STRING(*encoded), length as usize);
        ((*fields).utf8, (*fields).utf8_length) = (block, length);
    }
    Ok(((*fields).utf8, (*fields).utf8_length))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AsUTF8(string: *mut PyObject) -> *const c_char {
    PyUnicode_AsUTF8AndSize(string, null_mut())
}
