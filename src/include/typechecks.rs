//! The `Py*_Check` and `Py*_CheckExact` macros of every header.

use crate::python::*;

#[inline(always)]
pub unsafe fn PyObject_TypeCheck<T>(op: *mut T, ty: *mut PyTypeObject) -> bool {
    if Py_TYPE(op) == ty {
        return true;
    }
    std::hint::cold_path();
    PyType_IsSubtype(Py_TYPE(op), ty) != 0
}

macro_rules! checks {
    (|$op:ident, $with:ident| $test:expr; $($name:ident: $value:expr,)*) => {$(
        #[inline(always)]
        pub unsafe fn $name<T>($op: *mut T) -> bool {
            let $with = $value;
            $test
        }
    )*};
}

checks! {
    |op, flag| PyType_HasFeature(Py_TYPE(op), flag);
    PyLong_Check: TypeFlags::LONG_SUBCLASS,
    PyList_Check: TypeFlags::LIST_SUBCLASS,
    PyTuple_Check: TypeFlags::TUPLE_SUBCLASS,
    PyBytes_Check: TypeFlags::BYTES_SUBCLASS,
    PyUnicode_Check: TypeFlags::UNICODE_SUBCLASS,
    PyDict_Check: TypeFlags::DICT_SUBCLASS,
    PyExceptionInstance_Check: TypeFlags::BASE_EXC_SUBCLASS,
    PyType_Check: TypeFlags::TYPE_SUBCLASS,
}

checks! {
    |op, ty| PyObject_TypeCheck(op, ty);
    PyFloat_Check: &raw mut PyFloat_Type,
    PyComplex_Check: &raw mut PyComplex_Type,
    PyByteArray_Check: &raw mut PyByteArray_Type,
    PySet_Check: &raw mut PySet_Type,
    PyFrozenSet_Check: &raw mut PyFrozenSet_Type,
    PyModule_Check: &raw mut PyModule_Type,
    PyODict_Check: &raw mut PyODict_Type,
    PyDictKeys_Check: &raw mut PyDictKeys_Type,
    PyDictItems_Check: &raw mut PyDictItems_Type,
    PyDictValues_Check: &raw mut PyDictValues_Type,
    PyGen_Check: &raw mut PyGen_Type,
    PyWeakref_CheckRef: &raw mut _PyWeakref_RefType,
}

checks! {
    |op, ty| Py_TYPE(op) == ty;
    PyType_CheckExact: &raw mut PyType_Type,
    PyLong_CheckExact: &raw mut PyLong_Type,
    PyBool_Check: &raw mut PyBool_Type,
    PyFloat_CheckExact: &raw mut PyFloat_Type,
    PyComplex_CheckExact: &raw mut PyComplex_Type,
    PyUnicode_CheckExact: &raw mut PyUnicode_Type,
    PyBytes_CheckExact: &raw mut PyBytes_Type,
    PyByteArray_CheckExact: &raw mut PyByteArray_Type,
    PyMemoryView_Check: &raw mut PyMemoryView_Type,
    PyTuple_CheckExact: &raw mut PyTuple_Type,
    PyList_CheckExact: &raw mut PyList_Type,
    PyDict_CheckExact: &raw mut PyDict_Type,
    PyODict_CheckExact: &raw mut PyODict_Type,
    PySet_CheckExact: &raw mut PySet_Type,
    PyFrozenSet_CheckExact: &raw mut PyFrozenSet_Type,
    PyRange_Check: &raw mut PyRange_Type,
    PySlice_Check: &raw mut PySlice_Type,
    PyModule_CheckExact: &raw mut PyModule_Type,
    PyCapsule_CheckExact: &raw mut PyCapsule_Type,
    PyFunction_Check: &raw mut PyFunction_Type,
    PyMethod_Check: &raw mut PyMethod_Type,
    PyInstanceMethod_Check: &raw mut PyInstanceMethod_Type,
    PyCFunction_Check: &raw mut PyCFunction_Type,
    PyCode_Check: &raw mut PyCode_Type,
    PyCell_Check: &raw mut PyCell_Type,
    PyFrame_Check: &raw mut PyFrame_Type,
    PyTraceBack_Check: &raw mut PyTraceBack_Type,
    PyGen_CheckExact: &raw mut PyGen_Type,
    PyCoro_CheckExact: &raw mut PyCoro_Type,
    PyAsyncGen_CheckExact: &raw mut PyAsyncGen_Type,
    PyWeakref_CheckRefExact: &raw mut _PyWeakref_RefType,
}

#[inline]
pub unsafe fn PyAnySet_CheckExact<T>(op: *mut T) -> bool {
    PySet_CheckExact(op) || PyFrozenSet_CheckExact(op)
}

#[inline]
pub unsafe fn PyAnySet_Check<T>(op: *mut T) -> bool {
    PyAnySet_CheckExact(op) || PySet_Check(op) || PyFrozenSet_Check(op)
}

#[inline]
pub unsafe fn PyWeakref_CheckProxy<T>(op: *mut T) -> bool {
    Py_TYPE(op) == &raw mut _PyWeakref_ProxyType || Py_TYPE(op) == &raw mut _PyWeakref_CallableProxyType
}

#[inline]
pub unsafe fn PyWeakref_Check<T>(op: *mut T) -> bool {
    PyWeakref_CheckRef(op) || PyWeakref_CheckProxy(op)
}

#[inline]
pub unsafe fn PyExceptionClass_Check(op: *mut PyObject) -> bool {
    PyType_Check(op) && PyType_HasFeature(op.cast(), TypeFlags::BASE_EXC_SUBCLASS)
}

#[inline]
pub unsafe fn PyIndex_Check(op: *mut PyObject) -> bool {
    type_slot!(Py_TYPE(op), tp_as_number.nb_index).is_some()
}

#[inline]
pub unsafe fn PyObject_CheckBuffer(op: *mut PyObject) -> bool {
    type_slot!(Py_TYPE(op), tp_as_buffer.bf_getbuffer).is_some()
}

#[inline]
pub unsafe fn PyIter_Check(op: *mut PyObject) -> bool {
    (*Py_TYPE(op)).tp_iternext.is_some_and(|next| next != _PyObject_NextNotImplemented as iternextfunc)
}
