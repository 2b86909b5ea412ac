//! `tell` and `seek` on text, where a position is a recipe for rebuilding the decoder's state (Modules/_io/textio.c).

use super::reading::{checked_state, decoder_of, set_decoded, set_snapshot};
use super::writing::{reset_encoder, restart_decoding, write_pending};
use super::*;

/// What `tell` returns, read as one little-endian integer. For most positions only `start_pos` is not zero.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Cookie {
    /// A place in the file where the decoder holds no input.
    start_pos: i64,
    /// The rest of its state there.
    dec_flags: c_int,
    bytes_to_feed: c_int,
    chars_to_skip: c_int,
    need_eof: u8,
}

impl Cookie {
    unsafe fn parse(number: *mut PyObject) -> PyResult<Self> {
        let (number, mut cookie) = (PyNumber_Long(number).owned()?, Cookie::default());
        _PyLong_AsByteArray(number.cast(), (&raw mut cookie).cast(), size_of::<Self>(), 1, 0).check()?;
        Ok(cookie)
    }

    unsafe fn build(self) -> PyResult {
        _PyLong_FromByteArray((&raw const self).cast(), size_of::<Self>(), 1, 0).owned()
    }

    fn is_start_of_file(self) -> bool {
        self.start_pos == 0 && self.dec_flags == 0
    }

    /// Puts the decoder in the state that it has at `start_pos`.
    unsafe fn prepare(self, decoder: *mut PyObject) -> PyResult<()> {
        if self.is_start_of_file() {
            return codecs::reset(decoder);
        }
        codecs::set_state(decoder, (new_bytes(b"")?, self.dec_flags as u64))
    }

    /// Moves `start_pos` on to a later place where the decoder holds no input.
    fn advance(&mut self, bytes: usize, characters: c_int, flags: u64) {
        self.start_pos = self.start_pos.wrapping_add(bytes as i64);
        self.chars_to_skip -= characters;
        (self.dec_flags, self.bytes_to_feed) = (flags as c_int, 0);
    }

    /// Advances over most of `input` in a few large steps, starting from a guess. Says how many bytes that was.
    unsafe fn leap(&mut self, decoder: *mut PyObject, input: &[u8], guess: usize) -> PyResult<usize> {
        let (mut length, mut retreat) = (guess.min(input.len()), 1);
        while length > 0 {
            self.prepare(decoder)?;
            let characters = count_decoded(decoder, &input[..length], false)?;
            if characters > self.chars_to_skip {
                (length, retreat) = (length.saturating_sub(retreat), retreat * 2);
                continue;
            }
            let (held, flags) = checked_state(decoder)?;
            if Py_SIZE(*held) == 0 {
                self.advance(length, characters, flags);
                return Ok(length);
            }
            (length, retreat) = (length.saturating_sub(Py_SIZE(*held) as usize), 1);
        }
        self.prepare(decoder).map(|()| 0)
    }

    /// Feeds single bytes until the characters to skip have all come out.
    unsafe fn creep(&mut self, decoder: *mut PyObject, input: &[u8]) -> PyResult<()> {
        let mut characters = 0;
        for byte in input.chunks(1) {
            characters += count_decoded(decoder, byte, false)?;
            self.bytes_to_feed += 1;
            let (held, flags) = checked_state(decoder)?;
            if Py_SIZE(*held) == 0 && characters <= self.chars_to_skip {
                self.advance(self.bytes_to_feed as usize, std::mem::take(&mut characters), flags);
            }
            if characters >= self.chars_to_skip {
                return Ok(());
            }
        }
        self.need_eof = 1;
        if characters + count_decoded(decoder, b"", true)? < self.chars_to_skip {
            return raise!(PyExc_OSError, "can't reconstruct logical file position");
        }
        Ok(())
    }
}

unsafe fn count_decoded(decoder: *mut PyObject, input: &[u8], is_final: bool) -> PyResult<c_int> {
    Ok(PyUnicode_GET_LENGTH(*codecs::decode(decoder, *new_bytes(input)?, is_final)?) as c_int)
}

unsafe fn check_seekable(stream: *mut TextIO) -> PyResult<()> {
    check_open(stream)?;
    if (*stream).seekable { Ok(()) } else { unsupported("underlying stream is not seekable") }
}

pub unsafe fn textiowrapper_tell(stream: *mut TextIO) -> PyResult {
    check_seekable(stream)?;
    if !(*stream).telling {
        return raise!(PyExc_OSError, "telling position disabled by next() call");
    }
    write_pending(stream)?;
    call_flush(stream)?;
    let position = call_method(*buffer_of(stream)?, id!("tell"), &[])?;
    let [Some(decoder), Some(snapshot)] =
        [(*stream).decoder, (*stream).snapshot].map(|field| Owned::new_ref_or_none(field))
    else {
        return Ok(position);
    };
    let input = bytes_slice(*snapshot);
    let mut cookie = Cookie {
        start_pos: PyLong_AsLong(*position).or_raised()?.wrapping_sub(input.len() as i64),
        dec_flags: (*stream).snapshot_flags as c_int,
        chars_to_skip: (*stream).decoded_chars_used as c_int,
        ..Cookie::default()
    };
    if cookie.chars_to_skip > 0 {
        let saved = codecs::get_state(*decoder)?;
        let guess = ((*stream).b2cratio * f64::from(cookie.chars_to_skip)) as usize;
        let searched = cookie.leap(*decoder, input, guess).and_then(|skipped| match cookie.chars_to_skip {
            0 => Ok(()),
            _ => cookie.creep(*decoder, &input[skipped..]),
        });
        finally(searched, || codecs::set_state(*decoder, saved))?;
    }
    cookie.build()
}

unsafe fn compare_with_zero(number: *mut PyObject, op: c_int) -> PyResult<bool> {
    PyObject_RichCompareBool(number, *0.into_py()?, op).truth()
}

unsafe fn seek_to_end(stream: *mut TextIO) -> PyResult {
    call_flush(stream)?;
    restart_decoding(stream)?;
    let end = call_method(*buffer_of(stream)?, id!("seek"), &[*0.into_py()?, *libc::SEEK_END.into_py()?])?;
    reset_encoder(stream, compare_with_zero(*end, Py_EQ)?)?;
    Ok(end)
}

/// Decodes again the bytes that lead up to the cookie's position.
unsafe fn replay(stream: *mut TextIO, cookie: Cookie) -> PyResult<()> {
    let input = call_method(*buffer_of(stream)?, id!("read"), &[*{ cookie.bytes_to_feed }.into_py()?])?;
    if !PyBytes_Check(*input) {
        return wrong_result("underlying read", "bytes", *input);
    }
    set_snapshot(stream, cookie.dec_flags as u64, input.clone());
    let decoded = codecs::decode(*decoder_of(stream)?, *input, cookie.need_eof != 0)?;
    let reaches = units(*decoded).len() >= cookie.chars_to_skip as usize;
    set_decoded(stream, decoded);
    if !reaches {
        return raise!(PyExc_OSError, "can't restore logical file position");
    }
    (*stream).decoded_chars_used = cookie.chars_to_skip as usize;
    Ok(())
}

pub unsafe fn textiowrapper_seek(stream: *mut TextIO, target: *mut PyObject, whence: c_int) -> PyResult {
    check_seekable(stream)?;
    let target = match whence {
        libc::SEEK_SET => Owned::new_ref(target),
        libc::SEEK_CUR if compare_with_zero(target, Py_EQ)? => call_method(stream.cast(), id!("tell"), &[])?,
        libc::SEEK_END if compare_with_zero(target, Py_EQ)? => return seek_to_end(stream),
        libc::SEEK_CUR => return unsupported("can't do nonzero cur-relative seeks"),
        libc::SEEK_END => return unsupported("can't do nonzero end-relative seeks"),
        _ => return raise!(PyExc_ValueError, "invalid whence ({whence}, should be 0, 1 or 2)"),
    };
    if compare_with_zero(*target, Py_LT)? {
        return raise!(PyExc_ValueError, "negative seek position {}", Repr(*target));
    }
    call_flush(stream)?;
    let cookie = Cookie::parse(*target)?;
    call_method(*buffer_of(stream)?, id!("seek"), &[*{ cookie.start_pos }.into_py()?])?;
    drop_decoded(stream);
    if let Some(decoder) = Owned::new_ref_or_none((*stream).decoder) {
        cookie.prepare(*decoder)?;
    }
    if cookie.chars_to_skip == 0 {
        set_snapshot(stream, cookie.dec_flags as u64, new_bytes(b"")?);
    } else {
        replay(stream, cookie)?;
    }
    reset_encoder(stream, cookie.is_start_of_file())?;
    Ok(target)
}
