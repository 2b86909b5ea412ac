//! `property`: a data descriptor made of Python functions (Objects/descrobject.c).

use crate::modules::operator::get_item_at_once;
use crate::python::*;

/// An accessor that was not given is NULL.
#[repr(C)]
pub struct PropertyObject {
    pub ob_base: PyObject,
    pub prop_get: *mut PyObject,
    pub prop_set: *mut PyObject,
    pub prop_del: *mut PyObject,
    pub prop_doc: *mut PyObject,
    /// The docstring came from the getter, so a new getter replaces it.
    pub getter_doc: c_int,
}

#[inline(never)]
pub unsafe extern "C" fn property_descr_get(
    property: *mut PyObject,
    object: *mut PyObject,
    owner: *mut PyObject,
) -> *mut PyObject {
    probe!(property_descr_get(property, object, owner));
    if object.is_null() || object == Py_None() {
        return Py_NewRef(property);
    }
    let Some(getter) = Owned::new_ref_or_none((*property.cast::<PropertyObject>()).prop_get) else {
        return raise!(PyExc_AttributeError, "unreadable attribute");
    };
    if let Some(item) = get_item_at_once(*getter, object).filter(|_| !crate::probe::active()) {
        return item.into_raw();
    }
    c_result(|| PyObject_Call(*getter, *new_tuple(&[object])?, null_mut()).owned())
}

unsafe fn property_descr_set(
    property: *mut PropertyObject,
    object: *mut PyObject,
    value: *mut PyObject,
) -> PyResult<()> {
    let (function, action, args) = match value.is_null() {
        true => ((*property).prop_del, "delete", &[object][..]),
        false => ((*property).prop_set, "set", &[object, value][..]),
    };
    let Some(function) = Owned::new_ref_or_none(function) else {
        return raise!(PyExc_AttributeError, "can't {action} attribute");
    };
    call_function_obj_args(*function, args).owned().map(drop)
}

unsafe fn property_init_impl(
    property: *mut PropertyObject,
    getter: Option<*mut PyObject>,
    setter: Option<*mut PyObject>,
    deleter: Option<*mut PyObject>,
    doc: Option<*mut PyObject>,
) -> PyResult<()> {
    let store = |field, value: Option<*mut PyObject>| Py_XSETREF(field, Py_XNewRef(value.unwrap_or_default()));
    store(&raw mut (*property).prop_get, getter);
    store(&raw mut (*property).prop_set, setter);
    store(&raw mut (*property).prop_del, deleter);
    store(&raw mut (*property).prop_doc, doc);
    (*property).getter_doc = 0;

    let (None, Some(getter)) = (doc, getter) else { return Ok(()) };
    let Ok(doc) = getattr(getter, id!("__doc__")) else { return swallow(PyExc_Exception) };
    if Py_TYPE(property) == &raw mut PyProperty_Type {
        store(&raw mut (*property).prop_doc, Some(*doc));
    } else {
        // A subclass's own `__doc__` hides the field, so this goes in the instance dict.
        PyObject_SetAttr(property.cast(), id!("__doc__"), *doc).check()?;
    }
    (*property).getter_doc = 1;
    Ok(())
}

/// A property like `old`, but with `function` as the accessor at `place`, unless it is `None`.
unsafe fn property_copy(old: *mut PropertyObject, place: usize, function: *mut PyObject) -> PyResult {
    let mut args = [(*old).prop_get, (*old).prop_set, (*old).prop_del, (*old).prop_doc];
    if function != Py_None() {
        args[place] = function;
    }
    if (*old).getter_doc != 0 && !args[0].is_null() {
        args[3] = null_mut();
    }
    let args = (args[0], args[1], args[2], args[3]).into_py()?;
    PyObject_Call(*Owned::new_ref(Py_TYPE(old)), *args, null_mut()).owned()
}

unsafe fn property_getter(property: *mut PropertyObject, function: *mut PyObject) -> PyResult {
    property_copy(property, 0, function)
}

unsafe fn property_setter(property: *mut PropertyObject, function: *mut PyObject) -> PyResult {
    property_copy(property, 1, function)
}

unsafe fn property_deleter(property: *mut PropertyObject, function: *mut PyObject) -> PyResult {
    property_copy(property, 2, function)
}

unsafe fn property_get___isabstractmethod__(property: *mut PropertyObject) -> PyResult<bool> {
    let is_abstract = |accessor| _PyObject_IsAbstract(Owned::new_ref_or_none(accessor).as_raw()).truth();
    Ok(is_abstract((*property).prop_get)? || is_abstract((*property).prop_set)? || is_abstract((*property).prop_del)?)
}

#[unsafe(no_mangle)]
pub static mut PyProperty_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(PropertyObject: prop_get, prop_set, prop_del, prop_doc),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"property(fget=None, fset=None, fdel=None, doc=None)\n--\n\nAn attribute computed by functions.".as_ptr(),
    tp_traverse: traverse_fields!(PropertyObject: prop_get, prop_set, prop_del, prop_doc),
    tp_clear: clear_fields!(PropertyObject: prop_doc),
    tp_methods: methods![
        property_getter: "getter(function, /)", "Return a copy with this getter.";
        property_setter: "setter(function, /)", "Return a copy with this setter.";
        property_deleter: "deleter(function, /)", "Return a copy with this deleter.";
    ],
    tp_members: members![PropertyObject:
        "fget" => prop_get: T_OBJECT | READONLY;
        "fset" => prop_set: T_OBJECT | READONLY;
        "fdel" => prop_del: T_OBJECT | READONLY;
        "__doc__" => prop_doc: T_OBJECT;
    ],
    tp_getset: getsets!["__isabstractmethod__" => property_get___isabstractmethod__;],
    tp_descr_get: Some(property_descr_get),
    tp_descr_set: descrsetfunc!(property_descr_set),
    tp_init: initproc!(property_init_impl: "property(fget=None, fset=None, fdel=None, doc=None)"),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PropertyObject>(c"property")
};
