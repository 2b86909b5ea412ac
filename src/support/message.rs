//! Raising exceptions and building strings with Rust's format syntax, where C uses `PyErr_Format`.
//!
//! Use the adapters below only inside `raise!`, `text!` and `note!`: they fail when Python code raises.

use std::fmt::{self, Display, Formatter, Write};

use crate::python::*;

/// Sets an exception and gives the failure value of whatever type is expected: `Err(Raised)`, NULL, -1 or `()`.
///
/// `return raise!(PyExc_TypeError, "'{:.200}' object is not callable", type_name(op));`
macro_rules! raise {
    ($class:expr, $($format:tt)*) => {
        $crate::support::failed($crate::support::set_error($class, format_args!($($format)*)))
    };
}

/// A new `str`, as a `PyResult`: `text!("<cell at {:p}: {}>", cell, Repr(value))`.
macro_rules! text {
    ($($format:tt)*) => { $crate::support::format_text(format_args!($($format)*)) };
}

/// An interned `str` that lives for good, borrowed: `id!("__name__")`.
macro_rules! id {
    ($name:expr) => {{
        static mut INTERNED: *mut PyObject = std::ptr::null_mut();
        if INTERNED.is_null() {
            INTERNED = $crate::objects::intern_for_good($name);
        }
        INTERNED
    }};
}

/// The failure value of the expected type, for use after an exception has been set.
#[inline(always)]
pub fn failed<R: Failure>(_: Raised) -> R {
    R::FAILED
}

#[cold]
#[inline(never)]
pub unsafe fn set_error(class: *mut PyObject, message: fmt::Arguments) -> Raised {
    // Formatting may run Python code, which must not start with an exception set.
    PyErr_Clear();
    if let Ok(message) = format_text(message) {
        PyErr_SetObject(class, *message);
    }
    Raised
}

#[cold]
pub unsafe fn no_memory<R: Failure>() -> R {
    PyErr_NoMemory();
    R::FAILED
}

#[cold]
#[inline(never)]
pub unsafe fn bad_internal_call<R: Failure>() -> R {
    raise!(PyExc_SystemError, "bad argument to internal function")
}

/// Issues a warning from the calling Python line; `Err` if the filters make it an exception.
#[cold]
pub unsafe fn warn(category: *mut PyObject, message: fmt::Arguments) -> PyResult<()> {
    let message = format_text(message)?;
    PyErr_WarnEx(category, PyUnicode_AsUTF8(*message).cast_mut().check()?, 1).status()
}

// A Rust string cannot hold a lone surrogate, so one crosses the formatter as ESCAPE and a private-use character.
const ESCAPE: char = '\u{fdd0}';
const SURROGATES: std::ops::RangeInclusive<u32> = 0xd800..=0xdfff;
const SURROGATE_TO_PRIVATE: u32 = 0x800;

pub unsafe fn format_text(arguments: fmt::Arguments) -> PyResult {
    if let Some(constant) = arguments.as_str() {
        return new_str(constant);
    }
    /// Formatting may run Python code that formats, so the buffer is taken while it is in use.
    static mut SPARE: String = String::new();
    const LARGEST_SPARE: usize = 1024;
    let mut buffer = std::mem::take(&mut SPARE);
    buffer.clear();
    buffer.write_fmt(arguments).map_err(|_| Raised)?;
    if buffer.is_ascii() {
        let text = str_from_ascii(buffer.as_bytes());
        if buffer.capacity() <= LARGEST_SPARE {
            SPARE = buffer;
        }
        return text;
    }
    let mut rest = buffer.chars();
    let mut characters = Vec::new();
    while let Some(ch) = rest.next() {
        characters.push(match (ch == ESCAPE).then(|| rest.next()).flatten() {
            None | Some(ESCAPE) => ch as u32,
            Some(escaped) => (escaped as u32).saturating_sub(SURROGATE_TO_PRIVATE),
        });
    }
    PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND as c_int, characters.as_ptr().cast(), characters.len() as isize)
        .owned()
}

/// `str(object)`: C's `%S` and `%U`. A precision cuts it short.
pub struct Str(pub *mut PyObject);
/// `repr(object)`: C's `%R`.
pub struct Repr(pub *mut PyObject);
/// `ascii(object)`: C's `%A`.
pub struct Ascii(pub *mut PyObject);
/// A `str` used as it is, even if its class overrides `__str__`: C's `%U`.
pub struct Chars(pub *mut PyObject);
/// A NUL-terminated UTF-8 string: C's `%s`.
#[derive(Clone, Copy)]
pub struct CText(pub *const c_char);

/// The `tp_name` of an object's type.
#[inline(always)]
pub unsafe fn type_name<T>(op: *mut T) -> CText {
    CText((*Py_TYPE(op)).tp_name)
}

impl Display for CText {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let text = unsafe { CStr::from_ptr(self.0) };
        // Names are nearly always short and ASCII, and need no decoding, cutting or padding.
        if text.to_bytes().is_ascii()
            && out.width().is_none()
            && out.precision().is_none_or(|most| text.count_bytes() <= most)
        {
            return out.write_str(unsafe { str::from_utf8_unchecked(text.to_bytes()) });
        }
        out.pad(&text.to_string_lossy())
    }
}

impl Display for Chars {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let units = unsafe { ready_units(self.0) }.map_err(|_| fmt::Error)?;
        let length = units.len().min(out.precision().unwrap_or(usize::MAX));
        if let Some(ascii) = unsafe { ascii_str(self.0) } {
            return out.write_str(&ascii[..length]);
        }
        for code in units.chars().take(length) {
            let is_surrogate = SURROGATES.contains(&code);
            if is_surrogate || code == ESCAPE as u32 {
                out.write_char(ESCAPE)?;
            }
            let code = if is_surrogate { code + SURROGATE_TO_PRIVATE } else { code };
            out.write_char(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))?;
        }
        Ok(())
    }
}

macro_rules! display_through {
    ($($adapter:ident: $convert:ident),*) => {$(
        impl Display for $adapter {
            fn fmt(&self, out: &mut Formatter) -> fmt::Result {
                let string = unsafe { $convert(self.0).owned() }.map_err(|_| fmt::Error)?;
                Chars(*string).fmt(out)
            }
        }
    )*};
}
display_through!(Str: PyObject_Str, Repr: PyObject_Repr, Ascii: PyObject_ASCII);
