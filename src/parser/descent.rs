//! The parser's state, its start symbols, and what its rules share (Parser/parsetok.c, Parser/parser.c).

use super::ast::*;
use super::error::{Error, ErrorClass, Result, Stage};
use super::fstring::Braces;
use super::text::{Name, QuickMap};
use super::token::{Kind, Token};
use super::tokenizer::Tokenizer;
use super::{Host, Mode};

/// Chains such as `a + b + c` parse in a loop, but it takes recursion even to drop them.
const STACK_BYTES_TO_DROP_NODE: usize = 256;

/// How many grammar rules CPython's parser can have open. The constants below say how many each construct opens there.
const MAX_OPEN_RULES: usize = 1500;
pub(super) const RULES_PER_EXPRESSION: usize = 15;
pub(super) const RULES_PER_BRACKET: usize = RULES_PER_EXPRESSION + 1;
pub(super) const RULES_PER_TRAILER: usize = RULES_PER_EXPRESSION + 2;
pub(super) const RULES_PER_BLOCK: usize = 4;
const RULES_PER_STATEMENT: usize = 6;

/// Parses everything that the tokenizer has, or in `Mode::Single` one statement.
pub fn parse(tokenizer: Tokenizer, mode: Mode, host: &mut dyn Host) -> Result<Mod> {
    let mut parser = Parser::new(tokenizer, host);
    let tree = parser.start_symbol(mode)?;
    for warning in parser.warnings {
        if !parser.host.warn(&warning.message, warning.location.line, warning.in_fstring)? {
            return Err(tree_error(warning.message, warning.location, warning.in_fstring));
        }
    }
    parser.deferred_error.map_or(Ok(tree), Err)
}

fn tree_error(message: String, location: Location, in_fstring: bool) -> Error {
    let error = Error::syntax(Stage::Tree, message, location);
    if in_fstring { within_fstring(error) } else { error }
}

pub(super) fn within_fstring(mut error: Error) -> Error {
    if let Error::Syntax(error) = &mut error {
        error.in_fstring = true;
    }
    error
}

#[derive(Clone, Copy)]
pub(super) struct FaultMark {
    was_sound: bool,
    warnings: usize,
}

pub(super) struct Warning {
    message: String,
    location: Location,
    in_fstring: bool,
}

pub(super) struct Parser<'source, 'host> {
    pub tokenizer: Tokenizer<'source>,
    pub host: &'host mut dyn Host,
    /// The next token. The tokenizer has read no further, so its cursor marks a grammar error.
    pub token: Token,
    /// For an expression inside an f-string, what to add to its lines, and to the columns of its first line.
    pub fstring_shift: Option<Location>,
    /// Those of the latest f-string.
    pub braces: Braces,
    /// Each identifier, by its spelling.
    pub names: QuickMap<Name, Name>,
    /// The first fault that is not one of grammar, and the warnings before it. Any grammar error comes first.
    pub deferred_error: Option<Error>,
    pub warnings: Vec<Warning>,
    open_rules: usize,
    /// The longest run of chain links in the operand that is being parsed.
    pub height: usize,
}

impl<'source, 'host> Parser<'source, 'host> {
    pub fn new(tokenizer: Tokenizer<'source>, host: &'host mut dyn Host) -> Self {
        Self {
            tokenizer,
            host,
            token: Token { kind: Kind::Newline, start: 0, end: 0, location: Location::default() },
            fstring_shift: None,
            braces: Braces::default(),
            names: QuickMap::default(),
            deferred_error: None,
            warnings: Vec::new(),
            open_rules: RULES_PER_EXPRESSION,
            height: 0,
        }
    }

    fn start_symbol(&mut self, mode: Mode) -> Result<Mod> {
        if mode == Mode::Eval {
            return Ok(Mod::Expression { body: self.eval_input()? });
        }
        self.open_rules += RULES_PER_STATEMENT;
        self.advance()?;
        if mode == Mode::Single {
            return Ok(Mod::Interactive { body: self.single_input()? });
        }
        let mut body = Vec::new();
        while !self.at(Kind::EndMarker) {
            if !self.eat(Kind::Newline)? {
                self.statement(&mut body)?;
            }
        }
        Ok(Mod::Module { body })
    }

    pub fn eval_input(&mut self) -> Result<Expr> {
        self.advance()?;
        let body = self.nested(2, Self::testlist)?;
        while self.eat(Kind::Newline)? {}
        self.require(Kind::EndMarker)?;
        Ok(body)
    }

    /// Stops at the closing newline: to look past it would prompt for another line.
    fn single_input(&mut self) -> Result<Vec<Stmt>> {
        let mut body = Vec::new();
        if self.at(Kind::Newline) {
            body.push(StmtKind::Pass.at(Location::default()));
        } else if let Some(statement) = self.compound_statement()? {
            body.push(statement);
        } else {
            self.simple_statements(&mut body)?;
        }
        self.require(Kind::Newline)?;
        if self.tokenizer.has_more_code() {
            let message = "multiple statements found while compiling a single statement";
            return Err(self.tokenizer.rejection(ErrorClass::Syntax, message));
        }
        Ok(body)
    }

    #[inline]
    pub fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    pub fn location(&self) -> Location {
        let Location { line, column } = self.token.location;
        let shift = self.fstring_shift.unwrap_or_default();
        Location { line: line + shift.line, column: if line == 1 { column + shift.column } else { column } }
    }

    pub fn advance(&mut self) -> Result<()> {
        self.token = self.tokenizer.next_token()?;
        Ok(())
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> Result<bool> {
        let found = self.at(kind);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn require(&self, kind: Kind) -> Result<()> {
        if self.at(kind) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn expect(&mut self, kind: Kind) -> Result<()> {
        self.require(kind)?;
        self.advance()
    }

    #[cold]
    pub fn unexpected(&self) -> Error {
        match self.token.kind {
            Kind::Indent => self.tokenizer.rejection(ErrorClass::Indentation, "unexpected indent"),
            Kind::Dedent => self.tokenizer.rejection(ErrorClass::Indentation, "unexpected unindent"),
            _ => self.tokenizer.rejection(ErrorClass::Syntax, "invalid syntax"),
        }
    }

    /// `[kind rule]`
    #[inline]
    pub fn after<T>(&mut self, kind: Kind, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat(kind)? { rule(self).map(Some) } else { Ok(None) }
    }

    /// `rule (',' rule)*`
    pub fn separated<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(Kind::Comma)? {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    /// Applies a rule that recurses, where CPython would open `rules` more grammar rules.
    #[inline]
    pub fn nested<T>(&mut self, rules: usize, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.open_rules += rules;
        if self.open_rules > MAX_OPEN_RULES {
            return Err(Error::TooNested);
        }
        self.host.check_stack()?;
        let result = rule(self);
        self.open_rules -= rules;
        result
    }

    /// Applies a rule that deepens the tree in a loop, and calls `add_link` each time.
    #[inline]
    pub fn chain<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.height);
        let result = rule(self);
        self.height = self.height.max(outer);
        result
    }

    pub fn add_link(&mut self) -> Result<()> {
        self.height += 1;
        if self.host.has_stack_room(self.height * STACK_BYTES_TO_DROP_NODE) { Ok(()) } else { Err(Error::TooDeep) }
    }

    /// Records a fault that the grammar allows. Parsing goes on.
    #[cold]
    pub fn ast_error(&mut self, message: impl Into<String>, location: Location) {
        let in_fstring = self.fstring_shift.is_some();
        self.deferred_error.get_or_insert_with(|| tree_error(message.into(), location, in_fstring));
    }

    /// A point to come back to with `ahead_of`.
    #[inline]
    pub fn fault_mark(&self) -> FaultMark {
        FaultMark { was_sound: self.deferred_error.is_none(), warnings: self.warnings.len() }
    }

    /// Applies a rule whose nodes CPython builds before those since `mark`, so that its faults and warnings come first.
    #[inline]
    pub fn ahead_of<T>(&mut self, mark: FaultMark, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (error, warnings) =
            (self.deferred_error.take_if(|_| mark.was_sound), self.warnings.split_off(mark.warnings));
        let result = rule(self);
        if self.deferred_error.is_none() {
            self.deferred_error = error;
            self.warnings.extend(warnings);
        }
        result
    }

    pub fn warn(&mut self, message: String, location: Location) {
        if self.deferred_error.is_none() {
            self.warnings.push(Warning { message, location, in_fstring: self.fstring_shift.is_some() });
        }
    }

    /// `NAME`, in normal form.
    pub fn identifier(&mut self) -> Result<Name> {
        self.require(Kind::Name)?;
        let spelling = self.tokenizer.text_of(self.token);
        let name = match self.names.get(spelling) {
            Some(name) => name.clone(),
            None => {
                let key = Name::new(spelling);
                let name =
                    if key.is_ascii() { key.clone() } else { Name::new(self.host.normalize(&key.to_str_lossy())?) };
                self.names.insert(key, name.clone());
                name
            }
        };
        self.advance()?;
        Ok(name)
    }

    /// A `NAME` that is being bound.
    pub fn bound_identifier(&mut self) -> Result<Name> {
        let location = self.location();
        let name = self.identifier()?;
        self.forbidden_name(&name, location, false);
        Ok(name)
    }

    /// Only normalization can turn an identifier into a keyword, and only attributes and keywords are checked for it.
    pub fn forbidden_name(&mut self, name: &Name, location: Location, check_keywords: bool) {
        if name == "__debug__" || check_keywords && matches!(&**name, b"None" | b"True" | b"False") {
            self.ast_error("assignment to keyword", location);
        }
    }

    /// Turns an expression into the target of an assignment or deletion. Faults are reported at `location`.
    pub fn set_context(&mut self, target: &mut Expr, context: Context, location: Location) {
        use ExprKind::*;
        let description = match &mut target.kind {
            Name { ctx, .. } | Attribute { ctx, .. } | Subscript { ctx, .. } => {
                *ctx = context;
                return match &target.kind {
                    Name { id, .. } if context == Context::Store => self.forbidden_name(id, location, false),
                    Attribute { attr, .. } if context == Context::Store => self.forbidden_name(attr, location, true),
                    _ => {}
                };
            }
            Starred { value, ctx } => {
                *ctx = context;
                return self.set_context(value, context, location);
            }
            List { elts, ctx } | Tuple { elts, ctx } => {
                *ctx = context;
                return elts.iter_mut().for_each(|element| self.set_context(element, context, location));
            }
            Lambda { .. } => "lambda",
            Call { .. } => "function call",
            BoolOp { .. } | BinOp { .. } | UnaryOp { .. } => "operator",
            GeneratorExp { .. } => "generator expression",
            Yield { .. } | YieldFrom { .. } => "yield expression",
            Await { .. } => "await expression",
            ListComp { .. } => "list comprehension",
            SetComp { .. } => "set comprehension",
            DictComp { .. } => "dict comprehension",
            NameConstant { .. } => "keyword",
            Ellipsis => "Ellipsis",
            Compare { .. } => "comparison",
            IfExp { .. } => "conditional expression",
            Dict { .. } | Set { .. } | Num { .. } | Str { .. } | Bytes { .. } | Constant { .. } => "literal",
            JoinedStr { .. } | FormattedValue { .. } => "literal",
        };
        let verb = if context == Context::Store { "assign to" } else { "delete" };
        self.ast_error(format!("can't {verb} {description}"), location);
    }
}
