//! Quotients and remainders of ints (Objects/longobject.c). Every operand here is an int.

use std::ops::{Add, BitXor, Div, Rem, Sub};

use super::NewLong;
use super::arithmetic::{add_views, whole_power};
use crate::algo::digits;
use crate::python::*;

/// Python's `divmod` for machine integers, where `b` is not zero and the quotient cannot overflow.
#[inline(always)]
pub fn floored_divmod<T>(a: T, b: T) -> (T, T)
where
    T: Copy + Ord + From<i8> + Add<Output = T> + Sub<Output = T> + Div<Output = T> + Rem<Output = T>,
    T: BitXor<Output = T>,
{
    let (quotient, remainder, zero) = (a / b, a % b, T::from(0));
    if remainder != zero && a ^ b < zero { (quotient - T::from(1), remainder + b) } else { (quotient, remainder) }
}

/// The quotient and remainder if machine arithmetic can give them; an error if `b` is zero.
#[inline(always)]
unsafe fn machine_divmod(a: *mut PyObject, b: *mut PyObject) -> PyResult<Option<(i128, i128)>> {
    if Py_SIZE(b) == 0 {
        return raise!(PyExc_ZeroDivisionError, "integer division or modulo by zero");
    }
    if let (Some(x), Some(y)) = (word_value(a), word_value(b)) {
        let (quotient, remainder) = floored_divmod(x, y);
        return Ok(Some((quotient.into(), remainder.into())));
    }
    Ok(LongView::of(a).wide().zip(LongView::of(b).wide()).map(|(x, y)| floored_divmod(x, y)))
}

/// Room for `a // b`, with a digit to spare for rounding down.
unsafe fn new_quotient(a: LongView, b: LongView) -> PyResult<NewLong> {
    let shortened_by = if b.digits.len() <= 2 { 0 } else { b.digits.len() - 1 };
    NewLong::new(a.digits.len().saturating_sub(shortened_by) + 1)
}

/// Divides magnitudes. An output that is not wanted is empty.
unsafe fn long_divrem(quotient: &mut [digit], remainder: &mut [digit], a: &[digit], b: &[digit]) -> PyResult<()> {
    if a.len() < b.len() || (b.len() > 2 && digits::compare(a, b).is_lt()) {
        quotient.fill(0);
        remainder.fill(0);
        remainder.iter_mut().zip(a).for_each(|(out, &digit)| *out = digit);
    } else if b.len() <= 2 {
        if let Some(spare) = quotient.last_mut() {
            *spare = 0;
        }
        digits::from_u128(remainder, digits::divide_by_word(quotient, a, digits::to_u128(b) as u64).into());
    } else {
        digits::divide(quotient, remainder, a, b)?;
    }
    Ok(())
}

/// Returns `a % b`, and fills `quotient`, unless it is empty, with the magnitude of `a // b`.
unsafe fn l_divmod(quotient: &mut [digit], a: LongView, b: LongView) -> PyResult {
    let mut remainder = NewLong::new(b.digits.len())?;
    long_divrem(quotient, &mut remainder, a.digits, b.digits)?;
    let truncated = LongView { negative: a.negative, digits: digits::trimmed(&remainder) };
    if a.negative == b.negative || truncated.digits.is_empty() {
        return Ok(remainder.finish(a.negative));
    }
    digits::increment(quotient);
    add_views(truncated, b)
}

pub unsafe fn long_div(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    if let Some((quotient, _)) = machine_divmod(a, b)? {
        return long_from_i128(quotient);
    }
    let (a, b) = (LongView::of(a), LongView::of(b));
    let negative = a.negative != b.negative;
    if !negative && let Some(quotient) = digits::short_quotient(a.digits, b.digits) {
        return long_from_i128(quotient as i128);
    }
    let mut quotient = new_quotient(a, b)?;
    if negative {
        l_divmod(&mut quotient, a, b)?;
    } else {
        long_divrem(&mut quotient, &mut [], a.digits, b.digits)?;
    }
    Ok(quotient.finish(negative))
}

pub unsafe fn long_mod(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    match machine_divmod(a, b)? {
        Some((_, remainder)) => long_from_i128(remainder),
        None => l_divmod(&mut [], LongView::of(a), LongView::of(b)),
    }
}

pub unsafe fn long_divmod(a: *mut PyObject, b: *mut PyObject) -> PyResult<(Owned, Owned)> {
    if let Some((quotient, remainder)) = machine_divmod(a, b)? {
        return Ok((long_from_i128(quotient)?, long_from_i128(remainder)?));
    }
    let (a, b) = (LongView::of(a), LongView::of(b));
    let mut quotient = new_quotient(a, b)?;
    let remainder = l_divmod(&mut quotient, a, b)?;
    Ok((quotient.finish(a.negative != b.negative), remainder))
}

pub unsafe fn long_true_divide(a: *mut PyObject, b: *mut PyObject) -> PyResult<f64> {
    if Py_SIZE(b) == 0 {
        return raise!(PyExc_ZeroDivisionError, "division by zero");
    }
    let exact = |long| word_value(long).filter(|value| value.abs() <= 1 << f64::MANTISSA_DIGITS);
    if let (Some(x), Some(y)) = (exact(a), exact(b)) {
        return Ok(x as f64 / y as f64);
    }
    let (a, b) = (LongView::of(a), LongView::of(b));
    let magnitude = if a.digits.is_empty() { 0.0 } else { digits::ratio(a.digits, b.digits)? };
    if magnitude.is_infinite() {
        return raise!(PyExc_OverflowError, "integer division result too large for a float");
    }
    Ok(if a.negative == b.negative { magnitude } else { -magnitude })
}

/// `divmod` with the quotient rounded to the nearest, and ties to even.
unsafe fn divmod_near(a: *mut PyObject, b: *mut PyObject) -> PyResult<(Owned, Owned)> {
    let (quotient, remainder) = long_divmod(a, b)?;
    let twice = long_add(*remainder, *remainder)?;
    let against_half = digits::compare(LongView::of(*twice).digits, LongView::of(b).digits);
    let is_odd = LongView::of(*quotient).digits.first().is_some_and(|lowest| lowest & 1 == 1);
    if against_half.is_gt() || (against_half.is_eq() && is_odd) {
        return Ok((long_add(*quotient, _PyLong_One)?, long_sub(*remainder, b)?));
    }
    Ok((quotient, remainder))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_DivmodNear(a: *mut PyObject, b: *mut PyObject) -> *mut PyObject {
    if !PyLong_Check(a) || !PyLong_Check(b) {
        return raise!(PyExc_TypeError, "non-integer arguments in division");
    }
    returned_pointer(divmod_near(a, b))
}

pub(super) unsafe fn long_round(long: *mut PyObject, places: Option<*mut PyObject>) -> PyResult {
    let places = places.map(|places| PyNumber_Index(places).owned()).transpose()?;
    let Some(places) = places.filter(|places| Py_SIZE(**places) < 0) else { return long_long(long) };
    let dropped = long_neg(*places)?;
    if long_value::<usize>(*dropped).is_none_or(|dropped| dropped > _PyLong_NumBits(long)) {
        return 0.into_py();
    }
    let unit = whole_power(*10.into_py()?, *dropped)?;
    long_sub(long, *divmod_near(long, *unit)?.1)
}
