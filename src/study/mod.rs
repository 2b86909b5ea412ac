//! `ferropy study`: tools that show the runtime at work. They read it, and it knows nothing of them.

pub mod bench;
pub mod compile;
pub mod diff;
pub mod explain;
pub mod graph;
pub mod layout;
pub mod module;
pub mod output;
pub mod source;
pub mod subject;
pub mod summary;

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};

use crate::python::*;
use output::Output;

/// One subcommand.
pub struct Verb {
    /// Its name, help and arguments. `-o` and `--color` are added to every verb.
    pub command: fn() -> Command,
    pub run: unsafe fn(&ArgMatches, &mut Output) -> Outcome,
}

#[rustfmt::skip]
const VERBS: &[Verb] = &[
    layout::VERB,
    graph::VERB,
    source::VERB,
    diff::VERB,
    explain::VERB,
    compile::VERB,
    bench::VERB,
];

/// Why a verb could not finish.
pub enum Problem {
    /// A Python exception is set.
    Python,
    /// Something that the user can put right.
    Message(String),
    Io(std::io::Error),
    /// Python has already reported it, and this is the exit status.
    Reported(c_int),
}

pub type Outcome<T = ()> = Result<T, Problem>;

impl From<Raised> for Problem {
    fn from(_: Raised) -> Self {
        Problem::Python
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Problem::Message(message)
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Problem::Io(error)
    }
}

/// `--format`, whose default is the first of `formats`.
pub fn format_argument(formats: &'static [&'static str]) -> Arg {
    Arg::new("format")
        .long("format")
        .value_name("FORMAT")
        .value_parser(formats.to_vec())
        .default_value(formats[0])
        .help("The form of the output")
}

/// The value of [`format_argument`].
pub fn chosen_format(matches: &ArgMatches) -> &str {
    matches.get_one::<String>("format").map_or("text", String::as_str)
}

/// The complaint about an unknown name, with the closest of the known ones.
pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    let wanted = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        strsim::normalized_damerau_levenshtein(&wanted, &other) + if other.contains(&wanted) { 0.5 } else { 0.0 }
    };
    let mut near: Vec<_> =
        known.into_iter().map(|other| (likeness(other), other)).filter(|&(score, _)| score > 0.55).collect();
    near.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(right.1)));
    near.dedup();
    let near: Vec<_> = near.iter().take(5).map(|&(_, other)| other).collect();
    let hint = if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(", ")) };
    Problem::Message(format!("no {what} is named '{}'{hint}", output::printable(name)))
}

fn command() -> Command {
    let shared = [
        Arg::new("output")
            .short('o')
            .long("output")
            .value_name("FILE")
            .value_parser(clap::value_parser!(OsString))
            .help("Write to FILE"),
        Arg::new("color")
            .long("color")
            .value_name("WHEN")
            .value_parser(["auto", "always", "never"])
            .default_value("auto")
            .help("When to use colour"),
    ];
    Command::new("study")
        .bin_name("ferropy study")
        .about("Watch CPython's machinery work, beside its source")
        .after_help("Example:\n  ferropy study explain 'int(\"42\")'\n\nTo run a script named study, write ./study.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(VERBS.iter().map(|verb| (verb.command)().args(shared.clone())))
}

/// Runs `study` and the arguments after it, and gives the exit status.
pub unsafe fn main(arguments: Vec<OsString>) -> c_int {
    let matches = command().get_matches_from(arguments);
    let Some((name, matches)) = matches.subcommand() else { return 2 };
    let Some(verb) = VERBS.iter().find(|verb| (verb.command)().get_name() == name) else { return 2 };
    let outcome = Output::for_command(matches).and_then(|mut output| {
        let outcome = (verb.run)(matches, &mut output);
        outcome.and(output.finish().map_err(Problem::from))
    });
    let complain = |message: &dyn std::fmt::Display, status| {
        write_c_stderr(format_args!("ferropy study {name}: {message}\n"));
        status
    };
    let status = match outcome {
        Ok(()) => 0,
        Err(Problem::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(Problem::Reported(status)) => status,
        Err(Problem::Python) => -print_failure::<()>(Err(Raised)),
        Err(Problem::Message(message)) => complain(&message, 2),
        Err(Problem::Io(error)) => complain(&error, 1),
    };
    if Py_IsInitialized() != 0 && Py_FinalizeEx() < 0 { LOST_OUTPUT_STATUS } else { status }
}
