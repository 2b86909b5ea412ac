//! Shifts and bitwise operations on ints (Objects/longobject.c). Every operand here is an int.

use super::{MAX_LONG_DIGITS, NewLong, digits_start};
use crate::algo::digits;
use crate::python::*;

const SHIFT: usize = PyLong_SHIFT as usize;

/// `None` for a count too large for any int in memory to have that many bits.
#[inline(always)]
unsafe fn shift_count(count: *mut PyObject) -> PyResult<Option<usize>> {
    if Py_SIZE(count) < 0 { raise!(PyExc_ValueError, "negative shift count") } else { Ok(long_value(count)) }
}

#[inline(always)]
pub(super) unsafe fn shift_view_left(long: LongView, count: usize) -> PyResult {
    let mut shifted = NewLong::new(long.digits.len() + count / SHIFT + 1)?;
    digits::shift_left(&mut shifted, long.digits, count);
    Ok(shifted.finish(long.negative))
}

pub unsafe fn long_lshift(long: *mut PyObject, count: *mut PyObject) -> PyResult {
    match (word_value(long), shift_count(count)?) {
        (Some(0), _) => 0.into_py(),
        (Some(value), Some(count @ ..=64)) => long_from_i128(i128::from(value) << count),
        (_, Some(count)) => shift_view_left(LongView::of(long), count),
        (_, None) => refuse_huge_shift(long, count),
    }
}

/// No memory holds the result. The error says whether `ob_size` could even count its digits.
#[cold]
unsafe fn refuse_huge_shift(long: *mut PyObject, count: *mut PyObject) -> PyResult {
    let spare_bits = (MAX_LONG_DIGITS - LongView::of(long).digits.len()) as u128 * SHIFT as u128;
    match long_value::<u128>(count) {
        Some(bits) if bits <= spare_bits => no_memory(),
        _ => raise!(PyExc_OverflowError, "too many digits in integer"),
    }
}

pub unsafe fn long_rshift(long: *mut PyObject, count: *mut PyObject) -> PyResult {
    let count = shift_count(count)?.unwrap_or(usize::MAX);
    if let Some(value) = word_value(long) {
        return long_from_i64(value >> count.min(63)).owned();
    }
    let long = LongView::of(long);
    if let Some(value) = long.wide() {
        return long_from_i128(value >> count.min(127));
    }
    let kept = long.digits.len().saturating_sub(count / SHIFT);
    if kept == 0 {
        return long_from_i64(-i64::from(long.negative)).owned();
    }
    let mut shifted = NewLong::new(kept + 1)?;
    shifted[kept] = 0;
    digits::shift_right(&mut shifted[..kept], long.digits, count);
    // Dropping bits rounds the magnitude down, but a negative number must round away from zero.
    if long.negative && digits::trailing_zeros(long.digits) < count {
        digits::increment(&mut shifted);
    }
    Ok(shifted.finish(long.negative))
}

pub unsafe fn long_invert(long: *mut PyObject) -> PyResult {
    long_sub(super::get_small_int(-1), long)
}

#[inline(always)]
unsafe fn long_bitwise(a: *mut PyObject, b: *mut PyObject, operation: impl Fn(u64, u64) -> u64) -> PyResult {
    let (long, short) = if Py_SIZE(a) < Py_SIZE(b) { (b, a) } else { (a, b) };
    let is_and = operation(1, 0) == 0;
    match (Py_SIZE(long), Py_SIZE(short)) {
        (3.., 1..=2) if is_and => {
            let low = |int| u64::from(*digits_start(int)) | u64::from(*digits_start(int).add(1)) << SHIFT;
            let mask = if Py_SIZE(short) == 2 { low(short) } else { (*digits_start(short)).into() };
            long_from_i64((low(long) & mask) as i64).owned()
        }
        (3.., 1..) => bitwise_of_positives(long, short, operation),
        _ => bitwise_of_any(a, b, operation),
    }
}

#[inline(never)]
unsafe fn bitwise_of_positives(
    long: *mut PyObject,
    short: *mut PyObject,
    operation: impl Fn(u64, u64) -> u64,
) -> PyResult {
    let [long, short] = [long, short].map(|int| std::slice::from_raw_parts(digits_start(int), Py_SIZE(int) as usize));
    let mut result = NewLong::new(if operation(1, 0) == 0 { short.len() } else { long.len() })?;
    digits::bitwise_unsigned(&mut result, long, short, operation);
    Ok(result.finish(false))
}

#[inline(never)]
unsafe fn bitwise_of_any(a: *mut PyObject, b: *mut PyObject, operation: impl Fn(u64, u64) -> u64) -> PyResult {
    if let (Some(x), Some(y)) = (word_value(a), word_value(b)) {
        return long_from_i64(operation(x as u64, y as u64) as i64).owned();
    }
    let (a, b) = (LongView::of(a), LongView::of(b));
    let (long, short) = if a.digits.len() < b.digits.len() { (b, a) } else { (a, b) };
    // Above a mask, as in `x & 0xffff`, the other operand does not show.
    let masks = operation(short.negative.into(), 0) == operation(short.negative.into(), 1);
    if masks && short.digits.len() <= 2 {
        return long_from_i64(operation(long.low_bits(), short.low_bits()) as i64).owned();
    }
    let length = if masks { short.digits.len() } else { long.digits.len() };
    let mut result = NewLong::new(length + 1)?;
    let negative = digits::bitwise(&mut result, (a.negative, a.digits), (b.negative, b.digits), operation);
    Ok(result.finish(negative))
}

pub unsafe fn long_and(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    long_bitwise(a, b, |x, y| x & y)
}

pub unsafe fn long_or(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    long_bitwise(a, b, |x, y| x | y)
}

pub unsafe fn long_xor(a: *mut PyObject, b: *mut PyObject) -> PyResult {
    long_bitwise(a, b, |x, y| x ^ y)
}
