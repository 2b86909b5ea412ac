//! Turns a control-flow graph into bytes, a line table and a stack size (the end of Python/compile.c).

use super::code::*;
use crate::include::opcode::{CONTINUE_LOOP, stack_effect};
use std::rc::Rc;

/// Assembles `graph` and the code nested in it. The peephole pass has not run on the result.
pub fn assemble(graph: &Code<FlowGraph>) -> Code<Bytecode> {
    let consts = graph.consts.iter().map(|entry| match entry {
        Const::Value(value) => Const::Value(value.clone()),
        Const::Code(nested) => Const::Code(Rc::new(assemble(nested))),
    });
    let body = &graph.body;
    let offsets = assemble_jump_offsets(body);
    let mut code = vec![[0; 2]; offsets[body.instructions.len()]];
    for (index, instruction) in body.instructions.iter().enumerate() {
        write_op_arg(
            &mut code[offsets[index]..offsets[index + 1]],
            instruction.opcode,
            argument(body, index, &offsets),
        );
    }
    Code {
        name: graph.name.clone(),
        first_line: graph.first_line,
        argcount: graph.argcount,
        kwonlyargcount: graph.kwonlyargcount,
        flags: graph.flags,
        consts: consts.collect(),
        names: graph.names.clone(),
        varnames: graph.varnames.clone(),
        freevars: graph.freevars.clone(),
        cellvars: graph.cellvars.clone(),
        body: Bytecode { code, lnotab: assemble_lnotab(body, graph.first_line, &offsets), stacksize: stackdepth(body) },
    }
}

/// An instruction's argument, given the offset in code units at which each one starts.
fn argument(graph: &FlowGraph, index: usize, offsets: &[usize]) -> usize {
    let Instruction { opcode, argument } = graph.instructions[index];
    let target = || offsets[graph.labels[argument as usize]];
    match jump_kind(opcode) {
        None => argument as usize,
        Some(Jump::Absolute) => 2 * target(),
        Some(Jump::Relative) => 2 * (target() - offsets[index + 1]),
    }
}

/// The offset of each instruction, then of the end. A jump that needs a prefix moves what follows, so that other jumps
/// may need one in turn.
fn assemble_jump_offsets(graph: &FlowGraph) -> Vec<usize> {
    let mut offsets = vec![0; graph.instructions.len() + 1];
    let mut widened = offsets.clone();
    loop {
        for index in 0..graph.instructions.len() {
            widened[index + 1] = widened[index] + instrsize(argument(graph, index, &offsets));
        }
        if widened.last() == offsets.last() {
            return widened;
        }
        std::mem::swap(&mut offsets, &mut widened);
    }
}

/// Pairs of a step in bytes and a signed step in lines. A step that is too large for a byte takes several pairs.
fn assemble_lnotab(graph: &FlowGraph, first_line: i32, offsets: &[usize]) -> Vec<u8> {
    let mut table = Vec::with_capacity(2 * graph.lines.len());
    let (mut last_offset, mut last_line) = (0, first_line);
    for &(index, line) in &graph.lines {
        let (mut bytes, mut lines) = (2 * (offsets[index] - last_offset), line.wrapping_sub(last_line));
        (last_offset, last_line) = (offsets[index], line);
        if bytes == 0 && lines == 0 {
            continue;
        }
        if bytes > 255 {
            table.extend(std::iter::repeat_n([255, 0], bytes / 255).flatten());
            bytes %= 255;
        }
        if i8::try_from(lines).is_err() {
            let step = lines.clamp(-128, 127);
            for _ in 0..lines / step {
                table.extend([std::mem::take(&mut bytes) as u8, step as u8]);
            }
            lines %= step;
        }
        table.extend([bytes as u8, lines as u8]);
    }
    table
}

/// The greatest depth of the value stack on any path. Going through the code in order, rather than path by path, visits
/// what follows a `finally` once, though its paths arrive with different depths.
fn stackdepth(graph: &FlowGraph) -> i32 {
    const UNREACHED: i32 = i32::MIN;
    let mut deepest_entry = vec![UNREACHED; graph.instructions.len() + 1];
    deepest_entry[0] = 0;
    let mut index = 0;
    while let Some(&instruction) = graph.instructions.get(index) {
        let depth = deepest_entry[index];
        index += 1;
        if depth == UNREACHED {
            continue;
        }
        let after =
            |jump| depth + stack_effect(instruction.opcode, instruction.argument as i32, Some(jump)).unwrap_or(0);
        if falls_through(instruction.opcode) {
            deepest_entry[index] = deepest_entry[index].max(after(false));
        }
        // `continue` unwinds the stack, to a loop whose depth is already known.
        if let Some(target) = graph.target(instruction).filter(|_| instruction.opcode != CONTINUE_LOOP)
            && deepest_entry[target] < after(true)
        {
            deepest_entry[target] = after(true);
            index = index.min(target);
        }
    }
    deepest_entry.into_iter().max().unwrap_or(0)
}
