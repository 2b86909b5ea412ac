//! Opcodes that make and call functions.

use super::*;
use crate::eval::call_function::{call_function, do_call_core};

/// The flags say which parts lie under the code and its qualified name.
pub(super) unsafe fn MAKE_FUNCTION(vm: &mut Machine, flags: u32) -> Effect {
    let (qualname, code) = (vm.pop(), vm.pop());
    let func =
        PyFunction_NewWithQualName(*code, (*vm.frame).f_globals, *qualname).cast::<PyFunctionObject>().check()?;
    let mut part = |flag| if flags & flag != 0 { vm.pop_raw() } else { null_mut() };
    (*func).func_closure = part(0x08);
    (*func).func_annotations = part(0x04);
    (*func).func_kwdefaults = part(0x02);
    (*func).func_defaults = part(0x01);
    vm.push_result(func.cast())
}

pub(super) unsafe fn LOAD_BUILD_CLASS(vm: &mut Machine, _: u32) -> Effect {
    let build_class = variables::find_name((*vm.frame).f_builtins, id!("__build_class__"))?;
    vm.push_result(build_class.map_or_else(|| raise!(PyExc_NameError, "__build_class__ not found"), Owned::into_raw))
}

/// Leaves `function, receiver` if the attribute is a plain method, which then need not be bound; else `NULL, value`.
pub(super) unsafe fn LOAD_METHOD(vm: &mut Machine, index: u32) -> Effect {
    let (receiver, mut found) = (vm.peek(1), null_mut());
    let is_unbound = _PyObject_GetMethod(receiver, vm.name(index), &mut found) != 0;
    found.check()?;
    vm.pop_raw();
    if is_unbound {
        vm.push_raw(found);
        vm.push_raw(receiver);
    } else {
        vm.push_raw(null_mut());
        vm.push_raw(found);
        Py_DECREF(receiver);
    }
    NEXT
}

pub(super) unsafe fn CALL_METHOD(vm: &mut Machine, count: u32) -> Effect {
    if !vm.peek(count + 2).is_null() {
        return CALL_FUNCTION(vm, count + 1);
    }
    let result = call_function(&mut vm.sp, count as Py_ssize_t, null_mut());
    vm.pop_raw();
    vm.push_result(result)
}

pub(super) unsafe fn CALL_FUNCTION(vm: &mut Machine, count: u32) -> Effect {
    let result = call_function(&mut vm.sp, count as Py_ssize_t, null_mut());
    vm.push_result(result)
}

pub(super) unsafe fn CALL_FUNCTION_KW(vm: &mut Machine, count: u32) -> Effect {
    let names = vm.pop();
    let result = call_function(&mut vm.sp, count as Py_ssize_t, *names);
    vm.push_result(result)
}

pub(super) unsafe fn CALL_FUNCTION_EX(vm: &mut Machine, flags: u32) -> Effect {
    let mut kwargs = (flags & 1 != 0).then(|| vm.pop());
    let (mut args, func) = (vm.pop(), vm.pop());
    if kwargs.as_ref().is_some_and(|mapping| !PyDict_CheckExact(**mapping)) {
        kwargs = Some(merge_keywords(*func, &[kwargs.as_raw()])?);
    }
    if !PyTuple_CheckExact(*args) {
        check_args_iterable(*func, *args)?;
        args = PySequence_Tuple(*args).owned()?;
    }
    let result = do_call_core(*func, *args, kwargs.as_raw());
    drop((func, args, kwargs));
    vm.push_result(result)
}

/// Raises a `TypeError` that begins with the callee's name.
#[cold]
unsafe fn bad_call<R: Failure>(func: *mut PyObject, fault: std::fmt::Arguments) -> R {
    let Ok(name) = PyEval_GetFuncName(func).cast_mut().check() else { return R::FAILED };
    raise!(PyExc_TypeError, "{:.200}{} {fault}", CText(name), CText(PyEval_GetFuncDesc(func)))
}

pub(super) unsafe fn looks_iterable(object: *mut PyObject) -> bool {
    (*Py_TYPE(object)).tp_iter.is_some() || PySequence_Check(object) != 0
}

pub(super) unsafe fn check_args_iterable(func: *mut PyObject, args: *mut PyObject) -> PyResult<()> {
    if looks_iterable(args) {
        return Ok(());
    }
    bad_call(func, format_args!("argument after * must be an iterable, not {:.200}", type_name(args)))
}

/// One dict of the keyword arguments in `mappings`, none of which may be given twice.
pub(super) unsafe fn merge_keywords(func: *mut PyObject, mappings: &[*mut PyObject]) -> PyResult {
    const REFUSE_DUPLICATES: c_int = 2;
    let merged = PyDict_New().owned()?;
    let Some(&mapping) = mappings.iter().find(|&&mapping| _PyDict_MergeEx(*merged, mapping, REFUSE_DUPLICATES) < 0)
    else {
        return Ok(merged);
    };
    if PyErr_ExceptionMatches(PyExc_AttributeError) != 0 {
        return bad_call(func, format_args!("argument after ** must be a mapping, not {:.200}", type_name(mapping)));
    }
    // A duplicate is a KeyError that is still just its tuple of arguments.
    let arguments = (*PyThreadState_GET()).curexc_value;
    if PyErr_ExceptionMatches(PyExc_KeyError) == 0
        || arguments.is_null()
        || !PyTuple_Check(arguments)
        || Py_SIZE(arguments) != 1
    {
        return Err(Raised);
    }
    match Owned::new_ref(PyTuple_GET_ITEM(arguments, 0)) {
        key if PyUnicode_Check(*key) => {
            bad_call(func, format_args!("got multiple values for keyword argument '{}'", Chars(*key)))
        }
        _ => bad_call(func, format_args!("keywords must be strings")),
    }
}
