//! The text that a pattern is applied to, and the state of a pass over it (Modules/_sre.c).

use std::ops::Range;

use super::Process;
use super::pattern::PatternObject;
use crate::algo::regex::{Abort, Matcher, Mode, Request};
use crate::python::*;

/// A `str` or a bytes-like object, whose contents stay where they are while this lives.
pub(super) struct Subject {
    pub object: Owned,
    pub text: Units<'static>,
    pub is_bytes: bool,
    _export: Option<Box<Buffer>>,
}

impl Subject {
    #[inline]
    pub unsafe fn new(object: *mut PyObject) -> PyResult<Self> {
        let is_bytes = !PyUnicode_Check(object);
        let (text, _export) = if !is_bytes {
            (ready_units(object)?, None)
        } else if PyBytes_CheckExact(object) {
            (Units::Ucs1(bytes_slice(object)), None)
        } else {
            let Ok(export) = Buffer::get(object) else {
                return raise!(PyExc_TypeError, "expected string or bytes-like object");
            };
            (Units::Ucs1(c_slice(export.start(), export.0.len)), Some(Box::new(export)))
        };
        Ok(Subject { object: Owned::new_ref(object), text, is_bytes, _export })
    }

    /// A `str` or `bytes`. The range is cut to fit, since a `bytearray` may have shrunk since it matched.
    #[inline]
    pub unsafe fn slice(&self, range: Range<usize>) -> PyResult {
        match self.text {
            Units::Ucs1(bytes) if self.is_bytes => {
                if range == (0..bytes.len()) && PyBytes_CheckExact(*self.object) {
                    return Ok(self.object.clone());
                }
                new_bytes(&bytes[range.start.min(bytes.len())..range.end.min(bytes.len())])
            }
            _ => str_slice(*self.object, range),
        }
    }
}

/// The matcher of the last pass that ended, whose memory the next one reuses.
static mut SPARE_MATCHER: Option<Box<Matcher>> = None;

/// Successive matches of one pattern in one subject.
pub(super) struct Pass {
    /// Not counted: whoever holds the pass holds the pattern.
    pub pattern: *mut PatternObject,
    pub subject: Subject,
    pub pos: usize,
    pub endpos: usize,
    /// The latest match.
    pub span: Range<usize>,
    has_matched: bool,
    matcher: std::mem::ManuallyDrop<Box<Matcher>>,
}

impl Pass {
    #[inline]
    pub unsafe fn new(
        pattern: *mut PatternObject,
        string: *mut PyObject,
        pos: Py_ssize_t,
        endpos: Py_ssize_t,
    ) -> PyResult<Self> {
        let subject = Subject::new(string)?;
        match ((*pattern).is_bytes, subject.is_bytes) {
            (Some(false), true) => {
                return raise!(PyExc_TypeError, "cannot use a string pattern on a bytes-like object");
            }
            (Some(true), false) => {
                return raise!(PyExc_TypeError, "cannot use a bytes pattern on a string-like object");
            }
            _ => {}
        }
        let [pos, endpos] = [pos, endpos].map(|index| subject.text.len().min(index.max(0) as usize));
        let matcher = std::mem::ManuallyDrop::new(SPARE_MATCHER.take().unwrap_or_default());
        Ok(Pass { pattern, subject, pos, endpos, span: pos..pos, has_matched: false, matcher })
    }

    /// Looks for a match after the latest one.
    pub unsafe fn advance(&mut self, mode: Mode) -> PyResult<bool> {
        let must_advance = self.has_matched && self.span.is_empty();
        let request = Request { mode, start: self.span.end, end: self.endpos, must_advance };
        let program = &*(*self.pattern).program;
        match with_units!(self.subject.text, |text| self.matcher.find(program, text, request, &Process)) {
            Ok(Some(span)) => (self.span, self.has_matched) = (span, true),
            Ok(None) => return Ok(false),
            Err(Abort::OutOfMemory) => return no_memory(),
            Err(Abort::Interrupted) => return Err(Raised),
        }
        Ok(true)
    }

    /// Where a group of the latest match is; group 0 is the whole.
    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        if number == 0 { Some(self.span.clone()) } else { self.matcher.group(number) }
    }

    pub fn last_group(&self) -> Option<usize> {
        self.matcher.last_group()
    }
}

impl Drop for Pass {
    #[inline]
    fn drop(&mut self) {
        unsafe { SPARE_MATCHER = Some(std::mem::ManuallyDrop::take(&mut self.matcher)) }
    }
}
