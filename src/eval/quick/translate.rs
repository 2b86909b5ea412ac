//! Turning a code object into instructions, and choosing the handlers that need no knowledge of types.

use super::depths::{Decoded, stack_depths};
use super::operands::{Constant, Local, Stack};
use super::*;
use crate::eval::entry::RESUMABLE;
use crate::eval::opcodes::{absolute_argument, named};

/// `None` if anything is too large for an instruction's fields.
fn decode(bytecode: &[u8]) -> Option<Vec<Decoded>> {
    let (mut high_bits, mut start) = (0, 0);
    let decode_one = |(index, pair): (usize, &[u8])| {
        let (opcode, arg, next) = (pair[0], high_bits | u32::from(pair[1]), 2 * index + 2);
        let decoded = Decoded { opcode, arg: absolute_argument(opcode, arg, next).try_into().ok()?, lasti: start };
        (high_bits, start) = if opcode == op::EXTENDED_ARG { (arg << 8, start) } else { (0, next.try_into().ok()?) };
        Some(decoded)
    };
    bytecode.chunks_exact(2).enumerate().map(decode_one).collect()
}

/// Attaches a translation to the code, unless it is too large or hand-made in a way that the quick tier cannot follow.
pub(super) unsafe fn translate(code: *mut PyCodeObject) -> Option<()> {
    let decoded = decode(bytes_slice((*code).co_code))?;
    let variables = variable_count(code);
    require(variables + ((*code).co_stacksize as isize) < UNREACHED as isize)?;
    let depths = stack_depths(&decoded, (*code).co_stacksize)?;

    // Handlers look at their neighbours, and instructions point at each other, so the vector never grows again.
    let sentinel = Instruction::running(generic::generic::<named::NOP>);
    let relays = decoded
        .iter()
        .enumerate()
        .filter(|(index, it)| is_branch(it.opcode) && usize::from(it.arg) <= 2 * index)
        .count();
    let mut instructions = vec![sentinel; decoded.len() + 2 + relays];
    let first = instructions.as_mut_ptr().add(1);
    for (index, (&Decoded { opcode, arg, lasti }, depth)) in decoded.iter().zip(depths).enumerate() {
        let Some(depth) = depth else { continue };
        let ip = first.add(index);
        *ip = Instruction { top: variables as u16 + depth, lasti, arg, opcode, patience: 1, ..sentinel };
        match opcode {
            op::LOAD_CONST => {
                (*ip).cache.constant = constant_cache(*tuple_items((*code).co_consts).get(usize::from(arg))?)
            }
            op::LOAD_DEREF | op::STORE_DEREF => (*ip).cache.slot = arg.checked_add((*code).co_nlocals as u16)?,
            _ => {}
        }
    }

    let reached = || (0..decoded.len()).map(|index| first.add(index)).filter(|&ip| (*ip).top != UNREACHED);
    let mut relay = first.add(decoded.len() + 1);
    for ip in reached() {
        link_jump(ip, first, &mut relay);
    }
    reached().for_each(|ip| (*ip).handler = initial_handler(ip, code));
    // A jump knows both places where it goes on, so it can run from its prefix's place as well.
    for ip in reached().rev().filter(|&ip| (*ip).opcode == op::EXTENDED_ARG) {
        if matches!(
            (*ip.add(1)).opcode,
            op::JUMP_ABSOLUTE | op::JUMP_FORWARD | op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE
        ) {
            *ip = *ip.add(1);
        }
    }
    for ip in reached().filter(|&ip| (*ip).opcode == op::LOAD_FAST) {
        (*ip).handler = initial_handler(ip, code);
    }

    let private = code_private(code);
    let histories = vec![History::default(); decoded.len()];
    (*private).translation = Box::into_raw(Box::new(Translation { instructions, histories })).cast();
    (*private).quick = first.cast();
    (*private).simple_call_slots = if needs_no_binding(code) { (*code).co_argcount as u32 + 1 } else { 0 };
    (*private).direct_call_slots =
        if (*code).co_flags.intersects(RESUMABLE) { 0 } else { (*private).simple_call_slots };
    Some(())
}

/// A call with exactly the positional arguments only has to copy them, and the closure.
unsafe fn needs_no_binding(code: *mut PyCodeObject) -> bool {
    let flags = (*code).co_flags;
    flags.contains(CodeFlags::OPTIMIZED | CodeFlags::NEWLOCALS)
        && !flags.intersects(CodeFlags::VARARGS | CodeFlags::VARKEYWORDS)
        && (*code).co_kwonlyargcount == 0
        && Py_SIZE((*code).co_cellvars) == 0
}

unsafe fn constant_cache(object: *mut PyObject) -> ConstantCache {
    let int = if PyLong_CheckExact(object) { word_value(object).unwrap_or(0) } else { 0 };
    ConstantCache {
        object,
        int,
        float: if PyFloat_CheckExact(object) { PyFloat_AS_DOUBLE(object) } else { int as f64 },
    }
}

fn is_branch(opcode: u8) -> bool {
    matches!(opcode, op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE | op::JUMP_IF_FALSE_OR_POP | op::JUMP_IF_TRUE_OR_POP)
}

/// Every loop must look for interrupts. FOR_ITER does, and so does a backward JUMP_ABSOLUTE to anything else.
unsafe fn closes_unwatched_loop(from: Ip, to: Ip) -> bool {
    to <= from && (*to).opcode != op::FOR_ITER
}

/// Fills in where a jump goes, stepping over instructions that would do nothing.
unsafe fn link_jump(ip: Ip, first: Ip, relay: &mut Ip) {
    let target_of = |jump: Ip| first.add(usize::from((*jump).arg / 2));
    let land = |mut place: Ip| loop {
        place = match (*place).opcode {
            op::EXTENDED_ARG => place.add(1),
            op::JUMP_FORWARD => target_of(place),
            op::JUMP_ABSOLUTE if (*target_of(place)).opcode == op::FOR_ITER => target_of(place),
            _ => break place,
        };
    };
    let opcode = (*ip).opcode;
    if matches!(opcode, op::JUMP_ABSOLUTE | op::JUMP_FORWARD | op::FOR_ITER) {
        (*ip).cache.branch.if_true = land(target_of(ip));
    } else if matches!(opcode, op::LIST_APPEND | op::MAP_ADD) {
        (*ip).cache.branch.if_true = land(ip.add(1));
    } else if is_branch(opcode) {
        let mut target = land(target_of(ip));
        if closes_unwatched_loop(ip, target) {
            **relay = Instruction { handler: simple::loop_back, top: (*target).top, ..*ip };
            (**relay).cache.branch.if_true = target;
            target = std::mem::replace(relay, relay.add(1));
        }
        let (onward, jumps_if_true) =
            (land(ip.add(1)), matches!(opcode, op::POP_JUMP_IF_TRUE | op::JUMP_IF_TRUE_OR_POP));
        (*ip).cache.branch = if jumps_if_true {
            Branch { if_false: onward, if_true: target }
        } else {
            Branch { if_false: target, if_true: onward }
        };
    }
}

/// Whether a site would like to start its fused handler at this load, which a pair must then not step over.
unsafe fn leads_a_fusion(load: Ip) -> bool {
    let takes_one = matches!(
        (*load.add(1)).opcode,
        op::LOAD_ATTR
            | op::LOAD_METHOD
            | op::UNPACK_SEQUENCE
            | op::LIST_APPEND
            | op::RETURN_VALUE
            | op::POP_JUMP_IF_FALSE
            | op::POP_JUMP_IF_TRUE
    );
    let is_load = |ip: Ip| matches!((*ip).opcode, op::LOAD_FAST | op::LOAD_CONST);
    let fuses_two = |ip: Ip| {
        unboxed::accepts_unboxed((*ip).opcode) >= 2 || matches!((*ip).opcode, op::STORE_ATTR | op::STORE_SUBSCR)
    };
    takes_one || is_load(load.add(1)) && fuses_two(load.add(2)) || !is_load(load.sub(1)) && fuses_two(load.add(1))
}

pub(super) unsafe fn initial_handler(ip: Ip, code: *mut PyCodeObject) -> Handler {
    use op::*;
    use simple::*;
    let following = (*ip.add(1)).opcode;
    let depth = (*ip).top as Py_ssize_t - variable_count(code);
    let pairs = || !leads_a_fusion(ip.add(1));
    match (*ip).opcode {
        LOAD_FAST => match following {
            POP_JUMP_IF_FALSE | POP_JUMP_IF_TRUE => branches::branch_on_truth::<Local>,
            RETURN_VALUE if depth == 0 => frames::return_value::<Local>,
            STORE_FAST => copy_to_local::<Local>,
            LIST_APPEND => append_to_list::<Local>,
            LOAD_FAST if pairs() => load_two::<Local, Local>,
            LOAD_CONST if pairs() => load_two::<Local, Constant>,
            _ => load::<Local>,
        },
        LOAD_CONST => match following {
            RETURN_VALUE if depth == 0 => frames::return_value::<Constant>,
            STORE_FAST => copy_to_local::<Constant>,
            LOAD_FAST if pairs() => load_two::<Constant, Local>,
            LOAD_CONST if pairs() => load_two::<Constant, Constant>,
            _ => load::<Constant>,
        },
        STORE_FAST if following == LOAD_FAST && pairs() => store_then_load,
        STORE_FAST => store_local,
        LOAD_DEREF => load_cell,
        STORE_DEREF => store_cell,
        POP_TOP => pop_top,
        NOP | EXTENDED_ARG => infallible::<named::NOP>,
        ROT_TWO => infallible::<named::ROT_TWO>,
        ROT_THREE => infallible::<named::ROT_THREE>,
        DUP_TOP => infallible::<named::DUP_TOP>,
        DUP_TOP_TWO => infallible::<named::DUP_TOP_TWO>,
        LOAD_CLOSURE => infallible::<named::LOAD_CLOSURE>,
        SETUP_LOOP | SETUP_EXCEPT | SETUP_FINALLY => open_block,
        POP_BLOCK if (*ip).top == (*ip.add(1)).top => close_empty_block,
        BREAK_LOOP => break_loop,
        END_FINALLY => end_finally,
        UNARY_NOT => branches::not,
        UNARY_NEGATIVE => arithmetic::negate::<false>,
        UNARY_INVERT => arithmetic::negate::<true>,
        BUILD_SLICE if following == BINARY_SUBSCR => subscripts::slice_of_sequence::<BINARY_SUBSCR>,
        BUILD_SLICE if following == STORE_SUBSCR => subscripts::slice_of_sequence::<STORE_SUBSCR>,
        BUILD_SLICE if following == DELETE_SUBSCR => subscripts::slice_of_sequence::<DELETE_SUBSCR>,
        BUILD_LIST => build_list,
        BUILD_TUPLE if (*ip).arg > 0 => build_tuple,
        GET_ITER => iteration::get_iterator,
        GET_YIELD_FROM_ITER if generators::leads_to_delegation(ip) => generators::begin_delegation::<false>,
        LIST_APPEND => append_to_list::<Stack>,
        MAP_ADD => add_to_dict,
        JUMP_ABSOLUTE if closes_unwatched_loop(ip, (*ip).cache.branch.if_true) => loop_back,
        JUMP_ABSOLUTE | JUMP_FORWARD => jump,
        POP_JUMP_IF_FALSE | POP_JUMP_IF_TRUE => branches::branch_on_truth::<Stack>,
        JUMP_IF_FALSE_OR_POP => branches::jump_or_pop::<false>,
        JUMP_IF_TRUE_OR_POP => branches::jump_or_pop::<true>,
        RETURN_VALUE if depth == 1 => frames::return_value::<Stack>,
        RETURN_VALUE => frames::return_from_loops,
        GET_AWAITABLE if generators::leads_to_delegation(ip) => generators::begin_delegation::<true>,
        YIELD_VALUE if !(*code).co_flags.contains(CodeFlags::ASYNC_GENERATOR) => generators::yield_value,
        YIELD_FROM => generators::yield_from,
        opcode if sites::is_site(opcode) => generic::miss,
        opcode => generic::GENERIC[usize::from(opcode)],
    }
}
