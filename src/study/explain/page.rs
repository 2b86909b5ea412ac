//! `explain` as one HTML page that steps through the events.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::bytecode::{fast_locals, instructions, line_at};
use super::fields::fields_of;
use super::json::{event_json, instruction_json, merged, sighting_json};
use super::record::{Position, Record, Sighting, View};
use crate::python::*;
use crate::study::output::{Output, escape_markup, printable};
use crate::study::source::{Checkout, Excerpt, Located, ours_at};
use crate::study::summary::{name_text, summary};

/// A browser has to load the whole page, so a longer run is cut off.
const MAX_STEPS: usize = 5000;
const MAX_OBJECTS_PER_STEP: usize = 6;

/// A list in which equal entries are stored once.
#[derive(Default)]
struct Pool {
    entries: Vec<Json>,
    index_of: HashMap<String, usize>,
}

impl Pool {
    fn add(&mut self, entry: Json) -> usize {
        *self.index_of.entry(entry.to_string()).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }
}

#[derive(Default)]
pub struct PageView {
    title: String,
    checkout: Option<Checkout>,
    steps: Vec<Json>,
    /// What the next step is to mention: the changes of counts since the last.
    changes: Vec<Json>,
    /// For each file, the lines that ran.
    lines: Map<String, Json>,
    sources: Map<String, Json>,
    codes: Pool,
    objects: Pool,
}

fn excerpt_json(excerpt: &Excerpt) -> Json {
    json!({"file": excerpt.file, "line": excerpt.line, "first_line": excerpt.first_line, "text": excerpt.text})
}

unsafe fn code_json(code: *mut PyCodeObject) -> Json {
    let row = |instruction| merged([instruction_json(instruction), json!({"line": line_at(code, instruction.offset)})]);
    let listing = instructions(code);
    json!({"name": name_text((*code).co_name), "file": name_text((*code).co_filename), "instructions": listing.iter().map(row).collect::<Json>()})
}

impl PageView {
    pub fn new(title: &str, checkout: Option<Checkout>) -> Self {
        PageView { title: printable(&title.trim().replace('\n', " ↵ ")), checkout, ..PageView::default() }
    }

    fn add_source(&mut self, name: &str, place: &Located) {
        self.sources.entry(name).or_insert_with(|| {
            let theirs = place.cpython.and_then(|place| self.checkout.as_ref()?.excerpt(place));
            json!({
                "rust": place.ours.as_ref().map(excerpt_json),
                "c": theirs.as_ref().map(excerpt_json),
                "link": place.cpython.map(|place| json!({"url": place.url(), "text": format!("{}:{}", place.file, place.line)})),
            })
        });
    }

    unsafe fn add_object(&mut self, sighting: &Sighting) -> usize {
        let (layout, fields) = fields_of(sighting.object);
        self.objects.add(merged([sighting_json(sighting), json!({"struct": layout, "fields": fields})]))
    }

    unsafe fn frame_json(&mut self, frame: *mut PyFrameObject) -> Json {
        let locals: Vec<_> = fast_locals(frame).map(|(name, value)| (name_text(name), summary(value))).collect();
        json!({"code": self.codes.add(code_json((*frame).f_code)), "locals": locals, "back": summary((*frame).f_back.cast())})
    }
}

impl View for PageView {
    unsafe fn show(&mut self, record: &Record, position: Position, _: &mut Output) {
        let mut step = event_json(record, position);
        match record {
            Record::Line { file, line, text, .. } => {
                self.lines.entry(file).or_insert_with(|| json!({}))[line.to_string()] = json!(text);
                return;
            }
            Record::Count(_) => return self.changes.push(step),
            Record::Opcode { instruction, frame, place, .. } => {
                self.add_source(instruction.name, place);
                step["frame"] = self.frame_json(*frame);
            }
            Record::Enter { function, place, .. } => self.add_source(function, place),
            Record::Note { origin: Some((file, line)), .. } => {
                let excerpt = || json!(ours_at(file, *line as usize).as_ref().map(excerpt_json));
                self.sources.entry(format!("{file}:{line}")).or_insert_with(excerpt);
            }
            _ => {}
        }
        step["words"] = json!(record.words());
        let objects =
            record.sightings().into_iter().filter(|sighting| !sighting.object.is_null()).take(MAX_OBJECTS_PER_STEP);
        step["objects"] = objects.map(|sighting| self.add_object(sighting)).collect();
        step["changes"] = std::mem::take(&mut self.changes).into();
        self.steps.push(step);
    }

    fn is_full(&self) -> bool {
        self.steps.len() >= MAX_STEPS
    }

    fn finish(&mut self, output: &mut Output) {
        let run = json!({
            "steps": self.steps,
            "is_cut": self.is_full(),
            "lines": self.lines,
            "sources": self.sources,
            "codes": self.codes.entries,
            "objects": self.objects.entries,
        });
        output.line(format_args!(
            include_str!("page.html"),
            title = escape_markup(&self.title),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            // Nothing in a string can then close the element that holds it.
            run = run.to_string().replace('<', "\\u003c"),
        ));
    }
}
