//! The ways into the evaluator (Python/ceval.c).

use super::arguments::{FunctionParts, bind_arguments};
use super::quick;
use super::tracing::trace_frame_entry;
use super::unwind::{Flow, leave_frame, unwind};
use crate::python::*;

/// Calling code with one of these flags makes an object that runs it later.
pub(super) const RESUMABLE: CodeFlags =
    CodeFlags::GENERATOR.union(CodeFlags::COROUTINE).union(CodeFlags::ASYNC_GENERATOR);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_EvalCode(
    code: *mut PyObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> *mut PyObject {
    PyEval_EvalCodeEx(code, globals, locals, null(), 0, null(), 0, null(), 0, null_mut(), null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_EvalCodeEx(
    code: *mut PyObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
    args: *const *mut PyObject,
    argcount: c_int,
    keyword_pairs: *const *mut PyObject,
    kwcount: c_int,
    defaults: *const *mut PyObject,
    defcount: c_int,
    kwdefaults: *mut PyObject,
    closure: *mut PyObject,
) -> *mut PyObject {
    let Keywords { names, values, count, .. } = Keywords::interleaved(keyword_pairs, kwcount as Py_ssize_t);
    let (argcount, defcount, unnamed) = (argcount as Py_ssize_t, defcount as Py_ssize_t, null_mut());
    _PyEval_EvalCodeWithName(
        code, globals, locals, args, argcount, names, values, count, 2, defaults, defcount, kwdefaults, closure,
        unnamed, unnamed,
    )
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_EvalCodeWithName(
    code: *mut PyObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
    args: *const *mut PyObject,
    argcount: Py_ssize_t,
    kwnames: *const *mut PyObject,
    kwargs: *const *mut PyObject,
    kwcount: Py_ssize_t,
    kwstep: c_int,
    defaults: *const *mut PyObject,
    defcount: Py_ssize_t,
    kwdefaults: *mut PyObject,
    closure: *mut PyObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyEval_EvalCodeWithName(
        code, globals, locals, args, argcount, kwnames, kwargs, kwcount, kwstep, defaults, defcount, kwdefaults,
        closure, name, qualname
    ));
    if globals.is_null() {
        return raise!(PyExc_SystemError, "PyEval_EvalCodeEx: NULL globals");
    }
    let keywords = Keywords { names: kwnames, values: kwargs, count: kwcount, step: kwstep as Py_ssize_t };
    let parts = FunctionParts { defaults: c_slice(defaults, defcount), keyword_defaults: kwdefaults, closure };
    let frame = _PyFrame_New_NoTrack(PyThreadState_GET(), code.cast(), globals, locals);
    let Ok(frame) = with_arguments(frame, c_slice(args, argcount), keywords, parts) else { return null_mut() };
    if (*(*frame).f_code).co_flags.intersects(RESUMABLE) {
        return make_generator(frame, name, qualname);
    }
    let result = PyEval_EvalFrameEx(frame, 0);
    release_call_frame(frame);
    result
}

/// Binds the arguments in a new untracked frame, which may be NULL, and releases it if they do not fit.
#[inline(always)]
pub(super) unsafe fn with_arguments(
    frame: *mut PyFrameObject,
    args: &[*mut PyObject],
    keywords: Keywords,
    parts: FunctionParts,
) -> PyResult<*mut PyFrameObject> {
    bind_arguments(frame.check()?, args, keywords, parts).inspect_err(|_| release_call_frame(frame))?;
    Ok(frame)
}

/// Steals an untracked frame that has not started.
#[inline(always)]
pub(super) unsafe fn make_generator(
    frame: *mut PyFrameObject,
    name: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    // It gets a caller each time it is resumed.
    Py_CLEAR(&raw mut (*frame).f_back);
    let flags = (*(*frame).f_code).co_flags;
    let is_coroutine = flags.contains(CodeFlags::COROUTINE);
    let generator = match () {
        _ if is_coroutine => PyCoro_New(frame, name, qualname),
        _ if flags.contains(CodeFlags::ASYNC_GENERATOR) => PyAsyncGen_New(frame, name, qualname),
        _ => PyGen_NewWithQualName(frame, name, qualname),
    };
    if generator.is_null() {
        return generator;
    }
    _PyObject_GC_TRACK(frame);
    if is_coroutine && !(*PyThreadState_GET()).coroutine_wrapper.is_null() {
        wrap_coroutine(Owned::steal(generator)).into_c()
    } else {
        generator
    }
}

/// Applies `sys.set_coroutine_wrapper`.
#[cold]
#[inline(never)]
unsafe fn wrap_coroutine(coroutine: Owned) -> PyResult {
    let thread = PyThreadState_GET();
    let wrapper = Owned::new_ref((*thread).coroutine_wrapper);
    if (*thread).in_coroutine_wrapper != 0 {
        let code = Owned::new_ref((*coroutine.cast::<PyGenObject>()).gi_code);
        call_method(*coroutine, id!("close"), &[])?;
        let (wrapper, code) = (Repr(*wrapper), Repr(*code));
        return raise!(
            PyExc_RuntimeError,
            "coroutine wrapper {wrapper:.200} attempted to recursively wrap {code:.200}"
        );
    }
    (*thread).in_coroutine_wrapper = 1;
    let wrapped = call(*wrapper, &[*coroutine]);
    (*thread).in_coroutine_wrapper = 0;
    wrapped
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_EvalFrame(frame: *mut PyFrameObject) -> *mut PyObject {
    PyEval_EvalFrameEx(frame, 0)
}

/// Runs a frame with the interpreter's evaluator, which a debugger may have replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_EvalFrameEx(frame: *mut PyFrameObject, throwflag: c_int) -> *mut PyObject {
    probe!(PyEval_EvalFrameEx(frame, throwflag));
    (*current_interpreter()).eval_frame.unwrap_unchecked()(frame, throwflag)
}

/// Runs a frame until it returns, yields or raises. With `throwflag` it starts by raising the current exception.
#[inline(never)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyEval_EvalFrameDefault(frame: *mut PyFrameObject, throwflag: c_int) -> *mut PyObject {
    probe!(_PyEval_EvalFrameDefault(frame, throwflag));
    if Py_EnterRecursiveCall(c"".as_ptr()) != 0 {
        return null_mut();
    }
    let thread = PyThreadState_GET();
    (*thread).frame = frame;
    (*frame_private(frame)).link.set_native();
    if (*thread).use_tracing != 0 && trace_frame_entry(thread, frame).is_err() {
        return leave_frame(frame, null_mut()).run();
    }
    let sp = std::mem::take(&mut (*frame).f_stacktop);
    (*frame).f_executing = 1;
    if throwflag != 0 {
        return unwind(frame, sp, Flow::Error).run();
    }
    quick::warm_up_and_resume(frame, sp, ((*frame).f_lasti + 2) as usize & !1).run()
}
