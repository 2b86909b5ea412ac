//! Why source text did not compile (Include/errcode.h, and `err_input` in Python/pythonrun.c).

use super::ast::Location;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Syntax(Box<SyntaxError>),
    /// CPython's parser stack would overflow: a `MemoryError`.
    TooNested,
    /// The tree is too deep to walk: a `RecursionError`.
    TooDeep,
    /// A hand-made tree that no source text could give: a `SystemError`.
    Impossible(&'static str),
    /// The host has set an exception.
    Host,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorClass {
    Syntax,
    Indentation,
    Tab,
}

/// Which part of the compiler objects. Each fills in the exception a little differently.
#[derive(PartialEq, Eq, Debug)]
pub enum Stage {
    /// The tokenizer or the grammar, which quotes the text that it was reading and counts columns from one.
    Grammar { text: Option<Vec<u8>>, at_end_of_input: bool },
    /// Building the tree or generating code. The text is read back from the file.
    Tree,
    /// Future statements and scopes. The position is set on the exception, and is not among its arguments.
    Scopes,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub class: ErrorClass,
    pub message: String,
    pub location: Location,
    pub stage: Stage,
    /// An expression inside an f-string is reported in the file `<fstring>`.
    pub in_fstring: bool,
}

impl Error {
    pub fn syntax(stage: Stage, message: impl Into<String>, location: Location) -> Self {
        let message = message.into();
        Self::Syntax(Box::new(SyntaxError { class: ErrorClass::Syntax, message, location, stage, in_fstring: false }))
    }

    /// Whether the grammar wanted more than the input holds.
    pub fn is_end_of_input(&self) -> bool {
        matches!(self, Self::Syntax(error) if matches!(error.stage, Stage::Grammar { at_end_of_input: true, .. }))
    }
}
