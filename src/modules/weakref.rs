//! The `_weakref` module (Modules/_weakref.c).

use crate::python::*;

unsafe fn references_to(object: *mut PyObject) -> impl Iterator<Item = *mut PyWeakReference> {
    let is_referable = PyType_SUPPORTS_WEAKREFS(Py_TYPE(object));
    weak_references(if is_referable { *PyObject_GET_WEAKREFS_LISTPTR(object) } else { null_mut() })
}

unsafe fn _weakref_getweakrefcount_impl(_: *mut PyObject, object: *mut PyObject) -> usize {
    references_to(object).count()
}

unsafe fn weakref_getweakrefs(_: *mut PyObject, object: *mut PyObject) -> Vec<Owned> {
    references_to(object)
        .filter(|&reference| Py_REFCNT(reference) > 0)
        .map(|reference| Owned::new_ref(reference))
        .collect()
}

unsafe extern "C" fn is_dead_weakref(value: *mut PyObject) -> c_int {
    if PyWeakref_Check(value) {
        c_int::from(PyWeakref_GET_OBJECT(value) == Py_None())
    } else {
        raise!(PyExc_TypeError, "not a weakref")
    }
}

/// The test and the removal are one step, so another thread cannot store a live reference between them.
unsafe fn _weakref__remove_dead_weakref_impl(_: *mut PyObject, dict: DictArg, key: *mut PyObject) -> PyResult<()> {
    _PyDict_DelItemIf(*dict, key, Some(is_dead_weakref)).status().or_else(|_| swallow(PyExc_KeyError))
}

unsafe fn weakref_proxy(_: *mut PyObject, object: *mut PyObject, callback: *mut PyObject) -> *mut PyObject {
    PyWeakref_NewProxy(object, callback)
}

const FUNCTIONS: *mut PyMethodDef = methods![
    _weakref_getweakrefcount_impl: "getweakrefcount($module, object, /)", "Count the weak references to the object.";
    _weakref__remove_dead_weakref_impl: "_remove_dead_weakref($module, dct, key, /)", "Delete dct[key] if it is a dead weak reference.";
    weakref_getweakrefs: "getweakrefs(object, /)", "List the weak references to the object.";
    weakref_proxy: "proxy(object[, callback], /)", "Return a weak reference that behaves like the object.";
];

static mut MODULE: PyModuleDef =
    PyModuleDef::new(c"_weakref", c"References that do not keep their object alive.", FUNCTIONS);

pub unsafe extern "C" fn PyInit__weakref() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        module_add(*module, "ref", &raw mut _PyWeakref_RefType)?;
        module_add(*module, "ReferenceType", &raw mut _PyWeakref_RefType)?;
        module_add(*module, "ProxyType", &raw mut _PyWeakref_ProxyType)?;
        module_add(*module, "CallableProxyType", &raw mut _PyWeakref_CallableProxyType)?;
        Ok(module)
    })
}
