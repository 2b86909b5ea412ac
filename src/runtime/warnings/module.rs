//! The `_warnings` module (Python/_warnings.c).

use super::filters::state;
use super::{Warning, is_warning_instance, warn_explicit};
use crate::python::*;

unsafe fn get_category(message: *mut PyObject, category: Option<*mut PyObject>) -> PyResult<*mut PyObject> {
    let category =
        if is_warning_instance(message)? { Py_TYPE(message).cast() } else { category.unwrap_or(PyExc_UserWarning) };
    if PyObject_IsSubclass(category, PyExc_Warning) <= 0 {
        return raise!(PyExc_TypeError, "category must be a Warning subclass, not '{}'", type_name(category));
    }
    Ok(category)
}

unsafe fn warnings_warn(
    _: *mut PyObject,
    message: *mut PyObject,
    category: Option<*mut PyObject>,
    stack_level: Py_ssize_t,
    source: *mut PyObject,
) -> PyResult<()> {
    warn_unicode(get_category(message, category)?, message, stack_level, source)
}

/// Asks the module's loader for a line, which works where there is no file to read.
unsafe fn get_source_line(globals: *mut PyObject, lineno: c_int) -> PyResult<Option<Owned>> {
    if !PyDict_Check(globals) {
        return raise!(PyExc_TypeError, "module_globals must be a dict, not '{:.200}'", type_name(globals));
    }
    let global = |name| Owned::new_ref_or_none(PyDict_GetItem(globals, name));
    let (Some(loader), Some(name)) = (global(id!("__loader__")), global(id!("__name__"))) else { return Ok(None) };
    let Some(get_source) = lookup_attr(*loader, id!("get_source"))? else { return Ok(None) };
    let source = call(*get_source, &[*name])?;
    if *source == Py_None() {
        return Ok(None);
    }
    let lines = PyUnicode_Splitlines(*source, 0).owned()?;
    Ok(Some(Owned::new_ref(PyList_GetItem(*lines, lineno as Py_ssize_t - 1).check()?)))
}

unsafe fn warnings_warn_explicit(
    _: *mut PyObject,
    message: *mut PyObject,
    category: *mut PyObject,
    StrArg(filename): StrArg,
    lineno: c_int,
    Given(module): Given<*mut PyObject>,
    registry: *mut PyObject,
    module_globals: Option<*mut PyObject>,
    Given(source): Given<*mut PyObject>,
) -> PyResult<()> {
    let line = module_globals.map_or(Ok(None), |globals| get_source_line(globals, lineno))?;
    let (module, source) = (module.unwrap_or(null_mut()), source.unwrap_or(null_mut()));
    warn_explicit(Warning { category, message, filename, lineno, module, registry, source_line: line.as_raw(), source })
}

unsafe fn warnings_filters_mutated(_: *mut PyObject) -> PyResult<()> {
    (*state()?).filters_version += 1;
    Ok(())
}

static mut MODULE: PyModuleDef = PyModuleDef::new(
    c"_warnings",
    c"The part of the warnings machinery that works before any module is imported.",
    methods![
        warnings_warn: "warn($module, /, message, category=None, stacklevel=1, source=None)",
            "Issue a warning, which the filters may ignore or raise.";
        warnings_warn_explicit:
            "warn_explicit(message, category, filename, lineno, module=None, registry=None, module_globals=None, source=None)",
            "Issue a warning about a given line.";
        warnings_filters_mutated: "_filters_mutated()", "Forget which warnings have been shown.";
    ],
);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyWarnings_Init() -> *mut PyObject {
    c_result(|| {
        let (module, state) = (PyModule_Create(&raw mut MODULE).owned()?, state()?);
        module_add(*module, "filters", (*state).filters)?;
        module_add(*module, "_onceregistry", (*state).once_registry)?;
        module_add(*module, "_defaultaction", (*state).default_action)?;
        Ok(module)
    })
}
