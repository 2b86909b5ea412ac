//! Exceptions and tracebacks (Include/pyerrors.h, traceback.h).

use super::layout;
use crate::python::*;

c_structs! {
    struct PyBaseExceptionObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
    }

    struct PySyntaxErrorObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        msg: *mut PyObject,
        filename: *mut PyObject,
        lineno: *mut PyObject,
        offset: *mut PyObject,
        text: *mut PyObject,
        print_file_and_line: *mut PyObject,
    }

    struct PyImportErrorObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        msg: *mut PyObject,
        name: *mut PyObject,
        path: *mut PyObject,
    }

    struct PyUnicodeErrorObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        encoding: *mut PyObject,
        object: *mut PyObject,
        start: Py_ssize_t,
        end: Py_ssize_t,
        reason: *mut PyObject,
    }

    struct PySystemExitObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        code: *mut PyObject,
    }

    struct PyOSErrorObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        myerrno: *mut PyObject,
        strerror: *mut PyObject,
        filename: *mut PyObject,
        filename2: *mut PyObject,
        written: Py_ssize_t,
    }

    struct PyStopIterationObject {
        ob_base: PyObject,
        dict: *mut PyObject,
        args: *mut PyObject,
        traceback: *mut PyObject,
        context: *mut PyObject,
        cause: *mut PyObject,
        suppress_context: c_char,
        value: *mut PyObject,
    }

    struct PyTracebackObject {
        ob_base: PyObject,
        tb_next: *mut PyTracebackObject,
        tb_frame: *mut PyFrameObject,
        tb_lasti: c_int,
        tb_lineno: c_int,
    }
}
