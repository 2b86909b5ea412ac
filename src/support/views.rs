//! Slices over the contents of objects. A view of a mutable object is good only until Python code next runs.

use std::ops::Deref;

use crate::python::*;

/// `slice::from_raw_parts`, but a NULL pointer is fine when the length is zero, as it is in C.
#[inline(always)]
pub unsafe fn c_slice<'a, T>(start: *const T, length: Py_ssize_t) -> &'a [T] {
    if start.is_null() { &[] } else { std::slice::from_raw_parts(start, length as usize) }
}

#[inline(always)]
pub unsafe fn tuple_items<'a, T>(tuple: *mut T) -> &'a [*mut PyObject] {
    std::slice::from_raw_parts(_PyTuple_ITEMS(tuple), Py_SIZE(tuple) as usize)
}

#[inline(always)]
pub unsafe fn list_items<'a, T>(list: *mut T) -> &'a [*mut PyObject] {
    c_slice((*list.cast::<PyListObject>()).ob_item, Py_SIZE(list))
}

/// The items of a list or a tuple.
#[inline(always)]
pub unsafe fn fast_items<'a>(sequence: *mut PyObject) -> &'a [*mut PyObject] {
    c_slice(PySequence_Fast_ITEMS(sequence), Py_SIZE(sequence))
}

#[inline(always)]
pub unsafe fn bytes_slice<'a>(bytes: *mut PyObject) -> &'a [u8] {
    std::slice::from_raw_parts(PyBytes_AS_STRING(bytes).cast(), Py_SIZE(bytes) as usize)
}

#[inline(always)]
pub unsafe fn bytearray_slice<'a>(array: *mut PyObject) -> &'a [u8] {
    c_slice(PyByteArray_AS_STRING(array).cast(), Py_SIZE(array))
}

/// The characters of a `str`, in the width that it stores them.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Ucs1(&'a [Py_UCS1]),
    Ucs2(&'a [Py_UCS2]),
    Ucs4(&'a [Py_UCS4]),
}

/// Runs one body on whichever width the string has: `with_units!(units, |slice| slice.len())`.
macro_rules! with_units {
    ($units:expr, |$slice:ident| $body:expr) => {
        match $units {
            Units::Ucs1($slice) => $body,
            Units::Ucs2($slice) => $body,
            Units::Ucs4($slice) => $body,
        }
    };
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_units!(self, |slice| slice.len())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> Py_UCS4 {
        match self {
            Units::Ucs1(slice) => slice[index].into(),
            Units::Ucs2(slice) => slice[index].into(),
            Units::Ucs4(slice) => slice[index],
        }
    }

    pub fn chars(self) -> impl DoubleEndedIterator<Item = Py_UCS4> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }
}

/// The string must be ready, as all are but those that C made through the `wchar_t` API.
#[inline(always)]
pub unsafe fn units<'a>(string: *mut PyObject) -> Units<'a> {
    use std::slice::from_raw_parts;
    let (data, length) = (PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string) as usize);
    match PyUnicode_KIND(string) {
        PyUnicode_1BYTE_KIND => Units::Ucs1(from_raw_parts(data.cast(), length)),
        PyUnicode_2BYTE_KIND => Units::Ucs2(from_raw_parts(data.cast(), length)),
        _ => Units::Ucs4(from_raw_parts(data.cast(), length)),
    }
}

#[inline(always)]
pub unsafe fn ready_units<'a>(string: *mut PyObject) -> PyResult<Units<'a>> {
    PyUnicode_READY(string).check()?;
    Ok(units(string))
}

/// A `str`'s text, if it is all ASCII.
#[inline(always)]
pub unsafe fn ascii_str<'a>(string: *mut PyObject) -> Option<&'a str> {
    PyUnicode_IS_ASCII(string)
        .then(|| str::from_utf8_unchecked(c_slice(PyUnicode_DATA(string).cast(), PyUnicode_GET_LENGTH(string))))
}

/// A `str` as UTF-8, which the object caches. A NUL follows it.
#[inline]
pub unsafe fn utf8_str<'a>(string: *mut PyObject) -> PyResult<&'a str> {
    let mut length = 0;
    let start = PyUnicode_AsUTF8AndSize(string, &mut length).cast_mut().check()?;
    Ok(str::from_utf8_unchecked(c_slice(start.cast(), length)))
}

/// A contiguous export of an object's memory, released on drop. It derefs to the bytes.
pub struct Buffer(pub Py_buffer);

impl Buffer {
    #[inline(always)]
    pub unsafe fn get(exporter: *mut PyObject) -> PyResult<Self> {
        if PyBytes_CheckExact(exporter) {
            let (buf, len, obj) = (PyBytes_AS_STRING(exporter).cast(), Py_SIZE(exporter), Py_NewRef(exporter));
            return Ok(Buffer(Py_buffer { buf, len, obj, itemsize: 1, readonly: 1, ndim: 1, ..Py_buffer::ZEROED }));
        }
        Self::with_flags(exporter, PyBUF_SIMPLE)
    }

    /// `flags` must not ask for a shape: that points into the `Py_buffer`, which moves.
    #[inline]
    pub unsafe fn with_flags(exporter: *mut PyObject, flags: c_int) -> PyResult<Self> {
        let mut view = Py_buffer::ZEROED;
        PyObject_GetBuffer(exporter, &mut view, flags).check()?;
        Ok(Buffer(view))
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        self.0.buf.cast()
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        unsafe { c_slice(self.start(), self.0.len) }
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        let exporter = self.0.obj;
        unsafe {
            if !exporter.is_null() && PyBytes_CheckExact(exporter) {
                Py_DECREF(exporter)
            } else {
                PyBuffer_Release(&mut self.0)
            }
        }
    }
}

/// The borrowed keys and values of a dict.
pub unsafe fn dict_pairs(dict: *mut PyObject) -> impl Iterator<Item = (*mut PyObject, *mut PyObject)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (mut key, mut value) = (null_mut(), null_mut());
        (PyDict_Next(dict, &mut position, &mut key, &mut value) != 0).then_some((key, value))
    })
}
