//! What `study bench` times: the lists of statements in benches/, or the user's own.

use crate::study::subject::Subject;
use crate::study::{Outcome, unknown_name};

pub struct Case {
    pub group: String,
    pub name: String,
    pub setup: String,
    pub statement: String,
}

impl Case {
    pub fn of(subject: Subject) -> Outcome<Case> {
        let name = subject.code.display().to_string();
        let statement = String::from_utf8(subject.source()?).map_err(|_| format!("'{name}' is not UTF-8 text"))?;
        let statement = statement.trim_start_matches('\u{feff}').into();
        Ok(Case { group: String::new(), name, setup: subject.setup, statement })
    }
}

/// benches/api.txt describes the format.
fn parse(list: &str) -> Vec<Case> {
    let (mut cases, mut group, mut setup) = (Vec::new(), "", String::new());
    for (previous, line) in list.lines().zip(list.lines().skip(1)).filter(|(_, line)| !line.is_empty()) {
        if previous.is_empty() {
            (group, setup) = (line.trim_matches(['[', ']']), String::new());
        } else if let Some(code) = line.strip_prefix("> ") {
            setup = setup + code + "\n";
        } else if !line.starts_with('#') {
            let (statement, name) = line.split_once("  # ").unwrap_or((line, line));
            cases.push(Case {
                group: group.into(),
                name: name.into(),
                setup: setup.clone(),
                statement: statement.into(),
            });
        }
    }
    cases
}

/// The cases of a suite whose group or name contains `wanted`.
pub fn select(suite: &str, wanted: &str) -> Outcome<Vec<Case>> {
    let list = if suite == "api" {
        include_str!("../../../benches/api.txt")
    } else {
        include_str!("../../../benches/operations.txt")
    };
    let (chosen, others): (Vec<_>, _) =
        parse(list).into_iter().partition(|case| case.group.contains(wanted) || case.name.contains(wanted));
    if chosen.is_empty() {
        return Err(unknown_name("benchmark", wanted, others.iter().flat_map(|case| [&*case.group, &*case.name])));
    }
    Ok(chosen)
}
