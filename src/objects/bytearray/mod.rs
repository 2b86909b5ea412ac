//! `bytearray`: its storage and C API (Objects/bytearrayobject.c).
//!
//! ```text
//! ob_bytes --> | deleted from the front | contents, ob_size of them | NUL | spare |     ob_alloc in all
//!                             ob_start --^
//! ```

mod mutation;
mod protocols;

pub use protocols::*;

use std::ops::Range;

use crate::algo::text::copy_slice;
use crate::python::*;

#[unsafe(no_mangle)]
pub static mut _PyByteArray_empty_string: [c_char; 1] = [0];

/// Good only until Python code next runs or the array is resized.
#[inline(always)]
unsafe fn contents_mut<'a>(array: *mut PyByteArrayObject) -> &'a mut [u8] {
    std::slice::from_raw_parts_mut(PyByteArray_AS_STRING(array.cast()).cast(), Py_SIZE(array) as usize)
}

#[inline(always)]
unsafe fn set_length(array: *mut PyByteArrayObject, size: usize) {
    Py_SET_SIZE(array, size as Py_ssize_t);
    *(*array).ob_start.add(size) = 0;
}

#[inline(always)]
unsafe fn can_resize(array: *mut PyByteArrayObject) -> PyResult<()> {
    if (*array).ob_exports > 0 {
        return raise!(PyExc_BufferError, "Existing exports of data: object cannot be re-sized");
    }
    Ok(())
}

#[inline(always)]
unsafe fn resize(array: *mut PyByteArrayObject, size: usize) -> PyResult<()> {
    if size == Py_SIZE(array) as usize {
        return Ok(());
    }
    can_resize(array)?;
    let allocated = (*array).ob_alloc as usize;
    let fits = size + ((*array).ob_start.addr() - (*array).ob_bytes.addr()) < allocated;
    if !fits || size < allocated / 2 {
        // Steady growth leaves room for more; a jump or a shrink takes what it needs.
        let spare =
            if !fits && size <= allocated + allocated / 8 { size / 8 + if size < 9 { 3 } else { 6 } } else { 1 };
        if !reallocate(array, size, size.saturating_add(spare)) && !fits {
            return no_memory();
        }
    }
    set_length(array, size);
    Ok(())
}

#[inline(never)]
unsafe fn reallocate(array: *mut PyByteArrayObject, size: usize, allocated: usize) -> bool {
    let (old, start) = ((*array).ob_bytes, (*array).ob_start);
    let block = if old == start { PyObject_Realloc(old.cast(), allocated) } else { PyObject_Malloc(allocated) };
    if block.is_null() {
        return false;
    }
    if old != start {
        copy_bytes(start, block, size.min(Py_SIZE(array) as usize));
        PyObject_Free(old.cast());
    }
    ((*array).ob_bytes, (*array).ob_start, (*array).ob_alloc) = (block.cast(), block.cast(), allocated as Py_ssize_t);
    true
}

/// Puts `new`, which lies outside the array unless that is exported, in place of a range.
unsafe fn bytearray_setslice_linear(array: *mut PyByteArrayObject, range: Range<usize>, new: &[u8]) -> PyResult<()> {
    let old_size = Py_SIZE(array) as usize;
    let (size, tail) = (old_size - range.len() + new.len(), range.start + new.len());
    if size < old_size {
        can_resize(array)?;
        if range.start == 0 {
            (*array).ob_start = (*array).ob_start.add(old_size - size);
        } else {
            contents_mut(array).copy_within(range.end.., tail);
        }
    }
    resize(array, size)?;
    if size > old_size && range.end < old_size {
        contents_mut(array).copy_within(range.end..old_size, tail);
    }
    PyByteArray_AS_STRING(array.cast()).add(range.start).copy_from(new.as_ptr().cast(), new.len());
    Ok(())
}

#[inline(always)]
unsafe fn append_bytes(array: *mut PyByteArrayObject, new: &[u8]) -> PyResult<()> {
    let size = Py_SIZE(array) as usize;
    resize(array, size + new.len())?;
    copy_slice(&mut contents_mut(array)[size..], new);
    Ok(())
}

/// With a NULL `start`, the caller fills in the contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_FromStringAndSize(start: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    if size < 0 {
        return raise!(PyExc_SystemError, "Negative size passed to PyByteArray_FromStringAndSize");
    }
    let array = PyObject_Malloc(size_of::<PyByteArrayObject>()).cast::<PyByteArrayObject>();
    if array.is_null() {
        return no_memory();
    }
    let ob_base = PyVarObject_HEAD_INIT(&raw mut PyByteArray_Type, 0);
    array.write(PyByteArrayObject { ob_base, ..PyByteArrayObject::ZEROED });
    if size > 0 {
        let block = PyObject_Malloc(size as usize + 1).cast::<c_char>();
        if block.is_null() {
            Py_DECREF(array);
            return no_memory();
        }
        ((*array).ob_bytes, (*array).ob_start, (*array).ob_alloc) = (block, block, size + 1);
        set_length(array, size as usize);
        copy_slice(std::slice::from_raw_parts_mut(block, size as usize), c_slice(start, size));
    }
    array.cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_FromObject(source: *mut PyObject) -> *mut PyObject {
    call((&raw mut PyByteArray_Type).cast(), &[source]).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_Size(array: *mut PyObject) -> Py_ssize_t {
    Py_SIZE(array)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_AsString(array: *mut PyObject) -> *mut c_char {
    PyByteArray_AS_STRING(array)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_Resize(array: *mut PyObject, size: Py_ssize_t) -> c_int {
    if size < 0 { no_memory() } else { resize(array.cast(), size as usize).into_c() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_Concat(left: *mut PyObject, right: *mut PyObject) -> *mut PyObject {
    ByteString::with_operands(left, right, |first, second| ByteString::Array.joined(first, second)).into_c()
}

/// The type has no state to set up; this reports success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_Init() -> c_int {
    1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyByteArray_Fini() {}
