//! The object header, reference counting and the singletons (Include/object.h).

use super::layout;
use crate::python::*;

pub type Py_ssize_t = isize;
pub type Py_hash_t = isize;
pub type Py_uhash_t = usize;
pub const PY_SSIZE_T_MAX: Py_ssize_t = isize::MAX;
pub const PY_SSIZE_T_MIN: Py_ssize_t = isize::MIN;

c_structs! {
    struct PyObject {
        ob_refcnt: Py_ssize_t,
        ob_type: *mut PyTypeObject,
    }

    struct PyVarObject {
        ob_base: PyObject,
        ob_size: Py_ssize_t,
    }

    /// A C string that becomes an interned `str` on first use.
    struct _Py_Identifier {
        next: *mut _Py_Identifier,
        string: *const c_char,
        object: *mut PyObject,
    }

    struct PyWeakReference {
        ob_base: PyObject,
        /// Not counted; `None` once the referent has died.
        wr_object: *mut PyObject,
        wr_callback: *mut PyObject,
        hash: Py_hash_t,
        wr_prev: *mut PyWeakReference,
        wr_next: *mut PyWeakReference,
    }
}

pub const Py_LT: c_int = 0;
pub const Py_LE: c_int = 1;
pub const Py_EQ: c_int = 2;
pub const Py_NE: c_int = 3;
pub const Py_GT: c_int = 4;
pub const Py_GE: c_int = 5;
pub const Py_PRINT_RAW: c_int = 1;
pub const PyTrash_UNWIND_LEVEL: c_int = 50;

pub const fn PyObject_HEAD_INIT(ob_type: *mut PyTypeObject) -> PyObject {
    PyObject { ob_refcnt: 1, ob_type }
}

pub const fn PyVarObject_HEAD_INIT(ob_type: *mut PyTypeObject, ob_size: Py_ssize_t) -> PyVarObject {
    PyVarObject { ob_base: PyObject_HEAD_INIT(ob_type), ob_size }
}

#[inline(always)]
pub unsafe fn Py_TYPE<T>(op: *mut T) -> *mut PyTypeObject {
    (*op.cast::<PyObject>()).ob_type
}

#[inline(always)]
pub unsafe fn Py_REFCNT<T>(op: *mut T) -> Py_ssize_t {
    (*op.cast::<PyObject>()).ob_refcnt
}

#[inline(always)]
pub unsafe fn Py_SIZE<T>(op: *mut T) -> Py_ssize_t {
    (*op.cast::<PyVarObject>()).ob_size
}

#[inline(always)]
pub unsafe fn Py_SET_SIZE<T>(op: *mut T, size: Py_ssize_t) {
    (*op.cast::<PyVarObject>()).ob_size = size;
}

/// Starts the life of an object whose memory is fresh or comes from a free list.
#[inline(always)]
pub unsafe fn _Py_NewReference<T>(op: *mut T) {
    (*op.cast::<PyObject>()).ob_refcnt = 1;
}

#[inline(always)]
pub unsafe fn Py_INCREF<T>(op: *mut T) {
    (*op.cast::<PyObject>()).ob_refcnt += 1;
}

#[inline(always)]
pub unsafe fn Py_DECREF<T>(op: *mut T) {
    let op = op.cast::<PyObject>();
    (*op).ob_refcnt -= 1;
    #[cfg(feature = "debug-refs")]
    if (*op).ob_refcnt < 0 {
        negative_reference_count(op);
    }
    if (*op).ob_refcnt == 0 {
        std::hint::cold_path();
        (*(*op).ob_type).tp_dealloc.unwrap_unchecked()(op);
    }
}

/// Gives up a reference unless it is the last.
#[inline(always)]
pub unsafe fn release_shared<T>(object: *mut T) -> bool {
    if Py_REFCNT(object) <= 1 {
        std::hint::cold_path();
        return false;
    }
    (*object.cast::<PyObject>()).ob_refcnt -= 1;
    true
}

/// Freed memory is filled with bytes that read as a negative count too.
#[cfg(feature = "debug-refs")]
#[cold]
pub unsafe fn negative_reference_count(op: *mut PyObject) -> ! {
    fatal_error(&format!("object at {op:p} has reference count {}", Py_REFCNT(op)))
}

#[inline(always)]
pub unsafe fn Py_XINCREF<T>(op: *mut T) {
    if !op.is_null() {
        Py_INCREF(op);
    }
}

#[inline(always)]
pub unsafe fn Py_XDECREF<T>(op: *mut T) {
    if !op.is_null() {
        Py_DECREF(op);
    }
}

#[inline(always)]
pub unsafe fn Py_NewRef<T>(op: *mut T) -> *mut T {
    Py_INCREF(op);
    op
}

#[inline(always)]
pub unsafe fn Py_XNewRef<T>(op: *mut T) -> *mut T {
    Py_XINCREF(op);
    op
}

/// Steals `value` into `field`. The old value is released last, because its finalizer may read the field.
#[inline(always)]
pub unsafe fn Py_XSETREF<T>(field: *mut *mut T, value: *mut T) {
    Py_XDECREF(field.replace(value));
}

#[inline(always)]
pub unsafe fn Py_SETREF<T>(field: *mut *mut T, value: *mut T) {
    Py_DECREF(field.replace(value));
}

#[inline(always)]
pub unsafe fn Py_CLEAR<T>(field: *mut *mut T) {
    Py_XSETREF(field, null_mut());
}

macro_rules! singletons {
    ($($name:ident => $storage:ident,)*) => {$(
        /// Borrowed.
        #[inline(always)]
        pub const fn $name() -> *mut PyObject {
            (&raw mut $storage).cast()
        }
    )*};
}

singletons! {
    Py_None => _Py_NoneStruct,
    Py_True => _Py_TrueStruct,
    Py_False => _Py_FalseStruct,
    Py_NotImplemented => _Py_NotImplementedStruct,
    Py_Ellipsis => _Py_EllipsisObject,
}

/// Borrowed. A referent that is being destroyed already counts as gone.
#[inline]
pub unsafe fn PyWeakref_GET_OBJECT<T>(reference: *mut T) -> *mut PyObject {
    let referent = (*reference.cast::<PyWeakReference>()).wr_object;
    if Py_REFCNT(referent) > 0 { referent } else { Py_None() }
}

#[inline]
pub unsafe fn PyObject_GET_WEAKREFS_LISTPTR(op: *mut PyObject) -> *mut *mut PyWeakReference {
    op.byte_offset((*Py_TYPE(op)).tp_weaklistoffset).cast()
}

/// Copies `count` references, counting each.
#[inline(always)]
pub unsafe fn copy_references(from: *const *mut PyObject, to: *mut *mut PyObject, count: usize) {
    for index in 0..count {
        *to.add(index) = Py_NewRef(*from.add(index));
        keep_loop_rolled();
    }
}

/// Tells the optimiser which way to lay out a branch.
#[inline(always)]
pub fn likely(condition: bool) -> bool {
    if !condition {
        std::hint::cold_path();
    }
    condition
}

/// For a loop that seldom goes round more than twice, where the set-up for unrolling costs more than it saves.
#[inline(always)]
pub fn keep_loop_rolled() {
    unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) }
}
