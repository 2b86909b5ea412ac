//! The committed transcripts are still CPython's, and code built on its real headers runs on ferropy.

use super::*;
use crate::common::harness::*;
use crate::common::programs::check_programs;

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

#[test]
fn published_wheels_work_and_an_extension_builds_from_source() {
    let sandbox = Sandbox::new();
    // This keeps the tester's environment, for its proxies and certificates.
    let python = || Command::new(sandbox.0.join("env/bin/python"));
    let install = |arguments: &[&str]| {
        let mut pip = python();
        pip.args(["-m", "pip", "install", "--no-compile"]).args(arguments).current_dir(project_path("tests/wheels"));
        pip.outcome().mentions(0, "Successfully installed");
    };
    Command::new(ferropy()).args(["-m", "venv", "env"]).current_dir(&sandbox.0).outcome().prints("");
    install(&["--only-binary", ":all:", "-r", "requirements.txt"]);
    check_programs(&["tests/wheels"], python);

    install(&["--force-reinstall", "--no-cache-dir", "--no-binary", "MarkupSafe", "MarkupSafe==2.1.5"]);
    python().args(["-c", "from markupsafe._speedups import escape; print(escape('<'))"]).outcome().prints("&lt;\n");
}
