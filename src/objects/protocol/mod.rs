//! Operations on any object that has the right slots (Objects/abstract.c).

mod buffer;
mod instance_check;
mod iteration;
mod mapping;
mod number;
mod object;
mod sequence;

pub use buffer::*;
pub use instance_check::*;
pub use iteration::*;
pub use mapping::*;
pub use number::*;
pub use object::*;
pub use sequence::*;

use crate::python::*;

/// C code may pass one call's result straight to the next, so a NULL argument usually has an exception already.
#[cold]
pub(crate) unsafe fn null_argument<R: Failure>() -> R {
    if error_occurred() { R::FAILED } else { raise!(PyExc_SystemError, "null argument to internal routine") }
}

/// Raises "'int' object `complaint`".
#[cold]
unsafe fn unsupported<R: Failure>(object: *mut PyObject, complaint: &str) -> R {
    raise!(PyExc_TypeError, "'{:.200}' object {complaint}", type_name(object))
}

#[cold]
unsafe fn has_no_length(object: *mut PyObject) -> Py_ssize_t {
    raise!(PyExc_TypeError, "object of type '{:.200}' has no len()", type_name(object))
}
