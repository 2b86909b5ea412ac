//! Cells: the variables that closures share (Objects/cellobject.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCell_New(value: *mut PyObject) -> *mut PyObject {
    let cell = _PyObject_GC_New(&raw mut PyCell_Type);
    if !cell.is_null() {
        (*cell.cast::<PyCellObject>()).ob_ref = Py_XNewRef(value);
        _PyObject_GC_TRACK(cell);
    }
    cell
}

/// NULL, with no exception, if the cell is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCell_Get(cell: *mut PyObject) -> *mut PyObject {
    if PyCell_Check(cell) { Py_XNewRef(PyCell_GET(cell)) } else { bad_internal_call() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCell_Set(cell: *mut PyObject, value: *mut PyObject) -> c_int {
    if !PyCell_Check(cell) {
        return bad_internal_call();
    }
    Py_XSETREF(&raw mut (*cell.cast::<PyCellObject>()).ob_ref, Py_XNewRef(value));
    0
}

unsafe fn cell_get_contents(cell: *mut PyObject) -> PyResult {
    Owned::new_ref_or_none(PyCell_GET(cell)).ok_or_else(|| raise!(PyExc_ValueError, "Cell is empty"))
}

unsafe fn cell_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyCell_Check(right) {
        return Ok(Owned::not_implemented());
    }
    match [left, right].map(|cell| Owned::new_ref_or_none(PyCell_GET(cell))) {
        [Some(left), Some(right)] => PyObject_RichCompare(*left, *right, op).owned(),
        [left, right] => compare_values(left.is_some(), right.is_some(), op).into_py(),
    }
}

unsafe fn cell_repr(cell: *mut PyObject) -> PyResult {
    match PyCell_GET(cell).check() {
        Ok(value) => text!("<cell at {cell:p}: {:.80} object at {value:p}>", type_name(value)),
        Err(_) => text!("<cell at {cell:p}: empty>"),
    }
}

#[unsafe(no_mangle)]
pub static mut PyCell_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: dealloc_fields!(PyCellObject: ob_ref),
    tp_repr: reprfunc!(cell_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverse_fields!(PyCellObject: ob_ref),
    tp_clear: clear_fields!(PyCellObject: ob_ref),
    tp_richcompare: richcmpfunc!(cell_richcompare),
    tp_getset: getsets!["cell_contents" => cell_get_contents, PyCell_Set;],
    tp_free: Some(PyObject_GC_Del),
    ..PyTypeObject::new::<PyCellObject>(c"cell")
};
