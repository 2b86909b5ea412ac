//! The `>>>` loop (Python/pythonrun.c).

use crate::python::*;

/// What `PyRun_InteractiveOne` returns at the end of the input.
const E_EOF: c_int = 11;
/// A prompt that fails this often in a row for lack of memory will never work again.
const MAX_MEMORY_ERRORS: usize = 16;

/// `str(sys.ps1)` or `str(sys.ps2)`; anything wrong with it gives an empty prompt.
unsafe fn prompt_text(name: *mut PyObject) -> std::ffi::CString {
    let text = |prompt: Owned| Ok(c_string_of(utf8_str(*PyObject_Str(*prompt).owned()?)?.as_ref()));
    sys_attr(name).and_then(|prompt| text(prompt).inspect_err(|_: &Raised| PyErr_Clear()).ok()).unwrap_or_default()
}

/// One line in UTF-8, or `None` at the end of the input.
unsafe fn read_source_line(file: *mut libc::FILE, prompt: &CStr) -> PyResult<Option<Vec<u8>>> {
    let line = PyOS_Readline(file, C_STDOUT, prompt.as_ptr());
    if line.is_null() {
        if !error_occurred() {
            PyErr_SetNone(PyExc_KeyboardInterrupt);
        }
        return Err(Raised);
    }
    let mut bytes = CStr::from_ptr(line).to_bytes().to_vec();
    PyMem_Free(line.cast());
    if bytes.is_empty() {
        write_sys_stderr(format_args!("\n"));
        return Ok(None);
    }
    if let Some(stdin) = sys_attr(id!("stdin")).filter(|_| file == C_STDIN && !bytes.is_ascii())
        && let Some(encoding) = lookup_attr(*stdin, id!("encoding"))?.filter(|name| PyUnicode_Check(**name))
    {
        let encoding = PyUnicode_AsUTF8(*encoding);
        let text = PyUnicode_Decode(bytes.as_ptr().cast(), bytes.len() as Py_ssize_t, encoding, null()).owned()?;
        bytes = utf8_str(*text)?.into();
    }
    Ok(Some(bytes))
}

/// False at the end of the input.
unsafe fn PyRun_InteractiveOneObjectEx(
    file: *mut libc::FILE,
    filename: *mut PyObject,
    flags: *mut PyCompilerFlags,
) -> PyResult<bool> {
    let prompts = [prompt_text(id!("ps1")), prompt_text(id!("ps2"))];
    let mut next_line = |is_continuation: bool| read_source_line(file, &prompts[usize::from(is_continuation)]);
    let Some(code) = compile_interactive(&mut next_line, filename, flags)? else { return Ok(false) };
    let globals = main_globals()?;
    PyEval_EvalCode(*code, *globals, *globals).owned()?;
    flush_io();
    Ok(true)
}

unsafe fn report_failure() -> c_int {
    PyErr_Print();
    flush_io();
    -1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_InteractiveOneObject(
    file: *mut libc::FILE,
    filename: *mut PyObject,
    flags: *mut PyCompilerFlags,
) -> c_int {
    PyRun_InteractiveOneObjectEx(file, filename, flags)
        .map_or_else(|_| report_failure(), |ran| if ran { 0 } else { E_EOF })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_InteractiveOneFlags(
    file: *mut libc::FILE,
    filename: *const c_char,
    flags: *mut PyCompilerFlags,
) -> c_int {
    let filename = PyUnicode_DecodeFSDefault(filename).owned();
    filename.map_or_else(|_| report_failure(), |filename| PyRun_InteractiveOneObject(file, *filename, flags))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyRun_InteractiveLoopFlags(
    file: *mut libc::FILE,
    filename: *const c_char,
    flags: *mut PyCompilerFlags,
) -> c_int {
    let Ok(filename) = PyUnicode_DecodeFSDefault(filename).owned() else { return report_failure() };
    // A `from __future__` import lasts for the session.
    let mut session_flags = PyCompilerFlags::ZEROED;
    let flags = if flags.is_null() { &raw mut session_flags } else { flags };
    for (name, prompt) in [(id!("ps1"), id!(">>> ")), (id!("ps2"), id!("... "))] {
        if PyDict_SetDefault((*current_interpreter()).sysdict, name, prompt).is_null() {
            return report_failure();
        }
    }
    let mut memory_errors = 0;
    while memory_errors <= MAX_MEMORY_ERRORS {
        match PyRun_InteractiveOneObjectEx(file, *filename, flags) {
            Ok(false) => return 0,
            Ok(true) => memory_errors = 0,
            Err(Raised) => {
                memory_errors = if PyErr_ExceptionMatches(PyExc_MemoryError) != 0 { memory_errors + 1 } else { 0 };
                report_failure();
            }
        }
    }
    -1
}
