//! What the call opcodes do with the callable that they find on the stack (Python/ceval.c).

use super::tracing::{is_profiled, profile_c_call};
use crate::python::*;

#[inline(always)]
unsafe fn is_method_descriptor(func: *mut PyObject) -> bool {
    Py_TYPE(func) == &raw mut PyMethodDescr_Type
}

/// Either kind of hook makes CPython bind a C method before calling it, which shows in its error messages.
#[inline(always)]
unsafe fn is_traced() -> bool {
    (*PyThreadState_GET()).use_tracing != 0
}

/// Calls the object below the top `oparg` values, and pops them all. The last of them are named by `kwnames`.
#[inline]
pub(super) unsafe fn call_function(
    stack_pointer: *mut *mut *mut PyObject,
    oparg: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    probe!(call_function(stack_pointer, oparg, kwnames));
    let func_slot = (*stack_pointer).offset(-oparg - 1);
    let (func, mut args) = (*func_slot, func_slot.add(1));
    let mut nargs = oparg - if kwnames.is_null() { 0 } else { Py_SIZE(kwnames) };

    let result = if PyCFunction_Check(func) {
        note!("a built-in function");
        call_c_function(func, move |func| _PyCFunction_FastCallKeywords(func, args, nargs, kwnames))
    } else if is_method_descriptor(func) && nargs > 0 && is_traced() {
        call_bound_for_profiler(func, *args, move |bound| {
            _PyCFunction_FastCallKeywords(bound, args.add(1), nargs - 1, kwnames)
        })
    } else if is_method_descriptor(func) {
        note!("a method of a built-in type, called without binding it");
        _PyMethodDescr_FastCallKeywords(func, args, nargs, kwnames)
    } else {
        let callee = if PyMethod_Check(func) {
            note!("a bound method: its receiver takes its place on the stack, as the first argument");
            let PyMethodObject { im_func, im_self, .. } = *func.cast();
            Py_INCREF(im_func);
            Py_SETREF(func_slot, Py_NewRef(im_self));
            (args, nargs) = (func_slot, nargs + 1);
            im_func
        } else {
            Py_NewRef(func)
        };
        let result = if PyFunction_Check(callee) {
            note!("a Python function");
            _PyFunction_FastCallKeywords(callee, args, nargs, kwnames)
        } else {
            _PyObject_FastCallKeywords(callee, args, nargs, kwnames)
        };
        Py_DECREF(callee);
        result
    };

    while *stack_pointer > func_slot {
        *stack_pointer = (*stack_pointer).sub(1);
        Py_DECREF(**stack_pointer);
    }
    result
}

/// The call of `CALL_FUNCTION_EX`, whose arguments are already a tuple and a dict or NULL.
pub(super) unsafe fn do_call_core(func: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    if PyCFunction_Check(func) {
        return call_c_function(func, |func| PyCFunction_Call(func, args, kwargs));
    }
    if is_method_descriptor(func)
        && is_traced()
        && let [receiver, rest @ ..] = tuple_items(args)
    {
        return call_bound_for_profiler(func, *receiver, |bound| {
            _PyCFunction_FastCallDict(bound, rest.as_ptr(), rest.len() as isize, kwargs)
        });
    }
    PyObject_Call(func, args, kwargs)
}

#[inline(always)]
unsafe fn call_c_function(func: *mut PyObject, call: impl FnOnce(*mut PyObject) -> *mut PyObject) -> *mut PyObject {
    if is_profiled() { profile_c_call(func, move || call(func)) } else { call(func) }
}

/// A profiler is only ever shown built-in functions, so the descriptor is bound for the length of the call.
#[cold]
unsafe fn call_bound_for_profiler(
    descriptor: *mut PyObject,
    receiver: *mut PyObject,
    call: impl FnOnce(*mut PyObject) -> *mut PyObject,
) -> *mut PyObject {
    let bound = (*Py_TYPE(descriptor)).tp_descr_get.unwrap_unchecked()(descriptor, receiver, Py_TYPE(receiver).cast());
    bound.owned().map_or(null_mut(), |bound| call_c_function(*bound, call))
}
