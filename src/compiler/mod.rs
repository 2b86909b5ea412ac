//! AST to code (Python/future.c, ast_opt.c, symtable.c, compile.c, peephole.c).
//!
//! ```text
//! Mod -> future -> fold -> SymbolTable -> Code<FlowGraph> -> Code<Bytecode> -> peephole
//! ```
//!
//! Every stage is a function on plain data, and `compile` calls them in order.
#![forbid(unsafe_code)]

pub mod assemble;
pub mod code;
pub mod codegen;
pub mod fold;
pub mod future;
pub mod peephole;
pub mod symtable;
pub mod unparse;
pub mod validate;

use crate::include::CodeFlags;
use crate::parser::ast::{Mod, Operator, UnaryOp};
use crate::parser::constant::Constant;
use crate::parser::error::Result;
use code::{Bytecode, Code};

/// An operation on constants that is left to the runtime, so that folding cannot disagree with it.
pub enum Operation<'a> {
    Unary(UnaryOp, &'a Constant),
    Binary(&'a Constant, Operator, &'a Constant),
    Subscript(&'a Constant, &'a Constant),
    /// A tuple without the items that equal an earlier one.
    Distinct(&'a Constant),
}

/// What the compiler needs from the runtime.
pub trait Host: crate::parser::Host {
    /// The result, or `None` if the operation raises.
    fn evaluate(&mut self, operation: Operation) -> Option<Constant>;

    /// `repr(value)`, in UTF-8.
    fn repr(&mut self, value: &Constant) -> Result<Vec<u8>>;

    /// Issues a `SyntaxWarning`.
    fn warn_of_syntax(&mut self, message: &str, line: i32) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Options {
    /// 1 drops `assert` and makes `__debug__` false; 2 also drops docstrings.
    pub optimize: i32,
    /// The future features that are in force.
    pub features: CodeFlags,
    /// How deep a tree may be before it is a `RecursionError`.
    pub max_depth: usize,
}

/// Compiles a tree, and adds the features that its future statements ask for to `options`.
pub fn compile(mut tree: Mod, options: &mut Options, host: &mut dyn Host) -> Result<Code<Bytecode>> {
    let future = future::scan(&tree)?;
    options.features |= future.features;
    fold::fold(&mut tree, options.optimize, host)?;
    let symbols = symtable::build(&tree, options.max_depth, host)?;
    let graph = codegen::generate(&tree, &symbols, future, *options, host)?;
    let mut code = assemble::assemble(&graph);
    peephole::optimize(&mut code);
    Ok(code)
}
