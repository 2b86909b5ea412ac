//! The scanner behind `finditer` and `re.Scanner` (Modules/_sre.c).

use super::matched::pattern_new_match;
use super::pattern::PatternObject;
use super::subject::Pass;
use crate::algo::regex::Mode;
use crate::python::*;

#[repr(C)]
struct ScannerObject {
    ob_base: PyObject,
    pattern: *mut PatternObject,
    pass: Pass,
    progress: Progress,
}

#[derive(Clone, Copy)]
enum Progress {
    Idle,
    /// A signal handler runs in the middle of a match, and must not start another on the same pass.
    Executing,
    Exhausted,
}

pub(super) unsafe fn pattern_scanner(
    pattern: *mut PatternObject,
    string: *mut PyObject,
    pos: Py_ssize_t,
    endpos: Py_ssize_t,
) -> PyResult {
    let pass = Pass::new(pattern, string, pos, endpos)?;
    let scanner = _PyObject_New(&raw mut Scanner_Type).cast::<ScannerObject>().check()?;
    scanner.write(ScannerObject {
        ob_base: (*scanner).ob_base,
        pattern: Py_NewRef(pattern),
        pass,
        progress: Progress::Idle,
    });
    Ok(Owned::steal(scanner))
}

unsafe fn scanner_dealloc(scanner: *mut ScannerObject) {
    (&raw mut (*scanner).pass).drop_in_place();
    Py_DECREF((*scanner).pattern);
    PyObject_Free(scanner.cast());
}

unsafe fn next_match(scanner: *mut ScannerObject, mode: Mode) -> PyResult {
    match (*scanner).progress {
        Progress::Idle => (*scanner).progress = Progress::Executing,
        Progress::Executing => return raise!(PyExc_ValueError, "regular expression scanner already executing"),
        Progress::Exhausted => return Ok(Owned::none()),
    }
    let found = (*scanner).pass.advance(mode);
    (*scanner).progress = if matches!(found, Ok(false)) { Progress::Exhausted } else { Progress::Idle };
    if found? { pattern_new_match(&(*scanner).pass) } else { Ok(Owned::none()) }
}

unsafe fn scanner_match(scanner: *mut ScannerObject) -> PyResult {
    next_match(scanner, Mode::Match)
}

unsafe fn scanner_search(scanner: *mut ScannerObject) -> PyResult {
    next_match(scanner, Mode::Search)
}

pub(super) static mut Scanner_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(scanner_dealloc),
    tp_methods: methods![
        scanner_match: "match($self, /)", "Match where the previous match ended.";
        scanner_search: "search($self, /)", "Search from where the previous match ended.";
    ],
    tp_members: members![ScannerObject: "pattern" => pattern: T_OBJECT | READONLY;],
    // More than is used, so that `sys.getsizeof` answers as on CPython.
    tp_basicsize: {
        assert!(size_of::<ScannerObject>() <= 232);
        232
    },
    ..PyTypeObject::new::<ScannerObject>(c"_sre.SRE_Scanner")
};
