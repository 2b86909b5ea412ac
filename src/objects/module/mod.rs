//! The module object (Objects/moduleobject.c).

mod definition;

pub use definition::*;

use crate::python::*;

unsafe fn module_init_dict(module: *mut PyModuleObject, name: *mut PyObject, doc: *mut PyObject) -> PyResult<()> {
    if (*module).md_dict.is_null() {
        (*module).md_dict = PyDict_New().check()?;
    }
    let (dict, none) = ((*module).md_dict, Py_None());
    let entries = [
        (id!("__name__"), name),
        (id!("__doc__"), doc),
        (id!("__package__"), none),
        (id!("__loader__"), none),
        (id!("__spec__"), none),
    ];
    entries.into_iter().try_for_each(|(key, value)| PyDict_SetItem(dict, key, value).status())?;
    if PyUnicode_CheckExact(name) {
        Py_XSETREF(&raw mut (*module).md_name, Py_NewRef(name));
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_NewObject(name: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let module = PyType_GenericAlloc(&raw mut PyModule_Type, 0).owned()?;
        module_init_dict(module.cast(), name, Py_None())?;
        Ok(module)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_New(name: *const c_char) -> *mut PyObject {
    c_result(|| PyModule_NewObject(*PyUnicode_FromString(name).owned()?).owned())
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetDict(module: *mut PyObject) -> *mut PyObject {
    if !PyModule_Check(module) {
        return bad_internal_call();
    }
    // A module that `__init__` never saw has none yet.
    let dict = &raw mut (*module.cast::<PyModuleObject>()).md_dict;
    if (*dict).is_null() {
        *dict = PyDict_New();
    }
    *dict
}

unsafe fn as_module(object: *mut PyObject) -> PyResult<*mut PyModuleObject> {
    if PyModule_Check(object) {
        Ok(object.cast())
    } else {
        raise!(PyExc_TypeError, "bad argument type for built-in operation")
    }
}

/// What the module's dict holds under `name`.
unsafe fn global(module: *mut PyModuleObject, name: *mut PyObject) -> Option<Owned> {
    Owned::new_ref_or_none(PyDict_GetItem(Some((*module).md_dict).filter(|dict| !dict.is_null())?, name))
}

unsafe fn text_global(module: *mut PyModuleObject, name: *mut PyObject) -> Option<Owned> {
    global(module, name).filter(|value| PyUnicode_Check(**value))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetNameObject(module: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        text_global(as_module(module)?, id!("__name__")).ok_or_else(|| raise!(PyExc_SystemError, "nameless module"))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetFilenameObject(module: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        text_global(as_module(module)?, id!("__file__"))
            .ok_or_else(|| raise!(PyExc_SystemError, "module filename missing"))
    })
}

/// Good for as long as the module's dict keeps the name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetName(module: *mut PyObject) -> *const c_char {
    c_result(|| Ok(PyUnicode_AsUTF8(*PyModule_GetNameObject(module).owned()?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetFilename(module: *mut PyObject) -> *const c_char {
    c_result(|| Ok(PyUnicode_AsUTF8(*PyModule_GetFilenameObject(module).owned()?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetDef(module: *mut PyObject) -> *mut PyModuleDef {
    c_result(|| Ok((*as_module(module)?).md_def))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyModule_GetState(module: *mut PyObject) -> *mut c_void {
    c_result(|| Ok((*as_module(module)?).md_state))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyModule_Clear(module: *mut PyObject) {
    let dict = (*module.cast::<PyModuleObject>()).md_dict;
    if !dict.is_null() {
        _PyModule_ClearDict(dict);
    }
}

/// Sets the globals to `None`: private ones first, to make the order of finalizers easier to foresee, and never
/// `__builtins__`, which those finalizers need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyModule_ClearDict(dict: *mut PyObject) {
    let is_private = |name| {
        let mut letters = units(name).chars();
        letters.next() == Some('_'.into()) && letters.next() != Some('_'.into())
    };
    for pass in [1, 2] {
        for (name, value) in dict_pairs(dict) {
            if value == Py_None()
                || !PyUnicode_Check(name)
                || ascii_str(name) == Some("__builtins__")
                || pass == 1 && !is_private(name)
            {
                continue;
            }
            let name = Owned::new_ref(name);
            if Py_VerboseFlag > 1 {
                write_sys_stderr(format_args!("#   clear[{pass}] {}\n", Chars(*name)));
            }
            if PyDict_SetItem(dict, *name, Py_None()) < 0 {
                PyErr_Clear();
            }
        }
    }
}

unsafe fn module_dealloc(module: *mut PyModuleObject) {
    PyObject_GC_UnTrack(module.cast());
    if Py_VerboseFlag != 0 && !(*module).md_name.is_null() {
        write_sys_stderr(format_args!("# destroy {}\n", Chars((*module).md_name)));
    }
    PyObject_ClearWeakRefs(module.cast());
    if let Some(free) = (*module).md_def.as_ref().and_then(|def| def.m_free) {
        free(module.cast());
    }
    Py_XDECREF((*module).md_dict);
    Py_XDECREF((*module).md_name);
    PyMem_Free((*module).md_state);
    free_instance(module);
}

unsafe fn module_traverse(module: *mut PyModuleObject, visit: visitproc, arg: *mut c_void) -> c_int {
    match (*module)
        .md_def
        .as_ref()
        .and_then(|def| def.m_traverse)
        .map_or(0, |traverse| traverse(module.cast(), visit, arg))
    {
        0 => Py_VISIT!(visit, arg, (*module).md_dict),
        outcome => return outcome,
    }
    0
}

unsafe fn module_clear(module: *mut PyModuleObject) -> c_int {
    let outcome = (*module).md_def.as_ref().and_then(|def| def.m_clear).map_or(0, |clear| clear(module.cast()));
    if outcome == 0 {
        Py_CLEAR(&raw mut (*module).md_dict);
    }
    outcome
}

unsafe fn module___init___impl(module: *mut PyModuleObject, name: StrArg, doc: *mut PyObject) -> PyResult<()> {
    module_init_dict(module, *name, doc)
}

unsafe fn module_repr(module: *mut PyObject) -> PyResult {
    let importlib = (*current_interpreter()).importlib;
    if !importlib.is_null() {
        return call_method(importlib, id!("_module_repr"), &[module]);
    }
    // There is no standard library to ask.
    let name = lookup_attr(module, id!("__name__"))?.map_or_else(|| new_str("?"), Ok)?;
    if let Some(file) = lookup_attr(module, id!("__file__"))? {
        return text!("<module {} from {}>", Repr(*name), Repr(*file));
    }
    let spec = lookup_attr(module, id!("__spec__"))?.into_py()?;
    match lookup_attr(*spec, id!("origin"))?.filter(|origin| **origin != Py_None()) {
        Some(origin) => text!("<module {} ({})>", Repr(*name), Str(*origin)),
        None => text!("<module {}>", Repr(*name)),
    }
}

/// `module.name`: the generic rules, and then the module's own `__getattr__` function.
#[inline(never)]
pub unsafe extern "C" fn module_getattro(module: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    probe!(module_getattro(module, name));
    if let Some(item) = peek_instance_attribute(module, name) {
        return Py_NewRef(item.value());
    }
    let value = PyObject_GenericGetAttr(module, name);
    if value.is_null() { fall_back_or_raise(module, name) } else { value }
}

#[cold]
#[inline(never)]
unsafe extern "C" fn fall_back_or_raise(module: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    if swallow(PyExc_AttributeError).is_err() {
        return null_mut();
    }
    if let Some(fallback) = global(module.cast(), id!("__getattr__")) {
        note!("AttributeError, so fall back on the module's __getattr__");
        return call(*fallback, &[name]).into_c();
    }
    match text_global(module.cast(), id!("__name__")) {
        Some(title) => raise!(PyExc_AttributeError, "module '{}' has no attribute '{}'", Chars(*title), Chars(name)),
        None => raise!(PyExc_AttributeError, "module has no attribute '{}'", Chars(name)),
    }
}

/// As `module_getattro`, but it does not itself raise for a missing attribute.
pub unsafe fn find_module_attribute(module: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    let value = _PyObject_GenericGetAttrWithDict(module, name, null_mut(), 1);
    if !value.is_null() || error_occurred() {
        return value;
    }
    global(module.cast(), id!("__getattr__")).map_or(null_mut(), |fallback| call(*fallback, &[name]).into_c())
}

unsafe fn module_dir(module: *mut PyObject) -> PyResult {
    let dict = getattr(module, id!("__dict__"))?;
    if !PyDict_Check(*dict) {
        return raise!(
            PyExc_TypeError,
            "{:.200}.__dict__ is not a dictionary",
            Chars(*PyModule_GetNameObject(module).owned()?)
        );
    }
    match Owned::new_ref_or_none(PyDict_GetItem(*dict, id!("__dir__"))) {
        Some(function) => call(*function, &[]),
        None => PyDict_Keys(*dict).owned(),
    }
}

#[unsafe(no_mangle)]
pub static mut PyModule_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(module_dealloc),
    tp_repr: reprfunc!(module_repr),
    tp_getattro: Some(module_getattro),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC | BASETYPE),
    tp_doc: c"module(name, doc=None)\n--\n\nA namespace of global names.".as_ptr(),
    tp_traverse: traverseproc!(module_traverse),
    tp_clear: inquiry!(module_clear),
    tp_weaklistoffset: field_offset!(PyModuleObject, md_weaklist),
    tp_methods: methods![module_dir: "__dir__()", "List the global names.";],
    tp_members: members![PyModuleObject: "__dict__" => md_dict: T_OBJECT | READONLY;],
    tp_dictoffset: field_offset!(PyModuleObject, md_dict),
    tp_init: initproc!(module___init___impl: "module(name, doc=None)"),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyModuleObject>(c"module")
};
