//! UTF-16, UTF-32 and `unicode_internal`, whose code units are `WIDTH` bytes (Objects/unicodeobject.c).
//!
//! A byte order is negative for little-endian, positive for big-endian, and zero for "see the byte order mark".

use super::decoder::{Decoder, Each};
use super::encoder::{Encoding, encode_with};
use super::text_argument;
use crate::algo::text::{Unit, leading_run};
use crate::algo::unicode::MAX_CODE_POINT;
use crate::python::*;

const BYTE_ORDER_MARK: u32 = 0xfeff;

#[inline(always)]
fn read_unit<const WIDTH: usize>(mut bytes: [u8; WIDTH], big_endian: bool) -> u32 {
    if big_endian {
        bytes.reverse();
    }
    u32::from_le_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}

#[inline(always)]
fn unit_bytes<const WIDTH: usize>(unit: u32, big_endian: bool) -> [u8; WIDTH] {
    std::array::from_fn(|index| unit.to_le_bytes()[if big_endian { WIDTH - 1 - index } else { index }])
}

/// One character as one UTF-16 unit, or two.
#[inline(always)]
pub(super) fn utf16_units(ch: u32) -> impl Iterator<Item = u32> {
    let pair = ch.checked_sub(0x1_0000).map(|offset| (0xd800 | offset >> 10, 0xdc00 | offset & 0x3ff));
    std::iter::once(pair.map_or(ch, |pair| pair.0)).chain(pair.map(|pair| pair.1))
}

#[inline(always)]
pub(super) fn join_surrogates(high: u32, low: u32) -> Option<u32> {
    (high & !0x3ff == 0xd800 && low & !0x3ff == 0xdc00).then_some(0x1_0000 + ((high & 0x3ff) << 10 | low & 0x3ff))
}

fn codec_name(width: usize, byte_order: c_int) -> &'static CStr {
    let names =
        if width == 2 { [c"utf-16-le", c"utf-16", c"utf-16-be"] } else { [c"utf-32-le", c"utf-32", c"utf-32-be"] };
    names[(byte_order.signum() + 1) as usize]
}

/// Reads units for as long as each is a character by itself, as all below the surrogates are.
#[inline(always)]
unsafe fn read_run<const WIDTH: usize>(
    decoder: &mut Decoder,
    big_endian: bool,
    is_char: impl Fn(u32) -> bool,
) -> PyResult<()> {
    let value = |unit: &[u8; WIDTH]| read_unit(*unit, big_endian);
    let bits_of = |units: &[[u8; WIDTH]]| units.iter().map(value).fold(0, |bits, ch| bits | ch);
    let (all, _) = decoder.rest().as_chunks::<WIDTH>();
    let (mut count, mut bits) = (0, 0);
    for part in all.chunks(256) {
        let part_bits = bits_of(part);
        let good = if part_bits < 0xd800 { part.len() } else { leading_run(part, |unit| is_char(value(&unit))) };
        count += good;
        if good < part.len() {
            bits |= bits_of(&part[..good]);
            break;
        }
        bits |= part_bits;
    }
    decoder.at += count * WIDTH;
    decoder.extend(count, bits, Each(all[..count].iter().map(value)))
}

/// Reads UTF-16 from a surrogate pair up to the next fault, in one pass.
#[inline(never)]
unsafe fn read_with_pairs<const BIG_ENDIAN: bool>(decoder: &mut Decoder) -> PyResult<()> {
    let units = decoder.rest().as_chunks::<2>().0;
    let value =
        |unit: &[u8; 2]| u32::from(if BIG_ENDIAN { u16::from_be_bytes(*unit) } else { u16::from_le_bytes(*unit) });
    decoder.emit_wide(units.len(), |room| {
        let (mut rest, mut slot) = (units, room.as_mut_ptr());
        loop {
            while let Some((group, later)) = rest.split_first_chunk::<4>()
                && !group.iter().fold(false, |any, unit| any | is_surrogate_code(value(unit)))
            {
                slot.cast::<[u32; 4]>().write(group.each_ref().map(value));
                (rest, slot) = (later, slot.add(4));
            }
            while let [unit, later @ ..] = rest
                && !is_surrogate_code(value(unit))
            {
                *slot = value(unit);
                (rest, slot) = (later, slot.add(1));
            }
            let Some(ch) = rest.first_chunk().and_then(|[high, low]| join_surrogates(value(high), value(low))) else {
                return (slot.offset_from_unsigned(room.as_ptr()), 2 * (units.len() - rest.len()));
            };
            *slot = ch;
            (rest, slot) = (&rest[2..], slot.add(1));
        }
    })
}

pub unsafe fn decode_wide<const WIDTH: usize>(
    bytes: &[u8],
    errors: Errors,
    byte_order: &mut c_int,
    consumed: Consumed,
) -> PyResult {
    let marked = [-1, 1]
        .into_iter()
        .find(|&order| *byte_order == 0 && bytes.starts_with(&unit_bytes::<WIDTH>(BYTE_ORDER_MARK, order > 0)));
    *byte_order = marked.unwrap_or(*byte_order);
    let big_endian = *byte_order > 0;
    let start = marked.map_or(0, |_| WIDTH);
    let mut decoder =
        Decoder::new(bytes, (bytes.len() - start) / WIDTH, codec_name(WIDTH, if big_endian { 1 } else { -1 }), errors);
    decoder.at = start;
    let is_char = |unit| !is_surrogate_code(unit) && unit <= MAX_CODE_POINT;
    loop {
        // Written twice so that the byte order is a constant in each loop.
        if big_endian {
            read_run::<WIDTH>(&mut decoder, true, is_char)?
        } else {
            read_run::<WIDTH>(&mut decoder, false, is_char)?
        }
        let rest = decoder.rest();
        let unit = |index: usize| rest.as_chunks::<WIDTH>().0.get(index).map(|&unit| read_unit(unit, big_endian));
        match (unit(0), unit(1)) {
            (None, _) if rest.is_empty() || consumed.is_some() => break,
            (None, _) => decoder.fail(rest.len(), c"truncated data"),
            (Some(0x11_0000..), _) => decoder.fail(4, c"code point not in range(0x110000)"),
            _ if WIDTH == 4 => decoder.fail(4, c"code point in surrogate code point range(0xd800, 0xe000)"),
            (Some(0xdc00..), _) => decoder.fail(2, c"illegal encoding"),
            (_, None) if consumed.is_some() => break,
            (_, None) => decoder.fail(rest.len(), c"unexpected end of data"),
            (Some(high), Some(low)) if join_surrogates(high, low).is_some() => {
                if big_endian {
                    read_with_pairs::<true>(&mut decoder)
                } else {
                    read_with_pairs::<false>(&mut decoder)
                }
            }
            _ => decoder.fail(2, c"illegal UTF-16 surrogate"),
        }?;
    }
    decoder.finish(consumed)
}

/// `out` has room for the text in UTF-16.
#[inline(never)]
unsafe fn write_with_pairs<T: Unit>(mut out: *mut u16, text: &[T]) {
    for ch in text.iter().map(|ch| ch.code()) {
        let [first, second] = [0xd7c0 + (ch >> 10), 0xdc00 | ch & 0x3ff].map(|unit| unit as u16);
        if likely(ch <= 0xffff) {
            out.write_unaligned(ch as u16);
            out = out.add(1);
        } else {
            out.cast::<[u16; 2]>().write_unaligned([first, second]);
            out = out.add(2);
        }
    }
}

struct Wide<const WIDTH: usize> {
    byte_order: c_int,
}

impl<const WIDTH: usize> Encoding for Wide<WIDTH> {
    const UNIT_SIZE: usize = WIDTH;
    const ASCII_REPLACEMENTS: bool = true;
    const EXTENDS_ASCII: bool = false;

    fn describe(&self) -> (&'static CStr, &'static CStr) {
        (codec_name(WIDTH, self.byte_order), c"surrogates not allowed")
    }

    unsafe fn encode_run<T: Unit>(&self, text: &[T], out: &mut BytesWriter) -> PyResult<usize> {
        let text = &text[..leading_run(text, |ch| !is_surrogate_code(ch.code()))];
        let pairs = text.iter().filter(|ch| WIDTH == 2 && ch.code() > 0xffff).count();
        let room = out.append((text.len() + pairs) * WIDTH)?.as_chunks_mut::<WIDTH>().0;
        let slots = room.iter_mut();
        let (chars, big_endian) = (text.iter().map(|ch| ch.code()), self.byte_order > 0);
        match (pairs, big_endian) {
            (0, true) => slots.zip(chars).for_each(|(slot, ch)| *slot = unit_bytes(ch, true)),
            (0, false) => slots.zip(chars).for_each(|(slot, ch)| *slot = unit_bytes(ch, false)),
            _ => {
                write_with_pairs(room.as_mut_ptr().cast(), text);
                if big_endian {
                    room.iter_mut().for_each(|unit| *unit = unit_bytes(read_unit(*unit, false), true));
                }
            }
        }
        Ok(text.len())
    }

    unsafe fn bad_run<T: Unit>(&self, _: &[T]) -> PyResult<usize> {
        Ok(1)
    }
}

pub unsafe fn encode_wide<const WIDTH: usize>(string: *mut PyObject, errors: Errors, byte_order: c_int) -> PyResult {
    let mut out = BytesWriter::with_capacity((text_argument(string)?.len() + usize::from(byte_order == 0)) * WIDTH)?;
    if byte_order == 0 {
        out.extend(&unit_bytes::<WIDTH>(BYTE_ORDER_MARK, false))?;
    }
    encode_with(Wide::<WIDTH> { byte_order }, string, errors, out)
}

pub unsafe fn warn_of_unicode_internal() -> PyResult<()> {
    warn(PyExc_DeprecationWarning, format_args!("unicode_internal codec has been deprecated"))
}

/// The bytes of C's `wchar_t`.
pub unsafe fn decode_unicode_internal(bytes: &[u8], errors: Errors) -> PyResult {
    warn_of_unicode_internal()?;
    let mut decoder = Decoder::new(bytes, bytes.len() / 4, c"unicode_internal", errors);
    loop {
        read_run::<4>(&mut decoder, false, |unit| unit <= MAX_CODE_POINT)?;
        match decoder.rest().len() {
            0 => return decoder.finish(None),
            size @ ..4 => decoder.fail(size, c"truncated input")?,
            _ => decoder.fail(4, c"illegal code point (> 0x10FFFF)")?,
        }
    }
}
