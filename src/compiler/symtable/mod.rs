//! The scopes of a module, and where each name in them lives (Python/symtable.c).

mod collect;
mod resolve;

use super::Host;
use crate::parser::ast::{Location, Mod};
use crate::parser::error::Result;
use crate::parser::text::{Name, Numbering, QuickMap};
use std::borrow::Cow;

bitflags::bitflags! {
    /// What a block does with a name.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Uses: u16 {
        const GLOBAL = 1;
        const LOCAL = 2;
        const PARAM = 4;
        const NONLOCAL = 8;
        const USE = 16;
        const FREE = 32;
        /// A class binds the name for itself, and also passes an outer one on to its methods.
        const FREE_CLASS = 64;
        const IMPORT = 128;
        const ANNOT = 256;
        const BOUND = Self::LOCAL.bits() | Self::PARAM.bits() | Self::IMPORT.bits();
    }
}

/// Where a name lives.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    Local = 1,
    GlobalExplicit,
    GlobalImplicit,
    Free,
    Cell,
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub uses: Uses,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BlockKind {
    Function,
    Class,
    Module,
}

/// A module, class, function, lambda or comprehension (`PySTEntryObject`).
#[derive(Debug)]
pub struct Block {
    pub name: Name,
    pub kind: BlockKind,
    pub location: Location,
    /// An index into `SymbolTable::blocks`.
    pub parent: Option<usize>,
    names: Numbering<Name>,
    symbols: Vec<Symbol>,
    pub parameters: Vec<Name>,
    /// The `global` and `nonlocal` statements, to place errors.
    directives: Vec<(Name, Location)>,
    /// Whether some function encloses the block.
    pub nested: bool,
    pub generator: bool,
    pub coroutine: bool,
    /// A method uses `__class__` or `super`.
    pub needs_class_closure: bool,
}

impl Block {
    /// `name` must be mangled already.
    pub fn lookup(&self, name: &Name) -> Option<Symbol> {
        self.names.find(name).map(|index| self.symbols[index])
    }

    pub fn symbols(&self) -> impl Iterator<Item = (&Name, Symbol)> {
        self.names.iter().zip(self.symbols.iter().copied())
    }

    /// The entry for `name`. A new one is free until it is resolved.
    fn entry(&mut self, name: &Name) -> &mut Symbol {
        let index = self.names.add(name);
        if index == self.symbols.len() {
            self.symbols.push(Symbol { uses: Uses::empty(), scope: Scope::Free });
        }
        &mut self.symbols[index]
    }
}

#[derive(Debug, Default)]
pub struct SymbolTable {
    /// The module comes first, and every block before those within it.
    pub blocks: Vec<Block>,
    by_address: QuickMap<usize, usize>,
}

impl SymbolTable {
    /// The block that a node opens. The tree must not have moved since the table was built.
    pub fn block_of<Node>(&self, node: &Node) -> &Block {
        &self.blocks[self.by_address[&std::ptr::from_ref(node).addr()]]
    }
}

pub fn build(tree: &Mod, max_depth: usize, host: &mut dyn Host) -> Result<SymbolTable> {
    let mut table = collect::collect(tree, max_depth, host)?;
    resolve::resolve(&mut table.blocks)?;
    Ok(table)
}

/// Within `class Ham`, `__spam` stands for `_Ham__spam`.
pub fn mangle<'a>(class: Option<&Name>, name: &'a Name) -> Cow<'a, Name> {
    let Some(class) = class.filter(|_| name.starts_with(b"__") && !name.ends_with(b"__") && !name.contains(&b'.'))
    else {
        return Cow::Borrowed(name);
    };
    match class.iter().position(|&byte| byte != b'_') {
        Some(start) => Cow::Owned(Name::new([b"_", &class[start..], name].concat())),
        None => Cow::Borrowed(name),
    }
}

/// The name that `import a.b.c` binds.
pub(super) fn first_component(dotted: &Name) -> Cow<'_, Name> {
    memchr::memchr(b'.', dotted).map_or(Cow::Borrowed(dotted), |dot| Cow::Owned(Name::new(&dotted[..dot])))
}
