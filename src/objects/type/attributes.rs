//! The attributes that every class has: `__name__`, `__module__`, `__doc__` and the rest (Objects/typeobject.c).

use super::*;

/// The part of `tp_name` after its last dot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_Name(ty: *mut PyTypeObject) -> *const c_char {
    let dot = libc::strrchr((*ty).tp_name, c_int::from(b'.'));
    if dot.is_null() { (*ty).tp_name } else { dot.add(1) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyType_GetFlags(ty: *mut PyTypeObject) -> c_ulong {
    (*ty).tp_flags.bits()
}

pub(super) unsafe fn check_set_special_type_attr(
    ty: *mut PyTypeObject,
    value: *mut PyObject,
    name: &str,
) -> PyResult<()> {
    match (is_heap_type(ty), value.is_null()) {
        (false, _) => raise!(PyExc_TypeError, "can't set {}.{name}", name_of(ty)),
        (true, true) => raise!(PyExc_TypeError, "can't delete {}.{name}", name_of(ty)),
        (true, false) => Ok(()),
    }
}

unsafe fn check_set_name_attr(ty: *mut PyTypeObject, value: *mut PyObject, name: &str) -> PyResult<()> {
    check_set_special_type_attr(ty, value, name)?;
    if PyUnicode_Check(value) {
        return Ok(());
    }
    raise!(PyExc_TypeError, "can only assign string to {}.{name}, not '{}'", name_of(ty), type_name(value))
}

unsafe fn type_get_name(ty: *mut PyTypeObject) -> PyResult {
    if is_heap_type(ty) {
        (*as_heap_type(ty)).ht_name.into_py()
    } else {
        PyUnicode_FromString(_PyType_Name(ty)).owned()
    }
}

unsafe fn type_set_name(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult<()> {
    check_set_name_attr(ty, name, "__name__")?;
    store_type_name(ty, name)
}

/// `tp_name` points into `ht_name`, which keeps the text alive.
pub(super) unsafe fn store_type_name(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult<()> {
    let text = utf8_str(name)?;
    if text.contains('\0') {
        return raise!(PyExc_ValueError, "type name must not contain null characters");
    }
    (*ty).tp_name = text.as_ptr().cast();
    Py_XSETREF(&raw mut (*as_heap_type(ty)).ht_name, Py_NewRef(name));
    Ok(())
}

unsafe fn type_qualname(ty: *mut PyTypeObject) -> PyResult {
    if is_heap_type(ty) { (*as_heap_type(ty)).ht_qualname.into_py() } else { type_get_name(ty) }
}

unsafe fn type_set_qualname(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult<()> {
    check_set_name_attr(ty, name, "__qualname__")?;
    Py_SETREF(&raw mut (*as_heap_type(ty)).ht_qualname, Py_NewRef(name));
    Ok(())
}

/// What the type's own dict holds, without inheritance.
unsafe fn own_attribute(ty: *mut PyTypeObject, name: *mut PyObject) -> PyResult {
    Owned::new_ref_or_none(PyDict_GetItem((*ty).tp_dict, name)).ok_or_else(|| missing_attribute(name))
}

pub(super) unsafe fn missing_attribute(name: *mut PyObject) -> Raised {
    PyErr_SetObject(PyExc_AttributeError, name);
    Raised
}

/// NULL deletes. The old value outlives the version tag, because the cache borrows it.
unsafe fn set_own_attribute(ty: *mut PyTypeObject, name: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    let dict = (*ty).tp_dict;
    let _old = Owned::new_ref_or_none(PyDict_GetItem(dict, name));
    let status = if value.is_null() { PyDict_DelItem(dict, name) } else { PyDict_SetItem(dict, name, value) };
    PyType_Modified(ty);
    status.status()
}

unsafe fn type_module(ty: *mut PyTypeObject) -> PyResult {
    if is_heap_type(ty) {
        return own_attribute(ty, id!("__module__"));
    }
    match _PyType_Name(ty).offset_from((*ty).tp_name) {
        0 => id!("builtins").into_py(),
        past_dot => Ok(interned_name(*PyUnicode_FromStringAndSize((*ty).tp_name, past_dot - 1).owned()?)),
    }
}

unsafe fn type_set_module(ty: *mut PyTypeObject, module: *mut PyObject) -> PyResult<()> {
    check_set_special_type_attr(ty, module, "__module__")?;
    set_own_attribute(ty, id!("__module__"), module)
}

/// `module.qualname` as reprs show it, or just `tp_name` for a built-in.
pub(super) unsafe fn display_name(ty: *mut PyTypeObject) -> PyResult {
    match type_module(ty).inspect_err(|_| PyErr_Clear()) {
        Ok(module) if PyUnicode_Check(*module) && ascii_str(*module) != Some("builtins") => {
            concat_strs(&[*module, id!("."), *type_qualname(ty)?])
        }
        _ => text!("{}", name_of(ty)),
    }
}

pub(super) unsafe fn type_abstractmethods(ty: *mut PyTypeObject) -> PyResult {
    let name = id!("__abstractmethods__");
    // The dict of `type` holds this very descriptor under that name.
    if ty == &raw mut PyType_Type { Err(missing_attribute(name)) } else { own_attribute(ty, name) }
}

unsafe fn type_set_abstractmethods(ty: *mut PyTypeObject, methods: *mut PyObject) -> PyResult<()> {
    let name = id!("__abstractmethods__");
    let is_abstract = if methods.is_null() { own_attribute(ty, name).map(|_| false) } else { is_true(methods) }?;
    set_own_attribute(ty, name, methods)?;
    (*ty).tp_flags.set(TypeFlags::IS_ABSTRACT, is_abstract);
    PyType_Modified(ty);
    Ok(())
}

unsafe fn type_get_bases(ty: *mut PyTypeObject) -> PyResult {
    (*ty).tp_bases.into_py()
}

unsafe fn type_dict(ty: *mut PyTypeObject) -> PyResult {
    if (*ty).tp_dict.is_null() { Ok(Owned::none()) } else { PyDictProxy_New((*ty).tp_dict).owned() }
}

unsafe fn type_get_doc(ty: *mut PyTypeObject) -> PyResult {
    if !is_heap_type(ty) && !(*ty).tp_doc.is_null() {
        return _PyType_GetDocFromInternalDoc((*ty).tp_name, (*ty).tp_doc).owned();
    }
    let doc = PyDict_GetItem((*ty).tp_dict, id!("__doc__")).into_py()?;
    match descriptor_getter(*doc) {
        Some(get) => get(*doc, null_mut(), ty.cast()).owned(),
        None => Ok(doc),
    }
}

unsafe fn type_set_doc(ty: *mut PyTypeObject, doc: *mut PyObject) -> PyResult<()> {
    check_set_special_type_attr(ty, doc, "__doc__")?;
    set_own_attribute(ty, id!("__doc__"), doc)
}

unsafe fn type_get_text_signature(ty: *mut PyTypeObject) -> *mut PyObject {
    _PyType_GetTextSignatureFromInternalDoc((*ty).tp_name, (*ty).tp_doc)
}

pub(super) const TYPE_MEMBERS: *mut PyMemberDef = members![PyTypeObject:
    "__basicsize__" => tp_basicsize: T_PYSSIZET | READONLY;
    "__itemsize__" => tp_itemsize: T_PYSSIZET | READONLY;
    "__flags__" => tp_flags: T_ULONG | READONLY;
    "__weakrefoffset__" => tp_weaklistoffset: T_PYSSIZET | READONLY;
    "__base__" => tp_base: T_OBJECT | READONLY;
    "__dictoffset__" => tp_dictoffset: T_PYSSIZET | READONLY;
    "__mro__" => tp_mro: T_OBJECT | READONLY;
];

pub(super) const TYPE_GETSETS: *mut PyGetSetDef = getsets![
    "__name__" => type_get_name, type_set_name;
    "__qualname__" => type_qualname, type_set_qualname;
    "__bases__" => type_get_bases, type_set_bases;
    "__module__" => type_module, type_set_module;
    "__abstractmethods__" => type_abstractmethods, type_set_abstractmethods;
    "__dict__" => type_dict;
    "__doc__" => type_get_doc, type_set_doc;
    "__text_signature__" => type_get_text_signature;
];
