//! `bytes`: formatting with `%`, and from C's arguments (Objects/bytesobject.c).

use std::io::Write;

use super::index_value;
use crate::algo::text::percent::{Directive, Layout};
use crate::algo::text::position;
use crate::python::*;

/// `format % operand`, for a `bytes` or a `bytearray`.
pub(crate) unsafe fn percent_format_bytes(format: *mut PyObject, operand: *mut PyObject) -> PyResult {
    let text = Buffer::get(format)?;
    let mut operands = PercentOperands::new(operand, "bytes", |key| new_bytes(&text[key]));
    let mut out = BytesWriter::with_capacity(text.len() + 64)?;
    let mut at = 0;
    while let Some(percent) = position(&text[at..], |byte| byte == b'%').map(|distance| at + distance) {
        out.extend(&text[at..percent])?;
        if text.get(percent + 1) == Some(&b'%') {
            out.push(b'%')?;
            at = percent + 2;
            continue;
        }
        let directive = Directive::parse(&text, percent + 1, &mut operands)?;
        write_operand(&mut out, &directive, operands.next()?)?;
        at = directive.end;
    }
    out.extend(&text[at..])?;
    operands.finish()?;
    ByteString::of(format).converted(out.finish()?)
}

#[inline(always)]
unsafe fn write_operand(out: &mut BytesWriter, directive: &Directive, value: *mut PyObject) -> PyResult<()> {
    let number = match directive.conversion as u8 {
        b's' | b'b' if directive.is_plain() && PyBytes_Check(value) => return out.extend(bytes_slice(value)),
        b'd' | b'i' if directive.is_plain() && PyLong_CheckExact(value) => {
            return with_long_text(value, 10, false, |digits| out.extend(digits.as_bytes()));
        }
        b's' | b'b' => return write_text(out, directive, bytes_slice(*format_obj(value)?)),
        b'r' | b'a' => return write_text(out, directive, utf8_str(*PyObject_ASCII(value).owned()?)?.as_bytes()),
        b'c' => return write_laid_out(out, directive.text_layout(1), &[byte_converter(value)?]),
        b'i' => percent_integer(value, &Directive { conversion: b'd'.into(), ..*directive })?,
        b'd' | b'u' | b'o' | b'x' | b'X' => percent_integer(value, directive)?,
        b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => match PyFloat_AsDouble(value).or_raised() {
            Ok(number) => percent_float(*number.into_py()?, directive)?,
            Err(Raised) => return raise!(PyExc_TypeError, "float argument required, not {:.200}", type_name(value)),
        },
        other => {
            let (shown, index) = (char::from(other), directive.end - 1);
            return raise!(PyExc_ValueError, "unsupported format character '{shown}' ({other:#x}) at index {index}");
        }
    };
    let digits = utf8_str(*number)?.as_bytes();
    write_laid_out(out, directive.number_layout(digits), digits)
}

unsafe fn write_text(out: &mut BytesWriter, directive: &Directive, text: &[u8]) -> PyResult<()> {
    let text = &text[..text.len().min(directive.precision.unwrap_or(usize::MAX))];
    write_laid_out(out, directive.text_layout(text.len()), text)
}

unsafe fn write_laid_out(out: &mut BytesWriter, layout: Layout, text: &[u8]) -> PyResult<()> {
    out.repeat(b' ', layout.spaces_before)?;
    layout.sign.iter().chain(&text[layout.prefix.clone()]).try_for_each(|&byte| out.push(byte))?;
    out.repeat(b'0', layout.zeros)?;
    out.extend(&text[layout.prefix.end..])?;
    out.repeat(b' ', layout.spaces_after)
}

/// The `bytes` for `%b`.
unsafe fn format_obj(value: *mut PyObject) -> PyResult {
    if PyBytes_Check(value) {
        return Ok(Owned::new_ref(value));
    }
    if !PyByteArray_Check(value)
        && let Some(bytes) = call_dunder_bytes(value)?
    {
        return Ok(bytes);
    }
    if PyObject_CheckBuffer(value) {
        return PyBytes_FromObject(value).owned();
    }
    raise!(
        PyExc_TypeError,
        "%b requires a bytes-like object, or an object that implements __bytes__, not '{:.100}'",
        type_name(value)
    )
}

unsafe fn byte_converter(value: *mut PyObject) -> PyResult<u8> {
    if let Some(byte) = SingleByte::of(value) {
        return Ok(byte);
    }
    let Ok(number) = index_value(value, null_mut()) else {
        swallow(PyExc_TypeError)?;
        return raise!(PyExc_TypeError, "%c requires an integer in range(256) or a single byte");
    };
    u8::try_from(number).or_else(|_| raise!(PyExc_OverflowError, "%c arg not in range(256)"))
}

/// Writes the directive after a `%`, and returns what follows it, or `None` if it is unknown. Widths are ignored.
unsafe fn write_c_argument<'a>(
    out: &mut Vec<u8>,
    directive: &'a [u8],
    args: &mut VaList,
) -> PyResult<Option<&'a [u8]>> {
    let options = directive.iter().take_while(|&&byte| byte != b'%' && !byte.is_ascii_alphabetic()).count();
    let precision =
        directive[..options].split(|&byte| byte == b'.').nth(1).map_or(0, |digits| leading_digits(digits, 10, 9).0);
    let (is_wide, rest) = match &directive[options..] {
        rest @ [b'l' | b'z', b'd' | b'u', ..] => (true, &rest[1..]),
        rest => (false, rest),
    };
    let written = match rest.first() {
        Some(b'd') if is_wide => write!(out, "{}", args.arg::<c_long>()),
        Some(b'u') if is_wide => write!(out, "{}", args.arg::<c_ulong>()),
        Some(b'd' | b'i') => write!(out, "{}", args.arg::<c_int>()),
        Some(b'u') => write!(out, "{}", args.arg::<c_uint>()),
        Some(b'x') => write!(out, "{:x}", args.arg::<c_uint>()),
        Some(b'p') => write!(out, "{:#x}", args.arg::<usize>()),
        Some(b'%') => out.write_all(b"%"),
        Some(b'c') => match u8::try_from(args.arg::<c_int>()) {
            Ok(byte) => out.write_all(&[byte]),
            Err(_) => {
                return raise!(
                    PyExc_OverflowError,
                    "PyBytes_FromFormatV(): %c format expects an integer in range [0; 255]"
                );
            }
        },
        Some(b's') => {
            let string = args.arg::<*const c_char>();
            let length = libc::strnlen(string, if precision == 0 { usize::MAX } else { precision as usize });
            out.write_all(c_slice(string.cast(), length as Py_ssize_t))
        }
        _ => return Ok(None),
    };
    written.map_or_else(|_| no_memory(), |()| Ok(Some(&rest[1..])))
}

/// From an unknown directive on, the format is copied as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_FromFormatV(format: *const c_char, args: *mut VaList) -> *mut PyObject {
    c_result(|| {
        let (mut rest, mut out) = (CStr::from_ptr(format).to_bytes(), Vec::new());
        while let Some(percent) = memchr::memchr(b'%', rest) {
            out.extend_from_slice(&rest[..percent]);
            rest = &rest[percent..];
            let Some(after) = write_c_argument(&mut out, &rest[1..], &mut *args)? else { break };
            rest = after;
        }
        ByteString::Bytes.joined(&out, rest)
    })
}
