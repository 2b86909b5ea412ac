//! Reading and replacing the parts of a function, from Python and from C (Objects/funcobject.c).

use crate::python::*;

macro_rules! c_getters {
    ($($name:ident: $field:ident),*) => {$(
        /// Borrowed; NULL, with no exception, if the function has none.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(func: *mut PyObject) -> *mut PyObject {
            if PyFunction_Check(func) { (*func.cast::<PyFunctionObject>()).$field } else { bad_internal_call() }
        }
    )*};
}

c_getters! {
    PyFunction_GetCode: func_code,
    PyFunction_GetGlobals: func_globals,
    PyFunction_GetModule: func_module,
    PyFunction_GetDefaults: func_defaults,
    PyFunction_GetKwDefaults: func_kwdefaults,
    PyFunction_GetClosure: func_closure,
    PyFunction_GetAnnotations: func_annotations
}

/// Sets a field that holds one type, or NULL for `None`. False if `value` is of another type.
unsafe fn set_optional(
    field: *mut *mut PyObject,
    value: *mut PyObject,
    check: unsafe fn(*mut PyObject) -> bool,
) -> bool {
    let value = if value == Py_None() { null_mut() } else { value };
    let valid = value.is_null() || check(value);
    if valid {
        Py_XSETREF(field, Py_XNewRef(value));
    }
    valid
}

macro_rules! setters {
    ($($field:ident, $check:ident: $c_name:ident $c_error:literal $(, $name:ident $error:literal)?;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $c_name(func: *mut PyObject, value: *mut PyObject) -> c_int {
            if !PyFunction_Check(func) {
                return bad_internal_call();
            }
            let field = &raw mut (*func.cast::<PyFunctionObject>()).$field;
            if set_optional(field, value, $check) { 0 } else { raise!(PyExc_SystemError, $c_error) }
        }

        $(unsafe fn $name(func: *mut PyFunctionObject, value: *mut PyObject) -> c_int {
            if set_optional(&raw mut (*func).$field, value, $check) { 0 } else { raise!(PyExc_TypeError, $error) }
        })?
    )*};
}

setters! {
    func_defaults, PyTuple_Check: PyFunction_SetDefaults "non-tuple default args",
        func_set_defaults "__defaults__ must be set to a tuple object";
    func_kwdefaults, PyDict_Check: PyFunction_SetKwDefaults "non-dict keyword only default args",
        func_set_kwdefaults "__kwdefaults__ must be set to a dict object";
    func_annotations, PyDict_Check: PyFunction_SetAnnotations "non-dict annotations",
        func_set_annotations "__annotations__ must be set to a dict object";
    func_closure, PyTuple_Check: PyFunction_SetClosure "expected tuple for closure";
}

/// Sets `__name__` or `__qualname__`, of a function or a generator.
pub(crate) unsafe fn set_name_field(field: *mut *mut PyObject, value: *mut PyObject, attribute: &str) -> PyResult<()> {
    if value.is_null() || !PyUnicode_Check(value) {
        return raise!(PyExc_TypeError, "{attribute} must be set to a string object");
    }
    Py_XSETREF(field, Py_NewRef(value));
    Ok(())
}

unsafe fn func_set_name(func: *mut PyFunctionObject, value: *mut PyObject) -> PyResult<()> {
    set_name_field(&raw mut (*func).func_name, value, "__name__")
}

unsafe fn func_set_qualname(func: *mut PyFunctionObject, value: *mut PyObject) -> PyResult<()> {
    set_name_field(&raw mut (*func).func_qualname, value, "__qualname__")
}

unsafe fn func_set_code(func: *mut PyFunctionObject, code: *mut PyObject) -> PyResult<()> {
    if code.is_null() || !PyCode_Check(code) {
        return raise!(PyExc_TypeError, "__code__ must be set to a code object");
    }
    let needed = (*func).func_closure.check().map_or(0, |closure| Py_SIZE(closure));
    let given = Py_SIZE((*code.cast::<PyCodeObject>()).co_freevars);
    if needed != given {
        let name = Chars((*func).func_name);
        return raise!(PyExc_ValueError, "{name}() requires a code object with {needed} free vars, not {given}");
    }
    Py_SETREF(&raw mut (*func).func_code, Py_NewRef(code));
    Ok(())
}

unsafe fn func_get_annotations(func: *mut PyFunctionObject) -> PyResult {
    if (*func).func_annotations.is_null() {
        (*func).func_annotations = PyDict_New().check()?;
    }
    (*func).func_annotations.into_py()
}

macro_rules! getters {
    ($($name:ident: $field:ident),*) => {$(
        unsafe fn $name(func: *mut PyFunctionObject) -> PyResult {
            (*func).$field.into_py()
        }
    )*};
}

getters! {
    func_get_code: func_code,
    func_get_defaults: func_defaults,
    func_get_kwdefaults: func_kwdefaults,
    func_get_name: func_name,
    func_get_qualname: func_qualname
}

pub(super) unsafe fn get_dict(object: *mut PyObject) -> *mut PyObject {
    PyObject_GenericGetDict(object, null_mut())
}

pub(super) unsafe fn set_dict(object: *mut PyObject, dict: *mut PyObject) -> c_int {
    PyObject_GenericSetDict(object, dict, null_mut())
}

pub(super) const FUNCTION_GETSETS: *mut PyGetSetDef = getsets![
    "__code__" => func_get_code, func_set_code;
    "__defaults__" => func_get_defaults, func_set_defaults;
    "__kwdefaults__" => func_get_kwdefaults, func_set_kwdefaults;
    "__annotations__" => func_get_annotations, func_set_annotations;
    "__dict__" => get_dict, set_dict;
    "__name__" => func_get_name, func_set_name;
    "__qualname__" => func_get_qualname, func_set_qualname;
];
