//! The hooks of `sys`: display, exceptions, breakpoints, tracing and coroutines (Python/sysmodule.c).

use super::{Module, deprecated};
use crate::python::*;

/// Writes a repr that the stream's encoding cannot spell, with escapes.
unsafe fn sys_displayhook_unencodable(stream: *mut PyObject, object: *mut PyObject) -> PyResult {
    let encoding = getattr(stream, id!("encoding"))?;
    let encoding = utf8_str(*encoding)?.as_ptr().cast();
    let escaped =
        PyUnicode_AsEncodedString(*PyObject_Repr(object).owned()?, encoding, c"backslashreplace".as_ptr()).owned()?;
    match lookup_attr(stream, id!("buffer"))? {
        Some(buffer) => call_method(*buffer, id!("write"), &[*escaped]),
        None => call_method(stream, id!("write"), &[*PyUnicode_FromEncodedObject(*escaped, encoding, null()).owned()?]),
    }
}

pub(super) unsafe fn sys_displayhook(_: Module, object: *mut PyObject) -> PyResult<()> {
    let Some(builtins) = Owned::steal_or_none(PyImport_GetModule(id!("builtins"))) else {
        return raise!(PyExc_RuntimeError, "lost builtins module");
    };
    if object == Py_None() {
        return Ok(());
    }
    PyObject_SetAttr(*builtins, id!("_"), Py_None()).check()?;
    let Some(stream) = sys_attr(id!("stdout")).filter(|stream| **stream != Py_None()) else {
        return raise!(PyExc_RuntimeError, "lost sys.stdout");
    };
    if PyFile_WriteObject(object, *stream, 0) < 0 {
        swallow(PyExc_UnicodeEncodeError)?;
        sys_displayhook_unencodable(*stream, object)?;
    }
    PyFile_WriteObject(id!("\n"), *stream, Py_PRINT_RAW).check()?;
    PyObject_SetAttr(*builtins, id!("_"), object).status()
}

pub(super) unsafe fn sys_excepthook(_: Module, class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) {
    PyErr_Display(class, value, traceback);
}

pub(super) unsafe fn sys_breakpointhook(_: Module, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let setting = python_env("PYTHONBREAKPOINT").unwrap_or("pdb.set_trace".into());
    if setting == "0" {
        return Ok(Owned::none());
    }
    let setting = setting.to_string_lossy();
    let hook = match setting.rsplit_once('.').unwrap_or(("builtins", &setting)) {
        ("", _) => None,
        (module, name) => match PyImport_Import(*new_str(module)?).owned() {
            Ok(module) => lookup_attr(*module, *new_str(name)?)?,
            Err(_) => swallow(PyExc_ImportError).map(|()| None)?,
        },
    };
    match hook {
        Some(hook) => _PyObject_FastCallDict(*hook, args.as_ptr(), args.len() as Py_ssize_t, keywords).owned(),
        None => {
            warn(PyExc_RuntimeWarning, format_args!("Ignoring unimportable $PYTHONBREAKPOINT: \"{setting}\"")).into_py()
        }
    }
}

unsafe fn event_name(event: c_int) -> *mut PyObject {
    match event {
        PyTrace_CALL => id!("call"),
        PyTrace_EXCEPTION => id!("exception"),
        PyTrace_LINE => id!("line"),
        PyTrace_RETURN => id!("return"),
        PyTrace_C_CALL => id!("c_call"),
        PyTrace_C_EXCEPTION => id!("c_exception"),
        PyTrace_C_RETURN => id!("c_return"),
        _ => id!("opcode"),
    }
}

/// Calls a Python tracer, which may read and change the frame's variables through `f_locals`.
unsafe fn call_trampoline(
    callback: *mut PyObject,
    frame: *mut PyFrameObject,
    event: c_int,
    arg: *mut PyObject,
) -> PyResult {
    let callback = Owned::new_ref(callback);
    PyFrame_FastToLocalsWithError(frame).check()?;
    let result = call(*callback, &[frame.cast(), event_name(event), if arg.is_null() { Py_None() } else { arg }]);
    PyFrame_LocalsToFast(frame, 1);
    result.inspect_err(|_| _ = PyTraceBack_Here(frame))
}

unsafe extern "C" fn profile_trampoline(
    profiler: *mut PyObject,
    frame: *mut PyFrameObject,
    event: c_int,
    arg: *mut PyObject,
) -> c_int {
    call_trampoline(profiler, frame, event, arg).map(drop).inspect_err(|_| PyEval_SetProfile(None, null_mut())).into_c()
}

/// The thread's tracer sees only calls; what it returns traces the new frame.
unsafe extern "C" fn trace_trampoline(
    tracer: *mut PyObject,
    frame: *mut PyFrameObject,
    event: c_int,
    arg: *mut PyObject,
) -> c_int {
    let callback = if event == PyTrace_CALL { tracer } else { (*frame).f_trace };
    if callback.is_null() {
        return 0;
    }
    let Ok(next) = call_trampoline(callback, frame, event, arg) else {
        PyEval_SetTrace(None, null_mut());
        Py_CLEAR(&raw mut (*frame).f_trace);
        return -1;
    };
    if *next != Py_None() {
        Py_XSETREF(&raw mut (*frame).f_trace, next.into_raw());
    }
    0
}

fn null_if_none(object: *mut PyObject) -> *mut PyObject {
    if object == Py_None() { null_mut() } else { object }
}

pub(super) unsafe fn sys_settrace(_: Module, tracer: *mut PyObject) {
    PyEval_SetTrace((tracer != Py_None()).then_some(trace_trampoline), null_if_none(tracer));
}

pub(super) unsafe fn sys_gettrace(_: Module) -> PyResult {
    (*PyThreadState_GET()).c_traceobj.into_py()
}

pub(super) unsafe fn sys_setprofile(_: Module, profiler: *mut PyObject) {
    PyEval_SetProfile((profiler != Py_None()).then_some(profile_trampoline), null_if_none(profiler));
}

pub(super) unsafe fn sys_getprofile(_: Module) -> PyResult {
    (*PyThreadState_GET()).c_profileobj.into_py()
}

pub(super) unsafe fn sys_call_tracing(_: Module, function: *mut PyObject, args: TupleArg) -> *mut PyObject {
    _PyEval_CallTracing(function, *args)
}

pub(super) unsafe fn sys_set_coroutine_origin_tracking_depth(_: Module, depth: c_int) -> PyResult<()> {
    if depth < 0 {
        return raise!(PyExc_ValueError, "depth must be >= 0");
    }
    (*PyThreadState_GET()).coroutine_origin_tracking_depth = depth;
    Ok(())
}

pub(super) unsafe fn sys_get_coroutine_origin_tracking_depth(_: Module) -> c_int {
    (*PyThreadState_GET()).coroutine_origin_tracking_depth
}

/// Stores a callable, or NULL for `None`. A hook that was left out stays as it is.
unsafe fn set_hook(field: *mut *mut PyObject, hook: *mut PyObject, role: &str) -> PyResult<()> {
    if hook.is_null() {
        return Ok(());
    }
    if hook != Py_None() && PyCallable_Check(hook) == 0 {
        return raise!(PyExc_TypeError, "callable {role}expected, got {:.50}", type_name(hook));
    }
    Py_XSETREF(field, Py_XNewRef(null_if_none(hook)));
    Ok(())
}

pub(super) unsafe fn sys_set_coroutine_wrapper(_: Module, wrapper: *mut PyObject) -> PyResult<()> {
    deprecated("set_coroutine_wrapper is deprecated")?;
    set_hook(&raw mut (*PyThreadState_GET()).coroutine_wrapper, wrapper, "")
}

pub(super) unsafe fn sys_get_coroutine_wrapper(_: Module) -> PyResult {
    deprecated("get_coroutine_wrapper is deprecated")?;
    (*PyThreadState_GET()).coroutine_wrapper.into_py()
}

pub(super) unsafe fn sys_set_asyncgen_hooks(
    _: Module,
    firstiter: *mut PyObject,
    finalizer: *mut PyObject,
) -> PyResult<()> {
    let thread = PyThreadState_GET();
    set_hook(&raw mut (*thread).async_gen_finalizer, finalizer, "finalizer ")?;
    set_hook(&raw mut (*thread).async_gen_firstiter, firstiter, "firstiter ")
}

pub(super) unsafe fn sys_get_asyncgen_hooks(_: Module) -> PyResult {
    let thread = PyThreadState_GET();
    record!("asyncgen_hooks", "The hooks of asynchronous generators.":
        "firstiter" = (*thread).async_gen_firstiter, "finalizer" = (*thread).async_gen_finalizer
    )
}
