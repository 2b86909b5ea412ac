//! Issuing warnings, from C and from Python (Python/_warnings.c).
//!
//! Once the library's `warnings` module is imported, its filters and its way of showing a warning take over.

mod context;
mod filters;
mod module;
mod options;
mod show;

pub use module::_PyWarnings_Init;
pub use options::apply_warning_options;

use crate::python::*;
use filters::{already_warned, get_filter, get_warnings_attr, once_registry};

/// One warning and where it comes from. Everything is borrowed; what is optional may be NULL.
#[derive(Clone, Copy)]
struct Warning {
    category: *mut PyObject,
    /// Text, or an instance of a warning class.
    message: *mut PyObject,
    filename: *mut PyObject,
    lineno: c_int,
    /// Optional: made from the file name. `None` means that the interpreter is shutting down.
    module: *mut PyObject,
    /// Optional: the dict of what has been shown already.
    registry: *mut PyObject,
    /// Optional: the text of the line.
    source_line: *mut PyObject,
    /// Optional: the object that a `ResourceWarning` is about.
    source: *mut PyObject,
}

unsafe fn is_warning_instance(message: *mut PyObject) -> PyResult<bool> {
    PyObject_IsInstance(message, PyExc_Warning).truth()
}

/// Ignores, shows or raises the warning, as the filters say.
unsafe fn warn_explicit(mut warning: Warning) -> PyResult<()> {
    if warning.module == Py_None() {
        return Ok(());
    }
    let registry = Some(warning.registry).filter(|&registry| !registry.is_null() && registry != Py_None());
    if registry.is_some_and(|registry| !PyDict_Check(registry)) {
        return raise!(PyExc_TypeError, "'registry' must be a dict or None");
    }
    let module = Owned::new_ref_or_none(warning.module).map_or_else(|| normalize_module(warning.filename), Ok)?;
    let (text, instance) = if is_warning_instance(warning.message)? {
        warning.category = Py_TYPE(warning.message).cast();
        (PyObject_Str(warning.message).owned()?, Owned::new_ref(warning.message))
    } else {
        (Owned::new_ref(warning.message), call(warning.category, &[warning.message])?)
    };
    warning.message = *instance;
    let key = (&text, warning.category, warning.lineno).into_py()?;
    if registry.map_or(Ok(false), |registry| already_warned(registry, *key, false))? {
        return Ok(());
    }

    let (action, filter) = get_filter(warning.category, *text, warning.lineno, *module)?;
    let action_name = ascii_str(*action).unwrap_or_default();
    match (action_name, registry) {
        ("error", _) => {
            PyErr_SetObject(warning.category, *instance);
            return Err(Raised);
        }
        ("ignore", _) => return Ok(()),
        ("always", _) | (_, None) => {}
        (_, Some(registry)) => PyDict_SetItem(registry, *key, Py_True()).status()?,
    }
    let is_repeat = match (action_name, registry) {
        ("once", _) | ("module", Some(_)) => {
            let registry = registry.map_or_else(|| once_registry(), |registry| Ok(Owned::new_ref(registry)))?;
            already_warned(*registry, *(&text, warning.category).into_py()?, true)?
        }
        ("module" | "default" | "always", _) => false,
        _ => {
            let (action, filter) = (Repr(*action), Repr(*filter));
            return raise!(PyExc_RuntimeError, "Unrecognized action ({action}) in warnings.filters:\n {filter}");
        }
    };
    if is_repeat { Ok(()) } else { show::call_show_warning(warning, *text) }
}

unsafe fn normalize_module(filename: *mut PyObject) -> PyResult {
    let length = PyUnicode_GetLength(filename).check()? as usize;
    match length {
        0 => new_str("<unknown>"),
        _ if PyUnicode_Tailmatch(filename, id!(".py"), 0, PY_SSIZE_T_MAX, 1).truth()? => {
            str_slice(filename, 0..length - 3)
        }
        _ => Ok(Owned::new_ref(filename)),
    }
}

fn or_runtime_warning(category: *mut PyObject) -> *mut PyObject {
    if category.is_null() { unsafe { PyExc_RuntimeWarning } } else { category }
}

/// Warns on behalf of the frame `stack_level` calls up.
pub unsafe fn warn_unicode(
    category: *mut PyObject,
    message: *mut PyObject,
    stack_level: Py_ssize_t,
    source: *mut PyObject,
) -> PyResult<()> {
    let caller = context::setup_context(stack_level)?;
    warn_explicit(Warning {
        category: or_runtime_warning(category),
        message,
        filename: *caller.filename,
        lineno: caller.lineno,
        module: *caller.module,
        registry: *caller.registry,
        source_line: null_mut(),
        source,
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_WarnEx(category: *mut PyObject, text: *const c_char, stack_level: Py_ssize_t) -> c_int {
    c_result(|| warn_unicode(category, *PyUnicode_FromString(text).owned()?, stack_level, null_mut()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Warn(category: *mut PyObject, text: *const c_char) -> c_int {
    PyErr_WarnEx(category, text, 1)
}

/// Issues a `ResourceWarning` about `source`, an object that was not closed.
pub unsafe fn warn_about_resource(source: *mut PyObject, message: std::fmt::Arguments) -> PyResult<()> {
    warn_unicode(PyExc_ResourceWarning, *format_text(message)?, 1, source)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_WarnExplicitObject(
    category: *mut PyObject,
    message: *mut PyObject,
    filename: *mut PyObject,
    lineno: c_int,
    module: *mut PyObject,
    registry: *mut PyObject,
) -> c_int {
    let (category, source_line, source) = (or_runtime_warning(category), null_mut(), null_mut());
    warn_explicit(Warning { category, message, filename, lineno, module, registry, source_line, source }).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_WarnExplicit(
    category: *mut PyObject,
    text: *const c_char,
    filename: *const c_char,
    lineno: c_int,
    module: *const c_char,
    registry: *mut PyObject,
) -> c_int {
    c_result(|| {
        let filename = PyUnicode_DecodeFSDefault(filename).owned()?;
        let module = (!module.is_null()).then(|| PyUnicode_FromString(module).owned()).transpose()?;
        let message = PyUnicode_FromString(text).owned()?;
        Ok(PyErr_WarnExplicitObject(category, *message, *filename, lineno, module.as_raw(), registry))
    })
}

/// Warns about a coroutine that dies without having started. It never raises.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyErr_WarnUnawaitedCoroutine(coroutine: *mut PyObject) {
    // The library's version can also say where the coroutine was created.
    let by_library = get_warnings_attr(id!("_warn_unawaited_coroutine"), true)
        .and_then(|function| function.map(|function| call(*function, &[coroutine])).transpose());
    let warned =
        by_library.map_or_else(|_| PyErr_ExceptionMatches(PyExc_RuntimeWarning) != 0, |result| result.is_some());
    if error_occurred() {
        PyErr_WriteUnraisable(coroutine);
    }
    let name = Str((*coroutine.cast::<PyGenObject>()).gi_qualname);
    if !warned && warn(PyExc_RuntimeWarning, format_args!("coroutine '{name:.50}' was never awaited")).is_err() {
        PyErr_WriteUnraisable(coroutine);
    }
}
