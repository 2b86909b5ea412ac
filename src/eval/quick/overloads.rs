//! Operators and subscripts that a class defines in Python, called without leaving the dispatch loop.

use super::arithmetic::Operator;
use super::attribute_plans::has_only_str_names;
use super::frames::*;
use super::generic::{miss, next_after_call, push_call_result, raise_at, run_generically};
use super::sites::{Specialization, plan};
use super::unboxed::{box_operands, is_unboxed};
use super::*;
use crate::eval::opcodes::release_binary_operands;

type Kind = u8;
const ARITHMETIC: Kind = 0;
const COMPARISON: Kind = 1;
const GET_ITEM: Kind = 2;
const SET_ITEM: Kind = 3;

/// `PyObject_RichCompare` counts as a level of recursion of its own.
const fn extra_depth(kind: Kind) -> c_int {
    (kind == COMPARISON) as c_int
}

unsafe extern "C" fn call_overload<const KIND: Kind>(ip: Ip, frame: Frame) -> Step {
    let (OverloadCache { version, right_type, function }, thread) = ((*ip).cache.overload, PyThreadState_GET());
    let left = *stack(ip, frame, 2);
    if is_unboxed(left) || (*Py_TYPE(left)).tp_version_tag != version {
        return miss(ip, frame);
    }
    if is_unboxed(*stack(ip, frame, 1)) && !box_operands(ip, frame) {
        return raise_at(ip, frame, stack(ip, frame, 0));
    }
    if KIND < GET_ITEM && Py_TYPE(*stack(ip, frame, 1)) != right_type {
        return miss(ip, frame);
    }
    let count = if KIND == SET_ITEM { 3 } else { 2 };
    let may_call = may_call_in_loop(thread, 1 + extra_depth(KIND));
    let Some(callee) = may_call.then(|| direct_frame(frame, function.cast(), stack(ip, frame, count), count)).flatten()
    else {
        return run_generically(ip, frame);
    };
    if KIND == SET_ITEM {
        // On the stack the value lies under the container and the key.
        let parameters = frame_fast_locals(callee);
        (*parameters, *parameters.add(1), *parameters.add(2)) = (left, *stack(ip, frame, 1), *stack(ip, frame, 3));
    }
    publish_position(ip, frame);
    (*frame_private(callee)).link.held[0] = Py_NewRef(function);
    (*thread).recursion_depth += extra_depth(KIND);
    push_frame(thread, callee, ip, finish_overload::<KIND>);
    next(instructions_of((*callee).f_code), callee)
}

unsafe extern "C" fn finish_overload<const KIND: Kind>(site: Ip, callee: Frame, mut result: *mut PyObject) -> Step {
    let function = (*frame_private(callee)).link.held[0];
    let frame = retire(callee);
    Py_DECREF(function);
    let (left, right) = (*stack(site, frame, 2), *stack(site, frame, 1));
    if KIND < GET_ITEM && result == Py_NotImplemented() {
        Py_DECREF(result);
        result = after_refusal(site, left, right);
    }
    if KIND == COMPARISON {
        Py_LeaveRecursiveCall();
    }
    if KIND == SET_ITEM {
        Py_XDECREF(result);
        Py_DECREF(*stack(site, frame, 3));
    }
    release_binary_operands((*site).opcode, left, right);
    match KIND {
        SET_ITEM if result.is_null() => raise_at(site, frame, stack(site, frame, 3)),
        SET_ITEM => next_after_call(site, frame),
        _ => push_call_result(site, frame, result),
    }
}

/// The rest of the protocol, once the left operand has answered `NotImplemented`.
#[inline(never)]
unsafe extern "C" fn after_refusal(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    match Operator::of((*site).opcode) {
        Some((operator, is_in_place)) => binop_type_error(left, right, operator.spelling(is_in_place).0),
        None => do_richcompare(left, right, (*site).arg.into(), true).into_c(),
    }
}

/// Whether nothing is left to try if the method of `left` refuses `right`.
unsafe fn has_the_only_say(left: *mut PyTypeObject, right: *mut PyTypeObject) -> bool {
    let is_written_in_python = |&class: &*mut PyTypeObject| {
        class == &raw mut PyBaseObject_Type || (*class).tp_dealloc == Some(subtype_dealloc)
    };
    [left, &raw mut PyLong_Type, &raw mut PyFloat_Type].contains(&right)
        && types_in((*left).tp_mro).iter().all(is_written_in_python)
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame) -> Option<Specialization> {
    let (left, right_type) = (Py_TYPE(*stack(site, frame, 2)), Py_TYPE(*stack(site, frame, 1)));
    require((*left).tp_dealloc == Some(subtype_dealloc) && has_only_str_names(left))?;
    let (name, handler): (_, Handler) = match (*site).opcode {
        op::BINARY_SUBSCR => (id!("__getitem__"), call_overload::<GET_ITEM>),
        op::STORE_SUBSCR => (id!("__setitem__"), call_overload::<SET_ITEM>),
        op::COMPARE_OP => {
            // Another class could be, or become, a subclass, which is asked first.
            let is_settled = right_type == left || !PyType_HasFeature(right_type, TypeFlags::HEAPTYPE);
            require(is_settled && c_int::from((*site).arg) <= Py_GE)?;
            (comparison_method_name((*site).arg.into()), call_overload::<COMPARISON>)
        }
        opcode => {
            let (operator, is_in_place) = Operator::of(opcode)?;
            let overrides_in_place = is_in_place && !_PyType_Lookup(left, operator.spelling(true).1).is_null();
            require(operator.slot_of(left).is_some() && has_the_only_say(left, right_type) && !overrides_in_place)?;
            (operator.spelling(false).1, call_overload::<ARITHMETIC>)
        }
    };
    let function = _PyType_Lookup(left, name).check().ok().filter(|&method| PyFunction_Check(method))?;
    let version = Some((*left).tp_version_tag).filter(|&version| version != 0)?;
    (*site).cache.overload = OverloadCache { version, right_type, function };
    plan("call the special method in the loop", "the type's version tag, and the other operand's type")
        .on_stack(handler)
}
