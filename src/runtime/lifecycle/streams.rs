//! `sys.stdin`, `sys.stdout` and `sys.stderr`, and C's streams beneath them (Python/pylifecycle.c).

use std::ffi::{CString, OsStr};
use std::fmt;
use std::os::unix::ffi::OsStrExt;

use super::locale::{built_in_locale_codec, locale_is_a_guess};
use crate::python::*;

unsafe extern "C" {
    #[link_name = "stdin"]
    pub static mut C_STDIN: *mut libc::FILE;
    #[link_name = "stdout"]
    pub static mut C_STDOUT: *mut libc::FILE;
    #[link_name = "stderr"]
    pub static mut C_STDERR: *mut libc::FILE;
}

/// `fprintf`: unlike `eprint!`, it does not mind a closed stream.
pub(crate) unsafe fn write_c_stream(stream: *mut libc::FILE, message: fmt::Arguments) {
    let message = message.to_string();
    libc::fwrite(message.as_ptr().cast(), 1, message.len(), stream);
    libc::fflush(stream);
}

pub(crate) unsafe fn write_c_stderr(message: fmt::Arguments) {
    write_c_stream(C_STDERR, message);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_FdIsInteractive(file: *mut libc::FILE, filename: *const c_char) -> c_int {
    let is_unnamed = filename.is_null() || [c"<stdin>", c"???"].contains(&CStr::from_ptr(filename));
    (libc::isatty(libc::fileno(file)) != 0 || Py_InteractiveFlag != 0 && is_unnamed).into()
}

/// The encoding, if `io` is not to choose it, and the error handler.
unsafe fn stream_codec() -> (Option<CString>, CString) {
    let setting = python_env("PYTHONIOENCODING").unwrap_or_default();
    let mut parts = setting.as_bytes().splitn(2, |&byte| byte == b':');
    let mut next = || parts.next().filter(|part| !part.is_empty()).map(|part| c_string_of(OsStr::from_bytes(part)));
    let (encoding, errors) = (next(), next());
    let is_lenient = encoding.is_none() && (Py_UTF8Mode != 0 || locale_is_a_guess());
    let default_encoding = || match built_in_locale_codec() {
        _ if Py_UTF8Mode != 0 => Some(c"utf-8".into()),
        _ if has_standard_library() => None,
        codec => Some(if codec == c"utf-8" { c"UTF-8" } else { locale_codeset() }.into()),
    };
    (
        CONFIG.stream_encoding.clone().or(encoding).or_else(default_encoding),
        CONFIG
            .stream_errors
            .clone()
            .or(errors)
            .unwrap_or(if is_lenient { c"surrogateescape" } else { c"strict" }.into()),
    )
}

unsafe fn create_stdio(io: *mut PyObject, fd: c_int, name: &str, encoding: Option<&CStr>, errors: &CStr) -> PyResult {
    if libc::fcntl(fd, libc::F_GETFD) < 0 {
        return Ok(Owned::none());
    }
    let invoke = |name, arguments: PyResult| PyObject_Call(*getattr(io, name)?, *arguments?, null_mut()).owned();
    let mode = if fd == libc::STDIN_FILENO { "r" } else { "w" };
    let is_unbuffered = Py_UnbufferedStdioFlag != 0;
    // A text wrapper reads through `read1`, which only a buffered stream has.
    let buffering = if is_unbuffered && mode == "w" { 0 } else { -1 };
    let buffer = invoke(id!("open"), (fd, format!("{mode}b"), buffering, (), (), (), false).into_py())?;
    let raw = if buffering == 0 { buffer.clone() } else { getattr(*buffer, id!("raw"))? };
    PyObject_SetAttr(*raw, id!("name"), *text!("<{name}>")?).check()?;
    let by_line = !is_unbuffered && libc::isatty(fd) != 0;
    let stream = invoke(id!("TextIOWrapper"), (buffer, encoding, errors, "\n", by_line, is_unbuffered).into_py())?;
    PyObject_SetAttr(*stream, id!("mode"), *new_str(mode)?).check()?;
    Ok(stream)
}

pub(super) unsafe fn init_sys_streams(interp: *mut PyInterpreterState) -> PyResult<()> {
    let mut status: libc::stat = std::mem::zeroed();
    if libc::fstat(libc::STDIN_FILENO, &mut status) == 0 && status.st_mode & libc::S_IFMT == libc::S_IFDIR {
        StartupError("<stdin> is a directory, cannot continue".into()).exit();
    }
    let io = if has_standard_library() {
        // Under -v, importing these later would write to a stream that is waiting for them.
        import_module(c"encodings.utf_8")?;
        import_module(c"encodings.latin_1")?;
        import_module(c"io")?
    } else {
        import_module(c"_io")?
    };
    dict_put((*interp).builtins, "open", getattr(*io, id!("open")))?;
    let (encoding, errors) = stream_codec();
    for (fd, name, errors) in [(0, "stdin", &*errors), (1, "stdout", &*errors), (2, "stderr", c"backslashreplace")] {
        let stream = create_stdio(*io, fd, name, encoding.as_deref(), errors)?;
        dict_put((*interp).sysdict, &format!("__{name}__"), &stream)?;
        dict_put((*interp).sysdict, name, stream)?;
    }
    Ok(())
}

/// Flushes a stream of `sys`, unless it is missing or closed.
unsafe fn flush_open_stream(name: *mut PyObject, on_failure: impl FnOnce(*mut PyObject)) -> bool {
    let Some(stream) = sys_attr(name).filter(|stream| **stream != Py_None()) else { return true };
    let is_closed = getattr(*stream, id!("closed")).and_then(|closed| is_true(*closed)).inspect_err(|_| PyErr_Clear());
    is_closed.unwrap_or(false) || call_method(*stream, id!("flush"), &[]).inspect_err(|_| on_failure(*stream)).is_ok()
}

/// False if output was lost.
pub(super) unsafe fn flush_std_files() -> bool {
    flush_open_stream(id!("stdout"), |stream| PyErr_WriteUnraisable(stream))
        & flush_open_stream(id!("stderr"), |_| PyErr_Clear())
}
