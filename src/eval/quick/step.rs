//! How control passes between instructions, frames and tiers without native recursion.

use super::Instruction;
use crate::eval::reference;
use crate::python::*;

/// Rust does not promise to turn a final call into a jump. Where it will not, handlers return to [`Step::run`].
pub const THREADED: bool = cfg!(threaded_dispatch);

pub type Ip = *mut Instruction;
pub type Frame = *mut PyFrameObject;
pub type Handler = unsafe extern "C" fn(Ip, Frame) -> Step;

/// What runs next, in two registers. Three instructions that belong to no code stand for leaving the quick tier.
#[repr(C)]
#[must_use]
pub struct Step {
    pub(super) ip: Ip,
    pub(super) frame: Frame,
}

static mut TO_REFERENCE: Instruction = Instruction::running(enter_reference);
static mut TO_CALLER: Instruction = Instruction::running(finish_call);

/// What does not fit in a `Step`. The next handler reads it before anything else can run.
static mut STACK_POINTER: *mut *mut PyObject = null_mut();
static mut OFFSET: usize = 0;
static mut RESULT: *mut PyObject = null_mut();

unsafe extern "C" fn enter_reference(_: Ip, frame: Frame) -> Step {
    reference::start_at(frame, STACK_POINTER, OFFSET)
}

unsafe extern "C" fn finish_call(_: Ip, callee: Frame) -> Step {
    let ReturnLink { site, finish } = (*frame_private(callee)).link;
    finish.unwrap_unchecked()(site, callee, RESULT)
}

impl Step {
    /// Go on in the reference tier.
    #[inline(always)]
    pub unsafe fn reference(frame: Frame, sp: *mut *mut PyObject, offset: usize) -> Step {
        (STACK_POINTER, OFFSET) = (sp, offset);
        Step { ip: &raw mut TO_REFERENCE, frame }
    }

    /// Return from `_PyEval_EvalFrameDefault`.
    #[inline(always)]
    pub(super) fn exit(result: *mut PyObject) -> Step {
        Step { ip: null_mut(), frame: result.cast() }
    }

    /// Runs until the frame that native code started is left, and returns its result.
    #[inline(always)]
    pub unsafe fn run(mut self) -> *mut PyObject {
        while !self.ip.is_null() {
            self = ((*self.ip).handler)(self.ip, self.frame);
        }
        self.frame.cast()
    }
}

/// Jumps to the instruction at `ip`.
#[inline(always)]
pub(super) unsafe fn next(ip: Ip, frame: Frame) -> Step {
    if THREADED { ((*ip).handler)(ip, frame) } else { Step { ip, frame } }
}

/// Completes the instruction at `site` once the frame that it started has been left with `result`, which is NULL after
/// an exception.
pub type Finish = unsafe extern "C" fn(site: Ip, callee: Frame, result: *mut PyObject) -> Step;

/// Where a frame's result goes. It lives in the frame, since extensions switch native stacks under us.
#[derive(Clone, Copy)]
pub struct ReturnLink {
    pub(super) site: Ip,
    pub(super) finish: Option<Finish>,
}

impl ReturnLink {
    pub const NATIVE: ReturnLink = ReturnLink { site: null_mut(), finish: None };

    #[inline(always)]
    pub unsafe fn deliver(self, frame: Frame, result: *mut PyObject) -> Step {
        if self.finish.is_none() {
            return Step::exit(result);
        }
        RESULT = result;
        Step { ip: &raw mut TO_CALLER, frame }
    }
}
