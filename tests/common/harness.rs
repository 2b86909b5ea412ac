//! Running the C fixtures of cref/ on either runtime, against what CPython 3.7.16 printed.

use super::programs::check_programs;
use super::*;

/// A fixture as build.rs built it, against our own declarations.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("OUT_DIR")).join(name).with_extension("so")
}

#[track_caller]
pub fn check_harness(harness: &Path, interpreter: impl Fn() -> Command) {
    check_programs(&["tests/harness"], || {
        let mut command = interpreter();
        command.env("HARNESS", harness);
        command
    });
}

/// Plays each scene of cref/lifecycle.c inside `executable`, in place of its `main`.
#[track_caller]
pub fn check_lifecycle(lifecycle: &Path, executable: &Path) {
    let sandbox = Sandbox::new();
    sandbox.write("typed", "a line\n1\nif 1:\n 2\n\n3\n4\n5\n");
    let play = |scene| {
        let mut command = sandbox.command(executable, &[scene]);
        command.env("LD_PRELOAD", lifecycle).env("PYTHONUNBUFFERED", "1");
        let output = command.stdin(fs::File::open(sandbox.0.join("typed")).unwrap()).output().unwrap();
        assert!(output.status.success(), "{scene}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let transcript = ["restart", "interact", "dismantle", "configure", "command"].map(play).concat();
    assert_eq!(transcript, include_str!("../harness/lifecycle.txt"));
}
