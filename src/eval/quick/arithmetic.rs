//! Operators on ints of up to two digits, and on floats.

use std::marker::PhantomData;

use super::operands::*;
use super::sinks::*;
use super::sites::{Family, Specialization, plan};
use super::*;

macro_rules! operators {
    ($($name:ident $symbol:literal $stem:literal: $binary:ident, $in_place:ident $(, $slot:ident)?;)*) => {
        /// On numbers, an operator and its in-place form are the same.
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Operator { $($name),* }

        impl Operator {
            /// The opcode's operator, and whether it is the in-place form.
            pub(super) const fn of(opcode: u8) -> Option<(Self, bool)> {
                match opcode {
                    $(op::$binary | op::$in_place => Some((Operator::$name, opcode == op::$in_place)),)*
                    _ => None,
                }
            }

            /// How error messages write it, and the name of its special method.
            pub(super) unsafe fn spelling(self, is_in_place: bool) -> (&'static str, *mut PyObject) {
                match (self, is_in_place) {
                    $((Operator::$name, false) => ($symbol, id!(concat!("__", $stem, "__"))),
                    (Operator::$name, true) => (concat!($symbol, "="), id!(concat!("__i", $stem, "__"))),)*
                }
            }

            pub(super) unsafe fn slot_of(self, ty: *mut PyTypeObject) -> Option<binaryfunc> {
                match self {
                    $($(Operator::$name => type_slot!(ty, tp_as_number.$slot),)?)*
                    _ => None,
                }
            }
        }
    };
}

operators! {
    Add "+" "add": BINARY_ADD, INPLACE_ADD, nb_add;
    Subtract "-" "sub": BINARY_SUBTRACT, INPLACE_SUBTRACT, nb_subtract;
    Multiply "*" "mul": BINARY_MULTIPLY, INPLACE_MULTIPLY, nb_multiply;
    Divide "/" "truediv": BINARY_TRUE_DIVIDE, INPLACE_TRUE_DIVIDE, nb_true_divide;
    FloorDivide "//" "floordiv": BINARY_FLOOR_DIVIDE, INPLACE_FLOOR_DIVIDE, nb_floor_divide;
    Modulo "%" "mod": BINARY_MODULO, INPLACE_MODULO, nb_remainder;
    Power "**" "pow": BINARY_POWER, INPLACE_POWER;
    And "&" "and": BINARY_AND, INPLACE_AND, nb_and;
    Or "|" "or": BINARY_OR, INPLACE_OR, nb_or;
    Xor "^" "xor": BINARY_XOR, INPLACE_XOR, nb_xor;
    ShiftLeft "<<" "lshift": BINARY_LSHIFT, INPLACE_LSHIFT, nb_lshift;
    ShiftRight ">>" "rshift": BINARY_RSHIFT, INPLACE_RSHIFT, nb_rshift;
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
    guarded::<A, B>(
        ip,
        frame,
        #[inline(always)]
        |site| {
            let (left, right) = operands::<A, B>(site, frame);
            let displaced = S::put_int(site, frame, left.place, O::apply(left.int()?, right.int()?)?)?;
            Some(Done(site.add(1 + S::STORES), [left.spent(), right.spent(), displaced]))
        },
    )
}

unsafe extern "C" fn float_operation<O: FloatOperation, A: Source, B: Source, S: Sink>(ip: Ip, frame: Frame) -> Step {
    guarded::<A, B>(
        ip,
        frame,
        #[inline(always)]
        |site| {
            let (left, right) = operands::<A, B>(site, frame);
            let ((x, x_is_float), (y, y_is_float)) = (left.real()?, right.real()?);
            require(O::TAKES_TWO_INTS || x_is_float || y_is_float)?;
            let displaced = S::put_float(site, frame, left.place, O::apply(x, y)?)?;
            Some(Done(site.add(1 + S::STORES), [left.spent(), right.spent(), displaced]))
        },
    )
}

/// `-x`, or with `INVERTS`, `~x`.
pub(super) unsafe extern "C" fn negate<const INVERTS: bool>(ip: Ip, frame: Frame) -> Step {
    let place = stack(ip, frame, 1);
    let negated = match *place {
        float if !INVERTS && PyFloat_CheckExact(float) => box_float(-PyFloat_AS_DOUBLE(float)),
        int if PyLong_CheckExact(int) => word_value(int).and_then(|word| box_int(-word - i64::from(INVERTS))),
        _ => None,
    };
    match negated {
        Some(negated) => Done(ip.add(1), [place.replace(negated), NOTHING, NOTHING]).go(ip, frame),
        None => negate_any::<INVERTS>(ip, frame),
    }
}

#[inline(never)]
unsafe extern "C" fn negate_any<const INVERTS: bool>(ip: Ip, frame: Frame) -> Step {
    let int = *stack(ip, frame, 1);
    if !PyLong_CheckExact(int) {
        return generic::run_generically(ip, frame);
    }
    publish_position(ip, frame);
    let result = if INVERTS { long_invert(int) } else { long_neg(int) }.into_c();
    Py_DECREF(int);
    generic::push_call_result(ip, frame, result)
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

macro_rules! fast_paths {
    (@try IntOperation, $site:ident, $frame:ident) => {
        let (left, right) = operands::<Stack, Stack>($site, $frame);
        This::apply(left.int()?, right.int()?).filter(|&result| unboxed::is_word(result))?;
    };
    (@try FloatOperation, $site:ident, $frame:ident) => {};
    ($function:ident: $family:ident, $operation:ident<$number:ty>, $plan:expr, |$x:ident, $y:ident|
        $($operator:ident $(($takes_ints:literal))? => $result:expr,)*) => {
        unsafe fn $function(operator: Operator, site: Ip, frame: Frame, target: Option<Target>) -> Option<Specialization> {
            $(if operator == Operator::$operator {
                struct This;
                impl $operation for This {
                    $(const TAKES_TWO_INTS: bool = $takes_ints;)?

                    #[inline(always)]
                    fn apply($x: $number, $y: $number) -> Option<$number> {
                        $result
                    }
                }
                // Operands that fit may still give a result that does not, time after time.
                fast_paths!(@try $operation, site, frame);
                return match target {
                    Some(Target::Item) => $plan.fusing_one_of_two::<$family<This, Assigning<Item>>>(site),
                    Some(Target::Attribute) => $plan.fusing_one_of_two::<$family<This, Assigning<Attribute>>>(site),
                    None => with_sink!(site, frame, |S| $plan.fusing_two::<$family<This, S>>(site)),
                };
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
    FloorDivide => if likely(y > 0) { Some(x.div_euclid(y)) } else { (-x).checked_div_euclid(-y) },
    Modulo => if likely(y > 0) { Some(x.rem_euclid(y)) } else { Some(-(-x).checked_rem_euclid(-y)?) },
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
    if left.int().is_some() && right.int().is_some() {
        Some(Numbers::Ints)
    } else {
        left.real().and(right.real()).and(Some(Numbers::Reals))
    }
}

pub(super) unsafe fn specialize(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    specialize_on_numbers(site, frame, history)
        .or_else(|| overloads::specialize(site, frame))
        .or_else(|| slots::specialize_operator(site, frame))
}

unsafe fn specialize_on_numbers(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    let target = augmented_target(site, frame).filter(|_| !history.has_missed_often());
    let (left, right) = operands::<Stack, Stack>(site, frame);
    match (Operator::of((*site).opcode)?.0, classify(site, frame)?) {
        (Operator::Divide, _) => {
            left.real().and(right.real()).and_then(|_| for_floats(Operator::Divide, site, frame, target))
        }
        (operator, Numbers::Ints) => for_ints(operator, site, frame, target),
        (operator, Numbers::Reals) => for_floats(operator, site, frame, target),
    }
}
