//! Finding and using a real Python 3.7 installation.

use std::os::unix::fs::symlink;

use super::*;
use crate::common::terminal::{Terminal, exercise_prompt};

/// The installation that ferropy finds in the tester's own environment.
fn prefix() -> PathBuf {
    let found = Command::new(ferropy()).args(["-c", "import os, sys; print(sys.base_prefix, end='')"]).outcome();
    assert_eq!(found.status, Some(0), "{}", found.stderr);
    found.stdout.into()
}

impl Sandbox {
    fn link(&self, name: &str, target: PathBuf) {
        fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        symlink(target, self.0.join(name)).unwrap();
    }

    pub fn with_library() -> Self {
        let sandbox = Sandbox::new();
        sandbox.link(".pyenv/versions/3.7.1", prefix());
        sandbox
    }
}

#[test]
fn the_search_goes_in_order() {
    let sandbox = Sandbox::with_library();
    let finds = |origin| sandbox.run(&["-VV"]).mentions(0, origin);
    sandbox.write(".pyenv/versions/3.7.99/lib/python3.7/leftover", "");
    finds("3.7.1/lib/python3.7 (from pyenv)");
    sandbox.link("python3.7", prefix().join("bin/python3.7"));
    finds("on PATH");
    sandbox.link(".local/share/ferropy/python3.7/lib", prefix().join("lib"));
    finds("on PATH");
    sandbox.write(".local/share/ferropy/python3.7/ferropy-installed", "");
    finds("installed by --install-stdlib");
    sandbox.link("env/bin/python", ferropy().into());
    sandbox.write("env/pyvenv.cfg", format!("home = {}/bin\n", prefix().display()));
    let mut in_environment = sandbox.command(sandbox.0.join("env/bin/python"), &["-VV"]);
    in_environment.outcome().mentions(0, "from pyvenv.cfg");
    in_environment.env("PYTHONHOME", prefix()).outcome().mentions(0, "from PYTHONHOME");
}

#[test]
fn extension_modules_load_without_libpython() {
    let program = "import json, ctypes, sqlite3, ssl; print('libpython' in open('/proc/self/maps').read())";
    Sandbox::with_library().run(&["-c", program]).prints("False\n");
}

#[test]
fn a_library_with_no_caches_gets_its_bootstrap_cached_elsewhere() {
    let sandbox = Sandbox::new();
    let library = prefix().join("lib/python3.7");
    for name in
        ["importlib/_bootstrap.py", "importlib/_bootstrap_external.py", "encodings", "codecs.py", "io.py", "abc.py"]
    {
        sandbox.link(&format!("bare/lib/python3.7/{name}"), library.join(name));
    }
    for _ in 0..2 {
        sandbox.ferropy(&["-SB", "-c", "print(1)"]).env("PYTHONHOME", "bare").outcome().prints("1\n");
        assert_eq!(fs::read_dir(sandbox.0.join(".cache/ferropy")).unwrap().count(), 2);
    }
}

#[test]
fn each_python_reads_the_bytecode_of_the_other() {
    let runtimes = [prefix().join("bin/python3.7"), ferropy().into()];
    for (writer, reader) in [(0, 1), (1, 0)] {
        let sandbox = Sandbox::new();
        sandbox.write("shapes.py", "area = lambda r: r * r * 3.5\nassert area(2) == 14");
        sandbox.command(&runtimes[writer], &["-c", "import shapes"]).outcome().prints("");
        fs::rename(sandbox.0.join("__pycache__/shapes.cpython-37.pyc"), sandbox.0.join("moved.pyc")).unwrap();
        sandbox.command(&runtimes[reader], &["-c", "import moved; print(moved.area(4))"]).outcome().prints("56.0\n");
    }
}

#[test]
fn the_prompt_works_with_the_library() {
    let sandbox = Sandbox::with_library();
    exercise_prompt(|| Terminal::start(sandbox.ferropy(&[])));
}

#[test]
fn pip_and_pytest_work_in_a_virtual_environment() {
    let sandbox = Sandbox::new();
    // These keep the tester's environment, for its proxies and certificates.
    let run =
        |program: PathBuf, arguments: &[&str]| Command::new(program).args(arguments).current_dir(&sandbox.0).outcome();
    let tool = |name: &str, arguments: &[&str]| run(sandbox.0.join("env/bin").join(name), arguments);
    run(ferropy().into(), &["-m", "venv", "env"]).prints("");
    tool("pip", &["install", "pytest==7.4.4", "uncompyle6==3.9.0", "objgraph==3.6.1"])
        .mentions(0, "Successfully installed");

    sandbox.write(
        "test_sum.py",
        "import sys\ndef test_us(): assert 'ferropy' in sys.version\ndef test_sum(): assert sum([1, 2]) == 4\n",
    );
    let report = tool("pytest", &["-q"]);
    report.mentions(1, "E   assert 3 == 4\nE    +  where 3 = sum([1, 2])");
    report.mentions(1, "1 failed, 1 passed");

    sandbox.write("shapes.py", "def area(r):\n    return r * r\n");
    tool("python", &["-m", "compileall", "-qb", "shapes.py"]).prints("");
    tool("uncompyle6", &["shapes.pyc"]).mentions(0, "def area(r):\n    return r * r");
    tool("python", &["-c", "import objgraph, sys; objgraph.show_refs([{'key': []}], output=sys.stdout)"])
        .mentions(0, "digraph");
}

#[test]
fn the_prompt_gives_up_when_memory_never_returns() {
    let input = "import _testcapi\n_testcapi.set_nomemory(0)\n";
    assert!(matches!(Sandbox::with_library().ferropy(&["-i"]).fed(input).status, Some(1 | 120)));
}

#[test]
fn the_debug_allocator_lets_threading_finish() {
    Sandbox::with_library().run(&["-X", "dev", "-c", "import threading; print('done')"]).prints("done\n");
}
