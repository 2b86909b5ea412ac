//! Method and member tables, descriptors and callables (Include/methodobject.h, structmember.h, descrobject.h,
//! funcobject.h, classobject.h).

use super::layout;
use crate::python::*;

pub type PyCFunction = binaryfunc;
pub type PyCFunctionWithKeywords = ternaryfunc;
pub type _PyCFunctionFast = unsafe extern "C" fn(*mut PyObject, *const *mut PyObject, Py_ssize_t) -> *mut PyObject;
pub type _PyCFunctionFastWithKeywords =
    unsafe extern "C" fn(*mut PyObject, *const *mut PyObject, Py_ssize_t, *mut PyObject) -> *mut PyObject;
pub type getter = unsafe extern "C" fn(*mut PyObject, *mut c_void) -> *mut PyObject;
pub type setter = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut c_void) -> c_int;
pub type wrapperfunc = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut c_void) -> *mut PyObject;
pub type wrapperfunc_kwds =
    unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut c_void, *mut PyObject) -> *mut PyObject;

/// C casts every kind of method to `PyCFunction`; `ml_flags` says which kind it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub union PyMethodPointer {
    pub plain: Option<PyCFunction>,
    pub with_keywords: PyCFunctionWithKeywords,
    pub fast: _PyCFunctionFast,
    pub fast_with_keywords: _PyCFunctionFastWithKeywords,
}

bitflags::bitflags! {
    /// `METH_*`.
    #[repr(transparent)]
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct MethodFlags: c_int {
        const VARARGS = 0x1;
        const KEYWORDS = 0x2;
        const NOARGS = 0x4;
        const O = 0x8;
        const CLASS = 0x10;
        const STATIC = 0x20;
        const COEXIST = 0x40;
        const FASTCALL = 0x80;
        const _ = !0;
    }
}

c_structs! {
    struct PyMethodDef {
        ml_name: *const c_char,
        ml_meth: PyMethodPointer,
        ml_flags: MethodFlags,
        ml_doc: *const c_char,
    }

    struct PyMemberDef {
        name: *const c_char,
        r#type: c_int,
        offset: Py_ssize_t,
        flags: c_int,
        doc: *const c_char,
    }

    struct PyGetSetDef {
        name: *const c_char,
        get: Option<getter>,
        set: Option<setter>,
        doc: *const c_char,
        closure: *mut c_void,
    }

    /// Ties a special method's name to a type slot.
    struct wrapperbase {
        name: *const c_char,
        offset: c_int,
        function: *mut c_void,
        wrapper: Option<wrapperfunc>,
        doc: *const c_char,
        flags: c_int,
        name_strobj: *mut PyObject,
    }

    struct PyDescrObject {
        ob_base: PyObject,
        d_type: *mut PyTypeObject,
        d_name: *mut PyObject,
        d_qualname: *mut PyObject,
    }

    struct PyMethodDescrObject {
        d_common: PyDescrObject,
        d_method: *mut PyMethodDef,
    }

    struct PyMemberDescrObject {
        d_common: PyDescrObject,
        d_member: *mut PyMemberDef,
    }

    struct PyGetSetDescrObject {
        d_common: PyDescrObject,
        d_getset: *mut PyGetSetDef,
    }

    struct PyWrapperDescrObject {
        d_common: PyDescrObject,
        d_base: *mut wrapperbase,
        d_wrapped: *mut c_void,
    }

    struct PyCFunctionObject {
        ob_base: PyObject,
        m_ml: *mut PyMethodDef,
        m_self: *mut PyObject,
        m_module: *mut PyObject,
        m_weakreflist: *mut PyObject,
    }

    struct PyFunctionObject {
        ob_base: PyObject,
        func_code: *mut PyObject,
        func_globals: *mut PyObject,
        func_defaults: *mut PyObject,
        func_kwdefaults: *mut PyObject,
        func_closure: *mut PyObject,
        func_doc: *mut PyObject,
        func_name: *mut PyObject,
        func_dict: *mut PyObject,
        func_weakreflist: *mut PyObject,
        func_module: *mut PyObject,
        func_annotations: *mut PyObject,
        func_qualname: *mut PyObject,
    }

    /// A bound method.
    struct PyMethodObject {
        ob_base: PyObject,
        im_func: *mut PyObject,
        im_self: *mut PyObject,
        im_weakreflist: *mut PyObject,
    }

    struct PyInstanceMethodObject {
        ob_base: PyObject,
        func: *mut PyObject,
    }
}

pub const PyWrapperFlag_KEYWORDS: c_int = 1;

pub const T_SHORT: c_int = 0;
pub const T_INT: c_int = 1;
pub const T_LONG: c_int = 2;
pub const T_FLOAT: c_int = 3;
pub const T_DOUBLE: c_int = 4;
pub const T_STRING: c_int = 5;
pub const T_OBJECT: c_int = 6;
pub const T_CHAR: c_int = 7;
pub const T_BYTE: c_int = 8;
pub const T_UBYTE: c_int = 9;
pub const T_USHORT: c_int = 10;
pub const T_UINT: c_int = 11;
pub const T_ULONG: c_int = 12;
pub const T_STRING_INPLACE: c_int = 13;
pub const T_BOOL: c_int = 14;
pub const T_OBJECT_EX: c_int = 16;
pub const T_LONGLONG: c_int = 17;
pub const T_ULONGLONG: c_int = 18;
pub const T_PYSSIZET: c_int = 19;
pub const T_NONE: c_int = 20;
pub const READONLY: c_int = 1;

#[inline(always)]
pub unsafe fn PyDescr_IsData(descr: *mut PyObject) -> bool {
    (*Py_TYPE(descr)).tp_descr_set.is_some()
}

/// Borrowed; NULL for a static method.
#[inline(always)]
pub unsafe fn PyCFunction_GET_SELF<T>(func: *mut T) -> *mut PyObject {
    let func = func.cast::<PyCFunctionObject>();
    if (*(*func).m_ml).ml_flags.contains(MethodFlags::STATIC) { null_mut() } else { (*func).m_self }
}
