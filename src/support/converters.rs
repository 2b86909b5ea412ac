//! How a Python argument becomes a Rust parameter (the format units of Python/getargs.c).

use std::ops::Deref;

use crate::python::*;

/// The parameter that is being converted.
#[derive(Clone, Copy)]
pub struct ArgSite {
    pub signature: &'static Signature,
    pub index: usize,
}

impl ArgSite {
    /// Raises "f() argument 1 must be `expected`, not int".
    #[inline]
    pub unsafe fn mismatch<T>(self, expected: &str, argument: *mut PyObject) -> PyResult<T> {
        Err(self.signature.wrong_type(self.index, expected, argument))
    }

    #[inline(always)]
    pub fn defaults_to_none(self) -> bool {
        self.signature.omitted(self.index) == Omitted::None
    }
}

pub trait FromArg: Sized {
    /// The argument is passed on as it is.
    const IS_OBJECT: bool = false;

    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self>;

    /// The value for an argument that was left out, if this type can express it.
    #[inline(always)]
    fn omitted(_default: Omitted) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn from_rest(_rest: &'static [*mut PyObject]) -> Option<Self> {
        None
    }
}

/// `O`, borrowed. Left out, it is `None` if that is the default, and else NULL.
impl FromArg for *mut PyObject {
    const IS_OBJECT: bool = true;

    #[inline(always)]
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        Ok(argument)
    }

    #[inline(always)]
    fn omitted(default: Omitted) -> Option<Self> {
        Some(if default == Omitted::None { Py_None() } else { null_mut() })
    }
}

/// `*args`.
impl FromArg for &[*mut PyObject] {
    const IS_OBJECT: bool = true;

    unsafe fn from_arg(_: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        bad_internal_call()
    }

    #[inline(always)]
    fn from_rest(rest: &'static [*mut PyObject]) -> Option<Self> {
        Some(rest)
    }
}

/// `None` if the argument was left out, or if it is `None` and so is the signature's default.
impl<T: FromArg> FromArg for Option<T> {
    const IS_OBJECT: bool = T::IS_OBJECT;

    #[inline(always)]
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        if argument.is_null() || site.defaults_to_none() && argument == Py_None() {
            return Ok(None);
        }
        T::from_arg(argument, site).map(Some)
    }

    #[inline(always)]
    fn omitted(_: Omitted) -> Option<Self> {
        Some(None)
    }
}

/// `Option<T>` for a parameter whose signature shows `None` although passing `None` is an error.
pub struct Given<T>(pub Option<T>);

impl<T: FromArg> FromArg for Given<T> {
    const IS_OBJECT: bool = T::IS_OBJECT;

    #[inline(always)]
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        Ok(Given(Some(T::from_arg(argument, site)?)))
    }

    #[inline(always)]
    fn omitted(_: Omitted) -> Option<Self> {
        Some(Given(None))
    }
}

pub unsafe fn refuse_float(argument: *mut PyObject) -> PyResult<()> {
    if PyFloat_Check(argument) { raise!(PyExc_TypeError, "integer argument expected, got float") } else { Ok(()) }
}

#[inline(always)]
unsafe fn small_int(argument: *mut PyObject) -> Option<i64> {
    if PyLong_CheckExact(argument) { medium_value(argument) } else { None }
}

/// `l`.
#[inline]
pub unsafe fn long_argument(argument: *mut PyObject) -> PyResult<c_long> {
    small_int(argument).map_or_else(|| refuse_float(argument).and_then(|()| PyLong_AsLong(argument).or_raised()), Ok)
}

/// `i`.
#[inline]
pub unsafe fn int_argument(argument: *mut PyObject) -> PyResult<c_int> {
    let value = long_argument(argument)?;
    c_int::try_from(value).or_else(|_| {
        raise!(
            PyExc_OverflowError,
            "signed integer is {}",
            if value > 0 { "greater than maximum" } else { "less than minimum" }
        )
    })
}

/// `n`.
#[inline]
pub unsafe fn size_argument(argument: *mut PyObject) -> PyResult<Py_ssize_t> {
    if let Some(value) = small_int(argument) {
        return Ok(value as Py_ssize_t);
    }
    refuse_float(argument)?;
    PyLong_AsSsize_t(*PyNumber_Index(argument).owned()?).or_raised()
}

/// A flag that CPython parses with `i`, so that only integers will do.
#[derive(Clone, Copy)]
pub struct IntFlag(pub bool);

/// A bound of a slice, clamped to `Py_ssize_t`; `None` is refused, so wrap it in `Option` to allow that.
#[derive(Clone, Copy)]
pub struct SliceIndex(pub Py_ssize_t);

macro_rules! numeric_converters {
    ($($ty:ty: |$argument:ident| $convert:expr, |$default:ident| $from_default:expr;)*) => {$(
        impl FromArg for $ty {
            #[inline(always)]
            unsafe fn from_arg($argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
                $convert
            }

            #[inline(always)]
            fn omitted(default: Omitted) -> Option<Self> {
                let $default = match default {
                    Omitted::Int(value) => isize::from(value),
                    Omitted::MaxSize => PY_SSIZE_T_MAX,
                    _ => return None,
                };
                Some($from_default)
            }
        }
    )*};
}

numeric_converters! {
    c_int: |argument| int_argument(argument), |default| default as c_int;
    c_long: |argument| long_argument(argument), |default| default as c_long;
    Py_ssize_t: |argument| size_argument(argument), |default| default;
    // `I`: no overflow check.
    c_uint: |argument| Ok(refuse_float(argument).and_then(|()| PyLong_AsUnsignedLongMask(argument).or_raised())? as c_uint),
        |default| default as c_uint;
    f64: |argument| PyFloat_AsDouble(argument).or_raised(), |default| default as f64;
    // `p`.
    bool: |argument| is_true(argument), |default| default != 0;
    IntFlag: |argument| Ok(IntFlag(int_argument(argument)? != 0)), |default| IntFlag(default != 0);
    SliceIndex: |argument| {
        let mut index = 0;
        if _PyEval_SliceIndexNotNone(argument, &mut index) == 0 { Err(Raised) } else { Ok(SliceIndex(index)) }
    }, |default| SliceIndex(default);
}

macro_rules! checked_objects {
    ($($name:ident: $expected:literal, |$argument:ident| $test:expr;)*) => {$(
        #[doc = concat!("A borrowed `", $expected, "` or instance of a subclass; `*` gives the pointer.")]
        #[derive(Clone, Copy)]
        pub struct $name(pub *mut PyObject);

        impl Deref for $name {
            type Target = *mut PyObject;

            #[inline(always)]
            fn deref(&self) -> &*mut PyObject {
                &self.0
            }
        }

        impl FromArg for $name {
            #[inline(always)]
            unsafe fn from_arg($argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
                if $test { Ok($name($argument)) } else { site.mismatch($expected, $argument) }
            }
        }
    )*};
}

checked_objects! {
    StrArg: "str", |argument| PyUnicode_Check(argument) && PyUnicode_READY(argument).status().map(|()| true)?;
    BytesArg: "bytes", |argument| PyBytes_Check(argument);
    IntArg: "int", |argument| PyLong_Check(argument);
    TupleArg: "tuple", |argument| PyTuple_Check(argument);
    ListArg: "list", |argument| PyList_Check(argument);
    DictArg: "dict", |argument| PyDict_Check(argument);
    CodeArg: "code", |argument| PyCode_Check(argument);
    TypeArg: "type", |argument| PyType_Check(argument);
}

/// `s`; as an `Option` that defaults to `None`, `z`.
impl FromArg for &CStr {
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        let string = <&str>::from_arg(argument, site)?;
        let up_to_nul = CStr::from_ptr(string.as_ptr().cast());
        if up_to_nul.count_bytes() == string.len() {
            Ok(up_to_nul)
        } else {
            raise!(PyExc_ValueError, "embedded null character")
        }
    }
}

/// The UTF-8 of a `str`, which may hold NULs.
impl FromArg for &str {
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        if !PyUnicode_Check(argument) {
            return site.mismatch(if site.defaults_to_none() { "str or None" } else { "str" }, argument);
        }
        utf8_str(argument)
    }
}

/// `y*`.
impl FromArg for Buffer {
    #[inline]
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        Buffer::get(argument)
    }
}

/// `w*`.
pub struct WritableBuffer(pub Buffer);

impl FromArg for WritableBuffer {
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        Buffer::with_flags(argument, PyBUF_WRITABLE)
            .map(WritableBuffer)
            .or_else(|_| site.mismatch("read-write bytes-like object", argument))
    }
}
