//! The codec behind every single-byte encoding: a table from bytes to characters (Objects/unicodeobject.c).

use super::decoder::{Decoder, Each};
use super::encoder::{Encoding, encode_with};
use super::encoding_map::EncodingMap;
use super::text_argument;
use crate::algo::text::Unit;
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

/// Stands in a table for a byte that means nothing.
pub(super) const UNMAPPED: u32 = 0xfffe;
const UNDEFINED: &CStr = c"character maps to <undefined>";

/// `None` for a missing key as well as for `None`.
unsafe fn look_up(mapping: *mut PyObject, key: u32) -> PyResult<Option<Owned>> {
    match PyObject_GetItem(mapping, *key.into_py()?).owned() {
        Ok(value) => Ok((*value != Py_None()).then_some(value)),
        Err(Raised) => swallow(PyExc_LookupError).map(|()| None),
    }
}

unsafe fn charmap_decode_string<T: Unit>(decoder: &mut Decoder, table: &[T]) -> PyResult<()> {
    let mapped = |&byte: &u8| table.get(usize::from(byte)).map_or(UNMAPPED, |ch| ch.code());
    loop {
        let chars = decoder.rest().iter().map(mapped);
        let (count, bits) =
            chars.clone().take_while(|&ch| ch != UNMAPPED).fold((0, 0), |(count, bits), ch| (count + 1, bits | ch));
        decoder.at += count;
        decoder.extend(count, bits, Each(chars))?;
        if decoder.rest().is_empty() {
            return Ok(());
        }
        decoder.fail(1, UNDEFINED)?;
    }
}

unsafe fn charmap_decode_mapping(decoder: &mut Decoder, mapping: *mut PyObject) -> PyResult<()> {
    while let Some(&byte) = decoder.rest().first() {
        let ch = match look_up(mapping, byte.into())? {
            None => UNMAPPED,
            Some(number) if PyLong_Check(*number) => match long_value::<u32>(*number) {
                Some(ch @ ..=MAX_CODE_POINT) => ch,
                // CPython 3.7 leaves this format unfilled.
                _ => return raise!(PyExc_TypeError, "character mapping must be in range(0x%lx)"),
            },
            Some(string) if !PyUnicode_Check(*string) => {
                return raise!(PyExc_TypeError, "character mapping must return integer, None or str");
            }
            Some(string) if ready_units(*string)?.len() == 1 => units(*string).at(0),
            Some(string) => {
                decoder.at += 1;
                decoder.emit_str(*string)?;
                continue;
            }
        };
        if ch == UNMAPPED { decoder.fail(1, UNDEFINED)? } else { decoder.emit(ch, 1)? }
    }
    Ok(())
}

/// A NULL mapping means Latin-1.
pub unsafe fn decode_charmap(bytes: &[u8], mapping: *mut PyObject, errors: Errors) -> PyResult {
    if mapping.is_null() {
        return decode_latin1(bytes, errors);
    }
    let mut decoder = Decoder::new(bytes, bytes.len(), c"charmap", errors);
    if PyUnicode_CheckExact(mapping) {
        with_units!(ready_units(mapping)?, |table| charmap_decode_string(&mut decoder, table))?;
    } else {
        charmap_decode_mapping(&mut decoder, mapping)?;
    }
    decoder.finish(None)
}

struct Charmap(*mut PyObject);

impl Charmap {
    /// The `bytes` for a character, from a mapping that is not an `EncodingMap`.
    unsafe fn charmapencode_lookup(&self, ch: u32) -> PyResult<Option<Owned>> {
        match look_up(self.0, ch)? {
            Some(number) if PyLong_Check(*number) => match long_value::<u8>(*number) {
                Some(byte) => new_bytes(&[byte]).map(Some),
                None => raise!(PyExc_TypeError, "character mapping must be in range(256)"),
            },
            Some(other) if !PyBytes_Check(*other) => {
                raise!(
                    PyExc_TypeError,
                    "character mapping must return integer, bytes or None, not {:.400}",
                    type_name(*other)
                )
            }
            bytes => Ok(bytes),
        }
    }
}

impl Encoding for Charmap {
    const EXTENDS_ASCII: bool = false;

    fn describe(&self) -> (&'static CStr, &'static CStr) {
        (c"charmap", UNDEFINED)
    }

    unsafe fn encode_run<T: Unit>(&self, text: &[T], out: &mut BytesWriter) -> PyResult<usize> {
        if let Some(map) = EncodingMap::of(self.0) {
            let bytes = text.iter().map_while(|ch| map.byte_for(ch.code()));
            let count = out.spare(text.len())?.iter_mut().zip(bytes).map(|(slot, byte)| *slot = byte).count();
            out.advance(count);
            return Ok(count);
        }
        for (index, ch) in text.iter().enumerate() {
            let Some(bytes) = self.charmapencode_lookup(ch.code())? else { return Ok(index) };
            out.extend(bytes_slice(*bytes))?;
        }
        Ok(text.len())
    }

    unsafe fn question_mark(&self) -> Option<u8> {
        EncodingMap::of(self.0)?.byte_for(b'?'.into())
    }

    unsafe fn bad_run<T: Unit>(&self, text: &[T]) -> PyResult<usize> {
        if let Some(map) = EncodingMap::of(self.0) {
            return Ok(text.iter().take_while(|ch| map.byte_for(ch.code()).is_none()).count().max(1));
        }
        let mut count = 1;
        while count < text.len() && self.charmapencode_lookup(text[count].code())?.is_none() {
            count += 1;
        }
        Ok(count)
    }
}

/// A NULL mapping means Latin-1.
pub unsafe fn encode_charmap(string: *mut PyObject, mapping: *mut PyObject, errors: Errors) -> PyResult {
    if mapping.is_null() {
        return encode_latin1(string, errors);
    }
    encode_with(Charmap(mapping), string, errors, BytesWriter::with_capacity(text_argument(string)?.len())?)
}
