//! The traceback type, and how an exception gains an entry in each frame that it leaves (Python/traceback.c).

mod dump;
mod print;

pub use dump::*;
pub use print::*;

use crate::python::*;

#[inline]
unsafe fn tb_create_raw(next: *mut PyObject, frame: *mut PyFrameObject, lasti: c_int, line: c_int) -> PyResult {
    new_gc_object(&raw mut PyTraceBack_Type, |ob_base| PyTracebackObject {
        ob_base,
        tb_next: Py_XNewRef(next).cast(),
        tb_frame: Py_NewRef(frame),
        tb_lasti: lasti,
        tb_lineno: line,
    })
}

instance_argument!(FrameArg: PyFrameObject, PyFrame_Type);

unsafe fn tb_new_impl(
    _: *mut PyTypeObject,
    next: *mut PyObject,
    frame: FrameArg,
    lasti: c_int,
    line: c_int,
) -> PyResult {
    if next != Py_None() && !PyTraceBack_Check(next) {
        return raise!(PyExc_TypeError, "expected traceback object or None, got '{}'", type_name(next));
    }
    tb_create_raw(if next == Py_None() { null_mut() } else { next }, frame.0, lasti, line)
}

/// An entry and those after it, from the outermost call inwards.
unsafe fn entries(first: *mut PyTracebackObject) -> impl Iterator<Item = *mut PyTracebackObject> {
    let present = |entry: *mut PyTracebackObject| (!entry.is_null()).then_some(entry);
    std::iter::successors(present(first), move |&entry| present((*entry).tb_next))
}

unsafe fn tb_next_get(entry: *mut PyTracebackObject) -> PyResult {
    (*entry).tb_next.into_py()
}

unsafe fn tb_next_set(entry: *mut PyTracebackObject, next: *mut PyObject) -> PyResult<()> {
    if next.is_null() {
        return raise!(PyExc_TypeError, "can't delete tb_next attribute");
    }
    if next != Py_None() && !PyTraceBack_Check(next) {
        return raise!(PyExc_TypeError, "expected traceback object, got '{}'", type_name(next));
    }
    let next = if next == Py_None() { null_mut() } else { next.cast() };
    if entries(next).any(|later| later == entry) {
        return raise!(PyExc_ValueError, "traceback loop detected");
    }
    Py_XSETREF(&raw mut (*entry).tb_next, Py_XNewRef(next));
    Ok(())
}

unsafe fn tb_dir(_: *mut PyObject) -> Vec<&'static str> {
    vec!["tb_frame", "tb_next", "tb_lasti", "tb_lineno"]
}

unsafe fn tb_dealloc(entry: *mut PyTracebackObject) {
    dealloc_nested(entry, || {
        Py_XDECREF((*entry).tb_next);
        Py_XDECREF((*entry).tb_frame);
    });
}

#[unsafe(no_mangle)]
pub static mut PyTraceBack_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(tb_dealloc),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"TracebackType(tb_next, tb_frame, tb_lasti, tb_lineno)\n--\n\nOne frame that an exception passed through."
        .as_ptr(),
    tp_traverse: traverse_fields!(PyTracebackObject: tb_next, tb_frame),
    tp_clear: clear_fields!(PyTracebackObject: tb_next, tb_frame),
    tp_methods: methods![tb_dir: "__dir__()", "Return the names of the attributes.";],
    tp_members: members![PyTracebackObject:
        "tb_frame" => tb_frame: T_OBJECT | READONLY;
        "tb_lasti" => tb_lasti: T_INT | READONLY;
        "tb_lineno" => tb_lineno: T_INT | READONLY;
    ],
    tp_getset: getsets!["tb_next" => tb_next_get, tb_next_set;],
    tp_new: newfunc!(tb_new_impl: "TracebackType(tb_next, tb_frame, tb_lasti, tb_lineno)"),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyTracebackObject>(c"traceback")
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTraceBack_Here(frame: *mut PyFrameObject) -> c_int {
    let mut error = FetchedError::take();
    let Ok(entry) = tb_create_raw(error.traceback.as_raw(), frame, (*frame).f_lasti, frame_line(frame)) else {
        error.chain();
        return -1;
    };
    error.traceback = Some(entry);
    error.restore();
    0
}

/// Adds an entry for a place that is not in Python code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTraceback_Add(function: *const c_char, filename: *const c_char, line: c_int) {
    let error = FetchedError::take();
    let frame = PyDict_New().owned().and_then(|globals| {
        let code = PyCode_NewEmpty(filename, function, line).owned()?;
        PyFrame_New(PyThreadState_GET(), code.cast(), *globals, null_mut()).owned()
    });
    error.chain();
    if let Ok(frame) = frame {
        (*frame.cast::<PyFrameObject>()).f_lineno = line;
        PyTraceBack_Here(frame.cast());
    }
}
