//! The built-in modules (Modules/).
