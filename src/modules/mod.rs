//! The built-in modules (Modules/).
mod sre;
mod string;
pub use sre::PyInit__sre;
pub use string::PyInit__string;
mod math;
mod operator;
mod signal;
mod thread;
mod time;
pub use math::PyInit_math;
pub use operator::PyInit__operator;
pub use signal::PyInit__signal;
pub use thread::PyInit__thread;
pub use time::PyInit_time;
mod gc;
pub use gc::PyInit_gc;
