//! The `ferropy` command (Programs/python.c). Rust's own `main` would reopen closed standard streams and take
//! over SIGSEGV, so this is C's.
#![no_main]

use std::ffi::c_int;

#[global_allocator]
static HEAP: ferropy::memory::RustHeap = ferropy::memory::RustHeap;

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    unsafe { ferropy::cli::main(std::env::args_os().collect()) }
}
