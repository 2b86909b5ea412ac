//! `sys.modules`, and running code as a module in it (Python/import.c).

use super::with_name;
use crate::python::*;

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_GetModuleDict() -> *mut PyObject {
    (*current_interpreter()).modules
}

unsafe fn module_table() -> PyResult<*mut PyObject> {
    PyImport_GetModuleDict().check().or_else(|_| raise!(PyExc_RuntimeError, "unable to get sys.modules"))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_IsInitialized(interp: *mut PyInterpreterState) -> c_int {
    (!(*interp).modules.is_null()).into()
}

/// NULL with no exception if the module is not loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_GetModule(name: *mut PyObject) -> *mut PyObject {
    c_result(|| Ok(Py_XNewRef(PyDict_GetItemWithError(module_table()?, name))))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_SetModule(name: *mut PyObject, module: *mut PyObject) -> c_int {
    c_result(|| PyDict_SetItem(module_table()?, name, module).status())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_SetModuleString(name: *const c_char, module: *mut PyObject) -> c_int {
    with_name(name, |name| _PyImport_SetModule(name, module))
}

/// The module of this name, made empty if there is none. Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_AddModuleObject(name: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let present = PyDict_GetItemWithError(module_table()?, name).found()?;
        if let Some(module) = present.filter(|&module| PyModule_Check(module)) {
            return Ok(module);
        }
        let module = PyModule_NewObject(name).owned()?;
        _PyImport_SetModule(name, *module).check().map(|_| *module)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_AddModule(name: *const c_char) -> *mut PyObject {
    with_name(name, |name| PyImport_AddModuleObject(name))
}

/// Forgets a module whose body failed. The exception stays.
pub(crate) unsafe fn remove_module(name: *mut PyObject) {
    let error = FetchedError::take();
    module_table().map(|modules| PyDict_DelItem(modules, name)).ok();
    error.restore();
}

/// What `sys.modules` holds after a module's body has run, which the body may have replaced.
pub(super) unsafe fn loaded_module(name: *mut PyObject) -> PyResult {
    match PyImport_GetModule(name).found()? {
        Some(module) => Ok(Owned::steal(module)),
        None => raise!(PyExc_ImportError, "Loaded module {} not found in sys.modules", Repr(name)),
    }
}

pub(super) unsafe fn exec_in_namespace(code: *mut PyObject, globals: *mut PyObject) -> PyResult<()> {
    PyDict_SetDefault(globals, id!("__builtins__"), PyEval_GetBuiltins()).check()?;
    PyEval_EvalCode(code, globals, globals).owned().map(drop)
}

/// Runs `code` as the module `name`, after `prepare` has seen its globals.
pub(super) unsafe fn exec_code_in_module(
    name: *mut PyObject,
    code: *mut PyObject,
    prepare: impl FnOnce(*mut PyObject) -> PyResult<()>,
) -> PyResult {
    let module = Owned::new_ref(PyImport_AddModuleObject(name).check()?);
    let globals = PyModule_GetDict(*module);
    prepare(globals).and_then(|()| exec_in_namespace(code, globals)).inspect_err(|_| remove_module(name))?;
    loaded_module(name)
}

/// `importlib._bootstrap_external`.
pub(crate) unsafe fn external_importers() -> PyResult {
    getattr((*current_interpreter()).importlib, id!("_bootstrap_external"))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ExecCodeModuleObject(
    name: *mut PyObject,
    code: *mut PyObject,
    path: *mut PyObject,
    cached: *mut PyObject,
) -> *mut PyObject {
    let path = if path.is_null() { (*code.cast::<PyCodeObject>()).co_filename } else { path };
    exec_code_in_module(name, code, |globals| {
        if !has_standard_library() {
            return dict_put(globals, "__file__", path).and_then(|()| dict_put(globals, "__cached__", cached));
        }
        call_method(*external_importers()?, id!("_fix_up_module"), &[globals, name, path, *cached.into_py()?]).map(drop)
    })
    .into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ExecCodeModuleWithPathnames(
    name: *const c_char,
    code: *mut PyObject,
    path: *const c_char,
    cached: *const c_char,
) -> *mut PyObject {
    let decode = |text: *const c_char| (!text.is_null()).then(|| PyUnicode_DecodeFSDefault(text).owned()).transpose();
    c_result(|| {
        let (mut path, cached) = (decode(path)?, decode(cached)?);
        if path.is_none() && cached.is_some() && has_standard_library() {
            path = Some(call_method(*external_importers()?, id!("_get_sourcefile"), &[cached.as_raw()])?);
        }
        Ok(with_name(name, |name| PyImport_ExecCodeModuleObject(name, code, path.as_raw(), cached.as_raw())))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ExecCodeModuleEx(
    name: *const c_char,
    code: *mut PyObject,
    path: *const c_char,
) -> *mut PyObject {
    PyImport_ExecCodeModuleWithPathnames(name, code, path, null())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ExecCodeModule(name: *const c_char, code: *mut PyObject) -> *mut PyObject {
    PyImport_ExecCodeModuleWithPathnames(name, code, null(), null())
}
