//! Tests on one character: sets, categories and case folding (`sre_category` and `charset` in Modules/).

use super::Host;
use crate::algo::text::{Unit, find_unit};
use crate::algo::unicode::{self, Case};

/// How `re.IGNORECASE` compares characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Exact,
    Ascii,
    Locale,
    Unicode,
}

impl Fold {
    /// The form in which a character is compared.
    #[inline]
    pub fn lower(self, ch: u32, host: &dyn Host) -> u32 {
        match (self, u8::try_from(ch)) {
            (Fold::Ascii, Ok(byte)) => byte.to_ascii_lowercase().into(),
            (Fold::Locale, Ok(byte)) => host.locale_lower(byte).into(),
            (Fold::Unicode, _) => unicode::simple_case(ch, Case::Lower),
            _ => ch,
        }
    }
}

/// `\d`, `\s`, `\w` or a line break, in the order of SRE's category codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    Digit,
    Space,
    Word,
    LineBreak,
    LocaleWord,
    UnicodeDigit,
    UnicodeSpace,
    UnicodeWord,
    UnicodeLineBreak,
}

impl Category {
    #[inline]
    pub fn contains(self, ch: u32, host: &dyn Host) -> bool {
        let byte = ch.saturate();
        match self {
            Self::Digit => byte.is_ascii_digit(),
            Self::Space => matches!(byte, b'\t'..=b'\r' | b' '),
            Self::UnicodeWord if !byte.is_ascii() => unicode::is_alnum(ch),
            Self::Word | Self::UnicodeWord => byte.is_ascii_alphanumeric() | (byte == b'_'),
            Self::LineBreak => byte == b'\n',
            Self::LocaleWord => ch < 256 && (byte == b'_' || host.locale_is_alnum(byte)),
            Self::UnicodeDigit => unicode::to_decimal(ch).is_some(),
            Self::UnicodeSpace => unicode::is_space(ch),
            Self::UnicodeLineBreak => unicode::is_line_break(ch),
        }
    }
}

/// One part of a set.
pub(super) enum Item {
    Range(u32, u32),
    /// A range that also holds whatever has its upper case in it.
    CaselessRange(u32, u32),
    /// A category (`true`) or its complement (`false`).
    Category(Category, bool),
    /// A bit for each of the first 256 characters.
    Bitmap(Box<[u32]>),
    /// For each high byte of the basic plane, the number of its 256-bit block; then the blocks.
    Blocks(Box<[u8]>, Box<[u32]>),
}

impl Item {
    #[inline(always)]
    fn contains(&self, ch: u32, host: &dyn Host) -> bool {
        let bit = |words: &[u32], at: usize| words.get(at / 32).is_some_and(|word| word >> (at % 32) & 1 != 0);
        match self {
            &Item::Range(first, last) => (first..=last).contains(&ch),
            &Item::CaselessRange(first, last) => {
                [ch, unicode::simple_case(ch, Case::Upper)].iter().any(|ch| (first..=last).contains(ch))
            }
            &Item::Category(category, wanted) => category.contains(ch, host) == wanted,
            Item::Bitmap(words) => bit(words, ch as usize),
            Item::Blocks(block_of, words) => block_of
                .get(ch as usize / 256)
                .is_some_and(|&block| bit(words, usize::from(block) * 256 + ch as usize % 256)),
        }
    }

    fn is_narrow(&self) -> bool {
        use Category::{Digit, Space, Word};
        matches!(self, Item::Range(_, ..256) | Item::Bitmap(_) | Item::Category(Digit | Space | Word, true))
    }
}

/// A set as the pattern spells it.
pub(super) struct Set {
    pub items: Vec<Item>,
    pub negated: bool,
    pub fold: Fold,
    /// A negated literal must differ in both cases, where a negated set need only lack one.
    pub is_literal: bool,
}

impl Set {
    /// The answers for the first 256 characters, whose lower cases are among them too.
    fn table(&self, host: &dyn Host) -> [bool; 256] {
        let mut listed = [false; 256];
        for item in &self.items {
            let candidates =
                if let Item::Range(first, last) = *item { first..last.saturating_add(1).min(256) } else { 0..256 };
            candidates.for_each(|ch| listed[ch as usize] |= item.contains(ch, host));
        }
        match self.fold {
            Fold::Exact => listed.map(|is_listed| is_listed != self.negated),
            fold => std::array::from_fn(|ch| listed[fold.lower(ch as u32, host) as usize] != self.negated),
        }
    }

    #[inline(never)]
    fn contains(&self, ch: u32, host: &dyn Host) -> bool {
        let test = |ch| self.items.iter().any(|item| item.contains(ch, host)) != self.negated;
        let lower = test(self.fold.lower(ch, host));
        let (Fold::Locale, Ok(byte)) = (self.fold, u8::try_from(ch)) else { return lower };
        let upper = test(host.locale_upper(byte).into());
        if self.is_literal && self.negated { lower && upper } else { lower || upper }
    }
}

/// The quickest way to measure a run of members.
#[derive(Clone, Copy)]
enum Scan {
    Everything,
    AllBut(u32),
    EachOne,
}

/// A set with its answers for the first 256 characters worked out.
pub(super) struct Class {
    /// All `true` if the answers depend on the locale at the time of the match.
    pub table: [bool; 256],
    /// The number of characters for which `table` is the answer.
    known: u32,
    scan: Scan,
    set: Set,
}

impl Class {
    pub fn new(set: Set, host: &dyn Host) -> Class {
        let uses_locale = set.fold == Fold::Locale
            || set.items.iter().any(|item| matches!(item, Item::Category(Category::LocaleWord, _)));
        let scan = match (set.negated, set.fold, &set.items[..]) {
            (true, _, []) => Scan::Everything,
            (true, Fold::Exact, &[Item::Range(first, last)]) if first == last => Scan::AllBut(first),
            _ => Scan::EachOne,
        };
        let table = if uses_locale { [true; 256] } else { set.table(host) };
        Class { table, known: if uses_locale { 0 } else { 256 }, scan, set }
    }

    /// Whether it is certain that no character beyond the table is a member.
    pub fn is_narrow(&self) -> bool {
        !self.set.negated && self.set.fold != Fold::Unicode && self.set.items.iter().all(Item::is_narrow)
    }

    #[inline(always)]
    pub fn contains(&self, ch: u32, host: &dyn Host) -> bool {
        if ch < self.known { self.table[ch as usize % 256] } else { self.set.contains(ch, host) }
    }

    /// The number of members at the start of `text`.
    #[inline(always)]
    pub fn run_len<T: Unit>(&self, text: &[T], host: &dyn Host) -> usize {
        let stop = match self.scan {
            Scan::AllBut(ch) if ch <= T::MAX => find_unit(text, T::narrow(ch)),
            Scan::Everything | Scan::AllBut(_) => None,
            Scan::EachOne => text.iter().position(|unit| !self.contains(unit.code(), host)),
        };
        stop.unwrap_or(text.len())
    }
}
