//! Building a `str` piece by piece.

use crate::python::*;

/// A `_PyUnicodeWriter` that cleans up after itself.
pub struct TextWriter(pub _PyUnicodeWriter);

impl TextWriter {
    #[inline]
    pub unsafe fn new() -> Self {
        let mut writer = _PyUnicodeWriter::ZEROED;
        _PyUnicodeWriter_Init(&mut writer);
        writer.overallocate = 1;
        TextWriter(writer)
    }

    #[inline]
    pub unsafe fn push_ascii(&mut self, ascii: &str) -> PyResult<()> {
        _PyUnicodeWriter_WriteASCIIString(&mut self.0, ascii.as_ptr().cast(), ascii.len() as Py_ssize_t).status()
    }

    #[inline]
    pub unsafe fn push_char(&mut self, ch: Py_UCS4) -> PyResult<()> {
        _PyUnicodeWriter_WriteChar(&mut self.0, ch).status()
    }

    #[inline]
    pub unsafe fn push_str(&mut self, string: *mut PyObject) -> PyResult<()> {
        _PyUnicodeWriter_WriteStr(&mut self.0, string).status()
    }

    #[inline]
    pub unsafe fn finish(self) -> PyResult {
        _PyUnicodeWriter_Finish(&mut std::mem::ManuallyDrop::new(self).0).owned()
    }
}

impl Drop for TextWriter {
    #[inline]
    fn drop(&mut self) {
        unsafe { _PyUnicodeWriter_Dealloc(&mut self.0) }
    }
}
