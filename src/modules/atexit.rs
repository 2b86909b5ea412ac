//! `atexit`: functions to call when an interpreter ends (Modules/atexitmodule.c).

use crate::python::*;

static mut ATEXIT_SLOTS: [PyModuleDef_Slot; 2] =
    [PyModuleDef_Slot { slot: Py_mod_exec, value: atexit_exec as *mut c_void }, PyModuleDef_Slot::ZEROED];

static mut ATEXIT_MODULE: PyModuleDef = PyModuleDef {
    m_size: size_of::<*mut PyObject>() as Py_ssize_t,
    m_slots: (&raw mut ATEXIT_SLOTS).cast(),
    m_traverse: Some(atexit_traverse),
    m_clear: Some(atexit_release),
    m_free: Some(atexit_free),
    ..PyModuleDef::new(c"atexit", c"Functions to call when the program ends.", ATEXIT_METHODS)
};

const ATEXIT_METHODS: *mut PyMethodDef = methods![
    atexit_register: "register(*args, **kwargs)", "Have a function called at exit with these arguments, and return it.";
    atexit_clear: "_clear()", "Forget every registered function.";
    atexit_unregister: "unregister(func, /)", "Forget every registration of func.";
    atexit_run_exitfuncs: "_run_exitfuncs()", "Call the registered functions, latest first.";
    atexit_ncallbacks: "_ncallbacks()", "Return how many functions have been registered.";
];

/// The module's state: a list of `(function, args, kwargs or None)`, with `None` where one was unregistered.
unsafe fn state(module: *mut PyObject) -> *mut *mut PyObject {
    PyModule_GetState(module).cast()
}

unsafe fn callbacks(module: *mut PyObject) -> PyResult {
    let Ok(state) = state(module).check() else { return raise!(PyExc_SystemError, "atexit is not initialized") };
    if (*state).is_null() {
        *state = PyList_New(0).check()?;
    }
    Ok(Owned::new_ref(*state))
}

/// The entries with their places, latest first. The list may change between steps.
unsafe fn registered(list: *mut PyObject) -> impl Iterator<Item = (Py_ssize_t, Owned)> {
    let entry = move |index| list_items(list).get(index as usize).filter(|&&entry| entry != Py_None());
    (0..Py_SIZE(list)).rev().filter_map(move |index| Some((index, Owned::new_ref(*entry(index)?))))
}

unsafe fn atexit_register(module: *mut PyObject, args: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let Some((&function, args)) = args.split_first() else {
        return raise!(PyExc_TypeError, "register() takes at least 1 argument (0 given)");
    };
    if PyCallable_Check(function) == 0 {
        return raise!(PyExc_TypeError, "the first argument must be callable");
    }
    PyList_Append(*callbacks(module)?, *(function, new_tuple(args), keywords).into_py()?).check()?;
    function.into_py()
}

unsafe fn atexit_unregister(module: *mut PyObject, function: *mut PyObject) -> PyResult<()> {
    let list = callbacks(module)?;
    for (index, entry) in registered(*list) {
        if same_or_equal(PyTuple_GET_ITEM(*entry, 0), function)? && index < Py_SIZE(*list) {
            PyList_SetItem(*list, index, Py_NewRef(Py_None())).check()?;
        }
    }
    Ok(())
}

unsafe fn atexit_clear(module: *mut PyObject) {
    atexit_release(module);
}

unsafe fn atexit_ncallbacks(module: *mut PyObject) -> PyResult<Py_ssize_t> {
    Ok(Py_SIZE(*callbacks(module)?))
}

/// Every failure is printed, and the last is raised too.
unsafe fn atexit_run_exitfuncs(module: *mut PyObject) -> PyResult<()> {
    let list = callbacks(module)?;
    let mut last_error = None;
    for (_, entry) in registered(*list) {
        let &[function, args, keywords] = tuple_items(*entry) else { continue };
        if PyObject_Call(function, args, if keywords == Py_None() { null_mut() } else { keywords }).owned().is_err() {
            let is_exit = PyErr_ExceptionMatches(PyExc_SystemExit) != 0;
            let error = FetchedError::take().normalized();
            if !is_exit {
                write_sys_stderr(format_args!("Error in atexit._run_exitfuncs:\n"));
                PyErr_Display(error.class.as_raw(), error.value.as_raw(), error.traceback.as_raw());
            }
            last_error = Some(error);
        }
    }
    atexit_release(module);
    last_error.map_or(Ok(()), |error| {
        error.restore();
        Err(Raised)
    })
}

unsafe extern "C" fn atexit_callfuncs(module: *mut PyObject) {
    // The caller clears the exception.
    atexit_run_exitfuncs(*Owned::new_ref(module)).ok();
}

unsafe extern "C" fn atexit_exec(module: *mut PyObject) -> c_int {
    let interp = current_interpreter();
    (*interp).pyexitfunc = Some(atexit_callfuncs);
    (*interp).pyexitmodule = module;
    0
}

unsafe extern "C" fn atexit_traverse(module: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    if let Some(&list) = state(module).as_ref() {
        Py_VISIT!(visit, arg, list);
    }
    0
}

unsafe extern "C" fn atexit_release(module: *mut PyObject) -> c_int {
    if let Ok(state) = state(module).check() {
        Py_CLEAR(state);
    }
    0
}

unsafe extern "C" fn atexit_free(module: *mut c_void) {
    let interp = current_interpreter();
    if (*interp).pyexitmodule == module.cast() {
        ((*interp).pyexitfunc, (*interp).pyexitmodule) = (None, null_mut());
    }
    atexit_release(module.cast());
}

pub unsafe extern "C" fn PyInit_atexit() -> *mut PyObject {
    PyModuleDef_Init(&raw mut ATEXIT_MODULE)
}
