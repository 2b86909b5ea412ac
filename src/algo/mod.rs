//! Algorithms in safe Rust that know no `PyObject`.
#![forbid(unsafe_code)]

pub mod digits;
pub mod float_bits;
pub mod float_text;
pub mod format_spec;
pub mod real;
pub mod regex;
pub mod siphash;
pub mod sort;
pub mod text;
pub mod unicode;
