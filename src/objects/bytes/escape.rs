//! Backslash escapes in bytes: `repr` writes them, and literals are read through them (Objects/bytesobject.c).

use std::fmt;
use std::ops::Deref;

use crate::algo::digits::digit_value;
use crate::algo::text::copy_slice;
use crate::python::*;

/// The two digits of each byte, the first in the low half.
static HEXADECIMAL_PAIRS: [u16; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [0; 256], 0);
    while byte < pairs.len() {
        pairs[byte] = u16::from_le_bytes([digits[byte / 16], digits[byte % 16]]);
        byte += 1;
    }
    pairs
};

/// The few ASCII characters that stand for one character.
#[derive(Clone, Copy)]
pub struct EscapeSequence {
    /// As one number, so that it stays in registers: a wide load must wait long for several narrow stores.
    text: u128,
    length: usize,
}

impl Deref for EscapeSequence {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        // SAFETY: any number can be read as its bytes.
        let bytes = unsafe { &*(&raw const self.text).cast::<[u8; Self::ROOM]>() };
        &bytes[..self.length]
    }
}

impl fmt::Display for EscapeSequence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(str::from_utf8(self).map_err(|_| fmt::Error)?)
    }
}

impl EscapeSequence {
    /// The room that writing one takes, which is more than its length.
    pub const ROOM: usize = size_of::<u128>();

    #[inline(always)]
    pub fn of(ascii: &[u8]) -> Self {
        let mut text = [0; Self::ROOM];
        text[..ascii.len()].copy_from_slice(ascii);
        EscapeSequence { text: u128::from_le_bytes(text), length: ascii.len() }
    }

    /// `\xe9`, `\u20ac` or `\U0001f40d`.
    #[inline(always)]
    pub fn hexadecimal(ch: u32) -> Self {
        match ch {
            ..0x100 => Self::with_digits::<2>(b'x', ch),
            0x100..0x1_0000 => Self::with_digits::<4>(b'u', ch),
            _ => Self::with_digits::<8>(b'U', ch),
        }
    }

    #[inline(always)]
    fn with_digits<const DIGITS: usize>(letter: u8, ch: u32) -> Self {
        let pair = |place: usize| u64::from(HEXADECIMAL_PAIRS[(ch >> (8 * place)) as usize & 0xff]);
        let digits = (0..DIGITS / 2).fold(0, |digits, place| digits << 16 | pair(place));
        let text = u128::from(digits) << 16 | u128::from(u16::from_le_bytes([b'\\', letter]));
        EscapeSequence { text, length: 2 + DIGITS }
    }

    /// Gives the length. Copying the whole array costs less than copying a varying part of it.
    #[inline(always)]
    pub fn write_into(self, room: &mut [u8]) -> usize {
        room[..Self::ROOM].copy_from_slice(&self.text.to_le_bytes());
        self.length
    }

    /// Writes at `cursor`, which has [`ROOM`](Self::ROOM), and moves it on.
    #[inline(always)]
    pub unsafe fn put(self, cursor: &mut *mut u8) {
        cursor.cast::<u64>().write_unaligned(self.text as u64);
        if self.length > size_of::<u64>() {
            cursor.cast::<u64>().add(1).write_unaligned((self.text >> u64::BITS) as u64);
        }
        *cursor = cursor.add(self.length);
    }

    #[inline(always)]
    pub unsafe fn write_to(self, out: &mut BytesWriter) -> PyResult<()> {
        let length = self.write_into(out.spare(Self::ROOM)?);
        out.advance(length);
        Ok(())
    }

    /// `&#8364;`.
    pub fn xml_reference(ch: u32) -> Self {
        let digits = ch.checked_ilog10().unwrap_or(0) as usize + 1;
        let mut text = *b"&#;;;;;;;;;;;;;;";
        (0..digits).for_each(|place| text[1 + digits - place] = b'0' + (ch / 10_u32.pow(place as u32) % 10) as u8);
        EscapeSequence { text: u128::from_le_bytes(text), length: 3 + digits }
    }

    /// Whether a character stands for itself in a literal.
    #[inline(always)]
    pub fn is_plain(ch: u32) -> bool {
        (0x20..0x7f).contains(&ch) & (ch != 0x5c)
    }

    /// How a character is written in a literal, if not as itself. Quotes are the caller's business.
    #[inline(always)]
    pub fn in_literal(ch: u32) -> Option<Self> {
        match ch {
            _ if Self::is_plain(ch) => None,
            0x5c => Some(Self::of(br"\\")),
            0x09 => Some(Self::of(br"\t")),
            0x0a => Some(Self::of(br"\n")),
            0x0d => Some(Self::of(br"\r")),
            _ => Some(Self::hexadecimal(ch)),
        }
    }
}

/// The byte that a backslash and this character stand for, in both kinds of literal.
pub(crate) fn simple_escape_value(letter: u8) -> Option<u8> {
    let index = br#"\'"abfnrtv"#.iter().position(|&known| known == letter)?;
    Some(b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index])
}

/// The value of up to `limit` digits at the start of `text`, and how many there are.
#[inline(always)]
pub(crate) fn leading_digits(text: &[u8], radix: u32, limit: usize) -> (u32, usize) {
    let digits = text.iter().take(limit).map(|&digit| u32::from(digit_value(digit))).take_while(|&digit| digit < radix);
    digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1))
}

fn escaped_length(text: &[u8], quote: u8) -> usize {
    let width = |&byte: &u8| -> u8 {
        let has_letter = [b'\\', b'\t', b'\n', b'\r', quote].iter().fold(false, |any, &other| any | (byte == other));
        if has_letter {
            2
        } else if (0x20..0x7f).contains(&byte) {
            1
        } else {
            4
        }
    };
    // Short enough to count in byte lanes.
    text.chunks(48).map(|block| usize::from(block.iter().map(width).sum::<u8>())).sum()
}

/// How a literal writes each byte other than its quote, and in how many characters.
static SPELLINGS: [([u8; 4], u8); 256] = {
    let (mut table, mut byte) = ([([0; 4], 0); 256], 0);
    while byte < table.len() {
        let [high, low] = HEXADECIMAL_PAIRS[byte].to_le_bytes();
        table[byte] = match byte as u8 {
            b'\\' => (*br"\\  ", 2),
            b'\t' => (*br"\t  ", 2),
            b'\n' => (*br"\n  ", 2),
            b'\r' => (*br"\r  ", 2),
            plain @ b' '..=b'~' => ([plain; 4], 1),
            _ => ([b'\\', b'x', high, low], 4),
        };
        byte += 1;
    }
    table
};

fn escape_into(out: &mut [u8], text: &[u8], quote: u8) {
    if out.len() == text.len() {
        return copy_slice(out, text);
    }
    let spell = |byte: u8| if byte == quote { ([b'\\', quote, 0, 0], 2) } else { SPELLINGS[usize::from(byte)] };
    // Each byte is written as four, which the next overwrites in part. The last few have no room for that.
    let (groups, _) = text[..text.len().saturating_sub(3)].as_chunks::<4>();
    let mut at = 0;
    for group in groups {
        for (spelling, length) in group.map(spell) {
            out[at..at + 4].copy_from_slice(&spelling);
            at += usize::from(length);
        }
    }
    for (spelling, length) in text[4 * groups.len()..].iter().map(|&byte| spell(byte)) {
        copy_slice(&mut out[at..], &spelling[..length.into()]);
        at += usize::from(length);
    }
}

/// What stands between the single quotes of a literal.
pub unsafe fn escaped_bytes(text: &[u8]) -> PyResult {
    bytes_filled_by(escaped_length(text, b'\''), |out| escape_into(out, text, b'\''))
}

pub(crate) fn best_quote(text: &[u8]) -> u8 {
    if text.contains(&b'\'') && !text.contains(&b'"') { b'"' } else { b'\'' }
}

pub(crate) unsafe fn bytes_literal(text: &[u8], quote: u8, escaped_quote: u8) -> PyResult {
    let length = escaped_length(text, escaped_quote);
    ascii_filled_by(length + 3, |out| {
        (out[0], out[1], out[length + 2]) = (b'b', quote, quote);
        escape_into(&mut out[2..length + 2], text, escaped_quote);
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_Repr(bytes: *mut PyObject, smart_quotes: c_int) -> *mut PyObject {
    let quote = if smart_quotes != 0 { best_quote(bytes_slice(bytes)) } else { b'\'' };
    bytes_literal(bytes_slice(bytes), quote, quote).into_c()
}

/// Copies text with no escapes, from UTF-8 into `encoding` if there is one.
unsafe fn write_recoded(
    out: &mut BytesWriter,
    plain: &[u8],
    encoding: *const c_char,
    errors: *const c_char,
) -> PyResult<()> {
    if encoding.is_null() || plain.is_ascii() {
        return out.extend(plain);
    }
    let text = PyUnicode_DecodeUTF8(plain.as_ptr().cast(), plain.len() as Py_ssize_t, errors).owned()?;
    out.extend(bytes_slice(*PyUnicode_AsEncodedString(*text, encoding, errors).owned()?))
}

unsafe fn handle_bad_hex_escape(out: &mut BytesWriter, errors: *const c_char, position: usize) -> PyResult<()> {
    match ErrorPolicy::named(errors) {
        ErrorPolicy::Strict => raise!(PyExc_ValueError, "invalid \\x escape at position {position}"),
        ErrorPolicy::Replace => out.push(b'?'),
        ErrorPolicy::Ignore => Ok(()),
        _ => raise!(PyExc_ValueError, "decoding error; unknown error handling code: {:.400}", CText(errors)),
    }
}

/// An unknown escape stays as it is; `first_invalid` then points just after its backslash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyBytes_DecodeEscape(
    start: *const c_char,
    size: Py_ssize_t,
    errors: *const c_char,
    _unused: Py_ssize_t,
    recode_encoding: *const c_char,
    first_invalid: *mut *const c_char,
) -> *mut PyObject {
    *first_invalid = null();
    c_result(|| {
        let mut rest = c_slice(start.cast::<u8>(), size);
        let mut out = BytesWriter::with_capacity(rest.len())?;
        while let Some(backslash) = memchr::memchr(b'\\', rest) {
            write_recoded(&mut out, &rest[..backslash], recode_encoding, errors)?;
            rest = &rest[backslash + 1..];
            let (value, used) = match rest.first() {
                None => return raise!(PyExc_ValueError, "Trailing \\ in string"),
                Some(b'\n') => (None, 1),
                Some(b'0'..=b'7') => {
                    let (value, count) = leading_digits(rest, 8, 3);
                    (Some(value as u8), count)
                }
                Some(b'x') => {
                    let (value, count) = leading_digits(&rest[1..], 16, 2);
                    if count < 2 {
                        handle_bad_hex_escape(&mut out, errors, size as usize - rest.len() - 1)?;
                    }
                    ((count == 2).then_some(value as u8), 1 + count)
                }
                Some(&letter) => simple_escape_value(letter).map_or((Some(b'\\'), 0), |value| (Some(value), 1)),
            };
            if used == 0 && (*first_invalid).is_null() {
                *first_invalid = rest.as_ptr().cast();
            }
            out.extend(value.as_slice())?;
            rest = &rest[used..];
        }
        write_recoded(&mut out, rest, recode_encoding, errors)?;
        out.finish()
    })
}

pub(crate) unsafe fn warn_of_invalid_escape(letter: Option<u8>) -> PyResult<()> {
    let Some(letter) = letter else { return Ok(()) };
    warn(PyExc_DeprecationWarning, format_args!("invalid escape sequence '\\{}'", char::from(letter)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyBytes_DecodeEscape(
    start: *const c_char,
    size: Py_ssize_t,
    errors: *const c_char,
    unused: Py_ssize_t,
    recode_encoding: *const c_char,
) -> *mut PyObject {
    c_result(|| {
        let mut invalid = null();
        let bytes = _PyBytes_DecodeEscape(start, size, errors, unused, recode_encoding, &mut invalid).owned()?;
        warn_of_invalid_escape(invalid.cast::<u8>().as_ref().copied())?;
        Ok(bytes)
    })
}
