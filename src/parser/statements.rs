//! The grammar of statements that fit on one line (Grammar/Grammar, Python/ast.c).

use super::ast::*;
use super::descent::Parser;
use super::error::Result;
use super::text::Name;
use super::token::Kind;

impl Parser<'_, '_> {
    /// Adds a compound statement, or the statements of one line, to `body`.
    pub(super) fn statement(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        if let Some(statement) = self.compound_statement()? {
            body.push(statement);
            return Ok(());
        }
        self.simple_statements(body)?;
        self.expect(Kind::Newline)
    }

    /// `small_stmt (';' small_stmt)* [';']`
    pub(super) fn simple_statements(&mut self, body: &mut Vec<Stmt>) -> Result<()> {
        loop {
            let start = self.location();
            body.push(self.small_statement()?.at(start));
            if !self.eat(Kind::Semicolon)? || self.at(Kind::Newline) {
                return Ok(());
            }
        }
    }

    fn small_statement(&mut self) -> Result<StmtKind> {
        let after_keyword: fn(&mut Self) -> Result<StmtKind> = match self.token.kind {
            Kind::Pass => |_| Ok(StmtKind::Pass),
            Kind::Break => |_| Ok(StmtKind::Break),
            Kind::Continue => |_| Ok(StmtKind::Continue),
            Kind::Return => |this| Ok(StmtKind::Return { value: this.at_test().then(|| this.testlist()).transpose()? }),
            Kind::Raise => Self::raise_statement,
            Kind::Del => |this| Ok(StmtKind::Delete { targets: this.exprlist(Context::Del)?.0 }),
            Kind::Global => |this| Ok(StmtKind::Global { names: this.separated(Self::identifier)? }),
            Kind::Nonlocal => |this| Ok(StmtKind::Nonlocal { names: this.separated(Self::identifier)? }),
            Kind::Assert => Self::assert_statement,
            Kind::Import => {
                |this| Ok(StmtKind::Import { names: this.separated(|this| this.alias(Self::dotted_name))? })
            }
            Kind::From => Self::import_from,
            Kind::Yield => return Ok(StmtKind::Expr { value: self.yield_expr()? }),
            _ => return self.expression_statement(),
        };
        self.advance()?;
        after_keyword(self)
    }

    fn raise_statement(&mut self) -> Result<StmtKind> {
        if !self.at_test() {
            return Ok(StmtKind::Raise { exc: None, cause: None });
        }
        Ok(StmtKind::Raise { exc: Some(self.test()?), cause: self.after(Kind::From, Self::test)?.map(Box::new) })
    }

    fn assert_statement(&mut self) -> Result<StmtKind> {
        Ok(StmtKind::Assert { test: self.test()?, msg: self.after(Kind::Comma, Self::test)?.map(Box::new) })
    }

    fn expression_statement(&mut self) -> Result<StmtKind> {
        let (start, parenthesized) = (self.location(), self.at(Kind::LeftParen));
        let first = self.testlist_star_expr()?;
        match self.token.kind {
            Kind::Equal => self.assignment(first, start),
            Kind::Augmented(op) => self.augmented_assignment(first, op, start),
            Kind::Colon => self.annotated_assignment(first, parenthesized, start),
            _ => Ok(StmtKind::Expr { value: first }),
        }
    }

    fn assignment(&mut self, mut value: Expr, mut start: Location) -> Result<StmtKind> {
        let (mut targets, mut bare_yield) = (Vec::with_capacity(1), false);
        while self.eat(Kind::Equal)? {
            if bare_yield {
                self.ast_error("assignment to yield expression not possible", start);
            }
            self.set_context(&mut value, Context::Store, start);
            targets.push(value);
            (start, bare_yield) = (self.location(), self.at(Kind::Yield));
            value = if bare_yield { self.yield_expr()? } else { self.testlist_star_expr()? };
        }
        Ok(StmtKind::Assign { targets, value })
    }

    fn augmented_assignment(&mut self, mut target: Expr, op: Operator, start: Location) -> Result<StmtKind> {
        self.set_context(&mut target, Context::Store, start);
        if !is_single_target(&target) {
            self.ast_error("illegal expression for augmented assignment", start);
        }
        self.advance()?;
        let value = if self.at(Kind::Yield) { self.yield_expr()? } else { self.testlist()? };
        Ok(StmtKind::AugAssign { target: target.into(), op, value })
    }

    fn annotated_assignment(&mut self, mut target: Expr, parenthesized: bool, start: Location) -> Result<StmtKind> {
        match target.kind {
            ExprKind::List { .. } => self.ast_error("only single target (not list) can be annotated", start),
            ExprKind::Tuple { .. } => self.ast_error("only single target (not tuple) can be annotated", start),
            _ if is_single_target(&target) => self.set_context(&mut target, Context::Store, start),
            _ => self.ast_error("illegal target for annotation", start),
        }
        let simple = (!parenthesized && matches!(target.kind, ExprKind::Name { .. })).into();
        self.advance()?;
        let annotation = self.test()?.into();
        Ok(StmtKind::AnnAssign {
            target: target.into(),
            annotation,
            value: self.after(Kind::Equal, Self::test)?,
            simple,
        })
    }

    fn dotted_name(&mut self) -> Result<Name> {
        let first = self.identifier()?;
        if !self.at(Kind::Dot) {
            return Ok(first);
        }
        let mut dotted = first.to_vec();
        while self.eat(Kind::Dot)? {
            dotted.push(b'.');
            dotted.extend_from_slice(&self.identifier()?);
        }
        Ok(Name::new(dotted))
    }

    /// `name ['as' NAME]`
    fn alias(&mut self, name: fn(&mut Self) -> Result<Name>) -> Result<Alias> {
        let start = self.location();
        let alias = Alias { name: name(self)?, asname: self.after(Kind::As, Self::bound_identifier)? };
        if alias.asname.is_none() {
            self.forbidden_name(&alias.name, start, false);
        }
        Ok(alias)
    }

    fn import_from(&mut self) -> Result<StmtKind> {
        let mut level = 0;
        while matches!(self.token.kind, Kind::Dot | Kind::Ellipsis) {
            level += self.tokenizer.text_of(self.token).len() as i32;
            self.advance()?;
        }
        let module = if level > 0 && self.at(Kind::Import) { None } else { Some(self.dotted_name()?) };
        self.expect(Kind::Import)?;
        let names = if self.eat(Kind::STAR)? {
            vec![Alias { name: Name::new("*"), asname: None }]
        } else {
            self.imported_names()?
        };
        Ok(StmtKind::ImportFrom { module, names, level: Some(level) })
    }

    fn imported_names(&mut self) -> Result<Vec<Alias>> {
        let parenthesized = self.eat(Kind::LeftParen)?;
        let start = self.location();
        let mut names = vec![self.alias(Self::identifier)?];
        while self.eat(Kind::Comma)? {
            if !self.at(Kind::Name) {
                if !parenthesized {
                    self.ast_error("trailing comma not allowed without surrounding parentheses", start);
                }
                break;
            }
            names.push(self.alias(Self::identifier)?);
        }
        if parenthesized {
            self.expect(Kind::RightParen)?;
        }
        Ok(names)
    }
}

fn is_single_target(target: &Expr) -> bool {
    matches!(target.kind, ExprKind::Name { .. } | ExprKind::Attribute { .. } | ExprKind::Subscript { .. })
}
