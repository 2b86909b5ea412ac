//! What C code may ask about the running frame and thread (Python/ceval.c).

use crate::python::*;

/// Borrowed; NULL, with no exception, if no Python code is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetFrame() -> *mut PyFrameObject {
    (*PyThreadState_GET()).frame
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetBuiltins() -> *mut PyObject {
    PyEval_GetFrame().check().map_or((*current_interpreter()).builtins, |frame| (*frame).f_builtins)
}

/// Borrowed; NULL, with no exception, if no Python code is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetGlobals() -> *mut PyObject {
    PyEval_GetFrame().check().map_or(null_mut(), |frame| (*frame).f_globals)
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetLocals() -> *mut PyObject {
    let Ok(frame) = PyEval_GetFrame().check() else { return raise!(PyExc_SystemError, "frame does not exist") };
    if PyFrame_FastToLocalsWithError(frame) < 0 { null_mut() } else { (*frame).f_locals }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_GetBuiltinId(name: *mut _Py_Identifier) -> *mut PyObject {
    c_result(|| builtin_named(_PyUnicode_FromId(name).check()?))
}

/// Adds the running code's `__future__` flags, and says whether any flag is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_MergeCompilerFlags(flags: *mut PyCompilerFlags) -> c_int {
    if let Ok(frame) = PyEval_GetFrame().check() {
        (*flags).cf_flags |= (*(*frame).f_code).co_flags.bits() & PyCF_MASK;
    }
    ((*flags).cf_flags != 0).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetFuncName(func: *mut PyObject) -> *const c_char {
    match () {
        _ if PyMethod_Check(func) => PyEval_GetFuncName(PyMethod_Function(func)),
        _ if PyFunction_Check(func) => PyUnicode_AsUTF8((*func.cast::<PyFunctionObject>()).func_name),
        _ if PyCFunction_Check(func) => (*(*func.cast::<PyCFunctionObject>()).m_ml).ml_name,
        _ => type_name(func).0,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_GetFuncDesc(func: *mut PyObject) -> *const c_char {
    if PyMethod_Check(func) || PyFunction_Check(func) || PyCFunction_Check(func) { c"()" } else { c" object" }.as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_RequestCodeExtraIndex(free: Option<freefunc>) -> Py_ssize_t {
    let interp = current_interpreter();
    let index = (*interp).co_extra_user_count;
    if index as usize == MAX_CO_EXTRA_USERS - 1 {
        return -1;
    }
    (*interp).co_extra_freefuncs[index as usize] = free;
    (*interp).co_extra_user_count += 1;
    index
}

macro_rules! thread_hooks {
    ($($field:ident: $get:ident, $set:ident;)*) => {$(
        /// Borrowed; NULL, with no exception, if there is none.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $get() -> *mut PyObject {
            (*PyThreadState_GET()).$field
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $set(hook: *mut PyObject) {
            Py_XSETREF(&raw mut (*PyThreadState_GET()).$field, Py_XNewRef(hook));
        }
    )*};
}

thread_hooks! {
    coroutine_wrapper: _PyEval_GetCoroutineWrapper, _PyEval_SetCoroutineWrapper;
    async_gen_firstiter: _PyEval_GetAsyncGenFirstiter, _PyEval_SetAsyncGenFirstiter;
    async_gen_finalizer: _PyEval_GetAsyncGenFinalizer, _PyEval_SetAsyncGenFinalizer;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_GetCoroutineOriginTrackingDepth() -> c_int {
    (*PyThreadState_GET()).coroutine_origin_tracking_depth
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_SetCoroutineOriginTrackingDepth(depth: c_int) {
    (*PyThreadState_GET()).coroutine_origin_tracking_depth = depth;
}
