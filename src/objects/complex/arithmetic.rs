//! Arithmetic on `Py_complex` values (Objects/complexobject.c).

use crate::python::*;

const ZERO: Py_complex = Py_complex::ZEROED;
const ONE: Py_complex = Py_complex { real: 1.0, imag: 0.0 };
/// Whole exponents up to this size are applied by multiplying, which keeps exact results exact.
const MAX_MULTIPLIED_EXPONENT: f64 = 100.0;

#[unsafe(no_mangle)]
pub extern "C" fn _Py_c_sum(a: Py_complex, b: Py_complex) -> Py_complex {
    Py_complex { real: a.real + b.real, imag: a.imag + b.imag }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Py_c_diff(a: Py_complex, b: Py_complex) -> Py_complex {
    Py_complex { real: a.real - b.real, imag: a.imag - b.imag }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Py_c_neg(a: Py_complex) -> Py_complex {
    Py_complex { real: -a.real, imag: -a.imag }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Py_c_prod(a: Py_complex, b: Py_complex) -> Py_complex {
    Py_complex { real: a.real * b.real - a.imag * b.imag, imag: a.real * b.imag + a.imag * b.real }
}

pub(super) fn is_zero(a: Py_complex) -> bool {
    a.real == 0.0 && a.imag == 0.0
}

/// Smith's method, which scales by the divisor's larger part to avoid overflow. `None` for a zero divisor.
pub(super) fn quotient(a: Py_complex, b: Py_complex) -> Option<Py_complex> {
    let (real, imag, scale) = if b.real.abs() >= b.imag.abs() {
        let ratio = b.imag / b.real;
        (a.real + a.imag * ratio, a.imag - a.real * ratio, b.real + b.imag * ratio)
    } else {
        let ratio = b.real / b.imag;
        (a.real * ratio + a.imag, a.imag * ratio - a.real, b.real * ratio + b.imag)
    };
    (!is_zero(b)).then(|| Py_complex { real: real / scale, imag: imag / scale })
}

/// `None` outside the domain.
fn polar_power(base: Py_complex, exponent: Py_complex) -> Option<Py_complex> {
    if is_zero(exponent) {
        return Some(ONE);
    } else if is_zero(base) {
        return if exponent.imag != 0.0 || exponent.real < 0.0 { None } else { Some(ZERO) };
    }
    let (radius, angle) = (base.real.hypot(base.imag), base.imag.atan2(base.real));
    let (mut length, mut phase) = (radius.powf(exponent.real), angle * exponent.real);
    if exponent.imag != 0.0 {
        length /= (angle * exponent.imag).exp();
        phase += exponent.imag * radius.ln();
    }
    (!phase.is_infinite()).then(|| Py_complex { real: length * phase.cos(), imag: length * phase.sin() })
}

/// `None` outside the domain.
pub(super) fn power(base: Py_complex, exponent: Py_complex) -> Option<Py_complex> {
    if exponent.imag != 0.0 || exponent.real.fract() != 0.0 || exponent.real.abs() > MAX_MULTIPLIED_EXPONENT {
        return polar_power(base, exponent);
    }
    let (mut result, mut square, mut remaining) = (ONE, base, exponent.real.abs() as u32);
    while remaining > 0 {
        if remaining & 1 == 1 {
            result = _Py_c_prod(result, square);
        }
        (square, remaining) = (_Py_c_prod(square, square), remaining >> 1);
    }
    if exponent.real > 0.0 { Some(result) } else { quotient(ONE, result) }
}

/// `None` on overflow.
pub(super) fn magnitude(a: Py_complex) -> Option<f64> {
    Some(a.real.hypot(a.imag)).filter(|length| length.is_finite() || !a.real.is_finite() || !a.imag.is_finite())
}

unsafe fn with_errno<T>(code: c_int, value: T) -> T {
    set_last_errno(code);
    value
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_c_quot(a: Py_complex, b: Py_complex) -> Py_complex {
    quotient(a, b).unwrap_or_else(|| with_errno(libc::EDOM, ZERO))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_c_pow(base: Py_complex, exponent: Py_complex) -> Py_complex {
    polar_power(base, exponent).unwrap_or_else(|| with_errno(libc::EDOM, ZERO))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_c_abs(a: Py_complex) -> c_double {
    magnitude(a).map_or_else(|| with_errno(libc::ERANGE, f64::INFINITY), |length| with_errno(0, length))
}
