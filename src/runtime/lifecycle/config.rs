//! What the runtime starts from: the global flags, `-X` options and `PYTHON*` variables (Modules/main.c).

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use crate::include::layout::CStruct;
use crate::python::*;

macro_rules! global_flags {
    ($($name:ident)*) => {
        $(#[unsafe(no_mangle)] pub static mut $name: c_int = 0;)*

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn _Py_GetGlobalVariablesAsDict() -> *mut PyObject {
            c_result(|| {
                let dict = PyDict_New().owned()?;
                dict_put(*dict, "Py_FileSystemDefaultEncoding", optional_c_text(Py_FileSystemDefaultEncoding))?;
                dict_put(*dict, "Py_FileSystemDefaultEncodeErrors", optional_c_text(Py_FileSystemDefaultEncodeErrors))?;
                $(dict_put(*dict, stringify!($name), $name)?;)*
                Ok(dict)
            })
        }
    };
}

global_flags! {
    Py_BytesWarningFlag Py_DebugFlag Py_DontWriteBytecodeFlag Py_FrozenFlag Py_HashRandomizationFlag
    Py_IgnoreEnvironmentFlag Py_InspectFlag Py_InteractiveFlag Py_IsolatedFlag Py_NoSiteFlag Py_NoUserSiteDirectory
    Py_OptimizeFlag Py_QuietFlag Py_UnbufferedStdioFlag Py_VerboseFlag Py_UTF8Mode Py_HasFileSystemDefaultEncoding
}

/// Settings that the command line or an embedding program gives before start-up. They are bytes, because they
/// arrive before the locale that decodes them is known.
pub struct StartupConfig {
    pub program_name: OsString,
    /// Becomes `sys.argv`, unless it is empty.
    pub argv: Vec<OsString>,
    pub x_options: Vec<OsString>,
    pub warn_options: Vec<OsString>,
    pub home: Option<OsString>,
    /// The whole of `sys.path`, from `Py_SetPath`.
    pub search_path: Option<OsString>,
    pub stream_encoding: Option<CString>,
    pub stream_errors: Option<CString>,
    /// `-R`, which overrides `PYTHONHASHSEED`.
    pub force_random_hash: bool,
    pub check_hash_based_pycs: &'static str,
    /// -1 if nothing set it.
    pub int_max_str_digits: c_int,
    /// The part that C code can read in each interpreter's state.
    pub core: _PyCoreConfig,
}

pub static mut CONFIG: StartupConfig = StartupConfig {
    program_name: OsString::new(),
    argv: Vec::new(),
    x_options: Vec::new(),
    warn_options: Vec::new(),
    home: None,
    search_path: None,
    stream_encoding: None,
    stream_errors: None,
    force_random_hash: false,
    check_hash_based_pycs: "default",
    int_max_str_digits: -1,
    core: _PyCoreConfig { install_signal_handlers: 1, .._PyCoreConfig::ZEROED },
};

/// An environment variable, unless it is empty or `-E` is in force.
pub unsafe fn python_env(name: &str) -> Option<OsString> {
    (Py_IgnoreEnvironmentFlag == 0).then(|| std::env::var_os(name)).flatten().filter(|value| !value.is_empty())
}

/// Splits `name=value`.
pub(crate) fn split_x_option(option: &OsStr) -> (&OsStr, Option<&OsStr>) {
    let mut parts = option.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    (parts.next().unwrap_or_default(), parts.next())
}

/// `Some(None)` for `-X name`, and `Some(Some(value))` for `-X name=value`.
pub(crate) unsafe fn x_option(name: &str) -> Option<Option<&'static OsStr>> {
    CONFIG.x_options.iter().map(|option| split_x_option(option)).find(|(key, _)| *key == name).map(|(_, value)| value)
}

fn number<T: std::str::FromStr>(text: &OsStr) -> Option<T> {
    text.to_str()?.trim_start().parse().ok()
}

unsafe fn is_switched_on(option: &str, variable: &str) -> bool {
    x_option(option).is_some() || python_env(variable).is_some()
}

pub(super) unsafe fn read_environment() -> StartupResult {
    if Py_IsolatedFlag != 0 {
        (Py_IgnoreEnvironmentFlag, Py_NoUserSiteDirectory) = (1, 1);
    }
    for (flag, variable) in [
        (&raw mut Py_DebugFlag, "PYTHONDEBUG"),
        (&raw mut Py_VerboseFlag, "PYTHONVERBOSE"),
        (&raw mut Py_OptimizeFlag, "PYTHONOPTIMIZE"),
        (&raw mut Py_InspectFlag, "PYTHONINSPECT"),
        (&raw mut Py_DontWriteBytecodeFlag, "PYTHONDONTWRITEBYTECODE"),
        (&raw mut Py_NoUserSiteDirectory, "PYTHONNOUSERSITE"),
        (&raw mut Py_UnbufferedStdioFlag, "PYTHONUNBUFFERED"),
    ] {
        if let Some(value) = python_env(variable) {
            *flag = (*flag).max(number(&value).filter(|&level| level >= 0).unwrap_or(1));
        }
    }
    let core = &mut CONFIG.core;
    core.ignore_environment = Py_IgnoreEnvironmentFlag;
    core.dev_mode = is_switched_on("dev", "PYTHONDEVMODE").into();
    core.faulthandler = core.dev_mode | c_int::from(is_switched_on("faulthandler", "PYTHONFAULTHANDLER"));
    core.import_time = is_switched_on("importtime", "PYTHONPROFILEIMPORTTIME").into();
    core.show_ref_count = x_option("showrefcount").is_some().into();
    core.show_alloc_count = x_option("showalloccount").is_some().into();
    core.malloc_stats = python_env("PYTHONMALLOCSTATS").is_some().into();
    core.allocator = match python_env("PYTHONMALLOC") {
        Some(name) => c_string_of(&name).into_raw(),
        None if core.dev_mode != 0 => c"debug".as_ptr(),
        None => null(),
    };
    read_hash_seed()?;
    read_limits()?;
    read_tier()
}

unsafe fn read_hash_seed() -> StartupResult {
    let seed = python_env("PYTHONHASHSEED").filter(|seed| seed != "random" && !CONFIG.force_random_hash);
    let invalid = || StartupError("PYTHONHASHSEED must be \"random\" or an integer in range [0; 4294967295]".into());
    let seed: Option<u32> = seed.map(|seed| number(&seed).ok_or_else(invalid)).transpose()?;
    CONFIG.core.use_hash_seed = seed.is_some().into();
    CONFIG.core.hash_seed = seed.unwrap_or(0).into();
    Py_HashRandomizationFlag = (seed != Some(0)).into();
    Ok(())
}

unsafe fn read_limits() -> StartupResult {
    // The option wins over the variable, but both must be valid.
    let read = |variable: &str, option: &str, bare: &str, is_valid: fn(&c_int) -> bool, complaint: &str| {
        let checked = |source: String, text: &OsStr| {
            number(text).filter(is_valid).ok_or_else(|| StartupError(format!("{source}: {complaint}")))
        };
        let from_variable = python_env(variable).map(|text| checked(variable.into(), &text)).transpose()?;
        let name = option.split('=').next().unwrap_or(option);
        let from_option = x_option(name).map(|text| checked(format!("-X {option}"), text.unwrap_or(bare.as_ref())));
        Ok(from_option.transpose()?.or(from_variable))
    };
    CONFIG.core.tracemalloc =
        read("PYTHONTRACEMALLOC", "tracemalloc=NFRAME", "1", |&frames| frames >= 1, "invalid number of frames")?
            .unwrap_or(0);
    let complaint = "invalid limit; must be >= 640 or 0 for unlimited.";
    if let Some(limit) = read("PYTHONINTMAXSTRDIGITS", "int_max_str_digits", "", is_valid_digit_limit, complaint)? {
        (CONFIG.int_max_str_digits, INT_MAX_STR_DIGITS) = (limit, limit);
    }
    Ok(())
}

pub(crate) fn is_valid_digit_limit(&limit: &c_int) -> bool {
    limit == 0 || limit >= _PY_LONG_MAX_STR_DIGITS_THRESHOLD as c_int
}

unsafe fn read_tier() -> StartupResult {
    set_tier(match std::env::var_os("FERROPY_TIER").unwrap_or_default().as_bytes() {
        _ if x_option("reference").is_some() => Tier::Reference,
        b"reference" => Tier::Reference,
        b"eager" => Tier::Eager,
        b"quick" | b"" => Tier::Quick,
        _ => return Err(StartupError("FERROPY_TIER must be \"reference\", \"quick\" or \"eager\"".into())),
    });
    Ok(())
}

/// `sys.warnoptions`, weakest first.
pub(crate) unsafe fn warning_options() -> Vec<OsString> {
    let from_variable = python_env("PYTHONWARNINGS").unwrap_or_default().into_vec();
    let from_variable = from_variable.split(|&byte| byte == b',').filter(|option| !option.is_empty());
    let bytes_action = if Py_BytesWarningFlag > 1 { "error::BytesWarning" } else { "default::BytesWarning" };
    ((CONFIG.core.dev_mode != 0).then(|| "default".into()).into_iter())
        .chain(from_variable.map(|option| OsStr::from_bytes(option).into()))
        .chain(CONFIG.warn_options.iter().cloned())
        .chain((Py_BytesWarningFlag > 0).then(|| bytes_action.into()))
        .collect()
}

/// Fills in the strings of the C view, once the locale and the paths are known.
pub(super) unsafe fn publish_config() {
    let list = |items: &[OsString]| {
        (items.len() as c_int, items.iter().map(|item| wide_for_good(item)).collect::<Vec<_>>().leak().as_mut_ptr())
    };
    let (core, paths) = (&raw mut CONFIG.core, runtime_paths());
    ((*core).argc, (*core).argv) = list(&CONFIG.argv);
    ((*core).nxoption, (*core).xoptions) = list(&CONFIG.x_options);
    ((*core).nwarnoption, (*core).warnoptions) = list(&warning_options());
    ((*core).nmodule_search_path, (*core).module_search_paths) = list(&paths.search_path);
    ((*core).program_name, (*core).program) = (Py_GetProgramName(), Py_GetProgramName());
    ((*core).prefix, (*core).base_prefix) = (Py_GetPrefix(), Py_GetPrefix());
    ((*core).exec_prefix, (*core).base_exec_prefix) = (Py_GetExecPrefix(), Py_GetExecPrefix());
    ((*core).executable, (*core).home) = (Py_GetProgramFullPath(), Py_GetPythonHome());
}

unsafe fn optional_c_text<'a>(text: *const c_char) -> Option<&'a CStr> {
    (!text.is_null()).then(|| CStr::from_ptr(text))
}

/// A dict of a configuration struct's fields, read through its recorded layout.
unsafe fn fields_as_dict<T: CStruct>(config: *const T) -> PyResult {
    let wide =
        |text: *const Py_UNICODE| if text.is_null() { ().into_py() } else { PyUnicode_FromWideChar(text, -1).owned() };
    let dict = PyDict_New().owned()?;
    let mut fields = T::LAYOUT.fields.iter().peekable();
    while let Some(mut field) = fields.next() {
        let place = config.byte_add(field.offset);
        // A list of strings comes right after its length.
        let value = if let Some(list) = fields.next_if(|next| next.rust_type.matches("mut").count() == 2) {
            field = list;
            let items = c_slice(*config.byte_add(list.offset).cast(), *place.cast::<c_int>() as Py_ssize_t);
            items.iter().map(|&item| wide(item)).collect::<Vec<_>>().into_py()
        } else {
            match field.rust_type.rsplit(' ').next() {
                Some("c_int") => place.cast::<c_int>().read().into_py(),
                Some("c_ulong") => place.cast::<c_ulong>().read().into_py(),
                Some("c_char") => optional_c_text(*place.cast()).into_py(),
                Some("Py_UNICODE") => wide(*place.cast()),
                _ => place.cast::<*mut PyObject>().read().into_py(),
            }
        };
        dict_put(*dict, field.name, value)?;
    }
    Ok(dict)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyCoreConfig_AsDict(config: *const _PyCoreConfig) -> *mut PyObject {
    fields_as_dict(config).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyMainInterpreterConfig_AsDict(config: *const _PyMainInterpreterConfig) -> *mut PyObject {
    fields_as_dict(config).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_SetStandardStreamEncoding(encoding: *const c_char, errors: *const c_char) -> c_int {
    if Py_IsInitialized() != 0 {
        return -1;
    }
    CONFIG.stream_encoding = optional_c_text(encoding).map(CStr::to_owned);
    CONFIG.stream_errors = optional_c_text(errors).map(CStr::to_owned);
    0
}
