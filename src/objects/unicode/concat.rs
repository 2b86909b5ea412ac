//! `str`: `+`, `+=`, `*` and `join` (Objects/unicodeobject.c).

use super::characters::{copy_characters, write_characters};
use super::create::unicode_result_unchanged;
use super::storage::{allocate_str, fresh_characters, resize_compact, unicode_modifiable};
use super::{compact_ascii, ensure_unicode, length_of};
use crate::algo::text::{Unit, concat_into, repeat_into};
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Concat(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    if PyUnicode_CheckExact(left)
        && PyUnicode_CheckExact(right)
        && let (Some(head @ [_, ..]), Some(tail @ [_, ..])) = (compact_ascii(left), compact_ascii(right))
    {
        let length = head.len() + tail.len();
        return ascii_filled_by(length, |out| concat_into(out, head, tail)).into_c();
    }
    c_result(|| {
        let split = ensure_unicode(left)?.len();
        if !PyUnicode_Check(right) {
            return raise!(PyExc_TypeError, "can only concatenate str (not \"{:.200}\") to str", type_name(right));
        }
        let added = ready_units(right)?.len();
        if split == 0 || added == 0 {
            return unicode_result_unchanged(if split == 0 { right } else { left });
        }
        let max_char = PyUnicode_MAX_CHAR_VALUE(left).max(PyUnicode_MAX_CHAR_VALUE(right));
        let sum = allocate_str(split + added, max_char)?;
        with_fresh_characters!(sum, split + added, max_char, |out| {
            write_characters(out, left);
            write_characters(&mut out[split..], right);
        });
        Ok(sum)
    })
}

/// Replaces the reference in `place` with the concatenation, or with NULL. A string that nobody else holds grows in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Append(place: *mut *mut PyObject, right: *mut PyObject) {
    let left = if place.is_null() { null_mut() } else { *place };
    if left.is_null() || right.is_null() || !PyUnicode_Check(left) || !PyUnicode_Check(right) {
        if !error_occurred() {
            bad_internal_call::<()>();
        }
        return if !left.is_null() {
            Py_CLEAR(place)
        };
    }
    let in_place = left != right
        && unicode_modifiable(left)
        && PyUnicode_IS_COMPACT(left)
        && PyUnicode_IS_READY(right)
        && PyUnicode_MAX_CHAR_VALUE(right) <= PyUnicode_MAX_CHAR_VALUE(left);
    if !in_place {
        return Py_SETREF(place, PyUnicode_Concat(left, right));
    }
    note!("nothing else holds the left string, so it grows in place");
    let (split, added) = (length_of(left), length_of(right));
    let Ok(grown) = resize_compact(left, split + added) else { return Py_CLEAR(place) };
    copy_characters(grown, split, right, 0..added);
    *place = grown;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_AppendAndDel(place: *mut *mut PyObject, right: *mut PyObject) {
    PyUnicode_Append(place, right);
    Py_XDECREF(right);
}

pub(super) unsafe fn unicode_repeat(string: *mut PyObject, count: Py_ssize_t) -> PyResult {
    if count == 1 {
        return unicode_result_unchanged(string);
    }
    let text = ready_units(string)?;
    let Some(length) = count.max(0).checked_mul(text.len() as Py_ssize_t) else {
        return raise!(PyExc_OverflowError, "repeated string is too long");
    };
    let (length, max_char) = (length as usize, PyUnicode_MAX_CHAR_VALUE(string));
    let repeated = allocate_str(length, max_char)?;
    with_units!(text, |text| repeat_into(fresh_characters(&repeated, length, max_char), text));
    Ok(repeated)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Join(separator: *mut PyObject, iterable: *mut PyObject) -> *mut PyObject {
    let Ok(items) = PySequence_Fast(iterable, c"can only join an iterable".as_ptr()).owned() else { return null_mut() };
    _PyUnicode_JoinArray(separator, PySequence_Fast_ITEMS(*items), Py_SIZE(*items))
}

/// A NULL separator is one space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_JoinArray(
    separator: *mut PyObject,
    items: *const *mut PyObject,
    count: Py_ssize_t,
) -> *mut PyObject {
    c_result(|| match *c_slice(items, count) {
        [] => Ok(Owned::new_ref(empty_str())),
        [only] if PyUnicode_CheckExact(only) => Ok(Owned::new_ref(only)),
        [only] => join(empty_str(), &[only]),
        ref items if separator.is_null() => join(*Owned::steal(latin1_char(b' ')), items),
        ref items if PyUnicode_Check(separator) => join(separator, items),
        _ => raise!(PyExc_TypeError, "separator: expected str instance, {:.80} found", type_name(separator)),
    })
}

/// Some strings, one after another.
#[inline]
pub unsafe fn concat_strs(parts: &[*mut PyObject]) -> PyResult {
    _PyUnicode_JoinArray(empty_str(), parts.as_ptr(), parts.len() as Py_ssize_t).owned()
}

unsafe fn join(separator: *mut PyObject, items: &[*mut PyObject]) -> PyResult {
    let gap = ready_units(separator)?.len();
    let (mut length, mut max_char) = (gap.saturating_mul(items.len() - 1), PyUnicode_MAX_CHAR_VALUE(separator));
    for (index, &item) in items.iter().enumerate() {
        if likely(PyUnicode_CheckExact(item) && PyUnicode_IS_COMPACT_ASCII(item)) {
            length = length.saturating_add(length_of(item));
            continue;
        }
        if !PyUnicode_Check(item) {
            return raise!(
                PyExc_TypeError,
                "sequence item {index}: expected str instance, {:.80} found",
                type_name(item)
            );
        }
        PyUnicode_READY(item).check()?;
        length = length.saturating_add(length_of(item));
        max_char = max_char.max(PyUnicode_MAX_CHAR_VALUE(item));
    }
    if length > PY_SSIZE_T_MAX as usize {
        return raise!(PyExc_OverflowError, "join() result is too long for a Python string");
    }
    let joined = allocate_str(length, max_char)?;
    with_fresh_characters!(joined, length, max_char, |out| write_joined(out, separator, items));
    Ok(joined)
}

#[inline(always)]
unsafe fn write_joined<T: Unit>(mut out: &mut [T], separator: *mut PyObject, items: &[*mut PyObject]) {
    let gap = length_of(separator);
    for (index, &item) in items.iter().enumerate() {
        if gap > 0 && index > 0 {
            write_characters(out.split_off_mut(..gap).unwrap_unchecked(), separator);
        }
        write_characters(out.split_off_mut(..length_of(item)).unwrap_unchecked(), item);
    }
}
