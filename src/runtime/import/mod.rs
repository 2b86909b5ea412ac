//! The `import` statement's way in (Python/import.c). Modules are found by the library's `importlib`, or by
//! [`native`] when there is no library.

mod bytecode;
mod cleanup;
mod extensions;
mod frozen;
mod lock;
pub(crate) mod native;
mod standard_names;
mod table;

use std::time::{Duration, Instant};

pub use bytecode::*;
pub use cleanup::*;
pub use extensions::*;
pub use frozen::*;
pub use lock::*;
pub use table::*;

use crate::python::*;

/// Prints a line about imports under `-v`.
pub(crate) unsafe fn trace_import(message: std::fmt::Arguments) {
    if Py_VerboseFlag > 0 {
        write_sys_stderr(format_args!("{message}\n"));
    }
}

pub(crate) unsafe fn initimport(interp: *mut PyInterpreterState) -> PyResult<()> {
    if !has_standard_library() {
        return native::describe_core_modules();
    }
    install_frozen_bootstrap()?;
    let importlib = import_frozen(id!("_frozen_importlib"))?.ok_or(Raised)?;
    trace_import(format_args!("import _frozen_importlib # frozen"));
    (*interp).importlib = importlib.clone().into_raw();
    let imp = crate::modules::PyInit__imp().owned()?;
    trace_import(format_args!("import _imp # builtin"));
    _PyImport_SetModule(id!("_imp"), *imp).check()?;
    let sys = PyImport_GetModule(id!("sys")).owned()?;
    call_method(*importlib, id!("_install"), &[*sys, *imp])?;

    trace_import(format_args!("# installing zipimport hook"));
    let zipimporter = getattr(*import_module(c"zipimport")?, id!("zipimporter"))?;
    PyList_Insert(*getattr(*sys, id!("path_hooks"))?, 0, *zipimporter).check()?;
    trace_import(format_args!("# installed zipimport hook"));
    call_method(*importlib, id!("_install_external_importers"), &[])?;
    replace_cache_writer()
}

/// `getattr` for the attributes that every import reads, which are nearly always in a plain module's dict.
unsafe fn module_attr(module: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    if PyModule_CheckExact(module) {
        let dict = (*module.cast::<PyModuleObject>()).md_dict;
        let value = Owned::new_ref_or_none(PyDict_GetItem(dict, name));
        if value.is_some() || PyDict_GetItem(dict, id!("__getattr__")).is_null() {
            return Ok(value);
        }
    }
    lookup_attr(module, name)
}

unsafe fn rfind_dot(name: *mut PyObject, end: Py_ssize_t) -> Option<Py_ssize_t> {
    Some(PyUnicode_FindChar(name, '.'.into(), 0, end, -1)).filter(|&dot| dot >= 0)
}

/// The package that the module with these globals belongs to.
unsafe fn enclosing_package(globals: *mut PyObject) -> PyResult {
    if globals.is_null() {
        return raise!(PyExc_KeyError, "'__name__' not in globals");
    }
    if !PyDict_Check(globals) {
        return raise!(PyExc_TypeError, "globals must be a dict");
    }
    let global = |name| Owned::new_ref_or_none(PyDict_GetItem(globals, name));
    let given = |name| global(name).filter(|value| **value != Py_None());
    let text = |value: Owned, what| {
        if PyUnicode_Check(*value) { Ok(value) } else { raise!(PyExc_TypeError, "{what} must be a string") }
    };
    match (given(id!("__package__")), given(id!("__spec__"))) {
        (Some(package), spec) => {
            let package = text(package, "package")?;
            if let Some(spec) = spec
                && !same_or_equal(*package, *getattr(*spec, id!("parent"))?)?
            {
                warn(PyExc_ImportWarning, format_args!("__package__ != __spec__.parent"))?;
            }
            Ok(package)
        }
        (None, Some(spec)) => text(getattr(*spec, id!("parent"))?, "__spec__.parent"),
        (None, None) => {
            warn(
                PyExc_ImportWarning,
                format_args!(
                    "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__"
                ),
            )?;
            let Some(name) = global(id!("__name__")) else {
                return raise!(PyExc_KeyError, "'__name__' not in globals");
            };
            let name = text(name, "__name__")?;
            match rfind_dot(*name, PY_SSIZE_T_MAX) {
                _ if global(id!("__path__")).is_some() => Ok(name),
                dot => PyUnicode_Substring(*name, 0, dot.unwrap_or(0)).owned(),
            }
        }
    }
}

unsafe fn resolve_name(name: *mut PyObject, globals: *mut PyObject, level: c_int) -> PyResult {
    let package = enclosing_package(globals)?;
    let mut end = PyUnicode_GetLength(*package).check()?;
    if end == 0 {
        return raise!(PyExc_ImportError, "attempted relative import with no known parent package");
    }
    for _ in 1..level {
        let Some(dot) = rfind_dot(*package, end) else {
            return raise!(PyExc_ValueError, "attempted relative import beyond top-level package");
        };
        end = dot;
    }
    let base = PyUnicode_Substring(*package, 0, end).owned()?;
    if PyUnicode_GET_LENGTH(name) == 0 { Ok(base) } else { text!("{}.{}", Chars(*base), Chars(name)) }
}

unsafe fn import_find_and_load(name: *mut PyObject) -> PyResult {
    let interp = current_interpreter();
    let load = || match (*interp).importlib {
        importlib if importlib.is_null() => native::find_and_load(name),
        importlib => call_method(importlib, id!("_find_and_load"), &[name, (*interp).import_func]),
    };
    if (*interp).core_config.import_time == 0 { load() } else { report_import_time(name, load) }
}

/// `-X importtime`.
unsafe fn report_import_time(name: *mut PyObject, load: impl FnOnce() -> PyResult) -> PyResult {
    static HEADER: std::sync::Once = std::sync::Once::new();
    static mut DEPTH: usize = 0;
    static mut NESTED: Duration = Duration::ZERO;
    HEADER.call_once(|| write_c_stderr(format_args!("import time: self [us] | cumulative | imported package\n")));
    let (earlier, start) = (std::mem::take(&mut NESTED), Instant::now());
    DEPTH += 1;
    let module = load();
    DEPTH -= 1;
    let total = start.elapsed();
    let (own, all, indent) = (total.saturating_sub(NESTED).as_micros(), total.as_micros(), 2 * DEPTH);
    write_c_stderr(format_args!("import time: {own:9} | {all:10} | {:indent$}{}\n", "", Chars(name)));
    NESTED = earlier + total;
    module
}

/// The module of an absolute name, once no other thread is still running its body.
unsafe fn import_absolute(name: *mut PyObject) -> PyResult {
    let loaded = PyImport_GetModule(name).found()?.map(|module| Owned::steal(module));
    let Some(module) = loaded.filter(|module| **module != Py_None()) else { return import_find_and_load(name) };
    let importlib = (*current_interpreter()).importlib;
    if importlib.is_null() {
        native::wait_for_other_importer(name)?;
        return Ok(module);
    }
    let is_initializing = || {
        let Some(spec) = module_attr(*module, id!("__spec__"))? else { return Ok(false) };
        lookup_attr(*spec, id!("_initializing"))?.map_or(Ok(false), |flag| is_true(*flag))
    };
    if is_initializing().inspect_err(|_| PyErr_Clear()).unwrap_or(false) {
        call_method(importlib, id!("_lock_unlock_module"), &[name])?;
    }
    Ok(module)
}

/// Imports those of `names` that are submodules of a package.
unsafe fn handle_fromlist(module: Owned, names: *mut PyObject) -> PyResult {
    let is_present = |&name: &*mut PyObject| {
        PyUnicode_CheckExact(name) && !PyDict_GetItem(PyModule_GetDict(*module), name).is_null()
    };
    if PyModule_CheckExact(*module) && PyTuple_CheckExact(names) && tuple_items(names).iter().all(is_present)
        || module_attr(*module, id!("__path__"))?.is_none()
    {
        return Ok(module);
    }
    let interp = current_interpreter();
    if (*interp).importlib.is_null() {
        return native::import_submodules(*module, names, true).map(|()| module);
    }
    call_method((*interp).importlib, id!("_handle_fromlist"), &[*module, names, (*interp).import_func])
}

unsafe fn import_level(name: *mut PyObject, globals: *mut PyObject, fromlist: *mut PyObject, level: c_int) -> PyResult {
    if name.is_null() {
        return raise!(PyExc_ValueError, "Empty module name");
    }
    if !PyUnicode_Check(name) {
        return raise!(PyExc_TypeError, "module name must be a string");
    }
    let length = ready_units(name)?.len() as Py_ssize_t;
    let absolute = match level {
        ..0 => return raise!(PyExc_ValueError, "level must be >= 0"),
        0 if length == 0 => return raise!(PyExc_ValueError, "Empty module name"),
        0 => Owned::new_ref(name),
        _ => resolve_name(name, globals, level)?,
    };
    let module = import_absolute(*absolute)?;
    if !fromlist.is_null() && is_true(fromlist)? {
        return handle_fromlist(module, fromlist);
    }
    // `import a.b` binds `a`.
    let Ok(dot) = PyUnicode_FindChar(name, '.'.into(), 0, length, 1).check() else { return Ok(module) };
    let first = PyUnicode_Substring(*absolute, 0, PyUnicode_GET_LENGTH(*absolute) - (length - dot)).owned()?;
    if level == 0 {
        return import_level(*first, null_mut(), null_mut(), 0);
    }
    match PyImport_GetModule(*first).found()? {
        Some(first) => Ok(Owned::steal(first)),
        None => raise!(PyExc_KeyError, "{} not in sys.modules as expected", Repr(*first)),
    }
}

/// Cuts `importlib`'s own frames out of the current traceback: all of them for an `ImportError`, and otherwise each
/// run that ends where it called the user's code.
unsafe fn remove_importlib_frames() {
    let mut error = FetchedError::take();
    let is_import_error = PyErr_GivenExceptionMatches(error.class.as_raw(), PyExc_ImportError) != 0;
    let mut link = (&raw mut error.traceback).cast::<*mut PyTracebackObject>();
    let mut run_start = None;
    while Py_VerboseFlag == 0 && !(*link).is_null() {
        let (code, mut next) = ((*(**link).tb_frame).f_code, &raw mut (**link).tb_next);
        if ascii_str((*code).co_filename).is_some_and(is_bootstrap_filename) {
            let start = *run_start.get_or_insert(link);
            if is_import_error || ascii_str((*code).co_name) == Some("_call_with_frames_removed") {
                Py_XSETREF(start, Py_XNewRef(*next));
                next = start;
            }
        } else {
            run_start = None;
        }
        link = next;
    }
    error.restore();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportModuleLevelObject(
    name: *mut PyObject,
    globals: *mut PyObject,
    _locals: *mut PyObject,
    fromlist: *mut PyObject,
    level: c_int,
) -> *mut PyObject {
    import_level(name, globals, fromlist, level).inspect_err(|_| remove_importlib_frames()).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportModuleLevel(
    name: *const c_char,
    globals: *mut PyObject,
    locals: *mut PyObject,
    fromlist: *mut PyObject,
    level: c_int,
) -> *mut PyObject {
    with_name(name, |name| PyImport_ImportModuleLevelObject(name, globals, locals, fromlist, level))
}

/// The C-string twin of a function that takes a name.
unsafe fn with_name<R: Failure>(name: *const c_char, function: impl FnOnce(*mut PyObject) -> R) -> R {
    PyUnicode_FromString(name).owned().map_or(R::FAILED, |name| function(*name))
}

/// Imports through whatever `__import__` the running code sees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_Import(name: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let globals = match Owned::new_ref_or_none(PyEval_GetGlobals()) {
            Some(globals) => globals,
            None => {
                let globals = PyDict_New().owned()?;
                dict_put(*globals, "__builtins__", import_level(id!("builtins"), null_mut(), null_mut(), 0))?;
                globals
            }
        };
        let builtins = PyObject_GetItem(*globals, id!("__builtins__")).owned()?;
        let fetch = if PyDict_Check(*builtins) { PyObject_GetItem } else { PyObject_GetAttr };
        let import = fetch(*builtins, id!("__import__")).owned()?;
        call(*import, &[name, *globals, *globals, *PyList_New(0).owned()?, *0.into_py()?])?;
        let module = PyImport_GetModule(name);
        if module.found()?.is_none() {
            PyErr_SetObject(PyExc_KeyError, name);
        }
        Ok(module)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportModule(name: *const c_char) -> *mut PyObject {
    with_name(name, |name| PyImport_Import(name))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportModuleNoBlock(name: *const c_char) -> *mut PyObject {
    PyImport_ImportModule(name)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ReloadModule(module: *mut PyObject) -> *mut PyObject {
    c_result(|| call_method(*import_module(c"importlib")?, id!("reload"), &[module]))
}

/// The finder for an entry of `sys.path`, or `None`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_GetImporter(path: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let (cache, hooks) = (required_sys_attr(id!("path_importer_cache"))?, required_sys_attr(id!("path_hooks"))?);
        if let Some(known) = PyDict_GetItemWithError(*cache, path).found()? {
            return Ok(Owned::new_ref(known));
        }
        // A hook that imports must not come back here for the same entry.
        PyDict_SetItem(*cache, path, Py_None()).check()?;
        for hook in iterate(*hooks)? {
            match call(*hook?, &[path]) {
                Ok(finder) => return PyDict_SetItem(*cache, path, *finder).check().map(|_| finder),
                Err(_) => swallow(PyExc_ImportError)?,
            }
        }
        Ok(Owned::none())
    })
}
