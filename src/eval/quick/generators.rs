//! Resuming and suspending generators without leaving the dispatch loop.

use super::frames::{may_call_in_loop, pop_frame, push_frame};
use super::generic::{next_after_call, push_call_result, raise_at, run_generically};
use super::iteration::{end_loop, step_of_any, step_of_unexpected};
use super::*;

/// Makes a suspended generator's frame the running one, and says where it goes on. `sent` is borrowed.
#[inline(always)]
unsafe fn enter(generator: *mut PyGenObject, sent: *mut PyObject, site: Ip, finish: Finish) -> Option<(Ip, Frame)> {
    let (thread, callee) = (PyThreadState_GET(), suspended_frame(generator)?);
    require((*generator).gi_running == 0 && may_call_in_loop(thread, 1))?;
    let (top, last_yield) = ((*callee).f_stacktop, (*frame_private(callee)).link.last_yield);
    let start = if (*callee).f_lasti == -1 {
        require(sent == Py_None() && top == (*callee).f_valuestack)?;
        instructions_of((*callee).f_code).check().ok()?
    } else {
        let is_there = |ip: Ip| c_int::from((*ip).lasti) == (*callee).f_lasti && stack(ip, callee, 1) == top;
        let start = match last_yield.check() {
            Ok(ip) if is_there(ip) => ip.add(1),
            _ => entry_point(callee, top.add(1), ((*callee).f_lasti + 2) as usize)?,
        };
        if (*start).opcode == op::POP_TOP && sent == Py_None() {
            start.add(1)
        } else {
            *top = Py_NewRef(sent);
            start
        }
    };
    activate_generator(thread, generator, callee);
    push_frame(thread, callee, site, finish);
    Some((start, callee))
}

/// Undoes [`enter`]. Returns the frame that resumed the generator, and whether the generator is only suspended.
#[inline(always)]
unsafe fn leave(callee: Frame, result: *mut PyObject) -> (Frame, bool) {
    let (frame, generator) = ((*callee).f_back, (*callee).f_gen.cast::<PyGenObject>());
    deactivate_generator(PyThreadState_GET(), generator, callee);
    (frame, !result.is_null() && !(*callee).f_stacktop.is_null())
}

pub(super) unsafe extern "C" fn step_of_generator(ip: Ip, frame: Frame) -> Step {
    let generator = *stack(ip, frame, 1);
    if !PyGen_CheckExact(generator) {
        return step_of_unexpected(ip, frame);
    }
    publish_position(ip, frame);
    match enter(generator.cast(), Py_None(), ip, finish_step) {
        Some((start, callee)) => next(start, callee),
        None => step_of_any(ip, frame),
    }
}

unsafe extern "C" fn finish_step(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    let (frame, yielded) = leave(callee, result);
    if !yielded {
        return finish_last_step(site, frame, result);
    }
    *stack(site, frame, 0) = result;
    next_after_call(site, frame)
}

#[inline(never)]
unsafe extern "C" fn finish_last_step(site: Ip, frame: Frame, result: *mut PyObject) -> Step {
    finish_generator((*stack(site, frame, 1)).cast(), result.is_null());
    Py_XDECREF(result);
    end_loop(site, frame)
}

/// Suspends the frame with the stack ending at `top`, and hands `value` to whoever resumed it.
#[inline(always)]
unsafe fn suspend(frame: Frame, top: Slot, value: *mut PyObject) -> Step {
    (*frame).f_stacktop = top;
    pop_frame(frame);
    (*frame_private(frame)).link.finish(frame, value)
}

pub(super) unsafe extern "C" fn yield_value(ip: Ip, frame: Frame) -> Step {
    if (*frame).f_gen.is_null() {
        return run_generically(ip, frame);
    }
    publish_position(ip, frame);
    (*frame_private(frame)).link.last_yield = ip;
    suspend(frame, stack(ip, frame, 1), *stack(ip, frame, 1))
}

pub(super) unsafe extern "C" fn yield_from(ip: Ip, frame: Frame) -> Step {
    let (delegate, sent) = (*stack(ip, frame, 2), *stack(ip, frame, 1));
    publish_position(ip, frame);
    if !is_generator_or_coroutine(delegate) {
        return yield_from_iterator(ip, frame);
    }
    match enter(delegate.cast(), sent, ip, finish_delegation) {
        Some((start, callee)) => {
            // The delegate has taken a reference of its own, unless the value is `None`.
            (*sent).ob_refcnt -= 1;
            next(start, callee)
        }
        None => run_generically(ip, frame),
    }
}

unsafe extern "C" fn finish_delegation(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    let (frame, yielded) = leave(callee, result);
    if !yielded {
        return finish_last_delegation(site, frame, result);
    }
    pass_on(site, frame, result)
}

#[inline(never)]
unsafe extern "C" fn yield_from_iterator(ip: Ip, frame: Frame) -> Step {
    let (delegate, sent) = (*stack(ip, frame, 2), *stack(ip, frame, 1));
    let Some(iternext) = (*Py_TYPE(delegate)).tp_iternext.filter(|_| sent == Py_None()) else {
        return run_generically(ip, frame);
    };
    let item = iternext(delegate);
    (*sent).ob_refcnt -= 1;
    if !item.is_null() {
        return pass_on(ip, frame, item);
    }
    let Ok(result) = returned_value().check() else { return raise_at(ip, frame, stack(ip, frame, 1)) };
    Py_DECREF(delegate);
    push_call_result(ip, frame, result)
}

#[inline(never)]
unsafe extern "C" fn returned_value() -> *mut PyObject {
    stop_iteration_value().into_c()
}

/// Yields what the delegate has, and steps back so that YIELD_FROM runs again.
#[inline(always)]
unsafe fn pass_on(site: Ip, frame: Frame, result: *mut PyObject) -> Step {
    (*frame).f_lasti -= 2;
    if Attention::any() || !THREADED {
        *stack(site, frame, 1) = result;
        return crate::eval::unwind::unwind(frame, stack(site, frame, 0), crate::eval::unwind::Flow::Yield);
    }
    suspend(frame, stack(site, frame, 1), result)
}

/// What the delegate returned needs no `StopIteration` to carry it.
#[inline(never)]
unsafe extern "C" fn finish_last_delegation(site: Ip, frame: Frame, result: *mut PyObject) -> Step {
    let delegate = *stack(site, frame, 2);
    finish_generator(delegate.cast(), result.is_null());
    if result.is_null() {
        return raise_at(site, frame, stack(site, frame, 1));
    }
    Py_DECREF(delegate);
    push_call_result(site, frame, result)
}

/// Whether `ip` prepares the delegate of an `await` or a `yield from` in the way that the compiler does.
pub(super) unsafe fn leads_to_delegation(ip: Ip) -> bool {
    let (load, site) = (*ip.add(1), ip.add(2));
    load.opcode == op::LOAD_CONST && load.cache.constant.object == Py_None() && (*site).opcode == op::YIELD_FROM
}

/// GET_AWAITABLE or GET_YIELD_FROM_ITER, and the two instructions that send `None`. A generator is its own iterator; a
/// coroutine that has not started is its own awaitable, and nobody is awaiting it.
pub(super) unsafe extern "C" fn begin_delegation<const AWAITS: bool>(ip: Ip, frame: Frame) -> Step {
    let (delegate, site) = (*stack(ip, frame, 1), ip.add(2));
    let is_new = || suspended_frame(delegate.cast()).is_some_and(|its| (*its).f_lasti == -1);
    if !if AWAITS { PyCoro_CheckExact(delegate) && is_new() } else { PyGen_CheckExact(delegate) } {
        return run_generically(ip, frame);
    }
    publish_position(site, frame);
    match enter(delegate.cast(), Py_None(), site, finish_delegation) {
        Some((start, callee)) => next(start, callee),
        None => next(ip.add(1), frame),
    }
}

/// `next(generator)` for native code, up to the leaving of the frame; `None` if it has to go the long way.
#[inline(always)]
pub unsafe fn step_directly(generator: *mut PyGenObject) -> Option<*mut PyObject> {
    require(!native_stack_may_be_low())?;
    let (start, callee) = enter(generator, Py_None(), null_mut(), return_to_native)?;
    Some(next(start, callee).run())
}

/// Runs a generator's frame for native code, by the shortest way; `None` if it has to go the long one.
#[inline(always)]
pub unsafe fn resume_directly(thread: *mut PyThreadState, frame: Frame) -> Option<*mut PyObject> {
    require(may_call_in_loop(thread, 1) && !native_stack_may_be_low())?;
    let start = entry_point(frame, (*frame).f_stacktop, ((*frame).f_lasti + 2) as usize)?;
    push_frame(thread, frame, null_mut(), return_to_native);
    Some(next(start, frame).run())
}
