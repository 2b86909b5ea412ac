//! The `_signal` module (Modules/signalmodule.c). Delivery itself is in `runtime::signals`.

use std::mem::zeroed;

use libc::{itimerval, siginfo_t, sigset_t, timeval};

use crate::python::*;

static mut ITIMER_ERROR: *mut PyObject = null_mut();
static mut SIGINFO_TYPE: PyTypeObject = PyTypeObject::ZEROED;

unsafe extern "C" {
    fn siginterrupt(signal: c_int, interrupt: c_int) -> c_int;
}

unsafe fn itimer_checked(status: c_long) -> PyResult<()> {
    if status < 0 { PyErr_SetFromErrno(ITIMER_ERROR).owned().map(drop) } else { Ok(()) }
}

/// For calls that return the error's number.
unsafe fn pthread_checked(code: c_int) -> PyResult<()> {
    if code == 0 { Ok(()) } else { raise_errno(code) }
}

unsafe fn require_main_thread(function: &str) -> PyResult<()> {
    if _PyOS_IsMainThread() == 0 { raise!(PyExc_ValueError, "{function} only works in main thread") } else { Ok(()) }
}

unsafe fn in_range(signal: c_int) -> PyResult<c_int> {
    if (1..NSIG).contains(&signal) { Ok(signal) } else { raise!(PyExc_ValueError, "signal number out of range") }
}

/// Any iterable of signal numbers.
impl FromArg for sigset_t {
    const IS_OBJECT: bool = true;

    unsafe fn from_arg(signals: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        let mut set = zeroed();
        for item in iterate(signals)? {
            let signal = PyLong_AsLong(*item?).or_raised()?;
            if !(1..NSIG.into()).contains(&signal) {
                return raise!(PyExc_ValueError, "signal number {signal} out of range");
            }
            // This fails for the C library's own signals, which `range(1, NSIG)` should be free to include.
            libc::sigaddset(&mut set, signal as c_int);
        }
        Ok(set)
    }
}

unsafe fn sigset_to_set(signals: &sigset_t) -> PyResult {
    let members: Vec<_> = (1..NSIG).filter(|&signal| libc::sigismember(signals, signal) == 1).collect();
    PySet_New(*members.into_py()?).owned()
}

unsafe fn signal_default_int_handler(_: *mut PyObject, _: &[*mut PyObject]) -> PyResult {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
    Err(Raised)
}

unsafe fn signal_alarm(_: *mut PyObject, seconds: c_int) -> c_uint {
    libc::alarm(seconds as c_uint)
}

fn itimer_retval(timer: itimerval) -> (f64, f64) {
    let seconds = |time: timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    (seconds(timer.it_value), seconds(timer.it_interval))
}

unsafe fn signal_setitimer(
    _: *mut PyObject,
    which: c_int,
    delay: *mut PyObject,
    interval: Option<*mut PyObject>,
) -> PyResult<(f64, f64)> {
    let rounded_up = |seconds| {
        time_from_seconds(seconds, _PyTime_ROUND_CEILING).map(|time| time_to_timeval(time, _PyTime_ROUND_CEILING))
    };
    let new = itimerval { it_value: rounded_up(delay)?, it_interval: rounded_up(interval.unwrap_or(_PyLong_Zero))? };
    let mut old = zeroed();
    itimer_checked(libc::syscall(libc::SYS_setitimer, which, &raw const new, &raw mut old))?;
    Ok(itimer_retval(old))
}

unsafe fn signal_getitimer(_: *mut PyObject, which: c_int) -> PyResult<(f64, f64)> {
    let mut timer = zeroed();
    itimer_checked(libc::syscall(libc::SYS_getitimer, which, &raw mut timer))?;
    Ok(itimer_retval(timer))
}

unsafe fn signal_signal(_: *mut PyObject, signal: c_int, handler: *mut PyObject) -> PyResult<Option<Owned>> {
    require_main_thread("signal")?;
    set_signal_handler(in_range(signal)?, handler)
}

unsafe fn signal_getsignal(_: *mut PyObject, signal: c_int) -> PyResult {
    get_signal_handler(in_range(signal)?)
}

unsafe fn signal_set_wakeup_fd(_: *mut PyObject, fd: c_int, warn_on_full_buffer: bool) -> PyResult<c_int> {
    require_main_thread("set_wakeup_fd")?;
    if fd != -1 && _Py_get_blocking(fd).truth()? {
        return raise!(PyExc_ValueError, "the fd {fd} must be in non-blocking mode");
    }
    Ok(replace_wakeup_fd(fd, warn_on_full_buffer))
}

unsafe fn signal_siginterrupt(_: *mut PyObject, signal: c_int, interrupt: c_int) -> PyResult<()> {
    siginterrupt(in_range(signal)?, interrupt).or_errno().map(drop)
}

unsafe fn signal_pause(_: *mut PyObject) -> PyResult<()> {
    allow_threads(|| libc::pause());
    PyErr_CheckSignals().status()
}

unsafe fn signal_pthread_kill(_: *mut PyObject, thread: IntArg, signal: c_int) -> PyResult<()> {
    pthread_checked(libc::pthread_kill(PyLong_AsUnsignedLongMask(*thread), signal))?;
    PyErr_CheckSignals().status()
}

unsafe fn signal_pthread_sigmask(_: *mut PyObject, how: c_int, mask: sigset_t) -> PyResult {
    let mut previous = zeroed();
    pthread_checked(libc::pthread_sigmask(how, &mask, &mut previous))?;
    PyErr_CheckSignals().check()?;
    sigset_to_set(&previous)
}

unsafe fn signal_sigpending(_: *mut PyObject) -> PyResult {
    let mut pending = zeroed();
    libc::sigpending(&mut pending).or_errno()?;
    sigset_to_set(&pending)
}

unsafe fn signal_sigwait(_: *mut PyObject, signals: sigset_t) -> PyResult<c_int> {
    let mut signal = 0;
    pthread_checked(allow_threads(|| libc::sigwait(&signals, &mut signal)))?;
    Ok(signal)
}

unsafe fn fill_siginfo(info: &siginfo_t) -> PyResult {
    // `si_band` shares its place in the union with the sender's process and user.
    let band = c_long::from(info.si_uid()) << 32 | c_long::from(info.si_pid() as u32);
    let [number, code, errno, pid, status] =
        [info.si_signo, info.si_code, info.si_errno, info.si_pid(), info.si_status()].map(c_long::from);
    record_from(
        &raw mut SIGINFO_TYPE,
        [number, code, errno, pid, info.si_uid().into(), status, band].map(|field| field.into_py()),
    )
}

/// Waits for one of `signals`, running the handlers of others meanwhile. `None` once the deadline has passed.
unsafe fn wait_for_siginfo(signals: &sigset_t, deadline: Option<_PyTime_t>) -> PyResult<Option<Owned>> {
    loop {
        let timeout = deadline.map(|deadline| time_to_timespec((deadline - _PyTime_GetMonotonicClock()).max(0)));
        let (mut info, timeout) = (zeroed(), timeout.as_ref().map_or(null(), std::ptr::from_ref));
        if allow_threads(|| libc::sigtimedwait(signals, &mut info, timeout)) >= 0 {
            return fill_siginfo(&info).map(Some);
        }
        match last_errno() {
            libc::EAGAIN => return Ok(None),
            libc::EINTR => PyErr_CheckSignals().status()?,
            code => return raise_errno(code),
        }
    }
}

unsafe fn signal_sigwaitinfo(_: *mut PyObject, signals: sigset_t) -> PyResult<Option<Owned>> {
    wait_for_siginfo(&signals, None)
}

unsafe fn signal_sigtimedwait(_: *mut PyObject, signals: sigset_t, timeout: *mut PyObject) -> PyResult<Option<Owned>> {
    let timeout @ 0.. = time_from_seconds(timeout, _PyTime_ROUND_TIMEOUT)? else {
        return raise!(PyExc_ValueError, "timeout must be non-negative");
    };
    wait_for_siginfo(&signals, Some(_PyTime_GetMonotonicClock().saturating_add(timeout)))
}

const SIGNAL_METHODS: *mut PyMethodDef = methods![
    signal_default_int_handler: "default_int_handler(*args)", "Raise KeyboardInterrupt: what SIGINT does at first.";
    signal_alarm: "alarm($module, seconds, /)", "Have SIGALRM arrive later; return what was left of the last alarm.";
    signal_setitimer: "setitimer($module, which, seconds, interval=0.0, /)", "Set a timer; return its old setting.";
    signal_getitimer: "getitimer($module, which, /)", "Return a timer's delay and interval.";
    signal_signal: "signal($module, signalnum, handler, /)", "Set a signal's handler; return the old one.";
    signal_getsignal: "getsignal($module, signalnum, /)", "Return a signal's handler.";
    signal_set_wakeup_fd: "set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)",
        "Write each signal's number to fd; return the old descriptor.";
    signal_siginterrupt: "siginterrupt($module, signalnum, flag, /)", "Set whether a signal interrupts system calls.";
    signal_pause: "pause($module, /)", "Wait for a signal.";
    signal_pthread_kill: "pthread_kill($module, thread_id, signalnum, /)", "Send a signal to a thread.";
    signal_pthread_sigmask: "pthread_sigmask($module, how, mask, /)", "Change the blocked signals; return the old set.";
    signal_sigpending: "sigpending($module, /)", "Return the signals that are waiting because they are blocked.";
    signal_sigwait: "sigwait($module, sigset, /)", "Wait for one of these signals, and return its number.";
    signal_sigwaitinfo: "sigwaitinfo($module, sigset, /)", "Wait for one of these signals, and describe it.";
    signal_sigtimedwait: "sigtimedwait($module, sigset, timeout, /)", "Like sigwaitinfo, but None after the timeout.";
];

static mut SIGNAL_MODULE: PyModuleDef = PyModuleDef::new(c"_signal", c"Python handlers for signals.", SIGNAL_METHODS);

unsafe fn add_constants(module: *mut PyObject) -> PyResult<()> {
    let constants = libc_constants![
        SIG_DFL SIG_IGN NSIG(NSIG) SIG_BLOCK SIG_UNBLOCK SIG_SETMASK SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGIOT SIGABRT
        SIGFPE SIGKILL SIGBUS SIGSEGV SIGSYS SIGPIPE SIGALRM SIGTERM SIGUSR1 SIGUSR2 SIGCLD(libc::SIGCHLD) SIGCHLD
        SIGPWR SIGIO SIGURG SIGWINCH SIGPOLL SIGSTOP SIGTSTP SIGCONT SIGTTIN SIGTTOU SIGVTALRM SIGPROF SIGXCPU SIGXFSZ
        ITIMER_REAL ITIMER_VIRTUAL ITIMER_PROF
    ];
    module_add_constants(module, constants)?;
    module_add(module, "SIGRTMIN", libc::SIGRTMIN())?;
    module_add(module, "SIGRTMAX", libc::SIGRTMAX())
}

pub unsafe extern "C" fn PyInit__signal() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut SIGNAL_MODULE).owned()?;
        ready_record_type!(SIGINFO_TYPE, "signal.struct_siginfo", "What is known about a signal that arrived.", 7;
            "si_signo" "The signal's number.",
            "si_code" "Why it was sent.",
            "si_errno" "An error number that goes with it.",
            "si_pid" "The process that sent it.",
            "si_uid" "The real user of that process.",
            "si_status" "A child's exit status or signal.",
            "si_band" "The band event of SIGPOLL.",
        )?;
        module_add_type(*module, &raw mut SIGINFO_TYPE)?;
        add_constants(*module)?;
        ITIMER_ERROR = PyErr_NewException(c"signal.ItimerError".as_ptr(), PyExc_OSError, null_mut()).check()?;
        module_add(*module, "ItimerError", ITIMER_ERROR)?;
        adopt_signals(*getattr(*module, id!("default_int_handler"))?)?;
        Ok(module)
    })
}
