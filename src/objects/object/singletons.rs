//! `None` and `NotImplemented` (Objects/object.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub static mut _Py_NoneStruct: PyObject = PyObject_HEAD_INIT(&raw mut _PyNone_Type);

#[unsafe(no_mangle)]
pub static mut _Py_NotImplementedStruct: PyObject = PyObject_HEAD_INIT(&raw mut _PyNotImplemented_Type);

/// Reached only if C code released a reference that it did not hold.
unsafe extern "C" fn singleton_dealloc(object: *mut PyObject) {
    let message = if object == Py_None() { c"deallocating None" } else { c"deallocating NotImplemented" };
    Py_FatalError(message.as_ptr());
}

unsafe extern "C" fn singleton_new(ty: *mut PyTypeObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    if Py_SIZE(args) != 0 || has_keywords(kwargs) {
        return raise!(PyExc_TypeError, "{} takes no arguments", CText((*ty).tp_name));
    }
    Py_NewRef(if ty == &raw mut _PyNone_Type { Py_None() } else { Py_NotImplemented() })
}

unsafe fn none_repr(_: *mut PyObject) -> &'static str {
    "None"
}

unsafe fn none_bool(_: *mut PyObject) -> bool {
    false
}

unsafe fn NotImplemented_repr(_: *mut PyObject) -> &'static str {
    "NotImplemented"
}

#[unsafe(no_mangle)]
pub static mut _PyNone_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(singleton_dealloc),
    tp_repr: reprfunc!(none_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_bool: inquiry!(none_bool) }),
    tp_new: Some(singleton_new),
    ..PyTypeObject::new::<PyObject>(c"NoneType")
};

#[unsafe(no_mangle)]
pub static mut _PyNotImplemented_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: Some(singleton_dealloc),
    tp_repr: reprfunc!(NotImplemented_repr),
    tp_methods: methods![NotImplemented_repr: "__reduce__()", "Pickle by name.";],
    tp_new: Some(singleton_new),
    ..PyTypeObject::new::<PyObject>(c"NotImplementedType")
};
