//! Resuming and suspending generators without leaving the dispatch loop.

use super::frames::{may_call_in_loop, pop_frame, push_frame};
use super::generic::{miss, next_after_call, push_call_result, raise_at, run_generically};
use super::iteration::{end_loop, step_of_any};
use super::*;

/// Makes a suspended generator's frame the running one, and says where it goes on. Steals `sent` if it does.
#[inline(always)]
unsafe fn enter(
    site: Ip,
    frame: Frame,
    generator: *mut PyGenObject,
    sent: *mut PyObject,
    finish: Finish,
) -> Option<(Ip, Frame)> {
    let (thread, callee) = (PyThreadState_GET(), suspended_frame(generator)?);
    let has_started = (*callee).f_lasti != -1;
    require((*generator).gi_running == 0 && (has_started || sent == Py_None()) && may_call_in_loop(thread, 1))?;
    let top = (*callee).f_stacktop;
    let start = entry_point(callee, top.add(has_started.into()), ((*callee).f_lasti + 2) as usize)?;
    if has_started {
        *top = sent;
    } else {
        (*sent).ob_refcnt -= 1;
    }
    publish_position(site, frame);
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

#[inline(never)]
unsafe extern "C" fn end_generator(generator: *mut PyObject, result: *mut PyObject) {
    finish_generator(generator.cast(), result.is_null());
}

pub(super) unsafe extern "C" fn step_of_generator(ip: Ip, frame: Frame) -> Step {
    let generator = *stack(ip, frame, 1);
    if !PyGen_CheckExact(generator) {
        return miss(ip, frame);
    }
    let Some((start, callee)) = enter(ip, frame, generator.cast(), Py_None(), finish_step) else {
        return step_of_any(ip, frame);
    };
    if (*start).opcode == op::POP_TOP {
        return next(start.add(1), callee);
    }
    Py_INCREF(Py_None());
    next(start, callee)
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
    end_generator(*stack(site, frame, 1), result);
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
    suspend(frame, stack(ip, frame, 1), *stack(ip, frame, 1))
}

pub(super) unsafe extern "C" fn yield_from(ip: Ip, frame: Frame) -> Step {
    let (delegate, sent) = (*stack(ip, frame, 2), *stack(ip, frame, 1));
    match is_generator_or_coroutine(delegate)
        .then(|| enter(ip, frame, delegate.cast(), sent, finish_delegation))
        .flatten()
    {
        Some((start, callee)) => next(start, callee),
        None => run_generically(ip, frame),
    }
}

unsafe extern "C" fn finish_delegation(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    let (frame, yielded) = leave(callee, result);
    if !yielded {
        return finish_last_delegation(site, frame, result);
    }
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
    end_generator(delegate, result);
    if result.is_null() {
        return raise_at(site, frame, stack(site, frame, 1));
    }
    Py_DECREF(delegate);
    push_call_result(site, frame, result)
}

/// A coroutine that has not started is its own awaitable, and nobody is awaiting it.
pub(super) unsafe extern "C" fn await_new_coroutine(ip: Ip, frame: Frame) -> Step {
    let awaitable = *stack(ip, frame, 1);
    let is_new =
        PyCoro_CheckExact(awaitable) && suspended_frame(awaitable.cast()).is_some_and(|its| (*its).f_lasti == -1);
    if is_new { next(ip.add(1), frame) } else { run_generically(ip, frame) }
}

/// Runs a generator's frame for native code, by the shortest way; `None` if it has to go the long one.
#[inline(always)]
pub unsafe fn resume_directly(thread: *mut PyThreadState, frame: Frame) -> Option<*mut PyObject> {
    require(may_call_in_loop(thread, 1) && !native_stack_may_be_low())?;
    let mut start = entry_point(frame, (*frame).f_stacktop, ((*frame).f_lasti + 2) as usize)?;
    if (*start).opcode == op::POP_TOP && *stack(start, frame, 1) == Py_None() {
        (*Py_None()).ob_refcnt -= 1;
        start = start.add(1);
    }
    push_frame(thread, frame, null_mut(), return_to_native);
    Some(next(start, frame).run())
}

/// A generator is its own iterator.
pub(super) unsafe extern "C" fn delegate_to_generator(ip: Ip, frame: Frame) -> Step {
    if PyGen_CheckExact(*stack(ip, frame, 1)) { next(ip.add(1), frame) } else { run_generically(ip, frame) }
}
