//! Truth tests and comparisons, fused with the branch that follows.

use std::marker::PhantomData;

use super::arithmetic::{Numbers, classify};
use super::generic::run_generically;
use super::operands::*;
use super::sites::{Family, Specialization, plan};
use super::*;

/// The truth of an object whose type cannot run Python code to decide.
#[inline(always)]
pub(super) unsafe fn plain_truth(value: *mut PyObject) -> Option<bool> {
    if value == Py_True() {
        return Some(true);
    }
    if value == Py_False() || value == Py_None() {
        return Some(false);
    }
    let ty = Py_TYPE(value);
    // Each of these keeps its length, or its sign, where `ob_size` is.
    let sized = [
        &raw mut PyLong_Type,
        &raw mut PyList_Type,
        &raw mut PyTuple_Type,
        &raw mut PyDict_Type,
        &raw mut PyBytes_Type,
    ];
    if sized.contains(&ty) || PyUnicode_CheckExact(value) && PyUnicode_IS_READY(value) {
        return Some(Py_SIZE(value) != 0);
    }
    let has_opinion = type_slot!(ty, tp_as_number.nb_bool).is_some()
        || type_slot!(ty, tp_as_mapping.mp_length).is_some()
        || type_slot!(ty, tp_as_sequence.sq_length).is_some();
    (!has_opinion).then_some(true)
}

/// Two separate jumps, so that the processor predicts a branch rather than a target.
#[inline(always)]
pub(super) unsafe fn branch(site: Ip, frame: Frame, truth: bool, spent: [*mut PyObject; 3]) -> Step {
    if truth {
        Done((&raw const (*site).cache.branch.if_true).read_volatile(), spent).go(site, frame)
    } else {
        Done((&raw const (*site).cache.branch.if_false).read_volatile(), spent).go(site, frame)
    }
}

pub(super) unsafe extern "C" fn branch_on_truth<S: Source>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(S::LOADS);
    let operand = Operand::<S>::of(site, frame);
    let truth = match operand.object() {
        Some(object) => plain_truth(object),
        None => operand.int().map(|int| int != 0),
    };
    match truth {
        Some(truth) => branch(site, frame, truth, [operand.spent(), NOTHING, NOTHING]),
        None if S::LOADS == 0 => run_generically(ip, frame),
        None => simple::load::<S>(ip, frame),
    }
}

pub(super) unsafe extern "C" fn jump_or_pop<const JUMPS_IF: bool>(ip: Ip, frame: Frame) -> Step {
    let value = *stack(ip, frame, 1);
    match plain_truth(value) {
        Some(truth) if truth == JUMPS_IF => branch(ip, frame, JUMPS_IF, [NOTHING; 3]),
        Some(_) => branch(ip, frame, !JUMPS_IF, [value, NOTHING, NOTHING]),
        None => run_generically(ip, frame),
    }
}

pub(super) unsafe extern "C" fn not(ip: Ip, frame: Frame) -> Step {
    attempt(ip, frame, || {
        let place = stack(ip, frame, 1);
        Some(Done(ip.add(1), [place.replace((!plain_truth(*place)?).into_py().into_c()), NOTHING, NOTHING]))
    })
}

/// A comparison's fast path. Its opposite is the same test with the outcomes exchanged.
trait Test {
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool>;
}

struct Ints<const OP: c_int>;
struct Reals<const OP: c_int>;
struct Identical;
struct EqualStrings;
struct EqualAtoms;
struct KeyOfDict;

impl<const OP: c_int> Test for Ints<OP> {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool> {
        Some(compare_values(left.int()?, right.int()?, OP))
    }
}

impl<const OP: c_int> Test for Reals<OP> {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool> {
        Some(compare_values(left.real()?.0, right.real()?.0, OP))
    }
}

impl Test for Identical {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool> {
        Some(left.object()? == right.object()?)
    }
}

impl Test for EqualStrings {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool> {
        let (left, right) = (left.exactly(&raw mut PyUnicode_Type)?, right.exactly(&raw mut PyUnicode_Type)?);
        if left == right {
            return Some(true);
        }
        require(PyUnicode_IS_READY(left) && PyUnicode_IS_READY(right))?;
        let both_interned = PyUnicode_CHECK_INTERNED(left) != 0 && PyUnicode_CHECK_INTERNED(right) != 0;
        Some(!both_interned && PyUnicode_GET_LENGTH(left) == PyUnicode_GET_LENGTH(right) && equal_text(left, right))
    }
}

#[inline(never)]
unsafe extern "C" fn equal_text(left: *mut PyObject, right: *mut PyObject) -> bool {
    unicode_eq(left, right)
}

/// A value that equals none of another kind, and says so without running Python code.
enum Atom {
    Int(i64),
    Text,
    /// `None`, or a class with no metaclass.
    Unique(*mut PyObject),
}

impl Atom {
    #[inline(always)]
    unsafe fn of<S: Source>(operand: &Operand<S>) -> Option<Atom> {
        match operand.object() {
            None => operand.int().map(Atom::Int),
            Some(object) if PyUnicode_CheckExact(object) => Some(Atom::Text),
            Some(object) if PyLong_CheckExact(object) => word_value(object).map(Atom::Int),
            Some(object) => (object == Py_None() || PyType_CheckExact(object)).then_some(Atom::Unique(object)),
        }
    }
}

impl Test for EqualAtoms {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(left: &Operand<A>, right: &Operand<B>) -> Option<bool> {
        match (Atom::of(left)?, Atom::of(right)?) {
            (Atom::Int(left), Atom::Int(right)) => Some(left == right),
            (Atom::Text, Atom::Text) => EqualStrings::holds(left, right),
            (Atom::Unique(left), Atom::Unique(right)) => Some(left == right),
            _ => Some(false),
        }
    }
}

impl Test for KeyOfDict {
    #[inline(always)]
    unsafe fn holds<A: Source, B: Source>(key: &Operand<A>, dict: &Operand<B>) -> Option<bool> {
        Some(!subscripts::find_plain_key(dict.exactly(&raw mut PyDict_Type)?, key)?.is_null())
    }
}

unsafe extern "C" fn compare<T: Test, A: Source, B: Source, const BRANCHES: bool>(ip: Ip, frame: Frame) -> Step {
    let site = ip.add(A::LOADS + B::LOADS);
    let (left, right) = operands::<A, B>(site, frame);
    let Some(truth) = T::holds(&left, &right) else { return guard_failed::<A, B>(ip, frame) };
    let spent = [left.spent(), right.spent(), NOTHING];
    if BRANCHES {
        return branch(site, frame, truth, spent);
    }
    *left.place = Py_NewRef((*site).cache.answers[usize::from(truth)]);
    Done(site.add(1), spent).go(site, frame)
}

struct Comparing<T, const BRANCHES: bool>(PhantomData<T>);

impl<T: Test, const BRANCHES: bool> Family for Comparing<T, BRANCHES> {
    fn handler<A: Source, B: Source>() -> Handler {
        compare::<T, A, B, BRANCHES>
    }
}

unsafe fn install<T: Test>(site: Ip, negated: bool, plan: Plan) -> Option<Specialization> {
    let following = site.add(1);
    if !matches!((*following).opcode, op::POP_JUMP_IF_FALSE | op::POP_JUMP_IF_TRUE) {
        (*site).cache.answers = if negated { [Py_True(), Py_False()] } else { [Py_False(), Py_True()] };
        return plan.fusing_two::<Comparing<T, false>>(site);
    }
    let Branch { if_false, if_true } = (*following).cache.branch;
    (*site).cache.branch =
        if negated { Branch { if_false: if_true, if_true: if_false } } else { Branch { if_false, if_true } };
    plan.fusing_two::<Comparing<T, true>>(site)
}

pub(super) unsafe fn specialize_comparison(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    specialize_in_line(site, frame, history)
        .or_else(|| overloads::specialize(site, frame))
        .or_else(|| slots::specialize_comparison(site, frame))
}

unsafe fn specialize_in_line(site: Ip, frame: Frame, history: History) -> Option<Specialization> {
    const INTS: Plan = plan("compare ints", "both are exact ints of at most two digits");
    const REALS: Plan = plan("compare floats", "each is an exact float, or an int that converts exactly");
    let (left, right) = operands::<Stack, Stack>(site, frame);
    let comparison = u32::from((*site).arg);
    match comparison {
        op::PyCmp_IS | op::PyCmp_IS_NOT => {
            return install::<Identical>(site, comparison == op::PyCmp_IS_NOT, plan("compare addresses", "none"));
        }
        op::PyCmp_IN | op::PyCmp_NOT_IN => {
            KeyOfDict::holds(&left, &right)?;
            return install::<KeyOfDict>(site, comparison == op::PyCmp_NOT_IN, subscripts::DICT_LOOKUP);
        }
        _ => {}
    }
    let comparison = comparison as c_int;
    let are_atoms = EqualAtoms::holds(&left, &right).is_some();
    let install_for_atoms = || {
        install::<EqualAtoms>(
            site,
            comparison == Py_NE,
            plan("compare atoms", "each is None, a plain class, a str or an int"),
        )
    };
    match (classify(site, frame), comparison) {
        (_, Py_EQ | Py_NE) if are_atoms && history.specializations >= 2 => install_for_atoms(),
        (Some(Numbers::Ints), Py_LT | Py_GE) => install::<Ints<Py_LT>>(site, comparison == Py_GE, INTS),
        (Some(Numbers::Ints), Py_GT | Py_LE) => install::<Ints<Py_GT>>(site, comparison == Py_LE, INTS),
        (Some(Numbers::Ints), Py_EQ | Py_NE) => install::<Ints<Py_EQ>>(site, comparison == Py_NE, INTS),
        // With NaN, `>=` is not the opposite of `<`.
        (Some(Numbers::Reals), Py_LT) => install::<Reals<Py_LT>>(site, false, REALS),
        (Some(Numbers::Reals), Py_LE) => install::<Reals<Py_LE>>(site, false, REALS),
        (Some(Numbers::Reals), Py_GT) => install::<Reals<Py_GT>>(site, false, REALS),
        (Some(Numbers::Reals), Py_GE) => install::<Reals<Py_GE>>(site, false, REALS),
        (Some(Numbers::Reals), Py_EQ | Py_NE) => install::<Reals<Py_EQ>>(site, comparison == Py_NE, REALS),
        (None, Py_EQ | Py_NE) if EqualStrings::holds(&left, &right).is_some() => {
            install::<EqualStrings>(site, comparison == Py_NE, plan("compare strings", "both are exact strs"))
        }
        (None, Py_EQ | Py_NE) if are_atoms => install_for_atoms(),
        _ => None,
    }
}
