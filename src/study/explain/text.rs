//! `explain` as a tree of lines for the terminal.

use super::record::{CountChange, Instruction, Position, Record, Value, View, joined};
use crate::study::output::{Output, Style, clip, width};
use crate::study::source::Located;

/// Deeper levels start again from the left, with the number of levels that are left out.
const MAX_INDENT: usize = 16;
const MIN_TEXT_COLUMNS: usize = 40;

/// A line that is not written yet, because the next records may belong on it.
#[derive(Default)]
struct Line {
    depth: usize,
    name: Option<(Style, String)>,
    /// The first thing to be cut when there is too little room.
    details: String,
    result: String,
    place: String,
}

#[derive(Default)]
pub struct TextView {
    line: Option<Line>,
    /// Consecutive notes, which share a line, and their depth.
    notes: (Vec<String>, usize),
    /// The net changes since the last opcode.
    counts: Vec<CountChange>,
    /// The depth of the latest change.
    counts_depth: usize,
    /// What the last function returned, if nothing has happened since.
    last_result: String,
}

pub fn instruction_text(instruction: &Instruction) -> (String, String) {
    let argument = instruction.argument.map(|argument| format!(" {argument}")).unwrap_or_default();
    let meaning = if instruction.meaning.is_empty() { String::new() } else { format!(" ({})", instruction.meaning) };
    (format!("{:>2} {}", instruction.offset, instruction.name), argument + &meaning)
}

/// CPython's file and line, then ours.
fn place_text(place: &Located) -> String {
    let theirs =
        place.cpython.map(|place| format!("{}:{}", place.file.rsplit('/').next().unwrap_or_default(), place.line));
    let ours = place.ours.as_ref().map(|ours| {
        let path = ours.file.trim_start_matches("src/").trim_start_matches("objects/").trim_start_matches("eval/");
        format!("{path}:{}", ours.line)
    });
    [theirs, ours].into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn indent(depth: usize) -> String {
    let skipped = depth.saturating_sub(1) / MAX_INDENT * MAX_INDENT;
    let marker = if skipped > 0 { format!("[+{skipped}] ") } else { String::new() };
    marker + &"│ ".repeat(depth - skipped)
}

impl Line {
    fn write(self, output: &mut Output) {
        let (margin, (style, name)) = (indent(self.depth), self.name.unwrap_or((Style::Plain, String::new())));
        let fixed = width(&margin) + width(&name) + width(&self.result);
        let room =
            output.columns.saturating_sub(fixed + width(&self.place) + 2).max(MIN_TEXT_COLUMNS.saturating_sub(fixed));
        let details = clip(&self.details, room.max(8));
        let gap = output.columns.saturating_sub(fixed + width(&details) + width(&self.place)).max(2);
        let place = if self.place.is_empty() { String::new() } else { " ".repeat(gap) + &self.place };
        let parts = [
            (Style::Faint, margin),
            (style, name),
            (Style::Plain, details),
            (Style::Value, self.result),
            (Style::Faint, place),
        ];
        let painted =
            parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(style, text)| output.paint(style, text));
        output.line(painted.collect::<String>());
    }
}

/// Writes items one after another, going on to a new line where they do not fit.
fn write_wrapped(output: &mut Output, depth: usize, style: Style, items: impl IntoIterator<Item = String>) {
    let room = output.columns.saturating_sub(width(&indent(depth))).max(MIN_TEXT_COLUMNS);
    let mut rows: Vec<String> = Vec::new();
    for item in items {
        match rows.last_mut() {
            Some(row) if width(row) + 2 + width(&item) <= room => *row += &format!("; {item}"),
            _ => rows.push(item),
        }
    }
    rows.into_iter().for_each(|row| Line { depth, name: Some((style, row)), ..Line::default() }.write(output));
}

impl TextView {
    fn flush(&mut self, output: &mut Output) {
        self.line.take().into_iter().for_each(|line| line.write(output));
        write_wrapped(output, self.notes.1, Style::Note, std::mem::take(&mut self.notes.0));
    }

    fn flush_with_counts(&mut self, output: &mut Output) {
        self.flush(output);
        let changes =
            self.counts.drain(..).filter(|change| change.from != change.to).enumerate().map(|(index, change)| {
                let label = if index == 0 { "ob_refcnt of " } else { "" };
                format!("{label}{} {}→{}", clip(&change.sighting.text, 30), change.from, change.to)
            });
        write_wrapped(output, self.counts_depth, Style::Value, changes);
    }

    fn count(&mut self, change: &CountChange, depth: usize) {
        self.counts_depth = if self.counts.is_empty() { depth } else { depth.min(self.counts_depth) };
        // An object that died may have a successor at the same address.
        match self.counts.iter_mut().find(|known| known.sighting.object == change.sighting.object && known.to != 0) {
            Some(known) => known.to = change.to,
            None => self.counts.push(CountChange { sighting: change.sighting.clone(), ..*change }),
        }
    }

    /// A function with nothing but notes inside has its result on its own line. One that only passes a result on has none.
    fn leave(&mut self, result: String, depth: usize, output: &mut Output) {
        match &mut self.line {
            Some(line) if line.depth == depth && line.result.is_empty() => line.result.clone_from(&result),
            _ if result.is_empty() || result == self.last_result => {}
            _ => {
                self.flush(output);
                Line { depth: depth + 1, result: result.trim_start().into(), ..Line::default() }.write(output);
            }
        }
        self.flush(output);
        if !result.is_empty() {
            self.last_result = result;
        }
    }
}

impl View for TextView {
    unsafe fn show(&mut self, record: &Record, Position { depth, .. }: Position, output: &mut Output) {
        match record {
            Record::Line { code, file, line, text } => {
                self.counts_depth = self.counts_depth.max(depth);
                self.flush_with_counts(output);
                let heading = format!("{}:{line} in {code}", file.rsplit('/').next().unwrap_or_default());
                let details = if text.is_empty() { String::new() } else { format!("   {}", text.trim()) };
                Line { depth, name: Some((Style::Heading, heading)), details, ..Line::default() }.write(output);
            }
            Record::Opcode { instruction, stack, place, .. } => {
                self.flush_with_counts(output);
                self.last_result.clear();
                let (name, mut details) = instruction_text(instruction);
                details.extend(
                    stack.iter().filter(|stack| !stack.is_empty()).map(|stack| format!("   stack: {}", joined(stack))),
                );
                self.line = Some(Line {
                    depth,
                    name: Some((Style::Opcode, name)),
                    details,
                    place: place_text(place),
                    ..Line::default()
                });
            }
            Record::Enter { function, arguments, place } => {
                self.flush(output);
                let shown = arguments
                    .iter()
                    .filter(|(_, value)| !matches!(value, Value::Address(_)))
                    .map(|(_, value)| value.text());
                let details = format!("({})", shown.collect::<Vec<_>>().join(", "));
                let name = Some((Style::Name, function.to_string()));
                self.line = Some(Line { depth, name, details, place: place_text(place), ..Line::default() });
            }
            Record::Leave { error: Some(class), .. } => self.leave(format!(" → raises {class}"), depth, output),
            Record::Leave { result: Value::Nothing, .. } => self.leave(String::new(), depth, output),
            Record::Leave { result, .. } => self.leave(format!(" → {}", clip(&result.text(), 36)), depth, output),
            Record::Count(change) => self.count(change, depth),
            _ => {
                // A long loop inside one C function must not pile up notes.
                if !self.notes.0.is_empty() && (self.notes.1 != depth || self.notes.0.len() >= 64) {
                    self.flush(output);
                }
                self.notes.0.extend(record.words());
                self.notes.1 = depth;
            }
        }
        if self.counts.len() >= 64 {
            self.flush_with_counts(output);
        }
    }

    fn finish(&mut self, output: &mut Output) {
        self.flush_with_counts(output);
    }
}
