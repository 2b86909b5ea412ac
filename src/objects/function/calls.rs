//! Calling a Python function (Objects/call.c).

use crate::python::*;

/// The arguments can be copied straight into the frame: no keyword-only parameters, stars, cells or generator.
#[inline(always)]
pub unsafe fn has_plain_signature(code: *mut PyCodeObject) -> bool {
    const PLAIN: CodeFlags = CodeFlags::OPTIMIZED.union(CodeFlags::NEWLOCALS).union(CodeFlags::NOFREE);
    (*code).co_kwonlyargcount == 0 && (*code).co_flags - CodeFlags::from_bits_retain(PyCF_MASK) == PLAIN
}

#[inline]
unsafe fn function_code_fastcall(
    code: *mut PyCodeObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    globals: *mut PyObject,
) -> *mut PyObject {
    probe!(function_code_fastcall(code, args, nargs, globals));
    let frame = _PyFrame_New_NoTrack(PyThreadState_GET(), code, globals, null_mut());
    if frame.is_null() {
        return null_mut();
    }
    for index in 0..nargs {
        *frame_fast_locals(frame).offset(index) = Py_NewRef(*args.offset(index));
    }
    let result = PyEval_EvalFrameEx(frame, 0);
    release_call_frame(frame);
    result
}

/// All of the function's arguments in order, if a call without keywords needs no binding.
#[inline(always)]
unsafe fn arguments_needing_no_binding(
    func: *mut PyFunctionObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
) -> Option<*const *mut PyObject> {
    let (code, defaults) = ((*func).func_code.cast::<PyCodeObject>(), (*func).func_defaults);
    let wanted = (*code).co_argcount as Py_ssize_t;
    match has_plain_signature(code) {
        true if defaults.is_null() && nargs == wanted => Some(args),
        true if !defaults.is_null() && nargs == 0 && Py_SIZE(defaults) == wanted => Some(_PyTuple_ITEMS(defaults)),
        _ => None,
    }
}

#[inline(always)]
unsafe fn call_python_function(
    func: *mut PyFunctionObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    keywords: Keywords,
) -> *mut PyObject {
    if keywords.count == 0
        && let Some(result) = quick::call_directly(func, args, nargs)
    {
        return result;
    }
    let code = (*func).func_code.cast::<PyCodeObject>();
    if keywords.count == 0
        && let Some(args) = arguments_needing_no_binding(func, args, nargs)
    {
        note!("a plain signature and exactly its arguments, so they are copied straight into the frame");
        return function_code_fastcall(code, args, (*code).co_argcount as Py_ssize_t, (*func).func_globals);
    }
    note!("the arguments have to be bound to the parameters");
    // Binding may run Python code that replaces the defaults.
    let defaults = Owned::new_ref_or_none((*func).func_defaults);
    let defaults = defaults.as_ref().map_or(&[][..], |defaults| tuple_items(**defaults));
    _PyEval_EvalCodeWithName(
        code.cast(),
        (*func).func_globals,
        null_mut(),
        args,
        nargs,
        keywords.names,
        keywords.values,
        keywords.count,
        keywords.step as c_int,
        defaults.as_ptr(),
        defaults.len() as Py_ssize_t,
        (*func).func_kwdefaults,
        (*func).func_closure,
        (*func).func_name,
        (*func).func_qualname,
    )
}

/// [`call`] for what is known to be a Python function.
#[inline(never)]
pub unsafe fn call_python(func: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    quick::call_directly(func.cast(), args.as_ptr(), args.len() as Py_ssize_t)
        .map_or_else(|| call(func, args), |result| result.owned())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFunction_FastCallKeywords(
    func: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwnames: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyFunction_FastCallKeywords(func, args, nargs, kwnames));
    call_python_function(func.cast(), args, nargs, Keywords::named_by(kwnames, args.wrapping_offset(nargs)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyFunction_FastCallDict(
    func: *mut PyObject,
    args: *const *mut PyObject,
    nargs: Py_ssize_t,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(_PyFunction_FastCallDict(func, args, nargs, kwargs));
    if is_absent_or_empty(kwargs) {
        return call_python_function(func.cast(), args, nargs, Keywords::NONE);
    }
    // Counted copies, since the callee may change the dict.
    let Ok(pairs) = PyTuple_New(2 * PyDict_GET_SIZE(kwargs)).owned() else { return null_mut() };
    let items = dict_pairs(kwargs).flat_map(|(name, value)| [name, value]);
    (0..Py_SIZE(*pairs)).zip(items).for_each(|(index, item)| PyTuple_SET_ITEM(*pairs, index, Py_NewRef(item)));
    call_python_function(func.cast(), args, nargs, Keywords::interleaved(_PyTuple_ITEMS(*pairs), Py_SIZE(*pairs) / 2))
}

pub(super) unsafe extern "C" fn function_call(
    func: *mut PyObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    probe!(function_call(func, args, kwargs));
    _PyFunction_FastCallDict(func, _PyTuple_ITEMS(args), Py_SIZE(args), kwargs)
}
