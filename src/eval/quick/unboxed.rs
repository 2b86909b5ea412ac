//! Ints and floats that go from one operator to the next without becoming objects.
//!
//! An unboxed int sits in its stack slot, shifted left with the low bit set. For a float the slot holds a tag, and the
//! value is in the frame's private area. Nothing else reads the stack of a running frame, and any path out of the
//! quick tier boxes or discards them first.

use super::*;

const INT_TAG: usize = 1;
const FLOAT_TAG: usize = 2;

/// The ints that the quick tier computes with have at most two digits, so that sums cannot overflow.
#[inline(always)]
pub(super) fn is_word(value: i64) -> bool {
    value.unsigned_abs() >> (2 * PyLong_SHIFT) == 0
}

#[inline(always)]
pub(super) fn is_unboxed(value: *mut PyObject) -> bool {
    value.addr() & (INT_TAG | FLOAT_TAG) != 0
}

#[inline(always)]
pub(super) fn unboxed_int(value: *mut PyObject) -> Option<i64> {
    (value.addr() & INT_TAG != 0).then(|| value.addr() as i64 >> 1)
}

#[inline(always)]
unsafe fn float_place(frame: Frame, place: Slot) -> *mut f64 {
    &raw mut (*frame_private(frame)).unboxed_floats[place.addr() / size_of::<usize>() % UNBOXED_FLOAT_SLOTS]
}

#[inline(always)]
pub(super) unsafe fn unboxed_float(frame: Frame, place: Slot) -> Option<f64> {
    ((*place).addr() == FLOAT_TAG).then(|| *float_place(frame, place))
}

#[inline(always)]
pub(super) unsafe fn put_unboxed_int(place: Slot, value: i64) {
    *place = std::ptr::without_provenance_mut((value << 1) as usize | INT_TAG);
}

#[inline(always)]
pub(super) unsafe fn put_unboxed_float(frame: Frame, place: Slot, value: f64) {
    *place = std::ptr::without_provenance_mut(FLOAT_TAG);
    *float_place(frame, place) = value;
}

/// False if memory ran out.
#[inline(always)]
unsafe fn box_in_place(frame: Frame, place: Slot) -> bool {
    if is_unboxed(*place) {
        *place =
            unboxed_int(*place).map_or_else(|| float_from_f64(*float_place(frame, place)), |int| long_from_i64(int));
        return !(*place).is_null();
    }
    true
}

/// Makes objects of all unboxed values below `sp`. False if memory ran out.
#[inline(never)]
pub(super) unsafe extern "C" fn box_temporaries(frame: Frame, sp: Slot) -> bool {
    slots_between((*frame).f_valuestack, sp).all(|place| box_in_place(frame, place))
}

/// [`box_temporaries`], for the operands of one instruction.
#[inline(never)]
pub(super) unsafe extern "C" fn box_operands(ip: Ip, frame: Frame) -> bool {
    box_in_place(frame, stack(ip, frame, 1))
        && (accepts_unboxed((*ip).opcode) < 2 || box_in_place(frame, stack(ip, frame, 2)))
}

/// For an exception, which pops them anyway.
pub unsafe fn discard_temporaries(frame: Frame, sp: Slot) {
    slots_between((*frame).f_valuestack, sp).filter(|&place| is_unboxed(*place)).for_each(|place| *place = null_mut());
}

/// How many values from the top of the stack may be unboxed when this opcode runs.
pub(super) const fn accepts_unboxed(opcode: u8) -> usize {
    match opcode {
        op::COMPARE_OP | op::BINARY_SUBSCR => 2,
        op::STORE_SUBSCR | op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE => 1,
        _ if arithmetic::Operator::of(opcode).is_some() => 2,
        _ => 0,
    }
}

/// Whether the value that `producer` pushes goes, without a jump or a yield on the way, to an opcode that takes it so.
pub(super) unsafe fn may_leave_unboxed(producer: Ip, frame: Frame) -> bool {
    let mut ip = producer.add(1);
    let place = stack(ip, frame, 1);
    // Deeper floats would share a place in the private area.
    if place.offset_from((*frame).f_valuestack) >= UNBOXED_FLOAT_SLOTS as isize {
        return false;
    }
    loop {
        let depth = stack(ip, frame, 0).offset_from(place) as usize;
        let operands = match (*ip).opcode {
            opcode if depth <= accepts_unboxed(opcode) => return true,
            op::LOAD_FAST | op::LOAD_CONST | op::LOAD_GLOBAL | op::LOAD_NAME | op::LOAD_DEREF | op::EXTENDED_ARG => 0,
            op::LOAD_ATTR | op::LOAD_METHOD | op::UNARY_NEGATIVE => 1,
            op::CALL_FUNCTION => usize::from((*ip).arg) + 1,
            op::CALL_METHOD => usize::from((*ip).arg) + 2,
            opcode if accepts_unboxed(opcode) == 2 => 2,
            _ => return false,
        };
        if depth <= operands {
            return false;
        }
        ip = ip.add(1);
    }
}
