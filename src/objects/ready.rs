//! The static types that are readied at start-up (Objects/object.c).

use crate::python::*;

macro_rules! core_types {
    ($($($ty:ident)+;)*) => { [$($(&raw mut $ty,)+)*] };
}

/// Each family on a line. `object` comes first, and `type` second.
const CORE_TYPES: &[*mut PyTypeObject] = &core_types! {
    PyBaseObject_Type PyType_Type PySuper_Type _PyNone_Type _PyNotImplemented_Type PyEllipsis_Type;
    _PyWeakref_RefType _PyWeakref_CallableProxyType _PyWeakref_ProxyType;
    PyLong_Type PyBool_Type PyFloat_Type PyComplex_Type;
    PyUnicode_Type PyUnicodeIter_Type;
    PyBytes_Type PyBytesIter_Type PyByteArray_Type PyByteArrayIter_Type _PyManagedBuffer_Type PyMemoryView_Type;
    PyTuple_Type PyTupleIter_Type PyList_Type PyListIter_Type PyListRevIter_Type;
    PyRange_Type PyRangeIter_Type PyLongRangeIter_Type PySlice_Type;
    PyDict_Type PyDictKeys_Type PyDictValues_Type PyDictItems_Type;
    PyDictIterKey_Type PyDictIterValue_Type PyDictIterItem_Type;
    PySet_Type PyFrozenSet_Type PySetIter_Type _PySetDummy_Type;
    PyODict_Type PyODictKeys_Type PyODictValues_Type PyODictItems_Type PyODictIter_Type;
    PyEnum_Type PyReversed_Type PySeqIter_Type PyCallIter_Type;
    PyMethodDescr_Type PyClassMethodDescr_Type PyMemberDescr_Type PyGetSetDescr_Type PyWrapperDescr_Type;
    _PyMethodWrapper_Type PyDictProxy_Type PyProperty_Type PyClassMethod_Type PyStaticMethod_Type;
    PyCFunction_Type PyFunction_Type PyMethod_Type PyInstanceMethod_Type;
    PyCode_Type PyCell_Type PyFrame_Type PyTraceBack_Type;
    PyGen_Type PyCoro_Type _PyCoroWrapper_Type;
    PyAsyncGen_Type _PyAsyncGenASend_Type _PyAsyncGenAThrow_Type _PyAsyncGenWrappedValue_Type;
    PyModule_Type PyModuleDef_Type _PyNamespace_Type PyCapsule_Type PyStdPrinter_Type;
};

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_ReadyTypes() {
    // Readying `object` already makes and frees strings, ints and tuples, before their types could inherit `tp_free`.
    // A derived type is left out: it may be about to inherit its GC flag.
    for &ty in CORE_TYPES.iter().filter(|&&ty| (*ty).tp_base.is_null()) {
        (*ty).tp_free.get_or_insert(if PyType_IS_GC(ty) { PyObject_GC_Del } else { PyObject_Free });
    }
    for &ty in CORE_TYPES {
        if PyType_Ready(ty) < 0 {
            fatal_error(&format!("can't initialize the type {}", CText((*ty).tp_name)));
        }
    }
}
