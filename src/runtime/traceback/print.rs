//! Printing a traceback with its source lines (Python/traceback.c).

use super::entries;
use crate::python::*;
use crate::runtime::display::Report;

const DEFAULT_LIMIT: usize = 1000;
/// How many identical entries in a row are shown.
const TB_RECURSIVE_CUTOFF: usize = 3;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DisplaySourceLine(
    file: *mut PyObject,
    filename: *mut PyObject,
    number: c_int,
    indent: c_int,
) -> c_int {
    let Some(line) = (!filename.is_null()).then(|| source_file_line(filename, number)).flatten() else { return 0 };
    c_result(|| {
        let margin = units(*line).chars().take_while(|&ch| matches!(ch, 0x20 | 0x09 | 0x0c)).count();
        let code = PyUnicode_Substring(*line, margin as Py_ssize_t, PyUnicode_GET_LENGTH(*line)).owned()?;
        Report(file).write(text!("{}{}\n", " ".repeat(indent.max(0) as usize), Chars(*code)))
    })
}

/// What is printed of one entry.
struct Place {
    filename: Owned,
    line: c_int,
    function: Owned,
}

impl Place {
    unsafe fn of(entry: *mut PyTracebackObject) -> Self {
        let code = (*(*entry).tb_frame).f_code;
        Place {
            filename: Owned::new_ref((*code).co_filename),
            line: (*entry).tb_lineno,
            function: Owned::new_ref((*code).co_name),
        }
    }

    fn repeats(&self, other: &Place) -> bool {
        (*self.filename, self.line, *self.function) == (*other.filename, other.line, *other.function)
    }
}

unsafe fn tb_displayline(report: Report, place: &Place) -> PyResult<()> {
    report.write(text!(
        "  File \"{}\", line {}, in {}\n",
        Chars(*place.filename),
        place.line,
        Chars(*place.function)
    ))?;
    if _Py_DisplaySourceLine(report.0, *place.filename, place.line, 4) < 0 {
        PyErr_Clear();
    }
    PyErr_CheckSignals().status()
}

unsafe fn tb_printinternal(report: Report, first: *mut PyTracebackObject, limit: usize) -> PyResult<()> {
    let skipped = entries(first).count().saturating_sub(limit);
    let places: Vec<_> = entries(first).skip(skipped).map(|entry| Place::of(entry)).collect();
    for run in places.chunk_by(Place::repeats) {
        run.iter().take(TB_RECURSIVE_CUTOFF).try_for_each(|place| tb_displayline(report, place))?;
        let more = run.len().saturating_sub(TB_RECURSIVE_CUTOFF);
        if more > 0 {
            report.write(format!("  [Previous line repeated {more} more time{}]\n", plural(more)))?;
        }
    }
    Ok(())
}

unsafe fn traceback_limit() -> usize {
    let limit = PySys_GetObject(c"tracebacklimit".as_ptr());
    if limit.is_null() || !PyLong_Check(limit) {
        return DEFAULT_LIMIT;
    }
    let mut overflow = 0;
    let limit = PyLong_AsLongAndOverflow(limit, &mut overflow);
    if overflow > 0 { usize::MAX } else { limit.max(0) as usize }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyTraceBack_Print(traceback: *mut PyObject, file: *mut PyObject) -> c_int {
    if traceback.is_null() || !PyTraceBack_Check(traceback) {
        return bad_internal_call();
    }
    let (report, limit) = (Report(file), traceback_limit());
    if limit == 0 {
        return 0;
    }
    c_result(|| {
        report.write("Traceback (most recent call last):\n")?;
        tb_printinternal(report, traceback.cast(), limit)
    })
}
