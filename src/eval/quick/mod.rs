//! The quick tier.

mod step;

pub use step::*;

use crate::python::*;

pub struct Instruction {
    handler: Handler,
}

impl Instruction {
    const fn running(handler: Handler) -> Self {
        Instruction { handler }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Reference,
    Quick,
    Eager,
}

static mut TIER: Tier = Tier::Quick;

pub unsafe fn set_tier(tier: Tier) {
    TIER = tier;
}

pub unsafe fn release_quick_code(code: *mut PyCodeObject) {
    while let Some(zombie) = take_zombie_frame(code) {
        free_frame_memory(zombie.cast());
    }
}

pub(super) unsafe fn resume(frame: Frame, sp: *mut *mut PyObject, offset: usize) -> Step {
    Step::reference(frame, sp, offset)
}

pub(super) use resume as warm_up_and_resume;

pub(super) unsafe fn box_temporaries(_: Frame, _: *mut *mut PyObject) {}
