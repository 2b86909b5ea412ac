//! Entering and leaving Python functions without leaving the dispatch loop.
//!
//! The frames are real ones, and every count is what CPython's would be: the caller's stack keeps the arguments
//! until the callee has returned.

use super::generic::{push_call_result, run_generically};
use super::operands::*;
use super::*;

/// Whether `levels` more calls may be made without going through `PyEval_EvalFrameEx`.
#[inline(always)]
pub(super) unsafe fn may_call_in_loop(thread: *mut PyThreadState, levels: c_int) -> bool {
    likely(!Attention::any())
        && likely((*thread).recursion_depth + levels <= _Py_CheckRecursionLimit)
        && likely((*(*thread).interp).eval_frame == Some(_PyEval_EvalFrameDefault))
}

/// Makes `callee` the running frame.
#[inline(always)]
pub(super) unsafe fn push_frame(thread: *mut PyThreadState, callee: Frame, site: Ip, finish: Finish) {
    let link = &raw mut (*frame_private(callee)).link;
    ((*link).site, (*link).finish) = (site, finish);
    (*callee).f_stacktop = null_mut();
    (*callee).f_executing = 1;
    (*thread).recursion_depth += 1;
    (*thread).frame = callee;
}

/// Makes the frame that ran `callee` the running one again.
#[inline(always)]
pub(super) unsafe fn pop_frame(callee: Frame) {
    Py_LeaveRecursiveCall();
    (*callee).f_executing = 0;
    (*PyThreadState_GET()).frame = (*callee).f_back;
}

/// A zombie frame with the `count` arguments at `args` in it, if the function is translated and needs nothing more.
#[inline(always)]
pub(super) unsafe fn direct_frame(
    caller: Frame,
    function: *mut PyFunctionObject,
    args: Slot,
    count: usize,
) -> Option<Frame> {
    require((*code_private((*function).func_code.cast())).direct_call_slots == count as u32 + 1)?;
    filled_zombie(caller, function, args, count)
}

/// [`direct_frame`], but also if defaults make up the rest of the arguments, and for a generator's code.
#[inline(always)]
pub(super) unsafe fn simple_frame(
    caller: Frame,
    function: *mut PyFunctionObject,
    args: Slot,
    count: usize,
) -> Option<Frame> {
    let (slots, defaults) =
        ((*code_private((*function).func_code.cast())).simple_call_slots, (*function).func_defaults);
    let missing = (slots as usize).checked_sub(count + 1)?;
    require(missing == 0 || !defaults.is_null() && missing <= Py_SIZE(defaults) as usize)?;
    let callee = filled_zombie(caller, function, args, count)?;
    if missing > 0 {
        copy_references(
            _PyTuple_ITEMS(defaults).offset(Py_SIZE(defaults)).sub(missing),
            frame_fast_locals(callee).add(count),
            missing,
        );
    }
    (*callee).f_stacktop = (*callee).f_valuestack;
    (*callee).f_lasti = -1;
    (*callee).f_executing = 0;
    Some(callee)
}

#[inline(always)]
unsafe fn filled_zombie(caller: Frame, function: *mut PyFunctionObject, args: Slot, count: usize) -> Option<Frame> {
    let (code, globals) = ((*function).func_code.cast::<PyCodeObject>(), (*function).func_globals);
    std::hint::assert_unchecked(!caller.is_null());
    let builtins = known_builtins(caller, code, globals)?;
    let callee = take_zombie_frame(code)?;
    start_frame(callee, caller, code, globals, builtins);
    copy_references(args, frame_fast_locals(callee), count);
    if let Ok(closure) = (*function).func_closure.check() {
        std::hint::cold_path();
        let free = frame_fast_locals(callee).add((*code).co_nlocals as usize);
        copy_references(_PyTuple_ITEMS(closure), free, (*callee).f_valuestack.offset_from_unsigned(free));
    }
    Some(callee)
}

/// Releases what the instruction at `site` took from the stack, top first.
#[inline(always)]
pub(super) unsafe fn release_operands(site: Ip, frame: Frame) {
    release_down_to_result(site, frame, stack(site, frame, 0));
}

#[inline(always)]
unsafe fn release_down_to_result(site: Ip, frame: Frame, mut top: Slot) {
    let bottom = stack(site.add(1), frame, 1);
    loop {
        top = top.sub(1);
        Py_DECREF(*top);
        if top == bottom {
            break;
        }
    }
}

/// Nobody has kept the frame or hung anything on it, and its code has room for another zombie.
#[inline(always)]
unsafe fn can_become_zombie(callee: Frame) -> bool {
    Py_REFCNT(callee) == 1
        && (*callee).f_locals.addr() | (*callee).f_trace.addr() == 0
        && (*code_private((*callee).f_code)).zombies < MOST_ZOMBIES
}

/// Disposes of a callee's frame, and returns the caller's.
#[inline(always)]
pub(super) unsafe fn retire(callee: Frame) -> Frame {
    let caller = (*callee).f_back;
    if !can_become_zombie(callee) {
        release_frame_slowly(callee);
        return caller;
    }
    for variable in frame_variables(callee) {
        if let Ok(value) = variable.replace(null_mut()).check() {
            (*value).ob_refcnt -= 1;
            if (*value).ob_refcnt == 0 {
                deallocate_one_level_down(value);
            }
        }
    }
    let code = (*callee).f_code;
    (*caller).ob_base.ob_base.ob_refcnt -= 1;
    Py_DECREF((*callee).f_builtins);
    Py_DECREF((*callee).f_globals);
    keep_zombie_frame(code, callee);
    Py_DECREF(code);
    caller
}

#[inline(never)]
unsafe extern "C" fn release_frame_slowly(callee: Frame) {
    release_call_frame(callee);
}

/// Finalizers of the locals run as deep as the call did.
#[inline(always)]
unsafe fn deallocate_one_level_down(dead: *mut PyObject) {
    (*PyThreadState_GET()).recursion_depth += 1;
    (*Py_TYPE(dead)).tp_dealloc.unwrap_unchecked()(dead);
    (*PyThreadState_GET()).recursion_depth -= 1;
}

/// The [`Finish`] of an ordinary call, which holds its function.
#[inline(never)]
pub(super) unsafe extern "C" fn finish_call(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    let function = (*frame_private(callee)).link.held[0];
    let frame = retire(callee);
    Py_DECREF(function);
    release_operands(site, frame);
    push_call_result(site, frame, result)
}

/// For a `return` with nothing else on the stack.
pub(super) unsafe extern "C" fn return_value<S: Source>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(S::LOADS);
    let operand = Operand::<S>::of(site, frame);
    if operand.boxed().is_none() || (*frame).f_iblock != 0 {
        return if S::LOADS == 0 { return_from_loops(ip, frame) } else { S::unfused(ip, frame) };
    }
    let (result, link) = (operand.into_owned(), &raw const (*frame_private(frame)).link);
    if likely((*link).finish == finish_call as Finish && can_become_zombie(frame)) {
        return return_to_plain_call((*link).site, frame, result);
    }
    publish_position(site, frame);
    pop_frame(frame);
    (*link).finish(frame, result)
}

/// [`finish_call`] as far as it can go without freeing anything, and so without saving a register.
#[inline(always)]
unsafe fn return_to_plain_call(site: Ip, callee: Frame, result: *mut PyObject) -> Step {
    pop_frame(callee);
    for variable in frame_variables(callee) {
        if likely(!(*variable).is_null()) && !release_shared(*variable) {
            return finish_call(site, callee, result);
        }
        *variable = null_mut();
    }
    let (frame, code, function) = ((*callee).f_back, (*callee).f_code, (*frame_private(callee)).link.held[0]);
    if Py_REFCNT(code) == 1 || Py_REFCNT((*callee).f_builtins) <= 2 || !release_shared(function) {
        return finish_call(site, callee, result);
    }
    // The function still has its globals, and the caller's frame is running.
    for held in [code.cast(), (*callee).f_builtins, (*callee).f_globals, frame.cast()] {
        (*held).ob_refcnt -= 1;
    }
    keep_zombie_frame(code, callee);

    let (bottom, mut top) = (stack(site.add(1), frame, 1), stack(site, frame, 0));
    loop {
        if !release_shared(*top.sub(1)) {
            return finish_releasing(site, frame, result, top);
        }
        top = top.sub(1);
        if top == bottom {
            break;
        }
    }
    // Had anything asked for attention, the callee would have left this tier.
    *bottom = result;
    next(site.add(1), frame)
}

#[inline(never)]
unsafe extern "C" fn finish_releasing(site: Ip, frame: Frame, result: *mut PyObject, top: Slot) -> Step {
    release_down_to_result(site, frame, top);
    push_call_result(site, frame, result)
}

#[inline(never)]
pub(super) unsafe extern "C" fn return_from_loops(ip: Ip, frame: Frame) -> Step {
    let mut blocks = (*frame).f_blockstack.iter().take((*frame).f_iblock as usize);
    if blocks.any(|block| !matches!(block.b_type, kind if kind == c_int::from(op::SETUP_LOOP) || kind == c_int::from(op::SETUP_EXCEPT))) {
        return run_generically(ip, frame);
    }
    publish_position(ip, frame);
    (*frame).f_iblock = 0;
    let mut place = stack(ip, frame, 1);
    let result = *place;
    while place > (*frame).f_valuestack {
        place = place.sub(1);
        Py_XDECREF(*place);
    }
    pop_frame(frame);
    (*frame_private(frame)).link.finish(frame, result)
}

/// A call from native code, by the shortest way; `None` if it has to go the long one.
#[inline(always)]
pub unsafe fn call_directly(
    function: *mut PyFunctionObject,
    args: *const *mut PyObject,
    count: Py_ssize_t,
) -> Option<*mut PyObject> {
    let thread = PyThreadState_GET();
    let caller = (*thread).frame.check().ok()?;
    require(may_call_in_loop(thread, 1) && !native_stack_may_be_low())?;
    let callee = direct_frame(caller, function, args.cast_mut(), count as usize)?;
    push_frame(thread, callee, null_mut(), return_to_native);
    let result = next(instructions_of((*callee).f_code), callee).run();
    retire(callee);
    Some(result)
}
