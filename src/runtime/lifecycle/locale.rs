//! The C locale's coercion (PEP 538), UTF-8 mode (PEP 540), and the operating system's strings as Python's
//! (Python/pylifecycle.c).

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use crate::python::*;

#[unsafe(no_mangle)]
pub static mut Py_FileSystemDefaultEncoding: *const c_char = null();
#[unsafe(no_mangle)]
pub static mut Py_FileSystemDefaultEncodeErrors: *const c_char = c"surrogateescape".as_ptr();

const COERCION_TARGETS: [&CStr; 3] = [c"C.UTF-8", c"C.utf8", c"UTF-8"];

/// What to do on finding the C locale. Only the command may change it: an embedding program owns its own.
#[derive(Clone, Copy, PartialEq)]
pub enum LocalePolicy {
    Keep,
    PreferUtf8,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _Py_SetLocaleFromEnv(category: c_int) -> *mut c_char {
    libc::setlocale(category, c"".as_ptr())
}

unsafe fn character_locale<'a>() -> &'a CStr {
    CStr::from_ptr(libc::setlocale(libc::LC_CTYPE, null()))
}

unsafe fn in_legacy_locale() -> bool {
    [c"C", c"POSIX"].contains(&character_locale())
}

/// Whether the locale says nothing reliable about the bytes on the standard streams.
pub(super) unsafe fn locale_is_a_guess() -> bool {
    in_legacy_locale() || COERCION_TARGETS.contains(&character_locale())
}

pub(super) unsafe fn configure_locale(policy: LocalePolicy) -> StartupResult {
    _Py_SetLocaleFromEnv(libc::LC_CTYPE);
    let improve = policy == LocalePolicy::PreferUtf8 && in_legacy_locale();
    let switch = |value: &OsStr, complaint: &str| match value.as_bytes() {
        b"0" => Ok(0),
        b"1" => Ok(1),
        _ => Err(StartupError(complaint.into())),
    };
    Py_UTF8Mode = match (x_option("utf8"), python_env("PYTHONUTF8")) {
        (Some(value), _) => value.map_or(Ok(1), |value| switch(value, "invalid -X utf8 option value"))?,
        (None, Some(value)) => switch(&value, "invalid PYTHONUTF8 environment variable value")?,
        (None, None) => Py_UTF8Mode | c_int::from(improve),
    };
    CONFIG.core.utf8_mode = Py_UTF8Mode;
    let coercion = python_env("PYTHONCOERCECLOCALE").unwrap_or_default();
    CONFIG.core.coerce_c_locale_warn = (coercion == "warn").into();
    CONFIG.core.coerce_c_locale = (improve && coercion != "0").into();
    if CONFIG.core.coerce_c_locale != 0 {
        _Py_CoerceLegacyLocale();
    }
    if Py_UTF8Mode != 0 {
        (Py_FileSystemDefaultEncoding, Py_HasFileSystemDefaultEncoding) = (c"utf-8".as_ptr(), 1);
    }
    Ok(())
}

unsafe fn _Py_CoerceLegacyLocale() {
    if std::env::var_os("LC_ALL").is_some_and(|all| !all.is_empty()) {
        return;
    }
    let is_available = |target: &&CStr| !libc::setlocale(libc::LC_CTYPE, target.as_ptr()).is_null();
    let Some(target) = COERCION_TARGETS.into_iter().find(is_available) else { return };
    // Child processes and C libraries see the change too.
    libc::setenv(c"LC_CTYPE".as_ptr(), target.as_ptr(), 1);
    _Py_SetLocaleFromEnv(libc::LC_CTYPE);
    if CONFIG.core.coerce_c_locale_warn != 0 {
        write_c_stderr(format_args!(
            "Python detected LC_CTYPE=C: LC_CTYPE coerced to {} (set another locale or PYTHONCOERCECLOCALE=0 to \
             disable this locale coercion behavior).\n",
            CText(target.as_ptr())
        ));
    }
}

pub(super) unsafe fn warn_about_legacy_locale() {
    if CONFIG.core.coerce_c_locale_warn != 0 && in_legacy_locale() {
        write_c_stderr(format_args!(
            "Python runtime initialized with LC_CTYPE=C (a locale with default ASCII encoding), which may cause \
             Unicode compatibility problems. Using C.UTF-8, C.utf8, or UTF-8 (if available) as alternative \
             Unicode-compatible locales is recommended.\n"
        ));
    }
}

/// The locale's encoding if it is one that needs no library, and otherwise UTF-8.
pub(super) unsafe fn built_in_locale_codec() -> &'static CStr {
    match locale_codeset().to_bytes() {
        b"ANSI_X3.4-1968" => c"ascii",
        b"ISO-8859-1" => c"iso8859-1",
        _ => c"utf-8",
    }
}

pub(super) unsafe fn initfsencoding(interp: *mut PyInterpreterState) -> PyResult<()> {
    if has_standard_library() {
        let is_chosen = !Py_FileSystemDefaultEncoding.is_null();
        let encoding = if is_chosen { Py_FileSystemDefaultEncoding } else { locale_codeset().as_ptr() };
        // Load the codec now: later, importing it would need file names to be encoded.
        let name = getattr(*_PyCodec_Lookup(encoding).owned()?, id!("name"))?;
        if !is_chosen {
            Py_FileSystemDefaultEncoding = c_string_of(utf8_str(*name)?.as_ref()).into_raw();
        }
    } else if Py_FileSystemDefaultEncoding.is_null() {
        Py_FileSystemDefaultEncoding = built_in_locale_codec().as_ptr();
    }
    (*interp).fscodec_initialized = 1;
    Ok(())
}

/// `os.fsdecode`.
pub unsafe fn str_from_os(text: impl AsRef<OsStr>) -> PyResult {
    let bytes = text.as_ref().as_bytes();
    match str::from_utf8(bytes) {
        Ok(ascii) if ascii.is_ascii() => new_str(ascii),
        _ => PyUnicode_DecodeFSDefaultAndSize(bytes.as_ptr().cast(), bytes.len() as Py_ssize_t).owned(),
    }
}

/// `os.fsencode` of a `str`.
pub unsafe fn os_from_str(string: *mut PyObject) -> PyResult<OsString> {
    Ok(OsStr::from_bytes(bytes_slice(*PyUnicode_EncodeFSDefault(string).owned()?)).into())
}

pub(crate) unsafe fn list_from_os(items: &[OsString]) -> PyResult {
    items.iter().map(|item| str_from_os(item)).collect::<Vec<_>>().into_py()
}

/// Arguments and environment values hold no NUL; anything after one is dropped, as C would.
pub(crate) fn c_string_of(text: &OsStr) -> CString {
    CString::new(text.as_bytes().split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

/// A `wchar_t` copy that is never freed.
pub(crate) unsafe fn wide_for_good(text: &OsStr) -> *mut Py_UNICODE {
    Py_DecodeLocale(c_string_of(text).as_ptr(), null_mut())
}

pub(crate) unsafe fn os_from_wide(text: *const Py_UNICODE) -> OsString {
    let encoded = Py_EncodeLocale(text, null_mut());
    if encoded.is_null() {
        // The locale is not set up yet, or cannot spell this text.
        let codes = c_slice(text, libc::wcslen(text) as Py_ssize_t);
        return codes.iter().filter_map(|&code| char::from_u32(code as u32)).collect::<String>().into();
    }
    let copy = OsStr::from_bytes(CStr::from_ptr(encoded).to_bytes()).into();
    PyMem_Free(encoded.cast());
    copy
}
