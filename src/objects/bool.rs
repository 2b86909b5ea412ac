//! `bool`, the subclass of `int` with two instances (Objects/boolobject.c).

use super::long::static_long;
use crate::python::*;

#[unsafe(no_mangle)]
pub static mut _Py_FalseStruct: PyLongObject = static_long(&raw mut PyBool_Type, 0);
#[unsafe(no_mangle)]
pub static mut _Py_TrueStruct: PyLongObject = static_long(&raw mut PyBool_Type, 1);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBool_FromLong(value: c_long) -> *mut PyObject {
    returned_pointer(value != 0)
}

unsafe fn bool_new(_: *mut PyTypeObject, value: Option<*mut PyObject>) -> PyResult<bool> {
    value.map_or(Ok(false), |value| is_true(value))
}

unsafe fn bool_repr(value: *mut PyObject) -> Owned {
    Owned::new_ref(if value == Py_True() { id!("True") } else { id!("False") })
}

/// A slot that gives a bool for two bools, and leaves anything else to `int`.
macro_rules! logical_operator {
    ($slot:ident, $operator:tt) => {
        binaryfunc!(|a: *mut PyObject, b| match PyBool_Check(a) && PyBool_Check(b) {
            true => ((a == Py_True()) $operator (b == Py_True())).into_py(),
            false => (*PyLong_Type.tp_as_number).$slot.unwrap_unchecked()(a, b).owned(),
        })
    };
}

#[unsafe(no_mangle)]
pub static mut PyBool_Type: PyTypeObject = PyTypeObject {
    tp_repr: reprfunc!(bool_repr),
    tp_as_number: static_table!(PyNumberMethods {
        nb_and: logical_operator!(nb_and, &),
        nb_xor: logical_operator!(nb_xor, ^),
        nb_or: logical_operator!(nb_or, |),
    }),
    tp_str: reprfunc!(bool_repr),
    tp_doc: c"bool(x) -> bool\n\nWhether x is true. The only instances are True and False.".as_ptr(),
    tp_base: &raw mut PyLong_Type,
    tp_new: newfunc!(bool_new: "bool([x], /)"),
    ..PyTypeObject::new::<PyLongObject>(c"bool")
};
