//! `bytearray`: its slots and type object (Objects/bytearrayobject.c). Most of its methods are those of `bytes`.

use super::mutation::*;
use crate::python::*;

unsafe fn bytearray_dealloc(array: *mut PyByteArrayObject) {
    if (*array).ob_exports > 0 {
        set_error(PyExc_SystemError, format_args!("deallocated bytearray object has exported buffers"));
        PyErr_Print();
    }
    PyObject_Free((*array).ob_bytes.cast());
    free_instance(array);
}

unsafe fn bytearray_repr(array: *mut PyObject) -> PyResult {
    let contents = bytearray_slice(array);
    let literal = bytes_literal(contents, best_quote(contents), b'\'')?;
    let name = PyUnicode_FromString(_PyType_Name(Py_TYPE(array))).owned()?;
    concat_strs(&[*name, id!("("), *literal, id!(")")])
}

unsafe fn bytearray_str(array: *mut PyObject) -> PyResult {
    bytes_warning("str() on a bytearray instance")?;
    bytearray_repr(array)
}

unsafe fn bytearray_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if !PyObject_CheckBuffer(left) || !PyObject_CheckBuffer(right) {
        warn_of_comparison([left, right], op, &raw mut PyUnicode_Type, "Comparison between bytearray and string")?;
    } else if let Ok(answer) =
        ByteString::with_operands(left, right, |mine, theirs| ByteString::compare(mine, theirs, op))
    {
        return Ok(answer);
    }
    PyErr_Clear();
    Ok(Owned::not_implemented())
}

unsafe fn bytearray_mod(format: *mut PyObject, operands: *mut PyObject) -> PyResult {
    if PyByteArray_Check(format) { percent_format_bytes(format, operands) } else { Ok(Owned::not_implemented()) }
}

unsafe fn bytearray_getbuffer(array: *mut PyByteArrayObject, view: *mut Py_buffer, flags: c_int) -> PyResult<()> {
    if view.is_null() {
        return raise!(PyExc_BufferError, "bytearray_getbuffer: view==NULL argument is obsolete");
    }
    (*array).ob_exports += 1;
    PyBuffer_FillInfo(view, array.cast(), PyByteArray_AS_STRING(array.cast()).cast(), Py_SIZE(array), 0, flags).status()
}

unsafe fn bytearray_releasebuffer(array: *mut PyByteArrayObject, _: *mut Py_buffer) {
    (*array).ob_exports -= 1;
}

unsafe fn bytearray_iter(array: *mut PyObject) -> PyResult {
    new_index_iterator(&raw mut PyByteArrayIter_Type, array)
}

unsafe fn bytearray_copy(array: *mut PyObject) -> PyResult {
    ByteString::Array.copy(bytearray_slice(array))
}

unsafe fn bytearray_alloc(array: *mut PyByteArrayObject) -> Py_ssize_t {
    (*array).ob_alloc
}

unsafe fn bytearray_sizeof(array: *mut PyByteArrayObject) -> Py_ssize_t {
    (*Py_TYPE(array)).tp_basicsize + (*array).ob_alloc
}

unsafe fn bytearray_reduce_ex(array: *mut PyObject, protocol: c_int) -> PyResult {
    let state = lookup_attr(array, id!("__dict__"))?;
    // Python 2 can read the older protocols, and its `bytes` is `str`.
    let args = match protocol {
        ..3 => {
            (PyUnicode_DecodeLatin1(PyByteArray_AS_STRING(array), Py_SIZE(array), null()).owned()?, "latin-1").into_py()
        }
        _ if Py_SIZE(array) == 0 => new_tuple(&[]),
        _ => (bytearray_slice(array),).into_py(),
    };
    (Py_TYPE(array), args?, state).into_py()
}

unsafe fn bytearray_reduce(array: *mut PyObject) -> PyResult {
    bytearray_reduce_ex(array, 2)
}

#[unsafe(no_mangle)]
pub static mut PyByteArrayIter_Type: PyTypeObject = PyTypeObject {
    tp_methods: BYTEARRAY_ITERATOR_METHODS,
    ..index_iterator_type(
        c"bytearray_iterator",
        unaryfunc!(|iterator: *mut IndexIterator| next_byte(iterator, PyByteArray_AS_STRING)),
    )
};

#[unsafe(no_mangle)]
pub static mut PyByteArray_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(bytearray_dealloc),
    tp_repr: reprfunc!(bytearray_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_remainder: binaryfunc!(bytearray_mod) }),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(bytes_length),
        sq_concat: Some(PyByteArray_Concat),
        sq_repeat: ssizeargfunc!(bytes_repeat),
        sq_item: ssizeargfunc!(bytes_item),
        sq_ass_item: ssizeobjargproc!(bytearray_setitem),
        sq_contains: objobjproc!(bytes_contains),
        sq_inplace_concat: binaryfunc!(bytearray_iconcat),
        sq_inplace_repeat: ssizeargfunc!(bytearray_irepeat),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(bytes_length),
        mp_subscript: binaryfunc!(bytes_subscript),
        mp_ass_subscript: objobjargproc!(bytearray_ass_subscript),
    }),
    tp_str: reprfunc!(bytearray_str),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_as_buffer: static_table!(PyBufferProcs {
        bf_getbuffer: getbufferproc!(bytearray_getbuffer),
        bf_releasebuffer: releasebufferproc!(bytearray_releasebuffer),
    }),
    tp_flags: type_flags!(BASETYPE),
    tp_doc: c"bytearray([source[, encoding[, errors]]])\n\nA mutable sequence of bytes.".as_ptr(),
    tp_richcompare: richcmpfunc!(bytearray_richcompare),
    tp_iter: getiterfunc!(bytearray_iter),
    tp_methods: byte_string_methods![
        bytearray_alloc: "__alloc__()", "Return how many bytes are allocated.";
        bytearray_reduce: "__reduce__($self, /)", "Return the state, for pickling.";
        bytearray_reduce_ex: "__reduce_ex__($self, proto=0, /)", "Return the state, for pickling with this protocol.";
        bytearray_sizeof: "__sizeof__($self, /)", "Return the size in memory, in bytes.";
        bytearray_append: "append($self, item, /)", "Add one byte at the end.";
        bytearray_clear: "clear($self, /)", "Remove every byte.";
        bytearray_copy: "copy($self, /)", "Return a copy.";
        bytearray_extend: "extend($self, iterable_of_ints, /)", "Add these bytes at the end.";
        bytearray_insert: "insert($self, index, item, /)", "Add one byte before index.";
        bytearray_pop: "pop($self, index=-1, /)", "Remove and return the byte at index.";
        bytearray_remove: "remove($self, value, /)", "Remove the first byte with this value.";
        bytearray_reverse: "reverse($self, /)", "Reverse the bytes in place.";
    ],
    tp_init: initproc!(bytearray_init: "bytearray([source[, encoding[, errors]]])"),
    tp_alloc: Some(PyType_GenericAlloc),
    tp_new: Some(PyType_GenericNew),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyByteArrayObject>(c"bytearray")
};
