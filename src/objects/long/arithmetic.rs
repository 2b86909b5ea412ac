//! Sums, products and powers of ints (Objects/longobject.c). Every operand here is an int.

use super::NewLong;
use crate::algo::digits;
use crate::python::*;

/// From this many digits, the widest vector instructions repay asking whether the processor has them.
const WIDE_VECTOR_CUTOFF: usize = 24;

/// Evaluates an inlined digit loop, in a copy compiled for AVX2 if that is available and worth it.
macro_rules! vectorized {
    ($length:expr, $body:expr) => {
        if $length >= WIDE_VECTOR_CUTOFF && is_x86_feature_detected!("avx2") {
            with_avx2(
                #[inline(always)]
                || $body,
            )
        } else {
            $body
        }
    };
}

/// [`vectorized`] but for a few digits, whose loop stays in line, with none of the vector code around it.
macro_rules! by_length {
    ($length:expr, $body:expr) => {
        if $length < digits::VECTOR_WORTHY { $body } else { out_of_line(|| vectorized!($length, $body)) }
    };
}

#[inline(never)]
fn out_of_line(body: impl FnOnce()) {
    body();
}

#[target_feature(enable = "avx2")]
fn with_avx2(body: impl FnOnce()) {
    body();
}

#[inline(always)]
pub(super) unsafe fn add_views(a: LongView, b: LongView) -> PyResult {
    let (long, short) = if a.digits.len() < b.digits.len() { (b, a) } else { (a, b) };
    if a.negative == b.negative {
        add_magnitudes(long.digits, short.digits, a.negative)
    } else {
        subtract_magnitudes(long.digits, short.digits, long.negative)
    }
}

/// `b` is no longer than `a`.
unsafe fn add_magnitudes(a: &[digit], b: &[digit], negative: bool) -> PyResult {
    let mut sum = NewLong::new(a.len() + 1)?;
    by_length!(a.len(), digits::add(&mut sum, a, b));
    Ok(sum.finish(negative))
}

/// `a - b`, or its opposite if `negative`. `b` is no longer than `a`.
unsafe fn subtract_magnitudes<'a>(mut a: &'a [digit], mut b: &'a [digit], mut negative: bool) -> PyResult {
    if a.len() == b.len() {
        let Some(top) = digits::highest_difference(a, b) else { return 0.into_py() };
        (a, b) = (&a[..=top], &b[..=top]);
        if a[top] < b[top] {
            (a, b, negative) = (b, a, !negative);
        }
    }
    let mut difference = NewLong::new(a.len())?;
    by_length!(a.len(), digits::subtract(&mut difference, a, b));
    // CPython 3.7 does not look for a difference among the cached ints.
    Ok(difference.finish_unshared(negative))
}

#[inline]
pub unsafe fn long_add(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    match (word_value(a), word_value(b)) {
        (Some(x), Some(y)) => long_from_i64(x + y).owned(),
        _ => add_views(LongView::of(a), LongView::of(b)),
    }
}

#[inline]
pub unsafe fn long_sub(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    match (word_value(a), word_value(b)) {
        (Some(x), Some(y)) => long_from_i64(x - y).owned(),
        _ => add_views(LongView::of(a), LongView::of(b).negated()),
    }
}

unsafe fn multiply_views(a: LongView, b: LongView) -> PyResult {
    let mut product = NewLong::new(a.digits.len() + b.digits.len())?;
    match (a.digits, b.digits) {
        (long, &[digit]) | (&[digit], long) if long.len() >= WIDE_VECTOR_CUTOFF => {
            vectorized!(long.len(), digits::multiply_by_digit(&mut product, long, digit));
        }
        (x, y) => digits::multiply(&mut product, x, y)?,
    }
    Ok(product.finish(a.negative != b.negative))
}

#[inline]
pub unsafe fn long_mul(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    match (word_value(a), word_value(b)) {
        (Some(x), Some(y)) => long_from_i128(i128::from(x) * i128::from(y)),
        _ => multiply_views(LongView::of(a), LongView::of(b)),
    }
}

pub unsafe fn long_neg(long: *mut PyObject) -> PyResult {
    match word_value(long) {
        Some(value) => long_from_i64(-value).owned(),
        None => LongView::of(long).negated().copied(),
    }
}

pub unsafe fn long_abs(long: *mut PyObject) -> PyResult {
    if Py_SIZE(long) < 0 { long_neg(long) } else { long_long(long) }
}

/// `base ** exponent` for an exponent that is not negative.
pub(super) unsafe fn whole_power(base: *mut PyObject, exponent: *mut PyObject) -> PyResult {
    if let Some(power) = word_value(base).zip(long_value(exponent)).and_then(|(x, y)| x.checked_pow(y)) {
        return long_from_i64(power).owned();
    }
    let Some(lowest_digit) = LongView::of(exponent).digits.first() else { return long_from_i64(1).owned() };
    let base = LongView::of(base);
    let negative = base.negative && lowest_digit & 1 == 1;
    let bits = digits::bit_length(base.digits);
    if bits <= 1 {
        return LongView { negative, ..base }.to_object();
    }
    let fits = |count: &usize| count.checked_mul(bits).is_some();
    let Some(count) = long_value::<usize>(exponent).filter(fits) else { return no_memory() };
    if digits::trailing_zeros(base.digits) == bits - 1 {
        return super::bitwise::shift_view_left(LongView { negative, digits: &[1] }, (bits - 1) * count);
    }
    LongView { negative, digits: &digits::power(base.digits, count as u64)? }.to_object()
}

unsafe fn modular_power(base: *mut PyObject, exponent: *mut PyObject, modulus: *mut PyObject) -> PyResult {
    if Py_SIZE(exponent) < 0 {
        return raise!(PyExc_ValueError, "pow() 2nd argument cannot be negative when 3rd argument specified");
    } else if Py_SIZE(modulus) == 0 {
        return raise!(PyExc_ValueError, "pow() 3rd argument cannot be 0");
    }
    let (size, exponent) = (long_abs(modulus)?, LongView::of(exponent).digits);
    let base = long_mod(base, *size)?;
    let power = match (long_value::<u64>(*base), long_value::<u64>(*size)) {
        (_, Some(1)) => base,
        (Some(base), Some(size)) => digits::power_modulo_word(base, exponent, size).into_py()?,
        _ => {
            let power = digits::power_modulo(LongView::of(*base).digits, exponent, LongView::of(*size).digits)?;
            LongView { negative: false, digits: &power }.to_object()?
        }
    };
    if Py_SIZE(modulus) < 0 { long_mod(*power, modulus) } else { Ok(power) }
}

pub(super) unsafe fn long_pow(base: *mut PyObject, exponent: *mut PyObject, modulus: *mut PyObject) -> PyResult {
    if !PyLong_Check(base) || !PyLong_Check(exponent) || !(modulus == Py_None() || PyLong_Check(modulus)) {
        Ok(Owned::not_implemented())
    } else if modulus != Py_None() {
        modular_power(base, exponent, modulus)
    } else if Py_SIZE(exponent) < 0 {
        float_pow(base, exponent, modulus)
    } else {
        whole_power(base, exponent)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_GCD(a: *mut PyObject, b: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if let (Some(x), Some(y)) = (word_value(a), word_value(b)) {
            return digits::gcd_words(x.unsigned_abs(), y.unsigned_abs()).into_py();
        }
        LongView { negative: false, digits: &digits::gcd(LongView::of(a).digits, LongView::of(b).digits)? }.to_object()
    })
}
