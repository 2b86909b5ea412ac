//! `ferropy study diff`: runs the same input on both tiers and on real CPython, and shows where they part.

mod difference;
mod grammar;
mod random;
mod shrink;
mod side;

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use super::output::{Output, Style, printable};
use super::{Outcome, Problem, Verb};
use crate::python::{c_int, find_library};
use difference::{Aspect, Difference, differing_aspect};
use side::{Kind, Side, Transcript};

pub const VERB: Verb = Verb { command, run };

const DIFFERENT: c_int = 1;

fn command() -> Command {
    let path = |name| Arg::new(name).value_parser(value_parser!(PathBuf));
    let number = |name| Arg::new(name).long(name).value_parser(value_parser!(u64));
    Command::new("diff")
        .about("Compare both tiers with real CPython 3.7")
        .args([
            path("input")
                .value_name("INPUT")
                .help("A Python file, a folder of them, or a C file that defines a module"),
            number("random").value_name("N").help("Compare N random programs"),
            number("seed").value_name("SEED").conflicts_with("input").help("The seed of the first random program"),
            Arg::new("print")
                .long("print")
                .action(ArgAction::SetTrue)
                .conflicts_with("input")
                .help("Print the random programs, and run nothing"),
            path("python")
                .long("python")
                .value_name("PATH")
                .help("The CPython to compare with [default: the one whose library is in use]"),
            path("driver")
                .long("driver")
                .value_name("FILE")
                .help("For a C file: a script that imports and uses the module"),
            number("timeout").value_name("SECONDS").default_value("30").help("When a run counts as a hang"),
        ])
        .group(ArgGroup::new("subject").args(["input", "random"]).required(true))
        .after_help(
            "Examples:\n  ferropy study diff program.py\n  ferropy study diff --random 100\n\n\
             The exit status is 0 if all sides agree, 1 if they differ, and 2 if they could not be compared.",
        )
}

/// The sides, of which the first is the one that the others must agree with.
struct Panel {
    sides: Vec<Side>,
    limit: Duration,
    scratch: Scratch,
}

/// A temporary folder.
struct Scratch(PathBuf);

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
    fn assemble(matches: &ArgMatches, output: &mut Output) -> Outcome<Self> {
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

    fn names(&self) -> &'static str {
        if self.sides[0].kind == Kind::CPython { "CPython and both tiers" } else { "both tiers" }
    }

    /// The first side that disagrees with the one before it, so that a fault is laid at the right door.
    fn compare<'a>(&self, sides: &'a [Side], arguments: &[&OsStr], bare: bool) -> io::Result<Option<Difference<'a>>> {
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

    fn compare_bytecode(&self, program: &Path, bare: bool) -> io::Result<Option<Difference<'_>>> {
        if self.sides[0].kind != Kind::CPython {
            return Ok(None);
        }
        let arguments = ["-c".as_ref(), include_str!("bytecode.py").as_ref(), program.as_os_str()];
        let mut difference = self.compare(&self.sides[..2], &arguments, bare)?;
        difference.iter_mut().for_each(|difference| difference.aspect = Aspect::Bytecode);
        Ok(difference)
    }

    fn compare_program(&self, program: &Path, bare: bool) -> io::Result<Option<Difference<'_>>> {
        match self.compare(&self.sides, &["--".as_ref(), program.as_os_str()], bare)? {
            None => self.compare_bytecode(program, bare),
            difference => Ok(difference),
        }
    }

    /// Builds the module once, against CPython's headers, and has every side load that same file.
    fn compare_extension(&self, source: &Path, driver: Option<&PathBuf>) -> Outcome<Option<Difference<'_>>> {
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
    fn is_repeatable(&self, program: &Path) -> io::Result<bool> {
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

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Replaces the line of progress on a terminal; an empty one clears it.
fn show_progress(line: std::fmt::Arguments) {
    if io::stderr().is_terminal() {
        _ = write!(io::stderr(), "\r\x1b[K{line}");
    }
}

fn show_difference(output: &mut Output, subject: &str, difference: &Difference) {
    show_progress(format_args!(""));
    let [expected, actual] = difference.sides.map(Side::name);
    let article = if difference.sides[0].kind == Kind::CPython { "" } else { "the " };
    output.line(output.paint(Style::Heading, format_args!("{subject}: the {actual} differs from {article}{expected}")));
    difference.show(output);
    output.flush();
}

/// Links to folders are not followed, and hidden folders are left out.
fn python_files(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            python_files(&entry.path(), found)?;
        } else if entry.path().extension() == Some("py".as_ref()) && entry.path().is_file() {
            found.push(entry.path());
        }
    }
    Ok(())
}

/// Says whether all sides agree.
fn compare_input(panel: &Panel, input: &Path, driver: Option<&PathBuf>, output: &mut Output) -> Outcome<bool> {
    let is_extension = input.extension() == Some("c".as_ref());
    if driver.is_some() && !is_extension {
        return Err("--driver is for a C file".to_owned().into());
    }
    let mut files = Vec::new();
    if input.is_dir() {
        python_files(input, &mut files).map_err(|error| format!("cannot read {}: {error}", shown(input)))?;
        files.sort();
    } else {
        files.push(input.into());
    }
    for file in files.iter().chain(driver) {
        fs::File::open(file).map_err(|error| format!("cannot read {}: {error}", shown(file)))?;
    }
    if files.is_empty() {
        return Err(format!("{} holds no Python files", shown(input)).into());
    }

    let mut differing = 0;
    for (index, file) in files.iter().enumerate() {
        show_progress(format_args!("{} of {}: {}", index + 1, files.len(), shown(file)));
        let difference = match is_extension {
            true => panel.compare_extension(file, driver)?,
            false => panel.compare_program(file, false).map_err(|error| format!("{}: {error}", shown(file)))?,
        };
        let Some(difference) = difference else { continue };
        differing += 1;
        show_difference(output, &shown(file), &difference);
        if !is_extension
            && matches!(difference.aspect, Aspect::Output | Aspect::Errors)
            && !panel.is_repeatable(file)?
        {
            output.line("  The program also differs from one run to the next on the same interpreter.");
        }
    }
    show_progress(format_args!(""));
    match (differing, files.len()) {
        (0, 1) => output.line(format_args!("{}: the same on {}.", shown(&files[0]), panel.names())),
        (0, count) => output.line(format_args!("{count} programs are the same on {}.", panel.names())),
        (_, 1) => {}
        (_, count) => output.line(format_args!("Programs that differ: {differing} of {count}.")),
    }
    Ok(differing == 0)
}

fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let first = matches.get_one::<u64>("seed").copied().unwrap_or_else(random::fresh_seed);
    let seeds = first..first.saturating_add(matches.get_one::<u64>("random").copied().unwrap_or(0));
    if matches.get_flag("print") {
        for seed in seeds {
            output.line(format_args!("# Seed {seed}\n{}", grammar::random_program(seed)));
            output.finish()?;
        }
        return Ok(());
    }
    let agreed = Panel::assemble(matches, output).and_then(|panel| match matches.get_one::<PathBuf>("input") {
        Some(input) => compare_input(&panel, input, matches.get_one("driver"), output),
        None => random::compare_random(&panel, seeds, output),
    });
    show_progress(format_args!(""));
    match agreed {
        Ok(true) => Ok(()),
        Ok(false) => Err(Problem::Reported(DIFFERENT)),
        // Status 1 is kept for a difference.
        Err(Problem::Io(error)) => Err(error.to_string().into()),
        Err(problem) => Err(problem),
    }
}
