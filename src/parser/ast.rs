//! The abstract syntax tree (Parser/Python.asdl, Include/Python-ast.h).
//!
//! `describe_ast!` lists every node once. The Rust types and the walk below come from that list, and so do the classes
//! and conversions of the `_ast` module.

use super::constant::Constant;
use super::text::{Bytes, Name, Text};

/// Where a node starts: lines count from one, and columns are UTF-8 offsets from zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Location {
    pub line: i32,
    pub column: i32,
}

/// The value of a `Num`: an integer, a float or a complex number.
#[derive(Debug)]
pub struct Number(pub Constant);

/// The value of a `NameConstant`: `None`, `True` or `False`.
#[derive(Debug)]
pub struct Singleton(pub Option<bool>);

/// Hands the description of the AST to the macro `$consumer`. The strings are the names of the Python classes.
#[macro_export]
macro_rules! describe_ast {
    ($consumer:ident) => { $consumer! {
        enums {
            Context "expr_context" { Load, Store, Del, AugLoad, AugStore, Param }
            BoolOp "boolop" { And, Or }
            Operator "operator" { Add, Sub, Mult, MatMult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv }
            UnaryOp "unaryop" { Invert, Not, UAdd, USub }
            CmpOp "cmpop" { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn }
        }
        records {
            Comprehension "comprehension" { target: Expr, iter: Expr, ifs: Vec<Expr>, is_async: i32 }
            Arguments "arguments" {
                args: Vec<Arg>, vararg: Option<Arg>, kwonlyargs: Vec<Arg>, kw_defaults: Vec<Option<Expr>>,
                kwarg: Option<Arg>, defaults: Vec<Expr>
            }
            Arg "arg" { arg: Name, annotation: Option<Box<Expr>> } + location
            Keyword "keyword" { arg: Option<Name>, value: Expr }
            Alias "alias" { name: Name, asname: Option<Name> }
            WithItem "withitem" { context_expr: Expr, optional_vars: Option<Expr> }
        }
        sums {
            Mod "mod" {
                Module { body: Vec<Stmt> }
                Interactive { body: Vec<Stmt> }
                Expression { body: Expr }
                Suite { body: Vec<Stmt> }
            }
            Slice "slice" {
                Slice { lower: Option<Box<Expr>>, upper: Option<Box<Expr>>, step: Option<Box<Expr>> }
                ExtSlice { dims: Vec<Slice> }
                Index { value: Box<Expr> }
            }
            StmtKind "stmt" in Stmt {
                FunctionDef {
                    name: Name, args: Box<Arguments>, body: Vec<Stmt>, decorator_list: Vec<Expr>,
                    returns: Option<Box<Expr>>
                }
                AsyncFunctionDef {
                    name: Name, args: Box<Arguments>, body: Vec<Stmt>, decorator_list: Vec<Expr>,
                    returns: Option<Box<Expr>>
                }
                ClassDef { name: Name, bases: Vec<Expr>, keywords: Vec<Keyword>, body: Vec<Stmt>, decorator_list: Vec<Expr> }
                Return { value: Option<Expr> }
                Delete { targets: Vec<Expr> }
                Assign { targets: Vec<Expr>, value: Expr }
                AugAssign { target: Box<Expr>, op: Operator, value: Expr }
                AnnAssign { target: Box<Expr>, annotation: Box<Expr>, value: Option<Expr>, simple: i32 }
                For { target: Box<Expr>, iter: Box<Expr>, body: Vec<Stmt>, orelse: Vec<Stmt> }
                AsyncFor { target: Box<Expr>, iter: Box<Expr>, body: Vec<Stmt>, orelse: Vec<Stmt> }
                While { test: Box<Expr>, body: Vec<Stmt>, orelse: Vec<Stmt> }
                If { test: Box<Expr>, body: Vec<Stmt>, orelse: Vec<Stmt> }
                With { items: Vec<WithItem>, body: Vec<Stmt> }
                AsyncWith { items: Vec<WithItem>, body: Vec<Stmt> }
                Raise { exc: Option<Expr>, cause: Option<Box<Expr>> }
                Try { body: Vec<Stmt>, handlers: Vec<Handler>, orelse: Vec<Stmt>, finalbody: Vec<Stmt> }
                Assert { test: Expr, msg: Option<Box<Expr>> }
                Import { names: Vec<Alias> }
                ImportFrom { module: Option<Name>, names: Vec<Alias>, level: Option<i32> }
                Global { names: Vec<Name> }
                Nonlocal { names: Vec<Name> }
                Expr { value: Expr }
                Pass
                Break
                Continue
            }
            ExprKind "expr" in Expr {
                BoolOp { op: BoolOp, values: Vec<Expr> }
                BinOp { left: Box<Expr>, op: Operator, right: Box<Expr> }
                UnaryOp { op: UnaryOp, operand: Box<Expr> }
                Lambda { args: Box<Arguments>, body: Box<Expr> }
                IfExp { test: Box<Expr>, body: Box<Expr>, orelse: Box<Expr> }
                Dict { keys: Vec<Option<Expr>>, values: Vec<Expr> }
                Set { elts: Vec<Expr> }
                ListComp { elt: Box<Expr>, generators: Vec<Comprehension> }
                SetComp { elt: Box<Expr>, generators: Vec<Comprehension> }
                DictComp { key: Box<Expr>, value: Box<Expr>, generators: Vec<Comprehension> }
                GeneratorExp { elt: Box<Expr>, generators: Vec<Comprehension> }
                Await { value: Box<Expr> }
                Yield { value: Option<Box<Expr>> }
                YieldFrom { value: Box<Expr> }
                Compare { left: Box<Expr>, ops: Vec<CmpOp>, comparators: Vec<Expr> }
                Call { func: Box<Expr>, args: Vec<Expr>, keywords: Vec<Keyword> }
                Num { n: Number }
                Str { s: Text }
                FormattedValue { value: Box<Expr>, conversion: Option<i32>, format_spec: Option<Box<Expr>> }
                JoinedStr { values: Vec<Expr> }
                Bytes { s: Bytes }
                NameConstant { value: Singleton }
                Ellipsis
                Constant { value: Constant }
                Attribute { value: Box<Expr>, attr: Name, ctx: Context }
                Subscript { value: Box<Expr>, slice: Slice, ctx: Context }
                Starred { value: Box<Expr>, ctx: Context }
                Name { id: Name, ctx: Context }
                List { elts: Vec<Expr>, ctx: Context }
                Tuple { elts: Vec<Expr>, ctx: Context }
            }
            HandlerKind "excepthandler" in Handler {
                ExceptHandler { type_: Option<Expr>, name: Option<Name>, body: Vec<Stmt> }
            }
        }
    }};
}

/// A pass that may rewrite the tree. It goes deeper by calling `walk` on the node's `kind`.
pub trait Visitor {
    fn visit_stmt(&mut self, stmt: &mut Stmt);
    fn visit_expr(&mut self, expr: &mut Expr);
}

/// Shows a visitor the outermost statements and expressions of a value, in the order of its fields.
pub trait Walk {
    fn walk(&mut self, _visitor: &mut impl Visitor) {}
}

macro_rules! define_nodes {
    (
        enums { $($enum:ident $enum_class:literal { $($member:ident),* })* }
        records { $($record:ident $record_class:literal { $($part:ident: $part_type:ty),* } $(+ $location:ident)?)* }
        sums { $($sum:ident $sum_class:literal $(in $located:ident)? {
            $($variant:ident $({ $($field:ident: $field_type:ty),* })?)*
        })* }
    ) => {
        $(
            #[derive(Clone, Copy, PartialEq, Eq, Debug)]
            pub enum $enum { $($member),* }

            impl Walk for $enum {}
        )*
        $(
            #[derive(Debug)]
            pub struct $record { $(pub $part: $part_type,)* $(pub $location: Location)? }

            impl Walk for $record {
                fn walk(&mut self, visitor: &mut impl Visitor) {
                    $(self.$part.walk(visitor);)*
                }
            }
        )*
        $(
            #[derive(Debug)]
            #[allow(clippy::enum_variant_names, reason = "the names are Python's")]
            pub enum $sum { $($variant $({ $($field: $field_type),* })?),* }

            impl Walk for $sum {
                fn walk(&mut self, visitor: &mut impl Visitor) {
                    match self {
                        $(Self::$variant $({ $($field),* })? => { $($($field.walk(visitor);)*)? })*
                    }
                }
            }

            $(
                #[derive(Debug)]
                pub struct $located { pub kind: $sum, pub location: Location }

                impl $sum {
                    pub fn at(self, location: Location) -> $located {
                        $located { kind: self, location }
                    }
                }
            )?
        )*
    };
}
describe_ast!(define_nodes);

impl Walk for Stmt {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        visitor.visit_stmt(self);
    }
}

impl Walk for Expr {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        visitor.visit_expr(self);
    }
}

impl Walk for Handler {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.kind.walk(visitor);
    }
}

impl<T: Walk> Walk for Box<T> {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        T::walk(self, visitor);
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.iter_mut().for_each(|node| node.walk(visitor));
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, visitor: &mut impl Visitor) {
        self.iter_mut().for_each(|node| node.walk(visitor));
    }
}

impl Walk for i32 {}
impl Walk for Name {}
impl Walk for Text {}
impl Walk for Bytes {}
impl Walk for Number {}
impl Walk for Singleton {}
impl Walk for Constant {}

impl Expr {
    /// The value of a literal, or of an expression that has been folded.
    pub fn constant(&self) -> Option<Constant> {
        Some(match &self.kind {
            ExprKind::Num { n: Number(value) } | ExprKind::Constant { value } => value.clone(),
            ExprKind::Str { s } => Constant::Str(s.clone()),
            ExprKind::Bytes { s } => Constant::Bytes(s.clone()),
            ExprKind::NameConstant { value: Singleton(value) } => value.map_or(Constant::None, Constant::Bool),
            ExprKind::Ellipsis => Constant::Ellipsis,
            _ => return None,
        })
    }

    pub fn is_starred(&self) -> bool {
        matches!(self.kind, ExprKind::Starred { .. })
    }
}

impl Arguments {
    /// Every parameter, in the order of the signature.
    pub fn in_order(&self) -> impl Iterator<Item = &Arg> {
        self.args.iter().chain(&self.vararg).chain(&self.kwonlyargs).chain(&self.kwarg)
    }
}

/// The string that opens a module, class or function.
pub fn docstring(body: &[Stmt]) -> Option<&Expr> {
    let StmtKind::Expr { value } = &body.first()?.kind else { return None };
    matches!(value.kind, ExprKind::Str { .. } | ExprKind::Constant { value: Constant::Str(_) }).then_some(value)
}
