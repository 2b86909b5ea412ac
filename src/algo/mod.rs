//! Algorithms in safe Rust that know no `PyObject`.
#![forbid(unsafe_code)]
pub mod regex;
pub mod text;
pub mod unicode;
pub mod digits;
pub mod float_bits;
pub mod float_text;
pub mod format_spec;
pub mod siphash;
