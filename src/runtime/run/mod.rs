//! Running source text, scripts and `.pyc` files (Python/pythonrun.c).

mod editor;
mod interactive;
mod program;
mod readline;

pub(crate) use editor::install_line_editor;
pub use interactive::*;
pub(crate) use program::*;
pub use readline::*;

use crate::python::*;

pub(crate) unsafe fn main_globals() -> PyResult {
    Ok(Owned::new_ref(PyModule_GetDict(PyImport_AddModuleObject(id!("__main__")).check()?)))
}

/// Flushes `sys.stderr` and `sys.stdout`, leaving the current exception as it is.
pub(crate) unsafe fn flush_io() {
    let error = FetchedError::take();
    for stream in [id!("stderr"), id!("stdout")].into_iter().filter_map(|name| sys_attr(name)) {
        if call_method(*stream, id!("flush"), &[]).is_err() {
            PyErr_Clear();
        }
    }
    error.restore();
}

/// The status of the `PyRun_Simple*` functions, which print the exception themselves.
pub(crate) unsafe fn print_failure<T>(result: PyResult<T>) -> c_int {
    result.map(drop).inspect_err(|_| PyErr_Print()).into_c()
}

unsafe fn read_to_end(file: *mut libc::FILE, close: bool) -> PyResult<Vec<u8>> {
    const CHUNK: usize = 1 << 14;
    let mut contents: Vec<u8> = Vec::new();
    let outcome = loop {
        if contents.try_reserve(CHUNK).is_err() {
            break no_memory();
        }
        let count = libc::fread(contents.spare_capacity_mut().as_mut_ptr().cast(), 1, CHUNK, file);
        contents.set_len(contents.len() + count);
        if count < CHUNK {
            break PyErr_CheckSignals().status();
        }
    };
    if close {
        libc::fclose(file);
    }
    outcome.map(|()| contents)
}

unsafe fn run_pyc_file(contents: &[u8], globals: *mut PyObject, flags: *mut PyCompilerFlags) -> PyResult {
    if !contents.starts_with(&PYC_MAGIC) {
        return raise!(PyExc_RuntimeError, "Bad magic number in .pyc file");
    }
    let Some(body) = contents.get(PYC_HEADER_SIZE..) else {
        return raise!(PyExc_EOFError, "EOF read where not expected");
    };
    let Ok(Some(code)) = unmarshal_code(body) else {
        return raise!(PyExc_RuntimeError, "Bad code object in .pyc file");
    };
    if !flags.is_null() {
        (*flags).cf_flags |= (*(*code).cast::<PyCodeObject>()).co_flags.bits() & PyCF_MASK;
    }
    PyEval_EvalCode(*code, globals, globals).owned()
}

unsafe fn run_script(contents: &[u8], name: &CStr, globals: *mut PyObject, flags: *mut PyCompilerFlags) -> PyResult {
    let filename = PyUnicode_DecodeFSDefault(name.as_ptr()).owned()?;
    let is_stdin = name == c"<stdin>";
    let is_bytecode = name.to_bytes().ends_with(b".pyc") || !is_stdin && contents.starts_with(&PYC_MAGIC[..2]);
    if has_standard_library() && !is_stdin {
        let loader = if is_bytecode { id!("SourcelessFileLoader") } else { id!("SourceFileLoader") };
        dict_put(globals, "__loader__", call_method(*external_importers()?, loader, &[id!("__main__"), *filename]))?;
    }
    if is_bytecode {
        return run_pyc_file(contents, globals, flags);
    }
    PyEval_EvalCode(*compile_script(contents, *filename, Py_file_input, flags)?, globals, globals).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_SimpleFileExFlags(
    file: *mut libc::FILE,
    filename: *const c_char,
    close: c_int,
    flags: *mut PyCompilerFlags,
) -> c_int {
    let Ok(globals) = main_globals() else { return -1 };
    let lends_file_name = PyDict_GetItem(*globals, id!("__file__")).is_null();
    let result = read_to_end(file, close != 0).and_then(|contents| {
        if lends_file_name {
            dict_put(*globals, "__file__", PyUnicode_DecodeFSDefault(filename).owned())?;
            dict_put(*globals, "__cached__", ())?;
        }
        run_script(&contents, CStr::from_ptr(filename), *globals, flags)
    });
    flush_io();
    // A SystemExit finalizes the runtime from in here, and the globals have to be free to die.
    drop(globals);
    let status = print_failure(result);
    let Ok(globals) = main_globals() else { return -1 };
    for name in [id!("__file__"), id!("__cached__")] {
        if lends_file_name && PyDict_DelItem(*globals, name) < 0 {
            PyErr_Clear();
        }
    }
    status
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_AnyFileExFlags(
    file: *mut libc::FILE,
    filename: *const c_char,
    close: c_int,
    flags: *mut PyCompilerFlags,
) -> c_int {
    let filename = if filename.is_null() { c"???".as_ptr() } else { filename };
    if Py_FdIsInteractive(file, filename) == 0 {
        return PyRun_SimpleFileExFlags(file, filename, close, flags);
    }
    let status = PyRun_InteractiveLoopFlags(file, filename, flags);
    if close != 0 {
        libc::fclose(file);
    }
    status
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_FileExFlags(
    file: *mut libc::FILE,
    filename: *const c_char,
    start: c_int,
    globals: *mut PyObject,
    locals: *mut PyObject,
    close: c_int,
    flags: *mut PyCompilerFlags,
) -> *mut PyObject {
    c_result(|| {
        let source = read_to_end(file, close != 0)?;
        let code = compile_script(&source, *PyUnicode_DecodeFSDefault(filename).owned()?, start, flags)?;
        Ok(PyEval_EvalCode(*code, globals, locals))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_StringFlags(
    source: *const c_char,
    start: c_int,
    globals: *mut PyObject,
    locals: *mut PyObject,
    flags: *mut PyCompilerFlags,
) -> *mut PyObject {
    c_result(|| {
        let code = compile_string(CStr::from_ptr(source), start, flags)?;
        Ok(PyEval_EvalCode(*code, globals, locals))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_SimpleStringFlags(source: *const c_char, flags: *mut PyCompilerFlags) -> c_int {
    print_failure(main_globals().and_then(|main| PyRun_StringFlags(source, Py_file_input, *main, *main, flags).owned()))
}

/// The shorter forms, which the headers also define as macros.
macro_rules! with_defaults {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty = $full:ident($($default:expr),*);)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $ty),*) -> $result {
            $full($($default),*)
        }
    )*};
}

type File = *mut libc::FILE;
type Text = *const c_char;
type Flags = *mut PyCompilerFlags;
type Object = *mut PyObject;

with_defaults! {
    PyRun_AnyFile(file: File, name: Text) -> c_int = PyRun_AnyFileExFlags(file, name, 0, null_mut());
    PyRun_AnyFileEx(file: File, name: Text, close: c_int) -> c_int = PyRun_AnyFileExFlags(file, name, close, null_mut());
    PyRun_AnyFileFlags(file: File, name: Text, flags: Flags) -> c_int = PyRun_AnyFileExFlags(file, name, 0, flags);
    PyRun_File(file: File, name: Text, start: c_int, globals: Object, locals: Object) -> Object =
        PyRun_FileExFlags(file, name, start, globals, locals, 0, null_mut());
    PyRun_FileEx(file: File, name: Text, start: c_int, globals: Object, locals: Object, close: c_int) -> Object =
        PyRun_FileExFlags(file, name, start, globals, locals, close, null_mut());
    PyRun_FileFlags(file: File, name: Text, start: c_int, globals: Object, locals: Object, flags: Flags) -> Object =
        PyRun_FileExFlags(file, name, start, globals, locals, 0, flags);
    PyRun_SimpleFile(file: File, name: Text) -> c_int = PyRun_SimpleFileExFlags(file, name, 0, null_mut());
    PyRun_SimpleFileEx(file: File, name: Text, close: c_int) -> c_int =
        PyRun_SimpleFileExFlags(file, name, close, null_mut());
    PyRun_String(source: Text, start: c_int, globals: Object, locals: Object) -> Object =
        PyRun_StringFlags(source, start, globals, locals, null_mut());
    PyRun_SimpleString(source: Text) -> c_int = PyRun_SimpleStringFlags(source, null_mut());
    PyRun_InteractiveOne(file: File, name: Text) -> c_int = PyRun_InteractiveOneFlags(file, name, null_mut());
    PyRun_InteractiveLoop(file: File, name: Text) -> c_int = PyRun_InteractiveLoopFlags(file, name, null_mut());
}
