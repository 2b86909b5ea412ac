//! `contextvars.Context`: a mapping of variables that a thread can enter and leave (Python/context.c).

mod hamt;
mod trie;
mod variable;

pub use variable::*;

use crate::python::*;
use hamt::*;

#[repr(C)]
struct Context {
    ob_base: PyObject,
    /// While this one is entered, the context that was current before.
    previous: *mut PyObject,
    vars: *mut PyObject,
    weakreflist: *mut PyObject,
    entered: bool,
}

unsafe fn expect_exact<T>(object: *mut PyObject, ty: *mut PyTypeObject) -> PyResult<*mut T> {
    if Py_TYPE(object) != ty {
        return raise!(PyExc_TypeError, "an instance of {} was expected", CText((*ty).tp_name));
    }
    Ok(object.cast())
}

unsafe fn context_new_from_vars(vars: Owned) -> PyResult {
    new_gc_object(&raw mut PyContext_Type, |ob_base| Context {
        ob_base,
        previous: null_mut(),
        vars: vars.into_raw(),
        weakreflist: null_mut(),
        entered: false,
    })
}

/// Counted, because any Python code may give the context new ones.
unsafe fn vars_of(context: *mut Context) -> PyResult {
    Owned::new_ref_or_none((*context).vars).map_or_else(|| empty_hamt(), Ok)
}

/// The running thread's context, which it gets on first use.
unsafe fn current_context() -> PyResult {
    let thread = PyThreadState_GET();
    if (*thread).context.is_null() {
        Py_XSETREF(&raw mut (*thread).context, PyContext_New().check()?);
    }
    Ok(Owned::new_ref((*thread).context))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_New() -> *mut PyObject {
    c_result(|| context_new_from_vars(empty_hamt()?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_Copy(context: *mut PyObject) -> *mut PyObject {
    c_result(|| context_new_from_vars(vars_of(expect_exact(context, &raw mut PyContext_Type)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_CopyCurrent() -> *mut PyObject {
    c_result(|| Ok(PyContext_Copy(*current_context()?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_Enter(object: *mut PyObject) -> c_int {
    c_result(|| {
        let (context, thread) = (expect_exact::<Context>(object, &raw mut PyContext_Type)?, PyThreadState_GET());
        if (*context).entered {
            return raise!(PyExc_RuntimeError, "cannot enter context: {} is already entered", Repr(object));
        }
        (*context).entered = true;
        (*context).previous = (&raw mut (*thread).context).replace(Py_NewRef(object));
        (*thread).context_ver += 1;
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_Exit(object: *mut PyObject) -> c_int {
    c_result(|| {
        let (context, thread) = (expect_exact::<Context>(object, &raw mut PyContext_Type)?, PyThreadState_GET());
        if !(*context).entered {
            return raise!(PyExc_RuntimeError, "cannot exit context: {} has not been entered", Repr(object));
        }
        if (*thread).context != object {
            return raise!(
                PyExc_RuntimeError,
                "cannot exit context: thread state references a different context object"
            );
        }
        (*context).entered = false;
        (*thread).context_ver += 1;
        Py_SETREF(&raw mut (*thread).context, (&raw mut (*context).previous).replace(null_mut()));
        Ok(())
    })
}

unsafe extern "C" fn context_tp_new(_: *mut PyTypeObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    if Py_SIZE(args) != 0 || has_keywords(kwargs) {
        return raise!(PyExc_TypeError, "Context() does not accept any arguments");
    }
    PyContext_New()
}

unsafe fn context_tp_dealloc(context: *mut Context) {
    dealloc_nested(context, || {
        PyObject_ClearWeakRefs(context.cast());
        Py_XDECREF((*context).previous);
        Py_XDECREF((*context).vars);
    });
}

unsafe fn context_tp_richcompare(left: *mut Context, right: *mut PyObject, op: c_int) -> PyResult {
    if Py_TYPE(left) != Py_TYPE(right) {
        return Ok(Owned::not_implemented());
    }
    hamt_richcompare(vars_of(left)?.cast(), *vars_of(right.cast())?, op)
}

unsafe fn checked_key(key: *mut PyObject) -> PyResult<*mut PyObject> {
    if Py_TYPE(key) != &raw mut PyContextVar_Type {
        return raise!(PyExc_TypeError, "a ContextVar key was expected, got {}", Repr(key));
    }
    Ok(key)
}

unsafe fn context_tp_len(context: *mut Context) -> PyResult<Py_ssize_t> {
    Ok(hamt_len(vars_of(context)?.cast()))
}

unsafe fn context_tp_subscript(context: *mut Context, key: *mut PyObject) -> PyResult {
    hamt_subscript(vars_of(context)?.cast(), checked_key(key)?)
}

unsafe fn context_tp_contains(context: *mut Context, key: *mut PyObject) -> PyResult<bool> {
    hamt_contains(vars_of(context)?.cast(), checked_key(key)?)
}

unsafe fn context_get(context: *mut Context, key: *mut PyObject, default: *mut PyObject) -> PyResult {
    hamt_get(vars_of(context)?.cast(), checked_key(key)?, default)
}

unsafe fn context_keys(context: *mut Context) -> PyResult {
    hamt_keys(vars_of(context)?.cast())
}

unsafe fn context_values(context: *mut Context) -> PyResult {
    hamt_values(vars_of(context)?.cast())
}

unsafe fn context_items(context: *mut Context) -> PyResult {
    hamt_items(vars_of(context)?.cast())
}

unsafe fn context_copy(context: *mut Context) -> PyResult {
    context_new_from_vars(vars_of(context)?)
}

unsafe fn context_run(context: *mut PyObject, args: &[*mut PyObject], kwargs: *mut PyObject) -> PyResult {
    let Some((&function, args)) = args.split_first() else {
        return raise!(PyExc_TypeError, "run() missing 1 required positional argument");
    };
    PyContext_Enter(context).check()?;
    let result = _PyObject_FastCallDict(function, args.as_ptr(), args.len() as Py_ssize_t, kwargs).owned();
    PyContext_Exit(context).check()?;
    result
}

#[unsafe(no_mangle)]
pub static mut PyContext_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(context_tp_dealloc),
    tp_as_sequence: static_table!(PySequenceMethods { sq_contains: objobjproc!(context_tp_contains) }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(context_tp_len),
        mp_subscript: binaryfunc!(context_tp_subscript),
    }),
    tp_hash: Some(PyObject_HashNotImplemented),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(Context: previous, vars),
    tp_clear: clear_fields!(Context: previous, vars),
    tp_richcompare: richcmpfunc!(context_tp_richcompare),
    tp_weaklistoffset: field_offset!(Context, weakreflist),
    tp_iter: getiterfunc!(context_keys),
    tp_methods: methods![
        context_get: "get($self, key, default=None, /)", "Return the value of a variable, or the default.";
        context_items: "items($self, /)", "Iterate over the variables and their values.";
        context_keys: "keys($self, /)", "Iterate over the variables.";
        context_values: "values($self, /)", "Iterate over the values.";
        context_copy: "copy($self, /)", "Return a context with the same values.";
        context_run: "run(*args, **kwargs)", "Call the first argument with the others, inside this context.";
    ],
    tp_new: Some(context_tp_new),
    ..PyTypeObject::new::<Context>(c"Context")
};

/// Gives 1 for success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyContext_Init() -> c_int {
    let types = [
        &raw mut HAMT_TYPE,
        &raw mut trie::HAMT_NODE_TYPE,
        &raw mut HAMT_KEYS_TYPE,
        &raw mut HAMT_VALUES_TYPE,
        &raw mut HAMT_ITEMS_TYPE,
        &raw mut PyContext_Type,
        &raw mut PyContextVar_Type,
    ];
    c_int::from(types.into_iter().all(|ty| PyType_Ready(ty) == 0) && ready_token_type().is_ok())
}

/// Contexts come straight from the allocator, so there is never anything to clear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyContext_ClearFreeList() -> c_int {
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyContext_NewHamtForTests() -> *mut PyObject {
    empty_hamt().into_c()
}
