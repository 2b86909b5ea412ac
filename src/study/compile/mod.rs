//! `study compile`: each stage from source to bytecode, or the contents of a `.pyc` file.
//!
//! The stages fill in one JSON report, from which the text is drawn.

mod bytecode;
mod stages;
mod text;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value, json};

use super::output::Output;
use super::subject::{STATEMENT_NAME, Subject, subject_arguments};
use super::{Outcome, Verb, chosen_format, format_argument};
use crate::parser::Mode;
use crate::python::*;

pub const VERB: Verb = Verb { command, run };

const STAGES: [&str; 7] = ["tokens", "ast", "folded", "symbols", "graph", "assembled", "bytecode"];

type Report = Map<String, Value>;

fn command() -> Command {
    Command::new("compile")
        .about("Show the tokens, tree, scopes, flow graph and bytecode of source, or what a .pyc file holds")
        .args(subject_arguments("CODE", "Statements, a source file or a .pyc file"))
        .args([
            Arg::new("stage")
                .long("stage")
                .value_name("STAGE")
                .value_parser(STAGES)
                .value_delimiter(',')
                .action(ArgAction::Append)
                .help("Show only these stages; `assembled` is the bytecode before the peephole pass"),
            Arg::new("mode")
                .long("mode")
                .value_name("MODE")
                .value_parser(["exec", "eval", "single"])
                .default_value("exec")
                .help("Compile as a module, an expression or input at the prompt"),
            Arg::new("optimize").short('O').action(ArgAction::Count).help("Drop asserts; twice, docstrings too"),
            format_argument(&["text", "json"]),
        ])
        .after_help("Example:\n  ferropy study compile 'a, b = b, a + 2 * 3'")
}

unsafe fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let subject = Subject::new(matches);
    let source = subject.source()?;
    subject.start()?;
    let mode = match matches.get_one::<String>("mode").map(String::as_str) {
        Some("eval") => Mode::Eval,
        Some("single") => Mode::Single,
        _ => Mode::Exec,
    };
    let mut report = Report::new();
    let is_pyc =
        subject.is_file && (subject.code.as_encoded_bytes().ends_with(b".pyc") || source.starts_with(&PYC_MAGIC));
    let outcome = if is_pyc {
        read_pyc(&source, &mut report)
    } else {
        stages::run(&source, *str_from_os(subject.name())?, mode, matches.get_count("optimize").into(), &mut report)
    };
    if let Some(chosen) = matches.get_many::<String>("stage") {
        report.retain(|stage, _| stage == "header" || chosen.clone().any(|name| name == stage));
    }
    write(report, chosen_format(matches), output);
    outcome
}

/// Every stage of some statements. The runtime has been started.
pub unsafe fn show(source: &[u8], format: &str, output: &mut Output) -> Outcome {
    let mut report = Report::new();
    stages::run(source, *new_str(STATEMENT_NAME)?, Mode::Exec, Py_OptimizeFlag, &mut report)?;
    write(report, format, output);
    Ok(())
}

fn write(report: Report, format: &str, output: &mut Output) {
    if format == "json" { output.line(Value::Object(report)) } else { text::write(&report, output) }
}

unsafe fn read_pyc(contents: &[u8], report: &mut Report) -> Outcome {
    const HASH_BASED: u32 = 1;
    const CHECK_SOURCE: u32 = 2;
    let Some((header, body)) = contents.split_at_checked(PYC_HEADER_SIZE) else {
        return Err(format!("a .pyc file has a header of {PYC_HEADER_SIZE} bytes, and this one is shorter").into());
    };
    let word = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
    let magic = word(0) & 0xffff;
    if !header.starts_with(&PYC_MAGIC) {
        return Err(format!("this is not a .pyc file of Python 3.7: its magic number is {magic}, not 3394").into());
    }
    let header = if word(1) & HASH_BASED == 0 {
        json!({"magic": magic, "flags": word(1), "source_mtime": word(2), "source_size": word(3)})
    } else {
        let hash: String = header[8..].iter().map(|byte| format!("{byte:02x}")).collect();
        json!({"magic": magic, "flags": word(1), "source_hash": hash, "check_source": word(1) & CHECK_SOURCE != 0})
    };
    report.insert("header".into(), header);
    let code = unmarshal(MarshalSource::Memory(body))?;
    if !PyCode_Check(*code) {
        return Err(format!("the file holds a {}, not a code object", type_name(*code)).into());
    }
    report.insert("bytecode".into(), bytecode::code_objects(*code));
    Ok(())
}
