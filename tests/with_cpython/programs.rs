//! The recorded programs with the standard library, and on CPython itself, which keeps the recordings honest.

use super::*;
use crate::common::programs::*;

const FOLDERS: &[&str] = &["examples", "tests/programs", "tests/library"];

fn with_library(tier: Option<&str>) -> impl Fn() -> Command {
    let home = cpython_prefix();
    move || {
        let mut command = ferropy_with(&[], tier);
        command.env("PYTHONHOME", &home);
        command
    }
}

#[test]
fn cpython_prints_the_recordings() {
    let cpython = cpython();
    check_programs(FOLDERS, || Command::new(&cpython));
}

#[test]
fn by_default() {
    check_programs(FOLDERS, with_library(None));
}

#[test]
fn translated_on_first_use() {
    check_programs(&["tests/library"], with_library(Some("eager")));
}
