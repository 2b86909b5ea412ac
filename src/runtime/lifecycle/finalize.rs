//! Shutting interpreters and the runtime down (Python/pylifecycle.c).

use super::streams::flush_std_files;
use crate::modules::{_PyFaulthandler_Fini, _PyTraceMalloc_Fini};
use crate::python::*;

const MAX_EXIT_FUNCTIONS: usize = 32;
/// The exit status when the standard streams could not be flushed.
pub const LOST_OUTPUT_STATUS: c_int = 120;

static mut EXIT_FUNCTIONS: Vec<unsafe extern "C" fn()> = Vec::new();

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_AtExit(function: unsafe extern "C" fn()) -> c_int {
    if EXIT_FUNCTIONS.len() == MAX_EXIT_FUNCTIONS {
        return -1;
    }
    EXIT_FUNCTIONS.push(function);
    0
}

unsafe fn wait_for_thread_shutdown() {
    let Some(threading) = Owned::steal_or_none(PyImport_GetModule(id!("threading"))) else { return PyErr_Clear() };
    if call_method(*threading, id!("_shutdown"), &[]).is_err() {
        PyErr_WriteUnraisable(*threading);
    }
}

unsafe fn call_py_exitfuncs(interp: *mut PyInterpreterState) {
    if let Some(run) = (*interp).pyexitfunc {
        run((*interp).pyexitmodule);
        PyErr_Clear();
    }
}

/// Leaves no thread current.
pub(super) unsafe fn delete_interpreter(interp: *mut PyInterpreterState) {
    PyInterpreterState_Clear(interp);
    // Deleting a thread state can free an object, which the debug allocator must not take for a lack of the GIL.
    if interp == _PyGILState_GetInterpreterStateUnsafe() {
        _PyGILState_Fini();
    }
    PyThreadState_Swap(null_mut());
    PyInterpreterState_Delete(interp);
}

/// Static types, interned strings and free lists stay, ready for another `Py_Initialize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_FinalizeEx() -> c_int {
    if !super::INITIALIZED {
        return 0;
    }
    wait_for_thread_shutdown();
    let thread = PyThreadState_GET();
    let interp = (*thread).interp;
    call_py_exitfuncs(interp);

    // From here on, a daemon thread that wants the GIL never gets it.
    set_finalizing_thread(thread);
    super::INITIALIZED = false;
    let mut is_flushed = flush_std_files();
    PyOS_FiniInterrupts();
    _PyGC_CollectIfEnabled();
    PyImport_Cleanup();
    is_flushed &= flush_std_files();

    _PyTraceMalloc_Fini();
    _PyImport_Fini();
    _PyFaulthandler_Fini();
    _PyGC_Fini();
    PyType_ClearCache();
    delete_interpreter(interp);
    if CONFIG.core.malloc_stats != 0 {
        _PyObject_DebugMallocStats(C_STDERR);
    }
    while let Some(function) = EXIT_FUNCTIONS.pop() {
        function();
    }
    libc::fflush(C_STDOUT);
    libc::fflush(C_STDERR);
    if is_flushed { 0 } else { -1 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_Finalize() {
    Py_FinalizeEx();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_Exit(status: c_int) -> ! {
    libc::exit(if Py_FinalizeEx() < 0 { LOST_OUTPUT_STATUS } else { status })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_EndInterpreter(thread: *mut PyThreadState) {
    let interp = (*thread).interp;
    if thread != PyThreadState_GET() {
        fatal_error("Py_EndInterpreter: thread is not current");
    }
    if !(*thread).frame.is_null() {
        fatal_error("Py_EndInterpreter: thread still has a frame");
    }
    wait_for_thread_shutdown();
    call_py_exitfuncs(interp);
    if thread != (*interp).tstate_head || !(*thread).next.is_null() {
        fatal_error("Py_EndInterpreter: not the last thread");
    }
    PyImport_Cleanup();
    delete_interpreter(interp);
}
