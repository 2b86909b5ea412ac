//! How control passes between instructions, frames and tiers without native recursion.

use super::*;
use crate::eval::reference;

/// Rust does not promise to turn a final call into a jump. Where it will not, handlers return to [`Step::run`].
pub const THREADED: bool = cfg!(threaded_dispatch);

/// The instruction to run next, for [`Step::run`]; NULL when the evaluator is to return.
///
/// Fast paths never make one: they jump. A slow path returns one, which also gives back whatever native stack it used.
#[repr(transparent)]
#[must_use]
pub struct Step(Ip);

// What goes with a `Step`. The next handler reads it before anything else can run.
static mut FRAME: Frame = null_mut();
static mut STACK_POINTER: Slot = null_mut();
static mut OFFSET: usize = 0;
static mut RESULT: *mut PyObject = null_mut();

static mut TO_REFERENCE: Instruction = Instruction::running(enter_reference);
static mut TO_CALLER: Instruction = Instruction::running(return_to_caller);

unsafe extern "C" fn enter_reference(_: Ip, frame: Frame) -> Step {
    reference::start_at(frame, STACK_POINTER, OFFSET)
}

unsafe extern "C" fn return_to_caller(_: Ip, callee: Frame) -> Step {
    (*frame_private(callee)).link.finish(callee, RESULT)
}

impl Step {
    #[inline(always)]
    pub(super) unsafe fn to(ip: Ip, frame: Frame) -> Step {
        FRAME = frame;
        Step(ip)
    }

    /// Go on in the reference tier. The stack must hold no unboxed value.
    #[inline(always)]
    pub unsafe fn reference(frame: Frame, sp: Slot, offset: usize) -> Step {
        (STACK_POINTER, OFFSET) = (sp, offset);
        Step::to(&raw mut TO_REFERENCE, frame)
    }

    /// Runs until the frame that native code started is left, and returns its result.
    #[inline(always)]
    pub unsafe fn run(mut self) -> *mut PyObject {
        while !self.0.is_null() {
            self = ((*self.0).handler)(self.0, FRAME);
        }
        RESULT
    }
}

/// Jumps to the instruction at `ip`.
#[inline(always)]
pub(super) unsafe fn next(ip: Ip, frame: Frame) -> Step {
    if THREADED { ((*ip).handler)(ip, frame) } else { Step::to(ip, frame) }
}

/// Completes the instruction at `site`, once the frame that it started has been left with `result`, which is NULL
/// after an exception.
pub(super) type Finish = unsafe extern "C" fn(site: Ip, callee: Frame, result: *mut PyObject) -> Step;

/// Where a frame's result goes. It lives in the frame, since extensions switch native stacks under us.
#[derive(Clone, Copy)]
pub struct ReturnLink {
    /// NULL if native code ran the frame.
    pub(super) site: Ip,
    pub(super) finish: Finish,
    /// References that CPython's C functions would hold for the length of the call. `finish` knows which are set.
    pub(super) held: [*mut PyObject; 2],
    /// Where a generator last yielded in the quick tier, or NULL. It may have gone on in the other tier since.
    pub last_yield: Ip,
}

pub(super) unsafe extern "C" fn return_to_native(_: Ip, _: Frame, result: *mut PyObject) -> Step {
    RESULT = result;
    Step(null_mut())
}

impl ReturnLink {
    #[inline(always)]
    pub fn set_native(&mut self) {
        (self.site, self.finish) = (null_mut(), return_to_native);
    }

    #[inline(always)]
    pub(super) unsafe fn finish(self, callee: Frame, result: *mut PyObject) -> Step {
        (self.finish)(self.site, callee, result)
    }

    /// [`finish`](Self::finish), by way of [`Step::run`], for a caller that is not in a position to jump.
    #[inline(always)]
    pub unsafe fn deliver(self, callee: Frame, result: *mut PyObject) -> Step {
        RESULT = result;
        if self.site.is_null() { Step(null_mut()) } else { Step::to(&raw mut TO_CALLER, callee) }
    }
}
