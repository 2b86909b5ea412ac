//! `str`: equality, order and hash (Objects/unicodeobject.c).

use std::cmp::Ordering;

use super::{header, length_of, raw_bytes};
use crate::python::*;

/// Whether two ready strings have the same characters.
#[inline]
pub unsafe fn unicode_eq(left: *mut PyObject, right: *mut PyObject) -> bool {
    if left == right {
        return true;
    }
    length_of(left) == length_of(right)
        && PyUnicode_KIND(left) == PyUnicode_KIND(right)
        // The first bytes settle most comparisons without a call; an empty string has its NUL there.
        && *PyUnicode_DATA(left).cast::<u8>() == *PyUnicode_DATA(right).cast::<u8>()
        && raw_bytes(left) == raw_bytes(right)
}

/// The order of two ready strings, by code point.
#[inline]
pub unsafe fn unicode_compare(left: *mut PyObject, right: *mut PyObject) -> Ordering {
    match (units(left), units(right)) {
        (Units::Ucs1(left), Units::Ucs1(right)) => left.first().cmp(&right.first()).then_with(|| left.cmp(right)),
        (left, right) => compare_wide(left, right),
    }
}

#[inline(never)]
fn compare_wide(left: Units, right: Units) -> Ordering {
    use crate::algo::text::Unit;
    with_units!(left, |left| with_units!(right, |right| {
        left.iter().map(|unit| unit.code()).cmp(right.iter().map(|unit| unit.code()))
    }))
}

/// The `tp_hash` of `str`. It fails only for a legacy string that cannot be made ready.
#[inline]
pub unsafe extern "C" fn unicode_hash(string: *mut PyObject) -> Py_hash_t {
    if (*header(string)).hash == -1 && PyUnicode_READY(string) == 0 {
        let bytes = raw_bytes(string);
        (*header(string)).hash = _Py_HashBytes(bytes.as_ptr().cast(), bytes.len() as Py_ssize_t);
    }
    (*header(string)).hash
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_EQ(left: *mut PyObject, right: *mut PyObject) -> c_int {
    (PyUnicode_READY(left) == 0 && PyUnicode_READY(right) == 0 && unicode_eq(left, right)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_RichCompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> *mut PyObject {
    if !PyUnicode_Check(left) || !PyUnicode_Check(right) {
        return Py_NewRef(Py_NotImplemented());
    }
    if PyUnicode_READY(left) < 0 || PyUnicode_READY(right) < 0 {
        return null_mut();
    }
    returned_pointer(match op {
        Py_EQ | Py_NE => unicode_eq(left, right) == (op == Py_EQ),
        _ => compare_values(unicode_compare(left, right), Ordering::Equal, op),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Compare(left: *mut PyObject, right: *mut PyObject) -> c_int {
    if !PyUnicode_Check(left) || !PyUnicode_Check(right) {
        return raise!(PyExc_TypeError, "Can't compare {:.100} and {:.100}", type_name(left), type_name(right));
    }
    if PyUnicode_READY(left) < 0 || PyUnicode_READY(right) < 0 { -1 } else { unicode_compare(left, right) as c_int }
}

/// It never raises, so a legacy string is read as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_CompareWithASCIIString(string: *mut PyObject, ascii: *const c_char) -> c_int {
    let ascii = CStr::from_ptr(ascii).to_bytes();
    let text = match PyUnicode_IS_READY(string) {
        true => units(string),
        false => Units::Ucs4(c_slice((*header(string)).wstr.cast(), PyUnicode_GetSize(string))),
    };
    match text {
        Units::Ucs1(text) => text.cmp(ascii) as c_int,
        wide => compare_wide(wide, Units::Ucs1(ascii)) as c_int,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_EqualToASCIIString(string: *mut PyObject, ascii: *const c_char) -> c_int {
    (PyUnicode_CompareWithASCIIString(string, ascii) == 0).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_EqualToASCIIId(string: *mut PyObject, identifier: *mut _Py_Identifier) -> c_int {
    if string == (*identifier).object { 1 } else { _PyUnicode_EqualToASCIIString(string, (*identifier).string) }
}
