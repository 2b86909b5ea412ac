//! Full disks, kills, signals, threads and closed streams. One suite runs these with the library, and one without.

use std::io::Read;

use crate::common::*;

const TIERS: [&str; 2] = ["reference", "eager"];

/// Each prints what CPython does.
#[test]
fn forks_signals_daemons_and_closed_streams() {
    let programs = files_under(&project_path("tests/programs/faults"));
    assert!(!programs.is_empty());
    for program in programs.iter().filter(|path| path.extension().is_some_and(|it| it == "py")) {
        let (sandbox, expected) =
            (crate::sandbox_for_faults(), fs::read_to_string(program.with_extension("out")).unwrap());
        for tier in TIERS {
            let outcome = sandbox.ferropy(&[]).arg(program).env("FERROPY_TIER", tier).outcome();
            assert_eq!((outcome.status, &outcome.stdout), (Some(0), &expected), "{program:?}: {}", outcome.stderr);
        }
    }
}

#[test]
fn ctrl_c_ends_a_hot_loop_and_keeps_what_was_written() {
    // A test that runs in the background inherits an ignored SIGINT.
    const PROGRAM: &str = "
import _signal
_signal.signal(_signal.SIGINT, _signal.default_int_handler)
log = open('log', 'w')
def spin():
    total = 0.0
    for count in range(1 << 60):
        total += count * 0.5
        if count == 100000:
            log.write('buffered')
            print(end='!', flush=True)
try:
    spin()
finally:
    print('cleaned up')";
    for tier in TIERS {
        let sandbox = crate::sandbox_for_faults();
        let mut command = sandbox.ferropy(&["-c", PROGRAM]);
        let mut child =
            command.env("FERROPY_TIER", tier).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"cleaned up\n"[..]));
        assert!(output.stderr.ends_with(b"in spin\nKeyboardInterrupt\n"), "{output:?}");
        assert_eq!(fs::read_to_string(sandbox.0.join("log")).unwrap(), "buffered");
    }
}

#[test]
fn a_child_can_import_though_a_thread_was_importing_at_the_fork() {
    let sandbox = sandbox_with_large_module();
    sandbox.write("slow.py", "import __main__\n__main__.started.release()\n__main__.never.acquire()");
    let program = "import _thread, posix\nstarted, never = _thread.allocate_lock(), _thread.allocate_lock()\n\
        started.acquire(), never.acquire(), _thread.start_new_thread(__import__, ('slow',)), started.acquire()\n\
        if posix.fork(): print(posix.wait()[1])\nelse: ";
    sandbox.run(&["-c", &format!("{program}{IMPORT}")]).prints("text 4999\n0\n");
}

fn sandbox_with_large_module() -> Sandbox {
    let sandbox = crate::sandbox_for_faults();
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
    sandbox.in_shell(&format!("ulimit -f 1; exec \"$0\" -c '{IMPORT}'")).prints("text 4999\n");
    assert_eq!(fs::read_dir(sandbox.0.join("__pycache__")).unwrap().count(), 0);
    sandbox.run(&["-c", IMPORT]).prints("text 4999\n");
}

#[test]
fn a_kill_while_caching_leaves_no_partial_cache() {
    let sandbox = sandbox_with_large_module();
    let die_at_the_limit = "import _signal; _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)";
    let killed = sandbox.in_shell(&format!("ulimit -c 0; ulimit -f 1; exec \"$0\" -c '{die_at_the_limit}; {IMPORT}'"));
    assert_eq!((killed.status, cached_files(&sandbox)), (None, 0));
    sandbox.run(&["-c", IMPORT]).prints("text 4999\n");
    assert_eq!(cached_files(&sandbox), 1);
}

#[test]
fn several_processes_import_at_once() {
    let sandbox = sandbox_with_large_module();
    sandbox
        .in_shell(&format!("for n in 1 2 3 4 5 6 7 8; do \"$0\" -c '{IMPORT}' & done; wait"))
        .prints(&"text 4999\n".repeat(8));
    assert_eq!(fs::read_dir(sandbox.0.join("__pycache__")).unwrap().count(), 1);
    sandbox.run(&["-c", IMPORT]).prints("text 4999\n");
}
