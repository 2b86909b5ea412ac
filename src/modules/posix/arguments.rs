//! Paths, descriptors, user ids and the other arguments of system calls (Modules/posixmodule.c).

use crate::python::*;

/// A path in the file system's encoding, or with `ALLOW_FD` a descriptor. Left out or `None`, it is ".".
pub struct Path<const ALLOW_FD: bool = false> {
    /// What errors name.
    object: Option<Owned>,
    /// Keeps `name` alive, unless `object` does.
    _encoded: Option<Owned>,
    pub name: *const c_char,
    pub fd: Option<c_int>,
}

pub type PathOrFd = Path<true>;

impl<const ALLOW_FD: bool> Path<ALLOW_FD> {
    const CURRENT_DIRECTORY: Self = Path { object: None, _encoded: None, name: c".".as_ptr(), fd: None };

    /// Borrowed, or NULL.
    pub fn object(&self) -> *mut PyObject {
        self.object.as_raw()
    }

    /// Whether names that come back from the system should be `bytes`, as this one was.
    pub unsafe fn wants_bytes(&self) -> bool {
        self.fd.is_none() && self.object.is_some() && !PyUnicode_Check(self.object())
    }

    /// Makes a system call without the GIL, and names this path if it fails.
    pub unsafe fn run<T: ErrnoResult>(&self, call: impl FnOnce() -> T) -> PyResult<T> {
        allow_threads(call).or_errno_for(self.object())
    }

    /// Refuses the options that only make sense for a name.
    pub unsafe fn check_options(&self, function: &str, DirFd(directory): DirFd, follow: bool) -> PyResult<()> {
        match self.fd {
            Some(_) if directory != libc::AT_FDCWD => {
                raise!(PyExc_ValueError, "{function}: can't specify dir_fd without matching path")
            }
            Some(_) if !follow => raise!(PyExc_ValueError, "{function}: cannot use fd and follow_symlinks together"),
            _ => Ok(()),
        }
    }

    /// `text` is a `str` or a bytes-like object.
    unsafe fn from_text(text: Owned, site: ArgSite) -> PyResult<Self> {
        let encoded = if !PyUnicode_Check(*text) {
            Some(PyBytes_FromObject(*text).owned()?)
        } else if PyUnicode_IS_COMPACT_ASCII(*text) {
            None
        } else {
            Some(PyUnicode_EncodeFSDefault(*text).owned()?)
        };
        let name =
            encoded.as_ref().map_or_else(|| ascii_str(*text).unwrap_or("").as_bytes(), |name| bytes_slice(**name));
        if name.contains(&0) {
            if PyUnicode_Check(*text) {
                return raise!(PyExc_ValueError, "embedded null byte");
            }
            let (function, parameter) = (site.signature.bare_name(), site.signature.parameter_name(site.index));
            return raise!(PyExc_ValueError, "{function}: embedded null character in {parameter}");
        }
        Ok(Path { object: Some(text), _encoded: encoded, name: name.as_ptr().cast(), fd: None })
    }

    unsafe fn complaint(argument: *mut PyObject, site: ArgSite) -> String {
        let expected = match (ALLOW_FD, site.defaults_to_none()) {
            (true, true) => "string, bytes, os.PathLike, integer or None",
            (true, false) => "string, bytes, os.PathLike or integer",
            (false, true) => "string, bytes, os.PathLike or None",
            (false, false) => "string, bytes or os.PathLike",
        };
        let (function, parameter) = (site.signature.bare_name(), site.signature.parameter_name(site.index));
        format!("{function}: {parameter} should be {expected}, not {:.200}", type_name(argument))
    }
}

impl<const ALLOW_FD: bool> FromArg for Path<ALLOW_FD> {
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        if PyUnicode_Check(argument) || PyBytes_Check(argument) {
            Self::from_text(Owned::new_ref(argument), site)
        } else if argument == Py_None() && site.defaults_to_none() {
            Ok(Self::CURRENT_DIRECTORY)
        } else if PyObject_CheckBuffer(argument) {
            warn(PyExc_DeprecationWarning, format_args!("{}", Self::complaint(argument, site)))?;
            Self::from_text(Owned::new_ref(argument), site)
        } else if ALLOW_FD && PyIndex_Check(argument) {
            let fd = Some(descriptor_number(argument)?);
            Ok(Path { object: Some(Owned::new_ref(argument)), _encoded: None, name: c"".as_ptr(), fd })
        } else if let Some(path) = call_fspath(argument)? {
            Self::from_text(path, site)
        } else {
            raise!(PyExc_TypeError, "{}", Self::complaint(argument, site))
        }
    }

    fn omitted(_: Omitted) -> Option<Self> {
        Some(Self::CURRENT_DIRECTORY)
    }
}

/// A name from the system, as `bytes` or as `str`.
pub unsafe fn name_object(name: &[u8], as_bytes: bool) -> PyResult {
    match () {
        () if as_bytes => new_bytes(name),
        () if name.is_ascii() => str_from_ascii(name),
        () => PyUnicode_DecodeFSDefaultAndSize(name.as_ptr().cast(), name.len() as Py_ssize_t).owned(),
    }
}

pub unsafe fn decoded_name(name: *const c_char) -> PyResult {
    name_object(CStr::from_ptr(name).to_bytes(), false)
}

/// `None` if the object has no `__fspath__`.
unsafe fn call_fspath(object: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(method) = lookup_special(object, id!("__fspath__"))? else { return Ok(None) };
    let path = call(*method, &[])?;
    if PyUnicode_Check(*path) || PyBytes_Check(*path) {
        return Ok(Some(path));
    }
    let (class, given) = (type_name(object), type_name(*path));
    raise!(PyExc_TypeError, "expected {class:.200}.__fspath__() to return str or bytes, not {given:.200}")
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_FSPath(path: *mut PyObject) -> *mut PyObject {
    if PyUnicode_Check(path) || PyBytes_Check(path) {
        return Py_NewRef(path);
    }
    c_result(|| {
        call_fspath(path)?.map_or_else(
            || raise!(PyExc_TypeError, "expected str, bytes or os.PathLike object, not {:.200}", type_name(path)),
            Ok,
        )
    })
}

/// The value of an `int`, which is called `what` if it is out of range.
unsafe fn bounded(integer: Owned, what: &str, range: std::ops::RangeInclusive<i64>) -> PyResult<i64> {
    match long_value(*integer) {
        Some(value) if range.contains(&value) => Ok(value),
        _ if Py_SIZE(*integer) < 0 => raise!(PyExc_OverflowError, "{what} is less than minimum"),
        _ => raise!(PyExc_OverflowError, "{what} is greater than maximum"),
    }
}

unsafe fn descriptor_number(number: *mut PyObject) -> PyResult<c_int> {
    Ok(bounded(PyNumber_Index(number).owned()?, "fd", c_int::MIN.into()..=c_int::MAX.into())? as c_int)
}

/// The directory that a relative path starts from.
#[derive(Clone, Copy)]
pub struct DirFd(pub c_int);

impl DirFd {
    pub const CURRENT: DirFd = DirFd(libc::AT_FDCWD);

    pub fn is_given(self) -> bool {
        self.0 != libc::AT_FDCWD
    }
}

impl FromArg for DirFd {
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        if argument == Py_None() {
            Ok(DirFd::CURRENT)
        } else if PyIndex_Check(argument) {
            descriptor_number(argument).map(DirFd)
        } else {
            raise!(PyExc_TypeError, "argument should be integer or None, not {:.200}", type_name(argument))
        }
    }

    fn omitted(_: Omitted) -> Option<Self> {
        Some(DirFd::CURRENT)
    }
}

/// The flag for a `*at` call.
pub fn symlink_flag(follow_symlinks: bool) -> c_int {
    if follow_symlinks { 0 } else { libc::AT_SYMLINK_NOFOLLOW }
}

/// An argument that goes to the system as an integer.
pub trait Number: Copy {
    fn number(self) -> i64;
}

impl Number for c_int {
    fn number(self) -> i64 {
        self.into()
    }
}

macro_rules! numeric_arguments {
    ($($(#[$about:meta])* $name:ident($ty:ty) = |$argument:ident| $convert:expr;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $ty);

        impl $name {
            pub unsafe fn new($argument: *mut PyObject) -> PyResult<Self> {
                $convert.map($name)
            }
        }

        impl FromArg for $name {
            unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
                Self::new(argument)
            }
        }

        impl Number for $name {
            fn number(self) -> i64 {
                self.0 as i64
            }
        }
    )*};
}

numeric_arguments! {
    /// A descriptor, or an object with `fileno`.
    FileLike(c_int) = |argument| PyObject_AsFileDescriptor(argument).check();
    Offset(libc::off_t) = |argument| PyLong_AsLong(argument).or_raised();
    Device(libc::dev_t) = |argument| PyLong_AsUnsignedLongLong(argument).or_raised();
    Uid(libc::uid_t) = |argument| identifier(argument, "uid");
    Gid(libc::gid_t) = |argument| identifier(argument, "gid");
}

/// The largest id means "none", and Python spells it -1.
unsafe fn identifier(argument: *mut PyObject, what: &str) -> PyResult<u32> {
    let Ok(integer) = PyNumber_Index(argument).owned() else {
        return raise!(PyExc_TypeError, "{what} should be integer, not {:.200}", type_name(argument));
    };
    match bounded(integer, what, -1..=i64::MAX)? {
        -1 => Ok(u32::MAX),
        // CPython words it so, since the value has wrapped around.
        id => id.try_into().or_else(|_| raise!(PyExc_OverflowError, "{what} is less than minimum")),
    }
}

macro_rules! identifier_conversions {
    ($($ty:ident: $to_python:ident, $converter:ident;)*) => {$(
        impl PyValue for $ty {}
        impl IntoPy for $ty {
            unsafe fn into_py(self) -> PyResult {
                if self.0 == u32::MAX { -1 } else { self.number() }.into_py()
            }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $to_python(id: u32) -> *mut PyObject {
            returned_pointer($ty(id))
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $converter(argument: *mut PyObject, id: *mut c_void) -> c_int {
            $ty::new(argument).map(|value| id.cast::<u32>().write(value.0)).is_ok().into()
        }
    )*};
}

identifier_conversions! {
    Uid: _PyLong_FromUid, _Py_Uid_Converter;
    Gid: _PyLong_FromGid, _Py_Gid_Converter;
}

/// Converts each item of a sequence.
pub unsafe fn convert_items<T>(
    sequence: *mut PyObject,
    mut convert: impl FnMut(*mut PyObject) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let count = PySequence_Size(sequence).check()?;
    let mut items = vec_with_capacity(count as usize)?;
    for index in 0..count {
        items.push(convert(*PySequence_GetItem(sequence, index).owned()?)?);
    }
    Ok(items)
}

/// Makes a call for which -1 can be a result, so that only `errno` tells of a failure.
pub unsafe fn checked_by_errno<T: ErrnoResult>(call: impl FnOnce() -> T) -> PyResult<T> {
    set_last_errno(0);
    let result = call();
    if last_errno() == 0 { Ok(result) } else { result.or_errno() }
}

/// A C struct that a call fills in.
pub unsafe fn filled_by<T>(fill: impl FnOnce(*mut T) -> PyResult<c_int>) -> PyResult<T> {
    let mut value = std::mem::zeroed();
    fill(&mut value).map(|_| value)
}
