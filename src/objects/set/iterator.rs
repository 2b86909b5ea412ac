//! The iterator over a set (Objects/setobject.c).

use super::*;

#[repr(C)]
#[derive(Clone, Copy)]
struct setiterobject {
    ob_base: PyObject,
    /// NULL once exhausted.
    si_set: Set,
    /// The size that the set must keep.
    si_used: Py_ssize_t,
    si_pos: Py_ssize_t,
    len: Py_ssize_t,
}

pub(super) unsafe fn set_iter(set: Set) -> PyResult {
    new_gc_object(&raw mut PySetIter_Type, |ob_base| setiterobject {
        ob_base,
        si_set: Py_NewRef(set),
        si_used: (*set).used,
        si_pos: 0,
        len: (*set).used,
    })
}

unsafe fn setiter_iternext(iterator: *mut setiterobject) -> *mut PyObject {
    let set = (*iterator).si_set;
    if set.is_null() {
        return null_mut();
    }
    if (*iterator).si_used != (*set).used {
        // The error repeats even if the set gets its old size back.
        (*iterator).si_used = -1;
        return raise!(PyExc_RuntimeError, "Set changed size during iteration");
    }
    let Some(entry) = set_next(set, &mut (*iterator).si_pos) else { return end_iteration(&raw mut (*iterator).si_set) };
    (*iterator).len -= 1;
    Py_NewRef(entry.key)
}

unsafe fn setiter_len(iterator: *mut setiterobject) -> Py_ssize_t {
    let set = (*iterator).si_set;
    if !set.is_null() && (*iterator).si_used == (*set).used { (*iterator).len.max(0) } else { 0 }
}

unsafe fn setiter_reduce(iterator: *mut setiterobject) -> PyResult {
    let copy = |ob_base| setiterobject { ob_base, si_set: Py_XNewRef((*iterator).si_set), ..*iterator };
    reduce_to_remaining_items(new_gc_object(&raw mut PySetIter_Type, copy)?)
}

#[unsafe(no_mangle)]
pub static mut PySetIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: methods![
        setiter_len: "__length_hint__()", "Return how many items are left.";
        setiter_reduce: "__reduce__()", "Return the state, for pickling.";
    ],
    ..iterator_type!(setiterobject, c"set_iterator", iternextfunc!(setiter_iternext); si_set)
};
