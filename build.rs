//! Compiles the C trampolines, and links the binary so that C extensions find CPython's API in it.

use std::env;
use std::process::Command;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("ARCH") != "x86_64" || target("OS") != "linux" {
        println!("cargo::error=ferropy needs x86-64 Linux; the README has the steps for WSL and for a container");
        return;
    }

    // Only an optimiser turns the evaluator's final calls into jumps.
    println!("cargo::rustc-check-cfg=cfg(threaded_dispatch)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "2" || level == "3")
        && env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none()
    {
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

    ["layout", "harness", "lifecycle"].into_iter().for_each(build_fixture);
    build_benchmark_loops();
    group_startup_code();
    pack_relocations();
    describe_build();
}

/// Builds `cref/NAME.c` as `$OUT_DIR/NAME.so`, for the tests to load. None of it is linked into ferropy.
fn build_fixture(name: &str) {
    println!("cargo::rerun-if-changed=cref");
    let library = format!("{}/{name}.so", env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut compiler = cc::Build::new().inherit_rustflags(false).get_compiler().to_command();
    let status = compiler.args(["-shared", &format!("cref/{name}.c"), "-o", &library]).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot build cref/{name}.c");
}

/// Builds the extension module that `study bench` carries, optimised whatever the profile.
fn build_benchmark_loops() {
    println!("cargo::rerun-if-changed=benches/loops.c");
    let library = format!("{}/loops.so", env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut compiler = cc::Build::new().inherit_rustflags(false).opt_level(2).debug(false).get_compiler().to_command();
    let status = compiler.args(["-shared", "-s", "-pthread", "benches/loops.c", "-o", &library]).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot build benches/loops.c");
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The date and the compiler that `sys.version` shows.
fn describe_build() {
    let moment = env::var("SOURCE_DATE_EPOCH").map(|seconds| format!("--date=@{seconds}"));
    let time = output_of(Command::new("date").env("LC_ALL", "C").args(moment).args(["-u", "+%b %e %Y, %H:%M:%S"]));
    println!("cargo::rustc-env=FERROPY_BUILD_TIME={}", time.as_deref().unwrap_or("Jan  1 1970, 00:00:00"));
    let compiler = output_of(Command::new(env::var("RUSTC").unwrap_or("rustc".into())).arg("--version"));
    println!(
        "cargo::rustc-env=FERROPY_COMPILER={}",
        compiler.as_deref().and_then(|line| line.split(" (").next()).unwrap_or("rustc")
    );
}

/// Links the functions that most programs run side by side, and the others by module. The kernel maps code 64 KiB or
/// more at a time, so scattered they would bring in nearly the whole executable.
fn group_startup_code() {
    const LIST: &str = "tools/startup_functions.txt";
    /// Parts of the names of code that only a panic, the prompt, a download or a study verb runs.
    const NOT_FOR_PROGRAMS: &str = "gimli addr2line rustc_demangle backtrace miniz_oxide rustyline unicode_segmentation \
        libbz2 sha2 clap_builder serde_json strsim ferropy5study ferropy..study ferropy5probe";
    println!("cargo::rerun-if-changed={LIST}");
    // A linker of the user's own choice, such as mold, may not read scripts.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some() || flags.contains("link");
    if has_own_linker || env::var("PROFILE").as_deref() != Ok("release") {
        return;
    }
    let functions = std::fs::read_to_string(LIST).expect(LIST);
    let sections: Vec<_> = functions.lines().map(|name| format!(".text.{name} .text.unlikely.{name}")).collect();
    let script = format!("{}/startup.ld", env::var("OUT_DIR").expect("OUT_DIR"));
    let (common, rest) = (sections.join("\n"), "*(SORT(.text.unlikely.*)) *(SORT(.text.*))");
    let apart = NOT_FOR_PROGRAMS.split(' ').map(|name| format!(".text.*{name}*")).collect::<Vec<_>>().join(" ");
    let groups = [("apart", format!("*({apart})")), ("common", format!("*({common})")), ("rest", rest.into())];
    let groups = groups.map(|(name, inputs)| format!(".text.{name} : {{ {inputs} }}")).join("\n");
    let text = format!("SECTIONS {{ {groups} }} INSERT BEFORE .text;");
    std::fs::write(&script, text).expect("a writable OUT_DIR");
    println!("cargo::rustc-link-arg-bins=-T{script}");
}

/// Spares start-up 400 KiB of relocations to read, where the loader knows the packed form.
fn pack_relocations() {
    let glibc = output_of(Command::new("getconf").arg("GNU_LIBC_VERSION"));
    let minor = glibc.and_then(|version| version.strip_prefix("glibc 2.")?.split('.').next()?.parse::<u32>().ok());
    if minor >= Some(36) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}
