//! The lock of a buffered stream (Modules/_io/bufferedio.c).
//!
//! Only a thread that holds the GIL touches these fields, so an uncontended lock is one plain store each way. A
//! thread that must wait sleeps at `gate`, and the owner hands the lock straight to it.

use crate::python::*;

const FREE: c_ulong = 0;
const HANDED_OVER: c_ulong = PYTHREAD_INVALID_THREAD_ID;
/// How long shutdown waits for a daemon thread that will never run again.
const SHUTDOWN_PATIENCE_MICROSECONDS: c_longlong = 1_000_000;

/// All zero is a free lock.
#[repr(C)]
pub struct BufferLock {
    owner: c_ulong,
    waiters: usize,
    /// Made at the first wait, and locked except during a handover.
    gate: PyThread_type_lock,
}

/// Holds the lock until dropped.
pub struct Locked(*mut BufferLock);

/// `stream` is named in errors.
#[inline(always)]
pub unsafe fn acquire(lock: *mut BufferLock, stream: *mut PyObject) -> PyResult<Locked> {
    if (*lock).owner != FREE {
        wait_for(lock, stream)?;
    }
    (*lock).owner = (*PyThreadState_GET()).thread_id;
    Ok(Locked(lock))
}

#[cold]
unsafe fn wait_for(lock: *mut BufferLock, stream: *mut PyObject) -> PyResult<()> {
    if (*lock).owner == (*PyThreadState_GET()).thread_id {
        return raise!(PyExc_RuntimeError, "reentrant call inside {}", Repr(stream));
    }
    if (*lock).gate.is_null() {
        (*lock).gate = PyThread_allocate_lock();
        if (*lock).gate.is_null() {
            return raise!(PyExc_RuntimeError, "can't allocate read lock");
        }
        PyThread_acquire_lock((*lock).gate, WAIT_LOCK);
    }
    let (gate, patience) = ((*lock).gate, if _Py_IsFinalizing() != 0 { SHUTDOWN_PATIENCE_MICROSECONDS } else { -1 });
    (*lock).waiters += 1;
    if allow_threads(|| PyThread_acquire_lock_timed(gate, patience, 0)) != PY_LOCK_ACQUIRED {
        let name = Ascii(stream);
        let message =
            text!("could not acquire lock for {name} at interpreter shutdown, possibly due to daemon threads")?;
        Py_FatalError(PyUnicode_AsUTF8(*message));
    }
    Ok(())
}

pub unsafe fn destroy(lock: *mut BufferLock) {
    if !(*lock).gate.is_null() {
        PyThread_free_lock((*lock).gate);
    }
}

impl Drop for Locked {
    #[inline(always)]
    fn drop(&mut self) {
        let lock = self.0;
        unsafe {
            if (*lock).waiters == 0 {
                (*lock).owner = FREE;
            } else {
                ((*lock).owner, (*lock).waiters) = (HANDED_OVER, (*lock).waiters - 1);
                PyThread_release_lock((*lock).gate);
            }
        }
    }
}
