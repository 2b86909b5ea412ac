//! Bound methods, and the `instancemethod` wrapper that C extensions use (Objects/classobject.c).

use crate::python::*;

pub static mut METHOD_FREE_LIST: FreeList<PyMethodObject, 256> = FreeList::new("method");

/// Binds a callable to its first argument.
#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMethod_New(func: *mut PyObject, receiver: *mut PyObject) -> *mut PyObject {
    probe!(PyMethod_New(func, receiver));
    if receiver.is_null() {
        return bad_internal_call();
    }
    let method = match METHOD_FREE_LIST.take() {
        Some(recycled) => PyObject_INIT(recycled, &raw mut PyMethod_Type),
        None => _PyObject_GC_New(&raw mut PyMethod_Type).cast(),
    };
    if method.is_null() {
        return null_mut();
    }
    Py_INCREF(func);
    Py_INCREF(receiver);
    (*method).im_func = func;
    (*method).im_self = receiver;
    (*method).im_weakreflist = null_mut();
    _PyObject_GC_TRACK(method);
    method.cast()
}

#[inline(always)]
unsafe fn method_dealloc(method: *mut PyMethodObject) {
    probe!(method_dealloc(method));
    PyObject_GC_UnTrack(method.cast());
    let PyMethodObject { im_func, im_self, im_weakreflist, .. } = *method;
    let frees_nothing_else = Py_REFCNT(im_func) > 1 && Py_REFCNT(im_self) > 1 && im_func != im_self;
    if frees_nothing_else && im_weakreflist.is_null() && may_free_at_once() && METHOD_FREE_LIST.give_unobserved(method)
    {
        (*im_func).ob_refcnt -= 1;
        (*im_self).ob_refcnt -= 1;
    } else {
        release_method(method);
    }
}

#[inline(never)]
unsafe fn release_method(method: *mut PyMethodObject) {
    trashcan(method, || {
        if !(*method).im_weakreflist.is_null() {
            PyObject_ClearWeakRefs(method.cast());
        }
        Py_DECREF((*method).im_func);
        Py_DECREF((*method).im_self);
        if !METHOD_FREE_LIST.give(method) {
            PyObject_GC_Del(method.cast());
        }
    });
}

unsafe fn method_call(method: *mut PyMethodObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    probe!(method_call(method, args, kwargs));
    _PyObject_Call_Prepend((*method).im_func, (*method).im_self, args, kwargs)
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMethod_Function(method: *mut PyObject) -> *mut PyObject {
    if PyMethod_Check(method) { (*method.cast::<PyMethodObject>()).im_func } else { bad_internal_call() }
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMethod_Self(method: *mut PyObject) -> *mut PyObject {
    if PyMethod_Check(method) { (*method.cast::<PyMethodObject>()).im_self } else { bad_internal_call() }
}

/// Both kinds of method keep their function in the same place.
unsafe fn function_of<T>(method: *mut T) -> *mut PyObject {
    (*method.cast::<PyInstanceMethodObject>()).func
}

/// What the method's own type lacks is looked up on the function.
unsafe fn method_getattro(method: *mut PyObject, name: *mut PyObject) -> PyResult {
    check_native_stack(c"")?;
    lookup_special(method, name)?.map_or_else(|| getattr(function_of(method), name), Ok)
}

unsafe fn method_get_doc(method: *mut PyObject) -> PyResult {
    getattr(function_of(method), id!("__doc__"))
}

/// A method is bound already.
unsafe fn method_descr_get(method: *mut PyObject, _instance: *mut PyObject, _owner: *mut PyObject) -> *mut PyObject {
    Py_NewRef(method)
}

unsafe fn require_callable(func: *mut PyObject) -> PyResult<()> {
    if PyCallable_Check(func) != 0 { Ok(()) } else { raise!(PyExc_TypeError, "first argument must be callable") }
}

unsafe fn method_new(_: *mut PyTypeObject, func: *mut PyObject, receiver: *mut PyObject) -> PyResult {
    require_callable(func)?;
    if receiver == Py_None() {
        return raise!(PyExc_TypeError, "self must not be None");
    }
    PyMethod_New(func, receiver).owned()
}

unsafe fn method_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !matches!(op, Py_EQ | Py_NE) || Py_TYPE(left) != Py_TYPE(right) {
        return Ok(Owned::not_implemented());
    }
    let equal = same_or_equal(function_of(left), function_of(right))?
        && (!PyMethod_Check(left) || same_or_equal(PyMethod_Self(left), PyMethod_Self(right))?);
    (equal == (op == Py_EQ)).into_py()
}

unsafe fn method_hash(method: *mut PyMethodObject) -> PyResult<Py_hash_t> {
    check_native_stack(c"")?;
    Ok(valid_hash(PyObject_Hash((*method).im_self).or_raised()? ^ PyObject_Hash((*method).im_func).or_raised()?))
}

/// The first of the function's attributes that exists, if that is a string; else "?".
unsafe fn display_name(func: *mut PyObject, attributes: &[*mut PyObject]) -> PyResult {
    let found = attributes.iter().find_map(|&name| lookup_attr(func, name).transpose()).transpose()?;
    found.filter(|name| PyUnicode_Check(**name)).map_or_else(|| new_str("?"), Ok)
}

unsafe fn method_repr(method: *mut PyMethodObject) -> PyResult {
    let name = display_name((*method).im_func, &[id!("__qualname__"), id!("__name__")])?;
    text!("<bound method {} of {}>", Chars(*name), Repr((*method).im_self))
}

unsafe fn method_reduce(method: *mut PyMethodObject) -> PyResult {
    let name = getattr((*method).im_func, id!("__name__"))?;
    (builtin_named(id!("getattr"))?, ((*method).im_self, name)).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyMethod_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(method_dealloc),
    tp_repr: reprfunc!(method_repr),
    tp_hash: hashfunc!(method_hash),
    tp_call: ternaryfunc!(method_call),
    tp_getattro: getattrofunc!(method_getattro),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"method(function, instance)\n\nA callable bound to its first argument.".as_ptr(),
    tp_traverse: traverse_fields!(PyMethodObject: im_func, im_self),
    tp_richcompare: richcmpfunc!(method_richcompare),
    tp_weaklistoffset: field_offset!(PyMethodObject, im_weakreflist),
    tp_methods: methods![method_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_members: members![PyMethodObject:
        "__func__" => im_func: T_OBJECT | READONLY, "the callable that is bound";
        "__self__" => im_self: T_OBJECT | READONLY, "the object that it is bound to";
    ],
    tp_getset: getsets!["__doc__" => method_get_doc;],
    tp_descr_get: descrgetfunc!(method_descr_get),
    tp_new: newfunc!(method_new: "method(function, instance, /)"),
    ..PyTypeObject::new::<PyMethodObject>(c"method")
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMethod_ClearFreeList() -> c_int {
    METHOD_FREE_LIST.clear(PyObject_GC_Del)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMethod_Fini() {
    PyMethod_ClearFreeList();
}

/// Makes any callable bind as a Python function does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInstanceMethod_New(func: *mut PyObject) -> *mut PyObject {
    let method = _PyObject_GC_New(&raw mut PyInstanceMethod_Type);
    if !method.is_null() {
        (*method.cast::<PyInstanceMethodObject>()).func = Py_NewRef(func);
        _PyObject_GC_TRACK(method);
    }
    method
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInstanceMethod_Function(method: *mut PyObject) -> *mut PyObject {
    if PyInstanceMethod_Check(method) { function_of(method) } else { bad_internal_call() }
}

unsafe fn instancemethod_new(_: *mut PyTypeObject, func: *mut PyObject) -> PyResult {
    require_callable(func)?;
    PyInstanceMethod_New(func).owned()
}

unsafe fn instancemethod_call(method: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    PyObject_Call(function_of(method), args, kwargs)
}

unsafe fn instancemethod_descr_get(
    method: *mut PyObject,
    instance: *mut PyObject,
    _owner: *mut PyObject,
) -> *mut PyObject {
    if instance.is_null() { Py_NewRef(function_of(method)) } else { PyMethod_New(function_of(method), instance) }
}

unsafe fn instancemethod_repr(method: *mut PyObject) -> PyResult {
    text!("<instancemethod {} at {method:p}>", Chars(*display_name(function_of(method), &[id!("__name__")])?))
}

#[unsafe(no_mangle)]
pub static mut PyInstanceMethod_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(PyInstanceMethodObject: func),
    tp_repr: reprfunc!(instancemethod_repr),
    tp_call: ternaryfunc!(instancemethod_call),
    tp_getattro: getattrofunc!(method_getattro),
    tp_setattro: Some(PyObject_GenericSetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"instancemethod(function)\n\nA callable that binds as a function does.".as_ptr(),
    tp_traverse: traverse_fields!(PyInstanceMethodObject: func),
    tp_richcompare: richcmpfunc!(method_richcompare),
    tp_members: members![PyInstanceMethodObject: "__func__" => func: T_OBJECT | READONLY, "the wrapped callable";],
    tp_getset: getsets!["__doc__" => method_get_doc;],
    tp_descr_get: descrgetfunc!(instancemethod_descr_get),
    tp_new: newfunc!(instancemethod_new: "instancemethod(function, /)"),
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyInstanceMethodObject>(c"instancemethod")
};
