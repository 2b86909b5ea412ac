//! Tables of integer constants for built-in modules.

use crate::python::*;

pub type NamedConstants = &'static [(&'static str, c_long)];

/// Each name with its value in libc, or with the one in parentheses: `libc_constants![F_OK R_OK TMP_MAX(238_328)]`.
macro_rules! libc_constants {
    ($($name:ident $(($value:expr))?)*) => { &[$((stringify!($name), first_of!($($value,)? libc::$name) as c_long)),*] };
}

pub unsafe fn module_add_constants(module: *mut PyObject, constants: NamedConstants) -> PyResult<()> {
    constants.iter().try_for_each(|&(name, value)| module_add(module, name, value))
}
