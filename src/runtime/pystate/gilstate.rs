//! `PyGILState_*`: lets any native thread call Python, whether or not it has a state yet (Python/pystate.c).

use std::cell::Cell;
use std::sync::Mutex;

use super::LISTS;
use crate::python::*;

/// The interpreter that foreign threads join.
static mut AUTO_INTERPRETER: *mut PyInterpreterState = null_mut();

thread_local! {
    static THIS_THREAD: Cell<*mut PyThreadState> = const { Cell::new(null_mut()) };
}

/// The first state made on a native thread is the one that `PyGILState_Ensure` uses.
pub(super) unsafe fn note_thread_state(thread: *mut PyThreadState) {
    if AUTO_INTERPRETER.is_null() {
        return;
    }
    if THIS_THREAD.get().is_null() {
        THIS_THREAD.set(thread);
    }
    (*thread).gilstate_counter = 1;
}

pub(super) fn forget_thread_state(thread: *mut PyThreadState) {
    if THIS_THREAD.get() == thread {
        THIS_THREAD.set(null_mut());
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGILState_Init(interp: *mut PyInterpreterState, thread: *mut PyThreadState) {
    AUTO_INTERPRETER = interp;
    THIS_THREAD.set(null_mut());
    note_thread_state(thread);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGILState_Fini() {
    AUTO_INTERPRETER = null_mut();
}

/// In the child of a fork, a thread that no longer exists may have held the lock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGILState_Reinit() {
    (&raw mut LISTS).write(Mutex::new(()));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGILState_GetInterpreterStateUnsafe() -> *mut PyInterpreterState {
    AUTO_INTERPRETER
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGILState_GetThisThreadState() -> *mut PyThreadState {
    if AUTO_INTERPRETER.is_null() { null_mut() } else { THIS_THREAD.get() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGILState_Check() -> c_int {
    // With sub-interpreters a thread has several states, and the question has no answer.
    let unanswerable = AUTO_INTERPRETER.is_null() || PyInterpreterState_Head() != AUTO_INTERPRETER;
    (unanswerable || !PyThreadState_GET().is_null() && PyThreadState_GET() == THIS_THREAD.get()).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGILState_Ensure() -> PyGILState_STATE {
    let mut thread = THIS_THREAD.get();
    if thread.is_null() {
        park_if_finalizing(thread);
        thread = PyThreadState_New(AUTO_INTERPRETER);
        if thread.is_null() {
            Py_FatalError(c"Couldn't create thread-state for new thread".as_ptr());
        }
        (*thread).gilstate_counter = 0;
    }
    let held = thread == PyThreadState_GET();
    if !held {
        PyEval_RestoreThread(thread);
    }
    (*thread).gilstate_counter += 1;
    if held { PyGILState_LOCKED } else { PyGILState_UNLOCKED }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGILState_Release(previous: PyGILState_STATE) {
    let thread = THIS_THREAD.get();
    if thread.is_null() || thread != PyThreadState_GET() {
        Py_FatalError(c"This thread state must be current when releasing".as_ptr());
    }
    if (*thread).gilstate_counter == 1 {
        // The count stays up while finalizers run, since they may nest another Ensure and Release.
        PyThreadState_Clear(thread);
        return PyThreadState_DeleteCurrent();
    }
    (*thread).gilstate_counter -= 1;
    if previous == PyGILState_UNLOCKED {
        PyEval_SaveThread();
    }
}
