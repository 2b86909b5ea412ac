//! The `math` module (Modules/mathmodule.c).

use std::f64::consts::{E, PI, TAU};

use crate::algo::float_bits::frexp;
use crate::algo::real::{ExactSum, gamma, log_gamma};
use crate::python::*;

// Rust's standard library lacks these, or computes them less exactly.
unsafe extern "C" {
    safe fn acosh(x: f64) -> f64;
    safe fn asinh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn ldexp(x: f64, exponent: c_int) -> f64;
    safe fn remainder(x: f64, y: f64) -> f64;
}

#[cold]
unsafe fn domain_error<T>() -> PyResult<T> {
    raise!(PyExc_ValueError, "math domain error")
}

/// What it means when finite arguments give an infinite result.
#[derive(Clone, Copy, PartialEq)]
enum Infinity {
    Overflow,
    Pole,
}
use Infinity::{Overflow, Pole};

/// Raises if the result is NaN or infinite although no argument was.
#[inline(always)]
unsafe fn checked<const N: usize>(result: f64, arguments: [f64; N], infinity: Infinity) -> PyResult<f64> {
    if result.is_finite() {
        return Ok(result);
    }
    let inherited = arguments.iter().any(|x| if result.is_nan() { x.is_nan() } else { !x.is_finite() });
    if inherited {
        Ok(result)
    } else if result.is_nan() || infinity == Pole {
        domain_error()
    } else {
        raise!(PyExc_OverflowError, "math range error")
    }
}

macro_rules! real_functions {
    ($($name:ident($($x:ident),+) = $result:expr, $infinity:expr;)*) => {$(
        unsafe fn $name(_: *mut PyObject, $($x: f64),+) -> PyResult<f64> {
            checked($result, [$($x),+], $infinity)
        }
    )*};
}

real_functions! {
    math_acos(x) = x.acos(), Pole;
    math_acosh(x) = acosh(x), Pole;
    math_asin(x) = x.asin(), Pole;
    math_asinh(x) = asinh(x), Pole;
    math_atan(x) = x.atan(), Pole;
    math_atan2(y, x) = y.atan2(x), Overflow;
    math_atanh(x) = atanh(x), Pole;
    math_copysign(x, y) = x.copysign(y), Overflow;
    math_cos(x) = x.cos(), Pole;
    math_cosh(x) = x.cosh(), Overflow;
    math_erf(x) = erf(x), Overflow;
    math_erfc(x) = erfc(x), Overflow;
    math_exp(x) = x.exp(), Overflow;
    math_expm1(x) = x.exp_m1(), Overflow;
    math_fabs(x) = x.abs(), Overflow;
    math_fmod(x, y) = x % y, Overflow;
    math_gamma(x) = gamma(x), Overflow;
    math_hypot(x, y) = x.hypot(y), Overflow;
    math_lgamma(x) = log_gamma(x), Overflow;
    math_log1p(x) = x.ln_1p(), Pole;
    math_remainder(x, y) = remainder(x, y), Overflow;
    math_sin(x) = x.sin(), Pole;
    math_sinh(x) = x.sinh(), Overflow;
    math_sqrt(x) = x.sqrt(), Pole;
    math_tan(x) = x.tan(), Pole;
    math_tanh(x) = x.tanh(), Pole;
}

unsafe fn math_pow(_: *mut PyObject, x: f64, y: f64) -> PyResult<f64> {
    if x == 0.0 && y < 0.0 { domain_error() } else { checked(x.powf(y), [x, y], Overflow) }
}

fn math_degrees(_: *mut PyObject, x: f64) -> f64 {
    x * (180.0 / PI)
}

fn math_radians(_: *mut PyObject, x: f64) -> f64 {
    x * (PI / 180.0)
}

fn math_isfinite(_: *mut PyObject, x: f64) -> bool {
    x.is_finite()
}

fn math_isinf(_: *mut PyObject, x: f64) -> bool {
    x.is_infinite()
}

fn math_isnan(_: *mut PyObject, x: f64) -> bool {
    x.is_nan()
}

unsafe fn math_isclose(
    _: *mut PyObject,
    a: f64,
    b: f64,
    relative: Option<f64>,
    absolute: Option<f64>,
) -> PyResult<bool> {
    let (relative, absolute, gap) = (relative.unwrap_or(1e-9), absolute.unwrap_or(0.0), (b - a).abs());
    if relative < 0.0 || absolute < 0.0 {
        return raise!(PyExc_ValueError, "tolerances must be non-negative");
    }
    let within = gap <= (relative * a).abs() || gap <= (relative * b).abs() || gap <= absolute;
    Ok(a == b || (within && a.is_finite() && b.is_finite()))
}

fn math_frexp(_: *mut PyObject, x: f64) -> (f64, i64) {
    frexp(x)
}

unsafe fn math_ldexp(_: *mut PyObject, x: f64, exponent: *mut PyObject) -> PyResult<f64> {
    if !PyLong_Check(exponent) {
        return raise!(PyExc_TypeError, "Expected an int as second argument to ldexp.");
    }
    checked(ldexp(x, long_value(exponent).unwrap_or(_PyLong_Sign(exponent) * c_int::MAX)), [x], Overflow)
}

fn math_modf(_: *mut PyObject, x: f64) -> (f64, f64) {
    (if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x), x.trunc())
}

/// Asks the number's own `method`; failing that, rounds it as a float.
#[inline(always)]
unsafe fn to_integral(number: *mut PyObject, method: *mut PyObject, round: impl Fn(f64) -> f64) -> PyResult {
    if !PyFloat_CheckExact(number)
        && let Some(method) = lookup_special(number, method)?
    {
        return call(*method, &[]);
    }
    PyLong_FromDouble(round(PyFloat_AsDouble(number).or_raised()?)).owned()
}

unsafe fn math_ceil(_: *mut PyObject, number: *mut PyObject) -> PyResult {
    to_integral(number, id!("__ceil__"), f64::ceil)
}

unsafe fn math_floor(_: *mut PyObject, number: *mut PyObject) -> PyResult {
    to_integral(number, id!("__floor__"), f64::floor)
}

unsafe fn math_trunc(_: *mut PyObject, number: *mut PyObject) -> PyResult {
    if PyFloat_CheckExact(number) {
        return PyLong_FromDouble(PyFloat_AS_DOUBLE(number)).owned();
    }
    match lookup_special(number, id!("__trunc__"))? {
        Some(method) => call(*method, &[]),
        None => raise!(PyExc_TypeError, "type {:.100} doesn't define __trunc__ method", type_name(number)),
    }
}

/// An int too large for a float is split into a fraction and a power of two.
#[inline(always)]
unsafe fn loghelper(number: *mut PyObject, logarithm: impl Fn(f64) -> f64) -> PyResult<f64> {
    if !PyLong_Check(number) {
        let x = PyFloat_AsDouble(number).or_raised()?;
        return checked(logarithm(x), [x], Pole);
    } else if Py_SIZE(number) <= 0 {
        return domain_error();
    }
    long_float(number).map(&logarithm).or_else(|_| {
        swallow(PyExc_OverflowError)?;
        let mut exponent = 0;
        let fraction = _PyLong_Frexp(number.cast(), &mut exponent);
        Ok(logarithm(fraction) + logarithm(2.0) * exponent as f64)
    })
}

unsafe fn math_log(_: *mut PyObject, args: &[*mut PyObject]) -> PyResult<f64> {
    match *args {
        [x] => loghelper(x, f64::ln),
        [x, base] => match (loghelper(x, f64::ln)?, loghelper(base, f64::ln)?) {
            (_, 0.0) => raise!(PyExc_ZeroDivisionError, "float division by zero"),
            (above, below) => Ok(above / below),
        },
        _ => raise!(PyExc_TypeError, "math.log requires 1 to 2 arguments"),
    }
}

unsafe fn math_log2(_: *mut PyObject, x: *mut PyObject) -> PyResult<f64> {
    loghelper(x, f64::log2)
}

unsafe fn math_log10(_: *mut PyObject, x: *mut PyObject) -> PyResult<f64> {
    loghelper(x, f64::log10)
}

unsafe fn math_fsum(_: *mut PyObject, terms: *mut PyObject) -> PyResult<f64> {
    let (mut sum, mut infinities, mut not_finite) = (ExactSum::default(), 0f64, 0f64);
    for term in iterate(terms)? {
        let term = PyFloat_AsDouble(*term?).or_raised()?;
        if !term.is_finite() {
            infinities += if term.is_nan() { 0.0 } else { term };
            not_finite += term;
            sum = ExactSum::default();
        } else if !sum.add(term) {
            return raise!(PyExc_OverflowError, "intermediate overflow in fsum");
        }
    }
    if infinities.is_nan() {
        return raise!(PyExc_ValueError, "-inf + inf in fsum");
    }
    Ok(if not_finite == 0.0 { sum.total() } else { not_finite })
}

unsafe fn math_gcd(_: *mut PyObject, a: *mut PyObject, b: *mut PyObject) -> PyResult {
    _PyLong_GCD(*PyNumber_Index(a).owned()?, *PyNumber_Index(b).owned()?).owned()
}

/// The product of `2 * k + 1` for each `k` in `low..high`, in halves so that the big multiplications are balanced.
unsafe fn odd_product(low: u64, high: u64) -> PyResult {
    if let Some(product) = (low..high).try_fold(1i128, |product, k| product.checked_mul((2 * k + 1).into())) {
        return long_from_i128(product);
    }
    let middle = low.midpoint(high);
    long_mul(*odd_product(low, middle)?, *odd_product(middle, high)?)
}

/// `n!` is a power of two times the products of the odd numbers up to `n`, `n / 2`, `n / 4` and so on.
unsafe fn factorial(n: u64) -> PyResult {
    if let Some(product) = (2..=n).try_fold(1i128, |product, factor| product.checked_mul(factor.into())) {
        return long_from_i128(product);
    }
    let (mut odds, mut result, mut reached) = (1.into_py()?, 1.into_py()?, 0);
    for count in (0..=n.ilog2()).rev().map(|halvings| (n >> halvings).div_ceil(2)) {
        odds = long_mul(*odds, *odd_product(reached, count)?)?;
        result = long_mul(*result, *odds)?;
        reached = count;
    }
    long_lshift(*result, *(n - u64::from(n.count_ones())).into_py()?)
}

unsafe fn math_factorial(_: *mut PyObject, number: *mut PyObject) -> PyResult {
    let whole = match PyFloat_Check(number).then(|| PyFloat_AS_DOUBLE(number)) {
        Some(value) if value.fract() == 0.0 => PyLong_FromDouble(value).owned()?,
        Some(_) => return raise!(PyExc_ValueError, "factorial() only accepts integral values"),
        None => Owned::new_ref(number),
    };
    let mut overflow = 0;
    match PyLong_AsLongAndOverflow(*whole, &mut overflow).or_raised()? {
        _ if overflow > 0 => raise!(PyExc_OverflowError, "factorial() argument should not exceed {}", c_long::MAX),
        ..0 => raise!(PyExc_ValueError, "factorial() not defined for negative values"),
        n => factorial(n as u64),
    }
}

const MATH_METHODS: *mut PyMethodDef = methods![
    math_acos: "acos($module, x, /)", "Return the angle in radians whose cosine is x.";
    math_acosh: "acosh($module, x, /)", "Return the number whose hyperbolic cosine is x.";
    math_asin: "asin($module, x, /)", "Return the angle in radians whose sine is x.";
    math_asinh: "asinh($module, x, /)", "Return the number whose hyperbolic sine is x.";
    math_atan: "atan($module, x, /)", "Return the angle in radians whose tangent is x.";
    math_atan2 [UNPACK]: "atan2($module, y, x, /)", "Return the angle in radians of the point (x, y).";
    math_atanh: "atanh($module, x, /)", "Return the number whose hyperbolic tangent is x.";
    math_ceil: "ceil($module, x, /)", "Return the least integer that is not below x.";
    math_copysign [UNPACK]: "copysign($module, x, y, /)", "Return x with the sign of y.";
    math_cos: "cos($module, x, /)", "Return the cosine of x radians.";
    math_cosh: "cosh($module, x, /)", "Return the hyperbolic cosine.";
    math_degrees: "degrees($module, x, /)", "Return x radians in degrees.";
    math_erf: "erf($module, x, /)", "Return the error function.";
    math_erfc: "erfc($module, x, /)", "Return 1 - erf(x), accurately for large x.";
    math_exp: "exp($module, x, /)", "Return e ** x.";
    math_expm1: "expm1($module, x, /)", "Return e ** x - 1, accurately for small x.";
    math_fabs: "fabs($module, x, /)", "Return the absolute value as a float.";
    math_factorial: "factorial($module, x, /)", "Return the product of the integers from 1 to x.";
    math_floor: "floor($module, x, /)", "Return the greatest integer that is not above x.";
    math_fmod: "fmod($module, x, y, /)", "Return the remainder of x / y with the sign of x.";
    math_frexp: "frexp($module, x, /)", "Return (m, e) such that x is m * 2 ** e, with abs(m) from 0.5 up to 1.";
    math_fsum: "fsum($module, seq, /)", "Return the sum, rounded only once.";
    math_gamma: "gamma($module, x, /)", "Return the gamma function.";
    math_gcd: "gcd($module, x, y, /)", "Return the greatest common divisor.";
    math_hypot: "hypot($module, x, y, /)", "Return the distance from the origin to (x, y).";
    math_isclose: "isclose($module, /, a, b, *, rel_tol=1e-09, abs_tol=0.0)", "Return whether a and b nearly agree.";
    math_isfinite: "isfinite($module, x, /)", "Return whether x is neither infinite nor NaN.";
    math_isinf: "isinf($module, x, /)", "Return whether x is infinite.";
    math_isnan: "isnan($module, x, /)", "Return whether x is NaN.";
    math_ldexp: "ldexp($module, x, i, /)", "Return x * 2 ** i.";
    math_lgamma: "lgamma($module, x, /)", "Return log(abs(gamma(x))).";
    math_log: "log(*args)", "log(x[, base]): return the logarithm, by default the natural one.";
    math_log1p: "log1p($module, x, /)", "Return log(1 + x), accurately for small x.";
    math_log10: "log10($module, x, /)", "Return the logarithm to base 10.";
    math_log2: "log2($module, x, /)", "Return the logarithm to base 2.";
    math_modf: "modf($module, x, /)", "Return the fractional and whole parts, each with the sign of x.";
    math_pow: "pow($module, x, y, /)", "Return x ** y as a float.";
    math_radians: "radians($module, x, /)", "Return x degrees in radians.";
    math_remainder [UNPACK]: "remainder($module, x, y, /)", "Return x minus the nearest multiple of y.";
    math_sin: "sin($module, x, /)", "Return the sine of x radians.";
    math_sinh: "sinh($module, x, /)", "Return the hyperbolic sine.";
    math_sqrt: "sqrt($module, x, /)", "Return the square root.";
    math_tan: "tan($module, x, /)", "Return the tangent of x radians.";
    math_tanh: "tanh($module, x, /)", "Return the hyperbolic tangent.";
    math_trunc: "trunc($module, x, /)", "Return the integer part, dropping the fraction.";
];

static mut MATH_MODULE: PyModuleDef = PyModuleDef::new(c"math", c"Functions of real numbers.", MATH_METHODS);

pub unsafe extern "C" fn PyInit_math() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MATH_MODULE).owned()?;
        for (name, value) in [("pi", PI), ("e", E), ("tau", TAU), ("inf", f64::INFINITY), ("nan", f64::NAN)] {
            module_add(*module, name, value)?;
        }
        Ok(module)
    })
}
