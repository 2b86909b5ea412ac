//! `str`: its slots, method table, type object and iterator (Objects/unicodeobject.c).

use super::buffer_of;
use super::case::*;
use super::concat::unicode_repeat;
use super::create::{normalized, unicode_result_unchanged};
use super::edit::*;
use super::format::*;
use super::repr::unicode_repr;
use super::search::*;
use super::split::*;
use super::storage::*;
use super::translate::*;
use crate::python::*;

fn name_or_null(name: Option<&CStr>) -> *const c_char {
    name.map_or(null(), CStr::as_ptr)
}

unsafe fn unicode_new(
    ty: *mut PyTypeObject,
    object: Option<*mut PyObject>,
    encoding: Option<&CStr>,
    errors: Option<&CStr>,
) -> PyResult {
    let string = match object {
        None => Py_NewRef(empty_str()),
        Some(object) if encoding.is_none() && errors.is_none() => PyObject_Str(object),
        Some(object) => PyUnicode_FromEncodedObject(object, name_or_null(encoding), name_or_null(errors)),
    }
    .owned()?;
    if ty == &raw mut PyUnicode_Type { Ok(string) } else { unicode_subtype_new(ty, *string) }
}

unsafe fn unicode_length(string: *mut PyObject) -> Py_ssize_t {
    if PyUnicode_READY(string) < 0 { -1 } else { PyUnicode_GET_LENGTH(string) }
}

#[inline]
unsafe fn unicode_getitem(string: *mut PyObject, index: Py_ssize_t) -> PyResult {
    if index as usize >= unicode_length(string).check()? as usize {
        return raise!(PyExc_IndexError, "string index out of range");
    }
    unicode_char(PyUnicode_READ_CHAR(string, index))
}

unsafe fn unicode_subscript(string: *mut PyObject, key: *mut PyObject) -> PyResult {
    let length = unicode_length(string).check()?;
    if PySlice_Check(key) {
        let slice = SliceBounds::unpack(key)?.within(length);
        return match slice.step {
            1 => str_slice(string, slice.start as usize..(slice.start + slice.length) as usize),
            _ => stepped_slice(string, slice),
        };
    }
    let index = match PyLong_CheckExact(key).then(|| medium_value(key)).flatten() {
        Some(index) => index as Py_ssize_t,
        None if PyIndex_Check(key) => PyNumber_AsSsize_t(key, PyExc_IndexError).or_raised()?,
        None => return raise!(PyExc_TypeError, "string indices must be integers"),
    };
    unicode_getitem(string, if index < 0 { index + length } else { index })
}

#[inline(never)]
unsafe fn stepped_slice(string: *mut PyObject, slice: SliceBounds) -> PyResult {
    let picked = allocate_str(slice.length as usize, PyUnicode_MAX_CHAR_VALUE(string))?;
    with_units!(units(string), |text| slice.gather(buffer_of(*picked), text));
    normalized(picked)
}

unsafe fn unicode_mod(format: *mut PyObject, operand: *mut PyObject) -> *mut PyObject {
    if PyUnicode_Check(format) { PyUnicode_Format(format, operand) } else { Py_NewRef(Py_NotImplemented()) }
}

unsafe fn unicode_encode(string: *mut PyObject, encoding: Option<&CStr>, errors: Option<&CStr>) -> *mut PyObject {
    PyUnicode_AsEncodedString(string, name_or_null(encoding), name_or_null(errors))
}

unsafe fn unicode_join(separator: *mut PyObject, iterable: *mut PyObject) -> *mut PyObject {
    PyUnicode_Join(separator, iterable)
}

unsafe fn unicode_getnewargs(string: *mut PyObject) -> PyResult<(Owned,)> {
    Ok((_PyUnicode_Copy(string).owned()?,))
}

const UNICODE_METHODS: *mut PyMethodDef = methods![
    unicode_encode: "encode($self, /, encoding='utf-8', errors='strict')", "Return the text as bytes in an encoding.";
    unicode_replace: "replace($self, old, new, count=-1, /)", "Return a copy with new in place of old.";
    unicode_split: "split($self, /, sep=None, maxsplit=-1)", "Return the pieces between separators or white space.";
    unicode_rsplit: "rsplit($self, /, sep=None, maxsplit=-1)", "Like split, but count maxsplit from the end.";
    unicode_join: "join($self, iterable, /)", "Concatenate strings with this one between them.";
    unicode_capitalize: "capitalize($self, /)", "Return a copy in which only the first character is upper case.";
    unicode_casefold: "casefold($self, /)", "Return a copy for comparing without regard to case.";
    unicode_title: "title($self, /)", "Return a copy in which each word starts with a capital.";
    unicode_center: "center($self, width, fillchar=' ', /)", "Pad on both sides to the given width.";
    unicode_count [PARSE]: "count(sub[, start[, end]], /)", "Return how often sub occurs, without overlaps.";
    unicode_expandtabs: "expandtabs($self, /, tabsize=8)", "Return a copy with spaces in place of tabs.";
    unicode_find [PARSE]: "find(sub[, start[, end]], /)", "Return where sub first occurs, or -1.";
    unicode_partition: "partition($self, sep, /)", "Return what is before the first sep, sep, and what is after.";
    unicode_index [PARSE]: "index(sub[, start[, end]], /)", "Return where sub first occurs, or raise ValueError.";
    unicode_ljust: "ljust($self, width, fillchar=' ', /)", "Pad on the right to the given width.";
    unicode_lower: "lower($self, /)", "Return a copy in lower case.";
    unicode_lstrip: "lstrip($self, chars=None, /)", "Remove chars or white space from the start.";
    unicode_rfind [PARSE]: "rfind(sub[, start[, end]], /)", "Return where sub last occurs, or -1.";
    unicode_rindex [PARSE]: "rindex(sub[, start[, end]], /)", "Return where sub last occurs, or raise ValueError.";
    unicode_rjust: "rjust($self, width, fillchar=' ', /)", "Pad on the left to the given width.";
    unicode_rstrip: "rstrip($self, chars=None, /)", "Remove chars or white space from the end.";
    unicode_rpartition: "rpartition($self, sep, /)", "Return what is before the last sep, sep, and what is after.";
    unicode_splitlines: "splitlines($self, /, keepends=False)", "Return the lines.";
    unicode_strip: "strip($self, chars=None, /)", "Remove chars or white space from both ends.";
    unicode_swapcase: "swapcase($self, /)", "Return a copy with upper and lower case exchanged.";
    unicode_translate: "translate($self, table, /)", "Map each code point through a table.";
    unicode_upper: "upper($self, /)", "Return a copy in upper case.";
    unicode_startswith [PARSE]: "startswith(prefix[, start[, end]], /)", "Test for a prefix, or any of a tuple.";
    unicode_endswith [PARSE]: "endswith(suffix[, start[, end]], /)", "Test for a suffix, or any of a tuple.";
    unicode_isascii: "isascii($self, /)", "Test that no character is beyond ASCII.";
    unicode_islower: "islower($self, /)", "Test that there are cased characters, all in lower case.";
    unicode_isupper: "isupper($self, /)", "Test that there are cased characters, all in upper case.";
    unicode_istitle: "istitle($self, /)", "Test that there are words, each with a capital at its start alone.";
    unicode_isspace: "isspace($self, /)", "Test that there are characters, all white space.";
    unicode_isdecimal: "isdecimal($self, /)", "Test that there are characters, all decimal digits.";
    unicode_isdigit: "isdigit($self, /)", "Test that there are characters, all digits.";
    unicode_isnumeric: "isnumeric($self, /)", "Test that there are characters, all numeric.";
    unicode_isalpha: "isalpha($self, /)", "Test that there are characters, all letters.";
    unicode_isalnum: "isalnum($self, /)", "Test that there are characters, all letters or numeric.";
    unicode_isidentifier: "isidentifier($self, /)", "Test that the text has the form of a Python name.";
    unicode_isprintable: "isprintable($self, /)", "Test that every character is printable.";
    unicode_zfill: "zfill($self, width, /)", "Pad with zeros after any sign to the given width.";
    do_string_format: "format(*args, **kwargs)", "Fill the fields in braces from the arguments.";
    do_string_format_map: "format_map(mapping, /)", "Fill the fields in braces from a mapping.";
    unicode___format__: "__format__($self, format_spec, /)", "Return the text cut and padded as format_spec says.";
    unicode_maketrans [STATIC | PUBLISH]: "maketrans(x, y=None, z=None, /)", "Return a table for translate.";
    unicode_sizeof: "__sizeof__($self, /)", "Return the size in memory, in bytes.";
    unicode_getnewargs: "__getnewargs__()", "Return the arguments that rebuild this string.";
];

#[unsafe(no_mangle)]
pub static mut PyUnicode_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(unicode_dealloc),
    tp_repr: reprfunc!(unicode_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_remainder: binaryfunc!(unicode_mod) }),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(unicode_length),
        sq_concat: Some(PyUnicode_Concat),
        sq_repeat: ssizeargfunc!(unicode_repeat),
        sq_item: ssizeargfunc!(unicode_getitem),
        sq_contains: Some(PyUnicode_Contains),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(unicode_length),
        mp_subscript: binaryfunc!(unicode_subscript),
    }),
    tp_hash: Some(unicode_hash),
    tp_str: reprfunc!(unicode_result_unchanged),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(BASETYPE | UNICODE_SUBCLASS),
    tp_doc: c"str(object='', encoding='utf-8', errors='strict')\n\nAn immutable sequence of Unicode characters."
        .as_ptr(),
    tp_richcompare: Some(PyUnicode_RichCompare),
    tp_iter: getiterfunc!(unicode_iter),
    tp_methods: UNICODE_METHODS,
    tp_base: &raw mut PyBaseObject_Type,
    tp_new: newfunc!(unicode_new: "str(object='', encoding='utf-8', errors='strict')"),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyUnicodeObject>(c"str")
};

unsafe fn unicode_iter(string: *mut PyObject) -> PyResult {
    PyUnicode_READY(string).check()?;
    new_index_iterator(&raw mut PyUnicodeIter_Type, string)
}

unsafe fn unicodeiter_next(iterator: *mut IndexIterator) -> *mut PyObject {
    next_by_index(iterator, |string, index| unicode_char(PyUnicode_READ_CHAR(string, index)).into_c())
}

#[unsafe(no_mangle)]
pub static mut PyUnicodeIter_Type: PyTypeObject = index_iterator_type(c"str_iterator", iternextfunc!(unicodeiter_next));
