//! Replaces operations on constants with their results (Python/ast_opt.c).

use super::{Host, Operation};
use crate::parser::ast::*;
use crate::parser::constant::Constant;
use crate::parser::error::Result;
use crate::parser::text::count_characters;
use std::mem::replace;

// A result that would be larger than these is computed at run time, so as not to swell the code object.
const MAX_INT_BITS: i128 = 128;
const MAX_COLLECTION_SIZE: i128 = 256;
const MAX_STRING_SIZE: i128 = 4096;
const MAX_TOTAL_ITEMS: i128 = 1024;

pub fn fold(tree: &mut Mod, optimize: i32, host: &mut dyn Host) -> Result<()> {
    let mut folder = Folder { debug: optimize == 0, host, outcome: Ok(()) };
    match tree {
        Mod::Module { body } => folder.astfold_body(body),
        _ => tree.walk(&mut folder),
    }
    folder.outcome
}

struct Folder<'a> {
    debug: bool,
    host: &'a mut dyn Host,
    outcome: Result<()>,
}

impl Visitor for Folder<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        use StmtKind::*;
        if !self.can_descend() {
            return;
        }
        if let FunctionDef { body, .. } | AsyncFunctionDef { body, .. } | ClassDef { body, .. } = &mut stmt.kind {
            let mut detached = std::mem::take(body);
            self.astfold_body(&mut detached);
            stmt.kind.walk(self);
            if let FunctionDef { body, .. } | AsyncFunctionDef { body, .. } | ClassDef { body, .. } = &mut stmt.kind {
                *body = detached;
            }
            return;
        }
        stmt.kind.walk(self);
        if let For { iter, .. } = &mut stmt.kind {
            self.fold_iter(iter);
        }
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        if self.can_descend() {
            expr.kind.walk(self);
            self.astfold_expr(expr);
        }
    }
}

impl Folder<'_> {
    fn can_descend(&mut self) -> bool {
        self.host.check_stack().map_err(|error| self.outcome = Err(error)).is_ok()
    }

    /// Folds a body that may have a docstring. `"a" + "b"` must not become one.
    #[inline(never)]
    fn astfold_body(&mut self, body: &mut Vec<Stmt>) {
        let had_docstring = docstring(body).is_some();
        body.walk(self);
        if !had_docstring
            && docstring(body).is_some()
            && let Stmt { kind: StmtKind::Expr { value }, location } = &mut body[0]
        {
            let string = replace(value, ExprKind::Ellipsis.at(*location));
            value.kind = ExprKind::JoinedStr { values: vec![string] };
        }
    }

    /// Folds a node whose operands have been folded. Out of line, to keep the frames of a deep walk small.
    #[inline(never)]
    fn astfold_expr(&mut self, expr: &mut Expr) {
        use ExprKind::*;
        match &mut expr.kind {
            UnaryOp { op: self::UnaryOp::Not, operand } => {
                if let Compare { ops, .. } = &mut operand.kind
                    && let [op] = &mut ops[..]
                    && let Some(opposite) = negated(*op)
                {
                    *op = opposite;
                    *expr = replace(&mut **operand, Ellipsis.at(expr.location));
                }
            }
            Compare { ops, comparators, .. } => {
                if let (Some(CmpOp::In | CmpOp::NotIn), Some(container)) = (ops.last(), comparators.last_mut()) {
                    self.fold_iter(container);
                }
            }
            ListComp { generators, .. }
            | SetComp { generators, .. }
            | DictComp { generators, .. }
            | GeneratorExp { generators, .. } => {
                generators.iter_mut().for_each(|clause| self.fold_iter(&mut clause.iter))
            }
            _ => {}
        }
        if let Some(value) = self.value_of(&expr.kind) {
            expr.kind = Constant { value };
        }
    }

    fn value_of(&mut self, kind: &ExprKind) -> Option<Constant> {
        match kind {
            ExprKind::UnaryOp { op, operand } => match (op, operand.constant()?) {
                (UnaryOp::Not, value) => Some(Constant::Bool(!value.is_true())),
                (UnaryOp::USub, Constant::Int(value @ 0..)) => Some(Constant::Int(-value)),
                (_, value) => self.host.evaluate(Operation::Unary(*op, &value)),
            },
            ExprKind::BinOp { left, op, right } => {
                let (left, right) = (left.constant()?, right.constant()?);
                is_safe(&left, *op, &right).then(|| self.host.evaluate(Operation::Binary(&left, *op, &right)))?
            }
            ExprKind::Subscript { value, slice: Slice::Index { value: index }, ctx: Context::Load } => {
                self.host.evaluate(Operation::Subscript(&value.constant()?, &index.constant()?))
            }
            ExprKind::Tuple { elts, ctx: Context::Load } => make_const_tuple(elts),
            ExprKind::Name { id, .. } if id == "__debug__" => Some(Constant::Bool(self.debug)),
            _ => None,
        }
    }

    /// A list or set of constants that is only searched or iterated need not be built each time.
    fn fold_iter(&mut self, iterable: &mut Expr) {
        let folded = match &iterable.kind {
            ExprKind::List { elts, .. } => make_const_tuple(elts),
            ExprKind::Set { elts } => {
                match make_const_tuple(elts).and_then(|items| self.host.evaluate(Operation::Distinct(&items))) {
                    Some(Constant::Tuple(items)) => Some(Constant::FrozenSet(items)),
                    _ => None,
                }
            }
            _ => None,
        };
        if let Some(value) = folded {
            iterable.kind = ExprKind::Constant { value };
        }
    }
}

/// The opposite of a comparison, unless a class can define the two separately.
fn negated(comparison: CmpOp) -> Option<CmpOp> {
    match comparison {
        CmpOp::Is => Some(CmpOp::IsNot),
        CmpOp::IsNot => Some(CmpOp::Is),
        CmpOp::In => Some(CmpOp::NotIn),
        CmpOp::NotIn => Some(CmpOp::In),
        _ => None,
    }
}

fn make_const_tuple(elements: &[Expr]) -> Option<Constant> {
    elements.iter().map(Expr::constant).collect::<Option<_>>().map(Constant::Tuple)
}

/// An integer's value, saturated.
fn integer(value: &Constant) -> Option<i128> {
    match value {
        Constant::Bool(value) => Some((*value).into()),
        Constant::Int(value) => Some((*value).into()),
        Constant::LargeInt(bytes) => {
            let sign = i128::from(*bytes.last()? as i8 >> 7);
            let shift_in = |value: i128, &byte: &u8| value.saturating_mul(256).saturating_add(byte.into());
            Some(if bytes.len() > 16 { i128::MAX ^ sign } else { bytes.iter().rev().fold(sign, shift_in) })
        }
        _ => None,
    }
}

/// Whether an operation is cheap, and its result small.
fn is_safe(left: &Constant, operator: Operator, right: &Constant) -> bool {
    let bits = |value: i128| match value {
        i128::MAX | i128::MIN => MAX_INT_BITS + 1,
        _ => i128::from(128 - value.unsigned_abs().leading_zeros()),
    };
    match (integer(left), operator, integer(right)) {
        (_, Operator::MatMult, _) => false,
        (_, Operator::Mod, _) => !matches!(left, Constant::Str(_) | Constant::Bytes(_)),
        (Some(0), _, Some(_)) | (Some(_), _, Some(0)) => true,
        (Some(left), Operator::Mult, Some(right)) => bits(left) + bits(right) <= MAX_INT_BITS,
        (Some(base), Operator::Pow, Some(exponent @ 1..)) => bits(base) <= MAX_INT_BITS / exponent,
        (Some(value), Operator::LShift, Some(shift)) => shift <= MAX_INT_BITS - bits(value),
        (Some(count), Operator::Mult, None) => is_small_repetition(right, count),
        (None, Operator::Mult, Some(count)) => is_small_repetition(left, count),
        _ => true,
    }
}

fn is_small_repetition(sequence: &Constant, count: i128) -> bool {
    let (length, limit) = match sequence {
        Constant::Str(text) => (count_characters(text), MAX_STRING_SIZE),
        Constant::Bytes(bytes) => (bytes.len(), MAX_STRING_SIZE),
        Constant::Tuple(items) => (items.len(), MAX_COLLECTION_SIZE),
        _ => return true,
    };
    length == 0 || (0..=limit / length as i128).contains(&count) && total_items(sequence) * count <= MAX_TOTAL_ITEMS
}

fn total_items(value: &Constant) -> i128 {
    match value {
        Constant::Tuple(items) | Constant::FrozenSet(items) => items.iter().map(|item| 1 + total_items(item)).sum(),
        _ => 0,
    }
}
