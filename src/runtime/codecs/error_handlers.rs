//! The registry of error handlers, and the standard ones (Python/codecs.c).
//!
//! A handler takes a Unicode error, and returns a replacement and the position to go on from.

use crate::python::*;

type Object = *mut PyObject;
type Answer = PyResult<(Owned, Py_ssize_t)>;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Encode,
    Decode,
    Translate,
}

/// What an exception says went wrong.
struct Fault {
    exception: Object,
    direction: Direction,
    /// A `bytes` when decoding, else a `str`.
    input: Owned,
    start: Py_ssize_t,
    end: Py_ssize_t,
}

impl Fault {
    unsafe fn read(exception: Object, accepted: &[Direction]) -> PyResult<Self> {
        type Bound = unsafe extern "C" fn(Object, *mut Py_ssize_t) -> c_int;
        for &direction in accepted {
            let (class, get_start, get_end, get_object): (_, Bound, Bound, unaryfunc) = match direction {
                Direction::Encode => (
                    PyExc_UnicodeEncodeError,
                    PyUnicodeEncodeError_GetStart,
                    PyUnicodeEncodeError_GetEnd,
                    PyUnicodeEncodeError_GetObject,
                ),
                Direction::Decode => (
                    PyExc_UnicodeDecodeError,
                    PyUnicodeDecodeError_GetStart,
                    PyUnicodeDecodeError_GetEnd,
                    PyUnicodeDecodeError_GetObject,
                ),
                Direction::Translate => (
                    PyExc_UnicodeTranslateError,
                    PyUnicodeTranslateError_GetStart,
                    PyUnicodeTranslateError_GetEnd,
                    PyUnicodeTranslateError_GetObject,
                ),
            };
            if PyObject_TypeCheck(exception, class.cast()) {
                let (mut start, mut end) = (0, 0);
                get_start(exception, &mut start).check()?;
                get_end(exception, &mut end).check()?;
                return Ok(Fault {
                    exception,
                    direction,
                    input: get_object(exception).owned()?,
                    start: start.max(0),
                    end,
                });
            }
        }
        raise!(PyExc_TypeError, "don't know how to handle {:.200} in error callback", type_name(exception))
    }

    /// The bytes or characters at fault.
    unsafe fn codes(&self) -> impl Iterator<Item = u32> {
        let input = if self.direction == Direction::Decode {
            Units::Ucs1(bytes_slice(*self.input))
        } else {
            units(*self.input)
        };
        (self.start..self.end).map(move |index| input.at(index as usize))
    }

    /// Answers with the bytes that `write` gives for each code.
    unsafe fn bytes_for_each(&self, mut write: impl FnMut(&mut BytesWriter, u32) -> PyResult<()>) -> Answer {
        let mut out = BytesWriter::with_capacity(0)?;
        self.codes().try_for_each(|code| write(&mut out, code))?;
        Ok((out.finish()?, self.end))
    }

    /// The same, as ASCII text.
    unsafe fn text_for_each(&self, write: impl FnMut(&mut BytesWriter, u32) -> PyResult<()>) -> Answer {
        Ok((str_from_ascii(bytes_slice(*self.bytes_for_each(write)?.0))?, self.end))
    }

    unsafe fn give_up<T>(&self) -> PyResult<T> {
        PyCodec_StrictErrors(self.exception);
        Err(Raised)
    }
}

const ANY_DIRECTION: &[Direction] = &[Direction::Encode, Direction::Decode, Direction::Translate];

unsafe fn strict_errors(_: Object, exception: Object) -> Answer {
    if !PyExceptionInstance_Check(exception) {
        return raise!(PyExc_TypeError, "codec must pass exception instance");
    }
    PyErr_SetObject(Py_TYPE(exception).cast(), exception);
    Err(Raised)
}

unsafe fn ignore_errors(_: Object, exception: Object) -> Answer {
    Ok((new_str("")?, Fault::read(exception, ANY_DIRECTION)?.end))
}

unsafe fn replace_errors(_: Object, exception: Object) -> Answer {
    let fault = Fault::read(exception, ANY_DIRECTION)?;
    let (mark, count) = match fault.direction {
        Direction::Encode => ("?", fault.end - fault.start),
        Direction::Decode => ("\u{fffd}", 1),
        Direction::Translate => ("\u{fffd}", fault.end - fault.start),
    };
    Ok((PySequence_Repeat(*new_str(mark)?, count).owned()?, fault.end))
}

unsafe fn xmlcharrefreplace_errors(_: Object, exception: Object) -> Answer {
    Fault::read(exception, &[Direction::Encode])?
        .text_for_each(|out, ch| out.extend(&EscapeSequence::xml_reference(ch)))
}

unsafe fn backslashreplace_errors(_: Object, exception: Object) -> Answer {
    Fault::read(exception, ANY_DIRECTION)?.text_for_each(|out, code| out.extend(&EscapeSequence::hexadecimal(code)))
}

unsafe fn namereplace_errors(_: Object, exception: Object) -> Answer {
    let (fault, names) = (Fault::read(exception, &[Direction::Encode])?, character_names()?);
    fault.text_for_each(|out, ch| {
        let mut name = [0; 256];
        if (names.getname)(null_mut(), ch, name.as_mut_ptr(), name.len() as c_int, 1) == 0 {
            return out.extend(&EscapeSequence::hexadecimal(ch));
        }
        [br"\N{", CStr::from_ptr(name.as_ptr()).to_bytes(), b"}"].iter().try_for_each(|piece| out.extend(piece))
    })
}

/// How a UTF would write a surrogate, were it allowed: in 3 bytes for UTF-8, else as one code unit.
#[derive(Clone, Copy)]
struct SurrogateForm {
    size: usize,
    big_endian: bool,
}

impl SurrogateForm {
    fn of(encoding: &str) -> Option<Self> {
        let name = encoding.to_ascii_lowercase().replace(['-', '_'], "");
        let (size, big_endian) = match name.as_str() {
            "utf8" | "cputf8" => (3, true),
            "utf16" | "utf16le" | "utf16be" => (2, name.ends_with("be")),
            "utf32" | "utf32le" | "utf32be" => (4, name.ends_with("be")),
            _ => return None,
        };
        Some(SurrogateForm { size, big_endian })
    }

    /// Where each byte goes in the number that they make together.
    fn shifts(self) -> impl Iterator<Item = usize> {
        (0..self.size).map(move |index| 8 * if self.big_endian { self.size - 1 - index } else { index })
    }

    fn spread(self, ch: u32) -> u32 {
        if self.size == 3 { 0xed_8080 | (ch & 0xfc0) << 2 | ch & 0x3f } else { ch }
    }

    fn encode(self, ch: u32) -> impl Iterator<Item = u8> {
        self.shifts().map(move |shift| (self.spread(ch) >> shift) as u8)
    }

    fn decode(self, bytes: &[u8]) -> Option<u32> {
        let number: u32 =
            self.shifts().zip(bytes.get(..self.size)?).map(|(shift, &byte)| u32::from(byte) << shift).sum();
        let ch = if self.size == 3 { 0xd000 | number >> 2 & 0xfc0 | number & 0x3f } else { number };
        (is_surrogate_code(ch) && self.spread(ch) == number).then_some(ch)
    }
}

unsafe fn surrogatepass_errors(_: Object, exception: Object) -> Answer {
    let fault = Fault::read(exception, &[Direction::Encode, Direction::Decode])?;
    let encoding = PyUnicodeEncodeError_GetEncoding(exception).owned()?;
    let Some(form) = SurrogateForm::of(utf8_str(*encoding)?) else { return fault.give_up() };
    if fault.direction == Direction::Encode {
        return fault.bytes_for_each(|out, ch| match is_surrogate_code(ch) {
            true => form.encode(ch).try_for_each(|byte| out.push(byte)),
            false => fault.give_up(),
        });
    }
    match form.decode(&bytes_slice(*fault.input)[fault.start as usize..]) {
        Some(ch) => Ok((unicode_char(ch)?, fault.start + form.size as Py_ssize_t)),
        None => fault.give_up(),
    }
}

unsafe fn surrogateescape_errors(_: Object, exception: Object) -> Answer {
    let fault = Fault::read(exception, &[Direction::Encode, Direction::Decode])?;
    if fault.direction == Direction::Encode {
        return fault.bytes_for_each(
            |out, ch| if matches!(ch, 0xdc80..=0xdcff) { out.push(ch as u8) } else { fault.give_up() },
        );
    }
    // An ASCII byte is never smuggled.
    let escaped: Vec<u32> = fault.codes().take(4).take_while(|&byte| byte >= 0x80).map(|byte| 0xdc00 + byte).collect();
    if escaped.is_empty() {
        fault.give_up()
    } else {
        Ok((str_from_units(&escaped)?, fault.start + escaped.len() as Py_ssize_t))
    }
}

macro_rules! standard_handlers {
    ($($name:literal $(or $export:ident)? => $function:ident: $signature:literal, $doc:literal;)*) => {
        static mut STANDARD_HANDLERS: [(&str, PyMethodDef); [$($name),*].len()] = [$(($name, method!($function: $signature, $doc))),*];

        $($(
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $export(exception: Object) -> Object {
                returned_pointer($function(null_mut(), exception))
            }
        )?)*
    };
}

standard_handlers! {
    "strict" or PyCodec_StrictErrors => strict_errors: "strict_errors(error, /)", "Raise the error.";
    "ignore" or PyCodec_IgnoreErrors => ignore_errors: "ignore_errors(error, /)", "Skip what is at fault.";
    "replace" or PyCodec_ReplaceErrors => replace_errors: "replace_errors(error, /)", "Put a mark in place of what is at fault.";
    "xmlcharrefreplace" or PyCodec_XMLCharRefReplaceErrors =>
        xmlcharrefreplace_errors: "xmlcharrefreplace_errors(error, /)", "Write XML character references.";
    "backslashreplace" or PyCodec_BackslashReplaceErrors =>
        backslashreplace_errors: "backslashreplace_errors(error, /)", "Write hexadecimal escapes.";
    "namereplace" or PyCodec_NameReplaceErrors => namereplace_errors: "namereplace_errors(error, /)", "Write the characters' names.";
    "surrogatepass" => surrogatepass_errors: "surrogatepass(error, /)", "Treat surrogates as any other character.";
    "surrogateescape" => surrogateescape_errors: "surrogateescape(error, /)", "Carry undecodable bytes as surrogates.";
}

/// A borrowed dict from names to handlers.
unsafe fn error_registry() -> PyResult<Object> {
    let interp = current_interpreter();
    if (*interp).codec_error_registry.is_null() {
        let handlers = PyDict_New().owned()?;
        for (name, definition) in &mut STANDARD_HANDLERS {
            dict_put(*handlers, name, PyCFunction_NewEx(definition, null_mut(), null_mut()).owned())?;
        }
        Py_XSETREF(&raw mut (*interp).codec_error_registry, handlers.into_raw());
    }
    Ok((*interp).codec_error_registry)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCodec_RegisterError(name: Errors, handler: Object) -> c_int {
    if PyCallable_Check(handler) == 0 {
        return raise!(PyExc_TypeError, "handler must be callable");
    }
    c_result(|| PyDict_SetItemString(error_registry()?, name, handler).status())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCodec_LookupError(name: Errors) -> Object {
    let name = if name.is_null() { c"strict".as_ptr() } else { name };
    c_result(|| match Owned::new_ref_or_none(PyDict_GetItemString(error_registry()?, name)) {
        Some(handler) => Ok(handler),
        None => raise!(PyExc_LookupError, "unknown error handler name '{:.400}'", CText(name)),
    })
}
