//! Walks the tree, and notes what each block does with each name (the `symtable_visit_*` half of Python/symtable.c).

use super::*;
use crate::parser::ast::*;
use crate::parser::error::{Error, Stage};

pub(super) fn collect(tree: &Mod, max_depth: usize, host: &mut dyn Host) -> Result<SymbolTable> {
    let mut collector =
        Collector { table: SymbolTable::default(), current: 0, class: None, depth_left: max_depth, host };
    collector.enter_block(tree, Name::new("top"), BlockKind::Module, Location::default());
    match tree {
        Mod::Module { body } | Mod::Interactive { body } | Mod::Suite { body } => collector.stmts(body)?,
        Mod::Expression { body } => collector.expr(body)?,
    }
    Ok(collector.table)
}

struct Collector<'a> {
    table: SymbolTable,
    current: usize,
    /// The innermost class, whose name mangles private ones.
    class: Option<Name>,
    depth_left: usize,
    host: &'a mut dyn Host,
}

fn error(message: String, location: Location) -> Result<()> {
    Err(Error::syntax(Stage::Scopes, message, location))
}

impl Collector<'_> {
    fn block(&mut self) -> &mut Block {
        &mut self.table.blocks[self.current]
    }

    fn enter_block<Node>(&mut self, node: &Node, name: Name, kind: BlockKind, location: Location) {
        let outer = self.table.blocks.get(self.current);
        let block = Block {
            name,
            kind,
            location,
            parent: outer.map(|_| self.current),
            names: Numbering::default(),
            symbols: Vec::new(),
            parameters: Vec::new(),
            directives: Vec::new(),
            nested: outer.is_some_and(|outer| outer.nested || outer.kind == BlockKind::Function),
            generator: false,
            coroutine: false,
            needs_class_closure: false,
        };
        self.current = self.table.blocks.len();
        self.table.blocks.push(block);
        self.table.by_address.insert(std::ptr::from_ref(node).addr(), self.current);
    }

    fn exit_block(&mut self) -> Result<()> {
        self.current = self.block().parent.unwrap_or_default();
        Ok(())
    }

    fn add_def(&mut self, name: &Name, uses: Uses) -> Result<()> {
        let mangled = mangle(self.class.as_ref(), name);
        let block = self.block();
        let symbol = block.entry(&mangled);
        let duplicate = (symbol.uses & uses).contains(Uses::PARAM);
        symbol.uses |= uses;
        if duplicate {
            return error(format!("duplicate argument '{name}' in function definition"), block.location);
        }
        if uses == Uses::PARAM {
            block.parameters.push(mangled.into_owned());
        } else if uses == Uses::GLOBAL {
            self.table.blocks[0].entry(&mangled).uses |= uses;
        }
        Ok(())
    }

    fn uses_so_far(&mut self, name: &Name) -> Uses {
        let mangled = mangle(self.class.as_ref(), name);
        self.block().lookup(&mangled).map(|symbol| symbol.uses).unwrap_or_default()
    }

    #[inline(always)]
    fn deeper(&mut self, visit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Error::TooDeep)?;
        let result = self.host.check_stack().and_then(|()| visit(self));
        self.depth_left += 1;
        result
    }

    fn stmts(&mut self, statements: &[Stmt]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.deeper(|this| this.symtable_visit_stmt(statement)))
    }

    fn expr(&mut self, expr: &Expr) -> Result<()> {
        self.deeper(|this| this.symtable_visit_expr(expr))
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(expr))
    }

    fn arguments(&mut self, args: &[Expr], keywords: &[Keyword]) -> Result<()> {
        self.exprs(args)?;
        self.exprs(keywords.iter().map(|keyword| &keyword.value))
    }

    fn symtable_visit_stmt(&mut self, stmt: &Stmt) -> Result<()> {
        use StmtKind::*;
        match &stmt.kind {
            FunctionDef { name, args, body, decorator_list, returns }
            | AsyncFunctionDef { name, args, body, decorator_list, returns } => {
                self.add_def(name, Uses::LOCAL)?;
                self.signature(args)?;
                self.exprs(returns.as_deref())?;
                self.exprs(decorator_list)?;
                self.enter_function(stmt, name.clone(), args, stmt.location)?;
                self.block().coroutine = matches!(stmt.kind, AsyncFunctionDef { .. });
                self.stmts(body)?;
                self.exit_block()
            }
            ClassDef { name, bases, keywords, body, decorator_list } => {
                self.add_def(name, Uses::LOCAL)?;
                self.arguments(bases, keywords)?;
                self.exprs(decorator_list)?;
                self.enter_block(stmt, name.clone(), BlockKind::Class, stmt.location);
                let outer = self.class.replace(name.clone());
                self.stmts(body)?;
                self.class = outer;
                self.exit_block()
            }
            Return { value } => self.exprs(value),
            Delete { targets } => self.exprs(targets),
            Assign { targets, value } => self.exprs(targets).and_then(|()| self.expr(value)),
            AugAssign { target, value, .. } => self.exprs([target, value]),
            AnnAssign { target, annotation, value, simple } => {
                self.annotated_target(target, *simple != 0, value.is_some(), stmt.location)?;
                self.expr(annotation)?;
                self.exprs(value)
            }
            For { target, iter, body, orelse } | AsyncFor { target, iter, body, orelse } => {
                self.exprs([&**target, iter])?;
                self.stmts(body)?;
                self.stmts(orelse)
            }
            While { test, body, orelse } | If { test, body, orelse } => {
                self.expr(test)?;
                self.stmts(body)?;
                self.stmts(orelse)
            }
            With { items, body } | AsyncWith { items, body } => {
                self.exprs(items.iter().flat_map(|item| [&item.context_expr].into_iter().chain(&item.optional_vars)))?;
                self.stmts(body)
            }
            Raise { exc, cause } => self.exprs(exc.iter().chain(cause.as_deref())),
            Try { body, handlers, orelse, finalbody } => {
                self.stmts(body)?;
                self.stmts(orelse)?;
                for Handler { kind: HandlerKind::ExceptHandler { type_, name, body }, .. } in handlers {
                    self.exprs(type_)?;
                    name.iter().try_for_each(|name| self.add_def(name, Uses::LOCAL))?;
                    self.stmts(body)?;
                }
                self.stmts(finalbody)
            }
            Assert { test, msg } => self.expr(test).and_then(|()| self.exprs(msg.as_deref())),
            Import { names } | ImportFrom { names, .. } => names.iter().try_for_each(|alias| self.alias(alias)),
            Global { names } => self.declare(names, Uses::GLOBAL, stmt.location),
            Nonlocal { names } => self.declare(names, Uses::NONLOCAL, stmt.location),
            Expr { value } => self.expr(value),
            Pass | Break | Continue => Ok(()),
        }
    }

    /// The defaults and annotations of parameters, which belong to the block around the function.
    #[inline(never)]
    fn signature(&mut self, args: &Arguments) -> Result<()> {
        self.exprs(args.defaults.iter().chain(args.kw_defaults.iter().flatten()))?;
        let parameters = args.args.iter().chain(&args.vararg).chain(&args.kwarg).chain(&args.kwonlyargs);
        self.exprs(parameters.filter_map(|parameter| parameter.annotation.as_deref()))
    }

    #[inline(never)]
    fn enter_function<Node>(&mut self, node: &Node, name: Name, args: &Arguments, location: Location) -> Result<()> {
        self.enter_block(node, name, BlockKind::Function, location);
        let mut parameters = args.args.iter().chain(&args.kwonlyargs).chain(&args.vararg).chain(&args.kwarg);
        parameters.try_for_each(|parameter| self.add_def(&parameter.arg, Uses::PARAM))
    }

    #[inline(never)]
    fn annotated_target(&mut self, target: &Expr, simple: bool, assigned: bool, location: Location) -> Result<()> {
        let ExprKind::Name { id, .. } = &target.kind else { return self.expr(target) };
        let uses = self.uses_so_far(id);
        if simple && uses.intersects(Uses::GLOBAL | Uses::NONLOCAL) {
            return error(format!("annotated name '{id}' can't be {}", declaration(uses)), location);
        }
        match (simple, assigned) {
            (true, _) => self.add_def(id, Uses::ANNOT | Uses::LOCAL),
            (false, true) => self.add_def(id, Uses::LOCAL),
            (false, false) => Ok(()),
        }
    }

    #[inline(never)]
    fn declare(&mut self, names: &[Name], declared: Uses, location: Location) -> Result<()> {
        let keyword = declaration(declared);
        for name in names {
            let uses = self.uses_so_far(name);
            if uses.contains(Uses::PARAM) {
                return error(format!("name '{name}' is parameter and {keyword}"), location);
            } else if uses.contains(Uses::USE) {
                return error(format!("name '{name}' is used prior to {keyword} declaration"), location);
            } else if uses.contains(Uses::ANNOT) {
                return error(format!("annotated name '{name}' can't be {keyword}"), location);
            } else if uses.contains(Uses::LOCAL) {
                return error(format!("name '{name}' is assigned to before {keyword} declaration"), location);
            }
            self.add_def(name, declared)?;
            let mangled = mangle(self.class.as_ref(), name).into_owned();
            self.block().directives.push((mangled, location));
        }
        Ok(())
    }

    fn alias(&mut self, alias: &Alias) -> Result<()> {
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        if name != "*" {
            return self.add_def(&first_component(name), Uses::IMPORT);
        }
        if self.block().kind != BlockKind::Module {
            return error("import * only allowed at module level".into(), self.block().location);
        }
        Ok(())
    }

    fn symtable_visit_expr(&mut self, expr: &Expr) -> Result<()> {
        use ExprKind::*;
        match &expr.kind {
            Name { id, ctx: Context::Load } => {
                self.add_def(id, Uses::USE)?;
                if id == "super" && self.block().kind == BlockKind::Function {
                    self.add_def(&self::Name::new("__class__"), Uses::USE)?;
                }
                Ok(())
            }
            Name { id, .. } => self.add_def(id, Uses::LOCAL),
            BoolOp { values: items, .. } | JoinedStr { values: items } => self.exprs(items),
            Set { elts } | List { elts, .. } | Tuple { elts, .. } => self.exprs(elts),
            BinOp { left, right, .. } => self.expr(left).and_then(|()| self.expr(right)),
            UnaryOp { operand: value, .. } | Attribute { value, .. } | Starred { value, .. } => self.expr(value),
            Lambda { args, body } => {
                self.signature(args)?;
                self.enter_function(expr, self::Name::new("lambda"), args, expr.location)?;
                self.expr(body)?;
                self.exit_block()
            }
            IfExp { test, body, orelse } => self.exprs([&**test, body, orelse]),
            Dict { keys, values } => self.exprs(keys.iter().flatten()).and_then(|()| self.exprs(values)),
            GeneratorExp { elt, generators } => self.comprehension(expr, "genexpr", generators, &[elt]),
            ListComp { elt, generators } => self.comprehension(expr, "listcomp", generators, &[elt]),
            SetComp { elt, generators } => self.comprehension(expr, "setcomp", generators, &[elt]),
            DictComp { key, value, generators } => self.comprehension(expr, "dictcomp", generators, &[value, key]),
            Yield { value } => self.exprs(value.as_deref()).map(|()| self.block().generator = true),
            YieldFrom { value } => self.expr(value).map(|()| self.block().generator = true),
            Await { value } => self.expr(value).map(|()| self.block().coroutine = true),
            Compare { left, comparators, .. } => self.expr(left).and_then(|()| self.exprs(comparators)),
            Call { func, args, keywords } => self.expr(func).and_then(|()| self.arguments(args, keywords)),
            FormattedValue { value, format_spec, .. } => {
                self.expr(value).and_then(|()| self.exprs(format_spec.as_deref()))
            }
            Subscript { value, slice, .. } => self.expr(value).and_then(|()| self.slice(slice)),
            Num { .. } | Str { .. } | Bytes { .. } | NameConstant { .. } | Ellipsis | Constant { .. } => Ok(()),
        }
    }

    fn slice(&mut self, slice: &Slice) -> Result<()> {
        match slice {
            Slice::Index { value } => self.expr(value),
            Slice::Slice { lower, upper, step } => {
                self.exprs([lower, upper, step].into_iter().filter_map(Option::as_deref))
            }
            Slice::ExtSlice { dims } => dims.iter().try_for_each(|dim| self.deeper(|this| this.slice(dim))),
        }
    }

    /// A comprehension is a function. Its first iterable is evaluated outside, and arrives as the parameter `.0`.
    #[inline(never)]
    fn comprehension(
        &mut self,
        expr: &Expr,
        name: &str,
        generators: &[Comprehension],
        elements: &[&Expr],
    ) -> Result<()> {
        self.expr(&generators[0].iter)?;
        self.enter_block(expr, Name::new(name), BlockKind::Function, expr.location);
        self.add_def(&Name::new(".0"), Uses::PARAM)?;
        for (index, clause) in generators.iter().enumerate() {
            self.expr(&clause.target)?;
            self.exprs((index > 0).then_some(&clause.iter))?;
            self.exprs(&clause.ifs)?;
            self.block().coroutine |= clause.is_async != 0;
        }
        self.exprs(elements.iter().copied())?;
        if self.block().generator {
            let message = match name.strip_suffix("comp") {
                Some(container) => format!("'yield' inside {container} comprehension"),
                None => "'yield' inside generator expression".into(),
            };
            if !self.host.warn(&message, expr.location.line, false)? {
                return error(message, expr.location);
            }
        }
        self.block().generator |= matches!(expr.kind, ExprKind::GeneratorExp { .. });
        self.exit_block()
    }
}

fn declaration(uses: Uses) -> &'static str {
    if uses.contains(Uses::GLOBAL) { "global" } else { "nonlocal" }
}
