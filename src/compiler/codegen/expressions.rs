//! Operators, names, subscripts and the other expressions (Python/compile.c).

use super::*;

/// The plain and the in-place opcode of an operator.
pub(super) fn operator_opcodes(operator: Operator) -> (u8, u8) {
    match operator {
        Operator::Add => (BINARY_ADD, INPLACE_ADD),
        Operator::Sub => (BINARY_SUBTRACT, INPLACE_SUBTRACT),
        Operator::Mult => (BINARY_MULTIPLY, INPLACE_MULTIPLY),
        Operator::MatMult => (BINARY_MATRIX_MULTIPLY, INPLACE_MATRIX_MULTIPLY),
        Operator::Div => (BINARY_TRUE_DIVIDE, INPLACE_TRUE_DIVIDE),
        Operator::Mod => (BINARY_MODULO, INPLACE_MODULO),
        Operator::Pow => (BINARY_POWER, INPLACE_POWER),
        Operator::LShift => (BINARY_LSHIFT, INPLACE_LSHIFT),
        Operator::RShift => (BINARY_RSHIFT, INPLACE_RSHIFT),
        Operator::BitOr => (BINARY_OR, INPLACE_OR),
        Operator::BitXor => (BINARY_XOR, INPLACE_XOR),
        Operator::BitAnd => (BINARY_AND, INPLACE_AND),
        Operator::FloorDiv => (BINARY_FLOOR_DIVIDE, INPLACE_FLOOR_DIVIDE),
    }
}

fn unaryop(operator: UnaryOp) -> u8 {
    match operator {
        UnaryOp::Invert => UNARY_INVERT,
        UnaryOp::Not => UNARY_NOT,
        UnaryOp::UAdd => UNARY_POSITIVE,
        UnaryOp::USub => UNARY_NEGATIVE,
    }
}

fn cmpop(operator: CmpOp) -> usize {
    match operator {
        CmpOp::Lt => Py_LT as usize,
        CmpOp::LtE => Py_LE as usize,
        CmpOp::Eq => Py_EQ as usize,
        CmpOp::NotEq => Py_NE as usize,
        CmpOp::Gt => Py_GT as usize,
        CmpOp::GtE => Py_GE as usize,
        CmpOp::In => PyCmp_IN as usize,
        CmpOp::NotIn => PyCmp_NOT_IN as usize,
        CmpOp::Is => PyCmp_IS as usize,
        CmpOp::IsNot => PyCmp_IS_NOT as usize,
    }
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(expr))
    }

    pub(super) fn expr_then(&mut self, expr: &'a Expr, opcode: u8) -> Result<()> {
        self.expr(expr).map(|()| self.emit(opcode))
    }

    pub(super) fn expr_or_none(&mut self, expr: Option<&'a Expr>) -> Result<()> {
        match expr {
            Some(expr) => self.expr(expr)?,
            None => self.load_const(Constant::None),
        }
        Ok(())
    }

    /// Pushes the value of an expression. For a target, pops a value into it or deletes it (`compiler_visit_expr`).
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Result<()> {
        use ExprKind::*;
        self.host.check_stack()?;
        self.start_expression(expr.location);
        match &expr.kind {
            Name { id, ctx } => self.compiler_nameop(id, *ctx),
            Num { .. } | Str { .. } | Bytes { .. } | NameConstant { .. } | Ellipsis | Constant { .. } => {
                expr.constant().into_iter().for_each(|value| self.load_const(value));
            }
            Attribute { value, attr, ctx } => {
                self.expr(value)?;
                self.emit_named(by_context(*ctx, LOAD_ATTR, STORE_ATTR, DELETE_ATTR), attr);
            }
            Subscript { value, slice, ctx } => {
                self.expr(value)?;
                self.compiler_visit_slice(slice)?;
                self.emit(by_context(*ctx, BINARY_SUBSCR, STORE_SUBSCR, DELETE_SUBSCR));
            }
            Call { func, args, keywords } => self.compiler_call(func, args, keywords)?,
            BinOp { left, op, right } => {
                self.expr(left)?;
                self.expr_then(right, operator_opcodes(*op).0)?;
            }
            UnaryOp { op, operand } => self.expr_then(operand, unaryop(*op))?,
            BoolOp { op, values } => self.compiler_boolop(*op, values)?,
            Compare { left, ops, comparators } => self.compiler_compare(left, ops, comparators)?,
            IfExp { test, body, orelse } => self.choose(test, &**body, orelse, &Self::expr)?,
            Lambda { args, body } => self.compiler_lambda(expr, args, body)?,
            ListComp { elt, generators } | SetComp { elt, generators } | GeneratorExp { elt, generators } => {
                self.compiler_comprehension(expr, generators, &[elt])?;
            }
            DictComp { key, value, generators } => self.compiler_comprehension(expr, generators, &[value, key])?,
            Dict { keys, values } => self.compiler_dict(keys, values)?,
            Set { elts } => self.starunpack_helper(elts, BUILD_SET, BUILD_SET, BUILD_SET_UNPACK)?,
            List { elts, ctx: Context::Load } => {
                self.starunpack_helper(elts, BUILD_LIST, BUILD_TUPLE, BUILD_LIST_UNPACK)?
            }
            Tuple { elts, ctx: Context::Load } => {
                self.starunpack_helper(elts, BUILD_TUPLE, BUILD_TUPLE, BUILD_TUPLE_UNPACK)?
            }
            List { elts, ctx: Context::Store } | Tuple { elts, ctx: Context::Store } => self.assignment_helper(elts)?,
            List { elts, .. } | Tuple { elts, .. } => self.exprs(elts)?,
            Starred { ctx: Context::Store, .. } => {
                self.error("starred assignment target must be in a list or tuple")?
            }
            Starred { .. } => self.error("can't use starred expression here")?,
            Yield { .. } | YieldFrom { .. } if self.unit.block.kind != BlockKind::Function => {
                self.error("'yield' outside function")?;
            }
            Yield { value } => {
                self.expr_or_none(value.as_deref())?;
                self.emit(YIELD_VALUE);
            }
            YieldFrom { .. } if self.unit.kind == UnitKind::AsyncFunction => {
                self.error("'yield from' inside async function")?
            }
            YieldFrom { value } => {
                self.expr(value)?;
                self.delegate(GET_YIELD_FROM_ITER);
            }
            Await { value } => self.compiler_await(value)?,
            JoinedStr { values } => {
                self.exprs(values)?;
                if values.len() != 1 {
                    self.emit_with(BUILD_STRING, values.len());
                }
            }
            FormattedValue { value, conversion, format_spec } => {
                self.compiler_formatted_value(value, conversion.unwrap_or(0), format_spec.as_deref())?;
            }
        }
        Ok(())
    }

    fn compiler_await(&mut self, value: &'a Expr) -> Result<()> {
        match self.unit.kind {
            UnitKind::Module | UnitKind::Class => self.error("'await' outside function"),
            UnitKind::Function | UnitKind::Lambda => self.error("'await' outside async function"),
            UnitKind::AsyncFunction | UnitKind::Comprehension => {
                self.expr(value).map(|()| self.delegate(GET_AWAITABLE))
            }
        }
    }

    fn compiler_boolop(&mut self, operator: BoolOp, values: &'a [Expr]) -> Result<()> {
        let end = self.label();
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                self.jump(if operator == BoolOp::And { JUMP_IF_FALSE_OR_POP } else { JUMP_IF_TRUE_OR_POP }, end);
            }
            self.expr(value)?;
        }
        self.place(end);
        Ok(())
    }

    /// A chain such as `a < b < c`. A link that fails before the last leaves by `jump`, with its right operand kept.
    pub(super) fn comparisons(
        &mut self,
        left: &'a Expr,
        operators: &[CmpOp],
        operands: &'a [Expr],
        jump: u8,
        failed: Label,
    ) -> Result<()> {
        self.expr(left)?;
        for (index, (&operator, operand)) in operators.iter().zip(operands).enumerate() {
            let more = index + 1 < operators.len();
            self.expr(operand)?;
            if more {
                self.emit_all(&[DUP_TOP, ROT_THREE]);
            }
            self.emit_with(COMPARE_OP, cmpop(operator));
            if more {
                self.jump(jump, failed);
            }
        }
        Ok(())
    }

    fn compiler_compare(&mut self, left: &'a Expr, operators: &[CmpOp], operands: &'a [Expr]) -> Result<()> {
        let failed = self.label();
        self.comparisons(left, operators, operands, JUMP_IF_FALSE_OR_POP, failed)?;
        if operators.len() > 1 {
            let end = self.jump_ahead(JUMP_FORWARD);
            self.place(failed);
            self.emit_all(&[ROT_TWO, POP_TOP]);
            self.place(end);
        }
        Ok(())
    }

    pub(super) fn compiler_visit_slice(&mut self, slice: &'a Slice) -> Result<()> {
        match slice {
            Slice::Index { value } => self.expr(value)?,
            Slice::Slice { lower, upper, step } => {
                self.expr_or_none(lower.as_deref())?;
                self.expr_or_none(upper.as_deref())?;
                self.exprs(step.as_deref())?;
                self.emit_with(BUILD_SLICE, 2 + usize::from(step.is_some()));
            }
            Slice::ExtSlice { dims } => {
                if dims.iter().any(|dim| matches!(dim, Slice::ExtSlice { .. })) {
                    return Err(Error::Impossible("extended slice invalid in nested slice"));
                }
                dims.iter().try_for_each(|dim| self.compiler_visit_slice(dim))?;
                self.emit_with(BUILD_TUPLE, dims.len());
            }
        }
        Ok(())
    }

    fn compiler_formatted_value(&mut self, value: &'a Expr, conversion: i32, spec: Option<&'a Expr>) -> Result<()> {
        self.expr(value)?;
        let conversion = match u8::try_from(conversion) {
            Ok(b's') => FVC_STR,
            Ok(b'r') => FVC_REPR,
            Ok(b'a') => FVC_ASCII,
            _ if conversion == -1 => FVC_NONE,
            _ => return Err(Error::Impossible("Unrecognized conversion character")),
        };
        self.exprs(spec)?;
        self.emit_with(FORMAT_VALUE, (conversion | spec.map_or(0, |_| FVS_HAVE_SPEC)) as usize);
        Ok(())
    }
}
