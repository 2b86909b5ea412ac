//! Giving up: `Py_FatalError` (Python/pylifecycle.c).

use crate::python::*;

/// Prints the current exception without going through `sys.excepthook`. False if it had no traceback.
pub(super) unsafe fn display_current_exception() -> bool {
    let error = FetchedError::take().normalized();
    let Some(stream) = sys_attr(id!("stderr")).filter(|stream| **stream != Py_None()) else { return false };
    PyErr_Display(error.class.as_raw(), error.value.as_raw(), error.traceback.as_raw());
    if call_method(*stream, id!("flush"), &[]).is_err() {
        PyErr_Clear();
    }
    error.traceback.is_some()
}

#[cold]
pub unsafe fn fatal_error(message: &str) -> ! {
    static mut IS_REPORTING: bool = false;
    if !std::mem::replace(&mut IS_REPORTING, true) {
        write_c_stderr(format_args!("Fatal Python error: {message}\n"));
        let holds_gil = !PyThreadState_GET().is_null() && PyThreadState_GET() == PyGILState_GetThisThreadState();
        if !(holds_gil && error_occurred() && display_current_exception()) {
            write_c_stderr(format_args!("\n"));
            _Py_DumpTracebackThreads(libc::STDERR_FILENO, null_mut(), null_mut());
        }
        if holds_gil {
            super::streams::flush_std_files();
        }
    }
    // The traceback is out, so faulthandler has nothing to add.
    PyOS_setsig(libc::SIGABRT, libc::SIG_DFL);
    libc::abort()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_FatalError(message: *const c_char) -> ! {
    fatal_error(&CStr::from_ptr(message).to_string_lossy())
}
