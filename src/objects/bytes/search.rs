//! Searching in `bytes` and `bytearray` (Objects/bytes_methods.c).

use std::ops::Range;

use super::index_value;
use crate::algo::text;
use crate::python::*;

type Object = *mut PyObject;

/// The optional `start` and `end` of a search.
#[derive(Clone, Copy)]
struct Window(Py_ssize_t, Py_ssize_t);

impl Window {
    #[inline]
    unsafe fn parse(start: Object, end: Object) -> PyResult<Self> {
        let bound = |given: Object, mut index| {
            if given.is_null() || _PyEval_SliceIndex(given, &mut index) != 0 { Ok(index) } else { Err(Raised) }
        };
        Ok(Window(bound(start, 0)?, bound(end, PY_SSIZE_T_MAX)?))
    }

    #[inline]
    unsafe fn within(self, string: Object) -> Option<Range<usize>> {
        text::adjust_indices(self.0, self.1, Py_SIZE(string) as usize)
    }
}

/// Calls `search` with the window's offset, its contents and the needle, which is a buffer or one byte.
#[inline(always)]
unsafe fn search_for<T>(
    string: Object,
    needle: Object,
    window: Window,
    search: impl FnOnce(usize, &[u8], &[u8]) -> Option<T>,
) -> PyResult<Option<T>> {
    let (buffer, byte);
    let needle = if PyBytes_CheckExact(needle) {
        bytes_slice(needle)
    } else if PyObject_CheckBuffer(needle) {
        buffer = Buffer::get(needle)?;
        &*buffer
    } else if PyIndex_Check(needle) {
        byte = [byte_value(needle, "byte")?];
        &byte
    } else {
        return raise!(
            PyExc_TypeError,
            "argument should be integer or bytes-like object, not '{:.200}'",
            type_name(needle)
        );
    };
    Ok(window.within(string).and_then(|range| search(range.start, &ByteString::contents(string)[range], needle)))
}

macro_rules! finders {
    ($($find:ident, $index:ident: $search:path;)*) => {$(
        pub(super) unsafe fn $find(string: Object, needle: Object, start: Object, end: Object) -> PyResult<isize> {
            let search = |offset, text: &[u8], needle: &[u8]| Some(offset + $search(text, needle)?);
            Ok(search_for(string, needle, Window::parse(start, end)?, search)?.map_or(-1, |at| at as isize))
        }

        pub(super) unsafe fn $index(string: Object, needle: Object, start: Object, end: Object) -> PyResult<isize> {
            $find(string, needle, start, end)?.check().or_else(|_| raise!(PyExc_ValueError, "subsection not found"))
        }
    )*};
}

finders! {
    bytes_find, bytes_index: text::find;
    bytes_rfind, bytes_rindex: text::rfind;
}

pub(super) unsafe fn bytes_count(string: Object, needle: Object, start: Object, end: Object) -> PyResult<usize> {
    let count = |_, text: &[u8], needle: &[u8]| Some(text::count(text, needle, usize::MAX));
    Ok(search_for(string, needle, Window::parse(start, end)?, count)?.unwrap_or(0))
}

pub(crate) unsafe fn bytes_contains(string: Object, needle: Object) -> PyResult<bool> {
    if PyBytes_CheckExact(needle) {
        return Ok(text::find(ByteString::contents(string), bytes_slice(needle)).is_some());
    }
    if PyLong_CheckExact(needle) || PyIndex_Check(needle) {
        match index_value(needle, null_mut()).map(u8::try_from) {
            Ok(Ok(byte)) => return Ok(text::find_unit(ByteString::contents(string), byte).is_some()),
            Ok(Err(_)) => return raise!(PyExc_ValueError, "byte must be in range(0, 256)"),
            Err(Raised) => PyErr_Clear(),
        }
    }
    let needle = Buffer::get(needle)?;
    Ok(text::find(ByteString::contents(string), &needle).is_some())
}

#[inline(always)]
unsafe fn tailmatch(
    method: &str,
    string: Object,
    affixes: Object,
    window: Window,
    has_affix: fn(&[u8], &[u8]) -> bool,
) -> PyResult<bool> {
    let test = |affix: &[u8]| {
        window.within(string).is_some_and(|range| has_affix(&ByteString::contents(string)[range], affix))
    };
    let matches = |affix| Ok(if PyBytes_Check(affix) { test(bytes_slice(affix)) } else { test(&Buffer::get(affix)?) });
    if PyTuple_Check(affixes) {
        return tuple_items(affixes).iter().try_fold(false, |found, &affix| Ok(found || matches(affix)?));
    }
    matches(affixes).or_else(|Raised| {
        swallow(PyExc_TypeError)?;
        raise!(PyExc_TypeError, "{method} first arg must be bytes or a tuple of bytes, not {}", type_name(affixes))
    })
}

pub(super) unsafe fn bytes_startswith(string: Object, prefix: Object, start: Object, end: Object) -> PyResult<bool> {
    tailmatch("startswith", string, prefix, Window::parse(start, end)?, <[u8]>::starts_with)
}

pub(super) unsafe fn bytes_endswith(string: Object, suffix: Object, start: Object, end: Object) -> PyResult<bool> {
    tailmatch("endswith", string, suffix, Window::parse(start, end)?, <[u8]>::ends_with)
}
