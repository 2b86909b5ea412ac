//! CPython's paired macros, as scopes that cannot be left half open.

use crate::python::*;

/// `Py_EnterRecursiveCall` until dropped. It also raises before the native stack runs out.
pub struct Recursion(());

impl Recursion {
    /// `place` ends the error message, as in `c" while getting the repr of an object"`.
    #[inline(always)]
    pub unsafe fn enter(place: &CStr) -> PyResult<Self> {
        if Py_EnterRecursiveCall(place.as_ptr()) == 0 { Ok(Recursion(())) } else { Err(Raised) }
    }
}

impl Drop for Recursion {
    #[inline(always)]
    fn drop(&mut self) {
        unsafe { Py_LeaveRecursiveCall() }
    }
}

/// `Py_ReprEnter` until dropped.
pub struct ReprScope(*mut PyObject);

impl ReprScope {
    /// `None` if the object's repr is already being built further up.
    pub unsafe fn enter<T>(op: *mut T) -> PyResult<Option<Self>> {
        Ok((!Py_ReprEnter(op.cast()).truth()?).then(|| ReprScope(op.cast())))
    }
}

impl Drop for ReprScope {
    fn drop(&mut self) {
        unsafe { Py_ReprLeave(self.0) }
    }
}

/// An exception taken out of the thread state (`PyErr_Fetch`). Dropping it discards the exception.
pub struct FetchedError {
    pub class: Option<Owned>,
    pub value: Option<Owned>,
    pub traceback: Option<Owned>,
}

impl FetchedError {
    #[inline]
    pub unsafe fn take() -> Self {
        let thread = PyThreadState_GET();
        let take = |field: *mut *mut PyObject| Owned::steal_or_none(field.replace(null_mut()));
        FetchedError {
            class: take(&raw mut (*thread).curexc_type),
            value: take(&raw mut (*thread).curexc_value),
            traceback: take(&raw mut (*thread).curexc_traceback),
        }
    }

    /// Makes `value` an instance of `class`.
    pub unsafe fn normalized(mut self) -> Self {
        PyErr_NormalizeException(
            (&raw mut self.class).cast(),
            (&raw mut self.value).cast(),
            (&raw mut self.traceback).cast(),
        );
        self
    }

    #[inline]
    pub unsafe fn restore(self) {
        PyErr_Restore(self.class.into_raw(), self.value.into_raw(), self.traceback.into_raw());
    }

    /// Restores the exception, or makes it the context of one that was raised since.
    pub unsafe fn chain(self) {
        _PyErr_ChainExceptions(self.class.into_raw(), self.value.into_raw(), self.traceback.into_raw());
    }
}

/// Runs `body` without the GIL; it must not touch Python objects. `errno` survives.
#[inline]
pub unsafe fn allow_threads<R>(body: impl FnOnce() -> R) -> R {
    let thread = PyEval_SaveThread();
    let result = body();
    PyEval_RestoreThread(thread);
    result
}

/// Whether a deallocator that frees nothing else may do without the [`trashcan`] and without reporting.
#[inline(always)]
pub unsafe fn may_free_at_once() -> bool {
    (*PyThreadState_GET()).trash_delete_nesting < PyTrash_UNWIND_LEVEL && !crate::probe::active()
}

/// Runs the body of a deallocator, or puts it off if deallocators are nested too deeply. `op` must be untracked.
#[inline(always)]
pub unsafe fn trashcan<T>(op: *mut T, body: impl FnOnce()) {
    let thread = PyThreadState_GET();
    if (*thread).trash_delete_nesting >= PyTrash_UNWIND_LEVEL {
        std::hint::cold_path();
        return _PyTrash_thread_deposit_object(op.cast());
    }
    (*thread).trash_delete_nesting += 1;
    body();
    (*thread).trash_delete_nesting -= 1;
    if !(*thread).trash_delete_later.is_null() && (*thread).trash_delete_nesting <= 0 {
        std::hint::cold_path();
        _PyTrash_thread_destroy_chain();
    }
}
