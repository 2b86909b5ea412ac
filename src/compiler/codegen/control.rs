//! Branches, loops, `try` and `with` (Python/compile.c).

use super::*;

/// The truth of a test that is known now.
fn expr_constant(test: &Expr) -> Option<bool> {
    test.constant().map(|value| value.is_true())
}

impl<'a> Compiler<'a, '_> {
    /// Jumps if the truth of `test` is `condition`, without building the value of a `not`, `and` or `or`.
    pub(super) fn compiler_jump_if(&mut self, test: &'a Expr, condition: bool, target: Label) -> Result<()> {
        self.host.check_stack()?;
        let conditional_jump = if condition { POP_JUMP_IF_TRUE } else { POP_JUMP_IF_FALSE };
        match &test.kind {
            ExprKind::UnaryOp { op: UnaryOp::Not, operand } => self.compiler_jump_if(operand, !condition, target)?,
            ExprKind::BoolOp { op, values } => {
                let decisive = *op == BoolOp::Or;
                let decided = if decisive == condition { target } else { self.label() };
                let (leading, last) = values.split_at(values.len() - 1);
                leading.iter().try_for_each(|value| self.compiler_jump_if(value, decisive, decided))?;
                self.compiler_jump_if(&last[0], condition, target)?;
                if decided != target {
                    self.place(decided);
                }
            }
            ExprKind::IfExp { test, body, orelse } => {
                self.choose(test, body, orelse, &|this, branch| this.compiler_jump_if(branch, condition, target))?;
            }
            ExprKind::Compare { left, ops, comparators } if ops.len() > 1 => {
                let failed = self.label();
                self.comparisons(left, ops, comparators, POP_JUMP_IF_FALSE, failed)?;
                self.jump(conditional_jump, target);
                let end = self.jump_ahead(JUMP_FORWARD);
                self.place(failed);
                self.emit(POP_TOP);
                if !condition {
                    self.jump(JUMP_FORWARD, target);
                }
                self.place(end);
            }
            _ => {
                self.expr(test)?;
                self.jump(conditional_jump, target);
            }
        }
        Ok(())
    }

    /// Generates one of two branches, by the truth of `test`.
    pub(super) fn choose<Branch: ?Sized>(
        &mut self,
        test: &'a Expr,
        body: &'a Branch,
        orelse: &'a Branch,
        generate: &dyn Fn(&mut Self, &'a Branch) -> Result<()>,
    ) -> Result<()> {
        let otherwise = self.label();
        self.compiler_jump_if(test, false, otherwise)?;
        generate(self, body)?;
        let end = self.jump_ahead(JUMP_FORWARD);
        self.place(otherwise);
        generate(self, orelse)?;
        self.place(end);
        Ok(())
    }

    pub(super) fn compiler_if(&mut self, test: &'a Expr, body: &'a [Stmt], orelse: &'a [Stmt]) -> Result<()> {
        let end = self.label();
        match expr_constant(test) {
            Some(truth) => self.stmts(if truth { body } else { orelse })?,
            None if !orelse.is_empty() => self.choose(test, body, orelse, &Self::stmts)?,
            None => {
                self.compiler_jump_if(test, false, end)?;
                self.stmts(body)?;
            }
        }
        self.place(end);
        Ok(())
    }

    /// What all loops share. `cycle` places the label that it is given, and leaves only when the loop is exhausted.
    fn loop_statement(&mut self, orelse: &'a [Stmt], cycle: impl FnOnce(&mut Self, Label) -> Result<()>) -> Result<()> {
        let (end, top) = (self.jump_ahead(SETUP_LOOP), self.label());
        self.within(FrameBlock::Loop(top), |this| cycle(this, top))?;
        self.emit(POP_BLOCK);
        self.stmts(orelse)?;
        self.place(end);
        Ok(())
    }

    pub(super) fn compiler_while(&mut self, test: &'a Expr, body: &'a [Stmt], orelse: &'a [Stmt]) -> Result<()> {
        let constant = expr_constant(test);
        if constant == Some(false) {
            return self.stmts(orelse);
        }
        self.loop_statement(orelse, |this, top| {
            let exhausted = this.label();
            this.place(top);
            if constant.is_none() {
                this.compiler_jump_if(test, false, exhausted)?;
            }
            this.stmts(body)?;
            this.end_iteration(top, exhausted, false);
            Ok(())
        })
    }

    pub(super) fn compiler_for(
        &mut self,
        target: &'a Expr,
        iter: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
    ) -> Result<()> {
        self.for_statement(target, iter, body, orelse, false)
    }

    pub(super) fn compiler_async_for(
        &mut self,
        target: &'a Expr,
        iter: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
    ) -> Result<()> {
        if self.unit.kind != UnitKind::AsyncFunction {
            return self.error("'async for' outside async function");
        }
        self.for_statement(target, iter, body, orelse, true)
    }

    fn for_statement(
        &mut self,
        target: &'a Expr,
        iter: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
        is_async: bool,
    ) -> Result<()> {
        self.loop_statement(orelse, |this, top| {
            this.expr_then(iter, if is_async { GET_AITER } else { GET_ITER })?;
            this.place(top);
            let exhausted = this.start_iteration(target, is_async)?;
            this.stmts(body)?;
            this.end_iteration(top, exhausted, is_async);
            Ok(())
        })
    }

    /// Assigns the next item of the iterator on the stack. Returns the label that is reached when there is none.
    pub(super) fn start_iteration(&mut self, target: &'a Expr, is_async: bool) -> Result<Label> {
        if !is_async {
            let exhausted = self.jump_ahead(FOR_ITER);
            return self.expr(target).map(|()| exhausted);
        }
        let handler = self.jump_ahead(SETUP_EXCEPT);
        self.within(FrameBlock::Protected, |this| {
            this.delegate(GET_ANEXT);
            this.expr_then(target, POP_BLOCK)
        })?;
        let body = self.jump_ahead(JUMP_FORWARD);
        self.place(handler);
        self.emit(DUP_TOP);
        self.emit_named(LOAD_GLOBAL, &Name::new("StopAsyncIteration"));
        self.emit_with(COMPARE_OP, PyCmp_EXC_MATCH as usize);
        let exhausted = self.jump_ahead(POP_JUMP_IF_TRUE);
        self.emit(END_FINALLY);
        self.place(body);
        Ok(exhausted)
    }

    pub(super) fn end_iteration(&mut self, top: Label, exhausted: Label, is_async: bool) {
        self.jump(JUMP_ABSOLUTE, top);
        self.place(exhausted);
        if is_async {
            // The `StopAsyncIteration`, its handler, and the iterator.
            self.emit_all(&[POP_TOP, POP_TOP, POP_TOP, POP_EXCEPT, POP_TOP]);
        }
    }

    pub(super) fn compiler_break(&mut self) -> Result<()> {
        if !self.unit.frame_blocks.iter().any(|block| matches!(block, FrameBlock::Loop(_))) {
            return self.error("'break' outside loop");
        }
        self.emit(BREAK_LOOP);
        Ok(())
    }

    pub(super) fn compiler_continue(&mut self) -> Result<()> {
        let mut blocks = self.unit.frame_blocks.iter().rev().enumerate();
        match blocks.find(|(_, block)| **block != FrameBlock::Protected) {
            Some((0, &FrameBlock::Loop(top))) => self.jump(JUMP_ABSOLUTE, top),
            Some((_, &FrameBlock::Loop(top))) => self.jump(CONTINUE_LOOP, top),
            Some(_) => return self.error("'continue' not supported inside 'finally' clause"),
            None => return self.error("'continue' not properly in loop"),
        }
        Ok(())
    }

    /// Runs `cleanup` however `body` is left. A `None` on the stack tells it that `body` ended normally.
    fn protected(
        &mut self,
        setup: u8,
        body: impl FnOnce(&mut Self) -> Result<()>,
        cleanup: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let finally = self.jump_ahead(setup);
        self.within(FrameBlock::Protected, body)?;
        self.emit(POP_BLOCK);
        self.load_const(Constant::None);
        self.place(finally);
        self.within(FrameBlock::FinallyClause, cleanup)?;
        self.emit(END_FINALLY);
        Ok(())
    }

    pub(super) fn compiler_try(
        &mut self,
        body: &'a [Stmt],
        handlers: &'a [Handler],
        orelse: &'a [Stmt],
        finalbody: &'a [Stmt],
    ) -> Result<()> {
        let attempt = |this: &mut Self| match handlers {
            [] => this.stmts(body),
            _ => this.compiler_try_except(body, handlers, orelse),
        };
        if finalbody.is_empty() {
            attempt(self)
        } else {
            self.protected(SETUP_FINALLY, attempt, |this| this.stmts(finalbody))
        }
    }

    fn compiler_try_except(&mut self, body: &'a [Stmt], handlers: &'a [Handler], orelse: &'a [Stmt]) -> Result<()> {
        let mut next_handler = self.jump_ahead(SETUP_EXCEPT);
        self.within(FrameBlock::Protected, |this| this.stmts(body))?;
        self.emit(POP_BLOCK);
        let (no_exception, end) = (self.jump_ahead(JUMP_FORWARD), self.label());
        self.place(next_handler);
        for (index, Handler { kind: HandlerKind::ExceptHandler { type_, name, body }, location }) in
            handlers.iter().enumerate()
        {
            if type_.is_none() && index + 1 < handlers.len() {
                return self.error("default 'except:' must be last");
            }
            self.start_statement(*location);
            next_handler = self.label();
            if let Some(class) = type_ {
                self.emit(DUP_TOP);
                self.expr(class)?;
                self.emit_with(COMPARE_OP, PyCmp_EXC_MATCH as usize);
                self.jump(POP_JUMP_IF_FALSE, next_handler);
            }
            self.handler_body(name.as_ref(), body)?;
            self.jump(JUMP_FORWARD, end);
            self.place(next_handler);
        }
        self.emit(END_FINALLY);
        self.place(no_exception);
        self.stmts(orelse)?;
        self.place(end);
        Ok(())
    }

    /// Starts with the traceback, the exception and its class on the stack.
    fn handler_body(&mut self, name: Option<&Name>, body: &'a [Stmt]) -> Result<()> {
        if let Some(name) = name {
            self.emit(POP_TOP);
            self.store(name);
            self.emit(POP_TOP);
            // The name is unbound afterwards, since the exception refers to this frame. It may be unbound already.
            let unbind = |this: &mut Self| {
                this.load_const(Constant::None);
                this.store(name);
                this.compiler_nameop(name, Context::Del);
                Ok(())
            };
            self.protected(SETUP_FINALLY, |this| this.stmts(body), unbind)?;
        } else {
            self.emit_all(&[POP_TOP; 3]);
            self.within(FrameBlock::Protected, |this| this.stmts(body))?;
        }
        self.emit(POP_EXCEPT);
        Ok(())
    }

    /// `with a, b:` is one `with` inside another.
    pub(super) fn compiler_with(&mut self, items: &'a [WithItem], body: &'a [Stmt], is_async: bool) -> Result<()> {
        let [item, inner_items @ ..] = items else { return self.stmts(body) };
        if is_async && self.unit.kind != UnitKind::AsyncFunction {
            return self.error("'async with' outside async function");
        }
        self.expr(&item.context_expr)?;
        if is_async {
            self.emit(BEFORE_ASYNC_WITH);
            self.delegate(GET_AWAITABLE);
        }
        let enter = |this: &mut Self| {
            match &item.optional_vars {
                Some(target) => this.expr(target)?,
                None => this.emit(POP_TOP),
            }
            this.compiler_with(inner_items, body, is_async)
        };
        self.protected(if is_async { SETUP_ASYNC_WITH } else { SETUP_WITH }, enter, |this| {
            this.emit(WITH_CLEANUP_START);
            if is_async {
                this.delegate(GET_AWAITABLE);
            }
            this.emit(WITH_CLEANUP_FINISH);
            Ok(())
        })
    }
}
