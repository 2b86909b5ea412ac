//! The buffer protocol (Objects/abstract.c).

use crate::python::*;

pub(crate) const C_ORDER: c_char = b'C' as c_char;
pub(crate) const FORTRAN_ORDER: c_char = b'F' as c_char;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_GetBuffer(exporter: *mut PyObject, view: *mut Py_buffer, flags: c_int) -> c_int {
    match type_slot!(Py_TYPE(exporter), tp_as_buffer.bf_getbuffer) {
        Some(get) => get(exporter, view, flags),
        None => raise!(PyExc_TypeError, "a bytes-like object is required, not '{:.100}'", type_name(exporter)),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_Release(view: *mut Py_buffer) {
    let Some(exporter) = Owned::steal_or_none((*view).obj) else { return };
    if let Some(release) = type_slot!(Py_TYPE(*exporter), tp_as_buffer.bf_releasebuffer) {
        release(*exporter, view);
    }
    (*view).obj = null_mut();
}

/// Lends `body` an export of any shape.
pub unsafe fn with_full_buffer<T>(
    exporter: *mut PyObject,
    body: impl FnOnce(*mut Py_buffer) -> PyResult<T>,
) -> PyResult<T> {
    let mut export = Buffer(Py_buffer::ZEROED);
    PyObject_GetBuffer(exporter, &mut export.0, PyBUF_FULL_RO).check()?;
    body(&mut export.0)
}

/// Describes a plain run of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_FillInfo(
    view: *mut Py_buffer,
    exporter: *mut PyObject,
    start: *mut c_void,
    len: Py_ssize_t,
    readonly: c_int,
    flags: c_int,
) -> c_int {
    let wants = |request| flags & request == request;
    if view.is_null() {
        return raise!(PyExc_BufferError, "PyBuffer_FillInfo: view==NULL argument is obsolete");
    }
    if wants(PyBUF_WRITABLE) && readonly == 1 {
        return raise!(PyExc_BufferError, "Object is not writable.");
    }
    view.write(Py_buffer {
        buf: start,
        obj: Py_XNewRef(exporter),
        len,
        itemsize: 1,
        readonly,
        ndim: 1,
        format: if wants(PyBUF_FORMAT) { c"B".as_ptr().cast_mut() } else { null_mut() },
        shape: if wants(PyBUF_ND) { &raw mut (*view).len } else { null_mut() },
        strides: if wants(PyBUF_STRIDES) { &raw mut (*view).itemsize } else { null_mut() },
        ..Py_buffer::ZEROED
    });
    0
}

/// The dimensions, starting with the one whose index changes fastest in this order.
fn fastest_first(ndim: c_int, order: c_char) -> impl Iterator<Item = usize> {
    (0..ndim).map(move |rank| if order == FORTRAN_ORDER { rank } else { ndim - 1 - rank } as usize)
}

unsafe fn is_contiguous(view: &Py_buffer, order: c_char) -> bool {
    let shape = c_slice(view.shape, view.ndim as Py_ssize_t);
    if view.len == 0 || view.strides.is_null() {
        return view.len == 0 || order == C_ORDER || shape.iter().filter(|&&extent| extent > 1).count() <= 1;
    }
    let mut expected = view.itemsize;
    fastest_first(view.ndim, order).all(|dimension| {
        let fits = shape[dimension] <= 1 || *view.strides.add(dimension) == expected;
        expected *= shape[dimension];
        fits
    })
}

/// `order` is `C`, `F`, or `A` for either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_IsContiguous(view: *const Py_buffer, order: c_char) -> c_int {
    let is_in = |wanted| (order == wanted || order as u8 == b'A') && is_contiguous(&*view, wanted);
    ((*view).suboffsets.is_null() && (is_in(C_ORDER) || is_in(FORTRAN_ORDER))).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_FillContiguousStrides(
    ndim: c_int,
    shape: *mut Py_ssize_t,
    strides: *mut Py_ssize_t,
    itemsize: c_int,
    order: c_char,
) {
    fastest_first(ndim, order).fold(itemsize as Py_ssize_t, |stride, dimension| {
        *strides.add(dimension) = stride;
        stride.wrapping_mul(*shape.add(dimension))
    });
}

/// Moves `index` items along one dimension, and follows the pointer there if that dimension has a suboffset.
#[inline(always)]
pub(crate) unsafe fn step_into(view: *const Py_buffer, start: *mut u8, dimension: usize, index: Py_ssize_t) -> *mut u8 {
    let place = start.wrapping_offset(*(*view).strides.add(dimension) * index);
    match (*view).suboffsets {
        offsets if offsets.is_null() || *offsets.add(dimension) < 0 => place,
        offsets => place.cast::<*mut u8>().read_unaligned().offset(*offsets.add(dimension)),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_GetPointer(view: *mut Py_buffer, indices: *mut Py_ssize_t) -> *mut c_void {
    let step = |place, dimension| step_into(view, place, dimension, *indices.add(dimension));
    (0..(*view).ndim as usize).fold((*view).buf.cast(), step).cast()
}

/// Where each item is, in this order. The view has a shape.
pub(crate) unsafe fn item_pointers(view: *mut Py_buffer, order: c_char) -> impl Iterator<Item = *mut u8> {
    let (ndim, start) = ((*view).ndim, (*view).buf.cast::<u8>());
    let shape = c_slice((*view).shape, ndim as Py_ssize_t);
    let mut indices = [0; PyBUF_MAX_NDIM as usize];
    let count = if shape.contains(&0) { 0 } else { shape.iter().product() };
    (0..count).map(move |position| {
        let item = match (*view).strides.is_null() {
            true => start.offset(
                indices.iter().zip(shape).fold(0, |flat, (index, extent)| flat * extent + index) * (*view).itemsize,
            ),
            false if ndim == 1 => return step_into(view, start, 0, position),
            false => PyBuffer_GetPointer(view, indices.as_mut_ptr()).cast(),
        };
        for dimension in fastest_first(ndim, order) {
            indices[dimension] += 1;
            if indices[dimension] < shape[dimension] {
                break;
            }
            indices[dimension] = 0;
        }
        item
    })
}

/// Calls `copy(place in the view, offset in a flat copy, size)` for the first `len` bytes of the view.
#[inline(always)]
unsafe fn for_each_run(view: *mut Py_buffer, len: Py_ssize_t, order: c_char, copy: impl Fn(*mut u8, usize, usize)) {
    if len == 0 || PyBuffer_IsContiguous(view, order) != 0 {
        return copy((*view).buf.cast(), 0, len as usize);
    }
    let size = (*view).itemsize as usize;
    for (index, item) in item_pointers(view, order).take(len as usize / size).enumerate() {
        if size == 1 { copy(item, index, 1) } else { copy(item, index * size, size) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_ToContiguous(
    flat: *mut c_void,
    view: *mut Py_buffer,
    len: Py_ssize_t,
    order: c_char,
) -> c_int {
    if len != (*view).len {
        return raise!(PyExc_ValueError, "PyBuffer_ToContiguous: len != view->len");
    }
    for_each_run(view, len, order, |item, offset, size| item.copy_to(flat.add(offset).cast(), size));
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBuffer_FromContiguous(
    view: *mut Py_buffer,
    flat: *mut c_void,
    len: Py_ssize_t,
    order: c_char,
) -> c_int {
    for_each_run(view, len.min((*view).len), order, |item, offset, size| item.copy_from(flat.add(offset).cast(), size));
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_CopyData(target: *mut PyObject, source: *mut PyObject) -> c_int {
    if !PyObject_CheckBuffer(target) || !PyObject_CheckBuffer(source) {
        return raise!(PyExc_TypeError, "both destination and source must be bytes-like objects");
    }
    c_result(|| {
        let mut export = Buffer(Py_buffer::ZEROED);
        PyObject_GetBuffer(target, &mut export.0, PyBUF_FULL).check()?;
        let flat = with_full_buffer(source, |view| ByteString::Bytes.gathered(view))?;
        if export.0.len < Py_SIZE(*flat) {
            return raise!(PyExc_BufferError, "destination is too small to receive data from source");
        }
        PyBuffer_FromContiguous(&mut export.0, PyBytes_AS_STRING(*flat).cast(), Py_SIZE(*flat), C_ORDER).status()
    })
}

// The old protocol, which lends memory without holding it.

unsafe fn lend(buffer: PyResult<Buffer>, start: *mut *mut c_void, len: *mut Py_ssize_t) -> c_int {
    buffer.map(|buffer| (*start, *len) = (buffer.0.buf, buffer.0.len)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_CheckReadBuffer(object: *mut PyObject) -> c_int {
    Buffer::get(object).inspect_err(|_| PyErr_Clear()).is_ok().into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_AsReadBuffer(
    object: *mut PyObject,
    start: *mut *const c_void,
    len: *mut Py_ssize_t,
) -> c_int {
    lend(Buffer::get(object), start.cast(), len)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_AsCharBuffer(
    object: *mut PyObject,
    start: *mut *const c_char,
    len: *mut Py_ssize_t,
) -> c_int {
    PyObject_AsReadBuffer(object, start.cast(), len)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyObject_AsWriteBuffer(
    object: *mut PyObject,
    start: *mut *mut c_void,
    len: *mut Py_ssize_t,
) -> c_int {
    let buffer = Buffer::with_flags(object, PyBUF_WRITABLE);
    lend(buffer.or_else(|_| raise!(PyExc_TypeError, "expected a writable bytes-like object")), start, len)
}

/// An `argv` for `exec`, to be freed with `_Py_FreeCharPArray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySequence_BytesToCharpArray(sequence: *mut PyObject) -> *const *mut c_char {
    let Ok(count) = PySequence_Size(sequence).check() else { return null() };
    let array = PyMem_Calloc(count as usize + 1, size_of::<*mut c_char>()).cast::<*mut c_char>();
    if array.is_null() {
        return no_memory();
    }
    let filled = (0..count).try_for_each(|index| {
        let (item, mut start) = (PySequence_GetItem(sequence, index).owned()?, null_mut());
        PyBytes_AsStringAndSize(*item, &mut start, null_mut()).check()?;
        *array.offset(index) = _PyMem_Strdup(start);
        if (*array.offset(index)).is_null() { no_memory() } else { Ok::<_, Raised>(()) }
    });
    if filled.is_err() {
        _Py_FreeCharPArray(array);
        return null();
    }
    array
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_FreeCharPArray(array: *const *mut c_char) {
    (0..)
        .map(|index| *array.add(index))
        .take_while(|string| !string.is_null())
        .for_each(|string| PyMem_Free(string.cast()));
    PyMem_Free(array.cast_mut().cast());
}
