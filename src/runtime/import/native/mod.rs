//! The importer that stands in for `importlib` when there is no standard library.

mod finder;
mod turns;

use std::path::Path;

use finder::{Found, find_module};
use turns::Turn;
pub(super) use turns::{forget_other_importers, wait_for_other_importer};

use super::standard_names::is_standard_module;
use super::table::{exec_in_namespace, loaded_module};
use super::{import_absolute, module_attr, rfind_dot};
use crate::python::*;

unsafe fn not_found<T>(name: *mut PyObject, detail: std::fmt::Arguments) -> PyResult<T> {
    let message = text!("No module named {}{detail}", Repr(name))?;
    PyErr_SetImportErrorSubclass(PyExc_ModuleNotFoundError, *message, name, null_mut());
    Err(Raised)
}

/// What to add to the message when a missing module is part of the library.
unsafe fn library_hint(name: *mut PyObject) -> &'static str {
    match ascii_str(name).is_some_and(is_standard_module) {
        false => "",
        true if x_option("nostdlib").is_some() => " (it is in the standard library, which -X nostdlib leaves out)",
        true => " (it is in the standard library: run 'ferropy --install-stdlib', or set PYTHONHOME to a Python 3.7)",
    }
}

/// A dotted name, with the package above it imported.
struct Lineage {
    parent_name: Owned,
    last_name: Owned,
    /// The package and its `__path__`.
    parent: Option<(Owned, Owned)>,
}

impl Lineage {
    unsafe fn of(name: *mut PyObject) -> PyResult<Self> {
        let dot = rfind_dot(name, PY_SSIZE_T_MAX);
        let parent_name = PyUnicode_Substring(name, 0, dot.unwrap_or(0)).owned()?;
        let last_name = PyUnicode_Substring(name, dot.map_or(0, |dot| dot + 1), PY_SSIZE_T_MAX).owned()?;
        let mut parent = None;
        if dot.is_some_and(|dot| dot > 0) {
            let _depth = Recursion::enter(c" while importing a module")?;
            let package = import_absolute(*parent_name)?;
            let Some(path) = module_attr(*package, id!("__path__"))? else {
                return not_found(name, format_args!("; {} is not a package", Repr(*parent_name)));
            };
            parent = Some((package, path));
        }
        Ok(Lineage { parent_name, last_name, parent })
    }

    unsafe fn find(&self, name: *mut PyObject) -> PyResult<Option<Found>> {
        find_module(name, *self.last_name, self.parent.as_ref().map(|(_, path)| **path))
    }
}

/// Gives a module's globals what the import system owes them.
unsafe fn init_module_attrs(globals: *mut PyObject, spec: *mut PyObject) -> PyResult<()> {
    dict_put(globals, "__spec__", spec)?;
    let has_location = lookup_attr(spec, id!("has_location"))?.is_some_and(|flag| *flag == Py_True());
    for (global, field, applies) in [
        ("__loader__", id!("loader"), true),
        ("__package__", id!("parent"), true),
        ("__path__", id!("submodule_search_locations"), true),
        ("__file__", id!("origin"), has_location),
        ("__cached__", id!("cached"), has_location),
    ] {
        if let Some(value) = lookup_attr(spec, field)?.filter(|value| applies && **value != Py_None()) {
            dict_put(globals, global, value)?;
        }
    }
    Ok(())
}

/// The two modules that start-up makes get their specs afterwards.
pub(super) unsafe fn describe_core_modules() -> PyResult<()> {
    [id!("sys"), id!("builtins")].into_iter().try_for_each(|name| {
        init_module_attrs(PyModule_GetDict(*loaded_module(name)?).check()?, *Found::BuiltIn.spec(name, empty_str())?)
    })
}

unsafe fn load(name: *mut PyObject, found: &Found, lineage: &Lineage) -> PyResult {
    let spec = found.spec(name, *lineage.parent_name)?;
    let code = found.code(name)?;
    let module = found.create(name, *spec)?;
    if PyModule_Check(*module) {
        init_module_attrs(PyModule_GetDict(*module), *spec)?;
    }
    _PyImport_SetModule(name, *module).check()?;
    match (found, code) {
        (_, Some(code)) => exec_in_namespace(*code, PyModule_GetDict(*module)),
        (Found::Custom { loader, .. }, _) => call_method(**loader, id!("exec_module"), &[*module]).map(drop),
        _ => exec_builtin_or_dynamic(*module),
    }
    .inspect_err(|_| remove_module(name))?;
    trace_import(format_args!("import {}", Repr(name)));
    loaded_module(name)
}

/// `None` if nothing provides the module.
unsafe fn try_import(name: *mut PyObject) -> PyResult<Option<Owned>> {
    let lineage = Lineage::of(name)?;
    let _turn = Turn::take(name)?;
    // The package's body, or another thread, may have loaded it by now.
    match PyImport_GetModule(name).found()?.map(|module| Owned::steal(module)) {
        Some(module) if *module == Py_None() => {
            let message = text!("import of {} halted; None in sys.modules", Chars(name))?;
            return PyErr_SetImportErrorSubclass(PyExc_ModuleNotFoundError, *message, name, null_mut())
                .owned()
                .map(Some);
        }
        Some(module) => return Ok(Some(module)),
        None => {}
    }
    let Some(found) = lineage.find(name)? else { return Ok(None) };
    let module = load(name, &found, &lineage)?;
    if let Some((package, _)) = &lineage.parent {
        PyObject_SetAttr(**package, *lineage.last_name, *module).check()?;
    }
    Ok(Some(module))
}

pub(super) unsafe fn find_and_load(name: *mut PyObject) -> PyResult {
    try_import(name)?.map_or_else(|| not_found(name, format_args!("{}", library_hint(name))), Ok)
}

/// `from package import names`. A name that is no submodule is left for the statement to report.
pub(super) unsafe fn import_submodules(
    package: *mut PyObject,
    names: *mut PyObject,
    expand_star: bool,
) -> PyResult<()> {
    for name in iterate(names)? {
        let name = name?;
        if !PyUnicode_Check(*name) {
            let place = if expand_star {
                text!("``from list''")
            } else {
                text!("{}.__all__", Str(*getattr(package, id!("__name__"))?))
            };
            return raise!(PyExc_TypeError, "Item in {} must be str, not {}", Chars(*place?), type_name(*name));
        }
        if ascii_str(*name) == Some("*") {
            if let Some(all) = lookup_attr(package, id!("__all__"))?.filter(|_| expand_star) {
                import_submodules(package, *all, false)?;
            }
        } else if lookup_attr(package, *name)?.is_none() {
            try_import(*text!("{}.{}", Str(*getattr(package, id!("__name__"))?), Chars(*name))?)?;
        }
    }
    Ok(())
}

/// Finds what `-m name` runs, or says why nothing can be.
unsafe fn find_runnable(name: *mut PyObject) -> PyResult<Result<(Owned, Owned), Owned>> {
    let lineage = Lineage::of(name)?;
    let Some(found) = lineage.find(name)? else {
        return text!("No module named {}{}", Chars(name), library_hint(name)).map(Err);
    };
    if found.is_package() && ascii_str(*lineage.last_name) != Some("__main__") {
        return Ok(match find_runnable(*text!("{}.__main__", Chars(name))?)? {
            Err(why) => Err(text!("{}; {} is a package and cannot be directly executed", Chars(*why), Repr(name))?),
            runnable => runnable,
        });
    }
    Ok(match found.code(name)? {
        Some(code) => Ok((code, found.spec(name, *lineage.parent_name)?)),
        None => Err(text!("No code object available for {}", Chars(name))?),
    })
}

/// What `runpy` does for `-m`, and for a folder given as the script.
pub(crate) unsafe fn run_module_as_main(name: *mut PyObject, is_folder: bool) -> PyResult<()> {
    let (code, spec) = find_runnable(name)?.or_else(|why| {
        let program = str_from_os(&runtime_paths().executable)?;
        if is_folder {
            let folder = PySequence_GetItem(*required_sys_attr(id!("path"))?, 0).owned()?;
            return raise!(PyExc_SystemExit, "{}: can't find '__main__' module in {}", Chars(*program), Repr(*folder));
        }
        raise!(PyExc_SystemExit, "{}: {}", Chars(*program), Chars(*why))
    })?;
    if !is_folder {
        PySequence_SetItem(*required_sys_attr(id!("argv"))?, 0, *getattr(*spec, id!("origin"))?).check()?;
    }
    let globals = main_globals()?;
    init_module_attrs(*globals, *spec)?;
    exec_in_namespace(*code, *globals)
}

/// The folder that an entry of a search path names.
fn folder_of(entry: &std::ffi::OsStr) -> std::path::PathBuf {
    if entry.is_empty() { std::env::current_dir().unwrap_or_default() } else { Path::new(entry).into() }
}
