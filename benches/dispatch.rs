//! One small stack machine, dispatched by a `match` in a loop and by a table of handlers that jump to each other, as
//! the evaluator's do. loops.c has the same machine with C's computed goto.

use std::hint::black_box;

/// An opcode and its argument.
pub type Instruction = [u8; 2];
/// Runs a program that loops `counter` times, at least once.
pub type Machine = unsafe extern "C" fn(*const Instruction, u64) -> u64;

const CONSTANT: u8 = 0;
const PUSH_COUNTER: u8 = 1;
const ADD: u8 = 2;
const MULTIPLY: u8 = 3;
const XOR: u8 = 4;
const REPEAT: u8 = 5;
const HALT: u8 = 6;

/// `total = (total + counter) * 3 ^ (counter + 7)`, until the counter is zero.
#[rustfmt::skip]
pub const PROGRAM: [Instruction; 10] = [
    [PUSH_COUNTER, 0], [ADD, 0], [CONSTANT, 3], [MULTIPLY, 0],
    [PUSH_COUNTER, 0], [CONSTANT, 7], [ADD, 0], [XOR, 0],
    [REPEAT, 8], [HALT, 0],
];
pub const INSTRUCTIONS_PER_ROUND: usize = PROGRAM.len() - 1;

#[derive(Clone, Copy)]
struct Registers {
    code: *const Instruction,
    top: *mut u64,
    counter: u64,
}

/// The meaning of every instruction but `HALT`.
#[inline(always)]
unsafe fn execute(opcode: u8, Registers { code, top, counter }: Registers) -> Registers {
    let leave = |top: *mut u64, value| {
        *top = value;
        Registers { code: code.add(1), top, counter }
    };
    match opcode {
        CONSTANT => leave(top.add(1), (*code)[1].into()),
        PUSH_COUNTER => leave(top.add(1), counter),
        ADD => leave(top.sub(1), (*top.sub(1)).wrapping_add(*top)),
        MULTIPLY => leave(top.sub(1), (*top.sub(1)).wrapping_mul(*top)),
        XOR => leave(top.sub(1), *top.sub(1) ^ *top),
        REPEAT if counter > 1 => Registers { code: code.sub((*code)[1].into()), top, counter: counter - 1 },
        _ => {
            std::hint::cold_path();
            Registers { code: code.add(1), top, counter: 0 }
        }
    }
}

pub unsafe extern "C" fn run_with_match(code: *const Instruction, counter: u64) -> u64 {
    let mut stack = [0; 8];
    let mut registers = Registers { code: black_box(code), top: stack.as_mut_ptr(), counter };
    while (*registers.code)[0] != HALT {
        registers = execute((*registers.code)[0], registers);
    }
    *registers.top
}

type Handler = unsafe extern "C" fn(*const Instruction, *mut u64, u64) -> u64;

static HANDLERS: [Handler; 7] = [
    handle::<CONSTANT>,
    handle::<PUSH_COUNTER>,
    handle::<ADD>,
    handle::<MULTIPLY>,
    handle::<XOR>,
    handle::<REPEAT>,
    handle::<HALT>,
];

#[inline(always)]
unsafe fn dispatch(Registers { code, top, counter }: Registers) -> u64 {
    HANDLERS.get_unchecked(usize::from((*code)[0]))(code, top, counter)
}

unsafe extern "C" fn handle<const OPCODE: u8>(code: *const Instruction, top: *mut u64, counter: u64) -> u64 {
    // Only an optimiser makes the final call a jump. Without one, each round must return to its caller.
    if OPCODE == HALT || OPCODE == REPEAT && !cfg!(threaded_dispatch) {
        return *top;
    }
    dispatch(execute(OPCODE, Registers { code, top, counter }))
}

pub unsafe extern "C" fn run_with_table(code: *const Instruction, counter: u64) -> u64 {
    let mut stack = [0; 8];
    let (code, top) = (black_box(code), stack.as_mut_ptr());
    let last = if cfg!(threaded_dispatch) { counter } else { 1 };
    (last..=counter).rev().fold(0, |_, counter| dispatch(Registers { code, top, counter }))
}
