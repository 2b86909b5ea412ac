//! `mappingproxy`, the read-only view that a class gives of its dict (Objects/descrobject.c).

use crate::python::*;

#[repr(C)]
struct MappingProxy {
    ob_base: PyObject,
    mapping: *mut PyObject,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyDictProxy_New(mapping: *mut PyObject) -> *mut PyObject {
    mappingproxy_new_impl(&raw mut PyDictProxy_Type, mapping).into_c()
}

unsafe fn mappingproxy_new_impl(ty: *mut PyTypeObject, mapping: *mut PyObject) -> PyResult {
    if PyMapping_Check(mapping) == 0 || PyList_Check(mapping) || PyTuple_Check(mapping) {
        return raise!(PyExc_TypeError, "mappingproxy() argument must be a mapping, not {}", type_name(mapping));
    }
    let proxy = PyType_GenericAlloc(ty, 0).owned()?;
    (*proxy.cast::<MappingProxy>()).mapping = Py_NewRef(mapping);
    Ok(proxy)
}

/// Proxies can be nested to any depth.
unsafe fn underlying(proxy: *mut MappingProxy) -> PyResult<*mut PyObject> {
    check_native_stack(c" in a mappingproxy")?;
    Ok((*proxy).mapping)
}

unsafe fn mappingproxy_dealloc(proxy: *mut MappingProxy) {
    PyObject_GC_UnTrack(proxy.cast());
    trashcan(proxy, || {
        Py_DECREF((*proxy).mapping);
        PyObject_GC_Del(proxy.cast());
    });
}

unsafe fn mappingproxy_len(proxy: *mut MappingProxy) -> PyResult<Py_ssize_t> {
    Ok(PyObject_Size(underlying(proxy)?))
}

unsafe fn mappingproxy_getitem(proxy: *mut MappingProxy, key: *mut PyObject) -> PyResult {
    PyObject_GetItem(underlying(proxy)?, key).owned()
}

unsafe fn mappingproxy_contains(proxy: *mut MappingProxy, key: *mut PyObject) -> PyResult<c_int> {
    Ok(PySequence_Contains(underlying(proxy)?, key))
}

unsafe fn mappingproxy_getiter(proxy: *mut MappingProxy) -> PyResult {
    PyObject_GetIter(underlying(proxy)?).owned()
}

unsafe fn mappingproxy_str(proxy: *mut MappingProxy) -> *mut PyObject {
    PyObject_Str((*proxy).mapping)
}

unsafe fn mappingproxy_repr(proxy: *mut MappingProxy) -> PyResult {
    text!("mappingproxy({})", Repr((*proxy).mapping))
}

unsafe fn mappingproxy_richcompare(proxy: *mut MappingProxy, other: *mut PyObject, op: c_int) -> *mut PyObject {
    PyObject_RichCompare((*proxy).mapping, other, op)
}

unsafe fn mappingproxy_get(proxy: *mut MappingProxy, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    if PyDict_CheckExact((*proxy).mapping) {
        return PyDict_GetItemWithError((*proxy).mapping, key).found()?.unwrap_or(default).into_py();
    }
    call_method(underlying(proxy)?, id!("get"), &[key, default])
}

macro_rules! delegated_methods {
    ($($function:ident $name:literal),*) => {$(
        unsafe fn $function(proxy: *mut MappingProxy) -> PyResult {
            call_method(underlying(proxy)?, id!($name), &[])
        }
    )*};
}

delegated_methods!(mappingproxy_keys "keys", mappingproxy_values "values", mappingproxy_items "items", mappingproxy_copy "copy");

#[unsafe(no_mangle)]
pub static mut PyDictProxy_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(mappingproxy_dealloc),
    tp_repr: reprfunc!(mappingproxy_repr),
    tp_as_sequence: static_table!(PySequenceMethods { sq_contains: objobjproc!(mappingproxy_contains) }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(mappingproxy_len),
        mp_subscript: binaryfunc!(mappingproxy_getitem),
    }),
    tp_str: reprfunc!(mappingproxy_str),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(MappingProxy: mapping),
    tp_richcompare: richcmpfunc!(mappingproxy_richcompare),
    tp_iter: getiterfunc!(mappingproxy_getiter),
    tp_methods: methods![
        mappingproxy_get: "get(key, default=None, /)", "Return the value of key, or the default.";
        mappingproxy_keys: "keys()", "Return the keys of the mapping.";
        mappingproxy_values: "values()", "Return the values of the mapping.";
        mappingproxy_items: "items()", "Return the pairs of the mapping.";
        mappingproxy_copy: "copy()", "Return a shallow copy of the mapping.";
    ],
    tp_new: newfunc!(mappingproxy_new_impl: "mappingproxy(mapping)"),
    ..PyTypeObject::new::<MappingProxy>(c"mappingproxy")
};
