//! Bodies, assignments, imports and the other simple statements (Python/compile.c).

use super::expressions::operator_opcodes;
use super::*;
use crate::compiler::future::LATE_FUTURE;
use crate::compiler::symtable::first_component;

/// Whether a module or class body has a variable annotation.
fn find_ann(mut body: &[Stmt]) -> bool {
    use StmtKind::*;
    // A long `elif` chain is followed in a loop.
    while let [Stmt { kind: If { body: then, orelse, .. }, .. }] = body {
        if find_ann(then) {
            return true;
        }
        body = orelse;
    }
    body.iter().any(|statement| match &statement.kind {
        AnnAssign { .. } => true,
        For { body, orelse, .. }
        | AsyncFor { body, orelse, .. }
        | While { body, orelse, .. }
        | If { body, orelse, .. } => find_ann(body) || find_ann(orelse),
        With { body, .. } | AsyncWith { body, .. } => find_ann(body),
        Try { body, handlers, orelse, finalbody } => {
            let in_handler = |Handler { kind: HandlerKind::ExceptHandler { body, .. }, .. }: &Handler| find_ann(body);
            find_ann(body) || handlers.iter().any(in_handler) || find_ann(orelse) || find_ann(finalbody)
        }
        _ => false,
    })
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn set_up_annotations(&mut self, body: &[Stmt]) {
        if find_ann(body) {
            self.emit(SETUP_ANNOTATIONS);
        }
    }

    /// The body of a module or class.
    pub(super) fn compiler_body(&mut self, body: &'a [Stmt]) -> Result<()> {
        if let (UnitKind::Module, Some(first)) = (self.unit.kind, body.first()) {
            self.unit.location.line = first.location.line;
        }
        self.set_up_annotations(body);
        let Some(doc) = docstring(body).filter(|_| self.options.optimize < 2) else { return self.stmts(body) };
        self.expr(doc)?;
        self.store(&Name::new("__doc__"));
        self.stmts(&body[1..])
    }

    pub(super) fn stmts(&mut self, statements: &'a [Stmt]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.compiler_visit_stmt(statement))
    }

    fn compiler_visit_stmt(&mut self, stmt: &'a Stmt) -> Result<()> {
        use StmtKind::*;
        self.host.check_stack()?;
        self.start_statement(stmt.location);
        match &stmt.kind {
            FunctionDef { name, args, body, decorator_list, returns }
            | AsyncFunctionDef { name, args, body, decorator_list, returns } => {
                self.decorated(name, decorator_list, |this| {
                    this.compiler_function(stmt, name, args, returns.as_deref(), body)
                })
            }
            ClassDef { name, bases, keywords, body, decorator_list } => {
                self.decorated(name, decorator_list, |this| this.compiler_class(stmt, name, bases, keywords, body))
            }
            Return { value } => self.compiler_return(value.as_ref()),
            Delete { targets } => self.exprs(targets),
            Assign { targets, value } => {
                self.expr(value)?;
                for (index, target) in targets.iter().enumerate() {
                    if index + 1 < targets.len() {
                        self.emit(DUP_TOP);
                    }
                    self.expr(target)?;
                }
                Ok(())
            }
            AugAssign { target, op, value } => self.compiler_augassign(target, *op, value),
            AnnAssign { target, annotation, value, simple } => {
                self.compiler_annassign(target, annotation, value.as_ref(), *simple != 0)
            }
            For { target, iter, body, orelse } => self.compiler_for(target, iter, body, orelse),
            AsyncFor { target, iter, body, orelse } => self.compiler_async_for(target, iter, body, orelse),
            While { test, body, orelse } => self.compiler_while(test, body, orelse),
            If { test, body, orelse } => self.compiler_if(test, body, orelse),
            With { items, body } => self.compiler_with(items, body, false),
            AsyncWith { items, body } => self.compiler_with(items, body, true),
            Raise { exc, cause } => {
                self.exprs(exc.iter().chain(cause.as_deref()))?;
                self.emit_with(RAISE_VARARGS, usize::from(exc.is_some()) + usize::from(cause.is_some()));
                Ok(())
            }
            Try { body, handlers, orelse, finalbody } => self.compiler_try(body, handlers, orelse, finalbody),
            Assert { test, msg } => self.compiler_assert(test, msg.as_deref()),
            Import { names } => {
                names.iter().for_each(|alias| self.compiler_import(alias));
                Ok(())
            }
            ImportFrom { module, names, level } => {
                self.compiler_from_import(module.as_ref(), names, level.unwrap_or(0))
            }
            Expr { value } if self.interactive && self.unit.kind == UnitKind::Module => {
                self.expr_then(value, PRINT_EXPR)
            }
            Expr { value } if value.constant().is_some() => Ok(()),
            Expr { value } => self.expr_then(value, POP_TOP),
            Break => self.compiler_break(),
            Continue => self.compiler_continue(),
            Global { .. } | Nonlocal { .. } | Pass => Ok(()),
        }
    }

    fn compiler_return(&mut self, value: Option<&'a Expr>) -> Result<()> {
        let block = self.unit.block;
        if block.kind != BlockKind::Function {
            return self.error("'return' outside function");
        }
        if value.is_some() && block.coroutine && block.generator {
            return self.error("'return' with value in async generator");
        }
        self.expr_or_none(value)?;
        self.emit(RETURN_VALUE);
        Ok(())
    }

    /// The parts of the target are evaluated once, and stay on the stack for the store.
    fn compiler_augassign(&mut self, target: &'a Expr, operator: Operator, value: &'a Expr) -> Result<()> {
        let (_, in_place) = operator_opcodes(operator);
        match &target.kind {
            ExprKind::Name { id, .. } => {
                self.compiler_nameop(id, Context::Load);
                self.expr_then(value, in_place)?;
                self.store(id);
            }
            ExprKind::Attribute { value: owner, attr, .. } => {
                self.start_expression(target.location);
                self.expr_then(owner, DUP_TOP)?;
                self.emit_named(LOAD_ATTR, attr);
                self.expr_then(value, in_place)?;
                self.emit(ROT_TWO);
                self.emit_named(STORE_ATTR, attr);
            }
            ExprKind::Subscript { value: container, slice, .. } => {
                self.start_expression(target.location);
                self.expr(container)?;
                self.compiler_visit_slice(slice)?;
                self.emit_all(&[DUP_TOP_TWO, BINARY_SUBSCR]);
                self.expr_then(value, in_place)?;
                self.emit_all(&[ROT_THREE, STORE_SUBSCR]);
            }
            _ => return Err(Error::Impossible("invalid node type for augmented assignment")),
        }
        Ok(())
    }

    fn compiler_annassign(
        &mut self,
        target: &'a Expr,
        annotation: &'a Expr,
        value: Option<&'a Expr>,
        simple: bool,
    ) -> Result<()> {
        // A function never evaluates the annotations of its variables.
        let evaluated = self.unit.block.kind != BlockKind::Function;
        if let Some(value) = value {
            self.exprs([value, target])?;
        }
        match &target.kind {
            ExprKind::Name { id, .. } if simple && evaluated => {
                self.annotation(annotation)?;
                self.emit_named(LOAD_NAME, &Name::new("__annotations__"));
                self.load_const(Constant::Identifier(self.mangled(id)));
                self.emit(STORE_SUBSCR);
            }
            ExprKind::Attribute { value: owner, .. } if value.is_none() => self.expr_then(owner, POP_TOP)?,
            ExprKind::Subscript { value: container, slice, .. } if value.is_none() => {
                self.expr_then(container, POP_TOP)?;
                self.check_ann_slice(slice)?;
            }
            ExprKind::Name { .. } | ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => {}
            _ => return Err(Error::Impossible("invalid node type for annotated assignment")),
        }
        if !simple && evaluated { self.expr_then(annotation, POP_TOP) } else { Ok(()) }
    }

    /// Evaluates the parts of a subscript, and drops them.
    fn check_ann_slice(&mut self, slice: &'a Slice) -> Result<()> {
        match slice {
            Slice::Index { value } => self.expr_then(value, POP_TOP),
            Slice::Slice { lower, upper, step } => {
                [lower, upper, step].into_iter().flatten().try_for_each(|bound| self.expr_then(bound, POP_TOP))
            }
            Slice::ExtSlice { dims } => dims.iter().try_for_each(|dim| self.check_ann_slice(dim)),
        }
    }

    fn compiler_assert(&mut self, test: &'a Expr, message: Option<&'a Expr>) -> Result<()> {
        if self.options.optimize != 0 {
            return Ok(());
        }
        if matches!(&test.kind, ExprKind::Tuple { elts, .. } if !elts.is_empty()) {
            self.host
                .warn_of_syntax("assertion is always true, perhaps remove parentheses?", self.unit.location.line)?;
        }
        let end = self.label();
        self.compiler_jump_if(test, true, end)?;
        self.emit_named(LOAD_GLOBAL, &Name::new("AssertionError"));
        if let Some(message) = message {
            self.expr(message)?;
            self.emit_with(CALL_FUNCTION, 1);
        }
        self.emit_with(RAISE_VARARGS, 1);
        self.place(end);
        Ok(())
    }

    fn compiler_import(&mut self, alias: &Alias) {
        self.load_const(Constant::Int(0));
        self.load_const(Constant::None);
        self.emit_named(IMPORT_NAME, &alias.name);
        let Some(asname) = &alias.asname else { return self.store(&first_component(&alias.name)) };
        // The import gives the top package, from which `import a.b.c as d` walks down.
        let mut submodules = 0;
        for component in alias.name.split(|&byte| byte == b'.').skip(1) {
            if submodules > 0 {
                self.emit_all(&[ROT_TWO, POP_TOP]);
            }
            let index = self.unit.names.add(&Name::new(component));
            self.emit_with(IMPORT_FROM, index);
            submodules += 1;
        }
        self.store(asname);
        if submodules > 0 {
            self.emit(POP_TOP);
        }
    }

    fn compiler_from_import(&mut self, module: Option<&Name>, names: &[Alias], level: i32) -> Result<()> {
        if module.is_some_and(|module| module == "__future__") && self.unit.location.line > self.future.last_line {
            return self.error(LATE_FUTURE);
        }
        self.load_const(Constant::Int(level.into()));
        self.load_names(names.iter().map(|alias| alias.name.clone()));
        self.emit_named(IMPORT_NAME, module.unwrap_or(&Name::new("")));
        if names[0].name.starts_with(b"*") {
            self.emit(IMPORT_STAR);
            return Ok(());
        }
        for Alias { name, asname } in names {
            self.emit_named(IMPORT_FROM, name);
            self.store(asname.as_ref().unwrap_or(name));
        }
        self.emit(POP_TOP);
        Ok(())
    }
}
