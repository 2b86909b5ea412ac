//! A frame as Python code sees it (Objects/frameobject.c).

use super::jump::frame_setlineno;
use super::{frame_dealloc, frame_tp_clear, frame_traverse};
use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_GetLineNumber(frame: *mut PyFrameObject) -> c_int {
    if (*frame).f_trace.is_null() { PyCode_Addr2Line((*frame).f_code, (*frame).f_lasti) } else { (*frame).f_lineno }
}

/// `PyFrame_GetLineNumber` by way of [`line_at_offset`].
pub unsafe fn frame_line(frame: *mut PyFrameObject) -> c_int {
    if (*frame).f_trace.is_null() { line_at_offset((*frame).f_code, (*frame).f_lasti) } else { (*frame).f_lineno }
}

unsafe fn frame_getlocals(frame: *mut PyFrameObject) -> PyResult {
    PyFrame_FastToLocalsWithError(frame).check()?;
    (*frame).f_locals.into_py()
}

unsafe fn frame_gettrace(frame: *mut PyFrameObject) -> PyResult {
    (*frame).f_trace.into_py()
}

unsafe fn frame_settrace(frame: *mut PyFrameObject, function: *mut PyObject) {
    // While there is a trace function, `f_lineno` is trusted.
    (*frame).f_lineno = PyFrame_GetLineNumber(frame);
    Py_XSETREF(&raw mut (*frame).f_trace, if function == Py_None() { null_mut() } else { Py_XNewRef(function) });
}

unsafe fn frame_clear(frame: *mut PyFrameObject) -> PyResult<()> {
    if (*frame).f_executing != 0 {
        return raise!(PyExc_RuntimeError, "cannot clear an executing frame");
    }
    if let Some(generator) = Owned::new_ref_or_none((*frame).f_gen) {
        _PyGen_Finalize(*generator);
    }
    frame_tp_clear(frame);
    Ok(())
}

unsafe fn frame_sizeof(frame: *mut PyFrameObject) -> usize {
    let slots = frame_variables(frame).count() + (*(*frame).f_code).co_stacksize as usize;
    field_offset!(PyFrameObject, f_localsplus) as usize + slots * size_of::<*mut PyObject>()
}

unsafe fn frame_repr(frame: *mut PyFrameObject) -> PyResult {
    let (code, line) = ((*frame).f_code, PyFrame_GetLineNumber(frame));
    text!("<frame at {frame:p}, file {}, line {line}, code {}>", Repr((*code).co_filename), Str((*code).co_name))
}

#[unsafe(no_mangle)]
pub static mut PyFrame_Type: PyTypeObject = PyTypeObject {
    tp_itemsize: size_of::<*mut PyObject>() as Py_ssize_t,
    tp_dealloc: Some(frame_dealloc),
    tp_repr: reprfunc!(frame_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverseproc!(frame_traverse),
    tp_clear: inquiry!(frame_tp_clear),
    tp_methods: methods![
        frame_clear: "clear()", "Drop the frame's references to its variables.";
        frame_sizeof: "__sizeof__()", "Return the size in memory, in bytes.";
    ],
    tp_members: members![PyFrameObject:
        "f_back" => f_back: T_OBJECT | READONLY;
        "f_code" => f_code: T_OBJECT | READONLY;
        "f_builtins" => f_builtins: T_OBJECT | READONLY;
        "f_globals" => f_globals: T_OBJECT | READONLY;
        "f_lasti" => f_lasti: T_INT | READONLY;
        "f_trace_lines" => f_trace_lines: T_BOOL;
        "f_trace_opcodes" => f_trace_opcodes: T_BOOL;
    ],
    tp_getset: getsets![
        "f_locals" => frame_getlocals;
        "f_lineno" => frame_line, frame_setlineno;
        "f_trace" => frame_gettrace, frame_settrace;
    ],
    ..PyTypeObject::new::<PyFrameObject>(c"frame")
};
