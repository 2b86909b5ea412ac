//! Running out of stack and memory, where we promise more than CPython does.

use crate::common::*;

fn program(name: &str) -> String {
    project_path("tests/robustness").join(name).display().to_string()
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
    Sandbox::new().in_shell(&script).prints("done\n");
}

#[test]
fn exhausted_memory_raises() {
    let script = format!("ulimit -v 150000; exec \"$0\" '{}'", program("exhausted_memory.py"));
    Sandbox::new().in_shell(&script).prints("done\n");
}
