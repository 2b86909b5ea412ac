//! `ferropy study diff`: runs the same input on both tiers and on real CPython, and shows where they part.

mod difference;
mod grammar;
mod panel;
mod random;
mod shrink;
mod side;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use super::output::{Output, Style, printable};
use super::{Outcome, Problem, Verb};
use crate::python::c_int;
use difference::{Aspect, Difference};
use panel::Panel;
use side::{Kind, Side};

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
