//! `memoryview`: making views and releasing them (Objects/memoryobject.c).
//!
//! ```text
//! exporter <-- one managed buffer, which holds the export <-- any number of views, each with its own shape
//! ```

mod cast;
mod indexing;
mod items;
mod protocols;

pub use protocols::*;

use crate::python::*;

type View = *mut PyMemoryViewObject;
type ManagedBuffer = *mut _PyManagedBufferObject;

const _Py_MANAGED_BUFFER_RELEASED: c_int = 0x1;
const _Py_MANAGED_BUFFER_FREE_FORMAT: c_int = 0x2;

const _Py_MEMORYVIEW_RELEASED: c_int = 0x1;
const _Py_MEMORYVIEW_C: c_int = 0x2;
const _Py_MEMORYVIEW_FORTRAN: c_int = 0x4;
const _Py_MEMORYVIEW_SCALAR: c_int = 0x8;
const _Py_MEMORYVIEW_PIL: c_int = 0x10;

unsafe fn mbuf_alloc(fill: impl FnOnce(*mut Py_buffer) -> c_int) -> PyResult {
    let managed = _PyObject_GC_New(&raw mut _PyManagedBuffer_Type).owned()?;
    let fields: ManagedBuffer = managed.cast();
    ((*fields).flags, (*fields).exports, (*fields).master.obj) = (0, 0, null_mut());
    _PyObject_GC_TRACK(fields);
    fill(&raw mut (*fields).master).check().inspect_err(|_| (*fields).master.obj = null_mut())?;
    Ok(managed)
}

unsafe fn mbuf_release(managed: ManagedBuffer) {
    if (*managed).flags & _Py_MANAGED_BUFFER_RELEASED == 0 {
        (*managed).flags |= _Py_MANAGED_BUFFER_RELEASED;
        _PyObject_GC_UNTRACK(managed);
        PyBuffer_Release(&raw mut (*managed).master);
    }
}

unsafe fn mbuf_dealloc(managed: ManagedBuffer) {
    mbuf_release(managed);
    if (*managed).flags & _Py_MANAGED_BUFFER_FREE_FORMAT != 0 {
        PyMem_Free((*managed).master.format.cast());
    }
    PyObject_GC_Del(managed.cast());
}

unsafe fn mbuf_traverse(managed: ManagedBuffer, visit: visitproc, arg: *mut c_void) -> c_int {
    Py_VISIT!(visit, arg, (*managed).master.obj);
    0
}

#[unsafe(no_mangle)]
pub static mut _PyManagedBuffer_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(mbuf_dealloc),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_flags: type_flags!(HAVE_GC),
    tp_traverse: traverseproc!(mbuf_traverse),
    tp_clear: inquiry!(mbuf_release),
    ..PyTypeObject::new::<_PyManagedBufferObject>(c"managedbuffer")
};

#[inline(always)]
unsafe fn is_released(view: View) -> bool {
    (*view).flags & _Py_MEMORYVIEW_RELEASED != 0 || (*(*view).mbuf).flags & _Py_MANAGED_BUFFER_RELEASED != 0
}

/// The description of a view that has not been released. Ask again after Python code has run.
#[inline(always)]
unsafe fn live_buffer(view: View) -> PyResult<*mut Py_buffer> {
    if is_released(view) {
        return raise!(PyExc_ValueError, "operation forbidden on released memoryview object");
    }
    Ok(&raw mut (*view).view)
}

#[inline(always)]
unsafe fn shape_of<'a>(buffer: *const Py_buffer) -> &'a [Py_ssize_t] {
    c_slice((*buffer).shape, (*buffer).ndim as Py_ssize_t)
}

/// A new view of the memory that `source` describes, which `managed` holds. It gets its own copy of the arrays.
unsafe fn mbuf_add_view(managed: ManagedBuffer, source: *const Py_buffer) -> PyResult {
    let ndim = (*source).ndim as usize;
    if ndim > PyBUF_MAX_NDIM as usize {
        return raise!(PyExc_ValueError, "memoryview: number of dimensions must not exceed {PyBUF_MAX_NDIM}");
    }
    // Counted first: allocating can run a finalizer that releases the last other view.
    (*managed).exports += 1;
    let view: View = _PyObject_GC_NewVar(&raw mut PyMemoryView_Type, 3 * ndim as Py_ssize_t).cast();
    if view.is_null() {
        (*managed).exports -= 1;
        return Err(Raised);
    }
    ((*view).mbuf, (*view).hash, (*view).exports, (*view).weakreflist) = (Py_NewRef(managed), -1, 0, null_mut());
    let array = |index: usize| {
        if ndim == 0 { null_mut() } else { (&raw mut (*view).ob_array).cast::<Py_ssize_t>().add(index * ndim) }
    };
    let suboffsets = if (*source).suboffsets.is_null() { null_mut() } else { array(2) };
    let format = if (*source).format.is_null() { c"B".as_ptr().cast_mut() } else { (*source).format };
    let (shape, strides) = (array(0), array(1));
    (&raw mut (*view).view).write(Py_buffer { format, shape, strides, suboffsets, ..source.read() });
    for dimension in 0..ndim {
        *shape.add(dimension) = if (*source).shape.is_null() {
            (*source).len / (*source).itemsize.max(1)
        } else {
            *(*source).shape.add(dimension)
        };
        for (copy, original) in [(strides, (*source).strides), (suboffsets, (*source).suboffsets)] {
            if !original.is_null() {
                *copy.add(dimension) = *original.add(dimension);
            }
        }
    }
    if (*source).strides.is_null() {
        PyBuffer_FillContiguousStrides(ndim as c_int, shape, strides, (*source).itemsize as c_int, C_ORDER);
    }
    init_flags(view);
    _PyObject_GC_TRACK(view);
    Ok(Owned::steal(view))
}

#[inline]
unsafe fn init_flags(view: View) {
    const EITHER: c_int = _Py_MEMORYVIEW_C | _Py_MEMORYVIEW_FORTRAN;
    let buffer = &(*view).view;
    (*view).flags = match buffer.ndim {
        0 => _Py_MEMORYVIEW_SCALAR | EITHER,
        _ if !buffer.suboffsets.is_null() => _Py_MEMORYVIEW_PIL,
        1 => EITHER * c_int::from(*buffer.shape == 1 || *buffer.strides == buffer.itemsize),
        _ => {
            _Py_MEMORYVIEW_C * PyBuffer_IsContiguous(buffer, C_ORDER)
                + _Py_MEMORYVIEW_FORTRAN * PyBuffer_IsContiguous(buffer, FORTRAN_ORDER)
        }
    };
}

/// A view of the export that `fill` makes.
unsafe fn view_of_new_export(fill: impl FnOnce(*mut Py_buffer) -> c_int) -> PyResult {
    let managed = mbuf_alloc(fill)?;
    mbuf_add_view(managed.cast(), &raw const (*managed.cast::<_PyManagedBufferObject>()).master)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMemoryView_FromObject(exporter: *mut PyObject) -> *mut PyObject {
    if PyMemoryView_Check(exporter) {
        let view: View = exporter.cast();
        return c_result(|| mbuf_add_view((*view).mbuf, live_buffer(view)?));
    }
    if !PyObject_CheckBuffer(exporter) {
        return raise!(
            PyExc_TypeError,
            "memoryview: a bytes-like object is required, not '{:.200}'",
            type_name(exporter)
        );
    }
    view_of_new_export(|master| PyObject_GetBuffer(exporter, master, PyBUF_FULL_RO)).into_c()
}

/// `access` is `PyBUF_READ` or `PyBUF_WRITE`. The caller keeps the memory alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMemoryView_FromMemory(start: *mut c_char, size: Py_ssize_t, access: c_int) -> *mut PyObject {
    let readonly = c_int::from(access != PyBUF_WRITE);
    view_of_new_export(|master| PyBuffer_FillInfo(master, null_mut(), start.cast(), size, readonly, PyBUF_FULL_RO))
        .into_c()
}

/// The caller keeps the memory and the format alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMemoryView_FromBuffer(buffer: *mut Py_buffer) -> *mut PyObject {
    if (*buffer).buf.is_null() {
        return raise!(PyExc_ValueError, "PyMemoryView_FromBuffer(): info->buf must not be NULL");
    }
    let copy = |master: *mut Py_buffer| {
        master.write(Py_buffer { obj: null_mut(), ..buffer.read() });
        0
    };
    view_of_new_export(copy).into_c()
}

/// A view of the exporter if that is contiguous in this order, else of a copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyMemoryView_GetContiguous(
    exporter: *mut PyObject,
    access: c_int,
    order: c_char,
) -> *mut PyObject {
    c_result(|| {
        let view = PyMemoryView_FromObject(exporter).owned()?;
        let buffer = PyMemoryView_GET_BUFFER(*view);
        match access {
            PyBUF_WRITE if (*buffer).readonly != 0 => raise!(PyExc_BufferError, "underlying buffer is not writable"),
            _ if PyBuffer_IsContiguous(buffer, order) != 0 => Ok(view),
            PyBUF_WRITE => {
                raise!(PyExc_BufferError, "writable contiguous buffer requested for a non-contiguous object.")
            }
            _ => memory_from_contiguous_copy(buffer, order),
        }
    })
}

unsafe fn memory_from_contiguous_copy(source: *mut Py_buffer, order: c_char) -> PyResult {
    let Py_buffer { len, itemsize, ndim, shape, .. } = *source;
    let bytes =
        bytes_filled_by(len as usize, |out| _ = PyBuffer_ToContiguous(out.as_mut_ptr().cast(), source, len, order))?;
    let managed = mbuf_alloc(|master| PyObject_GetBuffer(*bytes, master, PyBUF_SIMPLE))?;
    let fields: ManagedBuffer = managed.cast();
    (*fields).flags |= _Py_MANAGED_BUFFER_FREE_FORMAT;
    (*fields).master.format = _PyMem_Strdup((*source).format);
    if (*fields).master.format.is_null() {
        return no_memory();
    }
    let mut strides = [0; PyBUF_MAX_NDIM as usize];
    let strides = strides.as_mut_ptr();
    PyBuffer_FillContiguousStrides(ndim, shape, strides, itemsize as c_int, order);
    mbuf_add_view(fields, &Py_buffer { itemsize, ndim, shape, strides, ..(&raw const (*fields).master).read() })
}

/// The export itself goes with the last of its views.
unsafe fn memory_release(view: View) -> PyResult<()> {
    if (*view).flags & _Py_MEMORYVIEW_RELEASED != 0 {
        return Ok(());
    }
    if let exports @ 1.. = (*view).exports {
        return raise!(PyExc_BufferError, "memoryview has {exports} exported buffer{}", plural(exports as usize));
    }
    (*view).flags |= _Py_MEMORYVIEW_RELEASED;
    let managed = (*view).mbuf;
    (*managed).exports -= 1;
    if (*managed).exports == 0 {
        mbuf_release(managed);
    }
    Ok(())
}

/// A view that is still exported is left for its consumer's `tp_clear` to free.
unsafe fn memory_clear(view: View) {
    if (*view).exports == 0 && memory_release(view).is_ok() {
        Py_CLEAR(&raw mut (*view).mbuf);
    }
}

unsafe fn memory_dealloc(view: View) {
    _PyObject_GC_UNTRACK(view);
    memory_clear(view);
    if !(*view).weakreflist.is_null() {
        PyObject_ClearWeakRefs(view.cast());
    }
    PyObject_GC_Del(view.cast());
}
