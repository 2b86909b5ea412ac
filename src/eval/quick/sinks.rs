//! Where the result of arithmetic goes: on unboxed, into a new box, or straight into a variable.

use std::marker::PhantomData;

use super::attribute_plans::{Way, resolve};
use super::attributes::{Guard, Monomorphic, instance_dict, shared_value, word_of};
use super::operands::*;
use super::unboxed::{is_word, put_unboxed_float, put_unboxed_int};
use super::*;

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

/// A place that the instructions after a site assign its result to.
pub(super) trait Variable {
    /// How many instructions that takes.
    const STORES: usize;
    /// How many references to the old value are accounted for: the variable's, and perhaps the left operand's.
    unsafe fn known_references(old: *mut PyObject, result: Slot) -> Py_ssize_t;
    unsafe fn find(site: Ip, frame: Frame, result: Slot) -> Option<Slot>;
    /// Does the rest of what the instructions would have done.
    unsafe fn assigned(site: Ip, result: Slot);
}

/// Stores into a variable. If nobody else has the number that is in it, its box is reused.
pub(super) struct Assigning<V>(PhantomData<V>);

#[inline(always)]
unsafe fn is_spare<V: Variable>(old: *mut PyObject, result: Slot, ty: *mut PyTypeObject) -> bool {
    !old.is_null() && Py_REFCNT(old) == V::known_references(old, result) && Py_TYPE(old) == ty
}

impl<V: Variable> Sink for Assigning<V> {
    const STORES: usize = V::STORES;

    #[inline(always)]
    unsafe fn put_int(site: Ip, frame: Frame, place: Slot, value: i64) -> Option<*mut PyObject> {
        let variable = V::find(site, frame, place)?;
        let (old, needs_a_box) =
            (*variable, small_int_index(value).is_none() && value.unsigned_abs() < PyLong_BASE.into());
        let displaced = if needs_a_box && is_spare::<V>(old, place, &raw mut PyLong_Type) && Py_SIZE(old).abs() <= 2 {
            Py_SET_SIZE(old, (value >> 63 | 1) as Py_ssize_t);
            (*old.cast::<PyLongObject>()).ob_digit[0] = value.unsigned_abs() as digit;
            NOTHING
        } else {
            variable.replace(box_int(value)?)
        };
        V::assigned(site, place);
        Some(displaced)
    }

    #[inline(always)]
    unsafe fn put_float(site: Ip, frame: Frame, place: Slot, value: f64) -> Option<*mut PyObject> {
        let variable = V::find(site, frame, place)?;
        let displaced = if is_spare::<V>(*variable, place, &raw mut PyFloat_Type) {
            (*(*variable).cast::<PyFloatObject>()).ob_fval = value;
            NOTHING
        } else {
            variable.replace(box_float(value)?)
        };
        V::assigned(site, place);
        Some(displaced)
    }
}

/// STORE_FAST.
impl Variable for Local {
    const STORES: usize = 1;

    #[inline(always)]
    unsafe fn known_references(_: *mut PyObject, _: Slot) -> Py_ssize_t {
        1
    }

    #[inline(always)]
    unsafe fn find(site: Ip, frame: Frame, _: Slot) -> Option<Slot> {
        Some(local(site.add(1), frame))
    }

    #[inline(always)]
    unsafe fn assigned(_: Ip, _: Slot) {}
}

/// The end of `list[index] += ...`: ROT_THREE and STORE_SUBSCR, with the list and the index under the operands.
pub(super) struct Item;
/// The end of `owner.name += ...`: ROT_TWO and STORE_ATTR. The arithmetic site has the attribute's cache.
pub(super) struct Attribute;

impl Variable for Item {
    const STORES: usize = 2;

    #[inline(always)]
    unsafe fn known_references(old: *mut PyObject, result: Slot) -> Py_ssize_t {
        1 + Py_ssize_t::from(old == *result)
    }

    #[inline(always)]
    unsafe fn find(site: Ip, frame: Frame, result: Slot) -> Option<Slot> {
        let (list, index) = (*result.sub(2), Operand::<SecondDuplicate>::at(site, frame, result.add(1)));
        require(PyList_CheckExact(list) && Py_REFCNT(list) > 1 && Py_REFCNT(index.boxed()?) > 1)?;
        Some((*list.cast::<PyListObject>()).ob_item.offset(subscripts::position(list, &index)?))
    }

    #[inline(always)]
    unsafe fn assigned(_: Ip, result: Slot) {
        (**result.sub(2)).ob_refcnt -= 1;
        (**result.sub(1)).ob_refcnt -= 1;
    }
}

impl Variable for Attribute {
    const STORES: usize = 2;

    #[inline(always)]
    unsafe fn known_references(old: *mut PyObject, result: Slot) -> Py_ssize_t {
        Item::known_references(old, result)
    }

    #[inline(always)]
    unsafe fn find(site: Ip, _: Frame, result: Slot) -> Option<Slot> {
        let owner = *result.sub(1);
        let cache = Monomorphic::cache(site, owner).filter(|_| Py_REFCNT(owner) > 1)?;
        let place = if cache.dict_word == 0 {
            word_of(owner, cache.index)
        } else {
            shared_value::<Monomorphic>(site, instance_dict(owner, cache), cache)?
        };
        (!(*place).is_null()).then_some(place)
    }

    #[inline(always)]
    unsafe fn assigned(site: Ip, result: Slot) {
        let (owner, cache) = (*result.sub(1), &(*site).cache.attribute);
        if cache.dict_word != 0 {
            (*instance_dict(owner, cache)).ma_version_tag = next_dict_version();
        }
        (*owner).ob_refcnt -= 1;
    }
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Item,
    Attribute,
}

/// What the augmented assignment at `site` can store into directly, if it is one.
pub(super) unsafe fn augmented_target(site: Ip, frame: Frame) -> Option<Target> {
    let result = stack(site, frame, 2);
    match ((*site.add(1)).opcode, (*site.add(2)).opcode) {
        (op::ROT_THREE, op::STORE_SUBSCR) => Item::find(site, frame, result).and(Some(Target::Item)),
        (op::ROT_TWO, op::STORE_ATTR) => {
            let (way, cache) = resolve(op::STORE_ATTR, *result.sub(1), name_at(site.add(2), frame));
            require(matches!(way, Way::Field | Way::SharedValue))?;
            (*site).cache.attribute = cache;
            Attribute::find(site, frame, result).and(Some(Target::Attribute))
        }
        _ => None,
    }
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
    (*long).ob_base =
        PyVarObject_HEAD_INIT(&raw mut PyLong_Type, ((value >> 63 | 1) << u32::from(high != 0)) as Py_ssize_t);
    (&raw mut (*long).ob_digit).cast::<[digit; 2]>().write([low, high]);
    Some(long.cast())
}

#[inline(always)]
pub(super) unsafe fn box_float(ob_fval: f64) -> Option<*mut PyObject> {
    let float = FLOAT_FREE_LIST
        .take_unobserved()
        .or_else(|| ready_object_block(size_of::<PyFloatObject>()).cast::<PyFloatObject>().check().ok())?;
    *float = PyFloatObject { ob_base: PyObject_HEAD_INIT(&raw mut PyFloat_Type), ob_fval };
    Some(float.cast())
}

/// Evaluates `$body` with `$sink` as the best [`Sink`] for the result of `$site`.
macro_rules! with_sink {
    ($site:expr, $frame:expr, |$sink:ident| $body:expr) => {
        if (*$site.add(1)).opcode == op::STORE_FAST {
            type $sink = Assigning<Local>;
            $body
        } else if unboxed::may_leave_unboxed($site, $frame) {
            type $sink = Unboxed;
            $body
        } else {
            type $sink = Stack;
            $body
        }
    };
}
pub(super) use with_sink;
