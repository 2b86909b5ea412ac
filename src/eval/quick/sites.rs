//! Sites: the instructions that choose their handler by looking at their operands.

use super::operands::{Constant, Local, Source, Stack};
use super::*;

/// A handler for a site, and one for the first of the loads that it can do without.
pub(super) struct Specialization {
    pub plan: Plan,
    pub handler: Handler,
    pub fused: Option<(u8, Handler)>,
}

/// One fast path, which can be instantiated for any sources of its top two operands.
pub(super) trait Family {
    fn handler<A: Source, B: Source>() -> Handler;
}

pub(super) const fn plan(action: &'static str, guard: &'static str) -> Plan {
    Plan { action, guard }
}

impl Plan {
    pub(super) fn on_stack(self, handler: Handler) -> Option<Specialization> {
        Some(Specialization { plan: self, handler, fused: None })
    }

    /// Reads the one operand in place if it is a local.
    pub(super) unsafe fn fusing_one(self, site: Ip, on_stack: Handler, on_local: Handler) -> Option<Specialization> {
        let fused = ((*site.sub(1)).opcode == op::LOAD_FAST).then_some((1, on_local));
        Some(Specialization { plan: self, handler: on_stack, fused })
    }

    /// Reads the upper of two operands in place if it can.
    pub(super) unsafe fn fusing_one_of_two<F: Family>(self, site: Ip) -> Option<Specialization> {
        let fused = match load_before(site, 1) {
            Some(op::LOAD_FAST) => Some((1, F::handler::<Stack, Local>())),
            Some(_) => Some((1, F::handler::<Stack, Constant>())),
            None => None,
        };
        Some(Specialization { plan: self, handler: F::handler::<Stack, Stack>(), fused })
    }

    /// Reads as many of the two operands in place as it can.
    pub(super) unsafe fn fusing_two<F: Family>(self, site: Ip) -> Option<Specialization> {
        let both = match load_before(site, 1).and_then(|upper| Some((load_before(site, 2)?, upper))) {
            Some((op::LOAD_FAST, op::LOAD_FAST)) => F::handler::<Local, Local>(),
            Some((op::LOAD_FAST, _)) => F::handler::<Local, Constant>(),
            Some((_, op::LOAD_FAST)) => F::handler::<Constant, Local>(),
            _ => return self.fusing_one_of_two::<F>(site),
        };
        Some(Specialization { plan: self, handler: F::handler::<Stack, Stack>(), fused: Some((2, both)) })
    }
}

/// The opcode of the instruction this far before the site, if it is a load that can be fused.
unsafe fn load_before(site: Ip, distance: usize) -> Option<u8> {
    let load = *site.sub(distance);
    // Reached by a jump, the site may have seen another value than the constant that a fused handler would trust.
    let is_trusted = load.opcode == op::LOAD_CONST && load.cache.constant.object == SEEN[distance - 1];
    (load.opcode == op::LOAD_FAST || is_trusted).then_some(load.opcode)
}

/// The top two values of the stack at the site that is being specialized.
static mut SEEN: [*mut PyObject; 2] = [null_mut(); 2];

type Specializer = unsafe fn(Ip, Frame, History) -> Option<Specialization>;

fn specializer(opcode: u8) -> Option<Specializer> {
    Some(match opcode {
        op::COMPARE_OP => branches::specialize_comparison,
        op::LOAD_ATTR | op::LOAD_METHOD | op::STORE_ATTR => attribute_plans::specialize,
        op::LOAD_GLOBAL | op::STORE_GLOBAL | op::LOAD_NAME | op::STORE_NAME => globals::specialize,
        op::BINARY_SUBSCR => subscripts::specialize_load,
        op::STORE_SUBSCR => subscripts::specialize_store,
        op::FOR_ITER => iteration::specialize_loop,
        op::UNPACK_SEQUENCE => iteration::specialize_unpacking,
        op::CALL_FUNCTION | op::CALL_METHOD | op::CALL_FUNCTION_KW => calls::specialize,
        _ => return arithmetic::Operator::of(opcode).map(|_| arithmetic::specialize as Specializer),
    })
}

pub(super) fn is_site(opcode: u8) -> bool {
    specializer(opcode).is_some()
}

/// Chooses a site's handler for the operands now on the stack, which are all boxed. No Python code runs.
#[inline(never)]
pub(super) unsafe extern "C" fn specialize(site: Ip, frame: Frame) {
    let code = (*frame).f_code;
    let translation = (*code_private(code)).translation.cast::<Translation>();
    let history = (*translation).histories.as_mut_ptr().offset(site.offset_from(instructions_of(code)));
    for load in (1..=(*history).fused_loads).map(|distance| site.sub(distance.into())) {
        (*load).handler = translate::initial_handler(load, code);
    }

    SEEN = [*stack(site, frame, 1), *stack(site, frame, 2)];
    let chosen = specializer((*site).opcode).and_then(|specializer| specializer(site, frame, *history));
    (*site).handler = chosen.as_ref().map_or(generic::miss, |chosen| chosen.handler);
    let fused = chosen.as_ref().and_then(|chosen| chosen.fused);
    if let Some((loads, handler)) = fused {
        (*site.sub(loads.into())).handler = handler;
    }
    let specializations = (*history).specializations.saturating_add(1);
    *history = History {
        plan: chosen.map(|chosen| PlanNumber::of(chosen.plan)),
        fused_loads: fused.map_or(0, |(loads, _)| loads),
        specializations,
    };
    // A site that keeps changing its mind is asked less and less often.
    (*site).patience = (4_u32 << specializations.min(6)).min(255) as u8;
}
