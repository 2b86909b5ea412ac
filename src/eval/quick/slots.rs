//! Operators on objects other than words and floats, sent straight to the slot that the protocol would end at.

use std::marker::PhantomData;

use super::arithmetic::Operator;
use super::branches::branch;
use super::builtin_calls::is_below_recursion_limit;
use super::generic::{next_after_call, raise_at};
use super::operands::*;
use super::sites::{Family, Specialization, plan};
use super::*;
use crate::eval::opcodes::release_binary_operands;

trait Operation {
    /// Nothing that it runs can reach the operands, so those in variables need no reference of their own.
    const BORROWS: bool = false;
    unsafe fn fits(cache: &SlotCache, left: *mut PyObject, right: *mut PyObject) -> bool;
    unsafe fn apply(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject;
}

struct Binary;
/// [`Binary`] on numbers.
struct Numeric;
struct Comparison;
struct Membership;
/// Any comparison, by the whole protocol.
struct RichComparison;

impl Operation for Binary {
    #[inline(always)]
    unsafe fn fits(cache: &SlotCache, left: *mut PyObject, right: *mut PyObject) -> bool {
        Py_TYPE(left) == cache.ty && Py_TYPE(right) == cache.right_type
    }

    #[inline(always)]
    unsafe fn apply(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
        (*site).cache.operator.function.unwrap_unchecked()(left, right)
    }
}

impl Operation for Numeric {
    const BORROWS: bool = true;

    #[inline(always)]
    unsafe fn fits(cache: &SlotCache, left: *mut PyObject, right: *mut PyObject) -> bool {
        Binary::fits(cache, left, right)
    }

    #[inline(always)]
    unsafe fn apply(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
        Binary::apply(site, left, right)
    }
}

impl Operation for Comparison {
    #[inline(always)]
    unsafe fn fits(cache: &SlotCache, left: *mut PyObject, right: *mut PyObject) -> bool {
        Binary::fits(cache, left, right) && is_below_recursion_limit()
    }

    #[inline(always)]
    unsafe fn apply(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
        (*PyThreadState_GET()).recursion_depth += 1;
        let answer = (*Py_TYPE(left)).tp_richcompare.unwrap_unchecked()(left, right, (*site).arg.into());
        Py_LeaveRecursiveCall();
        answer
    }
}

impl Operation for RichComparison {
    #[inline(always)]
    unsafe fn fits(cache: &SlotCache, left: *mut PyObject, _: *mut PyObject) -> bool {
        Py_TYPE(left) == cache.ty
    }

    #[inline(always)]
    unsafe fn apply(site: Ip, left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
        PyObject_RichCompare(left, right, (*site).arg.into())
    }
}

impl Operation for Membership {
    #[inline(always)]
    unsafe fn fits(cache: &SlotCache, _: *mut PyObject, container: *mut PyObject) -> bool {
        Py_TYPE(container) == cache.ty && type_slot!(cache.ty, tp_as_sequence.sq_contains).is_some()
    }

    #[inline(always)]
    unsafe fn apply(site: Ip, item: *mut PyObject, container: *mut PyObject) -> *mut PyObject {
        let found = (*(*Py_TYPE(container)).tp_as_sequence).sq_contains.unwrap_unchecked()(container, item);
        found.truth().map(|found| found == (u32::from((*site).arg) == op::PyCmp_IN)).into_py().into_c()
    }
}

/// With `BRANCHES`, the next instruction pops the result and jumps on it.
unsafe extern "C" fn operate<O: Operation, A: Source, B: Source, const BRANCHES: bool>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(A::LOADS + B::LOADS);
    let (left, right) = operands::<A, B>(site, frame);
    if !left.object().zip(right.object()).is_some_and(|(left, right)| O::fits(&(*site).cache.operator, left, right)) {
        return guard_failed::<A, B>(ip, frame);
    }
    publish_position(site, frame);
    let place = left.place;
    let result = if O::BORROWS {
        let result = O::apply(site, left.boxed().unwrap_unchecked(), right.boxed().unwrap_unchecked());
        [left.spent(), right.spent()].into_iter().for_each(|spent| Py_XDECREF(spent));
        result
    } else {
        let (left, right) = (left.into_owned(), right.into_owned());
        let result = O::apply(site, left, right);
        release_binary_operands((*site).opcode, left, right);
        result
    };
    if result.is_null() {
        return raise_at(site, frame, place);
    }
    if BRANCHES && PyBool_Check(result) && !Attention::any() {
        (*result).ob_refcnt -= 1;
        return branch(site.add(1), frame, result == Py_True(), [NOTHING; 3]);
    }
    *place = result;
    next_after_call(site, frame)
}

struct Operating<O, const BRANCHES: bool>(PhantomData<O>);

impl<O: Operation, const BRANCHES: bool> Family for Operating<O, BRANCHES> {
    fn handler<A: Source, B: Source>() -> Handler {
        operate::<O, A, B, BRANCHES>
    }
}

/// The type of both operands, if it is one whose slots never answer `NotImplemented` to its own instances.
unsafe fn common_core_type(site: Ip, frame: Frame) -> Option<*mut PyTypeObject> {
    let core = [
        &raw mut PyLong_Type,
        &raw mut PyFloat_Type,
        &raw mut PyComplex_Type,
        &raw mut PyUnicode_Type,
        &raw mut PyBytes_Type,
        &raw mut PyTuple_Type,
        &raw mut PyList_Type,
        &raw mut PySet_Type,
        &raw mut PyFrozenSet_Type,
    ];
    Some(Py_TYPE(*stack(site, frame, 1))).filter(|ty| *ty == Py_TYPE(*stack(site, frame, 2)) && core.contains(ty))
}

pub(super) unsafe fn specialize_operator(site: Ip, frame: Frame) -> Option<Specialization> {
    specialize_on_one_type(site, frame).or_else(|| specialize_on_two_types(site, frame))
}

/// It has `sq_repeat`, and no `nb_multiply`.
unsafe fn is_core_sequence(object: *mut PyObject) -> bool {
    PyUnicode_CheckExact(object)
        || PyBytes_CheckExact(object)
        || PyList_CheckExact(object)
        || PyTuple_CheckExact(object)
}

unsafe extern "C" fn repeat(sequence: *mut PyObject, count: *mut PyObject) -> *mut PyObject {
    match medium_value(count) {
        Some(count) => {
            (*(*Py_TYPE(sequence)).tp_as_sequence).sq_repeat.unwrap_unchecked()(sequence, count as Py_ssize_t)
        }
        None => PyNumber_Multiply(sequence, count),
    }
}

/// Formatting and repetition.
unsafe fn specialize_on_two_types(site: Ip, frame: Frame) -> Option<Specialization> {
    let (left, right) = (*stack(site, frame, 2), *stack(site, frame, 1));
    let (ty, right_type) = (Py_TYPE(left), Py_TYPE(right));
    let is_plain = !PyUnicode_Check(right) && !PyType_HasFeature(right_type, TypeFlags::HEAPTYPE);
    let function: binaryfunc = match (*site).opcode {
        op::BINARY_MODULO if PyUnicode_CheckExact(left) && is_plain => PyUnicode_Format,
        op::BINARY_MULTIPLY if is_core_sequence(left) && PyLong_CheckExact(right) => repeat,
        op::BINARY_MULTIPLY if type_slot!(ty, tp_as_sequence.sq_repeat).is_some() => PyNumber_Multiply,
        _ => return None,
    };
    (*site).cache.operator = SlotCache { ty, right_type, function: Some(function) };
    plan("call the operator's slot", "both operands' exact types").fusing_two::<Operating<Binary, false>>(site)
}

unsafe fn specialize_on_one_type(site: Ip, frame: Frame) -> Option<Specialization> {
    let (ty, (operator, is_in_place)) = (common_core_type(site, frame)?, Operator::of((*site).opcode)?);
    require(!is_in_place || ty != &raw mut PyList_Type && ty != &raw mut PySet_Type)?;
    // The opcode's own function can grow a string in place, if that is a temporary or about to be replaced.
    let is_loaded = |distance| matches!((*site.sub(distance)).opcode, op::LOAD_FAST | op::LOAD_CONST);
    let is_stored = matches!((*site.add(1)).opcode, op::STORE_FAST | op::STORE_DEREF | op::STORE_NAME);
    let may_grow = ty == &raw mut PyUnicode_Type && (is_stored || !is_loaded(1) || !is_loaded(2));
    let concatenation = || type_slot!(ty, tp_as_sequence.sq_concat).filter(|_| operator == Operator::Add && !may_grow);
    (*site).cache.operator =
        SlotCache { ty, right_type: ty, function: Some(operator.slot_of(ty).or_else(concatenation)?) };
    let plan = plan("call the operator's slot", "both have the same core type");
    if [&raw mut PyLong_Type, &raw mut PyFloat_Type, &raw mut PyComplex_Type].contains(&ty) {
        plan.fusing_two::<Operating<Numeric, false>>(site)
    } else {
        plan.fusing_two::<Operating<Binary, false>>(site)
    }
}

pub(super) unsafe fn specialize_comparison(site: Ip, frame: Frame) -> Option<Specialization> {
    unsafe fn install<O: Operation>(site: Ip, ty: *mut PyTypeObject, plan: Plan) -> Option<Specialization> {
        (*site).cache.operator = SlotCache { ty, right_type: ty, function: None };
        match (*site.add(1)).opcode {
            op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE => plan.fusing_two::<Operating<O, true>>(site),
            _ => plan.fusing_two::<Operating<O, false>>(site),
        }
    }
    match u32::from((*site).arg) {
        op::PyCmp_IN | op::PyCmp_NOT_IN => {
            let ty = Py_TYPE(*stack(site, frame, 1));
            type_slot!(ty, tp_as_sequence.sq_contains)?;
            install::<Membership>(site, ty, plan("call sq_contains", "the container's exact type"))
        }
        comparison if comparison as c_int <= Py_GE => match common_core_type(site, frame)
            .filter(|&ty| ty != &raw mut PyComplex_Type)
        {
            Some(ty) => install::<Comparison>(site, ty, plan("call tp_richcompare", "both have the same core type")),
            None => {
                let plan = plan("call PyObject_RichCompare", "the left operand's exact type");
                install::<RichComparison>(site, Py_TYPE(*stack(site, frame, 2)), plan)
            }
        },
        _ => None,
    }
}
