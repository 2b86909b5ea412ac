//! Converting between the locale's bytes and wide strings, before any codec exists (Python/fileutils.c).
//!
//! With `surrogateescape`, a byte that cannot be decoded becomes one of U+DC80 to U+DCFF, and is encoded back.

use std::ffi::CString;

use crate::python::*;

unsafe extern "C" {
    fn mbrtowc(wide: *mut Py_UNICODE, bytes: *const u8, length: usize, state: *mut libc::mbstate_t) -> isize;
    fn wcrtomb(bytes: *mut u8, wide: Py_UNICODE, state: *mut libc::mbstate_t) -> isize;
}

const ESCAPE_BASE: u32 = 0xdc00;
const OUT_OF_MEMORY: c_int = -1;
const NOT_CONVERTIBLE: c_int = -2;
/// glibc's `MB_LEN_MAX`.
const LONGEST_SEQUENCE: usize = 16;

/// The name of the encoding of the `LC_CTYPE` locale, good until the locale changes.
pub unsafe fn locale_codeset() -> &'static CStr {
    CStr::from_ptr(libc::nl_langinfo(libc::CODESET))
}

#[derive(Clone, Copy, PartialEq)]
enum Charset {
    Utf8,
    /// The C locale announces ASCII, yet some versions of glibc convert the other bytes too.
    Ascii,
    Other,
}

impl Charset {
    unsafe fn choose(current_locale: bool) -> Self {
        match locale_codeset().to_bytes() {
            _ if current_locale => Charset::Other,
            _ if Py_UTF8Mode == 1 => Charset::Utf8,
            b"UTF-8" => Charset::Utf8,
            b"ANSI_X3.4-1968" => Charset::Ascii,
            _ => Charset::Other,
        }
    }

    /// The first character and how many bytes it takes.
    unsafe fn decode(self, bytes: &[u8], state: &mut libc::mbstate_t) -> Option<(char, usize)> {
        match self {
            Charset::Ascii => bytes[0].is_ascii().then_some((bytes[0].into(), 1)),
            Charset::Utf8 => {
                let first = bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
                Some((first, first.len_utf8()))
            }
            Charset::Other => {
                let mut wide = 0;
                let length = usize::try_from(mbrtowc(&mut wide, bytes.as_ptr(), bytes.len(), state)).ok()?;
                Some((char::from_u32(wide as u32)?, length.max(1)))
            }
        }
    }

    /// How many bytes were written to `out`.
    unsafe fn encode(self, ch: char, out: &mut [u8; LONGEST_SEQUENCE]) -> Option<usize> {
        match self {
            Charset::Other => wcrtomb(out.as_mut_ptr(), ch as Py_UNICODE, &mut std::mem::zeroed()).try_into().ok(),
            _ => (self == Charset::Utf8 || ch.is_ascii()).then(|| ch.encode_utf8(out).len()),
        }
    }
}

unsafe fn store_if_wanted<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write(value);
    }
}

/// Gives 0 and a string from `PyMem_RawMalloc`; -1 without memory; or -2 with the bad byte's index in `length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_DecodeLocaleEx(
    string: *const c_char,
    decoded: *mut *mut Py_UNICODE,
    length: *mut usize,
    reason: *mut *const c_char,
    current_locale: c_int,
    surrogateescape: c_int,
) -> c_int {
    let (bytes, charset) = (CStr::from_ptr(string).to_bytes(), Charset::choose(current_locale != 0));
    let wide = PyMem_RawMalloc((bytes.len() + 1) * size_of::<Py_UNICODE>()).cast::<Py_UNICODE>();
    if wide.is_null() {
        return OUT_OF_MEMORY;
    }
    let (mut read, mut written, mut state) = (0, 0, std::mem::zeroed());
    while read < bytes.len() {
        let (code, size) = match charset.decode(&bytes[read..], &mut state) {
            Some((ch, size)) => (ch as u32, size),
            None if surrogateescape != 0 => {
                state = std::mem::zeroed();
                (ESCAPE_BASE + u32::from(bytes[read]), 1)
            }
            None => {
                PyMem_RawFree(wide.cast());
                store_if_wanted(length, read);
                store_if_wanted(reason, c"decoding error".as_ptr());
                return NOT_CONVERTIBLE;
            }
        };
        wide.add(written).write(code as Py_UNICODE);
        (read, written) = (read + size, written + 1);
    }
    wide.add(written).write(0);
    *decoded = wide;
    store_if_wanted(length, written);
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_DecodeLocale(string: *const c_char, length: *mut usize) -> *mut Py_UNICODE {
    let mut decoded = null_mut();
    let status = _Py_DecodeLocaleEx(string, &mut decoded, length, null_mut(), 0, 1);
    if status != 0 {
        store_if_wanted(length, status as usize);
    }
    decoded
}

/// A string from `allocate`, which is NULL without memory; or the index of the character that cannot be encoded.
unsafe fn encode_locale_ex(
    text: *const Py_UNICODE,
    charset: Charset,
    surrogateescape: bool,
    allocate: unsafe extern "C" fn(usize) -> *mut c_void,
) -> Result<*mut c_char, usize> {
    let text = std::slice::from_raw_parts(text.cast::<u32>(), libc::wcslen(text));
    let encode = |code: u32, out: &mut [u8; LONGEST_SEQUENCE]| match code {
        0xdc80..=0xdcff if surrogateescape => {
            out[0] = (code - ESCAPE_BASE) as u8;
            Some(1)
        }
        _ => charset.encode(char::from_u32(code)?, out),
    };
    let mut sequence = [0; LONGEST_SEQUENCE];
    let sizes = text.iter().enumerate().map(|(index, &code)| encode(code, &mut sequence).ok_or(index));
    let encoded = allocate(sizes.sum::<Result<usize, usize>>()? + 1).cast::<u8>();
    if !encoded.is_null() {
        let mut end = encoded;
        for &code in text {
            let size = encode(code, &mut sequence).unwrap_or(0);
            end.copy_from_nonoverlapping(sequence.as_ptr(), size);
            end = end.add(size);
        }
        end.write(0);
    }
    Ok(encoded.cast())
}

/// Gives 0 and a string from `PyMem_RawMalloc`; -1 without memory; or -2 with the bad character's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_EncodeLocaleEx(
    text: *const Py_UNICODE,
    encoded: *mut *mut c_char,
    error_position: *mut usize,
    reason: *mut *const c_char,
    current_locale: c_int,
    surrogateescape: c_int,
) -> c_int {
    match encode_locale_ex(text, Charset::choose(current_locale != 0), surrogateescape != 0, PyMem_RawMalloc) {
        Ok(string) => {
            *encoded = string;
            if string.is_null() { OUT_OF_MEMORY } else { 0 }
        }
        Err(index) => {
            store_if_wanted(error_position, index);
            store_if_wanted(reason, c"encoding error".as_ptr());
            NOT_CONVERTIBLE
        }
    }
}

unsafe fn encode_locale(
    text: *const Py_UNICODE,
    error_position: *mut usize,
    allocate: unsafe extern "C" fn(usize) -> *mut c_void,
) -> *mut c_char {
    let outcome = encode_locale_ex(text, Charset::choose(false), true, allocate);
    store_if_wanted(error_position, outcome.err().unwrap_or(usize::MAX));
    outcome.unwrap_or(null_mut())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_EncodeLocale(text: *const Py_UNICODE, error_position: *mut usize) -> *mut c_char {
    encode_locale(text, error_position, PyMem_Malloc)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_EncodeLocaleRaw(text: *const Py_UNICODE, error_position: *mut usize) -> *mut c_char {
    encode_locale(text, error_position, PyMem_RawMalloc)
}

/// Decodes one of the strings of `localeconv`, which is in the encoding of its own category's locale.
pub unsafe fn decode_locale_field(field: *const c_char, category: c_int) -> PyResult {
    let field = CString::from(CStr::from_ptr(field));
    if field.to_bytes().is_ascii() {
        return field.as_c_str().into_py();
    }
    let name_of = |category| CString::from(CStr::from_ptr(libc::setlocale(category, null())));
    let (usual, own) = (name_of(libc::LC_CTYPE), name_of(category));
    libc::setlocale(libc::LC_CTYPE, own.as_ptr());
    let decoded = PyUnicode_DecodeLocale(field.as_ptr(), null()).owned();
    libc::setlocale(libc::LC_CTYPE, usual.as_ptr());
    decoded
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_GetLocaleconvNumeric(
    decimal_point: *mut *mut PyObject,
    thousands_separator: *mut *mut PyObject,
    grouping: *mut *const c_char,
) -> c_int {
    c_result(|| {
        let conventions = *libc::localeconv();
        let fields = [(decimal_point, conventions.decimal_point), (thousands_separator, conventions.thousands_sep)];
        for (place, field) in fields.into_iter().filter(|(place, _)| !place.is_null()) {
            *place = decode_locale_field(field, libc::LC_NUMERIC)?.into_raw();
        }
        store_if_wanted(grouping, conventions.grouping.cast_const());
        Ok(())
    })
}
