//! The `unicode_escape` and `raw_unicode_escape` codecs (Objects/unicodeobject.c).

use super::decoder::Decoder;
use super::text_argument;
use crate::algo::text::{Unit, copy_units, leading_run, positions};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

/// What the `unicodedata` module exports (Include/ucnhash.h).
#[repr(C)]
pub struct _PyUnicode_Name_CAPI {
    size: c_int,
    pub getname: unsafe extern "C" fn(*mut PyObject, Py_UCS4, *mut c_char, c_int, c_int) -> c_int,
    pub getcode: unsafe extern "C" fn(*mut PyObject, *const c_char, c_int, *mut Py_UCS4, c_int) -> c_int,
}

pub unsafe fn character_names() -> PyResult<&'static _PyUnicode_Name_CAPI> {
    static mut NAMES: *const _PyUnicode_Name_CAPI = null();
    if NAMES.is_null() {
        NAMES = PyCapsule_Import(c"unicodedata.ucnhash_CAPI".as_ptr(), 1).cast();
    }
    NAMES.as_ref().ok_or(Raised)
}

/// Reads up to the next backslash, and gives what follows that; `None` at the end.
#[inline(always)]
unsafe fn read_to_escape<'a>(decoder: &mut Decoder<'a>) -> PyResult<Option<&'a [u8]>> {
    let rest = decoder.rest();
    if rest.first() != Some(&b'\\') {
        decoder.copy_bytes(leading_run(rest, |byte| byte != b'\\'))?;
    }
    Ok(decoder.rest().get(1..))
}

/// `escape` starts with `x`, `u` or `U`.
#[inline(always)]
unsafe fn read_hex_escape(decoder: &mut Decoder, escape: &[u8], out_of_range: &CStr) -> PyResult<()> {
    let (wanted, truncated) = match escape[0] {
        b'x' => (2, c"truncated \\xXX escape"),
        b'u' => (4, c"truncated \\uXXXX escape"),
        _ => (8, c"truncated \\UXXXXXXXX escape"),
    };
    match leading_digits(&escape[1..], 16, wanted) {
        (_, count) if count < wanted => decoder.fail(2 + count, truncated),
        (ch @ ..=MAX_CODE_POINT, _) => decoder.emit(ch, 2 + wanted),
        _ => decoder.fail(2 + wanted, out_of_range),
    }
}

/// `braced` follows a `\N`.
unsafe fn read_named_escape(decoder: &mut Decoder, braced: &[u8]) -> PyResult<()> {
    const MALFORMED: &CStr = c"malformed \\N character escape";
    let Ok(names) = character_names() else {
        return raise!(PyExc_UnicodeError, "\\N escapes not supported (can't load unicodedata module)");
    };
    let Some(name) = braced.strip_prefix(b"{") else { return decoder.fail(2, MALFORMED) };
    let length = memchr::memchr(b'}', name).unwrap_or(name.len());
    if length == 0 || length == name.len() {
        return decoder.fail(3 + length, MALFORMED);
    }
    let mut ch = 0;
    if c_int::try_from(length)
        .is_ok_and(|length| (names.getcode)(null_mut(), name.as_ptr().cast(), length, &mut ch, 0) != 0)
    {
        return decoder.emit(ch, 4 + length);
    }
    decoder.fail(4 + length, c"unknown Unicode character name")
}

/// An unknown escape stays as it is. `on_invalid` gets the place of the character after its backslash.
pub(super) unsafe fn decode_escapes_quietly(bytes: &[u8], errors: Errors, mut on_invalid: impl FnMut(&u8)) -> PyResult {
    let mut decoder = Decoder::new(bytes, bytes.len(), c"unicodeescape", errors);
    while let Some(escape) = read_to_escape(&mut decoder)? {
        match escape.first() {
            None => decoder.fail(1, c"\\ at end of string")?,
            Some(b'\n') => decoder.at += 2,
            Some(b'0'..=b'7') => {
                let (ch, count) = leading_digits(escape, 8, 3);
                decoder.emit(ch, 1 + count)?;
            }
            Some(b'x' | b'u' | b'U') => read_hex_escape(&mut decoder, escape, c"illegal Unicode character")?,
            Some(b'N') => read_named_escape(&mut decoder, &escape[1..])?,
            Some(letter) => match simple_escape_value(*letter) {
                Some(byte) => decoder.emit(byte.into(), 2)?,
                None => {
                    on_invalid(letter);
                    decoder.copy_bytes(2)?;
                }
            },
        }
    }
    decoder.finish(None)
}

pub unsafe fn decode_unicode_escape(bytes: &[u8], errors: Errors) -> PyResult {
    let mut first_invalid = None;
    let string = decode_escapes_quietly(bytes, errors, |&letter| _ = first_invalid.get_or_insert(letter))?;
    warn_of_invalid_escape(first_invalid).map(|()| string)
}

pub unsafe fn decode_raw_unicode_escape(bytes: &[u8], errors: Errors) -> PyResult {
    let mut decoder = Decoder::new(bytes, bytes.len(), c"rawunicodeescape", errors);
    while let Some(escape) = read_to_escape(&mut decoder)? {
        match escape.first() {
            Some(b'u' | b'U') => read_hex_escape(&mut decoder, escape, c"\\Uxxxxxxxx out of range")?,
            letter => decoder.copy_bytes(1 + usize::from(letter.is_some()))?,
        }
    }
    decoder.finish(None)
}

#[inline(always)]
unsafe fn put_char(ch: u32, cursor: &mut *mut u8, is_plain: impl Fn(u32) -> bool) {
    match ch {
        0x100.. => EscapeSequence::hexadecimal(ch).put(cursor),
        _ if is_plain(ch) => EscapeSequence::of(&[ch as u8]).put(cursor),
        _ => EscapeSequence::in_literal(ch).into_iter().for_each(|escape| escape.put(cursor)),
    }
}

/// Copies `text[run]`, which is Latin-1, and moves the cursor on. That has room for a block.
#[inline(always)]
unsafe fn put_plain<T: Unit>(text: &[T], run: std::ops::Range<usize>, cursor: &mut *mut u8) {
    let length = run.end - run.start;
    match text[run.start..].first_chunk::<{ EscapeSequence::ROOM }>() {
        _ if length == 0 => return,
        Some(block) if length <= block.len() => {
            cursor.cast::<[u8; EscapeSequence::ROOM]>().write(block.map(|ch| ch.code() as u8))
        }
        _ => copy_units(std::slice::from_raw_parts_mut(*cursor, length), &text[run]),
    }
    *cursor = cursor.add(length);
}

#[inline(always)]
unsafe fn encode_escaping(string: *mut PyObject, is_plain: impl Fn(u32) -> bool + Copy) -> PyResult {
    let text = text_argument(string)?;
    let mut out = BytesWriter::with_capacity(text.len() + EscapeSequence::ROOM * text.len().min(256))?;
    with_units!(text, |text| for part in text.chunks(256) {
        let start = out.spare(EscapeSequence::ROOM * part.len())?.as_mut_ptr();
        let (mut cursor, mut done) = (start, 0);
        let needs_escape = |ch: _| !is_plain(Unit::code(ch));
        // In most scripts there are no plain runs worth looking for.
        if part
            .first_chunk::<16>()
            .is_none_or(|start| start.iter().map(|&ch| u8::from(needs_escape(ch))).sum::<u8>() > 4)
        {
            part.iter().for_each(|ch| put_char(ch.code(), &mut cursor, is_plain));
        } else {
            for at in positions(part, needs_escape) {
                put_plain(part, done..at, &mut cursor);
                put_char(part[at].code(), &mut cursor, is_plain);
                done = at + 1;
            }
            put_plain(part, done..part.len(), &mut cursor);
        }
        out.advance(cursor.offset_from_unsigned(start));
    });
    out.finish()
}

pub unsafe fn encode_unicode_escape(string: *mut PyObject, _: Errors) -> PyResult {
    encode_escaping(string, EscapeSequence::is_plain)
}

pub unsafe fn encode_raw_unicode_escape(string: *mut PyObject, _: Errors) -> PyResult {
    match text_argument(string)? {
        Units::Ucs1(text) => new_bytes(text),
        _ => encode_escaping(string, |ch| ch <= 0xff),
    }
}
