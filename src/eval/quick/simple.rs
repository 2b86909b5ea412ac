//! Handlers that need no knowledge of types: locals, cells, the stack, blocks and jumps.

use super::generic::{interrupted, next_after_call, push_call_result, raise_at, run_generically};
use super::operands::*;
use super::*;
use crate::eval::opcodes::{Machine, Opcode};

#[inline(never)]
pub(super) unsafe extern "C" fn load<S: Source>(ip: Ip, frame: Frame) -> Step {
    let operand = Operand::<S>::at(ip, frame, stack(ip, frame, 0));
    if operand.boxed().is_none() {
        return run_generically(ip, frame);
    }
    operand.place.write(operand.into_owned());
    next(ip.add(1), frame)
}

pub(super) unsafe extern "C" fn load_two<A: Source, B: Source>(ip: Ip, frame: Frame) -> Step {
    let place = stack(ip, frame, 0);
    let (first, second) = (Operand::<A>::at(ip, frame, place), Operand::<B>::at(ip.add(1), frame, place.add(1)));
    if first.boxed().is_none() || second.boxed().is_none() {
        return load::<A>(ip, frame);
    }
    *place = first.into_owned();
    *place.add(1) = second.into_owned();
    next(ip.add(2), frame)
}

#[inline(never)]
pub(super) unsafe extern "C" fn store_local(ip: Ip, frame: Frame) -> Step {
    Done(ip.add(1), [local(ip, frame).replace(*stack(ip, frame, 1)), NOTHING, NOTHING]).go(ip, frame)
}

pub(super) unsafe extern "C" fn copy_to_local<S: Source>(ip: Ip, frame: Frame) -> Step {
    let operand = Operand::<S>::at(ip, frame, stack(ip, frame, 0));
    if operand.boxed().is_none() {
        return run_generically(ip, frame);
    }
    Done(ip.add(2), [NOTHING, NOTHING, local(ip.add(1), frame).replace(operand.into_owned())]).go(ip, frame)
}

pub(super) unsafe extern "C" fn store_then_load(ip: Ip, frame: Frame) -> Step {
    let place = stack(ip, frame, 1);
    let old = local(ip, frame).replace(*place);
    let loaded = *local(ip.add(1), frame);
    if loaded.is_null() || !old.is_null() && Py_REFCNT(old) == 1 {
        return Done(ip.add(1), [old, NOTHING, NOTHING]).go(ip, frame);
    }
    if !old.is_null() {
        (*old).ob_refcnt -= 1;
    }
    *place = Py_NewRef(loaded);
    next(ip.add(2), frame)
}

#[inline(always)]
unsafe fn cell_contents(ip: Ip, frame: Frame) -> Slot {
    &raw mut (*(*slot(frame, (*ip).cache.slot)).cast::<PyCellObject>()).ob_ref
}

pub(super) unsafe extern "C" fn load_cell(ip: Ip, frame: Frame) -> Step {
    let Ok(value) = (*cell_contents(ip, frame)).check() else { return run_generically(ip, frame) };
    *stack(ip, frame, 0) = Py_NewRef(value);
    next(ip.add(1), frame)
}

pub(super) unsafe extern "C" fn store_cell(ip: Ip, frame: Frame) -> Step {
    Done(ip.add(1), [cell_contents(ip, frame).replace(*stack(ip, frame, 1)), NOTHING, NOTHING]).go(ip, frame)
}

pub(super) unsafe extern "C" fn pop_top(ip: Ip, frame: Frame) -> Step {
    Done(ip.add(1), [*stack(ip, frame, 1), NOTHING, NOTHING]).go(ip, frame)
}

/// For an opcode that cannot fail, jump or run any code.
pub(super) unsafe extern "C" fn infallible<Op: Opcode>(ip: Ip, frame: Frame) -> Step {
    let _ = Op::meaning(&mut Machine { frame, sp: stack(ip, frame, 0) }, (*ip).arg.into());
    next(ip.add(1), frame)
}

pub(super) unsafe extern "C" fn open_block(ip: Ip, frame: Frame) -> Step {
    let b_level = stack(ip, frame, 0).offset_from((*frame).f_valuestack) as c_int;
    let Some(block) = (*frame).f_blockstack.get_mut((*frame).f_iblock as usize) else {
        return run_generically(ip, frame);
    };
    *block = PyTryBlock { b_type: (*ip).opcode.into(), b_handler: (*ip).arg.into(), b_level };
    (*frame).f_iblock += 1;
    next(ip.add(1), frame)
}

pub(super) unsafe extern "C" fn close_empty_block(ip: Ip, frame: Frame) -> Step {
    (*frame).f_iblock -= 1;
    next(ip.add(1), frame)
}

/// Steals `item` if the list has room for it.
#[inline(always)]
pub(super) unsafe fn append_in_place(list: *mut PyObject, item: *mut PyObject) -> Option<()> {
    let size = Py_SIZE(list);
    require(size < (*list.cast::<PyListObject>()).allocated)?;
    PyList_SET_ITEM(list, size, item);
    Py_SET_SIZE(list, size + 1);
    Some(())
}

pub(super) unsafe extern "C" fn append_to_list<S: Source>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(S::LOADS);
    let (list, item) = (*stack(site, frame, usize::from((*site).arg) + 1), Operand::<S>::of(site, frame));
    if PyList_CheckExact(list) && item.boxed().and_then(|item| append_in_place(list, item)).is_some() {
        item.into_owned();
        return next((*site).cache.branch.if_true, frame);
    }
    std::hint::cold_path();
    if S::LOADS == 0 { run_generically(ip, frame) } else { S::unfused(ip, frame) }
}

pub(super) unsafe extern "C" fn add_to_dict(ip: Ip, frame: Frame) -> Step {
    let (dict, value, key) =
        (*stack(ip, frame, usize::from((*ip).arg) + 2), *stack(ip, frame, 2), *stack(ip, frame, 1));
    if !PyDict_CheckExact(dict) {
        return run_generically(ip, frame);
    }
    publish_position(ip, frame);
    let stored = dict_set(dict.cast(), key, value);
    Py_DECREF(value);
    Py_DECREF(key);
    match stored {
        Err(Raised) => raise_at(ip, frame, stack(ip, frame, 2)),
        _ if Attention::any() => next_after_call(ip, frame),
        _ => next((*ip).cache.branch.if_true, frame),
    }
}

pub(super) unsafe extern "C" fn build_tuple(ip: Ip, frame: Frame) -> Step {
    attempt(ip, frame, || {
        let count = usize::from((*ip).arg);
        let (items, tuple) = (stack(ip, frame, count), TUPLE_FREE_LISTS.get_mut(count)?.take_unobserved()?);
        (*tuple).ob_base = PyVarObject_HEAD_INIT(&raw mut PyTuple_Type, count as Py_ssize_t);
        for index in 0..count {
            *_PyTuple_ITEMS(tuple).add(index) = *items.add(index);
            keep_loop_rolled();
        }
        _PyObject_GC_TRACK(tuple);
        *items = tuple.cast();
        Some(Done(ip.add(1), [NOTHING; 3]))
    })
}

pub(super) unsafe extern "C" fn build_list(ip: Ip, frame: Frame) -> Step {
    // Apart, since the free list's probe takes the address of a local, which can cost the handler its final jump.
    #[inline(never)]
    unsafe fn list_of(items: *mut *mut PyObject, count: usize) -> PyResult {
        list_from_fn(count as Py_ssize_t, |index| {
            keep_loop_rolled();
            *items.offset(index)
        })
    }
    let count = usize::from((*ip).arg);
    publish_position(ip, frame);
    let Ok(list) = list_of(stack(ip, frame, count), count) else { return raise_at(ip, frame, stack(ip, frame, 0)) };
    push_call_result(ip, frame, list.into_raw())
}

pub(super) unsafe extern "C" fn jump(ip: Ip, frame: Frame) -> Step {
    next((*ip).cache.branch.if_true, frame)
}

pub(super) unsafe extern "C" fn loop_back(ip: Ip, frame: Frame) -> Step {
    if Attention::any() { leave_at_loop_start(ip, frame) } else { jump(ip, frame) }
}

#[cold]
#[inline(never)]
unsafe extern "C" fn leave_at_loop_start(ip: Ip, frame: Frame) -> Step {
    let step = interrupted((*ip).cache.branch.if_true, frame);
    // The reference tier decides from the last instruction whether it may be interrupted, and whether a line begins.
    publish_position(ip, frame);
    step
}

/// A `break` directly inside its loop.
pub(super) unsafe extern "C" fn break_loop(ip: Ip, frame: Frame) -> Step {
    attempt(ip, frame, || {
        let block = *(*frame).f_blockstack.get(((*frame).f_iblock - 1) as usize)?;
        let (sp, level) = (stack(ip, frame, 0), (*frame).f_valuestack.offset(block.b_level as isize));
        require(block.b_type == c_int::from(op::SETUP_LOOP) && (sp == level || sp == level.add(1)))?;
        let after_loop = entry_point(frame, level, block.b_handler as usize)?;
        (*frame).f_iblock -= 1;
        Some(Done(after_loop, [if sp == level { NOTHING } else { *level }, NOTHING, NOTHING]))
    })
}

/// The end of a `finally` body that interrupted nothing.
pub(super) unsafe extern "C" fn end_finally(ip: Ip, frame: Frame) -> Step {
    let is_normal = *stack(ip, frame, 1) == Py_None() && (*ip.add(1)).top == (*ip).top - 1;
    if is_normal { pop_top(ip, frame) } else { run_generically(ip, frame) }
}
