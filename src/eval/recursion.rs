//! The recursion limit (Python/ceval.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub static mut _Py_CheckRecursionLimit: c_int = 1000;

/// How far past the limit the handler of a `RecursionError` may go.
const RECOVERY_HEADROOM: c_int = 50;

#[inline(always)]
pub unsafe fn Py_EnterRecursiveCall(place: *const c_char) -> c_int {
    let thread = PyThreadState_GET();
    (*thread).recursion_depth += 1;
    if (*thread).recursion_depth > _Py_CheckRecursionLimit || native_stack_may_be_low() {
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
    raise_too_deep(place);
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
