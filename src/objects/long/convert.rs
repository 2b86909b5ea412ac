//! Ints to and from C's integers, doubles and byte arrays (Objects/longobject.c).

use super::NewLong;
use super::bitwise::shift_view_left;
use crate::algo::{digits, float_bits};
use crate::python::*;

macro_rules! from_c_integers {
    ($($name:ident: $ty:ty),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(value: $ty) -> *mut PyObject {
            match i64::try_from(value as i128) {
                Ok(value) => long_from_i64(value),
                Err(_) => super::long_from_word(false, value as u64),
            }
        }
    )*};
}
from_c_integers!(
    PyLong_FromLong: c_long, PyLong_FromUnsignedLong: c_ulong, PyLong_FromLongLong: c_longlong,
    PyLong_FromUnsignedLongLong: c_ulonglong, PyLong_FromSsize_t: Py_ssize_t, PyLong_FromSize_t: usize
);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_FromVoidPtr(pointer: *mut c_void) -> *mut PyObject {
    PyLong_FromSize_t(pointer as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_FromDouble(value: c_double) -> *mut PyObject {
    if value.abs() < i64::MAX as f64 {
        return long_from_i64(value as i64);
    } else if value.is_infinite() {
        return raise!(PyExc_OverflowError, "cannot convert float infinity to integer");
    } else if value.is_nan() {
        return raise!(PyExc_ValueError, "cannot convert float NaN to integer");
    }
    let ((mantissa, exponent), mut pair) = (float_bits::decompose(value), [0; 2]);
    digits::from_u128(&mut pair, mantissa.into());
    shift_view_left(LongView { negative: value < 0.0, digits: &pair }, exponent as usize).into_c()
}

/// Checks what `__int__`, `__index__`, `__float__` or `__complex__` returned, which is not exactly a `ty`.
#[cold]
pub unsafe fn check_conversion(method: &str, result: Owned, ty: *mut PyTypeObject) -> PyResult {
    let expected = CText((*ty).tp_name);
    let complaint = format!("{method} returned non-{expected} (type {:.200})", type_name(*result));
    if !PyObject_TypeCheck(*result, ty) {
        return raise!(PyExc_TypeError, "{complaint}");
    }
    warn(
        PyExc_DeprecationWarning,
        format_args!(
            "{complaint}.  The ability to return an instance of a strict subclass of {expected} is deprecated, \
             and may be removed in a future version of Python."
        ),
    )?;
    Ok(result)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FromNbInt(number: *mut PyObject) -> *mut PyLongObject {
    if PyLong_CheckExact(number) {
        return Py_NewRef(number).cast();
    }
    let Some(convert) = type_slot!(Py_TYPE(number), tp_as_number.nb_int) else {
        return raise!(PyExc_TypeError, "an integer is required (got type {:.200})", type_name(number));
    };
    let long: *mut PyObject = c_result(|| match convert(number).owned()? {
        exact if PyLong_CheckExact(*exact) => Ok(exact),
        other => check_conversion("__int__", other, &raw mut PyLong_Type),
    });
    long.cast()
}

/// Reads an int, or whatever else has `__int__`.
#[inline(always)]
unsafe fn coercing<T>(number: *mut PyObject, read: impl Fn(*mut PyObject) -> PyResult<T>) -> PyResult<T> {
    if number.is_null() {
        return bad_internal_call();
    }
    if PyLong_Check(number) { read(number) } else { read(*_PyLong_FromNbInt(number).owned()?) }
}

/// Reads an int and nothing else.
#[inline(always)]
unsafe fn strict<T>(number: *mut PyObject, read: impl Fn(*mut PyObject) -> PyResult<T>) -> PyResult<T> {
    if number.is_null() {
        return bad_internal_call();
    }
    if PyLong_Check(number) { read(number) } else { raise!(PyExc_TypeError, "an integer is required") }
}

macro_rules! to_c_integers {
    ($($name:ident: $ty:ty, $accept:ident, $too_large:literal $(, $negative:literal)?;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(number: *mut PyObject) -> $ty {
            $accept(number, |long| match long_value::<$ty>(long) {
                Some(value) => Ok(value),
                $(None if Py_SIZE(long) < 0 => raise!(PyExc_OverflowError, $negative),)?
                None => raise!(PyExc_OverflowError, $too_large),
            })
            .into_c()
        }
    )*};
}
to_c_integers! {
    PyLong_AsLong: c_long, coercing, "Python int too large to convert to C long";
    _PyLong_AsInt: c_int, coercing, "Python int too large to convert to C int";
    PyLong_AsLongLong: c_longlong, coercing, "int too big to convert";
    PyLong_AsSsize_t: Py_ssize_t, strict, "Python int too large to convert to C ssize_t";
    PyLong_AsSize_t: usize, strict, "Python int too large to convert to C size_t",
        "can't convert negative value to size_t";
    PyLong_AsUnsignedLong: c_ulong, strict, "Python int too large to convert to C unsigned long",
        "can't convert negative value to unsigned int";
    PyLong_AsUnsignedLongLong: c_ulonglong, strict, "int too big to convert", "can't convert negative int to unsigned";
}

/// On overflow, returns -1 without an exception and sets `*overflow` to the sign.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsLongAndOverflow(number: *mut PyObject, overflow: *mut c_int) -> c_long {
    *overflow = 0;
    let overflowed = |long| {
        *overflow = _PyLong_Sign(long);
        -1
    };
    coercing(number, |long| Ok(long_value::<c_long>(long).unwrap_or_else(|| overflowed(long)))).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsLongLongAndOverflow(number: *mut PyObject, overflow: *mut c_int) -> c_longlong {
    PyLong_AsLongAndOverflow(number, overflow)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsUnsignedLongMask(number: *mut PyObject) -> c_ulong {
    coercing(number, |long| Ok(LongView::of(long).low_bits())).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsUnsignedLongLongMask(number: *mut PyObject) -> c_ulonglong {
    PyLong_AsUnsignedLongMask(number)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsVoidPtr(number: *mut PyObject) -> *mut c_void {
    let negative = PyLong_Check(number) && Py_SIZE(number) < 0;
    let address = if negative { PyLong_AsLong(number) as c_ulong } else { PyLong_AsUnsignedLong(number) };
    address.or_raised().unwrap_or(0) as *mut c_void
}

#[inline]
pub unsafe fn long_float(long: *mut PyObject) -> PyResult<f64> {
    if let Some(value) = word_value(long) {
        return Ok(value as f64);
    }
    match digits::to_f64(LongView::of(long).digits) {
        f64::INFINITY => raise!(PyExc_OverflowError, "int too large to convert to float"),
        magnitude => Ok(magnitude.copysign(Py_SIZE(long) as f64)),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyLong_AsDouble(number: *mut PyObject) -> c_double {
    strict(number, |long| long_float(long)).into_c()
}

/// Like C's `frexp`, for an int of any size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_Frexp(long: *mut PyLongObject, exponent: *mut Py_ssize_t) -> c_double {
    let (mantissa, scale) = digits::leading_bits(LongView::of(long).digits);
    let (fraction, bits) = float_bits::frexp(mantissa as f64);
    *exponent = (scale + bits) as Py_ssize_t;
    fraction.copysign(Py_SIZE(long) as f64)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FromByteArray(
    start: *const u8,
    length: usize,
    little_endian: c_int,
    is_signed: c_int,
) -> *mut PyObject {
    let bytes = c_slice(start, length as Py_ssize_t);
    let rising = (0..length).map(|index| bytes[if little_endian != 0 { index } else { length - 1 - index }]);
    let negative = is_signed != 0 && rising.clone().next_back().is_some_and(|top| top >= 0x80);
    c_result(|| {
        if length <= 8 {
            let extension = -i128::from(negative);
            return long_from_i128(rising.rfold(extension, |value, byte| value << 8 | i128::from(byte)));
        }
        let mut long = NewLong::new((length * 8).div_ceil(PyLong_SHIFT as usize))?;
        digits::from_bytes(&mut long, bytes, little_endian != 0, negative);
        Ok(long.finish(negative))
    })
}

/// Writes the low bytes even when the int does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_AsByteArray(
    long: *mut PyLongObject,
    start: *mut u8,
    length: usize,
    little_endian: c_int,
    is_signed: c_int,
) -> c_int {
    let LongView { negative, digits } = LongView::of(long);
    if negative && is_signed == 0 {
        return raise!(PyExc_OverflowError, "can't convert negative int to unsigned");
    }
    if length > 0 {
        digits::to_bytes(std::slice::from_raw_parts_mut(start, length), digits, little_endian != 0, negative);
    }
    let bits = digits::bit_length(digits);
    let value_bits = bits - usize::from(negative && digits::trailing_zeros(digits) == bits - 1);
    if value_bits > 0 && value_bits + usize::from(is_signed != 0) > length * 8 {
        return raise!(PyExc_OverflowError, "int too big to convert");
    }
    0
}
