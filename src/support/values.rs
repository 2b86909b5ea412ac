//! Rust values as Python objects.

use crate::python::*;

/// Becomes a new reference. A raw pointer is taken as borrowed, and NULL as `None`.
pub trait IntoPy {
    unsafe fn into_py(self) -> PyResult;
}

/// What a built-in function or a slot may return: a [`PyValue`], a `PyResult` of one, or a new reference as in C.
pub trait Returned {
    unsafe fn returned(self) -> PyResult;
}

/// Everything [`IntoPy`] but a bare raw pointer, whose ownership would be a guess.
pub trait PyValue: IntoPy {}

impl<T: PyValue> Returned for T {
    #[inline(always)]
    unsafe fn returned(self) -> PyResult {
        self.into_py()
    }
}

impl<T: PyValue> Returned for PyResult<T> {
    #[inline(always)]
    unsafe fn returned(self) -> PyResult {
        self?.into_py()
    }
}

impl Returned for *mut PyObject {
    #[inline(always)]
    unsafe fn returned(self) -> PyResult {
        self.owned()
    }
}

impl<T> IntoPy for *mut T {
    #[inline(always)]
    unsafe fn into_py(self) -> PyResult {
        Ok(Owned::new_ref(if self.is_null() { Py_None() } else { self.cast() }))
    }
}

impl<T: IntoPy> IntoPy for PyResult<T> {
    #[inline(always)]
    unsafe fn into_py(self) -> PyResult {
        self?.into_py()
    }
}

impl<T: PyValue> PyValue for Option<T> {}
impl<T: IntoPy> IntoPy for Option<T> {
    #[inline(always)]
    unsafe fn into_py(self) -> PyResult {
        self.map_or_else(|| Ok(Owned::none()), |value| value.into_py())
    }
}

/// A `Vec` becomes a list.
impl<T: PyValue> PyValue for Vec<T> {}
impl<T: IntoPy> IntoPy for Vec<T> {
    unsafe fn into_py(self) -> PyResult {
        let list = PyList_New(self.len() as Py_ssize_t).owned()?;
        for (index, item) in self.into_iter().enumerate() {
            PyList_SET_ITEM(*list, index as Py_ssize_t, item.into_py()?.into_raw());
        }
        Ok(list)
    }
}

macro_rules! values {
    ($($($ty:ty),+ => |$value:pat_param| $object:expr;)*) => {$($(
        impl PyValue for $ty {}
        impl IntoPy for $ty {
            #[inline(always)]
            unsafe fn into_py(self) -> PyResult {
                let $value = self;
                $object
            }
        }
    )+)*};
}

values! {
    Owned => |object| Ok(object);
    &Owned => |object| Ok(object.clone());
    () => |()| Ok(Owned::none());
    bool => |truth| Ok(Owned::new_ref(if truth { Py_True() } else { Py_False() }));
    i8, u8, i16, u16, i32, u32, i64, isize => |number| PyLong_FromLong(number as c_long).owned();
    u64, usize => |number| PyLong_FromUnsignedLong(number as c_ulong).owned();
    f64 => |number| PyFloat_FromDouble(number).owned();
    &str => |string| new_str(string);
    String => |string| new_str(&string);
    &CStr => |string| PyUnicode_FromString(string.as_ptr()).owned();
    &[u8] => |bytes| new_bytes(bytes);
}

/// A Rust tuple becomes a Python one. Raw pointers in it must still be alive when it is converted.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: IntoPy, $($rest: IntoPy),*> PyValue for ($first, $($rest),*) {}
        impl<$first: IntoPy, $($rest: IntoPy),*> IntoPy for ($first, $($rest),*) {
            #[inline]
            unsafe fn into_py(self) -> PyResult {
                let ($first, $($rest),*) = self;
                tuple_of([$first.into_py()?, $($rest.into_py()?),*])
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J);

#[inline]
pub unsafe fn tuple_of<const N: usize>(items: [Owned; N]) -> PyResult {
    tuple_filled_by(N as Py_ssize_t, |places| places.cast::<[Owned; N]>().write(items)).owned()
}

/// A tuple of Rust values.
pub unsafe fn tuple_of_values<T: IntoPy + Copy>(values: &[T]) -> PyResult {
    tuple_of_each(values, |value| value.into_py())
}

/// A tuple of what `make`, which may run Python code, gives for each of `inputs`.
#[inline(always)]
pub unsafe fn tuple_of_each<T: Copy>(inputs: &[T], mut make: impl FnMut(T) -> PyResult) -> PyResult {
    let tuple = PyTuple_New(inputs.len() as Py_ssize_t).owned()?;
    for (index, &input) in (0..).zip(inputs) {
        PyTuple_SET_ITEM(*tuple, index, make(input)?.into_raw());
    }
    Ok(tuple)
}

#[inline]
pub unsafe fn new_str(string: &str) -> PyResult {
    PyUnicode_FromStringAndSize(string.as_ptr().cast(), string.len() as Py_ssize_t).owned()
}

#[inline]
pub unsafe fn new_bytes(bytes: &[u8]) -> PyResult {
    PyBytes_FromStringAndSize(bytes.as_ptr().cast(), bytes.len() as Py_ssize_t).owned()
}

/// The answer of a rich comparison `op` between two Rust values.
#[inline(always)]
pub fn compare_values<T: PartialOrd>(left: T, right: T, op: c_int) -> bool {
    match op {
        Py_LT => left < right,
        Py_LE => left <= right,
        Py_EQ => left == right,
        Py_NE => left != right,
        Py_GT => left > right,
        _ => left >= right,
    }
}
