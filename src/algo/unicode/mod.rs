//! Unicode 11 character properties and case mappings (Objects/unicodectype.c).
//!
//! Characters are `u32`, not `char`, because a Python string may hold lone surrogates.

mod case;
#[rustfmt::skip]
mod tables;

pub use case::{Case, Conversion, convert_case, full_case, simple_case};

use unicode_normalization::UnicodeNormalization;

/// The largest code point.
pub const MAX_CODE_POINT: u32 = 0x10_ffff;

/// What many characters share: `Property` bits, decimal value, digit value (-1 for none), and the
/// offsets to the lower, upper and title case.
struct Record(u16, i8, i8, [i32; 3]);

#[derive(Clone, Copy)]
enum Property {
    Alpha,
    Numeric,
    Space,
    Printable,
    Lower,
    Upper,
    Title,
    Cased,
    CaseIgnorable,
    XidStart,
    XidContinue,
    SpecialCasing,
}

impl Record {
    #[inline]
    fn of(ch: u32) -> &'static Record {
        let ch = ch.min(MAX_CODE_POINT) as usize;
        let block = usize::from(tables::BLOCK_OF[ch >> tables::BLOCK_SHIFT]);
        let within = ch % (1 << tables::BLOCK_SHIFT);
        &tables::RECORDS[usize::from(tables::BLOCKS[block << tables::BLOCK_SHIFT | within])]
    }

    #[inline]
    fn has(&self, property: Property) -> bool {
        self.0 & (1 << property as u16) != 0
    }
}

macro_rules! predicates {
    ($($name:ident: $property:ident,)*) => {$(
        #[doc = concat!("Whether the character has the property ", stringify!($property), ".")]
        #[inline]
        pub fn $name(ch: u32) -> bool {
            Record::of(ch).has(Property::$property)
        }
    )*};
}

predicates! {
    is_alpha: Alpha,
    is_numeric: Numeric,
    is_printable: Printable,
    is_lower: Lower,
    is_upper: Upper,
    is_title: Title,
    is_cased: Cased,
    is_case_ignorable: CaseIgnorable,
    is_xid_start: XidStart,
    is_xid_continue: XidContinue,
}

/// Whether `str.split` and `str.strip` take the character for white space.
#[inline]
pub fn is_space(ch: u32) -> bool {
    if ch <= 0x20 { matches!(ch, 0x09..=0x0d | 0x1c..) } else { ch >= 0x85 && Record::of(ch).has(Property::Space) }
}

/// The first and last of each run of characters for which [`is_space`] holds.
pub const SPACE_RANGES: [(u32, u32); 10] = [
    (0x09, 0x0d),
    (0x1c, 0x20),
    (0x85, 0x85),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
];

/// Whether `str.splitlines` ends a line at the character.
#[inline]
pub fn is_line_break(ch: u32) -> bool {
    (0x0a..=0x0d).contains(&ch) | (0x1c..=0x1e).contains(&ch) | (ch == 0x85) | (ch | 1 == 0x2029)
}

/// Whether the character is a letter or any kind of number.
#[inline]
pub fn is_alnum(ch: u32) -> bool {
    let record = Record::of(ch);
    record.has(Property::Alpha) || record.has(Property::Numeric)
}

/// The value of a digit that can form base 10 numbers.
#[inline]
pub fn to_decimal(ch: u32) -> Option<u8> {
    u8::try_from(Record::of(ch).1).ok()
}

/// The value of any digit, superscripts included.
#[inline]
pub fn to_digit(ch: u32) -> Option<u8> {
    u8::try_from(Record::of(ch).2).ok()
}

/// The value of any number, fractions included.
pub fn to_numeric(ch: u32) -> Option<f64> {
    is_numeric(ch).then(|| {
        let (first, value) = tables::NUMERIC[tables::NUMERIC.partition_point(|run| run.0 <= ch) - 1];
        value + f64::from(ch - first)
    })
}

/// The form in which identifiers are compared. Later versions of Unicode agree on every character of version 11.
pub fn nfkc(text: &str) -> String {
    text.nfkc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_their_values() {
        assert_eq!(to_decimal('٣' as u32), Some(3));
        assert_eq!((to_decimal('²' as u32), to_digit('²' as u32)), (None, Some(2)));
        assert_eq!((to_numeric('½' as u32), to_numeric('Ⅻ' as u32)), (Some(0.5), Some(12.0)));
    }

    #[test]
    fn characters_added_after_version_11_are_unassigned() {
        assert!(is_printable(0x1f970) && !is_printable(0x1f971) && !is_printable(u32::MAX));
    }
}
