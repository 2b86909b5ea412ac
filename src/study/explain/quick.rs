//! `explain --quick`: what the quick tier made of the code, and the guards that hold it up.

use serde_json::json;

use super::bytecode::{instructions, line_at, next_offset};
use super::json::{instruction_json, merged};
use super::text::instruction_text;
use crate::eval::quick::{Translated, describe};
use crate::python::*;
use crate::study::Outcome;
use crate::study::output::{Output, Style, clip};
use crate::study::subject::{Subject, run_in_main};
use crate::study::summary::name_text;

/// Runs the code once with everything translated at first use, so that nothing has to be repeated to make it hot.
pub unsafe fn run_and_describe(subject: &Subject, format: &str, output: &mut Output) -> Outcome {
    set_tier(Tier::Eager);
    if let Some(folder) = if subject.is_file { script_folder(&subject.code) } else { Some("".into()) } {
        prepend_to_sys_path(folder)?;
    }
    let (setup, statement) = (subject.run_setup()?, subject.compile()?);
    let outcome = run_in_main(*statement);
    // The statement, then the functions of both, in the order in which they were written.
    let mut pending: Vec<_> = setup.iter().flat_map(|setup| nested_code(**setup)).chain([*statement]).collect();
    while let Some(code) = pending.pop() {
        pending.extend(nested_code(code));
        if let Some(translation) = describe(code.cast()) {
            if format == "json" {
                write_json(code.cast(), &translation, output)
            } else {
                write_table(code.cast(), &translation, output)
            }
        }
    }
    output.flush();
    Ok(outcome.map(drop)?)
}

/// Last first.
unsafe fn nested_code(code: *mut PyObject) -> impl Iterator<Item = *mut PyObject> {
    tuple_items((*code.cast::<PyCodeObject>()).co_consts)
        .iter()
        .rev()
        .copied()
        .filter(|&constant| PyCode_Check(constant))
}

/// The offset of the instruction that reads this row's value in place.
fn fused_into(translation: &[Translated], row: usize) -> Option<usize> {
    let reaches_back = |(distance, later): &(usize, &Translated)| (1..=later.fused_loads).contains(distance);
    translation[row..].iter().enumerate().take(4).find(reaches_back).map(|(_, site)| site.offset)
}

unsafe fn write_table(code: *mut PyCodeObject, translation: &[Translated], output: &mut Output) {
    let heading =
        format!("{} ({}:{})", name_text((*code).co_name), name_text((*code).co_filename), (*code).co_firstlineno);
    output.line(output.paint(Style::Heading, heading));
    let rows = instructions(code).into_iter().map(|instruction| {
        let at = next_offset(code, instruction.offset) / 2 - 1;
        let (action, guard) = match (&translation[at], fused_into(translation, at)) {
            (Translated { stack_depth: None, .. }, _) => ("left to the reference tier".into(), ""),
            (_, Some(site)) => (format!("read in place by {site}"), ""),
            (Translated { action_and_guard: Some((action, guard)), .. }, _) => (action.to_string(), *guard),
            (Translated { is_site: true, .. }, _) => ("no fast path chosen".into(), ""),
            _ => (String::new(), ""),
        };
        let (name, details) = instruction_text(&instruction);
        [clip(&(name + &details), 36), action, if guard.is_empty() { String::new() } else { format!("guard: {guard}") }]
    });
    output.table(2, [Style::Opcode, Style::Value, Style::Note], &rows.collect::<Vec<_>>());
}

unsafe fn write_json(code: *mut PyCodeObject, translation: &[Translated], output: &mut Output) {
    for instruction in instructions(code) {
        let at = next_offset(code, instruction.offset) / 2 - 1;
        let (row, line) = (&translation[at], line_at(code, instruction.offset));
        let (action, guard) = row.action_and_guard.unzip();
        output.line(merged([
            json!({"event": "quick", "code": name_text((*code).co_name), "file": name_text((*code).co_filename), "line": line}),
            instruction_json(&instruction),
            json!({"action": action, "guard": guard, "fused_into": fused_into(translation, at), "specializations": row.specializations}),
        ]));
    }
}
