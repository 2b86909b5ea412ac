//! The steps of the C3 merge that orders a class's ancestors.

use serde_json::json;

use super::{Edge, Graph, Node, draw};
use crate::python::*;
use crate::study::Outcome;
use crate::study::output::{Output, Style};
use crate::study::summary::{c_name_text, summary};

struct Step {
    /// What is left of each list, the empty ones apart.
    lists: Vec<Vec<String>>,
    /// Heads that had to wait, each with the head of a list that wants it later.
    passed_over: Vec<(String, String)>,
    /// `None` if no order is consistent.
    taken: Option<String>,
}

unsafe fn name(class: *mut PyObject) -> String {
    c_name_text((*class.cast::<PyTypeObject>()).tp_name)
}

unsafe fn names(classes: &[*mut PyObject]) -> Vec<String> {
    classes.iter().map(|&class| name(class)).collect()
}

unsafe fn tuple_field<'a>(class: *mut PyObject, field: fn(&PyTypeObject) -> *mut PyObject) -> &'a [*mut PyObject] {
    field(&*class.cast()).check().map_or(&[], |tuple| tuple_items(tuple))
}

/// The steps, and the classes in the order that they were taken.
unsafe fn merge(bases: &[*mut PyObject]) -> (Vec<Step>, Vec<*mut PyObject>) {
    let mut lists: Vec<_> = bases.iter().map(|&base| tuple_field(base, |ty| ty.tp_mro)).chain([bases]).collect();
    let (mut steps, mut order) = (Vec::new(), Vec::new());
    loop {
        lists.retain(|list| !list.is_empty());
        if lists.is_empty() {
            return (steps, order);
        }
        let heads = || lists.iter().map(|list| list[0]);
        let mut passed_over: Vec<_> =
            heads().map_while(|head| Some((name(head), name(lists[tail_with(&lists, head)?][0])))).collect();
        let taken = heads().nth(passed_over.len());
        let mut seen = std::collections::HashSet::new();
        passed_over.retain(|wait| seen.insert(wait.clone()));
        steps.push(Step {
            lists: lists.iter().map(|list| names(list)).collect(),
            passed_over,
            taken: taken.map(|class| name(class)),
        });
        let Some(taken) = taken else { return (steps, order) };
        order.push(taken);
        lists.iter_mut().for_each(|list| *list = list.strip_prefix(&[taken]).unwrap_or(list));
    }
}

/// The classes above `starts`, each further from them than all its subclasses.
unsafe fn hierarchy(starts: &[*mut PyObject], order: &[*mut PyObject]) -> Graph {
    let mut graph = Graph::default();
    let mut pending: Vec<_> = starts.iter().rev().map(|&class| (class, 0)).collect();
    while let Some((class, depth)) = pending.pop() {
        match graph.nodes.iter_mut().find(|node| node.object == class) {
            Some(node) if node.depth >= depth => continue,
            Some(node) => node.depth = depth,
            None => {
                let place = order.iter().position(|&other| other == class);
                let detail = place.map_or("not in the order".into(), |place| format!("__mro__[{place}]"));
                graph.nodes.push(Node {
                    object: class,
                    label: name(class),
                    detail,
                    depth,
                    reached_by: None,
                    omitted: 0,
                });
            }
        }
        pending.extend(tuple_field(class, |ty| ty.tp_bases).iter().rev().map(|&base| (base, depth + 1)));
    }
    for (from, node) in graph.nodes.iter().enumerate() {
        for (position, &base) in tuple_field(node.object, |ty| ty.tp_bases).iter().enumerate() {
            let to = graph.nodes.iter().position(|other| other.object == base).unwrap_or(from);
            graph.edges.push(Edge { from, to, field: format!("tp_bases[{position}]"), key: None, traversed: true });
        }
    }
    graph
}

fn write_steps(steps: &[Step], output: &mut Output) {
    let mut rows = Vec::new();
    for Step { lists, passed_over, taken } in steps {
        let lists: Vec<_> = lists.iter().map(|list| format!("[{}]", list.join(", "))).collect();
        rows.push([taken.as_ref().map_or("stuck".into(), |class| format!("take {class}")), lists.join(" ")]);
        let wait =
            |(head, earlier): &_| output.paint(Style::Note, format_args!("not {head}: it must follow {earlier}"));
        rows.extend(passed_over.iter().map(|passed| [String::new(), wait(passed)]));
    }
    output.line("Merge each base's MRO and the list of bases: take the first head that is in no list's tail.\n");
    output.table(2, [Style::Value, Style::Plain], &rows);
    output.line("");
}

/// `subject` is a class, or a tuple of bases for a class that need not be possible.
pub(super) unsafe fn show(subject: *mut PyObject, format: &str, output: &mut Output) -> Outcome {
    let class = PyType_Check(subject).then_some(subject);
    let bases = match class {
        Some(class) => tuple_field(class, |ty| ty.tp_bases),
        None if PyTuple_Check(subject) && tuple_items(subject).iter().all(|&base| PyType_Check(base)) => {
            tuple_items(subject)
        }
        None => return Err(format!("--mro needs a class or a tuple of classes, not {}", summary(subject)).into()),
    };
    let (steps, merged) = merge(bases);
    let is_consistent = steps.last().is_none_or(|step| step.taken.is_some());
    let order = class.map_or(&merged[..], |class| tuple_field(class, |ty| ty.tp_mro));
    match format {
        "json" => {
            let steps = steps
                .iter()
                .map(|step| json!({ "lists": step.lists, "passed_over": step.passed_over, "take": step.taken }));
            let mro = (is_consistent || class.is_some()).then(|| names(order));
            output.line(json!({ "bases": names(bases), "steps": Vec::from_iter(steps), "mro": mro }));
        }
        "text" => {
            let heading =
                format!("class {}({})", class.map_or("_".into(), |class| name(class)), names(bases).join(", "));
            output.line(output.paint(Style::Heading, heading));
            write_steps(&steps, output);
            if is_consistent || class.is_some() {
                output.line(format_args!("MRO: {}", output.paint(Style::Value, names(order).join(", "))));
            } else {
                output.line(
                    output.paint(Style::Error, "No order is consistent, so the class statement raises TypeError."),
                );
            }
            if class.is_some() && order.get(1..) != Some(&merged) {
                output.line(
                    output.paint(Style::Note, "That is not the merge's result: the metaclass has its own mro()."),
                );
            }
        }
        _ => draw::write(&hierarchy(if class.is_some() { class.as_slice() } else { bases }, order), format, output),
    }
    Ok(())
}
