//! Reads the future statements at the top of a module (Python/future.c).

use crate::include::CodeFlags;
use crate::parser::ast::*;
use crate::parser::error::{Error, Result, Stage};

pub(super) const LATE_FUTURE: &str = "from __future__ imports must occur at the beginning of the file";

#[derive(Clone, Copy, Debug)]
pub struct Future {
    pub features: CodeFlags,
    /// The line of the last future statement. The code generator rejects any after it.
    pub last_line: i32,
}

pub fn scan(tree: &Mod) -> Result<Future> {
    let mut future = Future { features: CodeFlags::empty(), last_line: -1 };
    let (Mod::Module { body } | Mod::Interactive { body }) = tree else { return Ok(future) };
    let mut line_of_other_code = None;
    for statement in &body[usize::from(docstring(body).is_some())..] {
        let error = |message: String| Err(Error::syntax(Stage::Scopes, message, statement.location));
        if line_of_other_code.is_some_and(|line| statement.location.line > line) {
            break;
        }
        let names = match &statement.kind {
            StmtKind::ImportFrom { module: Some(module), names, .. } if module == "__future__" => names,
            _ => {
                line_of_other_code = Some(statement.location.line);
                continue;
            }
        };
        if line_of_other_code.is_some() {
            return error(LATE_FUTURE.into());
        }
        for Alias { name, .. } in names {
            future.features |= match &*name.to_str_lossy() {
                "nested_scopes" | "generators" | "division" | "absolute_import" | "with_statement"
                | "print_function" | "unicode_literals" | "generator_stop" => CodeFlags::empty(),
                "barry_as_FLUFL" => CodeFlags::FUTURE_BARRY_AS_BDFL,
                "annotations" => CodeFlags::FUTURE_ANNOTATIONS,
                "braces" => return error("not a chance".into()),
                _ => return error(format!("future feature {name:.100} is not defined")),
            };
        }
        future.last_line = statement.location.line;
    }
    Ok(future)
}
