//! What the runtime does for the parser and the compiler: codecs, arithmetic, warnings and exceptions.

use crate::compiler::{self, Operation};
use crate::parser::ast::{Location, Operator, UnaryOp};
use crate::parser::constant::Constant;
use crate::parser::error::{self, Error, ErrorClass, Stage, SyntaxError};
use crate::python::*;
use std::ffi::CString;

pub struct RuntimeHost {
    pub(super) filename: *mut PyObject,
}

impl From<Raised> for Error {
    fn from(_: Raised) -> Self {
        Error::Host
    }
}

/// Clears the current exception, and returns its message.
unsafe fn take_message() -> String {
    let value = FetchedError::take().normalized().value;
    let message = text!("{}", Str(value.as_raw())).and_then(|text| Ok(utf8_str(*text)?.to_owned()));
    PyErr_Clear();
    message.unwrap_or_else(|_| "unknown decode error".into())
}

unsafe fn object_of(value: &Constant) -> PyResult {
    ObjectMaker::default().constant(value)
}

impl RuntimeHost {
    /// The GIL must be held, and `filename` be alive, for as long as the host is used.
    pub unsafe fn new(filename: *mut PyObject) -> Self {
        Self { filename }
    }

    unsafe fn file(&self, in_fstring: bool) -> *mut PyObject {
        if in_fstring { id!("<fstring>") } else { self.filename }
    }

    /// Sets the exception for an error.
    #[cold]
    pub unsafe fn raise(&self, error: Error) -> Raised {
        match error {
            Error::Syntax(error) => self.raise_syntax_error(&error).err().unwrap_or(Raised),
            Error::TooNested => no_memory(),
            Error::TooDeep => raise!(PyExc_RecursionError, "maximum recursion depth exceeded during compilation"),
            Error::Impossible(message) => raise!(PyExc_SystemError, "{message}"),
            Error::Host => Raised,
        }
    }

    unsafe fn raise_syntax_error(&self, error: &SyntaxError) -> PyResult<()> {
        let class = match error.class {
            ErrorClass::Syntax => PyExc_SyntaxError,
            ErrorClass::Indentation => PyExc_IndentationError,
            ErrorClass::Tab => PyExc_TabError,
        };
        let (file, Location { line, column }) = (self.file(error.in_fstring), error.location);
        let text = match &error.stage {
            Stage::Grammar { text, .. } => {
                text.as_ref().map(|text| new_str(&String::from_utf8_lossy(text))).transpose()?
            }
            Stage::Tree => Owned::steal_or_none(PyErr_ProgramTextObject(file, line)),
            Stage::Scopes => {
                PyErr_SetObject(class, *new_str(&error.message)?);
                PyErr_SyntaxLocationObject(file, line, column);
                return Ok(());
            }
        };
        PyErr_SetObject(class, *(&*error.message, (file, line, column, text)).into_py()?);
        Ok(())
    }

    unsafe fn warn_explicit(
        &self,
        category: *mut PyObject,
        message: &str,
        line: i32,
        in_fstring: bool,
    ) -> PyResult<()> {
        PyErr_WarnExplicitObject(category, *new_str(message)?, self.file(in_fstring), line, null_mut(), null_mut())
            .status()
    }
}

impl crate::parser::Host for RuntimeHost {
    fn recode(&mut self, source: &[u8], encoding: &str) -> Result<Vec<u8>, String> {
        let encoding = CString::new(encoding).map_err(|error| error.to_string())?;
        unsafe {
            let text = PyUnicode_Decode(source.as_ptr().cast(), source.len() as Py_ssize_t, encoding.as_ptr(), null());
            let before_nul = |text: &str| text.bytes().take_while(|&byte| byte != 0).collect();
            text.owned().and_then(|text| utf8_str(*text).map(before_nul)).map_err(|_| take_message())
        }
    }

    /// The library's `unicodedata` decides, as in CPython. Without it, the built-in tables do.
    fn normalize(&mut self, identifier: &str) -> error::Result<Vec<u8>> {
        unsafe {
            let Ok(module) = import_module(c"unicodedata") else {
                swallow(PyExc_ImportError)?;
                return Ok(crate::algo::unicode::nfkc(identifier).into_bytes());
            };
            let normal = call_method(*module, id!("normalize"), &[id!("NFKC"), *new_str(identifier)?])?;
            if !PyUnicode_Check(*normal) {
                let class = type_name(*normal);
                return Err(set_error(
                    PyExc_TypeError,
                    format_args!("unicodedata.normalize() must return a string, not {class:.200}"),
                )
                .into());
            }
            Ok(with_any_utf8(*normal, <[u8]>::to_vec)?)
        }
    }

    fn has_stack_room(&self, bytes: usize) -> bool {
        unsafe { native_stack_has_room(bytes) }
    }

    fn character_named(&mut self, name: &[u8]) -> Result<Option<u32>, String> {
        let escape = [b"\\N{", name, b"}"].concat();
        unsafe {
            match PyUnicode_DecodeUnicodeEscape(escape.as_ptr().cast(), escape.len() as Py_ssize_t, null()).owned() {
                Ok(character) => Ok(units(*character).chars().next()),
                Err(_) => swallow(PyExc_UnicodeDecodeError).map(|()| None).map_err(|_| take_message()),
            }
        }
    }

    fn large_integer(&mut self, digits: &str, radix: u32) -> error::Result<Result<Constant, String>> {
        let digits = [digits.as_bytes(), b"\0"].concat();
        unsafe {
            match PyLong_FromString(digits.as_ptr().cast(), null_mut(), radix as c_int).owned() {
                Ok(value) => Ok(constant_from_object(*value)?.ok_or_else(String::new)),
                Err(_) if PyErr_ExceptionMatches(PyExc_ValueError) != 0 => Ok(Err(take_message())),
                Err(_) => Err(Error::Host),
            }
        }
    }

    fn warn(&mut self, message: &str, line: i32, in_fstring: bool) -> error::Result<bool> {
        unsafe {
            let warned = self.warn_explicit(PyExc_DeprecationWarning, message, line, in_fstring);
            Ok(warned.map(|()| true).or_else(|_| swallow(PyExc_DeprecationWarning).map(|()| false))?)
        }
    }
}

impl compiler::Host for RuntimeHost {
    fn evaluate(&mut self, operation: Operation) -> Option<Constant> {
        unsafe {
            perform(operation).and_then(|result| constant_from_object(*result)).unwrap_or_else(|_| {
                // An interrupt is not the operation's fault, and is delivered again.
                if PyErr_ExceptionMatches(PyExc_KeyboardInterrupt) != 0 {
                    PyErr_SetInterrupt();
                }
                PyErr_Clear();
                None
            })
        }
    }

    fn repr(&mut self, value: &Constant) -> error::Result<Vec<u8>> {
        unsafe { Ok(with_any_utf8(*PyObject_Repr(*object_of(value)?).owned()?, <[u8]>::to_vec)?) }
    }

    fn warn_of_syntax(&mut self, message: &str, line: i32) -> error::Result<()> {
        unsafe { Ok(self.warn_explicit(PyExc_SyntaxWarning, message, line, false)?) }
    }
}

unsafe fn perform(operation: Operation) -> PyResult {
    match operation {
        Operation::Unary(operator, operand) => {
            let operand = object_of(operand)?;
            match operator {
                UnaryOp::Invert => PyNumber_Invert(*operand).owned(),
                UnaryOp::Not => (!is_true(*operand)?).into_py(),
                UnaryOp::UAdd => PyNumber_Positive(*operand).owned(),
                UnaryOp::USub => PyNumber_Negative(*operand).owned(),
            }
        }
        Operation::Binary(left, operator, right) => {
            let (left, right) = (object_of(left)?, object_of(right)?);
            let function = match operator {
                Operator::Add => PyNumber_Add,
                Operator::Sub => PyNumber_Subtract,
                Operator::Mult => PyNumber_Multiply,
                Operator::MatMult => PyNumber_MatrixMultiply,
                Operator::Div => PyNumber_TrueDivide,
                Operator::Mod => PyNumber_Remainder,
                Operator::LShift => PyNumber_Lshift,
                Operator::RShift => PyNumber_Rshift,
                Operator::BitOr => PyNumber_Or,
                Operator::BitXor => PyNumber_Xor,
                Operator::BitAnd => PyNumber_And,
                Operator::FloorDiv => PyNumber_FloorDivide,
                Operator::Pow => return PyNumber_Power(*left, *right, Py_None()).owned(),
            };
            function(*left, *right).owned()
        }
        Operation::Subscript(container, index) => PyObject_GetItem(*object_of(container)?, *object_of(index)?).owned(),
        Operation::Distinct(items) => {
            let seen = PyDict_New().owned()?;
            iterate(*object_of(items)?)?.try_for_each(|item| PyDict_SetItem(*seen, *item?, Py_None()).status())?;
            PySequence_Tuple(*seen).owned()
        }
    }
}
