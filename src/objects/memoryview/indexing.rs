//! `memoryview`: reading and writing items and slices (Objects/memoryobject.c).

use super::items::{NativeFormat, bare_format, equiv_shape};
use super::{View, init_flags, live_buffer, mbuf_add_view, shape_of};
use crate::algo::text::copy_slice;
use crate::python::*;

enum Key {
    Index,
    /// One index for each dimension, which is none for a scalar.
    Indices,
    Slice,
    Slices,
}

impl Key {
    #[inline(always)]
    unsafe fn classify(buffer: *const Py_buffer, key: *mut PyObject) -> PyResult<Self> {
        let is_tuple_of = |test: unsafe fn(*mut PyObject) -> bool| {
            PyTuple_Check(key) && tuple_items(key).iter().all(|&item| test(item))
        };
        match (*buffer).ndim {
            0 if key == Py_Ellipsis() || key == empty_tuple() => Ok(Key::Indices),
            0 => raise!(PyExc_TypeError, "invalid indexing of 0-dim memory"),
            _ if PySlice_Check(key) => Ok(Key::Slice),
            _ if PyLong_CheckExact(key) || PyIndex_Check(key) => Ok(Key::Index),
            _ if is_tuple_of(PyIndex_Check) => Ok(Key::Indices),
            _ if is_tuple_of(PySlice_Check) => Ok(Key::Slices),
            _ => raise!(PyExc_TypeError, "memoryview: invalid slice key"),
        }
    }
}

#[inline(always)]
unsafe fn lookup_dimension(view: View, start: *mut u8, dimension: usize, index: Py_ssize_t) -> PyResult<*mut u8> {
    let buffer = live_buffer(view)?;
    let extent = *(*buffer).shape.add(dimension);
    let index = if index < 0 { index + extent } else { index };
    if !(0..extent).contains(&index) {
        return raise!(PyExc_IndexError, "index out of bounds on dimension {}", dimension + 1);
    }
    Ok(step_into(buffer, start, dimension, index))
}

#[inline(always)]
unsafe fn ptr_from_indices(view: View, indices: &[*mut PyObject]) -> PyResult<*mut u8> {
    let (ndim, count) = ((*view).view.ndim as usize, indices.len());
    if count < ndim {
        return raise!(PyExc_NotImplementedError, "sub-views are not implemented");
    }
    if count > ndim {
        return raise!(PyExc_TypeError, "cannot index {ndim}-dimension view with {count}-element tuple");
    }
    indices.iter().enumerate().try_fold((*view).view.buf.cast(), |start, (dimension, &index)| {
        lookup_dimension(view, start, dimension, index_value(index, PyExc_IndexError)?)
    })
}

pub(super) unsafe fn memory_length(view: View) -> PyResult<Py_ssize_t> {
    Ok(shape_of(live_buffer(view)?).first().copied().unwrap_or(1))
}

#[inline]
pub(super) unsafe fn memory_item(view: View, index: Py_ssize_t) -> PyResult {
    let buffer = live_buffer(view)?;
    let format = NativeFormat::of(buffer)?;
    match (*buffer).ndim {
        0 => raise!(PyExc_TypeError, "invalid indexing of 0-dim memory"),
        1 => format.unpack_single(lookup_dimension(view, (*buffer).buf.cast(), 0, index)?),
        _ => raise!(PyExc_NotImplementedError, "multi-dimensional sub-views are not implemented"),
    }
}

/// Narrows the first dimension.
unsafe fn init_slice(buffer: *mut Py_buffer, slice: SliceBounds) {
    let (slice, stride) = (slice.within(*(*buffer).shape), *(*buffer).strides);
    (*buffer).buf = (*buffer).buf.wrapping_offset(stride * slice.start);
    (*(*buffer).shape, *(*buffer).strides) = (slice.length, stride.wrapping_mul(slice.step));
    (*buffer).len = (*buffer).itemsize * shape_of(buffer).iter().product::<Py_ssize_t>();
}

unsafe fn sliced(view: View, key: *mut PyObject) -> PyResult {
    let result = mbuf_add_view((*view).mbuf, live_buffer(view)?)?;
    init_slice(PyMemoryView_GET_BUFFER(*result), SliceBounds::unpack(key)?);
    init_flags(result.cast());
    Ok(result)
}

pub(super) unsafe fn memory_subscript(view: View, key: *mut PyObject) -> PyResult {
    let buffer = live_buffer(view)?;
    match Key::classify(buffer, key)? {
        Key::Index => memory_item(view, index_value(key, PyExc_IndexError)?),
        Key::Indices if key == Py_Ellipsis() => Ok(Owned::new_ref(view)),
        Key::Indices => NativeFormat::of(buffer)?.unpack_single(ptr_from_indices(view, tuple_items(key))?),
        Key::Slice => sliced(view, key),
        Key::Slices => raise!(PyExc_NotImplementedError, "multi-dimensional slicing is not implemented"),
    }
}

pub(super) unsafe fn memory_ass_sub(view: View, key: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    let buffer = live_buffer(view)?;
    let format = NativeFormat::of(buffer)?;
    if (*buffer).readonly != 0 {
        return raise!(PyExc_TypeError, "cannot modify read-only memory");
    }
    if value.is_null() {
        return raise!(PyExc_TypeError, "cannot delete memory");
    }
    let item = match Key::classify(buffer, key)? {
        Key::Index if (*buffer).ndim == 1 => {
            let index = index_value(key, PyExc_IndexError)?;
            lookup_dimension(view, (*buffer).buf.cast(), 0, index)?
        }
        Key::Index => ptr_from_indices(view, &[key])?,
        Key::Indices => ptr_from_indices(view, if key == Py_Ellipsis() { &[] } else { tuple_items(key) })?,
        Key::Slice if (*buffer).ndim == 1 => return with_full_buffer(value, |source| assign_slice(view, key, source)),
        _ => {
            return raise!(
                PyExc_NotImplementedError,
                "memoryview slice assignments are currently restricted to ndim = 1"
            );
        }
    };
    let packed = format.pack_single(value)?.to_le_bytes();
    live_buffer(view)?;
    let size = format.size().unwrap_or(0);
    copy_slice(std::slice::from_raw_parts_mut(item, size), &packed[..size]);
    Ok(())
}

unsafe fn assign_slice(view: View, key: *mut PyObject, source: *mut Py_buffer) -> PyResult<()> {
    let slice = SliceBounds::unpack(key)?;
    let whole = live_buffer(view)?;
    let (mut extent, mut stride) = (*(*whole).shape, *(*whole).strides);
    let target = &mut Py_buffer { shape: &raw mut extent, strides: &raw mut stride, ..whole.read() };
    init_slice(target, slice);
    if libc::strcmp(bare_format(target), bare_format(source)) != 0
        || target.itemsize != (*source).itemsize
        || !equiv_shape(target, source)
    {
        return raise!(PyExc_ValueError, "memoryview assignment: lvalue and rvalue have different structures");
    }
    // The two may overlap, which only a single move can cope with.
    if PyBuffer_IsContiguous(target, C_ORDER) & PyBuffer_IsContiguous(source, C_ORDER) != 0 {
        target.buf.copy_from((*source).buf, target.len as usize);
        return Ok(());
    }
    let copy = ByteString::Bytes.gathered(source)?;
    PyBuffer_FromContiguous(target, PyBytes_AS_STRING(*copy).cast(), Py_SIZE(*copy), C_ORDER).status()
}

pub(super) unsafe fn memory_tolist(view: View) -> PyResult {
    let format = NativeFormat::of(live_buffer(view)?)?;
    tolist_rec(view, format, (*view).view.buf.cast(), 0)
}

unsafe fn tolist_rec(view: View, format: NativeFormat, start: *mut u8, dimension: usize) -> PyResult {
    let shape = shape_of(&raw const (*view).view);
    let Some(&extent) = shape.get(dimension) else { return format.unpack_single(start) };
    let list = PyList_New(extent).owned()?;
    // Only making a list can run Python code, so the items of a row need one check between them.
    let (row, is_last) = (live_buffer(view)?.read(), dimension + 1 == shape.len());
    if is_last && format.0 == b'B' {
        for index in 0..extent {
            let byte = *step_into(&row, start, dimension, index);
            PyList_SET_ITEM(*list, index, long_from_i64(byte.into()));
        }
        return Ok(list);
    }
    for index in 0..extent {
        let item = match is_last {
            true => format.unpack_single(step_into(&row, start, dimension, index)),
            false => tolist_rec(view, format, step_into(live_buffer(view)?, start, dimension, index), dimension + 1),
        };
        PyList_SET_ITEM(*list, index, item?.into_raw());
    }
    Ok(list)
}
