//! The interpreters that take part in a comparison, and how each kind of input is put to them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use clap::ArgMatches;

use super::difference::{Aspect, Difference, differing_aspect};
use super::side::{Kind, Side, Transcript};
use super::{random, shown};
use crate::python::find_library;
use crate::study::Outcome;
use crate::study::output::Output;

/// The sides, of which the first is the one that the others must agree with.
pub(super) struct Panel {
    pub sides: Vec<Side>,
    pub limit: Duration,
    pub scratch: Scratch,
}

/// A temporary folder.
pub(super) struct Scratch(pub PathBuf);

impl Scratch {
    fn new() -> io::Result<Self> {
        let folder = env::temp_dir().join(format!("ferropy-diff-{}-{}", std::process::id(), random::fresh_seed()));
        fs::create_dir(&folder).map(|()| Scratch(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

impl Panel {
    pub fn assemble(matches: &ArgMatches, output: &mut Output) -> Outcome<Self> {
        let ferropy = env::current_exe()?;
        let seconds = matches.get_one::<u64>("timeout").map_or(0, |&seconds| seconds.min(u32::MAX.into()));
        let limit = Duration::from_secs(seconds);
        let cpython = match matches.get_one::<PathBuf>("python") {
            Some(chosen) => Some(cpython_at(chosen.clone())?),
            None => find_library(env::var_os("PYTHONHOME").filter(|home| !home.is_empty()), &ferropy)
                .ok()
                .flatten()
                .and_then(|library| cpython_at(library.prefix.join("bin/python3.7")).ok()),
        };
        if cpython.is_none() {
            output.line("No CPython 3.7 was found, so only the two tiers are compared. Name one with --python.");
        }
        let tiers = [Kind::Reference, Kind::Quick, Kind::Eager].map(|kind| Side { kind, executable: ferropy.clone() });
        Ok(Panel { sides: cpython.into_iter().chain(tiers).collect(), limit, scratch: Scratch::new()? })
    }

    pub fn names(&self) -> &'static str {
        if self.sides[0].kind == Kind::CPython { "CPython and both tiers" } else { "both tiers" }
    }

    /// The first side that disagrees with the one before it, so that a fault is laid at the right door.
    pub fn compare<'a>(
        &self,
        sides: &'a [Side],
        arguments: &[&OsStr],
        bare: bool,
    ) -> io::Result<Option<Difference<'a>>> {
        let mut expected = sides[0].run(arguments, bare, self.limit)?;
        for pair in sides.windows(2) {
            let actual = pair[1].run(arguments, bare, self.limit)?;
            if let Some(aspect) = differing_aspect(&expected, &actual) {
                return Ok(Some(Difference::new([&pair[0], &pair[1]], aspect, [expected, actual])));
            }
            expected = actual;
        }
        match expected.status {
            Some(_) => Ok(None),
            None => Err(io::Error::new(io::ErrorKind::TimedOut, "no side finished in time; --timeout allows more")),
        }
    }

    pub fn compare_bytecode(&self, program: &Path, bare: bool) -> io::Result<Option<Difference<'_>>> {
        if self.sides[0].kind != Kind::CPython {
            return Ok(None);
        }
        let arguments = ["-c".as_ref(), include_str!("bytecode.py").as_ref(), program.as_os_str()];
        let mut difference = self.compare(&self.sides[..2], &arguments, bare)?;
        difference.iter_mut().for_each(|difference| difference.aspect = Aspect::Bytecode);
        Ok(difference)
    }

    pub fn compare_program(&self, program: &Path, bare: bool) -> io::Result<Option<Difference<'_>>> {
        match self.compare(&self.sides, &["--".as_ref(), program.as_os_str()], bare)? {
            None => self.compare_bytecode(program, bare),
            difference => Ok(difference),
        }
    }

    /// Builds the module once, against CPython's headers, and has every side load that same file.
    pub fn compare_extension(&self, source: &Path, driver: Option<&PathBuf>) -> Outcome<Option<Difference<'_>>> {
        let cpython = Some(&self.sides[0]).filter(|side| side.kind == Kind::CPython);
        let cpython =
            cpython.ok_or("a C file is built against the headers of CPython 3.7; name one with --python".to_owned())?;
        let text = String::from_utf8_lossy(&fs::read(source)?).into_owned();
        let name = text
            .split("PyInit_")
            .nth(1)
            .and_then(|rest| rest.split(|ch: char| !ch.is_alphanumeric() && ch != '_').next());
        let name = name.ok_or(format!("{} has no PyInit_ function, so it defines no module", shown(source)))?;
        let headers = ask(cpython, "import sysconfig; print(sysconfig.get_path('include'))")?.stdout;

        let compiler = env::var_os("CC").unwrap_or("cc".into());
        let mut build = std::process::Command::new(&compiler);
        build
            .args(["-O1", "-shared", "-fPIC", "-I", headers.trim_end(), "-o"])
            .arg(self.scratch.0.join(format!("{name}.so")));
        let built = build.arg(std::path::absolute(source)?).status();
        if !built.map_err(|error| format!("cannot run the C compiler {}: {error}", compiler.display()))?.success() {
            return Err(format!("{} does not compile", shown(source)).into());
        }
        let mut arguments =
            vec!["-c".as_ref(), include_str!("extension.py").as_ref(), self.scratch.0.as_os_str(), name.as_ref()];
        arguments.extend(driver.map(|driver| driver.as_os_str()));
        let loaded = cpython.run(
            &["-c".as_ref(), format!("import sys; sys.path[0] = sys.argv[1]; import {name}").as_ref(), arguments[2]],
            false,
            self.limit,
        )?;
        if !loaded.status.is_some_and(|status| status.success()) {
            return Err(format!(
                "CPython cannot import {name}: {}",
                loaded.stderr.lines().last().unwrap_or(&loaded.ending())
            )
            .into());
        }
        Ok(self.compare(&self.sides, &arguments, false)?)
    }

    /// A program that prints the time, say, differs from itself.
    pub fn is_repeatable(&self, program: &Path) -> io::Result<bool> {
        let run = || self.sides[0].run(&["--".as_ref(), program.as_os_str()], false, self.limit);
        Ok(differing_aspect(&run()?, &run()?).is_none())
    }
}

fn ask(side: &Side, code: &str) -> io::Result<Transcript> {
    side.run(&["-S".as_ref(), "-c".as_ref(), code.as_ref()], false, Duration::from_secs(30))
}

fn cpython_at(executable: PathBuf) -> Outcome<Side> {
    let side = Side { kind: Kind::CPython, executable };
    let answer = ask(&side, "import sys; print(sys.implementation.name, sys.version)")?.stdout;
    if !answer.starts_with("cpython 3.7.") || answer.contains("ferropy") {
        return Err(format!("{} is not CPython 3.7", shown(&side.executable)).into());
    }
    Ok(side)
}
