//! The thread behind `dump_traceback_later` (Modules/faulthandler.c).

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use super::*;

struct Watchdog {
    /// Dropping it wakes the thread.
    leash: Sender<()>,
    thread: JoinHandle<()>,
    /// A forked child does not have the thread.
    process: libc::pid_t,
    _output: Output,
}

static mut WATCHDOG: Option<Watchdog> = None;

struct Orders {
    timeout: Duration,
    repeat: bool,
    exit: bool,
    fd: c_int,
    interpreter: *mut PyInterpreterState,
}

// SAFETY: the interpreter is only read, by code that expects other threads to be running.
unsafe impl Send for Orders {}

fn format_timeout(timeout: Duration) -> String {
    let (seconds, microseconds) = (timeout.as_secs(), timeout.subsec_micros());
    let fraction = if microseconds == 0 { String::new() } else { format!(".{microseconds:06}") };
    format!("Timeout ({}:{:02}:{:02}{fraction})!\n", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

unsafe fn watch(orders: Orders, leash: Receiver<()>) {
    let mut every_signal = std::mem::zeroed();
    libc::sigfillset(&mut every_signal);
    libc::pthread_sigmask(libc::SIG_SETMASK, &every_signal, null_mut());
    let header = format_timeout(orders.timeout);
    while leash.recv_timeout(orders.timeout) == Err(RecvTimeoutError::Timeout) {
        write_text(orders.fd, &header);
        let failure = _Py_DumpTracebackThreads(orders.fd, orders.interpreter, null_mut());
        if orders.exit {
            libc::_exit(1);
        }
        if !orders.repeat || !failure.is_null() {
            break;
        }
    }
}

pub(super) unsafe fn start(
    module: *mut PyObject,
    timeout: *mut PyObject,
    IntFlag(repeat): IntFlag,
    file: *mut PyObject,
    IntFlag(exit): IntFlag,
) -> PyResult<()> {
    let timeout =
        match _PyTime_AsMicroseconds(time_from_seconds(timeout, _PyTime_ROUND_TIMEOUT)?, _PyTime_ROUND_TIMEOUT) {
            ..=0 => return raise!(PyExc_ValueError, "timeout must be greater than 0"),
            PY_TIMEOUT_MAX.. => return raise!(PyExc_OverflowError, "timeout value is too large"),
            microseconds => Duration::from_micros(microseconds as u64),
        };
    let output = Output::new(file, IntFlag(true))?;
    cancel(module);
    let (orders, (leash, held)) =
        (Orders { timeout, repeat, exit, fd: output.fd, interpreter: output.interpreter }, channel());
    let Ok(thread) = Builder::new().spawn(move || watch(orders, held)) else {
        return raise!(PyExc_RuntimeError, "unable to start watchdog thread");
    };
    WATCHDOG = Some(Watchdog { leash, thread, process: libc::getpid(), _output: output });
    Ok(())
}

pub(super) unsafe fn cancel(_: *mut PyObject) {
    match WATCHDOG.take() {
        Some(Watchdog { leash, thread, process, _output }) if process == libc::getpid() => {
            drop(leash);
            _ = thread.join();
        }
        inherited => std::mem::forget(inherited),
    }
}
