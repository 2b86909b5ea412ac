//! The table of built-in exception classes (Objects/exceptions.c).

use super::os_error::*;
use super::simple::*;
use super::syntax_error::*;
use super::*;

/// A kind for a subclass, which inherits the attributes and methods in place of repeating them.
const fn heir(kind: PyTypeObject) -> PyTypeObject {
    PyTypeObject {
        tp_str: None,
        tp_methods: null_mut(),
        tp_members: null_mut(),
        tp_getset: null_mut(),
        tp_new: None,
        ..kind
    }
}

macro_rules! hierarchy {
    ($($class:ident $(($base:ident))?: $kind:expr, $doc:literal;)*) => {
        $(
            #[unsafe(no_mangle)]
            pub static mut $class: *mut PyObject = {
                static mut CLASS: PyTypeObject = PyTypeObject {
                    tp_name: c_text!(stringify!($class)).wrapping_add("PyExc_".len()),
                    tp_doc: $doc.as_ptr(),
                    $(tp_base: unsafe { $base.cast() },)?
                    ..$kind
                };
                (&raw mut CLASS).cast()
            };
        )*

        unsafe fn exception_classes() -> impl Iterator<Item = *mut PyObject> {
            [$($class),*].into_iter()
        }
    };
}

hierarchy! {
    PyExc_BaseException: ROOT, c"The base of every exception.";
    PyExc_Exception(PyExc_BaseException): PLAIN, c"The base of every exception that is not a way to exit.";
    PyExc_TypeError(PyExc_Exception): PLAIN, c"An operand or argument has the wrong type.";
    PyExc_StopAsyncIteration(PyExc_Exception): PLAIN, c"An asynchronous iterator has no more items.";
    PyExc_StopIteration(PyExc_Exception): STOP_ITERATION, c"An iterator has no more items.";
    PyExc_GeneratorExit(PyExc_BaseException): PLAIN, c"A generator is being closed.";
    PyExc_SystemExit(PyExc_BaseException): SYSTEM_EXIT, c"The program wants to end.";
    PyExc_KeyboardInterrupt(PyExc_BaseException): PLAIN, c"The user pressed the interrupt key.";
    PyExc_ImportError(PyExc_Exception): IMPORT_ERROR, c"A module, or a name in one, could not be imported.";
    PyExc_ModuleNotFoundError(PyExc_ImportError): heir(IMPORT_ERROR), c"No module has that name.";
    PyExc_OSError(PyExc_Exception): OS_ERROR, c"The operating system reported a failure.";
    PyExc_EOFError(PyExc_Exception): PLAIN, c"The input ended too soon.";
    PyExc_RuntimeError(PyExc_Exception): PLAIN, c"An error that fits no other class.";
    PyExc_RecursionError(PyExc_RuntimeError): PLAIN, c"Calls are nested too deeply.";
    PyExc_NotImplementedError(PyExc_RuntimeError): PLAIN, c"A method has no implementation here.";
    PyExc_NameError(PyExc_Exception): PLAIN, c"A name is not defined.";
    PyExc_UnboundLocalError(PyExc_NameError): PLAIN, c"A local variable has no value yet.";
    PyExc_AttributeError(PyExc_Exception): PLAIN, c"An attribute is missing or cannot be changed.";
    PyExc_SyntaxError(PyExc_Exception): SYNTAX_ERROR, c"Source text is not valid Python.";
    PyExc_IndentationError(PyExc_SyntaxError): heir(SYNTAX_ERROR), c"A line is indented wrongly.";
    PyExc_TabError(PyExc_IndentationError): heir(SYNTAX_ERROR), c"Tabs and spaces are mixed ambiguously.";
    PyExc_LookupError(PyExc_Exception): PLAIN, c"A key or an index finds nothing.";
    PyExc_IndexError(PyExc_LookupError): PLAIN, c"An index is outside the sequence.";
    PyExc_KeyError(PyExc_LookupError): KEY_ERROR, c"A key is not in the mapping.";
    PyExc_ValueError(PyExc_Exception): PLAIN, c"A value has the right type but will not do.";
    PyExc_UnicodeError(PyExc_ValueError): PLAIN, c"Text could not be converted.";
    PyExc_UnicodeEncodeError(PyExc_UnicodeError): ENCODE_ERROR, c"Text could not be encoded.";
    PyExc_UnicodeDecodeError(PyExc_UnicodeError): DECODE_ERROR, c"Bytes could not be decoded.";
    PyExc_UnicodeTranslateError(PyExc_UnicodeError): TRANSLATE_ERROR, c"Text could not be translated.";
    PyExc_AssertionError(PyExc_Exception): PLAIN, c"An assert statement found its condition false.";
    PyExc_ArithmeticError(PyExc_Exception): PLAIN, c"A calculation has no result.";
    PyExc_FloatingPointError(PyExc_ArithmeticError): PLAIN, c"A floating-point operation trapped.";
    PyExc_OverflowError(PyExc_ArithmeticError): PLAIN, c"A number is too large for its purpose.";
    PyExc_ZeroDivisionError(PyExc_ArithmeticError): PLAIN, c"The divisor is zero.";
    PyExc_SystemError(PyExc_Exception): PLAIN, c"The interpreter or an extension broke one of its own rules.";
    PyExc_ReferenceError(PyExc_Exception): PLAIN, c"The object behind a weak proxy is gone.";
    PyExc_MemoryError(PyExc_Exception): MEMORY_ERROR, c"There is not enough memory.";
    PyExc_BufferError(PyExc_Exception): PLAIN, c"A buffer cannot be exported or changed as asked.";
    PyExc_Warning(PyExc_Exception): PLAIN, c"The base of every category of warning.";
    PyExc_UserWarning(PyExc_Warning): PLAIN, c"The category that warn() uses by default.";
    PyExc_DeprecationWarning(PyExc_Warning): PLAIN, c"A feature is on its way out.";
    PyExc_PendingDeprecationWarning(PyExc_Warning): PLAIN, c"A feature will be deprecated later.";
    PyExc_SyntaxWarning(PyExc_Warning): PLAIN, c"Source text is valid but suspect.";
    PyExc_RuntimeWarning(PyExc_Warning): PLAIN, c"Something suspect happened while running.";
    PyExc_FutureWarning(PyExc_Warning): PLAIN, c"A feature is going to change its meaning.";
    PyExc_ImportWarning(PyExc_Warning): PLAIN, c"An import looks like a mistake.";
    PyExc_UnicodeWarning(PyExc_Warning): PLAIN, c"A conversion of text is suspect.";
    PyExc_BytesWarning(PyExc_Warning): PLAIN, c"Bytes were used as if they were text.";
    PyExc_ResourceWarning(PyExc_Warning): PLAIN, c"A resource was not released.";
    PyExc_ConnectionError(PyExc_OSError): heir(OS_ERROR), c"A connection failed.";
    PyExc_BlockingIOError(PyExc_OSError): heir(OS_ERROR), c"A non-blocking operation would have had to wait.";
    PyExc_BrokenPipeError(PyExc_ConnectionError): heir(OS_ERROR), c"Nobody reads the other end.";
    PyExc_ChildProcessError(PyExc_OSError): heir(OS_ERROR), c"There is no such child process.";
    PyExc_ConnectionAbortedError(PyExc_ConnectionError): heir(OS_ERROR), c"The connection was given up.";
    PyExc_ConnectionRefusedError(PyExc_ConnectionError): heir(OS_ERROR), c"The peer did not accept the connection.";
    PyExc_ConnectionResetError(PyExc_ConnectionError): heir(OS_ERROR), c"The peer dropped the connection.";
    PyExc_FileExistsError(PyExc_OSError): heir(OS_ERROR), c"The path is already taken.";
    PyExc_FileNotFoundError(PyExc_OSError): heir(OS_ERROR), c"Nothing has that path.";
    PyExc_IsADirectoryError(PyExc_OSError): heir(OS_ERROR), c"The path is a directory, and must not be.";
    PyExc_NotADirectoryError(PyExc_OSError): heir(OS_ERROR), c"The path is not a directory, and must be.";
    PyExc_InterruptedError(PyExc_OSError): heir(OS_ERROR), c"A signal cut a system call short.";
    PyExc_PermissionError(PyExc_OSError): heir(OS_ERROR), c"The process lacks the right.";
    PyExc_ProcessLookupError(PyExc_OSError): heir(OS_ERROR), c"There is no such process.";
    PyExc_TimeoutError(PyExc_OSError): heir(OS_ERROR), c"The system gave up waiting.";
}

#[unsafe(no_mangle)]
pub static mut PyExc_EnvironmentError: *mut PyObject = unsafe { PyExc_OSError };
#[unsafe(no_mangle)]
pub static mut PyExc_IOError: *mut PyObject = unsafe { PyExc_OSError };

unsafe fn add_exception_classes(builtins: *mut PyObject) -> PyResult<()> {
    for class in exception_classes() {
        module_add_type(builtins, class.cast())?;
        if class == PyExc_OSError {
            ["EnvironmentError", "IOError"].into_iter().try_for_each(|alias| module_add(builtins, alias, class))?;
        }
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyExc_Init(builtins: *mut PyObject) {
    if add_exception_classes(builtins).is_err() {
        Py_FatalError(c"cannot create the built-in exceptions".as_ptr());
    }
    preallocate_memerrors();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyExc_Fini() {
    MEMORY_ERROR_RESERVE.clear(PyObject_GC_Del);
}
