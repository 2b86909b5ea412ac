//! Keeping a class's C slots in step with its special methods (Objects/typeobject.c).

use std::ops::Range;

use super::slotdefs::{SLOTDEF_COUNT, namesake_of, slotdefs, slotptr};
use super::subclasses::held_subclasses;
use super::wrappers::tp_new_wrapper;
use super::*;

/// The rows of the table that share a slot with `row`.
unsafe fn rows_of_slot(row: usize) -> Range<usize> {
    let is_other_slot = |&other: &usize| slotdefs()[other].offset != slotdefs()[row].offset;
    (0..row).rfind(is_other_slot).map_or(0, |before| before + 1)
        ..(row..SLOTDEF_COUNT).find(is_other_slot).unwrap_or(SLOTDEF_COUNT)
}

/// Whether, of the two slots that a name can stand for, the type uses only the other. `list.__add__` is
/// `sq_concat`, so it must not give a subclass an `nb_add`.
unsafe fn only_namesake_is_filled(ty: *mut PyTypeObject, row: usize) -> bool {
    let is_filled = |row: usize| slotptr(ty, slotdefs()[row].offset).as_ref().is_some_and(|slot| !slot.is_null());
    !is_filled(row) && is_filled(namesake_of(row))
}

unsafe fn is_c_new(descr: *mut PyObject) -> bool {
    PyCFunction_Check(descr)
        && (*(*descr.cast::<PyCFunctionObject>()).m_ml).ml_meth.with_keywords == tp_new_wrapper as ternaryfunc
}

/// Sets one slot from what the MRO has under its names. If those are all wrappers of one C function, the slot gets
/// that function, and calls skip the lookup. Otherwise it gets the `slot_*` function, or nothing.
unsafe fn update_one_slot(ty: *mut PyTypeObject, rows: Range<usize>) {
    let slot = slotptr(ty, slotdefs()[rows.start].offset);
    if slot.is_null() {
        return;
    }
    let (mut generic, mut specific, mut needs_generic) = (null_mut(), null_mut::<c_void>(), false);
    for row in rows {
        let slotdef = &slotdefs()[row];
        let descr = find_name_in_mro(ty, slotdef.name_strobj).inspect_err(|_| PyErr_Clear()).unwrap_or_default();
        let wrapper = descr.cast::<PyWrapperDescrObject>();
        if descr.is_null() {
            if slot == (&raw mut (*ty).tp_iternext).cast() {
                specific = _PyObject_NextNotImplemented as *mut c_void;
            }
        } else if Py_TYPE(descr) == &raw mut PyWrapperDescr_Type
            && (*(*wrapper).d_base).name_strobj == slotdef.name_strobj
        {
            if !only_namesake_is_filled(ty, row) {
                generic = slotdef.function;
            }
            // `nb_add` may get its instance on either side and `sq_concat` only on the left, so they cannot trade places.
            let is_interchangeable = (*(*wrapper).d_base).wrapper == slotdef.wrapper
                && ((*(*wrapper).d_base).offset == slotdef.offset || slotdef.name_strobj != id!("__add__"));
            if is_interchangeable && PyType_IsSubtype(ty, (*wrapper).d_common.d_type) != 0 {
                needs_generic |= !specific.is_null() && specific != (*wrapper).d_wrapped;
                specific = (*wrapper).d_wrapped;
            }
        } else if slot == (&raw mut (*ty).tp_new).cast() && is_c_new(descr) {
            // The inherited `tp_new` is the one that suits the layout, whichever C type's `__new__` was found.
            specific = *slot;
        } else if slot == (&raw mut (*ty).tp_hash).cast() && descr == Py_None() {
            specific = PyObject_HashNotImplemented as *mut c_void;
        } else {
            (generic, needs_generic) = (slotdef.function, true);
        }
    }
    *slot = if specific.is_null() || needs_generic { generic } else { specific };
}

/// Sets every slot of a class.
pub(super) unsafe fn fixup_slot_dispatchers(ty: *mut PyTypeObject) {
    let mut row = 0;
    for same_slot in slotdefs().chunk_by(|a, b| a.offset == b.offset) {
        update_one_slot(ty, row..row + same_slot.len());
        row += same_slot.len();
    }
}

/// Visits a class and those that derive from it, bases first, but not below a class that `is_shielded`.
unsafe fn update_subclasses(
    ty: *mut PyTypeObject,
    is_shielded: impl Fn(*mut PyTypeObject) -> bool,
    update: impl Fn(*mut PyTypeObject),
) {
    let mut waiting = vec![Owned::new_ref(ty)];
    while let Some(class) = waiting.pop() {
        update(class.cast());
        waiting.extend(held_subclasses(class.cast()).into_iter().filter(|subclass| !is_shielded(subclass.cast())));
    }
}

/// After `name`, which is interned, was set or deleted on a class.
pub(super) unsafe fn update_slot(ty: *mut PyTypeObject, name: *mut PyObject) {
    let Some(row) = slotdefs().iter().position(|slotdef| slotdef.name_strobj == name) else { return };
    let overrides = |class: *mut PyTypeObject| !PyDict_GetItem((*class).tp_dict, name).is_null();
    update_subclasses(ty, overrides, |class| {
        update_one_slot(class, rows_of_slot(row));
        update_one_slot(class, rows_of_slot(namesake_of(row)));
    });
}

/// After `__bases__` was assigned.
pub(super) unsafe fn update_all_slots(ty: *mut PyTypeObject) {
    PyType_Modified(ty);
    update_subclasses(ty, |_| false, |class| fixup_slot_dispatchers(class));
}
