//! What the stream classes share (Modules/_io/_iomodule.h).

use crate::python::*;

pub const DEFAULT_BUFFER_SIZE: Py_ssize_t = 8192;

/// Defines methods that pass the call on to the stream that `$inner` returns.
macro_rules! forwarded_methods {
    ($ty:ty, $inner:ident: $($name:ident),+) => {$(
        unsafe fn $name(stream: *mut $ty) -> PyResult {
            call_method(*$inner(stream)?, id!(stringify!($name)), &[])
        }
    )+};
}

/// Defines getters that read the attribute from the stream that `$inner` returns.
macro_rules! forwarded_attributes {
    ($ty:ty, $inner:ident: $($name:ident),+) => {$(
        pub(super) unsafe fn $name(stream: *mut $ty) -> PyResult {
            check_native_stack(c" while getting an attribute of a stream")?;
            getattr(*$inner(stream)?, id!(stringify!($name)))
        }
    )+};
}

/// The rest of a type object for a subclassable stream with the fields `dict` and `weakreflist`.
macro_rules! stream_type {
    ($ty:path, $name:literal, $base:expr $(, $flag:ident)?) => {
        PyTypeObject {
            tp_base: $base,
            tp_flags: type_flags!(BASETYPE | HAVE_GC $(| $flag)?),
            tp_dictoffset: field_offset!($ty, dict),
            tp_weaklistoffset: field_offset!($ty, weakreflist),
            ..PyTypeObject::new::<$ty>($name)
        }
    };
}

/// Whether a wrapper has an inner stream.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Attachment {
    Uninitialized = 0,
    Attached,
    Detached,
}

/// The most that a read may return. `None` and any negative number mean no limit.
#[derive(Clone, Copy)]
pub struct Limit(pub Py_ssize_t);

impl Limit {
    pub const NONE: Limit = Limit(-1);

    /// How much of what is available may be returned.
    #[inline(always)]
    pub fn cap(self, available: usize) -> usize {
        available.min(self.0 as usize)
    }
}

impl FromArg for Limit {
    #[inline]
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        if argument == Py_None() {
            Ok(Limit::NONE)
        } else if PyIndex_Check(argument) {
            PyNumber_AsSsize_t(argument, PyExc_OverflowError).or_raised().map(Limit)
        } else {
            raise!(PyExc_TypeError, "argument should be integer or None, not '{:.200}'", type_name(argument))
        }
    }

    #[inline(always)]
    fn omitted(_: Omitted) -> Option<Self> {
        Some(Limit::NONE)
    }
}

/// The borrowed class `io.UnsupportedOperation`.
pub unsafe fn unsupported_operation() -> PyResult<*mut PyObject> {
    static mut CLASS: *mut PyObject = null_mut();
    if CLASS.is_null() {
        let bases = (PyExc_OSError, PyExc_ValueError).into_py()?;
        CLASS = PyErr_NewException(c"io.UnsupportedOperation".as_ptr(), *bases, null_mut());
    }
    CLASS.check()
}

#[cold]
pub unsafe fn unsupported<T>(message: &str) -> PyResult<T> {
    raise!(unsupported_operation()?, "{message}")
}

#[cold]
pub unsafe fn closed_error<T>() -> PyResult<T> {
    raise!(PyExc_ValueError, "I/O operation on closed file.")
}

#[cold]
pub unsafe fn uninitialized_error<T>() -> PyResult<T> {
    raise!(PyExc_ValueError, "I/O operation on uninitialized object")
}

#[cold]
pub unsafe fn wrong_result<T>(method: &str, expected: &str, result: *mut PyObject) -> PyResult<T> {
    raise!(PyExc_TypeError, "{method}() should have returned a {expected} object, not '{:.200}'", type_name(result))
}

pub unsafe fn cannot_serialize(stream: *mut PyObject) -> PyResult<()> {
    raise!(PyExc_TypeError, "cannot serialize '{}' object", type_name(stream))
}

/// Whether `stream` is exactly a `ty`, and its dict does not hide the method `name`.
#[inline]
pub unsafe fn has_own_method(stream: *mut PyObject, ty: *mut PyTypeObject, name: *mut PyObject) -> bool {
    Py_TYPE(stream) == ty && {
        let dict = *stream.byte_offset((*ty).tp_dictoffset).cast::<*mut PyObject>();
        dict.is_null() || PyDict_GetItem(dict, name).is_null()
    }
}

/// Repeats an attempt for as long as it raises an `OSError` with `EINTR`.
#[inline]
pub unsafe fn trap_eintr<T>(mut attempt: impl FnMut() -> PyResult<T>) -> PyResult<T> {
    loop {
        match attempt() {
            Err(Raised) if clear_eintr() => {}
            outcome => return outcome,
        }
    }
}

#[cold]
unsafe fn clear_eintr() -> bool {
    if PyErr_ExceptionMatches(PyExc_OSError) == 0 {
        return false;
    }
    let error = FetchedError::take().normalized();
    let exception = error.value.as_raw();
    let interrupted = PyObject_TypeCheck(exception, PyExc_OSError.cast()) && {
        let code = (*exception.cast::<PyOSErrorObject>()).myerrno;
        !code.is_null() && PyLong_Check(code) && medium_value(code) == Some(libc::EINTR.into())
    };
    if !interrupted {
        error.restore();
    }
    interrupted
}

/// Runs `cleanup` whatever came of `outcome`, whose exception becomes the context of any new one.
pub unsafe fn finally<T, U>(outcome: PyResult<T>, cleanup: impl FnOnce() -> PyResult<U>) -> PyResult<U> {
    let error = outcome.is_err().then(|| FetchedError::take());
    let cleaned = cleanup();
    let Some(error) = error else { return cleaned };
    error.chain();
    Err(Raised)
}

/// Asks `inner` to warn that `source` is being destroyed while it is open.
pub unsafe fn warn_unclosed(inner: *mut PyObject, source: *mut PyObject) {
    if call_method(inner, id!("_dealloc_warn"), &[source]).is_err() {
        PyErr_Clear();
    }
}

/// The `name` for a repr; a detached stream has none.
pub unsafe fn name_if_any(stream: *mut PyObject) -> PyResult<Option<Owned>> {
    lookup_attr(stream, id!("name")).or_else(|_| swallow(PyExc_ValueError).map(|()| None))
}

pub unsafe fn enter_repr<T>(stream: *mut T) -> PyResult<ReprScope> {
    ReprScope::enter(stream)?
        .map_or_else(|| raise!(PyExc_RuntimeError, "reentrant call inside {}.__repr__", type_name(stream)), Ok)
}

/// A deallocator that first closes the stream, which may bring it back to life.
pub unsafe fn close_and_free<T>(stream: *mut T, release_fields: impl FnOnce()) {
    if PyObject_CallFinalizerFromDealloc(stream.cast()) < 0 {
        return;
    }
    free_stream(stream, release_fields);
}

pub unsafe fn free_stream<T>(stream: *mut T, release_fields: impl FnOnce()) {
    dealloc_nested(stream, || {
        if !(*PyObject_GET_WEAKREFS_LISTPTR(stream.cast())).is_null() {
            PyObject_ClearWeakRefs(stream.cast());
        }
        release_fields();
    });
}

/// Appends bytes whose number the program chose.
#[inline]
pub unsafe fn append_bytes(bytes: &mut Vec<u8>, more: &[u8]) -> PyResult<()> {
    bytes.try_reserve(more.len())?;
    bytes.extend_from_slice(more);
    Ok(())
}

/// How long the first line of `bytes` is, if it ends there.
#[inline]
pub fn binary_line_length(bytes: &[u8]) -> Option<usize> {
    crate::algo::text::find_unit(bytes, b'\n').map(|index| index + 1)
}

/// A copy of an in-memory stream's dict for `__getstate__`, if it has one.
pub unsafe fn saved_dict(dict: *mut PyObject) -> PyResult<Option<Owned>> {
    (!dict.is_null()).then(|| PyDict_Copy(dict).owned()).transpose()
}

/// The items of the argument of an in-memory stream's `__setstate__`.
pub unsafe fn saved_state<const N: usize>(stream: *mut PyObject, state: *mut PyObject) -> PyResult<[*mut PyObject; N]> {
    PyTuple_Check(state).then(|| tuple_items(state).first_chunk().copied()).flatten().map_or_else(
        || {
            let (class, given) = (type_name(stream), type_name(state));
            raise!(PyExc_TypeError, "{class:.200}.__setstate__ argument should be {N}-tuple, got {given:.200}")
        },
        Ok,
    )
}

pub unsafe fn saved_position(position: *mut PyObject) -> PyResult<usize> {
    usize::try_from(PyLong_AsSsize_t(position).or_raised()?)
        .or_else(|_| raise!(PyExc_ValueError, "position value cannot be negative"))
}

/// `ordinal` says which item of the state `saved` is.
pub unsafe fn restore_dict(dict: *mut *mut PyObject, saved: *mut PyObject, ordinal: &str) -> PyResult<()> {
    if saved == Py_None() {
        Ok(())
    } else if !PyDict_Check(saved) {
        raise!(PyExc_TypeError, "{ordinal} item of state should be a dict, got a {:.200}", type_name(saved))
    } else if (*dict).is_null() {
        *dict = Py_NewRef(saved);
        Ok(())
    } else {
        PyDict_Update(*Owned::new_ref(*dict), saved).status()
    }
}

/// Lends the memory of a bytes-like object; plain `bytes` need no export.
#[inline(always)]
pub unsafe fn with_bytes<T>(object: *mut PyObject, body: impl FnOnce(&[u8]) -> PyResult<T>) -> PyResult<T> {
    let export;
    body(if PyBytes_CheckExact(object) {
        bytes_slice(object)
    } else {
        export = Buffer::get(object)?;
        &export
    })
}
