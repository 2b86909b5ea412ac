//! Everything that interrupts the evaluator between two instructions (the `eval_breaker` of Python/ceval.c).

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::python::*;

bitflags::bitflags! {
    /// One word holds every reason, so the evaluator pays for one test.
    #[derive(Clone, Copy)]
    pub struct Attention: u8 {
        const DROP_GIL = 1;
        /// Signals or pending calls, and the running thread is the main one, which alone may handle them.
        const PENDING_CALLS = 2;
        const ASYNC_EXCEPTION = 4;
        /// The running thread has a trace or profile function.
        const TRACING = 8;
        /// The probe has an observer.
        const OBSERVED = 16;
        const INTERRUPTS = 1 | 2 | 4;
    }
}

static RAISED: AtomicU8 = AtomicU8::new(0);
/// Whether the main thread has signals or calls to see to, whichever thread is running.
static MAIN_HAS_WORK: AtomicU8 = AtomicU8::new(0);

impl Attention {
    #[inline(always)]
    pub fn any() -> bool {
        RAISED.load(Ordering::Relaxed) != 0
    }

    #[inline(always)]
    pub fn is_raised(self) -> bool {
        RAISED.load(Ordering::Relaxed) & self.bits() != 0
    }

    pub fn raise(self) {
        RAISED.fetch_or(self.bits(), Ordering::SeqCst);
    }

    #[inline]
    pub fn lower(self) {
        if self.is_raised() {
            RAISED.fetch_and(!self.bits(), Ordering::SeqCst);
        }
    }

    #[inline]
    pub fn raise_only_if(self, condition: bool) {
        if condition { self.raise() } else { self.lower() }
    }
}

/// Brings the reasons that belong to one thread up to date for the thread that now runs.
#[inline]
pub unsafe fn attend_to_thread(thread: *mut PyThreadState) {
    Attention::ASYNC_EXCEPTION.raise_only_if(!(*thread).async_exc.is_null());
    Attention::TRACING.raise_only_if((*thread).c_tracefunc.is_some() || (*thread).c_profilefunc.is_some());
    if MAIN_HAS_WORK.load(Ordering::SeqCst) != 0 {
        Attention::PENDING_CALLS.raise();
    }
}

type PendingFunction = unsafe extern "C" fn(*mut c_void) -> c_int;
const MAX_PENDING_CALLS: usize = 32;

static mut PENDING: Mutex<VecDeque<(PendingFunction, usize)>> = Mutex::new(VecDeque::new());
static mut MAIN_THREAD: c_ulong = 0;

/// Makes the calling thread the main one.
pub(super) unsafe fn reset_pending_calls() {
    // After a fork, a thread that is gone may have been changing the queue. Only then is it abandoned.
    drop(PENDING.try_lock().map(|mut calls| std::mem::take(&mut *calls)));
    (&raw mut PENDING).write(Mutex::new(VecDeque::with_capacity(MAX_PENDING_CALLS)));
    MAIN_THREAD = PyThread_get_thread_ident();
}

/// Safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SignalReceived() {
    MAIN_HAS_WORK.store(1, Ordering::SeqCst);
    Attention::PENDING_CALLS.raise();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SignalAsyncExc() {
    Attention::ASYNC_EXCEPTION.raise();
}

/// Needs no GIL. It gives up rather than wait, since a signal handler may have interrupted the lock's holder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_AddPendingCall(function: PendingFunction, argument: *mut c_void) -> c_int {
    match (0..100).find_map(|_| PENDING.try_lock().ok()) {
        Some(mut calls) if calls.len() < MAX_PENDING_CALLS - 1 => calls.push_back((function, argument as usize)),
        _ => return -1,
    }
    _PyEval_SignalReceived();
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_MakePendingCalls() -> c_int {
    static mut BUSY: bool = false;
    Attention::PENDING_CALLS.lower();
    if MAIN_THREAD != PyThread_get_thread_ident() || BUSY {
        return 0;
    }
    BUSY = true;
    MAIN_HAS_WORK.store(0, Ordering::SeqCst);
    let next_call = || PENDING.lock().ok()?.pop_front();
    let failed = PyErr_CheckSignals() < 0
        || std::iter::from_fn(next_call)
            .take(MAX_PENDING_CALLS)
            .any(|(function, argument)| function(argument as _) != 0);
    BUSY = false;
    if failed || MAIN_HAS_WORK.load(Ordering::SeqCst) != 0 {
        _PyEval_SignalReceived();
    }
    -c_int::from(failed)
}

/// Runs signal handlers, lets another thread have the GIL, and raises an exception that one has sent.
pub(super) unsafe fn handle_interrupts() -> PyResult<()> {
    if Attention::PENDING_CALLS.is_raised() {
        Py_MakePendingCalls().check()?;
    }
    if Attention::DROP_GIL.is_raised() {
        allow_threads(|| ());
    }
    Attention::ASYNC_EXCEPTION.lower();
    match Owned::steal_or_none((&raw mut (*PyThreadState_GET()).async_exc).replace(null_mut())) {
        Some(exception) => {
            PyErr_SetNone(*exception);
            Err(Raised)
        }
        None => Ok(()),
    }
}
