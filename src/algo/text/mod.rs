//! What `str`, `bytes` and `bytearray` share, generic over the code unit (Objects/stringlib/).
//!
//! Nothing here allocates. A function either returns ranges of its input, or comes as a pair: one
//! computes the length of the result, and the other fills a buffer of that length.

pub mod braces;
mod case;
mod edit;
mod marks;
pub mod percent;
mod scan;
mod search;
mod split;
mod unit;

pub use case::*;
pub use edit::*;
pub use marks::{occurrences, positions};
pub use scan::*;
pub use search::*;
pub use split::*;
pub use unit::*;
