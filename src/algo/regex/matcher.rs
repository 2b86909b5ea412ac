//! Runs a program at one position, backtracking on a stack of its own (`match` in Modules/sre_lib.h).

use super::Host;
use super::class::Fold;
use super::program::{Anchor, Instruction, Possessive, Program};
use crate::algo::text::Unit;
use std::ops::Range;

/// Why a match stopped without an answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Abort {
    OutOfMemory,
    /// `Host::interrupted` said so.
    Interrupted,
}

const UNSET: usize = usize::MAX;

/// Backtracking steps and rounds of loops between two looks for a signal.
const POLL_INTERVAL: u32 = 1 << 12;

/// The stack that a matcher keeps for its next use.
const KEPT_FRAMES: usize = 1 << 10;

/// The progress of a loop.
#[derive(Clone, Copy)]
struct Counter {
    rounds: usize,
    /// Where the latest optional round began; a round that matched nothing is the last.
    round_start: usize,
}

/// A choice to come back to, or a change to undo on the way there.
#[derive(Clone, Copy)]
enum Frame {
    Resume {
        pc: u32,
        pos: usize,
    },
    /// A greedy run ends at `pos`, and may give back characters down to `floor`.
    Shrink {
        pc: u32,
        pos: usize,
        floor: usize,
    },
    /// A lazy run ends at `pos`, and may take more characters up to `ceiling`.
    Grow {
        pc: u32,
        pos: usize,
        ceiling: usize,
    },
    /// A lazy loop may go another round.
    Round {
        counter: u32,
        body: u32,
        pos: usize,
    },
    /// The bottom of a look-around's frames.
    Barrier {
        after: u32,
        pos: usize,
        wanted: bool,
    },
    UndoMark {
        mark: u32,
        value: usize,
        last_group: u32,
    },
    UndoCounter {
        counter: u32,
        value: Counter,
    },
}

/// One try at one position.
pub(super) struct Attempt<'a, T> {
    pub program: &'a Program,
    pub text: &'a [T],
    /// `text` and what follows `endpos`. Only an anchor in a match that starts there sees that.
    pub whole: &'a [T],
    pub host: &'a dyn Host,
    /// A match that ends before this position does not count.
    pub min_end: usize,
}

/// The memory that matching works in, and the groups of the latest match. One can serve many programs.
#[derive(Default)]
pub struct Matcher {
    stack: Vec<Frame>,
    marks: Vec<usize>,
    counters: Vec<Counter>,
    last_group: u32,
    /// Whether any mark may be set.
    marked: bool,
    steps: u32,
}

impl Matcher {
    /// What group `number` (from 1) matched.
    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        self.span(2 * (number - 1))
    }

    /// The number of the group that closed last.
    pub fn last_group(&self) -> Option<usize> {
        (self.last_group > 0).then_some(self.last_group as usize)
    }

    #[inline]
    fn span(&self, mark: usize) -> Option<Range<usize>> {
        let &[start, end] = self.marks.get(mark..)?.first_chunk()?;
        (start <= end && end != UNSET).then_some(start..end)
    }

    #[inline]
    pub(super) fn prepare(&mut self, program: &Program) -> Result<(), Abort> {
        self.marks.clear();
        self.marks.try_reserve(program.marks).map_err(|_| Abort::OutOfMemory)?;
        self.marks.resize(program.marks, UNSET);
        if self.counters.len() < program.counters {
            self.counters.resize(program.counters, Counter { rounds: 0, round_start: UNSET });
        }
        (self.last_group, self.marked) = (0, false);
        Ok(())
    }

    #[inline]
    pub(super) fn release_stack(&mut self) {
        self.stack.clear();
        self.stack.shrink_to(KEPT_FRAMES);
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) -> Result<(), Abort> {
        self.stack.try_reserve(1).map_err(|_| Abort::OutOfMemory)?;
        self.stack.push(frame);
        Ok(())
    }

    /// With no choice to come back to, there is no need to undo.
    #[inline(always)]
    fn push_undo(&mut self, frame: Frame) -> Result<(), Abort> {
        if self.stack.is_empty() { Ok(()) } else { self.push(frame) }
    }

    #[inline(always)]
    fn undo(&mut self, frame: Frame) {
        match frame {
            Frame::UndoMark { mark, value, last_group } => {
                self.marks[mark as usize] = value;
                self.last_group = last_group;
            }
            Frame::UndoCounter { counter, value } => self.counters[counter as usize] = value,
            _ => {}
        }
    }

    #[inline(always)]
    fn set_mark(&mut self, mark: u32, pos: usize) -> Result<(), Abort> {
        let value = std::mem::replace(&mut self.marks[mark as usize], pos);
        self.push_undo(Frame::UndoMark { mark, value, last_group: self.last_group })?;
        if mark % 2 == 1 {
            self.last_group = mark / 2 + 1;
        }
        self.marked = true;
        Ok(())
    }

    #[inline(always)]
    fn set_counter(&mut self, counter: u32, rounds: usize, round_start: usize) -> Result<(), Abort> {
        let value = std::mem::replace(&mut self.counters[counter as usize], Counter { rounds, round_start });
        self.push_undo(Frame::UndoCounter { counter, value })
    }

    #[inline(always)]
    fn poll(&mut self, host: &dyn Host) -> Result<(), Abort> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(POLL_INTERVAL) && host.interrupted() { Err(Abort::Interrupted) } else { Ok(()) }
    }

    /// Runs from instruction `pc` at `pos`, and returns where the match ends.
    pub(super) fn run<T: Unit>(
        &mut self,
        attempt: &Attempt<T>,
        mut pc: usize,
        mut pos: usize,
    ) -> Result<Option<usize>, Abort> {
        let &Attempt { program, text, host, min_end, .. } = attempt;
        let (instructions, lookaheads) = (&program.instructions[..], &program.lookaheads[..]);
        if std::mem::take(&mut self.marked) {
            self.marks.fill(UNSET);
            self.last_group = 0;
        }
        loop {
            let next = pc + 1;
            // Each arm either names the instruction to go on with, or fails.
            let target = match instructions[pc] {
                Instruction::Success if pos >= min_end => return Ok(Some(pos)),
                Instruction::Success | Instruction::Failure => None,
                Instruction::Char(ch) => {
                    pos += 1;
                    text.get(pos - 1).is_some_and(|unit| unit.code() == ch).then_some(next)
                }
                Instruction::Class(class) => {
                    let class = &program.classes[class as usize];
                    pos += 1;
                    text.get(pos - 1).is_some_and(|unit| class.contains(unit.code(), host)).then_some(next)
                }
                Instruction::At(anchor) => is_at(anchor, text, attempt.whole, pos, host).then_some(next),
                Instruction::Mark(mark) => self.set_mark(mark, pos).map(|()| Some(next))?,
                Instruction::Jump(target) => Some(target as usize),
                Instruction::Either(other) if !lookaheads[next].admits(text, pos) => Some(other as usize),
                Instruction::Either(other) => {
                    if lookaheads[other as usize].admits(text, pos) {
                        self.push(Frame::Resume { pc: other, pos })?;
                    }
                    Some(next)
                }
                Instruction::Greedy { .. } | Instruction::Lazy { .. } if pos > text.len() => None,
                Instruction::Greedy { class, bounds, possessive } => {
                    let (rest, floor) = (&text[pos..], pos + bounds.min as usize);
                    pos += program.classes[class as usize].run_len(&rest[..rest.len().min(bounds.limit())], host);
                    let keeps = possessive == Possessive::Always || (possessive == Possessive::InBytes && T::MAX < 256);
                    if pos > floor && !keeps {
                        self.push(Frame::Shrink { pc: next as u32, pos, floor })?;
                    }
                    (pos >= floor).then_some(next)
                }
                Instruction::Lazy { class, bounds } => {
                    let (rest, min) = (&text[pos..], bounds.min as usize);
                    let ceiling = pos + rest.len().min(bounds.limit());
                    pos += min;
                    let class = &program.classes[class as usize];
                    let enough = min == 0 || rest.get(..min).is_some_and(|head| class.run_len(head, host) == min);
                    if enough && pos < ceiling {
                        self.push(Frame::Grow { pc: next as u32, pos, ceiling })?;
                    }
                    enough.then_some(next)
                }
                Instruction::Repeat { counter, until } => {
                    self.set_counter(counter, 0, UNSET)?;
                    Some(until as usize)
                }
                Instruction::Until { counter, body, bounds, greedy } => {
                    self.poll(host)?;
                    let Counter { rounds, round_start } = self.counters[counter as usize];
                    if rounds < bounds.min as usize {
                        self.set_counter(counter, rounds + 1, round_start)?;
                        Some(body as usize)
                    } else if rounds >= bounds.limit()
                        || pos == round_start
                        || !lookaheads[body as usize].admits(text, pos)
                    {
                        Some(next)
                    } else if lookaheads[next].admits(text, pos) && !greedy {
                        self.push(Frame::Round { counter, body, pos })?;
                        Some(next)
                    } else {
                        if lookaheads[next].admits(text, pos) {
                            self.push(Frame::Resume { pc: next as u32, pos })?;
                        }
                        self.set_counter(counter, rounds + 1, pos)?;
                        Some(body as usize)
                    }
                }
                Instruction::Assert { back, after, wanted } => match pos.checked_sub(back as usize) {
                    Some(start) if lookaheads[next].admits(text, start) => {
                        self.push(Frame::Barrier { after, pos, wanted })?;
                        pos = start;
                        Some(next)
                    }
                    _ => (!wanted).then_some(after as usize),
                },
                Instruction::AssertEnd => self.leave_assertion().map(|origin| pos = origin).map(|()| next),
                Instruction::GroupRef { mark, fold } => {
                    let end = self.span(mark as usize).and_then(|group| repeats_at(text, group, pos, fold, host));
                    end.map(|end| pos = end).map(|()| next)
                }
                Instruction::GroupExists { mark, otherwise } => {
                    Some(if self.span(mark as usize).is_some() { next } else { otherwise as usize })
                }
            };
            (pc, pos) = match target {
                Some(target) => (target, pos),
                None => match self.backtrack(attempt)? {
                    Some(choice) => choice,
                    None => return Ok(None),
                },
            };
        }
    }

    /// Unwinds to the latest choice, and returns the instruction and position to go on from.
    #[inline(always)]
    fn backtrack<T: Unit>(&mut self, attempt: &Attempt<T>) -> Result<Option<(usize, usize)>, Abort> {
        let &Attempt { program, text, host, .. } = attempt;
        self.poll(host)?;
        while let Some(frame) = self.stack.pop() {
            let (pc, pos) = match frame {
                Frame::Resume { pc, pos } | Frame::Barrier { after: pc, pos, wanted: false } => (pc, pos),
                Frame::Shrink { pc, pos, floor } => {
                    let follower = &program.lookaheads[pc as usize];
                    let Some(pos) = (floor..pos).rfind(|&pos| follower.admits(text, pos)) else { continue };
                    self.push(Frame::Shrink { pc, pos, floor })?;
                    (pc, pos)
                }
                Frame::Grow { pc, pos, ceiling } => {
                    let Instruction::Lazy { class, .. } = program.instructions[pc as usize - 1] else { continue };
                    let (class, follower) = (&program.classes[class as usize], &program.lookaheads[pc as usize]);
                    let members = (pos..ceiling).take_while(|&pos| class.contains(text[pos].code(), host));
                    let Some(pos) = members.map(|pos| pos + 1).find(|&end| follower.admits(text, end)) else {
                        continue;
                    };
                    self.push(Frame::Grow { pc, pos, ceiling })?;
                    (pc, pos)
                }
                Frame::Round { counter, body, pos } => {
                    self.set_counter(counter, self.counters[counter as usize].rounds + 1, pos)?;
                    (body, pos)
                }
                Frame::Barrier { .. } | Frame::UndoMark { .. } | Frame::UndoCounter { .. } => {
                    self.undo(frame);
                    continue;
                }
            };
            return Ok(Some((pc as usize, pos)));
        }
        Ok(None)
    }

    /// Drops the choices of a look-around whose body has matched. Returns where it stood, unless it is a negative one.
    fn leave_assertion(&mut self) -> Option<usize> {
        let (bottom, pos, wanted) = self.stack.iter().enumerate().rev().find_map(|(at, frame)| match *frame {
            Frame::Barrier { pos, wanted, .. } => Some((at, pos, wanted)),
            _ => None,
        })?;
        // The groups that it set stay set until something earlier backtracks.
        let mut kept = bottom;
        for at in bottom..self.stack.len() {
            if let Frame::UndoMark { .. } = self.stack[at] {
                self.stack.swap(kept, at);
                kept += 1;
            }
        }
        self.stack.truncate(kept);
        wanted.then_some(pos)
    }
}

#[inline(always)]
fn is_at<T: Unit>(anchor: Anchor, text: &[T], whole: &[T], pos: usize, host: &dyn Host) -> bool {
    let (before, after) = (whole.get(pos.wrapping_sub(1)), text.get(pos));
    let is_newline = |unit: Option<&T>| unit.is_some_and(|unit| unit.is(b'\n'));
    match anchor {
        Anchor::Start => pos == 0,
        Anchor::LineStart => pos == 0 || is_newline(before),
        Anchor::End => pos == text.len() || (pos + 1 == text.len() && is_newline(after)),
        Anchor::LineEnd => pos == text.len() || is_newline(whole.get(pos)),
        Anchor::StringEnd => pos == text.len(),
        Anchor::Boundary(word, wanted) => {
            let in_word = |unit: Option<&T>| unit.is_some_and(|unit| word.contains(unit.code(), host));
            !text.is_empty() && (in_word(before) != in_word(after)) == wanted
        }
    }
}

/// If the text of `group` is at `pos` too, where it ends there.
fn repeats_at<T: Unit>(text: &[T], group: Range<usize>, pos: usize, fold: Fold, host: &dyn Host) -> Option<usize> {
    let end = pos + group.len();
    let same = |(a, b): (&T, &T)| a == b || fold.lower(a.code(), host) == fold.lower(b.code(), host);
    (end == pos || text.get(group)?.iter().zip(text.get(pos..end)?).all(same)).then_some(end)
}
