//! `PyType_Ready`: from a struct of C slots to a class with a dict and an MRO (Objects/typeobject.c).

use super::inherit::{inherit_slots, inherit_special, share_missing_tables};
use super::slotdefs::{filled_slotdefs, slotptr};
use super::subclasses::add_all_subclasses;
use super::*;

/// Readies a type on first use, as some extensions rely on.
#[inline(always)]
pub unsafe fn ensure_type_ready(ty: *mut PyTypeObject) -> PyResult<()> {
    if likely(!(*ty).tp_dict.is_null()) { Ok(()) } else { PyType_Ready(ty).status() }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn PyType_Ready(ty: *mut PyTypeObject) -> c_int {
    if PyType_HasFeature(ty, TypeFlags::READY) {
        return 0;
    }
    (*ty).tp_flags.insert(TypeFlags::READYING);
    let outcome = type_ready(ty);
    (*ty).tp_flags.remove(TypeFlags::READYING);
    (*ty).tp_flags.set(TypeFlags::READY, outcome.is_ok());
    outcome.into_c()
}

unsafe fn type_ready(ty: *mut PyTypeObject) -> PyResult<()> {
    if (*ty).tp_name.is_null() {
        return raise!(PyExc_SystemError, "Type does not define the tp_name field.");
    }
    if (*ty).tp_base.is_null() && ty != &raw mut PyBaseObject_Type {
        (*ty).tp_base = Py_NewRef(&raw mut PyBaseObject_Type);
    }
    let base = Some((*ty).tp_base).filter(|base| !base.is_null());
    if let Some(base) = base {
        ensure_type_ready(base)?;
        if Py_TYPE(ty).is_null() {
            (*ty).ob_base.ob_base.ob_type = Py_TYPE(base);
        }
    }
    if (*ty).tp_bases.is_null() {
        (*ty).tp_bases = new_tuple(base.map(<*mut _>::cast).as_slice())?.into_raw();
    }
    fill_dict(ty)?;
    mro_internal(ty)?;

    if let Some(base) = base {
        inherit_special(ty, base);
    }
    let mro = Owned::new_ref((*ty).tp_mro);
    for &ancestor in types_in(*mro).iter().skip(1) {
        if is_heap_type(ancestor) && !is_heap_type(ty) {
            return raise!(
                PyExc_TypeError,
                "type '{:.100}' is not dynamically allocated but its base type '{:.100}' is dynamically allocated",
                name_of(ty),
                name_of(ancestor)
            );
        }
        inherit_slots(ty, ancestor);
    }
    if (*ty).tp_flags.contains(TypeFlags::HAVE_GC | TypeFlags::BASETYPE)
        && (*ty).tp_free.is_none_or(|free| free == PyObject_Free as freefunc)
    {
        return raise!(
            PyExc_TypeError,
            "type '{:.100}' participates in gc and is a base type but has inappropriate tp_free slot",
            name_of(ty)
        );
    }
    add_doc(ty)?;
    // A type that defines equality but no hash must not inherit `__hash__` through the MRO.
    if (*ty).tp_hash.is_none() && PyDict_GetItem((*ty).tp_dict, id!("__hash__")).is_null() {
        PyDict_SetItem((*ty).tp_dict, id!("__hash__"), Py_None()).check()?;
        (*ty).tp_hash = Some(PyObject_HashNotImplemented);
    }
    if let Some(base) = base {
        share_missing_tables(ty, base);
    }
    add_all_subclasses(ty, (*ty).tp_bases)
}

/// Gives each slot, method, member and getset its descriptor. The first to claim a name keeps it.
unsafe fn fill_dict(ty: *mut PyTypeObject) -> PyResult<()> {
    if (*ty).tp_dict.is_null() {
        let count = filled_slotdefs(ty).count()
            + named_entries((*ty).tp_methods).count()
            + named_entries((*ty).tp_members).count()
            + named_entries((*ty).tp_getset).count();
        (*ty).tp_dict = _PyDict_NewPresized((count + 2) as Py_ssize_t * 3 / 2).check()?;
    }
    add_operators(ty)?;
    named_entries((*ty).tp_methods).try_for_each(|method| add_method(ty, method))?;
    named_entries((*ty).tp_members).try_for_each(|member| add_descriptor(ty, PyDescr_NewMember(ty, member)))?;
    named_entries((*ty).tp_getset).try_for_each(|getset| add_descriptor(ty, PyDescr_NewGetSet(ty, getset)))
}

unsafe fn add_if_absent(ty: *mut PyTypeObject, name: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    PyDict_SetDefault((*ty).tp_dict, name, value).check().map(drop)
}

/// Steals `descr`, which is NULL if making it failed.
unsafe fn add_descriptor(ty: *mut PyTypeObject, descr: *mut PyObject) -> PyResult<()> {
    let descr = descr.owned()?;
    add_if_absent(ty, (*descr.cast::<PyDescrObject>()).d_name, *descr)
}

/// Makes each C slot callable from Python, under the name of its special method.
unsafe fn add_operators(ty: *mut PyTypeObject) -> PyResult<()> {
    for slotdef in filled_slotdefs(ty) {
        let function = *slotptr(ty, (*slotdef).offset);
        if function == PyObject_HashNotImplemented as *mut c_void {
            add_if_absent(ty, (*slotdef).name_strobj, Py_None())?;
        } else {
            add_descriptor(ty, PyDescr_NewWrapper(ty, slotdef, function))?;
        }
    }
    if (*ty).tp_new.is_some() {
        let wrapper = PyCFunction_NewEx(&raw mut wrappers::TP_NEW_METHODDEF, ty.cast(), null_mut()).owned()?;
        add_if_absent(ty, id!("__new__"), *wrapper)?;
    }
    Ok(())
}

unsafe fn add_method(ty: *mut PyTypeObject, method: *mut PyMethodDef) -> PyResult<()> {
    let flags = (*method).ml_flags;
    let (name, descr);
    if flags.contains(MethodFlags::CLASS | MethodFlags::STATIC) {
        return raise!(PyExc_ValueError, "method cannot be both class and static");
    } else if flags.contains(MethodFlags::STATIC) {
        name = PyUnicode_InternFromString((*method).ml_name).owned()?;
        descr = PyStaticMethod_New(*PyCFunction_NewEx(method, ty.cast(), null_mut()).owned()?).owned()?;
    } else {
        let make = if flags.contains(MethodFlags::CLASS) { PyDescr_NewClassMethod } else { PyDescr_NewMethod };
        descr = make(ty, method).owned()?;
        name = Owned::new_ref((*descr.cast::<PyDescrObject>()).d_name);
    }
    if flags.contains(MethodFlags::COEXIST) {
        PyDict_SetItem((*ty).tp_dict, *name, *descr).status()
    } else {
        add_if_absent(ty, *name, *descr)
    }
}

unsafe fn add_doc(ty: *mut PyTypeObject) -> PyResult<()> {
    if (*ty).tp_doc.is_null() {
        return add_if_absent(ty, id!("__doc__"), Py_None());
    }
    if !PyDict_GetItem((*ty).tp_dict, id!("__doc__")).is_null() {
        return Ok(());
    }
    add_if_absent(ty, id!("__doc__"), *decode_doc(split_internal_doc((*ty).tp_name, (*ty).tp_doc).1)?)
}
