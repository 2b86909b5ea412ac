//! Functions written in C or Rust, and the `METH_*` conventions they are called by (Objects/methodobject.c, call.c).

use super::call::{WHILE_CALLING, with_keyword_names, with_tuple_and_dict};
use crate::python::*;

pub static mut CFUNCTION_FREE_LIST: FreeList<PyCFunctionObject, 256> = FreeList::new("builtin_function_or_method");

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_NewEx(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    module: *mut PyObject,
) -> *mut PyObject {
    probe!(PyCFunction_NewEx(def, receiver, module));
    let func = CFUNCTION_FREE_LIST.take().unwrap_or_else(|| _PyObject_GC_New(&raw mut PyCFunction_Type).cast());
    if func.is_null() {
        return null_mut();
    }
    *func = PyCFunctionObject {
        ob_base: PyObject_HEAD_INIT(&raw mut PyCFunction_Type),
        m_ml: def,
        m_self: Py_XNewRef(receiver),
        m_module: Py_XNewRef(module),
        m_weakreflist: null_mut(),
    };
    _PyObject_GC_TRACK(func);
    func.cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_New(def: *mut PyMethodDef, receiver: *mut PyObject) -> *mut PyObject {
    PyCFunction_NewEx(def, receiver, null_mut())
}

unsafe fn meth_dealloc(func: *mut PyCFunctionObject) {
    PyObject_GC_UnTrack(func.cast());
    trashcan(func, || {
        if !(*func).m_weakreflist.is_null() {
            PyObject_ClearWeakRefs(func.cast());
        }
        Py_XDECREF((*func).m_self);
        Py_XDECREF((*func).m_module);
        if !CFUNCTION_FREE_LIST.give(func) {
            PyObject_GC_Del(func.cast());
        }
    });
}

unsafe fn definition(func: *mut PyObject) -> PyResult<*mut PyMethodDef> {
    if PyCFunction_Check(func) { Ok((*func.cast::<PyCFunctionObject>()).m_ml) } else { bad_internal_call() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_GetFunction(func: *mut PyObject) -> Option<PyCFunction> {
    (*definition(func).ok()?).ml_meth.plain
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_GetSelf(func: *mut PyObject) -> *mut PyObject {
    definition(func).map(|_| PyCFunction_GET_SELF(func)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_GetFlags(func: *mut PyObject) -> c_int {
    definition(func).map(|def| (*def).ml_flags.bits()).into_c()
}

pub const VARARGS_AND_KEYWORDS: MethodFlags = MethodFlags::VARARGS.union(MethodFlags::KEYWORDS);
pub const FASTCALL_AND_KEYWORDS: MethodFlags = MethodFlags::FASTCALL.union(MethodFlags::KEYWORDS);

/// `ml_flags`, less those that say how the function is bound.
#[inline(always)]
pub unsafe fn calling_convention(def: *mut PyMethodDef) -> MethodFlags {
    (*def).ml_flags - (MethodFlags::CLASS | MethodFlags::STATIC | MethodFlags::COEXIST)
}

#[cold]
unsafe fn refuse_call(def: *mut PyMethodDef, nargs: Py_ssize_t, has_keywords: bool) -> *mut PyObject {
    let name = CText((*def).ml_name);
    match calling_convention(def) {
        MethodFlags::NOARGS | MethodFlags::O | MethodFlags::VARARGS | MethodFlags::FASTCALL if has_keywords => {
            raise!(PyExc_TypeError, "{name:.200}() takes no keyword arguments")
        }
        MethodFlags::NOARGS => raise!(PyExc_TypeError, "{name:.200}() takes no arguments ({nargs} given)"),
        MethodFlags::O => raise!(PyExc_TypeError, "{name:.200}() takes exactly one argument ({nargs} given)"),
        _ => raise!(
            PyExc_SystemError,
            "Bad call flags in _PyCFunction_FastCallKeywords. METH_OLDARGS is no longer supported!"
        ),
    }
}

/// Calls by the function's convention. Keyword values follow the positional ones, and `kwnames` names them.
#[inline(always)]
unsafe fn call_by_convention(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    let (function, has_keywords) = ((*def).ml_meth, !is_absent_or_empty(kwnames));
    note!("{} takes its arguments by {:?}", CText((*def).ml_name), calling_convention(def));
    let takes_plainly = if nargs == 0 { MethodFlags::NOARGS } else { MethodFlags::O };
    if calling_convention(def) == takes_plainly && nargs <= 1 && !has_keywords {
        return function.plain.unwrap_unchecked()(receiver, if nargs == 0 { null_mut() } else { *args });
    }
    match (calling_convention(def), has_keywords) {
        (MethodFlags::FASTCALL, false) => (function.fast)(receiver, args, nargs),
        (FASTCALL_AND_KEYWORDS, _) => (function.fast_with_keywords)(receiver, args, nargs, kwnames),
        (MethodFlags::VARARGS, false) | (VARARGS_AND_KEYWORDS, _) => pack_and_call(def, receiver, args, nargs, kwnames),
        _ => refuse_call(def, nargs, has_keywords),
    }
}

/// The whole of a call with no keywords, if the function takes its arguments as they are and no observer or limit
/// needs attention. That is the usual call, and by itself it has few registers to save.
#[inline(always)]
pub unsafe fn call_at_once(
    callable: *mut PyObject,
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
) -> Option<*mut PyObject> {
    let (thread, function) = (PyThreadState_GET(), (*def).ml_meth);
    if !likely((*thread).recursion_depth < _Py_CheckRecursionLimit && !native_stack_may_be_low())
        || crate::probe::active()
    {
        return None;
    }
    let argument = match (calling_convention(def), nargs) {
        (MethodFlags::O, 1) => Some(*args),
        (MethodFlags::NOARGS, 0) => Some(null_mut()),
        (MethodFlags::FASTCALL, _) => None,
        _ => return None,
    };
    (*thread).recursion_depth += 1;
    let result = match argument {
        Some(argument) => function.plain.unwrap_unchecked()(receiver, argument),
        None => (function.fast)(receiver, args, nargs),
    };
    Py_LeaveRecursiveCall();
    Some(checked_result(callable, result))
}

/// What is left of `_PyCFunction_FastCallKeywords` and its kin, if [`call_at_once`] declines.
#[inline(never)]
pub unsafe fn call_with_care(
    callable: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
) -> *mut PyObject {
    checked_result(callable, split_on_observer!(_PyMethodDef_RawFastCallKeywords(def, receiver, args, nargs, kwnames)))
}

#[inline(never)]
unsafe fn pack_and_call(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    with_tuple_and_dict(args, nargs, kwnames, |tuple, dict| call_varargs(def, receiver, tuple, dict))
}

#[inline(always)]
unsafe fn call_varargs(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    if (*def).ml_flags.contains(MethodFlags::KEYWORDS) {
        ((*def).ml_meth.with_keywords)(receiver, args, kwargs)
    } else if is_absent_or_empty(kwargs) {
        (*def).ml_meth.plain.unwrap_unchecked()(receiver, args)
    } else {
        refuse_call(def, Py_SIZE(args), true)
    }
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMethodDef_RawFastCallKeywords(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyMethodDef_RawFastCallKeywords(def, receiver, args, nargs, kwnames));
    let Ok(_depth) = Recursion::enter(WHILE_CALLING) else { return null_mut() };
    call_by_convention(def, receiver, args, nargs, kwnames)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMethodDef_RawFastCallDict(
    def: *mut PyMethodDef,
    receiver: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyMethodDef_RawFastCallDict(def, receiver, args, nargs, kwargs));
    let Ok(_depth) = Recursion::enter(WHILE_CALLING) else { return null_mut() };
    if (*def).ml_flags.contains(MethodFlags::VARARGS) {
        return with_tuple_and_dict(args, nargs, null_mut(), |tuple, _| call_varargs(def, receiver, tuple, kwargs));
    }
    with_keyword_names(args, nargs, kwargs, |args, kwnames| call_by_convention(def, receiver, args, nargs, kwnames))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCFunction_FastCallKeywords(
    func: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyCFunction_FastCallKeywords(func, args, nargs, kwnames));
    let (def, receiver) = ((*func.cast::<PyCFunctionObject>()).m_ml, PyCFunction_GET_SELF(func));
    if kwnames.is_null()
        && let Some(result) = call_at_once(func, def, receiver, args, nargs)
    {
        return result;
    }
    call_with_care(func, args, nargs, kwnames, def, receiver)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCFunction_FastCallDict(
    func: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyCFunction_FastCallDict(func, args, nargs, kwargs));
    let (def, receiver) = ((*func.cast::<PyCFunctionObject>()).m_ml, PyCFunction_GET_SELF(func));
    if kwargs.is_null()
        && let Some(result) = call_at_once(func, def, receiver, args, nargs)
    {
        return result;
    }
    checked_result(func, _PyMethodDef_RawFastCallDict(def, receiver, args, nargs, kwargs))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_Call(
    func: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    let def = (*func.cast::<PyCFunctionObject>()).m_ml;
    if !(*def).ml_flags.contains(MethodFlags::VARARGS) {
        return _PyCFunction_FastCallDict(func, _PyTuple_ITEMS(args), Py_SIZE(args), kwargs);
    }
    let Ok(_depth) = Recursion::enter(WHILE_CALLING) else { return null_mut() };
    checked_result(func, call_varargs(def, PyCFunction_GET_SELF(func), args, kwargs))
}

unsafe fn is_plain_function(func: *mut PyCFunctionObject) -> bool {
    (*func).m_self.is_null() || PyModule_Check((*func).m_self)
}

unsafe fn meth_get_name(func: *mut PyCFunctionObject) -> &'static CStr {
    CStr::from_ptr((*(*func).m_ml).ml_name)
}

unsafe fn meth_get_qualname(func: *mut PyCFunctionObject) -> PyResult {
    if is_plain_function(func) {
        return meth_get_name(func).into_py();
    }
    let receiver = (*func).m_self;
    let class = Owned::new_ref(if PyType_Check(receiver) { receiver } else { Py_TYPE(receiver).cast() });
    let qualname = getattr(*class, id!("__qualname__"))?;
    if !PyUnicode_Check(*qualname) {
        return raise!(PyExc_TypeError, "<method>.__class__.__qualname__ is not a unicode object");
    }
    text!("{}.{}", Str(*qualname), CText((*(*func).m_ml).ml_name))
}

unsafe fn meth_get_self(func: *mut PyCFunctionObject) -> PyResult {
    PyCFunction_GET_SELF(func).into_py()
}

unsafe fn meth_get_doc(func: *mut PyCFunctionObject) -> *mut PyObject {
    _PyType_GetDocFromInternalDoc((*(*func).m_ml).ml_name, (*(*func).m_ml).ml_doc)
}

unsafe fn meth_get_text_signature(func: *mut PyCFunctionObject) -> *mut PyObject {
    _PyType_GetTextSignatureFromInternalDoc((*(*func).m_ml).ml_name, (*(*func).m_ml).ml_doc)
}

unsafe fn meth_reduce(func: *mut PyCFunctionObject) -> PyResult {
    if is_plain_function(func) {
        return meth_get_name(func).into_py();
    }
    (builtin_named(id!("getattr"))?, ((*func).m_self, meth_get_name(func))).into_py()
}

unsafe fn meth_repr(func: *mut PyCFunctionObject) -> PyResult {
    let (name, receiver) = (CText((*(*func).m_ml).ml_name), (*func).m_self);
    if is_plain_function(func) {
        return text!("<built-in function {name}>");
    }
    text!("<built-in method {name} of {} object at {receiver:p}>", type_name(receiver))
}

/// The table entry, not the address of its code: the linker merges functions that happen to have equal bodies.
unsafe fn identity(func: *mut PyCFunctionObject) -> (*mut PyObject, *mut PyMethodDef) {
    ((*func).m_self, (*func).m_ml)
}

unsafe fn meth_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !matches!(op, Py_EQ | Py_NE) || !PyCFunction_Check(left) || !PyCFunction_Check(right) {
        return Ok(Owned::not_implemented());
    }
    compare_values(identity(left.cast()), identity(right.cast()), op).into_py()
}

unsafe fn meth_hash(func: *mut PyCFunctionObject) -> PyResult<Py_hash_t> {
    check_native_stack(c" while hashing a method")?;
    let (receiver, def) = identity(func);
    let receiver_hash = if receiver.is_null() { 0 } else { PyObject_Hash(receiver).or_raised()? };
    Ok(valid_hash(receiver_hash ^ _Py_HashPointer(def.cast())))
}

#[unsafe(no_mangle)]
pub static mut PyCFunction_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(meth_dealloc),
    tp_repr: reprfunc!(meth_repr),
    tp_hash: hashfunc!(meth_hash),
    tp_call: Some(PyCFunction_Call),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(PyCFunctionObject: m_self, m_module),
    tp_richcompare: richcmpfunc!(meth_richcompare),
    tp_weaklistoffset: field_offset!(PyCFunctionObject, m_weakreflist),
    tp_methods: methods![meth_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_members: members![PyCFunctionObject: "__module__" => m_module: T_OBJECT;],
    tp_getset: getsets![
        "__doc__" => meth_get_doc;
        "__name__" => meth_get_name;
        "__qualname__" => meth_get_qualname;
        "__self__" => meth_get_self;
        "__text_signature__" => meth_get_text_signature;
    ],
    ..PyTypeObject::new::<PyCFunctionObject>(c"builtin_function_or_method")
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_ClearFreeList() -> c_int {
    CFUNCTION_FREE_LIST.clear(PyObject_GC_Del)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCFunction_Fini() {
    PyCFunction_ClearFreeList();
}
