//! The iterator over a tuple (Objects/tupleobject.c), and what every iterator over an index shares with it.

use crate::python::*;

/// The layout of the iterators over tuples, lists, strings, bytes and plain sequences.
#[repr(C)]
pub struct IndexIterator {
    pub ob_base: PyObject,
    pub it_index: Py_ssize_t,
    /// NULL once exhausted.
    pub it_seq: *mut PyObject,
}

#[inline]
pub unsafe fn new_index_iterator(ty: *mut PyTypeObject, sequence: *mut PyObject) -> PyResult {
    let iterator = _PyObject_GC_New(ty).cast::<IndexIterator>().check()?;
    (*iterator).it_index = 0;
    (*iterator).it_seq = Py_NewRef(sequence);
    _PyObject_GC_TRACK(iterator);
    Ok(Owned::steal(iterator))
}

/// The new reference that `item` gives for the sequence and its next index, or NULL after letting go of the sequence.
#[inline(always)]
pub unsafe fn next_by_index(
    iterator: *mut IndexIterator,
    item: impl FnOnce(*mut PyObject, Py_ssize_t) -> *mut PyObject,
) -> *mut PyObject {
    match advance_index_iterator(iterator) {
        Some((sequence, index)) => item(sequence, index),
        None => end_iteration(&raw mut (*iterator).it_seq),
    }
}

/// The sequence and its next index, if it has one.
#[inline(always)]
pub unsafe fn advance_index_iterator(iterator: *mut IndexIterator) -> Option<(*mut PyObject, Py_ssize_t)> {
    let IndexIterator { it_seq: sequence, it_index: index, .. } = *iterator;
    (index < sequence_size(iterator)?).then(|| {
        (*iterator).it_index = index + 1;
        (sequence, index)
    })
}

/// A `str` keeps its length where the others keep `ob_size`.
#[inline(always)]
unsafe fn sequence_size(iterator: *mut IndexIterator) -> Option<Py_ssize_t> {
    (!(*iterator).it_seq.is_null()).then(|| Py_SIZE((*iterator).it_seq))
}

unsafe fn length_hint(iterator: *mut IndexIterator) -> Py_ssize_t {
    sequence_size(iterator).map_or(0, |size| (size - (*iterator).it_index).max(0))
}

unsafe fn reduce(iterator: *mut IndexIterator) -> PyResult {
    let iter = builtin_named(id!("iter"))?;
    match (*iterator).it_seq {
        sequence if !sequence.is_null() => (iter, (sequence,), (*iterator).it_index).into_py(),
        _ if Py_TYPE(iterator) == &raw mut PyListIter_Type => (iter, (PyList_New(0).owned(),)).into_py(),
        _ if Py_TYPE(iterator) == &raw mut PyUnicodeIter_Type => (iter, ("",)).into_py(),
        _ => (iter, (empty_tuple(),)).into_py(),
    }
}

unsafe fn setstate(iterator: *mut IndexIterator, state: *mut PyObject) -> PyResult<()> {
    let index = PyLong_AsSsize_t(state).or_raised()?;
    if let Some(size) = sequence_size(iterator) {
        (*iterator).it_index = index.clamp(0, size);
    }
    Ok(())
}

macro_rules! iterator_methods {
    ($reduce:tt) => {
        methods![
            length_hint: "__length_hint__()", "Return how many items are left.";
            reduce: $reduce, "Return the state, for pickling.";
            setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
        ]
    };
}

const METHODS: *mut PyMethodDef = iterator_methods!("__reduce__()");
/// CPython publishes this one signature.
pub const BYTEARRAY_ITERATOR_METHODS: *mut PyMethodDef = iterator_methods!("__reduce__($self, /)");

/// The type of an iterator over a tuple, list, `str`, `bytes` or `bytearray`: they differ only in `next`.
pub const fn index_iterator_type(name: &'static CStr, next: Option<iternextfunc>) -> PyTypeObject {
    PyTypeObject {
        tp_dealloc: dealloc_fields!(IndexIterator: it_seq),
        tp_getattro: Some(PyObject_GenericGetAttr),
        tp_flags: type_flags!(HAVE_GC),
        tp_traverse: traverse_fields!(IndexIterator: it_seq),
        tp_iter: Some(PyObject_SelfIter),
        tp_iternext: next,
        tp_methods: METHODS,
        tp_free: Some(PyObject_GC_Del),
        ..PyTypeObject::new::<IndexIterator>(name)
    }
}

pub(super) unsafe fn tuple_iter(tuple: *mut PyObject) -> PyResult {
    new_index_iterator(&raw mut PyTupleIter_Type, tuple)
}

unsafe fn tupleiter_next(iterator: *mut IndexIterator) -> *mut PyObject {
    next_by_index(iterator, |tuple, index| Py_NewRef(PyTuple_GET_ITEM(tuple, index)))
}

#[unsafe(no_mangle)]
pub static mut PyTupleIter_Type: PyTypeObject = index_iterator_type(c"tuple_iterator", iternextfunc!(tupleiter_next));
