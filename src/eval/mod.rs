//! The evaluator (Python/ceval.c).

mod recursion;

pub use recursion::*;
