//! `for` loops and unpacking.

use super::generic::{interrupted, miss, next_after_call, raise_at};
use super::operands::*;
use super::sinks::{Assigning, Sink};
use super::sites::{Specialization, plan};
use super::*;

/// A core type's `tp_iter` needs no check of its result.
pub(super) unsafe extern "C" fn get_iterator(ip: Ip, frame: Frame) -> Step {
    let iterable = *stack(ip, frame, 1);
    let ty = Py_TYPE(iterable);
    if (*ty).tp_iter == Some(PyObject_SelfIter) && PyIter_Check(iterable) {
        return next(ip.add(1), frame);
    }
    publish_position(ip, frame);
    let is_core = [&raw mut PyList_Type, &raw mut PyRange_Type, &raw mut PyTuple_Type].contains(&ty);
    let iterator = if is_core { (*ty).tp_iter.unwrap_unchecked()(iterable) } else { PyObject_GetIter(iterable) };
    Py_DECREF(iterable);
    generic::push_call_result(ip, frame, iterator)
}

/// The body of a FOR_ITER handler for iterators of one type. It is where `for` loops look for interrupts.
#[inline(always)]
unsafe fn step_of<T>(
    ty: *mut PyTypeObject,
    ip: Ip,
    frame: Frame,
    advance: impl FnOnce(*mut T) -> Option<Done>,
) -> Step {
    if Attention::any() {
        return interrupted(ip, frame);
    }
    let iterator = *stack(ip, frame, 1);
    if Py_TYPE(iterator) != ty {
        return step_of_unexpected(ip, frame);
    }
    match advance(iterator.cast()) {
        Some(done) => done.go(ip.add(1), frame),
        None => step_of_any(ip, frame),
    }
}

unsafe extern "C" fn step_of_range<S: Sink>(ip: Ip, frame: Frame) -> Step {
    step_of(
        &raw mut PyRangeIter_Type,
        ip,
        frame,
        #[inline(always)]
        |range: *mut RangeIterObject| {
            let RangeIterObject { index, start, step, len, .. } = *range;
            require(index < len)?;
            let displaced = S::put_int(ip, frame, stack(ip, frame, 0), start.wrapping_add(index.wrapping_mul(step)))?;
            (*range).index += 1;
            Some(Done(ip.add(1 + S::STORES), [displaced, NOTHING, NOTHING]))
        },
    )
}

unsafe extern "C" fn step_of_sequence<const IS_LIST: bool, const STORES: bool>(ip: Ip, frame: Frame) -> Step {
    let ty = if IS_LIST { &raw mut PyListIter_Type } else { &raw mut PyTupleIter_Type };
    step_of(
        ty,
        ip,
        frame,
        #[inline(always)]
        |iterator: *mut IndexIterator| {
            let (sequence, index) = ((*iterator).it_seq, (*iterator).it_index);
            require(!sequence.is_null() && index < Py_SIZE(sequence))?;
            (*iterator).it_index += 1;
            let item =
                Py_NewRef(if IS_LIST { PyList_GET_ITEM(sequence, index) } else { PyTuple_GET_ITEM(sequence, index) });
            if STORES {
                return Some(Done(ip.add(2), [local(ip.add(1), frame).replace(item), NOTHING, NOTHING]));
            }
            *stack(ip, frame, 0) = item;
            Some(Done(ip.add(1), [NOTHING; 3]))
        },
    )
}

#[inline(never)]
pub(super) unsafe extern "C" fn step_of_any(ip: Ip, frame: Frame) -> Step {
    call_iternext::<false>(ip, frame)
}

#[inline(always)]
unsafe fn call_iternext<const STORES: bool>(ip: Ip, frame: Frame) -> Step {
    publish_position(ip, frame);
    let iterator = *stack(ip, frame, 1);
    let item = (*Py_TYPE(iterator)).tp_iternext.unwrap_unchecked()(iterator);
    if item.is_null() {
        std::hint::cold_path();
        return end_loop(ip, frame);
    }
    if STORES && likely(!Attention::any()) {
        return Done(ip.add(2), [NOTHING, NOTHING, local(ip.add(1), frame).replace(item)]).go(ip, frame);
    }
    *stack(ip, frame, 0) = item;
    next_after_call(ip, frame)
}

unsafe extern "C" fn step_of_other<const STORES: bool>(ip: Ip, frame: Frame) -> Step {
    if Py_TYPE(*stack(ip, frame, 1)) != (*ip).cache.answers[0].cast() {
        std::hint::cold_path();
        return step_of_unexpected(ip, frame);
    }
    call_iternext::<STORES>(ip, frame)
}

/// [`miss`], with a shorter way than the opcode's function.
#[inline(never)]
pub(super) unsafe extern "C" fn step_of_unexpected(ip: Ip, frame: Frame) -> Step {
    if (*ip).patience == 1 {
        return miss(ip, frame);
    }
    (*ip).patience -= 1;
    step_of_any(ip, frame)
}

/// The iterator has given NULL.
#[inline(always)]
pub(super) unsafe fn end_loop(ip: Ip, frame: Frame) -> Step {
    if error_occurred() && !swallow_stop_iteration() {
        return raise_at(ip, frame, stack(ip, frame, 0));
    }
    if Attention::any() {
        Py_DECREF(*stack(ip, frame, 1));
        return generic::follow(ip, frame, stack(ip, frame, 1), crate::eval::unwind::Flow::Jump((*ip).arg.into()));
    }
    Done((*ip).cache.branch.if_true, [*stack(ip, frame, 1), NOTHING, NOTHING]).go(ip, frame)
}

#[inline(never)]
unsafe extern "C" fn swallow_stop_iteration() -> bool {
    swallow(PyExc_StopIteration).is_ok()
}

pub(super) unsafe fn specialize_loop(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    let (ty, stores) = (Py_TYPE(*stack(site, frame, 1)), (*site.add(1)).opcode == op::STORE_FAST);
    let either = |storing: Handler, pushing: Handler| if stores { storing } else { pushing };
    let (action, handler) = match () {
        _ if ty == &raw mut PyRangeIter_Type => {
            ("count through a range", either(step_of_range::<Assigning<Local>>, step_of_range::<Stack>))
        }
        _ if ty == &raw mut PyListIter_Type => {
            ("walk a list", either(step_of_sequence::<true, true>, step_of_sequence::<true, false>))
        }
        _ if ty == &raw mut PyTupleIter_Type => {
            ("walk a tuple", either(step_of_sequence::<false, true>, step_of_sequence::<false, false>))
        }
        _ if ty == &raw mut PyGen_Type => ("resume a generator in the loop", generators::step_of_generator as Handler),
        _ => {
            // The loop's exit is in the other half of the cache. The type is only compared, so it may die.
            (*site).cache.answers[0] = ty.cast();
            ("call tp_iternext", either(step_of_other::<true>, step_of_other::<false>))
        }
    };
    plan(action, "the iterator's exact type").on_stack(handler)
}

/// True of a named tuple, for one.
#[inline(always)]
unsafe fn iterates_as_tuple(sequence: *mut PyObject) -> bool {
    PyTuple_Check(sequence) && (*Py_TYPE(sequence)).tp_iter == PyTuple_Type.tp_iter
}

/// With `STORES`, every target is a local variable. Pairs are so common that they get a copy with no loop.
unsafe extern "C" fn unpack<S: Source, const STORES: bool, const IS_PAIR: bool>(ip: Ip, frame: Frame) -> Step {
    guarded::<Stack, S>(
        ip,
        frame,
        #[inline(always)]
        |site| {
            let (operand, count) = (Operand::<S>::of(site, frame), if IS_PAIR { 2 } else { usize::from((*site).arg) });
            let sequence = operand.boxed()?;
            let items = match () {
                _ if PyTuple_CheckExact(sequence) => _PyTuple_ITEMS(sequence),
                _ if PyList_CheckExact(sequence) => (*sequence.cast::<PyListObject>()).ob_item,
                _ if iterates_as_tuple(sequence) => _PyTuple_ITEMS(sequence),
                _ => return None,
            };
            require(Py_SIZE(sequence) as usize == count)?;
            let (mut target, mut item, end) =
                ((&raw const (*site).cache.targets).cast::<u8>(), items, items.add(count));
            // A store that would free the old value is left to its own instruction, as are those after it.
            while STORES && item < end {
                let variable = slot(frame, (*target).into());
                let old = *variable;
                if old != *item {
                    if !old.is_null() {
                        if Py_REFCNT(old) == 1 {
                            break;
                        }
                        (*old).ob_refcnt -= 1;
                    }
                    *variable = Py_NewRef(*item);
                }
                (target, item) = (target.add(1), item.add(1));
            }
            if STORES && likely(item == end) {
                return Some(Done(site.add(1 + count), [operand.spent(), NOTHING, NOTHING]));
            }
            for (place, index) in (0..end.offset_from_unsigned(item)).rev().enumerate() {
                *operand.place.add(place) = Py_NewRef(*item.add(index));
                keep_loop_rolled();
            }
            Some(Done(site.add(1 + item.offset_from_unsigned(items)), [operand.spent(), NOTHING, NOTHING]))
        },
    )
}

pub(super) unsafe fn specialize_unpacking(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    const UNPACK: Plan = plan("unpack in place", "a tuple or an exact list, of the right length");
    let sequence = *stack(site, frame, 1);
    require(iterates_as_tuple(sequence) || PyList_CheckExact(sequence))?;
    let source = *site.sub(1);
    // In `a, b = a` the variable that lends the sequence is overwritten.
    let is_plain_store =
        |ip: Ip| (*ip).opcode == op::STORE_FAST && (source.opcode, source.arg) != (op::LOAD_FAST, (*ip).arg);
    let remember = |index: usize| {
        let store = Some(site.add(1 + index)).filter(|&store| is_plain_store(store))?;
        let targets = &mut (*site).cache.targets;
        targets.get_mut(index).map(|target| *target = (*store).arg as u8)
    };
    // A variable past the 256th has a prefix, which is no store.
    match ((0..usize::from((*site).arg)).all(|index| remember(index).is_some()), (*site).arg) {
        (true, 2) => UNPACK.fusing_one(site, unpack::<Stack, true, true>, unpack::<Local, true, true>),
        (true, _) => UNPACK.fusing_one(site, unpack::<Stack, true, false>, unpack::<Local, true, false>),
        (false, _) => UNPACK.fusing_one(site, unpack::<Stack, false, false>, unpack::<Local, false, false>),
    }
}
