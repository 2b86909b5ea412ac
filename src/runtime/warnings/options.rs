//! Turns `-W` options into filters when there is no `warnings` module to do it.

use super::filters::state;
use crate::python::*;

const ACTIONS: [&str; 6] = ["default", "always", "ignore", "module", "once", "error"];

/// Installs a filter for each `action:message:category:module:lineno` in a list, and reports those that are invalid.
pub unsafe fn apply_warning_options(options: *mut PyObject) -> PyResult<()> {
    for option in iterate(options)? {
        match parse_option(*option?) {
            Ok(filter) => {
                PyList_Insert((*state()?).filters, 0, *filter).check()?;
                (*state()?).filters_version += 1;
            }
            Err(_) if PyErr_ExceptionMatches(PyExc_ValueError) != 0 => {
                let error = FetchedError::take().normalized();
                let line = text!("Invalid -W option ignored: {}\n", Str(error.value.as_raw()))?;
                PyFile_WriteObject(*line, PySys_GetObject(c"stderr".as_ptr()), Py_PRINT_RAW).check()?;
            }
            Err(raised) => return Err(raised),
        }
    }
    Ok(())
}

unsafe fn invalid<T>(complaint: &str, text: &str) -> PyResult<T> {
    raise!(PyExc_ValueError, "{complaint} {}", Repr(*new_str(text)?))
}

unsafe fn parse_option(option: *mut PyObject) -> PyResult {
    let option = utf8_str(option)?;
    let mut fields = option.split(':').map(str::trim);
    let [action, message, category, module, lineno] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    if fields.next().is_some() {
        return invalid("too many fields (max 5):", option);
    }
    let abbreviation = if action == "all" { "always" } else { action };
    let Some(action) = ACTIONS.into_iter().find(|name| name.starts_with(abbreviation)) else {
        return invalid("invalid action:", action);
    };
    let message = (!message.is_empty()).then(|| prefix_pattern(message)).transpose()?;
    let category = category_named(category)?;
    let Ok(line) = (if lineno.is_empty() { Ok(0) } else { lineno.parse::<u32>() }) else {
        return invalid("invalid lineno", lineno);
    };
    (action, message, category, Some(module).filter(|name| !name.is_empty()), line).into_py()
}

unsafe fn category_named(name: &str) -> PyResult {
    if name.is_empty() {
        return Ok(Owned::new_ref(PyExc_Warning));
    }
    let (module_name, class_name) = name.rsplit_once('.').unwrap_or(("builtins", name));
    let Ok(module) = PyImport_Import(*new_str(module_name)?).owned() else {
        return swallow(PyExc_ImportError).and_then(|()| invalid("invalid module name:", module_name));
    };
    match lookup_attr(*module, *new_str(class_name)?)? {
        Some(class) if PyType_Check(*class) && PyObject_IsSubclass(*class, PyExc_Warning).truth()? => Ok(class),
        Some(_) => invalid("invalid warning category:", name),
        None => invalid("unknown warning category:", name),
    }
}

/// Stands in for a regular expression: an object whose `match` tests for a prefix, whatever its case.
unsafe fn prefix_pattern(prefix: &str) -> PyResult {
    static mut MATCH: PyMethodDef = method!(match_prefix: "match(text, /)", "Test whether text has the prefix.");
    let attributes = PyDict_New().owned()?;
    let prefix = call_method(*new_str(prefix)?, id!("lower"), &[])?;
    dict_put(*attributes, "match", PyCFunction_NewEx(&raw mut MATCH, *prefix, null_mut()).owned())?;
    _PyNamespace_New(*attributes).owned()
}

unsafe fn match_prefix(prefix: *mut PyObject, text: StrArg) -> PyResult<bool> {
    PyUnicode_Tailmatch(*call_method(*text, id!("lower"), &[])?, prefix, 0, PY_SSIZE_T_MAX, -1).truth()
}
