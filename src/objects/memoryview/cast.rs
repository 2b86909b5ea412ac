//! `memoryview.cast`: the same bytes with another format or shape (Objects/memoryobject.c).

use super::items::NativeFormat;
use super::{_Py_MEMORYVIEW_C, View, live_buffer, mbuf_add_view, shape_of};
use crate::python::*;

/// Every format that a cast can give, so that the view need not own its string.
const FORMATS: &[u8] = b"@c\0@b\0@B\0@h\0@H\0@i\0@I\0@l\0@L\0@q\0@Q\0@n\0@N\0@f\0@d\0@?\0@P\0";

fn static_format(wanted: &[u8]) -> Option<(*const u8, NativeFormat)> {
    let (&[letter] | &[b'@', letter]) = wanted else { return None };
    let entry = FORMATS.as_chunks::<3>().0.iter().find(|entry| entry[1] == letter)?;
    Some((entry[2 - wanted.len()..].as_ptr(), NativeFormat(letter)))
}

pub(super) unsafe fn memory_cast(view: View, format: *mut PyObject, shape: Option<*mut PyObject>) -> PyResult {
    let source = live_buffer(view)?;
    if !PyUnicode_Check(format) {
        return raise!(PyExc_TypeError, "memoryview: format argument must be a string");
    }
    if (*view).flags & _Py_MEMORYVIEW_C == 0 {
        return raise!(PyExc_TypeError, "memoryview: casts are restricted to C-contiguous views");
    }
    if (shape.is_some() || (*source).ndim != 1) && shape_of(source).contains(&0) {
        return raise!(PyExc_TypeError, "memoryview: cannot cast view with zeros in shape or strides");
    }
    if shape.is_some_and(|shape| !PyList_Check(shape) && !PyTuple_Check(shape)) {
        return raise!(PyExc_TypeError, "shape must be a list or a tuple");
    }
    let ndim = shape.map_or(1, |shape| Py_SIZE(shape));
    if ndim > PyBUF_MAX_NDIM as Py_ssize_t {
        return raise!(PyExc_ValueError, "memoryview: number of dimensions must not exceed {PyBUF_MAX_NDIM}");
    }
    if (*source).ndim != 1 && ndim != 1 {
        return raise!(PyExc_TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
    }
    let mut target = cast_to_1D(source, format)?;
    let mut extents = [0; PyBUF_MAX_NDIM as usize];
    if let Some(shape) = shape {
        if copy_shape(&mut extents, fast_items(shape), target.itemsize)? != target.len {
            return raise!(PyExc_TypeError, "memoryview: product(shape) * itemsize != buffer size");
        }
        (target.ndim, target.shape) = (ndim as c_int, extents.as_mut_ptr());
    }
    mbuf_add_view((*view).mbuf, &target)
}

unsafe fn cast_to_1D(source: *const Py_buffer, format: *mut PyObject) -> PyResult<Py_buffer> {
    let Some((format, native)) = static_format(bytes_slice(*encode_ascii(format, null())?)) else {
        return raise!(
            PyExc_ValueError,
            "memoryview: destination format must be a native single character format prefixed with an optional '@'"
        );
    };
    if !native.is_byte() && !NativeFormat::known(source).is_some_and(NativeFormat::is_byte) {
        return raise!(PyExc_TypeError, "memoryview: cannot cast between two non-byte formats");
    }
    let itemsize = native.size().unwrap_or(1) as Py_ssize_t;
    if (*source).len % itemsize != 0 {
        return raise!(PyExc_TypeError, "memoryview: length is not a multiple of itemsize");
    }
    Ok(Py_buffer {
        format: format.cast_mut().cast(),
        itemsize,
        ndim: 1,
        shape: null_mut(),
        strides: null_mut(),
        ..source.read()
    })
}

/// Returns the size in bytes of that shape.
unsafe fn copy_shape(
    extents: &mut [Py_ssize_t],
    given: &[*mut PyObject],
    itemsize: Py_ssize_t,
) -> PyResult<Py_ssize_t> {
    extents.iter_mut().zip(given).try_fold(itemsize, |size, (extent, &number)| {
        if !PyLong_Check(number) {
            return raise!(PyExc_TypeError, "memoryview.cast(): elements of shape must be integers");
        }
        *extent = PyLong_AsSsize_t(number).or_raised()?;
        if *extent <= 0 {
            return raise!(PyExc_ValueError, "memoryview.cast(): elements of shape must be integers > 0");
        }
        size.checked_mul(*extent)
            .ok_or_else(|| raise!(PyExc_ValueError, "memoryview.cast(): product(shape) > SSIZE_MAX"))
    })
}
