//! The names, signatures, flags and sizes of everything built in are CPython's.

use std::collections::BTreeSet;

use super::*;

#[test]
fn built_in_modules_and_types_look_as_they_do_on_cpython() {
    let surface = |interpreter: PathBuf| {
        let mut command = Command::new(interpreter);
        command.arg("-S").arg(project_path("tests/with_cpython/surface.py")).env("PYTHONHOME", cpython_prefix());
        let outcome = command.outcome();
        outcome.mentions(0, "builtins.int __add__ wrapper_descriptor ($self, value, /)");
        outcome.stdout.lines().map(String::from).collect::<BTreeSet<_>>()
    };
    let (theirs, ours) = (surface(cpython()), surface(ferropy()));
    let unexpected: Vec<_> = theirs.symmetric_difference(&ours).collect();
    assert!(unexpected.is_empty(), "{unexpected:#?}");
}
