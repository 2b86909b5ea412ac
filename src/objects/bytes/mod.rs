//! `bytes`: its storage and C API (Objects/bytesobject.c). The methods here also serve `bytearray`.

mod ctype;
mod escape;
mod format;
mod hex;
mod methods;
mod protocols;
mod search;
mod split;
mod transform;
mod writer;

pub use ctype::*;
pub use escape::*;
pub use format::*;
pub use hex::*;
pub use methods::*;
pub use protocols::*;
pub use split::*;
pub use writer::*;

use crate::algo::text::copy_slice;
use crate::python::*;

/// The header and the closing NUL.
const PyBytesObject_SIZE: Py_ssize_t = field_offset!(PyBytesObject, ob_sval) + 1;

static mut EMPTY_BYTES: *mut PyObject = null_mut();
static mut SINGLE_BYTES: [*mut PyObject; 256] = [null_mut(); 256];

#[inline(always)]
unsafe fn allocate(size: usize, allocator: impl FnOnce(usize) -> *mut c_void) -> PyResult {
    if size > (PY_SSIZE_T_MAX - PyBytesObject_SIZE) as usize {
        return raise!(PyExc_OverflowError, "byte string is too large");
    }
    let bytes = allocator(size + PyBytesObject_SIZE as usize).cast::<PyBytesObject>();
    if bytes.is_null() {
        return no_memory();
    }
    (*bytes).ob_base = PyVarObject_HEAD_INIT(&raw mut PyBytes_Type, size as Py_ssize_t);
    (*bytes).ob_shash = -1;
    *PyBytes_AS_STRING(bytes.cast()).add(size) = 0;
    Ok(Owned::steal(bytes))
}

/// The one object in `place`, made on first use.
#[inline(always)]
unsafe fn shared(place: *mut *mut PyObject, contents: &[u8]) -> PyResult {
    #[cold]
    unsafe fn make(contents: &[u8]) -> PyResult {
        allocate(contents.len(), |size| PyObject_Malloc(size))
            .inspect(|bytes| unshared_contents(**bytes).copy_from_slice(contents))
    }
    if (*place).is_null() {
        *place = make(contents)?.into_raw();
    }
    Ok(Owned::new_ref(*place))
}

/// The contents of a `bytes` that nobody else has seen yet.
#[inline(always)]
unsafe fn unshared_contents<'a>(bytes: *mut PyObject) -> &'a mut [u8] {
    std::slice::from_raw_parts_mut(PyBytes_AS_STRING(bytes).cast(), Py_SIZE(bytes) as usize)
}

/// A `bytes` whose contents `fill` writes.
#[inline(always)]
pub unsafe fn bytes_filled_by(size: usize, fill: impl FnOnce(&mut [u8])) -> PyResult {
    if size == 0 {
        return shared(&raw mut EMPTY_BYTES, &[]);
    }
    let bytes = allocate(size, |size| ready_object_block(size).check().unwrap_or_else(|_| PyObject_Malloc(size)))?;
    fill(std::slice::from_raw_parts_mut(PyBytes_AS_STRING(*bytes).cast(), size));
    Ok(bytes)
}

unsafe fn zeroed_bytes(size: usize) -> PyResult {
    if size == 0 { new_bytes(&[]) } else { allocate(size, |size| PyObject_Calloc(1, size)) }
}

/// With a NULL `start`, the caller fills in the contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_FromStringAndSize(start: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    if size < 0 {
        return raise!(PyExc_SystemError, "Negative size passed to PyBytes_FromStringAndSize");
    }
    if start.is_null() { bytes_filled_by(size as usize, |_| ()) } else { copied_bytes(c_slice(start.cast(), size)) }
        .into_c()
}

/// Part of some bytes as a new object, if that is short enough for a copy of one fixed size, which has no branch.
#[inline(always)]
unsafe fn short_part(whole: &[u8], part: &std::ops::Range<usize>) -> Option<Owned> {
    let (length, window) = (part.end - part.start, *whole.get(part.start..)?.first_chunk::<16>()?);
    let size = field_offset!(PyBytesObject, ob_sval) as usize + window.len();
    let block = (2..window.len()).contains(&length).then(|| ready_object_block(size))?.check().ok()?;
    PyBytes_AS_STRING(block.cast()).cast::<[u8; 16]>().write(window);
    allocate(length, |_| block).ok()
}

/// [`new_bytes`], in line.
#[inline(always)]
unsafe fn copied_bytes(contents: &[u8]) -> PyResult {
    match *contents {
        [byte] => shared(&raw mut SINGLE_BYTES[usize::from(byte)], contents),
        _ => bytes_filled_by(
            contents.len(),
            #[inline(always)]
            |out| copy_slice(out, contents),
        ),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_FromString(string: *const c_char) -> *mut PyObject {
    new_bytes(CStr::from_ptr(string).to_bytes()).into_c()
}

unsafe fn checked_contents<'a>(bytes: *mut PyObject) -> PyResult<&'a [u8]> {
    if !PyBytes_Check(bytes) {
        return raise!(PyExc_TypeError, "expected bytes, {:.200} found", type_name(bytes));
    }
    Ok(bytes_slice(bytes))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_Size(bytes: *mut PyObject) -> Py_ssize_t {
    checked_contents(bytes).map(|_| Py_SIZE(bytes)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_AsString(bytes: *mut PyObject) -> *mut c_char {
    checked_contents(bytes).map(|_| PyBytes_AS_STRING(bytes)).into_c()
}

/// With a NULL `size`, the contents must hold no NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_AsStringAndSize(
    bytes: *mut PyObject,
    start: *mut *mut c_char,
    size: *mut Py_ssize_t,
) -> c_int {
    c_result(|| {
        if start.is_null() {
            return bad_internal_call();
        }
        let contents = checked_contents(bytes)?;
        *start = PyBytes_AS_STRING(bytes);
        if !size.is_null() {
            *size = Py_SIZE(bytes);
        } else if contents.contains(&0) {
            return raise!(PyExc_ValueError, "embedded null byte");
        }
        Ok(())
    })
}

/// Resizes a `bytes` that nobody else has seen. On failure it is released and `*place` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytes_Resize(place: *mut *mut PyObject, size: Py_ssize_t) -> c_int {
    let bytes = Owned::steal(place.replace(null_mut()));
    resized(bytes, size).map(|bytes| *place = bytes.into_raw()).into_c()
}

unsafe fn resized(bytes: Owned, size: Py_ssize_t) -> PyResult {
    if !PyBytes_Check(*bytes) || size < 0 {
        return bad_internal_call();
    }
    if size == Py_SIZE(*bytes) {
        return Ok(bytes);
    }
    if size == 0 || Py_SIZE(*bytes) == 0 {
        return bytes_filled_by(size as usize, |_| ());
    }
    if Py_REFCNT(*bytes) != 1 {
        return bad_internal_call();
    }
    let moved = allocate(size as usize, |size| PyObject_Realloc(bytes.cast(), size))?;
    std::mem::forget(bytes);
    Ok(moved)
}

/// Replaces `*place` with itself and `tail` joined, or with NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_Concat(place: *mut *mut PyObject, tail: *mut PyObject) {
    if !(*place).is_null() {
        Py_SETREF(place, if tail.is_null() { null_mut() } else { bytes_concat(*place, tail).into_c() });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_ConcatAndDel(place: *mut *mut PyObject, tail: *mut PyObject) {
    PyBytes_Concat(place, tail);
    Py_XDECREF(tail);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_FromObject(source: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        if source.is_null() {
            return bad_internal_call();
        }
        if PyBytes_CheckExact(source) {
            return Ok(Owned::new_ref(source));
        }
        if PyObject_CheckBuffer(source) {
            return with_full_buffer(source, |view| ByteString::Bytes.gathered(view));
        }
        if !PyUnicode_Check(source) {
            match iterate(source) {
                Ok(items) => return collect_bytes(source, items, "bytes"),
                Err(Raised) => swallow(PyExc_TypeError)?,
            }
        }
        raise!(PyExc_TypeError, "cannot convert '{:.200}' object to bytes", type_name(source))
    })
}

/// The integers that iterating over `source` gives. `noun` starts the complaint about one that is out of range.
pub unsafe fn collect_bytes(source: *mut PyObject, items: PyIterator, noun: &str) -> PyResult {
    let mut writer = BytesWriter::with_capacity(PyObject_LengthHint(source, 64).check()? as usize)?;
    for_each_byte(source, items, noun, |byte| writer.push(byte))?;
    writer.finish()
}

/// An exact list is read in place, though `__index__` may change it meanwhile.
#[inline(always)]
pub unsafe fn for_each_byte(
    source: *mut PyObject,
    mut items: PyIterator,
    noun: &str,
    mut take: impl FnMut(u8) -> PyResult<()>,
) -> PyResult<()> {
    if !PyList_CheckExact(source) {
        return items.try_for_each(|item| take(byte_value(*item?, noun)?));
    }
    for &item in (0..).map_while(|index| list_items(source).get(index)) {
        take(if PyLong_CheckExact(item) { byte_value(item, noun) } else { byte_value(*Owned::new_ref(item), noun) }?)?;
    }
    Ok(())
}

#[inline(always)]
pub unsafe fn byte_value(number: *mut PyObject, noun: &str) -> PyResult<u8> {
    let value = index_value(number, null_mut())?;
    u8::try_from(value).or_else(|_| raise!(PyExc_ValueError, "{noun} must be in range(0, 256)"))
}

/// `PyNumber_AsSsize_t`, with no call for a small int.
#[inline(always)]
pub(crate) unsafe fn index_value(number: *mut PyObject, overflow: *mut PyObject) -> PyResult<Py_ssize_t> {
    match PyLong_CheckExact(number).then(|| medium_value(number)) {
        Some(Some(value)) => Ok(value as Py_ssize_t),
        _ => PyNumber_AsSsize_t(number, overflow).or_raised(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_Fini() {
    SINGLE_BYTES.iter_mut().for_each(|single| Py_CLEAR(single));
    Py_CLEAR(&raw mut EMPTY_BYTES);
}
