//! The quick tier: hot code, translated into an array of instructions with inline caches. `co_code` never changes.
//!
//! There is one [`Instruction`] for each bytecode instruction, and the depth of the stack before each is known, so a
//! frame can pass between the tiers anywhere. A *site*, such as a `BINARY_ADD`, looks at its operands when it first
//! runs and installs a handler for them. That handler is only a guard and a fast path; when the guard fails, the
//! opcode's one function runs.
//!
//! Fusion overlays the array rather than shortening it:
//!
//! ```text
//! LOAD_FAST a    int add (local, constant) -> local ---.   a failed guard only pushes `a`,
//! LOAD_CONST 1   load constant                         |   and the instructions
//! BINARY_ADD     int add (stack, stack) -> local       |   underneath take over
//! STORE_FAST b   store local                           |
//! ...          <---------------------------------------'
//! ```

mod arithmetic;
mod attribute_plans;
mod attributes;
mod branches;
mod builtin_calls;
mod calls;
mod depths;
mod describe;
mod frames;
mod generators;
mod generic;
mod globals;
mod instruction;
mod iteration;
mod operands;
mod overloads;
mod simple;
mod sinks;
mod sites;
mod slots;
mod step;
mod subscripts;
mod super_calls;
mod translate;
mod unboxed;

pub use attribute_plans::forget_shared_names;
pub use describe::{Translated, describe};
pub use frames::call_directly;
pub use generators::{resume_directly, step_directly};
pub use step::{ReturnLink, Step, THREADED};
pub(super) use unboxed::discard_temporaries;

use self::instruction::*;
use self::step::*;
use crate::include::opcode as op;
use crate::python::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    /// Translate nothing.
    Reference,
    /// Translate code once it is hot.
    Quick,
    /// Translate all code on first use.
    Eager,
}

static mut TIER: Tier = Tier::Quick;

/// Code is hot after this many calls and loop iterations, and one more for each [`BYTES_PER_WARMTH`] of its length.
const WARM_UP: u32 = 12;
const BYTES_PER_WARMTH: u32 = 64;
/// The `warmth` of code that stays in the reference tier.
const DECLINED: u32 = u32::MAX;

pub unsafe fn set_tier(tier: Tier) {
    TIER = tier;
}

/// NULL if the code has not been translated.
#[inline(always)]
unsafe fn instructions_of(code: *mut PyCodeObject) -> Ip {
    (*code_private(code)).quick.cast()
}

/// The instruction at a bytecode offset, if it has been translated for a stack of this depth. A `finally` body is
/// translated only for the depth at which it is entered normally.
#[inline(always)]
unsafe fn entry_point(frame: Frame, sp: Slot, offset: usize) -> Option<Ip> {
    let ip = instructions_of((*frame).f_code).check().ok()?.add(offset / 2);
    (slot(frame, (*ip).top) == sp).then_some(ip)
}

/// Goes on at `offset`, in the quick tier if possible.
#[inline]
pub(super) unsafe fn resume(frame: Frame, sp: Slot, offset: usize) -> Step {
    match entry_point(frame, sp, offset) {
        Some(ip) if !Attention::any() => Step::to(ip, frame),
        _ => Step::reference(frame, sp, offset),
    }
}

/// [`resume`], for the start of a call or a loop iteration.
#[inline]
pub(super) unsafe fn warm_up_and_resume(frame: Frame, sp: Slot, offset: usize) -> Step {
    if instructions_of((*frame).f_code).is_null() {
        warm_up((*frame).f_code);
    }
    resume(frame, sp, offset)
}

#[inline(never)]
unsafe fn warm_up(code: *mut PyCodeObject) {
    let warmth = &raw mut (*code_private(code)).warmth;
    if TIER == Tier::Reference || *warmth == DECLINED || Attention::any() {
        return;
    }
    *warmth += 1;
    if TIER == Tier::Eager || *warmth > WARM_UP + Py_SIZE((*code).co_code) as u32 / BYTES_PER_WARMTH {
        *warmth = DECLINED;
        translate::translate(code);
    }
}

/// Frees what the evaluator has attached to a dying code object.
pub unsafe fn release_quick_code(code: *mut PyCodeObject) {
    while let Some(zombie) = take_zombie_frame(code) {
        free_frame_memory(zombie.cast());
    }
    if let Ok(translation) = (*code_private(code)).translation.check() {
        drop(Box::from_raw(translation.cast::<Translation>()));
    }
}
