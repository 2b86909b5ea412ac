//! Imports run one way: from the command, through the study tools and the runtime, to the safe layers.

use std::collections::BTreeSet;

use super::*;

/// These call one another as CPython's C files do, so they are one layer.
const RUNTIME: [&str; 9] = ["python", "include", "support", "probe", "memory", "objects", "eval", "runtime", "modules"];

/// From the bottom up. A module of the crate may use its own layer and those before it.
const LAYERS: [&[&str]; 7] = [&["algo"], &["parser"], &["compiler"], &RUNTIME, &["download"], &["study"], &["cli"]];

/// A file, and the path that it may use against the order.
const EXCEPTIONS: [(&str, &str); 2] = [
    // The table of built-in modules lists `ferropy`.
    ("modules/table.rs", "study::module"),
    // The numbers of the opcodes, and the flags of code objects, are plain data.
    ("compiler/", "include::"),
];

fn rust_files() -> impl Iterator<Item = (String, String)> {
    let root = project_path("src");
    let files = files_under(&root).into_iter().filter(|path| path.extension().is_some_and(|it| it == "rs"));
    files.map(move |path| (path.strip_prefix(&root).unwrap().display().to_string(), fs::read_to_string(&path).unwrap()))
}

/// What follows each `marker`.
fn after<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(marker).map(move |(start, _)| &text[start + marker.len()..])
}

fn first_name(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap()
}

fn layer_of(path: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&first_name(path)))
}

#[test]
fn no_layer_uses_one_above_it() {
    let mut upward = BTreeSet::new();
    for (file, source) in rust_files().filter(|(file, _)| file != "lib.rs" && file != "main.rs") {
        let own = layer_of(&file).unwrap_or_else(|| panic!("{file} is in no layer"));
        // Either would reach another layer without naming it after `crate::`.
        let depth = file.trim_end_matches("/mod.rs").split('/').count();
        assert!(!source.contains(&format!("\nuse {}", "super::".repeat(depth))), "{file} imports from the root");
        assert!(!source.contains("crate::{") && !source.contains("crate::*"), "{file} imports from the root");

        let is_excused =
            |path: &str| EXCEPTIONS.iter().any(|(from, to)| file.starts_with(from) && path.starts_with(to));
        let above = after(&source, "crate::").filter(|path| layer_of(path) > Some(own) && !is_excused(path));
        upward.extend(above.map(|path| format!("{file} uses {}", first_name(path))));
    }
    assert_eq!(upward, BTreeSet::new());
}

/// An inlinable function can have an address in each unit of compilation. tests/harness/addresses.py checks the
/// opposite fault, of two functions at one address.
#[test]
fn a_function_whose_address_is_compared_has_only_one() {
    let runtime = rust_files().filter(|(file, _)| layer_of(file) == layer_of("runtime"));
    let source: String = runtime.map(|(_, source)| source).collect();
    let mut compared: BTreeSet<_> =
        after(&source, "== Some(").chain(after(&source, "!= Some(")).map(first_name).collect();
    // A variable, and also what macros call the functions that they make.
    compared.remove("slot");
    let attributes_of = |name| source.split_once(&format!("\"C\" fn {name}("))?.0.rsplit("\n\n").next();
    let functions: Vec<_> = compared.into_iter().filter_map(|name| Some((name, attributes_of(name)?))).collect();
    assert!(functions.iter().any(|(name, _)| *name == "object_new"));
    let is_unique = |attributes: &str| attributes.contains("#[inline(never)]") || attributes.contains("no_mangle");
    assert_eq!(functions.iter().filter(|(_, attributes)| !is_unique(attributes)).collect::<Vec<_>>(), [&("", ""); 0]);
}
