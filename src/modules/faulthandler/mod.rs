//! The `faulthandler` module: Python tracebacks on a crash, a signal or a timeout (Modules/faulthandler.c).

mod crashes;
mod signals;
mod watchdog;

use crate::python::*;

/// Where tracebacks go.
struct Output {
    fd: c_int,
    /// Keeps the descriptor open.
    _file: Option<Owned>,
    all_threads: bool,
    interpreter: *mut PyInterpreterState,
}

unsafe fn valid_descriptor(number: *mut PyObject) -> Option<c_int> {
    PyLong_Check(number).then(|| long_value(number))?.filter(|&fd| fd >= 0)
}

impl Output {
    /// `file` is a descriptor, an object with one, or NULL or `None` for `sys.stderr`.
    unsafe fn new(file: *mut PyObject, IntFlag(all_threads): IntFlag) -> PyResult<Self> {
        let output = |fd, _file| Ok(Output { fd, _file, all_threads, interpreter: current_interpreter() });
        let file = if file.is_null() || file == Py_None() {
            match sys_attr(id!("stderr")) {
                None => return raise!(PyExc_RuntimeError, "unable to get sys.stderr"),
                Some(stderr) if *stderr == Py_None() => return raise!(PyExc_RuntimeError, "sys.stderr is None"),
                Some(stderr) => stderr,
            }
        } else if PyLong_Check(file) {
            return match _PyLong_AsInt(file).or_raised()? {
                ..0 => raise!(PyExc_ValueError, "file is not a valid file descripter"),
                fd => output(fd, None),
            };
        } else {
            Owned::new_ref(file)
        };
        let Some(fd) = valid_descriptor(*call_method(*file, id!("fileno"), &[])?) else {
            return raise!(PyExc_RuntimeError, "file.fileno() is not a valid file descriptor");
        };
        if call_method(*file, id!("flush"), &[]).is_err() {
            PyErr_Clear();
        }
        output(fd, Some(file))
    }

    /// Safe in a signal handler. The thread that was interrupted need not hold the GIL.
    unsafe fn dump(&self) {
        static mut IS_DUMPING: bool = false;
        if (&raw mut IS_DUMPING).replace(true) {
            return;
        }
        let thread = PyGILState_GetThisThreadState();
        if self.all_threads {
            _Py_DumpTracebackThreads(self.fd, self.interpreter, thread);
        } else if !thread.is_null() {
            _Py_DumpTraceback(self.fd, thread);
        }
        (&raw mut IS_DUMPING).write_volatile(false);
    }
}

/// Safe in a signal handler.
fn write_text(fd: c_int, text: &str) {
    unsafe { _Py_write_noraise(fd, text.as_ptr().cast(), text.len()) };
}

unsafe fn dump_traceback(_: *mut PyObject, file: *mut PyObject, all_threads: IntFlag) -> PyResult<()> {
    Output::new(file, all_threads)?.dump();
    PyErr_CheckSignals().status()
}

/// Removes every handler and stops the watchdog.
pub unsafe fn _PyFaulthandler_Fini() {
    watchdog::cancel(null_mut());
    signals::remove_all();
}

static mut FAULTHANDLER_MODULE: PyModuleDef = PyModuleDef::new(
    c"faulthandler",
    c"Dump Python tracebacks on a crash, a signal or a timeout.",
    methods![
        signals::enable: "enable(file=sys.stderr, all_threads=True)", "Dump the traceback if the process crashes.";
        signals::disable: "disable()", "Undo enable(); return whether it was in force.";
        signals::is_enabled: "is_enabled()", "Return whether enable() is in force.";
        dump_traceback: "dump_traceback(file=sys.stderr, all_threads=True)", "Dump the traceback now.";
        watchdog::start: "dump_traceback_later(timeout, repeat=False, file=sys.stderr, exit=False)",
            "Dump every thread's traceback after timeout seconds.";
        watchdog::cancel: "cancel_dump_traceback_later()", "Undo dump_traceback_later().";
        signals::register: "register(signum, file=sys.stderr, all_threads=True, chain=False)",
            "Dump the traceback whenever a signal arrives.";
        signals::unregister [PARSE]: "unregister(signum, /)", "Undo register(); return whether it was in force.";
        crashes::read_null: "_read_null()", "Crash by reading address zero.";
        crashes::sigsegv: "_sigsegv(release_gil=False, /)", "Crash with SIGSEGV.";
        crashes::fatal_error_c_thread: "_fatal_error_c_thread()", "Report a fatal error from a thread unknown to Python.";
        crashes::with_signal::<{ libc::SIGABRT }>: "_sigabrt()", "Crash with SIGABRT.";
        crashes::with_signal::<{ libc::SIGFPE }>: "_sigfpe()", "Crash with SIGFPE.";
        crashes::report_fatal_error: "_fatal_error(message, release_gil=False, /)", "Report a fatal error.";
        crashes::stack_overflow: "_stack_overflow()", "Crash by overflowing the native stack.";
    ],
);

pub unsafe extern "C" fn PyInit_faulthandler() -> *mut PyObject {
    PyModule_Create(&raw mut FAULTHANDLER_MODULE)
}
