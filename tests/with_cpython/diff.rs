//! `ferropy study diff` beside real CPython.

use std::os::unix::fs::PermissionsExt;

use super::*;

const MODULE: &str = r#"#include <Python.h>
static PyObject *count(PyObject *module, PyObject *object) { return PyLong_FromSsize_t(Py_TYPE(object)->tp_basicsize); }
static PyObject *whose(PyObject *module, PyObject *unused) { return PyBool_FromLong(!strstr(Py_GetVersion(), "ferropy")); }
static PyMethodDef functions[] = {{"count", count, METH_O}, {"whose", whose, METH_NOARGS}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "sample", NULL, -1, functions};
PyMODINIT_FUNC PyInit_sample(void) { return PyModule_Create(&definition); }
"#;

fn diff(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let mut command = sandbox.ferropy(&[&["study", "diff"], arguments].concat());
    command.env("PYTHONHOME", cpython_prefix()).env("PATH", std::env::var_os("PATH").unwrap()).outcome()
}

#[test]
fn random_programs_agree_with_cpython() {
    diff(&Sandbox::new(), &["--random", "100", "--seed", "1000"]).mentions(0, "the same on CPython and both tiers");
}

#[test]
fn a_c_module_is_loaded_by_every_side() {
    let sandbox = Sandbox::new();
    sandbox
        .write("module.c", MODULE)
        .write("use.py", "import sample\nprint(sample.count([]))\n")
        .write("broken.c", "PyInit_x");
    diff(&sandbox, &["module.c", "--driver", "use.py"]).mentions(0, "module.c: the same");
    diff(&sandbox, &["module.c"])
        .mentions(1, "CPython           whose() -> True\n    reference tier    whose() -> False");
    diff(&sandbox, &["broken.c"]).fails(2, "broken.c does not compile");
}

#[test]
fn a_random_program_is_shrunk_to_its_fault() {
    let sandbox = Sandbox::new();
    // This CPython prints a line too many for any program that has a class named Pause.
    let faulty = "for last; do :; done\ngrep -qs 'class Pause' -- \"$last\" && echo extra";
    sandbox.write("faulty", format!("#!/bin/sh\n{faulty}\nexec {} \"$@\"\n", cpython().display()));
    fs::set_permissions(sandbox.0.join("faulty"), fs::Permissions::from_mode(0o755)).unwrap();
    let outcome = diff(&sandbox, &["--random", "1", "--seed", "7", "--python", "./faulty"]);
    outcome.mentions(
        1,
        "  The program, shrunk:\n    class Pause:\n        def __await__(self): return (yield 26)\n  To repeat",
    );
    outcome.mentions(1, "--seed 7");
}
