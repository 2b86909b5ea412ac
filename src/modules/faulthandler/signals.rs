//! The handlers of fatal signals, and of those that the program registers (Modules/faulthandler.c).

use super::*;

const SIGNAL_COUNT: usize = 65;

const FATAL_SIGNALS: [(c_int, &str); 5] = [
    (libc::SIGBUS, "Bus error"),
    (libc::SIGILL, "Illegal instruction"),
    (libc::SIGFPE, "Floating point exception"),
    (libc::SIGABRT, "Aborted"),
    (libc::SIGSEGV, "Segmentation fault"),
];

struct Registration {
    output: Output,
    /// Call the previous handler too.
    chain: bool,
}

/// Set while the fatal signals are handled.
static mut FATAL_OUTPUT: Option<Output> = None;
static mut REGISTRATIONS: [Option<Registration>; SIGNAL_COUNT] = [const { None }; SIGNAL_COUNT];
/// By signal, the action that ours replaced.
static mut PREVIOUS: [libc::sigaction; SIGNAL_COUNT] = unsafe { std::mem::zeroed() };

/// Gives the handlers a stack of their own, so that they can report an overflow of the usual one.
unsafe fn provide_stack() {
    const SIZE: usize = 64 << 10;
    static mut STACK: [u8; SIZE] = [0; SIZE];
    static mut IS_PROVIDED: bool = false;
    if !std::mem::replace(&mut IS_PROVIDED, true) {
        libc::sigaltstack(&libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: SIZE }, null_mut());
    }
}

/// `SA_NODEFER` lets a handler raise its own signal again.
unsafe fn install(signal: c_int, handler: unsafe extern "C" fn(c_int), flags: c_int) -> c_int {
    let mut action = std::mem::zeroed::<libc::sigaction>();
    (action.sa_sigaction, action.sa_flags) = (handler as usize, flags | libc::SA_ONSTACK);
    libc::sigaction(signal, &action, &raw mut PREVIOUS[signal as usize])
}

unsafe fn restore(signal: c_int) {
    libc::sigaction(signal, &raw const PREVIOUS[signal as usize], null_mut());
}

unsafe extern "C" fn faulthandler_fatal_error(signal: c_int) {
    let code = last_errno();
    restore(signal);
    if let (Some(output), Some((_, name))) = (&FATAL_OUTPUT, FATAL_SIGNALS.iter().find(|fatal| fatal.0 == signal)) {
        for part in ["Fatal Python error: ", name, "\n\n"] {
            write_text(output.fd, part);
        }
        output.dump();
    }
    set_last_errno(code);
    libc::raise(signal);
}

pub(super) unsafe fn enable(_: *mut PyObject, file: *mut PyObject, all_threads: IntFlag) -> PyResult<()> {
    let output = Output::new(file, all_threads)?;
    if (&raw mut FATAL_OUTPUT).replace(Some(output)).is_none() {
        provide_stack();
        for (signal, _) in FATAL_SIGNALS {
            install(signal, faulthandler_fatal_error, libc::SA_NODEFER).or_errno()?;
        }
    }
    Ok(())
}

/// Gives back the output, whose file the caller releases if it holds the GIL.
unsafe fn stop_handling_crashes() -> Option<Output> {
    FATAL_OUTPUT.take().inspect(|_| FATAL_SIGNALS.iter().for_each(|&(signal, _)| restore(signal)))
}

pub(super) unsafe fn disable(_: *mut PyObject) -> bool {
    stop_handling_crashes().is_some()
}

pub(super) unsafe fn is_enabled(_: *mut PyObject) -> bool {
    FATAL_OUTPUT.is_some()
}

fn user_flags(chain: bool) -> c_int {
    if chain { libc::SA_NODEFER } else { libc::SA_RESTART }
}

unsafe extern "C" fn faulthandler_user(signal: c_int) {
    let Some(Registration { output, chain }) = &REGISTRATIONS[signal as usize] else { return };
    let code = last_errno();
    output.dump();
    if *chain {
        restore(signal);
        set_last_errno(code);
        libc::raise(signal);
        install(signal, faulthandler_user, user_flags(true));
    }
    set_last_errno(code);
}

unsafe fn registration_of(signal: c_int) -> PyResult<*mut Option<Registration>> {
    if FATAL_SIGNALS.iter().any(|fatal| fatal.0 == signal) {
        return raise!(PyExc_RuntimeError, "signal {signal} cannot be registered, use enable() instead");
    }
    if !(1..SIGNAL_COUNT as c_int).contains(&signal) {
        return raise!(PyExc_ValueError, "signal number out of range");
    }
    Ok(&raw mut REGISTRATIONS[signal as usize])
}

pub(super) unsafe fn register(
    _: *mut PyObject,
    signal: c_int,
    file: *mut PyObject,
    all_threads: IntFlag,
    IntFlag(chain): IntFlag,
) -> PyResult<()> {
    let (registration, output) = (registration_of(signal)?, Output::new(file, all_threads)?);
    if (*registration).is_none() {
        provide_stack();
        install(signal, faulthandler_user, user_flags(chain)).or_errno()?;
    }
    registration.replace(Some(Registration { output, chain }));
    Ok(())
}

unsafe fn remove(signal: c_int) -> bool {
    REGISTRATIONS[signal as usize].take().inspect(|_| restore(signal)).is_some()
}

pub(super) unsafe fn unregister(_: *mut PyObject, signal: c_int) -> PyResult<bool> {
    registration_of(signal).map(|_| remove(signal))
}

/// The files are abandoned, not released: by now there may be no interpreter to run their finalizers.
pub(super) unsafe fn remove_all() {
    for (signal, registration) in (0..).zip(&mut REGISTRATIONS) {
        std::mem::forget(registration.take().inspect(|_| restore(signal)));
    }
    std::mem::forget(stop_handling_crashes());
}
