//! Errors, import, thread state, start-up and the rest of Python/.

mod build_value;
mod variadic;

pub use build_value::*;
pub use variadic::*;
mod warnings;
pub use warnings::*;
mod builtins;
pub use builtins::*;
mod hash;
pub use hash::*;
mod strtod;
pub use strtod::*;
mod time;
pub use time::*;
mod signals;
pub use signals::*;
mod pystate;
pub use pystate::*;
mod thread;
pub use thread::*;
mod import;
pub use import::*;
mod lifecycle;
pub use lifecycle::*;
mod paths;
pub use paths::*;
mod run;
pub use run::*;
mod sys_access;
pub use sys_access::*;
mod display;
pub use display::*;
mod errors;
pub use errors::*;
mod traceback;
pub use traceback::*;
