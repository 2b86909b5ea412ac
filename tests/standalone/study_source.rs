//! `study source`.

use ferropy::include::{layout, opcode};
use serde_json::Value;

use crate::*;

fn look_up(names: &[&str]) -> Vec<Value> {
    let outcome = Sandbox::new().run(&[&["study", "source", "--format", "json"], names].concat());
    assert_eq!(outcome.status, Some(0), "{outcome:#?}");
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn rust_text(found: &Value) -> &str {
    found["rust"]["text"].as_str().unwrap_or_else(|| panic!("{found:#}"))
}

fn probed_functions(folder: &Path, names: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            probed_functions(&path, names);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(path).unwrap();
            let probes = text.lines().filter_map(|line| line.trim_start().strip_prefix("probe!(")?.split_once('('));
            names.extend(probes.map(|(name, _)| name.to_owned()).filter(|name| !name.starts_with('$')));
        }
    }
}

#[test]
fn every_opcode_resolves_on_both_sides() {
    let names: Vec<_> = (0..=u8::MAX).filter_map(opcode::opcode_name).collect();
    for (name, found) in names.iter().zip(look_up(&names)) {
        assert!(
            rust_text(&found).contains(name) && found["rust"]["file"].as_str().unwrap().starts_with("src/eval/"),
            "{found:#}"
        );
        assert_eq!(found["cpython"]["file"], "Python/ceval.c");
    }
}

#[test]
fn every_probed_function_and_struct_resolves() {
    let mut functions = Vec::new();
    probed_functions(&project_path("src"), &mut functions);
    assert!(functions.len() > 40);
    let names: Vec<_> = functions.iter().map(String::as_str).collect();
    for (name, found) in names.iter().zip(look_up(&names)) {
        assert!(rust_text(&found).contains(&format!("probe!({name}(")) && found["cpython"].is_object(), "{found:#}");
    }
    let structs: Vec<_> = layout::all().map(|layout| layout.name).collect();
    for (name, found) in structs.iter().zip(look_up(&structs)) {
        assert!(rust_text(&found).contains(name), "{found:#}");
    }
}

#[test]
fn macros_and_generated_functions_resolve() {
    let found = look_up(&["Py_INCREF", "PyLong_Check", "PyNumber_Subtract", "PyLong_Type"]);
    let files: Vec<_> = found.iter().map(|each| each["rust"]["file"].as_str().unwrap()).collect();
    let expected = ["include/object.rs", "include/typechecks.rs", "protocol/number.rs", "long/methods.rs"];
    assert!(files.iter().zip(expected).all(|(file, end)| file.ends_with(end)), "{files:?}");
    assert_eq!(found[3]["cpython"]["url"], "https://github.com/python/cpython/blob/v3.7.16/Objects/longobject.c#L5422");
}

#[test]
fn other_names_say_what_stands_in_their_place() {
    let table = fs::read_to_string(project_path("src/study/source/stand-ins.tsv")).unwrap();
    let exact: Vec<_> =
        table.lines().filter_map(|row| row.split('\t').next()).filter(|name| !name.ends_with('*')).collect();
    look_up(&exact).iter().for_each(|found| assert!(!rust_text(found).is_empty()));
    let sandbox = Sandbox::new();
    sandbox.run(&["study", "source", "PyInt_FromLong"]).mentions(0, "PyLong_FromLong stands in its place");
    sandbox.run(&["study", "source", "k_lopsided_mul"]).mentions(0, "src/algo/digits/mod.rs");
    sandbox.run(&["study", "source", "PyMethod_Nw"]).fails(2, "did you mean PyMethod_New");
}

#[test]
fn a_checkout_gives_two_columns() {
    let sandbox = Sandbox::new();
    let line = look_up(&["PyMethod_New"])[0]["cpython"]["line"].as_u64().unwrap() as usize;
    let file =
        format!("{}PyObject *\nPyMethod_New(void)\n{{\n    return ours;\n}}\nint later;\n", "\n".repeat(line - 2));
    sandbox
        .write("tree/Objects/classobject.c", file)
        .write("tree/Include/patchlevel.h", "#define PY_VERSION \"3.7.16\"");
    let show = || sandbox.run(&["study", "source", "--cpython", "tree", "PyMethod_New"]);
    let shown = show().stdout;
    assert!(
        shown.lines().any(|row| row.contains("return ours;") && row.contains('│')) && !shown.contains("later"),
        "{shown}"
    );

    sandbox.write("tree/Include/patchlevel.h", "#define PY_VERSION \"3.8.0\"");
    show().fails(2, "holds CPython 3.8.0");
    sandbox.run(&["study", "source", "--cpython", ".", "PyMethod_New"]).fails(2, "is not CPython's source");
}
