//! The codec registry (Python/codecs.c).

mod error_handlers;
mod native;

pub use error_handlers::*;

use crate::python::*;

type Object = *mut PyObject;
type Name = *const c_char;

/// The interpreter, once its search functions have been registered.
unsafe fn registry() -> PyResult<*mut PyInterpreterState> {
    let interp = current_interpreter();
    if (*interp).codec_search_path.is_null() {
        (*interp).codec_search_cache = PyDict_New().check()?;
        (*interp).codec_search_path = PyList_New(0).check()?;
        if has_standard_library() {
            import_module(c"encodings")?;
        } else {
            PyList_Append((*interp).codec_search_path, *native::search_function()?).check()?;
        }
        (*interp).codecs_initialized = 1;
    }
    Ok(interp)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCodec_Register(search_function: Object) -> c_int {
    c_result(|| {
        let interp = registry()?;
        if PyCallable_Check(search_function) == 0 {
            return raise!(PyExc_TypeError, "argument must be callable");
        }
        PyList_Append((*interp).codec_search_path, search_function).status()
    })
}

/// Lower case, with hyphens for spaces.
unsafe fn normalizestring(encoding: Name) -> PyResult {
    if encoding.is_null() {
        PyErr_BadArgument();
        return Err(Raised);
    }
    let normalize = |&byte: &u8| if byte == b' ' { b'-' } else { byte.to_ascii_lowercase() };
    decode_utf8(&CStr::from_ptr(encoding).to_bytes().iter().map(normalize).collect::<Vec<u8>>(), null(), None)
}

/// A tuple of the encoder, the decoder, the stream reader and the stream writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCodec_Lookup(encoding: Name) -> Object {
    c_result(|| {
        let (name, interp) = (normalizestring(encoding)?, registry()?);
        if let Some(known) = PyDict_GetItemWithError((*interp).codec_search_cache, *name).found()? {
            return Ok(Owned::new_ref(known));
        }
        let search_functions = PyList_AsTuple((*interp).codec_search_path).owned()?;
        if Py_SIZE(*search_functions) == 0 {
            return raise!(PyExc_LookupError, "no codec search functions registered: can't find encoding");
        }
        for &search in tuple_items(*search_functions) {
            let codec = call(search, &[*name])?;
            if *codec == Py_None() {
                continue;
            }
            if !PyTuple_Check(*codec) || Py_SIZE(*codec) != 4 {
                return raise!(PyExc_TypeError, "codec search functions must return 4-tuples");
            }
            return PyDict_SetItem((*interp).codec_search_cache, *name, *codec).status().map(|()| codec);
        }
        raise!(PyExc_LookupError, "unknown encoding: {}", CText(encoding))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCodec_Forget(encoding: Name) -> c_int {
    c_result(|| PyDict_DelItem((*registry()?).codec_search_cache, *normalizestring(encoding)?).status())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyCodec_KnownEncoding(encoding: Name) -> c_int {
    _PyCodec_Lookup(encoding).owned().inspect_err(|_| PyErr_Clear()).is_ok().into()
}

/// Refuses a codec, such as base64, that says it is not between text and bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCodec_LookupTextEncoding(encoding: Name, alternative: Name) -> Object {
    c_result(|| {
        let codec = _PyCodec_Lookup(encoding).owned()?;
        if let Some(is_text) = lookup_attr(*codec, id!("_is_text_encoding"))?
            && !is_true(*is_text)?
        {
            let (encoding, alternative) = (CText(encoding), CText(alternative));
            return raise!(
                PyExc_LookupError,
                "'{encoding:.400}' is not a text encoding; use {alternative} to handle arbitrary codecs"
            );
        }
        Ok(codec)
    })
}

/// Calls with `first`, if any, and then `errors`, if any.
unsafe fn call_with_errors(function: Object, first: Option<Object>, errors: Errors) -> PyResult {
    let errors = (!errors.is_null()).then(|| PyUnicode_FromString(errors).owned()).transpose()?;
    match (first, errors) {
        (Some(first), Some(errors)) => call(function, &[first, *errors]),
        (first, errors) => call(function, first.or(errors.as_deref().copied()).as_slice()),
    }
}

/// The places in a codec's tuple.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Encoder,
    Decoder,
    StreamReader,
    StreamWriter,
}

unsafe fn codec_getitem(encoding: Name, part: Part) -> PyResult {
    Ok(Owned::new_ref(tuple_items(*_PyCodec_Lookup(encoding).owned()?)[part as usize]))
}

/// Steals `codec`, which may be NULL.
unsafe fn run_codec(codec: Object, part: Part, input: Object, encoding: Name, errors: Errors) -> PyResult {
    let (operation, complaint) = match part {
        Part::Encoder => ("encoding", "encoder must return a tuple (object, integer)"),
        _ => ("decoding", "decoder must return a tuple (object,integer)"),
    };
    let result = call_with_errors(tuple_items(*codec.owned()?)[part as usize], Some(input), errors)
        .inspect_err(|_| wrap_codec_error(operation, encoding))?;
    match PyTuple_Check(*result).then(|| tuple_items(*result)) {
        Some(&[output, _]) => Ok(Owned::new_ref(output)),
        _ => raise!(PyExc_TypeError, "{complaint}"),
    }
}

/// Whether instances of an exception class are built as `BaseException`'s are, with no fields of their own.
unsafe fn is_plain_exception_class(class: *mut PyTypeObject) -> bool {
    let base = PyExc_BaseException.cast::<PyTypeObject>();
    let extra = (*class).tp_basicsize - (*base).tp_basicsize;
    (*class).tp_init == (*base).tp_init
        && (*class).tp_new == (*base).tp_new
        && (*class).tp_itemsize == (*base).tp_itemsize
        && (extra == 0 || PyType_SUPPORTS_WEAKREFS(class) && extra == size_of::<Object>() as Py_ssize_t)
}

/// Names the codec in the current exception, if that holds nothing but a message (`_PyErr_TrySetFromCause`).
unsafe fn wrap_codec_error(operation: &str, encoding: Name) {
    let class = Owned::new_ref(PyErr_Occurred());
    if !is_plain_exception_class(class.cast()) {
        return;
    }
    let error = FetchedError::take().normalized();
    let cause = Owned::new_ref(error.value.as_raw());
    let PyBaseExceptionObject { args, dict, .. } = *cause.cast();
    let has_only_message = tuple_items(args).len() <= 1
        && tuple_items(args).iter().all(|&message| PyUnicode_CheckExact(message))
        && (dict.is_null() || PyDict_GET_SIZE(dict) == 0);
    if !has_only_message {
        return error.restore();
    }
    if let Some(traceback) = error.traceback {
        PyException_SetTraceback(*cause, *traceback);
    }
    set_error(
        *class,
        format_args!("{operation} with '{}' codec failed ({}: {})", CText(encoding), type_name(*cause), Str(*cause)),
    );
    let wrapper = FetchedError::take().normalized();
    PyException_SetCause(wrapper.value.as_raw(), cause.into_raw());
    wrapper.restore();
}

unsafe fn make_incremental(codec: Object, class_name: Object, errors: Errors) -> PyResult {
    call_with_errors(*getattr(codec, class_name)?, None, errors)
}

macro_rules! codec_functions {
    ($($name:ident($($parameter:ident: $ty:ty),*) = $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $ty),*) -> Object {
            c_result(|| $body)
        }
    )*};
}

codec_functions! {
    PyCodec_Encoder(encoding: Name) = codec_getitem(encoding, Part::Encoder);
    PyCodec_Decoder(encoding: Name) = codec_getitem(encoding, Part::Decoder);
    PyCodec_StreamReader(encoding: Name, stream: Object, errors: Errors) =
        call_with_errors(*codec_getitem(encoding, Part::StreamReader)?, Some(stream), errors);
    PyCodec_StreamWriter(encoding: Name, stream: Object, errors: Errors) =
        call_with_errors(*codec_getitem(encoding, Part::StreamWriter)?, Some(stream), errors);
    _PyCodecInfo_GetIncrementalEncoder(codec: Object, errors: Errors) = make_incremental(codec, id!("incrementalencoder"), errors);
    _PyCodecInfo_GetIncrementalDecoder(codec: Object, errors: Errors) = make_incremental(codec, id!("incrementaldecoder"), errors);
    PyCodec_IncrementalEncoder(encoding: Name, errors: Errors) =
        _PyCodecInfo_GetIncrementalEncoder(*_PyCodec_Lookup(encoding).owned()?, errors).owned();
    PyCodec_IncrementalDecoder(encoding: Name, errors: Errors) =
        _PyCodecInfo_GetIncrementalDecoder(*_PyCodec_Lookup(encoding).owned()?, errors).owned();
    PyCodec_Encode(input: Object, encoding: Name, errors: Errors) =
        run_codec(_PyCodec_Lookup(encoding), Part::Encoder, input, encoding, errors);
    PyCodec_Decode(input: Object, encoding: Name, errors: Errors) =
        run_codec(_PyCodec_Lookup(encoding), Part::Decoder, input, encoding, errors);
    _PyCodec_EncodeText(input: Object, encoding: Name, errors: Errors) =
        run_codec(_PyCodec_LookupTextEncoding(encoding, c"codecs.encode()".as_ptr()), Part::Encoder, input, encoding, errors);
    _PyCodec_DecodeText(input: Object, encoding: Name, errors: Errors) =
        run_codec(_PyCodec_LookupTextEncoding(encoding, c"codecs.decode()".as_ptr()), Part::Decoder, input, encoding, errors);
}
