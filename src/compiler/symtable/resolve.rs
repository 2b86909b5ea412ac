//! Decides the scope of every name, once all blocks are known (the `analyze_*` half of Python/symtable.c).

use super::{Block, BlockKind, Scope, Uses};
use crate::parser::error::{Error, Result, Stage};
use crate::parser::text::Name;

/// Outer blocks come first, so each block finds those around it resolved.
pub(super) fn resolve(blocks: &mut [Block]) -> Result<()> {
    for current in 0..blocks.len() {
        let (outer, [block, ..]) = blocks.split_at_mut(current) else { break };
        for index in 0..block.symbols.len() {
            block.symbols[index].scope = analyze_name(&block.names[index], block.symbols[index].uses, block, outer)?;
        }
    }
    Ok(())
}

fn analyze_name(name: &Name, uses: Uses, block: &Block, outer: &mut [Block]) -> Result<Scope> {
    let error = |message: String| {
        let directive = block.directives.iter().find(|(declared, _)| declared == name);
        Err(Error::syntax(Stage::Scopes, message, directive.map_or(block.location, |(_, location)| *location)))
    };
    let nonlocal = uses.contains(Uses::NONLOCAL);
    if uses.contains(Uses::GLOBAL) {
        return if nonlocal {
            error(format!("name '{name}' is nonlocal and global"))
        } else {
            Ok(Scope::GlobalExplicit)
        };
    }
    if !nonlocal && uses.intersects(Uses::BOUND) {
        return Ok(Scope::Local);
    }
    match block.parent {
        Some(parent) if capture(name, parent, outer) => Ok(Scope::Free),
        _ if !nonlocal => Ok(Scope::GlobalImplicit),
        Some(_) => error(format!("no binding for nonlocal '{name}' found")),
        None => error("nonlocal declaration not allowed at module level".into()),
    }
}

/// Looks for a function that binds `name`, from the block `index` outwards. If there is one, the name becomes a cell
/// there, and is handed down through the blocks between.
fn capture(name: &Name, index: usize, blocks: &mut [Block]) -> bool {
    let block = &mut blocks[index];
    let Some(parent) = block.parent else { return false };
    let kind = block.kind;
    match (kind, block.lookup(name).map(|symbol| symbol.scope)) {
        (BlockKind::Class, _) if name == "__class__" => block.needs_class_closure = true,
        (BlockKind::Function, Some(Scope::Local | Scope::Cell)) => block.entry(name).scope = Scope::Cell,
        (BlockKind::Function, Some(Scope::GlobalExplicit | Scope::GlobalImplicit)) => return false,
        _ if !capture(name, parent, blocks) => return false,
        _ => {
            let symbol = blocks[index].entry(name);
            if kind == BlockKind::Class && symbol.uses.intersects(Uses::BOUND | Uses::GLOBAL) {
                symbol.uses |= Uses::FREE_CLASS;
            }
        }
    }
    true
}
