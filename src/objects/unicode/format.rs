//! `str`: `format`, `format_map` and `__format__` (Objects/stringlib/unicode_format.h, Python/formatter_unicode.c).

use std::ops::Range;

use super::length_of;
use super::percent::formatting_writer;
use crate::algo::format_spec::Align;
use crate::algo::text::Unit;
use crate::algo::text::braces::{self, Accessor, Field, Key};
use crate::python::*;

/// A format may have fields in its specifications, but those may not.
const MAX_DEPTH: u8 = 2;

/// Raises the `ValueError` for a malformed format string.
#[inline]
pub unsafe fn well_formed<T>(parsed: Result<T, braces::Malformed>) -> PyResult<T> {
    parsed.map_err(|message| raise!(PyExc_ValueError, "{message}"))
}

/// How the fields so far have picked positional arguments.
#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Automatic { next: Py_ssize_t },
    Manual,
}

/// One call of `format` or `format_map`.
struct Formatting<'a> {
    format: *mut PyObject,
    /// `None` in `format_map`.
    positional: Option<&'a [*mut PyObject]>,
    /// Any mapping, or NULL.
    keywords: *mut PyObject,
    numbering: Numbering,
}

impl Formatting<'_> {
    unsafe fn build_string(&mut self, mut rest: Range<usize>, depth: u8) -> PyResult {
        if depth == MAX_DEPTH {
            return raise!(PyExc_ValueError, "Max string recursion exceeded");
        }
        let mut writer = formatting_writer(rest.len());
        while !rest.is_empty() {
            let piece = well_formed(with_units!(units(self.format), |text| braces::next_piece(text, &mut rest)))?;
            writer.0.overallocate = (!rest.is_empty()).into();
            writer.push_slice(self.format, piece.literal)?;
            if let Some(field) = piece.field {
                self.output_markup(&mut writer, field, depth)?;
            }
        }
        writer.finish()
    }

    unsafe fn output_markup(&mut self, writer: &mut TextWriter, field: Field, depth: u8) -> PyResult<()> {
        let value = do_conversion(self.get_field_object(field.name)?, field.conversion)?;
        if field.spec_has_fields {
            let spec = self.build_string(field.spec, depth + 1)?;
            render_field(writer, *value, *spec, 0..length_of(*spec))
        } else {
            render_field(writer, *value, self.format, field.spec)
        }
    }

    unsafe fn get_field_object(&mut self, mut name: Range<usize>) -> PyResult {
        let text = units(self.format);
        let mut value = match well_formed(with_units!(text, |text| braces::first_key(text, &mut name)))? {
            Key::Index(index) => self.positional_argument(Some(index)),
            Key::Name(keyword) if keyword.is_empty() => self.positional_argument(None),
            Key::Name(keyword) => self.keyword_argument(*str_slice(self.format, keyword)?),
        }?;
        while !name.is_empty() {
            value = match well_formed(with_units!(text, |text| braces::next_accessor(text, &mut name)))? {
                Accessor::Attribute(attribute) => PyObject_GetAttr(*value, *str_slice(self.format, attribute)?),
                Accessor::Item(Key::Name(key)) => PyObject_GetItem(*value, *str_slice(self.format, key)?),
                Accessor::Item(Key::Index(index)) => PyObject_GetItem(*value, *index.into_py()?),
            }
            .owned()?;
        }
        Ok(value)
    }

    unsafe fn positional_argument(&mut self, index: Option<Py_ssize_t>) -> PyResult {
        const AUTOMATIC: &str = "automatic field numbering";
        const MANUAL: &str = "manual field specification";
        let index = match (self.numbering, index) {
            (Numbering::Manual, None) => return raise!(PyExc_ValueError, "cannot switch from {MANUAL} to {AUTOMATIC}"),
            (Numbering::Automatic { .. }, Some(_)) => {
                return raise!(PyExc_ValueError, "cannot switch from {AUTOMATIC} to {MANUAL}");
            }
            (_, Some(index)) => {
                self.numbering = Numbering::Manual;
                index
            }
            (numbering, None) => {
                let index = if let Numbering::Automatic { next } = numbering { next } else { 0 };
                self.numbering = Numbering::Automatic { next: index + 1 };
                index
            }
        };
        match self.positional.map(|arguments| arguments.get(index as usize)) {
            Some(Some(&argument)) => Ok(Owned::new_ref(argument)),
            Some(None) => raise!(PyExc_IndexError, "tuple index out of range"),
            None => raise!(PyExc_ValueError, "Format string contains positional fields"),
        }
    }

    unsafe fn keyword_argument(&self, keyword: *mut PyObject) -> PyResult {
        if self.keywords.is_null() {
            PyErr_SetObject(PyExc_KeyError, keyword);
            return Err(Raised);
        }
        PyObject_GetItem(self.keywords, keyword).owned()
    }
}

unsafe fn do_conversion(value: Owned, conversion: Py_UCS4) -> PyResult {
    match conversion.saturate() {
        0 => Ok(value),
        b'r' => PyObject_Repr(*value).owned(),
        b's' => PyObject_Str(*value).owned(),
        b'a' => PyObject_ASCII(*value).owned(),
        other @ b'!'..=b'~' => raise!(PyExc_ValueError, "Unknown conversion specifier {}", char::from(other)),
        _ => raise!(PyExc_ValueError, "Unknown conversion specifier \\x{conversion:x}"),
    }
}

/// The specification is a range of `source`; the common types read it there and write straight to the result.
unsafe fn render_field(
    writer: &mut TextWriter,
    value: *mut PyObject,
    source: *mut PyObject,
    spec: Range<usize>,
) -> PyResult<()> {
    let (start, end) = (spec.start as Py_ssize_t, spec.end as Py_ssize_t);
    if PyUnicode_CheckExact(value) {
        _PyUnicode_FormatAdvancedWriter(&mut writer.0, value, source, start, end).status()
    } else if PyLong_CheckExact(value) {
        _PyLong_FormatAdvancedWriter(&mut writer.0, value, source, start, end).status()
    } else if PyFloat_CheckExact(value) {
        _PyFloat_FormatAdvancedWriter(&mut writer.0, value, source, start, end).status()
    } else {
        writer.push_str(*PyObject_Format(value, *str_slice(source, spec)?).owned()?)
    }
}

unsafe fn format_with(
    format: *mut PyObject,
    positional: Option<&[*mut PyObject]>,
    keywords: *mut PyObject,
) -> PyResult {
    let length = ready_units(format)?.len();
    Formatting { format, positional, keywords, numbering: Numbering::Undecided }.build_string(0..length, 0)
}

pub(super) unsafe fn do_string_format(
    format: *mut PyObject,
    args: &[*mut PyObject],
    kwargs: *mut PyObject,
) -> PyResult {
    format_with(format, Some(args), kwargs)
}

pub(super) unsafe fn do_string_format_map(format: *mut PyObject, mapping: *mut PyObject) -> PyResult {
    format_with(format, None, mapping)
}

pub(super) unsafe fn unicode___format__(string: *mut PyObject, spec: StrArg) -> PyResult {
    let mut writer = TextWriter::new();
    writer.0.overallocate = 0;
    _PyUnicode_FormatAdvancedWriter(&mut writer.0, string, *spec, 0, PyUnicode_GET_LENGTH(*spec)).check()?;
    writer.finish()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_FormatAdvancedWriter(
    writer: *mut _PyUnicodeWriter,
    string: *mut PyObject,
    source: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> c_int {
    if start == end && PyUnicode_CheckExact(string) {
        return _PyUnicodeWriter_WriteStr(writer, string);
    }
    c_result(|| {
        if start == end {
            return _PyUnicodeWriter_WriteStr(writer, *PyObject_Str(string).owned()?).status();
        }
        let spec = parse_format_spec(source, start, end, b's', Align::Left)?;
        if !spec.kind.is(b's') {
            return Err(unknown_presentation_type(spec.kind, string));
        }
        let refused = [
            (spec.sign.is_some(), "Sign"),
            (spec.alternate, "Alternate form (#)"),
            (spec.align == Align::AfterSign, "'=' alignment"),
        ];
        if let Some((_, feature)) = refused.iter().find(|(used, _)| *used) {
            return raise!(PyExc_ValueError, "{feature} not allowed in string format specifier");
        }
        let length = ready_units(string)?.len().min(spec.precision.unwrap_or(usize::MAX));
        let (before, after) = spec.padding(length);
        write_fill(writer, spec.fill, before)?;
        _PyUnicodeWriter_WriteSubstring(writer, string, 0, length as Py_ssize_t).check()?;
        write_fill(writer, spec.fill, after)
    })
}
