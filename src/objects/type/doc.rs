//! A built-in's C docstring, which may open with its signature (Objects/typeobject.c).
//!
//! ```text
//! pop($self, index=-1, /)     <- __text_signature__, from the bracket on
//! --
//!
//! Remove and return an item.  <- __doc__
//! ```

use crate::python::*;

const SIGNATURE_END: &[u8] = b")\n--\n\n";

/// The signature, if there is one, and the rest. `name` may be dotted.
pub(super) unsafe fn split_internal_doc<'a>(name: *const c_char, doc: *const c_char) -> (Option<&'a [u8]>, &'a [u8]) {
    let doc = if doc.is_null() { &[] } else { CStr::from_ptr(doc).to_bytes() };
    let name = CStr::from_ptr(name).to_bytes().rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let split = doc.strip_prefix(name).filter(|rest| rest.starts_with(b"(")).and_then(|rest| {
        let end = memchr::memmem::find(rest, SIGNATURE_END)?;
        let is_one_paragraph = memchr::memmem::find(&rest[..end], b"\n\n").is_none();
        is_one_paragraph.then(|| (Some(&rest[..=end]), &rest[end + SIGNATURE_END.len()..]))
    });
    split.unwrap_or((None, doc))
}

pub(super) unsafe fn decode_doc(text: &[u8]) -> PyResult {
    PyUnicode_FromStringAndSize(text.as_ptr().cast(), text.len() as Py_ssize_t).owned()
}

/// A copy for a heap type's `tp_doc`, which the type frees.
pub(super) unsafe fn copy_doc(text: &[u8]) -> PyResult<*const c_char> {
    let copy = PyObject_Malloc(text.len() + 1).cast::<u8>();
    if copy.is_null() {
        return no_memory();
    }
    copy.copy_from_nonoverlapping(text.as_ptr(), text.len());
    *copy.add(text.len()) = 0;
    Ok(copy.cast())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_GetDocFromInternalDoc(name: *const c_char, doc: *const c_char) -> *mut PyObject {
    match split_internal_doc(name, doc) {
        (_, []) => Py_NewRef(Py_None()),
        (_, text) => decode_doc(text).into_c(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyType_GetTextSignatureFromInternalDoc(
    name: *const c_char,
    doc: *const c_char,
) -> *mut PyObject {
    split_internal_doc(name, doc).0.map_or_else(|| Py_NewRef(Py_None()), |signature| decode_doc(signature).into_c())
}
