//! Chooses the positions at which a match is worth trying (`search` in Modules/sre_lib.h).

use super::matcher::{Abort, Attempt, Matcher};
use super::opening::Opening;
use super::program::{Anchor, Instruction, Program};
use super::{Host, MAXREPEAT};
use crate::algo::text::{Unit, copy_units, find, find_unit};
use std::ops::Range;

/// The most characters of a literal prefix that are searched for at once.
const MAX_PREFIX: usize = 16;

/// Which method of a pattern is at work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Match,
    FullMatch,
    Search,
}

/// Where and how to look.
#[derive(Clone, Copy)]
pub struct Request {
    pub mode: Mode,
    pub start: usize,
    /// The caller's `endpos`, which may lie before `start`.
    pub end: usize,
    /// Rules out an empty match at `start`, where the previous match was empty too.
    pub must_advance: bool,
}

/// Where a match can start.
pub(super) enum Starts {
    Anywhere,
    OfText,
    OfLines,
    /// At these characters, which are also the first `skip` instructions.
    Prefix {
        chars: Vec<u32>,
        skip: usize,
    },
    Opening(Box<Opening>),
}

impl Starts {
    pub fn of(program: &Program) -> Starts {
        let literal =
            |instruction: &Instruction| if let Instruction::Char(ch) = instruction { Some(*ch) } else { None };
        let chars: Vec<u32> = leading(program).map_while(literal).take(MAX_PREFIX).collect();
        match leading(program).next() {
            Some(Instruction::At(Anchor::Start)) => Starts::OfText,
            Some(Instruction::At(Anchor::LineStart)) => Starts::OfLines,
            Some(Instruction::Char(_)) => {
                Starts::Prefix { chars, skip: program.instructions.iter().map_while(literal).take(MAX_PREFIX).count() }
            }
            _ => Opening::of(program).map_or(Starts::Anywhere, |opening| Starts::Opening(opening.into())),
        }
    }
}

/// The instructions from the first on, without the marks.
fn leading(program: &Program) -> impl Iterator<Item = &Instruction> {
    program.instructions.iter().filter(|instruction| !matches!(instruction, Instruction::Mark(_)))
}

/// The class of an unbounded run that opens the pattern, as in `\w+@`. When a try fails, one that starts
/// later in the same run would only test some of the same ends again, unless groups are referred to.
pub(super) fn opening_run(program: &Program) -> Option<usize> {
    let refers = program.instructions.iter().any(|instruction| matches!(instruction, Instruction::GroupRef { .. }));
    match *leading(program).next()? {
        Instruction::Greedy { class, bounds, .. } | Instruction::Lazy { class, bounds } => {
            (bounds.max == MAXREPEAT && !refers).then_some(class as usize)
        }
        _ => None,
    }
}

impl Matcher {
    /// Looks for a match in `whole`, and returns its span.
    #[inline]
    pub fn find<T: Unit>(
        &mut self,
        program: &Program,
        whole: &[T],
        request: Request,
        host: &dyn Host,
    ) -> Result<Option<Range<usize>>, Abort> {
        let Request { mode, start, end, must_advance } = request;
        let text = &whole[..end];
        if text.len().saturating_sub(start) < program.min_len {
            return Ok(None);
        }
        let min_end = if mode == Mode::FullMatch { text.len() } else { start + usize::from(must_advance) };
        let attempt = Attempt { program, text, whole, host, min_end };
        self.prepare(program)?;
        let found = match mode {
            Mode::FullMatch if start > text.len() => Ok(None),
            Mode::Match | Mode::FullMatch => self.run(&attempt, 0, start).map(|end| Some(start..end?)),
            Mode::Search => self.search(&attempt, start),
        };
        self.release_stack();
        found
    }

    fn search<T: Unit>(&mut self, attempt: &Attempt<T>, mut start: usize) -> Result<Option<Range<usize>>, Abort> {
        let &Attempt { program, text, host, .. } = attempt;
        let starts = program.starts.get_or_init(|| Starts::of(program));
        let mut buffer = [T::from(0); MAX_PREFIX];
        let (prefix, skip) = match starts {
            Starts::Prefix { chars, .. } if chars.iter().any(|&ch| ch > T::MAX) => return Ok(None),
            Starts::Prefix { chars, skip } => {
                copy_units(&mut buffer, chars);
                (&buffer[..chars.len()], *skip)
            }
            _ => (&buffer[..0], 0),
        };
        while let Some(rest) = text.get(start..) {
            let distance = match starts {
                Starts::Anywhere => Some(0),
                Starts::OfText => (start == 0).then_some(0),
                Starts::OfLines if start == 0 => Some(0),
                Starts::OfLines => find_unit(&text[start - 1..], T::from(b'\n')),
                Starts::Prefix { .. } => find(rest, prefix),
                Starts::Opening(opening) => opening.find(rest),
            };
            let Some(distance) = distance else { break };
            start += distance;
            if let Some(end) = self.run(attempt, skip, start + skip)? {
                return Ok(Some(start..end));
            }
            start += 1 + program.opening_run.map_or(0, |class| program.classes[class].run_len(&text[start..], host));
        }
        Ok(None)
    }
}
