//! Operators on floats (Objects/floatobject.c).

use std::cmp::Ordering;

use crate::algo::real::{floored_quotient, floored_remainder};
use crate::python::*;

/// The value of a float or an int; `None` for anything else.
#[inline(always)]
pub(crate) unsafe fn convert_to_double(number: *mut PyObject) -> PyResult<Option<f64>> {
    if PyFloat_CheckExact(number) {
        Ok(Some(PyFloat_AS_DOUBLE(number)))
    } else if PyLong_Check(number) {
        long_float(number).map(Some)
    } else {
        Ok(PyFloat_Check(number).then(|| PyFloat_AS_DOUBLE(number)))
    }
}

/// Applies `operation` if both operands are real numbers, and otherwise declines.
#[inline(always)]
unsafe fn with_doubles<R: Returned>(a: *mut PyObject, b: *mut PyObject, operation: impl Fn(f64, f64) -> R) -> PyResult {
    if let Some(x) = convert_to_double(a)?
        && let Some(y) = convert_to_double(b)?
    {
        return operation(x, y).returned();
    }
    Ok(Owned::not_implemented())
}

#[inline(always)]
unsafe fn nonzero(divisor: f64, complaint: &str) -> PyResult<f64> {
    if divisor == 0.0 { raise!(PyExc_ZeroDivisionError, "{complaint}") } else { Ok(divisor) }
}

unsafe fn float_add(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| x + y)
}

unsafe fn float_sub(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| x - y)
}

unsafe fn float_mul(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| x * y)
}

unsafe fn float_div(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| nonzero(y, "float division by zero").map(|y| x / y))
}

unsafe fn float_rem(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| nonzero(y, "float modulo").map(|y| floored_remainder(x, y)))
}

unsafe fn float_floor_div(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| nonzero(y, "float divmod()").map(|y| floored_quotient(x, y)))
}

unsafe fn float_divmod(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    with_doubles(a, b, |x, y| nonzero(y, "float divmod()").map(|y| (floored_quotient(x, y), floored_remainder(x, y))))
}

pub unsafe fn float_pow(a: *mut PyObject, b: *mut PyObject, modulus: *mut PyObject) -> PyResult {
    if modulus != Py_None() {
        return raise!(PyExc_TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
    }
    with_doubles(a, b, |base, exponent| {
        let power = base.powf(exponent);
        // C and Python agree on everything but a result that stops being finite.
        if power.is_finite() || !base.is_finite() || !exponent.is_finite() {
            power.into_py()
        } else if base == 0.0 {
            raise!(PyExc_ZeroDivisionError, "0.0 cannot be raised to a negative power")
        } else if power.is_nan() {
            complex_pow(a, b, modulus)
        } else {
            set_last_errno(libc::ERANGE);
            PyErr_SetFromErrno(PyExc_OverflowError).owned()
        }
    })
}

/// Compares exactly, where converting the int might round it.
unsafe fn compare_with_int(value: f64, long: *mut PyObject) -> PyResult<Option<Ordering>> {
    const EXACT_BITS: usize = f64::MANTISSA_DIGITS as usize;
    if _PyLong_NumBits(long) <= EXACT_BITS {
        Ok(value.partial_cmp(&long_float(long)?))
    } else if !value.is_finite() {
        Ok(value.partial_cmp(&0.0))
    } else {
        // Any fraction lost here belongs to a float far smaller than the int.
        Ok(Some(long_compare(*PyLong_FromDouble(value).owned()?, long)))
    }
}

pub(crate) unsafe fn float_richcompare(float: *mut PyObject, other: *mut PyObject, op: c_int) -> PyResult {
    let value = PyFloat_AS_DOUBLE(float);
    if PyLong_Check(other) {
        compare_with_int(value, other)?.map_or(op == Py_NE, |order| compare_values(order as i8, 0, op)).into_py()
    } else if PyFloat_Check(other) {
        compare_values(value, PyFloat_AS_DOUBLE(other), op).into_py()
    } else {
        Ok(Owned::not_implemented())
    }
}

/// The float itself, or a plain copy if it is of a subclass.
pub(crate) unsafe fn float_float(float: *mut PyObject) -> PyResult {
    if PyFloat_CheckExact(float) { Ok(Owned::new_ref(float)) } else { PyFloat_AS_DOUBLE(float).into_py() }
}

pub(super) unsafe fn float___trunc__(float: *mut PyObject) -> *mut PyObject {
    PyLong_FromDouble(PyFloat_AS_DOUBLE(float))
}

pub(super) const FLOAT_AS_NUMBER: *mut PyNumberMethods = static_table!(PyNumberMethods {
    nb_add: binaryfunc!(float_add),
    nb_subtract: binaryfunc!(float_sub),
    nb_multiply: binaryfunc!(float_mul),
    nb_remainder: binaryfunc!(float_rem),
    nb_divmod: binaryfunc!(float_divmod),
    nb_power: ternaryfunc!(float_pow),
    nb_negative: unaryfunc!(|float: *mut PyObject| -PyFloat_AS_DOUBLE(float)),
    nb_positive: unaryfunc!(float_float),
    nb_absolute: unaryfunc!(|float: *mut PyObject| PyFloat_AS_DOUBLE(float).abs()),
    nb_bool: inquiry!(|float: *mut PyObject| PyFloat_AS_DOUBLE(float) != 0.0),
    nb_int: unaryfunc!(float___trunc__),
    nb_float: unaryfunc!(float_float),
    nb_floor_divide: binaryfunc!(float_floor_div),
    nb_true_divide: binaryfunc!(float_div),
});
