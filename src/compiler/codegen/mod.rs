//! Generates instructions from the AST (Python/compile.c). This file has the state of one code object, and the
//! means to add to it.

mod calls;
mod control;
mod definitions;
mod expressions;
mod statements;

use super::code::*;
use super::future::Future;
use super::symtable::{Block, BlockKind, Scope, SymbolTable, Uses, mangle};
use super::{Host, Options};
use crate::include::opcode::*;
use crate::include::*;
use crate::parser::ast::*;
use crate::parser::constant::Constant;
use crate::parser::error::{Error, Result, Stage};
use crate::parser::text::{Name, Numbering};
use std::rc::Rc;

pub fn generate(
    tree: &Mod,
    symbols: &SymbolTable,
    future: Future,
    options: Options,
    host: &mut dyn Host,
) -> Result<Code<FlowGraph>> {
    let unit = Unit::new(&symbols.blocks[0], UnitKind::Module, Name::new("<module>"), 0);
    let interactive = matches!(tree, Mod::Interactive { .. });
    let mut compiler = Compiler { unit, symbols, future, options, interactive, host };
    match tree {
        Mod::Module { body } => compiler.compiler_body(body)?,
        Mod::Interactive { body } => {
            compiler.set_up_annotations(body);
            compiler.stmts(body)?;
        }
        Mod::Expression { body } => {
            compiler.expr(body)?;
            compiler.emit(RETURN_VALUE);
        }
        Mod::Suite { .. } => return Err(Error::Impossible("suite should not be possible")),
    }
    compiler.return_none_at_end();
    Ok(compiler.unit.into_code(options.features))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UnitKind {
    Module,
    Class,
    Function,
    AsyncFunction,
    Lambda,
    Comprehension,
}

/// A block that will be on the frame's block stack, as `break` and `continue` see it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FrameBlock {
    Loop(Label),
    Protected,
    FinallyClause,
}

/// A code object in the making (`compiler_unit`).
struct Unit<'a> {
    block: &'a Block,
    kind: UnitKind,
    name: Name,
    qualname: Constant,
    /// The innermost class, whose name mangles private ones.
    class: Option<Name>,
    signature: Option<&'a Arguments>,
    consts: Numbering<Const<FlowGraph>>,
    names: Numbering<Name>,
    varnames: Numbering<Name>,
    cellvars: Numbering<Name>,
    freevars: Numbering<Name>,
    graph: FlowGraph,
    frame_blocks: Vec<FrameBlock>,
    first_line: i32,
    /// Where errors are placed. Within a statement the line only grows.
    location: Location,
    /// Whether the next instruction starts an entry of the line table.
    starts_line: bool,
    /// Whether a return has been emitted since the last label.
    has_returned: bool,
}

impl<'a> Unit<'a> {
    fn new(block: &'a Block, kind: UnitKind, name: Name, first_line: i32) -> Box<Self> {
        let sorted = |scope: Scope, also: Uses| {
            let chosen = block.symbols().filter(|(_, symbol)| symbol.scope == scope || symbol.uses.intersects(also));
            let mut names: Vec<Name> = chosen.map(|(name, _)| name.clone()).collect();
            names.sort_unstable();
            names.into_iter().collect::<Numbering<_>>()
        };
        let mut cellvars = sorted(Scope::Cell, Uses::empty());
        if block.needs_class_closure {
            cellvars.add(&Name::new("__class__"));
        }
        Box::new(Self {
            block,
            kind,
            qualname: Constant::Identifier(name.clone()),
            name,
            class: None,
            signature: None,
            consts: Numbering::default(),
            names: Numbering::default(),
            varnames: block.parameters.iter().cloned().collect(),
            cellvars,
            freevars: sorted(Scope::Free, Uses::FREE_CLASS),
            graph: FlowGraph::default(),
            frame_blocks: Vec::new(),
            first_line,
            location: Location::default(),
            starts_line: true,
            has_returned: false,
        })
    }

    fn compute_code_flags(&self) -> CodeFlags {
        let Block { kind, nested, generator, coroutine, .. } = *self.block;
        if kind != BlockKind::Function {
            return CodeFlags::empty();
        }
        let mut flags = CodeFlags::OPTIMIZED | CodeFlags::NEWLOCALS;
        flags.set(CodeFlags::NESTED, nested);
        flags.set(CodeFlags::GENERATOR, generator && !coroutine);
        flags.set(CodeFlags::COROUTINE, coroutine && !generator);
        flags.set(CodeFlags::ASYNC_GENERATOR, generator && coroutine);
        flags.set(CodeFlags::VARARGS, self.signature.is_some_and(|args| args.vararg.is_some()));
        flags.set(CodeFlags::VARKEYWORDS, self.signature.is_some_and(|args| args.kwarg.is_some()));
        flags
    }

    fn into_code(self, features: CodeFlags) -> Code<FlowGraph> {
        let first_line = match (self.first_line, self.graph.lines.first()) {
            (0, Some(&(0, line))) => line,
            (0, _) => 1,
            (line, _) => line,
        };
        Code {
            flags: self.compute_code_flags() | (features & CodeFlags::from_bits_retain(PyCF_MASK)),
            name: self.name,
            first_line,
            argcount: self.signature.map_or(self.block.parameters.len(), |args| args.args.len()),
            kwonlyargcount: self.signature.map_or(0, |args| args.kwonlyargs.len()),
            consts: self.consts.into_vec(),
            names: self.names.into_vec(),
            varnames: self.varnames.into_vec(),
            freevars: self.freevars.into_vec(),
            cellvars: self.cellvars.into_vec(),
            body: self.graph,
        }
    }
}

struct Compiler<'a, 'host> {
    unit: Box<Unit<'a>>,
    symbols: &'a SymbolTable,
    future: Future,
    options: Options,
    /// Whether the module's expression statements print their values.
    interactive: bool,
    host: &'host mut dyn Host,
}

impl Compiler<'_, '_> {
    #[cold]
    fn error<T>(&self, message: &str) -> Result<T> {
        Err(Error::syntax(Stage::Tree, message, self.unit.location))
    }

    fn start_statement(&mut self, location: Location) {
        (self.unit.location, self.unit.starts_line) = (location, true);
    }

    fn start_expression(&mut self, location: Location) {
        if location.line > self.unit.location.line {
            self.start_statement(location);
        }
        self.unit.location.column = location.column;
    }

    fn emit_with(&mut self, opcode: u8, argument: usize) {
        let unit = &mut *self.unit;
        if std::mem::take(&mut unit.starts_line) && unit.location.line != 0 {
            unit.graph.lines.push((unit.graph.instructions.len(), unit.location.line));
        }
        unit.has_returned |= opcode == RETURN_VALUE;
        unit.graph.instructions.push(Instruction { opcode, argument: argument as u32 });
    }

    fn emit(&mut self, opcode: u8) {
        self.emit_with(opcode, 0);
    }

    fn emit_all(&mut self, opcodes: &[u8]) {
        opcodes.iter().for_each(|&opcode| self.emit(opcode));
    }

    fn jump(&mut self, opcode: u8, target: Label) {
        self.emit_with(opcode, target.0 as usize);
    }

    /// A label that `place` will put somewhere.
    fn label(&mut self) -> Label {
        self.unit.graph.labels.push(0);
        Label(self.unit.graph.labels.len() as u32 - 1)
    }

    fn jump_ahead(&mut self, opcode: u8) -> Label {
        let target = self.label();
        self.jump(opcode, target);
        target
    }

    fn place(&mut self, label: Label) {
        self.unit.graph.labels[label.0 as usize] = self.unit.graph.instructions.len();
        self.start_block();
    }

    fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    fn start_block(&mut self) {
        self.unit.has_returned = false;
        // A module takes its first line from its first block, and from no later one.
        if self.unit.first_line == 0 && self.unit.graph.instructions.is_empty() {
            self.unit.first_line = 1;
        }
    }

    fn return_none_at_end(&mut self) {
        if !self.unit.has_returned {
            self.start_block();
            self.load_const(Constant::None);
            self.emit(RETURN_VALUE);
        }
    }

    fn load_const(&mut self, value: Constant) {
        let index = self.unit.consts.add(&Const::Value(value));
        self.emit_with(LOAD_CONST, index);
    }

    fn load_names(&mut self, names: impl IntoIterator<Item = Name>) {
        self.load_const(Constant::Tuple(names.into_iter().map(Constant::Identifier).collect()));
    }

    fn mangled(&self, name: &Name) -> Name {
        mangle(self.unit.class.as_ref(), name).into_owned()
    }

    /// An instruction whose argument is in `co_names`.
    fn emit_named(&mut self, opcode: u8, name: &Name) {
        let index = self.unit.names.add(&mangle(self.unit.class.as_ref(), name));
        self.emit_with(opcode, index);
    }

    /// Loads, stores or deletes a variable, by the instruction that suits its scope.
    fn compiler_nameop(&mut self, name: &Name, context: Context) {
        let unit = &mut *self.unit;
        let name = mangle(unit.class.as_ref(), name);
        let in_function = unit.block.kind == BlockKind::Function;
        let load_cell = if unit.kind == UnitKind::Class { LOAD_CLASSDEREF } else { LOAD_DEREF };
        let cell = [load_cell, STORE_DEREF, DELETE_DEREF];
        let ([load, store, delete], index) = match (unit.block.lookup(&name).map(|symbol| symbol.scope), in_function) {
            (Some(Scope::Cell), _) => (cell, unit.cellvars.add(&name)),
            (Some(Scope::Free), _) => (cell, unit.cellvars.len() + unit.freevars.add(&name)),
            (Some(Scope::Local), true) => ([LOAD_FAST, STORE_FAST, DELETE_FAST], unit.varnames.add(&name)),
            (Some(Scope::GlobalImplicit), true) | (Some(Scope::GlobalExplicit), _) => {
                ([LOAD_GLOBAL, STORE_GLOBAL, DELETE_GLOBAL], unit.names.add(&name))
            }
            _ => ([LOAD_NAME, STORE_NAME, DELETE_NAME], unit.names.add(&name)),
        };
        self.emit_with(by_context(context, load, store, delete), index);
    }

    fn store(&mut self, name: &Name) {
        self.compiler_nameop(name, Context::Store);
    }

    /// Generates `body` within a block of the frame's block stack.
    fn within(&mut self, block: FrameBlock, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.unit.frame_blocks.len() >= CO_MAXBLOCKS {
            return self.error("too many statically nested blocks");
        }
        self.unit.frame_blocks.push(block);
        body(self)?;
        self.unit.frame_blocks.pop();
        Ok(())
    }

    /// Awaits the value that `opcode` leaves on the stack.
    fn delegate(&mut self, opcode: u8) {
        self.emit(opcode);
        self.load_const(Constant::None);
        self.emit(YIELD_FROM);
    }
}

fn by_context(context: Context, load: u8, store: u8, delete: u8) -> u8 {
    match context {
        Context::Store => store,
        Context::Del => delete,
        _ => load,
    }
}
