//! Opening, reading and writing file descriptors, which a child process does not inherit (Python/fileutils.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_device_encoding(fd: c_int) -> *mut PyObject {
    returned_pointer((libc::isatty(fd) != 0).then(|| locale_codeset()).filter(|codeset| !codeset.is_empty()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_fstat_noraise(fd: c_int, status: *mut libc::stat) -> c_int {
    libc::fstat(fd, status)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_fstat(fd: c_int, status: *mut libc::stat) -> c_int {
    allow_threads(|| libc::fstat(fd, status)).or_errno().into_c()
}

/// Gives -1 with `errno` set if `stat` fails, and -2 with an exception set if the path cannot be encoded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_stat(path: *mut PyObject, status: *mut libc::stat) -> c_int {
    FsBytes::new(path).map_or(-2, |path| libc::stat(path.as_ptr(), status))
}

/// Sets or clears one bit of the flags that the `fcntl` commands `get` and `set` reach.
unsafe fn switch_flag(fd: c_int, (get, set): (c_int, c_int), flag: c_int, on: bool) -> c_int {
    let old = libc::fcntl(fd, get);
    if old < 0 {
        return -1;
    }
    let new = if on { old | flag } else { old & !flag };
    if new == old { 0 } else { libc::fcntl(fd, set, new) }
}

unsafe fn flag_is_clear(fd: c_int, get: c_int, flag: c_int) -> c_int {
    libc::fcntl(fd, get).or_errno().map(|flags| flags & flag == 0).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_get_inheritable(fd: c_int) -> c_int {
    flag_is_clear(fd, libc::F_GETFD, libc::FD_CLOEXEC)
}

/// Raises nothing, so it may be called between `fork` and `exec`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_set_inheritable_async_safe(fd: c_int, inheritable: c_int, _: *mut c_int) -> c_int {
    switch_flag(fd, (libc::F_GETFD, libc::F_SETFD), libc::FD_CLOEXEC, inheritable == 0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_set_inheritable(fd: c_int, inheritable: c_int, atomic_flag_works: *mut c_int) -> c_int {
    _Py_set_inheritable_async_safe(fd, inheritable, atomic_flag_works).or_errno().into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_get_blocking(fd: c_int) -> c_int {
    flag_is_clear(fd, libc::F_GETFL, libc::O_NONBLOCK)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_set_blocking(fd: c_int, blocking: c_int) -> c_int {
    switch_flag(fd, (libc::F_GETFL, libc::F_SETFL), libc::O_NONBLOCK, blocking == 0).or_errno().into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_open_noraise(path: *const c_char, flags: c_int) -> c_int {
    libc::open(path, flags | libc::O_CLOEXEC, 0o666)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_open(path: *const c_char, flags: c_int) -> c_int {
    let Ok(fd) = retry_interrupted(|| _Py_open_noraise(path, flags)) else { return -1 };
    if fd < 0 {
        PyErr_SetFromErrnoWithFilename(PyExc_OSError, path);
    }
    fd
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_fopen(path: *const c_char, mode: *const c_char) -> *mut libc::FILE {
    // To glibc, "e" is O_CLOEXEC.
    libc::fopen(path, [CStr::from_ptr(mode).to_bytes(), b"e\0"].concat().as_ptr().cast())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_fopen_obj(path: *mut PyObject, mode: *const c_char) -> *mut libc::FILE {
    c_result(|| {
        let encoded = FsBytes::new(path)?;
        retry_interrupted(|| _Py_fopen(encoded.as_ptr(), mode))?.or_errno_for(path)
    })
}

/// After a failure `errno` still says why, as it does for [`_Py_write`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_read(fd: c_int, buffer: *mut c_void, count: usize) -> Py_ssize_t {
    transfer(|| libc::read(fd, buffer, count.min(PY_SSIZE_T_MAX as usize)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_write(fd: c_int, buffer: *const c_void, count: usize) -> Py_ssize_t {
    transfer(|| libc::write(fd, buffer, count.min(PY_SSIZE_T_MAX as usize)))
}

unsafe fn transfer(call: impl FnMut() -> Py_ssize_t) -> Py_ssize_t {
    let outcome = retry_interrupted(call);
    let code = if outcome.is_ok() { last_errno() } else { libc::EINTR };
    let count = outcome.and_then(|count| count.or_errno()).into_c();
    set_last_errno(code);
    count
}

/// Needs no GIL, and is safe in a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_write_noraise(fd: c_int, buffer: *const c_void, count: usize) -> Py_ssize_t {
    loop {
        let written = libc::write(fd, buffer, count.min(PY_SSIZE_T_MAX as usize));
        if written >= 0 || last_errno() != libc::EINTR {
            return written;
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_dup(fd: c_int) -> c_int {
    allow_threads(|| libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 0)).or_errno().into_c()
}

/// From a finalizer of `holder`: warns that `source`, a `kind` such as "file", was left open.
pub unsafe fn warn_never_closed(source: *mut PyObject, kind: &str, holder: *mut PyObject) {
    let saved = FetchedError::take();
    // Errors other than a warning turned into one are common at shutdown, and say nothing.
    if warn_about_resource(source, format_args!("unclosed {kind} {}", Repr(source))).is_err()
        && PyErr_ExceptionMatches(PyExc_Warning) != 0
    {
        PyErr_WriteUnraisable(holder);
    }
    saved.restore();
}
