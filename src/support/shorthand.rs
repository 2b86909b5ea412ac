//! The C API calls that most code makes, in the shape that `?` wants.

use crate::modules::operator::get_item_at_once;
use crate::python::*;

#[inline]
pub unsafe fn call(callable: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    _PyObject_FastCallDict(callable, args.as_ptr(), args.len() as Py_ssize_t, null_mut()).owned()
}

/// `function(item)`, going straight into a C function or an `itemgetter`.
#[inline(always)]
pub unsafe fn apply(function: *mut PyObject, item: *mut PyObject) -> PyResult {
    if PyCFunction_Check(function) {
        let def = (*function.cast::<PyCFunctionObject>()).m_ml;
        if let Some(result) = call_at_once(function, def, PyCFunction_GET_SELF(function), &item, 1) {
            return result.owned();
        }
    }
    get_item_at_once(function, item).map_or_else(|| call(function, &[item]), Ok)
}

#[inline]
pub unsafe fn call_method(object: *mut PyObject, name: *mut PyObject, args: &[*mut PyObject]) -> PyResult {
    call(*getattr(object, name)?, args)
}

#[inline]
pub unsafe fn getattr(object: *mut PyObject, name: *mut PyObject) -> PyResult {
    PyObject_GetAttr(object, name).owned()
}

/// `None` in place of an `AttributeError`.
#[inline]
pub unsafe fn lookup_attr(object: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    let mut value = null_mut();
    _PyObject_LookupAttr(object, name, &mut value).check()?;
    Ok(Owned::steal_or_none(value))
}

/// A special method, looked up on the type alone and bound to the object.
#[inline]
pub unsafe fn lookup_special(object: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(attribute) = Owned::new_ref_or_none(_PyType_Lookup(Py_TYPE(object), name)) else { return Ok(None) };
    match (*Py_TYPE(*attribute)).tp_descr_get {
        Some(get) => get(*attribute, object, Py_TYPE(object).cast()).owned().map(Some),
        None => Ok(Some(attribute)),
    }
}

#[inline]
pub unsafe fn is_true(object: *mut PyObject) -> PyResult<bool> {
    Ok(object == Py_True() || object != Py_False() && PyObject_IsTrue(object).truth()?)
}

/// `left is right or left == right`, as containers compare their items.
#[inline]
pub unsafe fn same_or_equal(left: *mut PyObject, right: *mut PyObject) -> PyResult<bool> {
    Ok(left == right || PyObject_RichCompareBool(left, right, Py_EQ).truth()?)
}

/// Clears the current exception if it is a `class`; any other stays raised.
#[inline]
pub unsafe fn swallow(class: *mut PyObject) -> PyResult<()> {
    if PyErr_ExceptionMatches(class) == 0 {
        return Err(Raised);
    }
    PyErr_Clear();
    Ok(())
}

pub unsafe fn import_module(name: &CStr) -> PyResult {
    PyImport_ImportModule(name.as_ptr()).owned()
}

/// The borrowed built-in of this name, for `__reduce__`.
pub unsafe fn builtin_named(name: *mut PyObject) -> PyResult {
    match PyDict_GetItemWithError(PyEval_GetBuiltins(), name).found()? {
        Some(builtin) => Ok(Owned::new_ref(builtin)),
        None => raise!(PyExc_AttributeError, "{}", Chars(name)),
    }
}

/// A Python iterator: `for item in iterate(iterable)? { let item = item?; ... }`.
pub struct PyIterator(pub Owned);

#[inline]
pub unsafe fn iterate(iterable: *mut PyObject) -> PyResult<PyIterator> {
    PyObject_GetIter(iterable).owned().map(PyIterator)
}

impl Iterator for PyIterator {
    type Item = PyResult;

    #[inline(always)]
    fn next(&mut self) -> Option<PyResult> {
        unsafe { next_item(*self.0).transpose() }
    }
}

/// `None` at the end, with any `StopIteration` cleared.
#[inline(always)]
pub unsafe fn next_item(iterator: *mut PyObject) -> PyResult<Option<Owned>> {
    let ask = || Owned::steal_or_none((*Py_TYPE(iterator)).tp_iternext.unwrap_unchecked()(iterator));
    ready_item(iterator).or_else(ask).map_or_else(|| end_or_error(), |item| Ok(Some(item)))
}

/// What it means that an iterator gave NULL.
#[inline(always)]
pub unsafe fn end_or_error() -> PyResult<Option<Owned>> {
    std::hint::cold_path();
    if error_occurred() { swallow(PyExc_StopIteration).map(|()| None) } else { Ok(None) }
}

/// A zeroed instance from the type's `tp_alloc`, already tracked if the type has GC.
#[inline(always)]
pub unsafe fn new_instance(ty: *mut PyTypeObject) -> PyResult {
    (*ty).tp_alloc.unwrap_unchecked()(ty, 0).owned()
}

/// The last step of a deallocator.
#[inline(always)]
pub unsafe fn free_instance<T>(op: *mut T) {
    (*Py_TYPE(op)).tp_free.unwrap_unchecked()(op.cast());
}

/// Room for a number of items that the Python program chose.
#[inline]
pub unsafe fn vec_with_capacity<T>(capacity: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).or_else(|_| no_memory::<PyResult<()>>())?;
    Ok(items)
}

pub unsafe fn dict_put(dict: *mut PyObject, key: &str, value: impl IntoPy) -> PyResult<()> {
    let mut key = new_str(key)?;
    PyUnicode_InternInPlace((&raw mut key).cast());
    PyDict_SetItem(dict, *key, *value.into_py()?).status()
}

pub unsafe fn module_add(module: *mut PyObject, name: &str, value: impl IntoPy) -> PyResult<()> {
    dict_put(PyModule_GetDict(module), name, value)
}

/// Readies a type and adds it under the last part of its name.
pub unsafe fn module_add_type(module: *mut PyObject, ty: *mut PyTypeObject) -> PyResult<()> {
    PyType_Ready(ty).check()?;
    module_add(module, &CStr::from_ptr(_PyType_Name(ty)).to_string_lossy(), ty)
}

/// The optional argument of a function whose error names it as `name`.
#[inline]
pub unsafe fn at_most_one_argument(
    name: impl std::fmt::Display,
    args: &[*mut PyObject],
) -> PyResult<Option<*mut PyObject>> {
    if args.len() > 1 {
        return raise!(PyExc_TypeError, "{name} expected at most 1 arguments, got {}", args.len());
    }
    Ok(args.first().copied())
}
