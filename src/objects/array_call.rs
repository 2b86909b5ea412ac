//! Calling the built-in objects whose `tp_call` only reads its tuple, without making that tuple.

use super::call::call_with_new_tuple;
use crate::modules::{array_call_of_functool, operator::array_call_of_getter};
use crate::python::*;

/// `callable(*args)`, or `None`, having done nothing, if the call needs its tuple after all.
pub type ArrayCall = unsafe fn(*mut PyObject, &[*mut PyObject]) -> Option<PyResult>;

#[inline(always)]
pub unsafe fn array_call_of(ty: *mut PyTypeObject) -> Option<ArrayCall> {
    Some(match () {
        _ if ty == &raw mut PyMethod_Type => call_method_object,
        _ if ty == &raw mut PyMethodDescr_Type => call_method_descriptor,
        _ if ty == &raw mut _PyWeakref_RefType => call_weak_reference,
        _ => return array_call_of_getter(ty).or_else(|| array_call_of_functool(ty)),
    })
}

unsafe fn call_method_object(method: *mut PyObject, args: &[*mut PyObject]) -> Option<PyResult> {
    let PyMethodObject { im_func, im_self, .. } = *method.cast();
    let call =
        |all: &[*mut PyObject]| if PyFunction_Check(im_func) { call_python(im_func, all) } else { call(im_func, all) };
    Some(match *args {
        [] => call(&[im_self]),
        [first] => call(&[im_self, first]),
        [first, second] => call(&[im_self, first, second]),
        [first, second, third] => call(&[im_self, first, second, third]),
        _ => return None,
    })
}

unsafe fn call_method_descriptor(descriptor: *mut PyObject, args: &[*mut PyObject]) -> Option<PyResult> {
    let PyMethodDescrObject { d_common, d_method, .. } = *descriptor.cast();
    let (&receiver, rest) = args.split_first().filter(|(first, _)| PyObject_TypeCheck(**first, d_common.d_type))?;
    let result = _PyMethodDef_RawFastCallDict(d_method, receiver, rest.as_ptr(), rest.len() as Py_ssize_t, null_mut());
    Some(checked_result(descriptor, result).owned())
}

unsafe fn call_weak_reference(reference: *mut PyObject, args: &[*mut PyObject]) -> Option<PyResult> {
    args.is_empty().then(|| Ok(Owned::new_ref(PyWeakref_GET_OBJECT(reference))))
}

/// Makes the call with the depth and the counts that a call of `tp_call` would have.
#[inline(always)]
pub unsafe fn call_with_array(call: ArrayCall, callable: *mut PyObject, args: &[*mut PyObject]) -> *mut PyObject {
    if Py_EnterRecursiveCall(WHILE_CALLING.as_ptr()) != 0 {
        return null_mut();
    }
    let hold_and_call = |args: &[*mut PyObject]| {
        args.iter().for_each(|&arg| Py_INCREF(arg));
        let result = call(callable, args);
        args.iter().rev().for_each(|&arg| Py_DECREF(arg));
        result
    };
    // A copy, since the callee may change the array.
    let result = match *args {
        [] => hold_and_call(&[]),
        [only] => hold_and_call(&[only]),
        [first, second] => hold_and_call(&[first, second]),
        [first, second, third] => hold_and_call(&[first, second, third]),
        _ => None,
    };
    Py_LeaveRecursiveCall();
    result.map_or_else(|| call_with_new_tuple(callable, args, null_mut()), |result| result.into_c())
}
