//! The reference tier: `co_code` run through a table of 256 handlers (`_PyEval_EvalFrameDefault` in Python/ceval.c).
//!
//! Each handler ends by calling the next, which the compiler turns into a jump: Rust's computed goto. It does so only
//! if no local's address has escaped, so all but the smallest opcodes keep their bodies out of line.

use super::attention::handle_interrupts;
use super::opcodes::{Machine, Opcode, Outcome, absolute_argument, named};
use super::quick::{self, Step, THREADED};
use super::tracing::maybe_call_line_trace;
use super::unwind::{Flow, unwind};
use crate::include::opcode::{self as op, for_each_opcode};
use crate::python::*;

/// `next` is the offset of the following instruction.
type Handler =
    unsafe extern "C" fn(code: *const u8, *mut PyFrameObject, sp: *mut *mut PyObject, next: usize, arg: u32) -> Step;

macro_rules! dispatch_table {
    (|$arg:ident, $jump:ident| $($name:ident = $number:literal, $effect:expr;)*) => {
        static opcode_targets: [Handler; 256] = {
            let mut table = [handler::<named::Unknown> as Handler; 256];
            $(table[$number] = handler::<named::$name>;)*
            table
        };
    };
}
for_each_opcode!(dispatch_table);

unsafe extern "C" fn handler<Op: Opcode>(
    code: *const u8,
    frame: *mut PyFrameObject,
    sp: *mut *mut PyObject,
    next: usize,
    arg: u32,
) -> Step {
    if Op::NUMBER == op::EXTENDED_ARG {
        return decode(code, frame, sp, next, arg << 8);
    }
    let Outcome { sp, flow } = Op::run(frame, sp, absolute_argument(Op::NUMBER, arg, next));
    match flow {
        Flow::Next => proceed(code, frame, sp, next),
        Flow::Jump(target) if target as usize >= next => proceed(code, frame, sp, target as usize),
        Flow::Jump(target) => loop_back(frame, sp, target as usize),
        _ => unwind(frame, sp, flow),
    }
}

#[inline(always)]
unsafe fn proceed(code: *const u8, frame: *mut PyFrameObject, sp: *mut *mut PyObject, offset: usize) -> Step {
    if THREADED { dispatch(code, frame, sp, offset) } else { Step::reference(frame, sp, offset) }
}

#[inline(never)]
unsafe extern "C" fn loop_back(frame: *mut PyFrameObject, sp: *mut *mut PyObject, target: usize) -> Step {
    quick::warm_up_and_resume(frame, sp, target)
}

#[inline(always)]
pub(super) unsafe fn start_at(frame: *mut PyFrameObject, sp: *mut *mut PyObject, offset: usize) -> Step {
    dispatch(PyBytes_AS_STRING((*(*frame).f_code).co_code).cast(), frame, sp, offset)
}

#[inline(always)]
unsafe fn dispatch(code: *const u8, frame: *mut PyFrameObject, sp: *mut *mut PyObject, offset: usize) -> Step {
    if Attention::any() {
        return dispatch_attentively(code, frame, sp, offset);
    }
    (*frame).f_lasti = offset as c_int;
    decode(code, frame, sp, offset, 0)
}

#[inline(always)]
unsafe fn decode(
    code: *const u8,
    frame: *mut PyFrameObject,
    sp: *mut *mut PyObject,
    offset: usize,
    high_bits: u32,
) -> Step {
    let (opcode, arg) = (*code.add(offset), *code.add(offset + 1));
    opcode_targets[usize::from(opcode)](code, frame, sp, offset + 2, high_bits | u32::from(arg))
}

#[cold]
#[inline(never)]
unsafe extern "C" fn dispatch_attentively(
    code: *const u8,
    frame: *mut PyFrameObject,
    sp: *mut *mut PyObject,
    offset: usize,
) -> Step {
    let Outcome { sp, flow } = before_instruction(code, frame, sp, offset);
    if flow == Flow::Next { decode(code, frame, sp, (*frame).f_lasti as usize, 0) } else { unwind(frame, sp, flow) }
}

/// Sees to interrupts, the trace function and the probe, and leaves the instruction to run in `f_lasti`.
#[inline(never)]
unsafe extern "C" fn before_instruction(
    code: *const u8,
    frame: *mut PyFrameObject,
    sp: *mut *mut PyObject,
    offset: usize,
) -> Outcome {
    Machine { frame, sp }.outcome_of(|machine| {
        let (thread, previous) = (PyThreadState_GET(), (*frame).f_lasti);
        if Attention::INTERRUPTS.is_raised() && may_interrupt(code, previous, offset) {
            handle_interrupts()?;
        }
        (*frame).f_lasti = offset as c_int;
        if (*thread).use_tracing != 0 && (*thread).c_tracefunc.is_some() && (*thread).tracing == 0 {
            (*frame).f_stacktop = sp;
            let traced = maybe_call_line_trace(frame, previous);
            machine.sp = std::mem::take(&mut (*frame).f_stacktop);
            traced?;
        }
        let stack_top = machine.sp;
        if crate::probe::active() {
            let (opcode, argument) = whole_instruction(code, (*frame).f_lasti as usize);
            event!(Opcode { frame, stack_top, opcode, argument });
        }
        Ok(Flow::Next)
    })
}

/// The opcode and argument at `offset`, with any EXTENDED_ARG prefixes folded in.
unsafe fn whole_instruction(code: *const u8, mut offset: usize) -> (u8, u32) {
    let mut argument = 0;
    while *code.add(offset) == op::EXTENDED_ARG {
        argument = (argument | u32::from(*code.add(offset + 1))) << 8;
        offset += 2;
    }
    (*code.add(offset), argument | u32::from(*code.add(offset + 1)))
}

/// Programs rely on there being no interrupt after the simplest opcodes, between `acquire()` and its `try`, or in the
/// outer frames of a `yield from`.
unsafe fn may_interrupt(code: *const u8, previous: c_int, next: usize) -> bool {
    use op::*;
    let after_simple = previous >= 0
        && matches!(
            whole_instruction(code, previous as usize).0,
            NOP | LOAD_FAST
                | LOAD_CONST
                | STORE_FAST
                | POP_TOP
                | ROT_TWO
                | ROT_THREE
                | DUP_TOP
                | DUP_TOP_TWO
                | JUMP_FORWARD
        );
    !after_simple
        && !matches!(whole_instruction(code, next).0, SETUP_FINALLY | SETUP_WITH | BEFORE_ASYNC_WITH | YIELD_FROM)
}
