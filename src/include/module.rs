//! Modules and their definitions (Include/moduleobject.h, modsupport.h, import.h, pycapsule.h).

use super::layout;
use crate::python::*;

pub type ModuleInit = unsafe extern "C" fn() -> *mut PyObject;
pub type PyCapsule_Destructor = destructor;
pub const PYTHON_API_VERSION: c_int = 1013;
pub const PYTHON_ABI_VERSION: c_int = 3;
pub const Py_mod_create: c_int = 1;
pub const Py_mod_exec: c_int = 2;
pub const Py_CLEANUP_SUPPORTED: c_int = 0x2_0000;

c_structs! {
    struct PyModuleObject {
        ob_base: PyObject,
        md_dict: *mut PyObject,
        md_def: *mut PyModuleDef,
        md_state: *mut c_void,
        md_weaklist: *mut PyObject,
        md_name: *mut PyObject,
    }

    struct PyModuleDef_Base {
        ob_base: PyObject,
        m_init: Option<ModuleInit>,
        m_index: Py_ssize_t,
        m_copy: *mut PyObject,
    }

    struct PyModuleDef_Slot {
        slot: c_int,
        value: *mut c_void,
    }

    struct PyModuleDef {
        m_base: PyModuleDef_Base,
        m_name: *const c_char,
        m_doc: *const c_char,
        m_size: Py_ssize_t,
        m_methods: *mut PyMethodDef,
        m_slots: *mut PyModuleDef_Slot,
        m_traverse: Option<traverseproc>,
        m_clear: Option<inquiry>,
        m_free: Option<freefunc>,
    }

    struct _inittab {
        name: *const c_char,
        initfunc: Option<ModuleInit>,
    }

    struct _frozen {
        name: *const c_char,
        code: *const u8,
        size: c_int,
    }

    struct _PyArg_Parser {
        format: *const c_char,
        keywords: *const *const c_char,
        fname: *const c_char,
        custom_msg: *const c_char,
        pos: c_int,
        min: c_int,
        max: c_int,
        kwtuple: *mut PyObject,
        next: *mut _PyArg_Parser,
    }
}

impl PyModuleDef {
    /// A module that is initialised once and keeps its state in statics.
    pub const fn new(name: &'static CStr, doc: &'static CStr, methods: *mut PyMethodDef) -> Self {
        PyModuleDef {
            m_base: PyModuleDef_Base { ob_base: PyObject_HEAD_INIT(null_mut()), ..PyModuleDef_Base::ZEROED },
            m_name: name.as_ptr(),
            m_doc: doc.as_ptr(),
            m_size: -1,
            m_methods: methods,
            ..Self::ZEROED
        }
    }
}

#[inline]
pub unsafe fn PyModule_Create(def: *mut PyModuleDef) -> *mut PyObject {
    PyModule_Create2(def, PYTHON_API_VERSION)
}
