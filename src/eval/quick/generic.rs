//! What the quick tier falls back on: the opcode's own function.

use super::unboxed::{accepts_unboxed, box_operands, box_temporaries, is_unboxed};
use super::*;
use crate::eval::opcodes::{Opcode, Outcome, named};
use crate::eval::unwind::{Flow, unwind};
use crate::include::opcode::for_each_opcode;

macro_rules! generic_table {
    (|$arg:ident, $jump:ident| $($name:ident = $number:literal, $effect:expr;)*) => {
        pub(super) static GENERIC: [Handler; 256] = {
            let mut table = [generic::<named::Unknown> as Handler; 256];
            $(table[$number] = generic::<named::$name>;)*
            table
        };
    };
}
for_each_opcode!(generic_table);

#[inline(never)]
pub(super) unsafe extern "C" fn generic<Op: Opcode>(ip: Ip, frame: Frame) -> Step {
    if (1..=accepts_unboxed(Op::NUMBER)).any(|depth| is_unboxed(*stack(ip, frame, depth))) {
        return box_and_run(ip, frame);
    }
    publish_position(ip, frame);
    let Outcome { sp, flow } = Op::OUTLINED(frame, stack(ip, frame, 0), (*ip).arg.into());
    // A branch may be running from its prefix's place, so only its cache knows where it goes on.
    if matches!(Op::NUMBER, op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE) && flow != Flow::Error && !Attention::any() {
        let truth = (flow == Flow::Next) == (Op::NUMBER == op::POP_JUMP_IF_FALSE);
        return next(if truth { (*ip).cache.branch.if_true } else { (*ip).cache.branch.if_false }, frame);
    }
    let effect_varies = matches!(
        Op::NUMBER,
        op::END_FINALLY | op::WITH_CLEANUP_START | op::WITH_CLEANUP_FINISH | op::POP_BLOCK | op::POP_EXCEPT
    );
    if flow == Flow::Next && !Attention::any() && (!effect_varies || sp == stack(ip.add(1), frame, 0)) {
        return next(ip.add(1), frame);
    }
    follow(ip, frame, sp, flow)
}

/// Runs the instruction by its opcode's function, whatever handler it has.
#[inline(always)]
pub(super) unsafe fn run_generically(ip: Ip, frame: Frame) -> Step {
    GENERIC[usize::from((*ip).opcode)](ip, frame)
}

#[inline(never)]
unsafe extern "C" fn box_and_run(ip: Ip, frame: Frame) -> Step {
    if box_operands(ip, frame) { run_generically(ip, frame) } else { raise_at(ip, frame, stack(ip, frame, 0)) }
}

/// Goes on after the instruction at `ip`, in whichever tier and frame that turns out to be.
#[inline(never)]
pub(super) unsafe extern "C" fn follow(ip: Ip, frame: Frame, sp: Slot, flow: Flow) -> Step {
    let offset = match flow {
        Flow::Next => {
            let bytecode = bytes_slice((*(*frame).f_code).co_code);
            let prefixes =
                bytecode[(*ip).lasti.into()..].iter().step_by(2).take_while(|&&opcode| opcode == op::EXTENDED_ARG);
            usize::from((*ip).lasti) + 2 * prefixes.count() + 2
        }
        Flow::Jump(target) => target as usize,
        _ => return unwind(frame, sp, flow),
    };
    match entry_point(frame, sp, offset) {
        Some(ip) if !Attention::any() => Step::to(ip, frame),
        _ => leave_quick_tier(frame, sp, offset),
    }
}

unsafe fn leave_quick_tier(frame: Frame, sp: Slot, offset: usize) -> Step {
    if box_temporaries(frame, sp) { Step::reference(frame, sp, offset) } else { unwind(frame, sp, Flow::Error) }
}

/// Hands the instruction at `ip`, which has not run, to the reference tier, which sees to whatever needs attention.
#[cold]
#[inline(never)]
pub(super) unsafe extern "C" fn interrupted(ip: Ip, frame: Frame) -> Step {
    publish_position(ip, frame);
    leave_quick_tier(frame, stack(ip, frame, 0), (*ip).lasti.into())
}

/// Goes on to the next instruction after running code that may have asked for attention.
#[inline(always)]
pub(super) unsafe fn next_after_call(ip: Ip, frame: Frame) -> Step {
    if Attention::any() { follow(ip, frame, stack(ip.add(1), frame, 0), Flow::Next) } else { next(ip.add(1), frame) }
}

/// Stores the result of a call where the instruction at `ip` leaves it, and goes on; or raises if it is NULL.
#[inline(always)]
pub(super) unsafe fn push_call_result(ip: Ip, frame: Frame, result: *mut PyObject) -> Step {
    let place = stack(ip.add(1), frame, 1);
    if result.is_null() {
        return raise_at(ip, frame, place);
    }
    *place = result;
    next_after_call(ip, frame)
}

#[inline(always)]
pub(super) unsafe fn raise_at(ip: Ip, frame: Frame, sp: Slot) -> Step {
    publish_position(ip, frame);
    unwind(frame, sp, Flow::Error)
}

/// A site's guard has failed, or it has none yet.
#[inline(never)]
pub(super) unsafe extern "C" fn miss(ip: Ip, frame: Frame) -> Step {
    (*ip).patience -= 1;
    if (*ip).patience == 0 { specialize_and_run(ip, frame) } else { run_generically(ip, frame) }
}

#[cold]
#[inline(never)]
pub(super) unsafe extern "C" fn specialize_and_run(ip: Ip, frame: Frame) -> Step {
    (*ip).patience = 1;
    if !box_temporaries(frame, stack(ip, frame, 0)) {
        return raise_at(ip, frame, stack(ip, frame, 0));
    }
    sites::specialize(ip, frame);
    // Patience is now more than one, so a handler that fails at once does not come back here.
    Step::to(ip, frame)
}
