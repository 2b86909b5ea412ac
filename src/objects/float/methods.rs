//! `float`: its constructor, methods and type object (Objects/floatobject.c).

use super::arithmetic::{FLOAT_AS_NUMBER, float___trunc__};
use super::float_dealloc;
use super::pack::{float___getformat__, float___set_format__};
use crate::algo::float_bits::decompose;
use crate::algo::float_text::{self, Style};
use crate::python::*;

unsafe fn float_new(ty: *mut PyTypeObject, x: Option<*mut PyObject>) -> PyResult {
    let float = match x {
        None => 0.0.into_py()?,
        Some(string) if PyUnicode_CheckExact(string) => PyFloat_FromString(string).owned()?,
        Some(number) => PyNumber_Float(number).owned()?,
    };
    if ty == &raw mut PyFloat_Type {
        return Ok(float);
    }
    let instance = new_instance(ty)?;
    (*instance.cast::<PyFloatObject>()).ob_fval = PyFloat_AS_DOUBLE(*float);
    Ok(instance)
}

unsafe fn float_repr(float: *mut PyObject) -> PyResult {
    // Where Python uses no exponent, `ryu` writes the very same text.
    if (1e-4..1e16).contains(&PyFloat_AS_DOUBLE(float).abs()) {
        return str_from_ascii(ryu::Buffer::new().format_finite(PyFloat_AS_DOUBLE(float)).as_bytes());
    }
    let style = Style { add_dot_zero: true, ..Style::default() };
    str_from_ascii(float_text::format(PyFloat_AS_DOUBLE(float), b'r', 0, style)?.as_bytes())
}

unsafe fn float_hash(float: *mut PyObject) -> Py_hash_t {
    _Py_HashDouble(PyFloat_AS_DOUBLE(float))
}

unsafe fn float_is_integer(float: *mut PyObject) -> bool {
    PyFloat_AS_DOUBLE(float).fract() == 0.0
}

pub unsafe fn float___round__(float: *mut PyObject, places: Option<*mut PyObject>) -> PyResult {
    let value = PyFloat_AS_DOUBLE(float);
    let Some(places) = places else { return PyLong_FromDouble(value.round_ties_even()).owned() };
    let places = PyNumber_AsSsize_t(places, null_mut()).or_raised()?;
    if !value.is_finite() {
        return value.into_py();
    }
    match float_text::round(value, places) {
        rounded if rounded.is_finite() => rounded.into_py(),
        _ => raise!(PyExc_OverflowError, "rounded value too large to represent"),
    }
}

unsafe fn float_as_integer_ratio(float: *mut PyObject) -> PyResult<(Owned, Owned)> {
    let value = PyFloat_AS_DOUBLE(float);
    if value.is_infinite() {
        return raise!(PyExc_OverflowError, "cannot convert Infinity to integer ratio");
    } else if value.is_nan() {
        return raise!(PyExc_ValueError, "cannot convert NaN to integer ratio");
    } else if value.fract() == 0.0 {
        return Ok((PyLong_FromDouble(value).owned()?, 1.into_py()?));
    }
    let (mantissa, exponent) = decompose(value);
    let common_twos = i64::from(mantissa.trailing_zeros());
    let numerator = (mantissa as i64 >> common_twos) * value.signum() as i64;
    Ok((numerator.into_py()?, long_lshift(_PyLong_One, *(-exponent - common_twos).into_py()?)?))
}

unsafe fn float_hex(float: *mut PyObject) -> PyResult {
    let value = PyFloat_AS_DOUBLE(float);
    if value.is_finite() { float_text::to_hex(value).into_py() } else { float_repr(float) }
}

unsafe fn float_fromhex(ty: *mut PyTypeObject, string: *mut PyObject) -> PyResult {
    let text = trim_c_spaces(utf8_str(string)?.as_bytes());
    let float = match (float_text::parse_special(text), float_text::parse_hex(text)) {
        (Some((special, length)), _) if length == text.len() => special.into_py()?,
        (_, Some(value)) if value.is_finite() => value.into_py()?,
        (_, Some(_)) => return raise!(PyExc_OverflowError, "hexadecimal value too large to represent as a float"),
        (_, None) => return raise!(PyExc_ValueError, "invalid hexadecimal floating-point string"),
    };
    if ty == &raw mut PyFloat_Type { Ok(float) } else { call(ty.cast(), &[*float]) }
}

unsafe fn float___getnewargs__(float: *mut PyObject) -> (f64,) {
    (PyFloat_AS_DOUBLE(float),)
}

unsafe fn float___format__(float: *mut PyObject, spec: StrArg) -> PyResult {
    format_with(_PyFloat_FormatAdvancedWriter, float, spec)
}

fn float_getimag(_: *mut PyObject) -> f64 {
    0.0
}

const FLOAT_METHODS: *mut PyMethodDef = methods![
    float_float: "conjugate($self, /)", "Return the complex conjugate, which for a float is itself.";
    float___trunc__: "__trunc__($self, /)", "Return the int part, dropping the fraction.";
    float___round__: "__round__($self, ndigits=None, /)", "Round to ndigits decimals, or to an int; ties go to even.";
    float_as_integer_ratio: "as_integer_ratio($self, /)",
        "Return the exact numerator and denominator.\n\n>>> (0.75).as_integer_ratio()\n(3, 4)";
    float_fromhex: "fromhex($type, string, /)",
        "Return the float that hexadecimal text spells.\n\n>>> float.fromhex('0x1.8p1')\n3.0";
    float_hex: "hex($self, /)",
        "Return the exact value as hexadecimal text.\n\n>>> (3.0).hex()\n'0x1.8000000000000p+1'";
    float_is_integer: "is_integer($self, /)", "Return whether the float is a whole number.";
    float___getnewargs__: "__getnewargs__($self, /)", "Return the arguments that rebuild this float.";
    float___getformat__: "__getformat__($type, typestr, /)", "Return how a C 'double' or 'float' is stored.";
    float___set_format__: "__set_format__($type, typestr, fmt, /)", "Override the detected format; meant for tests.";
    float___format__: "__format__($self, format_spec, /)", "Format the float as format_spec says.";
];

#[unsafe(no_mangle)]
pub static mut PyFloat_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(float_dealloc),
    tp_repr: reprfunc!(float_repr),
    tp_as_number: FLOAT_AS_NUMBER,
    tp_hash: hashfunc!(float_hash),
    tp_str: reprfunc!(float_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(BASETYPE),
    tp_doc: c"float(x=0, /)\n--\n\nA double-precision number, from a number or text.".as_ptr(),
    tp_richcompare: richcmpfunc!(float_richcompare),
    tp_methods: FLOAT_METHODS,
    tp_getset: getsets![
        "real" => float_float, "The real part: the float itself.";
        "imag" => float_getimag, "The imaginary part: 0.0.";
    ],
    tp_new: newfunc!(float_new: "float(x=0, /)", exact PyFloat_Type),
    ..PyTypeObject::new::<PyFloatObject>(c"float")
};
