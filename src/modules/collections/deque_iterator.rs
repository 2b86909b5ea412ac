//! The iterators over a deque, in either direction (Modules/_collectionsmodule.c).

use super::blocks::*;
use super::deque::DEQUE;
use crate::python::*;

#[repr(C)]
struct DequeIterator {
    ob_base: PyObject,
    /// Good only while the deque's state is `state`.
    cursor: Cursor,
    deque: Deque,
    state: usize,
    remaining: Py_ssize_t,
}

pub(super) unsafe fn mutated<T>() -> PyResult<T> {
    raise!(PyExc_RuntimeError, "deque mutated during iteration")
}

pub(super) unsafe fn deque_iter<const TOWARDS: Side>(deque: Deque) -> PyResult {
    let ty = if TOWARDS == RIGHT { &raw mut DEQUE_ITERATOR } else { &raw mut DEQUE_REVERSE_ITERATOR };
    new_gc_object(ty, |ob_base| DequeIterator {
        ob_base,
        cursor: (*deque).ends[opposite(TOWARDS)],
        deque: Py_NewRef(deque),
        state: (*deque).state,
        remaining: Py_SIZE(deque),
    })
}

unsafe fn dequeiter_next<const TOWARDS: Side>(iterator: *mut DequeIterator) -> PyResult<Option<Owned>> {
    let remaining = (*iterator).remaining;
    // Only the forward iterator minds a change after its last item.
    if (*(*iterator).deque).state != (*iterator).state && (TOWARDS == RIGHT || remaining > 0) {
        (*iterator).remaining = 0;
        return mutated();
    }
    if remaining == 0 {
        return Ok(None);
    }
    (*iterator).remaining -= 1;
    Ok(Some(Owned::new_ref(*(*iterator).cursor.next(TOWARDS))))
}

instance_argument!(DequeArg: DequeObject, DEQUE);

unsafe fn dequeiter_new<const TOWARDS: Side>(_: *mut PyTypeObject, deque: DequeArg, skip: Py_ssize_t) -> PyResult {
    let iterator = deque_iter::<TOWARDS>(deque.0)?;
    for _ in 0..skip.min(Py_SIZE(deque.0)) {
        dequeiter_next::<TOWARDS>(iterator.cast())?;
    }
    Ok(iterator)
}

unsafe fn dequeiter_len(iterator: *mut DequeIterator) -> Py_ssize_t {
    (*iterator).remaining
}

unsafe fn dequeiter_reduce(iterator: *mut DequeIterator) -> PyResult {
    (Py_TYPE(iterator), ((*iterator).deque, Py_SIZE((*iterator).deque) - (*iterator).remaining)).into_py()
}

const METHODS: *mut PyMethodDef = methods![
    dequeiter_len: "__length_hint__()", "Return how many items are left.";
    dequeiter_reduce: "__reduce__()", "Return the state, for pickling.";
];

macro_rules! deque_iterator_type {
    ($name:literal, $towards:ident) => {
        PyTypeObject {
            tp_methods: METHODS,
            tp_new: newfunc!(dequeiter_new::<$towards> [ANONYMOUS]: "_deque_iterator(deque, index=0, /)"),
            ..iterator_type!(DequeIterator, $name, iternextfunc!(dequeiter_next::<$towards>); deque)
        }
    };
}

pub(super) static mut DEQUE_ITERATOR: PyTypeObject = deque_iterator_type!(c"_collections._deque_iterator", RIGHT);
pub(super) static mut DEQUE_REVERSE_ITERATOR: PyTypeObject =
    deque_iterator_type!(c"_collections._deque_reverse_iterator", LEFT);
