//! `sys.int_info` and `sys.float_info` (Objects/longobject.c, floatobject.c).

use crate::python::*;

/// A new record of a static struct sequence type, which is readied on first use.
macro_rules! info_record {
    ($name:literal, $doc:literal, $($field:literal = $value:expr, $about:literal;)*) => {{
        static mut TYPE: PyTypeObject = PyTypeObject::ZEROED;
        c_result(|| {
            ready_record_type!(TYPE, $name, $doc, [$($field),*].len(); $($field $about),*)?;
            record_from(&raw mut TYPE, [$($value.into_py()),*])
        })
    }};
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_GetInfo() -> *mut PyObject {
    info_record! {
        "sys.int_info", "How ints are stored.",
        "bits_per_digit" = PyLong_SHIFT, "The bits that one digit holds.";
        "sizeof_digit" = size_of::<digit>(), "The bytes that one digit takes.";
        "default_max_str_digits" = _PY_LONG_DEFAULT_MAX_STR_DIGITS, "The usual limit on digits in text.";
        "str_digits_check_threshold" = _PY_LONG_MAX_STR_DIGITS_THRESHOLD, "The least such limit that may be set.";
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFloat_GetInfo() -> *mut PyObject {
    info_record! {
        "sys.float_info", "The range and precision of floats.",
        "max" = f64::MAX, "The largest finite float.";
        "max_exp" = f64::MAX_EXP, "The largest e for which radix**(e-1) is finite.";
        "max_10_exp" = f64::MAX_10_EXP, "The largest e for which 10**e is finite.";
        "min" = f64::MIN_POSITIVE, "The smallest positive normal float.";
        "min_exp" = f64::MIN_EXP, "The smallest e for which radix**(e-1) is normal.";
        "min_10_exp" = f64::MIN_10_EXP, "The smallest e for which 10**e is normal.";
        "dig" = f64::DIGITS, "The decimal digits that always survive a round trip.";
        "mant_dig" = f64::MANTISSA_DIGITS, "The binary digits of the mantissa.";
        "epsilon" = f64::EPSILON, "The gap between 1 and the next float.";
        "radix" = f64::RADIX, "The base of the exponent.";
        "rounds" = 1, "The rounding mode: 1 is to the nearest.";
    }
}
