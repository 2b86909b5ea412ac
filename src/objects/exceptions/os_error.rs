//! `OSError`, which turns into the subclass for its error number (Objects/exceptions.c).

use super::*;

/// Marks `characters_written` as not set.
const NOT_WRITTEN: Py_ssize_t = -1;

unsafe fn class_for_errno(code: c_int) -> *mut PyObject {
    match code {
        libc::EAGAIN | libc::EALREADY | libc::EINPROGRESS => PyExc_BlockingIOError,
        libc::EPIPE | libc::ESHUTDOWN => PyExc_BrokenPipeError,
        libc::ECHILD => PyExc_ChildProcessError,
        libc::ECONNABORTED => PyExc_ConnectionAbortedError,
        libc::ECONNREFUSED => PyExc_ConnectionRefusedError,
        libc::ECONNRESET => PyExc_ConnectionResetError,
        libc::EEXIST => PyExc_FileExistsError,
        libc::ENOENT => PyExc_FileNotFoundError,
        libc::EISDIR => PyExc_IsADirectoryError,
        libc::ENOTDIR => PyExc_NotADirectoryError,
        libc::EINTR => PyExc_InterruptedError,
        libc::EACCES | libc::EPERM => PyExc_PermissionError,
        libc::ESRCH => PyExc_ProcessLookupError,
        libc::ETIMEDOUT => PyExc_TimeoutError,
        _ => PyExc_OSError,
    }
}

/// Errno, strerror, filename, a Windows code that is ignored, and filename2. Any other count has no meaning.
unsafe fn oserror_parse_args(args: *mut PyObject) -> [*mut PyObject; 5] {
    let given = if (2..=5).contains(&Py_SIZE(args)) { tuple_items(args) } else { &[] };
    std::array::from_fn(|index| given.get(index).copied().unwrap_or_default())
}

unsafe fn oserror_init(error: *mut PyOSErrorObject, args: *mut PyObject, keywords: *mut PyObject) -> PyResult<()> {
    refuse_exception_keywords(Py_TYPE(error), keywords)?;
    let [code, message, filename, _, filename2] = oserror_parse_args(args);
    let mut args = Owned::new_ref(args);
    if Py_TYPE(error) == PyExc_BlockingIOError.cast() && !filename.is_null() && PyNumber_Check(filename) != 0 {
        (*error).written = PyNumber_AsSsize_t(filename, PyExc_ValueError).or_raised()?;
    } else if !is_null_or_none(filename) {
        set_field(&raw mut (*error).filename, filename);
        if !is_null_or_none(filename2) {
            set_field(&raw mut (*error).filename2, filename2);
        }
        // Programs unpack `args` as `errno, strerror`.
        args = new_tuple(&[code, message])?;
    }
    set_field(&raw mut (*error).myerrno, code);
    set_field(&raw mut (*error).strerror, message);
    set_field(&raw mut (*error).args, *args);
    Ok(())
}

/// The arguments are read in `__new__`, unless a subclass overrides only `__init__` and so may take others.
unsafe fn oserror_use_init(ty: *mut PyTypeObject) -> bool {
    (*ty).tp_init != Some(OSError_init) && (*ty).tp_new == Some(OSError_new)
}

#[inline(never)]
unsafe extern "C" fn OSError_new(
    mut ty: *mut PyTypeObject,
    args: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    c_result(|| {
        let [code, ..] = oserror_parse_args(args);
        if ty == PyExc_OSError.cast() && !code.is_null() && PyLong_Check(code) {
            refuse_exception_keywords(ty, keywords)?;
            ty = class_for_errno(medium_value(code).unwrap_or(0) as c_int).cast();
        }
        let error = BaseException_new(ty, null_mut(), null_mut()).owned()?;
        (*error.cast::<PyOSErrorObject>()).written = NOT_WRITTEN;
        if !oserror_use_init(ty) {
            oserror_init(error.cast(), args, keywords)?;
        }
        Ok(error)
    })
}

#[inline(never)]
unsafe extern "C" fn OSError_init(error: *mut PyObject, args: *mut PyObject, keywords: *mut PyObject) -> c_int {
    if oserror_use_init(Py_TYPE(error)) { oserror_init(error.cast(), args, keywords).into_c() } else { 0 }
}

unsafe fn OSError_str(error: *mut PyOSErrorObject) -> PyResult {
    let PyOSErrorObject { myerrno, strerror, filename, filename2, .. } = *error;
    let _held = [myerrno, strerror, filename, filename2].map(|field| Owned::new_ref_or_none(field));
    let (code, message) = (Str(or_none(myerrno)), Str(or_none(strerror)));
    match (filename.is_null(), filename2.is_null()) {
        (false, false) => text!("[Errno {code}] {message}: {} -> {}", Repr(filename), Repr(filename2)),
        (false, true) => text!("[Errno {code}] {message}: {}", Repr(filename)),
        _ if !myerrno.is_null() && !strerror.is_null() => text!("[Errno {code}] {message}"),
        _ => BaseException_str(error.cast()),
    }
}

unsafe fn OSError_reduce(error: *mut PyOSErrorObject) -> PyResult {
    let (args, filename, filename2) = (arguments(error), (*error).filename, (*error).filename2);
    let args = match *tuple_items(*args) {
        [code, message] if !filename.is_null() && filename2.is_null() => (code, message, filename).into_py()?,
        [code, message] if !filename.is_null() => (code, message, filename, (), filename2).into_py()?,
        _ => args,
    };
    reduce_with(error, args, (*error).dict)
}

unsafe fn OSError_written_get(error: *mut PyOSErrorObject) -> PyResult<Py_ssize_t> {
    match (*error).written {
        NOT_WRITTEN => raise!(PyExc_AttributeError, "characters_written"),
        written => Ok(written),
    }
}

unsafe fn OSError_written_set(error: *mut PyOSErrorObject, count: *mut PyObject) -> PyResult<()> {
    (*error).written = if count.is_null() {
        OSError_written_get(error).map(|_| NOT_WRITTEN)?
    } else {
        PyNumber_AsSsize_t(count, PyExc_ValueError).or_raised()?
    };
    Ok(())
}

pub(super) const OS_ERROR: PyTypeObject = PyTypeObject {
    tp_str: reprfunc!(OSError_str),
    tp_methods: methods![OSError_reduce: "__reduce__()", "Return the state, for pickling.";],
    tp_members: members![PyOSErrorObject:
        "errno" => myerrno: T_OBJECT, "The system's number for the error.";
        "strerror" => strerror: T_OBJECT, "The system's words for the error.";
        "filename" => filename: T_OBJECT, "The file concerned.";
        "filename2" => filename2: T_OBJECT, "The other file concerned.";
    ],
    tp_getset: getsets!["characters_written" => OSError_written_get, OSError_written_set;],
    tp_init: Some(OSError_init),
    tp_new: Some(OSError_new),
    ..exception_kind!(PyOSErrorObject: myerrno, strerror, filename, filename2)
};
