//! Interpreter states, and the extension modules that each one has loaded (Python/pystate.c).

use super::{clear_all, lock_lists};
use crate::python::*;

static mut HEAD: *mut PyInterpreterState = null_mut();
static mut MAIN: *mut PyInterpreterState = null_mut();
static mut NEXT_ID: i64 = 0;

pub unsafe fn interpreters() -> impl Iterator<Item = *mut PyInterpreterState> {
    std::iter::successors(HEAD.check().ok(), |&interp| (*interp).next.check().ok())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_New() -> *mut PyInterpreterState {
    let interp = libc::calloc(1, size_of::<PyInterpreterState>()).cast::<PyInterpreterState>();
    if interp.is_null() {
        return interp;
    }
    (*interp).id_refcount = -1;
    (*interp).check_interval = 100;
    (*interp).dlopenflags = libc::RTLD_NOW;
    (*interp).eval_frame = Some(_PyEval_EvalFrameDefault);

    let _lists = lock_lists();
    if MAIN.is_null() {
        (MAIN, NEXT_ID) = (interp, 0);
    }
    (*interp).id = NEXT_ID;
    NEXT_ID += 1;
    (*interp).next = std::mem::replace(&mut HEAD, interp);
    interp
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_Clear(interp: *mut PyInterpreterState) {
    threads_of(interp).for_each(|thread| PyThreadState_Clear(thread));
    clear_all!(interp: config.argv, config.executable, config.prefix, config.base_prefix, config.exec_prefix);
    clear_all!(interp: config.base_exec_prefix, config.warnoptions, config.xoptions, config.module_search_path);
    clear_all!(interp: codec_search_path, codec_search_cache, codec_error_registry, modules, modules_by_index);
    clear_all!(interp: sysdict, builtins, builtins_copy, importlib, import_func);
    clear_all!(interp: before_forkers, after_forkers_parent, after_forkers_child);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_Delete(interp: *mut PyInterpreterState) {
    threads_of(interp).for_each(|thread| PyThreadState_Delete(thread));
    let _lists = lock_lists();
    match interpreters().find(|&other| (*other).next == interp) {
        Some(previous) => (*previous).next = (*interp).next,
        None if HEAD == interp => HEAD = (*interp).next,
        None => Py_FatalError(c"PyInterpreterState_Delete: invalid interp".as_ptr()),
    }
    if MAIN == interp {
        MAIN = null_mut();
    }
    libc::free(interp.cast());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_GetID(interp: *mut PyInterpreterState) -> i64 {
    if interp.is_null() { raise!(PyExc_RuntimeError, "no interpreter provided") } else { (*interp).id }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_Head() -> *mut PyInterpreterState {
    HEAD
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_Main() -> *mut PyInterpreterState {
    MAIN
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_Next(interp: *mut PyInterpreterState) -> *mut PyInterpreterState {
    (*interp).next
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInterpreterState_ThreadHead(interp: *mut PyInterpreterState) -> *mut PyThreadState {
    (*interp).tstate_head
}

/// Borrowed; NULL, with no exception, if this interpreter has no module made from `def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyState_FindModule(def: *mut PyModuleDef) -> *mut PyObject {
    let (modules, index) = ((*current_interpreter()).modules_by_index, (*def).m_base.m_index);
    if !(*def).m_slots.is_null() || index == 0 || modules.is_null() {
        return null_mut();
    }
    list_items(modules).get(index as usize).copied().filter(|&module| module != Py_None()).unwrap_or(null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyState_AddModule(module: *mut PyObject, def: *mut PyModuleDef) -> c_int {
    c_result(|| {
        if !(*def.check()?).m_slots.is_null() {
            return raise!(PyExc_SystemError, "PyState_AddModule called on module with slots");
        }
        let modules = &raw mut (*current_interpreter()).modules_by_index;
        if (*modules).is_null() {
            *modules = PyList_New(0).check()?;
        }
        while Py_SIZE(*modules) <= (*def).m_base.m_index {
            PyList_Append(*modules, Py_None()).check()?;
        }
        PyList_SetItem(*modules, (*def).m_base.m_index, Py_NewRef(module)).status()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyState_AddModule(module: *mut PyObject, def: *mut PyModuleDef) -> c_int {
    if def.is_null() {
        Py_FatalError(c"PyState_AddModule: Module Definition is NULL".as_ptr());
    }
    if PyState_FindModule(def) == module {
        Py_FatalError(c"PyState_AddModule: Module already added!".as_ptr());
    }
    _PyState_AddModule(module, def)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyState_RemoveModule(def: *mut PyModuleDef) -> c_int {
    let (modules, index) = ((*current_interpreter()).modules_by_index, (*def).m_base.m_index);
    if !(*def).m_slots.is_null() {
        return raise!(PyExc_SystemError, "PyState_RemoveModule called on module with slots");
    }
    if index == 0 || modules.is_null() {
        Py_FatalError(c"PyState_RemoveModule: Module index invalid.".as_ptr());
    }
    PyList_SetItem(modules, index, Py_NewRef(Py_None()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyState_ClearModules() {
    let modules = (*current_interpreter()).modules_by_index;
    if modules.is_null() {
        return;
    }
    for index in (0..).take_while(|&index| index < Py_SIZE(modules)) {
        let module = PyList_GET_ITEM(modules, index);
        if PyModule_Check(module)
            && let Ok(def) = PyModule_GetDef(module).check()
        {
            Py_CLEAR(&raw mut (*def).m_base.m_copy);
        }
    }
    // The list stays, since a finalizer may yet call `PyState_FindModule`.
    if PyList_SetSlice(modules, 0, Py_SIZE(modules), null_mut()) < 0 {
        PyErr_WriteUnraisable(modules);
    }
}
