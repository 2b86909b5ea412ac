//! Checks that a tree made by a program is one that the compiler can take (`PyAST_Validate` in Python/ast.c).

use crate::parser::ast::*;
use crate::parser::text::QuickMap;

/// The message of a `ValueError` or a `TypeError`.
pub enum Invalid {
    Value(String),
    Type(&'static str),
}

type Result = std::result::Result<(), Invalid>;

pub fn validate(tree: &mut Mod) -> Result {
    let mut validator = Validator { targets: QuickMap::default(), outcome: Ok(()) };
    tree.walk(&mut validator);
    validator.outcome
}

struct Validator {
    /// The context of each target that the walk has yet to reach, by address. Every other expression is loaded.
    targets: QuickMap<usize, Context>,
    outcome: Result,
}

impl Visitor for Validator {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        if self.outcome.is_ok() {
            self.outcome = self.validate_stmt(&stmt.kind);
            stmt.kind.walk(self);
        }
        if let StmtKind::FunctionDef { args, .. } | StmtKind::AsyncFunctionDef { args, .. } = &stmt.kind {
            self.check_arguments(args);
        }
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        use ExprKind::*;
        if self.outcome.is_err() {
            return;
        }
        self.outcome = self.validate_expr(expr);
        match &mut expr.kind {
            ListComp { elt, generators } | SetComp { elt, generators } | GeneratorExp { elt, generators } => {
                generators.walk(self);
                elt.walk(self);
            }
            DictComp { key, value, generators } => {
                generators.walk(self);
                key.walk(self);
                value.walk(self);
            }
            Lambda { args, body } => {
                args.walk(self);
                self.check_arguments(args);
                body.walk(self);
            }
            kind => kind.walk(self),
        }
    }
}

fn require(condition: bool, complaint: &str) -> Result {
    if condition { Ok(()) } else { Err(Invalid::Value(complaint.into())) }
}

fn nonempty<T>(items: &[T], field: &str, class: &str) -> Result {
    if items.is_empty() { Err(Invalid::Value(format!("empty {field} on {class}"))) } else { Ok(()) }
}

fn validate_arguments(args: &Arguments) -> Result {
    require(args.defaults.len() <= args.args.len(), "more positional defaults than args on arguments")?;
    let matched = args.kw_defaults.len() == args.kwonlyargs.len();
    require(matched, "length of kwonlyargs is not the same as kw_defaults on arguments")
}

fn validate_slice(slice: &Slice) -> Result {
    let Slice::ExtSlice { dims } = slice else { return Ok(()) };
    nonempty(dims, "dims", "ExtSlice")?;
    dims.iter().try_for_each(validate_slice)
}

impl Validator {
    /// A fault within a parameter comes before one in their numbers.
    fn check_arguments(&mut self, args: &Arguments) {
        if self.outcome.is_ok() {
            self.outcome = validate_arguments(args);
        }
    }

    fn expect<'a>(&mut self, targets: impl IntoIterator<Item = &'a Expr>, context: Context) -> Result {
        self.targets.extend(targets.into_iter().map(|target| (std::ptr::from_ref(target).addr(), context)));
        Ok(())
    }

    #[inline(never)]
    fn validate_stmt(&mut self, kind: &StmtKind) -> Result {
        use StmtKind::*;
        match kind {
            FunctionDef { body, .. } => nonempty(body, "body", "FunctionDef"),
            AsyncFunctionDef { body, .. } => nonempty(body, "body", "AsyncFunctionDef"),
            ClassDef { body, .. } => nonempty(body, "body", "ClassDef"),
            Delete { targets } => nonempty(targets, "targets", "Delete").and(self.expect(targets, Context::Del)),
            Assign { targets, .. } => nonempty(targets, "targets", "Assign").and(self.expect(targets, Context::Store)),
            AnnAssign { target, simple, .. } if *simple != 0 && !matches!(target.kind, ExprKind::Name { .. }) => {
                Err(Invalid::Type("AnnAssign with simple non-Name target"))
            }
            AugAssign { target, .. } | AnnAssign { target, .. } => self.expect([&**target], Context::Store),
            For { target, body, .. } | AsyncFor { target, body, .. } => {
                nonempty(body, "body", if matches!(kind, For { .. }) { "For" } else { "AsyncFor" })?;
                self.expect([&**target], Context::Store)
            }
            While { body, .. } => nonempty(body, "body", "While"),
            If { body, .. } => nonempty(body, "body", "If"),
            With { items, body } | AsyncWith { items, body } => {
                let class = if matches!(kind, With { .. }) { "With" } else { "AsyncWith" };
                nonempty(items, "items", class).and(nonempty(body, "body", class))?;
                self.expect(items.iter().flat_map(|item| &item.optional_vars), Context::Store)
            }
            Raise { exc, cause } => require(exc.is_some() || cause.is_none(), "Raise with cause but no exception"),
            Try { body, handlers, orelse, finalbody } => {
                nonempty(body, "body", "Try")?;
                require(
                    !handlers.is_empty() || !finalbody.is_empty(),
                    "Try has neither except handlers nor finalbody",
                )?;
                require(!handlers.is_empty() || orelse.is_empty(), "Try has orelse but no except handlers")?;
                handlers.iter().try_for_each(|Handler { kind: HandlerKind::ExceptHandler { body, .. }, .. }| {
                    nonempty(body, "body", "ExceptHandler")
                })
            }
            Import { names } => nonempty(names, "names", "Import"),
            ImportFrom { names, level, .. } => require(level.unwrap_or(0) >= 0, "Negative ImportFrom level")
                .and(nonempty(names, "names", "ImportFrom")),
            Global { names } => nonempty(names, "names", "Global"),
            Nonlocal { names } => nonempty(names, "names", "Nonlocal"),
            Return { .. } | Assert { .. } | Expr { .. } | Pass | Break | Continue => Ok(()),
        }
    }

    #[inline(never)]
    fn validate_expr(&mut self, expr: &Expr) -> Result {
        use ExprKind::*;
        let context = self.targets.remove(&std::ptr::from_ref(expr).addr()).unwrap_or(Context::Load);
        let actual = match &expr.kind {
            Attribute { ctx, .. } | Subscript { ctx, .. } | Starred { ctx, .. } => *ctx,
            Name { ctx, .. } | List { ctx, .. } | Tuple { ctx, .. } => *ctx,
            _ if context == Context::Load => context,
            _ => return Err(Invalid::Value(format!("expression which can't be assigned to in {context:?} context"))),
        };
        if actual != context {
            return Err(Invalid::Value(format!("expression must have {context:?} context but has {actual:?} instead")));
        }
        match &expr.kind {
            BoolOp { values, .. } => require(values.len() >= 2, "BoolOp with less than 2 values"),
            Dict { keys, values } => {
                require(keys.len() == values.len(), "Dict doesn't have the same number of keys as values")
            }
            ListComp { generators, .. }
            | SetComp { generators, .. }
            | DictComp { generators, .. }
            | GeneratorExp { generators, .. } => {
                require(!generators.is_empty(), "comprehension with no generators")?;
                self.expect(generators.iter().map(|clause| &clause.target), Context::Store)
            }
            Compare { ops, comparators, .. } => {
                require(!comparators.is_empty(), "Compare with no comparators")?;
                require(comparators.len() == ops.len(), "Compare has a different number of comparators and operands")
            }
            Subscript { slice, .. } => validate_slice(slice),
            Starred { value, .. } => self.expect([&**value], context),
            List { elts, .. } | Tuple { elts, .. } => self.expect(elts, context),
            _ => Ok(()),
        }
    }
}
