//! Python 2.7's `int()` as an extension type, to read beside 3.7's `long_new`.
//!
//! This is ferropy with one more built-in module:
//! `cargo run --example python27_int -- -c "from python27 import int; print(int(x=b'010', base=0))"`.
//!
//! 2.7's `str` is played by `bytes`, its `unicode` by `str`, and its `long` by 3.7's `int`.
#![allow(unsafe_op_in_unsafe_fn, non_upper_case_globals, non_snake_case)]

use std::ffi::CString;
use std::os::unix::ffi::OsStringExt;

use ferropy::cli::Py_Main;
use ferropy::python::*;

unsafe extern "C" {
    fn PyArg_ParseTupleAndKeywords(
        args: *mut PyObject,
        kwargs: *mut PyObject,
        format: *const c_char,
        names: *const *const c_char,
        ...
    ) -> c_int;
}

/// One machine word, where 3.7 has an array of digits.
#[repr(C)]
struct PyIntObject {
    ob_base: PyObject,
    ob_ival: c_long,
}

/// 2.7 parses `base` as a C int, so it needs a value that stands for "not given".
const NO_BASE: c_int = -909;

unsafe fn type_error(message: std::fmt::Arguments) -> PyResult {
    Err(set_error(PyExc_TypeError, message))
}

unsafe extern "C" fn int_new(ty: *mut PyTypeObject, args: *mut PyObject, kwargs: *mut PyObject) -> *mut PyObject {
    let (mut x, mut base) = (null_mut::<PyObject>(), NO_BASE);
    let names = [c"x".as_ptr(), c"base".as_ptr(), null()];
    if PyArg_ParseTupleAndKeywords(args, kwargs, c"|Oi:int".as_ptr(), names.as_ptr(), &raw mut x, &raw mut base) == 0 {
        return null_mut();
    }
    let value = match (x.is_null(), base) {
        (true, NO_BASE) => 0.into_py(),
        (true, _) => type_error(format_args!("int() missing string argument")),
        (false, NO_BASE) => PyNumber_Int(x),
        _ if PyBytes_Check(x) => PyInt_FromString(bytes_slice(x), base),
        _ if PyUnicode_Check(x) => PyInt_FromUnicode(x, base),
        _ => type_error(format_args!("int() can't convert non-string with explicit base")),
    };
    value.and_then(|value| narrowed(ty, value)).into_c()
}

/// A value that does not fit a word stays a `long`, which a subclass cannot return.
unsafe fn narrowed(ty: *mut PyTypeObject, value: Owned) -> PyResult {
    match long_value::<c_long>(*value) {
        Some(word) => new_instance(ty).inspect(|int| (*int.cast::<PyIntObject>()).ob_ival = word),
        None if ty == &raw mut PyInt_Type => Ok(value),
        None => Err(set_error(PyExc_OverflowError, format_args!("Python int too large to convert to C long"))),
    }
}

/// The number route: `__int__`, then `__trunc__`, then the text routes in base 10.
unsafe fn PyNumber_Int(x: *mut PyObject) -> PyResult {
    if let Some(convert) = lookup_special(x, *new_str("__int__")?)? {
        let result = call(*convert, &[])?;
        if !PyLong_Check(*result) {
            return type_error(format_args!("__int__ returned non-int (type {})", type_name(*result)));
        }
        return Ok(result);
    }
    if let Some(truncate) = lookup_attr(x, *new_str("__trunc__")?)? {
        let result = call(*truncate, &[])?;
        if lookup_attr(*result, *new_str("__int__")?)?.is_none() {
            return type_error(format_args!("__trunc__ returned non-Integral (type {})", type_name(*result)));
        }
        return PyNumber_Int(*result);
    }
    if PyUnicode_Check(x) {
        return PyInt_FromUnicode(x, 10);
    }
    let Ok(text) = Buffer::get(x) else {
        return type_error(format_args!("int() argument must be a string or a number, not '{}'", type_name(x)));
    };
    // 2.7 parses a C string, and only then notices that it ended early.
    let before_nul = text.split(|&byte| byte == 0).next().unwrap_or_default();
    let value = PyInt_FromString(before_nul, 10)?;
    if before_nul.len() < text.len() {
        Err(set_error(PyExc_ValueError, format_args!("null byte in argument for int()")))
    } else {
        Ok(value)
    }
}

/// The unicode route turns every kind of digit and space into ASCII, and takes the string route.
unsafe fn PyInt_FromUnicode(x: *mut PyObject, base: c_int) -> PyResult {
    let mut length = 0;
    let wide = PyUnicode_AsUnicodeAndSize(x, &mut length).check()?;
    let mut text = vec![0; length as usize + 1];
    PyUnicode_EncodeDecimal(wide, length, text.as_mut_ptr().cast(), null()).check()?;
    PyInt_FromString(&text[..length as usize], base)
}

/// The string route. Unlike 3.7, it allows spaces after the sign, reads a leading zero as octal, and has no underscores.
unsafe fn PyInt_FromString(text: &[u8], base: c_int) -> PyResult {
    if base != 0 && !(2..=36).contains(&base) {
        return Err(set_error(PyExc_ValueError, format_args!("int() base must be >= 2 and <= 36, or 0")));
    }
    let text = text.trim_ascii_start();
    let (sign, digits) = text.split_at(usize::from(matches!(text.first(), Some(b'+' | b'-'))));
    let digits = digits.trim_ascii();
    let radix = if base == 0 && matches!(digits, [b'0', b'0'..=b'9', ..]) { 8 } else { base };
    let literal = CString::new([sign, digits].concat()).ok().filter(|_| digits.iter().all(u8::is_ascii_alphanumeric));
    if let Some(Ok(value)) = literal.map(|literal| PyLong_FromString(literal.as_ptr(), null_mut(), radix).owned()) {
        return Ok(value);
    }
    let shown = PyBytes_Repr(*new_bytes(text)?, 1).owned()?;
    Err(set_error(
        PyExc_ValueError,
        format_args!("invalid literal for int() with base {base}: {}", &utf8_str(*shown)?[1..]),
    ))
}

unsafe extern "C" fn int_int(int: *mut PyObject) -> *mut PyObject {
    PyLong_FromLong((*int.cast::<PyIntObject>()).ob_ival)
}

unsafe extern "C" fn int_repr(int: *mut PyObject) -> *mut PyObject {
    (*int.cast::<PyIntObject>()).ob_ival.to_string().into_py().into_c()
}

static mut int_as_number: PyNumberMethods =
    PyNumberMethods { nb_int: Some(int_int), nb_index: Some(int_int), ..PyNumberMethods::ZEROED };

static mut PyInt_Type: PyTypeObject = PyTypeObject {
    tp_repr: Some(int_repr),
    tp_as_number: &raw mut int_as_number,
    tp_flags: TypeFlags::DEFAULT.union(TypeFlags::BASETYPE),
    tp_new: Some(int_new),
    ..PyTypeObject::new::<PyIntObject>(c"python27.int")
};

unsafe extern "C" fn PyInit_python27() -> *mut PyObject {
    static mut MODULE: PyModuleDef = PyModuleDef::new(c"python27", c"Python 2.7's int.", null_mut());
    c_result(|| {
        let module = PyModule_Create(&raw mut MODULE).owned()?;
        module_add_type(*module, &raw mut PyInt_Type).map(|()| module)
    })
}

fn main() {
    let arguments = std::env::args_os().filter_map(|argument| CString::new(argument.into_vec()).ok());
    unsafe {
        let mut wide: Vec<_> = arguments.map(|argument| Py_DecodeLocale(argument.as_ptr(), null_mut())).collect();
        PyImport_AppendInittab(c"python27".as_ptr(), Some(PyInit_python27));
        std::process::exit(Py_Main(wide.len() as c_int, wide.as_mut_ptr()));
    }
}
