//! The `time` module: `struct_time`, time zones and formatting (Modules/timemodule.c).

use std::mem::zeroed;

use libc::{time_t, tm};

use crate::python::*;

static mut STRUCT_TIME: PyTypeObject = PyTypeObject::ZEROED;
const TUPLE_FIELDS: usize = 9;

unsafe extern "C" {
    fn tzset();
    fn wcsftime(out: *mut Py_UNICODE, room: usize, format: *const Py_UNICODE, time: *const tm) -> usize;
}

pub(super) unsafe fn add_struct_time(module: *mut PyObject) -> PyResult<()> {
    ready_record_type!(STRUCT_TIME, "time.struct_time", "A moment as a date and a time of day.", TUPLE_FIELDS;
        "tm_year" "The year, in full.",
        "tm_mon" "The month, from 1 to 12.",
        "tm_mday" "The day of the month, from 1 to 31.",
        "tm_hour" "The hour, from 0 to 23.",
        "tm_min" "The minute, from 0 to 59.",
        "tm_sec" "The second, from 0 to 61.",
        "tm_wday" "The day of the week, where Monday is 0.",
        "tm_yday" "The day of the year, from 1 to 366.",
        "tm_isdst" "1 in summer time, 0 outside it, and -1 if unknown.",
        "tm_zone" "The time zone's short name.",
        "tm_gmtoff" "The seconds east of UTC.",
    )?;
    module_add(module, "_STRUCT_TM_ITEMS", TUPLE_FIELDS + 2)?;
    module_add_type(module, &raw mut STRUCT_TIME)
}

unsafe fn zone_name(time: &tm) -> PyResult {
    PyUnicode_DecodeLocale(time.tm_zone, c"surrogateescape".as_ptr()).owned()
}

unsafe fn tmtotuple(time: &tm) -> PyResult {
    let tm { tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, tm_wday, tm_yday, tm_isdst, tm_gmtoff, .. } = *time;
    // Python counts months and days from one, and starts the week on Monday.
    let after_year = [tm_mon + 1, tm_mday, tm_hour, tm_min, tm_sec, (tm_wday + 6) % 7, tm_yday + 1, tm_isdst];
    let items = [i64::from(tm_year) + 1900].into_iter().chain(after_year.map(i64::from)).map(|item| item.into_py());
    record_from(&raw mut STRUCT_TIME, items.chain([zone_name(time), tm_gmtoff.into_py()]))
}

/// The result may point into `tuple`.
unsafe fn gettmarg(caller: &str, tuple: *mut PyObject) -> PyResult<tm> {
    if !PyTuple_Check(tuple) {
        return raise!(PyExc_TypeError, "Tuple or struct_time argument required");
    } else if Py_SIZE(tuple) as usize != TUPLE_FIELDS {
        return raise!(PyExc_TypeError, "{caller}(): illegal time tuple argument");
    }
    let mut fields = [0; TUPLE_FIELDS];
    for (field, &item) in fields.iter_mut().zip(tuple_items(tuple)) {
        *field = int_argument(item)?;
    }
    let [year, month, tm_mday, tm_hour, tm_min, tm_sec, weekday, day_of_year, tm_isdst] = fields;
    let Some(tm_year) = year.checked_sub(1900) else { return raise!(PyExc_OverflowError, "year out of range") };
    let (tm_mon, tm_wday, tm_yday) = (month.wrapping_sub(1), weekday.wrapping_add(1) % 7, day_of_year.wrapping_sub(1));
    let mut time = tm { tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, tm_wday, tm_yday, tm_isdst, ..zeroed() };
    if Py_TYPE(tuple) == &raw mut STRUCT_TIME {
        let extra = |index| Some(PyTuple_GET_ITEM(tuple, index)).filter(|&item| item != Py_None());
        if let Some(zone) = extra(9) {
            time.tm_zone = utf8_str(zone)?.as_ptr().cast();
        }
        time.tm_gmtoff = extra(10).map_or(Ok(0), |offset| PyLong_AsLong(offset).or_raised())?;
    }
    Ok(time)
}

/// Refuses what C would use to index outside its tables. A zero month or day stands for the first.
unsafe fn checktm(mut time: tm) -> PyResult<tm> {
    for (value, first, last, zero_allowed, name) in [
        (&mut time.tm_mon, 0, 11, true, "month"),
        (&mut time.tm_mday, 1, 31, true, "day of month"),
        (&mut time.tm_hour, 0, 23, false, "hour"),
        (&mut time.tm_min, 0, 59, false, "minute"),
        (&mut time.tm_sec, 0, 61, false, "seconds"),
        (&mut time.tm_wday, 0, 6, false, "day of week"),
        (&mut time.tm_yday, 0, 365, true, "day of year"),
    ] {
        if !(first - c_int::from(zero_allowed)..=last).contains(value) {
            return raise!(PyExc_ValueError, "{name} out of range");
        }
        *value = first.max(*value);
    }
    Ok(time)
}

type Breakdown = unsafe extern "C" fn(time_t, *mut tm) -> c_int;

unsafe fn break_down(seconds: time_t, breakdown: Breakdown) -> PyResult<tm> {
    let mut time = zeroed();
    breakdown(seconds, &mut time).check()?;
    Ok(time)
}

unsafe fn moment_or_now(seconds: Option<*mut PyObject>, breakdown: Breakdown) -> PyResult<tm> {
    let mut moment = time_to_timespec(_PyTime_GetSystemClock()).tv_sec;
    if let Some(seconds) = seconds {
        _PyTime_ObjectToTime_t(seconds, &mut moment, _PyTime_ROUND_FLOOR).check()?;
    }
    break_down(moment, breakdown)
}

unsafe fn tuple_or_now(caller: &str, tuple: Option<*mut PyObject>) -> PyResult<tm> {
    tuple.map_or_else(|| moment_or_now(None, _PyTime_localtime), |tuple| checktm(gettmarg(caller, tuple)?))
}

pub(super) unsafe fn time_gmtime(_: *mut PyObject, seconds: Option<*mut PyObject>) -> PyResult {
    tmtotuple(&moment_or_now(seconds, _PyTime_gmtime)?)
}

pub(super) unsafe fn time_localtime(_: *mut PyObject, seconds: Option<*mut PyObject>) -> PyResult {
    tmtotuple(&moment_or_now(seconds, _PyTime_localtime)?)
}

fn asctime(time: tm) -> String {
    let weekday = &"SunMonTueWedThuFriSat"[3 * time.tm_wday as usize..][..3];
    let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * time.tm_mon as usize..][..3];
    let tm { tm_mday, tm_hour, tm_min, tm_sec, tm_year, .. } = time;
    format!("{weekday} {month}{tm_mday:3} {tm_hour:02}:{tm_min:02}:{tm_sec:02} {}", i64::from(tm_year) + 1900)
}

pub(super) unsafe fn time_asctime(_: *mut PyObject, tuple: Option<*mut PyObject>) -> PyResult<String> {
    tuple_or_now("asctime", tuple).map(asctime)
}

pub(super) unsafe fn time_ctime(_: *mut PyObject, seconds: Option<*mut PyObject>) -> PyResult<String> {
    moment_or_now(seconds, _PyTime_localtime).map(asctime)
}

pub(super) unsafe fn time_mktime(_: *mut PyObject, tuple: *mut PyObject) -> PyResult<f64> {
    // -1 is also a valid result, but success sets the weekday.
    let mut time = tm { tm_wday: -1, ..gettmarg("mktime", tuple)? };
    match libc::mktime(&mut time) {
        -1 if time.tm_wday == -1 => raise!(PyExc_OverflowError, "mktime argument out of range"),
        seconds => Ok(seconds as f64),
    }
}

pub(super) unsafe fn time_strftime(_: *mut PyObject, format: StrArg, tuple: Option<*mut PyObject>) -> PyResult {
    let mut time = tuple_or_now("strftime", tuple)?;
    time.tm_isdst = time.tm_isdst.signum();
    let mut wide = vec_with_capacity(units(*format).len() + 1)?;
    wide.extend(units(*format).chars().map(|code| code as Py_UNICODE));
    if wide.contains(&0) {
        return raise!(PyExc_ValueError, "embedded null character");
    }
    wide.push(0);
    // An empty result and too little room look the same, so grow until no format could need more.
    let mut room = 256;
    loop {
        let mut out = vec_with_capacity(room)?;
        let length = wcsftime(out.as_mut_ptr(), room, wide.as_ptr(), &time);
        if length > 0 || room >= 1024.max(256 * (wide.len() - 1)) {
            return PyUnicode_FromWideChar(out.as_ptr(), length as Py_ssize_t).owned();
        }
        room *= 2;
    }
}

pub(super) unsafe fn time_strptime(_: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    call_method(*import_module(c"_strptime")?, id!("_strptime_time"), args)
}

pub(super) unsafe fn time_tzset(module: *mut PyObject) -> PyResult<()> {
    tzset();
    init_timezone(module)
}

/// Samples the zone near the start and the middle of this year. Whichever is further west is standard time.
pub(super) unsafe fn init_timezone(module: *mut PyObject) -> PyResult<()> {
    const YEAR: time_t = (365 * 24 + 6) * 3600;
    let new_year = libc::time(null_mut()) / YEAR * YEAR;
    let (january, july) =
        (break_down(new_year, _PyTime_localtime)?, break_down(new_year + YEAR / 2, _PyTime_localtime)?);
    let (standard, summer) = if january.tm_gmtoff > july.tm_gmtoff { (july, january) } else { (january, july) };
    module_add(module, "timezone", -standard.tm_gmtoff)?;
    module_add(module, "altzone", -summer.tm_gmtoff)?;
    module_add(module, "daylight", c_int::from(standard.tm_gmtoff != summer.tm_gmtoff))?;
    module_add(module, "tzname", (zone_name(&standard)?, zone_name(&summer)?))
}
