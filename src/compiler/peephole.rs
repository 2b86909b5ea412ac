//! Local rewrites of finished bytecode (Python/peephole.c).
//!
//! One pass replaces instructions in place and pads with `NOP`s; a second squeezes those out. Indices count code units.

use super::code::*;
use crate::include::opcode::*;
use crate::parser::constant::Constant;
use std::rc::Rc;

/// The constants of the code that is being optimized.
pub trait ConstantPool {
    fn is_true(&mut self, index: usize) -> bool;

    /// Appends a tuple of some constants, and returns its index.
    fn add_tuple(&mut self, indices: &[usize]) -> Option<usize>;
}

impl ConstantPool for Vec<Const<Bytecode>> {
    fn is_true(&mut self, index: usize) -> bool {
        !matches!(&self[index], Const::Value(value) if !value.is_true())
    }

    fn add_tuple(&mut self, indices: &[usize]) -> Option<usize> {
        let items = indices.iter().map(|&index| match &self[index] {
            Const::Value(value) => Some(value.clone()),
            Const::Code(_) => None,
        });
        self.push(Const::Value(Constant::Tuple(items.collect::<Option<_>>()?)));
        Some(self.len() - 1)
    }
}

/// Optimizes `code` and the code nested in it.
pub fn optimize(code: &mut Code<Bytecode>) {
    for entry in &mut code.consts {
        if let Const::Code(nested) = entry {
            optimize(Rc::make_mut(nested));
        }
    }
    if let Some(optimized) = optimize_units(&code.body.code, &mut code.body.lnotab, &mut code.consts) {
        code.body.code = optimized;
    }
}

/// The optimized code, or `None` if it must stay as it is.
pub fn optimize_units(code: &[[u8; 2]], lnotab: &mut [u8], pool: &mut dyn ConstantPool) -> Option<Vec<[u8; 2]>> {
    // A step of 255 may be part of a longer one, which the adjustment below cannot shorten.
    if lnotab.contains(&255) {
        return None;
    }
    let mut peephole = Peephole { code: code.to_vec(), blocks: Vec::new() };
    peephole.markblocks();
    peephole.rewrite(pool);
    peephole.remove_nops(lnotab)
}

struct Peephole {
    code: Vec<[u8; 2]>,
    /// For each unit, the number of jump targets up to it: two units are in one block if theirs are equal.
    blocks: Vec<usize>,
}

fn is_unconditional_jump(opcode: u8) -> bool {
    matches!(opcode, JUMP_ABSOLUTE | JUMP_FORWARD)
}

/// The truth value on which a conditional jump is taken.
fn jump_condition(opcode: u8) -> Option<bool> {
    match opcode {
        POP_JUMP_IF_TRUE | JUMP_IF_TRUE_OR_POP => Some(true),
        POP_JUMP_IF_FALSE | JUMP_IF_FALSE_OR_POP => Some(false),
        _ => None,
    }
}

impl Peephole {
    fn opcode(&self, index: usize) -> u8 {
        self.code.get(index).map_or(0, |unit| unit[0])
    }

    /// The first unit from `index` on that is not a prefix.
    fn find_op(&self, index: usize) -> usize {
        index + self.code.iter().skip(index).take_while(|unit| unit[0] == EXTENDED_ARG).count()
    }

    /// The first prefix of the instruction at `index`.
    fn start_of(&self, index: usize) -> usize {
        index - self.code[..index].iter().rev().take_while(|unit| unit[0] == EXTENDED_ARG).count()
    }

    fn get_arg(&self, index: usize) -> usize {
        self.code[self.start_of(index)..=index].iter().fold(0, |argument, unit| argument << 8 | usize::from(unit[1]))
    }

    fn jump_target(&self, index: usize) -> Option<usize> {
        let base = if jump_kind(self.opcode(index))? == Jump::Relative { index + 1 } else { 0 };
        Some(base + self.get_arg(index) / 2)
    }

    fn same_block(&self, first: usize, last: usize) -> bool {
        self.blocks[first] == self.blocks[last]
    }

    fn markblocks(&mut self) {
        let mut blocks = vec![0; self.code.len() + 1];
        for target in (0..self.code.len()).filter_map(|index| self.jump_target(index)) {
            blocks[target.min(self.code.len())] = 1;
        }
        for index in 1..blocks.len() {
            blocks[index] += blocks[index - 1];
        }
        self.blocks = blocks;
    }

    /// Replaces the units `first..=last` with instructions that take no argument, and pads the rest.
    fn replace(&mut self, first: usize, last: usize, opcodes: &[u8]) {
        for (place, unit) in self.code[first..=last].iter_mut().enumerate() {
            *unit = [opcodes.get(place).copied().unwrap_or(NOP), 0];
        }
    }

    /// Replaces the units `first..=last` with one instruction at their end, if it fits.
    fn copy_op_arg(&mut self, first: usize, last: usize, opcode: u8, argument: usize) {
        if first + instrsize(argument) <= last + 1 {
            self.replace(first, last, &[]);
            write_op_arg(&mut self.code[last + 1 - instrsize(argument)..=last], opcode, argument);
        }
    }

    fn rewrite(&mut self, pool: &mut dyn ConstantPool) {
        let (mut index, mut constants_in_a_row) = (self.find_op(0), 0);
        while index < self.code.len() {
            let mut next = self.find_op(index + 1);
            let constants_before = std::mem::take(&mut constants_in_a_row);
            match self.opcode(index) {
                LOAD_CONST => {
                    let start = self.start_of(index);
                    let tested = self.opcode(next) == POP_JUMP_IF_FALSE && self.same_block(start, index + 1);
                    if tested && pool.is_true(self.get_arg(index)) {
                        self.replace(start, next, &[]);
                    } else {
                        constants_in_a_row = constants_before + 1;
                    }
                }
                BUILD_TUPLE => self.simplify_tuple(index, next, constants_before, pool),
                RETURN_VALUE => {
                    let unreachable = (index + 1..self.code.len()).take_while(|&unit| self.same_block(index, unit));
                    let last = unreachable.last().unwrap_or(index);
                    self.replace(index, last, &[RETURN_VALUE]);
                    next = self.find_op(last + 1);
                }
                _ => {
                    if let Some(target) = self.jump_target(index) {
                        let target = self.find_op(target);
                        match self.merge_conditional_jumps(index, target) {
                            Some(merged) => next = merged,
                            None => self.thread_jump(index, target),
                        }
                    }
                }
            }
            index = next;
        }
    }

    /// A tuple of constants becomes a constant, and one that is unpacked at once becomes rotations.
    fn simplify_tuple(&mut self, index: usize, next: usize, constants_before: usize, pool: &mut dyn ConstantPool) {
        let (start, size) = (self.start_of(index), self.get_arg(index));
        if size > 0 && constants_before >= size {
            let mut loads: Vec<usize> =
                (0..start).rev().filter(|&unit| self.opcode(unit) == LOAD_CONST).take(size).collect();
            loads.reverse();
            let first = self.start_of(loads[0]);
            if self.same_block(first, start) {
                if let Some(tuple) = pool.add_tuple(&loads.iter().map(|&load| self.get_arg(load)).collect::<Vec<_>>()) {
                    self.copy_op_arg(first, index, LOAD_CONST, tuple);
                }
                return;
            }
        }
        if self.opcode(next) == UNPACK_SEQUENCE && self.same_block(start, index + 1) && size == self.get_arg(next) {
            match size {
                0 | 1 => self.replace(start, next, &[]),
                2 => self.replace(start, next, &[ROT_TWO]),
                3 => self.replace(start, next, &[ROT_THREE, ROT_TWO]),
                _ => {}
            }
        }
    }

    /// A jump that keeps its operand already knows what a second test of it will do. Returns where the new jump is.
    fn merge_conditional_jumps(&mut self, index: usize, target: usize) -> Option<usize> {
        let condition = jump_condition(self.opcode(index))?;
        if matches!(self.opcode(index), POP_JUMP_IF_TRUE | POP_JUMP_IF_FALSE) {
            return None;
        }
        let (opcode, argument) = match jump_condition(self.opcode(target))? == condition {
            true => (self.opcode(target), self.get_arg(target)),
            false => (if condition { POP_JUMP_IF_TRUE } else { POP_JUMP_IF_FALSE }, 2 * (target + 1)),
        };
        let (room, needed) = (instrsize(self.get_arg(index)), instrsize(argument));
        if needed > room {
            return None;
        }
        let start = index + 1 - room;
        self.replace(start, index, &[]);
        write_op_arg(&mut self.code[start..start + needed], opcode, argument);
        Some(start + needed - 1)
    }

    /// A jump to a jump goes straight to the end, and a jump to a return returns.
    fn thread_jump(&mut self, index: usize, target: usize) {
        let (start, opcode) = (self.start_of(index), self.opcode(index));
        if is_unconditional_jump(opcode) && self.opcode(target) == RETURN_VALUE {
            return self.replace(start, index, &[RETURN_VALUE]);
        }
        if is_unconditional_jump(self.opcode(target))
            && let Some(destination) = self.jump_target(target)
        {
            let opcode = if opcode == JUMP_FORWARD { JUMP_ABSOLUTE } else { opcode };
            let base = if jump_kind(opcode) == Some(Jump::Relative) { index + 1 } else { 0 };
            if let Some(distance) = destination.checked_sub(base) {
                self.copy_op_arg(start, index, opcode, 2 * distance);
            }
        }
    }

    fn remove_nops(mut self, lnotab: &mut [u8]) -> Option<Vec<[u8; 2]>> {
        let mut new_index = std::mem::take(&mut self.blocks);
        new_index[0] = 0;
        for (index, unit) in self.code.iter().enumerate() {
            new_index[index + 1] = new_index[index] + usize::from(unit[0] != NOP);
        }
        let (mut old, mut last_new) = (0, 0);
        for step in lnotab.iter_mut().step_by(2) {
            old += usize::from(*step) / 2;
            let new = *new_index.get(old)?;
            *step = (2 * (new - last_new)) as u8;
            last_new = new;
        }
        for index in 0..self.code.len() {
            if let Some(target) = self.jump_target(index) {
                let (start, opcode) = (self.start_of(index), self.opcode(index));
                let base = if jump_kind(opcode) == Some(Jump::Relative) { new_index[index] + 1 } else { 0 };
                write_op_arg(&mut self.code[start..=index], opcode, 2 * (new_index.get(target)? - base));
            }
        }
        self.code.retain(|unit| unit[0] != NOP);
        Some(self.code)
    }
}
