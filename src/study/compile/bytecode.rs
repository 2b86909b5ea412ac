//! Describes code objects and flow graphs. Code from a file may be damaged, so no index is trusted.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::compiler::code::{Code, Const, FlowGraph, Jump, falls_through, jump_kind};
use crate::python::opcode::*;
use crate::python::*;
use crate::study::summary::{name_text, summary};

const COMPARISONS: [&str; 11] = ["<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match"];

fn opname(opcode: u8) -> String {
    opcode_name(opcode).map_or_else(|| format!("<{opcode}>"), str::to_owned)
}

/// What an argument refers to, unless it is just a number.
unsafe fn meaning(code: *mut PyCodeObject, opcode: u8, argument: usize) -> Option<String> {
    let name = |names, index: usize| tuple_items(names).get(index).map(|&name| name_text(name));
    match opcode {
        LOAD_CONST => tuple_items((*code).co_consts).get(argument).map(|&value| summary(value)),
        LOAD_NAME | STORE_NAME | DELETE_NAME | LOAD_GLOBAL | STORE_GLOBAL | DELETE_GLOBAL | LOAD_ATTR | STORE_ATTR
        | DELETE_ATTR | LOAD_METHOD | IMPORT_NAME | IMPORT_FROM => name((*code).co_names, argument),
        LOAD_FAST | STORE_FAST | DELETE_FAST => name((*code).co_varnames, argument),
        LOAD_CLOSURE | LOAD_DEREF | STORE_DEREF | DELETE_DEREF | LOAD_CLASSDEREF => name((*code).co_cellvars, argument)
            .or_else(|| name((*code).co_freevars, argument - Py_SIZE((*code).co_cellvars) as usize)),
        COMPARE_OP => COMPARISONS.get(argument).map(|&spelling| spelling.to_owned()),
        _ => None,
    }
}

unsafe fn instructions(code: *mut PyCodeObject) -> Value {
    let mut prefix = 0u32;
    let units = bytes_slice((*code).co_code).as_chunks().0.iter().zip((0..).step_by(2));
    let instructions = units.map(|(&[opcode, low], offset): (_, usize)| {
        let argument = prefix | u32::from(low);
        prefix = if opcode == EXTENDED_ARG { argument << 8 } else { 0 };
        let argument = argument as usize;
        json!({
            "offset": offset,
            "line": line_at_offset(code, offset as c_int),
            "opname": opname(opcode),
            "arg": (opcode >= HAVE_ARGUMENT).then_some(argument),
            "meaning": meaning(code, opcode, argument),
            "target": jump_kind(opcode).map(|kind| if kind == Jump::Relative { offset + 2 + argument } else { argument }),
        })
    });
    instructions.collect()
}

/// A code object, followed by each one that is nested in it.
pub(super) unsafe fn code_objects(outermost: *mut PyObject) -> Value {
    let (mut described, mut pending, mut seen) = (Vec::new(), vec![outermost], HashSet::new());
    while let Some(object) = pending.pop() {
        let code = object.cast::<PyCodeObject>();
        let names = |names| tuple_items(names).iter().map(|&name| name_text(name)).collect::<Value>();
        let consts = tuple_items((*code).co_consts);
        pending.extend(consts.iter().rev().filter(|&&value| PyCode_Check(value) && seen.insert(value)));
        described.push(json!({
            "name": name_text((*code).co_name),
            "line": (*code).co_firstlineno,
            "filename": name_text((*code).co_filename),
            "argcount": (*code).co_argcount,
            "kwonlyargcount": (*code).co_kwonlyargcount,
            "stacksize": (*code).co_stacksize,
            "flags": (*code).co_flags.iter_names().map(|(name, _)| name).collect::<Value>(),
            "consts": consts.iter().map(|&value| summary(value)).collect::<Value>(),
            "names": names((*code).co_names),
            "varnames": names((*code).co_varnames),
            "cellvars": names((*code).co_cellvars),
            "freevars": names((*code).co_freevars),
            "instructions": instructions(code),
        }));
    }
    described.into()
}

/// The basic blocks of `code` and of the code nested in it. `object` was assembled from it, and has the same tables.
pub(super) unsafe fn flow_graphs(code: &Code<FlowGraph>, object: *mut PyObject) -> Value {
    let (mut described, mut pending) = (Vec::new(), vec![(code, object.cast::<PyCodeObject>())]);
    while let Some((code, object)) = pending.pop() {
        let entries = code.consts.iter().zip(tuple_items((*object).co_consts)).rev();
        pending.extend(entries.filter_map(|(entry, nested)| match entry {
            Const::Code(code) => Some((&**code, nested.cast())),
            Const::Value(_) => None,
        }));
        let blocks = basic_blocks(&code.body, object);
        described.push(json!({"name": name_text((*object).co_name), "line": code.first_line, "blocks": blocks}));
    }
    described.into()
}

unsafe fn basic_blocks(graph: &FlowGraph, code: *mut PyCodeObject) -> Value {
    let blocks = graph.basic_blocks();
    let block_at = |index: usize| blocks.binary_search_by_key(&index, |block| block.start).ok();
    let described = blocks.iter().map(|block| {
        let last = graph.instructions[block.end - 1];
        let instructions = graph.instructions[block.clone()].iter().map(|&instruction| {
            let (opcode, argument) = (instruction.opcode, instruction.argument as usize);
            let shown = (opcode >= HAVE_ARGUMENT && graph.target(instruction).is_none()).then_some(argument);
            json!({"opname": opname(opcode), "arg": shown, "meaning": meaning(code, opcode, argument)})
        });
        json!({
            "instructions": instructions.collect::<Value>(),
            "jump": graph.target(last).and_then(block_at),
            "next": block_at(block.end).filter(|_| falls_through(last.opcode)),
        })
    });
    described.collect()
}
