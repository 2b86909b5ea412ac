//! The CPython 3.7 runtime in Rust, on CPython's own memory layout.
//!
//! # The contract of every `unsafe fn`
//!
//! - The calling thread holds the GIL.
//! - Pointer arguments are live, and borrowed unless the function says that it steals them.
//! - A returned object pointer is a new reference, unless the function says that it is borrowed, or NULL with an
//!   exception set.
//! - No `&mut` is formed to an object that Python code can reach: any decref, comparison, hash or allocation can
//!   run Python code.
#![allow(unsafe_op_in_unsafe_fn, static_mut_refs, unpredictable_function_pointer_comparisons)]
// rustc warns that `#[inline(always)]` is ignored on an exported function, but LLVM is still told, and obeys.
#![allow(unused_attributes)]
#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments, clippy::redundant_closure_call)]

#[macro_use]
pub mod include;
#[macro_use]
pub mod probe;
#[macro_use]
pub mod support;

mod algo;
pub mod cli;
mod compiler;
mod download;
pub mod eval;
pub mod memory;
pub mod modules;
pub mod objects;
mod parser;
pub mod runtime;
mod study;

/// The whole C API under one import, as `Python.h` gives it to C.
pub mod python {
    pub use std::ffi::{CStr, c_char, c_double, c_int, c_long, c_longlong, c_uint, c_ulong, c_ulonglong, c_void};
    pub use std::ptr::{null, null_mut};

    pub use crate::eval::*;
    pub use crate::include::*;
    pub use crate::memory::*;
    pub use crate::objects::*;
    pub use crate::runtime::*;
    pub use crate::support::*;
}
