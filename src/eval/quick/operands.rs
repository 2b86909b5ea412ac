//! Where a handler finds its operands, and how it lets go of them.

use std::marker::PhantomData;

use super::generic::{miss, run_generically};
use super::unboxed::{is_unboxed, unboxed_float, unboxed_int};
use super::*;

/// A value on the stack, which the handler owns; or one read in place of the load that would have pushed it.
pub(super) trait Source: Sized {
    /// How many instructions are stepped over.
    const LOADS: usize;
    const IS_CONSTANT: bool = false;
    const IS_OWNED: bool = false;

    /// `load` is the instruction that pushes the value, and `place` where it goes. NULL for an unbound local.
    unsafe fn read(load: Ip, frame: Frame, place: Slot) -> *mut PyObject;

    /// Runs the load after all.
    #[inline(always)]
    unsafe fn unfused(load: Ip, frame: Frame) -> Step {
        simple::load::<Self>(load, frame)
    }
}

/// The first operand of `x.a += ...` or `x[i] += ...`, which DUP_TOP or DUP_TOP_TWO would have copied.
pub(super) struct Duplicate<const DEPTH: usize>;
/// The other value that DUP_TOP_TWO would have copied.
pub(super) struct SecondDuplicate;

impl<const DEPTH: usize> Source for Duplicate<DEPTH> {
    const LOADS: usize = 1;

    #[inline(always)]
    unsafe fn read(_: Ip, _: Frame, place: Slot) -> *mut PyObject {
        *place.sub(DEPTH)
    }

    #[inline(always)]
    unsafe fn unfused(load: Ip, frame: Frame) -> Step {
        run_generically(load, frame)
    }
}

impl Source for SecondDuplicate {
    const LOADS: usize = 0;

    #[inline(always)]
    unsafe fn read(_: Ip, _: Frame, place: Slot) -> *mut PyObject {
        *place.sub(2)
    }
}

pub(super) struct Stack;
pub(super) struct Local;
pub(super) struct Constant;

impl Source for Stack {
    const LOADS: usize = 0;
    const IS_OWNED: bool = true;

    #[inline(always)]
    unsafe fn read(_: Ip, _: Frame, place: Slot) -> *mut PyObject {
        *place
    }
}

impl Source for Local {
    const LOADS: usize = 1;

    #[inline(always)]
    unsafe fn read(load: Ip, frame: Frame, _: Slot) -> *mut PyObject {
        *local(load, frame)
    }
}

impl Source for Constant {
    const LOADS: usize = 1;
    const IS_CONSTANT: bool = true;

    #[inline(always)]
    unsafe fn read(load: Ip, _: Frame, _: Slot) -> *mut PyObject {
        (*load).cache.constant.object
    }
}

pub(super) struct Operand<S> {
    value: *mut PyObject,
    /// Where it is, or would be, on the stack.
    pub place: Slot,
    load: Ip,
    frame: Frame,
    source: PhantomData<S>,
}

impl<S: Source> Operand<S> {
    #[inline(always)]
    pub unsafe fn at(load: Ip, frame: Frame, place: Slot) -> Self {
        Operand { value: S::read(load, frame, place), place, load, frame, source: PhantomData }
    }

    /// The top operand of `site`.
    #[inline(always)]
    pub unsafe fn of(site: Ip, frame: Frame) -> Self {
        Self::at(site.sub(1), frame, stack(site, frame, 1))
    }

    /// For an opcode that is never given unboxed values.
    #[inline(always)]
    pub fn boxed(&self) -> Option<*mut PyObject> {
        (S::IS_OWNED || S::IS_CONSTANT || !self.value.is_null()).then_some(self.value)
    }

    #[inline(always)]
    pub fn object(&self) -> Option<*mut PyObject> {
        self.boxed().filter(|&value| !S::IS_OWNED || !is_unboxed(value))
    }

    #[inline(always)]
    pub unsafe fn exactly(&self, ty: *mut PyTypeObject) -> Option<*mut PyObject> {
        self.object().filter(|&object| Py_TYPE(object) == ty)
    }

    /// An exact int of at most two digits. A constant was checked when the handler was chosen.
    #[inline(always)]
    pub unsafe fn int(&self) -> Option<i64> {
        if S::IS_CONSTANT {
            return Some((*self.load).cache.constant.int);
        }
        if S::IS_OWNED
            && let Some(value) = unboxed_int(self.value)
        {
            return Some(value);
        }
        word_value(self.exactly(&raw mut PyLong_Type)?)
    }

    /// An exact float, or an int that converts exactly; and whether it was a float.
    #[inline(always)]
    pub unsafe fn real(&self) -> Option<(f64, bool)> {
        if S::IS_CONSTANT {
            return Some(((*self.load).cache.constant.float, PyFloat_CheckExact(self.value)));
        }
        if S::IS_OWNED
            && let Some(value) = unboxed_float(self.frame, self.place)
        {
            return Some((value, true));
        }
        if let Some(float) = self.exactly(&raw mut PyFloat_Type) {
            return Some((PyFloat_AS_DOUBLE(float), true));
        }
        self.int().filter(|int| int.unsigned_abs() >> f64::MANTISSA_DIGITS == 0).map(|int| (int as f64, false))
    }

    /// A reference for the caller to keep, in place of releasing the operand.
    #[inline(always)]
    pub unsafe fn into_owned(self) -> *mut PyObject {
        if S::IS_OWNED { self.value } else { Py_NewRef(self.value) }
    }

    /// What must be released once the operand has been used, or NULL.
    #[inline(always)]
    pub fn spent(&self) -> *mut PyObject {
        if S::IS_OWNED && !is_unboxed(self.value) { self.value } else { null_mut() }
    }
}

/// The top two operands of `site`, lower first.
#[inline(always)]
pub(super) unsafe fn operands<A: Source, B: Source>(site: Ip, frame: Frame) -> (Operand<A>, Operand<B>) {
    (Operand::at(site.sub(A::LOADS + B::LOADS), frame, stack(site, frame, 2)), Operand::of(site, frame))
}

/// A fast path has done its work: release these, in order, and go on there. NULLs are skipped.
///
/// The third is released by the last instruction that was stepped over, which may be a fused store.
pub(super) struct Done(pub Ip, pub [*mut PyObject; 3]);

pub(super) const NOTHING: *mut PyObject = null_mut();

impl Done {
    /// A deallocator is called from another handler, so that this one need not save any register.
    #[inline(always)]
    pub unsafe fn go(self, site: Ip, frame: Frame) -> Step {
        self.go_after_storing(NOTHING, site, frame)
    }

    /// For a store, whose first object to release is the one that `stored` displaced.
    #[inline(always)]
    pub unsafe fn go_after_storing(self, mut stored: *mut PyObject, site: Ip, frame: Frame) -> Step {
        let Done(onward, [first, second, third]) = self;
        let releases =
            [(first, site, [second, third]), (second, site, [third, NOTHING]), (third, onward.sub(1), [NOTHING; 2])];
        for (object, releaser, later) in releases {
            if !object.is_null() {
                (*object).ob_refcnt -= 1;
                if (*object).ob_refcnt == 0 {
                    std::hint::cold_path();
                    publish_position(releaser, frame);
                    if !stored.is_null() && !PyFloat_CheckExact(object) && !PyLong_CheckExact(object) {
                        return deallocate_displaced(onward, frame, object, later[0], later[1], stored);
                    }
                    return deallocate_and_go(onward, frame, object, later[0], later[1]);
                }
            }
            stored = NOTHING;
        }
        next(onward, frame)
    }
}

#[inline(never)]
unsafe extern "C" fn deallocate_and_go(
    onward: Ip,
    frame: Frame,
    dead: *mut PyObject,
    second: *mut PyObject,
    third: *mut PyObject,
) -> Step {
    let recycled = second.addr() | third.addr() == 0
        && (PyFloat_CheckExact(dead) && FLOAT_FREE_LIST.give_unobserved(dead.cast())
            || (PyLong_CheckExact(dead) || PyComplex_CheckExact(dead)) && free_object_block_at_once(dead.cast()));
    if recycled { next(onward, frame) } else { call_deallocator_and_go(onward, frame, dead, second, third) }
}

/// A finalizer may undo the store. The stored value must outlive it, as it does on CPython's stack.
#[inline(never)]
unsafe extern "C" fn deallocate_displaced(
    onward: Ip,
    frame: Frame,
    dead: *mut PyObject,
    second: *mut PyObject,
    third: *mut PyObject,
    stored: *mut PyObject,
) -> Step {
    Py_INCREF(stored);
    (*Py_TYPE(dead)).tp_dealloc.unwrap_unchecked()(dead);
    Py_DECREF(stored);
    Py_XDECREF(second);
    Py_XDECREF(third);
    next(onward, frame)
}

#[inline(never)]
unsafe extern "C" fn call_deallocator_and_go(
    onward: Ip,
    frame: Frame,
    dead: *mut PyObject,
    second: *mut PyObject,
    third: *mut PyObject,
) -> Step {
    (*Py_TYPE(dead)).tp_dealloc.unwrap_unchecked()(dead);
    Py_XDECREF(second);
    Py_XDECREF(third);
    next(onward, frame)
}

/// The body of a handler for a site whose operands come from `A` and `B`; with one operand, `A` is [`Stack`].
///
/// `fast` is given the site. If it returns `None` it must have changed nothing.
#[inline(always)]
pub(super) unsafe fn guarded<A: Source, B: Source>(
    ip: Ip,
    frame: Frame,
    fast: impl FnOnce(Ip) -> Option<Done>,
) -> Step {
    let site = ip.add(A::LOADS + B::LOADS);
    match fast(site) {
        Some(done) => done.go(site, frame),
        None => guard_failed::<A, B>(ip, frame),
    }
}

#[inline(always)]
pub(super) unsafe fn guard_failed<A: Source, B: Source>(ip: Ip, frame: Frame) -> Step {
    std::hint::cold_path();
    match (A::LOADS, B::LOADS) {
        (0, 0) => miss(ip, frame),
        (0, _) => B::unfused(ip, frame),
        _ => A::unfused(ip, frame),
    }
}

/// [`guarded`], for an instruction that has only one fast path and so nothing to learn from a failure.
#[inline(always)]
pub(super) unsafe fn attempt(ip: Ip, frame: Frame, fast: impl FnOnce() -> Option<Done>) -> Step {
    match fast() {
        Some(done) => done.go(ip, frame),
        None => {
            std::hint::cold_path();
            run_generically(ip, frame)
        }
    }
}
