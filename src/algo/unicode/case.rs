//! Case mappings of characters and of whole strings (Objects/unicodectype.c, Objects/unicodeobject.c).

use super::{Property, Record, is_case_ignorable, is_cased, is_lower, is_upper, tables};
use crate::algo::text::Unit;

const CAPITAL_SIGMA: u32 = 0x3a3;
const FINAL_SIGMA: u32 = 0x3c2;

/// A form that a character can be mapped to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Lower,
    Upper,
    Title,
    Folded,
}

/// A `str` method that changes case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    Lower,
    Upper,
    Casefold,
    Capitalize,
    Title,
    Swapcase,
}

/// The first character of the mapping.
#[inline]
pub fn simple_case(ch: u32, case: Case) -> u32 {
    Record::of(ch).shifted(ch, case)
}

impl Record {
    #[inline(always)]
    fn shifted(&self, ch: u32, case: Case) -> u32 {
        // Without special casing, the folded form is the lower case.
        ch.wrapping_add_signed(self.3[case as usize % 3])
    }
}

/// Passes the one to three characters of the mapping to `emit`.
#[inline(always)]
pub fn full_case(ch: u32, case: Case, mut emit: impl FnMut(u32)) {
    if let Ok(ascii @ ..0x80) = u8::try_from(ch) {
        let is_capital = matches!(case, Case::Upper | Case::Title);
        return emit(if is_capital { ascii.to_ascii_uppercase() } else { ascii.to_ascii_lowercase() }.into());
    }
    let record = Record::of(ch);
    if record.has(Property::SpecialCasing) {
        let forms = &tables::SPECIAL[tables::SPECIAL.partition_point(|entry| entry.0 < ch)].1;
        forms[case as usize].iter().take_while(|&&unit| unit != 0).for_each(|&unit| emit(unit.into()));
    } else {
        emit(record.shifted(ch, case));
    }
}

/// Passes the converted text to `emit`, at most three characters for each one of `text`.
#[inline(always)]
pub fn convert_case<T: Unit>(text: &[T], conversion: Conversion, mut emit: impl FnMut(u32)) {
    if conversion == Conversion::Upper {
        return text.iter().for_each(|unit| full_case(unit.code(), Case::Upper, &mut emit));
    }
    if conversion == Conversion::Lower {
        return (0..text.len()).for_each(|at| case_in_context(text, at, Case::Lower, &mut emit));
    }
    for (at, ch) in text.iter().map(|unit| unit.code()).enumerate() {
        let case = match conversion {
            Conversion::Casefold => Case::Folded,
            Conversion::Capitalize if at == 0 => Case::Upper,
            Conversion::Title if at == 0 || !is_cased(text[at - 1].code()) => Case::Title,
            Conversion::Swapcase if is_lower(ch) => Case::Upper,
            Conversion::Swapcase if !is_upper(ch) => {
                emit(ch);
                continue;
            }
            _ => Case::Lower,
        };
        case_in_context(text, at, case, &mut emit);
    }
}

/// [`full_case`] of one character of `text`, where a sigma depends on its neighbours.
#[inline(always)]
fn case_in_context<T: Unit>(text: &[T], at: usize, case: Case, mut emit: impl FnMut(u32)) {
    match text[at].code() {
        CAPITAL_SIGMA if case == Case::Lower && ends_word(text, at) => emit(FINAL_SIGMA),
        ch => full_case(ch, case, emit),
    }
}

/// Unicode's Final_Sigma condition: a cased letter comes before, and none comes after.
fn ends_word<T: Unit>(text: &[T], at: usize) -> bool {
    let significant = |unit: &&T| !is_case_ignorable(unit.code());
    let cased = |unit: Option<&T>| unit.is_some_and(|unit| is_cased(unit.code()));
    cased(text[..at].iter().rfind(significant)) && !cased(text[at + 1..].iter().find(significant))
}
