//! `classmethod` and `staticmethod`, which differ only in how they bind (Objects/funcobject.c).

use super::attributes::{get_dict, set_dict};
use crate::python::*;

#[repr(C)]
pub struct CallableWrapper {
    pub ob_base: PyObject,
    pub callable: *mut PyObject,
    pub dict: *mut PyObject,
}

unsafe fn wrapped(wrapper: *mut CallableWrapper, kind: &str) -> PyResult<*mut PyObject> {
    (*wrapper).callable.check().or_else(|_| raise!(PyExc_RuntimeError, "uninitialized {kind} object"))
}

unsafe fn cm_descr_get(wrapper: *mut CallableWrapper, instance: *mut PyObject, owner: *mut PyObject) -> PyResult {
    PyMethod_New(wrapped(wrapper, "classmethod")?, if owner.is_null() { Py_TYPE(instance).cast() } else { owner })
        .owned()
}

unsafe fn sm_descr_get(wrapper: *mut CallableWrapper, _instance: *mut PyObject, _owner: *mut PyObject) -> PyResult {
    wrapped(wrapper, "staticmethod").into_py()
}

unsafe fn wrapper_init(wrapper: *mut CallableWrapper, callable: *mut PyObject) {
    Py_XSETREF(&raw mut (*wrapper).callable, Py_NewRef(callable));
}

unsafe fn is_abstract(wrapper: *mut CallableWrapper) -> PyResult<bool> {
    _PyObject_IsAbstract((*wrapper).callable).truth()
}

unsafe fn wrap(ty: *mut PyTypeObject, callable: *mut PyObject) -> *mut PyObject {
    new_instance(ty).inspect(|wrapper| wrapper_init(wrapper.cast(), callable)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyClassMethod_New(callable: *mut PyObject) -> *mut PyObject {
    wrap(&raw mut PyClassMethod_Type, callable)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyStaticMethod_New(callable: *mut PyObject) -> *mut PyObject {
    wrap(&raw mut PyStaticMethod_Type, callable)
}

const fn wrapper_type(name: &'static CStr, doc: &'static CStr) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: dealloc_fields!(CallableWrapper: callable, dict),
        tp_flags: type_flags!(BASETYPE | HAVE_GC),
        tp_doc: doc.as_ptr(),
        tp_traverse: traverse_fields!(CallableWrapper: callable, dict),
        tp_clear: clear_fields!(CallableWrapper: callable, dict),
        tp_members: members![CallableWrapper: "__func__" => callable: T_OBJECT | READONLY;],
        tp_getset: getsets!["__isabstractmethod__" => is_abstract; "__dict__" => get_dict, set_dict;],
        tp_dictoffset: field_offset!(CallableWrapper, dict),
        tp_alloc: Some(PyType_GenericAlloc),
        tp_new: Some(PyType_GenericNew),
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<CallableWrapper>(name)
    }
}

#[unsafe(no_mangle)]
pub static mut PyClassMethod_Type: PyTypeObject = PyTypeObject {
    tp_descr_get: descrgetfunc!(cm_descr_get),
    tp_init: initproc!(wrapper_init: "classmethod(function, /)"),
    ..wrapper_type(
        c"classmethod",
        c"classmethod(function)\n\nMake a method that receives the class in place of an instance.",
    )
};

#[unsafe(no_mangle)]
pub static mut PyStaticMethod_Type: PyTypeObject = PyTypeObject {
    tp_descr_get: descrgetfunc!(sm_descr_get),
    tp_init: initproc!(wrapper_init: "staticmethod(function, /)"),
    ..wrapper_type(
        c"staticmethod",
        c"staticmethod(function)\n\nMake a method that receives neither an instance nor the class.",
    )
};
