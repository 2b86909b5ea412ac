//! The CPython 3.7 runtime in Rust, on CPython's own memory layout.

pub mod algo;
pub mod compiler;
pub mod parser;
