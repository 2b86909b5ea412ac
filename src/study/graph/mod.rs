//! `study graph`: the references from or to an object, and the making of a class's MRO.

mod draw;
mod mro;
mod references;

pub use references::tracking;

use std::collections::HashMap;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::json;

use super::output::{Output, Style, printable};
use super::subject::{Subject, subject_arguments};
use super::summary::{c_name_text, summary};
use super::{Outcome, Verb, chosen_format, format_argument};
use crate::python::*;
use references::{Reference, references_from, referrers_of_everything};

/// A graph with more objects than this is cut off.
const MAX_NODES: usize = 200;

const EXAMPLES: &str = "Examples:
  ferropy study graph '[1, (2.5, [])]'
  ferropy study graph --mro bool --format svg -o mro.svg";

pub const VERB: Verb = Verb { command, run };

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    References,
    Referrers,
    Mro,
}

pub struct Options {
    pub relation: Relation,
    pub depth: usize,
    /// The most edges followed from one object.
    pub limit: usize,
    /// Go on through classes, modules and their namespaces, which lead to nearly everything.
    pub everything: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { relation: Relation::References, depth: 2, limit: 12, everything: false }
    }
}

fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    let number = |name: &'static str, help: &str, default: usize| {
        let parser = clap::value_parser!(usize);
        Arg::new(name).long(name).value_name("N").value_parser(parser).help(format!("{help} [default: {default}]"))
    };
    Command::new("graph")
        .about("Draw the references from or to an object, or a class's MRO")
        .after_help(EXAMPLES)
        .args(subject_arguments("EXPRESSION", "An expression, or a file that ends in one"))
        .args([
            flag("to", "Follow references backwards, to what keeps the object alive"),
            flag("mro", "Show the C3 merge for a class, or for a tuple of bases").conflicts_with("to"),
            number("depth", "Follow references N steps", Options::default().depth),
            number("limit", "Follow at most N references of each object", Options::default().limit),
            flag("all", "Go on through classes, modules and their namespaces"),
            format_argument(&["text", "json", "dot", "svg"]),
        ])
}

unsafe fn run(matches: &ArgMatches, output: &mut Output) -> Outcome {
    let relations = [("to", Relation::Referrers), ("mro", Relation::Mro)];
    let defaults = Options::default();
    let options = Options {
        relation: relations
            .into_iter()
            .find(|(flag, _)| matches.get_flag(flag))
            .map_or(defaults.relation, |chosen| chosen.1),
        depth: matches.get_one("depth").copied().unwrap_or(defaults.depth),
        limit: matches.get_one("limit").copied().unwrap_or(defaults.limit),
        everything: matches.get_flag("all"),
    };
    show(*Subject::new(matches).evaluate()?, &options, chosen_format(matches), output)
}

/// The caller holds one reference to `object`.
pub unsafe fn show(object: *mut PyObject, options: &Options, format: &str, output: &mut Output) -> Outcome {
    if options.relation == Relation::Mro {
        return mro::show(object, format, output);
    }
    let graph = Graph::around(object, options);
    match format {
        "json" => output.line(graph.to_json()),
        "text" => {
            output.line(graph.describe(0, output));
            graph.write_branches(0, "", output);
            output.line(output.paint(Style::Note, "\nOne reference to the first object is held for this view."));
        }
        _ => draw::write(&graph, format, output),
    }
    Ok(())
}

struct Node {
    object: *mut PyObject,
    label: String,
    /// A second line.
    detail: String,
    /// Steps from the first node.
    depth: usize,
    /// The edge by which the search came here.
    reached_by: Option<usize>,
    /// How many of its edges were cut off.
    omitted: usize,
}

struct Edge {
    from: usize,
    to: usize,
    field: String,
    /// For a dict's value, its key.
    key: Option<String>,
    traversed: bool,
}

impl Edge {
    fn label(&self) -> String {
        self.key.as_ref().map_or(self.field.clone(), |key| format!("{} ({key})", self.field))
    }
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The search went against the edges.
    backwards: bool,
}

/// Whether an object leads to so much that the graph stops at it.
unsafe fn is_hub(object: *mut PyObject) -> bool {
    let is_named = |key, name| PyUnicode_Check(key) && ascii_str(key) == Some(name);
    let is_namespace = PyDict_Check(object) && dict_pairs(object).take(8).any(|(key, _)| is_named(key, "__spec__"));
    PyType_Check(object) || PyModule_Check(object) || is_namespace
}

/// The key that goes with a field such as `ma_values[2]`.
unsafe fn key_of(holder: *mut PyObject, field: &str) -> Option<String> {
    let index = field
        .strip_prefix("ma_values[")
        .or(field.strip_prefix("dk_entries[").filter(|_| field.ends_with("me_value")))?;
    let index = index.split(']').next()?.parse().ok().filter(|_| PyDict_Check(holder))?;
    Some(summary((*DK_ENTRIES((*holder.cast::<PyDictObject>()).ma_keys).add(index)).me_key))
}

impl Graph {
    unsafe fn add_node(&mut self, object: *mut PyObject, depth: usize, reached_by: Option<usize>) -> usize {
        let detail = format!("refcnt {}, {}", Py_REFCNT(object), tracking(object));
        self.nodes.push(Node { object, label: summary(object), detail, depth, reached_by, omitted: 0 });
        self.nodes.len() - 1
    }

    /// A breadth-first search.
    unsafe fn around(root: *mut PyObject, options: &Options) -> Graph {
        let backwards = options.relation == Relation::Referrers;
        let referrers = if backwards { referrers_of_everything(root) } else { HashMap::new() };
        let mut graph = Graph { backwards, ..Graph::default() };
        let mut next = graph.add_node(root, 0, None);
        while let Some(&Node { object, depth, .. }) = graph.nodes.get(next).filter(|node| node.depth < options.depth) {
            let holders = if backwards { referrers.get(&object).map_or(&[][..], Vec::as_slice) } else { &[object] };
            // A string key shows beside its value, and needs no edge of its own.
            let is_wanted = |reference: &Reference| match backwards {
                true => reference.target == object,
                false => reference.traversed || !reference.field.ends_with("me_key"),
            };
            let links =
                holders.iter().filter(|_| next == 0 || options.everything || !is_hub(object)).flat_map(|&holder| {
                    references_from(holder).into_iter().filter(is_wanted).map(move |reference| (holder, reference))
                });
            for (position, (holder, Reference { field, target, traversed })) in links.enumerate() {
                let neighbour = if backwards { holder } else { target };
                let known = graph.nodes.iter().position(|node| node.object == neighbour);
                if position >= options.limit || (known.is_none() && graph.nodes.len() == MAX_NODES) {
                    graph.nodes[next].omitted += 1;
                    continue;
                }
                let neighbour = known.unwrap_or_else(|| graph.add_node(neighbour, depth + 1, Some(graph.edges.len())));
                let (from, to) = if backwards { (neighbour, next) } else { (next, neighbour) };
                graph.edges.push(Edge { from, to, key: key_of(holder, &field), field: printable(&field), traversed });
            }
            next += 1;
        }
        graph
    }

    unsafe fn to_json(&self) -> serde_json::Value {
        let nodes = self.nodes.iter().map(|&Node { object, ref label, omitted, .. }| {
            json!({
                "address": object as usize, "object": label, "type": c_name_text((*Py_TYPE(object)).tp_name),
                "refcnt": Py_REFCNT(object), "gc": tracking(object), "omitted": omitted,
            })
        });
        let edges = self.edges.iter().map(|Edge { from, to, field, key, traversed }| {
            json!({ "from": from, "to": to, "field": field, "key": key, "traversed": traversed })
        });
        json!({ "nodes": Vec::from_iter(nodes), "edges": Vec::from_iter(edges) })
    }

    fn describe(&self, node: usize, output: &Output) -> String {
        let Node { label, detail, .. } = &self.nodes[node];
        format!(
            "{}  {}",
            output.paint(Style::Value, label),
            output.paint(Style::Faint, format_args!("#{node}, {detail}"))
        )
    }

    /// The search as a tree. An object that is met again is named by its number.
    fn write_branches(&self, node: usize, indent: &str, output: &mut Output) {
        let ends = |edge: &Edge| if self.backwards { (edge.to, edge.from) } else { (edge.from, edge.to) };
        let branches: Vec<_> = self.edges.iter().enumerate().filter(|(_, edge)| ends(edge).0 == node).collect();
        let omitted = self.nodes[node].omitted;
        for (position, &(index, edge)) in branches.iter().enumerate() {
            let (twig, stem) =
                if position + 1 == branches.len() && omitted == 0 { ("└─", "   ") } else { ("├─", "│  ") };
            let (other, field) = (ends(edge).1, output.paint(Style::Name, edge.label()));
            let is_first_visit = self.nodes[other].reached_by == Some(index);
            let again = || {
                format!(
                    "{}  {}",
                    output.paint(Style::Value, &self.nodes[other].label),
                    output.paint(Style::Note, format_args!("#{other} again"))
                )
            };
            let described = if is_first_visit { self.describe(other, output) } else { again() };
            let link = if self.backwards { "of" } else { "→" };
            output.line(format_args!("{indent}{twig} {field} {link} {described}"));
            if is_first_visit {
                self.write_branches(other, &format!("{indent}{stem}"), output);
            }
        }
        if omitted > 0 {
            output.line(format_args!(
                "{indent}└─ {}",
                output.paint(Style::Note, format_args!("{omitted} more not shown"))
            ));
        }
    }
}
