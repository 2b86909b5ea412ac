//! `sys.executable`, the prefixes and the first `sys.path` (Modules/getpath.c, Python/pathconfig.c).

mod library;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub use library::*;

use crate::python::*;

pub struct RuntimePaths {
    pub executable: PathBuf,
    pub prefix: PathBuf,
    pub exec_prefix: PathBuf,
    pub search_path: Vec<OsString>,
    pub library: Option<StandardLibrary>,
}

static mut PATHS: Option<RuntimePaths> = None;

pub fn has_standard_library() -> bool {
    unsafe { PATHS.as_ref() }.is_some_and(|paths| paths.library.is_some())
}

pub unsafe fn runtime_paths() -> &'static RuntimePaths {
    if PATHS.is_none() {
        compute_paths().unwrap_or_else(|error| error.exit());
    }
    PATHS.as_ref().unwrap_unchecked()
}

pub(crate) fn split_search_path(joined: &OsStr) -> Vec<OsString> {
    std::env::split_paths(joined).map(PathBuf::into_os_string).collect()
}

unsafe fn program_name() -> &'static OsStr {
    if CONFIG.program_name.is_empty() { "python3".as_ref() } else { &CONFIG.program_name }
}

unsafe fn configured_home() -> Option<OsString> {
    CONFIG.home.clone().or_else(|| python_env("PYTHONHOME"))
}

/// Every executable of this name on `PATH`, in order.
pub(crate) fn programs_named(name: &OsStr) -> impl Iterator<Item = PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin".into());
    split_search_path(&folders).into_iter().map(move |folder| Path::new(&folder).join(name)).filter(|program| {
        program.is_file() && unsafe { libc::access(c_string_of(program.as_ref()).as_ptr(), libc::X_OK) } == 0
    })
}

/// Symbolic links stay as they are, since a virtual environment is known by where its link lies.
unsafe fn find_executable() -> PathBuf {
    let name = &CONFIG.program_name;
    let found = if name.as_bytes().contains(&b'/') { Some(name.into()) } else { programs_named(name).next() };
    found.and_then(|path| std::path::absolute(path).ok()).or_else(|| std::env::current_exe().ok()).unwrap_or_default()
}

pub unsafe fn compute_paths() -> StartupResult {
    let executable = find_executable();
    let library = if x_option("nostdlib").is_some() { None } else { find_library(configured_home(), &executable)? };
    let (prefix, exec_prefix) = match &library {
        Some(library) => (library.prefix.clone(), library.exec_prefix.clone()),
        None => {
            let above = executable.ancestors().nth(2).unwrap_or(Path::new("/"));
            (above.into(), above.into())
        }
    };
    let search_path = CONFIG.search_path.as_deref().map(split_search_path).unwrap_or_else(|| {
        let from_variable = python_env("PYTHONPATH").map(|joined| split_search_path(&joined)).unwrap_or_default();
        from_variable.into_iter().chain(library.iter().flat_map(StandardLibrary::search_path)).collect()
    });
    PATHS = Some(RuntimePaths { executable, prefix, exec_prefix, search_path, library });
    Ok(())
}

/// `sys.path[0]` for a given `sys.argv[0]`.
pub(crate) fn script_folder(script: &OsStr) -> Option<PathBuf> {
    match script.as_bytes() {
        b"-c" | b"" => Some(PathBuf::new()),
        b"-m" => std::env::current_dir().ok(),
        _ => Some(std::fs::canonicalize(script).unwrap_or(script.into()).parent().unwrap_or(Path::new("/")).into()),
    }
}

/// A getter whose result stays valid for good, and is made anew only when the setting has changed.
macro_rules! wide_getters {
    ($($name:ident: $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name() -> *mut Py_UNICODE {
            static mut LATEST: (Option<OsString>, *mut Py_UNICODE) = (None, null_mut());
            let value: Option<OsString> = $value;
            if LATEST.0 != value {
                LATEST.1 = value.as_ref().map_or(null_mut(), |text| wide_for_good(text));
                LATEST.0 = value;
            }
            LATEST.1
        }
    )*};
}

wide_getters! {
    Py_GetProgramName: Some(program_name().into());
    Py_GetPythonHome: configured_home();
    Py_GetProgramFullPath: Some(runtime_paths().executable.clone().into());
    Py_GetPrefix: Some(runtime_paths().prefix.clone().into());
    Py_GetExecPrefix: Some(runtime_paths().exec_prefix.clone().into());
    Py_GetPath: Some(runtime_paths().search_path.join(":".as_ref() as &OsStr));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_SetProgramName(name: *const Py_UNICODE) {
    if !name.is_null() {
        CONFIG.program_name = os_from_wide(name);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_SetPythonHome(home: *const Py_UNICODE) {
    CONFIG.home = (!home.is_null()).then(|| os_from_wide(home));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn Py_SetPath(path: *const Py_UNICODE) {
    CONFIG.search_path = (!path.is_null()).then(|| os_from_wide(path));
}
