//! `_imp`: what `importlib` needs from the runtime (Python/import.c).

use crate::python::*;

type Module = *mut PyObject;

static mut IMP_MODULE: PyModuleDef =
    PyModuleDef { m_size: 0, ..PyModuleDef::new(c"_imp", c"The runtime's side of importlib.", IMP_METHODS) };

const IMP_METHODS: *mut PyMethodDef = methods![
    extension_suffixes: "extension_suffixes($module, /)", "Return the endings of extension modules' file names.";
    lock_held: "lock_held($module, /)", "Return whether any thread holds the import lock.";
    acquire_lock: "acquire_lock($module, /)", "Take the import lock.";
    release_lock: "release_lock($module, /)", "Give up the import lock.";
    frozen_code: "get_frozen_object($module, name, /)", "Return the code of a frozen module.";
    is_frozen_package: "is_frozen_package($module, name, /)", "Return whether a frozen module is a package.";
    make_builtin: "create_builtin($module, spec, /)", "Create a built-in module.";
    init_frozen: "init_frozen($module, name, /)", "Run a frozen module and return it.";
    is_builtin: "is_builtin($module, name, /)", "Return 1 for a built-in module, -1 for sys and builtins, else 0.";
    is_frozen: "is_frozen($module, name, /)", "Return whether a frozen module has this name.";
    create_dynamic: "create_dynamic($module, spec, file=None, /)", "Load an extension module.";
    exec_module: "exec_dynamic($module, mod, /)", "Run the second phase of an extension module.";
    exec_module: "exec_builtin($module, mod, /)", "Run the second phase of a built-in module.";
    fix_co_filename: "_fix_co_filename($module, code, path, /)", "Change the file name in a code object.";
    source_hash: "source_hash($module, /, key, source)", "Return the hash by which a .pyc file knows its source.";
];

unsafe fn extension_suffixes(_: Module) -> Vec<&'static str> {
    EXTENSION_SUFFIXES.into()
}

unsafe fn lock_held(_: Module) -> bool {
    import_lock_is_held()
}

unsafe fn acquire_lock(_: Module) {
    _PyImport_AcquireLock();
}

unsafe fn release_lock(_: Module) -> PyResult<()> {
    if _PyImport_ReleaseLock() < 0 { raise!(PyExc_RuntimeError, "not holding the import lock") } else { Ok(()) }
}

unsafe fn frozen_code(_: Module, name: StrArg) -> PyResult {
    get_frozen_object(*name)
}

unsafe fn is_frozen_package(_: Module, name: StrArg) -> PyResult<bool> {
    Ok(required_frozen(*name)?.size < 0)
}

unsafe fn make_builtin(_: Module, spec: *mut PyObject) -> PyResult {
    create_builtin(spec)
}

unsafe fn init_frozen(_: Module, name: StrArg) -> PyResult<Option<Owned>> {
    import_frozen(*name)
}

unsafe fn is_builtin(_: Module, name: StrArg) -> c_int {
    find_built_in(*name).map_or(0, |entry| if entry.initfunc.is_some() { 1 } else { -1 })
}

unsafe fn is_frozen(_: Module, name: StrArg) -> bool {
    find_frozen(*name).is_some()
}

unsafe fn create_dynamic(_: Module, spec: *mut PyObject, _file: *mut PyObject) -> PyResult {
    _PyImport_LoadDynamicModuleWithSpec(spec)
}

unsafe fn exec_module(_: Module, module: *mut PyObject) -> PyResult<c_int> {
    exec_builtin_or_dynamic(module).map(|()| 0)
}

unsafe fn fix_co_filename(_: Module, code: CodeArg, path: StrArg) {
    update_code_filenames(*code, *path);
}

unsafe fn source_hash(_: Module, key: c_long, source: Buffer) -> PyResult {
    new_bytes(&pyc_source_hash(key as u64, &source))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInit__imp() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut IMP_MODULE).owned()?;
        module_add(*module, "check_hash_based_pycs", CONFIG.check_hash_based_pycs)?;
        Ok(module)
    })
}
