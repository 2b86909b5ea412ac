//! The data of `sys`: facts about this build, and the settings that it started with (Python/sysmodule.c).

use crate::python::*;

/// An instance of a struct sequence type, which the first use makes from the fields' names.
macro_rules! record {
    ($name:literal, $doc:literal: $($field:literal = $value:expr),*) => {{
        static mut RECORD_TYPE: PyTypeObject = PyTypeObject::ZEROED;
        ready_record_type!(RECORD_TYPE, $name, $doc, [$($field),*].len(); $($field ""),*)
            .and_then(|()| record_from(&raw mut RECORD_TYPE, [$($value.into_py()),*]))
    }};
}

/// Makes a record the only one that its type will have.
unsafe fn sealed(record: Owned) -> PyResult {
    let ty = Py_TYPE(*record);
    if (*ty).tp_new.take().is_some() {
        (*ty).tp_init = None;
        PyDict_DelItem((*ty).tp_dict, id!("__new__")).check()?;
        PyType_Modified(ty);
    }
    Ok(record)
}

unsafe fn make_flags() -> PyResult {
    sealed(record!("sys.flags", "The command line's options.":
        "debug" = Py_DebugFlag,
        "inspect" = Py_InspectFlag,
        "interactive" = Py_InteractiveFlag,
        "optimize" = Py_OptimizeFlag,
        "dont_write_bytecode" = Py_DontWriteBytecodeFlag,
        "no_user_site" = Py_NoUserSiteDirectory,
        "no_site" = Py_NoSiteFlag,
        "ignore_environment" = Py_IgnoreEnvironmentFlag,
        "verbose" = Py_VerboseFlag,
        "bytes_warning" = Py_BytesWarningFlag,
        "quiet" = Py_QuietFlag,
        "hash_randomization" = Py_HashRandomizationFlag,
        "isolated" = Py_IsolatedFlag,
        "dev_mode" = CONFIG.core.dev_mode != 0,
        "utf8_mode" = Py_UTF8Mode,
        "int_max_str_digits" = CONFIG.int_max_str_digits
    )?)
}

unsafe fn get_hash_info() -> PyResult {
    let function = *PyHash_GetFuncDef();
    record!("sys.hash_info", "The parameters of hashing.":
        "width" = Py_hash_t::BITS,
        "modulus" = _PyHASH_MODULUS,
        "inf" = _PyHASH_INF,
        "nan" = 0,
        "imag" = _PyHASH_MULTIPLIER,
        "algorithm" = CStr::from_ptr(function.name),
        "hash_bits" = function.hash_bits,
        "seed_bits" = function.seed_bits,
        "cutoff" = 0
    )
}

unsafe fn make_version_info() -> PyResult {
    let [major, minor, micro, _] = PYTHON_HEXVERSION.to_be_bytes();
    sealed(record!("sys.version_info", "The version of the language.":
        "major" = major, "minor" = minor, "micro" = micro, "releaselevel" = "final", "serial" = 0
    )?)
}

macro_rules! put_all {
    ($dict:expr, $($name:literal: $value:expr),* $(,)?) => {
        $(dict_put($dict, $name, $value)?;)*
    };
}

unsafe fn make_impl_info(version_info: &Owned) -> PyResult {
    let fields = PyDict_New().owned()?;
    put_all!(*fields,
        "name": "cpython",
        "cache_tag": CStr::from_ptr(PyImport_GetMagicTag()),
        "version": version_info,
        "hexversion": PYTHON_HEXVERSION,
        "_multiarch": "x86_64-linux-gnu",
    );
    _PyNamespace_New(*fields).owned()
}

unsafe fn list_builtin_module_names() -> PyResult {
    let mut names: Vec<_> = built_in_modules().map(|entry| CStr::from_ptr(entry.name)).collect();
    names.sort();
    PyList_AsTuple(*names.into_py()?).owned()
}

pub(crate) unsafe fn create_module() -> PyResult {
    let module = PyModule_Create(&raw mut super::SYS_MODULE).owned()?;
    #[cfg(feature = "debug-refs")]
    PyModule_AddFunctions(*module, super::checks::FUNCTIONS).check()?;
    let version_info = make_version_info()?;
    let dict = PyModule_GetDict(*module);
    put_all!(dict,
        "__displayhook__": PyDict_GetItem(dict, id!("displayhook")),
        "__excepthook__": PyDict_GetItem(dict, id!("excepthook")),
        "__breakpointhook__": PyDict_GetItem(dict, id!("breakpointhook")),
        "version": CStr::from_ptr(Py_GetVersion()),
        "hexversion": PYTHON_HEXVERSION,
        "_git": ("CPython", "", ""),
        "_framework": "",
        "api_version": PYTHON_API_VERSION,
        "copyright": CStr::from_ptr(Py_GetCopyright()),
        "platform": CStr::from_ptr(Py_GetPlatform()),
        "maxsize": PY_SSIZE_T_MAX,
        "float_info": PyFloat_GetInfo().owned(),
        "int_info": PyLong_GetInfo().owned(),
        "hash_info": get_hash_info(),
        "maxunicode": u32::from(char::MAX),
        "builtin_module_names": list_builtin_module_names(),
        "byteorder": "little",
        "abiflags": "m",
        "version_info": &version_info,
        "implementation": make_impl_info(&version_info),
        "flags": make_flags(),
        "float_repr_style": "short",
        "thread_info": PyThread_GetInfo().owned(),
    );
    Ok(module)
}

pub(crate) unsafe fn add_settings(module: *mut PyObject) -> PyResult<()> {
    let (dict, paths) = (PyModule_GetDict(module), runtime_paths());
    let x_options = PyDict_New().owned()?;
    CONFIG.x_options.iter().try_for_each(|option| add_x_option(*x_options, option))?;
    put_all!(dict,
        "meta_path": PyList_New(0).owned(),
        "path_importer_cache": PyDict_New().owned(),
        "path_hooks": PyList_New(0).owned(),
        "path": list_from_os(&paths.search_path),
        "executable": str_from_os(&paths.executable),
        "prefix": str_from_os(&paths.prefix),
        "base_prefix": str_from_os(&paths.prefix),
        "exec_prefix": str_from_os(&paths.exec_prefix),
        "base_exec_prefix": str_from_os(&paths.exec_prefix),
        "warnoptions": list_from_os(&warning_options()),
        "_xoptions": x_options,
        "dont_write_bytecode": Py_DontWriteBytecodeFlag != 0,
    );
    if CONFIG.argv.is_empty() { Ok(()) } else { dict_put(dict, "argv", list_from_os(&CONFIG.argv)) }
}
