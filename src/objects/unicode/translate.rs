//! `str`: `translate`, `maketrans`, and turning any script's digits into ASCII (Objects/unicodeobject.c).

use super::ensure_unicode;
use crate::algo::unicode::{MAX_CODE_POINT, is_space, to_decimal};
use crate::python::*;

/// What a table says about a character.
enum Translation {
    Char(Py_UCS4),
    Text(Owned),
    Nothing,
}

unsafe fn charmaptranslate_lookup(table: *mut PyObject, ch: Py_UCS4) -> PyResult<Translation> {
    let key = ch.into_py()?;
    let value = if PyDict_CheckExact(table) {
        PyDict_GetItemWithError(table, *key).found()?.map(|value| Owned::new_ref(value))
    } else {
        PyObject_GetItem(table, *key).owned().map(Some).or_else(|_| swallow(PyExc_LookupError).map(|()| None))?
    };
    match value {
        None => Ok(Translation::Char(ch)),
        Some(value) if *value == Py_None() => Ok(Translation::Nothing),
        Some(value) if PyLong_Check(*value) => match medium_value(*value).map(Py_UCS4::try_from) {
            Some(Ok(ch @ 0..=MAX_CODE_POINT)) => Ok(Translation::Char(ch)),
            _ => raise!(PyExc_ValueError, "character mapping must be in range(0x110000)"),
        },
        Some(value) if PyUnicode_Check(*value) => match ready_units(*value)? {
            text if text.len() == 1 => Ok(Translation::Char(text.at(0))),
            _ => Ok(Translation::Text(value)),
        },
        Some(_) => raise!(PyExc_TypeError, "character mapping must return integer, None or str"),
    }
}

/// `errors` names the handler for characters that map to `None`; without one they are dropped.
unsafe fn _PyUnicode_TranslateCharmap(string: *mut PyObject, table: *mut PyObject, errors: Option<&CStr>) -> PyResult {
    const UNKNOWN: Py_UCS4 = Py_UCS4::MAX;
    const DROPPED: Py_UCS4 = UNKNOWN - 1;
    let text = ensure_unicode(string)?;
    // Asking a table once for each character is invisible if it is a plain dict, and is what CPython does for ASCII.
    let mut cache = [UNKNOWN; 128];
    let cache = if PyDict_CheckExact(table) || PyUnicode_IS_ASCII(string) { &mut cache[..] } else { &mut [] };
    let mut writer = TextWriter::new();
    writer.0.min_length = text.len() as Py_ssize_t;
    let mut at = 0;
    while at < text.len() {
        let ch = text.at(at);
        at += 1;
        let mut translated = cache.get(ch as usize).copied().unwrap_or(UNKNOWN);
        if translated == UNKNOWN {
            translated = match (charmaptranslate_lookup(table, ch)?, errors) {
                (Translation::Char(translated), _) => translated,
                (Translation::Nothing, None) => DROPPED,
                (Translation::Text(replacement), _) => {
                    writer.push_str(*replacement)?;
                    continue;
                }
                (Translation::Nothing, Some(errors)) => {
                    at = call_error_handler(&mut writer, string, table, at - 1, errors)?;
                    continue;
                }
            };
            cache.get_mut(ch as usize).into_iter().for_each(|slot| *slot = translated);
        }
        if translated != DROPPED {
            writer.push_char(translated)?;
        }
        if let Units::Ucs1(bytes) = text {
            at += translate_known_run(&mut writer.0, &bytes[at..], cache);
        }
    }
    writer.finish()
}

/// Writes as many of `bytes` as have a cached ASCII translation and fit in a narrow buffer, and says how many.
#[inline]
unsafe fn translate_known_run(writer: &mut _PyUnicodeWriter, bytes: &[u8], cache: &[Py_UCS4]) -> usize {
    const STRIDE: usize = 8;
    if writer.kind != PyUnicode_1BYTE_KIND || cache.len() < 0x80 {
        return 0;
    }
    let room = std::slice::from_raw_parts_mut(
        writer.data.cast::<u8>().offset(writer.pos),
        (writer.size - writer.pos) as usize,
    );
    // A stride is written first and tested once; if it fails, it is gone over again singly.
    let mut done = 0;
    for (slots, stride) in room.as_chunks_mut::<STRIDE>().0.iter_mut().zip(bytes.as_chunks::<STRIDE>().0) {
        let mut bits = 0;
        for (slot, &byte) in slots.iter_mut().zip(stride) {
            let translated = cache[usize::from(byte & 0x7f)];
            *slot = translated as u8;
            bits |= translated;
        }
        if bits >= 0x80 || !stride.is_ascii() {
            break;
        }
        done += STRIDE;
    }
    let known =
        bytes[done..].iter().map_while(|&byte| cache.get(usize::from(byte)).filter(|&&translated| translated < 0x80));
    let count = room[done..].iter_mut().zip(known).fold(done, |count, (slot, &translated)| {
        *slot = translated as u8;
        count + 1
    });
    writer.pos += count as Py_ssize_t;
    count
}

/// Writes the handler's replacement for the unmapped run at `start`, and returns where to go on.
unsafe fn call_error_handler(
    writer: &mut TextWriter,
    string: *mut PyObject,
    table: *mut PyObject,
    start: usize,
    errors: &CStr,
) -> PyResult<usize> {
    let (text, mut end) = (units(string), start + 1);
    while end < text.len() && matches!(charmaptranslate_lookup(table, text.at(end))?, Translation::Nothing) {
        end += 1;
    }
    let handler = PyCodec_LookupError(errors.as_ptr()).owned()?;
    let details = (string, start, end, "character maps to <undefined>").into_py()?;
    let answer = call(*handler, &[*call(PyExc_UnicodeTranslateError, tuple_items(*details))?])?;
    let (replacement, position) = match *if PyTuple_Check(*answer) { tuple_items(*answer) } else { &[] } {
        [replacement, position] if PyUnicode_Check(replacement) => (replacement, size_argument(position)?),
        _ => return raise!(PyExc_TypeError, "translating error handler must return (str, int) tuple"),
    };
    let position = if position < 0 { position + text.len() as Py_ssize_t } else { position };
    if position as usize > text.len() {
        return raise!(PyExc_IndexError, "position {position} from error handler out of bounds");
    }
    writer.push_str(replacement).map(|()| position as usize)
}

pub(super) unsafe fn unicode_translate(string: *mut PyObject, table: *mut PyObject) -> PyResult {
    _PyUnicode_TranslateCharmap(string, table, None)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_Translate(
    string: *mut PyObject,
    table: *mut PyObject,
    errors: *const c_char,
) -> *mut PyObject {
    if table.is_null() {
        PyErr_BadArgument();
        return null_mut();
    }
    let errors = if errors.is_null() { c"strict" } else { CStr::from_ptr(errors) };
    _PyUnicode_TranslateCharmap(string, table, (errors != c"ignore").then_some(errors)).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_TranslateCharmap(
    wide: *const Py_UNICODE,
    size: Py_ssize_t,
    table: *mut PyObject,
    errors: *const c_char,
) -> *mut PyObject {
    PyUnicode_FromWideChar(wide, size).owned().map(|string| PyUnicode_Translate(*string, table, errors)).into_c()
}

pub(super) unsafe fn unicode_maketrans(
    _: *mut PyObject,
    from: *mut PyObject,
    Given(to): Given<StrArg>,
    Given(dropped): Given<StrArg>,
) -> PyResult {
    let table = PyDict_New().owned()?;
    let put = |key: PyResult, value: PyResult| PyDict_SetItem(*table, *key?, *value?).status();
    if let Some(to) = to {
        if !PyUnicode_Check(from) {
            return raise!(PyExc_TypeError, "first maketrans argument must be a string if there is a second argument");
        }
        let (from, to) = (ready_units(from)?, units(*to));
        if from.len() != to.len() {
            return raise!(PyExc_ValueError, "the first two maketrans arguments must have equal length");
        }
        from.chars().zip(to.chars()).try_for_each(|(from, to)| put(from.into_py(), to.into_py()))?;
        units(dropped.map_or(empty_str(), |dropped| *dropped))
            .chars()
            .try_for_each(|ch| put(ch.into_py(), ().into_py()))?;
    } else if PyDict_CheckExact(from) {
        for (key, value) in dict_pairs(from) {
            let value = value.into_py();
            put(table_key(key), value)?;
        }
    } else {
        return raise!(PyExc_TypeError, "if you give only one argument to maketrans it must be a dict");
    }
    Ok(table)
}

unsafe fn table_key(key: *mut PyObject) -> PyResult {
    if PyLong_Check(key) {
        return key.into_py();
    }
    if !PyUnicode_Check(key) {
        return raise!(PyExc_TypeError, "keys in translate table must be strings or integers");
    }
    match ready_units(key)? {
        text if text.len() == 1 => text.at(0).into_py(),
        _ => raise!(PyExc_ValueError, "string keys in translate table must be of length 1"),
    }
}

fn ascii_digit(ch: Py_UCS4) -> Option<u8> {
    to_decimal(ch).map(|digit| b'0' + digit)
}

/// The ASCII text that `int`, `float` and `complex` parse. It ends with `?` at a character that has no such form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyUnicode_TransformDecimalAndSpaceToASCII(string: *mut PyObject) -> *mut PyObject {
    if !PyUnicode_Check(string) {
        return bad_internal_call();
    }
    c_result(|| {
        let text = ready_units(string)?;
        if PyUnicode_IS_ASCII(string) {
            return Ok(Owned::new_ref(string));
        }
        let mut ascii = vec_with_capacity(text.len())?;
        ascii.extend(text.chars().map_while(|ch| match ch {
            0..0x7f => Some(ch as u8),
            _ if is_space(ch) => Some(b' '),
            _ => ascii_digit(ch),
        }));
        ascii.extend((ascii.len() < text.len()).then_some(b'?'));
        str_from_ascii(&ascii)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_TransformDecimalToASCII(wide: *mut Py_UNICODE, size: Py_ssize_t) -> *mut PyObject {
    c_result(|| {
        let mut text = vec_with_capacity(size as usize)?;
        text.extend(c_slice(wide.cast::<Py_UCS4>(), size).iter().map(|&ch| ascii_digit(ch).map_or(ch, Py_UCS4::from)));
        str_from_units(&text)
    })
}

/// Writes the digits, spaces and Latin-1 characters to `out` as bytes, with a NUL. Any other character is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyUnicode_EncodeDecimal(
    wide: *mut Py_UNICODE,
    size: Py_ssize_t,
    out: *mut c_char,
    _errors: *const c_char,
) -> c_int {
    if out.is_null() {
        PyErr_BadArgument();
        return -1;
    }
    c_result(|| {
        let string = PyUnicode_FromWideChar(wide, size).owned()?;
        for (at, ch) in units(*string).chars().enumerate() {
            let byte = if is_space(ch) { Some(b' ') } else { ascii_digit(ch).or(u8::try_from(ch).ok()) };
            let Some(byte @ 1..) = byte else {
                let details = ("decimal", &string, at, at + 1, "invalid decimal Unicode string").into_py()?;
                PyErr_SetObject(PyExc_UnicodeEncodeError, *details);
                return Err(Raised);
            };
            *out.add(at) = byte as c_char;
        }
        *out.offset(PyUnicode_GET_LENGTH(*string)) = 0;
        Ok(())
    })
}
