//! Choosing a text stream's encoding and newline mode: `__init__` and `reconfigure` (Modules/_io/textio.c).

use super::super::{buffered, fileio};
use super::newline_decoder::new_newline_decoder;
use super::*;

unsafe fn validate_newline(name: Option<&[u8]>) -> PyResult<Newline> {
    Newline::named(name).map_or_else(
        || raise!(PyExc_ValueError, "illegal newline value: {}", String::from_utf8_lossy(name.unwrap_or_default())),
        Ok,
    )
}

/// The encoding of the terminal behind `buffer`, or `None`.
unsafe fn device_encoding(buffer: *mut PyObject) -> PyResult {
    if buffered::file_beneath(buffer).is_some_and(|file| (*file).fd >= 0 && !fileio::is_terminal(file)) {
        return Ok(Owned::none());
    }
    let unsupported = unsupported_operation()?;
    match call_method(buffer, id!("fileno"), &[]) {
        Ok(fd) => _Py_device_encoding(_PyLong_AsInt(*fd).or_raised()?).owned(),
        Err(Raised) => swallow(PyExc_AttributeError).or_else(|_| swallow(unsupported)).into_py(),
    }
}

/// The library has the last word, since programs replace its function.
unsafe fn locale_encoding() -> PyResult {
    if has_standard_library() {
        let name = id!("_bootlocale");
        let module = match PyImport_GetModule(name).found()? {
            Some(module) => module.owned(),
            None => PyImport_Import(name).owned(),
        };
        match module.and_then(|module| call_method(*module, id!("getpreferredencoding"), &[Py_False()])) {
            Err(Raised) => swallow(PyExc_ImportError)?,
            encoding => return encoding,
        }
    }
    if Py_UTF8Mode > 0 { c"UTF-8" } else { locale_codeset() }.into_py()
}

unsafe fn default_encoding(buffer: *mut PyObject) -> PyResult {
    let mut encoding = device_encoding(buffer)?;
    if !PyUnicode_Check(*encoding) {
        encoding = locale_encoding()?;
    }
    if PyUnicode_Check(*encoding) {
        Ok(encoding)
    } else {
        raise!(PyExc_OSError, "could not determine default encoding")
    }
}

unsafe fn buffer_is(buffer: *mut PyObject, ability: *mut PyObject) -> PyResult<bool> {
    is_true(*call_method(buffer, ability, &[])?)
}

/// Replaces the encoder and the decoder, or raises and changes nothing.
unsafe fn set_codec(
    stream: *mut TextIO,
    buffer: *mut PyObject,
    (encoding, errors): (Owned, Owned),
    newline: Newline,
) -> PyResult<()> {
    let name = CStr::from_ptr(PyUnicode_AsUTF8(*encoding).cast_mut().check()?);
    let handler = PyUnicode_AsUTF8(*errors).cast_mut().check()?;
    let codec = Codec::named(name);
    let lookup = || _PyCodec_LookupTextEncoding(name.as_ptr(), c"codecs.open()".as_ptr()).owned();
    let info = (!codec.is_native()).then(lookup).transpose()?;

    let make_decoder = || {
        let decoder = match &info {
            Some(info) => _PyCodecInfo_GetIncrementalDecoder(**info, handler).owned()?,
            None => codecs::new_native_decoder(codec, *errors)?,
        };
        if newline.is_universal() { new_newline_decoder(*decoder, newline == Newline::Translated) } else { Ok(decoder) }
    };
    let make_encoder = || match &info {
        Some(info) if codec == Codec::Registered => _PyCodecInfo_GetIncrementalEncoder(**info, handler).owned(),
        _ => Ok(Owned::none()),
    };
    let decoder = buffer_is(buffer, id!("readable"))?.then(make_decoder).transpose()?;
    let encoder = buffer_is(buffer, id!("writable"))?.then(make_encoder).transpose()?;

    ((*stream).codec, (*stream).newline, (*stream).at_start) = (codec, newline, true);
    // The old objects go only once the new ones are all in place.
    let _replaced = [
        (&raw mut (*stream).decoder, decoder),
        (&raw mut (*stream).encoder, encoder),
        (&raw mut (*stream).encoding, Some(encoding)),
        (&raw mut (*stream).errors, Some(errors)),
    ]
    .map(|(field, value)| Owned::steal_or_none(field.replace(value.into_raw())));
    Ok(())
}

/// An encoder that starts in the middle of a file must not write a byte order mark.
unsafe fn fix_encoder_state(stream: *mut TextIO, buffer: *mut PyObject) -> PyResult<()> {
    if (*stream).seekable
        && !(*stream).codec.is_native()
        && !(*stream).encoder.is_null()
        && is_true(*call_method(buffer, id!("tell"), &[])?)?
    {
        writing::reset_encoder(stream, false)?;
    }
    Ok(())
}

pub unsafe fn textiowrapper_init(
    stream: *mut TextIO,
    buffer: *mut PyObject,
    encoding: Option<&CStr>,
    errors: Option<*mut PyObject>,
    newline: Option<&CStr>,
    line_buffering: IntFlag,
    write_through: IntFlag,
) -> PyResult<()> {
    forget_configuration(stream);
    let errors = errors.unwrap_or(id!("strict"));
    if !PyUnicode_Check(errors) {
        let given = type_name(errors);
        return raise!(PyExc_TypeError, "TextIOWrapper() argument 'errors' must be str or None, not {given:.50}");
    }
    let newline = validate_newline(newline.map(CStr::to_bytes))?;
    let encoding = encoding.map_or_else(|| default_encoding(buffer), |encoding| encoding.into_py())?;
    set_codec(stream, buffer, (encoding, Owned::new_ref(errors)), newline)?;
    ((*stream).chunk_size, (*stream).b2cratio) = (DEFAULT_BUFFER_SIZE, 0.0);
    ((*stream).line_buffering, (*stream).write_through) = (line_buffering.0, write_through.0);
    (*stream).seekable = buffer_is(buffer, id!("seekable"))?;
    (*stream).telling = (*stream).seekable;
    (*stream).has_read1 = lookup_attr(buffer, id!("read1"))?.is_some();
    fix_encoder_state(stream, buffer)?;

    let _replaced = release_buffer(stream, Attachment::Attached);
    (*stream).buffer = Py_NewRef(buffer);
    (*stream).raw = buffered::file_beneath(buffer).map_or(null_mut(), |file| Py_NewRef(file));
    Ok(())
}

pub unsafe fn reconfigure(
    stream: *mut TextIO,
    encoding: Option<*mut PyObject>,
    errors: Option<*mut PyObject>,
    Given(newline): Given<*mut PyObject>,
    line_buffering: Option<*mut PyObject>,
    write_through: Option<*mut PyObject>,
) -> PyResult<()> {
    let changes_codec = encoding.is_some() || errors.is_some() || newline.is_some();
    if changes_codec && !(*stream).decoded_chars.is_null() {
        return unsupported("It is not possible to set the encoding or newline of stream after the first read");
    }
    let newline = match newline {
        None => (*stream).newline,
        Some(name) if name == Py_None() => Newline::Translated,
        Some(name) => validate_newline(Some(utf8_str(name)?.as_bytes()))?,
    };
    let flag = |given: Option<_>, old| -> PyResult<bool> {
        given.map_or(Ok(old), |given| Ok(PyLong_AsLong(given).or_raised()? > 0))
    };
    let flags = (flag(line_buffering, (*stream).line_buffering)?, flag(write_through, (*stream).write_through)?);
    call_flush(stream)?;
    (*stream).b2cratio = 0.0;
    if changes_codec {
        let buffer = buffer_of(stream)?;
        let errors = errors.unwrap_or(if encoding.is_some() { id!("strict") } else { (*stream).errors });
        let names = (encoding.unwrap_or((*stream).encoding).into_py()?, errors.into_py()?);
        set_codec(stream, *buffer, names, newline)?;
        fix_encoder_state(stream, *buffer)?;
    }
    ((*stream).line_buffering, (*stream).write_through) = flags;
    Ok(())
}
