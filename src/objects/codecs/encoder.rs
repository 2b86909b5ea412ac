//! What every encoder shares: the loop over good and bad runs of characters (Objects/unicodeobject.c).

use std::ops::Range;

use super::decoder::{read_answer, resume_position, update_exception};
use super::text_argument;
use crate::algo::text::Unit;
use crate::python::*;

pub(super) trait Encoding {
    /// Bytes from a handler must be a multiple of this many.
    const UNIT_SIZE: usize = 1;
    /// Text from a handler must be ASCII.
    const ASCII_REPLACEMENTS: bool = false;
    /// ASCII is its own encoding, so the standard handlers' bytes can be written as they are.
    const EXTENDS_ASCII: bool = true;

    /// The codec's name and the reason, for `UnicodeEncodeError`.
    fn describe(&self) -> (&'static CStr, &'static CStr);

    /// Encodes characters up to the first that it cannot, and says how many.
    unsafe fn encode_run<T: Unit>(&self, text: &[T], out: &mut BytesWriter) -> PyResult<usize>;

    /// The one byte for `?`, if that is known without a search.
    unsafe fn question_mark(&self) -> Option<u8> {
        Self::EXTENDS_ASCII.then_some(b'?')
    }

    /// How many characters one error covers. The first is known to be bad.
    unsafe fn bad_run<T: Unit>(&self, text: &[T]) -> PyResult<usize>;
}

struct Encoder<E> {
    encoding: E,
    string: *mut PyObject,
    out: BytesWriter,
    errors: Errors,
    policy: ErrorPolicy,
    handler: Option<Owned>,
    exception: Option<Owned>,
}

/// Appends the encoded string to `out`.
#[inline(always)]
pub(super) unsafe fn encode_with(
    encoding: impl Encoding,
    string: *mut PyObject,
    errors: Errors,
    out: BytesWriter,
) -> PyResult {
    let mut encoder =
        Encoder { encoding, string, out, errors, policy: ErrorPolicy::named(errors), handler: None, exception: None };
    with_units!(text_argument(string)?, |text| encoder.encode(text))?;
    encoder.out.finish()
}

impl<E: Encoding> Encoder<E> {
    unsafe fn encode<T: Unit>(&mut self, text: &[T]) -> PyResult<()> {
        let mut at = 0;
        loop {
            at += self.encoding.encode_run(&text[at..], &mut self.out)?;
            if at == text.len() {
                return Ok(());
            }
            let bad = at..at + self.encoding.bad_run(&text[at..])?;
            at = if self.policy == ErrorPolicy::Ignore { bad.end } else { self.recover(text, bad)? };
        }
    }

    /// Says where to go on from.
    #[inline(never)]
    unsafe fn recover<T: Unit>(&mut self, text: &[T], mut bad: Range<usize>) -> PyResult<usize> {
        let policy = self.policy;
        for ch in text[bad.clone()].iter().map(|ch| ch.code()) {
            let replacement = match policy {
                ErrorPolicy::Strict if E::UNIT_SIZE == 1 && !E::ASCII_REPLACEMENTS => return self.raise(bad),
                ErrorPolicy::Replace if let Some(mark) = self.encoding.question_mark() => {
                    return self.out.repeat(mark, bad.len()).map(|()| bad.end);
                }
                ErrorPolicy::Replace => EscapeSequence::of(b"?"),
                ErrorPolicy::BackslashReplace => EscapeSequence::hexadecimal(ch),
                ErrorPolicy::XmlCharRefReplace => EscapeSequence::xml_reference(ch),
                ErrorPolicy::SurrogateEscape if E::EXTENDS_ASCII && (0xdc80..=0xdcff).contains(&ch) => {
                    self.out.push(ch as u8)?;
                    bad.start += 1;
                    continue;
                }
                _ => return self.unicode_encode_call_errorhandler(bad),
            };
            if E::EXTENDS_ASCII {
                replacement.write_to(&mut self.out)?;
            } else if self.encoding.encode_run(&replacement, &mut self.out)? < replacement.len() {
                return self.raise(bad);
            }
        }
        Ok(bad.end)
    }

    unsafe fn make_encode_exception(&mut self, bad: Range<usize>) -> PyResult<*mut PyObject> {
        let (name, reason) = self.encoding.describe();
        match &self.exception {
            Some(exception) => update_exception(**exception, bad.start as Py_ssize_t, bad.end as Py_ssize_t, reason)?,
            None => self.exception = Some(new_encode_error(name, self.string, bad, reason)?),
        }
        Ok(self.exception.as_raw())
    }

    unsafe fn raise(&mut self, bad: Range<usize>) -> PyResult<usize> {
        PyCodec_StrictErrors(self.make_encode_exception(bad)?);
        Err(Raised)
    }

    unsafe fn unicode_encode_call_errorhandler(&mut self, bad: Range<usize>) -> PyResult<usize> {
        if self.handler.is_none() {
            self.handler = Some(PyCodec_LookupError(self.errors).owned()?);
        }
        let answer = call(self.handler.as_raw(), &[self.make_encode_exception(bad.clone())?])?;
        let complaint = "encoding error handler must return (str/bytes, int) tuple";
        let (replacement, position) =
            read_answer(*answer, |text| PyUnicode_Check(text) || PyBytes_Check(text), complaint)?;
        let position = resume_position(position, PyUnicode_GET_LENGTH(self.string))?;
        let is_usable = if PyBytes_Check(replacement) {
            self.out.extend(bytes_slice(replacement))?;
            bytes_slice(replacement).len().is_multiple_of(E::UNIT_SIZE)
        } else {
            let text = ready_units(replacement)?;
            (PyUnicode_IS_ASCII(replacement) || !E::ASCII_REPLACEMENTS)
                && with_units!(text, |text| self.encoding.encode_run(text, &mut self.out))? == text.len()
        };
        if is_usable { Ok(position) } else { self.raise(bad) }
    }
}

pub(super) unsafe fn new_encode_error(
    encoding: &CStr,
    string: *mut PyObject,
    bad: Range<usize>,
    reason: &CStr,
) -> PyResult {
    call(PyExc_UnicodeEncodeError, tuple_items(*(encoding, string, bad.start, bad.end, reason).into_py()?))
}
