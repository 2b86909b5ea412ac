//! The table of live blocks, each with the traceback of its allocation (Modules/_tracemalloc.c).

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::python::*;

/// Hashes addresses and line numbers with one multiplication each.
#[derive(Default)]
pub struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, word: usize) {
        self.0 = (self.0 ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub type ByWord = BuildHasherDefault<WordHasher>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The address of a `str`, which [`Traces`] keeps alive.
    filename: usize,
    pub line: usize,
}

impl Frame {
    pub fn filename(self) -> *mut PyObject {
        self.filename as *mut PyObject
    }
}

/// The most recent call first.
pub type Traceback = Arc<[Frame]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block {
    pub domain: usize,
    pub address: usize,
}

#[derive(Clone)]
pub struct Trace {
    pub size: usize,
    pub traceback: Traceback,
}

/// Counted references to strings. They are taken and dropped only with the GIL held.
pub struct Filenames(HashMap<usize, Owned, ByWord>);

// SAFETY: see above.
unsafe impl Send for Filenames {}

pub struct Traces {
    pub blocks: HashMap<Block, Trace, ByWord>,
    /// Equal tracebacks are stored once.
    tracebacks: HashSet<Traceback, ByWord>,
    filenames: Filenames,
    /// Room for the traceback being looked up.
    scratch: Vec<Frame>,
    pub current_size: usize,
    pub peak_size: usize,
}

/// Raw memory is freed without the GIL, so the table has a lock of its own.
static TRACES: Mutex<Traces> = Mutex::new(Traces::new());

/// Nothing may go through Python's allocators while this is held.
pub fn traces() -> MutexGuard<'static, Traces> {
    TRACES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Traces {
    pub const fn new() -> Self {
        Traces {
            blocks: HashMap::with_hasher(ByWord::new()),
            tracebacks: HashSet::with_hasher(ByWord::new()),
            filenames: Filenames(HashMap::with_hasher(ByWord::new())),
            scratch: Vec::new(),
            current_size: 0,
            peak_size: 0,
        }
    }

    /// `unknown` is the file name for a block that no Python code asked for.
    unsafe fn current_traceback(&mut self, limit: usize, unknown: *mut PyObject) -> Traceback {
        let thread = PyThreadState_GET();
        let mut frame = if thread.is_null() { null_mut() } else { (*thread).frame };
        self.scratch.clear();
        while !frame.is_null() && self.scratch.len() < limit {
            let filename = (*(*frame).f_code).co_filename as usize;
            self.scratch.push(Frame { filename, line: frame_line(frame).max(0) as usize });
            frame = (*frame).f_back;
        }
        if self.scratch.is_empty() {
            self.scratch.push(Frame { filename: unknown as usize, line: 0 });
        }
        if let Some(known) = self.tracebacks.get(&self.scratch[..]) {
            return known.clone();
        }
        for frame in &self.scratch {
            self.filenames.0.entry(frame.filename).or_insert_with(|| Owned::new_ref(frame.filename()));
        }
        let traceback = Traceback::from(&self.scratch[..]);
        self.tracebacks.insert(traceback.clone());
        traceback
    }

    /// The GIL is held. Gives `false` if the table cannot grow.
    pub unsafe fn add(&mut self, block: Block, size: usize, limit: usize, unknown: *mut PyObject) -> bool {
        self.remove(block);
        if self.blocks.try_reserve(1).is_err() {
            return false;
        }
        let traceback = self.current_traceback(limit, unknown);
        self.blocks.insert(block, Trace { size, traceback });
        self.current_size = self.current_size.wrapping_add(size);
        self.peak_size = self.peak_size.max(self.current_size);
        true
    }

    pub fn remove(&mut self, block: Block) {
        if let Some(trace) = self.blocks.remove(&block) {
            self.current_size = self.current_size.wrapping_sub(trace.size);
        }
    }

    /// References that keep every traceback's file names alive, even if the table is cleared.
    pub fn hold_filenames(&self) -> Vec<Owned> {
        self.filenames.0.values().cloned().collect()
    }

    pub fn own_size(&self) -> usize {
        self.blocks.capacity() * size_of::<(Block, Trace)>()
            + self.filenames.0.capacity() * size_of::<(usize, Owned)>()
            + self.tracebacks.capacity() * size_of::<Traceback>()
            + self.tracebacks.iter().map(|frames| size_of_val(&**frames)).sum::<usize>()
    }
}
