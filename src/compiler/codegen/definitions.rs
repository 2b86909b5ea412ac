//! Everything that has a code object of its own: functions, lambdas, classes and comprehensions (Python/compile.c).

use super::*;
use crate::compiler::unparse::unparse;
use crate::parser::text::Text;

// The argument of `MAKE_FUNCTION` says which of these are on the stack.
const HAS_DEFAULTS: usize = 1;
const HAS_KEYWORD_DEFAULTS: usize = 2;
const HAS_ANNOTATIONS: usize = 4;
const HAS_CLOSURE: usize = 8;

/// The code of a nested block, with its qualified name.
type Nested = (Rc<Code<FlowGraph>>, Constant);

impl<'a> Compiler<'a, '_> {
    /// Generates the code object of the block that `node` opens.
    fn nested_unit<Node>(
        &mut self,
        node: &Node,
        kind: UnitKind,
        name: Name,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Nested> {
        let outer = self.compiler_enter_scope(self.symbols.block_of(node), kind, name);
        body(self)?;
        Ok(self.compiler_exit_scope(outer))
    }

    /// Returns the unit that was current.
    fn compiler_enter_scope(&mut self, block: &'a Block, kind: UnitKind, name: Name) -> Box<Unit<'a>> {
        let outer = &self.unit;
        let declared_global = kind != UnitKind::Lambda
            && outer.block.lookup(&self.mangled(&name)).is_some_and(|symbol| symbol.scope == Scope::GlobalExplicit);
        let mut unit = Unit::new(block, kind, name, block.location.line);
        if outer.kind != UnitKind::Module && !declared_global {
            let separator: &[u8] =
                if matches!(outer.kind, UnitKind::Class | UnitKind::Comprehension) { b"." } else { b".<locals>." };
            let prefix = outer.qualname.as_text().unwrap_or_default();
            unit.qualname = Constant::Str(Text::new([prefix, separator, &unit.name].concat()));
        }
        unit.class = if kind == UnitKind::Class { Some(unit.name.clone()) } else { outer.class.clone() };
        std::mem::replace(&mut self.unit, unit)
    }

    fn compiler_exit_scope(&mut self, outer: Box<Unit<'a>>) -> Nested {
        self.return_none_at_end();
        let unit = std::mem::replace(&mut self.unit, outer);
        let qualname = unit.qualname.clone();
        (Rc::new(unit.into_code(self.options.features)), qualname)
    }

    fn compiler_make_closure(&mut self, (code, qualname): Nested, mut parts: usize) {
        for name in &code.freevars {
            let unit = &mut *self.unit;
            let index = unit.cellvars.find(name).unwrap_or_else(|| unit.cellvars.len() + unit.freevars.add(name));
            self.emit_with(LOAD_CLOSURE, index);
        }
        if !code.freevars.is_empty() {
            self.emit_with(BUILD_TUPLE, code.freevars.len());
            parts |= HAS_CLOSURE;
        }
        let index = self.unit.consts.add(&Const::Code(code));
        self.emit_with(LOAD_CONST, index);
        self.load_const(qualname);
        self.emit_with(MAKE_FUNCTION, parts);
    }

    /// Evaluates the decorators, then `define`, applies the former to the latter, and binds the result.
    #[inline(never)]
    pub(super) fn decorated(
        &mut self,
        name: &Name,
        decorators: &'a [Expr],
        define: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.exprs(decorators)?;
        define(self)?;
        decorators.iter().for_each(|_| self.emit_with(CALL_FUNCTION, 1));
        self.store(name);
        Ok(())
    }

    /// Makes a dict of the values on the stack, if there are any, and then returns `part`.
    fn keyed_part(&mut self, keys: Vec<Name>, part: usize) -> usize {
        let count = keys.len();
        if count == 0 {
            return 0;
        }
        self.load_names(keys);
        self.emit_with(BUILD_CONST_KEY_MAP, count);
        part
    }

    fn compiler_default_arguments(&mut self, args: &'a Arguments) -> Result<usize> {
        let mut parts = 0;
        if !args.defaults.is_empty() {
            self.exprs(&args.defaults)?;
            self.emit_with(BUILD_TUPLE, args.defaults.len());
            parts = HAS_DEFAULTS;
        }
        let mut keys = Vec::new();
        for (parameter, default) in args.kwonlyargs.iter().zip(&args.kw_defaults) {
            if let Some(default) = default {
                self.expr(default)?;
                keys.push(self.mangled(&parameter.arg));
            }
        }
        Ok(parts | self.keyed_part(keys, HAS_KEYWORD_DEFAULTS))
    }

    pub(super) fn annotation(&mut self, annotation: &'a Expr) -> Result<()> {
        if !self.options.features.contains(CodeFlags::FUTURE_ANNOTATIONS) {
            return self.expr(annotation);
        }
        let source = unparse(annotation, self.host)?;
        self.load_const(Constant::Str(source));
        Ok(())
    }

    fn compiler_visit_annotations(&mut self, args: &'a Arguments, returns: Option<&'a Expr>) -> Result<usize> {
        let mut keys = Vec::new();
        for parameter in args.in_order() {
            if let Some(annotation) = &parameter.annotation {
                self.annotation(annotation)?;
                keys.push(self.mangled(&parameter.arg));
            }
        }
        if let Some(annotation) = returns {
            self.annotation(annotation)?;
            keys.push(Name::new("return"));
        }
        Ok(self.keyed_part(keys, HAS_ANNOTATIONS))
    }

    /// The first constant of a function is its docstring.
    fn start_function(&mut self, signature: &'a Arguments, doc: Option<Constant>) {
        self.unit.signature = Some(signature);
        self.unit.consts.add(&Const::Value(doc.unwrap_or(Constant::None)));
    }

    pub(super) fn compiler_function(
        &mut self,
        stmt: &Stmt,
        name: &Name,
        args: &'a Arguments,
        returns: Option<&'a Expr>,
        body: &'a [Stmt],
    ) -> Result<()> {
        let parts = self.compiler_default_arguments(args)? | self.compiler_visit_annotations(args, returns)?;
        let is_async = matches!(stmt.kind, StmtKind::AsyncFunctionDef { .. });
        let kind = if is_async { UnitKind::AsyncFunction } else { UnitKind::Function };
        let function = self.nested_unit(stmt, kind, name.clone(), |this| {
            this.start_function(args, docstring(body).filter(|_| this.options.optimize < 2).and_then(Expr::constant));
            this.stmts(body)
        })?;
        self.compiler_make_closure(function, parts);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn compiler_lambda(&mut self, expr: &Expr, args: &'a Arguments, body: &'a Expr) -> Result<()> {
        let parts = self.compiler_default_arguments(args)?;
        let function = self.nested_unit(expr, UnitKind::Lambda, Name::new("<lambda>"), |this| {
            this.start_function(args, None);
            this.expr_then(body, RETURN_VALUE)
        })?;
        self.compiler_make_closure(function, parts);
        Ok(())
    }

    /// The body becomes a function, which `__build_class__` runs in the namespace of the class.
    pub(super) fn compiler_class(
        &mut self,
        stmt: &Stmt,
        name: &Name,
        bases: &'a [Expr],
        keywords: &'a [Keyword],
        body: &'a [Stmt],
    ) -> Result<()> {
        let (code, _) = self.nested_unit(stmt, UnitKind::Class, name.clone(), |this| {
            this.compiler_nameop(&Name::new("__name__"), Context::Load);
            this.store(&Name::new("__module__"));
            this.load_const(this.unit.qualname.clone());
            this.store(&Name::new("__qualname__"));
            this.compiler_body(body)?;
            if this.unit.block.needs_class_closure {
                this.emit_all(&[LOAD_CLOSURE, DUP_TOP]);
                this.store(&Name::new("__classcell__"));
                this.emit(RETURN_VALUE);
            }
            Ok(())
        })?;
        self.emit(LOAD_BUILD_CLASS);
        self.compiler_make_closure((code, Constant::Identifier(name.clone())), 0);
        self.load_const(Constant::Identifier(name.clone()));
        self.compiler_call_helper(2, bases, keywords)
    }

    /// `elements` are evaluated for each item: a dict's value, then its key.
    #[inline(never)]
    pub(super) fn compiler_comprehension(
        &mut self,
        expr: &Expr,
        generators: &'a [Comprehension],
        elements: &[&'a Expr],
    ) -> Result<()> {
        let (name, container) = match expr.kind {
            ExprKind::ListComp { .. } => ("<listcomp>", Some((BUILD_LIST, LIST_APPEND))),
            ExprKind::SetComp { .. } => ("<setcomp>", Some((BUILD_SET, SET_ADD))),
            ExprKind::DictComp { .. } => ("<dictcomp>", Some((BUILD_MAP, MAP_ADD))),
            _ => ("<genexpr>", None),
        };
        let awaited = container.is_some() && self.symbols.block_of(expr).coroutine;
        if awaited && !self.unit.block.coroutine {
            self.unit.location = Location { line: expr.location.line, column: 0 };
            return self.error("asynchronous comprehension outside of an asynchronous function");
        }
        let function = self.nested_unit(expr, UnitKind::Comprehension, Name::new(name), |this| {
            let Some((build, add)) = container else {
                return this.comprehension_loops(generators, elements, |this| this.emit_all(&[YIELD_VALUE, POP_TOP]));
            };
            this.emit(build);
            this.comprehension_loops(generators, elements, |this| this.emit_with(add, generators.len() + 1))?;
            this.emit(RETURN_VALUE);
            Ok(())
        })?;
        self.compiler_make_closure(function, 0);
        self.iterator_of(&generators[0])?;
        self.emit_with(CALL_FUNCTION, 1);
        if awaited {
            self.delegate(GET_AWAITABLE);
        }
        Ok(())
    }

    fn iterator_of(&mut self, clause: &'a Comprehension) -> Result<()> {
        self.expr_then(&clause.iter, if clause.is_async != 0 { GET_AITER } else { GET_ITER })
    }

    fn comprehension_loops(
        &mut self,
        generators: &'a [Comprehension],
        elements: &[&'a Expr],
        deliver: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let mut open_loops = Vec::new();
        for clause in generators {
            if open_loops.is_empty() {
                self.emit_with(LOAD_FAST, 0);
            } else {
                self.iterator_of(clause)?;
            }
            let (top, skip, is_async) = (self.here(), self.label(), clause.is_async != 0);
            open_loops.push((top, skip, self.start_iteration(&clause.target, is_async)?, is_async));
            clause.ifs.iter().try_for_each(|test| self.compiler_jump_if(test, false, skip))?;
        }
        self.exprs(elements.iter().copied())?;
        deliver(self);
        for (top, skip, exhausted, is_async) in open_loops.into_iter().rev() {
            self.place(skip);
            self.end_iteration(top, exhausted, is_async);
        }
        Ok(())
    }
}
