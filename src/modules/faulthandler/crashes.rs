//! Deliberate crashes, for trying the handlers out (Modules/faulthandler.c).

use crate::python::*;

unsafe fn suppress_core_dump() {
    let mut limit = std::mem::zeroed();
    if libc::getrlimit(libc::RLIMIT_CORE, &mut limit) == 0 {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, ..limit });
    }
}

unsafe fn crash(IntFlag(release_gil): IntFlag, how: impl FnOnce()) {
    suppress_core_dump();
    if release_gil { allow_threads(how) } else { how() }
}

pub(super) unsafe fn read_null(_: *mut PyObject) {
    // In Rust this read would be undefined, and might be left out.
    crash(IntFlag(false), || std::arch::asm!("mov {0}, [{0}]", inout(reg) 0_usize => _));
}

pub(super) unsafe fn with_signal<const SIGNAL: c_int>(_: *mut PyObject) {
    crash(IntFlag(false), || _ = libc::raise(SIGNAL));
}

pub(super) unsafe fn sigsegv(_: *mut PyObject, release_gil: IntFlag) {
    crash(release_gil, || _ = libc::raise(libc::SIGSEGV));
}

pub(super) unsafe fn report_fatal_error(_: *mut PyObject, message: BytesArg, release_gil: IntFlag) {
    let message = PyBytes_AS_STRING(*message);
    crash(release_gil, || Py_FatalError(message));
}

pub(super) unsafe fn fatal_error_c_thread(_: *mut PyObject) -> PyResult<()> {
    suppress_core_dump();
    match std::thread::Builder::new().spawn(|| Py_FatalError(c"in new thread".as_ptr())) {
        Ok(thread) => Ok(_ = thread.join()),
        Err(_) => raise!(PyExc_RuntimeError, "unable to start the thread"),
    }
}

pub(super) unsafe fn stack_overflow(_: *mut PyObject) -> PyResult<()> {
    const FRAME_SIZE: usize = 4096;
    const CALLS: usize = (100 << 20) / FRAME_SIZE;

    fn descend(calls: usize) {
        let mut frame = [0_u8; FRAME_SIZE];
        if calls > 0 {
            std::hint::black_box(&mut frame);
            descend(calls - 1);
        }
        std::hint::black_box(&mut frame);
    }
    crash(IntFlag(false), || descend(CALLS));
    let size = CALLS * FRAME_SIZE;
    raise!(
        PyExc_RuntimeError,
        "unable to raise a stack overflow (allocated {size} bytes on the stack, {CALLS} recursive calls)"
    )
}
