//! Finding, recording and translating line endings, for both text streams (Modules/_io/textio.c).

use crate::algo::text::{Unit, find_unit};
use crate::python::*;

pub const CR: Py_UCS4 = '\r' as Py_UCS4;
pub const LF: Py_UCS4 = '\n' as Py_UCS4;

/// A stream's `newline` argument.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Newline {
    /// `None`: any ending is read as `\n`.
    Translated = 0,
    /// `""`: any ending ends a line, and is kept.
    Any,
    Lf,
    Cr,
    CrLf,
}

#[inline(always)]
fn find_byte<T: Unit + From<u8>>(text: &[T], wanted: u8) -> Option<usize> {
    find_unit(text, T::from(wanted))
}

/// Where `wanted` first occurs, from `start` on.
#[inline(always)]
fn find(text: Units, start: usize, wanted: u8) -> Option<usize> {
    Some(start + with_units!(text, |text| find_byte(&text[start..], wanted))?)
}

fn is_at(text: Units, index: usize, ch: Py_UCS4) -> bool {
    index < text.len() && text.at(index) == ch
}

/// The characters from `start` to `end`.
#[inline(always)]
pub fn between(text: Units, start: usize, end: usize) -> Units {
    match text {
        Units::Ucs1(text) => Units::Ucs1(&text[start..end]),
        Units::Ucs2(text) => Units::Ucs2(&text[start..end]),
        Units::Ucs4(text) => Units::Ucs4(&text[start..end]),
    }
}

pub fn contains(text: Units, wanted: u8) -> bool {
    find(text, 0, wanted).is_some()
}

impl Newline {
    pub fn named(name: Option<&[u8]>) -> Option<Self> {
        [Newline::Translated, Newline::Any, Newline::Lf, Newline::Cr, Newline::CrLf]
            .into_iter()
            .find(|newline| newline.name().map(str::as_bytes) == name)
    }

    pub fn name(self) -> Option<&'static str> {
        [None, Some(""), Some("\n"), Some("\r"), Some("\r\n")][self as usize]
    }

    pub fn is_universal(self) -> bool {
        matches!(self, Newline::Translated | Newline::Any)
    }

    /// How long the first line of `text` is, if it ends there.
    #[inline(always)]
    pub fn line_length(self, text: Units) -> Option<usize> {
        let last = match self {
            Newline::Translated | Newline::Lf => find(text, 0, b'\n')?,
            Newline::Cr => find(text, 0, b'\r')?,
            Newline::Any => {
                let first = match text {
                    Units::Ucs1(text) => memchr::memchr2(b'\r', b'\n', text),
                    _ => text.chars().position(|ch| ch == CR || ch == LF),
                }?;
                first + usize::from(text.at(first) == CR && is_at(text, first + 1, LF))
            }
            Newline::CrLf => std::iter::successors(find(text, 0, b'\n'), |&index| find(text, index + 1, b'\n'))
                .find(|&index| index > 0 && text.at(index - 1) == CR)?,
        };
        Some(last + 1)
    }

    /// `string` with this ending for each `\n`, or `None` if that changes nothing.
    #[inline(always)]
    pub unsafe fn for_writing(self, string: *mut PyObject) -> PyResult<Option<Owned>> {
        let ending = match self {
            Newline::Cr => id!("\r"),
            Newline::CrLf => id!("\r\n"),
            _ => return Ok(None),
        };
        PyUnicode_Replace(string, id!("\n"), ending, -1).owned().map(Some)
    }
}

bitflags::bitflags! {
    /// The endings that a stream has met.
    #[repr(transparent)]
    #[derive(Clone, Copy)]
    pub struct Endings: u8 {
        const CR = 1;
        const LF = 2;
        const CRLF = 4;
    }
}

impl Endings {
    /// The `newlines` attribute: `None`, one ending, or a tuple of them.
    pub unsafe fn describe(self) -> PyResult {
        let all = [(Endings::CR, "\r"), (Endings::LF, "\n"), (Endings::CRLF, "\r\n")];
        let seen: Vec<_> = all.into_iter().filter(|&(flag, _)| self.contains(flag)).map(|(_, text)| text).collect();
        if seen.len() > 1 { PyList_AsTuple(*seen.into_py()?).owned() } else { seen.first().copied().into_py() }
    }
}

/// Adds the endings in `string` to `seen`, and with `translate` makes each a `\n`.
pub unsafe fn scan_endings(string: Owned, translate: bool, seen: *mut Endings) -> PyResult {
    with_units!(units(*string), |text| match scan(text, translate, &mut *seen)? {
        Some(translated) => str_from_units(&translated),
        None => Ok(string),
    })
}

/// The translation, if it is wanted and differs from `text`.
unsafe fn scan<T: Unit + From<u8>>(text: &[T], translate: bool, seen: &mut Endings) -> PyResult<Option<Vec<T>>> {
    let (mut rest, mut carriage_return) = (text, find_byte(text, b'\r'));
    let mut translated = (translate && carriage_return.is_some()).then(|| vec_with_capacity(text.len())).transpose()?;
    loop {
        let (line, ending) = rest.split_at(carriage_return.unwrap_or(rest.len()));
        if !seen.contains(Endings::LF) && find_byte(line, b'\n').is_some() {
            *seen |= Endings::LF;
        }
        if let Some(translated) = &mut translated {
            translated.extend_from_slice(line);
            translated.extend(carriage_return.map(|_| T::from(b'\n')));
        }
        let (kind, after) = match ending {
            [] => return Ok(translated),
            [_, next, after @ ..] if next.code() == LF => (Endings::CRLF, after),
            [_, after @ ..] => (Endings::CR, after),
        };
        *seen |= kind;
        (rest, carriage_return) = (after, find_byte(after, b'\r'));
    }
}
