//! The grammar of expressions (Grammar/Grammar, Python/ast.c).

use super::ast::*;
use super::descent::{Parser, RULES_PER_BRACKET, RULES_PER_TRAILER};
use super::error::Result;
use super::token::Kind;

/// How tightly a left-associative operator binds.
fn precedence(operator: Operator) -> Option<u8> {
    Some(match operator {
        Operator::BitOr => 1,
        Operator::BitXor => 2,
        Operator::BitAnd => 3,
        Operator::LShift | Operator::RShift => 4,
        Operator::Add | Operator::Sub => 5,
        Operator::Mult | Operator::MatMult | Operator::Div | Operator::Mod | Operator::FloorDiv => 6,
        Operator::Pow => return None,
    })
}

/// A rule for the items of a comma-separated list, with the test for its first token.
type Item<'s, 'h> = (fn(&mut Parser<'s, 'h>) -> Result<Expr>, fn(&Parser<'s, 'h>) -> bool);

impl<'s, 'h> Parser<'s, 'h> {
    const TEST: Item<'s, 'h> = (Self::test, Self::at_test);
    const TEST_OR_STARRED: Item<'s, 'h> = (Self::test_or_starred, |this| this.at_test() || this.at(Kind::STAR));

    fn at_operand(&self) -> bool {
        use Kind::*;
        matches!(self.token.kind, Name | Number | String | Ellipsis | None | True | False)
            || matches!(self.token.kind, LeftParen | LeftBracket | LeftBrace | Await)
            || self.unary_operator().is_some()
    }

    pub(super) fn at_test(&self) -> bool {
        self.at_operand() || matches!(self.token.kind, Kind::Not | Kind::Lambda)
    }

    pub(super) fn at_comprehension(&self) -> bool {
        matches!(self.token.kind, Kind::For | Kind::Async)
    }

    /// `(',' item)* [',']`
    fn more_items(&mut self, first: Expr, (item, at_item): Item<'s, 'h>) -> Result<Vec<Expr>> {
        let mut items = vec![first];
        while self.eat(Kind::Comma)? && at_item(self) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn item_or_tuple(&mut self, item: Item<'s, 'h>) -> Result<Expr> {
        let start = self.location();
        let first = item.0(self)?;
        if !self.at(Kind::Comma) {
            return Ok(first);
        }
        Ok(ExprKind::Tuple { elts: self.more_items(first, item)?, ctx: Context::Load }.at(start))
    }

    pub(super) fn testlist(&mut self) -> Result<Expr> {
        self.item_or_tuple(Self::TEST)
    }

    pub(super) fn testlist_star_expr(&mut self) -> Result<Expr> {
        self.item_or_tuple(Self::TEST_OR_STARRED)
    }

    /// The targets of `del` or `for`, and whether there was a comma.
    pub(super) fn exprlist(&mut self, context: Context) -> Result<(Vec<Expr>, bool)> {
        let (mut targets, mut comma) = (Vec::new(), false);
        loop {
            let start = self.location();
            let mut target = if self.at(Kind::STAR) { self.starred(Self::expr)? } else { self.expr()? };
            self.set_context(&mut target, context, start);
            targets.push(target);
            if !self.eat(Kind::Comma)? {
                break;
            }
            comma = true;
            if !self.at_operand() && !self.at(Kind::STAR) {
                break;
            }
        }
        Ok((targets, comma))
    }

    /// `'for' exprlist 'in'`
    pub(super) fn loop_target(&mut self) -> Result<Expr> {
        self.expect(Kind::For)?;
        let (mut elts, comma) = self.exprlist(Context::Store)?;
        self.expect(Kind::In)?;
        let start = elts[0].location;
        Ok(if comma { ExprKind::Tuple { elts, ctx: Context::Store }.at(start) } else { elts.swap_remove(0) })
    }

    /// `'*' operand`
    pub(super) fn starred(&mut self, operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let start = self.location();
        self.advance()?;
        Ok(ExprKind::Starred { value: operand(self)?.into(), ctx: Context::Load }.at(start))
    }

    fn test_or_starred(&mut self) -> Result<Expr> {
        if self.at(Kind::STAR) { self.starred(Self::expr) } else { self.test() }
    }

    pub(super) fn yield_expr(&mut self) -> Result<Expr> {
        let start = self.location();
        self.advance()?;
        if let Some(value) = self.after(Kind::From, Self::test)? {
            return Ok(ExprKind::YieldFrom { value: value.into() }.at(start));
        }
        let value = if self.at_test() { Some(self.testlist()?.into()) } else { None };
        Ok(ExprKind::Yield { value }.at(start))
    }

    pub(super) fn test(&mut self) -> Result<Expr> {
        if self.at(Kind::Lambda) {
            return self.lambda(Self::test);
        }
        let start = self.location();
        let body = self.or_test()?;
        let Some(test) = self.after(Kind::If, Self::or_test)? else { return Ok(body) };
        self.expect(Kind::Else)?;
        let orelse = self.nested(1, Self::test)?.into();
        Ok(ExprKind::IfExp { test: test.into(), body: body.into(), orelse }.at(start))
    }

    /// A test that leaves a following `if` to the comprehension around it.
    fn test_nocond(&mut self) -> Result<Expr> {
        if self.at(Kind::Lambda) { self.lambda(Self::test_nocond) } else { self.or_test() }
    }

    fn lambda(&mut self, body: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let start = self.location();
        self.advance()?;
        self.nested(2, |this| {
            let args = this.parameters(Kind::Colon)?;
            Ok(ExprKind::Lambda { args, body: body(this)?.into() }.at(start))
        })
    }

    fn or_test(&mut self) -> Result<Expr> {
        self.boolean(Kind::Or, BoolOp::Or, |this| this.boolean(Kind::And, BoolOp::And, Self::not_test))
    }

    #[inline]
    fn boolean(&mut self, keyword: Kind, op: BoolOp, operand: impl Fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let start = self.location();
        let first = operand(self);
        if !self.at(keyword) {
            return first;
        }
        let mut values = vec![first?];
        while self.eat(keyword)? {
            values.push(operand(self)?);
        }
        Ok(ExprKind::BoolOp { op, values }.at(start))
    }

    fn not_test(&mut self) -> Result<Expr> {
        let start = self.location();
        if self.eat(Kind::Not)? {
            let operand = self.nested(1, Self::not_test)?.into();
            return Ok(ExprKind::UnaryOp { op: UnaryOp::Not, operand }.at(start));
        }
        let (mark, left) = (self.fault_mark(), self.expr()?);
        let Some(first) = self.comparison_operator()? else { return Ok(left) };
        self.ahead_of(mark, |this| {
            let (mut ops, mut comparators) = (vec![first], vec![this.expr()?]);
            while let Some(op) = this.comparison_operator()? {
                ops.push(op);
                comparators.push(this.expr()?);
            }
            Ok(ExprKind::Compare { left: left.into(), ops, comparators }.at(start))
        })
    }

    fn comparison_operator(&mut self) -> Result<Option<CmpOp>> {
        let op = match self.token.kind {
            Kind::Less => CmpOp::Lt,
            Kind::LessEqual => CmpOp::LtE,
            Kind::Greater => CmpOp::Gt,
            Kind::GreaterEqual => CmpOp::GtE,
            Kind::EqualEqual => CmpOp::Eq,
            Kind::NotEqual => CmpOp::NotEq,
            Kind::In => CmpOp::In,
            Kind::Is => CmpOp::Is,
            Kind::Not => CmpOp::NotIn,
            _ => return Ok(None),
        };
        self.advance()?;
        if op == CmpOp::NotIn {
            self.expect(Kind::In)?;
        }
        Ok(Some(if op == CmpOp::Is && self.eat(Kind::Not)? { CmpOp::IsNot } else { op }))
    }

    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.binary(0)
    }

    /// Operands joined by the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expr> {
        self.chain(|this| {
            let start = this.location();
            let mut left = this.factor()?;
            let mut previous = 0;
            while let Kind::Operator(op) = this.token.kind
                && let Some(level) = precedence(op)
                && level > floor
            {
                // Of `a + b + c`, the first sum is placed at `a`, but the second at its operator.
                let location = if level == previous { this.location() } else { start };
                previous = level;
                this.advance()?;
                let right = this.binary(level)?.into();
                this.add_link()?;
                left = ExprKind::BinOp { left: left.into(), op, right }.at(location);
            }
            Ok(left)
        })
    }

    fn unary_operator(&self) -> Option<UnaryOp> {
        match self.token.kind {
            Kind::Operator(Operator::Add) => Some(UnaryOp::UAdd),
            Kind::Operator(Operator::Sub) => Some(UnaryOp::USub),
            Kind::Tilde => Some(UnaryOp::Invert),
            _ => None,
        }
    }

    fn factor(&mut self) -> Result<Expr> {
        let start = self.location();
        if let Some(op) = self.unary_operator() {
            self.advance()?;
            return Ok(ExprKind::UnaryOp { op, operand: self.nested(1, Self::factor)?.into() }.at(start));
        }
        let awaited = self.eat(Kind::Await)?;
        let mut base = self.atom_expr()?;
        if awaited {
            base = ExprKind::Await { value: base.into() }.at(start);
        }
        if !self.eat(Kind::DOUBLE_STAR)? {
            return Ok(base);
        }
        let right = self.nested(2, Self::factor)?.into();
        Ok(ExprKind::BinOp { left: base.into(), op: Operator::Pow, right }.at(start))
    }

    /// An atom with its calls, subscripts and attributes, all of which are placed at the atom.
    fn atom_expr(&mut self) -> Result<Expr> {
        let mut value = self.atom()?;
        let (location, ctx) = (value.location, Context::Load);
        loop {
            let kind = if self.eat(Kind::Dot)? {
                ExprKind::Attribute { value: value.into(), attr: self.identifier()?, ctx }
            } else if self.eat(Kind::LeftParen)? {
                let (args, keywords) = self.call_arguments(true)?;
                ExprKind::Call { func: value.into(), args, keywords }
            } else if self.eat(Kind::LeftBracket)? {
                let slice = self.nested(RULES_PER_TRAILER, Self::subscripts)?;
                self.expect(Kind::RightBracket)?;
                ExprKind::Subscript { value: value.into(), slice, ctx }
            } else {
                return Ok(value);
            };
            self.add_link()?;
            value = kind.at(location);
        }
    }

    fn subscripts(&mut self) -> Result<Slice> {
        let start = self.location();
        let first = self.subscript()?;
        if !self.at(Kind::Comma) {
            return Ok(first);
        }
        let mut dims = vec![first];
        while self.eat(Kind::Comma)? && !self.at(Kind::RightBracket) {
            dims.push(self.subscript()?);
        }
        if dims.iter().any(|dim| matches!(dim, Slice::Slice { .. })) {
            return Ok(Slice::ExtSlice { dims });
        }
        let elts =
            dims.into_iter().filter_map(|dim| if let Slice::Index { value } = dim { Some(*value) } else { None });
        Ok(Slice::Index { value: ExprKind::Tuple { elts: elts.collect(), ctx: Context::Load }.at(start).into() })
    }

    fn subscript(&mut self) -> Result<Slice> {
        let bound = |this: &mut Self| Ok(if this.at_test() { Some(Box::new(this.test()?)) } else { None });
        let lower = match bound(self)? {
            Some(value) if !self.at(Kind::Colon) => return Ok(Slice::Index { value }),
            lower => lower,
        };
        self.expect(Kind::Colon)?;
        Ok(Slice::Slice { lower, upper: bound(self)?, step: self.after(Kind::Colon, bound)?.flatten() })
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.location();
        let kind = match self.token.kind {
            Kind::Name => return Ok(ExprKind::Name { id: self.identifier()?, ctx: Context::Load }.at(start)),
            Kind::String => return self.strings(),
            Kind::LeftParen => {
                let empty = || ExprKind::Tuple { elts: Vec::new(), ctx: Context::Load };
                return self.bracketed(Kind::RightParen, empty, Self::parenthesized);
            }
            Kind::LeftBracket => {
                let empty = || ExprKind::List { elts: Vec::new(), ctx: Context::Load };
                return self.bracketed(Kind::RightBracket, empty, Self::list_display);
            }
            Kind::LeftBrace => {
                let empty = || ExprKind::Dict { keys: Vec::new(), values: Vec::new() };
                return self.bracketed(Kind::RightBrace, empty, |this, open| Ok(this.braced(open)?.at(open)));
            }
            Kind::Number => ExprKind::Num { n: Number(self.parsenumber()?) },
            Kind::None => ExprKind::NameConstant { value: Singleton(None) },
            Kind::True | Kind::False => ExprKind::NameConstant { value: Singleton(Some(self.at(Kind::True))) },
            Kind::Ellipsis => ExprKind::Ellipsis,
            _ => return Err(self.unexpected()),
        };
        self.advance()?;
        Ok(kind.at(start))
    }

    /// A pair of brackets. `content` is told where the first one is.
    fn bracketed(
        &mut self,
        close: Kind,
        empty: fn() -> ExprKind,
        content: fn(&mut Self, Location) -> Result<Expr>,
    ) -> Result<Expr> {
        let open = self.location();
        self.advance()?;
        let value =
            if self.at(close) { empty().at(open) } else { self.nested(RULES_PER_BRACKET, |this| content(this, open))? };
        self.expect(close)?;
        Ok(value)
    }

    fn parenthesized(&mut self, _open: Location) -> Result<Expr> {
        if self.at(Kind::Yield) {
            return self.yield_expr();
        }
        let start = self.location();
        let first = self.test_or_starred()?;
        if self.at_comprehension() {
            let (elt, generators) = self.comprehension_of(first, start)?;
            Ok(ExprKind::GeneratorExp { elt, generators }.at(start))
        } else if self.at(Kind::Comma) {
            Ok(ExprKind::Tuple { elts: self.more_items(first, Self::TEST_OR_STARRED)?, ctx: Context::Load }.at(start))
        } else {
            Ok(first)
        }
    }

    fn list_display(&mut self, open: Location) -> Result<Expr> {
        let start = self.location();
        let first = self.test_or_starred()?;
        if self.at_comprehension() {
            let (elt, generators) = self.comprehension_of(first, start)?;
            return Ok(ExprKind::ListComp { elt, generators }.at(start));
        }
        Ok(ExprKind::List { elts: self.more_items(first, Self::TEST_OR_STARRED)?, ctx: Context::Load }.at(open))
    }

    /// The inside of a dict or set display.
    fn braced(&mut self, open: Location) -> Result<ExprKind> {
        let start = self.location();
        let (key, value) = if self.at(Kind::DOUBLE_STAR) {
            self.dict_entry()?
        } else {
            let starred = self.at(Kind::STAR);
            let first = self.test_or_starred()?;
            if self.at_comprehension() {
                let (elt, generators) = self.comprehension_of(first, start)?;
                return Ok(ExprKind::SetComp { elt, generators });
            }
            if starred || !self.eat(Kind::Colon)? {
                return Ok(ExprKind::Set { elts: self.more_items(first, Self::TEST_OR_STARRED)? });
            }
            (Some(first), self.test()?)
        };
        if self.at_comprehension() {
            let key = key.unwrap_or_else(|| {
                self.ast_error("dict unpacking cannot be used in dict comprehension", open);
                ExprKind::Ellipsis.at(open)
            });
            return Ok(ExprKind::DictComp { key: key.into(), value: value.into(), generators: self.generators()? });
        }
        let (mut keys, mut values) = (vec![key], vec![value]);
        while self.eat(Kind::Comma)? && !self.at(Kind::RightBrace) {
            let (key, value) = self.dict_entry()?;
            keys.push(key);
            values.push(value);
        }
        Ok(ExprKind::Dict { keys, values })
    }

    fn dict_entry(&mut self) -> Result<(Option<Expr>, Expr)> {
        if self.eat(Kind::DOUBLE_STAR)? {
            return Ok((None, self.expr()?));
        }
        let key = self.test()?;
        self.expect(Kind::Colon)?;
        Ok((Some(key), self.test()?))
    }

    /// The clauses that follow a comprehension's element, which began at `start`.
    pub(super) fn comprehension_of(
        &mut self,
        element: Expr,
        start: Location,
    ) -> Result<(Box<Expr>, Vec<Comprehension>)> {
        if element.is_starred() {
            self.ast_error("iterable unpacking cannot be used in comprehension", start);
        }
        Ok((element.into(), self.generators()?))
    }

    /// `(['async'] 'for' exprlist 'in' or_test ('if' test_nocond)*)+`, each clause of which nests in the last.
    fn generators(&mut self) -> Result<Vec<Comprehension>> {
        let mut generators = Vec::with_capacity(1);
        while self.at_comprehension() {
            let generator = self.nested(1 + 3 * generators.len(), |this| {
                let is_async = this.eat(Kind::Async)?.into();
                let (target, iter, mut ifs) = (this.loop_target()?, this.or_test()?, Vec::new());
                while this.eat(Kind::If)? {
                    ifs.push(this.nested(2 * ifs.len(), Self::test_nocond)?);
                }
                Ok(Comprehension { target, iter, ifs, is_async })
            })?;
            generators.push(generator);
        }
        Ok(generators)
    }
}
