//! The committed transcripts are still CPython's, and code built on its real headers runs on ferropy.

use super::*;
use crate::common::harness::*;

#[test]
fn one_harness_binary_prints_the_same_on_both_runtimes() {
    let sandbox = Sandbox::new();
    let harness = build_against_real_headers(&sandbox, "cref/harness.c");
    check_harness(&harness, || Command::new(cpython()));
    check_harness(&harness, || {
        let mut command = Command::new(ferropy());
        command.env("PYTHONHOME", cpython_prefix());
        command
    });
}

#[test]
fn cpython_starts_and_stops_as_recorded() {
    let sandbox = Sandbox::new();
    check_lifecycle(&build_against_real_headers(&sandbox, "cref/lifecycle.c"), &cpython());
}
