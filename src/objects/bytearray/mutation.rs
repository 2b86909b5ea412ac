//! `bytearray`: the operations that change it (Objects/bytearrayobject.c).

use super::{append_bytes, bytearray_setslice_linear, can_resize, contents_mut, resize};
use crate::python::*;

type Array = *mut PyByteArrayObject;

pub(super) unsafe fn bytearray_init(
    array: Array,
    source: Option<*mut PyObject>,
    encoding: Option<&CStr>,
    errors: Option<&CStr>,
) -> PyResult<()> {
    resize(array, 0)?;
    match (source, encoding, errors) {
        (None, None, None) => Ok(()),
        (None, ..) => raise!(PyExc_TypeError, "encoding or errors without sequence argument"),
        (Some(text), Some(encoding), _) if PyUnicode_Check(text) => {
            let encoded = PyUnicode_AsEncodedString(text, encoding.as_ptr(), optional_c_str(errors)).owned()?;
            append_bytes(array, bytes_slice(*encoded))
        }
        (Some(text), ..) if PyUnicode_Check(text) => raise!(PyExc_TypeError, "string argument without an encoding"),
        (Some(source), None, None) => fill_from_source(array, source),
        _ => raise!(PyExc_TypeError, "encoding or errors without a string argument"),
    }
}

unsafe fn fill_from_source(array: Array, source: *mut PyObject) -> PyResult<()> {
    if let Some(size) = requested_size(source)? {
        return resize(array, size).map(|()| contents_mut(array).fill(0));
    }
    if PyObject_CheckBuffer(source) {
        return with_full_buffer(source, |view| {
            resize(array, (*view).len as usize)?;
            PyBuffer_ToContiguous(contents_mut(array).as_mut_ptr().cast(), view, (*view).len, C_ORDER).status()
        });
    }
    for_each_byte(
        source,
        iterate(source)?,
        "byte",
        #[inline(always)]
        |byte| append_bytes(array, &[byte]),
    )
}

pub(super) unsafe fn bytearray_iconcat(array: Array, other: *mut PyObject) -> PyResult {
    if PyBytes_CheckExact(other) {
        append_bytes(array, bytes_slice(other))?;
    } else {
        append_bytes(array, &Buffer::get(other).or_else(|_| ByteString::cannot_concat(array.cast(), other))?)?;
    }
    Ok(Owned::new_ref(array))
}

pub(super) unsafe fn bytearray_irepeat(array: Array, count: Py_ssize_t) -> PyResult {
    let old_size = Py_SIZE(array);
    let Some(size) = old_size.checked_mul(count.max(0)) else { return no_memory() };
    resize(array, size as usize)?;
    if size > old_size {
        let (original, copies) = contents_mut(array).split_at_mut(old_size as usize);
        crate::algo::text::repeat_into(copies, original);
    }
    Ok(Owned::new_ref(array))
}

/// A NULL `value` deletes.
#[inline]
unsafe fn assign_item(array: Array, index: Py_ssize_t, value: *mut PyObject) -> PyResult<()> {
    bytes_item(array.cast(), index)?;
    if value.is_null() {
        return bytearray_setslice_linear(array, index as usize..index as usize + 1, &[]);
    }
    let byte = byte_value(value, "byte")?;
    // `__index__` may have shortened the array.
    bytes_item(array.cast(), index)?;
    contents_mut(array)[index as usize] = byte;
    Ok(())
}

pub(super) unsafe fn bytearray_setitem(array: Array, index: Py_ssize_t, value: *mut PyObject) -> PyResult<()> {
    assign_item(array, if index < 0 { index + Py_SIZE(array) } else { index }, value)
}

pub(super) unsafe fn bytearray_ass_subscript(array: Array, key: *mut PyObject, value: *mut PyObject) -> PyResult<()> {
    let slice = match ByteKey::parse(array.cast(), key)? {
        ByteKey::Index(index) => return assign_item(array, index, value),
        ByteKey::Slice(slice) => slice,
    };
    if value.is_null() {
        return assign_slice(array, slice, &[]);
    }
    if PyBytes_CheckExact(value) || value != array.cast() && PyByteArray_Check(value) {
        return assign_slice(array, slice, ByteString::contents(value));
    }
    if PyNumber_Check(value) != 0 || PyUnicode_Check(value) {
        return raise!(PyExc_TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
    }
    assign_slice(array, slice, bytearray_slice(*PyByteArray_FromObject(value).owned()?))
}

unsafe fn assign_slice(array: Array, slice: SliceBounds, new: &[u8]) -> PyResult<()> {
    let slice = slice.within(Py_SIZE(array));
    if slice.step == 1 {
        return bytearray_setslice_linear(array, slice.start as usize..(slice.start + slice.length) as usize, new);
    }
    if new.is_empty() {
        return delete_extended_slice(array, slice);
    }
    if new.len() != slice.length as usize {
        return raise!(
            PyExc_ValueError,
            "attempt to assign bytes of size {} to extended slice of size {}",
            new.len(),
            slice.length
        );
    }
    let contents = contents_mut(array);
    (0..).zip(new).for_each(|(index, &byte)| contents[slice.at(index) as usize] = byte);
    Ok(())
}

unsafe fn delete_extended_slice(array: Array, slice: SliceBounds) -> PyResult<()> {
    can_resize(array)?;
    if slice.length == 0 {
        return Ok(());
    }
    let (first, step) = (slice.start.min(slice.at(slice.length - 1)) as usize, slice.step.unsigned_abs());
    let (contents, count) = (contents_mut(array), slice.length as usize);
    for deleted in 0..count {
        let gap = first + deleted * step;
        let next_gap = if deleted + 1 < count { gap + step } else { contents.len() };
        contents.copy_within(gap + 1..next_gap, gap - deleted);
    }
    resize(array, contents.len() - count)
}

#[inline]
pub(super) unsafe fn bytearray_append(array: Array, item: *mut PyObject) -> PyResult<()> {
    append_bytes(array, &[byte_value(item, "byte")?])
}

pub(super) unsafe fn bytearray_insert(array: Array, index: Py_ssize_t, item: *mut PyObject) -> PyResult<()> {
    let byte = byte_value(item, "byte")?;
    let index = if index < 0 { (index + Py_SIZE(array)).max(0) } else { index.min(Py_SIZE(array)) } as usize;
    bytearray_setslice_linear(array, index..index, &[byte])
}

pub(super) unsafe fn bytearray_extend(array: Array, source: *mut PyObject) -> PyResult<()> {
    if PyBytes_CheckExact(source) {
        return append_bytes(array, bytes_slice(source));
    }
    if source == array.cast() {
        return bytearray_irepeat(array, 2).map(drop);
    }
    if !PyObject_CheckBuffer(source) {
        return append_bytes(array, bytes_slice(*collect_bytes(source, iterate(source)?, "byte")?));
    }
    match Buffer::get(source) {
        Ok(buffer) => append_bytes(array, &buffer),
        Err(Raised) => raise!(PyExc_TypeError, "can't set bytearray slice from {:.100}", type_name(source)),
    }
}

/// Unlike `del`, this never moves `ob_start`, which `__alloc__` would show.
unsafe fn close_gap(array: Array, index: usize) -> PyResult<()> {
    can_resize(array)?;
    contents_mut(array).copy_within(index + 1.., index);
    resize(array, Py_SIZE(array) as usize - 1)
}

pub(super) unsafe fn bytearray_pop(array: Array, index: Py_ssize_t) -> PyResult<u8> {
    if Py_SIZE(array) == 0 {
        return raise!(PyExc_IndexError, "pop from empty bytearray");
    }
    let index = if index < 0 { index + Py_SIZE(array) } else { index } as usize;
    let Some(&byte) = contents_mut(array).get(index) else { return raise!(PyExc_IndexError, "pop index out of range") };
    close_gap(array, index).map(|()| byte)
}

pub(super) unsafe fn bytearray_remove(array: Array, item: *mut PyObject) -> PyResult<()> {
    match memchr::memchr(byte_value(item, "byte")?, contents_mut(array)) {
        Some(index) => close_gap(array, index),
        None => raise!(PyExc_ValueError, "value not found in bytearray"),
    }
}

pub(super) unsafe fn bytearray_clear(array: Array) -> PyResult<()> {
    resize(array, 0)
}

pub(super) unsafe fn bytearray_reverse(array: Array) {
    contents_mut(array).reverse();
}
