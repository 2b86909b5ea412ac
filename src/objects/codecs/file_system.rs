//! File names and the locale's text, to and from `str` (Objects/unicodeobject.c).

use super::encoder::new_encode_error;
use crate::modules::PyOS_FSPath;
use crate::python::*;

const NOT_CONVERTIBLE: c_int = -2;

unsafe fn wants_surrogateescape(errors: Errors) -> PyResult<c_int> {
    match ErrorPolicy::named(errors) {
        ErrorPolicy::Strict => Ok(0),
        ErrorPolicy::SurrogateEscape => Ok(1),
        _ => raise!(
            PyExc_ValueError,
            "only 'strict' and 'surrogateescape' error handlers are supported, not '{}'",
            CText(errors)
        ),
    }
}

unsafe fn raise_instance(exception: Owned) -> PyResult {
    PyCodec_StrictErrors(*exception).owned()
}

/// Unless `current_locale`, UTF-8 mode overrides the locale.
unsafe fn unicode_decode_locale(
    start: *const c_char,
    size: Py_ssize_t,
    errors: Errors,
    current_locale: bool,
) -> PyResult {
    let escape = wants_surrogateescape(errors)?;
    let Ok(text) = CStr::from_bytes_with_nul(c_slice(start.cast(), size + 1)) else {
        return raise!(PyExc_ValueError, "embedded null byte");
    };
    // Every locale agrees on printable ASCII, but for the two characters that Shift JIS moves.
    if text.to_bytes().iter().all(|byte| (b' '..b'\\').contains(byte) || (b']'..b'~').contains(byte)) {
        return str_from_ascii(text.to_bytes());
    }
    let (mut wide, mut length, mut reason) = (null_mut(), 0, null());
    match _Py_DecodeLocaleEx(start, &mut wide, &mut length, &mut reason, current_locale.into(), escape) {
        0 => {
            let string = PyUnicode_FromWideChar(wide, length as Py_ssize_t);
            PyMem_RawFree(wide.cast());
            string.owned()
        }
        NOT_CONVERTIBLE => {
            let args = ("locale", text.to_bytes(), length, length + 1, CStr::from_ptr(reason)).into_py()?;
            raise_instance(call(PyExc_UnicodeDecodeError, tuple_items(*args))?)
        }
        _ => no_memory(),
    }
}

unsafe fn unicode_encode_locale(string: *mut PyObject, errors: Errors, current_locale: bool) -> PyResult {
    let escape = wants_surrogateescape(errors)?;
    let wide = PyUnicode_AsWideCharString(string, null_mut()).check()?;
    let (mut encoded, mut position, mut reason) = (null_mut(), 0, null());
    let status = _Py_EncodeLocaleEx(wide, &mut encoded, &mut position, &mut reason, current_locale.into(), escape);
    PyMem_Free(wide.cast());
    match status {
        0 => {
            let bytes = PyBytes_FromString(encoded);
            PyMem_RawFree(encoded.cast());
            bytes.owned()
        }
        NOT_CONVERTIBLE => {
            raise_instance(new_encode_error(c"locale", string, position..position + 1, CStr::from_ptr(reason))?)
        }
        _ => no_memory(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_DecodeLocaleAndSize(
    start: *const c_char,
    size: Py_ssize_t,
    errors: Errors,
) -> *mut PyObject {
    unicode_decode_locale(start, size, errors, true).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_DecodeLocale(string: *const c_char, errors: Errors) -> *mut PyObject {
    PyUnicode_DecodeLocaleAndSize(string, libc::strlen(string) as Py_ssize_t, errors)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_EncodeLocale(string: *mut PyObject, errors: Errors) -> *mut PyObject {
    unicode_encode_locale(string, errors, true).into_c()
}

/// Until start-up has loaded the file system's codec, which takes file names, the C library converts them.
unsafe fn has_file_system_codec() -> bool {
    (*current_interpreter()).fscodec_initialized != 0 && !Py_FileSystemDefaultEncoding.is_null()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_DecodeFSDefaultAndSize(start: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    if has_file_system_codec() {
        return PyUnicode_Decode(start, size, Py_FileSystemDefaultEncoding, Py_FileSystemDefaultEncodeErrors);
    }
    c_result(|| {
        let terminated = PyBytes_FromStringAndSize(start, size).owned()?;
        unicode_decode_locale(PyBytes_AS_STRING(*terminated), size, c"surrogateescape".as_ptr(), false)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_DecodeFSDefault(name: *const c_char) -> *mut PyObject {
    PyUnicode_DecodeFSDefaultAndSize(name, libc::strlen(name) as Py_ssize_t)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_EncodeFSDefault(name: *mut PyObject) -> *mut PyObject {
    if has_file_system_codec() {
        return PyUnicode_AsEncodedString(name, Py_FileSystemDefaultEncoding, Py_FileSystemDefaultEncodeErrors);
    }
    unicode_encode_locale(name, c"surrogateescape".as_ptr(), false).into_c()
}

/// The protocol of an `O&` converter that stores a new reference, and releases it when called again with NULL.
unsafe fn convert_path(
    argument: *mut PyObject,
    place: *mut c_void,
    convert: unsafe fn(*mut PyObject) -> PyResult,
) -> c_int {
    if argument.is_null() {
        Py_CLEAR(place.cast::<*mut PyObject>());
        return 1;
    }
    convert(argument).map(|path| *place.cast() = path.into_raw()).map_or(0, |()| Py_CLEANUP_SUPPORTED)
}

unsafe fn path_as_bytes(argument: *mut PyObject) -> PyResult {
    let path = PyOS_FSPath(argument).owned()?;
    let bytes = if PyBytes_Check(*path) { path } else { PyUnicode_EncodeFSDefault(*path).owned()? };
    if bytes_slice(*bytes).contains(&0) { raise!(PyExc_ValueError, "embedded null byte") } else { Ok(bytes) }
}

unsafe fn path_as_str(argument: *mut PyObject) -> PyResult {
    let mut path =
        if PyObject_CheckBuffer(argument) { Owned::new_ref(argument) } else { PyOS_FSPath(argument).owned()? };
    if !PyUnicode_Check(*path) {
        if !PyBytes_Check(*path) {
            let actual = type_name(argument);
            warn(
                PyExc_DeprecationWarning,
                format_args!("path should be string, bytes, or os.PathLike, not {actual:.200}"),
            )?;
        }
        let bytes = PyBytes_FromObject(*path).owned()?;
        path = PyUnicode_DecodeFSDefaultAndSize(PyBytes_AS_STRING(*bytes), Py_SIZE(*bytes)).owned()?;
    }
    if ready_units(*path)?.chars().any(|ch| ch == 0) {
        raise!(PyExc_ValueError, "embedded null character")
    } else {
        Ok(path)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FSConverter(argument: *mut PyObject, place: *mut c_void) -> c_int {
    convert_path(argument, place, path_as_bytes)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FSDecoder(argument: *mut PyObject, place: *mut c_void) -> c_int {
    convert_path(argument, place, path_as_str)
}
