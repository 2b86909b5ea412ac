//! Owned references, and the bridge between C's error returns and `?`.

use std::ops::Deref;
use std::ptr::NonNull;

use crate::python::*;

/// One counted reference; dropping it is `Py_DECREF`. `*owned` lends the raw pointer.
#[repr(transparent)]
pub struct Owned(NonNull<PyObject>);

/// An exception is set in the thread state.
#[derive(Clone, Copy, Debug)]
pub struct Raised;

/// `PyResult<Owned>` has the ABI of a nullable pointer.
pub type PyResult<T = Owned> = Result<T, Raised>;

impl Owned {
    /// Takes over a reference that the caller holds.
    #[inline(always)]
    pub unsafe fn steal<T>(op: *mut T) -> Self {
        Owned(NonNull::new_unchecked(op.cast()))
    }

    /// Takes a new reference to a borrowed object.
    #[inline(always)]
    pub unsafe fn new_ref<T>(op: *mut T) -> Self {
        Self::steal(Py_NewRef(op))
    }

    #[inline(always)]
    pub unsafe fn steal_or_none<T>(op: *mut T) -> Option<Self> {
        NonNull::new(op.cast()).map(Owned)
    }

    #[inline(always)]
    pub unsafe fn new_ref_or_none<T>(op: *mut T) -> Option<Self> {
        Self::steal_or_none(Py_XNewRef(op))
    }

    #[inline(always)]
    pub unsafe fn none() -> Self {
        Self::new_ref(Py_None())
    }

    #[inline(always)]
    pub unsafe fn not_implemented() -> Self {
        Self::new_ref(Py_NotImplemented())
    }

    /// Hands the reference to the caller.
    #[inline(always)]
    pub fn into_raw(self) -> *mut PyObject {
        std::mem::ManuallyDrop::new(self).0.as_ptr()
    }
}

impl Deref for Owned {
    type Target = *mut PyObject;

    #[inline(always)]
    fn deref(&self) -> &*mut PyObject {
        // SAFETY: `NonNull<T>` has the layout of `*mut T`.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

impl Clone for Owned {
    #[inline(always)]
    fn clone(&self) -> Self {
        unsafe { Self::new_ref(**self) }
    }
}

impl Drop for Owned {
    #[inline(always)]
    fn drop(&mut self) {
        unsafe { Py_DECREF(**self) }
    }
}

/// For a reference that C would keep in a nullable variable.
pub trait Nullable {
    /// Borrowed, or NULL.
    fn as_raw(&self) -> *mut PyObject;
    /// Handed over, or NULL.
    fn into_raw(self) -> *mut PyObject;
}

impl Nullable for Option<Owned> {
    #[inline(always)]
    fn as_raw(&self) -> *mut PyObject {
        self.as_ref().map_or(null_mut(), |object| **object)
    }

    #[inline(always)]
    fn into_raw(self) -> *mut PyObject {
        self.map_or(null_mut(), Owned::into_raw)
    }
}

/// Reads a pointer that a C API function returned: `PyObject_Repr(item).owned()?`.
pub trait PointerResult: Sized {
    /// A new reference, or NULL for an error.
    unsafe fn owned(self) -> PyResult;
    /// Any pointer that is NULL for an error.
    fn check(self) -> PyResult<Self>;
    /// NULL means "absent" if no exception is set, as from `PyDict_GetItemWithError`.
    unsafe fn found(self) -> PyResult<Option<Self>>;
}

impl<T> PointerResult for *mut T {
    #[inline(always)]
    unsafe fn owned(self) -> PyResult {
        Owned::steal_or_none(self).ok_or(Raised)
    }

    #[inline(always)]
    fn check(self) -> PyResult<Self> {
        if self.is_null() { Err(Raised) } else { Ok(self) }
    }

    #[inline(always)]
    unsafe fn found(self) -> PyResult<Option<Self>> {
        if self.is_null() { no_error().map(|()| None) } else { Ok(Some(self)) }
    }
}

/// Reads a number that is negative for an error: `PyList_Append(list, item).check()?`.
pub trait StatusResult: Sized {
    fn check(self) -> PyResult<Self>;
    /// Only whether it failed.
    fn status(self) -> PyResult<()>;
    /// For the functions that return 1, 0 or -1.
    fn truth(self) -> PyResult<bool>;
}

macro_rules! status_results {
    ($($ty:ty),*) => {$(
        impl StatusResult for $ty {
            #[inline(always)]
            fn check(self) -> PyResult<Self> {
                if self < 0 { Err(Raised) } else { Ok(self) }
            }

            #[inline(always)]
            fn status(self) -> PyResult<()> {
                self.check().map(drop)
            }

            #[inline(always)]
            fn truth(self) -> PyResult<bool> {
                Ok(self.check()? != 0)
            }
        }
    )*};
}
status_results!(c_int, Py_ssize_t);

/// What a function of this return type gives when it has raised.
pub trait Failure: Sized {
    const FAILED: Self;

    /// Reads a result where -1 is an error only if an exception is set: `PyLong_AsLong(n).or_raised()?`.
    #[inline(always)]
    unsafe fn or_raised(self) -> PyResult<Self>
    where
        Self: PartialEq,
    {
        if self == Self::FAILED && error_occurred() { Err(Raised) } else { Ok(self) }
    }
}

macro_rules! failures {
    ($($ty:ty = $value:expr),*) => {$(
        impl Failure for $ty {
            const FAILED: Self = $value;
        }
    )*};
}
failures!(i32 = -1, i64 = -1, isize = -1, u32 = !0, u64 = !0, usize = !0, f64 = -1.0, () = (), Raised = Raised);

impl<T> Failure for *mut T {
    const FAILED: Self = null_mut();
}

impl<T> Failure for *const T {
    const FAILED: Self = null();
}

impl<T> Failure for PyResult<T> {
    const FAILED: Self = Err(Raised);
}

#[inline(always)]
pub unsafe fn error_occurred() -> bool {
    !(*PyThreadState_GET()).curexc_type.is_null()
}

/// `Err` if an exception is set.
#[inline(always)]
pub unsafe fn no_error() -> PyResult<()> {
    if error_occurred() { Err(Raised) } else { Ok(()) }
}

/// Turns a result into C's convention for the return type `C`.
pub trait IntoC<C> {
    fn into_c(self) -> C;
}

impl<C: Failure, T: IntoC<C>> IntoC<C> for PyResult<T> {
    #[inline(always)]
    fn into_c(self) -> C {
        self.map_or(C::FAILED, T::into_c)
    }
}

macro_rules! into_c {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl IntoC<$to> for $from {
            #[inline(always)]
            fn into_c(self) -> $to {
                $convert(self)
            }
        }
    )*};
}

into_c! {
    Owned => *mut PyObject: Owned::into_raw;
    Option<Owned> => *mut PyObject: Nullable::into_raw;
    () => c_int: |()| 0;
    bool => c_int: c_int::from;
    () => (): |()| ();
    i32 => i32: i32::from;
    i64 => i64: i64::from;
    isize => isize: isize::from;
    u32 => u32: u32::from;
    u64 => u64: u64::from;
    usize => usize: usize::from;
    f64 => f64: f64::from;
    *const c_char => *const c_char: std::convert::identity;
}

impl<T> IntoC<*mut T> for *mut T {
    #[inline(always)]
    fn into_c(self) -> *mut T {
        self
    }
}

/// Lets a function with a C signature use `?`: `c_result(|| { ...; Ok(value) })`.
#[inline(always)]
pub fn c_result<C: Failure, T: IntoC<C>>(body: impl FnOnce() -> PyResult<T>) -> C {
    body().into_c()
}
