//! The `_tracemalloc` module: where each block of memory was allocated (Modules/_tracemalloc.c).

mod hooks;
mod traces;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::python::*;
use hooks::{IS_TRACING, python_block, untraced};
use traces::{Block, ByWord, Frame, Traceback, traces};

/// CPython's limit, which keeps the size of its traceback struct within an `int`.
const MAX_FRAMES: c_int = 178_956_969;
const NOT_TRACING: c_int = -2;

unsafe fn traceback_of(block: Block) -> Option<Traceback> {
    traces().blocks.get(&block).map(|trace| trace.traceback.clone())
}

/// A tuple of `(filename, line)`.
unsafe fn traceback_to_pyobject(frames: &[Frame]) -> PyResult {
    // The references are taken before anything can run that would clear the table.
    let frames: Vec<_> = frames.iter().map(|frame| (Owned::new_ref(frame.filename()), frame.line)).collect();
    PyList_AsTuple(*frames.into_py()?).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTraceMalloc_GetTraceback(domain: c_uint, address: usize) -> *mut PyObject {
    let traceback = traceback_of(Block { domain: domain as usize, address });
    returned_pointer(traceback.map(|frames| traceback_to_pyobject(&frames)).transpose())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTraceMalloc_Track(domain: c_uint, address: usize, size: usize) -> c_int {
    match IS_TRACING {
        false => NOT_TRACING,
        true if hooks::with_gil(|| hooks::record(Block { domain: domain as usize, address }, size)) => 0,
        true => -1,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTraceMalloc_Untrack(domain: c_uint, address: usize) -> c_int {
    if !IS_TRACING {
        return NOT_TRACING;
    }
    traces().remove(Block { domain: domain as usize, address });
    0
}

/// Says where a damaged block came from, for the debug hooks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMem_DumpTraceback(fd: c_int, address: *const c_void) {
    let write = |text: &str| _ = _Py_write_noraise(fd, text.as_ptr().cast(), text.len());
    if !IS_TRACING {
        return write("Enable tracemalloc to get the memory block allocation traceback\n\n");
    }
    let Some(traceback) = traceback_of(python_block(address)) else { return };
    write("Memory block allocated at (most recent call first):\n");
    for frame in traceback.iter() {
        write("  File \"");
        _Py_DumpASCII(fd, frame.filename());
        write(&format!("\", line {}\n", frame.line));
    }
    write("\n");
}

pub unsafe fn _PyTraceMalloc_Fini() {
    hooks::stop();
}

unsafe fn start(_: *mut PyObject, limit: c_int) -> PyResult<()> {
    if !(1..=MAX_FRAMES).contains(&limit) {
        return raise!(PyExc_ValueError, "the number of frames must be in range [1; {MAX_FRAMES}]");
    }
    hooks::start(limit as usize);
    Ok(())
}

unsafe fn stop(_: *mut PyObject) {
    hooks::stop();
}

unsafe fn clear_traces(_: *mut PyObject) {
    hooks::clear();
}

unsafe fn is_tracing(_: *mut PyObject) -> bool {
    IS_TRACING
}

unsafe fn get_traceback_limit(_: *mut PyObject) -> usize {
    hooks::TRACEBACK_LIMIT
}

fn get_tracemalloc_memory(_: *mut PyObject) -> usize {
    traces().own_size()
}

fn get_traced_memory(_: *mut PyObject) -> (usize, usize) {
    let traces = traces();
    (traces.current_size, traces.peak_size)
}

unsafe fn get_object_traceback(_: *mut PyObject, object: *mut PyObject) -> *mut PyObject {
    let start = if PyType_IS_GC(Py_TYPE(object)) { _Py_AS_GC(object) as usize } else { object as usize };
    _PyTraceMalloc_GetTraceback(0, start)
}

unsafe fn get_traces(_: *mut PyObject) -> PyResult {
    let table = traces();
    let _filenames = table.hold_filenames();
    let copies: Vec<_> = table.blocks.iter().map(|(block, trace)| (block.domain, trace.clone())).collect();
    drop(table);
    let mut tuples = HashMap::<_, _, ByWord>::default();
    untraced(|| {
        let list = PyList_New(0).owned()?;
        for (domain, trace) in &copies {
            let traceback = match tuples.entry(trace.traceback.as_ptr()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(traceback_to_pyobject(&trace.traceback)?),
            };
            PyList_Append(*list, *(*domain, trace.size, &*traceback).into_py()?).check()?;
        }
        Ok(list)
    })
}

static mut TRACEMALLOC_MODULE: PyModuleDef = PyModuleDef::new(
    c"_tracemalloc",
    c"Record where each block of memory is allocated.",
    methods![
        is_tracing: "is_tracing($module, /)", "Return whether allocations are being recorded.";
        clear_traces: "clear_traces($module, /)", "Forget the allocations so far.";
        get_traces: "_get_traces($module, /)", "Return the domain, size and traceback of every recorded block.";
        get_object_traceback: "_get_object_traceback($module, obj, /)", "Return where an object was made, or None.";
        start: "start($module, nframe=1, /)", "Record each allocation, with nframe frames of its traceback.";
        stop: "stop($module, /)", "Stop recording, and forget the allocations.";
        get_traceback_limit: "get_traceback_limit($module, /)", "Return how many frames are recorded.";
        get_tracemalloc_memory: "get_tracemalloc_memory($module, /)", "Return the size of the records themselves.";
        get_traced_memory: "get_traced_memory($module, /)", "Return the current and peak size of the recorded blocks.";
    ],
);

pub unsafe extern "C" fn PyInit__tracemalloc() -> *mut PyObject {
    PyModule_Create(&raw mut TRACEMALLOC_MODULE)
}
