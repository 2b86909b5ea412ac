//! `str`: `replace`, `expandtabs` and padding (Objects/unicodeobject.c).

use super::create::{normalized, unicode_result_unchanged};
use super::search::Widened;
use super::storage::allocate_str;
use super::{buffer_of, ensure_unicode};
use crate::algo::text::{self, Justify, Unit};
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Replace(
    string: *mut PyObject,
    old: *mut PyObject,
    new: *mut PyObject,
    limit: Py_ssize_t,
) -> *mut PyObject {
    c_result(|| {
        [string, old, new].into_iter().try_for_each(|argument| ensure_unicode(argument).map(drop))?;
        unicode_replace(string, StrArg(old), StrArg(new), limit)
    })
}

pub(super) unsafe fn unicode_replace(string: *mut PyObject, old: StrArg, new: StrArg, limit: Py_ssize_t) -> PyResult {
    let text = ready_units(string)?;
    let [widest, removed, added] = [string, *old, *new].map(|part| PyUnicode_MAX_CHAR_VALUE(part));
    // In 3.7 an empty string stays empty if there is a limit, even where `old` is empty too.
    if *old == *new || removed > widest || limit == 0 || limit > 0 && text.is_empty() {
        return unicode_result_unchanged(string);
    }
    let (parts, max_char) = ([text, units(*old), units(*new)], widest.max(added));
    let replaced = match max_char {
        0..=0xff => replace::<Py_UCS1>(parts, limit as usize, max_char),
        0x100..=0xffff => replace::<Py_UCS2>(parts, limit as usize, max_char),
        _ => replace::<Py_UCS4>(parts, limit as usize, max_char),
    };
    match replaced? {
        None => unicode_result_unchanged(string),
        Some(replaced) if removed == widest && added < widest => normalized(replaced),
        Some(replaced) => Ok(replaced),
    }
}

/// `None` if there is nothing to replace. `T` is the width of `max_char`.
unsafe fn replace<T: Unit>([text, old, new]: [Units; 3], limit: usize, max_char: Py_UCS4) -> PyResult<Option<Owned>> {
    let (Some(text), Some(old), Some(new)) = (Widened::<T>::new(text)?, Widened::new(old)?, Widened::new(new)?) else {
        return Ok(None);
    };
    // A result that cannot grow is cut to size afterwards, which saves searching twice.
    let can_grow = new.len() > old.len();
    let count = text::count(&text, &old, if can_grow { limit } else { 1 });
    if count == 0 {
        return Ok(None);
    }
    let Some(room) = text::replaced_len(text.len(), old.len(), new.len(), count) else {
        return raise!(PyExc_OverflowError, "replace string is too long");
    };
    let mut replaced = allocate_str(room, max_char)?;
    let length = text::replace_into(buffer_of(*replaced), &text, &old, &new, limit);
    if length < room {
        PyUnicode_Resize((&raw mut replaced).cast(), length as Py_ssize_t).check()?;
    }
    Ok(Some(replaced))
}

pub(super) unsafe fn unicode_expandtabs(string: *mut PyObject, tab_size: c_int) -> PyResult {
    with_units!(ready_units(string)?, |text| {
        if text::find_unit(text, Unit::narrow(b'\t'.into())).is_none() {
            return unicode_result_unchanged(string);
        }
        let Some(length) = text::expanded_len(text, tab_size) else {
            return raise!(PyExc_OverflowError, "new string is too long");
        };
        let expanded = allocate_str(length, PyUnicode_MAX_CHAR_VALUE(string))?;
        text::expand_tabs_into(buffer_of(*expanded), text, tab_size);
        Ok(expanded)
    })
}

/// The fill character is a space if NULL.
unsafe fn convert_uc(fill: *mut PyObject) -> PyResult<Py_UCS4> {
    if fill.is_null() {
        return Ok(b' '.into());
    }
    if !PyUnicode_Check(fill) {
        return raise!(PyExc_TypeError, "The fill character must be a unicode character, not {:.100}", type_name(fill));
    }
    match ready_units(fill)? {
        text if text.len() == 1 => Ok(text.at(0)),
        _ => raise!(PyExc_TypeError, "The fill character must be exactly one character long"),
    }
}

unsafe fn pad(string: *mut PyObject, width: Py_ssize_t, fill: *mut PyObject, justify: Justify) -> PyResult {
    let (fill, text) = (convert_uc(fill)?, ready_units(string)?);
    if width <= text.len() as Py_ssize_t {
        return unicode_result_unchanged(string);
    }
    let padded = allocate_str(width as usize, PyUnicode_MAX_CHAR_VALUE(string).max(fill))?;
    with_buffer!(*padded, |buffer| with_units!(text, |text| text::pad_into(buffer, text, justify, Unit::narrow(fill))));
    Ok(padded)
}

pub(super) unsafe fn unicode_ljust(string: *mut PyObject, width: Py_ssize_t, fill: *mut PyObject) -> PyResult {
    pad(string, width, fill, Justify::Left)
}

pub(super) unsafe fn unicode_center(string: *mut PyObject, width: Py_ssize_t, fill: *mut PyObject) -> PyResult {
    pad(string, width, fill, Justify::Center)
}

pub(super) unsafe fn unicode_rjust(string: *mut PyObject, width: Py_ssize_t, fill: *mut PyObject) -> PyResult {
    pad(string, width, fill, Justify::Right)
}

pub(super) unsafe fn unicode_zfill(string: *mut PyObject, width: Py_ssize_t) -> PyResult {
    let text = ready_units(string)?;
    if width <= text.len() as Py_ssize_t {
        return unicode_result_unchanged(string);
    }
    let padded = allocate_str(width as usize, PyUnicode_MAX_CHAR_VALUE(string))?;
    with_units!(text, |text| text::zfill_into(buffer_of(*padded), text));
    Ok(padded)
}
