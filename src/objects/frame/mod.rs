//! Frames: how they are made, recycled and destroyed (Objects/frameobject.c).
//!
//! ```text
//! | FramePrivate | PyGC_Head | PyFrameObject | locals, cells, value stack |
//! ```

mod attributes;
mod jump;
mod locals;

pub use attributes::*;
pub use locals::*;

use crate::eval::quick::ReturnLink;
use crate::memory::gc::{count_allocation, count_deallocation};
use crate::python::*;

pub const UNBOXED_FLOAT_SLOTS: usize = 8;

/// What CPython keeps in C locals of its evaluator. Our calls do not recurse natively, so it lives with the frame.
#[repr(C, align(16))]
pub struct FramePrivate {
    pub unboxed_floats: [f64; UNBOXED_FLOAT_SLOTS],
    pub line: LineWindow,
    pub link: ReturnLink,
}

const PREFIX: usize = size_of::<FramePrivate>() + size_of::<PyGC_Head>();

pub static mut FRAME_FREE_LIST: FreeList<PyFrameObject, 200> = FreeList::new("frame");

#[inline(always)]
pub unsafe fn frame_private(frame: *mut PyFrameObject) -> *mut FramePrivate {
    frame.byte_sub(PREFIX).cast()
}

#[inline(always)]
pub unsafe fn code_private(code: *mut PyCodeObject) -> *mut CodeWithPrivate {
    code.cast()
}

/// How many locals, cells and free variables come before the value stack.
#[inline(always)]
pub unsafe fn variable_count(code: *mut PyCodeObject) -> Py_ssize_t {
    (*code).co_nlocals as Py_ssize_t + Py_SIZE((*code).co_cellvars) + Py_SIZE((*code).co_freevars)
}

/// The places of the frame's locals, cells and free variables.
#[inline(always)]
pub unsafe fn frame_variables(frame: *mut PyFrameObject) -> impl Iterator<Item = *mut *mut PyObject> {
    slots_between(frame_fast_locals(frame), (*frame).f_valuestack)
}

/// Empty if `end` is NULL.
#[inline(always)]
pub unsafe fn slots_between(
    mut start: *mut *mut PyObject,
    end: *mut *mut PyObject,
) -> impl Iterator<Item = *mut *mut PyObject> {
    std::iter::from_fn(move || {
        let slot = start;
        start = start.wrapping_add(1);
        (slot < end).then_some(slot)
    })
}

pub(crate) unsafe extern "C" fn free_frame_memory(frame: *mut c_void) {
    count_deallocation();
    PyObject_Free(frame_private(frame.cast()).cast());
}

/// A frame laid out for `code` with all its variables NULL, from the free list or the allocator.
#[inline(never)]
unsafe fn blank_frame(code: *mut PyCodeObject) -> PyResult<*mut PyFrameObject> {
    let variables = variable_count(code);
    let slots = variables + (*code).co_stacksize as Py_ssize_t;
    let recycled = FRAME_FREE_LIST.take();
    let frame = match recycled {
        Some(frame) if Py_SIZE(frame) >= slots => frame,
        _ => {
            recycled.inspect(|&too_small| PyObject_Free(frame_private(too_small).cast()));
            let block = PyObject_Malloc(PREFIX + size_of::<PyFrameObject>() + slots as usize * size_of::<usize>());
            let frame = block.check().or_else(|_| no_memory())?.byte_add(PREFIX).cast::<PyFrameObject>();
            (*_Py_AS_GC(frame)).gc_refs = GC_UNTRACKED << 1;
            Py_SET_SIZE(frame, slots);
            if recycled.is_none() {
                count_allocation();
            }
            frame
        }
    };
    PyObject_INIT(frame, &raw mut PyFrame_Type);
    frame_fast_locals(frame).write_bytes(0, variables as usize);
    (*frame).f_code = code;
    (*frame).f_valuestack = frame_fast_locals(frame).offset(variables);
    (*frame).f_locals = null_mut();
    (*frame).f_trace = null_mut();
    (*frame_private(frame)).line = LineWindow::UNKNOWN;
    (*frame_private(frame)).link.last_yield = null_mut();
    reset_frame(frame);
    Ok(frame)
}

/// Makes a frame that has no references in it ready to start.
#[inline(always)]
unsafe fn reset_frame(frame: *mut PyFrameObject) {
    _Py_NewReference(frame);
    (*frame).f_stacktop = null_mut();
    (*frame).f_gen = null_mut();
    (*frame).f_lineno = (*(*frame).f_code).co_firstlineno;
    (*frame).f_iblock = 0;
}

/// A zombie is a finished frame kept by its code, still laid out for it.
#[inline(always)]
pub(crate) unsafe fn take_zombie_frame(code: *mut PyCodeObject) -> Option<*mut PyFrameObject> {
    let zombie = (*code).co_zombieframe.check().ok()?;
    (*code).co_zombieframe = (*zombie).f_back;
    (*code_private(code)).zombies -= 1;
    Some(zombie)
}

/// Code keeps one zombie, as in CPython. Once translated it keeps a chain of them through `f_back`, for recursion.
pub(crate) const MOST_ZOMBIES: u32 = 100;

#[inline(always)]
pub(crate) unsafe fn keep_zombie_frame(code: *mut PyCodeObject, frame: *mut PyFrameObject) {
    (*frame).f_back = std::mem::replace(&mut (*code).co_zombieframe, frame);
    (*code_private(code)).zombies += 1;
}

/// Fills in a blank or zombie frame, taking a reference to each object.
#[inline(always)]
pub(crate) unsafe fn start_frame(
    frame: *mut PyFrameObject,
    back: *mut PyFrameObject,
    code: *mut PyCodeObject,
    globals: *mut PyObject,
    builtins: *mut PyObject,
) {
    Py_INCREF(code);
    (*frame).f_back = Py_XNewRef(back);
    (*frame).f_builtins = Py_NewRef(builtins);
    (*frame).f_globals = Py_NewRef(globals);
    (*frame).f_trace_lines = 1;
    (*frame).f_trace_opcodes = 0;
}

/// The built-ins for code that runs in `globals`, borrowed, if they are known without a lookup.
#[inline(always)]
pub(crate) unsafe fn known_builtins(
    back: *mut PyFrameObject,
    code: *mut PyCodeObject,
    globals: *mut PyObject,
) -> Option<*mut PyObject> {
    if !back.is_null() && (*back).f_globals == globals {
        return Some((*back).f_builtins);
    }
    std::hint::cold_path();
    let cache = code_private(code);
    ((*cache).globals_version == (*globals.cast::<PyDictObject>()).ma_version_tag).then(|| (*cache).builtins)
}

#[inline(never)]
unsafe fn find_builtins(code: *mut PyCodeObject, globals: *mut PyObject) -> PyResult {
    let mut builtins = PyDict_GetItem(globals, id!("__builtins__"));
    if builtins.is_null() {
        let minimal = PyDict_New().owned()?;
        return dict_put(*minimal, "None", ()).map(|()| minimal);
    }
    if PyModule_Check(builtins) {
        builtins = PyModule_GetDict(builtins);
    }
    (*code_private(code)).builtins = builtins;
    (*code_private(code)).globals_version = (*globals.cast::<PyDictObject>()).ma_version_tag;
    Ok(Owned::new_ref(builtins))
}

/// A frame that the collector does not track. Most never need it, since they die when their call returns.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFrame_New_NoTrack(
    thread: *mut PyThreadState,
    code: *mut PyCodeObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> *mut PyFrameObject {
    probe!(_PyFrame_New_NoTrack(thread, code, globals, locals));
    new_untracked_frame(thread, code, globals, locals)
}

#[inline(always)]
pub(crate) unsafe fn new_untracked_frame(
    thread: *mut PyThreadState,
    code: *mut PyCodeObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> *mut PyFrameObject {
    let back = (*thread).frame;
    let builtins = known_builtins(back, code, globals)
        .map_or_else(|| find_builtins(code, globals), |known| Ok(Owned::new_ref(known)));
    let Ok(builtins) = builtins else { return null_mut() };
    let zombie = take_zombie_frame(code);
    note!(
        "{}",
        if zombie.is_some() {
            "the code object kept its last frame, so that is reused"
        } else {
            "the code has no zombie frame"
        }
    );
    let Ok(frame) = zombie.map_or_else(|| blank_frame(code), Ok) else { return null_mut() };
    start_frame(frame, back, code, globals, *builtins);
    (*frame).f_stacktop = (*frame).f_valuestack;
    (*frame).f_lasti = -1;
    (*frame).f_executing = 0;

    // A function's variables are in the frame itself; it gets an `f_locals` only when someone asks.
    if !(*code).co_flags.contains(CodeFlags::NEWLOCALS) {
        (*frame).f_locals = Py_NewRef(if locals.is_null() { globals } else { locals });
    } else if !(*code).co_flags.contains(CodeFlags::OPTIMIZED) {
        (*frame).f_locals = PyDict_New();
        if (*frame).f_locals.is_null() {
            Py_DECREF(frame);
            return null_mut();
        }
    }
    frame
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_New(
    thread: *mut PyThreadState,
    code: *mut PyCodeObject,
    globals: *mut PyObject,
    locals: *mut PyObject,
) -> *mut PyFrameObject {
    probe!(PyFrame_New(thread, code, globals, locals));
    let frame = split_on_observer!(_PyFrame_New_NoTrack(thread, code, globals, locals));
    if !frame.is_null() {
        _PyObject_GC_TRACK(frame);
    }
    frame
}

/// Drops the caller's reference to an untracked frame whose call is over.
#[inline(always)]
pub(crate) unsafe fn release_call_frame(frame: *mut PyFrameObject) {
    if Py_REFCNT(frame) > 1 {
        Py_DECREF(frame);
        return _PyObject_GC_TRACK(frame);
    }
    // Finalizers of the locals run as deep as the call did.
    let thread = PyThreadState_GET();
    (*thread).recursion_depth += 1;
    (*frame).ob_base.ob_base.ob_refcnt = 0;
    frame_dealloc(frame.cast());
    (*thread).recursion_depth -= 1;
}

unsafe extern "C" fn frame_dealloc(object: *mut PyObject) {
    probe!(frame_dealloc(object));
    PyObject_GC_UnTrack(object.cast());
    let frame = object.cast::<PyFrameObject>();
    trashcan(frame, || {
        frame_variables(frame).for_each(|variable| Py_CLEAR(variable));
        slots_between((*frame).f_valuestack, (*frame).f_stacktop).for_each(|slot| Py_XDECREF(*slot));
        Py_XDECREF((*frame).f_back);
        Py_DECREF((*frame).f_builtins);
        Py_DECREF((*frame).f_globals);
        if (*frame).f_locals.addr() | (*frame).f_trace.addr() != 0 {
            std::hint::cold_path();
            Py_CLEAR(&raw mut (*frame).f_locals);
            Py_CLEAR(&raw mut (*frame).f_trace);
        }

        let code = (*frame).f_code;
        let private = code_private(code);
        if likely((*private).zombies == 0 || !(*private).quick.is_null() && (*private).zombies < MOST_ZOMBIES) {
            note!("the frame stays with its code object as the zombie, for the next call");
            reset_frame(frame);
            keep_zombie_frame(code, frame);
        } else if !FRAME_FREE_LIST.give(frame) {
            free_frame_memory(frame.cast());
        }
        Py_DECREF(code);
    });
}

unsafe fn frame_traverse(frame: *mut PyFrameObject, visit: visitproc, arg: *mut c_void) -> c_int {
    Py_VISIT!(visit, arg, (*frame).f_back, (*frame).f_code, (*frame).f_builtins, (*frame).f_globals);
    Py_VISIT!(visit, arg, (*frame).f_locals, (*frame).f_trace);
    for slot in slots_between(frame_fast_locals(frame), (*frame).f_stacktop.max((*frame).f_valuestack)) {
        Py_VISIT!(visit, arg, *slot);
    }
    0
}

unsafe fn frame_tp_clear(frame: *mut PyFrameObject) {
    // Marked as finished first, so that a finalizer cannot resume it.
    let top = std::mem::take(&mut (*frame).f_stacktop);
    (*frame).f_executing = 0;
    Py_CLEAR(&raw mut (*frame).f_trace);
    slots_between(frame_fast_locals(frame), top.max((*frame).f_valuestack)).for_each(|slot| Py_CLEAR(slot));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_BlockSetup(
    frame: *mut PyFrameObject,
    b_type: c_int,
    b_handler: c_int,
    b_level: c_int,
) {
    match (*frame).f_blockstack.get_mut((*frame).f_iblock as usize) {
        Some(block) => *block = PyTryBlock { b_type, b_handler, b_level },
        None => Py_FatalError(c"XXX block stack overflow".as_ptr()),
    }
    (*frame).f_iblock += 1;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_BlockPop(frame: *mut PyFrameObject) -> *mut PyTryBlock {
    if (*frame).f_iblock <= 0 {
        Py_FatalError(c"XXX block stack underflow".as_ptr());
    }
    (*frame).f_iblock -= 1;
    (&raw mut (*frame).f_blockstack).cast::<PyTryBlock>().add((*frame).f_iblock as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_ClearFreeList() -> c_int {
    FRAME_FREE_LIST.clear(free_frame_memory)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFrame_Fini() {
    PyFrame_ClearFreeList();
}
