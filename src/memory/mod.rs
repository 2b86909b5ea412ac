//! The allocator and the cycle collector (Objects/obmalloc.c, Modules/gcmodule.c).

mod arenas;
mod debug_hooks;
mod domains;
mod free_list;
pub mod gc;
mod large_blocks;
mod pools;
mod rust_heap;
mod statistics;

pub use debug_hooks::*;
pub use domains::*;
pub use free_list::*;
pub use gc::api::*;
pub use rust_heap::*;
pub use statistics::*;
