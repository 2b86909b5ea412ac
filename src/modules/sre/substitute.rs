//! `Pattern.sub` and `Pattern.subn` (Modules/_sre.c).

use std::ops::Range;

use super::call_re;
use super::matched::pattern_new_match;
use super::pattern::PatternObject;
use super::subject::{Pass, Subject};
use crate::algo::regex::Mode;
use crate::python::*;

enum Part {
    Literal(Owned),
    Group(usize),
    /// Called with the match.
    Function(Owned),
}

/// What takes the place of each match. The library parses a template, but it is filled in here.
unsafe fn parse_replacement(pattern: *mut PatternObject, replacement: *mut PyObject) -> PyResult<Vec<Part>> {
    if PyCallable_Check(replacement) != 0 {
        return Ok(vec![Part::Function(Owned::new_ref(replacement))]);
    }
    match Subject::new(replacement) {
        Ok(template) if template.text.chars().all(|ch| ch != u32::from(b'\\')) => {
            return Ok(vec![Part::Literal(template.object)]);
        }
        _ => PyErr_Clear(),
    }
    // A list of literals with holes, and pairs of a hole and the group that fills it.
    let parsed = call_re(id!("_compile_repl"), &[replacement, pattern.cast()])?;
    let item = |sequence: &Owned, index| PySequence_GetItem(**sequence, index).owned();
    let mut parts =
        iterate(*item(&parsed, 1)?)?.map(|literal| literal.map(Part::Literal)).collect::<PyResult<Vec<_>>>()?;
    for pair in iterate(*item(&parsed, 0)?)? {
        let pair = pair?;
        let (hole, group) = (size_argument(*item(&pair, 0)?)?, size_argument(*item(&pair, 1)?)?);
        match parts.get_mut(hole as usize) {
            Some(part) if (0..=(*pattern).groups).contains(&group) => *part = Part::Group(group as usize),
            _ => return raise!(PyExc_IndexError, "no such group"),
        }
    }
    Ok(parts)
}

/// The result so far.
enum Output {
    /// With the number of pieces written.
    Text(TextWriter, usize),
    /// A list to be joined.
    Bytes(Owned),
}

impl Output {
    unsafe fn push_slice(&mut self, subject: &Subject, range: Range<usize>) -> PyResult<()> {
        match self {
            _ if range.is_empty() => Ok(()),
            Output::Text(writer, pieces) => writer.push_slice(*subject.object, range).map(|()| *pieces += 1),
            Output::Bytes(_) => self.push(*subject.slice(range)?),
        }
    }

    unsafe fn push(&mut self, piece: *mut PyObject) -> PyResult<()> {
        match self {
            _ if piece == Py_None() => Ok(()),
            Output::Text(writer, pieces) if PyUnicode_Check(piece) => writer.push_str(piece).map(|()| *pieces += 1),
            Output::Text(_, index) => {
                raise!(PyExc_TypeError, "sequence item {index}: expected str instance, {:.80} found", type_name(piece))
            }
            Output::Bytes(list) => PyList_Append(**list, piece).status(),
        }
    }

    unsafe fn finish(self) -> PyResult {
        match self {
            Output::Text(writer, _) => writer.finish(),
            Output::Bytes(list) => _PyBytes_Join(*new_bytes(b"")?, *list).owned(),
        }
    }
}

pub(super) unsafe fn pattern_subn(
    pattern: *mut PatternObject,
    replacement: *mut PyObject,
    string: *mut PyObject,
    limit: Py_ssize_t,
) -> PyResult<(Owned, Py_ssize_t)> {
    let parts = parse_replacement(pattern, replacement)?;
    let mut pass = Pass::new(pattern, string, 0, PY_SSIZE_T_MAX)?;
    if limit < 0 || !pass.advance(Mode::Search)? {
        return Ok((pass.subject.slice(0..pass.endpos)?, 0));
    }
    let mut output = if pass.subject.is_bytes {
        Output::Bytes(PyList_New(0).owned()?)
    } else {
        let mut writer = TextWriter::new();
        writer.0.min_length = pass.endpos as Py_ssize_t;
        Output::Text(writer, 0)
    };
    let (mut count, mut copied) = (0, 0);
    loop {
        output.push_slice(&pass.subject, copied..pass.span.start)?;
        for part in &parts {
            match part {
                Part::Literal(literal) => output.push(**literal),
                Part::Group(number) => output.push_slice(&pass.subject, pass.group(*number).unwrap_or(0..0)),
                Part::Function(function) => output.push(*call(**function, &[*pattern_new_match(&pass)?])?),
            }?;
        }
        (count, copied) = (count + 1, pass.span.end);
        if count == limit || !pass.advance(Mode::Search)? {
            break;
        }
    }
    output.push_slice(&pass.subject, copied..pass.endpos)?;
    Ok((output.finish()?, count))
}

pub(super) unsafe fn pattern_sub(
    pattern: *mut PatternObject,
    replacement: *mut PyObject,
    string: *mut PyObject,
    limit: Py_ssize_t,
) -> PyResult {
    Ok(pattern_subn(pattern, replacement, string, limit)?.0)
}
