//! `type`, `object` and `super`: how classes are made, searched and tied to their C slots (Objects/typeobject.c).

mod attributes;
mod base_object;
mod create;
mod doc;
mod inherit;
mod instance;
mod layout;
mod lookup;
mod metatype;
mod mro;
mod ready;
mod reduce;
mod slotdefs;
mod slots;
mod spec;
mod subclasses;
mod super_object;
mod update;
mod wrappers;

pub use attributes::*;
pub use base_object::*;
pub use create::*;
pub use doc::*;
pub use instance::*;
pub use lookup::*;
pub use metatype::*;
pub use mro::*;
pub use ready::*;
pub use slotdefs::{slotdefs, slotptr};
pub use slots::*;
pub use spec::*;
pub use super_object::*;

use crate::python::*;

const POINTER_SIZE: Py_ssize_t = size_of::<*mut PyObject>() as Py_ssize_t;

#[inline(always)]
unsafe fn is_heap_type(ty: *mut PyTypeObject) -> bool {
    PyType_HasFeature(ty, TypeFlags::HEAPTYPE)
}

#[inline(always)]
fn as_heap_type(ty: *mut PyTypeObject) -> *mut PyHeapTypeObject {
    ty.cast()
}

#[inline(always)]
unsafe fn name_of(ty: *mut PyTypeObject) -> CText {
    CText((*ty).tp_name)
}

/// The items of `tp_bases` or `tp_mro`.
#[inline(always)]
pub unsafe fn types_in<'a>(tuple: *mut PyObject) -> &'a [*mut PyTypeObject] {
    std::slice::from_raw_parts(_PyTuple_ITEMS(tuple).cast(), Py_SIZE(tuple) as usize)
}

/// A type, its `tp_base`, and so on up to `object`.
#[inline(always)]
unsafe fn base_chain(ty: *mut PyTypeObject) -> impl Iterator<Item = *mut PyTypeObject> {
    std::iter::successors(Some(ty), |&ty| Some((*ty).tp_base).filter(|base| !base.is_null()))
}

/// Whether the `kwargs` of a call, a dict or NULL, holds anything.
#[inline(always)]
pub unsafe fn has_keywords(kwargs: *mut PyObject) -> bool {
    !kwargs.is_null() && PyDict_GET_SIZE(kwargs) != 0
}

/// The entries of a C table of methods, members or the like, which ends at the first whose leading `name` is NULL.
pub unsafe fn named_entries<T>(table: *mut T) -> impl Iterator<Item = *mut T> {
    (0..)
        .map(move |index| table.wrapping_add(index))
        .take_while(move |entry| !table.is_null() && !(*entry.cast::<*const c_char>()).is_null())
}
