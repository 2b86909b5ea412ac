//! `str`: equality, order and hash (Objects/unicodeobject.c).

use std::cmp::Ordering;

use super::{compact_ascii, header, length_of, raw_bytes};
use crate::algo::text::{compare_bytes, compare_units, same_units};
use crate::python::*;

/// Whether two ready strings have the same characters.
#[inline]
pub unsafe fn unicode_eq(left: *mut PyObject, right: *mut PyObject) -> bool {
    left == right
        || length_of(left) == length_of(right)
            && match (compact_ascii(left), compact_ascii(right)) {
                (Some(mine), Some(theirs)) => same_units(mine, theirs),
                _ => same_storage(left, right),
            }
}

#[inline(never)]
unsafe fn same_storage(left: *mut PyObject, right: *mut PyObject) -> bool {
    PyUnicode_KIND(left) == PyUnicode_KIND(right) && raw_bytes(left) == raw_bytes(right)
}

/// The order of two ready strings, by code point.
#[inline]
pub unsafe fn unicode_compare(left: *mut PyObject, right: *mut PyObject) -> Ordering {
    match (compact_ascii(left), compact_ascii(right)) {
        (Some(left), Some(right)) => compare_bytes(left, right),
        _ => compare_wide(units(left), units(right)),
    }
}

#[inline(never)]
fn compare_wide(left: Units, right: Units) -> Ordering {
    match (left, right) {
        (Units::Ucs1(left), Units::Ucs1(right)) => compare_bytes(left, right),
        (Units::Ucs4(left), Units::Ucs4(right)) => {
            // SAFETY: both hold that many characters, and none is negative as a `wchar_t`.
            let order = unsafe { wmemcmp(left.as_ptr(), right.as_ptr(), left.len().min(right.len())) };
            order.cmp(&0).then(left.len().cmp(&right.len()))
        }
        _ => with_units!(left, |left| with_units!(right, |right| compare_units(left, right))),
    }
}

unsafe extern "C" {
    fn wmemcmp(left: *const Py_UCS4, right: *const Py_UCS4, count: usize) -> c_int;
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
    returned_pointer(compare_strings(left, right, op))
}

/// The answer of a rich comparison of two ready strings.
#[inline]
pub unsafe fn compare_strings(left: *mut PyObject, right: *mut PyObject, op: c_int) -> bool {
    match op {
        Py_EQ | Py_NE => unicode_eq(left, right) == (op == Py_EQ),
        _ => compare_values(unicode_compare(left, right) as i8, 0, op),
    }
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
