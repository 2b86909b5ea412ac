//! The built-in exceptions (Objects/exceptions.c). Each file defines a *kind*: a layout and the slots that go with
//! it. `hierarchy` makes the classes from the kinds.

/// A kind whose instances are `$ty`, and own `$field`s besides those of every exception.
macro_rules! exception_kind {
    ($ty:ty $(: $($field:ident),+)?) => {{
        const CLEAR: Option<inquiry> = clear_fields!($ty: $($($field,)+)? dict, args, traceback, cause, context);
        PyTypeObject {
            tp_dealloc: destructor!(|exception: *mut PyObject| dealloc_nested(exception, || {
                CLEAR.unwrap_unchecked()(exception);
            })),
            tp_flags: type_flags!(HAVE_GC | BASETYPE | BASE_EXC_SUBCLASS),
            tp_traverse: traverse_fields!($ty: $($($field,)+)? dict, args, traceback, cause, context),
            tp_clear: CLEAR,
            tp_dictoffset: field_offset!(PyBaseExceptionObject, dict),
            tp_init: Some(BaseException_init),
            ..PyTypeObject::new::<$ty>(c"")
        }
    }};
}

/// A `tp_init` that stores the arguments as every exception does, and then runs `$body`.
macro_rules! exception_init {
    (|$exception:ident: $ty:ty, $args:ident| $body:expr) => {
        objobjargproc!(|object: *mut PyObject, $args: *mut PyObject, keywords| -> PyResult<()> {
            BaseException_init(object, $args, keywords).check()?;
            let $exception = object.cast::<$ty>();
            $body
        })
    };
}

mod base;
mod hierarchy;
mod os_error;
mod simple;
mod syntax_error;
mod unicode_error;

pub use base::*;
pub use hierarchy::*;
pub use unicode_error::*;

use crate::python::*;

/// Stores a new reference, or NULL.
unsafe fn set_field(field: *mut *mut PyObject, value: *mut PyObject) {
    Py_XSETREF(field, Py_XNewRef(value));
}

/// The value of a field that reads as `None` while it is NULL.
fn or_none(field: *mut PyObject) -> *mut PyObject {
    if field.is_null() { Py_None() } else { field }
}
