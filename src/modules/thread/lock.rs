//! `_thread.lock` and `_thread.RLock` (Modules/_threadmodule.c).

use crate::python::*;

#[repr(C)]
struct LockObject {
    ob_base: PyObject,
    lock: PyThread_type_lock,
    weakreflist: *mut PyObject,
    /// Nonzero while the lock is held. For an `RLock`, how many times its owner holds it.
    count: c_ulong,
}

/// `lock` and `count` lie where a `LockObject` has them, so the two share the code that uses only those.
#[repr(C)]
struct RLockObject {
    ob_base: PyObject,
    lock: PyThread_type_lock,
    owner: c_ulong,
    count: c_ulong,
    weakreflist: *mut PyObject,
}

/// The nanoseconds to wait; `None` for no limit.
unsafe fn parse_timeout(IntFlag(blocking): IntFlag, timeout: Option<*mut PyObject>) -> PyResult<Option<_PyTime_t>> {
    let timeout = timeout.map(|seconds| time_from_seconds(seconds, _PyTime_ROUND_TIMEOUT)).transpose()?;
    match timeout.filter(|&timeout| timeout != _PyTime_FromSeconds(-1)) {
        None => Ok((!blocking).then_some(0)),
        Some(_) if !blocking => raise!(PyExc_ValueError, "can't specify a timeout for a non-blocking call"),
        Some(..0) => raise!(PyExc_ValueError, "timeout value must be positive"),
        Some(timeout) if _PyTime_AsMicroseconds(timeout, _PyTime_ROUND_TIMEOUT) >= PY_TIMEOUT_MAX => {
            raise!(PyExc_OverflowError, "timeout value is too large")
        }
        timeout => Ok(timeout),
    }
}

/// Gives up the GIL only if it has to wait, and runs signal handlers meanwhile.
unsafe fn acquire_timed(lock: *mut LockObject, timeout: Option<_PyTime_t>) -> PyResult<bool> {
    let (native, mut deadline) = ((*lock).lock, None);
    let mut status = PyThread_acquire_lock_timed(native, 0, 0);
    while status != PY_LOCK_ACQUIRED {
        let mut microseconds = -1;
        if let Some(timeout) = timeout {
            let now = _PyTime_GetMonotonicClock();
            let remaining @ 1.. = *deadline.get_or_insert(now.saturating_add(timeout)) - now else { return Ok(false) };
            microseconds = _PyTime_AsMicroseconds(remaining, _PyTime_ROUND_CEILING);
        }
        status = allow_threads(|| PyThread_acquire_lock_timed(native, microseconds, 1));
        match status {
            PY_LOCK_FAILURE => return Ok(false),
            PY_LOCK_INTR => Py_MakePendingCalls().status()?,
            _ => {}
        }
    }
    (*lock).count = 1;
    Ok(true)
}

unsafe fn release_fully(lock: *mut LockObject) {
    (*lock).count = 0;
    PyThread_release_lock((*lock).lock);
}

unsafe fn new_lock(ty: *mut PyTypeObject) -> PyResult {
    let instance = new_instance(ty)?;
    let Ok(native) = PyThread_allocate_lock().check() else { return raise!(PyExc_RuntimeError, "can't allocate lock") };
    (*instance.cast::<LockObject>()).lock = native;
    Ok(instance)
}

unsafe fn lock_dealloc(lock: *mut LockObject) {
    PyObject_ClearWeakRefs(lock.cast());
    PyThread_free_lock((*lock).lock);
    free_instance(lock);
}

pub(super) unsafe fn allocate_lock(_: *mut PyObject) -> PyResult {
    new_lock(&raw mut LOCK_TYPE)
}

unsafe fn lock_acquire(lock: *mut LockObject, blocking: IntFlag, timeout: Option<*mut PyObject>) -> PyResult<bool> {
    acquire_timed(lock, parse_timeout(blocking, timeout)?)
}

unsafe fn lock_release(lock: *mut LockObject) -> PyResult<()> {
    if (*lock).count == 0 {
        return raise!(PyExc_RuntimeError, "release unlocked lock");
    }
    release_fully(lock);
    Ok(())
}

unsafe fn lock_exit(lock: *mut LockObject, _: &[*mut PyObject]) -> PyResult<()> {
    lock_release(lock)
}

unsafe fn lock_locked(lock: *mut LockObject) -> bool {
    (*lock).count != 0
}

unsafe fn state(lock: *mut LockObject) -> &'static str {
    if lock_locked(lock) { "locked" } else { "unlocked" }
}

unsafe fn lock_repr(lock: *mut LockObject) -> PyResult {
    text!("<{} {} object at {lock:p}>", state(lock), type_name(lock))
}

pub(super) static mut LOCK_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(lock_dealloc),
    tp_repr: reprfunc!(lock_repr),
    tp_weaklistoffset: field_offset!(LockObject, weakreflist),
    tp_methods: methods![
        lock_acquire: "acquire_lock(blocking=True, timeout=-1)", "An old name for acquire.";
        lock_acquire: "acquire(blocking=True, timeout=-1)", "Wait for the lock; return whether it was taken.";
        lock_release: "release_lock()", "An old name for release.";
        lock_release: "release()", "Release the lock, whichever thread took it.";
        lock_locked: "locked_lock()", "An old name for locked.";
        lock_locked: "locked()", "Return whether the lock is held.";
        lock_acquire: "__enter__(blocking=True, timeout=-1)", "Take the lock.";
        lock_exit: "__exit__(*exception)", "Release the lock.";
    ],
    ..PyTypeObject::new::<LockObject>(c"_thread.lock")
};

/// Runs when the thread state is deleted, so it must not run Python code.
unsafe extern "C" fn release_sentinel(reference: *mut c_void) {
    let reference = Owned::steal(reference);
    let lock = PyWeakref_GET_OBJECT(*reference);
    if lock != Py_None() && lock_locked(lock.cast()) {
        release_fully(lock.cast());
    }
}

pub(super) unsafe fn set_sentinel(module: *mut PyObject) -> PyResult {
    let (lock, thread) = (allocate_lock(module)?, PyThreadState_GET());
    let reference = PyWeakref_NewRef(*lock, null_mut()).check()?;
    // After a fork, the thread still has the parent's sentinel.
    Py_XSETREF((&raw mut (*thread).on_delete_data).cast(), reference);
    (*thread).on_delete = Some(release_sentinel);
    Ok(lock)
}

unsafe fn rlock_new(ty: *mut PyTypeObject, _: &[*mut PyObject], _: *mut PyObject) -> PyResult {
    new_lock(ty)
}

unsafe fn rlock_is_owned(rlock: *mut RLockObject) -> bool {
    lock_locked(rlock.cast()) && (*rlock).owner == PyThread_get_thread_ident()
}

unsafe fn rlock_acquire(rlock: *mut RLockObject, blocking: IntFlag, timeout: Option<*mut PyObject>) -> PyResult<bool> {
    let timeout = parse_timeout(blocking, timeout)?;
    if rlock_is_owned(rlock) {
        let Some(count) = (*rlock).count.checked_add(1) else {
            return raise!(PyExc_OverflowError, "Internal lock count overflowed");
        };
        (*rlock).count = count;
        return Ok(true);
    }
    let acquired = acquire_timed(rlock.cast(), timeout)?;
    if acquired {
        (*rlock).owner = PyThread_get_thread_ident();
    }
    Ok(acquired)
}

unsafe fn not_acquired<T>() -> PyResult<T> {
    raise!(PyExc_RuntimeError, "cannot release un-acquired lock")
}

unsafe fn rlock_release(rlock: *mut RLockObject) -> PyResult<()> {
    match (*rlock).count {
        _ if !rlock_is_owned(rlock) => not_acquired()?,
        1 => _ = rlock_release_save(rlock)?,
        _ => (*rlock).count -= 1,
    }
    Ok(())
}

unsafe fn rlock_exit(rlock: *mut RLockObject, _: &[*mut PyObject]) -> PyResult<()> {
    rlock_release(rlock)
}

unsafe fn rlock_release_save(rlock: *mut RLockObject) -> PyResult<(c_ulong, c_ulong)> {
    if !lock_locked(rlock.cast()) {
        return not_acquired();
    }
    let saved = ((*rlock).count, (&raw mut (*rlock).owner).replace(0));
    release_fully(rlock.cast());
    Ok(saved)
}

/// The count and owner that `_release_save` returned.
struct SavedState(c_ulong, c_ulong);

impl FromArg for SavedState {
    unsafe fn from_arg(state: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        if PySequence_Check(state) == 0 || PySequence_Size(state).check()? != 2 {
            return site.mismatch("2-item sequence", state);
        }
        let field = |index| PyLong_AsUnsignedLongMask(*PySequence_GetItem(state, index).owned()?).or_raised();
        Ok(SavedState(field(0)?, field(1)?))
    }
}

unsafe fn rlock_acquire_restore(rlock: *mut RLockObject, SavedState(count, owner): SavedState) -> PyResult<()> {
    let native = (*rlock).lock;
    if PyThread_acquire_lock(native, NOWAIT_LOCK) == 0
        && allow_threads(|| PyThread_acquire_lock(native, WAIT_LOCK)) == 0
    {
        return raise!(PyExc_RuntimeError, "couldn't acquire lock");
    }
    ((*rlock).count, (*rlock).owner) = (count, owner);
    Ok(())
}

unsafe fn rlock_repr(rlock: *mut RLockObject) -> PyResult {
    let (owner, count) = ((*rlock).owner, (*rlock).count);
    text!("<{} {} object owner={owner} count={count} at {rlock:p}>", state(rlock.cast()), type_name(rlock))
}

pub(super) static mut RLOCK_TYPE: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(lock_dealloc),
    tp_repr: reprfunc!(rlock_repr),
    tp_flags: type_flags!(BASETYPE),
    tp_weaklistoffset: field_offset!(RLockObject, weakreflist),
    tp_methods: methods![
        rlock_acquire: "acquire(blocking=True, timeout=-1)", "Take the lock, or once more if this thread holds it.";
        rlock_release: "release()", "Undo one acquire by this thread.";
        rlock_is_owned: "_is_owned()", "Return whether this thread holds the lock.";
        rlock_acquire_restore [PARSE]: "_acquire_restore(state, /)", "Take the lock back as _release_save left it.";
        rlock_release_save: "_release_save()", "Release the lock entirely; return its count and owner.";
        rlock_acquire: "__enter__(blocking=True, timeout=-1)", "Take the lock.";
        rlock_exit: "__exit__(*exception)", "Release the lock.";
    ],
    tp_new: newfunc!(rlock_new: "RLock(*args, **kwargs)"),
    ..PyTypeObject::new::<RLockObject>(c"_thread.RLock")
};
