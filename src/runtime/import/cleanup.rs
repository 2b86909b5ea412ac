//! Taking the modules apart at shutdown (`PyImport_Cleanup` in Python/import.c).

use crate::python::*;

/// Places in `sys` where the user's objects linger.
const SYS_DELETES: [&str; 11] = [
    "path",
    "argv",
    "ps1",
    "ps2",
    "last_type",
    "last_value",
    "last_traceback",
    "path_hooks",
    "path_importer_cache",
    "meta_path",
    "__interactivehook__",
];

/// Shutdown goes on whatever fails.
unsafe fn ignore<T>(result: PyResult<T>) {
    if result.is_err() {
        PyErr_Clear();
    }
}

unsafe fn release_lingering_objects(interp: *mut PyInterpreterState) {
    trace_import(format_args!("# clear builtins._"));
    ignore(dict_put((*interp).builtins, "_", ()));
    for name in SYS_DELETES {
        trace_import(format_args!("# clear sys.{name}"));
        ignore(dict_put((*interp).sysdict, name, ()));
    }
    for (name, original) in [("stdin", id!("__stdin__")), ("stdout", id!("__stdout__")), ("stderr", id!("__stderr__"))]
    {
        trace_import(format_args!("# restore sys.{name}"));
        ignore(dict_put((*interp).sysdict, name, sys_attr(original)));
    }
}

/// Empties `sys.modules`, and gives each module's name and a weak reference to it.
unsafe fn release_modules(modules: *mut PyObject) -> Vec<(Owned, Owned)> {
    let mut watched = Vec::new();
    for (name, module) in dict_pairs(modules).filter(|&(_, module)| PyModule_Check(module)) {
        let (name, module) = (Owned::new_ref(name), Owned::new_ref(module));
        trace_import(format_args!("# cleanup[2] removing {}", Str(*name)));
        ignore(PyWeakref_NewRef(*module, null_mut()).owned().map(|weak| watched.push((name.clone(), weak))));
        ignore(PyDict_SetItem(modules, *name, Py_None()).check());
    }
    PyDict_Clear(modules);
    watched
}

/// Drops what the user put in `builtins`, but only once the originals are back for finalizers to use.
unsafe fn restore_builtins(interp: *mut PyInterpreterState) {
    let additions = PyDict_Copy((*interp).builtins).owned().inspect_err(|_| PyErr_Clear());
    PyDict_Clear((*interp).builtins);
    ignore(PyDict_Update((*interp).builtins, (*interp).builtins_copy).check());
    drop(additions);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_Cleanup() {
    let interp = current_interpreter();
    if (*interp).modules.is_null() {
        return;
    }
    release_lingering_objects(interp);
    let watched = release_modules((*interp).modules);
    restore_builtins(interp);
    _PyState_ClearModules();
    _PyGC_CollectNoFail();
    _PyGC_DumpShutdownStats();

    // A module that is still alive is held from outside any cycle, so its globals are cleared by force.
    for (name, weak) in watched {
        let module = Owned::new_ref(PyWeakref_GET_OBJECT(*weak));
        if *module != Py_None() && ![(*interp).builtins, (*interp).sysdict].contains(&PyModule_GetDict(*module)) {
            trace_import(format_args!("# cleanup[3] wiping {}", Str(*name)));
            _PyModule_Clear(*module);
        }
    }
    for (name, globals) in [("sys", (*interp).sysdict), ("builtins", (*interp).builtins)] {
        trace_import(format_args!("# cleanup[3] wiping {name}"));
        _PyModule_ClearDict(globals);
    }
    Py_CLEAR(&raw mut (*interp).modules);
    _PyGC_CollectNoFail();
}
