//! Comparing C strings without regard to case (Python/pystrcmp.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_mystricmp(left: *const c_char, right: *const c_char) -> c_int {
    libc::strcasecmp(left, right)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_mystrnicmp(left: *const c_char, right: *const c_char, limit: Py_ssize_t) -> c_int {
    libc::strncasecmp(left, right, limit as usize)
}
