//! Where in a source file an error is, and the text of that line (Python/errors.c, Python/traceback.c).

use std::path::{Path, PathBuf};

use super::optional_path;
use crate::python::*;

/// Adds a place to the current exception, which then prints as a `SyntaxError` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SyntaxLocationObject(filename: *mut PyObject, line: c_int, column: c_int) {
    adjust_current_exception(|error| {
        let set = |name, value: PyResult| {
            if value.and_then(|value| PyObject_SetAttr(error, name, *value).status()).is_err() {
                PyErr_Clear();
            }
        };
        set(id!("lineno"), line.into_py());
        set(id!("offset"), (column >= 0).then_some(column).into_py());
        if !filename.is_null() {
            set(id!("filename"), filename.into_py());
            set(id!("text"), PyErr_ProgramTextObject(filename, line).owned());
        }
        if PyObject_HasAttr(error, id!("msg")) == 0 {
            set(id!("msg"), PyObject_Str(error).owned());
        }
        if PyObject_HasAttr(error, id!("print_file_and_line")) == 0 {
            set(id!("print_file_and_line"), ().into_py());
        }
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SyntaxLocationEx(filename: *const c_char, line: c_int, column: c_int) {
    let error = FetchedError::take();
    let filename = optional_path(filename);
    error.restore();
    PyErr_SyntaxLocationObject(filename.as_raw(), line, column);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SyntaxLocation(filename: *const c_char, line: c_int) {
    PyErr_SyntaxLocationEx(filename, line, -1);
}

unsafe fn native_path(name: *mut PyObject) -> Option<PathBuf> {
    PyUnicode_Check(name).then(|| os_from_str(name))?.inspect_err(|_| PyErr_Clear()).ok().map(PathBuf::from)
}

/// Pipes and devices are left alone: reading one would take input from the program, or never end.
fn read_regular_file(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| std::fs::read(path).ok())?
}

/// The lines of a text, each with whether a line ending of any of the three kinds follows it.
fn universal_lines(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    std::iter::from_fn(move || {
        let (line, ending) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        rest = ending.strip_prefix(b"\r\n").or(ending.get(1..)).unwrap_or_default();
        (!line.is_empty() || !ending.is_empty()).then_some((line, !ending.is_empty()))
    })
}

fn numbered_line(source: &[u8], number: c_int) -> Option<(&[u8], bool)> {
    universal_lines(source).nth(usize::try_from(number).ok()?.checked_sub(1)?)
}

unsafe fn decode_quietly(line: &[u8], encoding: *const c_char) -> Option<Owned> {
    let decoded = PyUnicode_Decode(line.as_ptr().cast(), line.len() as Py_ssize_t, encoding, null());
    decoded.owned().inspect_err(|_| PyErr_Clear()).ok()
}

/// A line of a UTF-8 file, or NULL with no exception.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_ProgramTextObject(filename: *mut PyObject, number: c_int) -> *mut PyObject {
    let text = || {
        let source = read_regular_file(&native_path((!filename.is_null()).then_some(filename)?)?)?;
        let (line, ended) = numbered_line(&source, number)?;
        decode_quietly(&[line, if ended { b"\n" } else { b"" }].concat(), null())
    };
    text().into_raw()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_ProgramText(filename: *const c_char, number: c_int) -> *mut PyObject {
    PyErr_ProgramTextObject(optional_path(filename).as_raw(), number)
}

/// A file that has moved may still be found by its last part, on `sys.path`.
unsafe fn _Py_FindSourceFile(path: &Path) -> Option<Vec<u8>> {
    let folders = Owned::new_ref_or_none(PySys_GetObject(c"path".as_ptr())).filter(|path| PyList_Check(**path))?;
    let folders = PyList_AsTuple(*folders).owned().inspect_err(|_| PyErr_Clear()).ok()?;
    tuple_items(*folders).iter().find_map(|&folder| read_regular_file(&native_path(folder)?.join(path.file_name()?)))
}

/// A line of a source file, decoded as its `coding` comment says. Nothing is raised.
pub unsafe fn source_file_line(filename: *mut PyObject, number: c_int) -> Option<Owned> {
    let path = native_path(filename)?;
    let source = read_regular_file(&path).or_else(|| _Py_FindSourceFile(&path))?;
    let encoding = crate::parser::source::find_cookie(&source).and_then(|(name, _)| std::ffi::CString::new(name).ok());
    decode_quietly(numbered_line(&source, number)?.0, encoding.as_ref().map_or(null(), |name| name.as_ptr()))
}
