//! `chain` and `zip_longest` (Modules/itertoolsmodule.c).

use super::*;

#[repr(C)]
pub(super) struct Chain {
    ob_base: PyObject,
    /// Yields the iterables; NULL once exhausted.
    source: *mut PyObject,
    active: *mut PyObject,
}

unsafe fn chain_from_iterable(ty: *mut PyTypeObject, iterables: *mut PyObject) -> PyResult {
    let source = iterator_of(iterables)?;
    new_gc_object(ty, |ob_base| Chain { ob_base, source: source.into_raw(), active: null_mut() })
}

unsafe fn chain_new(ty: *mut PyTypeObject, iterables: &[*mut PyObject]) -> PyResult {
    chain_from_iterable(ty, *new_tuple(iterables)?)
}

unsafe fn chain_next(this: *mut Chain) -> PyResult<Option<Owned>> {
    let Chain { source, active, .. } = *this;
    match (!source.is_null() && !active.is_null()).then(|| ready_item(active)) {
        Some(Some(item)) => Ok(Some(item)),
        _ => pull_from_chain(this),
    }
}

#[inline(never)]
unsafe fn pull_from_chain(this: *mut Chain) -> PyResult<Option<Owned>> {
    while !(*this).source.is_null() {
        // A list's iterator that nobody else has need not be told that it has ended.
        let active = (*this).active;
        if !active.is_null()
            && Py_TYPE(active) == &raw mut PyListIter_Type
            && Py_REFCNT(active) == 1
            && waiting_items(active).is_empty()
        {
            Py_CLEAR(&raw mut (*this).active);
            continue;
        }
        if let Some(active) = Owned::new_ref_or_none((*this).active) {
            if let Some(item) = pull_or_end(*active)? {
                return Ok(Some(item));
            }
            Py_CLEAR(&raw mut (*this).active);
            continue;
        }
        let iterable = pull(*Owned::new_ref((*this).source));
        let active = iterable.and_then(|iterable| match PyList_CheckExact(*iterable) {
            true => new_index_iterator(&raw mut PyListIter_Type, *iterable),
            false => iterator_of(*iterable),
        });
        let active = active.inspect_err(|_| Py_CLEAR(&raw mut (*this).source))?;
        let first = ready_item(*active);
        Py_XSETREF(&raw mut (*this).active, active.into_raw());
        if first.is_some() {
            return Ok(first);
        }
    }
    Ok(None)
}

pub(super) unsafe fn take_from_chain(this: *mut Chain, room: &mut [*mut PyObject]) -> usize {
    if (*this).source.is_null() || (*this).active.is_null() { 0 } else { take_ready_items((*this).active, room) }
}

unsafe fn chain_reduce(this: *mut Chain) -> PyResult {
    match ((*this).source, (*this).active) {
        (source, _) if source.is_null() => (Py_TYPE(this), empty_tuple()).into_py(),
        (source, active) if active.is_null() => (Py_TYPE(this), empty_tuple(), (source,)).into_py(),
        state => (Py_TYPE(this), empty_tuple(), state).into_py(),
    }
}

unsafe fn chain_restore(this: *mut Chain, source: *mut PyObject, active: *mut PyObject) -> PyResult<()> {
    if !PyIter_Check(source) || !active.is_null() && !PyIter_Check(active) {
        return raise!(PyExc_TypeError, "Arguments must be iterators.");
    }
    Py_XSETREF(&raw mut (*this).source, Py_NewRef(source));
    Py_XSETREF(&raw mut (*this).active, Py_XNewRef(active));
    Ok(())
}

unsafe fn chain_setstate(this: *mut PyObject, state: *mut PyObject) -> PyResult<()> {
    unpack_state!(this, state, chain_restore: "state(source[, active], /)")
}

pub(super) static mut CHAIN: PyTypeObject = tool_type!(Chain: source, active; c"itertools.chain",
    "chain(*iterables)\n\nYield the items of each iterable in turn.";
    new: newfunc!(chain_new: "chain(*iterables)", exact CHAIN),
    next: chain_next, reduce: chain_reduce, setstate: chain_setstate,
    more: [chain_from_iterable [CLASS]: "from_iterable(iterables, /)", "Chain the iterables that one iterable yields.";]);

#[repr(C)]
struct ZipLongest {
    ob_base: PyObject,
    tuplesize: Py_ssize_t,
    numactive: Py_ssize_t,
    /// The iterators, with `None` for each that has ended.
    ittuple: *mut PyObject,
    result: *mut PyObject,
    fillvalue: *mut PyObject,
}

unsafe fn zip_longest_new(ty: *mut PyTypeObject, iterables: &[*mut PyObject], keywords: *mut PyObject) -> PyResult {
    let fillvalue = if keywords.is_null() { Py_None() } else { PyDict_GetItem(keywords, id!("fillvalue")) };
    if fillvalue.is_null() || !keywords.is_null() && PyDict_GET_SIZE(keywords) > 1 {
        return raise!(PyExc_TypeError, "zip_longest() got an unexpected keyword argument");
    }
    let mut number = 0;
    let iterators = tuple_of_each(iterables, |iterable| {
        number += 1;
        iterator_of(iterable).or_else(|_| {
            swallow(PyExc_TypeError)?;
            raise!(PyExc_TypeError, "zip_longest argument #{number} must support iteration")
        })
    })?;
    let result = tuple_of_each(iterables, |_| Ok(Owned::none()))?;
    new_gc_object(ty, |ob_base| ZipLongest {
        ob_base,
        tuplesize: number,
        numactive: number,
        ittuple: iterators.into_raw(),
        result: result.into_raw(),
        fillvalue: Py_NewRef(fillvalue),
    })
}

/// `None` when the last iterator ends.
#[inline(never)]
unsafe fn pull_or_retire(this: *mut ZipLongest, place: *mut *mut PyObject) -> PyResult<Option<Owned>> {
    if let Some(item) = pull_or_end(*Owned::new_ref(*place)).inspect_err(|_| (*this).numactive = 0)? {
        return Ok(Some(item));
    }
    (*this).numactive -= 1;
    if (*this).numactive <= 0 {
        return Ok(None);
    }
    Py_SETREF(place, Py_NewRef(Py_None()));
    Ok(Some(Owned::new_ref((*this).fillvalue)))
}

unsafe fn zip_longest_next(this: *mut ZipLongest) -> PyResult<Option<Owned>> {
    if (*this).numactive <= 0 {
        return Ok(None);
    }
    ready_pair((*this).result, (*this).ittuple, Some((*this).fillvalue))
        .map_or_else(|| pull_or_fill(this), |pair| Ok(Some(pair)))
}

#[inline(never)]
unsafe fn pull_or_fill(this: *mut ZipLongest) -> PyResult<Option<Owned>> {
    let size = (*this).tuplesize;
    let result = reusable_tuple((*this).result).map_or_else(|| PyTuple_New(size).owned(), Ok)?;
    for index in 0..size {
        let (source, place) = (_PyTuple_ITEMS((*this).ittuple).offset(index), _PyTuple_ITEMS(*result).offset(index));
        let item = match ready_item(*source) {
            Some(item) => item,
            None if *source == Py_None() && *place == (*this).fillvalue => continue,
            None if *source == Py_None() => Owned::new_ref((*this).fillvalue),
            None => match pull_or_retire(this, source)? {
                Some(item) => item,
                None => return Ok(None),
            },
        };
        Py_XSETREF(place, item.into_raw());
    }
    Ok(Some(result))
}

unsafe fn zip_longest_reduce(this: *mut ZipLongest) -> PyResult {
    let remaining = |it| Ok(Owned::new_ref(if it == Py_None() { empty_tuple() } else { it }));
    (Py_TYPE(this), tuple_of_each(tuple_items((*this).ittuple), remaining), (*this).fillvalue).into_py()
}

unsafe fn zip_longest_setstate(this: *mut ZipLongest, fillvalue: *mut PyObject) {
    Py_SETREF(&raw mut (*this).fillvalue, Py_NewRef(fillvalue));
}

pub(super) static mut ZIP_LONGEST: PyTypeObject = tool_type!(ZipLongest: ittuple, result, fillvalue;
    c"itertools.zip_longest",
    "zip_longest(*iterables, fillvalue=None)\n\nZip until all the iterables end, padding the shorter ones.";
    new: newfunc!(zip_longest_new: "zip_longest(*iterables, **keywords)"),
    next: zip_longest_next, reduce: zip_longest_reduce, setstate: zip_longest_setstate);
