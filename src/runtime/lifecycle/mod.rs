//! Starting the runtime and its interpreters (Python/pylifecycle.c).

mod config;
mod fatal;
mod finalize;
mod locale;
mod random;
mod streams;
mod version;

pub use config::*;
pub use fatal::*;
pub use finalize::*;
pub use locale::*;
pub use random::*;
pub use streams::*;
pub use version::*;

use crate::python::*;

static mut INITIALIZED: bool = false;

/// Why the runtime could not start, in words for the user.
pub struct StartupError(pub String);

pub type StartupResult<T = ()> = Result<T, StartupError>;

impl StartupError {
    pub(crate) unsafe fn exit(self) -> ! {
        write_c_stderr(format_args!("Fatal Python error: {}\n", self.0));
        if !PyThreadState_GET().is_null() && error_occurred() {
            display_current_exception();
        }
        libc::exit(1)
    }
}

fn step<T>(failure: &str, result: PyResult<T>) -> StartupResult<T> {
    result.map_err(|_| StartupError(failure.into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_IsInitialized() -> c_int {
    INITIALIZED.into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_Initialize() {
    Py_InitializeEx(1);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_InitializeEx(install_signal_handlers: c_int) {
    if !INITIALIZED {
        CONFIG.core.install_signal_handlers = install_signal_handlers;
        initialize_runtime(LocalePolicy::Keep).unwrap_or_else(|error| error.exit());
    }
}

/// Starts the runtime from [`CONFIG`], the `Py_*Flag` globals and the environment.
pub unsafe fn initialize_runtime(policy: LocalePolicy) -> StartupResult {
    read_environment()?;
    configure_locale(policy)?;
    if cfg!(feature = "debug-refs") && CONFIG.core.allocator.is_null() {
        CONFIG.core.allocator = c"debug".as_ptr();
    }
    if CONFIG.core.allocator.is_null() {
        keep_rust_blocks();
    } else if _PyMem_SetupAllocators(CONFIG.core.allocator) < 0 {
        return Err(StartupError("Unknown PYTHONMALLOC allocator".into()));
    }
    _Py_HashRandomization_Init()?;
    compute_paths()?;
    publish_config();

    set_finalizing_thread(null_mut());
    let thread = new_main_thread().ok_or(StartupError("can't make main interpreter".into()))?;
    _PyGILState_Init((*thread).interp, thread);
    PyThreadState_Swap(thread);
    PyEval_InitThreads();
    _Py_ReadyTypes();
    _PyLong_Init();
    _PyFloat_Init();
    _PyTime_Init();
    if _PyContext_Init() == 0 {
        return Err(StartupError("can't init context".into()));
    }

    start_interpreter((*thread).interp, true)?;
    warn_about_legacy_locale();
    Ok(())
}

/// A new interpreter and its first thread.
unsafe fn new_main_thread() -> Option<*mut PyThreadState> {
    let interp = PyInterpreterState_New().check().ok()?;
    (*interp).core_config = CONFIG.core;
    (*interp).config.install_signal_handlers = CONFIG.core.install_signal_handlers;
    PyThreadState_New(interp).check().inspect_err(|_| PyInterpreterState_Delete(interp)).ok()
}

unsafe fn start_interpreter(interp: *mut PyInterpreterState, is_main: bool) -> StartupResult {
    step("can't initialize the sys and builtins modules", create_core_modules(interp))?;
    step("can't initialize importlib", initimport(interp))?;
    if is_main {
        step("can't enable faulthandler", start_faulthandler())?;
    }
    step("Unable to get the locale encoding", initfsencoding(interp))?;
    if is_main {
        step("can't install the signal handlers", initsigs())?;
        step("can't start tracemalloc", start_tracemalloc())?;
    }
    step("can't create __main__ module", add_main_module(interp))?;
    step("can't initialize sys standard streams", init_sys_streams(interp))?;
    if is_main {
        apply_warning_flags();
    }
    INITIALIZED = true;
    if Py_NoSiteFlag == 0 {
        step("Failed to import the site module", initsite(interp))?;
    }
    Ok(())
}

unsafe fn create_core_modules(interp: *mut PyInterpreterState) -> PyResult<()> {
    (*interp).modules = PyDict_New().check()?;
    let sys = crate::modules::sys::create_module()?;
    (*interp).sysdict = Py_NewRef(PyModule_GetDict(*sys));
    module_add(*sys, "modules", (*interp).modules)?;
    _PyImport_FixupBuiltin(*sys, c"sys".as_ptr(), (*interp).modules).check()?;

    let builtins = _PyBuiltin_Init().owned()?;
    _PyImport_FixupBuiltin(*builtins, c"builtins".as_ptr(), (*interp).modules).check()?;
    (*interp).builtins = Py_NewRef(PyModule_GetDict(*builtins));
    _PyExc_Init(*builtins);
    (*interp).builtins_copy = PyDict_Copy((*interp).builtins).check()?;
    (*interp).import_func = builtin_named(id!("__import__"))?.into_raw();

    // Until `io` is up, errors go straight to the file descriptor.
    let printer = PyFile_NewStdPrinter(libc::STDERR_FILENO).owned()?;
    module_add(*sys, "stderr", &printer)?;
    module_add(*sys, "__stderr__", printer)?;
    crate::modules::sys::add_settings(*sys)
}

unsafe fn start_faulthandler() -> PyResult<()> {
    if CONFIG.core.faulthandler != 0 {
        call_method(*import_module(c"faulthandler")?, id!("enable"), &[])?;
    }
    Ok(())
}

unsafe fn start_tracemalloc() -> PyResult<()> {
    if CONFIG.core.tracemalloc != 0 {
        call_method(*import_module(c"_tracemalloc")?, id!("start"), &[*CONFIG.core.tracemalloc.into_py()?])?;
    }
    Ok(())
}

/// Signals that would kill the process where Python raises an exception.
const IGNORED_SIGNALS: [c_int; 2] = [libc::SIGPIPE, libc::SIGXFSZ];

unsafe fn initsigs() -> PyResult<()> {
    if CONFIG.core.install_signal_handlers != 0 {
        for signal in IGNORED_SIGNALS {
            PyOS_setsig(signal, libc::SIG_IGN);
        }
        PyOS_InitInterrupts();
    }
    no_error()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_RestoreSignals() {
    for signal in IGNORED_SIGNALS {
        PyOS_setsig(signal, libc::SIG_DFL);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_getsig(signal: c_int) -> libc::sighandler_t {
    let mut current: libc::sigaction = std::mem::zeroed();
    if libc::sigaction(signal, null(), &mut current) == 0 { current.sa_sigaction } else { libc::SIG_ERR }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_setsig(signal: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    let mut previous: libc::sigaction = std::mem::zeroed();
    let action = libc::sigaction { sa_sigaction: handler, ..previous };
    if libc::sigaction(signal, &action, &mut previous) == 0 { previous.sa_sigaction } else { libc::SIG_ERR }
}

unsafe fn add_main_module(interp: *mut PyInterpreterState) -> PyResult<()> {
    let main = PyImport_AddModuleObject(id!("__main__")).check()?;
    module_add(main, "__annotations__", PyDict_New().owned())?;
    module_add(main, "__builtins__", import_module(c"builtins"))?;
    if has_standard_library() {
        module_add(main, "__loader__", getattr((*interp).importlib, id!("BuiltinImporter")))?;
    }
    Ok(())
}

unsafe fn apply_warning_flags() {
    let Some(options) = sys_attr(id!("warnoptions")).filter(|options| Py_SIZE(**options) > 0) else { return };
    let applied =
        if has_standard_library() { import_module(c"warnings").map(drop) } else { apply_warning_options(*options) };
    if applied.is_err() {
        write_c_stderr(format_args!("'import warnings' failed; traceback:\n"));
        PyErr_Print();
    }
}

unsafe fn initsite(interp: *mut PyInterpreterState) -> PyResult<()> {
    if has_standard_library() {
        return import_module(c"site").map(drop);
    }
    // These two are the part of `site` that plain programs rely on.
    for name in ["exit", "quit"] {
        dict_put((*interp).builtins, name, sys_attr(id!("exit")))?;
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_NewInterpreter() -> *mut PyThreadState {
    if !INITIALIZED {
        fatal_error("Py_NewInterpreter: Py_Initialize must be called first");
    }
    let Some(thread) = new_main_thread() else { return null_mut() };
    let previous = PyThreadState_Swap(thread);
    if start_interpreter((*thread).interp, false).is_ok() {
        return thread;
    }
    PyErr_PrintEx(0);
    finalize::delete_interpreter((*thread).interp);
    PyThreadState_Swap(previous);
    null_mut()
}
