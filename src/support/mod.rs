//! The vocabulary that the rest of the runtime is written in: owned references, errors, tables and views.

#[macro_use]
mod message;
#[macro_use]
mod tables;
#[macro_use]
mod clinic;
#[macro_use]
mod constants;
#[macro_use]
mod views;
#[macro_use]
mod records;
mod references;
#[macro_use]
mod iterators;

mod converters;
mod guards;
mod owned;
mod ready_items;
mod shorthand;
mod signature;
mod slices;
mod values;
mod writer;

pub use clinic::*;
pub use constants::*;
pub use converters::*;
pub use guards::*;
pub use iterators::*;
pub use message::*;
pub use owned::*;
pub use ready_items::*;
pub use records::*;
pub use references::*;
pub use shorthand::*;
pub use signature::*;
pub use slices::*;
pub use values::*;
pub use views::*;
pub use writer::*;
