//! `starmap` and `accumulate` (Modules/itertoolsmodule.c).

use super::*;

/// A function and the iterator whose items it is given.
#[repr(C)]
pub(super) struct Applier {
    ob_base: PyObject,
    pub func: *mut PyObject,
    pub it: *mut PyObject,
}

pub(super) unsafe fn applier_new(ty: *mut PyTypeObject, function: *mut PyObject, iterable: *mut PyObject) -> PyResult {
    let it = iterator_of(iterable)?;
    new_gc_object(ty, |ob_base| Applier { ob_base, func: Py_NewRef(function), it: it.into_raw() })
}

pub(super) unsafe fn applier_reduce(this: *mut Applier) -> PyResult {
    (Py_TYPE(this), ((*this).func, (*this).it)).into_py()
}

unsafe fn starmap_next(this: *mut Applier) -> PyResult {
    let args = pull((*this).it)?;
    let args = if PyTuple_CheckExact(*args) { args } else { PySequence_Tuple(*args).owned()? };
    PyObject_Call((*this).func, *args, null_mut()).owned()
}

pub(super) static mut STARMAP: PyTypeObject = tool_type!(Applier: func, it; c"itertools.starmap",
    "starmap(function, iterable)\n\nYield function(*item) for each item.";
    new: newfunc!(applier_new: "starmap(function, iterable, /)", exact STARMAP),
    next: starmap_next, reduce: applier_reduce);

#[repr(C)]
struct Accumulate {
    ob_base: PyObject,
    /// NULL before the first item.
    total: *mut PyObject,
    it: *mut PyObject,
    /// NULL for addition.
    binop: *mut PyObject,
}

unsafe fn accumulate_new(ty: *mut PyTypeObject, iterable: *mut PyObject, binop: Option<*mut PyObject>) -> PyResult {
    let (it, binop) = (iterator_of(iterable)?, binop.unwrap_or_default());
    new_gc_object(ty, |ob_base| Accumulate { ob_base, total: null_mut(), it: it.into_raw(), binop: Py_XNewRef(binop) })
}

unsafe fn accumulate_next(this: *mut Accumulate) -> PyResult {
    let item = pull((*this).it)?;
    let total = match Owned::new_ref_or_none((*this).total) {
        None => item,
        Some(total) if (*this).binop.is_null() && PyLong_CheckExact(*total) && PyLong_CheckExact(*item) => {
            long_add(*total, *item)?
        }
        Some(total) if (*this).binop.is_null() => PyNumber_Add(*total, *item).owned()?,
        Some(total) => call((*this).binop, &[*total, *item])?,
    };
    accumulate_setstate(this, *total);
    Ok(total)
}

unsafe fn accumulate_reduce(this: *mut Accumulate) -> PyResult {
    if (*this).total != Py_None() {
        return (Py_TYPE(this), ((*this).it, (*this).binop), (*this).total).into_py();
    }
    // A state of `None` is never restored, so that total becomes a first item, which is then skipped.
    let items = call((&raw mut joining::CHAIN).cast(), &[*((),).into_py()?, (*this).it])?;
    let totals = call(Py_TYPE(this).cast(), &[*items, *(*this).binop.into_py()?])?;
    (&raw mut filters::ISLICE, (totals, 1, ())).into_py()
}

unsafe fn accumulate_setstate(this: *mut Accumulate, total: *mut PyObject) {
    Py_XSETREF(&raw mut (*this).total, Py_NewRef(total));
}

pub(super) static mut ACCUMULATE: PyTypeObject = tool_type!(Accumulate: binop, it, total; c"itertools.accumulate",
    "accumulate(iterable[, func])\n\nYield the running sums, or the running results of func.";
    new: newfunc!(accumulate_new: "accumulate(iterable, func=None)"),
    next: accumulate_next, reduce: accumulate_reduce, setstate: accumulate_setstate);
