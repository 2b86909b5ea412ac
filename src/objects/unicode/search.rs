//! `str`: `in`, `find`, `index`, `count`, `startswith` and their kin (Objects/unicodeobject.c).

use std::ops::Deref;

use super::{compact_ascii, ensure_unicode, length_of};
use crate::algo::text::{self, Unit, adjust_indices, copy_units};
use crate::python::*;

const SHORT: usize = 8;

/// A string's characters in the width of another, which is no narrower.
pub(super) enum Widened<'a, T> {
    Same(&'a [T]),
    Short([T; SHORT], usize),
    Long(Vec<T>),
}

impl<'a, T: Unit> Widened<'a, T> {
    /// `None` if the string is wider than `T`, and so cannot occur in text of that width.
    #[inline(always)]
    pub unsafe fn new(source: Units<'a>) -> PyResult<Option<Self>> {
        let (start, width) = with_units!(source, |text| (text.as_ptr().cast(), width_of(text)));
        match width.cmp(&size_of::<T>()) {
            std::cmp::Ordering::Equal => Ok(Some(Self::Same(std::slice::from_raw_parts(start, source.len())))),
            std::cmp::Ordering::Greater => Ok(None),
            std::cmp::Ordering::Less => Self::copy(source).map(Some),
        }
    }

    unsafe fn copy(source: Units) -> PyResult<Self> {
        if source.len() <= SHORT {
            let mut buffer = [T::from(0); SHORT];
            with_units!(source, |text| copy_units(&mut buffer, text));
            return Ok(Self::Short(buffer, source.len()));
        }
        let mut buffer = vec_with_capacity(source.len())?;
        buffer.extend(source.chars().map(T::narrow));
        Ok(Self::Long(buffer))
    }
}

#[inline(always)]
fn width_of<T>(_: &[T]) -> usize {
    size_of::<T>()
}

impl<T> Deref for Widened<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Same(text) => text,
            Self::Short(buffer, length) => &buffer[..*length],
            Self::Long(buffer) => buffer,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    fn from_sign(sign: c_int) -> Self {
        if sign > 0 { Self::Forward } else { Self::Backward }
    }

    #[inline(always)]
    fn find<T: Unit>(self, text: &[T], needle: &[T]) -> Option<usize> {
        if self == Self::Forward { text::find(text, needle) } else { text::rfind(text, needle) }
    }
}

/// The `start` and `end` arguments.
type Window = (Py_ssize_t, Py_ssize_t);
pub(super) const WHOLE: Window = (0, PY_SSIZE_T_MAX);

#[inline(always)]
pub(super) unsafe fn any_find_slice(
    text: Units,
    needle: Units,
    (start, end): Window,
    direction: Direction,
) -> PyResult<Option<usize>> {
    let Some(range) = adjust_indices(start, end, text.len()) else { return Ok(None) };
    let offset = range.start;
    let found = match (text, needle) {
        (Units::Ucs1(text), Units::Ucs1(needle)) => direction.find(&text[range], needle),
        _ => with_units!(text, |text| find_widened(&text[range], needle, direction))?,
    };
    Ok(found.map(|at| offset + at))
}

#[inline(never)]
unsafe fn find_widened<T: Unit>(text: &[T], needle: Units, direction: Direction) -> PyResult<Option<usize>> {
    if needle.len() == 1 && needle.at(0) <= T::MAX {
        return Ok(direction.find(text, &[T::narrow(needle.at(0))]));
    }
    Ok(Widened::new(needle)?.and_then(|needle| direction.find(text, &needle)))
}

unsafe fn count_in(text: Units, needle: Units, (start, end): Window) -> PyResult<Py_ssize_t> {
    let Some(range) = adjust_indices(start, end, text.len()) else { return Ok(0) };
    let count =
        with_units!(text, |text| Widened::new(needle)?.map(|needle| text::count(&text[range], &needle, usize::MAX)));
    Ok(count.unwrap_or(0) as Py_ssize_t)
}

/// Whether the window ends (`Forward`) or starts (`Backward`) with `affix`.
#[inline]
fn tailmatch(text: Units, affix: Units, (start, end): Window, direction: Direction) -> bool {
    let Some(range) = adjust_indices(start, end, text.len()).filter(|range| range.len() >= affix.len()) else {
        return false;
    };
    let at = if direction == Direction::Forward { range.end - affix.len() } else { range.start };
    match (text, affix) {
        (Units::Ucs1(text), Units::Ucs1(affix)) => text::same_units(&text[at..at + affix.len()], affix),
        _ => has_wide_affix(text, affix, at),
    }
}

#[inline(never)]
fn has_wide_affix(text: Units, affix: Units, at: usize) -> bool {
    match (text, affix) {
        (Units::Ucs2(text), Units::Ucs2(affix)) => text[at..].starts_with(affix),
        (Units::Ucs4(text), Units::Ucs4(affix)) => text[at..].starts_with(affix),
        _ => with_units!(text, |text| with_units!(affix, |affix| text::mismatch(&text[at..], affix).is_none())),
    }
}

#[inline(always)]
fn has_char<T: Unit>(text: &[T], ch: Py_UCS4) -> bool {
    ch <= T::MAX && text::find_unit(text, T::narrow(ch)).is_some()
}

fn or_minus_one(found: Option<usize>) -> Py_ssize_t {
    found.map_or(-1, |at| at as Py_ssize_t)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Contains(string: *mut PyObject, needle: *mut PyObject) -> c_int {
    if !PyUnicode_Check(needle) {
        return raise!(
            PyExc_TypeError,
            "'in <string>' requires string as left operand, not {:.100}",
            type_name(needle)
        );
    }
    if PyUnicode_CheckExact(string)
        && let (Some(text), Some(needle)) = (compact_ascii(string), compact_ascii(needle))
    {
        return text::find(text, needle).is_some().into();
    }
    if PyUnicode_CheckExact(string)
        && PyUnicode_IS_READY(string)
        && PyUnicode_IS_READY(needle)
        && length_of(needle) == 1
    {
        let ch = PyUnicode_READ_CHAR(needle, 0);
        return with_units!(units(string), |text| has_char(text, ch)).into();
    }
    find_object(string, needle, WHOLE, Direction::Forward).map(|found| found.is_some()).into_c()
}

/// -1 means absent, and -2 an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Find(
    string: *mut PyObject,
    needle: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
    direction: c_int,
) -> Py_ssize_t {
    find_object(string, needle, (start, end), Direction::from_sign(direction)).map_or(-2, or_minus_one)
}

unsafe fn find_object(
    string: *mut PyObject,
    needle: *mut PyObject,
    window: Window,
    direction: Direction,
) -> PyResult<Option<usize>> {
    any_find_slice(ensure_unicode(string)?, ensure_unicode(needle)?, window, direction)
}

/// -1 means absent, and -2 an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FindChar(
    string: *mut PyObject,
    ch: Py_UCS4,
    start: Py_ssize_t,
    end: Py_ssize_t,
    direction: c_int,
) -> Py_ssize_t {
    let needle = match ch {
        0..=0xff => Units::Ucs1(&[ch as Py_UCS1]),
        0x100..=0xffff => Units::Ucs2(&[ch as Py_UCS2]),
        _ => Units::Ucs4(&[ch]),
    };
    let found = ready_units(string)
        .and_then(|text| any_find_slice(text, needle, (start, end), Direction::from_sign(direction)));
    found.map_or(-2, or_minus_one)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Count(
    string: *mut PyObject,
    needle: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> Py_ssize_t {
    c_result(|| count_in(ensure_unicode(string)?, ensure_unicode(needle)?, (start, end)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Tailmatch(
    string: *mut PyObject,
    affix: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
    direction: c_int,
) -> Py_ssize_t {
    c_result(|| {
        let (text, affix) = (ensure_unicode(string)?, ensure_unicode(affix)?);
        Ok(Py_ssize_t::from(tailmatch(text, affix, (start, end), Direction::from_sign(direction))))
    })
}

#[inline(always)]
unsafe fn window(start: *mut PyObject, end: *mut PyObject) -> PyResult<Window> {
    let mut bounds = WHOLE;
    for (argument, bound) in [(start, &mut bounds.0), (end, &mut bounds.1)] {
        if !argument.is_null() && _PyEval_SliceIndex(argument, bound) == 0 {
            return Err(Raised);
        }
    }
    Ok(bounds)
}

unsafe fn or_not_found(found: Option<usize>) -> PyResult<usize> {
    found.ok_or_else(|| raise!(PyExc_ValueError, "substring not found"))
}

#[inline(always)]
unsafe fn has_affix(
    string: *mut PyObject,
    affixes: *mut PyObject,
    window: Window,
    direction: Direction,
    method: &str,
) -> PyResult<bool> {
    let text = ready_units(string)?;
    if PyUnicode_Check(affixes) {
        return Ok(tailmatch(text, ready_units(affixes)?, window, direction));
    }
    if !PyTuple_Check(affixes) {
        return raise!(
            PyExc_TypeError,
            "{method} first arg must be str or a tuple of str, not {:.100}",
            type_name(affixes)
        );
    }
    for &affix in tuple_items(affixes) {
        if !PyUnicode_Check(affix) {
            return raise!(PyExc_TypeError, "tuple for {method} must only contain str, not {:.100}", type_name(affix));
        }
        if tailmatch(text, ready_units(affix)?, window, direction) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Defines the methods whose arguments are `(needle[, start[, end]])`.
macro_rules! windowed_methods {
    (|$string:ident, $needle:ident, $window:ident| $($name:ident -> $result:ty = $body:expr;)*) => {$(
        pub(super) unsafe fn $name(
            $string: *mut PyObject,
            $needle: *mut PyObject,
            start: *mut PyObject,
            end: *mut PyObject,
        ) -> PyResult<$result> {
            let $window = window(start, end)?;
            $body
        }
    )*};
}

windowed_methods! {
    |string, needle, bounds|
    unicode_find -> Py_ssize_t = find_object(string, needle, bounds, Direction::Forward).map(or_minus_one);
    unicode_rfind -> Py_ssize_t = find_object(string, needle, bounds, Direction::Backward).map(or_minus_one);
    unicode_index -> usize = or_not_found(find_object(string, needle, bounds, Direction::Forward)?);
    unicode_rindex -> usize = or_not_found(find_object(string, needle, bounds, Direction::Backward)?);
    unicode_count -> Py_ssize_t = count_in(ready_units(string)?, ensure_unicode(needle)?, bounds);
    unicode_startswith -> bool = has_affix(string, needle, bounds, Direction::Backward, "startswith");
    unicode_endswith -> bool = has_affix(string, needle, bounds, Direction::Forward, "endswith");
}
