//! `tp_subclasses`: a dict from the address of each direct subclass to a weak reference to it (Objects/typeobject.c).

use super::*;

/// Borrowed, so nothing may run Python code while this is in use.
pub(super) unsafe fn live_subclasses(ty: *mut PyTypeObject) -> impl Iterator<Item = *mut PyTypeObject> {
    let registry = (*ty).tp_subclasses;
    let mut position = 0;
    std::iter::from_fn(move || dict_next_entry(registry.check().ok()?.cast(), &mut position))
        .map(|entry| PyWeakref_GET_OBJECT(entry.me_value))
        .filter(|&class| class != Py_None())
        .map(<*mut _>::cast)
}

pub(super) unsafe fn held_subclasses(ty: *mut PyTypeObject) -> Vec<Owned> {
    live_subclasses(ty).map(|class| Owned::new_ref(class)).collect()
}

pub(super) unsafe fn type___subclasses___impl(ty: *mut PyTypeObject) -> PyResult {
    let list = list_with_capacity(0)?;
    live_subclasses(ty).try_for_each(|class| list_push(list.cast(), Owned::new_ref(class))).map(|()| list)
}

/// Enters the type in the registry of each of its bases.
pub(super) unsafe fn add_all_subclasses(ty: *mut PyTypeObject, bases: *mut PyObject) -> PyResult<()> {
    let key = PyLong_FromVoidPtr(ty.cast()).owned()?;
    let reference = PyWeakref_NewRef(ty.cast(), null_mut()).owned()?;
    for &base in types_in(bases).iter().filter(|&&base| PyType_Check(base)) {
        if (*base).tp_subclasses.is_null() {
            Py_XSETREF(&raw mut (*base).tp_subclasses, PyDict_New().check()?);
        }
        PyDict_SetItem((*base).tp_subclasses, *key, *reference).check()?;
    }
    Ok(())
}

/// The type may never have been entered, if its creation failed.
pub(super) unsafe fn remove_all_subclasses(ty: *mut PyTypeObject, bases: *mut PyObject) {
    let Ok(key) = PyLong_FromVoidPtr(ty.cast()).owned() else { return PyErr_Clear() };
    for &base in types_in(bases).iter().filter(|&&base| PyType_Check(base)) {
        if !(*base).tp_subclasses.is_null() && PyDict_DelItem((*base).tp_subclasses, *key) < 0 {
            PyErr_Clear();
        }
    }
}
