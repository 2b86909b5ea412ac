//! The `_string` module: the parser of `str.format`, for `string.Formatter` (Objects/stringlib/unicode_format.h).

use std::ops::Range;

use crate::algo::text::braces::{self, Accessor, Key};
use crate::python::*;

/// An iterator over the pieces of a format, or over the accessors of a field name.
#[repr(C)]
struct Parser {
    ob_base: PyObject,
    string: *mut PyObject,
    rest: Range<usize>,
}

unsafe fn new_parser(ty: *mut PyTypeObject, string: *mut PyObject, rest: Range<usize>) -> PyResult {
    let parser = _PyObject_New(ty).cast::<Parser>().check()?;
    ((*parser).string, (*parser).rest) = (Py_NewRef(string), rest);
    Ok(Owned::steal(parser))
}

unsafe fn parser_dealloc(parser: *mut Parser) {
    Py_DECREF((*parser).string);
    PyObject_Free(parser.cast());
}

/// Gives `(literal, field name, specification, conversion)`.
unsafe fn formatteriter_next(parser: *mut Parser) -> PyResult<Option<Owned>> {
    let (string, rest) = ((*parser).string, &mut (*parser).rest);
    if Range::is_empty(rest) {
        return Ok(None);
    }
    let piece = well_formed(with_units!(units(string), |text| braces::next_piece(text, rest)))?;
    let literal = str_slice(string, piece.literal)?;
    let Some(field) = piece.field else { return (literal, (), (), ()).into_py().map(Some) };
    let conversion = (field.conversion != 0).then(|| unicode_char(field.conversion)).transpose()?;
    (literal, str_slice(string, field.name)?, str_slice(string, field.spec)?, conversion).into_py().map(Some)
}

unsafe fn key_object(string: *mut PyObject, key: Key) -> PyResult {
    match key {
        Key::Index(index) => index.into_py(),
        Key::Name(name) => str_slice(string, name),
    }
}

/// Gives `(is an attribute, name or index)`.
unsafe fn fieldnameiter_next(parser: *mut Parser) -> PyResult<Option<Owned>> {
    let (string, rest) = ((*parser).string, &mut (*parser).rest);
    if Range::is_empty(rest) {
        return Ok(None);
    }
    let (is_attribute, key) = match well_formed(with_units!(units(string), |text| braces::next_accessor(text, rest)))? {
        Accessor::Attribute(name) => (true, Key::Name(name)),
        Accessor::Item(key) => (false, key),
    };
    (is_attribute, key_object(string, key)?).into_py().map(Some)
}

const fn parser_type(name: &'static CStr, next: Option<iternextfunc>) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: destructor!(parser_dealloc),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_iter: Some(PyObject_SelfIter),
        tp_iternext: next,
        ..PyTypeObject::new::<Parser>(name)
    }
}

static mut PyFormatterIter_Type: PyTypeObject = parser_type(c"formatteriterator", iternextfunc!(formatteriter_next));
static mut PyFieldNameIter_Type: PyTypeObject = parser_type(c"fieldnameiterator", iternextfunc!(fieldnameiter_next));

unsafe fn whole(string: *mut PyObject) -> PyResult<Range<usize>> {
    if !PyUnicode_Check(string) {
        return raise!(PyExc_TypeError, "expected str, got {}", type_name(string));
    }
    Ok(0..ready_units(string)?.len())
}

unsafe fn formatter_parser(_: *mut PyObject, format: *mut PyObject) -> PyResult {
    new_parser(&raw mut PyFormatterIter_Type, format, whole(format)?)
}

unsafe fn formatter_field_name_split(_: *mut PyObject, name: *mut PyObject) -> PyResult<(Owned, Owned)> {
    let mut rest = whole(name)?;
    let first = well_formed(with_units!(units(name), |text| braces::first_key(text, &mut rest)))?;
    Ok((key_object(name, first)?, new_parser(&raw mut PyFieldNameIter_Type, name, rest)?))
}

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"_string",
    c"The parser of format strings.",
    methods![
        formatter_field_name_split: "formatter_field_name_split(name, /)",
            "Return a field's argument, and an iterator over its attributes and items.";
        formatter_parser: "formatter_parser(format, /)", "Return an iterator over the pieces of a format string.";
    ],
);

pub unsafe extern "C" fn PyInit__string() -> *mut PyObject {
    c_result(|| {
        PyType_Ready(&raw mut PyFormatterIter_Type).check()?;
        PyType_Ready(&raw mut PyFieldNameIter_Type).check()?;
        Ok(PyModule_Create(&raw mut MODULE))
    })
}
