//! The global interpreter lock (Python/ceval_gil.h).
//!
//! A thread that has waited a whole switch interval asks the holder to let go. The holder then does not compete again
//! until another thread has had its turn.

use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::attention::{Attention, reset_pending_calls};
use crate::python::*;

struct State {
    locked: bool,
    waiters: usize,
    /// Grows each time the lock goes to another thread.
    switches: u64,
    last_holder: c_ulong,
    holder_awaits_switch: bool,
}

struct Gil {
    state: Mutex<State>,
    released: Condvar,
    switched: Condvar,
}

impl Gil {
    const fn new() -> Self {
        let state = State { locked: false, waiters: 0, switches: 0, last_holder: 0, holder_awaits_switch: false };
        Gil { state: Mutex::new(state), released: Condvar::new(), switched: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

static mut GIL: Gil = Gil::new();
static mut CREATED: bool = false;
static INTERVAL_MICROSECONDS: AtomicU64 = AtomicU64::new(5000);
/// The thread that is shutting the runtime down.
static FINALIZING: AtomicPtr<PyThreadState> = AtomicPtr::new(null_mut());

unsafe fn take_gil() {
    let mut state = GIL.state();
    while state.locked {
        let (switches, interval) = (state.switches, Duration::from_micros(INTERVAL_MICROSECONDS.load(Relaxed).max(1)));
        state.waiters += 1;
        let (woken, wait) = GIL.released.wait_timeout(state, interval).unwrap_or_else(PoisonError::into_inner);
        state = woken;
        state.waiters -= 1;
        if wait.timed_out() && state.locked && state.switches == switches {
            Attention::DROP_GIL.raise();
        }
    }
    state.locked = true;
    let to = PyThread_get_thread_ident();
    let from = std::mem::replace(&mut state.last_holder, to);
    state.switches += u64::from(from != to);
    if std::mem::take(&mut state.holder_awaits_switch) {
        GIL.switched.notify_all();
    }
    Attention::DROP_GIL.lower();
    drop(state);
    if from != to {
        guard_this_thread_stack();
        event!(GilHandOver { from, to });
    }
}

/// With `yield_turn`, returns only when a thread that asked for the lock has it.
unsafe fn drop_gil(yield_turn: bool) {
    let mut state = GIL.state();
    if !state.locked {
        Py_FatalError(c"drop_gil: GIL is not locked".as_ptr());
    }
    state.locked = false;
    if state.waiters == 0 {
        return;
    }
    GIL.released.notify_one();
    if yield_turn && Attention::DROP_GIL.is_raised() {
        let switches = state.switches;
        state.holder_awaits_switch = true;
        drop(GIL.switched.wait_while(state, |state| state.switches == switches));
    }
}

/// Once shutdown has begun, no other thread may run Python again; its state may already be freed.
pub(crate) unsafe fn park_if_finalizing(thread: *mut PyThreadState) {
    while is_too_late_for(thread) {
        libc::pause();
    }
}

fn is_too_late_for(thread: *mut PyThreadState) -> bool {
    let finalizing = FINALIZING.load(Relaxed);
    !finalizing.is_null() && finalizing != thread
}

pub fn set_finalizing_thread(thread: *mut PyThreadState) {
    FINALIZING.store(thread, Relaxed);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_IsFinalizing() -> c_int {
    (!FINALIZING.load(Relaxed).is_null()).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_SaveThread() -> *mut PyThreadState {
    let thread = PyThreadState_Swap(null_mut());
    if thread.is_null() {
        Py_FatalError(c"PyEval_SaveThread: NULL tstate".as_ptr());
    }
    if CREATED {
        drop_gil(true);
    }
    thread
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_RestoreThread(thread: *mut PyThreadState) {
    if thread.is_null() {
        Py_FatalError(c"PyEval_RestoreThread: NULL tstate".as_ptr());
    }
    if CREATED {
        let error_number = *libc::__errno_location();
        take_gil();
        if is_too_late_for(thread) {
            drop_gil(false);
            loop {
                libc::pause();
            }
        }
        *libc::__errno_location() = error_number;
    }
    PyThreadState_Swap(thread);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_AcquireThread(thread: *mut PyThreadState) {
    PyEval_RestoreThread(thread);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_ReleaseThread(thread: *mut PyThreadState) {
    if PyEval_SaveThread() != thread {
        Py_FatalError(c"PyEval_ReleaseThread: wrong thread state".as_ptr());
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_AcquireLock() {
    take_gil();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_ReleaseLock() {
    drop_gil(false);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_ThreadsInitialized() -> c_int {
    CREATED.into()
}

unsafe fn create_and_take_gil() {
    (&raw mut GIL).write(Gil::new());
    CREATED = true;
    take_gil();
    reset_pending_calls();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_InitThreads() {
    if !CREATED {
        create_and_take_gil();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_FiniThreads() {
    CREATED = false;
}

/// In the child of a fork: the other threads are gone, whatever they held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_ReInitThreads() {
    create_and_take_gil();
    let threading = Owned::new_ref_or_none(PyDict_GetItem((*current_interpreter()).modules, id!("threading")));
    if let Some(threading) = threading
        && call_method(*threading, id!("_after_fork"), &[]).is_err()
    {
        PyErr_WriteUnraisable(*threading);
    }
    _PyThreadState_DeleteExcept(PyThreadState_GET());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SetSwitchInterval(microseconds: c_ulong) {
    INTERVAL_MICROSECONDS.store(microseconds, Relaxed);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_GetSwitchInterval() -> c_ulong {
    INTERVAL_MICROSECONDS.load(Relaxed)
}
