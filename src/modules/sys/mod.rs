//! The `sys` module's functions (Python/sysmodule.c).

#[macro_use]
mod info;

mod hooks;

#[cfg(feature = "debug-refs")]
mod checks;

use hooks::*;
pub(crate) use info::{add_settings, create_module};

use crate::python::*;

type Module = *mut PyObject;

static mut SYS_MODULE: PyModuleDef =
    PyModuleDef::new(c"sys", c"The interpreter's own state and settings.", SYS_METHODS);

const SYS_METHODS: *mut PyMethodDef = methods![
    sys_breakpointhook: "breakpointhook(*args, **kws)", "Enter the debugger that PYTHONBREAKPOINT names.";
    sys_callstats: "callstats()", "Deprecated; return None.";
    sys_clear_type_cache: "_clear_type_cache()", "Empty the cache of attribute lookups on types.";
    sys_current_frames: "_current_frames()", "Return each thread's running frame, by thread id.";
    sys_displayhook: "displayhook(object, /)", "Print an object that is not None, and keep it in builtins._.";
    sys_exc_info: "exc_info()", "Return the type, value and traceback of the exception being handled.";
    sys_excepthook [UNPACK]: "excepthook(type, value, traceback, /)", "Print an exception to sys.stderr.";
    sys_exit [UNPACK]: "exit([status], /)", "Raise SystemExit(status).";
    sys_getdefaultencoding: "getdefaultencoding()", "Return the default encoding of str.";
    sys_getdlopenflags: "getdlopenflags()", "Return the flags with which extension modules are opened.";
    sys_getallocatedblocks: "getallocatedblocks()", "Return the number of memory blocks in use.";
    sys_getfilesystemencoding: "getfilesystemencoding()", "Return the encoding of file names.";
    sys_getfilesystemencodeerrors: "getfilesystemencodeerrors()", "Return the error handler for file names.";
    sys_getrefcount: "getrefcount(object, /)", "Return the reference count, which includes this call's argument.";
    sys_getrecursionlimit: "getrecursionlimit()", "Return the greatest depth of calls.";
    sys_getsizeof: "getsizeof(object[, default])", "Return the size of an object in bytes.";
    sys_getframe [PARSE]: "_getframe(depth=0, /)", "Return the frame that is depth calls above the caller.";
    sys_intern [PARSE]: "intern(string, /)", "Return the one shared str that equals string.";
    sys_is_finalizing: "is_finalizing()", "Return whether Python is shutting down.";
    sys_setcheckinterval [PARSE]: "setcheckinterval(n, /)", "Deprecated; use setswitchinterval.";
    sys_getcheckinterval: "getcheckinterval()", "Deprecated; use getswitchinterval.";
    sys_setswitchinterval [PARSE]: "setswitchinterval(seconds, /)", "Set how long a thread may keep others waiting.";
    sys_getswitchinterval: "getswitchinterval()", "Return how long a thread may keep others waiting.";
    sys_setdlopenflags [PARSE]: "setdlopenflags(flags, /)", "Set the flags with which extension modules are opened.";
    sys_setprofile: "setprofile(function, /)", "Have function told of this thread's calls and returns.";
    sys_getprofile: "getprofile()", "Return this thread's profile function.";
    sys_setrecursionlimit [PARSE]: "setrecursionlimit(limit, /)", "Set the greatest depth of calls.";
    sys_settrace: "settrace(function, /)", "Have function told of each frame that this thread enters.";
    sys_gettrace: "gettrace()", "Return this thread's trace function.";
    sys_call_tracing [PARSE]: "call_tracing(function, args, /)", "Call function with tracing on, from a debugger.";
    sys_debugmallocstats [PARSE | ANONYMOUS]: "_debugmallocstats()", "Describe the allocator's state on stderr.";
    sys_set_coroutine_origin_tracking_depth: "set_coroutine_origin_tracking_depth($module, /, depth)",
        "Have new coroutines record this many of the frames that made them.";
    sys_get_coroutine_origin_tracking_depth: "get_coroutine_origin_tracking_depth($module, /)",
        "Return how many frames new coroutines record.";
    sys_set_coroutine_wrapper: "set_coroutine_wrapper(wrapper, /)", "Deprecated; pass new coroutines through wrapper.";
    sys_get_coroutine_wrapper: "get_coroutine_wrapper()", "Deprecated; return the wrapper of new coroutines.";
    sys_set_asyncgen_hooks [ANONYMOUS]: "set_asyncgen_hooks([firstiter[, finalizer]])",
        "Set the functions that see async generators start and die.";
    sys_get_asyncgen_hooks: "get_asyncgen_hooks()", "Return the functions that see async generators start and die.";
    sys_get_int_max_str_digits: "get_int_max_str_digits($module, /)", "Return the limit on an int's decimal digits.";
    sys_set_int_max_str_digits: "set_int_max_str_digits($module, /, maxdigits)",
        "Limit the decimal digits in conversions between int and str.";
];

unsafe fn deprecated(message: &str) -> PyResult<()> {
    warn(PyExc_DeprecationWarning, format_args!("{message}"))
}

unsafe fn sys_callstats(_: Module) -> PyResult<()> {
    deprecated("sys.callstats() has been deprecated in Python 3.7 and will be removed in the future")
}

unsafe fn sys_clear_type_cache(_: Module) {
    PyType_ClearCache();
}

unsafe fn sys_current_frames(_: Module) -> *mut PyObject {
    _PyThread_CurrentFrames()
}

unsafe fn sys_exc_info(_: Module) -> PyResult {
    let mut handled = (*PyThreadState_GET()).exc_info;
    while ((*handled).exc_type.is_null() || (*handled).exc_type == Py_None()) && !(*handled).previous_item.is_null() {
        handled = (*handled).previous_item;
    }
    ((*handled).exc_type, (*handled).exc_value, (*handled).exc_traceback).into_py()
}

unsafe fn sys_exit(_: Module, status: *mut PyObject) -> PyResult {
    PyErr_SetObject(PyExc_SystemExit, status);
    Err(Raised)
}

unsafe fn sys_getdefaultencoding(_: Module) -> &'static str {
    "utf-8"
}

unsafe fn sys_getfilesystemencoding(_: Module) -> PyResult {
    if Py_FileSystemDefaultEncoding.is_null() {
        return raise!(PyExc_RuntimeError, "filesystem encoding is not initialized");
    }
    PyUnicode_FromString(Py_FileSystemDefaultEncoding).owned()
}

unsafe fn sys_getfilesystemencodeerrors(_: Module) -> *mut PyObject {
    PyUnicode_FromString(Py_FileSystemDefaultEncodeErrors)
}

unsafe fn sys_getdlopenflags(_: Module) -> c_int {
    (*current_interpreter()).dlopenflags
}

unsafe fn sys_setdlopenflags(_: Module, flags: c_int) {
    (*current_interpreter()).dlopenflags = flags;
}

unsafe fn sys_getallocatedblocks(_: Module) -> Py_ssize_t {
    _Py_GetAllocatedBlocks()
}

unsafe fn sys_debugmallocstats(_: Module) {
    if _PyObject_DebugMallocStats(C_STDERR) != 0 {
        write_c_stderr(format_args!("\n"));
    }
    _PyObject_DebugTypeStats(C_STDERR);
}

unsafe fn sys_getrefcount(_: Module, object: *mut PyObject) -> Py_ssize_t {
    Py_REFCNT(object)
}

unsafe fn sys_getsizeof(_: Module, object: *mut PyObject, default: *mut PyObject) -> PyResult {
    match _PySys_GetSizeOf(object).or_raised() {
        Err(_) if !default.is_null() => swallow(PyExc_TypeError).and_then(|()| default.into_py()),
        size => size.into_py(),
    }
}

unsafe fn sys_getframe(_: Module, depth: c_int) -> PyResult {
    let stack = std::iter::successors((*PyThreadState_GET()).frame.check().ok(), |&frame| (*frame).f_back.check().ok());
    match { stack }.nth(depth.max(0) as usize) {
        Some(frame) => frame.into_py(),
        None => raise!(PyExc_ValueError, "call stack is not deep enough"),
    }
}

unsafe fn sys_intern(_: Module, string: StrArg) -> *mut PyObject {
    if !PyUnicode_CheckExact(*string) {
        return raise!(PyExc_TypeError, "can't intern {:.400}", type_name(*string));
    }
    let mut interned = Py_NewRef(*string);
    PyUnicode_InternInPlace(&mut interned);
    interned
}

unsafe fn sys_is_finalizing(_: Module) -> bool {
    _Py_IsFinalizing() != 0
}

unsafe fn check_interval_is_deprecated(replacement: &str) -> PyResult<()> {
    deprecated(&format!(
        "sys.getcheckinterval() and sys.setcheckinterval() are deprecated.  Use sys.{replacement}() instead."
    ))
}

unsafe fn sys_setcheckinterval(_: Module, interval: c_int) -> PyResult<()> {
    check_interval_is_deprecated("setswitchinterval").map(|()| (*current_interpreter()).check_interval = interval)
}

unsafe fn sys_getcheckinterval(_: Module) -> PyResult<c_int> {
    check_interval_is_deprecated("getswitchinterval").map(|()| (*current_interpreter()).check_interval)
}

unsafe fn sys_setswitchinterval(_: Module, seconds: f64) -> PyResult<()> {
    if seconds <= 0.0 {
        return raise!(PyExc_ValueError, "switch interval must be strictly positive");
    }
    _PyEval_SetSwitchInterval((seconds * 1e6) as c_ulong);
    Ok(())
}

unsafe fn sys_getswitchinterval(_: Module) -> f64 {
    1e-6 * _PyEval_GetSwitchInterval() as f64
}

unsafe fn sys_getrecursionlimit(_: Module) -> c_int {
    Py_GetRecursionLimit()
}

unsafe fn sys_setrecursionlimit(_: Module, limit: c_int) -> PyResult<()> {
    let depth = (*PyThreadState_GET()).recursion_depth;
    if limit < 1 {
        return raise!(PyExc_ValueError, "recursion limit must be greater or equal than 1");
    }
    if depth >= recursion_low_water_mark(limit) {
        return raise!(
            PyExc_RecursionError,
            "cannot set the recursion limit to {limit} at the recursion depth {depth}: the limit is too low"
        );
    }
    Py_SetRecursionLimit(limit);
    Ok(())
}

unsafe fn sys_get_int_max_str_digits(_: Module) -> c_int {
    INT_MAX_STR_DIGITS
}

unsafe fn sys_set_int_max_str_digits(_: Module, limit: c_int) -> PyResult<()> {
    if !is_valid_digit_limit(&limit) {
        return raise!(PyExc_ValueError, "maxdigits must be 0 or larger than {_PY_LONG_MAX_STR_DIGITS_THRESHOLD}");
    }
    INT_MAX_STR_DIGITS = limit;
    Ok(())
}
