//! Signal delivery: C's handler leaves a mark, and the main thread later runs Python's (Modules/signalmodule.c).

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};

use libc::{SIG_DFL, SIG_ERR, SIG_IGN, SIGINT, sighandler_t};

use crate::python::*;

pub const NSIG: c_int = 65;

/// For each signal: a callable, the int `SIG_DFL` or `SIG_IGN`, or `None` if C code installed its own handler.
static mut HANDLERS: [*mut PyObject; NSIG as usize] = [null_mut(); NSIG as usize];
/// Bit `n - 1` is set while signal `n` waits for its Python handler.
static TRIPPED: AtomicU64 = AtomicU64::new(0);
static mut MAIN_THREAD: c_ulong = 0;
static MAIN_PROCESS: AtomicI32 = AtomicI32::new(0);

/// Each signal's number is also written here, to wake an event loop; -1 for nowhere.
static WAKEUP_FD: AtomicI32 = AtomicI32::new(-1);
static WARN_ON_FULL_BUFFER: AtomicBool = AtomicBool::new(true);
/// Why the last such write failed, until that is reported.
static WAKEUP_ERRNO: AtomicI32 = AtomicI32::new(0);

const fn bit(signal: c_int) -> u64 {
    1 << (signal - 1)
}

/// Safe to call in a signal handler.
unsafe fn trip_signal(signal: c_int) {
    TRIPPED.fetch_or(bit(signal), SeqCst);
    // First, so that whoever the write wakes finds the evaluator already alerted.
    _PyEval_SignalReceived();
    let fd = WAKEUP_FD.load(SeqCst);
    while fd != -1 && libc::write(fd, [signal as u8].as_ptr().cast(), 1) < 0 {
        match last_errno() {
            libc::EINTR => continue,
            libc::EAGAIN if !WARN_ON_FULL_BUFFER.load(SeqCst) => {}
            code => WAKEUP_ERRNO.store(code, SeqCst),
        }
        // SIGKILL can have no handler, so its mark only draws attention to the error.
        TRIPPED.fetch_or(bit(libc::SIGKILL), SeqCst);
        return _PyEval_SignalReceived();
    }
}

unsafe extern "C" fn signal_handler(signal: c_int) {
    let saved = last_errno();
    if libc::getpid() == MAIN_PROCESS.load(SeqCst) {
        trip_signal(signal);
    }
    set_last_errno(saved);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyOS_IsMainThread() -> c_int {
    (PyThread_get_thread_ident() == MAIN_THREAD).into()
}

/// What C is told to do for a Python handler; `None` if the object is no handler.
unsafe fn disposition(handler: *mut PyObject) -> Option<sighandler_t> {
    match handler {
        _ if handler.is_null() => None,
        _ if handler == _PyLong_Zero => Some(SIG_DFL),
        _ if handler == _PyLong_One => Some(SIG_IGN),
        _ => (PyCallable_Check(handler) != 0).then_some(signal_handler as *const () as sighandler_t),
    }
}

/// The handler of `signal`, if it is Python code.
unsafe fn python_handler(signal: c_int) -> Option<Owned> {
    let handler = HANDLERS[signal as usize];
    disposition(handler).filter(|action| ![SIG_DFL, SIG_IGN].contains(action)).map(|_| Owned::new_ref(handler))
}

pub unsafe fn get_signal_handler(signal: c_int) -> PyResult {
    HANDLERS[signal as usize].into_py()
}

/// Returns the handler that is replaced.
pub unsafe fn set_signal_handler(signal: c_int, handler: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(action) = disposition(handler) else {
        return raise!(PyExc_TypeError, "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object");
    };
    PyErr_CheckSignals().check()?;
    if PyOS_setsig(signal, action) == SIG_ERR {
        return raise_errno(last_errno());
    }
    Ok(Owned::steal_or_none(std::mem::replace(&mut HANDLERS[signal as usize], Py_NewRef(handler))))
}

/// Notes what each signal does now, and gives Ctrl-C to `on_interrupt` unless something else has it.
pub unsafe fn adopt_signals(on_interrupt: *mut PyObject) -> PyResult<()> {
    _PySignal_AfterFork();
    for signal in 1..NSIG {
        let handler = match PyOS_getsig(signal) {
            SIG_DFL => _PyLong_Zero,
            SIG_IGN => _PyLong_One,
            _ if python_handler(signal).is_some() => continue,
            _ => Py_None(),
        };
        Py_XSETREF(&raw mut HANDLERS[signal as usize], Py_NewRef(handler));
    }
    if HANDLERS[SIGINT as usize] == _PyLong_Zero {
        set_signal_handler(SIGINT, on_interrupt)?;
    }
    Ok(())
}

/// Returns the descriptor that is replaced.
pub fn replace_wakeup_fd(fd: c_int, warn_on_full_buffer: bool) -> c_int {
    WARN_ON_FULL_BUFFER.store(warn_on_full_buffer, SeqCst);
    WAKEUP_FD.swap(fd, SeqCst)
}

#[unsafe(no_mangle)]
pub extern "C" fn PySignal_SetWakeupFd(fd: c_int) -> c_int {
    replace_wakeup_fd(fd.max(-1), true)
}

unsafe fn report_wakeup_write_error(code: c_int) {
    let pending = FetchedError::take();
    write_sys_stderr(format_args!("Exception ignored when trying to write to the signal wakeup fd:\n"));
    raise_errno::<()>(code);
    PyErr_WriteUnraisable(null_mut());
    pending.restore();
}

#[cold]
unsafe fn handle_arrivals() -> PyResult<()> {
    // Printing checks for signals too, and would swallow a handler's exception; so it comes second.
    let outcome = run_handlers();
    if let code @ 1.. = WAKEUP_ERRNO.swap(0, SeqCst) {
        report_wakeup_write_error(code);
    }
    outcome
}

unsafe fn run_handlers() -> PyResult<()> {
    for signal in 1..NSIG {
        if take_signal(signal)
            && let Some(handler) = python_handler(signal)
        {
            // The other signals get their turn after the exception.
            call(*handler, &[*signal.into_py()?, *PyEval_GetFrame().into_py()?])
                .inspect_err(|_| _PyEval_SignalReceived())?;
        }
    }
    Ok(())
}

fn take_signal(signal: c_int) -> bool {
    TRIPPED.load(SeqCst) & bit(signal) != 0 && TRIPPED.fetch_and(!bit(signal), SeqCst) & bit(signal) != 0
}

/// Runs the handlers of the signals that have arrived, if this is the main thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_CheckSignals() -> c_int {
    if TRIPPED.load(SeqCst) == 0 || _PyOS_IsMainThread() == 0 { 0 } else { handle_arrivals().into_c() }
}

/// Acts as if Ctrl-C was pressed, if Python handles that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetInterrupt() {
    if ![_PyLong_Zero, _PyLong_One].contains(&HANDLERS[SIGINT as usize]) {
        trip_signal(SIGINT);
    }
}

/// Whether Ctrl-C is waiting, in which case its handler will not run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_InterruptOccurred() -> c_int {
    (_PyOS_IsMainThread() != 0 && take_signal(SIGINT)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_InitInterrupts() {
    drop(import_module(c"_signal"));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_FiniInterrupts() {
    for signal in 1..NSIG {
        if python_handler(signal).is_some() {
            PyOS_setsig(signal, SIG_DFL);
        }
        Py_CLEAR(&raw mut HANDLERS[signal as usize]);
    }
    TRIPPED.store(0, SeqCst);
}

/// The calling thread becomes the main one, and the parent's waiting signals are forgotten.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySignal_AfterFork() {
    TRIPPED.store(0, SeqCst);
    MAIN_THREAD = PyThread_get_thread_ident();
    MAIN_PROCESS.store(libc::getpid(), SeqCst);
}
