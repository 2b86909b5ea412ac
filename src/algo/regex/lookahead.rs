//! Works out which characters can come next at each instruction, so that hopeless choices are never tried.

use super::class::Class;
use super::program::{Anchor, Instruction, Possessive, Program};
use crate::algo::text::Unit;

/// The bit that stands for every character from 256 up.
pub(super) const WIDE: usize = 256;
/// The bit that stands for the end of the text.
const END: usize = 257;

/// A set of the first 256 characters, `WIDE` and `END`. It may hold too much, but never too little.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lookahead([u64; 5]);

impl Lookahead {
    const NOTHING: Lookahead = Lookahead([0; 5]);
    const ANYTHING: Lookahead = Lookahead([u64::MAX; 5]);

    pub fn of(bits: impl IntoIterator<Item = usize>) -> Lookahead {
        let mut set = Self::NOTHING;
        bits.into_iter().for_each(|bit| set.0[bit / 64] |= 1 << (bit % 64));
        set
    }

    pub fn of_class(class: &Class) -> Lookahead {
        let mut set = Self::of((!class.is_narrow()).then_some(WIDE));
        for (word, members) in set.0.iter_mut().zip(class.table.as_chunks::<64>().0) {
            *word = (0..64).fold(0, |word, bit| word | u64::from(members[bit]) << bit);
        }
        set
    }

    pub fn or(self, other: Lookahead) -> Lookahead {
        Lookahead(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn and(self, other: Lookahead) -> Lookahead {
        Lookahead(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 != 0
    }

    /// Whether what is at `pos` is in the set.
    #[inline(always)]
    pub fn admits<T: Unit>(&self, text: &[T], pos: usize) -> bool {
        self.has(text.get(pos).map_or(END, |unit| WIDE.min(unit.code() as usize)))
    }
}

/// Each set depends on later instructions, and through a loop on earlier ones, so passes repeat until none grows.
pub(super) fn analyse(program: &Program) -> Vec<Lookahead> {
    let classes: Vec<_> = program.classes.iter().map(Lookahead::of_class).collect();
    let mut sets = vec![Lookahead::NOTHING; program.instructions.len() + 1];
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for (pc, &instruction) in program.instructions.iter().enumerate().rev() {
            let next = sets[pc + 1];
            let set = match instruction {
                Instruction::Success | Instruction::AssertEnd | Instruction::GroupRef { .. } => Lookahead::ANYTHING,
                Instruction::Failure => Lookahead::NOTHING,
                Instruction::Char(ch) => Lookahead::of([WIDE.min(ch as usize)]),
                Instruction::Class(class) => classes[class as usize],
                Instruction::At(Anchor::End | Anchor::LineEnd | Anchor::StringEnd) => {
                    next.and(Lookahead::of([b'\n'.into(), END]))
                }
                Instruction::At(_) | Instruction::Mark(_) => next,
                Instruction::Greedy { class, bounds, .. } | Instruction::Lazy { class, bounds } => {
                    classes[class as usize].or(if bounds.min == 0 { next } else { Lookahead::NOTHING })
                }
                Instruction::Assert { back: 0, after, wanted: true } => next.and(sets[after as usize]),
                Instruction::Jump(target) | Instruction::Assert { after: target, .. } => sets[target as usize],
                Instruction::Repeat { until, .. } => match program.instructions[until as usize] {
                    Instruction::Until { bounds, .. } if bounds.min > 0 => next,
                    _ => sets[until as usize],
                },
                Instruction::Either(other)
                | Instruction::Until { body: other, .. }
                | Instruction::GroupExists { otherwise: other, .. } => next.or(sets[other as usize]),
            };
            growing |= set != sets[pc] && program.counters > 0;
            sets[pc] = set;
        }
    }
    sets
}

/// Finds the greedy runs, such as the one in `\d+,`, that are followed by something they cannot contain.
pub(super) fn mark_possessive_runs(program: &mut Program) {
    for (instruction, next) in program.instructions.iter_mut().zip(&program.lookaheads[1..]) {
        if let Instruction::Greedy { class, possessive, .. } = instruction {
            let shared = next.and(Lookahead::of_class(&program.classes[*class as usize]));
            if shared == Lookahead::NOTHING {
                *possessive = Possessive::Always;
            } else if shared == Lookahead::of([WIDE]) {
                *possessive = Possessive::InBytes;
            }
        }
    }
}
