//! The recursion limit (Python/ceval.c), and a guard on the native stack that CPython lacks.

use std::cell::Cell;

use crate::python::*;

#[unsafe(no_mangle)]
pub static mut _Py_CheckRecursionLimit: c_int = 1000;

/// How far past the limit the handler of a `RecursionError` may go.
const RECOVERY_HEADROOM: c_int = 50;

/// The addresses near the end of the running thread's stack. Any other stack that an extension runs us on lies
/// outside this range, so it is never mistaken for a full one.
#[derive(Clone, Copy)]
struct RedZone {
    start: usize,
    length: usize,
}

static mut RED_ZONE: RedZone = RedZone { start: 0, length: 0 };

thread_local! {
    static THREAD_RED_ZONE: Cell<Option<RedZone>> = const { Cell::new(None) };
}

/// Called whenever a thread takes the GIL.
pub(crate) unsafe fn guard_this_thread_stack() {
    RED_ZONE = THREAD_RED_ZONE.get().unwrap_or_else(|| find_red_zone());
    THREAD_RED_ZONE.set(Some(RED_ZONE));
}

unsafe fn find_red_zone() -> RedZone {
    let (mut start, mut size) = (null_mut(), 0);
    if libc::gettid() == libc::getpid() {
        // For the first thread glibc would parse /proc/self/maps. The program's path lies at the top of its stack.
        let mut limit = std::mem::zeroed();
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        size = limit.rlim_cur.min(1 << 30) as usize;
        start = (libc::getauxval(libc::AT_EXECFN) as usize).saturating_sub(size) as *mut c_void;
    } else {
        let mut attributes = std::mem::zeroed();
        if libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0 {
            libc::pthread_attr_getstack(&attributes, &mut start, &mut size);
            libc::pthread_attr_destroy(&mut attributes);
        }
    }
    RedZone { start: start as usize, length: (size / 4).min(256 << 10) }
}

#[inline(always)]
unsafe fn height_above_stack_end() -> usize {
    let stack_pointer: usize;
    std::arch::asm!("mov {}, rsp", out(reg) stack_pointer, options(nomem, nostack, preserves_flags));
    stack_pointer.wrapping_sub(RED_ZONE.start)
}

#[inline(always)]
pub unsafe fn native_stack_is_low() -> bool {
    height_above_stack_end() < RED_ZONE.length
}

/// The bytes that can be used before the stack is low, up to the size of a usual stack.
pub unsafe fn native_stack_room() -> usize {
    height_above_stack_end().saturating_sub(RED_ZONE.length).min(8 << 20)
}

/// For native recursion that CPython does not count against the limit.
#[inline(always)]
pub unsafe fn check_native_stack(place: &CStr) -> PyResult<()> {
    if native_stack_is_low() { Err(too_deep(place.as_ptr())) } else { Ok(()) }
}

#[cold]
unsafe fn too_deep(place: *const c_char) -> Raised {
    // Raising calls the exception's class, which must not be refused in turn.
    let zone = std::mem::replace(&mut RED_ZONE.length, 0);
    let raised = raise!(PyExc_RecursionError, "maximum recursion depth exceeded{}", CText(place));
    RED_ZONE.length = zone;
    raised
}

#[inline(always)]
pub unsafe fn Py_EnterRecursiveCall(place: *const c_char) -> c_int {
    let thread = PyThreadState_GET();
    (*thread).recursion_depth += 1;
    if (*thread).recursion_depth > _Py_CheckRecursionLimit || native_stack_is_low() {
        _Py_CheckRecursiveCall(place)
    } else {
        0
    }
}

#[inline(always)]
pub unsafe fn Py_LeaveRecursiveCall() {
    let thread = PyThreadState_GET();
    (*thread).recursion_depth -= 1;
    if (*thread).overflowed != 0 {
        std::hint::cold_path();
        (*thread).overflowed = ((*thread).recursion_depth >= recursion_low_water_mark(_Py_CheckRecursionLimit)).into();
    }
}

/// The depth below which a thread has recovered from a `RecursionError`.
#[inline(always)]
pub fn recursion_low_water_mark(limit: c_int) -> c_int {
    if limit > 200 { limit - RECOVERY_HEADROOM } else { 3 * (limit >> 2) }
}

#[cold]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_CheckRecursiveCall(place: *const c_char) -> c_int {
    let thread = PyThreadState_GET();
    let excess = (*thread).recursion_depth - _Py_CheckRecursionLimit;
    let allowed = if (*thread).overflowed != 0 { RECOVERY_HEADROOM } else { 0 };
    if !native_stack_is_low() && ((*thread).recursion_critical != 0 || excess <= allowed) {
        return 0;
    }
    // Raising again would let handlers that recurse retry for a time exponential in the depth.
    if (*thread).overflowed != 0 && excess > RECOVERY_HEADROOM {
        fatal_error("Cannot recover from stack overflow.");
    }
    (*thread).recursion_depth -= 1;
    (*thread).overflowed = 1;
    let critical = std::mem::replace(&mut (*thread).recursion_critical, 1);
    too_deep(place);
    (*thread).recursion_critical = critical;
    -1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_GetRecursionLimit() -> c_int {
    _Py_CheckRecursionLimit
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_SetRecursionLimit(limit: c_int) {
    _Py_CheckRecursionLimit = limit;
}
