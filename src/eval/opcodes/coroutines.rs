//! Opcodes for `yield`, `await` and `async for`.

use super::*;
use crate::eval::tracing::call_exc_trace;

pub(super) unsafe fn YIELD_VALUE(vm: &mut Machine, _: u32) -> Effect {
    if (*vm.code()).co_flags.contains(CodeFlags::ASYNC_GENERATOR) {
        let wrapped = _PyAsyncGenValueWrapperNew(*vm.pop());
        vm.push_result(wrapped)?;
    }
    Ok(Flow::Yield)
}

/// Sends a value into the iterator under it. Until that finishes, this instruction yields and runs again.
pub(super) unsafe fn YIELD_FROM(vm: &mut Machine, _: u32) -> Effect {
    let (value, receiver) = (vm.pop(), vm.peek(1));
    let yielded = match (*Py_TYPE(receiver)).tp_iternext {
        _ if is_generator_or_coroutine(receiver) => _PyGen_Send(receiver.cast(), *value),
        Some(next) if *value == Py_None() => next(receiver),
        _ => call_function_obj_args(*getattr(receiver, id!("send"))?, &[*value]),
    };
    drop(value);
    if !yielded.is_null() {
        (*vm.frame).f_lasti -= 2;
        return vm.push_result(yielded).and(Ok(Flow::Yield));
    }
    if PyErr_ExceptionMatches(PyExc_StopIteration) != 0 {
        call_exc_trace(vm.frame);
    }
    Py_SETREF(vm.sp.sub(1), stop_iteration_value()?.into_raw());
    NEXT
}

pub(super) unsafe fn GET_YIELD_FROM_ITER(vm: &mut Machine, _: u32) -> Effect {
    if !is_generator_or_coroutine(vm.peek(1)) {
        return operators::GET_ITER(vm, 0);
    }
    if PyCoro_CheckExact(vm.peek(1))
        && !(*vm.code()).co_flags.intersects(CodeFlags::COROUTINE | CodeFlags::ITERABLE_COROUTINE)
    {
        return raise!(PyExc_TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator");
    }
    NEXT
}

pub(super) unsafe fn GET_AWAITABLE(vm: &mut Machine, _: u32) -> Effect {
    let awaitable = vm.pop();
    let iterator =
        _PyCoro_GetAwaitableIter(*awaitable).owned().map_err(|_| format_awaitable_error(vm.frame, *awaitable))?;
    if PyCoro_CheckExact(*iterator) && _PyGen_yf(iterator.cast()).owned().is_ok() {
        return raise!(PyExc_RuntimeError, "coroutine is being awaited already");
    }
    vm.push_result(iterator.into_raw())
}

/// Says so if the object came from a method of `async with`.
#[cold]
unsafe fn format_awaitable_error(frame: *mut PyFrameObject, object: *mut PyObject) -> Raised {
    let method = match bytes_slice((*(*frame).f_code).co_code).get(((*frame).f_lasti - 2) as usize) {
        _ if type_slot!(Py_TYPE(object), tp_as_async.am_await).is_some() => return Raised,
        Some(&op::BEFORE_ASYNC_WITH) => "__aenter__",
        Some(&op::WITH_CLEANUP_START) => "__aexit__",
        _ => return Raised,
    };
    let name = type_name(object);
    raise!(
        PyExc_TypeError,
        "'async with' received an object from {method} that does not implement __await__: {name:.100}"
    )
}

pub(super) unsafe fn GET_AITER(vm: &mut Machine, _: u32) -> Effect {
    let iterable = vm.pop();
    let Some(aiter) = type_slot!(Py_TYPE(*iterable), tp_as_async.am_aiter) else {
        return raise!(
            PyExc_TypeError,
            "'async for' requires an object with __aiter__ method, got {:.100}",
            type_name(*iterable)
        );
    };
    let iterator = aiter(*iterable).owned()?;
    if type_slot!(Py_TYPE(*iterator), tp_as_async.am_anext).is_none() {
        let name = type_name(*iterator);
        return raise!(
            PyExc_TypeError,
            "'async for' received an object from __aiter__ that does not implement __anext__: {name:.100}"
        );
    }
    vm.push_result(iterator.into_raw())
}

pub(super) unsafe fn GET_ANEXT(vm: &mut Machine, _: u32) -> Effect {
    let iterator = vm.peek(1);
    let Some(anext) = type_slot!(Py_TYPE(iterator), tp_as_async.am_anext) else {
        return raise!(
            PyExc_TypeError,
            "'async for' requires an iterator with __anext__ method, got {:.100}",
            type_name(iterator)
        );
    };
    let next = anext(iterator).owned()?;
    let invalid =
        || raise!(PyExc_TypeError, "'async for' received an invalid object from __anext__: {:.100}", type_name(*next));
    vm.push(_PyCoro_GetAwaitableIter(*next).owned().map_err(|_| raise_from_current(invalid))?);
    NEXT
}
