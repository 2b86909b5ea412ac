//! The evaluator (Python/ceval.c).
//!
//! Each opcode's meaning is one function in [`opcodes`]. The reference tier runs `co_code` through them; the [`quick`]
//! tier runs a translation of hot code, and falls back on the same functions whenever a guard fails.

mod arguments;
mod attention;
mod call_function;
mod entry;
mod environment;
mod gil;
pub mod opcodes;
pub mod quick;
mod recursion;
mod reference;
mod tracing;
mod unwind;

pub use arguments::*;
pub use attention::*;
pub use entry::*;
pub use environment::*;
pub use gil::*;
pub use quick::{Tier, forget_shared_names, release_quick_code, set_tier};
pub use recursion::*;
pub use tracing::*;
