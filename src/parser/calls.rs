//! The grammar of argument and parameter lists (`ast_for_call` and `ast_for_arguments` in Python/ast.c).

use super::ast::*;
use super::descent::{Parser, RULES_PER_TRAILER};
use super::error::Result;
use super::text::{Name, Numbering};
use super::token::Kind;

#[derive(Default)]
struct CallArguments {
    positional: Vec<Expr>,
    keywords: Vec<Keyword>,
    keyword_names: Numbering<Name>,
    unpacks_mapping: bool,
    /// The first generator expression that has no parentheses of its own.
    bare_generator: Option<Location>,
}

impl Parser<'_, '_> {
    /// `[arglist] ')'`. The bases of a class may not be a bare generator expression.
    pub(super) fn call_arguments(&mut self, allow_generator: bool) -> Result<(Vec<Expr>, Vec<Keyword>)> {
        let mut call = CallArguments::default();
        let (sound_before, mut comma) = (self.deferred_error.is_none(), false);
        while !self.at(Kind::RightParen) {
            self.nested(RULES_PER_TRAILER, |this| this.argument(&mut call))?;
            if !self.eat(Kind::Comma)? {
                break;
            }
            comma = true;
        }
        self.expect(Kind::RightParen)?;
        if let Some(location) = call.bare_generator.filter(|_| sound_before && (comma || !allow_generator)) {
            // This outranks any fault within the arguments.
            self.deferred_error = None;
            let message = if allow_generator { "Generator expression must be parenthesized" } else { "invalid syntax" };
            self.ast_error(message, location);
        }
        Ok((call.positional, call.keywords))
    }

    fn argument(&mut self, call: &mut CallArguments) -> Result<()> {
        let start = self.location();
        if self.at(Kind::STAR) {
            if call.unpacks_mapping {
                self.ast_error("iterable argument unpacking follows keyword argument unpacking", start);
            }
            call.positional.push(self.starred(Self::test)?);
            return Ok(());
        }
        if let Some(value) = self.after(Kind::DOUBLE_STAR, Self::test)? {
            call.unpacks_mapping = true;
            call.keywords.push(Keyword { arg: None, value });
            return Ok(());
        }
        let value = self.test()?;
        if self.eat(Kind::Equal)? {
            let arg = self.keyword_name(value, start, &mut call.keyword_names);
            call.keywords.push(Keyword { arg, value: self.test()? });
        } else if self.at_comprehension() {
            call.bare_generator.get_or_insert(start);
            let (elt, generators) = self.comprehension_of(value, start)?;
            call.positional.push(ExprKind::GeneratorExp { elt, generators }.at(start));
        } else {
            if call.unpacks_mapping {
                self.ast_error("positional argument follows keyword argument unpacking", start);
            } else if !call.keywords.is_empty() {
                self.ast_error("positional argument follows keyword argument", start);
            }
            call.positional.push(value);
        }
        Ok(())
    }

    /// To stay LL(1), the grammar allows any expression before the `=` of a keyword argument.
    fn keyword_name(&mut self, keyword: Expr, start: Location, earlier: &mut Numbering<Name>) -> Option<Name> {
        match keyword.kind {
            ExprKind::Name { id, .. } => {
                self.forbidden_name(&id, start, true);
                if earlier.len() != earlier.add(&id) {
                    self.ast_error("keyword argument repeated", start);
                }
                return Some(id);
            }
            ExprKind::Lambda { .. } => self.ast_error("lambda cannot contain assignment", start),
            _ => self.ast_error("keyword can't be an expression", start),
        }
        None
    }

    /// The parameters of a function or lambda, and the token that closes them. Only a function's have annotations.
    pub(super) fn parameters(&mut self, close: Kind) -> Result<Box<Arguments>> {
        let start = self.location();
        let annotated = close == Kind::RightParen;
        let (mut args, mut defaults, mut kwonlyargs, mut kw_defaults) = (vec![], vec![], vec![], vec![]);
        let (mut star, mut vararg, mut kwarg) = (None, None, None);
        let bare_star = "named arguments must follow bare *";
        while !self.at(close) && kwarg.is_none() {
            let here = self.location();
            if star.is_none() && self.eat(Kind::STAR)? {
                star = Some(here);
                vararg = if self.at(Kind::Name) { Some(self.parameter(annotated)?) } else { None };
            } else if self.eat(Kind::DOUBLE_STAR)? {
                if star.is_some() && vararg.is_none() && kwonlyargs.is_empty() {
                    self.ast_error(bare_star, here);
                }
                kwarg = Some(self.parameter(annotated)?);
            } else {
                let (mark, parameter) = (self.fault_mark(), self.parameter(annotated)?);
                let default = self.ahead_of(mark, |this| {
                    if star.is_none() && !this.at(Kind::Equal) && !defaults.is_empty() {
                        this.ast_error("non-default argument follows default argument", start);
                    }
                    this.after(Kind::Equal, |this| this.nested(1, Self::test))
                })?;
                if star.is_some() {
                    kwonlyargs.push(parameter);
                    kw_defaults.push(default);
                } else {
                    args.push(parameter);
                    defaults.extend(default);
                }
            }
            if !self.eat(Kind::Comma)? {
                break;
            }
        }
        if let Some(star) = star.filter(|_| vararg.is_none() && kwonlyargs.is_empty()) {
            self.ast_error(bare_star, star);
        }
        self.expect(close)?;
        Ok(Box::new(Arguments { args, vararg, kwonlyargs, kw_defaults, kwarg, defaults }))
    }

    fn parameter(&mut self, annotated: bool) -> Result<Arg> {
        let location = self.location();
        let arg = self.bound_identifier()?;
        let annotation = if annotated { self.after(Kind::Colon, Self::test)?.map(Box::new) } else { None };
        Ok(Arg { arg, annotation, location })
    }
}
