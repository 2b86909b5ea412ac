//! The quick tier's instructions and their caches.

use super::attribute_plans::{AttributeCache, SharedKey};
use super::*;

pub(super) type Ip = *mut Instruction;
pub(super) type Frame = *mut PyFrameObject;
pub(super) type Slot = *mut *mut PyObject;
pub(super) type Handler = unsafe extern "C" fn(Ip, Frame) -> Step;

/// The `top` of an instruction that no path was found to.
pub(super) const UNREACHED: u16 = u16::MAX;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Instruction {
    pub(super) handler: Handler,
    /// The first free stack slot before this instruction, as an index into `f_localsplus`.
    pub(super) top: u16,
    /// What `f_lasti` must be whenever something could look: the offset, or that of the first EXTENDED_ARG.
    pub(super) lasti: u16,
    /// The whole argument; for a jump, the absolute target.
    pub(super) arg: u16,
    pub(super) opcode: u8,
    /// How many more failed guards a site takes before it looks at its operands again.
    pub(super) patience: u8,
    pub(super) cache: Cache,
}

/// Objects in a cache are not counted: the code's constants, or a guard, keep them alive.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) union Cache {
    pub constant: ConstantCache,
    pub branch: Branch,
    /// What a comparison pushes when it is false and when it is true.
    pub answers: [*mut PyObject; 2],
    pub attribute: AttributeCache,
    pub polymorphic: SharedKey,
    pub global: GlobalCache,
    pub entry: EntryCache,
    pub operator: SlotCache,
    pub overload: OverloadCache,
    /// A type, and what calling it does.
    pub conversion: (*mut PyObject, unaryfunc),
    /// A type, and how its instances are called.
    pub array_call: (*mut PyTypeObject, ArrayCall),
    /// The local variables that an unpacking fills.
    pub targets: [u8; 24],
    pub builtin: *mut PyMethodDef,
    /// An index into `f_localsplus`.
    pub slot: u16,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct ConstantCache {
    pub object: *mut PyObject,
    /// The value in each form that it has.
    pub int: i64,
    pub float: f64,
}

/// An unconditional jump has only `if_true`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub if_false: Ip,
    pub if_true: Ip,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct GlobalCache {
    pub globals_version: u64,
    pub builtins_version: u64,
    pub value: *mut PyObject,
}

/// The types are only compared, so they may die.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct SlotCache {
    pub ty: *mut PyTypeObject,
    pub right_type: *mut PyTypeObject,
    pub function: Option<binaryfunc>,
}

/// The left operand's version tag stands for `function`, its special method.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct OverloadCache {
    pub version: u32,
    pub right_type: *mut PyTypeObject,
    pub function: *mut PyObject,
}

/// Where a name was last found among a dict's entries.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct EntryCache {
    pub name: *mut PyObject,
    pub index: usize,
}

impl Instruction {
    pub(super) const fn running(handler: Handler) -> Self {
        let cache = Cache { global: GlobalCache { globals_version: 0, builtins_version: 0, value: null_mut() } };
        Instruction { handler, top: UNREACHED, lasti: 0, arg: 0, opcode: op::NOP, patience: 0, cache }
    }
}

/// What only the slow paths and the study tools need to know about an instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    pub plan: Option<PlanNumber>,
    /// How many loads before the site have been fused into it.
    pub fused_loads: u8,
    pub specializations: u8,
}

impl History {
    /// The site has had to think again and again, so a plan that asks less will serve it better.
    pub fn has_missed_often(self) -> bool {
        self.specializations >= 5
    }
}

/// What a handler does, and what must hold for it to do so.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    pub action: &'static str,
    pub guard: &'static str,
}

/// A [`Plan`] in one byte, since every instruction has room for one. There are a few dozen.
#[derive(Clone, Copy)]
pub(super) struct PlanNumber(u8);

static mut PLANS: Vec<Plan> = Vec::new();

impl PlanNumber {
    pub unsafe fn of(plan: Plan) -> Self {
        let known = PLANS.iter().position(|&known| known == plan);
        PlanNumber(known.unwrap_or_else(|| {
            PLANS.push(plan);
            PLANS.len() - 1
        }) as u8)
    }

    pub unsafe fn plan(self) -> Plan {
        PLANS[usize::from(self.0)]
    }
}

/// Owns a code object's instructions.
pub(super) struct Translation {
    /// One for each bytecode instruction, with a sentinel at each end; then the relays that backward branches use.
    pub instructions: Vec<Instruction>,
    pub histories: Vec<History>,
}

#[inline(always)]
pub(super) unsafe fn slot(frame: Frame, index: u16) -> Slot {
    frame_fast_locals(frame).add(index.into())
}

/// The place of the value at `depth` before `ip` runs. The top is at depth 1, and 0 is the first free slot.
#[inline(always)]
pub(super) unsafe fn stack(ip: Ip, frame: Frame, depth: usize) -> Slot {
    slot(frame, (*ip).top).sub(depth)
}

/// The local variable that `ip` loads or stores.
#[inline(always)]
pub(super) unsafe fn local(ip: Ip, frame: Frame) -> Slot {
    slot(frame, (*ip).arg)
}

#[inline(always)]
pub(super) unsafe fn name_at(ip: Ip, frame: Frame) -> *mut PyObject {
    PyTuple_GET_ITEM((*(*frame).f_code).co_names, (*ip).arg as Py_ssize_t)
}

/// Comes before anything that could look at the frame.
#[inline(always)]
pub(super) unsafe fn publish_position(ip: Ip, frame: Frame) {
    (*frame).f_lasti = (*ip).lasti.into();
}

#[inline(always)]
pub(super) fn require(condition: bool) -> Option<()> {
    likely(condition).then_some(())
}
