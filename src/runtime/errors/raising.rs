//! The ways to raise a particular exception, and to make a new exception class (Python/errors.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetNone(class: *mut PyObject) {
    PyErr_SetObject(class, null_mut());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetString(class: *mut PyObject, message: *const c_char) {
    PyErr_SetObject(class, Owned::steal_or_none(PyUnicode_FromString(message)).as_raw());
}

/// The key is wrapped, or a tuple would be taken for the list of arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_SetKeyError(key: *mut PyObject) {
    if let Ok(args) = new_tuple(&[key]) {
        PyErr_SetObject(PyExc_KeyError, *args);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_FormatV(
    class: *mut PyObject,
    format: *const c_char,
    arguments: *mut VaList,
) -> *mut PyObject {
    // Formatting may run Python code, which must not start with an exception set.
    PyErr_Clear();
    PyErr_SetObject(class, Owned::steal_or_none(PyUnicode_FromFormatV(format, arguments)).as_raw());
    null_mut()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_FormatVFromCause(
    class: *mut PyObject,
    format: *const c_char,
    arguments: *mut VaList,
) -> *mut PyObject {
    failed(raise_from_current(|| {
        PyErr_FormatV(class, format, arguments);
        Raised
    }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_BadArgument() -> c_int {
    let () = raise!(PyExc_TypeError, "bad argument type for built-in operation");
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_NoMemory() -> *mut PyObject {
    PyErr_SetNone(PyExc_MemoryError);
    null_mut()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_BadInternalCall() {
    bad_internal_call()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_BadInternalCall(file: *const c_char, line: c_int) {
    raise!(PyExc_SystemError, "{}:{line}: bad argument to internal function", CText(file))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetFromErrnoWithFilenameObjects(
    class: *mut PyObject,
    filename: *mut PyObject,
    filename2: *mut PyObject,
) -> *mut PyObject {
    let code = *libc::__errno_location();
    c_result(|| -> PyResult {
        if code == libc::EINTR {
            PyErr_CheckSignals().check()?;
        }
        let message = match code {
            0 => new_str("Error")?,
            _ => PyUnicode_DecodeLocale(libc::strerror(code), c"surrogateescape".as_ptr()).owned()?,
        };
        let args = match (filename.is_null(), filename2.is_null()) {
            (true, _) => (code, message).into_py()?,
            (false, true) => (code, message, filename).into_py()?,
            (false, false) => (code, message, filename, 0, filename2).into_py()?,
        };
        raise_instance(PyObject_Call(class, *args, null_mut()).owned()?)
    })
}

unsafe fn raise_instance(instance: Owned) -> PyResult {
    PyErr_SetObject(Py_TYPE(*instance).cast(), *instance);
    Err(Raised)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetFromErrnoWithFilenameObject(
    class: *mut PyObject,
    filename: *mut PyObject,
) -> *mut PyObject {
    PyErr_SetFromErrnoWithFilenameObjects(class, filename, null_mut())
}

/// A path from C as a `str`; `None` if there is none or it cannot be decoded.
pub(super) unsafe fn optional_path(path: *const c_char) -> Option<Owned> {
    if path.is_null() { None } else { PyUnicode_DecodeFSDefault(path).owned().inspect_err(|_| PyErr_Clear()).ok() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetFromErrnoWithFilename(
    class: *mut PyObject,
    filename: *const c_char,
) -> *mut PyObject {
    let code = *libc::__errno_location();
    let filename = optional_path(filename);
    *libc::__errno_location() = code;
    PyErr_SetFromErrnoWithFilenameObject(class, filename.as_raw())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetFromErrno(class: *mut PyObject) -> *mut PyObject {
    PyErr_SetFromErrnoWithFilenameObject(class, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetImportErrorSubclass(
    class: *mut PyObject,
    message: *mut PyObject,
    name: *mut PyObject,
    path: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        if !PyObject_IsSubclass(class, PyExc_ImportError).truth()? {
            return raise!(PyExc_TypeError, "expected a subclass of ImportError");
        }
        if message.is_null() {
            return raise!(PyExc_TypeError, "expected a message argument");
        }
        let keywords = PyDict_New().owned()?;
        dict_put(*keywords, "name", name)?;
        dict_put(*keywords, "path", path)?;
        raise_instance(_PyObject_FastCallDict(class, &message, 1, *keywords).owned()?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_SetImportError(
    message: *mut PyObject,
    name: *mut PyObject,
    path: *mut PyObject,
) -> *mut PyObject {
    PyErr_SetImportErrorSubclass(PyExc_ImportError, message, name, path)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_NewException(
    name: *const c_char,
    base: *mut PyObject,
    dict: *mut PyObject,
) -> *mut PyObject {
    PyErr_NewExceptionWithDoc(name, null(), base, dict)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_NewExceptionWithDoc(
    name: *const c_char,
    doc: *const c_char,
    base: *mut PyObject,
    dict: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let name = CStr::from_ptr(name).to_string_lossy();
        let Some((module, class)) = name.rsplit_once('.') else {
            return raise!(PyExc_SystemError, "PyErr_NewException: name must be module.class");
        };
        let dict = Owned::new_ref_or_none(dict).map_or_else(|| PyDict_New().owned(), Ok)?;
        if !doc.is_null() {
            dict_put(*dict, "__doc__", CStr::from_ptr(doc))?;
        }
        if PyDict_GetItem(*dict, id!("__module__")).is_null() {
            dict_put(*dict, "__module__", module)?;
        }
        let base = if base.is_null() { PyExc_Exception } else { base };
        let bases = if PyTuple_Check(base) { Owned::new_ref(base) } else { new_tuple(&[base])? };
        call((&raw mut PyType_Type).cast(), &[*new_str(class)?, *bases, *dict])
    })
}
