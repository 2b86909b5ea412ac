//! The collector's C API: allocating, tracking and freeing containers (Modules/gcmodule.c).

use super::collect::log;
use super::list::FROM_GC;
use super::*;

const HEADER: usize = size_of::<PyGC_Head>();

#[inline(always)]
unsafe fn _PyObject_GC_Alloc(block: *mut c_void) -> *mut PyObject {
    if block.is_null() {
        return no_memory();
    }
    let head = block.cast::<PyGC_Head>();
    (*head).gc_refs = GC_UNTRACKED << 1;
    count_allocation();
    FROM_GC(head)
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GC_Malloc(size: usize) -> *mut PyObject {
    _PyObject_GC_Alloc(PyObject_Malloc(size.saturating_add(HEADER)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GC_Calloc(size: usize) -> *mut PyObject {
    _PyObject_GC_Alloc(PyObject_Calloc(1, size.saturating_add(HEADER)))
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GC_New(ty: *mut PyTypeObject) -> *mut PyObject {
    let op = _PyObject_GC_Alloc(PyObject_Malloc((*ty).tp_basicsize as usize + HEADER));
    if op.is_null() { op } else { PyObject_INIT(op, ty) }
}

/// Too much to allocate if the size overflows.
#[inline(always)]
unsafe fn size_with_header(ty: *mut PyTypeObject, items: Py_ssize_t) -> usize {
    match items.checked_mul((*ty).tp_itemsize) {
        Some(bytes @ 0..) => {
            (bytes as usize + (*ty).tp_basicsize as usize + HEADER).next_multiple_of(size_of::<usize>())
        }
        _ => usize::MAX,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GC_NewVar(ty: *mut PyTypeObject, items: Py_ssize_t) -> *mut PyVarObject {
    if items < 0 {
        return bad_internal_call();
    }
    let op = _PyObject_GC_Alloc(PyObject_Malloc(size_with_header(ty, items))).cast::<PyVarObject>();
    if !op.is_null() {
        *op = PyVarObject_HEAD_INIT(ty, items);
    }
    op
}

/// The object must be untracked, since it may move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_GC_Resize(op: *mut PyVarObject, items: Py_ssize_t) -> *mut PyVarObject {
    let head = PyObject_Realloc(_Py_AS_GC(op).cast(), size_with_header(Py_TYPE(op), items));
    if head.is_null() {
        return no_memory();
    }
    let op = FROM_GC(head.cast());
    Py_SET_SIZE(op, items);
    op.cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GC_Track(op: *mut c_void) {
    if _PyObject_GC_IS_TRACKED(op) {
        Py_FatalError(c"GC object already tracked".as_ptr());
    }
    _PyObject_GC_TRACK(op);
}

#[inline(always)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GC_UnTrack(op: *mut c_void) {
    if _PyObject_GC_IS_TRACKED(op) {
        _PyObject_GC_UNTRACK(op);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GC_Del(op: *mut c_void) {
    PyObject_GC_UnTrack(op);
    count_deallocation();
    PyObject_Free(_Py_AS_GC(op).cast());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyGC_Collect() -> Py_ssize_t {
    if !COLLECTOR.enabled {
        return 0;
    }
    let pending = FetchedError::take();
    let found = exclusively(|| collect_with_callback(OLDEST));
    pending.restore();
    found
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGC_CollectIfEnabled() -> Py_ssize_t {
    PyGC_Collect()
}

/// For shutdown: no callbacks, and no exception is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGC_CollectNoFail() -> Py_ssize_t {
    exclusively(|| {
        let (collected, uncollectable) = collect(OLDEST);
        PyErr_Clear();
        collected + uncollectable
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGC_DumpShutdownStats() {
    let Collector { garbage, debug, .. } = COLLECTOR;
    if debug.contains(DebugFlags::DEBUG_SAVEALL) || garbage.is_null() || Py_SIZE(garbage) == 0 {
        return;
    }
    let listed = debug.contains(DebugFlags::DEBUG_UNCOLLECTABLE);
    let hint = if listed { "" } else { "; use gc.set_debug(gc.DEBUG_UNCOLLECTABLE) to list them" };
    let message = format!("gc: {} uncollectable objects at shutdown{hint}\0", Py_SIZE(garbage));
    let gc = c"gc".as_ptr();
    if PyErr_WarnExplicit(PyExc_ResourceWarning, message.as_ptr().cast(), gc, 0, gc, null_mut()) < 0 {
        PyErr_WriteUnraisable(null_mut());
    }
    if listed {
        log(format_args!("      {}\n", Repr(garbage)));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyGC_Fini() {
    Py_CLEAR(&raw mut COLLECTOR.callbacks);
}
