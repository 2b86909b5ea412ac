//! The depth of the value stack before each instruction, on the paths that the quick tier takes.
#![forbid(unsafe_code)]

use crate::include::opcode::*;

/// A bytecode instruction with its prefixes folded in, and jump arguments made absolute.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub opcode: u8,
    pub arg: u16,
    pub lasti: u16,
}

/// What entering an `except` clause pushes: the exception handled so far, and the new one.
const HANDLER_VALUES: i32 = 6;

#[derive(Clone, Copy)]
struct Block {
    is_handler: bool,
    level: i32,
    /// An index into the list of blocks.
    outer: Option<usize>,
}

#[derive(Clone, Copy)]
struct State {
    depth: i32,
    block: Option<usize>,
}

/// `None` for an instruction that is never reached, and altogether for code that the compiler would not have made.
///
/// A `finally` body is taken to be entered normally, with one `None` on the stack.
pub(super) fn stack_depths(code: &[Decoded], stack_size: i32) -> Option<Vec<Option<u16>>> {
    let (mut depths, mut blocks) = (vec![None; code.len()], Vec::<Block>::new());
    let mut pending = vec![(0, State { depth: 0, block: None })];
    while let Some((index, state @ State { depth, block })) = pending.pop() {
        let known = depths.get_mut(index).filter(|_| (0..=stack_size).contains(&depth))?;
        match known.replace(depth as u16) {
            Some(earlier) if i32::from(earlier) == depth => continue,
            Some(_) => return None,
            None => {}
        }

        let Decoded { opcode, arg, .. } = code[index];
        let innermost = block.map(|index| blocks[index]);
        let mut open = |is_handler, level| {
            blocks.push(Block { is_handler, level, outer: block });
            Some(blocks.len() - 1)
        };
        let at = |depth| Some(State { depth, block });
        let after = |jump| stack_effect(opcode, arg.into(), Some(jump)).and_then(|effect| at(depth + effect));
        let (onward, jump) = match opcode {
            RETURN_VALUE | RAISE_VARARGS | BREAK_LOOP | CONTINUE_LOOP => (None, None),
            JUMP_FORWARD | JUMP_ABSOLUTE => (None, Some(state)),
            FOR_ITER | POP_JUMP_IF_FALSE | POP_JUMP_IF_TRUE | JUMP_IF_FALSE_OR_POP | JUMP_IF_TRUE_OR_POP => {
                (after(false), after(true))
            }
            SETUP_LOOP => (Some(State { depth, block: open(false, depth) }), Some(state)),
            SETUP_EXCEPT => (
                Some(State { depth, block: open(false, depth) }),
                Some(State { depth: depth + HANDLER_VALUES, block: open(true, depth) }),
            ),
            SETUP_FINALLY | SETUP_WITH | SETUP_ASYNC_WITH => {
                let level = depth - i32::from(opcode == SETUP_ASYNC_WITH);
                (Some(State { depth: after(false)?.depth, block: open(false, level) }), at(level + 1))
            }
            POP_BLOCK | POP_EXCEPT => (Some(State { depth: innermost?.level, block: innermost?.outer }), None),
            // After the last `except` clause, it raises again.
            END_FINALLY if innermost.is_some_and(|it| it.is_handler && depth == it.level + HANDLER_VALUES) => {
                (None, None)
            }
            END_FINALLY => (at(depth - 1), None),
            WITH_CLEANUP_START => (at(depth + 1), None),
            WITH_CLEANUP_FINISH => (at(depth - 2), None),
            _ => (Some(after(false)?), None),
        };
        if jump.is_some() && arg % 2 != 0 {
            return None;
        }
        pending.extend(jump.map(|state| (usize::from(arg / 2), state)));
        pending.extend(onward.map(|state| (index + 1, state)));
    }
    Some(depths)
}
