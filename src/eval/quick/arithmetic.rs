//! Operators on ints of up to two digits, and on floats.

use std::marker::PhantomData;

use super::operands::*;
use super::sites::{Family, Specialization, plan};
use super::unboxed::{is_word, may_leave_unboxed, put_unboxed_float, put_unboxed_int};
use super::*;

macro_rules! operators {
    ($($name:ident: $binary:ident, $in_place:ident;)*) => {
        /// On numbers, an operator and its in-place form are the same.
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Operator { $($name),* }

        impl Operator {
            pub(super) const fn of(opcode: u8) -> Option<Self> {
                match opcode {
                    $(op::$binary | op::$in_place => Some(Operator::$name),)*
                    _ => None,
                }
            }
        }
    };
}

operators! {
    Add: BINARY_ADD, INPLACE_ADD;
    Subtract: BINARY_SUBTRACT, INPLACE_SUBTRACT;
    Multiply: BINARY_MULTIPLY, INPLACE_MULTIPLY;
    Divide: BINARY_TRUE_DIVIDE, INPLACE_TRUE_DIVIDE;
    FloorDivide: BINARY_FLOOR_DIVIDE, INPLACE_FLOOR_DIVIDE;
    Modulo: BINARY_MODULO, INPLACE_MODULO;
    Power: BINARY_POWER, INPLACE_POWER;
    And: BINARY_AND, INPLACE_AND;
    Or: BINARY_OR, INPLACE_OR;
    Xor: BINARY_XOR, INPLACE_XOR;
    ShiftLeft: BINARY_LSHIFT, INPLACE_LSHIFT;
    ShiftRight: BINARY_RSHIFT, INPLACE_RSHIFT;
}

/// Where a number goes. Each method returns what it displaced, or `None`, having changed nothing, if it would have to
/// call the allocator.
pub(super) trait Sink {
    /// How many instructions are stepped over.
    const STORES: usize = 0;
    unsafe fn put_int(site: Ip, frame: Frame, place: Slot, value: i64) -> Option<*mut PyObject>;
    unsafe fn put_float(site: Ip, frame: Frame, place: Slot, value: f64) -> Option<*mut PyObject>;
}

pub(super) struct Unboxed;

impl Sink for Unboxed {
    #[inline(always)]
    unsafe fn put_int(_: Ip, _: Frame, place: Slot, value: i64) -> Option<*mut PyObject> {
        require(is_word(value))?;
        put_unboxed_int(place, value);
        Some(NOTHING)
    }

    #[inline(always)]
    unsafe fn put_float(_: Ip, frame: Frame, place: Slot, value: f64) -> Option<*mut PyObject> {
        put_unboxed_float(frame, place, value);
        Some(NOTHING)
    }
}

impl Sink for Stack {
    #[inline(always)]
    unsafe fn put_int(_: Ip, _: Frame, place: Slot, value: i64) -> Option<*mut PyObject> {
        *place = box_int(value)?;
        Some(NOTHING)
    }

    #[inline(always)]
    unsafe fn put_float(_: Ip, _: Frame, place: Slot, value: f64) -> Option<*mut PyObject> {
        *place = box_float(value)?;
        Some(NOTHING)
    }
}

/// The variable of the STORE_FAST that follows. If nobody else has the number that is in it, its box is reused.
impl Sink for Local {
    const STORES: usize = 1;

    #[inline(always)]
    unsafe fn put_int(site: Ip, frame: Frame, _: Slot, value: i64) -> Option<*mut PyObject> {
        let variable = local(site.add(1), frame);
        let old = *variable;
        if small_int_index(value).is_none() && value.unsigned_abs() < PyLong_BASE.into() && is_spare(old, &raw mut PyLong_Type) && Py_SIZE(old) <= 2 {
            Py_SET_SIZE(old, (value >> 63 | 1) as Py_ssize_t);
            (*old.cast::<PyLongObject>()).ob_digit[0] = value.unsigned_abs() as digit;
            return Some(NOTHING);
        }
        Some(variable.replace(box_int(value)?))
    }

    #[inline(always)]
    unsafe fn put_float(site: Ip, frame: Frame, _: Slot, value: f64) -> Option<*mut PyObject> {
        let variable = local(site.add(1), frame);
        if is_spare(*variable, &raw mut PyFloat_Type) {
            (*(*variable).cast::<PyFloatObject>()).ob_fval = value;
            return Some(NOTHING);
        }
        Some(variable.replace(box_float(value)?))
    }
}

#[inline(always)]
unsafe fn is_spare(object: *mut PyObject, ty: *mut PyTypeObject) -> bool {
    !object.is_null() && Py_REFCNT(object) == 1 && Py_TYPE(object) == ty
}

#[inline(always)]
fn small_int_index(value: i64) -> Option<usize> {
    Some(value.wrapping_add(5) as usize).filter(|&index| index <= 5 + 256)
}

#[inline(always)]
pub(super) unsafe fn box_int(value: i64) -> Option<*mut PyObject> {
    if let Some(index) = small_int_index(value) {
        return Some(Py_NewRef(&raw mut SMALL_INTS[index]).cast());
    }
    require(is_word(value))?;
    // The struct's padding is room for a second digit.
    let long = ready_object_block(size_of::<PyLongObject>()).cast::<PyLongObject>().check().ok()?;
    let (low, high) = (value.unsigned_abs() as digit & PyLong_MASK, (value.unsigned_abs() >> PyLong_SHIFT) as digit);
    (*long).ob_base = PyVarObject_HEAD_INIT(&raw mut PyLong_Type, ((value >> 63 | 1) << u32::from(high != 0)) as Py_ssize_t);
    (&raw mut (*long).ob_digit).cast::<[digit; 2]>().write([low, high]);
    Some(long.cast())
}

#[inline(always)]
unsafe fn box_float(ob_fval: f64) -> Option<*mut PyObject> {
    let float = FLOAT_FREE_LIST.take_unobserved().or_else(|| ready_object_block(size_of::<PyFloatObject>()).cast::<PyFloatObject>().check().ok())?;
    *float = PyFloatObject { ob_base: PyObject_HEAD_INIT(&raw mut PyFloat_Type), ob_fval };
    Some(float.cast())
}

/// An operation's fast path. `None` leaves errors and large results to the opcode.
trait IntOperation {
    fn apply(left: i64, right: i64) -> Option<i64>;
}

trait FloatOperation {
    /// Whether two ints give a float too.
    const TAKES_TWO_INTS: bool;
    fn apply(left: f64, right: f64) -> Option<f64>;
}

unsafe extern "C" fn int_operation<O: IntOperation, A: Source, B: Source, S: Sink>(ip: Ip, frame: Frame) -> Step {
    guarded::<A, B>(ip, frame, #[inline(always)] |site| {
        let (left, right) = operands::<A, B>(site, frame);
        let displaced = S::put_int(site, frame, left.place, O::apply(left.int()?, right.int()?)?)?;
        Some(Done(site.add(1 + S::STORES), [left.spent(), right.spent(), displaced]))
    })
}

unsafe extern "C" fn float_operation<O: FloatOperation, A: Source, B: Source, S: Sink>(ip: Ip, frame: Frame) -> Step {
    guarded::<A, B>(ip, frame, #[inline(always)] |site| {
        let (left, right) = operands::<A, B>(site, frame);
        let ((x, x_is_float), (y, y_is_float)) = (left.real()?, right.real()?);
        require(O::TAKES_TWO_INTS || x_is_float || y_is_float)?;
        let displaced = S::put_float(site, frame, left.place, O::apply(x, y)?)?;
        Some(Done(site.add(1 + S::STORES), [left.spent(), right.spent(), displaced]))
    })
}

pub(super) unsafe extern "C" fn negate(ip: Ip, frame: Frame) -> Step {
    attempt(ip, frame, || {
        let place = stack(ip, frame, 1);
        let negated = match *place {
            float if PyFloat_CheckExact(float) => box_float(-PyFloat_AS_DOUBLE(float)),
            int => require(PyLong_CheckExact(int)).and_then(|()| box_int(-word_value(int)?)),
        };
        Some(Done(ip.add(1), [place.replace(negated?), NOTHING, NOTHING]))
    })
}

struct OnInts<O, S>(PhantomData<(O, S)>);
struct OnFloats<O, S>(PhantomData<(O, S)>);

impl<O: IntOperation, S: Sink> Family for OnInts<O, S> {
    fn handler<A: Source, B: Source>() -> Handler {
        int_operation::<O, A, B, S>
    }
}

impl<O: FloatOperation, S: Sink> Family for OnFloats<O, S> {
    fn handler<A: Source, B: Source>() -> Handler {
        float_operation::<O, A, B, S>
    }
}

/// Evaluates `$body` with `$sink` as the best [`Sink`] for the result of `$site`.
macro_rules! with_sink {
    ($site:expr, $frame:expr, |$sink:ident| $body:expr) => {
        if (*$site.add(1)).opcode == op::STORE_FAST {
            type $sink = Local;
            $body
        } else if may_leave_unboxed($site, $frame) {
            type $sink = Unboxed;
            $body
        } else {
            type $sink = Stack;
            $body
        }
    };
}
pub(super) use with_sink;

macro_rules! fast_paths {
    ($function:ident: $family:ident, $operation:ident<$number:ty>, $plan:expr, |$x:ident, $y:ident|
        $($operator:ident $(($takes_ints:literal))? => $result:expr,)*) => {
        unsafe fn $function(operator: Operator, site: Ip, frame: Frame) -> Option<Specialization> {
            $(if operator == Operator::$operator {
                struct This;
                impl $operation for This {
                    $(const TAKES_TWO_INTS: bool = $takes_ints;)?

                    #[inline(always)]
                    fn apply($x: $number, $y: $number) -> Option<$number> {
                        $result
                    }
                }
                return with_sink!(site, frame, |S| $plan.fusing_two::<$family<This, S>>(site));
            })*
            None
        }
    };
}

fast_paths! {
    for_ints: OnInts, IntOperation<i64>, plan("int arithmetic", "both are exact ints of at most two digits, and so is the result"), |x, y|
    Add => Some(x + y),
    Subtract => Some(x - y),
    Multiply => x.checked_mul(y),
    FloorDivide => (y > 0).then(|| x.div_euclid(y)),
    Modulo => (y > 0).then(|| x.rem_euclid(y)),
    Power => x.checked_pow(y.try_into().ok()?),
    And => Some(x & y),
    Or => Some(x | y),
    Xor => Some(x ^ y),
    ShiftLeft => (0..62).contains(&y).then(|| x.checked_mul(1 << y))?,
    ShiftRight => (y >= 0).then(|| x >> y.min(63)),
}

fast_paths! {
    for_floats: OnFloats, FloatOperation<f64>, plan("float arithmetic", "each is an exact float, or an int that converts exactly"), |x, y|
    Add(false) => Some(x + y),
    Subtract(false) => Some(x - y),
    Multiply(false) => Some(x * y),
    Divide(true) => (y != 0.0).then(|| x / y),
    Power(false) => Some(x.powf(y)).filter(|power| power.is_finite() && x != 0.0),
}

pub(super) enum Numbers {
    Ints,
    Reals,
}

/// Which fast paths the top two operands fit.
pub(super) unsafe fn classify(site: Ip, frame: Frame) -> Option<Numbers> {
    let (left, right) = operands::<Stack, Stack>(site, frame);
    if left.int().is_some() && right.int().is_some() { Some(Numbers::Ints) } else { left.real().and(right.real()).and(Some(Numbers::Reals)) }
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, _: History) -> Option<Specialization> {
    let (left, right) = operands::<Stack, Stack>(site, frame);
    match (Operator::of((*site).opcode)?, classify(site, frame)?) {
        (Operator::Divide, _) => left.real().and(right.real()).and_then(|_| for_floats(Operator::Divide, site, frame)),
        (operator, Numbers::Ints) => for_ints(operator, site, frame),
        (operator, Numbers::Reals) => for_floats(operator, site, frame),
    }
}
