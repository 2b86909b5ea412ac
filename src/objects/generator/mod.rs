//! Resuming, closing and throwing into generators, coroutines and async generators (Objects/genobject.c).

mod asynchronous;
mod types;

pub use asynchronous::*;
pub use types::*;

use crate::python::*;

/// How a generator is to go on.
#[derive(Clone, Copy, PartialEq)]
enum Resume {
    /// With a value, which is NULL for `next()`.
    Send(*mut PyObject),
    /// With the current exception.
    Throw,
    Close,
}

unsafe fn kind_of(generator: *mut PyGenObject) -> &'static str {
    match () {
        _ if PyCoro_CheckExact(generator) => "coroutine",
        _ if PyAsyncGen_CheckExact(generator) => "async generator",
        _ => "generator",
    }
}

/// The generator's frame, unless it is running or has finished.
#[inline(always)]
pub unsafe fn suspended_frame(generator: *mut PyGenObject) -> Option<*mut PyFrameObject> {
    let frame = (*generator).gi_frame;
    if frame.is_null() || (*frame).f_stacktop.is_null() {
        std::hint::cold_path();
        return None;
    }
    Some(frame)
}

/// Puts a suspended generator on the thread's stacks of frames and of handled exceptions.
#[inline(always)]
pub(crate) unsafe fn activate_generator(
    thread: *mut PyThreadState,
    generator: *mut PyGenObject,
    frame: *mut PyFrameObject,
) {
    (*frame).f_back = Py_XNewRef((*thread).frame);
    (*generator).gi_running = 1;
    (*generator).gi_exc_state.previous_item = (*thread).exc_info;
    (*thread).exc_info = &raw mut (*generator).gi_exc_state;
}

#[inline(always)]
pub(crate) unsafe fn deactivate_generator(
    thread: *mut PyThreadState,
    generator: *mut PyGenObject,
    frame: *mut PyFrameObject,
) {
    (*thread).exc_info = std::mem::take(&mut (*generator).gi_exc_state.previous_item);
    (*generator).gi_running = 0;
    // Whoever resumed the generator still holds that frame.
    if let Ok(back) = std::mem::take(&mut (*frame).f_back).check() {
        (*back).ob_base.ob_base.ob_refcnt -= 1;
    }
}

/// Lets go of the frame of a generator that has returned or, if `failed`, raised.
#[inline(always)]
pub(crate) unsafe fn finish_generator(generator: *mut PyGenObject, failed: bool) {
    if failed {
        disguise_stop(generator);
    }
    clear_handled_exception(generator);
    release_frame(generator);
}

#[cold]
#[inline(never)]
unsafe fn disguise_stop(generator: *mut PyGenObject) {
    // Either of these would pass for a normal end.
    let is_async = PyAsyncGen_CheckExact(generator);
    let stops = [(PyExc_StopIteration, "StopIteration"), (PyExc_StopAsyncIteration, "StopAsyncIteration")];
    if let Some((_, name)) = stops[..1 + usize::from(is_async)].iter().find(|stop| PyErr_ExceptionMatches(stop.0) != 0)
    {
        raise_from_current(|| raise!(PyExc_RuntimeError, "{} raised {name}", kind_of(generator)));
    }
}

#[inline(always)]
unsafe fn clear_handled_exception(generator: *mut PyGenObject) {
    let handled = &raw mut (*generator).gi_exc_state;
    Py_CLEAR(&raw mut (*handled).exc_type);
    Py_CLEAR(&raw mut (*handled).exc_value);
    Py_CLEAR(&raw mut (*handled).exc_traceback);
}

#[inline(always)]
unsafe fn release_frame(generator: *mut PyGenObject) {
    if let Ok(frame) = std::mem::take(&mut (*generator).gi_frame).check() {
        (*frame).f_gen = null_mut();
        Py_DECREF(frame);
    }
}

#[cold]
unsafe fn cannot_resume(generator: *mut PyGenObject, how: Resume) -> *mut PyObject {
    if (*generator).gi_running != 0 {
        return raise!(PyExc_ValueError, "{} already executing", kind_of(generator));
    }
    if PyCoro_CheckExact(generator) && how != Resume::Close {
        return raise!(PyExc_RuntimeError, "cannot reuse already awaited coroutine");
    }
    if matches!(how, Resume::Send(value) if !value.is_null()) {
        PyErr_SetNone(if PyAsyncGen_CheckExact(generator) { PyExc_StopAsyncIteration } else { PyExc_StopIteration });
    }
    null_mut()
}

#[inline(always)]
unsafe fn gen_send_ex(generator: *mut PyGenObject, how: Resume) -> *mut PyObject {
    let Some(frame) = suspended_frame(generator).filter(|_| (*generator).gi_running == 0) else {
        return cannot_resume(generator, how);
    };
    let value = match how {
        Resume::Send(value) if !value.is_null() => value,
        _ => Py_None(),
    };
    if (*frame).f_lasti != -1 {
        *(*frame).f_stacktop = Py_NewRef(value);
        (*frame).f_stacktop = (*frame).f_stacktop.add(1);
    } else if value != Py_None() {
        return raise!(PyExc_TypeError, "can't send non-None value to a just-started {}", kind_of(generator));
    }

    let thread = PyThreadState_GET();
    activate_generator(thread, generator, frame);
    let result = match how {
        Resume::Send(_) => quick::resume_directly(thread, frame).unwrap_or_else(|| PyEval_EvalFrameEx(frame, 0)),
        _ => PyEval_EvalFrameEx(frame, 1),
    };
    conclude_resumption(generator, how, result)
}

/// The generator's frame has been left with `result`.
#[inline(always)]
unsafe fn conclude_resumption(generator: *mut PyGenObject, how: Resume, result: *mut PyObject) -> *mut PyObject {
    let frame = (*generator).gi_frame;
    deactivate_generator(PyThreadState_GET(), generator, frame);
    if !result.is_null() && !(*frame).f_stacktop.is_null() {
        return result;
    }
    report_end(generator, how == Resume::Send(null_mut()), result)
}

#[inline(never)]
unsafe fn report_end(generator: *mut PyGenObject, is_iterated: bool, result: *mut PyObject) -> *mut PyObject {
    if !result.is_null() {
        if PyAsyncGen_CheckExact(generator) {
            PyErr_SetNone(PyExc_StopAsyncIteration);
        } else if result != Py_None() || !is_iterated || (*PyThreadState_GET()).c_tracefunc.is_some() {
            // A plain end of iteration needs no exception, unless a trace function is there to see it.
            _PyGen_SetStopIterationValue(result);
        }
        Py_DECREF(result);
    }
    finish_generator(generator, result.is_null());
    null_mut()
}

unsafe fn resume(generator: *mut PyGenObject, how: Resume) -> PyResult {
    gen_send_ex(generator, how).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGen_Send(generator: *mut PyGenObject, value: *mut PyObject) -> *mut PyObject {
    gen_send_ex(generator, Resume::Send(value))
}

unsafe extern "C" fn gen_iternext(generator: *mut PyObject) -> *mut PyObject {
    let (generator, how) = (generator.cast(), Resume::Send(null_mut()));
    match quick::step_directly(generator) {
        Some(result) => conclude_resumption(generator, how, result),
        None => resume(generator, how).into_c(),
    }
}

/// The iterator that a suspended `yield from` or `await` is waiting on; NULL, with no exception, if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGen_yf(generator: *mut PyGenObject) -> *mut PyObject {
    let Some(frame) = suspended_frame(generator).filter(|&frame| (*frame).f_lasti >= 0) else { return null_mut() };
    // YIELD_FROM steps back before it suspends, so that it runs again.
    let next = bytes_slice((*(*frame).f_code).co_code).get((*frame).f_lasti as usize + 2);
    if next == Some(&opcode::YIELD_FROM) { Py_NewRef(*(*frame).f_stacktop.sub(1)) } else { null_mut() }
}

#[inline(always)]
pub unsafe fn is_generator_or_coroutine(object: *mut PyObject) -> bool {
    PyGen_CheckExact(object) || PyCoro_CheckExact(object)
}

/// The generator counts as running while the iterator that it waits on does.
unsafe fn while_delegating<R>(generator: *mut PyGenObject, body: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
    check_native_stack(c"")?;
    (*generator).gi_running = 1;
    let result = body();
    (*generator).gi_running = 0;
    result
}

unsafe fn gen_close_iter(delegate: *mut PyObject) -> PyResult<()> {
    if is_generator_or_coroutine(delegate) {
        return gen_close(delegate.cast());
    }
    match lookup_attr(delegate, id!("close")) {
        Ok(Some(close)) => drop(call(*close, &[])?),
        Ok(None) => {}
        Err(Raised) => PyErr_WriteUnraisable(delegate),
    }
    Ok(())
}

/// The generator did as `GeneratorExit` asks.
unsafe fn has_stopped(stop: *mut PyObject) -> bool {
    PyErr_ExceptionMatches(stop) != 0 || PyErr_ExceptionMatches(PyExc_GeneratorExit) != 0
}

unsafe fn gen_close(generator: *mut PyGenObject) -> PyResult<()> {
    let delegate = Owned::steal_or_none(_PyGen_yf(generator));
    if delegate.is_none_or(|delegate| while_delegating(generator, || gen_close_iter(*delegate)).is_ok()) {
        PyErr_SetNone(PyExc_GeneratorExit);
    }
    if resume(generator, Resume::Close).is_ok() {
        return raise!(PyExc_RuntimeError, "{} ignored GeneratorExit", kind_of(generator));
    }
    if !has_stopped(PyExc_StopIteration) {
        return Err(Raised);
    }
    PyErr_Clear();
    Ok(())
}

/// The one to three arguments of `throw`; those that were left out are NULL.
type Thrown = [*mut PyObject; 3];

/// `close_delegate`: whether `GeneratorExit` closes the iterator being waited on, rather than being thrown into it.
unsafe fn _gen_throw(generator: *mut PyGenObject, close_delegate: bool, thrown: Thrown) -> PyResult {
    let Some(delegate) = Owned::steal_or_none(_PyGen_yf(generator)) else { return throw_here(generator, thrown) };
    if close_delegate && PyErr_GivenExceptionMatches(thrown[0], PyExc_GeneratorExit) != 0 {
        return match while_delegating(generator, move || gen_close_iter(*delegate)) {
            Ok(()) => throw_here(generator, thrown),
            Err(Raised) => resume(generator, Resume::Throw),
        };
    }
    let result = if is_generator_or_coroutine(*delegate) {
        while_delegating(generator, || _gen_throw(delegate.cast(), close_delegate, thrown))
    } else if let Some(throw) = lookup_attr(*delegate, id!("throw"))? {
        while_delegating(generator, || call(*throw, &thrown[..thrown.iter().take_while(|arg| !arg.is_null()).count()]))
    } else {
        drop(delegate);
        return throw_here(generator, thrown);
    };
    drop(delegate);
    if result.is_ok() {
        return result;
    }

    // The delegate is done: take it off the stack, and go on after the YIELD_FROM.
    let frame = suspended_frame(generator).ok_or(Raised)?;
    (*frame).f_stacktop = (*frame).f_stacktop.sub(1);
    (*frame).f_lasti += 2;
    Py_DECREF(*(*frame).f_stacktop);
    match stop_iteration_value() {
        Ok(value) => resume(generator, Resume::Send(*value)),
        Err(Raised) => resume(generator, Resume::Throw),
    }
}

unsafe fn throw_here(generator: *mut PyGenObject, [class, value, traceback]: Thrown) -> PyResult {
    let traceback = Owned::new_ref_or_none(traceback).filter(|traceback| **traceback != Py_None());
    if traceback.as_ref().is_some_and(|traceback| !PyTraceBack_Check(**traceback)) {
        return raise!(PyExc_TypeError, "throw() third argument must be a traceback object");
    }
    if PyExceptionClass_Check(class) {
        FetchedError { class: Some(Owned::new_ref(class)), value: Owned::new_ref_or_none(value), traceback }
            .normalized()
            .restore();
    } else if !PyExceptionInstance_Check(class) {
        let name = type_name(class);
        return raise!(
            PyExc_TypeError,
            "exceptions must be classes or instances deriving from BaseException, not {name}"
        );
    } else if !value.is_null() && value != Py_None() {
        return raise!(PyExc_TypeError, "instance exception may not have a separate value");
    } else {
        let traceback = traceback.map_or_else(|| PyException_GetTraceback(class), Owned::into_raw);
        PyErr_Restore(Py_NewRef(Py_TYPE(class)).cast(), Py_NewRef(class), traceback);
    }
    resume(generator, Resume::Throw)
}

unsafe fn gen_throw(
    generator: *mut PyGenObject,
    class: *mut PyObject,
    value: *mut PyObject,
    traceback: *mut PyObject,
) -> PyResult {
    _gen_throw(generator, true, [class, value, traceback])
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGen_SetStopIterationValue(value: *mut PyObject) -> c_int {
    // Left to normalization, a tuple would be spread into arguments, and an exception taken for the instance.
    if value.is_null() || !PyTuple_Check(value) && !PyExceptionInstance_Check(value) {
        PyErr_SetObject(PyExc_StopIteration, if value == Py_None() { null_mut() } else { value });
        return 0;
    }
    call(PyExc_StopIteration, &[value]).map(|stop| PyErr_SetObject(PyExc_StopIteration, *stop)).into_c()
}

/// What a finished iterator returned: the value of a pending `StopIteration`, or `None` if nothing is pending.
pub unsafe fn stop_iteration_value() -> PyResult {
    if PyErr_ExceptionMatches(PyExc_StopIteration) == 0 {
        return no_error().map(|()| Owned::none());
    }
    let mut stop = FetchedError::take();
    let is_instance = |stop: &FetchedError| PyObject_TypeCheck(stop.value.as_raw(), PyExc_StopIteration.cast());
    if stop.value.is_none()
        || !is_instance(&stop) && stop.class.as_raw() == PyExc_StopIteration && !PyTuple_Check(stop.value.as_raw())
    {
        return stop.value.into_py();
    }
    stop = stop.normalized();
    if !is_instance(&stop) {
        stop.restore();
        return Err(Raised);
    }
    (*stop.value.as_raw().cast::<PyStopIterationObject>()).value.into_py()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGen_FetchStopIterationValue(value: *mut *mut PyObject) -> c_int {
    stop_iteration_value().map(|found| *value = found.into_raw()).into_c()
}
