//! Algorithms in safe Rust that know no `PyObject`.
#![forbid(unsafe_code)]
pub mod text;
pub mod unicode;
