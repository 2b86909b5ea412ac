//! Source bytes to tokens to AST (Parser/, Python/ast.c).
//!
//! CPython builds a parse tree with a generated LL(1) automaton and then converts it. Here one recursive descent over
//! the same grammar builds the AST directly, and holds back the errors of the second step until the first has passed.
#![forbid(unsafe_code)]

pub mod ast;
mod calls;
mod compound;
pub mod constant;
mod descent;
pub mod error;
mod escapes;
mod expressions;
mod fstring;
mod literals;
pub mod source;
mod statements;
pub mod text;
pub mod token;
pub mod tokenizer;

pub use descent::parse;

use constant::Constant;
use error::{Error, Result};

/// The start symbol of the grammar, as chosen by the `mode` of `compile()`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    Exec,
    Eval,
    Single,
}

/// What the parser needs from the runtime. A method that fails with `Error::Host` has left an exception set.
pub trait Host {
    /// Recodes source text to UTF-8, or says why it cannot.
    fn recode(&mut self, source: &[u8], encoding: &str) -> std::result::Result<Vec<u8>, String>;

    /// The NFKC form of an identifier that is not ASCII.
    fn normalize(&mut self, identifier: &str) -> Result<Vec<u8>>;

    /// The code point of a `\N{name}` escape, if the name is known. `Err` says that there is no table of names.
    fn character_named(&mut self, name: &[u8]) -> std::result::Result<Option<u32>, String>;

    /// The value of an integer literal that is too large for a machine word, or why it is refused.
    fn large_integer(&mut self, digits: &str, radix: u32) -> Result<std::result::Result<Constant, String>>;

    /// Issues a `DeprecationWarning`. Returns false if the filters make it an error.
    fn warn(&mut self, message: &str, line: i32, in_fstring: bool) -> Result<bool>;

    /// Whether this many more bytes of the native stack may be used.
    fn has_stack_room(&self, bytes: usize) -> bool;

    /// Every pass calls this as it recurses.
    fn check_stack(&self) -> Result<()> {
        if self.has_stack_room(0) { Ok(()) } else { Err(Error::TooDeep) }
    }
}
