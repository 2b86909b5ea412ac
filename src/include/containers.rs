//! Containers (Include/tupleobject.h, listobject.h, dictobject.h, setobject.h, sliceobject.h, structseq.h, and
//! Objects/dict-common.h).

use super::layout;
use crate::python::*;

pub type dict_lookup_func =
    unsafe extern "C" fn(*mut PyDictObject, *mut PyObject, Py_hash_t, *mut *mut PyObject) -> Py_ssize_t;
pub const DKIX_EMPTY: Py_ssize_t = -1;
pub const DKIX_DUMMY: Py_ssize_t = -2;
pub const DKIX_ERROR: Py_ssize_t = -3;
pub const PySet_MINSIZE: usize = 8;

c_structs! {
    struct PyTupleObject {
        ob_base: PyVarObject,
        ob_item: [*mut PyObject; 1],
    }

    struct PyListObject {
        ob_base: PyVarObject,
        ob_item: *mut *mut PyObject,
        /// At least `ob_size`; -1 while the list is being sorted.
        allocated: Py_ssize_t,
    }

    struct PyDictObject {
        ob_base: PyObject,
        ma_used: Py_ssize_t,
        /// Unique across all dicts, and renewed by every change.
        ma_version_tag: u64,
        ma_keys: *mut PyDictKeysObject,
        /// NULL if the values are in the entries; else the keys are shared and the values are here.
        ma_values: *mut *mut PyObject,
    }

    /// ```text
    /// | header | dk_size indices of 1, 2, 4 or 8 bytes | (2 * dk_size / 3) PyDictKeyEntry, in insertion order |
    /// ```
    struct PyDictKeysObject {
        dk_refcnt: Py_ssize_t,
        dk_size: Py_ssize_t,
        dk_lookup: Option<dict_lookup_func>,
        dk_usable: Py_ssize_t,
        dk_nentries: Py_ssize_t,
        dk_indices: [c_char; 0],
    }

    struct PyDictKeyEntry {
        me_hash: Py_hash_t,
        me_key: *mut PyObject,
        me_value: *mut PyObject,
    }

    struct _PyDictViewObject {
        ob_base: PyObject,
        dv_dict: *mut PyDictObject,
    }

    struct setentry {
        key: *mut PyObject,
        hash: Py_hash_t,
    }

    struct PySetObject {
        ob_base: PyObject,
        fill: Py_ssize_t,
        used: Py_ssize_t,
        mask: Py_ssize_t,
        table: *mut setentry,
        hash: Py_hash_t,
        finger: Py_ssize_t,
        smalltable: [setentry; PySet_MINSIZE],
        weakreflist: *mut PyObject,
    }

    struct PySliceObject {
        ob_base: PyObject,
        start: *mut PyObject,
        stop: *mut PyObject,
        step: *mut PyObject,
    }

    struct PyStructSequence_Field {
        name: *const c_char,
        doc: *const c_char,
    }

    struct PyStructSequence_Desc {
        name: *const c_char,
        doc: *const c_char,
        fields: *mut PyStructSequence_Field,
        n_in_sequence: c_int,
    }
}

#[inline(always)]
pub unsafe fn _PyTuple_ITEMS<T>(op: *mut T) -> *mut *mut PyObject {
    (&raw mut (*op.cast::<PyTupleObject>()).ob_item).cast()
}

/// Borrowed.
#[inline(always)]
pub unsafe fn PyTuple_GET_ITEM<T>(op: *mut T, index: Py_ssize_t) -> *mut PyObject {
    *_PyTuple_ITEMS(op).offset(index)
}

/// Steals `item`, and does not release what was there.
#[inline(always)]
pub unsafe fn PyTuple_SET_ITEM<T>(op: *mut T, index: Py_ssize_t, item: *mut PyObject) {
    *_PyTuple_ITEMS(op).offset(index) = item;
}

/// Borrowed.
#[inline(always)]
pub unsafe fn PyList_GET_ITEM<T>(op: *mut T, index: Py_ssize_t) -> *mut PyObject {
    *(*op.cast::<PyListObject>()).ob_item.offset(index)
}

/// Steals `item`, and does not release what was there.
#[inline(always)]
pub unsafe fn PyList_SET_ITEM<T>(op: *mut T, index: Py_ssize_t, item: *mut PyObject) {
    *(*op.cast::<PyListObject>()).ob_item.offset(index) = item;
}

/// The item array of a list or a tuple.
#[inline(always)]
pub unsafe fn PySequence_Fast_ITEMS(op: *mut PyObject) -> *mut *mut PyObject {
    if PyList_Check(op) { (*op.cast::<PyListObject>()).ob_item } else { _PyTuple_ITEMS(op) }
}

#[inline(always)]
pub unsafe fn PyDict_GET_SIZE<T>(op: *mut T) -> Py_ssize_t {
    (*op.cast::<PyDictObject>()).ma_used
}

#[inline(always)]
pub unsafe fn PySet_GET_SIZE<T>(op: *mut T) -> Py_ssize_t {
    (*op.cast::<PySetObject>()).used
}

/// The width in bytes of one index.
#[inline(always)]
pub unsafe fn DK_IXSIZE(keys: *mut PyDictKeysObject) -> Py_ssize_t {
    match (*keys).dk_size {
        ..=0xff => 1,
        0x100..=0xffff => 2,
        0x1_0000..=0xffff_ffff => 4,
        _ => 8,
    }
}

#[inline(always)]
pub unsafe fn DK_ENTRIES(keys: *mut PyDictKeysObject) -> *mut PyDictKeyEntry {
    keys.add(1).byte_offset((*keys).dk_size * DK_IXSIZE(keys)).cast()
}
