//! Changing the case of ASCII letters (Objects/bytes_methods.c).

use crate::algo::unicode::Conversion;

/// Fills `out`, which is as long as `text`. Other bytes than letters stay as they are.
pub fn convert_ascii_case(out: &mut [u8], text: &[u8], conversion: Conversion) {
    let pairs = out.iter_mut().zip(text);
    match conversion {
        Conversion::Lower | Conversion::Casefold | Conversion::Capitalize => {
            pairs.for_each(|(slot, ch)| *slot = ch.to_ascii_lowercase());
        }
        Conversion::Upper => pairs.for_each(|(slot, ch)| *slot = ch.to_ascii_uppercase()),
        Conversion::Swapcase => pairs.for_each(|(slot, &ch)| *slot = if is_letter(ch) { ch ^ 0x20 } else { ch }),
        Conversion::Title if text.is_empty() => {}
        Conversion::Title => {
            out[1..].iter_mut().zip(&text[1..]).zip(text).for_each(|((slot, &ch), &before)| *slot = titled(ch, before));
        }
    }
    if let (Conversion::Capitalize | Conversion::Title, [first, ..]) = (conversion, text) {
        out[0] = first.to_ascii_uppercase();
    }
}

/// `is_ascii_alphabetic` in a form that vector instructions suit.
#[inline(always)]
pub fn is_letter(ch: u8) -> bool {
    (ch | 0x20).is_ascii_lowercase()
}

/// A byte as `title` leaves it.
#[inline(always)]
pub fn titled(ch: u8, before: u8) -> u8 {
    if is_letter(ch) { ch & !0x20 | u8::from(is_letter(before)) << 5 } else { ch }
}
