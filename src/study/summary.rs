//! A short description of any object, made without running Python code, allocating an object or touching a count.
//!
//! It copes with objects that are only half built, whose pointers may still be NULL.

use super::output::{clip, printable, printable_codes};
use crate::python::*;

const MAX_CHARS: usize = 40;
const MAX_ITEMS: usize = 6;
const MAX_COLUMNS: usize = 60;
const MAX_NESTING: usize = 2;

/// Like a `repr`, without addresses, and cut short with an ellipsis.
pub unsafe fn summary(object: *mut PyObject) -> String {
    clip(&describe(object, 0), MAX_COLUMNS)
}

/// The characters of a name, safe to show, or `?` if it is not a `str`.
pub unsafe fn name_text(name: *mut PyObject) -> String {
    if name.is_null() || !PyUnicode_Check(name) || !PyUnicode_IS_READY(name) {
        return "?".into();
    }
    printable_codes(units(name).chars().take(1000))
}

/// A C string, safe to show.
pub unsafe fn c_name_text(name: *const c_char) -> String {
    if name.is_null() { "?".into() } else { printable(&CStr::from_ptr(name).to_string_lossy()) }
}

fn quoted(prefix: &str, text: String, length: usize) -> String {
    format!("{prefix}'{text}{}'", if length > MAX_CHARS { "…" } else { "" })
}

fn listed(brackets: [&str; 2], length: Py_ssize_t, nesting: usize, items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.take(if nesting < MAX_NESTING { MAX_ITEMS } else { 0 }).collect();
    shown.extend((shown.len() < length as usize).then(|| "…".into()));
    format!("{}{}{}", brackets[0], shown.join(", "), brackets[1])
}

unsafe fn describe(object: *mut PyObject, nesting: usize) -> String {
    if object.is_null() {
        return "NULL".into();
    }
    let singletons = [
        (Py_None(), "None"),
        (Py_True(), "True"),
        (Py_False(), "False"),
        (Py_Ellipsis(), "Ellipsis"),
        (Py_NotImplemented(), "NotImplemented"),
    ];
    if let Some(&(_, name)) = singletons.iter().find(|(singleton, _)| *singleton == object) {
        return name.into();
    }
    // What a dying object refers to may be gone already.
    let known =
        (Py_REFCNT(object) > 0).then(|| describe_value(object, nesting).or_else(|| describe_named(object))).flatten();
    known.unwrap_or_else(|| format!("<{} object>", c_name_text((*Py_TYPE(object)).tp_name)))
}

/// The exact built-in types that have a literal.
unsafe fn describe_value(object: *mut PyObject, nesting: usize) -> Option<String> {
    let inner = |item: &*mut PyObject| describe(*item, nesting + 1);
    Some(if PyLong_CheckExact(object) {
        long_value::<i128>(object)
            .map_or_else(|| format!("<int of {} digits>", Py_SIZE(object).abs()), |value| value.to_string())
    } else if PyFloat_CheckExact(object) {
        format!("{:?}", PyFloat_AS_DOUBLE(object)).to_lowercase()
    } else if PyUnicode_CheckExact(object) && PyUnicode_IS_READY(object) {
        quoted("", printable_codes(units(object).chars().take(MAX_CHARS)), units(object).len())
    } else if PyBytes_CheckExact(object) {
        let bytes = bytes_slice(object);
        quoted("b", bytes[..bytes.len().min(MAX_CHARS)].escape_ascii().to_string(), bytes.len())
    } else if PyTuple_CheckExact(object) {
        listed(
            ["(", if Py_SIZE(object) == 1 { ",)" } else { ")" }],
            Py_SIZE(object),
            nesting,
            tuple_items(object).iter().map(inner),
        )
    } else if PyList_CheckExact(object) {
        listed(["[", "]"], Py_SIZE(object), nesting, list_items(object).iter().map(inner))
    } else if PyDict_CheckExact(object) && !(*object.cast::<PyDictObject>()).ma_keys.is_null() {
        let is_name = |&(key, name): &(_, _)| name_text(key) == "__name__" && PyUnicode_Check(name);
        if let Some((_, name)) = dict_pairs(object).next().filter(is_name) {
            return Some(format!("<dict of {}>", name_text(name)));
        }
        let pairs = dict_pairs(object).map(|(key, value)| format!("{}: {}", inner(&key), inner(&value)));
        listed(["{", "}"], PyDict_GET_SIZE(object), nesting, pairs)
    } else {
        return None;
    })
}

/// The types whose instances have a name.
unsafe fn describe_named(object: *mut PyObject) -> Option<String> {
    let ty = Py_TYPE(object);
    let is_descriptor = [
        &raw mut PyMethodDescr_Type,
        &raw mut PyWrapperDescr_Type,
        &raw mut PyGetSetDescr_Type,
        &raw mut PyMemberDescr_Type,
    ];
    let (kind, name) = if PyType_Check(object) {
        ("class".into(), c_name_text((*object.cast::<PyTypeObject>()).tp_name))
    } else if PyFunction_Check(object) {
        ("function".into(), name_text((*object.cast::<PyFunctionObject>()).func_qualname))
    } else if PyMethod_Check(object) {
        let function =
            Some((*object.cast::<PyMethodObject>()).im_func).filter(|&it| !it.is_null() && PyFunction_Check(it))?;
        ("bound method".into(), name_text((*function.cast::<PyFunctionObject>()).func_qualname))
    } else if PyCFunction_Check(object) {
        ("built-in".into(), c_name_text((*object.cast::<PyCFunctionObject>()).m_ml.as_ref()?.ml_name))
    } else if PyCode_Check(object) {
        ("code".into(), name_text((*object.cast::<PyCodeObject>()).co_name))
    } else if PyFrame_Check(object) {
        ("frame of".into(), name_text((*object.cast::<PyFrameObject>()).f_code.as_ref()?.co_name))
    } else if PyModule_Check(object) {
        ("module".into(), name_text((*object.cast::<PyModuleObject>()).md_name))
    } else if PyGen_CheckExact(object) || PyCoro_CheckExact(object) {
        (c_name_text((*ty).tp_name), name_text((*object.cast::<PyGenObject>()).gi_qualname))
    } else if is_descriptor.contains(&ty) {
        (c_name_text((*ty).tp_name), name_text((*object.cast::<PyDescrObject>()).d_name))
    } else {
        return None;
    };
    Some(format!("<{kind} {name}>"))
}
