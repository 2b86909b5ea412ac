//! The C API for anything file-like, and the bare `stderr` of start-up (Objects/fileobject.c).

use crate::modules::native_text_writer;
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFile_FromFd(
    fd: c_int,
    _name: *const c_char,
    mode: *const c_char,
    buffering: c_int,
    encoding: *const c_char,
    errors: *const c_char,
    newline: *const c_char,
    closefd: c_int,
) -> *mut PyObject {
    let optional = |string: *const c_char| (!string.is_null()).then(|| CStr::from_ptr(string));
    c_result(|| {
        let open = getattr(*import_module(c"_io")?, id!("open"))?;
        let args = (fd, optional(mode), buffering, optional(encoding), optional(errors), optional(newline), closefd);
        call(*open, tuple_items(*args.into_py()?))
    })
}

/// A positive `limit` caps the line's length. A negative one drops the newline and raises `EOFError` at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFile_GetLine(file: *mut PyObject, limit: c_int) -> *mut PyObject {
    c_result(|| {
        if file.is_null() {
            return bad_internal_call();
        }
        let line = match limit {
            1.. => call_method(file, id!("readline"), &[*limit.into_py()?])?,
            _ => call_method(file, id!("readline"), &[])?,
        };
        let characters = match *line {
            line if PyBytes_Check(line) => Units::Ucs1(bytes_slice(line)),
            line if PyUnicode_Check(line) => ready_units(line)?,
            _ => return raise!(PyExc_TypeError, "object.readline() returned non-string"),
        };
        match characters.chars().next_back() {
            None if limit < 0 => raise!(PyExc_EOFError, "EOF when reading a line"),
            Some(last) if limit < 0 && last == '\n' as Py_UCS4 => {
                PySequence_GetSlice(*line, 0, characters.len() as Py_ssize_t - 1).owned()
            }
            _ => Ok(line),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFile_WriteObject(object: *mut PyObject, file: *mut PyObject, flags: c_int) -> c_int {
    let describe = || if flags & Py_PRINT_RAW != 0 { PyObject_Str(object) } else { PyObject_Repr(object) }.owned();
    c_result(|| {
        let Some(file) = Owned::new_ref_or_none(file) else {
            return raise!(PyExc_TypeError, "writeobject with NULL file");
        };
        match native_text_writer(*file) {
            Some(write) => write(*file, *describe()?),
            None => call(*getattr(*file, id!("write"))?, &[*describe()?]).map(drop),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFile_WriteString(string: *const c_char, file: *mut PyObject) -> c_int {
    c_result(|| {
        no_error()?;
        if file.is_null() {
            return raise!(PyExc_SystemError, "null file for PyFile_WriteString");
        }
        PyFile_WriteObject(*PyUnicode_FromString(string).owned()?, file, Py_PRINT_RAW).status()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_AsFileDescriptor(object: *mut PyObject) -> c_int {
    c_result(|| {
        let number = if PyLong_Check(object) {
            Owned::new_ref(object)
        } else if let Some(fileno) = lookup_attr(object, id!("fileno"))? {
            call(*fileno, &[])?
        } else {
            return raise!(PyExc_TypeError, "argument must be an int, or have a fileno() method.");
        };
        if !PyLong_Check(*number) {
            return raise!(PyExc_TypeError, "fileno() returned a non-integer");
        }
        match _PyLong_AsInt(*number).or_raised()? {
            fd @ ..0 => raise!(PyExc_ValueError, "file descriptor cannot be a negative integer ({fd})"),
            fd => Ok(fd),
        }
    })
}

/// `fgets`, with `\r` and `\r\n` read as `\n`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_UniversalNewlineFgets(
    buffer: *mut c_char,
    size: c_int,
    stream: *mut libc::FILE,
    file: *mut PyObject,
) -> *mut c_char {
    const CR: c_int = b'\r' as c_int;
    const LF: c_int = b'\n' as c_int;
    if !file.is_null() {
        set_last_errno(libc::ENXIO);
        return null_mut();
    }
    let (mut length, mut byte) = (0, 0);
    while length + 1 < size as isize && byte != LF {
        byte = match libc::fgetc(stream) {
            libc::EOF => break,
            CR => {
                let next = libc::fgetc(stream);
                if next != LF {
                    libc::ungetc(next, stream);
                }
                LF
            }
            other => other,
        };
        *buffer.offset(length) = byte as c_char;
        length += 1;
    }
    *buffer.offset(length) = 0;
    if length == 0 { null_mut() } else { buffer }
}

/// Writes straight to a descriptor. It stands in as `sys.stderr` until `_io` is ready.
#[repr(C)]
struct PyStdPrinter_Object {
    ob_base: PyObject,
    fd: c_int,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFile_NewStdPrinter(fd: c_int) -> *mut PyObject {
    if fd != libc::STDOUT_FILENO && fd != libc::STDERR_FILENO {
        return bad_internal_call();
    }
    c_result(|| {
        let printer = PyType_GenericAlloc(&raw mut PyStdPrinter_Type, 0).owned()?;
        (*printer.cast::<PyStdPrinter_Object>()).fd = fd;
        Ok(printer)
    })
}

unsafe fn stdprinter_new(ty: *mut PyTypeObject, _args: &[*mut PyObject], _kwargs: *mut PyObject) -> PyResult {
    let printer = new_instance(ty)?;
    (*printer.cast::<PyStdPrinter_Object>()).fd = -1;
    Ok(printer)
}

unsafe extern "C" fn stdprinter_init(_: *mut PyObject, _: *mut PyObject, _: *mut PyObject) -> c_int {
    raise!(PyExc_TypeError, "cannot create 'stderrprinter' instances")
}

unsafe fn stdprinter_write(printer: *mut PyStdPrinter_Object, text: StrArg) -> PyResult<Option<Py_ssize_t>> {
    let fd = (*printer).fd;
    if fd < 0 {
        return Ok(None);
    }
    let bytes = _PyUnicode_AsUTF8String(*text, c"backslashreplace".as_ptr()).owned()?;
    match retry_interrupted(|| libc::write(fd, PyBytes_AS_STRING(*bytes).cast(), Py_SIZE(*bytes) as usize))? {
        -1 if last_errno() == libc::EAGAIN => Ok(None),
        written => written.or_errno().map(Some),
    }
}

unsafe fn stdprinter_fileno(printer: *mut PyStdPrinter_Object) -> c_int {
    (*printer).fd
}

unsafe fn stdprinter_isatty(printer: *mut PyStdPrinter_Object) -> bool {
    let fd = (*printer).fd;
    allow_threads(|| libc::isatty(fd)) != 0
}

unsafe fn stdprinter_repr(printer: *mut PyStdPrinter_Object) -> PyResult {
    text!("<stdprinter(fd={}) object at {printer:p}>", (*printer).fd)
}

fn stdprinter_noop(_: *mut PyObject) {}

fn stdprinter_closed(_: *mut PyObject) -> bool {
    false
}

fn stdprinter_mode(_: *mut PyObject) -> &'static str {
    "w"
}

#[unsafe(no_mangle)]
pub static mut PyStdPrinter_Type: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(stdprinter_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_methods: methods![
        stdprinter_noop: "close()", "Do nothing.";
        stdprinter_noop: "flush()", "Do nothing.";
        stdprinter_fileno: "fileno()", "Return the file descriptor.";
        stdprinter_isatty: "isatty()", "Return whether the descriptor is a terminal.";
        stdprinter_write [PARSE | ANONYMOUS]: "write(text, /)", "Write text as UTF-8.";
    ],
    tp_getset: getsets![
        "closed" => stdprinter_closed;
        "encoding" => stdprinter_noop;
        "mode" => stdprinter_mode;
    ],
    tp_init: Some(stdprinter_init),
    tp_new: newfunc!(stdprinter_new: "stderrprinter(*args, **kwargs)"),
    ..PyTypeObject::new::<PyStdPrinter_Object>(c"stderrprinter")
};
