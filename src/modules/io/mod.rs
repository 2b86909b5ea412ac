//! The `_io` module: `open`, and the three layers that it stacks (Modules/_io/_iomodule.c).
//!
//! ```text
//! TextIOWrapper    str <-> bytes, newlines      text/
//! Buffered*        few, large transfers         buffered/
//! FileIO           one system call per method   fileio.rs
//! ```
//!
//! Each layer reaches the next through its Python methods, so any object can stand in. Where the next layer is one
//! of ours, unmodified, the method's Rust function is called directly.

#[macro_use]
mod common;

mod buffered;
mod bytesio;
mod fileio;
mod iobase;
mod newlines;
mod stringio;
mod text;

use buffered::{PyBufferedRWPair_Type, PyBufferedRandom_Type, PyBufferedReader_Type, PyBufferedWriter_Type};
use common::*;
use fileio::{FileIO, PyFileIO_Type};
use stringio::PyStringIO_Type;
use text::PyTextIOWrapper_Type;

use super::posix::PyOS_FSPath;
use crate::python::*;

/// Writes a `str` to a stream.
type TextWriteFunction = unsafe fn(*mut PyObject, *mut PyObject) -> PyResult<()>;

/// What `file.write` would run, if that is one of our text streams' own: `print` then needs no method object.
#[inline]
pub unsafe fn native_text_writer(file: *mut PyObject) -> Option<TextWriteFunction> {
    if has_own_method(file, &raw mut PyTextIOWrapper_Type, id!("write")) {
        Some(|file, string| text::textiowrapper_write(file.cast(), StrArg(string)).map(drop))
    } else if has_own_method(file, &raw mut PyStringIO_Type, id!("write")) {
        Some(|file, string| stringio::stringio_write(file.cast(), string).map(drop))
    } else {
        None
    }
}

/// Says what is wrong with a mode whose letters are each valid, or with the arguments that go with it.
fn mode_conflict(mode: &str, [encoding, errors, newline]: [bool; 3]) -> Option<&'static str> {
    let is_binary = mode.contains('b');
    Some(match () {
        () if mode.contains('t') && is_binary => "can't have text and binary mode at once",
        () if mode.matches(['x', 'r', 'w', 'a']).count() > 1 => {
            "must have exactly one of create/read/write/append mode"
        }
        () if is_binary && encoding => "binary mode doesn't take an encoding argument",
        () if is_binary && errors => "binary mode doesn't take an errors argument",
        () if is_binary && newline => "binary mode doesn't take a newline argument",
        () => return None,
    })
}

unsafe fn io_open(
    _module: *mut PyObject,
    file: *mut PyObject,
    mode: Option<&CStr>,
    buffering: c_int,
    encoding: Option<&CStr>,
    errors: Option<&CStr>,
    newline: Option<&CStr>,
    closefd: IntFlag,
    opener: *mut PyObject,
) -> PyResult {
    let file = if PyNumber_Check(file) != 0 { Owned::new_ref(file) } else { PyOS_FSPath(file).owned()? };
    let mode = &*mode.unwrap_or(c"r").to_string_lossy();
    if mode.char_indices().any(|(index, letter)| !"xrwa+tbU".contains(letter) || mode[..index].contains(letter)) {
        return raise!(PyExc_ValueError, "invalid mode: '{mode}'");
    }
    if mode.contains('U') {
        if mode.contains(['x', 'w', 'a', '+']) {
            return raise!(PyExc_ValueError, "mode U cannot be combined with 'x', 'w', 'a', or '+'");
        }
        warn(PyExc_DeprecationWarning, format_args!("'U' mode is deprecated"))?;
    }
    if let Some(conflict) = mode_conflict(mode, [encoding, errors, newline].map(|given| given.is_some())) {
        return raise!(PyExc_ValueError, "{conflict}");
    }

    let mut outermost = fileio::fileio_new(&raw mut PyFileIO_Type, null_mut(), null_mut()).owned()?;
    let raw = outermost.cast::<FileIO>();
    let raw_mode = if mode.contains('U') { "r" } else { &mode.replace('t', "") };
    fileio::open_file(raw, *file, raw_mode, closefd.0, opener)?;

    let mut add_layers = || {
        let is_binary = mode.contains('b');
        let line_buffering = buffering == 1 || buffering < 0 && fileio::is_terminal(raw);
        let size = match buffering {
            0 if is_binary => return Ok(()),
            0 => return raise!(PyExc_ValueError, "can't have unbuffered text I/O"),
            ..2 => (*raw).blksize as Py_ssize_t,
            _ => buffering as Py_ssize_t,
        };
        let layer = match ((*raw).readable, (*raw).writable) {
            (true, true) => &raw mut PyBufferedRandom_Type,
            (true, false) => &raw mut PyBufferedReader_Type,
            (false, _) => &raw mut PyBufferedWriter_Type,
        };
        outermost = call(layer.cast(), &[*outermost, *size.into_py()?])?;
        if is_binary {
            return Ok(());
        }
        let args = (&outermost, encoding, errors, newline, line_buffering).into_py()?;
        outermost = PyObject_Call((&raw mut PyTextIOWrapper_Type).cast(), *args, null_mut()).owned()?;
        PyObject_SetAttr(*outermost, id!("mode"), *new_str(mode)?).status()
    };
    match add_layers() {
        Ok(()) => Ok(outermost),
        failure => finally(failure, || call_method(*outermost, id!("close"), &[])),
    }
}

static mut IO_MODULE: PyModuleDef = PyModuleDef::new(
    c"io",
    c"Streams of bytes and text, and open().",
    methods![
        io_open: "open($module, /, file, mode='r', buffering=-1, encoding=None,\n     errors=None, newline=None, closefd=True, opener=None)",
            "Open a file and return a stream; raise OSError on failure.";
    ],
);

pub unsafe extern "C" fn PyInit__io() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut IO_MODULE).owned()?;
        module_add(*module, "DEFAULT_BUFFER_SIZE", DEFAULT_BUFFER_SIZE)?;
        module_add(*module, "UnsupportedOperation", unsupported_operation()?)?;
        module_add(*module, "BlockingIOError", PyExc_BlockingIOError)?;
        for ty in [
            &raw mut iobase::PyIOBase_Type,
            &raw mut iobase::PyRawIOBase_Type,
            &raw mut iobase::PyBufferedIOBase_Type,
            &raw mut iobase::PyTextIOBase_Type,
            &raw mut PyFileIO_Type,
            &raw mut bytesio::PyBytesIO_Type,
            &raw mut PyStringIO_Type,
            &raw mut PyBufferedReader_Type,
            &raw mut PyBufferedWriter_Type,
            &raw mut PyBufferedRWPair_Type,
            &raw mut PyBufferedRandom_Type,
            &raw mut PyTextIOWrapper_Type,
            &raw mut text::PyIncrementalNewlineDecoder_Type,
        ] {
            module_add_type(*module, ty)?;
        }
        PyType_Ready(&raw mut bytesio::_PyBytesIOBuffer_Type).check()?;
        PyType_Ready(&raw mut text::NativeDecoder_Type).check()?;
        Ok(module)
    })
}
