//! Interpreter and thread state (Include/pystate.h, pythread.h).

use super::layout;
use crate::python::*;

pub type Py_tracefunc = unsafe extern "C" fn(*mut PyObject, *mut PyFrameObject, c_int, *mut PyObject) -> c_int;
pub type _PyFrameEvalFunction = unsafe extern "C" fn(*mut PyFrameObject, c_int) -> *mut PyObject;
pub type PyThread_type_lock = *mut c_void;
pub const MAX_CO_EXTRA_USERS: usize = 255;

pub const PyTrace_CALL: c_int = 0;
pub const PyTrace_EXCEPTION: c_int = 1;
pub const PyTrace_LINE: c_int = 2;
pub const PyTrace_RETURN: c_int = 3;
pub const PyTrace_C_CALL: c_int = 4;
pub const PyTrace_C_EXCEPTION: c_int = 5;
pub const PyTrace_C_RETURN: c_int = 6;
pub const PyTrace_OPCODE: c_int = 7;

pub type PyGILState_STATE = c_int;
pub const PyGILState_LOCKED: PyGILState_STATE = 0;
pub const PyGILState_UNLOCKED: PyGILState_STATE = 1;

pub type PyLockStatus = c_int;
pub const PY_LOCK_FAILURE: PyLockStatus = 0;
pub const PY_LOCK_ACQUIRED: PyLockStatus = 1;
pub const PY_LOCK_INTR: PyLockStatus = 2;
pub const WAIT_LOCK: c_int = 1;
pub const NOWAIT_LOCK: c_int = 0;
/// In microseconds.
pub const PY_TIMEOUT_MAX: c_longlong = c_longlong::MAX / 1000;
pub const PYTHREAD_INVALID_THREAD_ID: c_ulong = c_ulong::MAX;

c_structs! {
    /// The exception being handled. Each running generator pushes one of these.
    struct _PyErr_StackItem {
        exc_type: *mut PyObject,
        exc_value: *mut PyObject,
        exc_traceback: *mut PyObject,
        previous_item: *mut _PyErr_StackItem,
    }

    struct PyThreadState {
        prev: *mut PyThreadState,
        next: *mut PyThreadState,
        interp: *mut PyInterpreterState,
        frame: *mut PyFrameObject,
        recursion_depth: c_int,
        overflowed: c_char,
        recursion_critical: c_char,
        stackcheck_counter: c_int,
        tracing: c_int,
        use_tracing: c_int,
        c_profilefunc: Option<Py_tracefunc>,
        c_tracefunc: Option<Py_tracefunc>,
        c_profileobj: *mut PyObject,
        c_traceobj: *mut PyObject,
        curexc_type: *mut PyObject,
        curexc_value: *mut PyObject,
        curexc_traceback: *mut PyObject,
        exc_state: _PyErr_StackItem,
        exc_info: *mut _PyErr_StackItem,
        dict: *mut PyObject,
        gilstate_counter: c_int,
        async_exc: *mut PyObject,
        thread_id: c_ulong,
        trash_delete_nesting: c_int,
        trash_delete_later: *mut PyObject,
        on_delete: Option<freefunc>,
        on_delete_data: *mut c_void,
        coroutine_origin_tracking_depth: c_int,
        coroutine_wrapper: *mut PyObject,
        in_coroutine_wrapper: c_int,
        async_gen_firstiter: *mut PyObject,
        async_gen_finalizer: *mut PyObject,
        context: *mut PyObject,
        context_ver: u64,
        id: u64,
    }

    struct PyInterpreterState {
        next: *mut PyInterpreterState,
        tstate_head: *mut PyThreadState,
        id: i64,
        id_refcount: i64,
        id_mutex: PyThread_type_lock,
        modules: *mut PyObject,
        modules_by_index: *mut PyObject,
        sysdict: *mut PyObject,
        builtins: *mut PyObject,
        importlib: *mut PyObject,
        check_interval: c_int,
        num_threads: c_long,
        pythread_stacksize: usize,
        codec_search_path: *mut PyObject,
        codec_search_cache: *mut PyObject,
        codec_error_registry: *mut PyObject,
        codecs_initialized: c_int,
        fscodec_initialized: c_int,
        core_config: _PyCoreConfig,
        config: _PyMainInterpreterConfig,
        dlopenflags: c_int,
        builtins_copy: *mut PyObject,
        import_func: *mut PyObject,
        eval_frame: Option<_PyFrameEvalFunction>,
        co_extra_user_count: Py_ssize_t,
        co_extra_freefuncs: [Option<freefunc>; MAX_CO_EXTRA_USERS],
        before_forkers: *mut PyObject,
        after_forkers_parent: *mut PyObject,
        after_forkers_child: *mut PyObject,
        pyexitfunc: Option<destructor>,
        pyexitmodule: *mut PyObject,
        tstate_next_unique_id: u64,
    }

    struct _PyCoreConfig {
        install_signal_handlers: c_int,
        ignore_environment: c_int,
        use_hash_seed: c_int,
        hash_seed: c_ulong,
        allocator: *const c_char,
        dev_mode: c_int,
        faulthandler: c_int,
        tracemalloc: c_int,
        import_time: c_int,
        show_ref_count: c_int,
        show_alloc_count: c_int,
        dump_refs: c_int,
        malloc_stats: c_int,
        coerce_c_locale: c_int,
        coerce_c_locale_warn: c_int,
        utf8_mode: c_int,
        program_name: *mut Py_UNICODE,
        argc: c_int,
        argv: *mut *mut Py_UNICODE,
        program: *mut Py_UNICODE,
        nxoption: c_int,
        xoptions: *mut *mut Py_UNICODE,
        nwarnoption: c_int,
        warnoptions: *mut *mut Py_UNICODE,
        module_search_path_env: *mut Py_UNICODE,
        home: *mut Py_UNICODE,
        nmodule_search_path: c_int,
        module_search_paths: *mut *mut Py_UNICODE,
        executable: *mut Py_UNICODE,
        prefix: *mut Py_UNICODE,
        base_prefix: *mut Py_UNICODE,
        exec_prefix: *mut Py_UNICODE,
        base_exec_prefix: *mut Py_UNICODE,
        _disable_importlib: c_int,
    }

    struct _PyMainInterpreterConfig {
        install_signal_handlers: c_int,
        argv: *mut PyObject,
        executable: *mut PyObject,
        prefix: *mut PyObject,
        base_prefix: *mut PyObject,
        exec_prefix: *mut PyObject,
        base_exec_prefix: *mut PyObject,
        warnoptions: *mut PyObject,
        xoptions: *mut PyObject,
        module_search_path: *mut PyObject,
    }

    struct Py_tss_t {
        _is_initialized: c_int,
        _key: libc::pthread_key_t,
    }
}

/// The state of the thread that holds the GIL.
pub static mut CURRENT_THREAD_STATE: *mut PyThreadState = null_mut();

#[inline(always)]
pub unsafe fn PyThreadState_GET() -> *mut PyThreadState {
    CURRENT_THREAD_STATE
}

#[inline(always)]
pub unsafe fn current_interpreter() -> *mut PyInterpreterState {
    (*PyThreadState_GET()).interp
}
