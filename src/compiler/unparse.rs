//! Writes an expression back as source, for `from __future__ import annotations` (Python/ast_unparse.c).

use super::Host;
use crate::parser::ast::*;
use crate::parser::constant::Constant;
use crate::parser::error::{Error, Result};
use crate::parser::text::Text;

// How tightly each form binds. One that binds less tightly than its place needs is put in parentheses.
const TUPLE: u8 = 0;
const TEST: u8 = 1;
const OR: u8 = 2;
const AND: u8 = 3;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const EXPR: u8 = 6;
const FACTOR: u8 = EXPR + 6;
const POWER: u8 = FACTOR + 1;
const AWAIT: u8 = POWER + 1;
const ATOM: u8 = AWAIT + 1;

pub fn unparse(expr: &Expr, host: &mut dyn Host) -> Result<Text> {
    let mut writer = Writer { text: Vec::new(), host };
    writer.expr("", expr, TEST)?;
    Ok(Text::new(writer.text))
}

fn binary_operator(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::BitOr => (" | ", EXPR),
        Operator::BitXor => (" ^ ", EXPR + 1),
        Operator::BitAnd => (" & ", EXPR + 2),
        Operator::LShift => (" << ", EXPR + 3),
        Operator::RShift => (" >> ", EXPR + 3),
        Operator::Add => (" + ", EXPR + 4),
        Operator::Sub => (" - ", EXPR + 4),
        Operator::Mult => (" * ", EXPR + 5),
        Operator::MatMult => (" @ ", EXPR + 5),
        Operator::Div => (" / ", EXPR + 5),
        Operator::Mod => (" % ", EXPR + 5),
        Operator::FloorDiv => (" // ", EXPR + 5),
        Operator::Pow => (" ** ", POWER),
    }
}

fn binding(kind: &ExprKind) -> u8 {
    match kind {
        ExprKind::Tuple { elts, .. } if !elts.is_empty() => TUPLE,
        ExprKind::Lambda { .. } | ExprKind::IfExp { .. } => TEST,
        ExprKind::BoolOp { op: BoolOp::Or, .. } => OR,
        ExprKind::BoolOp { op: BoolOp::And, .. } => AND,
        ExprKind::UnaryOp { op: UnaryOp::Not, .. } => NOT,
        ExprKind::Compare { .. } => COMPARISON,
        ExprKind::BinOp { op, .. } => binary_operator(*op).1,
        ExprKind::UnaryOp { .. } => FACTOR,
        ExprKind::Await { .. } => AWAIT,
        _ => ATOM,
    }
}

struct Writer<'a> {
    text: Vec<u8>,
    host: &'a mut dyn Host,
}

impl Writer<'_> {
    fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.text.extend_from_slice(text.as_ref());
        Ok(())
    }

    fn repr(&mut self, value: &Constant) -> Result<()> {
        let text = self.host.repr(value)?;
        self.put(text)
    }

    /// Writes `before`, then an expression in a place that needs a binding of `level`.
    fn expr(&mut self, before: &str, expr: &Expr, level: u8) -> Result<()> {
        self.host.check_stack()?;
        let own = binding(&expr.kind);
        self.put(before)?;
        self.put(if level > own { "(" } else { "" })?;
        self.bare(expr, own)?;
        self.put(if level > own { ")" } else { "" })
    }

    fn optional(&mut self, before: &str, expr: Option<&Expr>) -> Result<()> {
        expr.map_or(Ok(()), |expr| self.expr(before, expr, TEST))
    }

    fn joined(&mut self, separator: &str, items: &[Expr], level: u8) -> Result<()> {
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| self.expr(if index > 0 { separator } else { "" }, item, level))
    }

    fn comma(&mut self, first: &mut bool) -> Result<()> {
        self.put(if std::mem::take(first) { "" } else { ", " })
    }

    fn display(&mut self, open: &str, items: &[Expr], close: &str) -> Result<()> {
        self.put(open)?;
        self.joined(", ", items, TEST)?;
        self.put(close)
    }

    fn bare(&mut self, expr: &Expr, own: u8) -> Result<()> {
        use ExprKind::*;
        match &expr.kind {
            BoolOp { values, .. } => self.joined(if own == OR { " or " } else { " and " }, values, own + 1),
            BinOp { left, op, right } => {
                self.expr("", left, own + u8::from(own == POWER))?;
                self.expr(binary_operator(*op).0, right, own + u8::from(own != POWER))
            }
            UnaryOp { op, operand } => self.expr(["~", "not ", "+", "-"][*op as usize], operand, own),
            Lambda { args, body } => {
                self.put(if args.args.is_empty() { "lambda" } else { "lambda " })?;
                self.parameters(args)?;
                self.expr(": ", body, TEST)
            }
            IfExp { test, body, orelse } => {
                self.expr("", body, TEST + 1)?;
                self.expr(" if ", test, TEST + 1)?;
                self.expr(" else ", orelse, TEST)
            }
            Dict { keys, values } => self.dict(keys, values),
            Set { elts } => self.display("{", elts, "}"),
            List { elts, .. } => self.display("[", elts, "]"),
            Tuple { elts, .. } if elts.is_empty() => self.put("()"),
            Tuple { elts, .. } => self.display("", elts, if elts.len() == 1 { "," } else { "" }),
            GeneratorExp { elt, generators } => self.comprehension("(", elt, None, generators, ")"),
            ListComp { elt, generators } => self.comprehension("[", elt, None, generators, "]"),
            SetComp { elt, generators } => self.comprehension("{", elt, None, generators, "}"),
            DictComp { key, value, generators } => self.comprehension("{", key, Some(value), generators, "}"),
            Await { value } => self.expr("await ", value, ATOM),
            Yield { value: None } => self.put("(yield)"),
            Yield { value: Some(value) } => self.display("(yield ", std::slice::from_ref(value), ")"),
            YieldFrom { value } => self.display("(yield from ", std::slice::from_ref(value), ")"),
            Compare { left, ops, comparators } => {
                let spellings = [" == ", " != ", " < ", " <= ", " > ", " >= ", " is ", " is not ", " in ", " not in "];
                self.expr("", left, own + 1)?;
                ops.iter()
                    .zip(comparators)
                    .try_for_each(|(op, right)| self.expr(spellings[*op as usize], right, own + 1))
            }
            Call { func, args, keywords } => self.call(func, args, keywords),
            JoinedStr { .. } => {
                let body = self.captured(|this| this.fstring_element(expr))?;
                self.put("f")?;
                self.repr(&self::Constant::Str(Text::new(body)))
            }
            FormattedValue { .. } => self.fstring_element(expr),
            Attribute { value, attr, .. } => {
                self.expr("", value, ATOM)?;
                self.put(if matches!(value.kind, Num { .. } | Constant { .. }) { " ." } else { "." })?;
                self.put(&**attr)
            }
            Subscript { value, slice, .. } => {
                self.expr("", value, ATOM)?;
                self.put("[")?;
                self.slice(slice)?;
                self.put("]")
            }
            Starred { value, .. } => self.expr("*", value, EXPR),
            Name { id, .. } => self.put(&**id),
            Ellipsis => self.put("..."),
            Num { .. } | Str { .. } | Bytes { .. } | NameConstant { .. } | Constant { .. } => {
                expr.constant().map_or(Ok(()), |value| self.repr(&value))
            }
        }
    }

    fn dict(&mut self, keys: &[Option<Expr>], values: &[Expr]) -> Result<()> {
        self.put("{")?;
        let mut first = true;
        for (key, value) in keys.iter().zip(values) {
            self.comma(&mut first)?;
            self.optional("", key.as_ref())?;
            if key.is_some() { self.expr(": ", value, TEST)? } else { self.expr("**", value, EXPR)? }
        }
        self.put("}")
    }

    fn comprehension(
        &mut self,
        open: &str,
        element: &Expr,
        value: Option<&Expr>,
        generators: &[Comprehension],
        close: &str,
    ) -> Result<()> {
        self.expr(open, element, TEST)?;
        self.optional(": ", value)?;
        for clause in generators {
            self.expr(if clause.is_async != 0 { " async for " } else { " for " }, &clause.target, TUPLE)?;
            self.expr(" in ", &clause.iter, TEST + 1)?;
            clause.ifs.iter().try_for_each(|test| self.expr(" if ", test, TEST + 1))?;
        }
        self.put(close)
    }

    fn call(&mut self, function: &Expr, args: &[Expr], keywords: &[Keyword]) -> Result<()> {
        self.expr("", function, ATOM)?;
        if let ([only @ Expr { kind: ExprKind::GeneratorExp { .. }, .. }], []) = (args, keywords) {
            return self.expr("", only, TEST);
        }
        self.display("(", args, "")?;
        let mut first = args.is_empty();
        for Keyword { arg, value } in keywords {
            self.comma(&mut first)?;
            self.put(arg.as_deref().unwrap_or_default())?;
            self.expr(if arg.is_some() { "=" } else { "**" }, value, TEST)?;
        }
        self.put(")")
    }

    fn parameters(&mut self, args: &Arguments) -> Result<()> {
        let mut first = true;
        let mut write = |stars: &str, parameter: Option<&Arg>, default: Option<&Expr>| {
            self.comma(&mut first)?;
            self.put(stars)?;
            self.put(parameter.map_or(&[][..], |parameter| &parameter.arg))?;
            self.optional(": ", parameter.and_then(|parameter| parameter.annotation.as_deref()))?;
            self.optional("=", default)
        };
        let required = args.args.len() - args.defaults.len();
        for (index, parameter) in args.args.iter().enumerate() {
            write("", Some(parameter), index.checked_sub(required).map(|index| &args.defaults[index]))?;
        }
        if args.vararg.is_some() || !args.kwonlyargs.is_empty() {
            write("*", args.vararg.as_ref(), None)?;
        }
        for (parameter, default) in args.kwonlyargs.iter().zip(&args.kw_defaults) {
            write("", Some(parameter), default.as_ref())?;
        }
        args.kwarg.iter().try_for_each(|parameter| write("**", Some(parameter), None))
    }

    fn slice(&mut self, slice: &Slice) -> Result<()> {
        match slice {
            Slice::Index { value } => {
                let unpacks = matches!(&value.kind, ExprKind::Tuple { elts, .. } if elts.iter().any(Expr::is_starred));
                self.expr("", value, if unpacks { TEST } else { TUPLE })
            }
            Slice::Slice { lower, upper, step } => {
                self.optional("", lower.as_deref())?;
                self.put(":")?;
                self.optional("", upper.as_deref())?;
                self.optional(":", step.as_deref())
            }
            Slice::ExtSlice { dims } => {
                let mut first = true;
                dims.iter().try_for_each(|dim| self.comma(&mut first).and_then(|()| self.slice(dim)))?;
                self.put(if dims.len() == 1 { "," } else { "" })
            }
        }
    }

    /// What `write` writes, kept out of the result.
    fn captured(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<u8>> {
        let start = self.text.len();
        write(self)?;
        Ok(self.text.split_off(start))
    }

    fn fstring_element(&mut self, element: &Expr) -> Result<()> {
        match &element.kind {
            ExprKind::JoinedStr { values } => values.iter().try_for_each(|value| self.fstring_element(value)),
            ExprKind::FormattedValue { value, conversion, format_spec } => {
                let source = self.captured(|this| this.expr("", value, TEST + 1))?;
                self.put(if source.starts_with(b"{") { "{ " } else { "{" })?;
                self.put(source)?;
                if let Some(letter @ 1..) = *conversion {
                    self.put([b'!', letter as u8])?;
                }
                if let Some(spec) = format_spec {
                    self.put(":")?;
                    self.fstring_element(spec)?;
                }
                self.put("}")
            }
            _ => {
                let value = element.constant();
                let text = value.as_ref().and_then(Constant::as_text);
                for &byte in text.ok_or(Error::Impossible("unknown expression kind inside f-string"))? {
                    self.text.extend(std::iter::repeat_n(byte, if b"{}".contains(&byte) { 2 } else { 1 }));
                }
                Ok(())
            }
        }
    }
}
