//! Encoding and writing text (Modules/_io/textio.c).

use super::super::buffered::{PyBufferedRandom_Type, PyBufferedWriter_Type, write_bytes};
use super::super::newlines::contains;
use super::*;

/// Passes the pending bytes to the binary stream.
#[inline]
pub unsafe fn write_pending(stream: *mut TextIO) -> PyResult<()> {
    if (*stream).has_pending { write_pending_and(stream, &[]) } else { Ok(()) }
}

/// The same, with `more` after them in the same call.
unsafe fn write_pending_and(stream: *mut TextIO, more: &[u8]) -> PyResult<()> {
    let buffer = buffer_of(stream)?;
    // Other threads and signal handlers may write while this one waits.
    let mut pending = (&raw mut (*stream).pending).replace(Vec::new());
    (*stream).has_pending = false;
    let data = if pending.is_empty() { more } else { append_bytes(&mut pending, more).map(|()| &pending[..])? };
    let is_ours = |ty| has_own_method(*buffer, ty, id!("write"));
    if is_ours(&raw mut PyBufferedWriter_Type) || is_ours(&raw mut PyBufferedRandom_Type) {
        trap_eintr(|| write_bytes(buffer.cast(), data))?;
    } else {
        let bytes = new_bytes(data)?;
        trap_eintr(|| call_method(*buffer, id!("write"), &[*bytes]))?;
    }
    if (*stream).pending.is_empty() && pending.capacity() <= 4 * DEFAULT_BUFFER_SIZE as usize {
        pending.clear();
        (*stream).pending = pending;
    }
    Ok(())
}

unsafe fn encode(stream: *mut TextIO, string: *mut PyObject) -> PyResult {
    let (encoder, errors) = ((*stream).encoder.into_py()?, (*stream).errors.into_py()?);
    let encoded = (*stream).codec.encode(*encoder, &errors, string, (*stream).at_start)?;
    (*stream).at_start = false;
    if !PyBytes_Check(*encoded) {
        return raise!(PyExc_TypeError, "encoder should return a bytes object, not '{:.200}'", type_name(*encoded));
    }
    Ok(encoded)
}

#[inline]
pub unsafe fn textiowrapper_write(stream: *mut TextIO, StrArg(string): StrArg) -> PyResult<usize> {
    let text = ready_units(string)?;
    check_open(stream)?;
    if (*stream).encoder.is_null() {
        return unsupported("not writable");
    }
    let ends_line = (*stream).line_buffering && (contains(text, b'\n') || contains(text, b'\r'));
    let translated = (*stream).newline.for_writing(string)?;
    let string = translated.as_deref().copied().unwrap_or(string);
    let encoded;
    let bytes = match ascii_str(string) {
        Some(ascii) if (*stream).codec.is_native() => ascii.as_bytes(),
        _ => {
            encoded = encode(stream, string)?;
            bytes_slice(*encoded)
        }
    };
    if ends_line || (*stream).write_through || (*stream).pending.len() + bytes.len() > (*stream).chunk_size as usize {
        write_pending_and(stream, bytes)?;
    } else {
        append_bytes(&mut (*stream).pending, bytes)?;
        (*stream).has_pending = true;
    }
    if ends_line {
        call_method(*buffer_of(stream)?, id!("flush"), &[])?;
    }
    if !(*stream).decoder.is_null() {
        restart_decoding(stream)?;
    }
    Ok(text.len())
}

pub unsafe fn restart_decoding(stream: *mut TextIO) -> PyResult<()> {
    drop_decoded(stream);
    Owned::new_ref_or_none((*stream).decoder).map_or(Ok(()), |decoder| codecs::reset(*decoder))
}

/// Tells the encoder whether the next write begins the file, where a byte order mark belongs.
pub unsafe fn reset_encoder(stream: *mut TextIO, at_start: bool) -> PyResult<()> {
    (*stream).at_start = at_start;
    match Owned::new_ref_or_none((*stream).encoder).filter(|_| (*stream).codec == Codec::Registered) {
        Some(encoder) if at_start => call_method(*encoder, id!("reset"), &[]).map(drop),
        Some(encoder) => call_method(*encoder, id!("setstate"), &[*0.into_py()?]).map(drop),
        None => Ok(()),
    }
}

pub unsafe fn textiowrapper_flush(stream: *mut TextIO) -> PyResult {
    check_open(stream)?;
    (*stream).telling = (*stream).seekable;
    write_pending(stream)?;
    call_method(*buffer_of(stream)?, id!("flush"), &[])
}
