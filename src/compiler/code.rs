//! A code object as plain data, with its body as a control-flow graph or as bytes.

use crate::include::opcode::*;
use crate::include::*;
use crate::parser::constant::Constant;
use crate::parser::text::Name;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Code<Body> {
    pub name: Name,
    pub first_line: i32,
    pub argcount: usize,
    pub kwonlyargcount: usize,
    pub flags: CodeFlags,
    pub consts: Vec<Const<Body>>,
    pub names: Vec<Name>,
    pub varnames: Vec<Name>,
    pub freevars: Vec<Name>,
    pub cellvars: Vec<Name>,
    pub body: Body,
}

/// An entry of `co_consts`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Const<Body> {
    Value(Constant),
    Code(Rc<Code<Body>>),
}

impl<Body> std::hash::Hash for Const<Body> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Self::Value(value) => value.hash(state),
            Self::Code(code) => (&code.name, code.first_line, &code.names).hash(state),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Bytecode {
    /// Opcode and argument pairs.
    pub code: Vec<[u8; 2]>,
    pub lnotab: Vec<u8>,
    pub stacksize: i32,
}

/// A place in a `FlowGraph` that jumps refer to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Label(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Instruction {
    pub opcode: u8,
    /// The argument, or for a jump the number of its label.
    pub argument: u32,
}

/// Instructions in their final order, with jumps that refer to labels.
#[derive(Clone, Default, Debug)]
pub struct FlowGraph {
    pub instructions: Vec<Instruction>,
    /// The index of the instruction that each label precedes.
    pub labels: Vec<usize>,
    /// The instructions that start a statement or a line, by index, with their lines.
    pub lines: Vec<(usize, i32)>,
}

/// Code objects that differ only in their line tables are equal.
impl PartialEq for FlowGraph {
    fn eq(&self, other: &Self) -> bool {
        self.instructions == other.instructions && self.labels == other.labels
    }
}

impl Eq for FlowGraph {}

impl FlowGraph {
    /// The index of the instruction that a jump leads to.
    pub fn target(&self, instruction: Instruction) -> Option<usize> {
        jump_kind(instruction.opcode).map(|_| self.labels[instruction.argument as usize])
    }

    /// The runs of instructions that are entered only at the top and left only at the bottom.
    pub fn basic_blocks(&self) -> Vec<Range<usize>> {
        let mut bounds = vec![0, self.instructions.len()];
        for (index, &instruction) in self.instructions.iter().enumerate() {
            let target = self.target(instruction);
            bounds.extend(target);
            if target.is_some() || !falls_through(instruction.opcode) {
                bounds.push(index + 1);
            }
        }
        bounds.sort_unstable();
        bounds.dedup();
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Absolute,
    /// Forward, from the end of the instruction.
    Relative,
}

pub fn jump_kind(opcode: u8) -> Option<Jump> {
    match opcode {
        JUMP_ABSOLUTE | CONTINUE_LOOP | POP_JUMP_IF_FALSE | POP_JUMP_IF_TRUE | JUMP_IF_FALSE_OR_POP
        | JUMP_IF_TRUE_OR_POP => Some(Jump::Absolute),
        JUMP_FORWARD | FOR_ITER | SETUP_LOOP | SETUP_EXCEPT | SETUP_FINALLY | SETUP_WITH | SETUP_ASYNC_WITH => {
            Some(Jump::Relative)
        }
        _ => None,
    }
}

pub fn falls_through(opcode: u8) -> bool {
    !matches!(opcode, JUMP_ABSOLUTE | JUMP_FORWARD | RETURN_VALUE | RAISE_VARARGS | BREAK_LOOP | CONTINUE_LOOP)
}

/// How many code units an instruction takes, with its `EXTENDED_ARG` prefixes.
pub fn instrsize(argument: usize) -> usize {
    1 + usize::from(argument > 0xff) + usize::from(argument > 0xffff) + usize::from(argument > 0xff_ffff)
}

/// Fills `units` with one instruction and its prefixes.
pub fn write_op_arg(units: &mut [[u8; 2]], opcode: u8, argument: usize) {
    for (place, unit) in units.iter_mut().rev().enumerate() {
        *unit = [if place == 0 { opcode } else { EXTENDED_ARG }, (argument >> (8 * place)) as u8];
    }
}
