//! The UTF-8 codec (Objects/unicodeobject.c, Objects/stringlib/codecs.h).

use std::mem::MaybeUninit;
use std::ops::Range;

pub use super::decoder::Consumed;
use super::decoder::{CharSource, Decoder, fill_characters};
use super::encoder::{Encoding, encode_with};
use super::text_argument;
use super::utf8_blocks::decode_blocks;
use crate::algo::text::{Unit, all_ascii, leading_run};
use crate::python::*;

const SIGNATURE: &[u8] = b"\xef\xbb\xbf";
/// ASCII is tested for and copied this many characters at a time.
const STRIDE: usize = 8;

/// Bytes that are known to be UTF-8.
#[derive(Clone, Copy)]
struct Valid<'a>(&'a [u8]);

impl Valid<'_> {
    /// The number of characters and the width class of the widest, both of which the lead bytes tell.
    fn measure(self) -> (usize, u32) {
        let (mut count, mut highest) = (0, 0);
        // Short enough to count in byte lanes.
        for block in self.0.chunks(224) {
            count += usize::from(block.iter().map(|&byte| u8::from(byte as i8 >= -0x40)).sum::<u8>());
            highest = block.iter().copied().fold(highest, u8::max);
        }
        let max_char = match highest {
            ..0x80 => 0x7f,
            0x80..0xc4 => 0xff,
            0xc4..0xf0 => 0xffff,
            _ => 0x10_ffff,
        };
        (count, max_char)
    }
}

/// The optimiser would take the bytes apart one by one.
#[inline(always)]
unsafe fn widen_if_ascii<T: Unit>(bytes: *const [u8; STRIDE], out: &mut [T; STRIDE]) -> bool {
    use std::arch::x86_64::*;
    let (bytes, zero, out) = (_mm_loadl_epi64(bytes.cast()), _mm_setzero_si128(), out.as_mut_ptr().cast::<__m128i>());
    if _mm_movemask_epi8(bytes) != 0 {
        return false;
    }
    let halves = _mm_unpacklo_epi8(bytes, zero);
    match size_of::<T>() {
        1 => _mm_storel_epi64(out, bytes),
        2 => _mm_storeu_si128(out, halves),
        _ => {
            _mm_storeu_si128(out, _mm_unpacklo_epi16(halves, zero));
            _mm_storeu_si128(out.add(1), _mm_unpackhi_epi16(halves, zero));
        }
    }
    true
}

impl CharSource for Valid<'_> {
    fn fill<T: Unit>(self, out: &mut [T]) {
        // SAFETY: the bytes are valid, and hold a character for each place in `out`.
        unsafe {
            let (decoded, mut written) = decode_blocks(self.0, out);
            let Range { start: mut read, end } = self.0[decoded..].as_ptr_range();
            while written < out.len() {
                let lead = u32::from(*read);
                let tail = |index: usize, shift: u32| u32::from(*read.add(index) & 0x3f) << shift;
                let (ch, size) = if lead < 0x80 {
                    out[written] = T::narrow(lead);
                    (read, written) = (read.add(1), written + 1);
                    // Between the words of other scripts, ASCII comes singly.
                    if written == out.len() || *read >= 0x80 {
                        continue;
                    }
                    while let Some(slots) = out[written..].first_chunk_mut::<STRIDE>()
                        && widen_if_ascii(read.cast(), slots)
                    {
                        (read, written) = (read.add(STRIDE), written + STRIDE);
                    }
                    while written < out.len() && *read < 0x80 {
                        out[written] = T::from(*read);
                        (read, written) = (read.add(1), written + 1);
                    }
                    continue;
                } else if lead < 0xe0
                    && size_of::<T>() == 2
                    && let Some(slots) = out[written..].first_chunk_mut::<2>()
                    && end.offset_from_unsigned(read) >= 4
                    && let pairs = read.cast::<u32>().read_unaligned()
                    && pairs & 0x00e0_00e0 == 0x00c0_00c0
                {
                    // Two characters of two bytes each.
                    slots
                        .as_mut_ptr()
                        .cast::<u32>()
                        .write_unaligned((pairs & 0x001f_001f) << 6 | pairs >> 8 & 0x003f_003f);
                    (read, written) = (read.add(4), written + 2);
                    continue;
                } else if lead < 0xe0 || size_of::<T>() == 1 {
                    ((lead & 0x1f) << 6 | tail(1, 0), 2)
                } else if lead < 0xf0 || size_of::<T>() == 2 {
                    ((lead & 0xf) << 12 | tail(1, 6) | tail(2, 0), 3)
                } else {
                    ((lead & 0x7) << 18 | tail(1, 12) | tail(2, 6) | tail(3, 0), 4)
                };
                out[written] = T::narrow(ch);
                (read, written) = (read.add(size), written + 1);
            }
        }
    }
}

#[inline]
pub unsafe fn decode_utf8(bytes: &[u8], errors: Errors, mut consumed: Consumed) -> PyResult {
    if let Some(consumed) = &mut consumed {
        **consumed = bytes.len() as Py_ssize_t;
    }
    match bytes.len() {
        _ if all_ascii(bytes) => str_from_ascii(bytes),
        ..=SHORT if let Some(string) = decode_short(bytes, errors, consumed.is_none()) => string,
        _ => decode_multibyte(bytes, errors, consumed),
    }
}

/// How many bytes are valid, and the size of the fault after them unless that is only the end of the input.
#[inline(always)]
fn valid_start(bytes: &[u8]) -> (usize, Option<usize>) {
    match bytes {
        [0x80..0xc2 | 0xf5..=0xff, ..] => (0, Some(1)),
        _ => simdutf8::compat::from_utf8(bytes)
            .map_or_else(|fault| (fault.valid_up_to(), fault.error_len()), |_| (bytes.len(), None)),
    }
}

/// The character that `bytes` start with and its size, if that is whole and valid.
#[inline(always)]
fn first_char(bytes: &[u8]) -> Option<(u32, usize)> {
    let join =
        |lead: u8, tails: &[u8]| tails.iter().fold(u32::from(lead), |ch, &tail| ch << 6 | u32::from(tail & 0x3f));
    match *bytes {
        [ch @ ..0x80, ..] => Some((ch.into(), 1)),
        [lead @ 0xc2..0xe0, a @ 0x80..0xc0, ..] => Some((join(lead & 0x1f, &[a]), 2)),
        [lead @ 0xe0..0xf0, a @ 0x80..0xc0, b @ 0x80..0xc0, ..] => {
            Some((join(lead & 0xf, &[a, b]), 3)).filter(|&(ch, _)| ch >= 0x800 && !is_surrogate_code(ch))
        }
        [lead @ 0xf0..0xf5, a @ 0x80..0xc0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => {
            Some((join(lead & 0x7, &[a, b, c]), 4)).filter(|(ch, _)| (0x1_0000..0x11_0000).contains(ch))
        }
        _ => None,
    }
}

/// Up to this many bytes, one pass is quicker than validating, measuring and decoding by blocks.
const SHORT: usize = 96;

/// `None` if there is a fault that needs a [`Decoder`].
#[inline(never)]
unsafe fn decode_short(mut bytes: &[u8], errors: Errors, is_final: bool) -> Option<PyResult> {
    let (mut chars, mut count) = ([const { MaybeUninit::uninit() }; SHORT], 0);
    while let [lead, ..] = *bytes {
        let (ch, size) = first_char(bytes).or_else(|| match is_final.then(|| ErrorPolicy::named(errors))? {
            ErrorPolicy::Replace => Some((0xfffd, valid_start(bytes).1.unwrap_or(bytes.len()))),
            ErrorPolicy::SurrogateEscape => Some((0xdc00 + u32::from(lead), 1)),
            _ => None,
        })?;
        chars[count].write(ch);
        (bytes, count) = (&bytes[size..], count + 1);
    }
    Some(str_from_units::<u32>(chars[..count].assume_init_ref()))
}

#[inline(never)]
unsafe fn decode_multibyte(bytes: &[u8], errors: Errors, consumed: Consumed) -> PyResult {
    let (mut valid, mut fault_size) = valid_start(bytes);
    if valid == bytes.len() || fault_size.is_none() && consumed.is_some() {
        let bytes = &bytes[..valid];
        if let Some(consumed) = consumed {
            *consumed = valid as Py_ssize_t;
        }
        if let [ch] = *bytes {
            return Ok(Owned::steal(latin1_char(ch)));
        }
        if let [lead @ 0x80..0xc4, tail] = *bytes {
            return Ok(Owned::steal(latin1_char(lead << 6 | tail & 0x3f)));
        }
        let (count, max_char) = Valid(bytes).measure();
        let string = PyUnicode_New(count as Py_ssize_t, max_char).owned()?;
        fill_characters(PyUnicode_KIND(*string), PyUnicode_DATA(*string), 0, count, Valid(bytes));
        return Ok(string);
    }
    let mut decoder = Decoder::new(bytes, bytes.len(), c"utf-8", errors);
    loop {
        read_valid(&mut decoder, valid)?;
        match (decoder.rest(), fault_size) {
            ([], _) => break,
            // The start of a surrogate waits too, as `surrogatepass` needs the whole of it.
            (_, None) | ([0xed, 0xa0..0xc0], _) if consumed.is_some() => break,
            (rest, None) => decoder.fail(rest.len(), c"unexpected end of data")?,
            ([0xc2..=0xf4, ..], Some(size)) => decoder.fail(size, c"invalid continuation byte")?,
            (_, Some(size)) => decoder.fail(size, c"invalid start byte")?,
        }
        (valid, fault_size) = valid_start(decoder.rest());
    }
    decoder.finish(consumed)
}

#[inline(always)]
unsafe fn read_valid(decoder: &mut Decoder, size: usize) -> PyResult<()> {
    let valid = Valid(&decoder.rest()[..size]);
    if valid.0.is_ascii() {
        return decoder.copy_bytes(size);
    }
    let (count, max_char) = valid.measure();
    decoder.at += size;
    decoder.extend(count, max_char, valid)
}

pub(super) unsafe fn decode_utf8_with_signature(bytes: &[u8], errors: Errors) -> PyResult {
    decode_utf8(bytes.strip_prefix(SIGNATURE).unwrap_or(bytes), errors, None)
}

struct Utf8;

impl Encoding for Utf8 {
    const ASCII_REPLACEMENTS: bool = true;

    fn describe(&self) -> (&'static CStr, &'static CStr) {
        (c"utf-8", c"surrogates not allowed")
    }

    unsafe fn encode_run<T: Unit>(&self, text: &[T], out: &mut BytesWriter) -> PyResult<usize> {
        let text = &text[..leading_run(text, |ch| !is_surrogate_code(ch.code()))];
        let longest = (size_of::<T>() + 1).min(4);
        let start = out.spare(text.len() * longest + 1)?.as_mut_ptr();
        let (strides, rest) = text.as_chunks::<STRIDE>();
        let mut cursor = start;
        for stride in strides {
            cursor = match stride.iter().fold(T::from(0), |bits, &ch| bits | ch).code() {
                ..0x80 => put(cursor, stride.map(|ch| ch.code() as u8)),
                _ => stride.iter().fold(cursor, |cursor, ch| put_char(cursor, ch.code())),
            };
        }
        cursor = rest.iter().fold(cursor, |cursor, ch| put_char(cursor, ch.code()));
        out.advance(cursor.offset_from_unsigned(start));
        Ok(text.len())
    }

    unsafe fn bad_run<T: Unit>(&self, text: &[T]) -> PyResult<usize> {
        Ok(text.iter().take_while(|ch| is_surrogate_code(ch.code())).count())
    }
}

#[inline(always)]
unsafe fn put<const N: usize>(cursor: *mut u8, bytes: [u8; N]) -> *mut u8 {
    cursor.cast::<[u8; N]>().write(bytes);
    cursor.add(N)
}

#[inline(always)]
unsafe fn put_char(cursor: *mut u8, ch: u32) -> *mut u8 {
    let tail = |shift: u32| 0x80 | (ch >> shift) as u8 & 0x3f;
    if ch < 0x80 {
        put(cursor, [ch as u8])
    } else if ch < 0x800 {
        put(cursor, [0xc0 | (ch >> 6) as u8, tail(0)])
    } else if ch < 0x1_0000 {
        // One store of four bytes, the last of which is spare.
        put(cursor, (0x80_80e0 | ch >> 12 | ch << 2 & 0x3f00 | ch << 16 & 0x3f_0000).to_le_bytes()).sub(1)
    } else {
        put(cursor, [0xf0 | (ch >> 18) as u8, tail(12), tail(6), tail(0)])
    }
}

pub unsafe fn encode_utf8(string: *mut PyObject, errors: Errors) -> PyResult {
    text_argument(string)?;
    if let Some(ascii) = ascii_str(string) {
        return new_bytes(ascii.as_bytes());
    }
    let PyCompactUnicodeObject { utf8: cached, utf8_length, .. } = *string.cast();
    if !cached.is_null() {
        return PyBytes_FromStringAndSize(cached, utf8_length).owned();
    }
    let room = PyUnicode_GET_LENGTH(string) as usize * (PyUnicode_KIND(string) as usize + 1).min(4) + 1;
    encode_with(Utf8, string, errors, BytesWriter::with_capacity(room)?)
}

pub(super) unsafe fn encode_utf8_with_signature(string: *mut PyObject, errors: Errors) -> PyResult {
    ByteString::Bytes.joined(SIGNATURE, bytes_slice(*encode_utf8(string, errors)?))
}
