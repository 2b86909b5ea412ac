//! `bytes`: its slots and type object (Objects/bytesobject.c).

use super::{PyBytesObject_SIZE, unshared_contents, zeroed_bytes};
use crate::python::*;

unsafe fn bytes_new(
    ty: *mut PyTypeObject,
    source: Option<*mut PyObject>,
    encoding: Option<&CStr>,
    errors: Option<&CStr>,
) -> PyResult {
    let bytes = match (source, encoding, errors) {
        (None, None, None) => new_bytes(&[]),
        (None, ..) => raise!(PyExc_TypeError, "encoding or errors without sequence argument"),
        (Some(source), None, None) => bytes_from_source(source),
        (Some(text), Some(encoding), _) if PyUnicode_Check(text) => {
            PyUnicode_AsEncodedString(text, encoding.as_ptr(), optional_c_str(errors)).owned()
        }
        (Some(_), Some(_), _) => raise!(PyExc_TypeError, "encoding without a string argument"),
        (Some(text), ..) if PyUnicode_Check(text) => raise!(PyExc_TypeError, "string argument without an encoding"),
        (Some(_), ..) => raise!(PyExc_TypeError, "errors without a string argument"),
    }?;
    if ty == &raw mut PyBytes_Type {
        return Ok(bytes);
    }
    let instance = (*ty).tp_alloc.unwrap_unchecked()(ty, Py_SIZE(*bytes)).owned()?;
    unshared_contents(*instance).copy_from_slice(bytes_slice(*bytes));
    (*instance.cast::<PyBytesObject>()).ob_shash = -1;
    Ok(instance)
}

/// The result of `__bytes__`, if the object has that method.
pub(crate) unsafe fn call_dunder_bytes(source: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(method) = lookup_special(source, id!("__bytes__"))? else { return Ok(None) };
    let result = call(*method, &[])?;
    if !PyBytes_Check(*result) {
        return raise!(PyExc_TypeError, "__bytes__ returned non-bytes (type {:.200})", type_name(*result));
    }
    Ok(Some(result))
}

unsafe fn bytes_from_source(source: *mut PyObject) -> PyResult {
    if let Some(bytes) = call_dunder_bytes(source)? {
        return Ok(bytes);
    }
    if PyUnicode_Check(source) {
        return raise!(PyExc_TypeError, "string argument without an encoding");
    }
    requested_size(source)?.map_or_else(|| PyBytes_FromObject(source).owned(), |size| zeroed_bytes(size))
}

unsafe fn bytes_repr(bytes: *mut PyObject) -> PyResult {
    PyBytes_Repr(bytes, 1).owned()
}

unsafe fn bytes_str(bytes: *mut PyObject) -> PyResult {
    bytes_warning("str() on a bytes instance")?;
    bytes_repr(bytes)
}

unsafe fn bytes_hash(bytes: *mut PyBytesObject) -> PyResult<Py_hash_t> {
    if (*bytes).ob_shash == -1 {
        (*bytes).ob_shash = _Py_HashBytes(PyBytes_AS_STRING(bytes.cast()).cast(), Py_SIZE(bytes));
    }
    Ok((*bytes).ob_shash)
}

unsafe fn bytes_richcompare(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    if PyBytes_Check(left) && PyBytes_Check(right) {
        return ByteString::compare(bytes_slice(left), bytes_slice(right), op);
    }
    decline_comparison(left, right, op)
}

#[inline(never)]
unsafe fn decline_comparison(left: *mut PyObject, right: *mut PyObject, op: c_int) -> PyResult {
    warn_of_comparison([left, right], op, &raw mut PyUnicode_Type, "Comparison between bytes and string")?;
    warn_of_comparison([left, right], op, &raw mut PyLong_Type, "Comparison between bytes and int")?;
    Ok(Owned::not_implemented())
}

pub(super) unsafe fn bytes_concat(left: *mut PyObject, right: *mut PyObject) -> PyResult {
    ByteString::with_operands(left, right, |first, second| match (first, second) {
        ([], _) if PyBytes_CheckExact(right) => Ok(Owned::new_ref(right)),
        (_, []) if PyBytes_CheckExact(left) => Ok(Owned::new_ref(left)),
        _ => ByteString::Bytes.joined(first, second),
    })
}

unsafe fn bytes_mod(format: *mut PyObject, operands: *mut PyObject) -> PyResult {
    if PyBytes_Check(format) { percent_format_bytes(format, operands) } else { Ok(Owned::not_implemented()) }
}

unsafe extern "C" fn bytes_buffer_getbuffer(bytes: *mut PyObject, view: *mut Py_buffer, flags: c_int) -> c_int {
    PyBuffer_FillInfo(view, bytes, PyBytes_AS_STRING(bytes).cast(), Py_SIZE(bytes), 1, flags)
}

unsafe fn bytes_iter(bytes: *mut PyObject) -> PyResult {
    new_index_iterator(&raw mut PyBytesIter_Type, bytes)
}

unsafe fn bytes_getnewargs(bytes: *mut PyObject) -> PyResult {
    (bytes_slice(bytes),).into_py()
}

#[unsafe(no_mangle)]
pub static mut PyBytesIter_Type: PyTypeObject = index_iterator_type(
    c"bytes_iterator",
    unaryfunc!(|iterator: *mut IndexIterator| next_byte(iterator, PyBytes_AS_STRING)),
);

unsafe extern "C" fn bytes_dealloc(bytes: *mut PyObject) {
    if PyBytes_CheckExact(bytes) { PyObject_Free(bytes.cast()) } else { free_instance(bytes) }
}

#[unsafe(no_mangle)]
pub static mut PyBytes_Type: PyTypeObject = PyTypeObject {
    tp_basicsize: PyBytesObject_SIZE,
    tp_itemsize: 1,
    tp_dealloc: Some(bytes_dealloc),
    tp_repr: reprfunc!(bytes_repr),
    tp_as_number: static_table!(PyNumberMethods { nb_remainder: binaryfunc!(bytes_mod) }),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(bytes_length),
        sq_concat: binaryfunc!(bytes_concat),
        sq_repeat: ssizeargfunc!(bytes_repeat),
        sq_item: ssizeargfunc!(bytes_item),
        sq_contains: objobjproc!(bytes_contains),
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(bytes_length),
        mp_subscript: binaryfunc!(bytes_subscript),
    }),
    tp_hash: hashfunc!(bytes_hash),
    tp_str: reprfunc!(bytes_str),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_as_buffer: static_table!(PyBufferProcs { bf_getbuffer: Some(bytes_buffer_getbuffer) }),
    tp_flags: type_flags!(BASETYPE | BYTES_SUBCLASS),
    tp_doc: c"bytes([source[, encoding[, errors]]])\n\nAn immutable sequence of bytes.".as_ptr(),
    tp_richcompare: richcmpfunc!(bytes_richcompare),
    tp_iter: getiterfunc!(bytes_iter),
    tp_methods: byte_string_methods![
        bytes_getnewargs: "__getnewargs__()", "Return the arguments that rebuild these bytes.";
    ],
    tp_new: newfunc!(bytes_new: "bytes([source[, encoding[, errors]]])"),
    tp_free: Some(PyObject_Free),
    ..PyTypeObject::new::<PyBytesObject>(c"bytes")
};
