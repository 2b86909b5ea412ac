//! The errors of encoding, decoding and translating, and their C accessors (Objects/exceptions.c).

use super::*;

type Error = *mut PyUnicodeErrorObject;

unsafe fn fill(error: Error, encoding: *mut PyObject, object: *mut PyObject, start: isize, end: isize, reason: StrArg) {
    set_field(&raw mut (*error).encoding, encoding);
    set_field(&raw mut (*error).object, object);
    set_field(&raw mut (*error).reason, *reason);
    ((*error).start, (*error).end) = (start, end);
}

unsafe fn UnicodeEncodeError_init(
    error: Error,
    encoding: StrArg,
    text: StrArg,
    start: isize,
    end: isize,
    reason: StrArg,
) {
    fill(error, *encoding, *text, start, end, reason);
}

unsafe fn UnicodeDecodeError_init(
    error: Error,
    encoding: StrArg,
    data: *mut PyObject,
    start: isize,
    end: isize,
    reason: StrArg,
) -> PyResult<()> {
    let data = if PyBytes_Check(data) { Owned::new_ref(data) } else { new_bytes(&Buffer::get(data)?)? };
    fill(error, *encoding, *data, start, end, reason);
    Ok(())
}

unsafe fn UnicodeTranslateError_init(error: Error, text: StrArg, start: isize, end: isize, reason: StrArg) {
    fill(error, null_mut(), *text, start, end, reason);
}

/// The character or byte at fault, if there is just one.
unsafe fn lone_culprit(error: Error, in_bytes: bool) -> Option<String> {
    let PyUnicodeErrorObject { object, start, end, .. } = *error;
    let index = usize::try_from(start).ok().filter(|_| end.checked_sub(start) == Some(1) && !object.is_null())?;
    if in_bytes {
        let byte = PyBytes_Check(object).then(|| bytes_slice(object).get(index))??;
        return Some(format!("byte 0x{byte:02x}"));
    }
    let code = (PyUnicode_Check(object) && PyUnicode_IS_READY(object)).then(|| units(object).chars().nth(index))??;
    Some(format!("character '{}'", EscapeSequence::hexadecimal(code)))
}

unsafe fn describe(error: Error, verb: &str) -> PyResult {
    if (*error).object.is_null() {
        return new_str("");
    }
    let shown = |field| PyObject_Str(Owned::new_ref_or_none(field).as_raw()).owned();
    let reason = shown((*error).reason)?;
    let subject =
        if verb == "translate" { new_str("")? } else { text!("'{}' codec ", Chars(*shown((*error).encoding)?))? };
    let (start, last, in_bytes) = ((*error).start, (*error).end.wrapping_sub(1), verb == "decode");
    let place = match lone_culprit(error, in_bytes) {
        Some(culprit) => format!("{culprit} in position {start}"),
        None => format!("{} in position {start}-{last}", if in_bytes { "bytes" } else { "characters" }),
    };
    text!("{}can't {verb} {place}: {}", Chars(*subject), Chars(*reason))
}

const UNICODE_ERROR: PyTypeObject = PyTypeObject {
    tp_members: members![PyUnicodeErrorObject:
        "encoding" => encoding: T_OBJECT, "The name of the codec.";
        "object" => object: T_OBJECT, "What was being converted.";
        "start" => start: T_PYSSIZET, "Where the bad part starts.";
        "end" => end: T_PYSSIZET, "Where the bad part ends.";
        "reason" => reason: T_OBJECT, "What is wrong with it.";
    ],
    tp_new: Some(BaseException_new),
    ..exception_kind!(PyUnicodeErrorObject: encoding, object, reason)
};

macro_rules! unicode_kinds {
    ($($kind:ident = $verb:literal, $init:ident: $signature:literal;)*) => {$(
        pub(super) const $kind: PyTypeObject = PyTypeObject {
            tp_str: reprfunc!(|error| describe(error, $verb)),
            tp_init: exception_init!(|error: PyObject, args| {
                const PARSE: Option<initproc> = initproc!($init [PARSE | ANONYMOUS]: $signature);
                PARSE.unwrap_unchecked()(error, args, null_mut()).status()
            }),
            ..UNICODE_ERROR
        };
    )*};
}

unicode_kinds! {
    ENCODE_ERROR = "encode", UnicodeEncodeError_init: "__init__(encoding, object, start, end, reason, /)";
    DECODE_ERROR = "decode", UnicodeDecodeError_init: "__init__(encoding, object, start, end, reason, /)";
    TRANSLATE_ERROR = "translate", UnicodeTranslateError_init: "__init__(object, start, end, reason, /)";
}

/// What an attribute must hold for C to use it. Python code can have put anything there.
#[derive(Clone, Copy)]
enum Holds {
    Text,
    Bytes,
}

impl Holds {
    unsafe fn get(self, field: *mut PyObject, name: &str) -> PyResult {
        match self {
            _ if field.is_null() => raise!(PyExc_TypeError, "{name} attribute not set"),
            Holds::Text if !PyUnicode_Check(field) => raise!(PyExc_TypeError, "{name} attribute must be unicode"),
            Holds::Bytes if !PyBytes_Check(field) => raise!(PyExc_TypeError, "{name} attribute must be bytes"),
            _ => Ok(Owned::new_ref(field)),
        }
    }

    /// A `str` keeps its length where `bytes` keeps its size.
    unsafe fn object_length(self, error: Error) -> PyResult<Py_ssize_t> {
        Ok(Py_SIZE(*self.get((*error).object, "object")?))
    }
}

/// Defines one accessor under each of its names: those for text, then the one for bytes.
macro_rules! accessors {
    ($($($for_text:ident)+, $for_bytes:ident: $definition:tt;)*) => {$(
        $(accessors!(@one $for_text Text $definition);)+
        accessors!(@one $for_bytes Bytes $definition);
    )*};
    (@one $name:ident $kind:ident { |$error:ident, $holds:pat_param $(, $extra:ident: $ty:ty)?| -> $result:ty $body:block }) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(exception: *mut PyObject $(, $extra: $ty)?) -> $result {
            let ($error, $holds): (Error, _) = (exception.cast(), Holds::$kind);
            c_result(|| $body)
        }
    };
}

accessors! {
    PyUnicodeEncodeError_GetEncoding, PyUnicodeDecodeError_GetEncoding: {
        |error, _| -> *mut PyObject { Holds::Text.get((*error).encoding, "encoding") }
    };
    PyUnicodeEncodeError_GetObject PyUnicodeTranslateError_GetObject, PyUnicodeDecodeError_GetObject: {
        |error, holds| -> *mut PyObject { holds.get((*error).object, "object") }
    };
    PyUnicodeEncodeError_GetReason PyUnicodeTranslateError_GetReason, PyUnicodeDecodeError_GetReason: {
        |error, _| -> *mut PyObject { Holds::Text.get((*error).reason, "reason") }
    };
    PyUnicodeEncodeError_GetStart PyUnicodeTranslateError_GetStart, PyUnicodeDecodeError_GetStart: {
        |error, holds, start: *mut Py_ssize_t| -> c_int {
            holds.object_length(error).map(|length| *start = (*error).start.max(0).min(length - 1))
        }
    };
    PyUnicodeEncodeError_GetEnd PyUnicodeTranslateError_GetEnd, PyUnicodeDecodeError_GetEnd: {
        |error, holds, end: *mut Py_ssize_t| -> c_int {
            holds.object_length(error).map(|length| *end = (*error).end.max(1).min(length))
        }
    };
    PyUnicodeEncodeError_SetStart PyUnicodeTranslateError_SetStart, PyUnicodeDecodeError_SetStart: {
        |error, _, start: Py_ssize_t| -> c_int { (*error).start = start; Ok(()) }
    };
    PyUnicodeEncodeError_SetEnd PyUnicodeTranslateError_SetEnd, PyUnicodeDecodeError_SetEnd: {
        |error, _, end: Py_ssize_t| -> c_int { (*error).end = end; Ok(()) }
    };
    PyUnicodeEncodeError_SetReason PyUnicodeTranslateError_SetReason, PyUnicodeDecodeError_SetReason: {
        |error, _, reason: *const c_char| -> c_int {
            PyUnicode_FromString(reason).check().map(|reason| Py_XSETREF(&raw mut (*error).reason, reason))
        }
    };
}

unsafe fn create(class: *mut PyObject, args: impl IntoPy) -> *mut PyObject {
    args.into_py().map_or(null_mut(), |args| PyObject_Call(class, *args, null_mut()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicodeEncodeError_Create(
    encoding: *const c_char,
    text: *const Py_UNICODE,
    length: Py_ssize_t,
    start: Py_ssize_t,
    end: Py_ssize_t,
    reason: *const c_char,
) -> *mut PyObject {
    let text = PyUnicode_FromWideChar(text, length).owned();
    create(PyExc_UnicodeEncodeError, (CStr::from_ptr(encoding), text, start, end, CStr::from_ptr(reason)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicodeDecodeError_Create(
    encoding: *const c_char,
    data: *const c_char,
    length: Py_ssize_t,
    start: Py_ssize_t,
    end: Py_ssize_t,
    reason: *const c_char,
) -> *mut PyObject {
    let data = c_slice(data.cast::<u8>(), length);
    create(PyExc_UnicodeDecodeError, (CStr::from_ptr(encoding), data, start, end, CStr::from_ptr(reason)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicodeTranslateError_Create(
    text: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
    reason: *const c_char,
) -> *mut PyObject {
    create(PyExc_UnicodeTranslateError, (text, start, end, CStr::from_ptr(reason)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicodeTranslateError_Create(
    text: *const Py_UNICODE,
    length: Py_ssize_t,
    start: Py_ssize_t,
    end: Py_ssize_t,
    reason: *const c_char,
) -> *mut PyObject {
    let text = PyUnicode_FromWideChar(text, length).owned();
    text.map_or(null_mut(), |text| _PyUnicodeTranslateError_Create(*text, start, end, reason))
}
