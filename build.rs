//! Compiles the C trampolines, and links the binary so that C extensions find CPython's API in it.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("ARCH") != "x86_64" || target("OS") != "linux" {
        println!("cargo::error=ferropy needs x86-64 Linux; the README has the steps for WSL and for a container");
        return;
    }

    // Only an optimiser turns the evaluator's final calls into jumps.
    println!("cargo::rustc-check-cfg=cfg(threaded_dispatch)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level != "0") && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rustc-cfg=threaded_dispatch");
    }

    // Only extensions call most of the trampolines, so the linker would drop them from a plain archive.
    println!("cargo::rerun-if-changed=src/runtime/variadic.c");
    cc::Build::new()
        .file("src/runtime/variadic.c")
        .opt_level(2)
        .link_lib_modifier("+whole-archive")
        .compile("variadic");

    println!("cargo::rustc-link-arg=-Wl,--export-dynamic");
    // Some builds' extensions name libpython as a dependency. Under its name, the real one is never mapped.
    println!("cargo::rustc-link-arg=-Wl,-soname,libpython3.7m.so.1.0");
}
