//! `study explain`: the opcodes that run, and under each the C functions that it enters.
//!
//! ```text
//! probe::Event --> session (what to show, and how deep) --> Record --> text, json or page
//! ```

mod bytecode;
mod counts;
mod fields;
mod json;
mod page;
mod quick;
mod record;
mod session;
mod text;

pub use bytecode::jump_target;
pub use record::Kind;
pub use session::{Filter, Scope, begin, end};

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::output::Output;
use super::source::{Checkout, checkout_argument, chosen_checkout};
use super::subject::{SETUP_NAME, STATEMENT_NAME, Subject, run_in_main, start_runtime_with, subject_arguments};
use super::{Outcome, Problem, Verb, chosen_format, format_argument};
use bytecode::Sources;
use record::View;

pub const VERB: Verb = Verb { command, run };
pub const FORMATS: &[&str] = &["text", "json", "html"];

const EXAMPLES: &str = "Examples:
  ferropy study explain -s 'class A:' -s '  def fun(self): pass' -s 'a = A()' 'a.fun()'
  ferropy study explain --lines 10-12 --show opcodes,refcounts program.py
  ferropy study explain --format html -o int.html 'int(\"42\")'";

fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let kinds = |name, help| {
        option(name, "KINDS", help).value_delimiter(',').action(ArgAction::Append).value_parser(Kind::NAMES)
    };
    let switch =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    Command::new("explain")
        .about("Show the opcodes that run, and the C functions that each one enters")
        .after_help(EXAMPLES)
        .args(subject_arguments("STATEMENT|FILE", "The Python to explain"))
        .args([
            Arg::new("arguments")
                .value_name("ARG")
                .num_args(0..)
                .value_parser(value_parser!(OsString))
                .help("Arguments for the file"),
            format_argument(FORMATS),
            option("depth", "N", "Go at most N C functions deep").value_parser(value_parser!(usize)),
            kinds("show", "Show only these kinds of event"),
            kinds("hide", "Leave out these kinds of event").hide_possible_values(true),
            option("function", "NAME", "Show only what happens inside this C or Python function"),
            option("lines", "FIRST[-LAST]", "Show only what these lines do").value_parser(Filter::parse_lines),
            switch("library", "Follow the standard library and installed packages too"),
            switch("quick", "Show instead what the quick tier made of the code, and its guards"),
            checkout_argument(),
        ])
}

fn filter_of(matches: &ArgMatches) -> Filter {
    let names = |option| {
        matches.get_many::<String>(option).map(|names| names.filter_map(|name| Kind::named(name)).collect::<Vec<_>>())
    };
    Filter {
        depth: matches.get_one("depth").copied(),
        shown: names("show"),
        hidden: names("hide").unwrap_or_default(),
        function: matches.get_one("function").cloned(),
        lines: matches.get_one("lines").cloned(),
        library: matches.get_flag("library"),
    }
}

/// `format` is one of [`FORMATS`].
pub fn view_for(format: &str, title: &str, checkout: Option<Checkout>) -> Box<dyn View> {
    match format {
        "json" => Box::new(json::JsonView),
        "html" => Box::new(page::PageView::new(title, checkout)),
        _ => Box::new(text::TextView::default()),
    }
}

unsafe fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let (subject, format) = (Subject::new(matches), chosen_format(matches));
    let source = subject.source()?;
    let arguments = matches.get_many::<OsString>("arguments").into_iter().flatten().cloned();
    let program = if subject.is_file { subject.code.clone() } else { "-c".into() };
    if matches.get_flag("quick") && format == "html" {
        return Err("--quick has no page; use --format text or json".to_owned().into());
    }
    let title = subject.code.to_string_lossy();
    let view = view_for(format, &title, chosen_checkout(matches)?);
    start_runtime_with(std::iter::once(program).chain(arguments).collect());
    if matches.get_flag("quick") {
        return quick::run_and_describe(&subject, format, output);
    }
    if !subject.is_file {
        // Start-up leaves the youngest generation nearly full, and its collection would land in the statement.
        crate::memory::gc::collect_with_callback(0);
    }
    subject.start()?;
    let mut sources = Sources::default();
    sources.add(SETUP_NAME, subject.setup.as_bytes());
    sources.add(STATEMENT_NAME, &source);
    let statement = (!subject.is_file).then(|| subject.compile()).transpose()?;
    begin(Scope::MainModule, filter_of(matches), sources, view, output)?;
    // A file takes the very route of `ferropy FILE`, so that it sees the same counts.
    let outcome = match &statement {
        Some(code) => run_in_main(**code).map(|_| 0),
        None => crate::python::run_file(subject.code.clone()),
    };
    let complaint = end();
    match outcome? {
        0 => complaint,
        status => Err(Problem::Reported(status)),
    }
}
