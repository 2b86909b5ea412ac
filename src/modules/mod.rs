//! The built-in modules (Modules/).
mod sre;
mod string;
pub use sre::PyInit__sre;
pub use string::PyInit__string;
