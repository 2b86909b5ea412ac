//! The iterators that `iter()` makes from a plain sequence and from a callable (Objects/iterobject.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySeqIter_New(sequence: *mut PyObject) -> *mut PyObject {
    if PySequence_Check(sequence) == 0 {
        return bad_internal_call();
    }
    new_index_iterator(&raw mut PySeqIter_Type, sequence).into_c()
}

/// `sequence[index]` for an index from the start, or `None` if that raises one of the two exceptions that end an iteration.
#[inline(always)]
pub(super) unsafe fn item_or_end(sequence: *mut PyObject, index: Py_ssize_t) -> PyResult<Option<Owned>> {
    let get = type_slot!(Py_TYPE(sequence), tp_as_sequence.sq_item).unwrap_or(PySequence_GetItem);
    let item = get(*Owned::new_ref(sequence), index).owned();
    item.map(Some).or_else(|_| swallow(PyExc_IndexError).or_else(|_| swallow(PyExc_StopIteration)).map(|()| None))
}

unsafe fn iter_iternext(iterator: *mut IndexIterator) -> PyResult<Option<Owned>> {
    if (*iterator).it_seq.is_null() {
        return Ok(None);
    }
    if (*iterator).it_index == PY_SSIZE_T_MAX {
        return raise!(PyExc_OverflowError, "iter index too large");
    }
    let item = item_or_end((*iterator).it_seq, (*iterator).it_index)?;
    match item {
        Some(_) => (*iterator).it_index = (*iterator).it_index.saturating_add(1),
        None => Py_CLEAR(&raw mut (*iterator).it_seq),
    }
    Ok(item)
}

unsafe fn iter_len(iterator: *mut IndexIterator) -> PyResult {
    match Owned::new_ref_or_none((*iterator).it_seq) {
        None => 0.into_py(),
        Some(sequence) if _PyObject_HasLen(*sequence) == 0 => Ok(Owned::not_implemented()),
        Some(sequence) => (PySequence_Size(*sequence).check()? - (*iterator).it_index).max(0).into_py(),
    }
}

unsafe fn iter_reduce(iterator: *mut IndexIterator) -> PyResult {
    match Owned::new_ref_or_none((*iterator).it_seq) {
        Some(sequence) => (builtin_named(id!("iter")), (sequence,), (*iterator).it_index).into_py(),
        None => reduce_exhausted(),
    }
}

unsafe fn iter_setstate(iterator: *mut IndexIterator, state: *mut PyObject) -> PyResult<()> {
    (*iterator).it_index = PyLong_AsSsize_t(state).or_raised()?.max(0);
    Ok(())
}

#[unsafe(no_mangle)]
pub static mut PySeqIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: methods![
        iter_len: "__length_hint__()", "Return how many items are left.";
        iter_reduce: "__reduce__()", "Return the state, for pickling.";
        iter_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    ..index_iterator_type(c"iterator", iternextfunc!(iter_iternext))
};

#[repr(C)]
struct calliterobject {
    ob_base: PyObject,
    /// Both are NULL once exhausted.
    it_callable: *mut PyObject,
    it_sentinel: *mut PyObject,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCallIter_New(callable: *mut PyObject, sentinel: *mut PyObject) -> *mut PyObject {
    let fill = |ob_base| calliterobject { ob_base, it_callable: Py_NewRef(callable), it_sentinel: Py_NewRef(sentinel) };
    new_gc_object(&raw mut PyCallIter_Type, fill).into_c()
}

unsafe fn calliter_iternext(iterator: *mut calliterobject) -> PyResult<Option<Owned>> {
    let Some(callable) = Owned::new_ref_or_none((*iterator).it_callable) else { return Ok(None) };
    match call(*callable, &[]) {
        // The call may have exhausted this very iterator.
        Ok(item) if (*iterator).it_sentinel.is_null() || items_equal((*iterator).it_sentinel, *item)? => {}
        Ok(item) => return Ok(Some(item)),
        Err(Raised) => swallow(PyExc_StopIteration)?,
    }
    Py_CLEAR(&raw mut (*iterator).it_callable);
    Py_CLEAR(&raw mut (*iterator).it_sentinel);
    Ok(None)
}

unsafe fn calliter_reduce(iterator: *mut calliterobject) -> PyResult {
    if (*iterator).it_callable.is_null() {
        return reduce_exhausted();
    }
    let arguments = ((*iterator).it_callable, (*iterator).it_sentinel).into_py()?;
    (builtin_named(id!("iter")), arguments).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyCallIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: methods![calliter_reduce: "__reduce__()", "Return the state, for pickling.";],
    ..iterator_type!(calliterobject, c"callable_iterator", iternextfunc!(calliter_iternext); it_callable, it_sentinel)
};
