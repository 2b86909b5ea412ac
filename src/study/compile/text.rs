//! Draws the report of `study compile` for the terminal.

use std::collections::HashSet;

use serde_json::Value;

use super::Report;
use crate::study::output::{Output, Style, clip, printable};

const MAX_TOKEN_WIDTH: usize = 80;

type Draw = fn(&Value, &mut Output);

/// Each stage's key, title, place in CPython's source, and the stage that it may leave as it was.
const SECTIONS: [(&str, &str, &str, Option<&str>, Draw); 8] = [
    ("header", "Header", "Lib/importlib/_bootstrap_external.py", None, header),
    ("tokens", "Tokens", "Parser/tokenizer.c", None, tokens),
    ("ast", "Syntax tree", "Python/ast.c", None, tree),
    ("folded", "Syntax tree after constant folding", "Python/ast_opt.c", Some("ast"), tree),
    ("symbols", "Symbol table", "Python/symtable.c", None, symbols),
    ("graph", "Control-flow graph", "Python/compile.c", None, graphs),
    ("assembled", "Bytecode before the peephole pass", "Python/compile.c", None, code_objects),
    ("bytecode", "Final bytecode", "Python/peephole.c", Some("assembled"), code_objects),
];

pub(super) fn write(report: &Report, output: &mut Output) {
    let present = SECTIONS.iter().filter_map(|section| Some((section, report.get(section.0)?)));
    for (index, (&(_, title, file, earlier, draw), value)) in present.enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        output.line(format_args!("{gap}{}  {}", output.paint(Style::Heading, title), output.paint(Style::Faint, file)));
        if earlier.and_then(|earlier| report.get(earlier)) == Some(value) {
            output.line(output.paint(Style::Note, "  This stage changed nothing."));
        } else {
            draw(value, output);
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn fields(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

/// A string or number as it is, a list with commas, and nothing for null.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

fn caption(kind: &str, scope: &Value, output: &mut Output) {
    let place = if scope["line"] == 0 { String::new() } else { format!(", line {}", scope["line"]) };
    output.line(format_args!("  {kind} {}{place}", output.paint(Style::Name, plain(&scope["name"]))));
}

fn header(header: &Value, output: &mut Output) {
    let rows: Vec<_> = fields(header).map(|(name, value)| [name.replace('_', " "), plain(value)]).collect();
    output.table(2, [Style::Name, Style::Value], &rows);
}

fn tokens(tokens: &Value, output: &mut Output) {
    let row = |token: &Value| {
        let text = clip(&printable(&plain(&token["text"])), MAX_TOKEN_WIDTH);
        [format!("{}:{}", token["line"], token["column"]), plain(&token["type"]), text]
    };
    output.table(2, [Style::Faint, Style::Name, Style::Value], &items(tokens).iter().map(row).collect::<Vec<_>>());
}

fn tree(root: &Value, output: &mut Output) {
    node("", root, 2, output);
}

/// A node's class, place and plain fields share a line. Its children follow, indented.
fn node(label: &str, value: &Value, indent: usize, output: &mut Output) {
    let mut line = format!("{:indent$}{}", "", output.paint(Style::Faint, label));
    line += &output.paint(Style::Name, leaf(value).unwrap_or_else(|| plain(&value["node"])));
    let mut children = Vec::new();
    for (name, field) in fields(value).filter(|(name, _)| !matches!(*name, "node" | "lineno" | "col_offset")) {
        match leaf(field) {
            _ if field.is_null() || field.as_array().is_some_and(Vec::is_empty) => {}
            Some(text) => line += &format!(" {name}={}", output.paint(Style::Value, text)),
            None if field.is_object() => children.push((format!("{name}: "), field)),
            None => {
                children.extend(items(field).iter().enumerate().map(|(at, item)| (format!("{name}[{at}]: "), item)))
            }
        }
    }
    if value["lineno"].is_number() {
        line += &output.paint(Style::Faint, format_args!("  {}:{}", value["lineno"], value["col_offset"]));
    }
    output.line(line);
    children.iter().for_each(|(label, child)| node(label, child, indent + 2, output));
}

/// The text of a field that holds no node with parts of its own.
fn leaf(field: &Value) -> Option<String> {
    match field {
        Value::Null => Some("None".into()),
        Value::Object(fields) => (fields.len() == 1).then(|| plain(&field["node"])),
        Value::Array(items) => Some(format!("[{}]", items.iter().map(leaf).collect::<Option<Vec<_>>>()?.join(", "))),
        _ => Some(plain(field)),
    }
}

fn symbols(scopes: &Value, output: &mut Output) {
    for scope in items(scopes) {
        caption(&plain(&scope["type"]), scope, output);
        let row = |symbol: &Value| ["name", "scope", "uses"].map(|key| plain(&symbol[key]));
        output.table(
            4,
            [Style::Value, Style::Plain, Style::Faint],
            &items(&scope["symbols"]).iter().map(row).collect::<Vec<_>>(),
        );
    }
}

fn graphs(graphs: &Value, output: &mut Output) {
    for graph in items(graphs) {
        caption("code", graph, output);
        let mut rows = Vec::new();
        for (number, block) in items(&graph["blocks"]).iter().enumerate() {
            let instructions = items(&block["instructions"]);
            let edges =
                [("jump", "jumps to"), ("next", "goes on to")].into_iter().filter(|(key, _)| !block[key].is_null());
            let edges =
                edges.map(|(key, verb)| format!("{verb} block {}", block[key])).collect::<Vec<_>>().join(" or ");
            for (index, instruction) in instructions.iter().enumerate() {
                let label = if index == 0 { format!("block {number}") } else { String::new() };
                let [opname, arg, meaning] = ["opname", "arg", "meaning"].map(|key| plain(&instruction[key]));
                rows.push([
                    label,
                    opname,
                    arg,
                    meaning,
                    if index + 1 == instructions.len() { edges.clone() } else { String::new() },
                ]);
            }
        }
        output.table(4, [Style::Name, Style::Opcode, Style::Plain, Style::Value, Style::Note], &rows);
    }
}

fn code_objects(objects: &Value, output: &mut Output) {
    for code in items(objects) {
        caption("code", code, output);
        let facts = fields(code).filter(|(name, _)| !matches!(*name, "name" | "line" | "instructions"));
        let facts = facts.map(|(name, value)| [format!("co_{name}"), plain(value)]);
        let facts: Vec<_> =
            facts.filter(|[name, value]| name == "co_consts" || !matches!(&**value, "" | "0")).collect();
        output.table(4, [Style::Faint, Style::Plain], &facts);
        let instructions = items(&code["instructions"]);
        let targets: HashSet<_> =
            instructions.iter().filter_map(|instruction| instruction["target"].as_u64()).collect();
        let mut last_line = &Value::Null;
        let rows = instructions.iter().map(|instruction| {
            let line = &instruction["line"];
            let line =
                if std::mem::replace(&mut last_line, line) == line { String::new() } else { format!("line {line}") };
            let is_target = instruction["offset"].as_u64().is_some_and(|offset| targets.contains(&offset));
            let [offset, opname, arg, meaning, target] =
                ["offset", "opname", "arg", "meaning", "target"].map(|key| plain(&instruction[key]));
            let meaning = if target.is_empty() { meaning } else { format!("to {target}") };
            [line, format!("{} {offset:>3}", if is_target { ">>" } else { "  " }), opname, arg, meaning]
        });
        output.table(
            4,
            [Style::Faint, Style::Faint, Style::Opcode, Style::Plain, Style::Value],
            &rows.collect::<Vec<_>>(),
        );
    }
}
