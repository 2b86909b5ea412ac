//! `PyUnicode_FromFormatV`: C's `printf` for Python strings (Objects/unicodeobject.c).

use crate::python::*;

/// `%[0][width][.precision][l, ll or z]conversion`
#[derive(Default)]
struct Specifier {
    zero: bool,
    width: usize,
    precision: Option<usize>,
    /// The argument has 64 bits, not 32.
    long: bool,
    /// Zero if the format ends early.
    conversion: u8,
}

unsafe fn take_number(rest: &mut &[u8], what: &str) -> PyResult<Option<usize>> {
    let digits;
    (digits, *rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    match str::from_utf8_unchecked(digits).parse::<Py_ssize_t>() {
        Ok(number) => Ok(Some(number as usize)),
        Err(_) if digits.is_empty() => Ok(None),
        Err(_) => raise!(PyExc_ValueError, "{what} too big"),
    }
}

/// `rest` starts after the `%`.
unsafe fn take_specifier(rest: &mut &[u8]) -> PyResult<Specifier> {
    let mut specifier = Specifier { zero: rest.starts_with(b"0"), ..Specifier::default() };
    specifier.width = take_number(rest, "width")?.unwrap_or(0);
    if let [b'.', after @ ..] = *rest {
        *rest = after;
        specifier.precision = take_number(rest, "precision")?;
        if rest.starts_with(b"%") {
            return Ok(specifier);
        }
    }
    let modifier = match *rest {
        [b'l' | b'z', b'd' | b'i' | b'u', ..] => 1,
        [b'l', b'l', b'd' | b'i' | b'u', ..] => 2,
        _ => 0,
    };
    specifier.long = modifier > 0;
    specifier.conversion = rest.split_off(..=modifier).map_or(0, |taken| taken[modifier]);
    Ok(specifier)
}

impl Specifier {
    unsafe fn write_number(&self, writer: &mut TextWriter, digits: impl ToString) -> PyResult<()> {
        let digits = digits.to_string();
        let length = digits.len().max(self.precision.unwrap_or(0));
        writer.push_fill(if self.zero { b'0' } else { b' ' }.into(), self.width.saturating_sub(length))?;
        writer.push_fill(b'0'.into(), length - digits.len())?;
        writer.push_ascii(&digits)
    }

    unsafe fn write_str(&self, writer: &mut TextWriter, string: *mut PyObject) -> PyResult<()> {
        let length = ready_units(string)?.len().min(self.precision.unwrap_or(usize::MAX));
        writer.push_fill(b' '.into(), self.width.saturating_sub(length))?;
        writer.push_slice(string, 0..length)
    }

    /// The precision counts bytes here.
    unsafe fn write_utf8(&self, writer: &mut TextWriter, utf8: *const c_char) -> PyResult<()> {
        let length = self.precision.map_or_else(|| libc::strlen(utf8), |limit| libc::strnlen(utf8, limit));
        self.write_str(writer, *PyUnicode_DecodeUTF8(utf8, length as Py_ssize_t, c"replace".as_ptr()).owned()?)
    }

    /// `false` if the conversion is unknown.
    unsafe fn write(&self, writer: &mut TextWriter, arguments: &mut VaList) -> PyResult<bool> {
        match self.conversion {
            b'%' => writer.push_ascii("%"),
            b'c' => match arguments.arg::<Py_UCS4>() {
                ch @ 0..=0x10_ffff => writer.push_char(ch),
                _ => raise!(PyExc_OverflowError, "character argument not in range(0x110000)"),
            },
            b'd' | b'i' if self.long => self.write_number(writer, arguments.arg::<c_long>()),
            b'd' | b'i' => self.write_number(writer, arguments.arg::<c_int>()),
            b'u' if self.long => self.write_number(writer, arguments.arg::<c_ulong>()),
            b'u' => self.write_number(writer, arguments.arg::<c_uint>()),
            b'x' => self.write_number(writer, format_args!("{:x}", arguments.arg::<c_uint>())),
            b'p' => writer.push_ascii(&format!("{:#x}", arguments.arg::<usize>())),
            b's' => self.write_utf8(writer, arguments.arg()),
            b'U' => self.write_str(writer, arguments.arg()),
            b'V' => match (arguments.arg::<*mut PyObject>(), arguments.arg()) {
                (string, fallback) if string.is_null() => self.write_utf8(writer, fallback),
                (string, _) => self.write_str(writer, string),
            },
            b'S' => self.write_str(writer, *PyObject_Str(arguments.arg()).owned()?),
            b'R' => self.write_str(writer, *PyObject_Repr(arguments.arg()).owned()?),
            b'A' => self.write_str(writer, *PyObject_ASCII(arguments.arg()).owned()?),
            _ => return Ok(false),
        }
        .map(|()| true)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_FromFormatV(format: *const c_char, arguments: *mut VaList) -> *mut PyObject {
    let (mut rest, mut arguments) = (CStr::from_ptr(format).to_bytes(), *arguments);
    c_result(|| {
        let mut writer = TextWriter::new();
        loop {
            let (literal, directive) = rest.split_at(memchr::memchr(b'%', rest).unwrap_or(rest.len()));
            if let Some(byte) = literal.iter().find(|byte| !byte.is_ascii()) {
                return raise!(
                    PyExc_ValueError,
                    "PyUnicode_FromFormatV() expects an ASCII-encoded format string, got a non-ASCII byte: {byte:#04x}"
                );
            }
            writer.push_ascii(str::from_utf8_unchecked(literal))?;
            rest = directive.get(1..).unwrap_or_default();
            // After an unknown conversion the remaining arguments cannot be found, so the rest is copied as it is.
            if !take_specifier(&mut rest)?.write(&mut writer, &mut arguments)? {
                _PyUnicodeWriter_WriteLatin1String(&mut writer.0, directive.as_ptr().cast(), directive.len() as isize)
                    .check()?;
                return writer.finish();
            }
        }
    })
}
