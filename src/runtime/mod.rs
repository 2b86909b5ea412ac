//! Errors, import, thread state, start-up and the rest of Python/.

mod build_value;
mod variadic;

pub use build_value::*;
pub use variadic::*;
mod warnings;
pub use warnings::*;
