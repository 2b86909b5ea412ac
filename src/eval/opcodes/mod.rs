//! What each opcode means, written once for both tiers (the body of `_PyEval_EvalFrameDefault` in Python/ceval.c).
//!
//! An opcode is a function of its own name. It pops what it uses, pushes what it makes, and says where control goes.
//! Jump arguments arrive as absolute offsets.

mod calls;
mod containers;
mod control;
mod coroutines;
mod imports;
mod operators;
mod stack;
mod variables;

pub(super) use self::operators::release_binary_operands;
pub(super) use super::unwind::Flow;
use crate::include::opcode::{self as op, for_each_opcode};
use crate::python::*;

/// A running frame and its stack pointer, which is the next free slot.
pub struct Machine {
    pub frame: *mut PyFrameObject,
    pub sp: *mut *mut PyObject,
}

/// Two registers.
#[repr(C)]
pub struct Outcome {
    pub sp: *mut *mut PyObject,
    pub flow: Flow,
}

type Effect = PyResult<Flow>;
const NEXT: Effect = Ok(Flow::Next);

impl Machine {
    #[inline(always)]
    pub(super) fn outcome_of(mut self, body: impl FnOnce(&mut Self) -> Effect) -> Outcome {
        let flow = body(&mut self).unwrap_or(Flow::Error);
        Outcome { sp: self.sp, flow }
    }

    /// Steals `value`, which may be NULL.
    #[inline(always)]
    pub(super) unsafe fn push_raw(&mut self, value: *mut PyObject) {
        *self.sp = value;
        self.sp = self.sp.add(1);
    }

    #[inline(always)]
    pub(super) unsafe fn pop_raw(&mut self) -> *mut PyObject {
        self.sp = self.sp.sub(1);
        // Two pops must not become one wide load, which would wait for both pushes to reach the cache.
        self.sp.read_volatile()
    }

    #[inline(always)]
    pub(super) unsafe fn push(&mut self, value: Owned) {
        self.push_raw(value.into_raw());
    }

    #[inline(always)]
    pub(super) unsafe fn pop(&mut self) -> Owned {
        Owned::steal(self.pop_raw())
    }

    /// Pushes what a C API function returned, and goes on.
    #[inline(always)]
    unsafe fn push_result(&mut self, result: *mut PyObject) -> Effect {
        self.push_raw(result.check()?);
        NEXT
    }

    /// Borrowed. The top is at depth 1.
    #[inline(always)]
    unsafe fn peek(&self, depth: u32) -> *mut PyObject {
        *self.sp.sub(depth as usize)
    }

    /// The top `count` values, bottom first, borrowed.
    #[inline(always)]
    unsafe fn top_values<'a>(&self, count: u32) -> &'a mut [*mut PyObject] {
        std::slice::from_raw_parts_mut(self.sp.sub(count as usize), count as usize)
    }

    #[inline(always)]
    unsafe fn discard(&mut self, count: u32) {
        (0..count).for_each(|_| drop(self.pop()));
    }

    #[inline(always)]
    pub(super) unsafe fn push_block(&mut self, kind: c_int, handler: c_int) {
        PyFrame_BlockSetup(self.frame, kind, handler, self.sp.offset_from((*self.frame).f_valuestack) as c_int);
    }

    #[inline(always)]
    unsafe fn code(&self) -> *mut PyCodeObject {
        (*self.frame).f_code
    }

    #[inline(always)]
    unsafe fn name(&self, index: u32) -> *mut PyObject {
        PyTuple_GET_ITEM((*self.code()).co_names, index as Py_ssize_t)
    }
}

pub trait Opcode {
    const NUMBER: u8;
    /// The opcode's function, with its body out of line.
    const OUTLINED: unsafe extern "C" fn(*mut PyFrameObject, *mut *mut PyObject, u32) -> Outcome;

    unsafe fn meaning(machine: &mut Machine, arg: u32) -> Effect;

    #[inline(always)]
    unsafe fn run(frame: *mut PyFrameObject, sp: *mut *mut PyObject, arg: u32) -> Outcome {
        if is_tiny(Self::NUMBER) { inlined::<Self>(frame, sp, arg) } else { Self::OUTLINED(frame, sp, arg) }
    }
}

#[inline(always)]
unsafe fn inlined<Op: Opcode + ?Sized>(frame: *mut PyFrameObject, sp: *mut *mut PyObject, arg: u32) -> Outcome {
    let mut machine = Machine { frame, sp };
    let flow = Op::meaning(&mut machine, arg).unwrap_or(Flow::Error);
    Outcome { sp: machine.sp, flow }
}

#[inline(never)]
unsafe extern "C" fn outlined<Op: Opcode>(frame: *mut PyFrameObject, sp: *mut *mut PyObject, arg: u32) -> Outcome {
    inlined::<Op>(frame, sp, arg)
}

/// Smaller than the call that would reach it.
const fn is_tiny(opcode: u8) -> bool {
    use op::*;
    matches!(opcode, NOP | POP_TOP | ROT_TWO | ROT_THREE | DUP_TOP | DUP_TOP_TWO | LOAD_CONST | LOAD_FAST | STORE_FAST)
        || matches!(
            opcode,
            LOAD_CLOSURE | LOAD_DEREF | STORE_DEREF | JUMP_FORWARD | JUMP_ABSOLUTE | RETURN_VALUE | BREAK_LOOP
        )
        || matches!(
            opcode,
            POP_JUMP_IF_FALSE | POP_JUMP_IF_TRUE | JUMP_IF_FALSE_OR_POP | JUMP_IF_TRUE_OR_POP | UNARY_NOT
        )
}

/// Some jumps count from `next`, the offset of the following instruction.
#[inline(always)]
pub fn absolute_argument(opcode: u8, arg: u32, next: usize) -> u32 {
    use op::*;
    match opcode {
        FOR_ITER | JUMP_FORWARD | SETUP_LOOP | SETUP_EXCEPT | SETUP_FINALLY | SETUP_WITH | SETUP_ASYNC_WITH => {
            arg.wrapping_add(next as u32)
        }
        _ => arg,
    }
}

/// A type for each opcode, so that a handler can be instantiated for it.
pub mod named {
    use super::*;

    mod function {
        pub(super) use super::super::{
            calls::*, containers::*, control::*, coroutines::*, imports::*, operators::*, stack::*, variables::*,
        };
    }

    macro_rules! opcode_types {
        (|$arg:ident, $jump:ident| $($name:ident = $number:literal, $effect:expr;)*) => {
            opcode_types!(@each Unknown unknown_opcode 0 $(, $name $name $number)*);
        };
        (@each $($name:ident $function:ident $number:literal),*) => {$(
            pub struct $name;

            impl Opcode for $name {
                const NUMBER: u8 = $number;
                const OUTLINED: unsafe extern "C" fn(*mut PyFrameObject, *mut *mut PyObject, u32) -> Outcome = outlined::<Self>;

                #[inline(always)]
                unsafe fn meaning(machine: &mut Machine, arg: u32) -> Effect {
                    function::$function(machine, arg)
                }
            }
        )*};
    }
    for_each_opcode!(opcode_types);
}
