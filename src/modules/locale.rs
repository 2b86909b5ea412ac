//! The `_locale` module: the C library's locales and message catalogues (Modules/_localemodule.c).

use crate::python::*;

unsafe extern "C" {
    fn wcscoll(left: *const Py_UNICODE, right: *const Py_UNICODE) -> c_int;
    fn wcsxfrm(out: *mut Py_UNICODE, text: *const Py_UNICODE, room: usize) -> usize;
    fn dcgettext(domain: *const c_char, message: *const c_char, category: c_int) -> *mut c_char;
    fn textdomain(domain: *const c_char) -> *mut c_char;
    fn bindtextdomain(domain: *const c_char, directory: *const c_char) -> *mut c_char;
    fn bind_textdomain_codeset(domain: *const c_char, codeset: *const c_char) -> *mut c_char;
}

const CATEGORIES: NamedConstants = libc_constants![
    LC_CTYPE LC_TIME LC_COLLATE LC_MONETARY LC_MESSAGES LC_NUMERIC LC_ALL CHAR_MAX(127)
];

/// What `nl_langinfo` may be asked: each of these is a string.
const LANGINFO_ITEMS: NamedConstants = libc_constants![
    DAY_1 DAY_2 DAY_3 DAY_4 DAY_5 DAY_6 DAY_7 ABDAY_1 ABDAY_2 ABDAY_3 ABDAY_4 ABDAY_5 ABDAY_6 ABDAY_7 MON_1 MON_2 MON_3
    MON_4 MON_5 MON_6 MON_7 MON_8 MON_9 MON_10 MON_11 MON_12 ABMON_1 ABMON_2 ABMON_3 ABMON_4 ABMON_5 ABMON_6 ABMON_7
    ABMON_8 ABMON_9 ABMON_10 ABMON_11 ABMON_12 RADIXCHAR THOUSEP CRNCYSTR D_T_FMT D_FMT T_FMT AM_STR PM_STR CODESET
    T_FMT_AMPM ERA ERA_D_FMT ERA_D_T_FMT ERA_T_FMT ALT_DIGITS YESEXPR NOEXPR _DATE_FMT(131180)
];

static mut LOCALE_ERROR: *mut PyObject = null_mut();

/// A C string, or NULL for `None`.
struct StringOrNull(*const c_char);

impl FromArg for StringOrNull {
    unsafe fn from_arg(argument: *mut PyObject, site: ArgSite) -> PyResult<Self> {
        match argument {
            _ if argument == Py_None() => Ok(StringOrNull(null())),
            _ if PyUnicode_Check(argument) => Ok(StringOrNull(<&CStr>::from_arg(argument, site)?.as_ptr())),
            _ => site.mismatch("str or None", argument),
        }
    }

    fn omitted(_: Omitted) -> Option<Self> {
        Some(StringOrNull(null()))
    }
}

/// `None` for NULL.
unsafe fn decoded(text: *const c_char) -> PyResult<Option<Owned>> {
    (!text.is_null()).then(|| PyUnicode_DecodeLocale(text, null()).owned()).transpose()
}

unsafe fn locale_setlocale(_: *mut PyObject, category: c_int, StringOrNull(locale): StringOrNull) -> PyResult {
    let complaint = if locale.is_null() { "locale query failed" } else { "unsupported locale setting" };
    decoded(libc::setlocale(category, locale))?.map_or_else(|| raise!(LOCALE_ERROR, "{complaint}"), Ok)
}

/// The sizes of the groups of digits, up to and with the 0 or `CHAR_MAX` that ends them.
unsafe fn grouping_list(grouping: *const c_char) -> Vec<c_char> {
    let sizes = CStr::from_ptr(grouping).to_bytes_with_nul();
    let end = sizes.iter().position(|&size| size == 0 || size == c_char::MAX as u8).unwrap_or(0);
    sizes[..=end].iter().filter(|_| sizes.len() > 1).map(|&size| size as c_char).collect()
}

unsafe fn locale_localeconv(_: *mut PyObject) -> PyResult {
    let (result, conventions) = (PyDict_New().owned()?, *libc::localeconv());
    macro_rules! put {
        ($convert:expr; $($field:ident)+) => { $(dict_put(*result, stringify!($field), $convert(conventions.$field))?;)+ };
    }
    let monetary = |field| decode_locale_field(field, libc::LC_MONETARY);
    put!(monetary; int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep);
    put!(grouping_list; mon_grouping);
    put!(monetary; positive_sign negative_sign);
    put!(i32::from; int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space);
    put!(i32::from; p_sign_posn n_sign_posn);
    put!(|field| decode_locale_field(field, libc::LC_NUMERIC); decimal_point thousands_sep);
    put!(grouping_list; grouping);
    Ok(result)
}

unsafe fn wide_string(StrArg(string): StrArg) -> PyResult<Vec<Py_UNICODE>> {
    let text = units(string);
    if text.chars().any(|ch| ch == 0) {
        return raise!(PyExc_ValueError, "embedded null character");
    }
    let mut wide = vec_with_capacity(text.len() + 1)?;
    wide.extend(text.chars().map(|ch| ch as Py_UNICODE).chain([0]));
    Ok(wide)
}

unsafe fn locale_strcoll(_: *mut PyObject, left: StrArg, right: StrArg) -> PyResult<c_int> {
    Ok(wcscoll(wide_string(left)?.as_ptr(), wide_string(right)?.as_ptr()))
}

unsafe fn locale_strxfrm(_: *mut PyObject, string: StrArg) -> PyResult {
    let text = wide_string(string)?;
    set_last_errno(0);
    let length = wcsxfrm(null_mut(), text.as_ptr(), 0);
    if !matches!(last_errno(), 0 | libc::ERANGE) {
        return raise_errno(last_errno());
    }
    let mut key = vec_with_capacity(length + 1)?;
    wcsxfrm(key.as_mut_ptr(), text.as_ptr(), length + 1);
    PyUnicode_FromWideChar(key.as_ptr(), length as Py_ssize_t).owned()
}

unsafe fn locale_nl_langinfo(_: *mut PyObject, item: c_int) -> PyResult {
    if !LANGINFO_ITEMS.iter().any(|&(_, known)| known == c_long::from(item)) {
        return raise!(PyExc_ValueError, "unsupported langinfo constant");
    }
    decoded(libc::nl_langinfo(item))?.map_or_else(|| new_str(""), Ok)
}

type Message = PyResult<Option<Owned>>;

unsafe fn locale_dcgettext(_: *mut PyObject, domain: StringOrNull, message: &CStr, category: c_int) -> Message {
    decoded(dcgettext(domain.0, message.as_ptr(), category))
}

unsafe fn locale_dgettext(module: *mut PyObject, domain: StringOrNull, message: &CStr) -> Message {
    locale_dcgettext(module, domain, message, libc::LC_MESSAGES)
}

unsafe fn locale_gettext(module: *mut PyObject, message: &CStr) -> Message {
    locale_dgettext(module, StringOrNull(null()), message)
}

unsafe fn locale_textdomain(_: *mut PyObject, domain: StringOrNull) -> Message {
    decoded(textdomain(domain.0).or_errno()?)
}

unsafe fn locale_bindtextdomain(_: *mut PyObject, domain: &CStr, directory: *mut PyObject) -> Message {
    if domain.is_empty() {
        return raise!(LOCALE_ERROR, "domain must be a non-empty string");
    }
    let directory = (directory != Py_None()).then(|| FsBytes::new(directory)).transpose()?;
    decoded(bindtextdomain(domain.as_ptr(), directory.as_ref().map_or(null(), |name| name.as_ptr())).or_errno()?)
}

unsafe fn locale_bind_textdomain_codeset(_: *mut PyObject, domain: &CStr, codeset: StringOrNull) -> Message {
    decoded(bind_textdomain_codeset(domain.as_ptr(), codeset.0))
}

static mut LOCALE_MODULE: PyModuleDef = PyModuleDef::new(
    c"_locale",
    c"The C library's locales.",
    methods![
        locale_setlocale: "setlocale(category, locale=None, /)", "Set or query the locale of a category.";
        locale_localeconv: "localeconv()", "Return how the locale writes numbers and money.";
        locale_strcoll: "strcoll(left, right, /)", "Compare two strings as the locale sorts them.";
        locale_strxfrm [PARSE]: "strxfrm(string, /)", "Return a key that sorts as the locale sorts the string.";
        locale_nl_langinfo [PARSE]: "nl_langinfo(key, /)", "Return one item of the locale's information.";
        locale_gettext [PARSE | ANONYMOUS]: "gettext(message, /)", "Return a message's translation.";
        locale_dgettext [ANONYMOUS]: "dgettext(domain, message, /)", "Return a message's translation in a domain.";
        locale_dcgettext [ANONYMOUS]: "dcgettext(domain, message, category, /)",
            "Return a message's translation in a domain and category.";
        locale_textdomain [PARSE | ANONYMOUS]: "textdomain(domain, /)", "Set or query the current domain.";
        locale_bindtextdomain [ANONYMOUS]: "bindtextdomain(domain, directory, /)", "Set or query a domain's directory.";
        locale_bind_textdomain_codeset [ANONYMOUS]: "bind_textdomain_codeset(domain, codeset, /)",
            "Set or query a domain's encoding.";
    ],
);

pub unsafe extern "C" fn PyInit__locale() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut LOCALE_MODULE).owned()?;
        Py_XSETREF(
            &raw mut LOCALE_ERROR,
            PyErr_NewException(c"locale.Error".as_ptr(), null_mut(), null_mut()).check()?,
        );
        module_add(*module, "Error", LOCALE_ERROR)?;
        module_add_constants(*module, CATEGORIES)?;
        module_add_constants(*module, LANGINFO_ITEMS).map(|()| module)
    })
}
