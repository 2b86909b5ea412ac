//! The names, signatures, flags and sizes of everything built in are CPython's.

use std::collections::BTreeSet;

use super::*;

/// How the lines that differ on purpose begin.
const KNOWN_DIFFERENCES: &[&str] = &[
    // The same size, but its list of weak references is at another offset.
    "_thread.RLock sizes",
    // Their methods are cached here, which CPython's flags leave out.
    "builtins.odict_items bases",
    "builtins.odict_keys bases",
    "builtins.odict_values bases",
    // It shares its methods with the other iterators, for which CPython publishes no signature.
    "builtins.bytearray_iterator __reduce__",
];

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
    let is_known = |line: &&String| KNOWN_DIFFERENCES.iter().any(|start| line.starts_with(start));
    let unexpected: Vec<_> = theirs.symmetric_difference(&ours).filter(|line| !is_known(line)).collect();
    assert!(unexpected.is_empty(), "{unexpected:#?}");
}
