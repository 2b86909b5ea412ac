//! Code, frames, cells and generators (Include/code.h, compile.h, frameobject.h, cellobject.h, genobject.h).

use super::layout;
use crate::python::*;

bitflags::bitflags! {
    /// `CO_*`.
    #[repr(transparent)]
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct CodeFlags: c_int {
        const OPTIMIZED = 0x1;
        const NEWLOCALS = 0x2;
        const VARARGS = 0x4;
        const VARKEYWORDS = 0x8;
        const NESTED = 0x10;
        const GENERATOR = 0x20;
        const NOFREE = 0x40;
        const COROUTINE = 0x80;
        const ITERABLE_COROUTINE = 0x100;
        const ASYNC_GENERATOR = 0x200;
        const FUTURE_DIVISION = 0x2000;
        const FUTURE_ABSOLUTE_IMPORT = 0x4000;
        const FUTURE_WITH_STATEMENT = 0x8000;
        const FUTURE_PRINT_FUNCTION = 0x1_0000;
        const FUTURE_UNICODE_LITERALS = 0x2_0000;
        const FUTURE_BARRY_AS_BDFL = 0x4_0000;
        const FUTURE_GENERATOR_STOP = 0x8_0000;
        const FUTURE_ANNOTATIONS = 0x10_0000;
        const _ = !0;
    }
}

pub const CO_MAXBLOCKS: usize = 20;
pub const CO_CELL_NOT_AN_ARG: Py_ssize_t = -1;

/// Every `CO_FUTURE_*` flag.
pub const PyCF_MASK: c_int = 0x1f_e000;
pub const PyCF_MASK_OBSOLETE: c_int = CodeFlags::NESTED.bits();
pub const PyCF_SOURCE_IS_UTF8: c_int = 0x100;
pub const PyCF_DONT_IMPLY_DEDENT: c_int = 0x200;
pub const PyCF_ONLY_AST: c_int = 0x400;
pub const PyCF_IGNORE_COOKIE: c_int = 0x800;
pub const Py_single_input: c_int = 256;
pub const Py_file_input: c_int = 257;
pub const Py_eval_input: c_int = 258;

c_structs! {
    struct PyCompilerFlags {
        cf_flags: c_int,
    }

    struct PyCodeObject {
        ob_base: PyObject,
        co_argcount: c_int,
        co_kwonlyargcount: c_int,
        co_nlocals: c_int,
        co_stacksize: c_int,
        co_flags: CodeFlags,
        co_firstlineno: c_int,
        co_code: *mut PyObject,
        co_consts: *mut PyObject,
        co_names: *mut PyObject,
        co_varnames: *mut PyObject,
        co_freevars: *mut PyObject,
        co_cellvars: *mut PyObject,
        co_cell2arg: *mut Py_ssize_t,
        co_filename: *mut PyObject,
        co_name: *mut PyObject,
        co_lnotab: *mut PyObject,
        /// The last frame that ran this code, kept whole for the next call.
        co_zombieframe: *mut PyFrameObject,
        co_weakreflist: *mut PyObject,
        co_extra: *mut c_void,
    }

    struct PyAddrPair {
        ap_lower: c_int,
        ap_upper: c_int,
    }

    struct PyTryBlock {
        b_type: c_int,
        b_handler: c_int,
        b_level: c_int,
    }

    /// ```text
    /// f_localsplus:  | locals | cells | free variables | value stack ...
    ///                                                  ^ f_valuestack
    /// ```
    struct PyFrameObject {
        ob_base: PyVarObject,
        f_back: *mut PyFrameObject,
        f_code: *mut PyCodeObject,
        f_builtins: *mut PyObject,
        f_globals: *mut PyObject,
        f_locals: *mut PyObject,
        f_valuestack: *mut *mut PyObject,
        /// NULL while the frame runs and after it ends.
        f_stacktop: *mut *mut PyObject,
        f_trace: *mut PyObject,
        f_trace_lines: c_char,
        f_trace_opcodes: c_char,
        /// Not counted.
        f_gen: *mut PyObject,
        f_lasti: c_int,
        /// Current only while the frame is traced.
        f_lineno: c_int,
        f_iblock: c_int,
        f_executing: c_char,
        f_blockstack: [PyTryBlock; CO_MAXBLOCKS],
        f_localsplus: [*mut PyObject; 1],
    }

    struct PyCellObject {
        ob_base: PyObject,
        ob_ref: *mut PyObject,
    }

    /// Coroutines and async generators begin with the same fields.
    struct PyGenObject {
        ob_base: PyObject,
        gi_frame: *mut PyFrameObject,
        gi_running: c_char,
        gi_code: *mut PyObject,
        gi_weakreflist: *mut PyObject,
        gi_name: *mut PyObject,
        gi_qualname: *mut PyObject,
        gi_exc_state: _PyErr_StackItem,
    }

    struct PyCoroObject {
        ob_base: PyObject,
        cr_frame: *mut PyFrameObject,
        cr_running: c_char,
        cr_code: *mut PyObject,
        cr_weakreflist: *mut PyObject,
        cr_name: *mut PyObject,
        cr_qualname: *mut PyObject,
        cr_exc_state: _PyErr_StackItem,
        cr_origin: *mut PyObject,
    }

    struct PyAsyncGenObject {
        ob_base: PyObject,
        ag_frame: *mut PyFrameObject,
        ag_running: c_char,
        ag_code: *mut PyObject,
        ag_weakreflist: *mut PyObject,
        ag_name: *mut PyObject,
        ag_qualname: *mut PyObject,
        ag_exc_state: _PyErr_StackItem,
        ag_finalizer: *mut PyObject,
        ag_hooks_inited: c_int,
        ag_closed: c_int,
    }
}

/// What is allocated for a code object: CPython's fields, then the quick tier's, which C never sees.
#[repr(C)]
pub struct CodeWithPrivate {
    pub code: PyCodeObject,
    /// The first quick instruction, or NULL; and what owns them all.
    pub quick: *mut c_void,
    pub translation: *mut c_void,
    pub warmth: u32,
    /// How many frames are chained from `co_zombieframe`.
    pub zombies: u32,
    /// One more than `co_argcount` if the quick tier may copy that many arguments into a frame and start; else 0.
    pub direct_call_slots: u32,
    /// The same, for code that may also make a generator.
    pub simple_call_slots: u32,
    /// Not counted: the `__builtins__` of the globals that have `globals_version`, and good while they do.
    pub builtins: *mut PyObject,
    pub globals_version: u64,
    pub line_cursor: LineCursor,
}

/// A place in `co_lnotab`: how many entries lie before it, and the sums of their steps.
#[derive(Clone, Copy)]
pub struct LineCursor {
    pub entries: u32,
    pub offset: c_int,
    pub lines: c_int,
}

#[inline(always)]
pub unsafe fn frame_fast_locals(frame: *mut PyFrameObject) -> *mut *mut PyObject {
    (&raw mut (*frame).f_localsplus).cast()
}

/// Borrowed; NULL if the cell is empty.
#[inline(always)]
pub unsafe fn PyCell_GET(cell: *mut PyObject) -> *mut PyObject {
    (*cell.cast::<PyCellObject>()).ob_ref
}
