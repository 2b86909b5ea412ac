//! Reading and decoding text (Modules/_io/textio.c).

use super::super::newlines::{CR, LF, between};
use super::writing::write_pending;
use super::*;

pub unsafe fn decoder_of(stream: *mut TextIO) -> PyResult {
    Owned::new_ref_or_none((*stream).decoder).map_or_else(|| unsupported("not readable"), Ok)
}

/// The decoder's state, whose input is sure to be `bytes`.
pub unsafe fn checked_state(decoder: *mut PyObject) -> PyResult<codecs::DecoderState> {
    let (input, flags) = codecs::get_state(decoder)?;
    if !PyBytes_Check(*input) {
        return raise!(
            PyExc_TypeError,
            "illegal decoder state: the first item should be a bytes object, not '{:.200}'",
            type_name(*input)
        );
    }
    Ok((input, flags))
}

pub unsafe fn set_decoded(stream: *mut TextIO, decoded: Owned) {
    (*stream).decoded_chars_used = 0;
    Py_XSETREF(&raw mut (*stream).decoded_chars, decoded.into_raw());
}

pub unsafe fn set_snapshot(stream: *mut TextIO, flags: u64, input: Owned) {
    (*stream).snapshot_flags = flags;
    Py_XSETREF(&raw mut (*stream).snapshot, input.into_raw());
}

/// Replaces the decoded text with the next chunk's, which may be empty. Gives `false` at the end of the file.
unsafe fn read_chunk(stream: *mut TextIO, characters_wanted: usize) -> PyResult<bool> {
    let decoder = decoder_of(stream)?;
    let state_before = (*stream).telling.then(|| checked_state(*decoder)).transpose()?;
    let size = (*stream).chunk_size.max(((*stream).b2cratio.max(1.0) * characters_wanted as f64) as Py_ssize_t);
    let method = if (*stream).has_read1 { id!("read1") } else { id!("read") };
    let input = trap_eintr(|| call_method(*buffer_of(stream)?, method, &[*size.into_py()?]))?;
    let Ok(byte_count) = with_bytes(*input, |input| Ok(input.len())) else {
        return wrong_result(
            if (*stream).has_read1 { "underlying read1" } else { "underlying read" },
            "bytes-like",
            *input,
        );
    };
    let decoded = codecs::decode(*decoder, *input, byte_count == 0)?;
    let character_count = PyUnicode_GET_LENGTH(*decoded);
    set_decoded(stream, decoded);
    (*stream).b2cratio = if character_count > 0 { byte_count as f64 / character_count as f64 } else { 0.0 };
    if let Some((buffered, flags)) = state_before {
        let joined = PySequence_Concat(*new_bytes(bytes_slice(*buffered))?, *input).owned()?;
        set_snapshot(stream, flags, joined);
    }
    Ok(byte_count > 0 || character_count > 0)
}

/// At most `limit` of the decoded characters that have not been handed out.
#[inline(always)]
unsafe fn unread<'a>(stream: *mut TextIO, limit: usize) -> Units<'a> {
    if (*stream).decoded_chars.is_null() {
        return Units::Ucs1(&[]);
    }
    let (all, start) = (units((*stream).decoded_chars), (*stream).decoded_chars_used);
    between(all, start, start + limit.min(all.len() - start))
}

/// Hands out `count` of the unread characters.
#[inline(always)]
unsafe fn take(stream: *mut TextIO, count: usize) -> PyResult {
    if count == 0 {
        return new_str("");
    }
    let start = (*stream).decoded_chars_used;
    (*stream).decoded_chars_used += count;
    str_slice((*stream).decoded_chars, start..start + count)
}

/// A string that is collected from several chunks.
#[derive(Default)]
struct Pieces {
    pieces: Vec<Owned>,
    length: usize,
}

impl Pieces {
    unsafe fn take_from(&mut self, stream: *mut TextIO, count: usize) -> PyResult<()> {
        if count > 0 {
            self.pieces.try_reserve(1)?;
            self.pieces.push(take(stream, count)?);
            self.length += count;
        }
        Ok(())
    }

    unsafe fn ends_with(&self, ch: Py_UCS4) -> bool {
        self.pieces.last().is_some_and(|piece| units(**piece).chars().next_back() == Some(ch))
    }

    unsafe fn join(self) -> PyResult {
        _PyUnicode_JoinArray(id!(""), self.pieces.as_ptr().cast(), self.pieces.len() as Py_ssize_t).owned()
    }
}

pub unsafe fn textiowrapper_read(stream: *mut TextIO, Limit(size): Limit) -> PyResult {
    check_open(stream)?;
    let decoder = decoder_of(stream)?;
    write_pending(stream)?;
    if size < 0 {
        let rest = codecs::decode(*decoder, *call_method(*buffer_of(stream)?, id!("read"), &[])?, true)?;
        let all = PyUnicode_Concat(*take(stream, unread(stream, usize::MAX).len())?, *rest).owned();
        drop_decoded(stream);
        return all;
    }
    let size = size as usize;
    if unread(stream, size).len() == size {
        return take(stream, size);
    }
    let mut result = Pieces::default();
    loop {
        result.take_from(stream, unread(stream, size - result.length).len())?;
        if result.length == size || !read_chunk(stream, size - result.length)? {
            return result.join();
        }
    }
}

#[inline]
pub unsafe fn textiowrapper_readline(stream: *mut TextIO, limit: Py_ssize_t) -> PyResult {
    check_open(stream)?;
    write_pending(stream)?;
    match (*stream).newline.line_length(unread(stream, limit as usize)) {
        Some(length) => take(stream, length),
        None => read_long_line(stream, limit as usize),
    }
}

unsafe fn read_long_line(stream: *mut TextIO, limit: usize) -> PyResult {
    decoder_of(stream)?;
    let mut line = Pieces::default();
    loop {
        let (text, newline) = (unread(stream, limit - line.length), (*stream).newline);
        // In universal modes the decoder keeps a CR LF pair in one chunk.
        let completes_pair = newline == Newline::CrLf && text.chars().next() == Some(LF) && line.ends_with(CR);
        let ending = if completes_pair { Some(1) } else { newline.line_length(text) };
        line.take_from(stream, ending.unwrap_or(text.len()))?;
        if ending.is_some() || line.length == limit {
            return line.join();
        }
        if !read_chunk(stream, 0)? {
            drop_decoded(stream);
            return line.join();
        }
    }
}

/// `self.readline()`, for iterating over an instance of a subclass.
pub unsafe fn overridden_readline(stream: *mut PyObject) -> PyResult {
    let line = call_method(stream, id!("readline"), &[])?;
    if !PyUnicode_Check(*line) {
        return raise!(PyExc_OSError, "readline() should have returned a str object, not '{:.200}'", type_name(*line));
    }
    PyUnicode_READY(*line).check().map(|_| line)
}

pub unsafe fn textiowrapper_iternext(stream: *mut TextIO) -> PyResult<Option<Owned>> {
    check_attached(stream)?;
    (*stream).telling = false;
    let line = if Py_TYPE(stream) == &raw mut PyTextIOWrapper_Type {
        textiowrapper_readline(stream, -1)?
    } else {
        overridden_readline(stream.cast())?
    };
    if PyUnicode_GET_LENGTH(*line) > 0 {
        return Ok(Some(line));
    }
    Py_CLEAR(&raw mut (*stream).snapshot);
    (*stream).telling = (*stream).seekable;
    Ok(None)
}
