//! `explain` as JSON, one event to a line.

use serde_json::{Map, Value as Json, json};

use super::record::{Instruction, Position, Record, Sighting, Value, View};
use crate::python::*;
use crate::study::output::Output;
use crate::study::source::Located;

pub struct JsonView;

impl View for JsonView {
    unsafe fn show(&mut self, record: &Record, position: Position, output: &mut Output) {
        output.line(event_json(record, position));
    }
}

pub fn address_json(address: usize) -> Json {
    format!("{address:#x}").into()
}

pub unsafe fn sighting_json(&Sighting { object, ref text }: &Sighting) -> Json {
    if object.is_null() {
        return Json::Null;
    }
    json!({"repr": text, "address": address_json(object as usize), "refcount": Py_REFCNT(object)})
}

unsafe fn value_json(value: &Value) -> Json {
    match value {
        Value::Object(sighting) => sighting_json(sighting),
        Value::Objects(sightings) => sightings.iter().map(|sighting| sighting_json(sighting)).collect(),
        Value::Int(number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Address(address) => address_json(*address),
        Value::Nothing => Json::Null,
    }
}

pub fn instruction_json(Instruction { offset, name, argument, meaning }: &Instruction) -> Json {
    json!({"offset": offset, "opcode": name, "argument": argument, "meaning": meaning})
}

fn place_json(place: &Located) -> Json {
    json!({
        "cpython": place.cpython.map(|place| json!({"file": place.file, "line": place.line})),
        "ferropy": place.ours.as_ref().map(|ours| json!({"file": ours.file, "line": ours.line})),
    })
}

/// One object with the members of all.
pub fn merged(objects: impl IntoIterator<Item = Json>) -> Json {
    objects
        .into_iter()
        .filter_map(|object| if let Json::Object(members) = object { Some(members) } else { None })
        .flatten()
        .collect()
}

pub unsafe fn event_json(record: &Record, position: Position) -> Json {
    let details = match record {
        Record::Line { code, file, line, text } => {
            json!({"event": "line", "code": code, "file": file, "line": line, "text": text})
        }
        Record::Opcode { instruction, stack, place, .. } => {
            let stack = stack.as_ref().map(|stack| stack.iter().map(|item| sighting_json(item)).collect::<Json>());
            merged([
                json!({"event": "opcode"}),
                instruction_json(instruction),
                json!({"stack": stack}),
                place_json(place),
            ])
        }
        Record::Enter { function, arguments, place } => {
            let arguments: Map<_, _> =
                arguments.iter().map(|(name, value)| (name.to_string(), value_json(value))).collect();
            merged([json!({"event": "enter", "function": function, "arguments": arguments}), place_json(place)])
        }
        Record::Leave { function, result, error } => {
            json!({"event": "leave", "function": function, "result": value_json(result), "raises": error})
        }
        Record::Note { words, origin } => {
            json!({"event": "note", "text": words, "ferropy": origin.map(|(file, line)| json!({"file": file, "line": line}))})
        }
        Record::Count(change) => {
            let address = address_json(change.sighting.object as usize);
            json!({"event": "refcount", "repr": change.sighting.text, "address": address, "from": change.from, "to": change.to})
        }
        Record::Allocate { address, size } => {
            json!({"event": "allocate", "address": address_json(*address), "size": size})
        }
        Record::Free { address } => json!({"event": "free", "address": address_json(*address)}),
        Record::FreeList { list, address, taken } => {
            json!({"event": "free_list", "list": list, "action": if *taken { "take" } else { "give" }, "address": address_json(*address)})
        }
        Record::TypeCache { class, name, hit } => {
            json!({"event": "type_cache", "type": class, "name": name, "hit": hit})
        }
        Record::Collection { generation, collected, uncollectable } => {
            json!({"event": "collection", "generation": generation, "collected": collected, "uncollectable": uncollectable})
        }
        Record::Gil { from, to } => json!({"event": "gil", "from": from, "to": to}),
    };
    merged([details, json!({"thread": position.thread, "depth": position.depth})])
}
