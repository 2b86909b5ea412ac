//! Writing the running frames to a file descriptor (Python/traceback.c). Signal handlers call this, so it neither
//! allocates nor needs the GIL.

use std::fmt::{self, Write};

use crate::python::*;

const MAX_STRING_LENGTH: usize = 500;
const MAX_FRAME_DEPTH: usize = 100;
const MAX_NTHREADS: usize = 100;

/// Failed writes are ignored: there is nowhere left to report them.
struct Descriptor(c_int);

impl Write for Descriptor {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        unsafe { _Py_write_noraise(self.0, text.as_ptr().cast(), text.len()) };
        Ok(())
    }
}

macro_rules! dump {
    ($fd:expr, $($format:tt)*) => {{
        let _ = write!(Descriptor($fd), $($format)*);
    }};
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DumpDecimal(fd: c_int, value: c_ulong) {
    dump!(fd, "{value}");
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DumpHexadecimal(fd: c_int, value: c_ulong, width: Py_ssize_t) {
    dump!(fd, "{value:0width$x}", width = width.clamp(0, 16) as usize);
}

/// Writes a `str` with everything but printable ASCII escaped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DumpASCII(fd: c_int, text: *mut PyObject) {
    if text.is_null() || !PyUnicode_Check(text) || !PyUnicode_IS_READY(text) {
        return dump!(fd, "???");
    }
    for code in units(text).chars().take(MAX_STRING_LENGTH) {
        match code {
            0x20..=0x7e => dump!(fd, "{}", code as u8 as char),
            _ => dump!(fd, "{}", EscapeSequence::hexadecimal(code)),
        }
    }
    if units(text).len() > MAX_STRING_LENGTH {
        dump!(fd, "...");
    }
}

unsafe fn dump_frame(fd: c_int, frame: *mut PyFrameObject) {
    let code = (*frame).f_code;
    dump!(fd, "  File \"");
    _Py_DumpASCII(fd, (*code).co_filename);
    dump!(fd, "\", line {} in ", PyCode_Addr2Line(code, (*frame).f_lasti));
    _Py_DumpASCII(fd, (*code).co_name);
    dump!(fd, "\n");
}

unsafe fn dump_traceback(fd: c_int, thread: *mut PyThreadState) {
    let mut frame = (*thread).frame;
    for _ in 0..MAX_FRAME_DEPTH {
        if frame.is_null() || !PyFrame_Check(frame) {
            return;
        }
        dump_frame(fd, frame);
        frame = (*frame).f_back;
    }
    if !frame.is_null() {
        dump!(fd, "  ...\n");
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DumpTraceback(fd: c_int, thread: *mut PyThreadState) {
    dump!(fd, "Stack (most recent call first):\n");
    dump_traceback(fd, thread);
}

/// Returns NULL, or the reason why nothing was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DumpTracebackThreads(
    fd: c_int,
    interpreter: *mut PyInterpreterState,
    current: *mut PyThreadState,
) -> *const c_char {
    let current = if current.is_null() { PyGILState_GetThisThreadState() } else { current };
    let interpreter = match interpreter {
        _ if !interpreter.is_null() => interpreter,
        _ if !current.is_null() => (*current).interp,
        _ => _PyGILState_GetInterpreterStateUnsafe(),
    };
    if interpreter.is_null() {
        return c"unable to get the interpreter state".as_ptr();
    }
    let mut thread = (*interpreter).tstate_head;
    if thread.is_null() {
        return c"unable to get the thread head state".as_ptr();
    }
    for _ in 0..MAX_NTHREADS {
        let title = if thread == current { "Current thread" } else { "Thread" };
        dump!(fd, "{title} 0x{:016x} (most recent call first):\n", (*thread).thread_id);
        dump_traceback(fd, thread);
        thread = (*thread).next;
        if thread.is_null() {
            return null();
        }
        dump!(fd, "\n");
    }
    dump!(fd, "...\n");
    null()
}
