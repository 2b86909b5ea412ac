//! Signatures of functions that have not landed yet. This file goes when they have.
use crate::python::*;
pub unsafe fn compile_source(_: &[u8], _: *mut PyObject, _: c_int, _: *mut PyCompilerFlags, _: c_int) -> PyResult {
    bad_internal_call()
}
pub unsafe fn compile_interactive(
    _: &mut dyn FnMut(bool) -> PyResult<Option<Vec<u8>>>,
    _: *mut PyObject,
    _: *mut PyCompilerFlags,
) -> PyResult<Option<Owned>> {
    bad_internal_call()
}
