//! The two iterators over a range: one in machine integers, and one in ints of any size (Objects/rangeobject.c).

use super::{compute_item, make_range_object, progression_item};
use crate::python::*;

/// The next item is `start + index * step`, while `index < len`.
#[repr(C)]
pub struct RangeIterObject {
    pub ob_base: PyObject,
    pub index: c_long,
    pub start: c_long,
    pub step: c_long,
    pub len: c_long,
}

/// [`RangeIterObject`] with an int in each field.
#[repr(C)]
struct LongRangeIterObject {
    ob_base: PyObject,
    index: *mut PyObject,
    start: *mut PyObject,
    step: *mut PyObject,
    len: *mut PyObject,
}

#[inline]
unsafe fn fast_range_iter(start: c_long, step: c_long, len: c_long) -> PyResult {
    let iterator = _PyObject_New(&raw mut PyRangeIter_Type).cast::<RangeIterObject>().check()?;
    iterator.write(RangeIterObject { ob_base: (*iterator).ob_base, index: 0, start, step, len });
    Ok(Owned::steal(iterator))
}

/// An iterator over the `length` items from `start`, none of which is beyond `limit`.
#[inline]
unsafe fn new_iterator(
    start: *mut PyObject,
    limit: *mut PyObject,
    step: *mut PyObject,
    length: *mut PyObject,
) -> PyResult {
    let machine = |long| long_value::<c_long>(long);
    if let (Some(start), Some(_), Some(step), Some(len)) =
        (machine(start), machine(limit), machine(step), machine(length))
    {
        return fast_range_iter(start, step, len);
    }
    let iterator = _PyObject_New(&raw mut PyLongRangeIter_Type).cast::<LongRangeIterObject>().check()?;
    let [index, start, step, len] = [_PyLong_Zero, start, step, length].map(|long| Py_NewRef(long));
    iterator.write(LongRangeIterObject { ob_base: (*iterator).ob_base, index, start, step, len });
    Ok(Owned::steal(iterator))
}

pub unsafe fn range_iter(range: *mut RangeObject) -> PyResult {
    new_iterator((*range).start, (*range).stop, (*range).step, (*range).length)
}

pub unsafe fn range_reverse(range: *mut RangeObject) -> PyResult {
    if let [Some(start), Some(step), Some(len)] =
        [(*range).start, (*range).step, (*range).length].map(|field| medium_value(field))
    {
        return fast_range_iter(start + (len - 1) * step, -step, len);
    }
    let last = compute_item(range, *long_sub((*range).length, _PyLong_One)?)?;
    new_iterator(*last, *long_sub((*range).start, (*range).step)?, *long_neg((*range).step)?, (*range).length)
}

/// Either iterator pickles as `iter(range(...))` and its index.
unsafe fn reduce(index: Owned, start: Owned, step: Owned, length: Owned) -> PyResult {
    let stop = progression_item(*start, *step, *length)?;
    (builtin_named(id!("iter"))?, (make_range_object(start, stop, step)?,), index).into_py()
}

unsafe extern "C" fn rangeiter_next(iterator: *mut PyObject) -> *mut PyObject {
    let iterator = iterator.cast::<RangeIterObject>();
    let index = (*iterator).index;
    if index >= (*iterator).len {
        return null_mut();
    }
    (*iterator).index += 1;
    // The product may wrap, but the item does not.
    long_from_i64((*iterator).start.wrapping_add(index.wrapping_mul((*iterator).step)))
}

pub unsafe fn take_from_range(iterator: *mut RangeIterObject, room: &mut [*mut PyObject]) -> usize {
    let RangeIterObject { index, start, step, len, .. } = *iterator;
    let taken = take_as_ints(room, (index..len).map(|index| start.wrapping_add(index.wrapping_mul(step))));
    (*iterator).index += taken as c_long;
    taken
}

unsafe fn rangeiter_len(iterator: *mut RangeIterObject) -> c_long {
    (*iterator).len - (*iterator).index
}

unsafe fn rangeiter_reduce(iterator: *mut RangeIterObject) -> PyResult {
    let RangeIterObject { index, start, step, len, .. } = *iterator;
    reduce(index.into_py()?, start.into_py()?, step.into_py()?, len.into_py()?)
}

unsafe fn rangeiter_setstate(iterator: *mut RangeIterObject, state: *mut PyObject) -> PyResult<()> {
    (*iterator).index = PyLong_AsLong(state).or_raised()?.clamp(0, (*iterator).len);
    Ok(())
}

#[unsafe(no_mangle)]
pub static mut PyRangeIter_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(PyObject_Free),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: Some(rangeiter_next),
    tp_methods: methods![
        rangeiter_len: "__length_hint__()", "Return how many items are left.";
        rangeiter_reduce: "__reduce__()", "Return the state, for pickling.";
        rangeiter_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    ..PyTypeObject::new::<RangeIterObject>(c"range_iterator")
};

unsafe fn longrangeiter_next(iterator: *mut LongRangeIterObject) -> PyResult<Option<Owned>> {
    let LongRangeIterObject { index, start, step, len, .. } = *iterator;
    if long_compare(index, len).is_ge() {
        return Ok(None);
    }
    let index = Owned::new_ref(index);
    let item = progression_item(start, step, *index)?;
    Py_SETREF(&raw mut (*iterator).index, long_add(*index, _PyLong_One)?.into_raw());
    Ok(Some(item))
}

unsafe fn longrangeiter_len(iterator: *mut LongRangeIterObject) -> PyResult {
    long_sub((*iterator).len, (*iterator).index)
}

unsafe fn longrangeiter_reduce(iterator: *mut LongRangeIterObject) -> PyResult {
    let LongRangeIterObject { index, start, step, len, .. } = *iterator;
    reduce(index.into_py()?, start.into_py()?, step.into_py()?, len.into_py()?)
}

unsafe fn longrangeiter_setstate(iterator: *mut LongRangeIterObject, state: *mut PyObject) -> PyResult<()> {
    let index = PyNumber_Index(state).owned()?;
    let clamped = match *index {
        index if Py_SIZE(index) < 0 => _PyLong_Zero,
        index => std::cmp::min_by(index, (*iterator).len, |&a, &b| long_compare(a, b)),
    };
    Py_SETREF(&raw mut (*iterator).index, Py_NewRef(clamped));
    Ok(())
}

unsafe fn longrangeiter_dealloc(iterator: *mut LongRangeIterObject) {
    let LongRangeIterObject { index, start, step, len, .. } = *iterator;
    [index, start, step, len].into_iter().for_each(|field| Py_DECREF(field));
    PyObject_Free(iterator.cast());
}

#[unsafe(no_mangle)]
pub static mut PyLongRangeIter_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(longrangeiter_dealloc),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_iter: Some(PyObject_SelfIter),
    tp_iternext: iternextfunc!(longrangeiter_next),
    tp_methods: methods![
        longrangeiter_len: "__length_hint__()", "Return how many items are left.";
        longrangeiter_reduce: "__reduce__()", "Return the state, for pickling.";
        longrangeiter_setstate: "__setstate__(state, /)", "Restore the state, for unpickling.";
    ],
    ..PyTypeObject::new::<LongRangeIterObject>(c"longrange_iterator")
};
