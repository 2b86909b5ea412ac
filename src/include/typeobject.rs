//! Type objects and their slot tables (Include/object.h).

use super::layout;
use crate::python::*;

pub type unaryfunc = unsafe extern "C" fn(*mut PyObject) -> *mut PyObject;
pub type binaryfunc = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
pub type ternaryfunc = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
pub type inquiry = unsafe extern "C" fn(*mut PyObject) -> c_int;
pub type lenfunc = unsafe extern "C" fn(*mut PyObject) -> Py_ssize_t;
pub type ssizeargfunc = unsafe extern "C" fn(*mut PyObject, Py_ssize_t) -> *mut PyObject;
pub type ssizeobjargproc = unsafe extern "C" fn(*mut PyObject, Py_ssize_t, *mut PyObject) -> c_int;
pub type objobjproc = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> c_int;
pub type objobjargproc = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> c_int;
pub type visitproc = unsafe extern "C" fn(*mut PyObject, *mut c_void) -> c_int;
pub type traverseproc = unsafe extern "C" fn(*mut PyObject, visitproc, *mut c_void) -> c_int;
pub type freefunc = unsafe extern "C" fn(*mut c_void);
pub type destructor = unsafe extern "C" fn(*mut PyObject);
pub type printfunc = unsafe extern "C" fn(*mut PyObject, *mut libc::FILE, c_int) -> c_int;
pub type getattrfunc = unsafe extern "C" fn(*mut PyObject, *mut c_char) -> *mut PyObject;
pub type setattrfunc = unsafe extern "C" fn(*mut PyObject, *mut c_char, *mut PyObject) -> c_int;
pub type richcmpfunc = unsafe extern "C" fn(*mut PyObject, *mut PyObject, c_int) -> *mut PyObject;
pub type allocfunc = unsafe extern "C" fn(*mut PyTypeObject, Py_ssize_t) -> *mut PyObject;
pub type newfunc = unsafe extern "C" fn(*mut PyTypeObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
pub type getbufferproc = unsafe extern "C" fn(*mut PyObject, *mut Py_buffer, c_int) -> c_int;
pub type releasebufferproc = unsafe extern "C" fn(*mut PyObject, *mut Py_buffer);
pub type reprfunc = unaryfunc;
pub type getiterfunc = unaryfunc;
pub type iternextfunc = unaryfunc;
pub type getattrofunc = binaryfunc;
pub type descrgetfunc = ternaryfunc;
pub type setattrofunc = objobjargproc;
pub type descrsetfunc = objobjargproc;
pub type initproc = objobjargproc;
pub type hashfunc = lenfunc;

c_structs! {
    struct PyTypeObject {
        ob_base: PyVarObject,
        tp_name: *const c_char,
        tp_basicsize: Py_ssize_t,
        tp_itemsize: Py_ssize_t,
        tp_dealloc: Option<destructor>,
        tp_print: Option<printfunc>,
        tp_getattr: Option<getattrfunc>,
        tp_setattr: Option<setattrfunc>,
        tp_as_async: *mut PyAsyncMethods,
        tp_repr: Option<reprfunc>,
        tp_as_number: *mut PyNumberMethods,
        tp_as_sequence: *mut PySequenceMethods,
        tp_as_mapping: *mut PyMappingMethods,
        tp_hash: Option<hashfunc>,
        tp_call: Option<ternaryfunc>,
        tp_str: Option<reprfunc>,
        tp_getattro: Option<getattrofunc>,
        tp_setattro: Option<setattrofunc>,
        tp_as_buffer: *mut PyBufferProcs,
        tp_flags: TypeFlags,
        tp_doc: *const c_char,
        tp_traverse: Option<traverseproc>,
        tp_clear: Option<inquiry>,
        tp_richcompare: Option<richcmpfunc>,
        tp_weaklistoffset: Py_ssize_t,
        tp_iter: Option<getiterfunc>,
        tp_iternext: Option<iternextfunc>,
        tp_methods: *mut PyMethodDef,
        tp_members: *mut PyMemberDef,
        tp_getset: *mut PyGetSetDef,
        tp_base: *mut PyTypeObject,
        tp_dict: *mut PyObject,
        tp_descr_get: Option<descrgetfunc>,
        tp_descr_set: Option<descrsetfunc>,
        /// Where an instance keeps its dict: from its start if positive, from its end if negative, nowhere if zero.
        tp_dictoffset: Py_ssize_t,
        tp_init: Option<initproc>,
        tp_alloc: Option<allocfunc>,
        tp_new: Option<newfunc>,
        tp_free: Option<freefunc>,
        tp_is_gc: Option<inquiry>,
        tp_bases: *mut PyObject,
        tp_mro: *mut PyObject,
        tp_cache: *mut PyObject,
        tp_subclasses: *mut PyObject,
        tp_weaklist: *mut PyObject,
        tp_del: Option<destructor>,
        /// Zero unless `VALID_VERSION_TAG` is set, and never issued twice, so one comparison guards a cache.
        tp_version_tag: c_uint,
        tp_finalize: Option<destructor>,
    }

    /// A class made at run time. One `PyMemberDef` for each of its `__slots__` follows it.
    struct PyHeapTypeObject {
        ht_type: PyTypeObject,
        as_async: PyAsyncMethods,
        as_number: PyNumberMethods,
        as_mapping: PyMappingMethods,
        as_sequence: PySequenceMethods,
        as_buffer: PyBufferProcs,
        ht_name: *mut PyObject,
        ht_slots: *mut PyObject,
        ht_qualname: *mut PyObject,
        ht_cached_keys: *mut PyDictKeysObject,
    }

    struct PyNumberMethods {
        nb_add: Option<binaryfunc>,
        nb_subtract: Option<binaryfunc>,
        nb_multiply: Option<binaryfunc>,
        nb_remainder: Option<binaryfunc>,
        nb_divmod: Option<binaryfunc>,
        nb_power: Option<ternaryfunc>,
        nb_negative: Option<unaryfunc>,
        nb_positive: Option<unaryfunc>,
        nb_absolute: Option<unaryfunc>,
        nb_bool: Option<inquiry>,
        nb_invert: Option<unaryfunc>,
        nb_lshift: Option<binaryfunc>,
        nb_rshift: Option<binaryfunc>,
        nb_and: Option<binaryfunc>,
        nb_xor: Option<binaryfunc>,
        nb_or: Option<binaryfunc>,
        nb_int: Option<unaryfunc>,
        nb_reserved: *mut c_void,
        nb_float: Option<unaryfunc>,
        nb_inplace_add: Option<binaryfunc>,
        nb_inplace_subtract: Option<binaryfunc>,
        nb_inplace_multiply: Option<binaryfunc>,
        nb_inplace_remainder: Option<binaryfunc>,
        nb_inplace_power: Option<ternaryfunc>,
        nb_inplace_lshift: Option<binaryfunc>,
        nb_inplace_rshift: Option<binaryfunc>,
        nb_inplace_and: Option<binaryfunc>,
        nb_inplace_xor: Option<binaryfunc>,
        nb_inplace_or: Option<binaryfunc>,
        nb_floor_divide: Option<binaryfunc>,
        nb_true_divide: Option<binaryfunc>,
        nb_inplace_floor_divide: Option<binaryfunc>,
        nb_inplace_true_divide: Option<binaryfunc>,
        nb_index: Option<unaryfunc>,
        nb_matrix_multiply: Option<binaryfunc>,
        nb_inplace_matrix_multiply: Option<binaryfunc>,
    }

    struct PySequenceMethods {
        sq_length: Option<lenfunc>,
        sq_concat: Option<binaryfunc>,
        sq_repeat: Option<ssizeargfunc>,
        sq_item: Option<ssizeargfunc>,
        was_sq_slice: *mut c_void,
        sq_ass_item: Option<ssizeobjargproc>,
        was_sq_ass_slice: *mut c_void,
        sq_contains: Option<objobjproc>,
        sq_inplace_concat: Option<binaryfunc>,
        sq_inplace_repeat: Option<ssizeargfunc>,
    }

    struct PyMappingMethods {
        mp_length: Option<lenfunc>,
        mp_subscript: Option<binaryfunc>,
        mp_ass_subscript: Option<objobjargproc>,
    }

    struct PyAsyncMethods {
        am_await: Option<unaryfunc>,
        am_aiter: Option<unaryfunc>,
        am_anext: Option<unaryfunc>,
    }

    struct PyBufferProcs {
        bf_getbuffer: Option<getbufferproc>,
        bf_releasebuffer: Option<releasebufferproc>,
    }

    struct PyType_Slot {
        slot: c_int,
        pfunc: *mut c_void,
    }

    struct PyType_Spec {
        name: *const c_char,
        basicsize: c_int,
        itemsize: c_int,
        flags: c_uint,
        slots: *mut PyType_Slot,
    }
}

bitflags::bitflags! {
    /// `Py_TPFLAGS_*`.
    #[repr(transparent)]
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct TypeFlags: c_ulong {
        const HAVE_FINALIZE = 1 << 0;
        const HEAPTYPE = 1 << 9;
        const BASETYPE = 1 << 10;
        const READY = 1 << 12;
        const READYING = 1 << 13;
        const HAVE_GC = 1 << 14;
        const HAVE_VERSION_TAG = 1 << 18;
        const VALID_VERSION_TAG = 1 << 19;
        const IS_ABSTRACT = 1 << 20;
        const LONG_SUBCLASS = 1 << 24;
        const LIST_SUBCLASS = 1 << 25;
        const TUPLE_SUBCLASS = 1 << 26;
        const BYTES_SUBCLASS = 1 << 27;
        const UNICODE_SUBCLASS = 1 << 28;
        const DICT_SUBCLASS = 1 << 29;
        const BASE_EXC_SUBCLASS = 1 << 30;
        const TYPE_SUBCLASS = 1 << 31;
        const DEFAULT = Self::HAVE_VERSION_TAG.bits();
        const _ = !0;
    }
}

/// `Py_TPFLAGS_DEFAULT` and the named flags, as a constant.
macro_rules! type_flags {
    ($($flag:ident)|*) => { TypeFlags::DEFAULT$(.union(TypeFlags::$flag))* };
}

impl PyTypeObject {
    /// A static type whose instances are `T`, with every slot left to inheritance.
    pub const fn new<T>(name: &'static CStr) -> Self {
        PyTypeObject {
            ob_base: PyVarObject_HEAD_INIT(&raw mut PyType_Type, 0),
            tp_name: name.as_ptr(),
            tp_basicsize: size_of::<T>() as Py_ssize_t,
            tp_flags: TypeFlags::DEFAULT,
            ..Self::ZEROED
        }
    }
}

#[inline(always)]
pub unsafe fn PyType_HasFeature(ty: *mut PyTypeObject, feature: TypeFlags) -> bool {
    (*ty).tp_flags.intersects(feature)
}

#[inline(always)]
pub unsafe fn PyType_IS_GC(ty: *mut PyTypeObject) -> bool {
    PyType_HasFeature(ty, TypeFlags::HAVE_GC)
}

#[inline(always)]
pub unsafe fn PyType_SUPPORTS_WEAKREFS(ty: *mut PyTypeObject) -> bool {
    (*ty).tp_weaklistoffset > 0
}

#[inline]
pub unsafe fn PyHeapType_GET_MEMBERS(ty: *mut PyHeapTypeObject) -> *mut PyMemberDef {
    ty.byte_offset((*Py_TYPE(ty)).tp_basicsize).cast()
}

/// A slot of one of a type's optional tables: `type_slot!(ty, tp_as_number.nb_add)`.
macro_rules! type_slot {
    ($ty:expr, $table:ident.$slot:ident) => {{
        let table = (*$ty).$table;
        if table.is_null() { None } else { (*table).$slot }
    }};
}
