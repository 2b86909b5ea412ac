//! `str`: allocating, resizing and freeing its memory (Objects/unicodeobject.c).

use super::{header, length_of, long_header, raw_bytes};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

/// The state bits of a ready string whose widest character is `max_char`.
#[inline(always)]
pub(super) const fn ready_state(max_char: Py_UCS4) -> c_uint {
    STATE_READY | kind_for(max_char) << STATE_KIND_SHIFT | if max_char < 0x80 { STATE_ASCII } else { 0 }
}

#[inline(always)]
pub(super) const fn kind_for(max_char: Py_UCS4) -> c_uint {
    match max_char {
        0..=0xff => PyUnicode_1BYTE_KIND,
        0x100..=0xffff => PyUnicode_2BYTE_KIND,
        _ => PyUnicode_4BYTE_KIND,
    }
}

#[inline(always)]
const fn new_header(length: usize, state: c_uint) -> PyASCIIObject {
    let ob_base = PyObject_HEAD_INIT(&raw mut PyUnicode_Type);
    PyASCIIObject { ob_base, length: length as Py_ssize_t, hash: -1, state, wstr: null_mut() }
}

#[inline(always)]
const fn header_size(is_ascii: bool) -> usize {
    if is_ascii { size_of::<PyASCIIObject>() } else { size_of::<PyCompactUnicodeObject>() }
}

/// Room for either compact form with up to one character.
#[repr(C)]
struct StaticString(PyCompactUnicodeObject, [u8; 8]);

impl StaticString {
    const fn new(length: usize, ch: u8) -> Self {
        let _base = new_header(length, ready_state(ch as Py_UCS4) | STATE_COMPACT);
        // The characters of an ASCII string start where the longer header has `utf8_length`.
        let utf8_length = if ch.is_ascii() { ch as Py_ssize_t } else { 0 };
        let head = PyCompactUnicodeObject { _base, utf8_length, ..PyCompactUnicodeObject::ZEROED };
        StaticString(head, (ch as u64).to_le_bytes())
    }
}

static mut unicode_empty: StaticString = StaticString::new(0, 0);

static mut unicode_latin1: [StaticString; 256] = {
    let mut strings = [const { StaticString::new(1, 0) }; 256];
    let mut ch = 0;
    while ch < strings.len() {
        strings[ch] = StaticString::new(1, ch as u8);
        ch += 1;
    }
    strings
};

/// The one empty string, borrowed.
#[inline(always)]
pub fn empty_str() -> *mut PyObject {
    (&raw mut unicode_empty).cast()
}

/// A new reference to the shared string of this one character.
#[inline(always)]
pub unsafe fn latin1_char(ch: u8) -> *mut PyObject {
    Py_NewRef(&raw mut unicode_latin1[usize::from(ch)]).cast()
}

/// The string behind an `id!`. It is never freed, so it can live outside Python's allocators, where no caller has
/// to handle a refusal.
#[cold]
pub unsafe fn intern_for_good(name: &str) -> *mut PyObject {
    assert!(name.is_ascii());
    let mut block = vec![0_u64; (header_size(true) + name.len() + 1).div_ceil(size_of::<u64>())];
    let own = block.as_mut_ptr().cast::<PyObject>();
    header(own).write(new_header(name.len(), ready_state(0) | STATE_COMPACT));
    PyUnicode_DATA(own).cast::<u8>().copy_from(name.as_ptr(), name.len());
    let mut string = match *name.as_bytes() {
        [] => Py_NewRef(empty_str()),
        [ch] => latin1_char(ch),
        _ => Py_NewRef(own),
    };
    PyUnicode_InternInPlace(&mut string);
    if string == own {
        (*own).ob_refcnt -= 1;
        block.leak();
    }
    string
}

/// The bytes that a header, `length` characters and a NUL take.
#[inline(always)]
unsafe fn block_size(header_size: usize, length: usize, kind: c_uint) -> PyResult<usize> {
    if length >= (PY_SSIZE_T_MAX as usize - header_size) >> (kind / 2) {
        return no_memory();
    }
    Ok(header_size + (length + 1) * kind as usize)
}

#[inline(always)]
unsafe fn reallocate(block: *mut c_void, size: usize) -> PyResult<*mut c_void> {
    let block = if block.is_null() { PyObject_Malloc(size) } else { PyObject_Realloc(block, size) };
    if block.is_null() { no_memory() } else { Ok(block) }
}

/// A separate block for `length` characters, with their NUL written. `block` is the one to resize, or NULL.
pub(super) unsafe fn character_block(block: *mut c_void, length: usize, kind: c_uint) -> PyResult<*mut c_void> {
    let block = reallocate(block, block_size(0, length, kind)?)?;
    PyUnicode_WRITE(kind, block, length as Py_ssize_t, 0);
    Ok(block)
}

/// A compact string whose characters are not initialised.
#[inline(always)]
pub(super) unsafe fn allocate_str(length: usize, max_char: Py_UCS4) -> PyResult {
    match (length, max_char) {
        (0, _) => Ok(Owned::new_ref(empty_str())),
        (_, ..0x80) => allocate_compact(length, 0x7f),
        _ => allocate_beyond_ascii(length, max_char),
    }
}

#[inline(never)]
unsafe fn allocate_beyond_ascii(length: usize, max_char: Py_UCS4) -> PyResult {
    match max_char {
        ..0x100 => allocate_compact(length, 0xff),
        0x100..0x1_0000 => allocate_compact(length, 0xffff),
        _ => allocate_compact(length, MAX_CODE_POINT),
    }
}

#[inline(always)]
unsafe fn allocate_compact(length: usize, max_char: Py_UCS4) -> PyResult {
    let size = block_size(header_size(max_char < 0x80), length, kind_for(max_char))?;
    let ready = ready_object_block(size);
    let string = if likely(!ready.is_null()) { ready } else { reallocate(null_mut(), size)? }.cast::<PyObject>();
    header(string).write(new_header(length, ready_state(max_char) | STATE_COMPACT));
    finish_characters(string);
    Ok(Owned::steal(string))
}

/// Part of some ASCII as a new string, if that is short enough for a copy of one fixed size, which has no branch.
#[inline(always)]
pub(super) unsafe fn short_ascii_part(ascii: &[u8], part: &std::ops::Range<usize>) -> Option<Owned> {
    let (length, window) = (part.end - part.start, *ascii.get(part.start..)?.first_chunk::<16>()?);
    let block = (2..window.len()).contains(&length).then(|| ready_object_block(header_size(true) + window.len()))?;
    let (string, characters) =
        (block.cast::<PyObject>().check().ok()?, block.wrapping_add(header_size(true)).cast::<u8>());
    header(string).write(new_header(length, ready_state(0) | STATE_COMPACT));
    characters.cast::<[u8; 16]>().write(window);
    *characters.add(length) = 0;
    Some(Owned::steal(string))
}

/// The characters of a string from [`allocate_str`], found without reading back its header. `T` is its width.
#[inline(always)]
pub(super) unsafe fn fresh_characters<'a, T>(string: &Owned, length: usize, max_char: Py_UCS4) -> &'a mut [T] {
    std::slice::from_raw_parts_mut(string.byte_add(header_size(max_char < 0x80)).cast(), length)
}

/// Writes the NUL, and points the UTF-8 and `wchar_t` forms at the characters where they are the same bytes.
#[inline(always)]
pub(super) unsafe fn finish_characters(string: *mut PyObject) {
    let (kind, data, length) = (PyUnicode_KIND(string), PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string));
    if !PyUnicode_IS_COMPACT_ASCII(string) {
        let (fields, shared, absent) = (long_header(string), (data, length), (null_mut(), 0));
        let utf8 = if PyUnicode_IS_ASCII(string) { shared } else { absent };
        let wide = if kind == PyUnicode_4BYTE_KIND { shared } else { absent };
        ((*fields).utf8, (*fields).utf8_length) = (utf8.0.cast(), utf8.1);
        ((*fields)._base.wstr, (*fields).wstr_length) = (wide.0.cast(), wide.1);
    }
    PyUnicode_WRITE(kind, data, length, 0);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_New(size: Py_ssize_t, max_char: Py_UCS4) -> *mut PyObject {
    if likely(size > 0 && max_char < 0x80) {
        return allocate_compact(size as usize, 0x7f).into_c();
    }
    if size != 0 && max_char > MAX_CODE_POINT {
        return raise!(PyExc_SystemError, "invalid maximum character passed to PyUnicode_New");
    }
    if size < 0 {
        return raise!(PyExc_SystemError, "Negative size passed to PyUnicode_New");
    }
    allocate_str(size as usize, max_char).into_c()
}

/// An instance of a subclass with the characters of `source`, which are kept apart from its `__dict__` and slots.
pub(super) unsafe fn unicode_subtype_new(ty: *mut PyTypeObject, source: *mut PyObject) -> PyResult {
    PyUnicode_READY(source).check()?;
    let instance = new_instance(ty)?;
    let data = character_block(null_mut(), length_of(source), PyUnicode_KIND(source))?;
    data.cast::<u8>().copy_from_nonoverlapping(raw_bytes(source).as_ptr(), raw_bytes(source).len());
    let fields = header(*instance);
    ((*fields).length, (*fields).hash) = ((*header(source)).length, (*header(source)).hash);
    (*fields).state = ready_state(PyUnicode_MAX_CHAR_VALUE(source));
    (*instance.cast::<PyUnicodeObject>()).data = data;
    finish_characters(*instance);
    Ok(instance)
}

/// The cached UTF-8 form if it has a block of its own.
#[inline(always)]
unsafe fn separate_utf8(string: *mut PyObject) -> Option<*mut c_char> {
    (!PyUnicode_IS_ASCII(string)).then(|| (*long_header(string)).utf8).filter(|utf8| !utf8.is_null())
}

/// The `wchar_t` form if it has a block of its own.
#[inline(always)]
unsafe fn separate_wstr(string: *mut PyObject) -> Option<*mut Py_UNICODE> {
    Some((*header(string)).wstr).filter(|wstr| !wstr.is_null() && PyUnicode_KIND(string) != PyUnicode_4BYTE_KIND)
}

#[inline(always)]
unsafe fn drop_other_forms(string: *mut PyObject) {
    if let Some(wstr) = separate_wstr(string) {
        PyObject_Free(wstr.cast());
        (*header(string)).wstr = null_mut();
    }
    if let Some(utf8) = separate_utf8(string) {
        PyObject_Free(utf8.cast());
        (*long_header(string)).utf8 = null_mut();
    }
}

pub(super) unsafe extern "C" fn unicode_dealloc(string: *mut PyObject) {
    const FORM: c_uint = STATE_INTERNED | STATE_COMPACT | STATE_ASCII;
    if (*header(string)).state & FORM == STATE_COMPACT | STATE_ASCII && (*header(string)).wstr.is_null() {
        return PyObject_Free(string.cast());
    }
    dealloc_with_attachments(string);
}

#[inline(never)]
unsafe fn dealloc_with_attachments(string: *mut PyObject) {
    if PyUnicode_CHECK_INTERNED(string) != SSTATE_NOT_INTERNED {
        super::intern::forget_interned(string);
    }
    drop_other_forms(string);
    if !PyUnicode_IS_COMPACT(string) {
        PyObject_Free(PyUnicode_DATA(string));
    }
    free_instance(string);
}

pub(super) unsafe fn unicode_sizeof(string: *mut PyObject) -> usize {
    let head = match PyUnicode_IS_COMPACT(string) {
        true => header_size(PyUnicode_IS_ASCII(string)),
        false => size_of::<PyUnicodeObject>(),
    };
    let wide = separate_wstr(string).map_or(0, |_| (super::wide::wstr_length(string) + 1) * size_of::<Py_UNICODE>());
    let utf8 = separate_utf8(string).map_or(0, |_| (*long_header(string)).utf8_length as usize + 1);
    head + (length_of(string) + 1) * PyUnicode_KIND(string) as usize + wide + utf8
}

/// Whether nobody could notice a change to the string.
#[inline]
pub(super) unsafe fn unicode_modifiable(string: *mut PyObject) -> bool {
    Py_REFCNT(string) == 1
        && (*header(string)).hash == -1
        && PyUnicode_CHECK_INTERNED(string) == SSTATE_NOT_INTERNED
        && PyUnicode_CheckExact(string)
}

/// Resizes a modifiable compact string, which may move. It is left as it was on failure.
#[inline]
pub(super) unsafe fn resize_compact(string: *mut PyObject, length: usize) -> PyResult<*mut PyObject> {
    let size = block_size(header_size(PyUnicode_IS_ASCII(string)), length, PyUnicode_KIND(string))?;
    drop_other_forms(string);
    let moved = reallocate(string.cast(), size)?.cast::<PyObject>();
    (*header(moved)).length = length as Py_ssize_t;
    finish_characters(moved);
    Ok(moved)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Resize(place: *mut *mut PyObject, length: Py_ssize_t) -> c_int {
    if place.is_null() || (*place).is_null() || !PyUnicode_Check(*place) || length < 0 {
        return bad_internal_call();
    }
    let (string, length) = (*place, length as usize);
    c_result(|| {
        if !PyUnicode_IS_READY(string) {
            Py_SETREF(place, super::wide::resized_wide_copy(string, length)?.into_raw());
        } else if length > 0 && unicode_modifiable(string) && PyUnicode_IS_COMPACT(string) {
            *place = resize_compact(string, length)?;
        } else if length != length_of(string) {
            let copy = allocate_str(length, PyUnicode_MAX_CHAR_VALUE(string))?;
            super::characters::copy_characters(*copy, 0, string, 0..length.min(length_of(string)));
            Py_SETREF(place, copy.into_raw());
        }
        Ok(())
    })
}

/// Strings have no free list.
#[unsafe(no_mangle)]
pub extern "C" fn PyUnicode_ClearFreeList() -> c_int {
    0
}
