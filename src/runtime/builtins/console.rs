//! `print` and `input` (Python/bltinmodule.c).

use crate::python::*;

unsafe fn text_option(name: &str, given: Option<*mut PyObject>, default: *mut PyObject) -> PyResult<*mut PyObject> {
    match given.unwrap_or(default) {
        text if PyUnicode_Check(text) => Ok(text),
        other => raise!(PyExc_TypeError, "{name} must be None or a string, not {:.200}", type_name(other)),
    }
}

pub(super) unsafe fn builtin_print(
    _: *mut PyObject,
    values: &[*mut PyObject],
    separator: Option<*mut PyObject>,
    end: Option<*mut PyObject>,
    file: Option<*mut PyObject>,
    flush: Option<*mut PyObject>,
) -> PyResult<()> {
    let file = file.map_or_else(|| required_sys_attr(id!("stdout")), |file| file.into_py())?;
    // A process may have been started with no standard output.
    if *file == Py_None() {
        return Ok(());
    }
    let (separator, end) = (text_option("sep", separator, id!(" "))?, text_option("end", end, id!("\n"))?);
    let write = |object| PyFile_WriteObject(object, *file, Py_PRINT_RAW).status();
    for (index, &value) in values.iter().enumerate() {
        if index > 0 {
            write(separator)?;
        }
        write(value)?;
    }
    write(end)?;
    if flush.map_or(Ok(false), |flush| is_true(flush))? {
        call_method(*file, id!("flush"), &[])?;
    }
    Ok(())
}

/// `None` in place of any exception.
unsafe fn quietly<T>(result: PyResult<T>) -> Option<T> {
    result.inspect_err(|_| PyErr_Clear()).ok()
}

/// Whether a stream is the process's own `descriptor`, and that a terminal.
unsafe fn is_terminal(stream: *mut PyObject, descriptor: c_int) -> PyResult<bool> {
    let Some(number) = quietly(call_method(stream, id!("fileno"), &[])) else { return Ok(false) };
    Ok(PyLong_AsLong(*number).or_raised()? == c_long::from(descriptor) && libc::isatty(descriptor) == 1)
}

/// A text stream's `encoding` and `errors`.
struct StreamCodec([Owned; 2]);

impl StreamCodec {
    unsafe fn of(stream: *mut PyObject) -> Option<Self> {
        let setting = |name| quietly(getattr(stream, name)).filter(|value| PyUnicode_Check(**value));
        Some(Self([setting(id!("encoding"))?, setting(id!("errors"))?]))
    }

    unsafe fn names(&self) -> PyResult<(*const c_char, *const c_char)> {
        Ok((utf8_str(*self.0[0])?.as_ptr().cast(), utf8_str(*self.0[1])?.as_ptr().cast()))
    }
}

/// Reads with line editing. `None` if the streams do not say how they encode text.
unsafe fn read_from_terminal(
    input: *mut PyObject,
    output: *mut PyObject,
    prompt: Option<*mut PyObject>,
) -> PyResult<Option<Owned>> {
    let Some(input_codec) = StreamCodec::of(input) else { return Ok(None) };
    quietly(call_method(output, id!("flush"), &[]));
    let prompt = match prompt {
        Some(prompt) => {
            let Some(codec) = StreamCodec::of(output) else { return Ok(None) };
            let (encoding, errors) = codec.names()?;
            PyUnicode_AsEncodedString(*PyObject_Str(prompt).owned()?, encoding, errors).owned()?
        }
        None => new_bytes(b"")?,
    };
    let (encoding, errors) = input_codec.names()?;
    let line = PyOS_Readline(C_STDIN, C_STDOUT, PyBytes_AS_STRING(*prompt));
    if line.is_null() {
        PyErr_CheckSignals();
        no_error()?;
        PyErr_SetNone(PyExc_KeyboardInterrupt);
        return Err(Raised);
    }
    let text = match CStr::from_ptr(line).to_bytes() {
        [] => {
            PyErr_SetNone(PyExc_EOFError);
            null_mut()
        }
        [text @ .., b'\r', b'\n'] | [text @ .., b'\n'] | text => {
            PyUnicode_Decode(line, text.len() as isize, encoding, errors)
        }
    };
    PyMem_Free(line.cast());
    text.owned().map(Some)
}

pub(super) unsafe fn builtin_input(_: *mut PyObject, Given(prompt): Given<*mut PyObject>) -> PyResult {
    let stream = |name| -> PyResult {
        let stream = sys_attr(name).filter(|stream| **stream != Py_None());
        stream.ok_or_else(|| raise!(PyExc_RuntimeError, "input(): lost sys.{}", Chars(name)))
    };
    let (input, output, errors) = (stream(id!("stdin"))?, stream(id!("stdout"))?, stream(id!("stderr"))?);
    quietly(call_method(*errors, id!("flush"), &[]));
    if is_terminal(*input, libc::STDIN_FILENO)?
        && is_terminal(*output, libc::STDOUT_FILENO)?
        && let Some(line) = read_from_terminal(*input, *output, prompt)?
    {
        return Ok(line);
    }
    if let Some(prompt) = prompt {
        PyFile_WriteObject(prompt, *output, Py_PRINT_RAW).check()?;
    }
    quietly(call_method(*output, id!("flush"), &[]));
    PyFile_GetLine(*input, -1).owned()
}
