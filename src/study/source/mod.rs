//! `study source`: a function, opcode, struct, macro or type object of ours, beside CPython's.

mod checkout;
mod index;

pub use checkout::Checkout;
pub use index::{CPlace, Excerpt, Located, cpython_entries, locate, ours_at, slot_function};

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Value, json};

use super::output::{Output, Style, pad, printable, width};
use super::{Outcome, Problem, Verb, chosen_format, format_argument, unknown_name};

/// A name, or a prefix and `*`; a tab; what stands in its place; a tab; and why.
const STAND_INS: &str = include_str!("stand-ins.tsv");

pub const VERB: Verb = Verb { command, run };

/// `--cpython DIR`, for [`chosen_checkout`].
pub fn checkout_argument() -> Arg {
    Arg::new("cpython")
        .long("cpython")
        .value_name("DIR")
        .value_parser(clap::value_parser!(PathBuf))
        .help("A checkout of CPython 3.7.16, or a folder of its headers")
}

pub fn chosen_checkout(matches: &ArgMatches) -> Outcome<Option<Checkout>> {
    Ok(Checkout::find(matches.get_one::<PathBuf>("cpython").map(PathBuf::as_path))?)
}

fn command() -> Command {
    Command::new("source")
        .about("Show our Rust for a name from CPython, and where its C is")
        .after_help("Example:\n  ferropy study source PyMethod_New")
        .args([
            Arg::new("name")
                .value_name("NAME")
                .num_args(1..)
                .required_unless_present("fetch")
                .help("A function, opcode, struct, macro or type object"),
            checkout_argument(),
            Arg::new("fetch")
                .long("fetch")
                .action(ArgAction::SetTrue)
                .help("Download CPython's source once, to show it beside ours from then on"),
            format_argument(&["text", "json"]),
        ])
}

fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let format = chosen_format(matches);
    if matches.get_flag("fetch") {
        let tree = checkout::fetch().map_err(|error| Problem::Io(std::io::Error::other(error.to_string())))?;
        let tree = tree.display().to_string();
        output.line(if format == "json" {
            json!({ "fetched": tree }).to_string()
        } else {
            format!("CPython's source is in {tree}")
        });
    }
    let checkout = chosen_checkout(matches)?;
    for (position, name) in matches.get_many::<String>("name").into_iter().flatten().enumerate() {
        if position > 0 && format == "text" {
            output.line("");
        }
        show(name, checkout.as_ref(), format, output)?;
    }
    Ok(())
}

/// What to show for a name that we do not define, and why.
fn stand_in(name: &str, place: Option<CPlace>) -> Option<(Option<String>, String)> {
    let listed = STAND_INS.lines().find_map(|row| {
        let (pattern, rest) = row.split_once('\t')?;
        let suffix =
            pattern.strip_suffix('*').map_or((pattern == name).then_some(""), |prefix| name.strip_prefix(prefix))?;
        let (replacement, why) = rest.split_once('\t')?;
        Some((Some(replacement.replace('*', suffix)), why.to_owned()))
    });
    let whole = name.strip_suffix("_impl").filter(|whole| place.is_some() && locate(whole).ours.is_some());
    let merged = whole.map(|whole| {
        (Some(whole.into()), "Our method tables parse the arguments, so one function does for two.".into())
    });
    listed.or(merged).or_else(|| {
        let file = place?.file.replace("/clinic/", "/").replace(".c.h", ".c");
        let why = match index::files_mirroring(&file).join(", ") {
            ours if ours.is_empty() => format!("Nothing here has this name, and no file mirrors {file}."),
            ours => format!("Nothing here has this name. The work of {file} is done in {ours}."),
        };
        Some((None, why))
    })
}

pub fn show(name: &str, checkout: Option<&Checkout>, format: &str, output: &mut Output) -> Outcome {
    let Located { mut ours, mut cpython } = locate(name);
    let mut note = None;
    if ours.is_none() {
        let known = index::cpython_entries().map(|(known, _)| known);
        let (replacement, why) = stand_in(name, cpython)
            .ok_or_else(|| unknown_name("function, opcode, struct, macro or type object", name, known))?;
        let instead = locate(replacement.as_deref().unwrap_or(""));
        (ours, cpython) = (instead.ours, cpython.or(instead.cpython));
        note = Some(
            replacement
                .filter(|_| ours.is_some())
                .map_or(why.clone(), |other| format!("{why} {other} stands in its place.")),
        );
    }
    let theirs = cpython.zip(checkout).and_then(|(place, checkout)| checkout.excerpt(place));
    if format == "json" {
        let place = cpython.map(|place| json!({ "file": place.file, "line": place.line, "url": place.url() }));
        let (ours, theirs) = (ours.as_ref().map(to_json), theirs.as_ref().map(to_json));
        output.line(json!({ "name": name, "note": note, "cpython": place, "c": theirs, "rust": ours }));
        return Ok(());
    }
    output.line(output.paint(Style::Heading, printable(name)));
    if let Some(note) = note {
        output.line(format_args!("  {}", output.paint(Style::Note, note)));
    }
    let their_row = cpython.map(|place| ["CPython".into(), format!("{}:{}", place.file, place.line), place.url()]);
    let our_row = ours.as_ref().map(|ours| ["ferropy".into(), format!("{}:{}", ours.file, ours.line), String::new()]);
    output.table(
        2,
        [Style::Plain, Style::Name, Style::Faint],
        &their_row.into_iter().chain(our_row).collect::<Vec<_>>(),
    );
    write_columns(&theirs.into_iter().chain(ours).collect::<Vec<_>>(), output);
    Ok(())
}

fn to_json(excerpt: &Excerpt) -> Value {
    json!({ "file": excerpt.file, "line": excerpt.line, "first_line": excerpt.first_line, "text": excerpt.text })
}

/// Each line's number and text. A line wider than `room` goes on in rows without a number.
fn numbered_rows(excerpt: &Excerpt, room: usize) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    for (number, line) in (excerpt.first_line..).zip(excerpt.text.lines()) {
        let (mut number, mut rest) = (number.to_string(), printable(&line.replace('\t', "        ")));
        while width(&rest) > room {
            let fits =
                rest.char_indices().map(|(at, _)| at).take_while(|&at| width(&rest[..at]) <= room).last().unwrap_or(0);
            let cut = rest[..fits].rfind(' ').filter(|&space| space > fits / 2).unwrap_or(fits);
            rows.push((std::mem::take(&mut number), rest[..cut].to_owned()));
            rest = format!("        {}", rest[cut..].trim_start());
        }
        rows.push((number, rest));
    }
    rows
}

fn write_columns(excerpts: &[Excerpt], output: &mut Output) {
    const NUMBER_WIDTH: usize = 5;
    const LEAST_ROOM: usize = 24;
    let room = if excerpts.len() > 1 {
        (output.columns / 2).saturating_sub(NUMBER_WIDTH + 3).max(LEAST_ROOM)
    } else {
        usize::MAX
    };
    let columns: Vec<_> = excerpts.iter().map(|excerpt| numbered_rows(excerpt, room)).collect();
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = columns.iter().enumerate().map(|(position, column)| {
            let (number, text) = column.get(row).cloned().unwrap_or_default();
            let text = if position + 1 < columns.len() { pad(&text, room) } else { text };
            format!("{} {text}", output.paint(Style::Faint, format_args!("{number:>NUMBER_WIDTH$}")))
        });
        let line = cells.collect::<Vec<_>>().join(" │");
        output.line(format_args!("{}{}", if row == 0 { "\n" } else { "" }, line.trim_end()));
    }
}
