//! Options, exit statuses and bad input, with no standard library.

use super::*;

#[test]
fn every_kind_of_program_gets_its_arguments() {
    let sandbox = Sandbox::new();
    let show = "import sys; print(__name__, sys.argv[1:])";
    sandbox.write("script.py", show).write("app/__main__.py", show).write("skip.py", format!("not Python!\n{show}"));
    for program in [&["script.py"][..], &["-c", show], &["-m", "script"], &["-mapp"], &["app"], &["-x", "skip.py"]] {
        sandbox.run(&[program, &["-i", "é"]].concat()).prints("__main__ ['-i', 'é']\n");
    }
    sandbox.ferropy(&["-", "one"]).fed(show).prints("__main__ ['one']\n");
}

#[test]
fn exit_statuses() {
    let sandbox = Sandbox::new();
    sandbox.run(&["-c", "exit()"]).prints("");
    sandbox.run(&["-c", "raise SystemExit(7)"]).fails(7, "");
    sandbox.run(&["-c", "import sys; sys.exit('why')"]).fails(1, "why\n");
    sandbox.run(&["-c", "import posix; print(1); posix.close(1)"]).fails(120, "Bad file descriptor");
    sandbox.write("fails.py", "def f():\n    1 / 0\nf()\n").run(&["fails.py"]).fails(
        1,
        "Traceback (most recent call last):\n  File \"fails.py\", line 3, in <module>\n    f()\n  \
         File \"fails.py\", line 2, in f\n    1 / 0\nZeroDivisionError: division by zero\n",
    );
}

#[test]
fn bad_command_lines_and_settings() {
    let sandbox = Sandbox::new();
    sandbox.run(&["-Z"]).fails(2, "Unknown option: -Z\nusage: ");
    sandbox.run(&["--colour"]).fails(2, "unknown option --colour");
    sandbox.run(&["-c"]).fails(2, "Argument expected for the -c option");
    sandbox.run(&["--check-hash-based-pycs", "often"]).fails(2, "must be one of");
    sandbox.run(&["-X", "int_max_str_digits=5"]).fails(1, "invalid limit");
    for variable in ["PYTHONHASHSEED", "PYTHONHOME", "PYTHONMALLOC", "PYTHONUTF8", "PYTHONTRACEMALLOC", "FERROPY_TIER"]
    {
        let outcome = sandbox.ferropy(&[]).env(variable, "nonsense").outcome();
        outcome.fails(1, variable);
        assert_eq!(outcome.stderr.lines().count(), 1);
    }
}

#[test]
fn bad_programs() {
    let sandbox = Sandbox::new();
    sandbox.run(&["absent.py"]).fails(2, "can't open file 'absent.py': [Errno 2] No such file or directory");
    sandbox.run(&["."]).fails(1, "can't find '__main__' module in '.'");
    sandbox.run(&["-m", "absent"]).fails(1, "No module named absent");
    sandbox
        .write("picture.png", b"\x89PNG\r\n\x1a\n\0\0\xff")
        .run(&["picture.png"])
        .fails(1, "SyntaxError: Non-UTF-8 code");
    sandbox.write("old.pyc", [3; 40]).run(&["old.pyc"]).fails(1, "Bad magic number in .pyc file");
    sandbox.write("cut.pyc", b"\x42\r\r\n\0\0\0\0\0\0\0\0\0\0\0\0\xe3\0").run(&["cut.pyc"]).fails(1, "Bad code object");
}

#[test]
fn a_closed_pipe_is_an_exception() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.ferropy(&["-c", "while True: print('y')"]).stdout(writer).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("BrokenPipeError"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn version_and_help() {
    let sandbox = Sandbox::new();
    sandbox.run(&["--version"]).prints(&format!("Python 3.7.16 (ferropy {})\n", env!("CARGO_PKG_VERSION")));
    sandbox.run(&["-VV"]).mentions(0, "No standard library is in use");
    sandbox.run(&["--help"]).mentions(0, "--install-stdlib");
}

#[test]
fn options_and_variables_take_effect() {
    let sandbox = Sandbox::new();
    sandbox.run(&["-OO", "-c", "def f(): 'doc'\nassert False\nprint(f.__doc__)"]).prints("None\n");
    sandbox.run(&["-bb", "-c", "str(b'')"]).fails(1, "BytesWarning");
    sandbox.run(&["-Werror", "-c", "import sys; sys.callstats()"]).fails(1, "DeprecationWarning");
    sandbox.run(&["-Xa", "-X", "b=c", "-c", "import sys; print(sys._xoptions)"]).prints("{'a': True, 'b': 'c'}\n");
    sandbox
        .ferropy(&["-c", "print(hash('abc'))"])
        .env("PYTHONHASHSEED", "42")
        .outcome()
        .prints("-4501618152524544106\n");
    sandbox.ferropy(&["-c", "print('é')"]).env("PYTHONIOENCODING", "ascii:replace").outcome().prints("?\n");
    sandbox.ferropy(&["-E", "-c", "print(__debug__)"]).env("PYTHONOPTIMIZE", "1").outcome().prints("True\n");
    sandbox.ferropy(&["-i", "-c", "x = 6"]).fed("x * 7\n").mentions(0, "42\n");
}

#[test]
fn shutdown_runs_exit_functions_and_then_finalizers() {
    let program =
        "import atexit\nclass A:\n    def __del__(self): print('del')\na = A()\natexit.register(print, 'exit')";
    Sandbox::new().run(&["-c", program]).prints("exit\ndel\n");
}

#[test]
fn a_download_that_fails_its_check_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("channel/linux-64/micromamba-2.9.0-0.tar.bz2", "something else");
    let mut install = sandbox.ferropy(&["--install-stdlib"]);
    install.env("FERROPY_CHANNEL", format!("file://{}/channel", sandbox.0.display()));
    install.outcome().fails(1, "needs curl or wget");
    // This stands in for `curl ... --output FILE URL`.
    sandbox.write("curl", "#!/bin/sh\n/bin/cp \"${6#file://}\" \"$5\"\n");
    fs::set_permissions(sandbox.0.join("curl"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    install.outcome().fails(1, "not the expected");
    assert_eq!(fs::read_dir(sandbox.0.join(".local/share/ferropy")).unwrap().count(), 0);
}

#[test]
fn a_handler_that_keeps_recursing_is_stopped() {
    let outcome = Sandbox::new().run(&["-c", "def f():\n    try: f()\n    except RecursionError: f()\nf()"]);
    assert!(outcome.stderr.starts_with("Fatal Python error: Cannot recover from stack overflow."), "{outcome:?}");
}
