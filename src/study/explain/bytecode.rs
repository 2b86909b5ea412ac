//! Reads instructions, what their arguments stand for, and the lines of Python that they come from.

use std::collections::HashMap;

use super::record::Instruction;
use crate::include::opcode::*;
use crate::python::*;
use crate::study::output::printable;
use crate::study::summary::{name_text, summary};

const COMPARISONS: [&str; 11] = ["<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match"];

/// The lines of the Python files seen so far, safe to show.
#[derive(Default)]
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    pub fn add(&mut self, file: &str, source: &[u8]) {
        let text = String::from_utf8_lossy(source);
        let lines = text.trim_start_matches('\u{feff}').lines().map(|line| printable(&line.replace('\t', "    ")));
        self.0.insert(file.into(), lines.collect());
    }

    /// Empty if the file cannot be read.
    pub fn line(&mut self, file: &str, number: usize) -> String {
        if !self.0.contains_key(file) {
            let is_source = std::path::Path::new(file).is_file();
            self.add(file, &is_source.then(|| std::fs::read(file).ok()).flatten().unwrap_or_default());
        }
        self.0[file].get(number.wrapping_sub(1)).cloned().unwrap_or_default()
    }
}

pub unsafe fn line_at(code: *mut PyCodeObject, offset: usize) -> usize {
    line_at_offset(code, offset as c_int).max(0) as usize
}

/// The name or constant that an argument indexes.
unsafe fn operand(code: *mut PyCodeObject, opcode: u8, argument: u32) -> Option<*mut PyObject> {
    let tables = match opcode {
        LOAD_CONST => [(*code).co_consts, empty_tuple()],
        LOAD_FAST | STORE_FAST | DELETE_FAST => [(*code).co_varnames, empty_tuple()],
        LOAD_CLOSURE | LOAD_DEREF | STORE_DEREF | DELETE_DEREF | LOAD_CLASSDEREF => {
            [(*code).co_cellvars, (*code).co_freevars]
        }
        STORE_NAME | DELETE_NAME | STORE_ATTR..=DELETE_GLOBAL | LOAD_NAME | LOAD_GLOBAL => {
            [(*code).co_names, empty_tuple()]
        }
        LOAD_ATTR | LOAD_METHOD | IMPORT_NAME | IMPORT_FROM => [(*code).co_names, empty_tuple()],
        _ => return None,
    };
    tables.into_iter().flat_map(|table| tuple_items(table)).nth(argument as usize).copied()
}

/// The offset after the instruction at `offset`, which may have prefixes.
pub unsafe fn next_offset(code: *mut PyCodeObject, offset: usize) -> usize {
    let words = bytes_slice((*code).co_code).get(offset..).unwrap_or_default().chunks(2);
    offset + 2 + 2 * words.take_while(|word| word[0] == EXTENDED_ARG).count()
}

/// Where the relative jump that covers `offset` leads, if it is this opcode.
pub unsafe fn jump_target(code: *mut PyCodeObject, offset: usize, opcode: u8) -> Option<usize> {
    let jump = instructions(code).into_iter().rfind(|instruction| instruction.offset <= offset)?;
    (Some(jump.name) == opcode_name(opcode)).then_some(next_offset(code, jump.offset) + jump.argument? as usize)
}

/// `argument` includes any `EXTENDED_ARG`; `offset` is that of the first prefix, where `f_lasti` points.
pub unsafe fn instruction(code: *mut PyCodeObject, offset: usize, opcode: u8, argument: u32) -> Instruction {
    let meaning = match (opcode, operand(code, opcode, argument)) {
        (LOAD_CONST, Some(constant)) => summary(constant),
        (_, Some(name)) => name_text(name),
        (COMPARE_OP, _) => COMPARISONS.get(argument as usize).copied().unwrap_or_default().into(),
        (FOR_ITER | JUMP_FORWARD | SETUP_LOOP..=SETUP_FINALLY | SETUP_WITH | SETUP_ASYNC_WITH, _) => {
            format!("to {}", next_offset(code, offset) + argument as usize)
        }
        _ => String::new(),
    };
    let name = opcode_name(opcode).unwrap_or("<unknown>");
    Instruction { offset, name, argument: (opcode >= HAVE_ARGUMENT).then_some(argument), meaning }
}

/// Every instruction of a code object, each with its prefixes folded in.
pub unsafe fn instructions(code: *mut PyCodeObject) -> Vec<Instruction> {
    let (mut listing, mut start, mut argument) = (Vec::new(), 0, 0u32);
    for (index, word) in bytes_slice((*code).co_code).chunks_exact(2).enumerate() {
        argument = argument << 8 | u32::from(word[1]);
        if word[0] != EXTENDED_ARG {
            listing.push(instruction(code, start, word[0], argument));
            (start, argument) = (2 * index + 2, 0);
        }
    }
    listing
}

/// The frame's fast locals that are set, by name.
pub unsafe fn fast_locals(frame: *mut PyFrameObject) -> impl Iterator<Item = (*mut PyObject, *mut PyObject)> {
    let code = (*frame).f_code;
    let values = c_slice((&raw const (*frame).f_localsplus).cast::<*mut PyObject>(), (*code).co_nlocals as Py_ssize_t);
    tuple_items((*code).co_varnames).iter().copied().zip(values.iter().copied()).filter(|(_, value)| !value.is_null())
}

/// The object that an instruction is about to load, replace or delete, so that its count is known beforehand.
pub unsafe fn named_object(frame: *mut PyFrameObject, opcode: u8, argument: u32) -> Option<*mut PyObject> {
    let name = operand((*frame).f_code, opcode, argument)?;
    // Names are interned, and a search by identity cannot run an `__eq__`.
    let is_it = |&(key, _): &(*mut PyObject, *mut PyObject)| key == name;
    let namespaces = match opcode {
        LOAD_CONST => return Some(name),
        LOAD_FAST | STORE_FAST | DELETE_FAST => return Some(fast_locals(frame).find(is_it)?.1),
        LOAD_NAME | STORE_NAME | DELETE_NAME => [(*frame).f_locals, (*frame).f_globals, (*frame).f_builtins],
        LOAD_GLOBAL | STORE_GLOBAL | DELETE_GLOBAL => [null_mut(), (*frame).f_globals, (*frame).f_builtins],
        _ => return None,
    };
    let dicts = namespaces.into_iter().filter(|&namespace| !namespace.is_null() && PyDict_Check(namespace));
    Some(dicts.flat_map(|dict| dict_pairs(dict)).find(is_it)?.1)
}
