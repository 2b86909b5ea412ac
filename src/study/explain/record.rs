//! What `explain` has to say about one event, whatever the format.

use std::collections::HashMap;
use std::rc::Rc;

use crate::probe::Site;
use crate::python::*;
use crate::study::output::Output;
use crate::study::source::{Located, locate, ours_at};
use crate::study::summary::summary;

/// What `--show` and `--hide` choose between.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opcodes,
    Stack,
    Calls,
    Notes,
    Refcounts,
    Memory,
    FreeLists,
    TypeCache,
    Collections,
    Gil,
}

impl Kind {
    pub const NAMES: [&str; 10] =
        ["opcodes", "stack", "calls", "notes", "refcounts", "memory", "free-lists", "type-cache", "gc", "gil"];

    pub fn named(name: &str) -> Option<Kind> {
        use Kind::*;
        let kinds = [Opcodes, Stack, Calls, Notes, Refcounts, Memory, FreeLists, TypeCache, Collections, Gil];
        Some(kinds[Self::NAMES.iter().position(|&known| known == name)?])
    }
}

/// An object as it looked. The pointer is good only while its record is being shown, and may be NULL.
#[derive(Clone)]
pub struct Sighting {
    pub object: *mut PyObject,
    pub text: String,
}

impl Sighting {
    pub unsafe fn of(object: *mut PyObject) -> Self {
        Sighting { object, text: summary(object) }
    }
}

/// An argument or a result.
pub enum Value {
    Object(Sighting),
    /// A C array of objects.
    Objects(Vec<Sighting>),
    Int(i64),
    Text(String),
    Address(usize),
    Nothing,
}

impl Value {
    pub fn sightings(&self) -> &[Sighting] {
        match self {
            Value::Object(sighting) => std::slice::from_ref(sighting),
            Value::Objects(sightings) => sightings,
            _ => &[],
        }
    }

    pub fn text(&self) -> String {
        match self {
            Value::Object(sighting) => sighting.text.clone(),
            Value::Objects(sightings) => format!("[{}]", joined(sightings)),
            Value::Int(number) => number.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Address(address) => format!("{address:#x}"),
            Value::Nothing => String::new(),
        }
    }
}

pub fn joined(sightings: &[Sighting]) -> String {
    sightings.iter().map(|sighting| &*sighting.text).collect::<Vec<_>>().join(", ")
}

pub struct Instruction {
    pub offset: usize,
    pub name: &'static str,
    pub argument: Option<u32>,
    /// The name, constant or target that the argument stands for.
    pub meaning: String,
}

pub struct CountChange {
    pub sighting: Sighting,
    pub from: Py_ssize_t,
    pub to: Py_ssize_t,
}

pub enum Record {
    /// The opcodes that follow belong to this line.
    Line {
        code: String,
        file: String,
        line: usize,
        text: String,
    },
    /// About to run, with the value stack as it finds it.
    Opcode {
        instruction: Instruction,
        frame: *mut PyFrameObject,
        stack: Option<Vec<Sighting>>,
        place: Rc<Located>,
    },
    Enter {
        function: &'static str,
        arguments: Vec<(&'static str, Value)>,
        place: Rc<Located>,
    },
    /// `error` is the class of the exception that the function leaves behind.
    Leave {
        function: &'static str,
        result: Value,
        error: Option<String>,
    },
    /// `origin` is our file and line that took the decision.
    Note {
        words: String,
        origin: Option<(&'static str, u32)>,
    },
    Count(CountChange),
    Allocate {
        address: usize,
        size: usize,
    },
    Free {
        address: usize,
    },
    FreeList {
        list: &'static str,
        address: usize,
        taken: bool,
    },
    TypeCache {
        class: String,
        name: String,
        hit: bool,
    },
    Collection {
        generation: usize,
        collected: Py_ssize_t,
        uncollectable: Py_ssize_t,
    },
    /// Threads are numbered from 1, as they appear.
    Gil {
        from: usize,
        to: usize,
    },
}

impl Record {
    /// The plain words for the records that are only that.
    pub fn words(&self) -> Option<String> {
        Some(match self {
            Record::Note { words, .. } => words.clone(),
            Record::Allocate { size, .. } => format!("allocate {size} bytes"),
            Record::Free { .. } => "free a block".into(),
            Record::FreeList { list, taken: true, .. } => format!("{list} free list: hit"),
            Record::FreeList { list, taken: false, .. } => format!("{list} free list: keeps the memory"),
            Record::TypeCache { hit: true, .. } => "type cache: hit".into(),
            Record::TypeCache { class, .. } => format!("type cache: miss, so search the MRO of {class}"),
            Record::Collection { generation, collected, uncollectable } => {
                format!("collection of generation {generation}: {collected} collected, {uncollectable} uncollectable")
            }
            Record::Gil { from, to } => format!("the GIL passes from thread {from} to thread {to}"),
            _ => return None,
        })
    }

    /// The objects that the record mentions.
    pub fn sightings(&self) -> Vec<&Sighting> {
        match self {
            Record::Opcode { stack, .. } => stack.iter().flatten().collect(),
            Record::Enter { arguments, .. } => arguments.iter().flat_map(|(_, value)| value.sightings()).collect(),
            Record::Leave { result, .. } => result.sightings().iter().collect(),
            _ => Vec::new(),
        }
    }
}

/// Where a record stands in the tree of its thread.
#[derive(Clone, Copy)]
pub struct Position {
    pub thread: usize,
    pub depth: usize,
}

/// One format. It must not run Python code or make objects.
pub trait View {
    unsafe fn show(&mut self, record: &Record, position: Position, output: &mut Output);

    /// Whether it takes no more records, so that the program may run on unwatched.
    fn is_full(&self) -> bool {
        false
    }

    fn finish(&mut self, _output: &mut Output) {}
}

/// Where each opcode and function is defined, on both sides. Finding that means reading our source, so it is kept.
#[derive(Default)]
pub struct Places(HashMap<&'static str, Rc<Located>>);

impl Places {
    pub fn of_opcode(&mut self, name: &'static str) -> Rc<Located> {
        self.0.entry(name).or_insert_with(|| locate(name).into()).clone()
    }

    pub fn of_function(&mut self, site: &Site) -> Rc<Located> {
        let find = || Located { ours: ours_at(site.file, site.line as usize), ..locate(site.function) }.into();
        self.0.entry(site.function).or_insert_with(find).clone()
    }
}
