//! The warning filters, and the registries of what has been shown (Python/_warnings.c).

use crate::python::*;

/// What `_warnings` starts with, and later the last values seen in the `warnings` module.
pub(super) struct State {
    pub filters: *mut PyObject,
    pub once_registry: *mut PyObject,
    pub default_action: *mut PyObject,
    /// Grows when the filters change, which empties each registry at its next use.
    pub filters_version: c_long,
}

static mut STATE: State =
    State { filters: null_mut(), once_registry: null_mut(), default_action: null_mut(), filters_version: 0 };

pub(super) unsafe fn state() -> PyResult<*mut State> {
    if STATE.filters.is_null() {
        let (filters, once_registry) = (init_filters()?, PyDict_New().owned()?);
        STATE.default_action = Py_NewRef(id!("default"));
        (STATE.filters, STATE.once_registry) = (filters.into_raw(), once_registry.into_raw());
    }
    Ok(&raw mut STATE)
}

unsafe fn init_filters() -> PyResult {
    let ignored =
        [PyExc_DeprecationWarning, PyExc_PendingDeprecationWarning, PyExc_ImportWarning, PyExc_ResourceWarning];
    let mut filters = vec![(id!("default"), (), PyExc_DeprecationWarning, id!("__main__"), 0)];
    filters.extend(ignored.map(|category| (id!("ignore"), (), category, Py_None(), 0)));
    filters.into_py()
}

/// An attribute of the `warnings` module, if that has been imported or, with `try_import`, can be.
pub(super) unsafe fn get_warnings_attr(name: *mut PyObject, try_import: bool) -> PyResult<Option<Owned>> {
    let module = if try_import && _Py_IsFinalizing() == 0 {
        PyImport_Import(id!("warnings")).owned().map(Some).or_else(|_| swallow(PyExc_ImportError).map(|()| None))?
    } else if (*current_interpreter()).modules.is_null() {
        None
    } else {
        PyImport_GetModule(id!("warnings")).found()?.map(|module| Owned::steal(module))
    };
    module.map_or(Ok(None), |module| lookup_attr(*module, name))
}

/// Takes over the `warnings` module's value for `field` if there is one. `expected` names what `is_valid` accepts.
unsafe fn refreshed(
    field: *mut *mut PyObject,
    name: *mut PyObject,
    is_valid: unsafe fn(*mut PyObject) -> bool,
    expected: &str,
) -> PyResult {
    if let Some(value) = get_warnings_attr(name, false)? {
        if !is_valid(*value) {
            return raise!(
                PyExc_TypeError,
                "_warnings.{} must be {expected}, not '{:.200}'",
                Chars(name),
                type_name(*value)
            );
        }
        Py_SETREF(field, value.into_raw());
    }
    Ok(Owned::new_ref(*field))
}

pub(super) unsafe fn once_registry() -> PyResult {
    refreshed(&raw mut (*state()?).once_registry, id!("onceregistry"), PyDict_Check, "a dict")
}

/// A filter's pattern is `None` for anything, a `str` for itself, or an object with a `match` method.
unsafe fn check_matched(pattern: *mut PyObject, text: *mut PyObject) -> PyResult<bool> {
    if pattern == Py_None() {
        Ok(true)
    } else if PyUnicode_CheckExact(pattern) {
        Ok(PyUnicode_Compare(pattern, text).or_raised()? == 0)
    } else {
        is_true(*call_method(pattern, id!("match"), &[text])?)
    }
}

/// The action for a warning, and the filter that chose it or `None`.
pub(super) unsafe fn get_filter(
    category: *mut PyObject,
    text: *mut PyObject,
    lineno: c_int,
    module: *mut PyObject,
) -> PyResult<(Owned, Owned)> {
    let state = state()?;
    let filters = refreshed(&raw mut (*state).filters, id!("filters"), |_| true, "anything")?;
    if !PyList_Check(*filters) {
        return raise!(PyExc_ValueError, "_warnings.filters must be a list");
    }
    for index in (0..).take_while(|&index| index < Py_SIZE(*filters)) {
        let filter = Owned::new_ref(PyList_GET_ITEM(*filters, index));
        let fields = if PyTuple_Check(*filter) { tuple_items(*filter) } else { &[] };
        let &[action, text_pattern, base, module_pattern, line] = fields else {
            return raise!(PyExc_ValueError, "_warnings.filters item {index} isn't a 5-tuple");
        };
        if !PyUnicode_Check(action) {
            return raise!(PyExc_TypeError, "action must be a string, not '{:.200}'", type_name(action));
        }
        let applies = check_matched(text_pattern, text)?
            & check_matched(module_pattern, module)?
            & PyObject_IsSubclass(category, base).truth()?
            & [0, lineno as Py_ssize_t].contains(&PyLong_AsSsize_t(line).or_raised()?);
        if applies {
            return Ok((Owned::new_ref(action), filter));
        }
    }
    Ok((refreshed(&raw mut (*state).default_action, id!("defaultaction"), PyUnicode_Check, "a string")?, Owned::none()))
}

/// Whether `key` is in the registry; with `should_set` it is afterwards.
pub(super) unsafe fn already_warned(registry: *mut PyObject, key: *mut PyObject, should_set: bool) -> PyResult<bool> {
    let version = PyDict_GetItem(registry, id!("version"));
    if version.is_null() || !PyLong_CheckExact(version) || medium_value(version) != Some(STATE.filters_version) {
        PyDict_Clear(registry);
        PyDict_SetItem(registry, id!("version"), *STATE.filters_version.into_py()?).check()?;
    } else if let Some(entry) = Owned::new_ref_or_none(PyDict_GetItem(registry, key))
        && is_true(*entry)?
    {
        return Ok(true);
    }
    if should_set {
        PyDict_SetItem(registry, key, Py_True()).check()?;
    }
    Ok(false)
}
