//! `super().name` and `super(class, receiver).name`, without making the `super` object.

use super::builtin_calls::is_below_recursion_limit;
use super::calls::call_any;
use super::generic::{next_after_call, raise_at};
use super::operands::*;
use super::sites::{Specialization, plan};
use super::*;

/// The class whose MRO is searched, if `class` turns out to be in it.
#[inline(always)]
unsafe fn starting_class(class: *mut PyObject, receiver: *mut PyObject) -> *mut PyTypeObject {
    let is_subclass = PyType_Check(receiver) && PyType_IsSubtype(receiver.cast(), class.cast()) != 0;
    if is_subclass { receiver.cast() } else { Py_TYPE(receiver) }
}

/// What `super(class, receiver).name` finds, borrowed and not yet bound; NULL if it takes the real thing to tell.
#[inline(never)]
unsafe extern "C" fn inherited(class: *mut PyObject, receiver: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    if !PyType_Check(class) || receiver == Py_None() {
        return null_mut();
    }
    let Ok(mro) = (*starting_class(class, receiver)).tp_mro.check() else { return null_mut() };
    let later = tuple_items(mro).iter().skip_while(|&&base| base != class).skip(1);
    let mut values = later.map(|&base| peek_str_key((*base.cast::<PyTypeObject>()).tp_dict.cast(), name));
    values.find(|value| !value.is_null()).filter(|&value| value != UNDECIDED).unwrap_or_default()
}

/// Binding it runs no Python code, which could notice that the `super` object is missing.
#[inline(always)]
unsafe fn binds_natively(attribute: *mut PyObject) -> bool {
    let natives = [
        &raw mut PyFunction_Type,
        &raw mut PyCFunction_Type,
        &raw mut PyWrapperDescr_Type,
        &raw mut PyMethodDescr_Type,
        &raw mut PyStaticMethod_Type,
        &raw mut PyClassMethod_Type,
    ];
    natives.contains(&Py_TYPE(attribute))
}

unsafe extern "C" fn load_inherited<const ARGUMENTS: usize>(ip: Ip, frame: Frame) -> Step {
    let (place, site) = (stack(ip, frame, ARGUMENTS + 1), ip.add(1));
    let find = || {
        require(*place == (&raw mut PySuper_Type).cast() && is_below_recursion_limit())?;
        let (class, receiver) = match ARGUMENTS {
            0 => (
                PyCell_GET((*slot(frame, (*ip).cache.slot)).check().ok()?).check().ok()?,
                (*slot(frame, 0)).check().ok()?,
            ),
            _ => (*place.add(1), *place.add(2)),
        };
        let attribute = inherited(class, receiver, name_at(site, frame)).check().ok()?;
        binds_natively(attribute).then_some((class, receiver, attribute))
    };
    let Some((class, receiver, attribute)) = find() else { return call_any(ip, frame) };
    let (callable, is_method) = (*place, (*site).opcode == op::LOAD_METHOD);
    if is_method && PyFunction_Check(attribute) && !PyType_Check(receiver) {
        *place = Py_NewRef(attribute);
        *place.add(1) = if ARGUMENTS == 0 { Py_NewRef(receiver) } else { receiver };
        return Done(site.add(1), [if ARGUMENTS == 0 { NOTHING } else { class }, callable, NOTHING]).go(ip, frame);
    }

    publish_position(site, frame);
    let start = starting_class(class, receiver);
    let instance = if receiver == start.cast() { null_mut() } else { receiver };
    Py_INCREF(attribute);
    let bound = descriptor_getter(attribute).map_or(attribute, |get| get_and_release(get, attribute, instance, start));
    (0..=ARGUMENTS).rev().for_each(|index| Py_DECREF(*place.add(index)));
    if bound.is_null() {
        return raise_at(site, frame, place);
    }
    *place = null_mut();
    *place.add(is_method.into()) = bound;
    next_after_call(site, frame)
}

/// For a call of `super` at `site`.
pub(super) unsafe fn specialize(site: Ip, frame: Frame) -> Option<Specialization> {
    const SUPER: Plan =
        plan("find the inherited method without making a super object", "it is a plain function or method");
    let (code, load) = ((*frame).f_code, site.add(1));
    require(matches!((*load).opcode, op::LOAD_METHOD | op::LOAD_ATTR) && name_at(load, frame) != id!("__class__"))?;
    if (*site).arg == 2 {
        return SUPER.on_stack(load_inherited::<2>);
    }
    require((*site).arg == 0 && (*code).co_argcount > 0)?;
    let free = tuple_items((*code).co_freevars).iter().position(|&name| name == id!("__class__"))?;
    (*site).cache.slot = ((*code).co_nlocals as usize + Py_SIZE((*code).co_cellvars) as usize + free) as u16;
    SUPER.on_stack(load_inherited::<0>)
}
