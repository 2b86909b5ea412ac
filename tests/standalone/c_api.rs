//! C and Rust code on the C API sees what it would see on CPython.

use super::*;
use crate::common::harness::*;
use crate::common::programs::{check_programs, ferropy_with};

#[test]
fn the_harness_prints_cpythons_transcript_in_every_tier() {
    for tier in [None, Some("reference"), Some("eager")] {
        check_harness(&fixture("harness"), || ferropy_with(&["-X", "nostdlib"], tier));
    }
}

#[test]
fn an_embedder_can_start_and_stop_the_runtime() {
    check_lifecycle(&fixture("lifecycle"), &ferropy());
}

/// `cargo test` builds the examples beside the binary.
fn example(name: &str) -> Command {
    let program = Path::new(env!("CARGO_BIN_EXE_ferropy")).with_file_name("examples").join(name);
    assert!(program.exists(), "run `cargo build --examples` first");
    Command::new(program)
}

#[test]
fn the_rust_example_reads_a_bound_method() {
    example("embed").outcome().prints(
        "Point: tp_basicsize 32, tp_dictoffset 16\n\
         method: im_func is the function: true, im_self is the point: true\n\
         point: ob_refcnt 2 while bound\n\
         method() returns 6\n\
         point: ob_refcnt 1 afterwards\n",
    );
}

#[test]
fn the_python27_int_example_agrees_with_python27() {
    check_programs(&["tests/python27"], || example("python27_int"));
}
