//! `__format__` for ints, floats and complex numbers (Python/formatter_unicode.c).

use crate::algo::float_text::{self, Style};
use crate::algo::format_spec::{Align, FormatSpec, Punctuation, ShownKind};
use crate::python::*;

type Writer = *mut _PyUnicodeWriter;
type AdvancedFormatter = unsafe extern "C" fn(Writer, *mut PyObject, *mut PyObject, Py_ssize_t, Py_ssize_t) -> c_int;

/// Parses the characters `start..end` of a `str`.
pub unsafe fn parse_format_spec(
    spec: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
    default_kind: u8,
    default_align: Align,
) -> PyResult<FormatSpec> {
    let decimal = |code| match code {
        ..0x80 => char::from(code as u8).to_digit(10),
        _ => _PyUnicode_ToDecimalDigit(code).try_into().ok(),
    };
    let span = start as usize..end as usize;
    with_units!(units(spec), |text| FormatSpec::parse(&text[span], default_kind, default_align, decimal))
        .map_err(|error| raise!(PyExc_ValueError, "{error}"))
}

#[cold]
pub unsafe fn unknown_presentation_type(kind: u32, object: *mut PyObject) -> Raised {
    raise!(
        PyExc_ValueError,
        "Unknown format code '{}' for object of type '{:.200}'",
        ShownKind(kind),
        type_name(object)
    )
}

#[inline]
pub(crate) unsafe fn write_ascii(writer: Writer, text: &str) -> PyResult<()> {
    if text.is_empty() {
        return Ok(());
    }
    _PyUnicodeWriter_WriteASCIIString(writer, text.as_ptr().cast(), text.len() as Py_ssize_t).status()
}

/// The body of a `__format__` method.
pub(crate) unsafe fn format_with(formatter: AdvancedFormatter, object: *mut PyObject, spec: StrArg) -> PyResult {
    let mut writer = TextWriter::new();
    writer.0.overallocate = 0;
    formatter(&mut writer.0, object, *spec, 0, PyUnicode_GET_LENGTH(*spec)).check()?;
    writer.finish()
}

/// Groups the digits of an unsigned `number`, in the locale's way for the type `n`.
unsafe fn punctuate(spec: &FormatSpec, number: &str, integer_length: usize, head_length: usize) -> PyResult<String> {
    if spec.kind != u32::from(b'n') {
        return Ok(spec.punctuate(number, integer_length, head_length, &spec.punctuation())?);
    }
    let (mut point, mut separator, mut groups) = (None::<Owned>, None::<Owned>, null());
    _Py_GetLocaleconvNumeric((&raw mut point).cast(), (&raw mut separator).cast(), &mut groups).check()?;
    let locale = Punctuation {
        decimal_point: utf8_str(point.as_raw())?,
        separator: utf8_str(separator.as_raw())?,
        groups: CStr::from_ptr(groups).to_bytes(),
    };
    Ok(spec.punctuate(number, integer_length, head_length, &locale)?)
}

/// Writes the ASCII `head` (a sign and a prefix) and `body`, padded to the width.
unsafe fn write_padded(writer: Writer, spec: &FormatSpec, head: [&str; 2], body: &str) -> PyResult<()> {
    let wide = if body.is_ascii() { None } else { Some(new_str(body)?) };
    let length = head[0].len() + head[1].len() + if wide.is_some() { body.chars().count() } else { body.len() };
    let (before, after) = spec.padding(length);
    if length > body.len() || before + after > 0 {
        // One allocation for all the pieces.
        let widest = if before + after > 0 { spec.fill.max(0x7f) } else { 0x7f };
        _PyUnicodeWriter_PrepareInternal(writer, (before + length + after) as Py_ssize_t, widest).check()?;
    }
    let (outside, inside) = if spec.align == Align::AfterSign { (0, before) } else { (before, 0) };
    write_fill(writer, spec.fill, outside)?;
    head.iter().try_for_each(|part| write_ascii(writer, part))?;
    write_fill(writer, spec.fill, inside)?;
    match wide {
        Some(body) => _PyUnicodeWriter_WriteStr(writer, *body).status()?,
        None => write_ascii(writer, body)?,
    }
    write_fill(writer, spec.fill, after)
}

/// The sign that `spec` shows for a number, and the number without its own.
fn take_sign<'a>(spec: &FormatSpec, number: &'a str) -> (&'static str, &'a str) {
    let unsigned = number.strip_prefix('-');
    (spec.sign_text(unsigned.is_some()), unsigned.unwrap_or(number))
}

fn integer_length(unsigned: &str) -> usize {
    unsigned.bytes().take_while(u8::is_ascii_digit).count()
}

/// Writes a signed ASCII number. Only an int has a `prefix`, and all its characters are digits.
unsafe fn write_number(writer: Writer, spec: &FormatSpec, number: &str, prefix: Option<&str>) -> PyResult<()> {
    let (sign, unsigned) = take_sign(spec, number);
    let head = [sign, prefix.unwrap_or("")];
    if spec.separator.is_none() && spec.kind != u32::from(b'n') {
        return write_padded(writer, spec, head, unsigned);
    }
    let whole = if prefix.is_some() { unsigned.len() } else { integer_length(unsigned) };
    write_padded(writer, spec, head, &punctuate(spec, unsigned, whole, head[0].len() + head[1].len())?)
}

unsafe fn format_character(writer: Writer, spec: &FormatSpec, long: *mut PyObject) -> PyResult<()> {
    if spec.sign.is_some() {
        return raise!(PyExc_ValueError, "Sign not allowed with integer format specifier 'c'");
    } else if spec.alternate {
        return raise!(PyExc_ValueError, "Alternate form (#) not allowed with integer format specifier 'c'");
    }
    let code @ 0..=0x10_ffff = PyLong_AsLong(long).or_raised()? else {
        return raise!(PyExc_OverflowError, "%c arg not in range(0x110000)");
    };
    let (before, after) = spec.padding(1);
    write_fill(writer, spec.fill, before)?;
    write_fill(writer, code as u32, 1)?;
    write_fill(writer, spec.fill, after)
}

unsafe fn format_long_internal(writer: Writer, spec: &FormatSpec, long: *mut PyObject) -> PyResult<()> {
    if spec.precision.is_some() {
        return raise!(PyExc_ValueError, "Precision not allowed in integer format specifier");
    }
    let base = match spec.kind as u8 {
        b'c' => return format_character(writer, spec, long),
        b'b' => 2,
        b'o' => 8,
        b'x' | b'X' => 16,
        _ => 10,
    };
    with_long_text(long, base, false, |text| match spec.kind as u8 {
        b'X' => write_number(writer, spec, &text.to_ascii_uppercase(), Some(if spec.alternate { "0X" } else { "" })),
        _ => write_number(writer, spec, text, Some(if spec.alternate { radix_prefix(base) } else { "" })),
    })
}

/// The signed ASCII text of a float or of one part of a complex number.
unsafe fn real_text(spec: &FormatSpec, value: f64, add_dot_zero: bool) -> PyResult<String> {
    if spec.precision.is_some_and(|precision| precision > c_int::MAX as usize) {
        return raise!(PyExc_ValueError, "precision too big");
    }
    let code = match spec.kind as u8 {
        0 if spec.precision.is_none() => b'r',
        0 | b'n' => b'g',
        b'%' => b'f',
        code => code,
    };
    let style = Style { always_sign: false, add_dot_zero, alternate: spec.alternate };
    Ok(float_text::format(value, code, spec.precision.unwrap_or(6), style)?)
}

unsafe fn format_float_internal(writer: Writer, spec: &FormatSpec, value: f64) -> PyResult<()> {
    let text = match spec.kind as u8 {
        b'%' => real_text(spec, value * 100.0, false)? + "%",
        kind => real_text(spec, value, kind == 0)?,
    };
    write_number(writer, spec, &text, None)
}

unsafe fn format_complex_internal(writer: Writer, spec: &FormatSpec, value: Py_complex) -> PyResult<()> {
    if spec.fill == u32::from(b'0') {
        return raise!(PyExc_ValueError, "Zero padding is not allowed in complex format specifier");
    } else if spec.align == Align::AfterSign {
        return raise!(PyExc_ValueError, "'=' alignment flag is not allowed in complex format specifier");
    }
    let part = |value, sign| -> PyResult<String> {
        let text = real_text(spec, value, false)?;
        let (sign, unsigned) = take_sign(&FormatSpec { sign, ..*spec }, &text);
        Ok(sign.to_owned() + &punctuate(spec, unsigned, integer_length(unsigned), 0)?)
    };
    let body = if spec.kind == 0 && value.real.to_bits() == 0 {
        part(value.imag, spec.sign)? + "j"
    } else {
        let (open, close) = if spec.kind == 0 { ("(", ")") } else { ("", "") };
        format!("{open}{}{}j{close}", part(value.real, spec.sign)?, part(value.imag, Some(b'+'))?)
    };
    write_padded(writer, spec, ["", ""], &body)
}

/// An empty specification means `str(object)`.
unsafe fn format_obj(writer: Writer, object: *mut PyObject) -> c_int {
    c_result(|| _PyUnicodeWriter_WriteStr(writer, *PyObject_Str(object).owned()?).status())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FormatAdvancedWriter(
    writer: Writer,
    long: *mut PyObject,
    spec: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> c_int {
    if start == end {
        return if PyLong_CheckExact(long) {
            _PyLong_FormatWriter(writer, long, 10, 0)
        } else {
            format_obj(writer, long)
        };
    }
    c_result(|| {
        let spec = parse_format_spec(spec, start, end, b'd', Align::Right)?;
        match u8::try_from(spec.kind) {
            Ok(b'b' | b'c' | b'd' | b'o' | b'x' | b'X' | b'n') => format_long_internal(writer, &spec, long),
            Ok(b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%') => {
                format_float_internal(writer, &spec, PyFloat_AS_DOUBLE(*PyNumber_Float(long).owned()?))
            }
            _ => Err(unknown_presentation_type(spec.kind, long)),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFloat_FormatAdvancedWriter(
    writer: Writer,
    float: *mut PyObject,
    spec: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> c_int {
    if start == end {
        return format_obj(writer, float);
    }
    c_result(|| {
        let spec = parse_format_spec(spec, start, end, 0, Align::Right)?;
        match u8::try_from(spec.kind) {
            Ok(0 | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'n' | b'%') => {
                format_float_internal(writer, &spec, PyFloat_AsDouble(float).or_raised()?)
            }
            _ => Err(unknown_presentation_type(spec.kind, float)),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyComplex_FormatAdvancedWriter(
    writer: Writer,
    complex: *mut PyObject,
    spec: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
) -> c_int {
    if start == end {
        return format_obj(writer, complex);
    }
    c_result(|| {
        let spec = parse_format_spec(spec, start, end, 0, Align::Right)?;
        match u8::try_from(spec.kind) {
            Ok(0 | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'n') => {
                format_complex_internal(writer, &spec, (*complex.cast::<PyComplexObject>()).cval)
            }
            _ => Err(unknown_presentation_type(spec.kind, complex)),
        }
    })
}
