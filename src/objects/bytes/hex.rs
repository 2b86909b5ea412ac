//! Bytes to and from hexadecimal text (Python/pystrhex.c, `bytes.fromhex`).

use super::ctype::{byte_table, is_space};
use crate::python::*;

#[unsafe(no_mangle)]
pub static mut Py_hexdigits: *const c_char = c"0123456789abcdef".as_ptr();

const NOT_HEX: u8 = 0xff;
static HEX_VALUES: [u8; 256] = byte_table!(|byte| match (byte as char).to_digit(16) {
    Some(value) => value as u8,
    None => NOT_HEX,
});

/// Computed, not looked up, so that loops over it are vectorised.
#[inline(always)]
fn hex_digit(nibble: u8) -> u8 {
    nibble + if nibble < 10 { b'0' } else { b'a' - 10 }
}

fn write_hex(out: &mut [u8], bytes: &[u8]) {
    for (pair, byte) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = [hex_digit(byte >> 4), hex_digit(byte & 0xf)];
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_strhex(start: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    ascii_filled_by(2 * size as usize, |out| write_hex(out, c_slice(start.cast(), size))).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_strhex_bytes(start: *const c_char, size: Py_ssize_t) -> *mut PyObject {
    bytes_filled_by(2 * size as usize, |out| write_hex(out, c_slice(start.cast(), size))).into_c()
}

pub(super) unsafe fn bytes_hex(string: *mut PyObject) -> *mut PyObject {
    _Py_strhex(ByteString::contents(string).as_ptr().cast(), Py_SIZE(string))
}

/// How many bytes were written, or the position of the first character that is out of place.
fn read_hex(out: &mut [u8], text: &[u8]) -> Result<usize, usize> {
    let value = |at: usize| {
        text.get(at).map(|&digit| HEX_VALUES[usize::from(digit)]).filter(|&value| value != NOT_HEX).ok_or(at)
    };
    let (mut at, mut written) = (0, 0);
    while at < text.len() {
        match value(at) {
            Err(_) if is_space(text[at]) => at += 1,
            high => {
                out[written] = high? << 4 | value(at + 1)?;
                (at, written) = (at + 2, written + 1);
            }
        }
    }
    Ok(written)
}

pub(super) unsafe fn bytes_fromhex(class: *mut PyTypeObject, string: StrArg) -> PyResult {
    let mut writer = BytesWriter::with_capacity(units(*string).len() / 2)?;
    let outcome = match ascii_str(*string) {
        Some(text) => read_hex(writer.spare(text.len() / 2)?, text.as_bytes()),
        None => Err(units(*string).chars().take_while(|&ch| ch < 0x80).count()),
    };
    match outcome {
        Ok(length) => writer.advance(length),
        Err(at) => return raise!(PyExc_ValueError, "non-hexadecimal number found in fromhex() arg at position {at}"),
    }
    let kind = if PyType_HasFeature(class, TypeFlags::BYTES_SUBCLASS) { ByteString::Bytes } else { ByteString::Array };
    let result = kind.converted(writer.finish()?)?;
    if Py_TYPE(*result) == class { Ok(result) } else { call(class.cast(), &[*result]) }
}
