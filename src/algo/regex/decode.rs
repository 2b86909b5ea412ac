//! Checks SRE code and turns it into instructions (the `_validate` functions of Modules/_sre.c).

use super::class::{Category, Class, Fold, Item, Set};
use super::program::{Anchor, Bounds, Instruction, Possessive, Program};
use super::{Host, MAXGROUPS};
use std::collections::HashMap;

/// The words are not something that `sre_compile` could have produced.
#[derive(Debug)]
pub struct InvalidCode;

type Decoded<T> = Result<T, InvalidCode>;

/// Far deeper than `sre_compile` can recurse.
const MAX_NESTING: usize = 4000;

/// The operation codes of the library's `sre_constants`.
pub(super) mod op {
    pub const FAILURE: u32 = 0;
    pub const SUCCESS: u32 = 1;
    pub const ANY: u32 = 2;
    pub const ANY_ALL: u32 = 3;
    pub const ASSERT: u32 = 4;
    pub const ASSERT_NOT: u32 = 5;
    pub const AT: u32 = 6;
    pub const BRANCH: u32 = 7;
    pub const CATEGORY: u32 = 9;
    pub const CHARSET: u32 = 10;
    pub const BIGCHARSET: u32 = 11;
    pub const GROUPREF: u32 = 12;
    pub const GROUPREF_EXISTS: u32 = 13;
    pub const IN: u32 = 14;
    pub const INFO: u32 = 15;
    pub const JUMP: u32 = 16;
    pub const LITERAL: u32 = 17;
    pub const MARK: u32 = 18;
    pub const MAX_UNTIL: u32 = 19;
    pub const MIN_UNTIL: u32 = 20;
    pub const NOT_LITERAL: u32 = 21;
    pub const NEGATE: u32 = 22;
    pub const RANGE: u32 = 23;
    pub const REPEAT: u32 = 24;
    pub const REPEAT_ONE: u32 = 25;
    pub const MIN_REPEAT_ONE: u32 = 27;
    pub const FIRST_IGNORE: u32 = 28;
    pub const RANGE_UNI_IGNORE: u32 = 40;
}

/// Splits a code such as `LITERAL_UNI_IGNORE` into the plain operation and its way of folding case.
fn split_fold(code: u32) -> (u32, Fold) {
    if !(op::FIRST_IGNORE..op::RANGE_UNI_IGNORE).contains(&code) {
        return (code, Fold::Exact);
    }
    let at = (code - op::FIRST_IGNORE) as usize;
    ([op::GROUPREF, op::IN, op::LITERAL, op::NOT_LITERAL][at % 4], [Fold::Ascii, Fold::Locale, Fold::Unicode][at / 4])
}

fn require(condition: bool) -> Decoded<()> {
    if condition { Ok(()) } else { Err(InvalidCode) }
}

/// The part of a block that has not been read yet.
#[derive(Clone, Copy)]
struct Words<'a>(&'a [u32]);

impl<'a> Words<'a> {
    fn take(&mut self, len: usize) -> Decoded<&'a [u32]> {
        self.0.split_off(..len).ok_or(InvalidCode)
    }

    fn word(&mut self) -> Decoded<u32> {
        Ok(self.take(1)?[0])
    }

    /// Reads a block that starts with its own length.
    fn block(&mut self) -> Decoded<Words<'a>> {
        let len = self.word()?.checked_sub(1).ok_or(InvalidCode)?;
        self.take(len as usize).map(Words)
    }

    /// Removes the terminator that must end the block.
    fn ending_in(self, terminator: u32) -> Decoded<Words<'a>> {
        self.0.strip_suffix(&[terminator]).map(Words).ok_or(InvalidCode)
    }

    fn bounds(&mut self) -> Decoded<Bounds> {
        let (min, max) = (self.word()?, self.word()?);
        require(min <= max).map(|()| Bounds { min, max })
    }
}

pub(super) fn decode(code: &[u32], groups: usize, host: &dyn Host) -> Decoded<Program> {
    require(groups <= MAXGROUPS as usize && code.len() < i32::MAX as usize)?;
    let mut decoder = Decoder { program: Program::default(), known_classes: HashMap::new(), groups, depth: 0, host };
    decoder.sequence(Words(code).ending_in(op::SUCCESS)?)?;
    decoder.emit(Instruction::Success);
    Ok(decoder.program)
}

struct Decoder<'a> {
    program: Program,
    known_classes: HashMap<(u32, &'a [u32]), u32>,
    groups: usize,
    depth: usize,
    host: &'a dyn Host,
}

impl<'a> Decoder<'a> {
    fn here(&self) -> u32 {
        self.program.instructions.len() as u32
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    /// Keeps a place for an instruction whose target is not known yet.
    fn reserve(&mut self) -> u32 {
        self.emit(Instruction::Failure);
        self.here() - 1
    }

    fn patch(&mut self, place: u32, instruction: Instruction) {
        self.program.instructions[place as usize] = instruction;
    }

    fn sequence(&mut self, mut words: Words<'a>) -> Decoded<()> {
        self.sequence_until_jump(&mut words)?;
        require(words.0.is_empty())
    }

    fn sequence_until_jump(&mut self, words: &mut Words<'a>) -> Decoded<()> {
        self.depth += 1;
        require(self.depth <= MAX_NESTING && self.host.may_nest())?;
        while words.0.first().is_some_and(|&code| code != op::JUMP) {
            let code = words.word()?;
            match code {
                op::BRANCH => self.branch(words)?,
                op::REPEAT => self.repeat(words)?,
                op::ASSERT | op::ASSERT_NOT => self.assertion(words.block()?, code == op::ASSERT)?,
                op::GROUPREF_EXISTS => self.conditional(words)?,
                op::INFO => self.info(words.block()?)?,
                _ => self.leaf(code, words).map(|instruction| self.emit(instruction))?,
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Keeps the least length of a match. `Starts` finds better prefixes than the ones given here.
    fn info(&mut self, mut block: Words<'a>) -> Decoded<()> {
        let header = block.take(3)?;
        require(header[0] < 8)?;
        if self.here() == 0 {
            self.program.min_len = header[1] as usize;
        }
        Ok(())
    }

    #[inline(never)]
    fn leaf(&mut self, code: u32, words: &mut Words<'a>) -> Decoded<Instruction> {
        Ok(match split_fold(code) {
            (op::FAILURE, _) => Instruction::Failure,
            (op::SUCCESS, _) => Instruction::Success,
            (op::LITERAL, Fold::Exact) => Instruction::Char(words.word()?),
            (op::AT, _) => Instruction::At(anchor(words.word()?)?),
            (op::MARK, _) => {
                let mark = words.word()?;
                Instruction::Mark(self.opening_mark(mark / 2, self.groups + 1)? + mark % 2)
            }
            (op::GROUPREF, fold) => {
                Instruction::GroupRef { mark: self.opening_mark(words.word()?, self.groups)?, fold }
            }
            (op::REPEAT_ONE | op::MIN_REPEAT_ONE, _) => {
                let mut block = words.block()?.ending_in(op::SUCCESS)?;
                let bounds = block.bounds()?;
                let class = self.class(block.word()?, &mut block)?;
                require(block.0.is_empty())?;
                match code {
                    op::REPEAT_ONE => Instruction::Greedy { class, bounds, possessive: Possessive::Never },
                    _ => Instruction::Lazy { class, bounds },
                }
            }
            _ => Instruction::Class(self.class(code, words)?),
        })
    }

    fn opening_mark(&mut self, group: u32, limit: usize) -> Decoded<u32> {
        require((group as usize) < limit)?;
        self.program.marks = self.program.marks.max(2 * group as usize + 2);
        Ok(2 * group)
    }

    /// Reads any operation that tests one character, and returns the number of its class.
    fn class(&mut self, code: u32, words: &mut Words<'a>) -> Decoded<u32> {
        let (plain, fold) = split_fold(code);
        let operands = match plain {
            op::ANY | op::ANY_ALL => &[],
            op::LITERAL | op::NOT_LITERAL => words.take(1)?,
            op::IN => words.block()?.ending_in(op::FAILURE)?.0,
            _ => return Err(InvalidCode),
        };
        if let Some(&class) = self.known_classes.get(&(code, operands)) {
            return Ok(class);
        }
        let (items, negated) = match (plain, operands) {
            (op::ANY, _) => (vec![Item::Range(b'\n'.into(), b'\n'.into())], true),
            (op::ANY_ALL, _) => (Vec::new(), true),
            (op::IN, [op::NEGATE, rest @ ..]) => (set_items(Words(rest))?, true),
            (op::IN, _) => (set_items(Words(operands))?, false),
            _ => (vec![Item::Range(operands[0], operands[0])], plain == op::NOT_LITERAL),
        };
        let class = self.program.classes.len() as u32;
        self.program.classes.push(Class::new(Set { items, negated, fold, is_literal: plain != op::IN }, self.host));
        self.known_classes.insert((code, operands), class);
        Ok(class)
    }

    /// `(length, code, JUMP, distance)* 0`
    fn branch(&mut self, words: &mut Words<'a>) -> Decoded<()> {
        let mut exits = Vec::new();
        loop {
            let [body @ .., op::JUMP, _] = words.block()?.0 else { return Err(InvalidCode) };
            if words.0.first() == Some(&0) {
                words.word()?;
                self.sequence(Words(body))?;
                break;
            }
            let choice = self.reserve();
            self.sequence(Words(body))?;
            exits.push(self.reserve());
            self.patch(choice, Instruction::Either(self.here()));
        }
        exits.into_iter().for_each(|exit| self.patch(exit, Instruction::Jump(self.here())));
        Ok(())
    }

    /// `length, min, max, code, MAX_UNTIL or MIN_UNTIL`
    fn repeat(&mut self, words: &mut Words<'a>) -> Decoded<()> {
        let mut block = words.block()?;
        let bounds = block.bounds()?;
        let until = words.word()?;
        require(matches!(until, op::MAX_UNTIL | op::MIN_UNTIL))?;
        let greedy = until == op::MAX_UNTIL;
        let entry = self.reserve();
        self.sequence(block)?;
        if greedy && (bounds.min, bounds.max) == (0, 1) {
            self.patch(entry, Instruction::Either(self.here()));
        } else {
            let counter = self.program.counters as u32;
            self.program.counters += 1;
            self.patch(entry, Instruction::Repeat { counter, until: self.here() });
            self.emit(Instruction::Until { counter, body: entry + 1, bounds, greedy });
        }
        Ok(())
    }

    /// `distance back, code, SUCCESS`
    fn assertion(&mut self, mut block: Words<'a>, wanted: bool) -> Decoded<()> {
        let back = block.word()?;
        require(i32::try_from(back).is_ok())?;
        let entry = self.reserve();
        self.sequence(block.ending_in(op::SUCCESS)?)?;
        self.emit(Instruction::AssertEnd);
        self.patch(entry, Instruction::Assert { back, after: self.here(), wanted });
        Ok(())
    }

    /// `group, length + 1, code`, and for an "else" part, `JUMP, length, code` with the first two inside the length.
    fn conditional(&mut self, words: &mut Words<'a>) -> Decoded<()> {
        let mark = self.opening_mark(words.word()?, self.groups)?;
        let len = words.word()?.checked_sub(2).ok_or(InvalidCode)?;
        let mut present = Words(words.take(len as usize)?);
        let entry = self.reserve();
        self.sequence_until_jump(&mut present)?;
        let mut otherwise = self.here();
        if let [op::JUMP, len @ 1..=u32::MAX] = *present.0 {
            let exit = self.reserve();
            otherwise = self.here();
            self.sequence(Words(words.take(len as usize - 1)?))?;
            self.patch(exit, Instruction::Jump(self.here()));
        } else {
            require(present.0.is_empty())?;
        }
        self.patch(entry, Instruction::GroupExists { mark, otherwise });
        Ok(())
    }
}

fn anchor(code: u32) -> Decoded<Anchor> {
    use Anchor::*;
    use Category::{LocaleWord, UnicodeWord, Word};
    const ANCHORS: [Anchor; 12] = [
        Start,
        LineStart,
        Start,
        Boundary(Word, true),
        Boundary(Word, false),
        End,
        LineEnd,
        StringEnd,
        Boundary(LocaleWord, true),
        Boundary(LocaleWord, false),
        Boundary(UnicodeWord, true),
        Boundary(UnicodeWord, false),
    ];
    ANCHORS.get(code as usize).copied().ok_or(InvalidCode)
}

fn set_items(mut words: Words) -> Decoded<Vec<Item>> {
    use Category::*;
    const CATEGORIES: [Category; 9] =
        [Digit, Space, Word, LineBreak, LocaleWord, UnicodeDigit, UnicodeSpace, UnicodeWord, UnicodeLineBreak];
    let mut items = Vec::new();
    while let Ok(code) = words.word() {
        items.push(match code {
            op::LITERAL => words.word().map(|ch| Item::Range(ch, ch))?,
            op::RANGE => Item::Range(words.word()?, words.word()?),
            op::RANGE_UNI_IGNORE => Item::CaselessRange(words.word()?, words.word()?),
            op::CATEGORY => {
                let code = words.word()? as usize;
                Item::Category(*CATEGORIES.get(code / 2).ok_or(InvalidCode)?, code.is_multiple_of(2))
            }
            op::CHARSET => Item::Bitmap(words.take(8)?.into()),
            op::BIGCHARSET => {
                let blocks = words.word()? as usize;
                let block_of: Box<[u8]> = words.take(64)?.iter().flat_map(|word| word.to_ne_bytes()).collect();
                require(block_of.iter().all(|&block| usize::from(block) < blocks))?;
                Item::Blocks(block_of, words.take(8 * blocks)?.into())
            }
            _ => return Err(InvalidCode),
        });
    }
    Ok(items)
}
