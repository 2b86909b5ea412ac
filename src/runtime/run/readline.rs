//! Reading a line after a prompt, for the REPL and `input` (Parser/myreadline.c).

use crate::python::*;

/// Called without the GIL. It gives a line from `PyMem_RawMalloc`: empty at the end of the input, and NULL if it
/// was interrupted.
pub type ReadlineFunction = unsafe extern "C" fn(*mut libc::FILE, *mut libc::FILE, *const c_char) -> *mut c_char;

#[unsafe(no_mangle)]
pub static mut PyOS_ReadlineFunctionPointer: Option<ReadlineFunction> = None;
#[unsafe(no_mangle)]
pub static mut PyOS_InputHook: Option<unsafe extern "C" fn() -> c_int> = None;
/// The thread that is reading, for hooks that need the GIL back.
#[unsafe(no_mangle)]
pub static mut _PyOS_ReadlineTState: *mut PyThreadState = null_mut();

/// Takes the GIL for a moment, from inside a [`ReadlineFunction`].
pub(crate) unsafe fn with_reader_gil<R>(body: impl FnOnce() -> R) -> R {
    PyEval_RestoreThread(_PyOS_ReadlineTState);
    let result = body();
    PyEval_SaveThread();
    result
}

/// A NUL-terminated copy, or NULL.
unsafe fn c_copy(bytes: &[u8], calloc: unsafe extern "C" fn(usize, usize) -> *mut c_void) -> *mut c_char {
    let copy = calloc(bytes.len() + 1, 1).cast::<c_char>();
    if !copy.is_null() {
        copy.copy_from(bytes.as_ptr().cast(), bytes.len());
    }
    copy
}

/// A line in the form that a [`ReadlineFunction`] returns it.
pub(super) unsafe fn reader_result(line: &[u8]) -> *mut c_char {
    c_copy(line, PyMem_RawCalloc).check().unwrap_or_else(|_| with_reader_gil(|| no_memory()))
}

pub(crate) unsafe extern "C" fn PyOS_StdioReadline(
    input: *mut libc::FILE,
    output: *mut libc::FILE,
    prompt: *const c_char,
) -> *mut c_char {
    libc::fflush(output);
    if !prompt.is_null() {
        libc::fputs(prompt, C_STDERR);
    }
    libc::fflush(C_STDERR);
    PyOS_InputHook.map(|hook| hook());
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        if let Ok(byte) = u8::try_from(libc::fgetc(input)) {
            line.push(byte);
            continue;
        }
        let was_interrupted = libc::feof(input) == 0 && *libc::__errno_location() == libc::EINTR;
        libc::clearerr(input);
        if !was_interrupted {
            break;
        }
        if with_reader_gil(|| PyErr_CheckSignals()) < 0 {
            return null_mut();
        }
    }
    reader_result(&line)
}

/// The line is the caller's to free with `PyMem_Free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_Readline(
    input: *mut libc::FILE,
    output: *mut libc::FILE,
    prompt: *const c_char,
) -> *mut c_char {
    static ONE_READER: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let thread = PyThreadState_GET();
    if _PyOS_ReadlineTState == thread {
        return raise!(PyExc_RuntimeError, "can't re-enter readline");
    }
    let is_terminal = [input, output].into_iter().all(|stream| libc::isatty(libc::fileno(stream)) != 0);
    let read = PyOS_ReadlineFunctionPointer.filter(|_| is_terminal).unwrap_or(PyOS_StdioReadline);
    let line = allow_threads(|| {
        let _turn = ONE_READER.lock();
        _PyOS_ReadlineTState = thread;
        let line = read(input, output, prompt);
        _PyOS_ReadlineTState = null_mut();
        line
    });
    if line.is_null() {
        return line;
    }
    let copy = c_copy(CStr::from_ptr(line).to_bytes(), PyMem_Calloc);
    PyMem_RawFree(line.cast());
    if copy.is_null() { no_memory() } else { copy }
}
