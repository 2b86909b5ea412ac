//! The shape of every system call: release the GIL, retry after a signal, and turn `errno` into `OSError`
//! (Python/fileutils.c).

use crate::python::*;

#[inline]
pub fn last_errno() -> c_int {
    unsafe { *libc::__errno_location() }
}

#[inline]
pub fn set_last_errno(code: c_int) {
    unsafe { *libc::__errno_location() = code }
}

/// Raises the `OSError` for an error number.
#[cold]
pub unsafe fn raise_errno<R: Failure>(code: c_int) -> R {
    set_last_errno(code);
    PyErr_SetFromErrno(PyExc_OSError);
    R::FAILED
}

/// Reads what a libc function returned, where -1 or NULL means that `errno` is set.
pub trait ErrnoResult: Failure + PartialEq {
    #[inline]
    unsafe fn or_errno(self) -> PyResult<Self> {
        self.or_errno_for(null_mut())
    }

    #[inline]
    unsafe fn or_errno_for(self, filename: *mut PyObject) -> PyResult<Self> {
        self.or_errno_between(filename, null_mut())
    }

    #[inline]
    unsafe fn or_errno_between(self, source: *mut PyObject, destination: *mut PyObject) -> PyResult<Self> {
        if self != Self::FAILED {
            return Ok(self);
        }
        PyErr_SetFromErrnoWithFilenameObjects(PyExc_OSError, source, destination);
        Err(Raised)
    }
}

impl<T: Failure + PartialEq> ErrnoResult for T {}

/// Makes a call without the GIL, and again after each `EINTR`. It is `Err` only if a signal handler raised.
#[inline]
pub unsafe fn retry_interrupted<T: ErrnoResult>(mut call: impl FnMut() -> T) -> PyResult<T> {
    loop {
        let result = allow_threads(&mut call);
        if result != T::FAILED || last_errno() != libc::EINTR {
            return Ok(result);
        }
        PyErr_CheckSignals().check()?;
    }
}

/// [`retry_interrupted`], with `OSError` for any other failure.
#[inline]
pub unsafe fn blocking_syscall<T: ErrnoResult>(call: impl FnMut() -> T) -> PyResult<T> {
    retry_interrupted(call)?.or_errno()
}

/// Shortens a `bytes` that nothing else has seen to the part that was filled.
#[inline]
pub unsafe fn resized_bytes(bytes: Owned, length: Py_ssize_t) -> PyResult {
    if Py_SIZE(*bytes) == length {
        return Ok(bytes);
    }
    let mut bytes = bytes.into_raw();
    _PyBytes_Resize(&mut bytes, length);
    bytes.owned()
}

/// A new `bytes` of at most `size`, written by `fill`, which says how much it wrote.
#[inline]
pub unsafe fn filled_bytes(size: Py_ssize_t, fill: impl FnOnce(*mut c_void) -> PyResult<Py_ssize_t>) -> PyResult {
    let bytes = PyBytes_FromStringAndSize(null(), size).owned()?;
    let length = fill(PyBytes_AS_STRING(*bytes).cast())?;
    resized_bytes(bytes, length)
}

/// A path-like object in the file system's encoding, free of NULs.
pub struct FsBytes(pub Owned);

impl FsBytes {
    pub unsafe fn new(path: *mut PyObject) -> PyResult<Self> {
        let mut bytes = null_mut::<PyObject>();
        PyUnicode_FSConverter(path, (&raw mut bytes).cast());
        bytes.owned().map(FsBytes)
    }

    pub unsafe fn as_ptr(&self) -> *const c_char {
        PyBytes_AS_STRING(*self.0)
    }
}

impl FromArg for FsBytes {
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        FsBytes::new(argument)
    }
}
