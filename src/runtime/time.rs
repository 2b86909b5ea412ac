//! Times as nanoseconds: conversions that round as asked, and the clocks (Python/pytime.c).

use libc::{clockid_t, time_t, timespec, timeval};

use crate::python::*;

const SEC_TO_NS: i64 = 1_000_000_000;
const SEC_TO_US: i64 = 1_000_000;
const MS_TO_NS: i64 = 1_000_000;
const US_TO_NS: i64 = 1_000;

unsafe fn time_overflow<R: Failure>() -> R {
    raise!(PyExc_OverflowError, "timestamp too large to convert to C _PyTime_t")
}

unsafe fn time_t_overflow<R: Failure>() -> R {
    raise!(PyExc_OverflowError, "timestamp out of range for platform time_t")
}

fn round_float(value: f64, round: _PyTime_round_t) -> f64 {
    match round {
        _PyTime_ROUND_FLOOR => value.floor(),
        _PyTime_ROUND_CEILING => value.ceil(),
        _PyTime_ROUND_HALF_EVEN => value.round_ties_even(),
        _ => value.abs().ceil().copysign(value),
    }
}

fn divide(time: _PyTime_t, unit: i64, round: _PyTime_round_t) -> _PyTime_t {
    let (floor, rest) = (time.div_euclid(unit), time.rem_euclid(unit));
    let up = match round {
        _PyTime_ROUND_FLOOR => false,
        _PyTime_ROUND_CEILING => rest > 0,
        _PyTime_ROUND_HALF_EVEN => 2 * rest + (floor & 1) > unit,
        _ => rest > 0 && time > 0,
    };
    floor + i64::from(up)
}

fn whole_to_i64(value: f64) -> Option<i64> {
    (i64::MIN as f64..i64::MAX as f64).contains(&value).then_some(value as i64)
}

/// The value of a float; `None` for anything else.
unsafe fn float_time(number: *mut PyObject) -> PyResult<Option<f64>> {
    match PyFloat_Check(number).then(|| PyFloat_AS_DOUBLE(number)) {
        Some(value) if value.is_nan() => raise!(PyExc_ValueError, "Invalid value NaN (not a number)"),
        value => Ok(value),
    }
}

/// `None` on overflow.
unsafe fn integer_time(number: *mut PyObject) -> PyResult<Option<i64>> {
    let mut overflow = 0;
    let value = PyLong_AsLongAndOverflow(number, &mut overflow).or_raised()?;
    Ok((overflow == 0).then_some(value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_AsTime_t(number: *mut PyObject) -> time_t {
    c_result(|| integer_time(number)?.ok_or_else(|| time_t_overflow()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyLong_FromTime_t(seconds: time_t) -> *mut PyObject {
    long_from_i64(seconds)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_ObjectToTime_t(
    number: *mut PyObject,
    seconds: *mut time_t,
    round: _PyTime_round_t,
) -> c_int {
    c_result(|| {
        let whole = float_time(number)?
            .map_or_else(|| integer_time(number), |value| Ok(whole_to_i64(round_float(value, round))))?;
        whole.map(|whole| *seconds = whole).ok_or_else(|| time_t_overflow())
    })
}

/// Splits a number into seconds and a count, never negative, of which `per_second` make one.
unsafe fn split_seconds(number: *mut PyObject, per_second: i64, round: _PyTime_round_t) -> PyResult<(time_t, c_long)> {
    let Some(value) = float_time(number)? else { return Ok((_PyLong_AsTime_t(number).or_raised()?, 0)) };
    let parts = round_float(value.fract() * per_second as f64, round) as i64;
    let seconds = whole_to_i64(value.trunc() + parts.div_euclid(per_second) as f64);
    seconds.map(|seconds| (seconds, parts.rem_euclid(per_second))).ok_or_else(|| time_t_overflow())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_ObjectToTimespec(
    number: *mut PyObject,
    seconds: *mut time_t,
    nanoseconds: *mut c_long,
    round: _PyTime_round_t,
) -> c_int {
    split_seconds(number, SEC_TO_NS, round).map(|split| (*seconds, *nanoseconds) = split).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_ObjectToTimeval(
    number: *mut PyObject,
    seconds: *mut time_t,
    microseconds: *mut c_long,
    round: _PyTime_round_t,
) -> c_int {
    split_seconds(number, SEC_TO_US, round).map(|split| (*seconds, *microseconds) = split).into_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_FromSeconds(seconds: c_int) -> _PyTime_t {
    i64::from(seconds) * SEC_TO_NS
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_FromNanoseconds(nanoseconds: _PyTime_t) -> _PyTime_t {
    nanoseconds
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_FromNanosecondsObject(time: *mut _PyTime_t, number: *mut PyObject) -> c_int {
    if !PyLong_Check(number) {
        return raise!(PyExc_TypeError, "expect int, got {}", type_name(number));
    }
    from_object(number, 1, _PyTime_ROUND_FLOOR).map(|value| *time = value).into_c()
}

unsafe fn from_object(number: *mut PyObject, unit: i64, round: _PyTime_round_t) -> PyResult<_PyTime_t> {
    let time = match float_time(number)? {
        Some(value) => whole_to_i64(round_float(value * unit as f64, round)),
        None => integer_time(number)?.and_then(|count| count.checked_mul(unit)),
    };
    time.ok_or_else(|| time_overflow())
}

/// An int or a float of seconds.
pub unsafe fn time_from_seconds(number: *mut PyObject, round: _PyTime_round_t) -> PyResult<_PyTime_t> {
    from_object(number, SEC_TO_NS, round)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_FromSecondsObject(
    time: *mut _PyTime_t,
    number: *mut PyObject,
    round: _PyTime_round_t,
) -> c_int {
    time_from_seconds(number, round).map(|value| *time = value).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_FromMillisecondsObject(
    time: *mut _PyTime_t,
    number: *mut PyObject,
    round: _PyTime_round_t,
) -> c_int {
    from_object(number, MS_TO_NS, round).map(|value| *time = value).into_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_AsSecondsDouble(time: _PyTime_t) -> c_double {
    if time % SEC_TO_NS == 0 { (time / SEC_TO_NS) as f64 } else { time as f64 / SEC_TO_NS as f64 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_AsNanosecondsObject(time: _PyTime_t) -> *mut PyObject {
    long_from_i64(time)
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_AsMilliseconds(time: _PyTime_t, round: _PyTime_round_t) -> _PyTime_t {
    divide(time, MS_TO_NS, round)
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_AsMicroseconds(time: _PyTime_t, round: _PyTime_round_t) -> _PyTime_t {
    divide(time, US_TO_NS, round)
}

pub fn time_to_timeval(time: _PyTime_t, round: _PyTime_round_t) -> timeval {
    let microseconds = _PyTime_AsMicroseconds(time, round);
    timeval { tv_sec: microseconds.div_euclid(SEC_TO_US), tv_usec: microseconds.rem_euclid(SEC_TO_US) }
}

pub fn time_to_timespec(time: _PyTime_t) -> timespec {
    timespec { tv_sec: time.div_euclid(SEC_TO_NS), tv_nsec: time.rem_euclid(SEC_TO_NS) }
}

/// This and the next three cannot fail where `time_t` has 64 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_AsTimeval(time: _PyTime_t, out: *mut timeval, round: _PyTime_round_t) -> c_int {
    *out = time_to_timeval(time, round);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_AsTimeval_noraise(
    time: _PyTime_t,
    out: *mut timeval,
    round: _PyTime_round_t,
) -> c_int {
    _PyTime_AsTimeval(time, out, round)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_AsTimevalTime_t(
    time: _PyTime_t,
    seconds: *mut time_t,
    microseconds: *mut c_int,
    round: _PyTime_round_t,
) -> c_int {
    let split = time_to_timeval(time, round);
    (*seconds, *microseconds) = (split.tv_sec, split.tv_usec as c_int);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_AsTimespec(time: _PyTime_t, out: *mut timespec) -> c_int {
    *out = time_to_timespec(time);
    0
}

/// A reading of a clock; `None` with `errno` set if there is no such clock.
pub fn read_clock(clock: clockid_t) -> Option<timespec> {
    let mut now = timespec { tv_sec: 0, tv_nsec: 0 };
    (unsafe { libc::clock_gettime(clock, &mut now) } == 0).then_some(now)
}

pub fn time_from_timespec(time: timespec) -> _PyTime_t {
    time.tv_sec.saturating_mul(SEC_TO_NS).saturating_add(time.tv_nsec)
}

/// A reading of a clock that Linux always has.
pub fn clock_time(clock: clockid_t) -> _PyTime_t {
    read_clock(clock).map_or(0, time_from_timespec)
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_GetSystemClock() -> _PyTime_t {
    clock_time(libc::CLOCK_REALTIME)
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_GetMonotonicClock() -> _PyTime_t {
    clock_time(libc::CLOCK_MONOTONIC)
}

#[unsafe(no_mangle)]
pub extern "C" fn _PyTime_GetPerfCounter() -> _PyTime_t {
    _PyTime_GetMonotonicClock()
}

/// Checks once that the clocks work, so that reading them need not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_Init() -> c_int {
    zero_or_os_error(read_clock(libc::CLOCK_REALTIME).and(read_clock(libc::CLOCK_MONOTONIC)).is_some())
}

unsafe fn zero_or_os_error(succeeded: bool) -> c_int {
    if succeeded { 0 } else { raise_errno(last_errno()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_localtime(seconds: time_t, out: *mut libc::tm) -> c_int {
    zero_or_os_error(!libc::localtime_r(&seconds, out).is_null())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTime_gmtime(seconds: time_t, out: *mut libc::tm) -> c_int {
    zero_or_os_error(!libc::gmtime_r(&seconds, out).is_null())
}
