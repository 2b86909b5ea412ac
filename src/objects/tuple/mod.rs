//! `tuple`: its storage, free lists and C API (Objects/tupleobject.c).

mod iterator;
mod protocols;

pub use iterator::*;
pub use protocols::*;

use crate::python::*;

/// Tuples shorter than this are recycled, each length on its own list.
const PyTuple_MAXSAVESIZE: usize = 20;
const PyTuple_MAXFREELIST: usize = 2000;

pub static mut TUPLE_FREE_LISTS: [FreeList<PyTupleObject, PyTuple_MAXFREELIST>; PyTuple_MAXSAVESIZE] =
    [const { FreeList::new("tuple") }; PyTuple_MAXSAVESIZE];
static mut EMPTY_TUPLE: *mut PyObject = null_mut();

/// An untracked tuple whose items are not initialised. `size` is positive.
#[inline(always)]
unsafe fn allocate(size: Py_ssize_t) -> *mut PyObject {
    if let Some(tuple) = TUPLE_FREE_LISTS.get_mut(size as usize).and_then(|list| list.take()) {
        TUPLE_FREE_LISTS[size as usize].prefetch();
        (*tuple).ob_base = PyVarObject_HEAD_INIT(&raw mut PyTuple_Type, size);
        return tuple.cast();
    }
    _PyObject_GC_NewVar(&raw mut PyTuple_Type, size).cast()
}

/// Borrowed.
#[inline(always)]
pub unsafe fn empty_tuple() -> *mut PyObject {
    if EMPTY_TUPLE.is_null() {
        EMPTY_TUPLE = _PyObject_GC_NewVar(&raw mut PyTuple_Type, 0).cast();
        _PyObject_GC_TRACK(EMPTY_TUPLE);
    }
    EMPTY_TUPLE
}

/// A tuple whose items `fill` writes, as new references. It must not fail or run Python code.
#[inline(always)]
pub unsafe fn tuple_filled_by(size: Py_ssize_t, fill: impl FnOnce(*mut *mut PyObject)) -> *mut PyObject {
    if size == 0 {
        return Py_NewRef(empty_tuple());
    }
    let tuple = allocate(size);
    if !tuple.is_null() {
        fill(_PyTuple_ITEMS(tuple));
        _PyObject_GC_TRACK(tuple);
    }
    tuple
}

/// [`tuple_filled_by`] an `item` that gives them in order.
#[inline(always)]
pub unsafe fn tuple_from_fn(size: Py_ssize_t, mut item: impl FnMut(Py_ssize_t) -> *mut PyObject) -> *mut PyObject {
    tuple_filled_by(
        size,
        #[inline(always)]
        |places| {
            for index in 0..size {
                *places.offset(index) = item(index);
            }
        },
    )
}

/// A tuple of borrowed items.
#[inline]
pub unsafe fn new_tuple(items: &[*mut PyObject]) -> PyResult {
    tuple_from_fn(items.len() as Py_ssize_t, |index| Py_NewRef(items[index as usize])).owned()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_New(size: Py_ssize_t) -> *mut PyObject {
    if size < 0 {
        return bad_internal_call();
    }
    tuple_from_fn(size, |_| {
        // Or else three words would be cleared by a call of `memset`.
        keep_loop_rolled();
        null_mut()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_Size(tuple: *mut PyObject) -> Py_ssize_t {
    if PyTuple_Check(tuple) { Py_SIZE(tuple) } else { bad_internal_call() }
}

/// Borrowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_GetItem(tuple: *mut PyObject, index: Py_ssize_t) -> *mut PyObject {
    if !PyTuple_Check(tuple) {
        return bad_internal_call();
    }
    match tuple_items(tuple).get(index as usize) {
        Some(&item) => item,
        None => raise!(PyExc_IndexError, "tuple index out of range"),
    }
}

/// Steals `item`, even on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_SetItem(tuple: *mut PyObject, index: Py_ssize_t, item: *mut PyObject) -> c_int {
    let item = Owned::steal_or_none(item);
    if !PyTuple_Check(tuple) || Py_REFCNT(tuple) != 1 {
        return bad_internal_call();
    }
    if !(0..Py_SIZE(tuple)).contains(&index) {
        return raise!(PyExc_IndexError, "tuple assignment index out of range");
    }
    Py_XSETREF(_PyTuple_ITEMS(tuple).offset(index), item.into_raw());
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_GetSlice(tuple: *mut PyObject, low: Py_ssize_t, high: Py_ssize_t) -> *mut PyObject {
    if tuple.is_null() || !PyTuple_Check(tuple) {
        return bad_internal_call();
    }
    let high = high.clamp(0, Py_SIZE(tuple));
    let low = low.clamp(0, high);
    if high - low == Py_SIZE(tuple) && PyTuple_CheckExact(tuple) {
        return Py_NewRef(tuple);
    }
    tuple_filled_by(high - low, |places| copy_many_references(&tuple_items(tuple)[low as usize..high as usize], places))
}

/// Resizes a tuple that nobody else has seen. On failure it is released and `*place` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTuple_Resize(place: *mut *mut PyObject, size: Py_ssize_t) -> c_int {
    let tuple = *place;
    if tuple.is_null() || !PyTuple_CheckExact(tuple) || size < 0 || (Py_SIZE(tuple) != 0 && Py_REFCNT(tuple) != 1) {
        Py_CLEAR(place);
        return bad_internal_call();
    }
    let old_size = Py_SIZE(tuple);
    if old_size == size {
        return 0;
    }
    if old_size == 0 || size == 0 {
        Py_SETREF(place, PyTuple_New(size));
        return (*place).check().map(drop).into_c();
    }
    PyObject_GC_UnTrack(tuple.cast());
    (size..old_size).for_each(|index| Py_CLEAR(_PyTuple_ITEMS(tuple).offset(index)));
    let resized = _PyObject_GC_Resize(tuple.cast(), size).cast::<PyObject>();
    if resized.is_null() {
        Py_CLEAR(place);
        return -1;
    }
    (old_size..size).for_each(|index| PyTuple_SET_ITEM(resized, index, null_mut()));
    _PyObject_GC_TRACK(resized);
    *place = resized;
    0
}

/// A finished tuple of objects that cannot be in a cycle need not be visited again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTuple_MaybeUntrack(tuple: *mut PyObject) {
    if PyTuple_CheckExact(tuple)
        && _PyObject_GC_IS_TRACKED(tuple)
        && tuple_items(tuple).iter().all(|&item| !item.is_null() && !_PyObject_GC_MAY_BE_TRACKED(item))
    {
        _PyObject_GC_UNTRACK(tuple);
    }
}

unsafe extern "C" fn tupledealloc(tuple: *mut PyObject) {
    match Py_SIZE(tuple) {
        1 => dealloc_short::<1>(tuple),
        2 => dealloc_short::<2>(tuple),
        3 => dealloc_short::<3>(tuple),
        _ => dealloc_any(tuple),
    }
}

/// It reads all that it needs before it writes: a load may have to wait for the stores before it.
#[inline(always)]
unsafe fn dealloc_short<const N: usize>(tuple: *mut PyObject) {
    let items = _PyTuple_ITEMS(tuple).cast::<[*mut PyObject; N]>().read();
    let places_of = |item| items.iter().filter(|&&other| other == item).count() as Py_ssize_t;
    let survives = |item: *mut PyObject| item.is_null() || Py_REFCNT(item) > places_of(item);
    let is_simple = PyTuple_CheckExact(tuple) && may_free_at_once() && items.into_iter().all(survives);
    if !is_simple || TUPLE_FREE_LISTS[N].length >= PyTuple_MAXFREELIST {
        return dealloc_any(tuple);
    }
    TUPLE_FREE_LISTS[N].give_unobserved(tuple.cast());
    PyObject_GC_UnTrack(tuple.cast());
    items.into_iter().filter(|item| !item.is_null()).for_each(|item| (*item).ob_refcnt -= 1);
}

#[inline(never)]
unsafe fn dealloc_any(tuple: *mut PyObject) {
    PyObject_GC_UnTrack(tuple.cast());
    if Py_SIZE(tuple) > FEW_REFERENCES || !may_free_at_once() {
        return release_and_free(tuple, Py_SIZE(tuple));
    }
    match release_shared_items(_PyTuple_ITEMS(tuple), Py_SIZE(tuple)) {
        0 => recycle_or_free(tuple),
        left => release_and_free(tuple, left),
    }
}

#[inline(never)]
unsafe fn release_and_free(tuple: *mut PyObject, count: Py_ssize_t) {
    trashcan(tuple, || {
        release_references(c_slice(_PyTuple_ITEMS(tuple), count));
        recycle_or_free(tuple);
    });
}

#[inline(always)]
unsafe fn recycle_or_free(tuple: *mut PyObject) {
    let size = Py_SIZE(tuple);
    let recycled = PyTuple_CheckExact(tuple)
        && size > 0
        && TUPLE_FREE_LISTS.get_mut(size as usize).is_some_and(|list| list.give(tuple.cast()));
    if !recycled {
        free_instance(tuple);
    }
}

unsafe extern "C" fn tupletraverse(tuple: *mut PyObject, visit: visitproc, arg: *mut c_void) -> c_int {
    for &item in tuple_items(tuple).iter().rev() {
        Py_VISIT!(visit, arg, item);
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_ClearFreeList() -> c_int {
    TUPLE_FREE_LISTS.iter_mut().map(|list| list.clear(PyObject_GC_Del)).sum()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTuple_Fini() {
    PyTuple_ClearFreeList();
}
