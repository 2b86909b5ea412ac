//! `str`: `split`, `splitlines`, `partition`, `strip` and their kin (Objects/unicodeobject.c).

use std::iter::once;
use std::ops::Range;

use super::create::slicer;
use super::ensure_unicode;
use super::search::{Direction, WHOLE, Widened, any_find_slice};
use crate::algo::text::{self, Side, Unit};
use crate::algo::unicode::{SPACE_RANGES, is_line_break, is_space};
use crate::python::*;

/// A list from `split` starts with room for this many pieces.
const MAX_PREALLOC: usize = 12;

/// The room that a list of pieces starts with.
pub fn room_for_pieces(maxsplit: Py_ssize_t) -> usize {
    (maxsplit as usize).saturating_add(1).min(MAX_PREALLOC)
}

/// A list of what `cut` makes of each range.
#[inline(never)]
pub unsafe fn list_of_pieces(
    room: usize,
    ranges: impl Iterator<Item = Range<usize>>,
    cut: impl Fn(Range<usize>) -> PyResult,
) -> PyResult {
    let list = list_with_capacity(room as Py_ssize_t)?;
    for range in ranges {
        list_push(list.cast(), cut(range)?)?;
    }
    Ok(list)
}

/// A NULL separator is any run of white space.
unsafe fn split(
    string: *mut PyObject,
    separator: *mut PyObject,
    maxsplit: Py_ssize_t,
    direction: Direction,
) -> PyResult {
    let text = ensure_unicode(string)?;
    let separator = if separator.is_null() { None } else { Some(ensure_unicode(separator)?) };
    if separator.is_some_and(Units::is_empty) {
        return raise!(PyExc_ValueError, "empty separator");
    }
    let (limit, room) = (maxsplit as usize, room_for_pieces(maxsplit));
    let list = with_units!(text, |text| {
        let (cut, spaces) = (slicer(string, text), text::Spaces { one: is_blank, in_lanes: is_blank_in_lanes });
        match (separator.map(|separator| Widened::new(separator)).transpose()?, direction) {
            (None, Direction::Forward) => {
                list_of_pieces(room, text::split_whitespace::<_, false>(text, limit, spaces), cut)
            }
            (None, Direction::Backward) => {
                list_of_pieces(room, text::split_whitespace::<_, true>(text, limit, spaces), cut)
            }
            (Some(None), _) => list_of_pieces(room, once(0..text.len()), cut),
            (Some(Some(sep)), Direction::Forward) => {
                list_of_pieces(room, text::split::<_, false>(text, &sep, limit), cut)
            }
            (Some(Some(sep)), Direction::Backward) => {
                list_of_pieces(room, text::split::<_, true>(text, &sep, limit), cut)
            }
        }
    })?;
    if direction == Direction::Backward {
        PyList_Reverse(*list);
    }
    Ok(list)
}

/// [`is_blank`] with no branch and no table.
#[inline(always)]
fn is_blank_in_lanes<T: Unit>(unit: T) -> bool {
    let within = |low: u32, high: u32| high <= T::MAX && (T::narrow(low) <= unit) & (unit <= T::narrow(high));
    SPACE_RANGES.iter().fold(false, |any, &(low, high)| any | within(low, high))
}

#[inline(always)]
fn is_blank<T: Unit>(unit: T) -> bool {
    is_space(unit.code())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Split(
    string: *mut PyObject,
    sep: *mut PyObject,
    maxsplit: Py_ssize_t,
) -> *mut PyObject {
    split(string, sep, maxsplit, Direction::Forward).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_RSplit(
    string: *mut PyObject,
    sep: *mut PyObject,
    maxsplit: Py_ssize_t,
) -> *mut PyObject {
    split(string, sep, maxsplit, Direction::Backward).into_c()
}

unsafe fn separator_argument(separator: Option<*mut PyObject>) -> PyResult<*mut PyObject> {
    match separator {
        Some(other) if !PyUnicode_Check(other) => {
            raise!(PyExc_TypeError, "must be str or None, not {:.100}", type_name(other))
        }
        _ => Ok(separator.unwrap_or(null_mut())),
    }
}

pub(super) unsafe fn unicode_split(
    string: *mut PyObject,
    sep: Option<*mut PyObject>,
    maxsplit: Py_ssize_t,
) -> PyResult {
    split(string, separator_argument(sep)?, maxsplit, Direction::Forward)
}

pub(super) unsafe fn unicode_rsplit(
    string: *mut PyObject,
    sep: Option<*mut PyObject>,
    maxsplit: Py_ssize_t,
) -> PyResult {
    split(string, separator_argument(sep)?, maxsplit, Direction::Backward)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Splitlines(string: *mut PyObject, keep_ends: c_int) -> *mut PyObject {
    unicode_splitlines(string, IntFlag(keep_ends != 0)).into_c()
}

pub(super) unsafe fn unicode_splitlines(string: *mut PyObject, IntFlag(keep_ends): IntFlag) -> PyResult {
    with_units!(ensure_unicode(string)?, |text| {
        list_of_pieces(0, text::split_lines(text, keep_ends, |unit| is_line_break(unit.code())), slicer(string, text))
    })
}

#[inline(always)]
unsafe fn partition(string: *mut PyObject, separator: *mut PyObject, direction: Direction) -> PyResult {
    let (text, needle) = (ensure_unicode(string)?, ensure_unicode(separator)?);
    if needle.is_empty() {
        return raise!(PyExc_ValueError, "empty separator");
    }
    match any_find_slice(text, needle, WHOLE, direction)? {
        Some(at) => (str_slice(string, 0..at)?, separator, str_slice(string, at + needle.len()..text.len())?).into_py(),
        None if direction == Direction::Forward => new_tuple(&[string, empty_str(), empty_str()]),
        None => new_tuple(&[empty_str(), empty_str(), string]),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Partition(string: *mut PyObject, separator: *mut PyObject) -> *mut PyObject {
    unicode_partition(string, separator).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_RPartition(string: *mut PyObject, separator: *mut PyObject) -> *mut PyObject {
    unicode_rpartition(string, separator).into_c()
}

pub(super) unsafe fn unicode_partition(string: *mut PyObject, separator: *mut PyObject) -> PyResult {
    partition(string, separator, Direction::Forward)
}

pub(super) unsafe fn unicode_rpartition(string: *mut PyObject, separator: *mut PyObject) -> PyResult {
    partition(string, separator, Direction::Backward)
}

unsafe fn do_argstrip(string: *mut PyObject, side: Side, chars: Option<*mut PyObject>, method: &str) -> PyResult {
    let text = ready_units(string)?;
    let kept = match chars {
        None => with_units!(text, |text| text::strip(text, side, is_blank)),
        Some(chars) if PyUnicode_Check(chars) => {
            let chars = ready_units(chars)?;
            let is_listed = |ch| with_units!(chars, |chars| chars.iter().any(|unit| unit.code() == ch));
            with_units!(text, |text| text::strip(text, side, |unit| is_listed(unit.code())))
        }
        Some(_) => return raise!(PyExc_TypeError, "{method} arg must be None or str"),
    };
    str_slice(string, kept)
}

pub(super) unsafe fn unicode_strip(string: *mut PyObject, chars: Option<*mut PyObject>) -> PyResult {
    do_argstrip(string, Side::Both, chars, "strip")
}

pub(super) unsafe fn unicode_lstrip(string: *mut PyObject, chars: Option<*mut PyObject>) -> PyResult {
    do_argstrip(string, Side::Left, chars, "lstrip")
}

pub(super) unsafe fn unicode_rstrip(string: *mut PyObject, chars: Option<*mut PyObject>) -> PyResult {
    do_argstrip(string, Side::Right, chars, "rstrip")
}
