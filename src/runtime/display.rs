//! Printing an exception that nothing caught, and leaving on `SystemExit` (Python/pythonrun.c, Python/errors.c).

use std::collections::HashSet;

use crate::python::*;

const CAUSE_LINK: &str = "\nThe above exception was the direct cause of the following exception:\n\n";
const CONTEXT_LINK: &str = "\nDuring handling of the above exception, another exception occurred:\n\n";

/// A Python file that a report is written to.
#[derive(Clone, Copy)]
pub(super) struct Report(pub *mut PyObject);

impl Report {
    /// Writes `str(value)`.
    pub unsafe fn write(self, value: impl IntoPy) -> PyResult<()> {
        PyFile_WriteObject(*value.into_py()?, self.0, Py_PRINT_RAW).status()
    }

    unsafe fn write_class_name(self, class: *mut PyTypeObject) -> PyResult<()> {
        match getattr(class.cast(), id!("__module__")).ok().filter(|module| PyUnicode_Check(**module)) {
            Some(module) if ascii_str(*module) == Some("builtins") => {}
            Some(module) => self.write(module).and_then(|()| self.write("."))?,
            None => {
                PyErr_Clear();
                self.write("<unknown>")?;
            }
        }
        self.write(CStr::from_ptr(_PyType_Name(class)))
    }

    /// Writes `value`, or `excuse` if that fails.
    unsafe fn write_or(self, value: impl IntoPy, excuse: &str) -> PyResult<()> {
        self.write(value).or_else(|_| {
            PyErr_Clear();
            self.write(excuse)
        })
    }
}

/// What C extensions have printed comes first.
unsafe fn flush_c_streams() {
    libc::fflush(C_STDOUT);
}

/// Reports and clears an exception that has nowhere to go, such as one from `__del__`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_WriteUnraisable(origin: *mut PyObject) {
    let error = FetchedError::take();
    if let Some(file) = sys_attr(id!("stderr")).filter(|file| **file != Py_None()) {
        let _ = write_unraisable_exc_file(&error, origin, Report(*file));
    }
    drop(error);
    PyErr_Clear();
}

unsafe fn write_unraisable_exc_file(error: &FetchedError, origin: *mut PyObject, report: Report) -> PyResult<()> {
    if !origin.is_null() {
        report.write("Exception ignored in: ")?;
        report.write_or(PyObject_Repr(origin).owned(), "<object repr() failed>")?;
        report.write("\n")?;
    }
    if error.traceback.as_ref().is_some_and(|traceback| PyTraceBack_Print(**traceback, report.0) < 0) {
        PyErr_Clear();
    }
    let Some(class) = error.class.as_ref().filter(|class| PyType_Check(***class)) else { return Ok(()) };
    report.write_class_name(class.cast())?;
    if !is_null_or_none(error.value.as_raw()) {
        report.write(": ")?;
        report.write_or(error.value.as_raw(), "<exception str() failed>")?;
    }
    report.write("\n")
}

/// The attributes by which a `SyntaxError` points into a file.
struct SourceMark {
    message: Owned,
    filename: Owned,
    line: c_int,
    offset: Option<c_int>,
    text: Option<Owned>,
}

unsafe fn parse_syntax_error(error: *mut PyObject) -> PyResult<SourceMark> {
    let optional = |name| getattr(error, name).map(|value| (*value != Py_None()).then_some(value));
    let number = |value: Owned| _PyLong_AsInt(*value).or_raised();
    Ok(SourceMark {
        message: getattr(error, id!("msg"))?,
        filename: optional(id!("filename"))?.map_or_else(|| new_str("<string>"), Ok)?,
        line: number(getattr(error, id!("lineno"))?)?,
        offset: optional(id!("offset"))?.map(number).transpose()?,
        text: optional(id!("text"))?,
    })
}

/// Writes the line of `text` that `offset` falls in, with a caret under the spot.
unsafe fn print_error_text(report: Report, mut text: &str, offset: Option<c_int>) -> PyResult<()> {
    let mut offset = offset.map_or(-1, |offset| offset as isize);
    if offset >= 0 {
        if offset > 0 && offset as usize == text.len() && text.ends_with('\n') {
            offset -= 1;
        }
        let passed = text.as_bytes().iter().take(offset as usize).rposition(|&byte| byte == b'\n');
        let rest = text[passed.map_or(0, |newline| newline + 1)..].trim_start_matches([' ', '\t', '\x0c']);
        offset -= (text.len() - rest.len()) as isize;
        text = rest;
    }
    report.write(format!("    {text}{}", if text.ends_with('\n') { "" } else { "\n" }))?;
    if offset == -1 { Ok(()) } else { report.write(format!("    {}^\n", " ".repeat((offset - 1).max(0) as usize))) }
}

unsafe fn print_exception(report: Report, exception: *mut PyObject) -> PyResult<()> {
    if !PyExceptionInstance_Check(exception) {
        let found = type_name(exception);
        return report.write(text!("TypeError: print_exception(): Exception expected for value, {found} found"));
    }
    flush_c_streams();
    if let Some(traceback) = Owned::steal_or_none(PyException_GetTraceback(exception)).filter(|it| **it != Py_None()) {
        PyTraceBack_Print(*traceback, report.0).check()?;
    }
    let mut message = Owned::new_ref(exception);
    if PyObject_HasAttr(exception, id!("print_file_and_line")) != 0 {
        match parse_syntax_error(exception) {
            Err(Raised) => PyErr_Clear(),
            Ok(mark) => {
                report.write(text!("  File \"{}\", line {}\n", Str(*mark.filename), mark.line))?;
                if let Some(text) = mark.text {
                    print_error_text(report, utf8_str(*text)?.split('\0').next().unwrap_or_default(), mark.offset)?;
                }
                message = mark.message;
            }
        }
    }
    report.write_class_name(Py_TYPE(exception))?;
    if *message == Py_None() {
        return Ok(());
    }
    let Ok(message) = PyObject_Str(*message).owned() else {
        PyErr_Clear();
        return report.write(": <exception str() failed>");
    };
    if PyUnicode_GET_LENGTH(*message) != 0 {
        report.write(": ")?;
    }
    report.write(message)
}

/// The exception that is printed before this one, and the words between them.
unsafe fn predecessor(exception: *mut PyObject) -> Option<(Owned, &'static str)> {
    let exception = PyExceptionInstance_Check(exception).then_some(exception.cast::<PyBaseExceptionObject>())?;
    match Owned::new_ref_or_none((*exception).cause) {
        Some(cause) => Some((cause, CAUSE_LINK)),
        None if (*exception).suppress_context != 0 => None,
        None => Some((Owned::new_ref_or_none((*exception).context)?, CONTEXT_LINK)),
    }
}

unsafe fn print_exception_chain(report: Report, newest: *mut PyObject) {
    let mut seen = HashSet::new();
    let links = std::iter::successors(Some((Owned::new_ref(newest), "")), |(exception, _)| predecessor(**exception));
    let chain: Vec<_> = links.take_while(|(exception, _)| seen.insert(**exception)).collect();
    for (exception, link) in chain.into_iter().rev() {
        if print_exception(report, *exception).is_err() {
            // With no memory left to write through Python, the class at least can be told.
            if PyErr_ExceptionMatches(PyExc_MemoryError) != 0 {
                write_c_stderr(format_args!("{}\n", type_name(*exception)));
            }
            PyErr_Clear();
        }
        if report.write(format!("\n{link}")).is_err() {
            PyErr_Clear();
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Display(_class: *mut PyObject, value: *mut PyObject, traceback: *mut PyObject) {
    if PyExceptionInstance_Check(value)
        && (*value.cast::<PyBaseExceptionObject>()).traceback.is_null()
        && !traceback.is_null()
        && PyTraceBack_Check(traceback)
    {
        PyException_SetTraceback(value, traceback);
    }
    match sys_attr(id!("stderr")) {
        Some(file) if *file == Py_None() => {}
        Some(file) => print_exception_chain(Report(*file), value),
        None => {
            _PyObject_Dump(value);
            write_c_stderr(format_args!("lost sys.stderr\n"));
        }
    }
}

/// Takes the current `SystemExit`, prints its message if it has one, and gives the status that it asks for.
unsafe fn system_exit_status() -> c_int {
    let Some(mut code) = FetchedError::take().value else { return 0 };
    flush_c_streams();
    if PyExceptionInstance_Check(*code) {
        code = getattr(*code, id!("code")).inspect_err(|_| PyErr_Clear()).unwrap_or(code);
    }
    if *code == Py_None() {
        return 0;
    }
    if PyLong_Check(*code) {
        return PyLong_AsLong(*code) as c_int;
    }
    match sys_attr(id!("stderr")).filter(|file| **file != Py_None()) {
        Some(file) => drop(Report(*file).write(code)),
        None => drop(
            PyObject_Str(*code)
                .owned()
                .and_then(|text| utf8_str(*text).map(|text| write_c_stderr(format_args!("{text}")))),
        ),
    }
    PyErr_Clear();
    write_sys_stderr(format_args!("\n"));
    1
}

/// Ends the process if the current exception is a `SystemExit`, unless `-i` asks for a prompt afterwards.
pub unsafe fn handle_system_exit() {
    if Py_InspectFlag == 0 && PyErr_ExceptionMatches(PyExc_SystemExit) != 0 {
        let status = system_exit_status();
        PyErr_Clear();
        Py_Exit(status);
    }
}

/// The current exception as `sys.excepthook` takes it.
unsafe fn take_exc_info() -> Option<[Owned; 3]> {
    let error = FetchedError::take().normalized();
    let (value, traceback) = (error.value.unwrap_or(Owned::none()), error.traceback.unwrap_or(Owned::none()));
    if PyExceptionInstance_Check(*value) {
        PyException_SetTraceback(*value, *traceback);
    }
    Some([error.class?, value, traceback])
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_PrintEx(remember_in_sys: c_int) {
    handle_system_exit();
    let Some(info) = take_exc_info() else { return };
    let display = |[class, value, traceback]: &[Owned; 3]| PyErr_Display(**class, **value, **traceback);
    if remember_in_sys != 0 {
        for (name, part) in [c"last_type", c"last_value", c"last_traceback"].iter().zip(&info) {
            if PySys_SetObject(name.as_ptr(), **part) < 0 {
                PyErr_Clear();
            }
        }
    }
    let Some(hook) = Owned::new_ref_or_none(PySys_GetObject(c"excepthook".as_ptr())) else {
        write_sys_stderr(format_args!("sys.excepthook is missing\n"));
        return display(&info);
    };
    if call(*hook, &info.each_ref().map(|part| **part)).is_ok() {
        return;
    }
    handle_system_exit();
    let hook_error = take_exc_info();
    flush_c_streams();
    write_sys_stderr(format_args!("Error in sys.excepthook:\n"));
    hook_error.iter().for_each(display);
    write_sys_stderr(format_args!("\nOriginal exception was:\n"));
    display(&info);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyErr_Print() {
    PyErr_PrintEx(1);
}
