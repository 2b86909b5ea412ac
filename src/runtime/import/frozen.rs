//! Frozen modules (Python/frozen.c). CPython builds `importlib`'s two bootstrap files into its executable; we
//! freeze the library's own at start-up.

use std::os::unix::ffi::OsStrExt;

use super::bytecode::{SourceStamp, cache_from_source, marshal_code};
use super::extensions::named_entries;
use super::table::exec_code_in_module;
use super::with_name;
use crate::python::*;

/// Each module's name, its file in `importlib`, and the file name that its code shows.
const BOOTSTRAP: [(&CStr, &str, &str); 2] = [
    (c"_frozen_importlib", "_bootstrap.py", "<frozen importlib._bootstrap>"),
    (c"_frozen_importlib_external", "_bootstrap_external.py", "<frozen importlib._bootstrap_external>"),
];

/// `initialized = True` and `print("Hello world!")`, marshalled.
const HELLO: &[u8] = b"\xe3\0\0\0\0\0\0\0\0\0\0\0\0\x02\0\0\0@\0\0\0s\x10\0\0\0d\0Z\0e\x01d\x01\x83\x01\x01\0d\x02S\0\
    )\x03Tz\x0cHello world!N)\x02Z\x0binitialized\xda\x05print\xa9\0r\x02\0\0\0r\x02\0\0\0\
    \xfa\x16./Tools/freeze/flag.py\xda\x08<module>\x01\0\0\0s\x02\0\0\0\x04\x01";

/// A negative size marks a package.
const fn frozen(name: &CStr, code: &[u8], sign: c_int) -> _frozen {
    _frozen { name: name.as_ptr(), code: code.as_ptr(), size: sign * code.len() as c_int }
}

static mut FROZEN_MODULES: [_frozen; 6] = [
    _frozen { name: BOOTSTRAP[0].0.as_ptr(), .._frozen::ZEROED },
    _frozen { name: BOOTSTRAP[1].0.as_ptr(), .._frozen::ZEROED },
    frozen(c"__hello__", HELLO, 1),
    frozen(c"__phello__", HELLO, -1),
    frozen(c"__phello__.spam", HELLO, 1),
    _frozen::ZEROED,
];

#[unsafe(no_mangle)]
pub static mut PyImport_FrozenModules: *const _frozen = (&raw const FROZEN_MODULES).cast();

pub(super) fn is_bootstrap_filename(filename: &str) -> bool {
    BOOTSTRAP.iter().any(|&(_, _, shown)| shown == filename)
}

/// The library's own `.pyc` serves if it is fresh. Otherwise we keep one in the user's cache folder, since the
/// library may be read-only.
unsafe fn marshalled_bootstrap(source: &std::path::Path, shown: &str) -> PyResult<Vec<u8>> {
    let stamp = SourceStamp::of(source)?;
    let read = |cache: &std::path::Path| stamp.read_cache(cache);
    if let Some(marshalled) = read(&cache_from_source(source, 0)) {
        return Ok(marshalled);
    }
    let key = u64::from_le_bytes(pyc_source_hash(0, source.as_os_str().as_bytes()));
    let ours = user_cache_folder().map(|folder| folder.join(format!("bootstrap-{key:016x}.pyc")));
    if let Some(marshalled) = ours.as_deref().and_then(read) {
        return Ok(marshalled);
    }
    let marshalled = bytes_slice(*marshal_code(*stamp.compile(*new_str(shown)?, 0)?)?).to_vec();
    ours.inspect(|cache| stamp.write_cache(cache, &marshalled));
    Ok(marshalled)
}

pub(super) unsafe fn install_frozen_bootstrap() -> PyResult<()> {
    let Some(library) = &runtime_paths().library else { return Ok(()) };
    for (entry, (name, file, shown)) in FROZEN_MODULES.iter_mut().zip(BOOTSTRAP) {
        if entry.code.is_null() {
            *entry =
                frozen(name, marshalled_bootstrap(&library.folder().join("importlib").join(file), shown)?.leak(), 1);
        }
    }
    Ok(())
}

pub(crate) unsafe fn find_frozen(name: *mut PyObject) -> Option<_frozen> {
    // An embedding program's table cannot list the bootstrap, which is known only now.
    let tables = named_entries(PyImport_FrozenModules, |entry| entry.name).chain(FROZEN_MODULES[..2].iter().copied());
    tables.filter(|entry| entry.size != 0).find(|entry| _PyUnicode_EqualToASCIIString(name, entry.name) != 0)
}

pub(crate) unsafe fn required_frozen(name: *mut PyObject) -> PyResult<_frozen> {
    find_frozen(name).map_or_else(|| raise!(PyExc_ImportError, "No such frozen object named {}", Repr(name)), Ok)
}

pub(crate) unsafe fn get_frozen_object(name: *mut PyObject) -> PyResult {
    let entry = required_frozen(name)?;
    if entry.code.is_null() {
        return raise!(PyExc_ImportError, "Excluded frozen object named {}", Repr(name));
    }
    let Some(code) = unmarshal_code(c_slice(entry.code, entry.size.abs() as Py_ssize_t))? else {
        return raise!(PyExc_TypeError, "frozen object {} is not a code object", Repr(name));
    };
    if let Some((_, _, shown)) = BOOTSTRAP.into_iter().find(|&(name, ..)| name == CStr::from_ptr(entry.name)) {
        update_code_filenames(*code, *new_str(shown)?);
    }
    Ok(code)
}

pub(crate) unsafe fn import_frozen(name: *mut PyObject) -> PyResult<Option<Owned>> {
    let Some(entry) = find_frozen(name) else { return Ok(None) };
    let mark_package =
        |globals| if entry.size < 0 { dict_put(globals, "__path__", PyList_New(0).owned()) } else { Ok(()) };
    exec_code_in_module(name, *get_frozen_object(name)?, mark_package).map(Some)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportFrozenModuleObject(name: *mut PyObject) -> c_int {
    import_frozen(name).map(|module| module.is_some()).into_c()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ImportFrozenModule(name: *const c_char) -> c_int {
    with_name(name, |name| PyImport_ImportFrozenModuleObject(name))
}
