//! Runs the compiler one stage at a time, and reports what each has made.

use serde_json::{Map, Value, json};

use super::{Report, bytecode};
use crate::compiler::symtable::{self, SymbolTable};
use crate::compiler::{Options, assemble, codegen, fold, future, peephole};
use crate::modules::ast::PyAST_mod2obj;
use crate::parser::error::Result;
use crate::parser::source::decode_bytes;
use crate::parser::token::Kind;
use crate::parser::tokenizer::Tokenizer;
use crate::parser::{Mode, parse};
use crate::python::*;
use crate::study::Outcome;
use crate::study::output::printable;
use crate::study::summary::{name_text, summary};

/// Nodes below this depth are left out.
const MAX_TREE_DEPTH: usize = 40;

/// If a stage fails, the report has those before it.
pub(super) unsafe fn run(
    source: &[u8],
    filename: *mut PyObject,
    mode: Mode,
    optimize: c_int,
    report: &mut Report,
) -> Outcome {
    refuse_null_bytes(source)?;
    let mut host = RuntimeHost::new(filename);
    let mut add = |stage: &str, value| drop(report.insert(stage.into(), value));
    let mut stages = || -> Result<()> {
        let text = decode_bytes(source, mode, &mut host)?;
        add("tokens", tokens(Tokenizer::from_string(text.clone())));
        let mut tree = parse(Tokenizer::from_string(text), mode, &mut host)?;
        add("ast", node(*PyAST_mod2obj(&tree)?, 0));
        let future = future::scan(&tree)?;
        fold::fold(&mut tree, optimize, &mut host)?;
        add("folded", node(*PyAST_mod2obj(&tree)?, 0));
        let options = Options { optimize, features: future.features, max_depth: max_tree_depth() };
        let symbols = symtable::build(&tree, options.max_depth, &mut host)?;
        add("symbols", scopes(&symbols));
        let graph = codegen::generate(&tree, &symbols, future, options, &mut host)?;
        let mut code = assemble::assemble(&graph);
        let assembled = ObjectMaker::default().code(&code, filename)?;
        add("graph", bytecode::flow_graphs(&graph, *assembled));
        add("assembled", bytecode::code_objects(*assembled));
        peephole::optimize(&mut code);
        add("bytecode", bytecode::code_objects(*ObjectMaker::default().code(&code, filename)?));
        Ok(())
    };
    Ok(stages().map_err(|error| host.raise(error))?)
}

/// The tokens up to the end, or up to a fault, which the parser then reports. Their types are those of `tokenize`.
fn tokens(mut tokenizer: Tokenizer) -> Value {
    let mut tokens = Vec::new();
    while let Ok(token) = tokenizer.next_token() {
        let text = tokenizer.text_of(token);
        let kind = match token.kind {
            Kind::EndMarker => "ENDMARKER",
            Kind::Newline => "NEWLINE",
            Kind::Indent => "INDENT",
            Kind::Dedent => "DEDENT",
            Kind::Number => "NUMBER",
            Kind::String => "STRING",
            Kind::Stray => "ERRORTOKEN",
            kind if kind == Kind::of_word(text) => "NAME",
            _ => "OP",
        };
        let text = String::from_utf8_lossy(text);
        tokens.push(json!({"type": kind, "text": text, "line": token.location.line, "column": token.location.column}));
        if token.kind == Kind::EndMarker {
            break;
        }
    }
    tokens.into()
}

/// An `_ast` node, a list of them, or the `repr` of a field's value.
unsafe fn node(object: *mut PyObject, depth: usize) -> Value {
    if PyList_CheckExact(object) {
        return list_items(object).iter().map(|&item| node(item, depth)).collect();
    }
    let Some(dict) = _PyObject_GetDictPtr(object).as_ref() else {
        return if object == Py_None() { Value::Null } else { summary(object).into() };
    };
    let class = type_name(object).to_string();
    if depth > MAX_TREE_DEPTH {
        return format!("{class} … (too deep to show)").into();
    }
    let mut fields = Map::from_iter([("node".to_owned(), class.into())]);
    for (name, value) in dict.check().into_iter().flat_map(|dict| dict_pairs(dict)) {
        let name = name_text(name);
        let is_position = name == "lineno" || name == "col_offset";
        fields.insert(name, if is_position { long_value::<i64>(value).into() } else { node(value, depth + 1) });
    }
    fields.into()
}

fn scopes(table: &SymbolTable) -> Value {
    let scopes = table.blocks.iter().map(|block| {
        let symbols = block.symbols().map(|(name, symbol)| {
            let uses: Vec<_> = symbol.uses.iter_names().map(|(name, _)| name.to_lowercase()).collect();
            json!({"name": printable(&name.to_str_lossy()), "scope": format!("{:?}", symbol.scope), "uses": uses})
        });
        json!({
            "name": printable(&block.name.to_str_lossy()),
            "type": format!("{:?}", block.kind).to_lowercase(),
            "line": block.location.line,
            "parent": block.parent,
            "symbols": symbols.collect::<Value>(),
        })
    });
    scopes.collect()
}
