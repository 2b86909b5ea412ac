//! `study layout`: every field of a struct or of a live object.

mod blocks;
mod cells;
mod values;

pub use blocks::{Block, blocks_of};
pub use cells::Cell;

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value, json};

use super::output::{Output, Style, printable};
use super::subject::{Subject, subject_arguments};
use super::summary::{c_name_text, summary};
use super::{Outcome, Problem, Verb, chosen_format, format_argument, unknown_name};
use crate::include::layout::Layout;
use crate::python::*;
use cells::{CType, all_structs, cells_of, struct_named};

/// How many elements of each array are shown, unless the user says.
pub const DEFAULT_LIMIT: usize = 16;

const HELD_NOTE: &str = "One of the references in ob_refcnt is held for this view.";

pub const VERB: Verb = Verb { command, run };

fn command() -> Command {
    Command::new("layout")
        .about("Show every field of a C struct, or of a live object")
        .after_help("Examples:\n  ferropy study layout PyFrameObject\n  ferropy study layout '{\"a\": 1}'")
        .args(subject_arguments("WHAT", "A struct's name, an expression, or a file that ends in one"))
        .args([
            Arg::new("limit")
                .long("limit")
                .value_name("N")
                .value_parser(clap::value_parser!(usize))
                .help(format!("Show at most N elements of each array [default: {DEFAULT_LIMIT}]")),
            Arg::new("field")
                .long("field")
                .value_name("PREFIX")
                .value_delimiter(',')
                .action(clap::ArgAction::Append)
                .help("Show only the fields whose names start so; commas separate several"),
            format_argument(&["text", "json"]),
        ])
}

unsafe fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let subject = Subject::new(matches);
    let name = subject.code.to_string_lossy();
    let is_bare_name = !subject.is_file && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let mut view = match struct_named(&name) {
        Some(layout) => View::of_struct(layout),
        None => match subject.evaluate() {
            Ok(object) => View::of_object(*object, matches.get_one("limit").copied().unwrap_or(DEFAULT_LIMIT)),
            Err(Problem::Python) if is_bare_name && subject.setup.is_empty() && swallow(PyExc_NameError).is_ok() => {
                return Err(unknown_name("struct or variable", &name, all_structs().map(|layout| layout.name)));
            }
            Err(problem) => return Err(problem),
        },
    };
    if let Some(prefixes) = matches.get_many::<String>("field") {
        let is_wanted =
            |row: &Row| prefixes.clone().any(|prefix| row.name.split('.').any(|part| part.starts_with(prefix)));
        view.sections.iter_mut().for_each(|section| section.rows.retain(is_wanted));
        view.notes.retain(|note| note != HELD_NOTE || prefixes.clone().any(|prefix| "ob_refcnt".starts_with(prefix)));
        view.sections.retain(|section| !section.rows.is_empty());
    }
    view.write(chosen_format(matches), output);
    Ok(())
}

/// The struct that an object starts with.
pub unsafe fn struct_of(object: *mut PyObject) -> &'static Layout {
    use crate::include::layout::CStruct;
    struct_named(blocks::struct_name(object)).unwrap_or(&PyObject::LAYOUT)
}

/// The caller holds one reference to `object`.
pub unsafe fn show(object: *mut PyObject, format: &str, output: &mut Output) {
    View::of_object(object, DEFAULT_LIMIT).write(format, output);
}

#[derive(Default)]
struct Row {
    offset: isize,
    size: usize,
    c_type: String,
    name: String,
    /// In hexadecimal, in the order of memory.
    bytes: String,
    value: String,
    purpose: String,
}

impl Row {
    unsafe fn of(cell: &Cell) -> Row {
        let (c_type, name) = match &cell.ty {
            CType::Array(element) if cell.size == 0 => (element.to_string(), format!("{}[]", cell.name)),
            CType::Array(element) => (element.to_string(), format!("{}[{}]", cell.name, cell.size / element.size())),
            scalar => (scalar.to_string(), printable(&cell.name)),
        };
        Row { offset: cell.offset, size: cell.size, c_type, name, purpose: values::purpose(cell), ..Row::default() }
    }

    fn to_json(&self) -> Value {
        let Row { offset, size, c_type, name, bytes, value, purpose } = self;
        json!({
            "offset": offset, "size": size, "type": c_type, "name": name,
            "bytes": bytes, "value": value, "meaning": purpose,
        })
    }
}

struct Section {
    title: String,
    address: Option<usize>,
    size: usize,
    rows: Vec<Row>,
}

impl Section {
    /// Puts the rows in order, with one for each gap.
    fn new(title: String, address: Option<usize>, size: usize, mut fields: Vec<Row>) -> Self {
        fields.sort_by_key(|row| row.offset);
        let padding = |from: isize, to: isize| {
            (from < to).then(|| Row {
                offset: from,
                size: (to - from) as usize,
                name: "(padding)".into(),
                ..Row::default()
            })
        };
        let (mut rows, mut reached) = (Vec::new(), fields.first().map_or(0, |row| row.offset));
        for field in fields {
            rows.extend(padding(reached, field.offset));
            reached = field.offset + field.size as isize;
            rows.push(field);
        }
        rows.extend(padding(reached, size as isize));
        Section { title, address, size, rows }
    }

    unsafe fn of_block(object: *mut PyObject, block: &Block) -> Self {
        let live = block.cells.iter().map(|cell| {
            let bytes = c_slice(block.start.offset(cell.offset), cell.size as isize);
            let bytes = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            Row { bytes, value: values::value(object, block, cell), ..Row::of(cell) }
        });
        let skipped = block.skipped.iter().map(|(cell, why)| Row {
            name: cell.name.clone(),
            value: why.clone(),
            ..Row::of(cell)
        });
        Section::new(block.title.clone(), Some(block.start as usize), block.size, live.chain(skipped).collect())
    }
}

/// How `tp_dictoffset` finds an instance's dict.
unsafe fn dict_note(object: *mut PyObject) -> Option<String> {
    let PyTypeObject { tp_name, tp_dictoffset, tp_basicsize, tp_itemsize, tp_flags, .. } = *Py_TYPE(object);
    let consequence = match blocks::dict_offset(object) {
        _ if PyType_Check(object) => return None,
        Some(offset) if tp_dictoffset < 0 => {
            let (items, end) = (Py_SIZE(object).abs(), offset - tp_dictoffset);
            let size = format!("{tp_basicsize} + {items} * {tp_itemsize} bytes round up to {end}");
            format!("which counts from the end: {size}, so the dict is at offset {offset}")
        }
        Some(offset) => format!("so the dict is at offset {offset}; it is NULL until it is needed"),
        None if tp_flags.contains(TypeFlags::HEAPTYPE) => "so there is no dict".into(),
        None => return None,
    };
    Some(format!("The tp_dictoffset of {} is {tp_dictoffset}, {consequence}.", c_name_text(tp_name)))
}

struct View {
    /// The live object, if there is one.
    object: Option<String>,
    sections: Vec<Section>,
    notes: Vec<String>,
}

impl View {
    unsafe fn of_struct(layout: &'static Layout) -> View {
        let rows = cells_of(layout.name, 0).iter().map(|cell| Row::of(cell)).collect();
        let header = size_of::<PyGC_Head>();
        let note =
            layout.is_object().then(|| format!("If the type has GC, a PyGC_Head of {header} bytes stands in front."));
        View {
            object: None,
            sections: vec![Section::new(layout.name.into(), None, layout.size, rows)],
            notes: note.into_iter().collect(),
        }
    }

    unsafe fn of_object(object: *mut PyObject, limit: usize) -> View {
        let sections = blocks_of(object, limit).iter().map(|block| Section::of_block(object, block)).collect();
        let notes = [HELD_NOTE.to_owned()].into_iter().chain(dict_note(object)).collect();
        View { object: Some(summary(object)), sections, notes }
    }

    fn write(&self, format: &str, output: &mut Output) {
        if format == "json" {
            let blocks = self.sections.iter().map(|Section { title, address, size, rows }| {
                let fields: Vec<_> = rows.iter().map(Row::to_json).collect();
                json!({ "title": title, "address": address, "size": size, "fields": fields })
            });
            return output
                .line(json!({ "object": self.object, "blocks": Vec::from_iter(blocks), "notes": self.notes }));
        }
        if let Some(object) = &self.object {
            output.line(output.paint(Style::Value, object));
        }
        for section in &self.sections {
            if self.object.is_some() {
                output.line("");
            }
            let place = section.address.map_or(String::new(), |address| format!(" at {address:#x}"));
            output.line(format_args!(
                "{}: {} bytes{place}",
                output.paint(Style::Heading, &section.title),
                section.size
            ));
            let is_live = section.address.is_some();
            let heading =
                ["offset", "size", "C type", "field", if is_live { "bytes" } else { "" }, "meaning"].map(String::from);
            let rows = section.rows.iter().map(|row| {
                let meaning = if is_live { &row.value } else { &row.purpose };
                [
                    format!("{:6}", row.offset),
                    format!("{:4}", row.size),
                    row.c_type.clone(),
                    row.name.clone(),
                    row.bytes.clone(),
                    meaning.clone(),
                ]
            });
            let styles = [Style::Plain, Style::Plain, Style::Faint, Style::Name, Style::Faint, Style::Value];
            output.table(0, styles, &[heading].into_iter().chain(rows).collect::<Vec<_>>());
        }
        if !self.notes.is_empty() {
            output.line("");
        }
        self.notes.iter().for_each(|note| output.line(output.paint(Style::Note, note)));
    }
}
