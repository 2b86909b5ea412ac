//! The interpreters that `study bench` times, each a child process that runs benches/worker.py.

use std::ffi::{CString, OsStr, c_void};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::json;

use super::Timing;
use super::dispatch::Machine;
use super::suites::Case;
use crate::study::Outcome;
use crate::study::output::printable;

/// benches/loops.c, compiled. It lives in memory, under a descriptor that the workers inherit.
pub struct Loops(File);

impl Loops {
    pub unsafe fn unpack() -> io::Result<Self> {
        let descriptor = libc::memfd_create(c"loops.so".as_ptr(), 0);
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        let mut file = File::from_raw_fd(descriptor);
        file.write_all(include_bytes!(concat!(env!("OUT_DIR"), "/loops.so")))?;
        Ok(Loops(file))
    }

    fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }

    pub unsafe fn computed_goto(&self) -> Outcome<Machine> {
        let library = libc::dlopen(CString::new(self.path()).unwrap_or_default().as_ptr(), libc::RTLD_LAZY);
        let function =
            if library.is_null() { library } else { libc::dlsym(library, c"run_with_computed_goto".as_ptr()) };
        Ok(std::mem::transmute::<*mut c_void, Option<Machine>>(function)
            .ok_or(String::from("cannot load the C loops"))?)
    }
}

pub struct Worker {
    pub name: String,
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    /// `tier` is for ferropy itself.
    pub fn start(name: String, python: &OsStr, tier: Option<&str>, loops: &Loops, clock: &str) -> Outcome<Self> {
        let mut command = Command::new(python);
        command.args(["-c", include_str!("../../../benches/worker.py"), &loops.path(), clock]);
        command
            .env_remove("FERROPY_TIER")
            .envs(tier.filter(|&tier| tier != "quick").map(|tier| ("FERROPY_TIER", tier)));
        command.env("PYTHONHASHSEED", "0").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|error| format!("cannot run '{name}': {error}"))?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?);
        Ok(Worker { name, child, answers })
    }

    /// `None` if the worker has gone. Whatever the statement itself prints is passed over.
    fn ask(&mut self, request: &str) -> Option<String> {
        self.child.stdin.as_mut()?.write_all(request.as_bytes()).ok()?;
        let mut lines = self.answers.by_ref().split(b'\n').map_while(Result::ok);
        lines.find_map(|line| Some(String::from_utf8_lossy(line.strip_prefix(b"\x01")?).into_owned()))
    }

    pub fn time(&mut self, case: &Case, rounds: u64) -> Outcome<Option<Timing>> {
        let answer = self.ask(&format!("{}\n", json!([case.setup, case.statement, rounds])));
        let failure =
            |why: &str| format!("{} failed on '{}': {}", self.name, printable(&case.name), printable(why)).into();
        match answer.as_deref() {
            None => Err(failure("it ended without an answer")),
            Some("-") => Ok(None),
            Some(answer) => {
                let timing =
                    answer.split_once(' ').and_then(|(seconds, runs)| seconds.parse().ok().zip(runs.parse().ok()));
                timing.map(Some).ok_or_else(|| failure(answer.trim_start_matches('!')))
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
