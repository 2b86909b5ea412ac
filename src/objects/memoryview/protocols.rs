//! `memoryview`: its attributes, slots and type object (Objects/memoryobject.c).

use super::cast::memory_cast;
use super::indexing::*;
use super::items::{NativeFormat, buffers_equal};
use super::*;

unsafe fn memory_new(_: *mut PyTypeObject, exporter: *mut PyObject) -> *mut PyObject {
    PyMemoryView_FromObject(exporter)
}

unsafe fn memory_getbuf(view: View, export: *mut Py_buffer, flags: c_int) -> PyResult<()> {
    let buffer = live_buffer(view)?;
    let wants = |request| flags & request == request;
    let lacks = |property| (*view).flags & property == 0;
    let refusal = match () {
        () if wants(PyBUF_WRITABLE) && (*buffer).readonly != 0 => "underlying buffer is not writable",
        () if wants(PyBUF_C_CONTIGUOUS) && lacks(_Py_MEMORYVIEW_C) => "underlying buffer is not C-contiguous",
        () if wants(PyBUF_F_CONTIGUOUS) && lacks(_Py_MEMORYVIEW_FORTRAN) => {
            "underlying buffer is not Fortran contiguous"
        }
        () if wants(PyBUF_ANY_CONTIGUOUS) && lacks(_Py_MEMORYVIEW_C | _Py_MEMORYVIEW_FORTRAN) => {
            "underlying buffer is not contiguous"
        }
        () if !wants(PyBUF_INDIRECT) && !lacks(_Py_MEMORYVIEW_PIL) => "underlying buffer requires suboffsets",
        () if !wants(PyBUF_STRIDES) && lacks(_Py_MEMORYVIEW_C) => "underlying buffer is not C-contiguous",
        () if !wants(PyBUF_ND) && wants(PyBUF_FORMAT) => "cannot cast to unsigned bytes if the format flag is present",
        () => {
            export.write(Py_buffer {
                obj: Py_NewRef(view).cast(),
                format: if wants(PyBUF_FORMAT) { (*buffer).format } else { null_mut() },
                ndim: if wants(PyBUF_ND) { (*buffer).ndim } else { 1 },
                shape: if wants(PyBUF_ND) { (*buffer).shape } else { null_mut() },
                strides: if wants(PyBUF_STRIDES) { (*buffer).strides } else { null_mut() },
                ..buffer.read()
            });
            (*view).exports += 1;
            return Ok(());
        }
    };
    (*export).obj = null_mut();
    raise!(PyExc_BufferError, "memoryview: {refusal}")
}

unsafe fn memory_releasebuf(view: View, _: *mut Py_buffer) {
    (*view).exports -= 1;
}

unsafe fn memory_enter(view: View) -> PyResult {
    live_buffer(view).map(|_| Owned::new_ref(view))
}

unsafe fn memory_exit(view: View, _: &[*mut PyObject]) -> PyResult<()> {
    memory_release(view)
}

unsafe fn memory_tobytes(view: View) -> PyResult {
    ByteString::Bytes.gathered(live_buffer(view)?)
}

/// Lends `body` the items in C order, copied only if they are not so already.
unsafe fn with_flat_bytes<T>(view: View, body: impl FnOnce(*const c_char, Py_ssize_t) -> T) -> PyResult<T> {
    let Py_buffer { buf, len, .. } = *live_buffer(view)?;
    Ok(if (*view).flags & _Py_MEMORYVIEW_C != 0 {
        body(buf.cast(), len)
    } else {
        body(PyBytes_AS_STRING(*memory_tobytes(view)?), len)
    })
}

unsafe fn memory_hex(view: View) -> PyResult {
    with_flat_bytes(view, |start, size| _Py_strhex(start, size))?.owned()
}

unsafe fn memory_hash(view: View) -> PyResult<Py_hash_t> {
    if (*view).hash == -1 {
        let buffer = live_buffer(view)?;
        if (*buffer).readonly == 0 {
            return raise!(PyExc_ValueError, "cannot hash writable memoryview object");
        }
        if !NativeFormat::known(buffer).is_some_and(NativeFormat::is_byte) {
            return raise!(PyExc_ValueError, "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
        }
        if let Some(exporter) = Owned::new_ref_or_none((*buffer).obj) {
            PyObject_Hash(*exporter).or_raised()?;
        }
        (*view).hash = with_flat_bytes(view, |start, size| _Py_HashBytes(start.cast(), size))?;
    }
    Ok((*view).hash)
}

unsafe fn memory_repr(view: View) -> PyResult {
    text!("<{}memory at {view:p}>", if (*view).flags & _Py_MEMORYVIEW_RELEASED != 0 { "released " } else { "" })
}

unsafe fn memory_richcompare(view: View, other: *mut PyObject, op: c_int) -> PyResult {
    if !matches!(op, Py_EQ | Py_NE) {
        return Ok(Owned::not_implemented());
    }
    if is_released(view) || PyMemoryView_Check(other) && is_released(other.cast()) {
        return compare_values(view, other.cast(), op).into_py();
    }
    // Both sides are exported, so that `struct` cannot release them meanwhile.
    let compare = |right| Ok(with_full_buffer(view.cast(), |left| buffers_equal(left, right)));
    match PyObject_CheckBuffer(other).then(|| with_full_buffer(other, compare)) {
        Some(Ok(equal)) => (equal? == (op == Py_EQ)).into_py(),
        _ => {
            PyErr_Clear();
            Ok(Owned::not_implemented())
        }
    }
}

unsafe fn sizes_tuple(sizes: *const Py_ssize_t, count: c_int) -> PyResult {
    tuple_of_values(c_slice(sizes, count as Py_ssize_t))
}

macro_rules! attributes {
    (|$buffer:ident, $flags:ident| $($name:literal => $getter:ident = $value:expr, $doc:literal;)*) => {{
        $(
            #[allow(unused_variables)]
            unsafe fn $getter(view: View) -> PyResult {
                let ($buffer, $flags) = (&*live_buffer(view)?, (*view).flags);
                $value.into_py()
            }
        )*
        getsets![$($name => $getter, $doc;)*]
    }};
}

const ATTRIBUTES: *mut PyGetSetDef = attributes! {
    |buffer, flags|
    "obj" => memory_obj_get = buffer.obj, "The exporter.";
    "nbytes" => memory_nbytes_get = buffer.len, "The size of all the items, in bytes.";
    "readonly" => memory_readonly_get = buffer.readonly != 0, "Whether the memory is read-only.";
    "itemsize" => memory_itemsize_get = buffer.itemsize, "The size of one item, in bytes.";
    "format" => memory_format_get = CStr::from_ptr(buffer.format), "The format of one item, as struct writes it.";
    "ndim" => memory_ndim_get = buffer.ndim, "The number of dimensions.";
    "shape" => memory_shape_get = sizes_tuple(buffer.shape, buffer.ndim), "The number of items in each dimension.";
    "strides" => memory_strides_get = sizes_tuple(buffer.strides, buffer.ndim), "The bytes between items in each dimension.";
    "suboffsets" => memory_suboffsets_get = sizes_tuple(buffer.suboffsets, buffer.ndim), "The offsets after each pointer followed.";
    "c_contiguous" => memory_c_contiguous = flags & _Py_MEMORYVIEW_C != 0, "Whether the items are packed by row.";
    "f_contiguous" => memory_f_contiguous = flags & _Py_MEMORYVIEW_FORTRAN != 0, "Whether the items are packed by column.";
    "contiguous" => memory_contiguous = flags & (_Py_MEMORYVIEW_C | _Py_MEMORYVIEW_FORTRAN) != 0, "Whether the items are packed.";
};

const METHODS: *mut PyMethodDef = terminated_table!(PyMethodDef:
    method!(memory_release: "release($self, /)", "Let go of the exporter's memory."),
    method!(memory_tobytes: "tobytes($self, /)", "Return a copy of the items, as bytes."),
    method!(memory_hex: "hex($self, /)", "Return two hexadecimal digits for each byte."),
    method!(memory_tolist: "tolist($self, /)", "Return the items, as nested lists."),
    // CPython publishes a signature that differs from the one it accepts.
    PyMethodDef {
        ml_doc: c"cast($self, /, format, *, shape)\n--\n\nReturn a view with another format or shape.".as_ptr(),
        ..method!(memory_cast [ANONYMOUS]: "cast(format[, shape])", "")
    },
    method!(memory_enter: "__enter__()", "Return self."),
    method!(memory_exit: "__exit__(*exc_info)", "Release the view."),
);

#[unsafe(no_mangle)]
pub static mut PyMemoryView_Type: PyTypeObject = PyTypeObject {
    tp_basicsize: field_offset!(PyMemoryViewObject, ob_array),
    tp_itemsize: size_of::<Py_ssize_t>() as Py_ssize_t,
    tp_dealloc: destructor!(memory_dealloc),
    tp_repr: reprfunc!(memory_repr),
    tp_as_sequence: static_table!(PySequenceMethods {
        sq_length: lenfunc!(memory_length),
        sq_item: ssizeargfunc!(memory_item)
    }),
    tp_as_mapping: static_table!(PyMappingMethods {
        mp_length: lenfunc!(memory_length),
        mp_subscript: binaryfunc!(memory_subscript),
        mp_ass_subscript: objobjargproc!(memory_ass_sub),
    }),
    tp_hash: hashfunc!(memory_hash),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_as_buffer: static_table!(PyBufferProcs {
        bf_getbuffer: getbufferproc!(memory_getbuf),
        bf_releasebuffer: releasebufferproc!(memory_releasebuf),
    }),
    tp_flags: type_flags!(HAVE_GC),
    tp_doc: c"memoryview(object)\n--\n\nA view of another object's memory.".as_ptr(),
    tp_traverse: traverse_fields!(PyMemoryViewObject: mbuf),
    tp_clear: inquiry!(memory_clear),
    tp_richcompare: richcmpfunc!(memory_richcompare),
    tp_weaklistoffset: field_offset!(PyMemoryViewObject, weakreflist),
    tp_methods: METHODS,
    tp_getset: ATTRIBUTES,
    tp_new: newfunc!(memory_new: "memoryview(object)"),
    ..PyTypeObject::new::<PyMemoryViewObject>(c"memoryview")
};
