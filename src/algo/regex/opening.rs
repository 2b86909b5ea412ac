//! Finds where the first few characters of a match could be, testing all of them at once with shifts of one byte.

use super::lookahead::{Lookahead, WIDE};
use super::program::{Instruction, Program};
use crate::algo::text::Unit;

/// The characters that can stand at each of the first `len` places of a match.
pub(super) struct Opening {
    /// Bit `n` is set if the character can stand at place `n`. The last entry is for all from 256 up.
    places: [u8; WIDE + 1],
    len: usize,
}

/// An instruction, and whether it is a run that has already taken a character.
type State = (usize, bool);

impl Opening {
    /// `None` if a match can be empty.
    pub fn of(program: &Program) -> Option<Opening> {
        let mut opening = Opening { places: [0; WIDE + 1], len: 0 };
        let mut states = vec![(0, false)];
        while opening.len < u8::BITS as usize
            && let Some((possible, later)) = step(program, states)
        {
            for (ch, places) in opening.places.iter_mut().enumerate() {
                *places |= u8::from(possible.has(ch)) << opening.len;
            }
            (states, opening.len) = (later, opening.len + 1);
        }
        (opening.len > 0).then_some(opening)
    }

    #[inline]
    pub fn find<T: Unit>(&self, text: &[T]) -> Option<usize> {
        // Bit `n` says that the last `n + 1` characters fit the first places.
        let mut fitting = 0u32;
        let complete = 1 << (self.len - 1);
        let last = text.iter().position(|unit| {
            fitting = (2 * fitting + 1) & u32::from(self.places[WIDE.min(unit.code() as usize)]);
            fitting >= complete
        })?;
        Some(last + 1 - self.len)
    }
}

/// The characters that `states` can take next, and the states after that. `None` if the match might end here.
fn step(program: &Program, mut states: Vec<State>) -> Option<(Lookahead, Vec<State>)> {
    let (mut possible, mut later) = (Lookahead::of([]), Vec::new());
    let mut seen = vec![[false; 2]; program.instructions.len()];
    while let Some((pc, has_begun)) = states.pop() {
        if std::mem::replace(&mut seen[pc][usize::from(has_begun)], true) {
            continue;
        }
        let next = (pc + 1, false);
        match program.instructions[pc] {
            Instruction::Success | Instruction::AssertEnd | Instruction::GroupRef { .. } => return None,
            Instruction::Failure => {}
            Instruction::Char(_) | Instruction::Class(_) => {
                possible = possible.or(program.lookaheads[pc]);
                later.push(next);
            }
            Instruction::Greedy { class, bounds, .. } | Instruction::Lazy { class, bounds } => {
                possible = possible.or(Lookahead::of_class(&program.classes[class as usize]));
                later.push((pc, true));
                states.extend((has_begun || bounds.min == 0).then_some(next));
            }
            Instruction::At(_) | Instruction::Mark(_) => states.push(next),
            Instruction::Jump(target) | Instruction::Assert { after: target, .. } => {
                states.push((target as usize, false))
            }
            Instruction::Repeat { until, .. } => states.push(match program.instructions[until as usize] {
                Instruction::Until { bounds, .. } if bounds.min > 0 => next,
                _ => (until as usize, false),
            }),
            Instruction::Either(other)
            | Instruction::Until { body: other, .. }
            | Instruction::GroupExists { otherwise: other, .. } => states.extend([next, (other as usize, false)]),
        }
    }
    Some((possible, later))
}
