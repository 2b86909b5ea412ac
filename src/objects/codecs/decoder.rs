//! What every decoder shares: its output, and recovery from bad input (Objects/unicodeobject.c).

use std::slice::from_raw_parts_mut;

use crate::algo::text::Unit;
use crate::python::*;

/// Writes characters in whichever width the string has.
pub(super) trait CharSource {
    fn fill<T: Unit>(self, out: &mut [T]);
}

/// Characters that an iterator gives.
pub(super) struct Each<I>(pub I);

impl<I: Iterator<Item = u32>> CharSource for Each<I> {
    #[inline(always)]
    fn fill<T: Unit>(self, out: &mut [T]) {
        out.iter_mut().zip(self.0).for_each(|(slot, ch)| *slot = T::narrow(ch));
    }
}

#[inline(always)]
pub(super) unsafe fn fill_characters(
    kind: c_uint,
    data: *mut c_void,
    at: usize,
    count: usize,
    source: impl CharSource,
) {
    match kind {
        PyUnicode_1BYTE_KIND => source.fill(from_raw_parts_mut(data.cast::<Py_UCS1>().add(at), count)),
        PyUnicode_2BYTE_KIND => source.fill(from_raw_parts_mut(data.cast::<Py_UCS2>().add(at), count)),
        _ => source.fill(from_raw_parts_mut(data.cast::<Py_UCS4>().add(at), count)),
    }
}

/// Where an incremental decoder reports how much it has read. `None` means that no more input will come.
pub type Consumed<'a> = Option<&'a mut Py_ssize_t>;

pub(super) struct Decoder<'a> {
    input: &'a [u8],
    /// Owns `input` once a handler has had the chance to replace it.
    input_owner: Option<Owned>,
    pub at: usize,
    out: TextWriter,
    encoding: &'static CStr,
    errors: Errors,
    pub policy: ErrorPolicy,
    /// The handler and the one exception that it is given each time.
    recovery: Option<(Owned, Owned)>,
}

impl<'a> Decoder<'a> {
    /// The output starts with room for `expected` characters.
    #[inline(always)]
    pub unsafe fn new(input: &'a [u8], expected: usize, encoding: &'static CStr, errors: Errors) -> Self {
        let mut out = TextWriter::new();
        (out.0.min_length, out.0.overallocate) = (expected as Py_ssize_t, 0);
        let policy = ErrorPolicy::named(errors);
        Decoder { input, input_owner: None, at: 0, out, encoding, errors, policy, recovery: None }
    }

    /// What is left to read; good until the next [`fail`](Self::fail).
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    /// Adds `count` characters. `max_char` is in the same width class as the widest of them.
    #[inline(always)]
    pub unsafe fn extend(&mut self, count: usize, max_char: u32, source: impl CharSource) -> PyResult<()> {
        if count > 0 {
            let writer = &mut self.out.0;
            _PyUnicodeWriter_Prepare(writer, count as Py_ssize_t, max_char.min(0x10_ffff)).check()?;
            fill_characters(writer.kind, writer.data, writer.pos as usize, count, source);
            writer.pos += count as Py_ssize_t;
        }
        Ok(())
    }

    /// Reads `count` bytes as Latin-1.
    #[inline(always)]
    pub unsafe fn copy_bytes(&mut self, count: usize) -> PyResult<()> {
        if count == 0 {
            return Ok(());
        }
        let run = &self.rest()[..count];
        self.at += count;
        self.extend(count, if run.is_ascii() { 0x7f } else { 0xff }, Each(run.iter().map(|&byte| byte.into())))
    }

    /// Reads `size` bytes as one character.
    #[inline(always)]
    pub unsafe fn emit(&mut self, ch: u32, size: usize) -> PyResult<()> {
        self.at += size;
        self.extend(1, ch, Each(std::iter::once(ch)))
    }

    /// Lends `fill` room for `most` characters of any width. It says how many it wrote, and how many bytes it read.
    #[inline(always)]
    pub unsafe fn emit_wide(&mut self, most: usize, fill: impl FnOnce(&mut [u32]) -> (usize, usize)) -> PyResult<()> {
        let writer = &mut self.out.0;
        _PyUnicodeWriter_Prepare(writer, most as Py_ssize_t, 0x10_ffff).check()?;
        let (written, read) = fill(from_raw_parts_mut(writer.data.cast::<Py_UCS4>().offset(writer.pos), most));
        (writer.pos, self.at) = (writer.pos + written as Py_ssize_t, self.at + read);
        Ok(())
    }

    pub unsafe fn emit_str(&mut self, string: *mut PyObject) -> PyResult<()> {
        self.out.0.overallocate = 1;
        self.out.push_str(string)
    }

    /// The next `size` bytes are not valid. Unless the handler raises, decoding goes on from where it says.
    #[inline(always)]
    pub unsafe fn fail(&mut self, size: usize, reason: &CStr) -> PyResult<()> {
        let bad = &self.rest()[..size];
        self.out.0.overallocate = 1;
        match self.policy {
            ErrorPolicy::Ignore => self.at += size,
            ErrorPolicy::Replace => self.emit(0xfffd, size)?,
            ErrorPolicy::SurrogateEscape if size <= 4 && !bad.iter().any(u8::is_ascii) => {
                bad.iter().try_for_each(|&byte| self.emit(0xdc00 + u32::from(byte), 1))?;
            }
            _ => self.unicode_decode_call_errorhandler(size, reason)?,
        }
        Ok(())
    }

    #[cold]
    unsafe fn unicode_decode_call_errorhandler(&mut self, size: usize, reason: &CStr) -> PyResult<()> {
        let (start, end) = (self.at as Py_ssize_t, (self.at + size) as Py_ssize_t);
        let (handler, exception) = match self.recovery.take() {
            Some((handler, exception)) => {
                update_exception(*exception, start, end, reason).map(|()| (handler, exception))?
            }
            None => {
                let handler = PyCodec_LookupError(self.errors).owned()?;
                let args = (self.encoding, self.input, start, end, reason).into_py()?;
                (handler, call(PyExc_UnicodeDecodeError, tuple_items(*args))?)
            }
        };
        let answer = call(*handler, &[*exception])?;
        let complaint = "decoding error handler must return (str, int) tuple";
        let (replacement, position) = read_answer(*answer, |text| PyUnicode_Check(text), complaint)?;
        let input = PyUnicodeDecodeError_GetObject(*exception).owned()?;
        self.at = resume_position(position, Py_SIZE(*input))?;
        (self.input, self.input_owner, self.recovery) = (bytes_slice(*input), Some(input), Some((handler, exception)));
        self.emit_str(replacement)
    }

    #[inline(always)]
    pub unsafe fn finish(self, consumed: Consumed) -> PyResult {
        if let Some(consumed) = consumed {
            *consumed = self.at as Py_ssize_t;
        }
        self.out.finish()
    }
}

pub(super) unsafe fn update_exception(
    exception: *mut PyObject,
    start: Py_ssize_t,
    end: Py_ssize_t,
    reason: &CStr,
) -> PyResult<()> {
    let fields = exception.cast::<PyUnicodeErrorObject>();
    ((*fields).start, (*fields).end) = (start, end);
    Py_XSETREF(&raw mut (*fields).reason, reason.into_py()?.into_raw());
    Ok(())
}

/// The borrowed replacement and the position that a handler returned.
pub(super) unsafe fn read_answer(
    answer: *mut PyObject,
    is_replacement: impl Fn(*mut PyObject) -> bool,
    complaint: &str,
) -> PyResult<(*mut PyObject, Py_ssize_t)> {
    match PyTuple_Check(answer).then(|| tuple_items(answer)) {
        Some(&[replacement, position]) if is_replacement(replacement) => Ok((replacement, size_argument(position)?)),
        _ => raise!(PyExc_TypeError, "{complaint}"),
    }
}

/// A negative position counts from the end.
pub(super) unsafe fn resume_position(position: Py_ssize_t, length: Py_ssize_t) -> PyResult<usize> {
    let position = if position < 0 { position + length } else { position };
    if !(0..=length).contains(&position) {
        return raise!(PyExc_IndexError, "position {position} from error handler out of bounds");
    }
    Ok(position as usize)
}
