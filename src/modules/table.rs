//! The table of built-in modules (Modules/config.c).

use super::*;
use crate::python::*;
use crate::study::module::PyInit_ferropy;

macro_rules! inittab {
    ($($name:literal $(=> $init:ident)?),* $(,)?) => {
        terminated_table!(_inittab: $(_inittab { name: c_text!($name), initfunc: first_of!($(Some($init),)? None) }),*)
    };
}

/// Start-up makes the two that have no init function.
pub const BUILT_IN_MODULES: *mut _inittab = inittab![
    "_abc" => PyInit__abc,
    "_ast" => PyInit__ast,
    "_codecs" => PyInit__codecs,
    "_collections" => PyInit__collections,
    "_functools" => PyInit__functools,
    "_imp" => PyInit__imp,
    "_io" => PyInit__io,
    "_locale" => PyInit__locale,
    "_operator" => PyInit__operator,
    "_signal" => PyInit__signal,
    "_sre" => PyInit__sre,
    "_stat" => PyInit__stat,
    "_string" => PyInit__string,
    "_symtable" => PyInit__symtable,
    "_thread" => PyInit__thread,
    "_tracemalloc" => PyInit__tracemalloc,
    "_warnings" => _PyWarnings_Init,
    "_weakref" => PyInit__weakref,
    "atexit" => PyInit_atexit,
    "builtins",
    "errno" => PyInit_errno,
    "faulthandler" => PyInit_faulthandler,
    "ferropy" => PyInit_ferropy,
    "gc" => PyInit_gc,
    "itertools" => PyInit_itertools,
    "marshal" => PyInit_marshal,
    "math" => PyInit_math,
    "posix" => PyInit_posix,
    "pwd" => PyInit_pwd,
    "sys",
    "time" => PyInit_time,
    "xxsubtype" => PyInit_xxsubtype,
    "zipimport" => PyInit_zipimport,
];
