//! The `posix` module: Linux's system calls, which `os` re-exports (Modules/posixmodule.c).

/// Defines functions that only pass numbers to the libc function of the same name, and raise `OSError` for -1.
/// Those that are `blocking` release the GIL and are retried after a signal. The result is `None`, unless there is
/// a `-> type`.
macro_rules! system_calls {
    ($mode:ident: $($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)+) => {$(
        unsafe fn $name(_: *mut PyObject, $($argument: $ty),*) -> PyResult<system_calls!(@type $($result)?)> {
            system_calls!(@$mode libc::$name($($argument.number() as _),*)).map(system_calls!(@keep $($result)?))
        }
    )+};
    (@immediate $call:expr) => { $call.or_errno() };
    (@blocking $call:expr) => { blocking_syscall(|| $call) };
    (@type) => { () };
    (@type $result:ty) => { $result };
    (@keep) => { drop };
    (@keep $result:ty) => { <$result>::from };
}

mod arguments;
mod constants;
mod descriptors;
mod directories;
mod files;
mod identity;
mod process;
mod scheduling;
mod status;
mod system;

pub use arguments::{Gid, PyOS_FSPath, Uid};

use crate::python::*;
use arguments::*;

static mut POSIX_MODULE: PyModuleDef =
    PyModuleDef::new(c"posix", c"The system calls behind the os module.", null_mut());

pub unsafe extern "C" fn PyInit_posix() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut POSIX_MODULE).owned()?;
        for functions in [
            status::FUNCTIONS,
            files::FUNCTIONS,
            directories::FUNCTIONS,
            descriptors::FUNCTIONS,
            process::FUNCTIONS,
            identity::FUNCTIONS,
            scheduling::FUNCTIONS,
            system::FUNCTIONS,
        ] {
            PyModule_AddFunctions(*module, functions).check()?;
        }
        for add_to in [
            constants::add_to,
            status::add_to,
            directories::add_to,
            descriptors::add_to,
            process::add_to,
            scheduling::add_to,
            system::add_to,
        ] {
            add_to(*module)?;
        }
        module_add(*module, "error", PyExc_OSError)?;
        Ok(module)
    })
}
