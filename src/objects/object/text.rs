//! An object as text or bytes: `repr`, `str`, `ascii`, `bytes` and printing to a C stream (Objects/object.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Repr(object: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if object.is_null() {
            return new_str("<NULL>");
        }
        match (*Py_TYPE(object)).tp_repr {
            Some(repr) => text_from_slot(object, repr, "__repr__", c" while getting the repr of an object"),
            None => text!("<{} object at {:p}>", type_name(object), object),
        }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Str(object: *mut PyObject) -> *mut PyObject {
    if object.is_null() {
        return PyObject_Repr(object);
    }
    if PyUnicode_CheckExact(object) {
        return if PyUnicode_READY(object) < 0 { null_mut() } else { Py_NewRef(object) };
    }
    match (*Py_TYPE(object)).tp_str {
        Some(str) => text_from_slot(object, str, "__str__", c" while getting the str of an object").into_c(),
        None => PyObject_Repr(object),
    }
}

#[inline(always)]
unsafe fn text_from_slot(object: *mut PyObject, slot: reprfunc, method: &str, place: &CStr) -> PyResult {
    // The text of a huge container can take long, and nothing else would notice Ctrl-C meanwhile.
    PyErr_CheckSignals().check()?;
    let _depth = Recursion::enter(place)?;
    let text = slot(object).owned()?;
    if !PyUnicode_Check(*text) {
        return raise!(PyExc_TypeError, "{method} returned non-string (type {:.200})", type_name(*text));
    }
    PyUnicode_READY(*text).check()?;
    Ok(text)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_ASCII(object: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let repr = PyObject_Repr(object).owned()?;
        if PyUnicode_IS_ASCII(*repr) {
            return Ok(repr);
        }
        let escaped = _PyUnicode_AsASCIIString(*repr, c"backslashreplace".as_ptr()).owned()?;
        PyUnicode_DecodeASCII(PyBytes_AS_STRING(*escaped), Py_SIZE(*escaped), null()).owned()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Bytes(object: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if object.is_null() {
            return new_bytes(b"<NULL>");
        }
        if PyBytes_CheckExact(object) {
            return Ok(Owned::new_ref(object));
        }
        call_dunder_bytes(object)?.map_or_else(|| PyBytes_FromObject(object).owned(), Ok)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Print(object: *mut PyObject, stream: *mut libc::FILE, flags: c_int) -> c_int {
    let write = |bytes: &[u8]| libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), stream);
    c_result(|| {
        libc::clearerr(stream);
        if object.is_null() {
            write(b"<nil>");
        } else if Py_REFCNT(object) <= 0 {
            write(format!("<refcnt {} at {object:p}>", Py_REFCNT(object)).as_bytes());
        } else {
            let text = if flags & Py_PRINT_RAW != 0 { PyObject_Str(object) } else { PyObject_Repr(object) }.owned()?;
            let encoded = PyUnicode_AsEncodedString(*text, c"utf-8".as_ptr(), c"backslashreplace".as_ptr()).owned()?;
            write(bytes_slice(*encoded));
        }
        if libc::ferror(stream) != 0 {
            PyErr_SetFromErrno(PyExc_OSError);
            libc::clearerr(stream);
            return Err(Raised);
        }
        Ok(())
    })
}

/// Describes an object on standard error, for use from a debugger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_Dump(object: *mut PyObject) {
    use std::io::Write;
    let description = if object.is_null() {
        "<NULL object>".into()
    } else if _PyObject_IsFreed(object) != 0 {
        "<Freed object>".into()
    } else {
        let (gil, pending) = (PyGILState_Ensure(), FetchedError::take());
        let repr = PyObject_ASCII(object).owned().and_then(|repr| utf8_str(*repr).map(String::from));
        pending.restore();
        PyGILState_Release(gil);
        let (repr, name, count) = (repr.unwrap_or_default(), type_name(object), Py_REFCNT(object));
        format!("object  : {repr}\ntype    : {name}\nrefcount: {count}\naddress : {object:p}")
    };
    _ = writeln!(std::io::stderr(), "{description}");
}

/// The containers whose repr is being built, each with the id of the thread that builds it.
static mut REPRS_IN_PROGRESS: Vec<(u64, *mut PyObject)> = Vec::new();

/// Gives 1 if this thread is already inside the object's repr. After 0, call `Py_ReprLeave`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_ReprEnter(object: *mut PyObject) -> c_int {
    let entry = ((*PyThreadState_GET()).id, object);
    if REPRS_IN_PROGRESS.contains(&entry) {
        return 1;
    }
    REPRS_IN_PROGRESS.push(entry);
    Py_INCREF(object);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_ReprLeave(object: *mut PyObject) {
    let entry = ((*PyThreadState_GET()).id, object);
    if let Some(index) = REPRS_IN_PROGRESS.iter().rposition(|&other| other == entry) {
        REPRS_IN_PROGRESS.remove(index);
        Py_DECREF(object);
    }
}
