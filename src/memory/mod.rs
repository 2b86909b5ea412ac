//! The allocator and the cycle collector (Objects/obmalloc.c, Modules/gcmodule.c).

mod free_list;

pub use free_list::*;
