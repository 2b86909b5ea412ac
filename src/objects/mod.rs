//! The built-in types (Objects/).

mod tuple;

pub use tuple::*;
mod unicode;
pub use unicode::*;
mod bool;
pub use self::bool::*;
mod complex;
pub use complex::*;
mod float;
pub use float::*;
mod formatter;
pub use formatter::*;
mod long;
pub use long::*;
mod numeric_info;
pub use numeric_info::*;
mod range;
pub use range::*;
mod slice;
pub use slice::*;
mod number;
pub use number::*;
mod call;
pub use call::*;
mod cell;
pub use cell::*;
mod cfunction;
pub use cfunction::*;
mod frame;
pub use frame::*;
mod function;
pub use function::*;
mod generator;
pub use generator::*;
mod method;
pub use method::*;
