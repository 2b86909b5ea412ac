//! The grammar of statements that hold blocks (Grammar/Grammar, Python/ast.c).

use super::ast::*;
use super::descent::{Parser, RULES_PER_BLOCK};
use super::error::{ErrorClass, Result};
use super::token::Kind;

impl Parser<'_, '_> {
    /// A compound statement, if one starts here. A definition is placed at its first decorator.
    pub(super) fn compound_statement(&mut self) -> Result<Option<Stmt>> {
        let start = self.location();
        let is_async = self.eat(Kind::Async)?;
        let kind = match self.token.kind {
            Kind::Def => self.function(is_async, Vec::new())?,
            Kind::For => self.for_statement(is_async)?,
            Kind::With => self.with_statement(is_async)?,
            _ if is_async => return Err(self.unexpected()),
            Kind::If => self.chain(Self::if_statement)?,
            Kind::While => {
                self.advance()?;
                StmtKind::While { test: self.test()?.into(), body: self.suite()?, orelse: self.clause(Kind::Else)? }
            }
            Kind::Try => self.try_statement()?,
            Kind::Class => self.class(Vec::new())?,
            Kind::AT => self.decorated()?,
            _ => return Ok(None),
        };
        Ok(Some(kind.at(start)))
    }

    /// `':' (simple_stmt | NEWLINE INDENT stmt+ DEDENT)`
    fn suite(&mut self) -> Result<Vec<Stmt>> {
        self.expect(Kind::Colon)?;
        self.nested(RULES_PER_BLOCK, |this| {
            let mut body = Vec::new();
            if !this.eat(Kind::Newline)? {
                this.simple_statements(&mut body)?;
                this.expect(Kind::Newline)?;
                return Ok(body);
            }
            if this.at(Kind::Stray) {
                return Err(this.unexpected());
            }
            if !this.eat(Kind::Indent)? {
                return Err(this.tokenizer.rejection(ErrorClass::Indentation, "expected an indented block"));
            }
            while body.is_empty() || !this.eat(Kind::Dedent)? {
                this.statement(&mut body)?;
            }
            Ok(body)
        })
    }

    /// `[keyword suite]`
    fn clause(&mut self, keyword: Kind) -> Result<Vec<Stmt>> {
        Ok(self.after(keyword, Self::suite)?.unwrap_or_default())
    }

    /// Each `elif` becomes an `If` within the `orelse` of the one before.
    fn if_statement(&mut self) -> Result<StmtKind> {
        let branch = |this: &mut Self| {
            let start = this.location();
            this.advance()?;
            Ok(((start, this.test()?, this.suite()?), this.clause(Kind::Else)?))
        };
        let mark = self.fault_mark();
        let ((_, test, body), mut orelse) = branch(self)?;
        let mut alternatives = Vec::new();
        while orelse.is_empty() && self.at(Kind::Elif) {
            let alternative;
            (alternative, orelse) = self.ahead_of(mark, branch)?;
            alternatives.push(alternative);
        }
        for (start, test, body) in alternatives.into_iter().rev() {
            self.add_link()?;
            orelse = vec![StmtKind::If { test: test.into(), body, orelse }.at(start)];
        }
        Ok(StmtKind::If { test: test.into(), body, orelse })
    }

    fn for_statement(&mut self, is_async: bool) -> Result<StmtKind> {
        let mark = self.fault_mark();
        let (target, iter) = (self.loop_target()?.into(), self.testlist()?.into());
        let (body, orelse) = (self.suite()?, self.ahead_of(mark, |this| this.clause(Kind::Else))?);
        Ok(match is_async {
            true => StmtKind::AsyncFor { target, iter, body, orelse },
            false => StmtKind::For { target, iter, body, orelse },
        })
    }

    fn with_statement(&mut self, is_async: bool) -> Result<StmtKind> {
        self.advance()?;
        let items = self.separated(|this| {
            let start = this.location();
            let mut item = WithItem { context_expr: this.test()?, optional_vars: this.after(Kind::As, Self::expr)? };
            if let Some(target) = &mut item.optional_vars {
                this.set_context(target, Context::Store, start);
            }
            Ok(item)
        })?;
        let body = self.suite()?;
        Ok(if is_async { StmtKind::AsyncWith { items, body } } else { StmtKind::With { items, body } })
    }

    fn try_statement(&mut self) -> Result<StmtKind> {
        let body = self.clause(Kind::Try)?;
        let (mark, mut handlers) = (self.fault_mark(), Vec::new());
        while self.at(Kind::Except) {
            let start = self.location();
            self.advance()?;
            let (type_, name) = match self.at_test() {
                true => (Some(self.test()?), self.after(Kind::As, Self::bound_identifier)?),
                false => (None, None),
            };
            handlers.push(HandlerKind::ExceptHandler { type_, name, body: self.suite()? }.at(start));
        }
        if handlers.is_empty() {
            self.require(Kind::Finally)?;
        }
        self.ahead_of(mark, |this| {
            Ok(StmtKind::Try {
                body,
                handlers,
                orelse: this.clause(Kind::Else)?,
                finalbody: this.clause(Kind::Finally)?,
            })
        })
    }

    fn decorated(&mut self) -> Result<StmtKind> {
        let mut decorators = Vec::new();
        while self.eat(Kind::AT)? {
            decorators.push(self.chain(Self::decorator)?);
            self.expect(Kind::Newline)?;
        }
        if self.at(Kind::Class) {
            return self.class(decorators);
        }
        let is_async = self.eat(Kind::Async)?;
        self.function(is_async, decorators)
    }

    /// `dotted_name ['(' [arglist] ')']`
    fn decorator(&mut self) -> Result<Expr> {
        let (start, ctx) = (self.location(), Context::Load);
        let mut value = ExprKind::Name { id: self.identifier()?, ctx }.at(start);
        while self.eat(Kind::Dot)? {
            self.add_link()?;
            value = ExprKind::Attribute { value: value.into(), attr: self.identifier()?, ctx }.at(start);
        }
        Ok(match self.after(Kind::LeftParen, |this| this.call_arguments(true))? {
            Some((args, keywords)) => ExprKind::Call { func: value.into(), args, keywords }.at(start),
            None => value,
        })
    }

    fn function(&mut self, is_async: bool, decorator_list: Vec<Expr>) -> Result<StmtKind> {
        self.expect(Kind::Def)?;
        let name = self.bound_identifier()?;
        self.expect(Kind::LeftParen)?;
        let args = self.parameters(Kind::RightParen)?;
        let returns = self.after(Kind::Arrow, Self::test)?.map(Box::new);
        let body = self.suite()?;
        Ok(match is_async {
            true => StmtKind::AsyncFunctionDef { name, args, body, decorator_list, returns },
            false => StmtKind::FunctionDef { name, args, body, decorator_list, returns },
        })
    }

    fn class(&mut self, decorator_list: Vec<Expr>) -> Result<StmtKind> {
        self.advance()?;
        let name = self.bound_identifier()?;
        let (bases, keywords) = self.after(Kind::LeftParen, |this| this.call_arguments(false))?.unwrap_or_default();
        Ok(StmtKind::ClassDef { name, bases, keywords, body: self.suite()?, decorator_list })
    }
}
