//! The built-ins that ask one thing of an object (Python/bltinmodule.c).

use crate::python::*;

/// Built-ins that are another name for a function of the C API.
macro_rules! forwarding {
    ($($name:ident($($argument:ident),*) = $body:expr;)*) => {$(
        pub(super) unsafe fn $name(_: *mut PyObject, $($argument: *mut PyObject),*) -> impl Returned {
            $body
        }
    )*};
}

forwarding! {
    builtin_abs(x) = PyNumber_Absolute(x);
    builtin_ascii(object) = PyObject_ASCII(object);
    builtin_bin(number) = PyNumber_ToBase(number, 2);
    builtin_callable(object) = PyCallable_Check(object) != 0;
    builtin_delattr(object, name) = PyObject_SetAttr(object, name, null_mut()).status();
    builtin_dir(object) = PyObject_Dir(object);
    builtin_divmod(x, y) = PyNumber_Divmod(x, y);
    builtin_hash(object) = PyObject_Hash(object).or_raised();
    builtin_hex(number) = PyNumber_ToBase(number, 16);
    builtin_id(object) = PyLong_FromVoidPtr(object.cast());
    builtin_issubclass(class, classes) = PyObject_IsSubclass(class, classes).truth();
    builtin_oct(number) = PyNumber_ToBase(number, 8);
    builtin_pow(base, exponent, modulus) = PyNumber_Power(base, exponent, modulus);
    builtin_repr(object) = PyObject_Repr(object);
    builtin_setattr(object, name, value) = PyObject_SetAttr(object, name, value).status();
}

#[inline(always)]
pub unsafe fn builtin_len(module: *mut PyObject, object: *mut PyObject) -> PyResult {
    probe!(builtin_len(module, object));
    long_from_i64(PyObject_Size(object).check()? as i64).owned()
}

pub unsafe fn builtin_isinstance(_: *mut PyObject, object: *mut PyObject, classes: *mut PyObject) -> PyResult<bool> {
    PyObject_IsInstance(object, classes).truth()
}

pub(super) unsafe fn builtin_chr(_: *mut PyObject, code: c_int) -> *mut PyObject {
    PyUnicode_FromOrdinal(code)
}

pub(super) unsafe fn builtin_ord(_: *mut PyObject, character: *mut PyObject) -> PyResult<Py_UCS4> {
    let text = if PyUnicode_Check(character) {
        ready_units(character)?
    } else if PyBytes_Check(character) {
        Units::Ucs1(bytes_slice(character))
    } else if PyByteArray_Check(character) {
        Units::Ucs1(bytearray_slice(character))
    } else {
        return raise!(PyExc_TypeError, "ord() expected string of length 1, but {:.200} found", type_name(character));
    };
    match text.len() {
        1 => Ok(text.at(0)),
        length => raise!(PyExc_TypeError, "ord() expected a character, but string of length {length} found"),
    }
}

pub(super) unsafe fn builtin_format(_: *mut PyObject, value: *mut PyObject, spec: Option<StrArg>) -> *mut PyObject {
    PyObject_Format(value, spec.map_or(null_mut(), |spec| *spec))
}

unsafe fn attribute_name(caller: &str, name: *mut PyObject) -> PyResult<*mut PyObject> {
    if PyUnicode_Check(name) { Ok(name) } else { raise!(PyExc_TypeError, "{caller}(): attribute name must be string") }
}

pub(super) unsafe fn builtin_getattr(
    _: *mut PyObject,
    object: *mut PyObject,
    name: *mut PyObject,
    default: Option<*mut PyObject>,
) -> PyResult {
    let name = attribute_name("getattr", name)?;
    match default {
        Some(default) => Ok(lookup_attr(object, name)?.unwrap_or_else(|| Owned::new_ref(default))),
        None => getattr(object, name),
    }
}

pub(super) unsafe fn builtin_hasattr(_: *mut PyObject, object: *mut PyObject, name: *mut PyObject) -> PyResult<bool> {
    Ok(lookup_attr(object, attribute_name("hasattr", name)?)?.is_some())
}

pub(super) unsafe fn builtin_round(_: *mut PyObject, number: *mut PyObject, places: Option<*mut PyObject>) -> PyResult {
    if PyFloat_CheckExact(number) {
        return float___round__(number, places);
    }
    match lookup_special(number, id!("__round__"))? {
        Some(method) => call(*method, places.as_slice()),
        None => raise!(PyExc_TypeError, "type {:.100} doesn't define __round__ method", type_name(number)),
    }
}
