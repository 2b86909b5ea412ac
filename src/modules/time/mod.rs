//! The `time` module: clocks and sleeping (Modules/timemodule.c).

mod calendar;

use libc::{CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME, CLOCK_THREAD_CPUTIME_ID, clockid_t, timespec};

use crate::python::*;
use calendar::*;

unsafe fn or_os_error<T>(outcome: Option<T>) -> PyResult<T> {
    outcome.ok_or_else(|| raise_errno(last_errno()))
}

fn seconds<const CLOCK: clockid_t>(_: *mut PyObject) -> f64 {
    _PyTime_AsSecondsDouble(clock_time(CLOCK))
}

fn nanoseconds<const CLOCK: clockid_t>(_: *mut PyObject) -> _PyTime_t {
    clock_time(CLOCK)
}

fn as_seconds(time: timespec) -> f64 {
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

unsafe fn warn_about_clock() -> PyResult<()> {
    let advice = "use time.perf_counter or time.process_time instead";
    let message =
        format_args!("time.clock has been deprecated in Python 3.3 and will be removed from Python 3.8: {advice}");
    warn(PyExc_DeprecationWarning, message)
}

/// C's `clock` is the process's CPU time in whole microseconds.
unsafe fn time_clock(_: *mut PyObject) -> PyResult<f64> {
    warn_about_clock()?;
    Ok(_PyTime_AsSecondsDouble(clock_time(CLOCK_PROCESS_CPUTIME_ID) / 1000 * 1000))
}

unsafe fn time_clock_gettime(_: *mut PyObject, clock: clockid_t) -> PyResult<f64> {
    or_os_error(read_clock(clock).map(as_seconds))
}

unsafe fn time_clock_gettime_ns(_: *mut PyObject, clock: clockid_t) -> PyResult<_PyTime_t> {
    or_os_error(read_clock(clock).map(time_from_timespec))
}

unsafe fn set_clock(clock: clockid_t, time: _PyTime_t) -> PyResult<()> {
    libc::clock_settime(clock, &time_to_timespec(time)).or_errno().map(drop)
}

unsafe fn time_clock_settime(_: *mut PyObject, clock: clockid_t, seconds: *mut PyObject) -> PyResult<()> {
    set_clock(clock, time_from_seconds(seconds, _PyTime_ROUND_FLOOR)?)
}

unsafe fn time_clock_settime_ns(_: *mut PyObject, clock: clockid_t, nanoseconds: *mut PyObject) -> PyResult<()> {
    let mut time = 0;
    _PyTime_FromNanosecondsObject(&mut time, nanoseconds).check()?;
    set_clock(clock, time)
}

unsafe fn time_clock_getres(_: *mut PyObject, clock: clockid_t) -> PyResult<f64> {
    let mut resolution = time_to_timespec(0);
    libc::clock_getres(clock, &mut resolution).or_errno().map(|_| as_seconds(resolution))
}

unsafe fn time_pthread_getcpuclockid(_: *mut PyObject, thread: IntArg) -> PyResult<clockid_t> {
    let mut clock = 0;
    match libc::pthread_getcpuclockid(PyLong_AsUnsignedLongMask(*thread), &mut clock) {
        0 => Ok(clock),
        code => raise_errno(code),
    }
}

unsafe fn time_sleep(_: *mut PyObject, seconds: *mut PyObject) -> PyResult<()> {
    let mut remaining @ 0.. = time_from_seconds(seconds, _PyTime_ROUND_TIMEOUT)? else {
        return raise!(PyExc_ValueError, "sleep length must be non-negative");
    };
    let deadline = _PyTime_GetMonotonicClock().saturating_add(remaining);
    while remaining >= 0 {
        // Unlike `nanosleep`, `select` returns at once for `sleep(0)`, which only means to let other threads run.
        let mut timeout = time_to_timeval(remaining, _PyTime_ROUND_CEILING);
        if allow_threads(|| libc::select(0, null_mut(), null_mut(), null_mut(), &mut timeout)) == 0 {
            break;
        }
        or_os_error((last_errno() == libc::EINTR).then_some(()))?;
        PyErr_CheckSignals().check()?;
        remaining = deadline - _PyTime_GetMonotonicClock();
    }
    Ok(())
}

unsafe fn time_get_clock_info(module: *mut PyObject, name: &CStr) -> PyResult {
    let (clock, implementation) = match name.to_bytes() {
        b"time" => (Some(CLOCK_REALTIME), "clock_gettime(CLOCK_REALTIME)"),
        b"monotonic" | b"perf_counter" => (Some(CLOCK_MONOTONIC), "clock_gettime(CLOCK_MONOTONIC)"),
        b"process_time" => (Some(CLOCK_PROCESS_CPUTIME_ID), "clock_gettime(CLOCK_PROCESS_CPUTIME_ID)"),
        b"thread_time" => (Some(CLOCK_THREAD_CPUTIME_ID), "clock_gettime(CLOCK_THREAD_CPUTIME_ID)"),
        b"clock" => warn_about_clock().map(|()| (None, "clock()"))?,
        _ => return raise!(PyExc_ValueError, "unknown clock"),
    };
    let info = PyDict_New().owned()?;
    dict_put(*info, "implementation", implementation)?;
    dict_put(*info, "monotonic", clock != Some(CLOCK_REALTIME))?;
    dict_put(*info, "adjustable", clock == Some(CLOCK_REALTIME))?;
    dict_put(*info, "resolution", clock.map_or(Ok(1e-6), |clock| time_clock_getres(module, clock)))?;
    _PyNamespace_New(*info).owned()
}

const TIME_METHODS: *mut PyMethodDef = methods![
    seconds::<CLOCK_REALTIME>: "time()", "Return the seconds since 1970.";
    nanoseconds::<CLOCK_REALTIME>: "time_ns()", "Return the nanoseconds since 1970.";
    time_clock: "clock()", "Return the process's CPU time. Deprecated.";
    time_clock_gettime [PARSE]: "clock_gettime(clk_id, /)", "Return a clock's time in seconds.";
    time_clock_gettime_ns [PARSE]: "clock_gettime_ns(clk_id, /)", "Return a clock's time in nanoseconds.";
    time_clock_settime: "clock_settime(clk_id, time, /)", "Set a clock, in seconds.";
    time_clock_settime_ns: "clock_settime_ns(clk_id, time, /)", "Set a clock, in nanoseconds.";
    time_clock_getres [PARSE]: "clock_getres(clk_id, /)", "Return a clock's resolution in seconds.";
    time_pthread_getcpuclockid [PARSE]: "pthread_getcpuclockid(thread_id, /)", "Return the id of a thread's CPU clock.";
    time_sleep: "sleep(seconds, /)", "Wait this long.";
    time_gmtime [PARSE]: "gmtime(seconds=None, /)", "Return the struct_time in UTC of a moment, or of now.";
    time_localtime [PARSE]: "localtime(seconds=None, /)", "Return the local struct_time of a moment, or of now.";
    time_asctime: "asctime([tuple], /)", "Return a time tuple as text like 'Thu Jan  1 00:00:00 1970'.";
    time_ctime [PARSE]: "ctime(seconds=None, /)", "Return asctime(localtime(seconds)).";
    time_mktime: "mktime(tuple, /)", "Return the seconds since 1970 of a local time tuple.";
    time_strftime: "strftime(format[, tuple], /)", "Format a time tuple, or the local time now, as C's strftime does.";
    time_strptime: "strptime(*args)", "Parse a string by a strftime format, and return a struct_time.";
    time_tzset: "tzset()", "Read the time zone again from the TZ variable.";
    seconds::<CLOCK_MONOTONIC>: "monotonic()", "Return the seconds on a clock that never goes back.";
    nanoseconds::<CLOCK_MONOTONIC>: "monotonic_ns()", "Return the nanoseconds on a clock that never goes back.";
    seconds::<CLOCK_PROCESS_CPUTIME_ID>: "process_time()", "Return the process's CPU time in seconds.";
    nanoseconds::<CLOCK_PROCESS_CPUTIME_ID>: "process_time_ns()", "Return the process's CPU time in nanoseconds.";
    seconds::<CLOCK_THREAD_CPUTIME_ID>: "thread_time()", "Return this thread's CPU time in seconds.";
    nanoseconds::<CLOCK_THREAD_CPUTIME_ID>: "thread_time_ns()", "Return this thread's CPU time in nanoseconds.";
    seconds::<CLOCK_MONOTONIC>: "perf_counter()", "Return the seconds on the best clock for timing.";
    nanoseconds::<CLOCK_MONOTONIC>: "perf_counter_ns()", "Return the nanoseconds on the best clock for timing.";
    time_get_clock_info [PARSE]: "get_clock_info(name, /)", "Describe the clock behind one of this module's functions.";
];

static mut TIME_MODULE: PyModuleDef = PyModuleDef::new(c"time", c"Clocks, sleeping, and calendar time.", TIME_METHODS);

pub unsafe extern "C" fn PyInit_time() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut TIME_MODULE).owned()?;
        init_timezone(*module)?;
        let clocks = libc_constants![
            CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_MONOTONIC_RAW CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID
            CLOCK_BOOTTIME
        ];
        module_add_constants(*module, clocks)?;
        add_struct_time(*module)?;
        Ok(module)
    })
}
