//! What every object can do, and the two plainest singletons (Objects/object.c).

mod attribute;
mod compare;
mod generic;
mod lifetime;
mod singletons;
mod text;

pub use attribute::*;
pub use compare::*;
pub use generic::*;
pub use lifetime::*;
pub use singletons::*;
pub use text::*;
