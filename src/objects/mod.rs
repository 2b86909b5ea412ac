//! The built-in types (Objects/).

mod tuple;

pub use tuple::*;
mod unicode;
pub use unicode::*;
