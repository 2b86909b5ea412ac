//! A pattern in the form that the matcher runs.

use super::Host;
use super::class::{Category, Class, Fold};
use super::decode::{InvalidCode, decode};
use super::lookahead::{self, Lookahead};
use super::search::{Starts, opening_run};

/// A condition on a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    LineStart,
    /// `$` without `re.MULTILINE`: the end, or just before a final newline.
    End,
    LineEnd,
    StringEnd,
    /// `\b` (`true`) or `\B` (`false`), for this idea of a word character.
    Boundary(Category, bool),
}

/// The least and greatest number of repetitions.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: u32,
    pub max: u32,
}

impl Bounds {
    #[inline(always)]
    pub fn limit(self) -> usize {
        if self.max == super::MAXREPEAT { usize::MAX } else { self.max as usize }
    }
}

/// The text in which giving back part of a greedy run can never help.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Possessive {
    Never,
    InBytes,
    Always,
}

/// One step. Unless it says otherwise, the next instruction follows on success.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Success,
    Failure,
    Char(u32),
    Class(u32),
    At(Anchor),
    /// Records the position: mark `2n` opens group `n + 1`, and mark `2n + 1` closes it.
    Mark(u32),
    Jump(u32),
    /// Goes on, and should that fail, tries the given instruction.
    Either(u32),
    Greedy {
        class: u32,
        bounds: Bounds,
        possessive: Possessive,
    },
    Lazy {
        class: u32,
        bounds: Bounds,
    },
    /// Resets the counter of a loop and jumps to its `Until`.
    Repeat {
        counter: u32,
        until: u32,
    },
    /// Ends the body of a loop, and chooses between another round and what follows.
    Until {
        counter: u32,
        body: u32,
        bounds: Bounds,
        greedy: bool,
    },
    /// Opens a look-around that starts `back` characters earlier; `after` follows its `AssertEnd`.
    Assert {
        back: u32,
        after: u32,
        wanted: bool,
    },
    AssertEnd,
    /// Matches the text between this mark and the next again.
    GroupRef {
        mark: u32,
        fold: Fold,
    },
    /// Jumps unless the group that this mark opens has matched.
    GroupExists {
        mark: u32,
        otherwise: u32,
    },
}

/// A checked and analysed pattern.
#[derive(Default)]
pub struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// For each instruction, the characters at which it has a chance.
    pub(super) lookaheads: Vec<Lookahead>,
    pub(super) classes: Vec<Class>,
    pub(super) marks: usize,
    pub(super) counters: usize,
    pub(super) min_len: usize,
    /// Worked out at the first search, since many patterns are only ever matched.
    pub(super) starts: std::cell::OnceCell<Starts>,
    pub(super) opening_run: Option<usize>,
}

impl Program {
    /// Reads the output of `sre_compile` for a pattern with this many groups.
    pub fn new(code: &[u32], groups: usize, host: &dyn Host) -> Result<Program, InvalidCode> {
        let mut program = decode(code, groups, host)?;
        program.lookaheads = lookahead::analyse(&program);
        lookahead::mark_possessive_runs(&mut program);
        program.opening_run = opening_run(&program);
        Ok(program)
    }
}
