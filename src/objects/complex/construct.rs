//! Making a `complex` from numbers and from text (Objects/complexobject.c).

use super::cval;
use crate::algo::float_text::{parse_prefix, split_sign};
use crate::python::*;

unsafe fn try_complex_special_method(number: *mut PyObject) -> PyResult<Option<Owned>> {
    if PyFloat_CheckExact(number) || PyLong_CheckExact(number) {
        return Ok(None);
    }
    let Some(method) = lookup_special(number, id!("__complex__"))? else { return Ok(None) };
    match call(*method, &[])? {
        exact if PyComplex_CheckExact(*exact) => Ok(Some(exact)),
        other => check_conversion("__complex__", other, &raw mut PyComplex_Type).map(Some),
    }
}

/// On failure the real part is -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyComplex_AsCComplex(number: *mut PyObject) -> Py_complex {
    if PyComplex_Check(number) {
        return cval(number);
    }
    match try_complex_special_method(number) {
        Ok(Some(complex)) => cval(*complex),
        Ok(None) => Py_complex { real: PyFloat_AsDouble(number), imag: 0.0 },
        Err(Raised) => Py_complex { real: -1.0, imag: 0.0 },
    }
}

/// Reads all of `text` as an imaginary part, in which a bare `j` counts as `1j`.
fn parse_imaginary(text: &[u8]) -> Option<f64> {
    let [number @ .., b'j' | b'J'] = text else { return None };
    match split_sign(number) {
        (negative, []) => Some(if negative { -1.0 } else { 1.0 }),
        _ => parse_prefix(number).filter(|&(_, length)| length == number.len()).map(|(value, _)| value),
    }
}

fn parse_complex(text: &[u8]) -> Option<Py_complex> {
    let text = match trim_c_spaces(text) {
        [b'(', inner @ .., b')'] => trim_c_spaces(inner),
        bare => bare,
    };
    let (real, imag) = match parse_prefix(text).map(|(value, length)| (value, &text[length..])) {
        Some((real, [])) => (real, 0.0),
        Some((real, signed @ [b'+' | b'-', ..])) => (real, parse_imaginary(signed)?),
        _ => (0.0, parse_imaginary(text)?),
    };
    Some(Py_complex { real, imag })
}

unsafe fn from_string(string: *mut PyObject) -> PyResult<Py_complex> {
    let ascii = _PyUnicode_TransformDecimalAndSpaceToASCII(string).owned()?;
    let text = without_underscores(utf8_str(*ascii)?.as_bytes(), "complex", string)?;
    parse_complex(&text).ok_or_else(|| raise!(PyExc_ValueError, "complex() arg is a malformed string"))
}

/// `first + second * 1j`, leaving out the parts that real arguments lack so that zeros keep their signs.
unsafe fn from_numbers(first: *mut PyObject, second: Option<*mut PyObject>) -> PyResult<Py_complex> {
    let converted = try_complex_special_method(first)?;
    let first = converted.as_deref().copied().unwrap_or(first);
    let is_number = |object| type_slot!(Py_TYPE::<PyObject>(object), tp_as_number.nb_float).is_some();
    if !is_number(first) {
        let found = type_name(first);
        return raise!(PyExc_TypeError, "complex() first argument must be a string or a number, not '{found:.200}'");
    } else if let Some(second) = second.filter(|&second| !is_number(second)) {
        return raise!(PyExc_TypeError, "complex() second argument must be a number, not '{:.200}'", type_name(second));
    }
    let parts = |number| match PyComplex_Check(number) {
        true => Ok((cval(number).real, Some(cval(number).imag))),
        false => PyNumber_Float(number).owned().map(|float| (PyFloat_AS_DOUBLE(*float), None)),
    };
    let (a, b) = parts(first)?;
    let Some((c, d)) = second.map(parts).transpose()? else {
        return Ok(Py_complex { real: a, imag: b.unwrap_or(0.0) });
    };
    Ok(Py_complex { real: d.map_or(a, |d| a - d), imag: b.map_or(c, |b| c + b) })
}

pub(super) unsafe fn complex_new(
    ty: *mut PyTypeObject,
    real: Option<*mut PyObject>,
    imag: Option<*mut PyObject>,
) -> PyResult {
    let real = real.unwrap_or(_PyLong_Zero);
    let value = match imag {
        None if PyComplex_CheckExact(real) && ty == &raw mut PyComplex_Type => return Ok(Owned::new_ref(real)),
        None if PyUnicode_Check(real) => from_string(real)?,
        Some(_) if PyUnicode_Check(real) => {
            return raise!(PyExc_TypeError, "complex() can't take second arg if first is a string");
        }
        Some(imag) if PyUnicode_Check(imag) => {
            return raise!(PyExc_TypeError, "complex() second arg can't be a string");
        }
        _ => from_numbers(real, imag)?,
    };
    let instance = new_instance(ty)?;
    (*instance.cast::<PyComplexObject>()).cval = value;
    Ok(instance)
}
