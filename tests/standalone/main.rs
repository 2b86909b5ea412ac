//! The tests that need nothing but Rust and a C compiler.

#[path = "../common/mod.rs"]
mod common;

mod c_api;
mod command;
mod diff;
mod explain;
#[path = "../common/faults.rs"]
mod faults;
mod imports;
mod layers;
mod layout;
mod programs;
mod robustness;
mod study_bench;
mod study_graph;
mod study_layout;
mod study_source;
mod terminal;
mod tour;

use common::*;
mod source_files;
mod study_compile;

fn sandbox_for_faults() -> Sandbox {
    Sandbox::new()
}
