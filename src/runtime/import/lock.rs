//! The global, reentrant import lock (Python/import.c).

use crate::python::*;

static mut LOCK: PyThread_type_lock = null_mut();
static mut OWNER: c_ulong = PYTHREAD_INVALID_THREAD_ID;
static mut DEPTH: usize = 0;

pub(crate) unsafe fn import_lock_is_held() -> bool {
    DEPTH > 0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_AcquireLock() {
    if LOCK.is_null() {
        LOCK = PyThread_allocate_lock();
    }
    let (lock, this_thread) = (LOCK, PyThread_get_thread_ident());
    if OWNER != this_thread && PyThread_acquire_lock(lock, NOWAIT_LOCK) == 0 {
        allow_threads(|| PyThread_acquire_lock(lock, WAIT_LOCK));
    }
    OWNER = this_thread;
    DEPTH += 1;
}

/// -1 if this thread does not hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_ReleaseLock() -> c_int {
    if OWNER != PyThread_get_thread_ident() {
        return -1;
    }
    DEPTH -= 1;
    if DEPTH == 0 {
        OWNER = PYTHREAD_INVALID_THREAD_ID;
        PyThread_release_lock(LOCK);
    }
    1
}

/// In the child of a `fork`, which took the lock once itself and may have been called during an import.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_ReInitLock() {
    let depth = DEPTH;
    (LOCK, OWNER, DEPTH) = (null_mut(), PYTHREAD_INVALID_THREAD_ID, 0);
    (1..depth).for_each(|_| _PyImport_AcquireLock());
    super::native::forget_other_importers();
}
