//! Opcodes that only rearrange the value stack.

use super::*;

#[inline(always)]
pub(super) unsafe fn NOP(_: &mut Machine, _: u32) -> Effect {
    NEXT
}

/// Its argument is folded into the next instruction's when that is decoded.
pub(super) use NOP as EXTENDED_ARG;

#[inline(always)]
pub(super) unsafe fn POP_TOP(vm: &mut Machine, _: u32) -> Effect {
    drop(vm.pop());
    NEXT
}

#[inline(always)]
pub(super) unsafe fn ROT_TWO(vm: &mut Machine, _: u32) -> Effect {
    let (top, second) = (vm.pop(), vm.pop());
    vm.push(top);
    vm.push(second);
    NEXT
}

#[inline(always)]
pub(super) unsafe fn ROT_THREE(vm: &mut Machine, _: u32) -> Effect {
    let (top, second, third) = (vm.pop(), vm.pop(), vm.pop());
    vm.push(top);
    vm.push(third);
    vm.push(second);
    NEXT
}

#[inline(always)]
pub(super) unsafe fn DUP_TOP(vm: &mut Machine, _: u32) -> Effect {
    vm.push_raw(Py_NewRef(vm.peek(1)));
    NEXT
}

#[inline(always)]
pub(super) unsafe fn DUP_TOP_TWO(vm: &mut Machine, _: u32) -> Effect {
    vm.push_raw(Py_NewRef(vm.peek(2)));
    vm.push_raw(Py_NewRef(vm.peek(2)));
    NEXT
}

#[inline(always)]
pub(super) unsafe fn LOAD_CONST(vm: &mut Machine, index: u32) -> Effect {
    vm.push_raw(Py_NewRef(PyTuple_GET_ITEM((*vm.code()).co_consts, index as Py_ssize_t)));
    NEXT
}

pub(super) unsafe fn PRINT_EXPR(vm: &mut Machine, _: u32) -> Effect {
    let value = vm.pop();
    let Some(hook) = Owned::new_ref_or_none(PySys_GetObject(c"displayhook".as_ptr())) else {
        return raise!(PyExc_RuntimeError, "lost sys.displayhook");
    };
    call_function_obj_args(*hook, &[*value]).owned()?;
    NEXT
}

pub(super) unsafe fn unknown_opcode(vm: &mut Machine, _: u32) -> Effect {
    let opcode = bytes_slice((*vm.code()).co_code).get((*vm.frame).f_lasti as usize).unwrap_or(&0);
    eprintln!("XXX lineno: {}, opcode: {opcode}", PyFrame_GetLineNumber(vm.frame));
    raise!(PyExc_SystemError, "unknown opcode")
}
