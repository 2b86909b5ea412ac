//! `str`: formatting with `%` (Objects/unicodeobject.c).

use super::{ensure_unicode, length_of};
use crate::algo::text::percent::Directive;
use crate::algo::text::{Unit, position};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Format(format: *mut PyObject, operand: *mut PyObject) -> *mut PyObject {
    if format.is_null() || operand.is_null() {
        return bad_internal_call();
    }
    if PyUnicode_CheckExact(operand) && PyUnicode_CheckExact(format) && super::compact_ascii(format) == Some(b"%s") {
        return Py_NewRef(operand);
    }
    c_result(|| with_units!(ensure_unicode(format)?, |text| interpolate(format, text, operand)))
}

unsafe fn interpolate<T: Unit>(format: *mut PyObject, text: &[T], operand: *mut PyObject) -> PyResult {
    let mut operands = PercentOperands::new(operand, "string", |key| str_slice(format, key));
    let mut writer = formatting_writer(text.len() + room_for_long_operands(operand));
    let mut at = 0;
    while let Some(percent) = position(&text[at..], |unit| unit.is(b'%')).map(|distance| at + distance) {
        if text.get(percent + 1).is_some_and(|unit| unit.is(b'%')) {
            writer.push_slice(format, at..percent + 1)?;
            at = percent + 2;
            continue;
        }
        writer.push_slice(format, at..percent)?;
        let directive = Directive::parse(text, percent + 1, &mut operands)?;
        at = directive.end;
        writer.0.overallocate = (at < text.len()).into();
        if percent == 0 && at == text.len() {
            // A lone directive gets just the room that it needs, which saves trimming it.
            writer.0.min_length = directive.width as Py_ssize_t;
        }
        unicode_format_arg(&mut writer, &directive, operands.next()?)?;
    }
    writer.0.overallocate = 0;
    writer.push_slice(format, at..text.len())?;
    operands.finish()?;
    writer.finish()
}

/// A guess, which saves growing the result step by step.
#[inline(always)]
unsafe fn room_for_long_operands(operand: *mut PyObject) -> usize {
    let operands = if PyTuple_CheckExact(operand) { tuple_items(operand) } else { &[] };
    let lengths = operands.iter().filter(|&&item| PyUnicode_CheckExact(item)).map(|&item| length_of(item));
    lengths.filter(|length| (32..1 << 16).contains(length)).sum()
}

/// A writer with room for a format of this length and a few values.
#[inline]
pub(super) unsafe fn formatting_writer(format_length: usize) -> TextWriter {
    let mut writer = TextWriter::new();
    writer.0.min_length = format_length as Py_ssize_t + 48;
    writer
}

#[inline(always)]
unsafe fn unicode_format_arg(writer: &mut TextWriter, directive: &Directive, value: *mut PyObject) -> PyResult<()> {
    let is_plain = directive.is_plain();
    match directive.conversion.saturate() {
        b's' if is_plain && PyUnicode_CheckExact(value) => writer.push_str(value),
        b's' if PyUnicode_CheckExact(value) => write_text(writer, directive, Owned::new_ref(value)),
        b's' | b'r' | b'd' | b'i' if is_plain && PyLong_CheckExact(value) => {
            _PyLong_FormatWriter(&mut writer.0, value, 10, 0).status()
        }
        _ => convert_and_write(writer, directive, value),
    }
}

#[inline(never)]
unsafe fn convert_and_write(writer: &mut TextWriter, directive: &Directive, value: *mut PyObject) -> PyResult<()> {
    match directive.conversion.saturate() {
        b'x' if directive.is_plain() && PyLong_CheckExact(value) => {
            _PyLong_FormatWriter(&mut writer.0, value, 16, directive.alternate.into()).status()
        }
        b's' => write_text(writer, directive, PyObject_Str(value).owned()?),
        b'r' => write_text(writer, directive, PyObject_Repr(value).owned()?),
        b'a' => write_text(writer, directive, PyObject_ASCII(value).owned()?),
        b'c' if directive.is_plain() => writer.push_str(*unicode_char(formatchar(value)?)?),
        b'c' => write_text(writer, &Directive { precision: None, ..*directive }, unicode_char(formatchar(value)?)?),
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => write_number(writer, directive, percent_integer(value, directive)?),
        b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => write_number(writer, directive, percent_float(value, directive)?),
        other => {
            let shown = if (31..=126).contains(&other) { char::from(other) } else { '?' };
            let (code, index) = (directive.conversion, directive.end - 1);
            raise!(PyExc_ValueError, "unsupported format character '{shown}' ({code:#x}) at index {index}")
        }
    }
}

#[inline(never)]
unsafe fn write_text(writer: &mut TextWriter, directive: &Directive, string: Owned) -> PyResult<()> {
    let length = ready_units(*string)?.len().min(directive.precision.unwrap_or(usize::MAX));
    let layout = directive.text_layout(length);
    writer.push_fill(b' '.into(), layout.spaces_before)?;
    writer.push_slice(*string, 0..length)?;
    writer.push_fill(b' '.into(), layout.spaces_after)
}

unsafe fn write_number(writer: &mut TextWriter, directive: &Directive, number: Owned) -> PyResult<()> {
    let layout = directive.number_layout(super::raw_bytes(*number));
    writer.push_fill(b' '.into(), layout.spaces_before)?;
    if let Some(sign) = layout.sign {
        writer.push_char(sign.into())?;
    }
    writer.push_slice(*number, layout.prefix.clone())?;
    writer.push_fill(b'0'.into(), layout.zeros)?;
    writer.push_slice(*number, layout.prefix.end..length_of(*number))?;
    writer.push_fill(b' '.into(), layout.spaces_after)
}

unsafe fn formatchar(value: *mut PyObject) -> PyResult<Py_UCS4> {
    let code = match PyUnicode_Check(value) {
        true => Some(ready_units(value)?).filter(|text| text.len() == 1).map(|text| text.at(0).into()),
        false if PyLong_CheckExact(value) => PyLong_AsLong(value).or_raised().ok(),
        false => PyNumber_Index(value).owned().and_then(|index| PyLong_AsLong(*index).or_raised()).ok(),
    };
    match code.map(Py_UCS4::try_from) {
        Some(Ok(ch @ 0..=MAX_CODE_POINT)) => Ok(ch),
        Some(_) => raise!(PyExc_OverflowError, "%c arg not in range(0x110000)"),
        None => raise!(PyExc_TypeError, "%c requires int or char"),
    }
}
