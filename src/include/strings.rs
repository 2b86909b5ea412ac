//! Text, bytes and buffers (Include/unicodeobject.h, bytesobject.h, bytearrayobject.h, memoryobject.h).

use super::layout;
use crate::python::*;

pub type Py_UCS1 = u8;
pub type Py_UCS2 = u16;
pub type Py_UCS4 = u32;
pub type Py_UNICODE = libc::wchar_t;

c_structs! {
    /// A `str` has one of three forms:
    ///
    /// ```text
    /// compact ASCII  | PyASCIIObject          | characters, NUL |
    /// compact        | PyCompactUnicodeObject | characters of 1, 2 or 4 bytes, NUL |
    /// legacy         | PyUnicodeObject        | data --> characters, NUL      (subclasses, the wchar_t API)
    /// ```
    struct PyASCIIObject {
        ob_base: PyObject,
        length: Py_ssize_t,
        hash: Py_hash_t,
        /// C bit-fields; see the `STATE_*` constants.
        state: c_uint,
        wstr: *mut Py_UNICODE,
    }

    struct PyCompactUnicodeObject {
        _base: PyASCIIObject,
        utf8_length: Py_ssize_t,
        utf8: *mut c_char,
        wstr_length: Py_ssize_t,
    }

    struct PyUnicodeObject {
        _base: PyCompactUnicodeObject,
        data: *mut c_void,
    }

    struct _PyUnicodeWriter {
        buffer: *mut PyObject,
        data: *mut c_void,
        kind: c_uint,
        maxchar: Py_UCS4,
        size: Py_ssize_t,
        pos: Py_ssize_t,
        min_length: Py_ssize_t,
        min_char: Py_UCS4,
        overallocate: u8,
        readonly: u8,
    }

    struct _PyAccu {
        large: *mut PyObject,
        small: *mut PyObject,
    }

    struct PyBytesObject {
        ob_base: PyVarObject,
        ob_shash: Py_hash_t,
        ob_sval: [c_char; 1],
    }

    struct _PyBytesWriter {
        buffer: *mut PyObject,
        allocated: Py_ssize_t,
        min_size: Py_ssize_t,
        use_bytearray: c_int,
        overallocate: c_int,
        use_small_buffer: c_int,
        small_buffer: [c_char; 512],
    }

    struct PyByteArrayObject {
        ob_base: PyVarObject,
        ob_alloc: Py_ssize_t,
        ob_bytes: *mut c_char,
        /// Inside `ob_bytes`: deleting from the front only moves this.
        ob_start: *mut c_char,
        ob_exports: c_int,
    }

    struct Py_buffer {
        buf: *mut c_void,
        obj: *mut PyObject,
        len: Py_ssize_t,
        itemsize: Py_ssize_t,
        readonly: c_int,
        ndim: c_int,
        format: *mut c_char,
        shape: *mut Py_ssize_t,
        strides: *mut Py_ssize_t,
        suboffsets: *mut Py_ssize_t,
        internal: *mut c_void,
    }

    struct _PyManagedBufferObject {
        ob_base: PyObject,
        flags: c_int,
        exports: Py_ssize_t,
        master: Py_buffer,
    }

    struct PyMemoryViewObject {
        ob_base: PyVarObject,
        mbuf: *mut _PyManagedBufferObject,
        hash: Py_hash_t,
        flags: c_int,
        exports: Py_ssize_t,
        view: Py_buffer,
        weakreflist: *mut PyObject,
        /// Shape, strides and suboffsets, `ndim` of each.
        ob_array: [Py_ssize_t; 1],
    }
}

pub const STATE_INTERNED: c_uint = 0b11;
pub const STATE_KIND_SHIFT: c_uint = 2;
pub const STATE_KIND: c_uint = 0b111 << STATE_KIND_SHIFT;
pub const STATE_COMPACT: c_uint = 1 << 5;
pub const STATE_ASCII: c_uint = 1 << 6;
pub const STATE_READY: c_uint = 1 << 7;

pub const SSTATE_NOT_INTERNED: c_uint = 0;
pub const SSTATE_INTERNED_MORTAL: c_uint = 1;
pub const SSTATE_INTERNED_IMMORTAL: c_uint = 2;

pub const PyUnicode_WCHAR_KIND: c_uint = 0;
pub const PyUnicode_1BYTE_KIND: c_uint = 1;
pub const PyUnicode_2BYTE_KIND: c_uint = 2;
pub const PyUnicode_4BYTE_KIND: c_uint = 4;

pub const PyBUF_MAX_NDIM: c_int = 64;
pub const PyBUF_SIMPLE: c_int = 0;
pub const PyBUF_WRITABLE: c_int = 0x1;
pub const PyBUF_FORMAT: c_int = 0x4;
pub const PyBUF_ND: c_int = 0x8;
pub const PyBUF_STRIDES: c_int = 0x10 | PyBUF_ND;
pub const PyBUF_C_CONTIGUOUS: c_int = 0x20 | PyBUF_STRIDES;
pub const PyBUF_F_CONTIGUOUS: c_int = 0x40 | PyBUF_STRIDES;
pub const PyBUF_ANY_CONTIGUOUS: c_int = 0x80 | PyBUF_STRIDES;
pub const PyBUF_INDIRECT: c_int = 0x100 | PyBUF_STRIDES;
pub const PyBUF_CONTIG_RO: c_int = PyBUF_ND;
pub const PyBUF_CONTIG: c_int = PyBUF_ND | PyBUF_WRITABLE;
pub const PyBUF_FULL_RO: c_int = PyBUF_INDIRECT | PyBUF_FORMAT;
pub const PyBUF_FULL: c_int = PyBUF_FULL_RO | PyBUF_WRITABLE;
pub const PyBUF_READ: c_int = 0x100;
pub const PyBUF_WRITE: c_int = 0x200;

#[inline(always)]
unsafe fn state(op: *mut PyObject) -> c_uint {
    (*op.cast::<PyASCIIObject>()).state
}

#[inline(always)]
pub unsafe fn PyUnicode_GET_LENGTH(op: *mut PyObject) -> Py_ssize_t {
    (*op.cast::<PyASCIIObject>()).length
}

#[inline(always)]
pub unsafe fn PyUnicode_KIND(op: *mut PyObject) -> c_uint {
    (state(op) & STATE_KIND) >> STATE_KIND_SHIFT
}

#[inline(always)]
pub unsafe fn PyUnicode_CHECK_INTERNED(op: *mut PyObject) -> c_uint {
    state(op) & STATE_INTERNED
}

#[inline(always)]
pub unsafe fn PyUnicode_IS_ASCII(op: *mut PyObject) -> bool {
    state(op) & STATE_ASCII != 0
}

#[inline(always)]
pub unsafe fn PyUnicode_IS_COMPACT(op: *mut PyObject) -> bool {
    state(op) & STATE_COMPACT != 0
}

#[inline(always)]
pub unsafe fn PyUnicode_IS_COMPACT_ASCII(op: *mut PyObject) -> bool {
    state(op) & (STATE_COMPACT | STATE_ASCII) == STATE_COMPACT | STATE_ASCII
}

#[inline(always)]
pub unsafe fn PyUnicode_IS_READY(op: *mut PyObject) -> bool {
    state(op) & STATE_READY != 0
}

#[inline(always)]
pub unsafe fn PyUnicode_READY(op: *mut PyObject) -> c_int {
    if PyUnicode_IS_READY(op) { 0 } else { _PyUnicode_Ready(op) }
}

#[inline(always)]
pub unsafe fn PyUnicode_DATA(op: *mut PyObject) -> *mut c_void {
    if PyUnicode_IS_COMPACT_ASCII(op) {
        op.cast::<PyASCIIObject>().add(1).cast()
    } else if PyUnicode_IS_COMPACT(op) {
        op.cast::<PyCompactUnicodeObject>().add(1).cast()
    } else {
        (*op.cast::<PyUnicodeObject>()).data
    }
}

#[inline(always)]
pub unsafe fn PyUnicode_READ(kind: c_uint, data: *const c_void, index: Py_ssize_t) -> Py_UCS4 {
    match kind {
        PyUnicode_1BYTE_KIND => (*data.cast::<Py_UCS1>().offset(index)).into(),
        PyUnicode_2BYTE_KIND => (*data.cast::<Py_UCS2>().offset(index)).into(),
        _ => *data.cast::<Py_UCS4>().offset(index),
    }
}

#[inline(always)]
pub unsafe fn PyUnicode_WRITE(kind: c_uint, data: *mut c_void, index: Py_ssize_t, ch: Py_UCS4) {
    match kind {
        PyUnicode_1BYTE_KIND => *data.cast::<Py_UCS1>().offset(index) = ch as Py_UCS1,
        PyUnicode_2BYTE_KIND => *data.cast::<Py_UCS2>().offset(index) = ch as Py_UCS2,
        _ => *data.cast::<Py_UCS4>().offset(index) = ch,
    }
}

#[inline(always)]
pub unsafe fn PyUnicode_READ_CHAR(op: *mut PyObject, index: Py_ssize_t) -> Py_UCS4 {
    PyUnicode_READ(PyUnicode_KIND(op), PyUnicode_DATA(op), index)
}

/// The widest character that the string's form could hold.
#[inline(always)]
pub unsafe fn PyUnicode_MAX_CHAR_VALUE(op: *mut PyObject) -> Py_UCS4 {
    match PyUnicode_KIND(op) {
        _ if PyUnicode_IS_ASCII(op) => 0x7f,
        PyUnicode_1BYTE_KIND => 0xff,
        PyUnicode_2BYTE_KIND => 0xffff,
        _ => 0x10_ffff,
    }
}

#[inline(always)]
pub unsafe fn PyBytes_AS_STRING(op: *mut PyObject) -> *mut c_char {
    (&raw mut (*op.cast::<PyBytesObject>()).ob_sval).cast()
}

#[inline(always)]
pub unsafe fn PyByteArray_AS_STRING(op: *mut PyObject) -> *mut c_char {
    if Py_SIZE(op) == 0 {
        (&raw mut _PyByteArray_empty_string).cast()
    } else {
        (*op.cast::<PyByteArrayObject>()).ob_start
    }
}

#[inline(always)]
pub unsafe fn PyMemoryView_GET_BUFFER(op: *mut PyObject) -> *mut Py_buffer {
    &raw mut (*op.cast::<PyMemoryViewObject>()).view
}
