//! Python functions (Objects/funcobject.c).

mod attributes;
mod calls;
mod wrappers;

pub use attributes::*;
pub use calls::*;
pub use wrappers::*;

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFunction_NewWithQualName(
    code: *mut PyObject,
    globals: *mut PyObject,
    qualname: *mut PyObject,
) -> *mut PyObject {
    let func = _PyObject_GC_Malloc(size_of::<PyFunctionObject>()).cast::<PyFunctionObject>();
    if func.is_null() {
        return null_mut();
    }
    let PyCodeObject { co_name, co_consts, .. } = *code.cast();
    let doc = tuple_items(co_consts).first().copied().filter(|&first| PyUnicode_Check(first));
    *func = PyFunctionObject {
        ob_base: PyObject_HEAD_INIT(&raw mut PyFunction_Type),
        func_code: Py_NewRef(code),
        func_globals: Py_NewRef(globals),
        func_doc: Py_NewRef(doc.unwrap_or(Py_None())),
        func_name: Py_NewRef(co_name),
        func_module: Py_XNewRef(module_name_in(globals)),
        func_qualname: Py_NewRef(if qualname.is_null() { co_name } else { qualname }),
        ..PyFunctionObject::ZEROED
    };
    _PyObject_GC_TRACK(func);
    func.cast()
}

/// Borrowed, or NULL. It is the first entry of a module's dict.
#[inline(always)]
unsafe fn module_name_in(globals: *mut PyObject) -> *mut PyObject {
    let (dict, name) = (globals.cast::<PyDictObject>(), id!("__name__"));
    let has_entries = PyDict_CheckExact(globals) && (*dict).ma_values.is_null() && (*dict).ma_used > 0;
    match has_entries.then(|| *DK_ENTRIES((*dict).ma_keys)) {
        Some(first) if first.me_key == name => first.me_value,
        _ => PyDict_GetItem(globals, name),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyFunction_New(code: *mut PyObject, globals: *mut PyObject) -> *mut PyObject {
    PyFunction_NewWithQualName(code, globals, null_mut())
}

/// `function.__get__`: reached through an instance, a function becomes a bound method.
unsafe extern "C" fn func_descr_get(func: *mut PyObject, obj: *mut PyObject, owner: *mut PyObject) -> *mut PyObject {
    probe!(func_descr_get(func, obj, owner));
    if obj.is_null() || obj == Py_None() {
        note!("no instance, so the plain function");
        Py_INCREF(func);
        return func;
    }
    split_on_observer!(PyMethod_New(func, obj))
}

unsafe fn func_new(
    _: *mut PyTypeObject,
    code: CodeArg,
    globals: DictArg,
    name: Option<*mut PyObject>,
    defaults: Option<*mut PyObject>,
    closure: Option<*mut PyObject>,
) -> PyResult {
    let PyCodeObject { co_name, co_freevars, .. } = *code.cast();
    if name.is_some_and(|name| !PyUnicode_Check(name)) {
        return raise!(PyExc_TypeError, "arg 3 (name) must be None or string");
    }
    if defaults.is_some_and(|defaults| !PyTuple_Check(defaults)) {
        return raise!(PyExc_TypeError, "arg 4 (defaults) must be None or tuple");
    }
    let cells = match closure {
        Some(closure) if PyTuple_Check(closure) => tuple_items(closure),
        Some(_) => return raise!(PyExc_TypeError, "arg 5 (closure) must be None or tuple"),
        None if Py_SIZE(co_freevars) > 0 => return raise!(PyExc_TypeError, "arg 5 (closure) must be tuple"),
        None => &[],
    };
    let (needed, given) = (Py_SIZE(co_freevars) as usize, cells.len());
    if needed != given {
        return raise!(PyExc_ValueError, "{} requires closure of length {needed}, not {given}", Chars(co_name));
    }
    if let Some(&other) = cells.iter().find(|&&cell| !PyCell_Check(cell)) {
        return raise!(PyExc_TypeError, "arg 5 (closure) expected cell, found {}", type_name(other));
    }
    let object = PyFunction_New(*code, *globals).owned()?;
    let func = object.cast::<PyFunctionObject>();
    Py_SETREF(&raw mut (*func).func_name, Py_NewRef(name.unwrap_or(co_name)));
    (*func).func_defaults = Py_XNewRef(defaults.unwrap_or_default());
    (*func).func_closure = Py_XNewRef(closure.unwrap_or_default());
    Ok(object)
}

unsafe fn func_dealloc(func: *mut PyFunctionObject) {
    PyObject_GC_UnTrack(func.cast());
    trashcan(func, || {
        if !(*func).func_weakreflist.is_null() {
            PyObject_ClearWeakRefs(func.cast());
        }
        let it = *func;
        for field in [it.func_code, it.func_globals, it.func_module, it.func_name, it.func_defaults, it.func_kwdefaults]
        {
            Py_XDECREF(field);
        }
        for field in [it.func_doc, it.func_dict, it.func_closure, it.func_annotations, it.func_qualname] {
            Py_XDECREF(field);
        }
        PyObject_GC_Del(func.cast());
    });
}

unsafe fn func_repr(func: *mut PyFunctionObject) -> PyResult {
    text!("<function {} at {func:p}>", Chars((*func).func_qualname))
}

#[unsafe(no_mangle)]
pub static mut PyFunction_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(func_dealloc),
    tp_repr: reprfunc!(func_repr),
    tp_call: Some(calls::function_call),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc:
        c"function(code, globals, name=None, argdefs=None, closure=None)\n--\n\nCode with the globals to run it in."
            .as_ptr(),
    tp_traverse: traverse_fields!(PyFunctionObject: func_code, func_closure, func_globals, func_module, func_defaults,
        func_kwdefaults, func_doc, func_name, func_dict, func_annotations, func_qualname),
    tp_weaklistoffset: field_offset!(PyFunctionObject, func_weakreflist),
    tp_members: members![PyFunctionObject:
        "__closure__" => func_closure: T_OBJECT | READONLY;
        "__doc__" => func_doc: T_OBJECT;
        "__globals__" => func_globals: T_OBJECT | READONLY;
        "__module__" => func_module: T_OBJECT;
    ],
    tp_getset: attributes::FUNCTION_GETSETS,
    tp_descr_get: Some(func_descr_get),
    tp_dictoffset: field_offset!(PyFunctionObject, func_dict),
    tp_new: newfunc!(func_new: "function(code, globals, name=None, argdefs=None, closure=None)"),
    ..PyTypeObject::new::<PyFunctionObject>(c"function")
};
