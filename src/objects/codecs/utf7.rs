//! The UTF-7 codec of RFC 2152: ASCII, with other text as base 64 between `+` and `-` (Objects/unicodeobject.c).

use super::decoder::Decoder;
use super::text_argument;
use super::wide::{join_surrogates, utf16_units};
use crate::python::*;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn base64_value(byte: u8) -> Option<u8> {
    match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' => Some(62),
        b'/' => Some(63),
        _ => None,
    }
}

/// Bits on their way between groups of 6 and of 16.
#[derive(Default)]
struct BitQueue {
    bits: u32,
    count: u32,
}

impl BitQueue {
    fn push(&mut self, bits: u32, count: u32) {
        *self = BitQueue { bits: self.bits << count | bits, count: self.count + count };
    }

    fn pop(&mut self, count: u32) -> Option<u32> {
        self.count = self.count.checked_sub(count)?;
        let popped = self.bits >> self.count;
        self.bits &= (1 << self.count) - 1;
        Some(popped)
    }
}

pub unsafe fn decode_utf7(bytes: &[u8], errors: Errors, consumed: Consumed) -> PyResult {
    let mut decoder = Decoder::new(bytes, bytes.len(), c"utf7", errors);
    loop {
        decoder.copy_bytes(decoder.rest().iter().take_while(|&&byte| byte.is_ascii() && byte != b'+').count())?;
        match decoder.rest() {
            [] => break,
            [b'+', b'-', ..] => decoder.emit(b'+'.into(), 2)?,
            [b'+', shifted @ ..] => {
                let (digits, after) = shifted.split_at(shifted.iter().map_while(|&byte| base64_value(byte)).count());
                if after.is_empty() && consumed.is_some() {
                    break;
                }
                read_shift_sequence(&mut decoder, digits, after.first().copied())?;
            }
            _ => decoder.fail(1, c"unexpected special character")?,
        }
    }
    decoder.finish(consumed)
}

/// The decoder is at the `+` before `digits`.
unsafe fn read_shift_sequence(decoder: &mut Decoder, digits: &[u8], terminator: Option<u8>) -> PyResult<()> {
    let (mut queue, mut high_surrogate) = (BitQueue::default(), None);
    for value in digits.iter().filter_map(|&byte| base64_value(byte)) {
        queue.push(value.into(), 6);
        let Some(unit) = queue.pop(16) else { continue };
        let earlier = high_surrogate.take();
        if let Some(ch) = earlier.and_then(|high| join_surrogates(high, unit)) {
            decoder.emit(ch, 0)?;
            continue;
        }
        earlier.map_or(Ok(()), |lone| decoder.emit(lone, 0))?;
        if (0xd800..0xdc00).contains(&unit) { high_surrogate = Some(unit) } else { decoder.emit(unit, 0)? }
    }
    let size = 1 + digits.len();
    match terminator {
        None if high_surrogate.is_some() || queue.count >= 6 || queue.bits != 0 => {
            decoder.fail(size, c"unterminated shift sequence")
        }
        Some(_) if queue.count >= 6 => decoder.fail(size + 1, c"partial character in shift sequence"),
        Some(_) if queue.bits != 0 => decoder.fail(size + 1, c"non-zero padding bits in shift sequence"),
        _ => {
            decoder.at += size + usize::from(terminator == Some(b'-'));
            high_surrogate
                .filter(|_| terminator.is_some_and(|byte| byte.is_ascii()))
                .map_or(Ok(()), |lone| decoder.emit(lone, 0))
        }
    }
}

pub unsafe fn encode_utf7(string: *mut PyObject, _: Errors) -> PyResult {
    encode_utf7_shifting(string, false, false)
}

/// The flags put the RFC's optional characters, and white space, into base 64 too.
pub(super) unsafe fn encode_utf7_shifting(string: *mut PyObject, optional: bool, white_space: bool) -> PyResult {
    let is_direct = |byte: &u8| match byte {
        b' ' | b'\t' | b'\n' | b'\r' => !white_space,
        b'+' | b'\\' | b'~' => false,
        _ => byte.is_ascii_alphanumeric() || b"'(),-./:?".contains(byte) || !optional && byte.is_ascii_punctuation(),
    };
    let direct = |ch: u32| u8::try_from(ch).ok().filter(is_direct);
    let mut chars = text_argument(string)?.chars().peekable();
    let mut out = BytesWriter::with_capacity(chars.len())?;
    while let Some(&next) = chars.peek() {
        if let Some(byte) = direct(next) {
            chars.next();
            out.push(byte)?;
            continue;
        }
        if chars.next_if_eq(&u32::from(b'+')).is_some() {
            out.extend(b"+-")?;
            continue;
        }
        out.push(b'+')?;
        let mut queue = BitQueue::default();
        for unit in std::iter::from_fn(|| chars.next_if(|&ch| direct(ch).is_none())).flat_map(utf16_units) {
            queue.push(unit, 16);
            std::iter::from_fn(|| queue.pop(6)).try_for_each(|digit| out.push(BASE64[digit as usize]))?;
        }
        if queue.count > 0 {
            out.push(BASE64[(queue.bits << (6 - queue.count)) as usize])?;
        }
        if chars.peek().is_none_or(|&ch| ch as u8 == b'-' || base64_value(ch as u8).is_some()) {
            out.push(b'-')?;
        }
    }
    out.finish()
}
