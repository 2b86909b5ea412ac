//! The Rust halves of the trampolines in `variadic.c` (the variadic functions of Objects/call.c, Python/_warnings.c
//! and Python/sysmodule.c).

use super::build_value::{LengthType, build_arguments};
use crate::python::*;

type Object = *mut PyObject;
type Format = *const c_char;

// Rust code has `raise!`, `text!`, `call` and `into_py` instead; these are for a format that C supplied.
unsafe extern "C" {
    pub fn PyBytes_FromFormat(format: Format, ...) -> Object;
    pub fn PyUnicode_FromFormat(format: Format, ...) -> Object;
    pub fn PyErr_Format(class: Object, format: Format, ...) -> Object;
    pub fn Py_BuildValue(format: Format, ...) -> Object;
    pub fn PyTuple_Pack(size: Py_ssize_t, ...) -> Object;
    pub fn PyObject_CallFunction(callable: Object, format: Format, ...) -> Object;
    pub fn PyObject_CallMethod(object: Object, name: *const c_char, format: Format, ...) -> Object;
    pub fn PyErr_WarnFormat(category: Object, stack_level: Py_ssize_t, format: Format, ...) -> c_int;
    pub fn PyErr_ResourceWarning(source: Object, stack_level: Py_ssize_t, format: Format, ...) -> c_int;
    pub fn PySys_WriteStdout(format: Format, ...);
    pub fn PySys_WriteStderr(format: Format, ...);
    pub fn PySys_FormatStdout(format: Format, ...);
    pub fn PySys_FormatStderr(format: Format, ...);
}

unsafe extern "C" {
    fn vsnprintf(buffer: *mut c_char, size: usize, format: Format, rest: *mut VaList) -> c_int;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyOS_vsnprintf(buffer: *mut c_char, size: usize, format: Format, rest: *mut VaList) -> c_int {
    let length = vsnprintf(buffer, size, format, rest);
    if size > 0 {
        *buffer.add(size - 1) = 0;
    }
    length
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyTuple_PackV(size: Py_ssize_t, rest: &mut VaList) -> Object {
    if size < 0 { bad_internal_call() } else { tuple_from_fn(size, |_| Py_NewRef(rest.arg::<Object>())) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyErr_WarnFormatV(
    category: Object,
    level: Py_ssize_t,
    format: Format,
    rest: *mut VaList,
) -> c_int {
    c_result(|| warn_unicode(category, *PyUnicode_FromFormatV(format, rest).owned()?, level, null_mut()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyErr_ResourceWarningV(
    source: Object,
    level: Py_ssize_t,
    format: Format,
    rest: *mut VaList,
) -> c_int {
    c_result(|| warn_unicode(PyExc_ResourceWarning, *PyUnicode_FromFormatV(format, rest).owned()?, level, source))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyErr_WarnExplicitFormatV(
    category: Object,
    filename: *const c_char,
    line: c_int,
    module: *const c_char,
    registry: Object,
    format: Format,
    rest: *mut VaList,
) -> c_int {
    c_result(|| {
        let message = PyUnicode_FromFormatV(format, rest).owned()?;
        PyErr_WarnExplicit(category, utf8_str(*message)?.as_ptr().cast(), filename, line, module, registry).status()
    })
}

/// Writes to a stream of `sys`, or to C's if that fails. The current exception survives.
pub(super) unsafe fn write_to_sys(name: &CStr, fallback: *mut libc::FILE, text: impl FnOnce() -> PyResult) {
    let error = FetchedError::take();
    if let Ok(text) = text() {
        let stream = Owned::new_ref_or_none(PySys_GetObject(name.as_ptr()));
        if stream.is_none_or(|stream| call_method(*stream, id!("write"), &[*text]).is_err()) {
            PyErr_Clear();
            if let Ok(text) = utf8_str(*text) {
                libc::fputs(text.as_ptr().cast(), fallback);
            }
        }
    }
    error.restore();
}

/// What `printf` would print, cut at 1000 bytes.
unsafe fn printed(format: Format, rest: *mut VaList) -> PyResult {
    let mut buffer = [0; 1001];
    let length = PyOS_vsnprintf(buffer.as_mut_ptr(), buffer.len(), format, rest);
    text!("{}{}", CText(buffer.as_ptr()), if length as usize >= buffer.len() { "... truncated" } else { "" })
}

unsafe fn formatted(format: Format, rest: *mut VaList) -> PyResult {
    PyUnicode_FromFormatV(format, rest).owned()
}

macro_rules! stream_writers {
    ($($function:ident: $name:literal, $fallback:ident, $text:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $function(format: Format, rest: *mut VaList) {
            write_to_sys($name, $fallback, || $text(format, rest));
        }
    )*};
}

stream_writers! {
    _PySys_WriteStdoutV: c"stdout", C_STDOUT, printed;
    _PySys_WriteStderrV: c"stderr", C_STDERR, printed;
    _PySys_FormatStdoutV: c"stdout", C_STDOUT, formatted;
    _PySys_FormatStderrV: c"stderr", C_STDERR, formatted;
}

unsafe fn given<T>(pointer: *const T) -> PyResult<*mut T> {
    if pointer.is_null() { null_argument() } else { Ok(pointer.cast_mut()) }
}

unsafe fn call_with_format(callable: Object, format: Format, rest: &mut VaList, lengths: LengthType) -> PyResult {
    given(callable)?;
    if format.is_null() || *format == 0 {
        return call(callable, &[]);
    }
    let args = build_arguments(format, rest, lengths)?;
    match *tuple_items(*args) {
        // A lone tuple is the argument list, so that "(ii)" means the same as "ii".
        [only] if PyTuple_Check(only) => call(callable, tuple_items(only)),
        ref all => call(callable, all),
    }
}

unsafe fn attribute_by_text(object: Object, name: *const c_char) -> PyResult {
    PyObject_GetAttrString(given(object)?, given(name)?).owned()
}

unsafe fn attribute_by_id(object: Object, name: *mut _Py_Identifier) -> PyResult {
    getattr(given(object)?, _PyUnicode_FromId(given(name)?).check()?)
}

unsafe fn must_be_callable(attribute: Owned) -> PyResult {
    if PyCallable_Check(*attribute) == 0 {
        return raise!(PyExc_TypeError, "attribute of type '{:.200}' is not callable", type_name(*attribute));
    }
    Ok(attribute)
}

macro_rules! calls_with_format {
    ($lengths:ident: $function:ident, $method:ident, $method_by_id:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $function(callable: Object, format: Format, rest: &mut VaList) -> Object {
            call_with_format(callable, format, rest, LengthType::$lengths).into_c()
        }
        calls_with_format!(@method $lengths $method, *const c_char, attribute_by_text);
        calls_with_format!(@method $lengths $method_by_id, *mut _Py_Identifier, attribute_by_id);
    };
    (@method $lengths:ident $method:ident, $name:ty, $attribute:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $method(object: Object, name: $name, format: Format, rest: &mut VaList) -> Object {
            c_result(|| call_with_format(*must_be_callable($attribute(object, name)?)?, format, rest, LengthType::$lengths))
        }
    };
}

calls_with_format!(Int: _PyObject_CallFunctionV, _PyObject_CallMethodV, _PyObject_CallMethodIdV);
calls_with_format!(Size: _PyObject_CallFunctionV_SizeT, _PyObject_CallMethodV_SizeT, _PyObject_CallMethodIdV_SizeT);

/// The arguments end at a NULL.
#[unsafe(no_mangle)]
unsafe extern "C" fn _PyObject_CallFunctionObjArgsV(callable: Object, rest: &mut VaList) -> Object {
    let mut args = std::iter::repeat_with(|| rest.arg::<Object>()).take_while(|arg| !arg.is_null());
    let mut few = [null_mut(); 8];
    let count = few.iter_mut().zip(&mut args).map(|(slot, arg)| *slot = arg).count();
    let many: Vec<Object> = if count == few.len() { few.into_iter().chain(args).collect() } else { Vec::new() };
    c_result(|| Ok(call_function_obj_args(given(callable)?, if many.is_empty() { &few[..count] } else { &many })))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyObject_CallMethodObjArgsV(object: Object, name: Object, rest: &mut VaList) -> Object {
    c_result(|| Ok(_PyObject_CallFunctionObjArgsV(*getattr(given(object)?, given(name)?)?, rest)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _PyObject_CallMethodIdObjArgsV(
    object: Object,
    name: *mut _Py_Identifier,
    rest: &mut VaList,
) -> Object {
    c_result(|| Ok(_PyObject_CallFunctionObjArgsV(*attribute_by_id(object, name)?, rest)))
}
