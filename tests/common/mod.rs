//! What the two test suites share: a sandbox to run commands in, and checks of what they print.
// Each suite uses only a part.
#![allow(dead_code)]

pub mod harness;
pub mod layout;
pub mod programs;
pub mod terminal;

pub use std::fs;
use std::io::Write;
pub use std::path::{Path, PathBuf};
pub use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The binary under test: the one that cargo built for the tests, unless `$FERROPY` names another.
pub fn ferropy() -> PathBuf {
    fs::canonicalize(std::env::var_os("FERROPY").unwrap_or(env!("CARGO_BIN_EXE_ferropy").into())).unwrap()
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// An empty folder that is both the working directory and the home folder of the commands run in it.
pub struct Sandbox(pub PathBuf);

impl Sandbox {
    pub fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("ferropy-test-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = std::env::temp_dir().join(name);
        fs::create_dir(&folder).unwrap();
        Sandbox(folder.canonicalize().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// A program with an environment that leads to no Python.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env_clear().env("HOME", &self.0).env("PATH", &self.0);
        command
    }

    pub fn ferropy(&self, arguments: &[&str]) -> Command {
        self.command(ferropy(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.ferropy(arguments).outcome()
    }

    /// Runs a shell command in which `$0` is the interpreter.
    pub fn in_shell(&self, script: &str) -> Outcome {
        self.command("/bin/sh", &["-c", script, ferropy().to_str().unwrap()]).outcome()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (Some(0), expected, ""));
    }

    #[track_caller]
    pub fn mentions(&self, status: i32, expected: &str) {
        assert!(self.status == Some(status) && self.stdout.contains(expected), "wanted {expected:?} in {self:#?}");
    }

    #[track_caller]
    pub fn fails(&self, status: i32, complaint: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(complaint), "wanted {complaint:?} in {self:#?}");
    }
}

pub trait Run {
    fn fed(&mut self, input: &str) -> Outcome;

    fn outcome(&mut self) -> Outcome {
        self.fed("")
    }
}

impl Run for Command {
    fn fed(&mut self, input: &str) -> Outcome {
        let mut child = self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
