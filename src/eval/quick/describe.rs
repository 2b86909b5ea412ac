//! What the quick tier has made of a code object, for the study tools.

use super::*;

pub struct Translated {
    pub offset: usize,
    /// `None` where the quick tier never goes.
    pub stack_depth: Option<usize>,
    /// What the site's handler does and what it relies on; `None` if the instruction needs no guard or has none yet.
    pub action_and_guard: Option<(&'static str, &'static str)>,
    /// Whether the instruction chooses its handler by its operands.
    pub is_site: bool,
    /// How many loads before the site are read in place by its handler.
    pub fused_loads: usize,
    pub specializations: usize,
}

/// One row for each bytecode instruction; `None` if the code has not been translated.
pub unsafe fn describe(code: *mut PyCodeObject) -> Option<Vec<Translated>> {
    let translation = (*code_private(code)).translation.cast::<Translation>().as_ref()?;
    let bottom = translation.instructions[1].top;
    let row = |(index, (history, instruction)): (usize, (&History, &Instruction))| Translated {
        offset: 2 * index,
        stack_depth: (instruction.top != UNREACHED).then(|| usize::from(instruction.top - bottom)),
        action_and_guard: history.plan.map(|number| (number.plan().action, number.plan().guard)),
        is_site: sites::is_site(instruction.opcode),
        fused_loads: history.fused_loads.into(),
        specializations: history.specializations.into(),
    };
    Some(translation.histories.iter().zip(&translation.instructions[1..]).enumerate().map(row).collect())
}
