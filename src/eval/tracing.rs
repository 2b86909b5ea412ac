//! Trace and profile functions (Python/ceval.c).

use crate::python::*;

/// The run of instructions that belongs to the line being traced.
#[derive(Clone, Copy)]
pub struct LineWindow {
    bounds: PyAddrPair,
    last_traced: c_int,
}

impl LineWindow {
    pub const UNKNOWN: Self = LineWindow { bounds: PyAddrPair { ap_lower: 0, ap_upper: -1 }, last_traced: -1 };
}

#[derive(Clone, Copy)]
enum Hook {
    Trace,
    Profile,
}

impl Hook {
    unsafe fn fields(self, thread: *mut PyThreadState) -> (*mut Option<Py_tracefunc>, *mut *mut PyObject) {
        match self {
            Hook::Trace => (&raw mut (*thread).c_tracefunc, &raw mut (*thread).c_traceobj),
            Hook::Profile => (&raw mut (*thread).c_profilefunc, &raw mut (*thread).c_profileobj),
        }
    }

    unsafe fn install(self, new_function: Option<Py_tracefunc>, new_object: *mut PyObject) {
        let thread = PyThreadState_GET();
        let (function, object) = self.fields(thread);
        Py_XINCREF(new_object);
        // The old object's finalizer must not be traced by it.
        *function = None;
        refresh_use_tracing(thread);
        Py_CLEAR(object);
        (*function, *object) = (new_function, new_object);
        refresh_use_tracing(thread);
        attend_to_thread(thread);
    }

    /// Calls the hook, if it is set and no hook is running.
    unsafe fn call_trace(self, frame: *mut PyFrameObject, what: c_int, arg: *mut PyObject) -> PyResult<()> {
        let thread = PyThreadState_GET();
        let (function, object) = self.fields(thread);
        let Some(function) = (*function).filter(|_| (*thread).tracing == 0) else { return Ok(()) };
        (*thread).tracing += 1;
        (*thread).use_tracing = 0;
        let status = function(*object, frame, what, arg);
        refresh_use_tracing(thread);
        (*thread).tracing -= 1;
        if status == 0 { Ok(()) } else { Err(Raised) }
    }

    /// Keeps the current exception, unless the hook raises its own.
    unsafe fn call_trace_protected(self, frame: *mut PyFrameObject, what: c_int, arg: *mut PyObject) -> PyResult<()> {
        let pending = FetchedError::take();
        self.call_trace(frame, what, arg).map(|()| pending.restore())
    }
}

unsafe fn refresh_use_tracing(thread: *mut PyThreadState) {
    (*thread).use_tracing = ((*thread).c_tracefunc.is_some() || (*thread).c_profilefunc.is_some()).into();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_SetTrace(function: Option<Py_tracefunc>, object: *mut PyObject) {
    Hook::Trace.install(function, object);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_SetProfile(function: Option<Py_tracefunc>, object: *mut PyObject) {
    Hook::Profile.install(function, object);
}

/// Calls with tracing on although a trace function is running, as a debugger's nested session does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_CallTracing(func: *mut PyObject, args: *mut PyObject) -> *mut PyObject {
    let thread = PyThreadState_GET();
    let saved = (std::mem::take(&mut (*thread).tracing), (*thread).use_tracing);
    refresh_use_tracing(thread);
    let result = PyObject_Call(func, args, null_mut());
    ((*thread).tracing, (*thread).use_tracing) = saved;
    result
}

#[cold]
pub(super) unsafe fn trace_frame_entry(_: *mut PyThreadState, frame: *mut PyFrameObject) -> PyResult<()> {
    (*frame_private(frame)).line = LineWindow::UNKNOWN;
    Hook::Trace.call_trace_protected(frame, PyTrace_CALL, Py_None())?;
    Hook::Profile.call_trace_protected(frame, PyTrace_CALL, Py_None())
}

/// Steals the result, which is NULL if the frame raised, and gives it back unless a hook raises.
#[cold]
pub(super) unsafe fn trace_frame_exit(frame: *mut PyFrameObject, mut result: *mut PyObject) -> *mut PyObject {
    for hook in [Hook::Trace, Hook::Profile] {
        if hook.call_trace_protected(frame, PyTrace_RETURN, result).is_err() {
            Py_CLEAR(&mut result);
        }
    }
    result
}

/// Shows the current exception to the trace function, if there is one.
#[inline]
pub(super) unsafe fn call_exc_trace(frame: *mut PyFrameObject) {
    if (*PyThreadState_GET()).c_tracefunc.is_none() {
        return;
    }
    let error = FetchedError::take().normalized();
    let triple = (error.class.as_raw(), error.value.as_raw(), error.traceback.as_raw()).into_py();
    if triple.map_or(true, |triple| Hook::Trace.call_trace(frame, PyTrace_EXCEPTION, *triple).is_ok()) {
        error.restore();
    }
}

/// Reports the instruction at `f_lasti`, which follows the one at `previous`. The trace function may move `f_lasti`.
pub(super) unsafe fn maybe_call_line_trace(frame: *mut PyFrameObject, previous: c_int) -> PyResult<()> {
    let (window, offset) = (&raw mut (*frame_private(frame)).line, (*frame).f_lasti);
    if (*window).last_traced != previous {
        *window = LineWindow::UNKNOWN;
    }
    let mut line = (*frame).f_lineno;
    if !((*window).bounds.ap_lower..(*window).bounds.ap_upper).contains(&offset) {
        (line, (*window).bounds) = line_around((*frame).f_code, offset);
    }
    let mut outcome = Ok(());
    // A line is reported when it starts, and again after each backward jump within it.
    if offset == (*window).bounds.ap_lower || offset < (*window).last_traced {
        (*frame).f_lineno = line;
        if (*frame).f_trace_lines != 0 {
            outcome = Hook::Trace.call_trace(frame, PyTrace_LINE, Py_None());
        }
    }
    if outcome.is_ok() && (*frame).f_trace_opcodes != 0 {
        outcome = Hook::Trace.call_trace(frame, PyTrace_OPCODE, Py_None());
    }
    (*window).last_traced = (*frame).f_lasti;
    outcome
}

#[inline(always)]
pub(super) unsafe fn is_profiled() -> bool {
    let thread = PyThreadState_GET();
    (*thread).use_tracing != 0 && (*thread).c_profilefunc.is_some()
}

/// Makes a call of the built-in `func` between the profiler's `c_call` and `c_return` events.
#[cold]
pub(super) unsafe fn profile_c_call(func: *mut PyObject, call: impl FnOnce() -> *mut PyObject) -> *mut PyObject {
    c_result(|| {
        Hook::Profile.call_trace(PyEval_GetFrame(), PyTrace_C_CALL, func)?;
        let result = call().owned();
        let what = if result.is_ok() { PyTrace_C_RETURN } else { PyTrace_C_EXCEPTION };
        Hook::Profile.call_trace_protected(PyEval_GetFrame(), what, func).and(result)
    })
}
