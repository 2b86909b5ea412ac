//! Python programs with recorded output: `NAME.out` is what CPython 3.7.16 prints for `NAME.py`.

use super::*;

/// The programs under a folder of the project.
fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_program =
        |path: &PathBuf| path.extension().is_some_and(|it| it == "py") && path.with_extension("out").exists();
    files_under(folder).into_iter().filter(is_program).collect()
}

/// Runs every program under `folders` with a command from `interpreter`, and lists those that print something else.
#[track_caller]
pub fn check_programs(folders: &[&str], interpreter: impl Fn() -> Command) {
    let programs: Vec<_> = folders.iter().flat_map(|folder| programs_in(&project_path(folder))).collect();
    assert!(!programs.is_empty());
    let check = |program: &PathBuf| {
        let mut command = interpreter();
        command.arg("-B").arg(program.file_name().unwrap()).current_dir(program.parent().unwrap());
        let outcome = command.env("PYTHONHASHSEED", "0").env("LC_ALL", "C.UTF-8").outcome();
        let expected = String::from_utf8_lossy(&fs::read(program.with_extension("out")).unwrap()).into_owned();
        let difference = expected.lines().zip(outcome.stdout.lines()).find(|(wanted, printed)| wanted != printed);
        (outcome.status != Some(0) || outcome.stdout != expected).then(|| {
            format!(
                "{}: status {:?}, (wanted, printed) {difference:?}\n{}",
                program.display(),
                outcome.status,
                outcome.stderr
            )
        })
    };
    let failures: Vec<_> = programs.iter().filter_map(check).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

pub fn ferropy_with(options: &[&str], tier: Option<&str>) -> Command {
    let mut command = Command::new(ferropy());
    command.args(options).env_remove("FERROPY_TIER").envs(tier.map(|tier| ("FERROPY_TIER", tier)));
    command
}
