//! The UTF-7 codec of RFC 2152: ASCII, with other text as base 64 between `+` and `-` (Objects/unicodeobject.c).

use super::decoder::{Decoder, Each};
use super::text_argument;
use super::wide::{join_surrogates, utf16_units};
use crate::algo::text::Unit;
use crate::objects::bytes::byte_table;
use crate::python::*;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

const ALWAYS_DIRECT: u8 = 1;
const OPTIONAL: u8 = 2;
const WHITE_SPACE: u8 = 4;

/// When each character may stand for itself.
static CLASSES: [u8; 256] = byte_table!(|byte| match byte {
    b' ' | b'\t' | b'\n' | b'\r' => WHITE_SPACE,
    b'+' | b'\\' | b'~' => 0,
    b'\'' | b'(' | b')' | b','..=b':' | b'?' | b'A'..=b'Z' | b'a'..=b'z' => ALWAYS_DIRECT,
    b'!'..=b'}' => OPTIONAL,
    _ => 0,
});

#[inline(always)]
fn base64_value(byte: u8) -> Option<u8> {
    const VALUES: [Option<u8>; 256] = {
        let (mut table, mut value) = ([None; 256], 0);
        while value < BASE64.len() {
            table[BASE64[value] as usize] = Some(value as u8);
            value += 1;
        }
        table
    };
    VALUES[usize::from(byte)]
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
    // Eight digits are three whole units, which is quicker than bit by bit while none is a surrogate.
    let mut rest = digits;
    while let Some((group, later)) = rest.split_first_chunk::<8>() {
        let bits = group.iter().fold(0, |bits, &byte| bits << 6 | u64::from(base64_value(byte).unwrap_or(0)));
        let units = [32, 16, 0].map(|shift| u32::from((bits >> shift) as u16));
        if units.into_iter().any(is_surrogate_code) {
            break;
        }
        decoder.extend(units.len(), units[0] | units[1] | units[2], Each(units.into_iter()))?;
        rest = later;
    }
    for value in rest.iter().filter_map(|&byte| base64_value(byte)) {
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
    let wanted = ALWAYS_DIRECT | if optional { 0 } else { OPTIONAL } | if white_space { 0 } else { WHITE_SPACE };
    let is_direct = move |ch: u32| CLASSES.get(ch as usize).is_some_and(|class| class & wanted != 0);
    let text = text_argument(string)?;
    // At the worst, a character outside the basic plane is alone between `+` and `-`.
    let room = text.len().saturating_mul(8);
    let mut out = BytesWriter::with_capacity(room)?;
    let length = with_units!(text, |text| shift_into(out.spare(room)?, text, is_direct));
    out.advance(length);
    out.finish()
}

fn shift_into<T: Unit>(out: &mut [u8], text: &[T], is_direct: impl Fn(u32) -> bool) -> usize {
    let (mut at, mut length) = (0, 0);
    let mut put = |byte: u8| {
        out[length] = byte;
        length += 1;
    };
    while let Some(ch) = text.get(at).map(|ch| ch.code()) {
        if is_direct(ch) {
            put(ch as u8);
            at += 1;
            continue;
        }
        put(b'+');
        if ch == u32::from(b'+') {
            put(b'-');
            at += 1;
            continue;
        }
        let mut queue = BitQueue::default();
        while let Some(ch) = text.get(at).map(|ch| ch.code()).filter(|&ch| !is_direct(ch)) {
            utf16_units(ch).for_each(|unit| {
                queue.push(unit, 16);
                while let Some(digit) = queue.pop(6) {
                    put(BASE64[digit as usize % 64]);
                }
            });
            at += 1;
        }
        if queue.count > 0 {
            put(BASE64[(queue.bits << (6 - queue.count)) as usize]);
        }
        if text.get(at).is_none_or(|ch| ch.is(b'-') || base64_value(ch.saturate()).is_some()) {
            put(b'-');
        }
    }
    length
}
