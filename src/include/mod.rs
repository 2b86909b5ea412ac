//! CPython's structs, flags and macros, with no runtime logic (Include/*.h).

#[macro_use]
pub mod layout;
#[macro_use]
mod typeobject;

mod code;
mod containers;
mod descr;
mod exceptions;
mod memory;
mod module;
mod numbers;
mod object;
pub mod opcode;
mod state;
mod strings;
mod typechecks;
mod varargs;

pub use code::*;
pub use containers::*;
pub use descr::*;
pub use exceptions::*;
pub use memory::*;
pub use module::*;
pub use numbers::*;
pub use object::*;
pub use state::*;
pub use strings::*;
pub use typechecks::*;
pub use typeobject::*;
pub use varargs::*;
