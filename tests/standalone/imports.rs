//! The importer that serves when there is no standard library.

use super::*;

const CACHE: &str = "__pycache__/shapes.cpython-37.pyc";

#[test]
fn packages_and_relative_imports() {
    let sandbox = Sandbox::new();
    sandbox
        .write("top/__init__.py", "__all__ = ['leaf']")
        .write("top/leaf.py", "from .deep import twig\nsize = twig.size");
    sandbox.write("top/deep/twig.py", "from .. import __name__ as root\nsize = len(root)");
    sandbox.run(&["-c", "from top import *; print(leaf.size, leaf.__package__)"]).prints("3 top\n");
    sandbox.run(&["-c", "import top.leaf.x"]).fails(1, "No module named 'top.leaf.x'; 'top.leaf' is not a package");
    sandbox.run(&["-c", "from top import x"]).fails(1, "ImportError: cannot import name 'x' from 'top'");
    sandbox.run(&["-m", "top"]).fails(1, "'top' is a package and cannot be directly executed");
    sandbox.run(&["-I", "-c", "import top"]).fails(1, "No module named 'top'");
}

#[test]
fn a_namespace_package_spans_the_path() {
    let sandbox = Sandbox::new();
    sandbox.write("one/space/a.py", "").write("two/space/b.py", "");
    let mut command = sandbox.ferropy(&["-c", "import space.a, space.b; print(len(space.__path__))"]);
    command.env("PYTHONPATH", "one:two").outcome().prints("2\n");
}

#[test]
fn a_failed_module_is_forgotten() {
    let program = "import sys\ntry: import broken\nexcept ZeroDivisionError: print('broken' in sys.modules)";
    Sandbox::new().write("broken.py", "1 / 0").run(&["-c", program]).prints("False\n");
}

#[test]
fn a_missing_standard_module_says_how_to_get_it() {
    Sandbox::new().run(&["-c", "import json"]).fails(1, "ferropy --install-stdlib");
}

#[test]
fn caches_are_written_used_and_replaced() {
    let sandbox = Sandbox::new();
    let import = ["-c", "import shapes"];
    sandbox.write("shapes.py", "print('round')");
    sandbox.run(&["-B", "-c", "import shapes"]).prints("round\n");
    sandbox.ferropy(&import).env("PYTHONDONTWRITEBYTECODE", "1").outcome().prints("round\n");
    assert!(!sandbox.0.join("__pycache__").exists());

    sandbox.run(&import).prints("round\n");
    let mut cache = fs::read(sandbox.0.join(CACHE)).unwrap();
    let at = cache.windows(5).position(|window| window == b"round").unwrap();
    cache[at] = b's';
    sandbox.write(CACHE, &cache).run(&import).prints("sound\n");
    sandbox.write("alone.pyc", &cache).run(&["-c", "import alone"]).prints("sound\n");
    sandbox.run(&["alone.pyc"]).prints("sound\n");
    sandbox.write(CACHE, &cache[..30]).run(&import).prints("round\n");
    sandbox.write("shapes.py", "print('square')").run(&import).prints("square\n");
    assert_eq!(fs::read_dir(sandbox.0.join("__pycache__")).unwrap().count(), 1);
}

#[test]
fn a_cache_that_cannot_be_written_is_no_error() {
    Sandbox::new()
        .write("__pycache__", "a file")
        .write("shapes.py", "print(1)")
        .run(&["-c", "import shapes"])
        .prints("1\n");
}

#[test]
fn a_thread_waits_for_a_module_that_another_is_importing() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.py", "import __main__, time\n__main__.started.release()\ntime.sleep(0.1)\nready = True");
    let program = "import _thread\nstarted = _thread.allocate_lock()\nstarted.acquire()\n\
        _thread.start_new_thread(__import__, ('slow',))\nstarted.acquire()\nimport slow\nprint(slow.ready)";
    sandbox.run(&["-c", program]).prints("True\n");
}
