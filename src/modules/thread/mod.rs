//! The `_thread` module: starting threads (Modules/_threadmodule.c).

mod local;
mod lock;

use crate::python::*;

/// What a new thread is to run.
struct Bootstate {
    thread: *mut PyThreadState,
    function: Owned,
    args: Owned,
    keywords: Option<Owned>,
}

unsafe fn report_unhandled(function: *mut PyObject) {
    let error = FetchedError::take();
    write_sys_stderr(format_args!("Unhandled exception in thread started by "));
    if let Some(stderr) = sys_attr(id!("stderr")) {
        PyFile_WriteObject(function, *stderr, 0);
        PyErr_Clear();
    }
    write_sys_stderr(format_args!("\n"));
    error.restore();
    PyErr_PrintEx(0);
}

unsafe extern "C" fn t_bootstrap(boot: *mut c_void) {
    let boot = Box::from_raw(boot.cast::<Bootstate>());
    let thread = boot.thread;
    (*thread).thread_id = PyThread_get_thread_ident();
    _PyThreadState_Init(thread);
    PyEval_AcquireThread(thread);
    (*(*thread).interp).num_threads += 1;
    if PyObject_Call(*boot.function, *boot.args, boot.keywords.as_raw()).owned().is_err()
        && swallow(PyExc_SystemExit).is_err()
    {
        report_unhandled(*boot.function);
    }
    drop(boot);
    (*(*thread).interp).num_threads -= 1;
    PyThreadState_Clear(thread);
    PyThreadState_DeleteCurrent();
}

unsafe fn start_new_thread(
    _: *mut PyObject,
    function: *mut PyObject,
    args: *mut PyObject,
    keywords: Option<*mut PyObject>,
) -> PyResult<c_ulong> {
    if PyCallable_Check(function) == 0 {
        return raise!(PyExc_TypeError, "first arg must be callable");
    } else if !PyTuple_Check(args) {
        return raise!(PyExc_TypeError, "2nd arg must be a tuple");
    } else if keywords.is_some_and(|keywords| !PyDict_Check(keywords)) {
        return raise!(PyExc_TypeError, "optional 3rd arg must be a dictionary");
    }
    let Ok(thread) = _PyThreadState_Prealloc(current_interpreter()).check() else { return no_memory() };
    let (function, args) = (Owned::new_ref(function), Owned::new_ref(args));
    let keywords = keywords.map(|keywords| Owned::new_ref(keywords));
    let boot = Box::into_raw(Box::new(Bootstate { thread, function, args, keywords }));
    PyEval_InitThreads();
    let ident = PyThread_start_new_thread(t_bootstrap, boot.cast());
    if ident == PYTHREAD_INVALID_THREAD_ID {
        drop(Box::from_raw(boot));
        PyThreadState_Clear(thread);
        PyThreadState_Delete(thread);
        return raise!(PyExc_RuntimeError, "can't start new thread");
    }
    Ok(ident)
}

unsafe fn exit_thread(_: *mut PyObject) -> PyResult {
    PyErr_SetNone(PyExc_SystemExit);
    Err(Raised)
}

unsafe fn interrupt_main(_: *mut PyObject) {
    PyErr_SetInterrupt();
}

unsafe fn thread_get_ident(_: *mut PyObject) -> c_ulong {
    PyThread_get_thread_ident()
}

unsafe fn thread__count(_: *mut PyObject) -> c_long {
    (*current_interpreter()).num_threads
}

unsafe fn thread_stack_size(_: *mut PyObject, size: Py_ssize_t) -> PyResult<usize> {
    let previous = PyThread_get_stacksize();
    if size < 0 {
        raise!(PyExc_ValueError, "size must be 0 or a positive value")
    } else if PyThread_set_stacksize(size as usize) < 0 {
        raise!(PyExc_ValueError, "size not valid: {size} bytes")
    } else {
        Ok(previous)
    }
}

const THREAD_METHODS: *mut PyMethodDef = methods![
    start_new_thread: "start_new_thread(function, args[, kwargs], /)", "Call function in a new thread; return its id.";
    start_new_thread: "start_new(function, args[, kwargs], /)", "An old name for start_new_thread.";
    lock::allocate_lock: "allocate_lock()", "Return a new lock.";
    lock::allocate_lock: "allocate()", "An old name for allocate_lock.";
    exit_thread: "exit_thread()", "An old name for exit.";
    exit_thread: "exit()", "Raise SystemExit, which ends the thread quietly.";
    interrupt_main: "interrupt_main()", "Act as if Ctrl-C was pressed.";
    thread_get_ident: "get_ident()", "Return the current thread's id.";
    thread__count: "_count()", "Return how many threads started here are still running.";
    thread_stack_size: "stack_size(size=0, /)", "Set the stack size of new threads; return the old one.";
    lock::set_sentinel: "_set_sentinel()", "Return a lock that is released when this thread's state is deleted.";
];

static mut THREAD_MODULE: PyModuleDef =
    PyModuleDef::new(c"_thread", c"The threads and locks under the threading module.", THREAD_METHODS);

pub unsafe extern "C" fn PyInit__thread() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut THREAD_MODULE).owned()?;
        PyType_Ready(&raw mut lock::LOCK_TYPE).check()?;
        PyType_Ready(&raw mut local::LOCAL_DUMMY_TYPE).check()?;
        module_add(*module, "TIMEOUT_MAX", _PyTime_AsSecondsDouble(_PyTime_t::MAX).floor())?;
        module_add(*module, "LockType", &raw mut lock::LOCK_TYPE)?;
        module_add_type(*module, &raw mut lock::RLOCK_TYPE)?;
        module_add_type(*module, &raw mut local::LOCAL_TYPE)?;
        module_add(*module, "error", PyExc_RuntimeError)?;
        PyThread_init_thread();
        Ok(module)
    })
}
