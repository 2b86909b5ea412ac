//! Allocator hooks and the collector's header (Include/pymem.h, objimpl.h).

use super::layout;
use crate::python::*;

pub type PyMemAllocatorDomain = c_int;
pub const PYMEM_DOMAIN_RAW: PyMemAllocatorDomain = 0;
pub const PYMEM_DOMAIN_MEM: PyMemAllocatorDomain = 1;
pub const PYMEM_DOMAIN_OBJ: PyMemAllocatorDomain = 2;

c_structs! {
    /// Stands in front of every object that the collector may track.
    ///
    /// ```text
    /// | gc_next | gc_prev | gc_refs | padding | ob_refcnt | ob_type | ...
    ///                                         ^ the object's address
    /// ```
    #[repr(align(16))]
    struct PyGC_Head {
        gc_next: *mut PyGC_Head,
        gc_prev: *mut PyGC_Head,
        /// Bit 0: finalized. The rest: a `GC_*` state, or a copy of the count during a collection.
        gc_refs: Py_ssize_t,
    }

    struct PyMemAllocatorEx {
        ctx: *mut c_void,
        malloc: Option<unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void>,
        calloc: Option<unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void>,
        realloc: Option<unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> *mut c_void>,
        free: Option<unsafe extern "C" fn(*mut c_void, *mut c_void)>,
    }

    struct PyObjectArenaAllocator {
        ctx: *mut c_void,
        alloc: Option<unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void>,
        free: Option<unsafe extern "C" fn(*mut c_void, *mut c_void, usize)>,
    }
}

pub const GC_UNTRACKED: Py_ssize_t = -2;
pub const GC_REACHABLE: Py_ssize_t = -3;
pub const GC_TENTATIVELY_UNREACHABLE: Py_ssize_t = -4;

#[inline(always)]
pub unsafe fn _Py_AS_GC<T>(op: *mut T) -> *mut PyGC_Head {
    op.cast::<PyGC_Head>().sub(1)
}

#[inline(always)]
pub unsafe fn _PyGCHead_REFS(head: *mut PyGC_Head) -> Py_ssize_t {
    (*head).gc_refs >> 1
}

#[inline(always)]
pub unsafe fn _PyGCHead_SET_REFS(head: *mut PyGC_Head, refs: Py_ssize_t) {
    (*head).gc_refs = ((*head).gc_refs & 1) | (refs << 1);
}

#[inline(always)]
pub unsafe fn _PyGC_FINALIZED<T>(op: *mut T) -> bool {
    (*_Py_AS_GC(op)).gc_refs & 1 != 0
}

#[inline(always)]
pub unsafe fn _PyGC_SET_FINALIZED<T>(op: *mut T) {
    (*_Py_AS_GC(op)).gc_refs |= 1;
}

#[inline(always)]
pub unsafe fn _PyObject_GC_IS_TRACKED<T>(op: *mut T) -> bool {
    _PyGCHead_REFS(_Py_AS_GC(op)) != GC_UNTRACKED
}

#[inline(always)]
pub unsafe fn PyObject_IS_GC(op: *mut PyObject) -> bool {
    let ty = Py_TYPE(op);
    PyType_IS_GC(ty) && (*ty).tp_is_gc.is_none_or(|is_gc| is_gc(op) != 0)
}

/// An untracked tuple can never join a cycle; any other container still may.
#[inline(always)]
pub unsafe fn _PyObject_GC_MAY_BE_TRACKED(op: *mut PyObject) -> bool {
    PyObject_IS_GC(op) && (!PyTuple_CheckExact(op) || _PyObject_GC_IS_TRACKED(op))
}

/// The list of the youngest generation, which every newly tracked object joins.
pub static mut YOUNGEST_GENERATION: PyGC_Head =
    PyGC_Head { gc_next: &raw mut YOUNGEST_GENERATION, gc_prev: &raw mut YOUNGEST_GENERATION, gc_refs: 0 };

#[inline(always)]
pub unsafe fn _PyObject_GC_TRACK<T>(op: *mut T) {
    let (head, list) = (_Py_AS_GC(op), &raw mut YOUNGEST_GENERATION);
    let last = (*list).gc_prev;
    _PyGCHead_SET_REFS(head, GC_REACHABLE);
    (*head).gc_next = list;
    (*head).gc_prev = last;
    (*last).gc_next = head;
    (*list).gc_prev = head;
}

/// The object must be tracked; `PyObject_GC_UnTrack` checks first.
#[inline(always)]
pub unsafe fn _PyObject_GC_UNTRACK<T>(op: *mut T) {
    let head = _Py_AS_GC(op);
    let (previous, next) = ((*head).gc_prev, (*head).gc_next);
    _PyGCHead_SET_REFS(head, GC_UNTRACKED);
    (*previous).gc_next = next;
    (*next).gc_prev = previous;
    (*head).gc_next = null_mut();
}

#[inline(always)]
pub unsafe fn _PyObject_VAR_SIZE(ty: *mut PyTypeObject, items: Py_ssize_t) -> usize {
    (((*ty).tp_basicsize + items * (*ty).tp_itemsize) as usize).next_multiple_of(size_of::<usize>())
}

#[inline(always)]
pub unsafe fn PyObject_INIT<T>(op: *mut T, ty: *mut PyTypeObject) -> *mut T {
    (*op.cast::<PyObject>()).ob_type = ty;
    _Py_NewReference(op);
    op
}
