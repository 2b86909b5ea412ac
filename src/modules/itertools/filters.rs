//! The tools that leave items out: `dropwhile`, `takewhile`, `filterfalse`, `compress` and `islice`
//! (Modules/itertoolsmodule.c).

use super::mapping::{Applier, applier_new, applier_reduce};
use super::*;

/// `dropwhile` and `takewhile`.
#[repr(C)]
struct While {
    ob_base: PyObject,
    func: *mut PyObject,
    it: *mut PyObject,
    has_failed: bool,
}

unsafe fn while_new(ty: *mut PyTypeObject, predicate: *mut PyObject, iterable: *mut PyObject) -> PyResult {
    let it = iterator_of(iterable)?;
    new_gc_object(ty, |ob_base| While { ob_base, func: Py_NewRef(predicate), it: it.into_raw(), has_failed: false })
}

unsafe fn still_holds(this: *mut While, item: *mut PyObject) -> PyResult<bool> {
    let holds = !(*this).has_failed && is_true(*call((*this).func, &[item])?)?;
    (*this).has_failed |= !holds;
    Ok(holds)
}

unsafe fn dropwhile_next(this: *mut While) -> PyResult {
    loop {
        let item = pull((*this).it)?;
        if !still_holds(this, *item)? {
            return Ok(item);
        }
    }
}

unsafe fn takewhile_next(this: *mut While) -> PyResult<Option<Owned>> {
    if (*this).has_failed {
        return Ok(None);
    }
    let item = pull((*this).it)?;
    Ok(still_holds(this, *item)?.then_some(item))
}

unsafe fn while_reduce(this: *mut While) -> PyResult {
    (Py_TYPE(this), ((*this).func, (*this).it), c_int::from((*this).has_failed)).into_py()
}

unsafe fn while_setstate(this: *mut While, has_failed: bool) {
    (*this).has_failed = has_failed;
}

pub(super) static mut DROPWHILE: PyTypeObject = tool_type!(While: func, it; c"itertools.dropwhile",
    "dropwhile(predicate, iterable)\n\nYield the items from the first that fails the predicate.";
    new: newfunc!(while_new: "dropwhile(predicate, iterable, /)", exact DROPWHILE),
    next: dropwhile_next, reduce: while_reduce, setstate: while_setstate);

pub(super) static mut TAKEWHILE: PyTypeObject = tool_type!(While: func, it; c"itertools.takewhile",
    "takewhile(predicate, iterable)\n\nYield the items before the first that fails the predicate.";
    new: newfunc!(while_new: "takewhile(predicate, iterable, /)", exact TAKEWHILE),
    next: takewhile_next, reduce: while_reduce, setstate: while_setstate);

unsafe fn filterfalse_next(this: *mut Applier) -> PyResult {
    let func = (*this).func;
    let tests_the_item = func == Py_None() || func == (&raw mut PyBool_Type).cast();
    loop {
        let item = pull((*this).it)?;
        if !if tests_the_item { is_true(*item)? } else { is_true(*call(func, &[*item])?)? } {
            return Ok(item);
        }
    }
}

pub(super) static mut FILTERFALSE: PyTypeObject = tool_type!(Applier: func, it; c"itertools.filterfalse",
    "filterfalse(predicate or None, iterable)\n\nYield the items that fail the predicate, or are false.";
    new: newfunc!(applier_new: "filterfalse(predicate, iterable, /)", exact FILTERFALSE),
    next: filterfalse_next, reduce: applier_reduce);

#[repr(C)]
struct Compress {
    ob_base: PyObject,
    data: *mut PyObject,
    selectors: *mut PyObject,
}

unsafe fn compress_new(ty: *mut PyTypeObject, data: *mut PyObject, selectors: *mut PyObject) -> PyResult {
    let (data, selectors) = (iterator_of(data)?, iterator_of(selectors)?);
    new_gc_object(ty, |ob_base| Compress { ob_base, data: data.into_raw(), selectors: selectors.into_raw() })
}

unsafe fn compress_next(this: *mut Compress) -> PyResult {
    loop {
        let item = pull((*this).data)?;
        if is_true(*pull((*this).selectors)?)? {
            return Ok(item);
        }
    }
}

unsafe fn compress_reduce(this: *mut Compress) -> PyResult {
    (Py_TYPE(this), ((*this).data, (*this).selectors)).into_py()
}

pub(super) static mut COMPRESS: PyTypeObject = tool_type!(Compress: data, selectors; c"itertools.compress",
    "compress(data, selectors)\n\nYield the items whose selector is true.";
    new: newfunc!(compress_new: "compress(data, selectors)"), next: compress_next, reduce: compress_reduce);

const NO_STOP: Py_ssize_t = -1;

#[repr(C)]
pub(super) struct Islice {
    ob_base: PyObject,
    /// NULL once exhausted.
    it: *mut PyObject,
    /// The position of the next item to yield.
    next: Py_ssize_t,
    stop: Py_ssize_t,
    step: Py_ssize_t,
    /// How many items have been read.
    cnt: Py_ssize_t,
}

/// A bound that is not `None`, as -1 if it is not a usable integer.
unsafe fn islice_bound(bound: *mut PyObject) -> Option<Py_ssize_t> {
    let convert = || PyNumber_AsSsize_t(bound, PyExc_OverflowError).or_raised().inspect_err(|_| PyErr_Clear());
    (!is_null_or_none(bound)).then(|| convert().unwrap_or(-1))
}

unsafe fn islice_new(
    ty: *mut PyTypeObject,
    iterable: *mut PyObject,
    first: *mut PyObject,
    second: *mut PyObject,
    step: *mut PyObject,
) -> PyResult {
    const RULE: &str = "for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
    let (start, stop) =
        if second.is_null() { (None, islice_bound(first)) } else { (islice_bound(first), islice_bound(second)) };
    if stop == Some(-1) {
        return raise!(PyExc_ValueError, "Stop argument {RULE}");
    }
    let (next, stop, step) = (start.unwrap_or(0), stop.unwrap_or(NO_STOP), islice_bound(step).unwrap_or(1));
    if next < 0 || stop < NO_STOP {
        return raise!(PyExc_ValueError, "Indices {RULE}");
    }
    if step < 1 {
        return raise!(PyExc_ValueError, "Step for islice() must be a positive integer or None.");
    }
    let it = iterator_of(iterable)?;
    new_gc_object(ty, |ob_base| Islice { ob_base, it: it.into_raw(), next, stop, step, cnt: 0 })
}

#[inline(always)]
unsafe fn islice_advance(this: *mut Islice, it: *mut PyObject) -> Option<Owned> {
    let read = || pull(it).ok().inspect(|_| (*this).cnt = (*this).cnt.saturating_add(1));
    for _ in (*this).cnt..(*this).next {
        read()?;
    }
    let end = if (*this).stop == NO_STOP { PY_SSIZE_T_MAX } else { (*this).stop };
    let item = if (*this).cnt < end { read()? } else { return None };
    (*this).next = (*this).next.saturating_add((*this).step).min(end);
    Some(item)
}

unsafe fn islice_next(this: *mut Islice) -> Option<Owned> {
    let item = islice_advance(this, *Owned::new_ref_or_none((*this).it)?);
    if item.is_none() {
        Py_CLEAR(&raw mut (*this).it);
    }
    item
}

pub(super) unsafe fn take_from_islice(this: *mut Islice, room: &mut [*mut PyObject]) -> usize {
    let Islice { it, next, stop, step, cnt, .. } = *this;
    let end = if stop == NO_STOP { PY_SSIZE_T_MAX } else { stop };
    if it.is_null() || step != 1 || cnt != next || cnt >= end {
        return 0;
    }
    let most = room.len().min((end - cnt) as usize);
    let taken = take_ready_items(it, &mut room[..most]);
    (*this).cnt += taken as Py_ssize_t;
    (*this).next = (*this).cnt;
    taken
}

unsafe fn islice_reduce(this: *mut Islice) -> PyResult {
    let Islice { it, next, stop, step, cnt, .. } = *this;
    if it.is_null() {
        return (Py_TYPE(this), (iterator_of(*PyList_New(0).owned()?), 0), 0).into_py();
    }
    (Py_TYPE(this), (it, next, (stop != NO_STOP).then_some(stop), step), cnt).into_py()
}

unsafe fn islice_setstate(this: *mut Islice, state: *mut PyObject) -> PyResult<()> {
    PyLong_AsSsize_t(state).or_raised().map(|cnt| (*this).cnt = cnt)
}

pub(super) static mut ISLICE: PyTypeObject = tool_type!(Islice: it; c"itertools.islice",
    "islice(iterable, [start,] stop[, step])\n\nYield the items that a slice would select.";
    new: newfunc!(islice_new: "islice(iterable, start[, stop[, step]], /)", exact ISLICE),
    next: islice_next, reduce: islice_reduce, setstate: islice_setstate);
