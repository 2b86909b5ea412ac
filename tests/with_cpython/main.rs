//! The tests that need a real CPython 3.7: its headers, its library, or its answers.

#[path = "../common/mod.rs"]
mod common;

mod c_api;
mod diff;
mod explain;
#[path = "../common/faults.rs"]
mod faults;
mod layout;
mod library;
mod programs;
mod surface;

use common::*;

const HOW_TO_GET_ONE: &str = "these tests need CPython 3.7.16. Get one with `pyenv install 3.7.16`, or set CPYTHON37 \
    to the prefix of an installation";

/// The prefix of the reference installation.
fn cpython_prefix() -> PathBuf {
    let from_pyenv = || {
        Some(
            String::from_utf8(Command::new("pyenv").args(["prefix", "3.7.16"]).output().ok()?.stdout)
                .ok()?
                .trim()
                .into(),
        )
    };
    let prefix: Option<PathBuf> = std::env::var_os("CPYTHON37").map(PathBuf::from).or_else(from_pyenv);
    prefix.filter(|prefix| prefix.join("bin/python3.7").exists()).expect(HOW_TO_GET_ONE)
}

fn cpython() -> PathBuf {
    cpython_prefix().join("bin/python3.7")
}

fn sandbox_for_faults() -> Sandbox {
    Sandbox::with_library()
}

/// Builds a C file of the project against CPython's own headers, as `NAME.so` in the sandbox.
fn build_against_real_headers(sandbox: &Sandbox, source: &str) -> PathBuf {
    let library = sandbox.0.join(Path::new(source).with_extension("so").file_name().unwrap());
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-shared", "-fPIC", "-DREAL_HEADERS", "-I"]).arg(cpython_prefix().join("include/python3.7m"));
    compiler.arg(project_path(source)).arg("-o").arg(&library).outcome().prints("");
    library
}
