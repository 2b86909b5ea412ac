//! Random bytes from the kernel, and the secret that keys string hashes (Python/bootstrap_hash.c).

use std::io::{self, Read};

use crate::python::*;

/// One attempt, which may fill only part of the buffer.
fn read_entropy(buffer: &mut [u8], flags: c_uint) -> io::Result<usize> {
    let count = unsafe { libc::getrandom(buffer.as_mut_ptr().cast(), buffer.len(), flags) };
    usize::try_from(count).or_else(|_| match io::Error::last_os_error() {
        error if error.kind() == io::ErrorKind::Interrupted => Err(error),
        // An old kernel, a sandbox, or a pool that is not ready yet.
        _ => std::fs::File::open("/dev/urandom")?.read_exact(buffer).map(|()| buffer.len()),
    })
}

unsafe fn pyurandom(buffer: *mut c_void, size: Py_ssize_t, flags: c_uint) -> PyResult<()> {
    let Ok(size) = usize::try_from(size) else { return raise!(PyExc_ValueError, "negative argument not allowed") };
    let mut filled = 0;
    while filled < size {
        let rest = std::slice::from_raw_parts_mut(buffer.cast::<u8>().add(filled), size - filled);
        match allow_threads(|| read_entropy(rest, flags)) {
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => PyErr_CheckSignals().status()?,
            Err(error) => return raise_io_error(&error, null_mut()),
        }
    }
    Ok(())
}

/// Raises the `OSError` for a failure in Rust's standard library. `filename` may be NULL.
pub(crate) unsafe fn raise_io_error<R: Failure>(error: &io::Error, filename: *mut PyObject) -> R {
    *libc::__errno_location() = error.raw_os_error().unwrap_or(libc::EIO);
    PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, filename);
    R::FAILED
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyOS_URandom(buffer: *mut c_void, size: Py_ssize_t) -> c_int {
    pyurandom(buffer, size, 0).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyOS_URandomNonblock(buffer: *mut c_void, size: Py_ssize_t) -> c_int {
    pyurandom(buffer, size, libc::GRND_NONBLOCK).into_c()
}

pub(super) unsafe fn _Py_HashRandomization_Init() -> StartupResult {
    // Interned strings outlive `Py_Finalize`, and their hashes with them.
    static mut IS_KEYED: bool = false;
    if std::mem::replace(&mut IS_KEYED, true) {
        return Ok(());
    }
    let secret = &mut _Py_HashSecret.uc;
    let mut state = CONFIG.core.hash_seed as u32;
    if CONFIG.core.use_hash_seed == 0 {
        let failed = |_| StartupError("failed to get random numbers to initialize Python".into());
        read_entropy(secret, libc::GRND_NONBLOCK).map_err(failed)?;
    } else if state != 0 {
        secret.fill_with(|| {
            state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
            (state >> 16) as u8
        });
    }
    Ok(())
}
