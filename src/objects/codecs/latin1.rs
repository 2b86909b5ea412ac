//! The ASCII and Latin-1 codecs (Objects/unicodeobject.c).

use super::decoder::{Decoder, Each};
use super::encoder::{Encoding, encode_with};
use super::text_argument;
use crate::algo::text::{Unit, copy_units, leading_run};
use crate::python::*;

pub unsafe fn decode_latin1(bytes: &[u8], _: Errors) -> PyResult {
    str_from_units(bytes)
}

pub unsafe fn decode_ascii(bytes: &[u8], errors: Errors) -> PyResult {
    if bytes.is_ascii() {
        return str_from_ascii(bytes);
    }
    let mut decoder = Decoder::new(bytes, bytes.len(), c"ascii", errors);
    if let policy @ (ErrorPolicy::Replace | ErrorPolicy::SurrogateEscape) = decoder.policy {
        let stand_in = |byte| if policy == ErrorPolicy::Replace { 0xfffd } else { 0xdc00 + byte };
        let chars = bytes.iter().map(|&byte| if byte < 0x80 { byte.into() } else { stand_in(u32::from(byte)) });
        return decoder.extend(bytes.len(), 0xffff, Each(chars)).and_then(|()| decoder.finish(None));
    }
    loop {
        decoder.copy_bytes(leading_run(decoder.rest(), |byte| byte < 0x80))?;
        if decoder.rest().is_empty() {
            return decoder.finish(None);
        }
        decoder.fail(1, c"ordinal not in range(128)")?;
    }
}

/// Each character up to `max` is its own byte.
struct Ordinals {
    max: u8,
}

impl Encoding for Ordinals {
    fn describe(&self) -> (&'static CStr, &'static CStr) {
        if self.max.is_ascii() {
            (c"ascii", c"ordinal not in range(128)")
        } else {
            (c"latin-1", c"ordinal not in range(256)")
        }
    }

    #[inline(always)]
    unsafe fn encode_run<T: Unit>(&self, text: &[T], out: &mut BytesWriter) -> PyResult<usize> {
        let count = leading_run(text, |ch| ch <= T::from(self.max));
        copy_units(out.append(count)?, &text[..count]);
        Ok(count)
    }

    unsafe fn bad_run<T: Unit>(&self, text: &[T]) -> PyResult<usize> {
        Ok(leading_run(text, |ch| ch > T::from(self.max)))
    }
}

/// Writing every character and advancing past only those that stay avoids a branch.
unsafe fn encode_ignoring<T: Unit>(text: &[T], max: u8) -> PyResult {
    let mut out = BytesWriter::with_capacity(text.len())?;
    let (room, mut length) = (out.spare(text.len())?, leading_run(text, |ch| ch <= T::from(max)));
    copy_units(room, &text[..length]);
    for &ch in &text[length..] {
        room[length] = ch.code() as u8;
        length += usize::from(ch <= T::from(max));
    }
    out.advance(length);
    out.finish()
}

#[inline]
unsafe fn unicode_encode_ucs1(string: *mut PyObject, errors: Errors, max: u8) -> PyResult {
    match text_argument(string)? {
        Units::Ucs1(text) if PyUnicode_MAX_CHAR_VALUE(string) <= max.into() => new_bytes(text),
        text if ErrorPolicy::named(errors) == ErrorPolicy::Ignore => {
            with_units!(text, |text| encode_ignoring(text, max))
        }
        text => encode_with(Ordinals { max }, string, errors, BytesWriter::with_capacity(text.len())?),
    }
}

pub unsafe fn encode_ascii(string: *mut PyObject, errors: Errors) -> PyResult {
    unicode_encode_ucs1(string, errors, 0x7f)
}

pub unsafe fn encode_latin1(string: *mut PyObject, errors: Errors) -> PyResult {
    unicode_encode_ucs1(string, errors, 0xff)
}
