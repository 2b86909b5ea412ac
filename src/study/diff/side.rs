//! The interpreters that are compared, and what each does with a program.

use std::ffi::{CStr, OsStr};
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// A program that prints more than this loses its pipe.
const OUTPUT_LIMIT: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    CPython,
    Reference,
    Quick,
    /// The quick tier, with all code translated on first use.
    Eager,
}

pub struct Side {
    pub kind: Kind,
    pub executable: PathBuf,
}

pub struct Transcript {
    pub stdout: String,
    pub stderr: String,
    /// `None` if it was stopped for taking too long.
    pub status: Option<ExitStatus>,
}

impl Transcript {
    pub fn ending(&self) -> String {
        match self.status.map(|status| (status.code(), status.signal().unwrap_or_default())) {
            None => "still running at the time limit".into(),
            Some((Some(code), _)) => format!("exit status {code}"),
            // SAFETY: `strsignal` gives a string for any number.
            Some((None, signal)) => format!(
                "killed by signal {signal} ({})",
                unsafe { CStr::from_ptr(libc::strsignal(signal)) }.to_string_lossy()
            ),
        }
    }
}

impl Side {
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::CPython => "CPython",
            Kind::Reference => "reference tier",
            Kind::Quick => "quick tier",
            Kind::Eager => "eager quick tier",
        }
    }

    /// A `bare` run goes without the standard library and buffers its output, which makes it much cheaper.
    pub fn run(&self, arguments: &[&OsStr], bare: bool, limit: Duration) -> io::Result<Transcript> {
        let mut command = Command::new(&self.executable);
        command.env("PYTHONHASHSEED", "0").env_remove("FERROPY_TIER").arg("-B");
        match self.kind {
            Kind::Reference => command.env("FERROPY_TIER", "reference"),
            Kind::Eager => command.env("FERROPY_TIER", "eager"),
            Kind::CPython | Kind::Quick => &mut command,
        };
        if bare {
            command.arg(if self.kind == Kind::CPython { "-S" } else { "-Xnostdlib" }).env_remove("PYTHONUNBUFFERED");
        }
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let cannot_run =
            |error: io::Error| io::Error::other(format!("cannot run {}: {error}", self.executable.display()));
        let mut child = command.spawn().map_err(cannot_run)?;
        let deadline = Instant::now() + limit;
        let streams = [collect(child.stdout.take()), collect(child.stderr.take())];
        let mut texts = streams
            .each_ref()
            .map(|stream| stream.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
        let (mut status, mut pause) = (child.try_wait()?, Duration::from_micros(100));
        while status.is_none() && Instant::now() < deadline {
            pause = Duration::from_millis(50).min(2 * pause);
            std::thread::sleep(pause);
            status = child.try_wait()?;
        }
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        // A process that the program started may keep the pipes open for good.
        let [stdout, stderr] = [0, 1].map(|index| {
            let bytes = texts[index].take().or_else(|| streams[index].recv_timeout(Duration::from_secs(1)).ok());
            masked(&bytes.unwrap_or_default(), &self.executable)
        });
        Ok(Transcript { stdout, stderr, status })
    }
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|pipe| pipe.take(OUTPUT_LIMIT).read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

/// Output as text, without the two things that are bound to differ: addresses and the interpreter's path.
fn masked(output: &[u8], executable: &Path) -> String {
    let mut text = String::with_capacity(output.len());
    for chunk in output.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    let text = text.replace(&*executable.to_string_lossy(), "PYTHON");
    let mut pieces = text.split("at 0x");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + "at ADDRESS" + piece.trim_start_matches(|ch: char| ch.is_ascii_hexdigit()))
}
