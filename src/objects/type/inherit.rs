//! What a type takes from its bases when it is readied (Objects/typeobject.c).

use super::*;

/// The flags that let `PyLong_Check` and its kin answer without searching the MRO.
const SUBCLASS_FLAGS: TypeFlags = TypeFlags::from_bits_retain(0xff << 24);

/// What comes from `tp_base` alone: the shape of an instance, and how one is made.
pub(super) unsafe fn inherit_special(ty: *mut PyTypeObject, base: *mut PyTypeObject) {
    if !PyType_IS_GC(ty) && PyType_IS_GC(base) && (*ty).tp_traverse.is_none() && (*ty).tp_clear.is_none() {
        (*ty).tp_flags.insert(TypeFlags::HAVE_GC);
        (*ty).tp_traverse = (*base).tp_traverse;
        (*ty).tp_clear = (*base).tp_clear;
    }
    // A C type without `tp_new` means that Python code is not to make instances.
    if base != &raw mut PyBaseObject_Type || is_heap_type(ty) {
        (*ty).tp_new = (*ty).tp_new.or((*base).tp_new);
    }
    macro_rules! inherit_if_zero {
        ($($field:ident),*) => {$(
            if (*ty).$field == 0 {
                (*ty).$field = (*base).$field;
            }
        )*};
    }
    inherit_if_zero!(tp_basicsize, tp_itemsize, tp_weaklistoffset, tp_dictoffset);
    (*ty).tp_flags.insert((*base).tp_flags & SUBCLASS_FLAGS);
}

/// Fills the empty slots of one table with those that the base defines itself. One that the base merely inherited
/// is left for a later class of the MRO, which may override it.
unsafe fn inherit_table<T>(own: *mut T, base: *mut T, grandparent: *mut T) {
    if own.is_null() || base.is_null() {
        return;
    }
    for index in 0..size_of::<T>() / size_of::<*mut c_void>() {
        let slot = |table: *mut T| table.cast::<*mut c_void>().add(index);
        if (*slot(own)).is_null() && (grandparent.is_null() || *slot(base) != *slot(grandparent)) {
            *slot(own) = *slot(base);
        }
    }
}

unsafe fn overrides_hash(ty: *mut PyTypeObject) -> bool {
    [id!("__eq__"), id!("__hash__")].iter().any(|&name| !PyDict_GetItem((*ty).tp_dict, name).is_null())
}

/// Called for each class of the MRO in turn.
pub(super) unsafe fn inherit_slots(ty: *mut PyTypeObject, base: *mut PyTypeObject) {
    let grandparent = (*base).tp_base;
    macro_rules! inherit_tables {
        ($($table:ident),*) => {$(
            inherit_table((*ty).$table, (*base).$table, if grandparent.is_null() { null_mut() } else { (*grandparent).$table });
        )*};
    }
    macro_rules! inherit {
        ($($slot:ident),*) => {$(
            if (*ty).$slot.is_none() && (grandparent.is_null() || (*base).$slot != (*grandparent).$slot) {
                (*ty).$slot = (*base).$slot;
            }
        )*};
    }
    // Two slots that must agree are taken together or not at all.
    macro_rules! inherit_pair {
        ($first:ident, $second:ident $(, $condition:expr)?) => {
            if (*ty).$first.is_none() && (*ty).$second.is_none() $(&& $condition)? {
                ((*ty).$first, (*ty).$second) = ((*base).$first, (*base).$second);
            }
        };
    }

    inherit_tables!(tp_as_number, tp_as_async, tp_as_sequence, tp_as_mapping, tp_as_buffer);
    inherit!(tp_dealloc, tp_repr, tp_call, tp_str, tp_iter, tp_iternext);
    inherit!(tp_descr_get, tp_descr_set, tp_init, tp_alloc, tp_is_gc);
    inherit_pair!(tp_getattr, tp_getattro);
    inherit_pair!(tp_setattr, tp_setattro);
    inherit_pair!(tp_richcompare, tp_hash, !overrides_hash(ty));
    if PyType_HasFeature(ty, TypeFlags::HAVE_FINALIZE)
        && PyType_HasFeature(base, TypeFlags::HAVE_FINALIZE)
        && (*ty).tp_finalize.is_none()
    {
        let is_inherited = !grandparent.is_null()
            && PyType_HasFeature(grandparent, TypeFlags::HAVE_FINALIZE)
            && (*grandparent).tp_finalize == (*base).tp_finalize;
        (*ty).tp_finalize = (*base).tp_finalize.filter(|_| !is_inherited);
    }
    if PyType_IS_GC(ty) == PyType_IS_GC(base) {
        inherit!(tp_free);
    } else if PyType_IS_GC(ty) && (*ty).tp_free.is_none() && (*base).tp_free == Some(PyObject_Free) {
        (*ty).tp_free = Some(PyObject_GC_Del);
    }
}

/// A type with no table of its own shares its base's.
pub(super) unsafe fn share_missing_tables(ty: *mut PyTypeObject, base: *mut PyTypeObject) {
    macro_rules! share {
        ($($table:ident),*) => {$(
            if (*ty).$table.is_null() {
                (*ty).$table = (*base).$table;
            }
        )*};
    }
    share!(tp_as_async, tp_as_number, tp_as_sequence, tp_as_mapping, tp_as_buffer);
}
