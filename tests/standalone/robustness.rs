//! Running out of stack, memory and disk, and other mishaps where we promise more than CPython does.

use crate::common::*;

fn program(name: &str) -> String {
    project_path("tests/robustness").join(name).display().to_string()
}

/// Runs a shell command in which `$0` is the interpreter.
fn in_shell(sandbox: &Sandbox, script: &str) -> Outcome {
    sandbox.command("/bin/sh", &["-c", script, ferropy().to_str().unwrap()]).outcome()
}

#[test]
fn deep_structures_never_overflow_the_native_stack() {
    for name in ["native_depth.py", "deep_inputs.py"] {
        let outcome = Sandbox::new().run(&["-W", "ignore", &program(name)]);
        assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "done\n"), "{}", outcome.stderr);
    }
}

#[test]
fn a_million_nested_maps_raise_and_are_freed() {
    let program = "import sys\nsys.setrecursionlimit(10 ** 8)\nchain = [0]\nfor _ in range(10 ** 6): chain = map(int, chain)\n\
                   try: next(chain)\nexcept RecursionError: print('raised')\ndel chain\nprint('freed')";
    Sandbox::new().run(&["-c", program]).prints("raised\nfreed\n");
}

#[test]
fn the_guard_follows_the_stack_that_is_in_use() {
    let variables = format!(
        "HARNESS='{}' HARNESS_FOLDER='{}'",
        harness::fixture("harness").display(),
        project_path("tests/harness").display()
    );
    let script = format!("ulimit -S -s 2048; {variables} exec \"$0\" -B '{}'", program("other_stacks.py"));
    in_shell(&Sandbox::new(), &script).prints("done\n");
}

#[test]
fn exhausted_memory_raises() {
    let script = format!("ulimit -v 150000; exec \"$0\" '{}'", program("exhausted_memory.py"));
    in_shell(&Sandbox::new(), &script).prints("done\n");
}

fn sandbox_with_large_module() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("large.py", (0..5000).map(|index| format!("value = 'text {index}'\n")).collect::<String>());
    sandbox
}

const IMPORT: &str = "import large; print(large.value)";

fn cached_files(sandbox: &Sandbox) -> usize {
    let names = fs::read_dir(sandbox.0.join("__pycache__")).unwrap().map(|entry| entry.unwrap().path());
    names.filter(|name| name.extension().is_some_and(|it| it == "pyc")).count()
}

#[test]
fn a_full_disk_leaves_no_partial_cache() {
    let sandbox = sandbox_with_large_module();
    in_shell(&sandbox, &format!("ulimit -f 1; exec \"$0\" -c '{IMPORT}'")).prints("text 4999\n");
    assert_eq!(fs::read_dir(sandbox.0.join("__pycache__")).unwrap().count(), 0);
}

#[test]
fn a_kill_while_caching_leaves_no_partial_cache() {
    let sandbox = sandbox_with_large_module();
    let die_at_the_limit = "import _signal; _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)";
    let killed =
        in_shell(&sandbox, &format!("ulimit -c 0; ulimit -f 1; exec \"$0\" -c '{die_at_the_limit}; {IMPORT}'"));
    assert_eq!((killed.status, cached_files(&sandbox)), (None, 0));
    sandbox.run(&["-c", IMPORT]).prints("text 4999\n");
    assert_eq!(cached_files(&sandbox), 1);
}

#[test]
fn several_processes_import_at_once() {
    let sandbox = sandbox_with_large_module();
    in_shell(&sandbox, &format!("for n in 1 2 3 4 5 6 7 8; do \"$0\" -c '{IMPORT}' & done; wait"))
        .prints(&"text 4999\n".repeat(8));
    assert_eq!(fs::read_dir(sandbox.0.join("__pycache__")).unwrap().count(), 1);
    sandbox.run(&["-c", IMPORT]).prints("text 4999\n");
}
