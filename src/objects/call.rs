//! Calling any object, by each of the argument conventions (Objects/call.c).
//!
//! *FastCall* functions take the arguments as an array. Keywords come either as a dict, or as values after the
//! positional ones with a tuple of their names.

use std::mem::MaybeUninit;

use crate::python::*;

pub(crate) const WHILE_CALLING: &CStr = c" while calling a Python object";

/// Runs `body` with room for `count` borrowed arguments, on the native stack if they are few.
#[inline(always)]
pub unsafe fn with_argument_array(
    count: Py_ssize_t,
    body: impl FnOnce(*mut *mut PyObject) -> *mut PyObject,
) -> *mut PyObject {
    const SMALL: usize = 12;
    let mut small = MaybeUninit::<[*mut PyObject; SMALL]>::uninit();
    let is_small = count as usize <= SMALL;
    let array = if is_small { small.as_mut_ptr().cast() } else { PyMem_Malloc(count as usize * size_of::<usize>()) };
    if array.is_null() {
        return no_memory();
    }
    let result = body(array.cast());
    if !is_small {
        PyMem_Free(array);
    }
    result
}

/// Catches a C function that breaks the contract: NULL exactly when an exception is set.
#[inline(always)]
pub unsafe fn checked_result(callable: *mut PyObject, result: *mut PyObject) -> *mut PyObject {
    if result.is_null() == error_occurred() { result } else { _Py_CheckFunctionResult(callable, result, null()) }
}

#[cold]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_CheckFunctionResult(
    callable: *mut PyObject,
    result: *mut PyObject,
    place: *const c_char,
) -> *mut PyObject {
    if result.is_null() == error_occurred() {
        return result;
    }
    let fault =
        if result.is_null() { "returned NULL without setting an error" } else { "returned a result with an error set" };
    Py_XDECREF(result);
    raise_from_current(|| match callable.is_null() {
        true => raise!(PyExc_SystemError, "{} {fault}", CText(place)),
        false => raise!(PyExc_SystemError, "{} {fault}", Repr(callable)),
    });
    null_mut()
}

/// Lets `raise` set a new exception whose cause is the current one, if there is any.
#[cold]
pub unsafe fn raise_from_current(raise: impl FnOnce() -> Raised) -> Raised {
    let cause = FetchedError::take().normalized();
    raise();
    let effect = FetchedError::take().normalized();
    if let (Some(value), Some(effect)) = (cause.value, &effect.value) {
        if let Some(traceback) = cause.traceback {
            PyException_SetTraceback(*value, *traceback);
        }
        PyException_SetCause(**effect, value.clone().into_raw());
        PyException_SetContext(**effect, value.into_raw());
    }
    effect.restore();
    Raised
}

#[cold]
unsafe fn not_callable(object: *mut PyObject) -> *mut PyObject {
    raise!(PyExc_TypeError, "'{:.200}' object is not callable", type_name(object))
}

#[inline(always)]
unsafe fn call_through_slot(callable: *mut PyObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    let Some(tp_call) = (*Py_TYPE(callable)).tp_call else { return not_callable(callable) };
    note!("neither a function nor a built-in, so use tp_call of {}", type_name(callable));
    if Py_EnterRecursiveCall(WHILE_CALLING.as_ptr()) != 0 {
        return null_mut();
    }
    let result = tp_call(callable, args, kwargs);
    Py_LeaveRecursiveCall();
    checked_result(callable, result)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Call(
    callable: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(PyObject_Call(callable, args, kwargs));
    if PyFunction_Check(callable) {
        _PyFunction_FastCallDict(callable, _PyTuple_ITEMS(args), Py_SIZE(args), kwargs)
    } else if PyCFunction_Check(callable) {
        PyCFunction_Call(callable, args, kwargs)
    } else {
        call_through_slot(callable, args, kwargs)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_FastCallDict(
    callable: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyObject_FastCallDict(callable, args, nargs, kwargs));
    if PyFunction_Check(callable) {
        return _PyFunction_FastCallDict(callable, args, nargs, kwargs);
    }
    if PyCFunction_Check(callable) {
        return _PyCFunction_FastCallDict(callable, args, nargs, kwargs);
    }
    match array_call_of(Py_TYPE(callable)).filter(|_| kwargs.is_null() && !crate::probe::active()) {
        Some(call) => call_with_array(call, callable, c_slice(args, nargs)),
        None => call_with_new_tuple(callable, c_slice(args, nargs), kwargs),
    }
}

#[inline(never)]
pub(super) unsafe fn call_with_new_tuple(
    callable: *mut PyObject,
    args: &[*mut PyObject],
    kwargs: *mut PyObject,
) -> *mut PyObject {
    let Ok(tuple) = new_tuple(args) else { return null_mut() };
    call_through_slot(callable, *tuple, kwargs)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_FastCallKeywords(
    callable: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyObject_FastCallKeywords(callable, args, nargs, kwnames));
    if PyFunction_Check(callable) {
        return _PyFunction_FastCallKeywords(callable, args, nargs, kwnames);
    }
    if PyCFunction_Check(callable) {
        return _PyCFunction_FastCallKeywords(callable, args, nargs, kwnames);
    }
    with_tuple_and_dict(args, nargs, kwnames, |tuple, dict| call_through_slot(callable, tuple, dict))
}

/// Packs an argument array for a callee that wants a tuple, and a dict or NULL.
#[inline(always)]
pub(crate) unsafe fn with_tuple_and_dict(
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
    body: impl FnOnce(*mut PyObject, *mut PyObject) -> *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let tuple = if nargs == 0 { Owned::new_ref(empty_tuple()) } else { new_tuple(c_slice(args, nargs))? };
        let dict = if is_absent_or_empty(kwnames) {
            None
        } else {
            Some(_PyStack_AsDict(args.offset(nargs), kwnames).owned()?)
        };
        let result = body(*tuple, dict.as_raw());
        drop(tuple);
        Ok(result)
    })
}

/// For the keywords of a call: a dict keeps its size where a tuple does.
#[inline(always)]
pub unsafe fn is_absent_or_empty(keywords: *mut PyObject) -> bool {
    keywords.is_null() || Py_SIZE(keywords) == 0
}

/// Unpacks a dict of keywords for a callee that wants values after the positional arguments, and a tuple of names.
pub(crate) unsafe fn with_keyword_names(
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwargs: *mut PyObject,
    body: impl FnOnce(*const *mut PyObject, *mut PyObject) -> *mut PyObject,
) -> *mut PyObject {
    if is_absent_or_empty(kwargs) {
        return body(args, null_mut());
    }
    let Ok(names) = PyTuple_New(PyDict_GET_SIZE(kwargs)).owned() else { return null_mut() };
    with_argument_array(nargs + Py_SIZE(*names), |all| {
        all.copy_from_nonoverlapping(c_slice(args, nargs).as_ptr(), nargs as usize);
        for (index, (name, value)) in (0..Py_SIZE(*names)).zip(dict_pairs(kwargs)) {
            PyTuple_SET_ITEM(*names, index, Py_NewRef(name));
            *all.offset(nargs + index) = value;
        }
        // The callee may change the dict that the values came from.
        let held = c_slice(all, nargs + Py_SIZE(*names));
        held.iter().for_each(|&argument| Py_INCREF(argument));
        let result = body(all, *names);
        held.iter().for_each(|&argument| Py_DECREF(argument));
        result
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_FastCall_Prepend(
    callable: *mut PyObject,
    first: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
) -> *mut PyObject {
    probe!(_PyObject_FastCall_Prepend(callable, first, args, nargs));
    call_prepending(callable, first, c_slice(args, nargs), null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_Call_Prepend(
    callable: *mut PyObject,
    first: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyObject_Call_Prepend(callable, first, args, kwargs));
    call_prepending(callable, first, tuple_items(args), kwargs)
}

#[inline(always)]
unsafe fn call_prepending(
    callable: *mut PyObject,
    first: *mut PyObject,
    rest: &[*mut PyObject],
    kwargs: *mut PyObject,
) -> *mut PyObject {
    let count = rest.len() as Py_ssize_t + 1;
    with_argument_array(count, |all| {
        *all = first;
        // Volatile, so that a copy of two or three words does not become a call of `memcpy`.
        rest.iter().enumerate().for_each(|(index, &arg)| all.add(index + 1).write_volatile(arg));
        _PyObject_FastCallDict(callable, all, count, kwargs)
    })
}

/// The body of the variadic `PyObject_CallFunctionObjArgs`, once its arguments are gathered.
#[inline]
pub unsafe fn call_function_obj_args(callable: *mut PyObject, args: &[*mut PyObject]) -> *mut PyObject {
    #[inline]
    unsafe fn PyObject_CallFunctionObjArgs(callable: *mut PyObject, args: &[*mut PyObject]) -> *mut PyObject {
        probe!(PyObject_CallFunctionObjArgs(callable, args));
        object_vacall(callable, args)
    }
    PyObject_CallFunctionObjArgs(callable, args)
}

#[inline]
pub unsafe fn object_vacall(callable: *mut PyObject, args: &[*mut PyObject]) -> *mut PyObject {
    probe!(object_vacall(callable, args));
    if callable.is_null() {
        return if error_occurred() {
            callable
        } else {
            raise!(PyExc_SystemError, "null argument to internal routine")
        };
    }
    _PyObject_FastCallDict(callable, args.as_ptr(), args.len() as Py_ssize_t, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyEval_CallObjectWithKeywords(
    callable: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    if !args.is_null() && !PyTuple_Check(args) {
        raise!(PyExc_TypeError, "argument list must be a tuple")
    } else if !kwargs.is_null() && !PyDict_Check(kwargs) {
        raise!(PyExc_TypeError, "keyword list must be a dictionary")
    } else if args.is_null() {
        _PyObject_FastCallDict(callable, null(), 0, kwargs)
    } else {
        PyObject_Call(callable, args, kwargs)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_CallObject(callable: *mut PyObject, args: *mut PyObject) -> *mut PyObject {
    PyEval_CallObjectWithKeywords(callable, args, null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_HasFastCall(callable: *mut PyObject) -> c_int {
    let takes_tuple = || (*(*callable.cast::<PyCFunctionObject>()).m_ml).ml_flags.contains(MethodFlags::VARARGS);
    (PyFunction_Check(callable) || PyCFunction_Check(callable) && !takes_tuple()).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyStack_AsTuple(args: *const *mut PyObject, nargs: Py_ssize_t) -> *mut PyObject {
    new_tuple(c_slice(args, nargs)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyStack_AsDict(values: *const *mut PyObject, kwnames: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let dict = _PyDict_NewPresized(Py_SIZE(kwnames)).owned()?;
        for (index, &name) in tuple_items(kwnames).iter().enumerate() {
            PyDict_SetItem(*dict, name, *values.add(index)).check()?;
        }
        Ok(dict)
    })
}
