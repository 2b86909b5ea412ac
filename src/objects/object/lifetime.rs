//! The start and end of an object's life: allocation, finalizers and the trashcan (Objects/object.c).

use crate::python::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_IncRef(object: *mut PyObject) {
    Py_XINCREF(object);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_DecRef(object: *mut PyObject) {
    Py_XDECREF(object);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_Dealloc(object: *mut PyObject) {
    (*Py_TYPE(object)).tp_dealloc.unwrap_unchecked()(object);
}

/// Gives fresh memory its header. NULL stands for an allocation that failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_Init(memory: *mut PyObject, ty: *mut PyTypeObject) -> *mut PyObject {
    if memory.is_null() { no_memory() } else { PyObject_INIT(memory, ty) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_InitVar(
    memory: *mut PyVarObject,
    ty: *mut PyTypeObject,
    size: Py_ssize_t,
) -> *mut PyVarObject {
    if memory.is_null() {
        return no_memory();
    }
    *memory = PyVarObject_HEAD_INIT(ty, size);
    memory
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_New(ty: *mut PyTypeObject) -> *mut PyObject {
    PyObject_Init(PyObject_Malloc((*ty).tp_basicsize as usize).cast(), ty)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_NewVar(ty: *mut PyTypeObject, size: Py_ssize_t) -> *mut PyVarObject {
    let Some(bytes) = checked_instance_size(ty, size) else { return no_memory() };
    PyObject_InitVar(PyObject_Malloc(bytes).cast(), ty, size)
}

/// `_PyObject_VAR_SIZE`, or `None` if it would overflow.
#[inline(always)]
pub unsafe fn checked_instance_size(ty: *mut PyTypeObject, items: Py_ssize_t) -> Option<usize> {
    let bytes = items.checked_mul((*ty).tp_itemsize)?.checked_add((*ty).tp_basicsize)?;
    Some(usize::try_from(bytes).ok()?.next_multiple_of(size_of::<usize>()))
}

/// Runs `tp_finalize`. An object with a collector header remembers that, and is finalized only once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_CallFinalizer(object: *mut PyObject) {
    let ty = Py_TYPE(object);
    // Without the flag, the type may come from an extension whose struct ends before this slot.
    if !PyType_HasFeature(ty, TypeFlags::HAVE_FINALIZE) {
        return;
    }
    let (Some(finalize), remembers) = ((*ty).tp_finalize, PyType_IS_GC(ty)) else { return };
    if remembers && _PyGC_FINALIZED(object) {
        return;
    }
    finalize(object);
    if remembers {
        _PyGC_SET_FINALIZED(object);
    }
}

/// Finalizes an object whose count has reached zero. Gives -1 if the finalizer brought it back to life.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_CallFinalizerFromDealloc(object: *mut PyObject) -> c_int {
    (*object).ob_refcnt = 1;
    PyObject_CallFinalizer(object);
    // `Py_DECREF` would enter the deallocator a second time.
    (*object).ob_refcnt -= 1;
    if Py_REFCNT(object) == 0 { 0 } else { -1 }
}

/// Puts off the destruction of an untracked object. The waiting objects are chained through `gc_prev`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTrash_thread_deposit_object(object: *mut PyObject) {
    let thread = PyThreadState_GET();
    (*_Py_AS_GC(object)).gc_prev = (*thread).trash_delete_later.cast();
    (*thread).trash_delete_later = object;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTrash_thread_destroy_chain() {
    let thread = PyThreadState_GET();
    // Counting as one level keeps the deallocators below from starting this loop again.
    (*thread).trash_delete_nesting += 1;
    while !(*thread).trash_delete_later.is_null() {
        let object = (*thread).trash_delete_later;
        (*thread).trash_delete_later = (*_Py_AS_GC(object)).gc_prev.cast();
        _Py_Dealloc(object);
    }
    (*thread).trash_delete_nesting -= 1;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTrash_deposit_object(object: *mut PyObject) {
    _PyTrash_thread_deposit_object(object);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyTrash_destroy_chain() {
    _PyTrash_thread_destroy_chain();
}

/// A guess, from the patterns that the debug allocator fills memory with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyObject_IsFreed(object: *mut PyObject) -> c_int {
    let is_filler = |address: usize| [0xcd, 0xdd, 0xfd].iter().any(|&byte| address.to_ne_bytes() == [byte; 8]);
    c_int::from(is_filler(object.addr()) || is_filler(Py_TYPE(object).addr()))
}
