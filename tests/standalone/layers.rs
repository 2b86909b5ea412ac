//! Imports run one way: from the command and the study tools, through the runtime, to the safe layers.

use super::*;

const RUNTIME: [&str; 8] = ["python", "support", "probe", "memory", "objects", "eval", "runtime", "modules"];

/// The files under `src/FOLDER` that name any of the `layers`.
fn importers(folder: &str, layers: &[&str]) -> Vec<PathBuf> {
    let imports = |path: &PathBuf| {
        let source = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        layers.iter().any(|layer| source.contains(&format!("crate::{layer}")))
    };
    files_under(&project_path("src").join(folder)).into_iter().filter(imports).collect()
}

#[test]
fn the_safe_layers_know_no_object() {
    for (folder, above) in
        [("algo", &["parser", "compiler", "include"][..]), ("parser", &["compiler"]), ("compiler", &[])]
    {
        assert_eq!(importers(folder, &[above, &RUNTIME, &["study", "cli"]].concat()), [] as [PathBuf; 0]);
    }
}

#[test]
fn the_runtime_knows_the_study_tools_only_as_a_module() {
    let found: Vec<_> = RUNTIME[1..].iter().flat_map(|folder| importers(folder, &["study", "cli"])).collect();
    assert_eq!(found, [project_path("src/modules/table.rs")]);
}
