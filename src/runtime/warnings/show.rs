//! Shows a warning, through the `warnings` module or else on `sys.stderr` (Python/_warnings.c).

use super::Warning;
use super::filters::get_warnings_attr;
use crate::python::*;

pub(super) unsafe fn call_show_warning(warning: Warning, text: *mut PyObject) -> PyResult<()> {
    // Only the library can say where `source` was allocated, so that is worth an import.
    let Some(show) = get_warnings_attr(id!("_showwarnmsg"), !warning.source.is_null())? else {
        if show_warning(warning, text).is_err() {
            PyErr_Clear();
        }
        return Ok(());
    };
    if PyCallable_Check(*show) == 0 {
        return raise!(PyExc_TypeError, "warnings._showwarnmsg() must be set to a callable");
    }
    let Some(class) = get_warnings_attr(id!("WarningMessage"), false)? else {
        return raise!(PyExc_RuntimeError, "unable to get warnings.WarningMessage");
    };
    let Warning { message, category, filename, lineno, source, .. } = warning;
    let details = (message, category, filename, lineno, (), (), source).into_py()?;
    call(*show, &[*call(*class, tuple_items(*details))?]).map(drop)
}

unsafe fn show_warning(warning: Warning, text: *mut PyObject) -> PyResult<()> {
    let Some(stderr) = Owned::new_ref_or_none(PySys_GetObject(c"stderr".as_ptr())) else {
        let complaint = "lost sys.stderr\n";
        libc::write(libc::STDERR_FILENO, complaint.as_ptr().cast(), complaint.len());
        return Ok(());
    };
    let write = |line: PyResult| PyFile_WriteObject(*line?, *stderr, Py_PRINT_RAW).status();
    let category = getattr(warning.category, id!("__name__"))?;
    write(text!("{}:{}: {}: {}\n", Str(warning.filename), warning.lineno, Str(*category), Str(text)))?;
    // CPython 3.7 shows a line from the file here, but never one that a loader gave.
    if warning.source_line.is_null() {
        _Py_DisplaySourceLine(*stderr, warning.filename, warning.lineno, 2).check()?;
    }
    Ok(())
}
