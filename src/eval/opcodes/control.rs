//! Opcodes for jumps, loops, exceptions and `with`.

use super::operators::truth_of;
use super::*;
use crate::eval::tracing::call_exc_trace;
use crate::eval::unwind::{WHY_BREAK, WHY_CONTINUE, WHY_RETURN, WHY_SILENCED};

#[inline(always)]
fn jump_if(condition: bool, target: u32) -> Effect {
    if condition { Ok(Flow::Jump(target)) } else { NEXT }
}

#[inline(always)]
pub(super) unsafe fn JUMP_ABSOLUTE(_: &mut Machine, target: u32) -> Effect {
    Ok(Flow::Jump(target))
}

pub(super) use JUMP_ABSOLUTE as JUMP_FORWARD;

#[inline(always)]
pub(super) unsafe fn POP_JUMP_IF_FALSE(vm: &mut Machine, target: u32) -> Effect {
    jump_if(!truth_of(*vm.pop())?, target)
}

#[inline(always)]
pub(super) unsafe fn POP_JUMP_IF_TRUE(vm: &mut Machine, target: u32) -> Effect {
    jump_if(truth_of(*vm.pop())?, target)
}

#[inline(always)]
pub(super) unsafe fn JUMP_IF_FALSE_OR_POP(vm: &mut Machine, target: u32) -> Effect {
    if truth_of(vm.peek(1))? { stack::POP_TOP(vm, 0) } else { Ok(Flow::Jump(target)) }
}

#[inline(always)]
pub(super) unsafe fn JUMP_IF_TRUE_OR_POP(vm: &mut Machine, target: u32) -> Effect {
    if truth_of(vm.peek(1))? { Ok(Flow::Jump(target)) } else { stack::POP_TOP(vm, 0) }
}

pub(super) unsafe fn FOR_ITER(vm: &mut Machine, end: u32) -> Effect {
    let iterator = vm.peek(1);
    let item = (*Py_TYPE(iterator)).tp_iternext.unwrap_unchecked()(iterator);
    if !item.is_null() {
        return vm.push_result(item);
    }
    if error_occurred() {
        if PyErr_ExceptionMatches(PyExc_StopIteration) == 0 {
            return Err(Raised);
        }
        call_exc_trace(vm.frame);
        PyErr_Clear();
    }
    drop(vm.pop());
    Ok(Flow::Jump(end))
}

#[inline(always)]
pub(super) unsafe fn RETURN_VALUE(_: &mut Machine, _: u32) -> Effect {
    Ok(Flow::Return)
}

#[inline(always)]
pub(super) unsafe fn BREAK_LOOP(_: &mut Machine, _: u32) -> Effect {
    Ok(Flow::Break)
}

pub(super) unsafe fn CONTINUE_LOOP(_: &mut Machine, target: u32) -> Effect {
    Ok(Flow::Continue(target))
}

macro_rules! block_openers {
    ($($name:ident),*) => {$(
        pub(super) unsafe fn $name(vm: &mut Machine, handler: u32) -> Effect {
            vm.push_block(op::$name.into(), handler as c_int);
            NEXT
        }
    )*};
}
block_openers!(SETUP_LOOP, SETUP_EXCEPT, SETUP_FINALLY);

pub(super) unsafe fn POP_BLOCK(vm: &mut Machine, _: u32) -> Effect {
    vm.pop_to_level((*PyFrame_BlockPop(vm.frame)).b_level);
    NEXT
}

pub(super) unsafe fn POP_EXCEPT(vm: &mut Machine, _: u32) -> Effect {
    let block = *PyFrame_BlockPop(vm.frame);
    if block.b_type != op::EXCEPT_HANDLER {
        return raise!(PyExc_SystemError, "popped block is not an except handler");
    }
    vm.leave_except_handler(block);
    NEXT
}

/// Takes up whatever the `finally` body interrupted.
pub(super) unsafe fn END_FINALLY(vm: &mut Machine, _: u32) -> Effect {
    let status = vm.pop();
    if *status == Py_None() {
        return NEXT;
    }
    if PyExceptionClass_Check(*status) {
        PyErr_Restore(status.into_raw(), vm.pop_raw(), vm.pop_raw());
        return Ok(Flow::Reraise);
    }
    match reason_of(*status) {
        Some(WHY_RETURN) => Ok(Flow::Return),
        Some(WHY_BREAK) => Ok(Flow::Break),
        Some(WHY_CONTINUE) => Ok(Flow::Continue(PyLong_AsLong(*vm.pop()).or_raised()? as u32)),
        Some(WHY_SILENCED) => POP_EXCEPT(vm, 0),
        _ => raise!(PyExc_SystemError, "'finally' pops bad exception"),
    }
}

unsafe fn reason_of(status: *mut PyObject) -> Option<i64> {
    if PyLong_Check(status) { medium_value(status) } else { None }
}

pub(super) unsafe fn RAISE_VARARGS(vm: &mut Machine, count: u32) -> Effect {
    if count > 2 {
        return raise!(PyExc_SystemError, "bad RAISE_VARARGS oparg");
    }
    let (cause, exception) = ((count == 2).then(|| vm.pop()), (count >= 1).then(|| vm.pop()));
    exception.map_or_else(|| reraise(), |exception| do_raise(exception, cause))
}

unsafe fn reraise() -> Effect {
    let handled = *_PyErr_GetTopmostException(PyThreadState_GET());
    if handled.exc_type.is_null() || handled.exc_type == Py_None() {
        return raise!(PyExc_RuntimeError, "No active exception to reraise");
    }
    PyErr_Restore(Py_NewRef(handled.exc_type), Py_XNewRef(handled.exc_value), Py_XNewRef(handled.exc_traceback));
    Ok(Flow::Reraise)
}

/// The instance that `raise` means by a class or an instance; `None` for anything else.
unsafe fn exception_instance(given: &Owned) -> PyResult<Option<Owned>> {
    if !PyExceptionClass_Check(**given) {
        return Ok(PyExceptionInstance_Check(**given).then(|| given.clone()));
    }
    let instance = call(**given, &[])?;
    if !PyExceptionInstance_Check(*instance) {
        let (class, made) = (Repr(**given), Repr(Py_TYPE(*instance).cast()));
        return raise!(
            PyExc_TypeError,
            "calling {class} should have returned an instance of BaseException, not {made}"
        );
    }
    Ok(Some(instance))
}

unsafe fn do_raise(exception: Owned, cause: Option<Owned>) -> Effect {
    let Some(instance) = exception_instance(&exception)? else {
        return raise!(PyExc_TypeError, "exceptions must derive from BaseException");
    };
    if let Some(cause) = cause {
        let cause_instance = exception_instance(&cause)?;
        if cause_instance.is_none() && *cause != Py_None() {
            return raise!(PyExc_TypeError, "exception causes must derive from BaseException");
        }
        PyException_SetCause(*instance, cause_instance.into_raw());
    }
    PyErr_SetObject(if PyType_Check(*exception) { *exception } else { Py_TYPE(*instance).cast() }, *instance);
    Err(Raised)
}

unsafe fn special_lookup(object: *mut PyObject, name: *mut PyObject) -> PyResult {
    lookup_special(object, name)?.ok_or_else(|| raise!(PyExc_AttributeError, "{}", Chars(name)))
}

pub(super) unsafe fn SETUP_WITH(vm: &mut Machine, handler: u32) -> Effect {
    let enter = special_lookup(vm.peek(1), id!("__enter__"))?;
    let exit = special_lookup(vm.peek(1), id!("__exit__"))?;
    Py_SETREF(vm.sp.sub(1), exit.into_raw());
    let entered = call_function_obj_args(*enter, &[]).check()?;
    SETUP_FINALLY(vm, handler)?;
    vm.push_result(entered)
}

pub(super) unsafe fn BEFORE_ASYNC_WITH(vm: &mut Machine, _: u32) -> Effect {
    let manager = vm.pop();
    vm.push(special_lookup(*manager, id!("__aexit__"))?);
    let enter = special_lookup(*manager, id!("__aenter__"))?;
    drop(manager);
    vm.push_result(call_function_obj_args(*enter, &[]))
}

/// The block opens under the awaited result of `__aenter__`.
pub(super) unsafe fn SETUP_ASYNC_WITH(vm: &mut Machine, handler: u32) -> Effect {
    let entered = vm.pop_raw();
    SETUP_FINALLY(vm, handler)?;
    vm.push_result(entered)
}

/// Takes `__exit__` from under whatever started the `finally` body, and calls it. Pushes the exception's class, or
/// `None`, and the result.
pub(super) unsafe fn WITH_CLEANUP_START(vm: &mut Machine, _: u32) -> Effect {
    let (status, mut exception) = (vm.peek(1), [Py_None(); 3]);
    let exit = if status == Py_None() || PyLong_Check(status) {
        let has_detail = matches!(reason_of(status), Some(WHY_RETURN | WHY_CONTINUE));
        vm.top_values(2 + u32::from(has_detail)).rotate_left(1);
        vm.pop()
    } else {
        exception = [status, vm.peek(2), vm.peek(3)];
        // The saved exception moves down into the gap, and its block with it. The hole left is popped as NULL.
        let below = &mut vm.top_values(7)[..4];
        below.rotate_left(1);
        (*vm.frame).f_blockstack[(*vm.frame).f_iblock as usize - 1].b_level -= 1;
        Owned::steal(std::mem::take(&mut below[3]))
    };
    let result = call(*exit, &exception);
    drop(exit);
    let result = result?;
    vm.push_raw(Py_NewRef(exception[0]));
    vm.push_result(result.into_raw())
}

pub(super) unsafe fn WITH_CLEANUP_FINISH(vm: &mut Machine, _: u32) -> Effect {
    let (result, class) = (vm.pop(), vm.pop());
    if *class != Py_None() && truth_of(*result)? {
        vm.push_reason(WHY_SILENCED, None);
    }
    NEXT
}
