//! Built-in and shared-library modules, in one phase or two (Python/import.c, importdl.c, dynload_shlib.c).

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use super::with_name;
use crate::python::*;

pub const EXTENSION_SUFFIXES: [&str; 3] = [".cpython-37m-x86_64-linux-gnu.so", ".abi3.so", ".so"];

#[unsafe(no_mangle)]
pub static mut PyImport_Inittab: *mut _inittab = crate::modules::BUILT_IN_MODULES;

/// The definition of each single-phase module that has been initialised, by `(filename, name)`.
static mut EXTENSIONS: *mut PyObject = null_mut();

/// The entries of a C table, up to the one with no name.
pub(super) unsafe fn named_entries<T: Copy>(table: *const T, name: fn(&T) -> *const c_char) -> impl Iterator<Item = T> {
    (0..).map(move |index| *table.add(index)).take_while(move |entry| !name(entry).is_null())
}

pub(crate) unsafe fn built_in_modules() -> impl Iterator<Item = _inittab> {
    named_entries(PyImport_Inittab, |entry| entry.name)
}

pub(crate) unsafe fn find_built_in(name: *mut PyObject) -> Option<_inittab> {
    built_in_modules().find(|entry| _PyUnicode_EqualToASCIIString(name, entry.name) != 0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_ExtendInittab(additions: *mut _inittab) -> c_int {
    let additions = named_entries(additions, |entry| entry.name);
    PyImport_Inittab =
        built_in_modules().chain(additions).chain([_inittab::ZEROED]).collect::<Vec<_>>().leak().as_mut_ptr();
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyImport_AppendInittab(name: *const c_char, initfunc: Option<ModuleInit>) -> c_int {
    PyImport_ExtendInittab([_inittab { name, initfunc }, _inittab::ZEROED].as_mut_ptr())
}

pub(crate) unsafe fn _PyImport_Fini() {
    Py_CLEAR(&raw mut EXTENSIONS);
}

/// Registers a single-phase module. One with no state of its own is never initialised again: a later import gets a
/// copy of the globals that it has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_FixupExtensionObject(
    module: *mut PyObject,
    name: *mut PyObject,
    filename: *mut PyObject,
    modules: *mut PyObject,
) -> c_int {
    c_result(|| {
        let def = PyModule_GetDef(module).check().or_else(|_| bad_internal_call::<PyResult<_>>())?;
        PyObject_SetItem(modules, name, module).check()?;
        _PyState_AddModule(module, def).check().inspect_err(|_| remove_module(name))?;
        if (*def).m_size == -1 {
            Py_XSETREF(&raw mut (*def).m_base.m_copy, PyDict_Copy(PyModule_GetDict(module)).check()?);
        }
        if EXTENSIONS.is_null() {
            EXTENSIONS = PyDict_New().check()?;
        }
        PyDict_SetItem(EXTENSIONS, *(filename, name).into_py()?, def.cast()).status()
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PyImport_FixupBuiltin(
    module: *mut PyObject,
    name: *const c_char,
    modules: *mut PyObject,
) -> c_int {
    with_name(name, |name| _PyImport_FixupExtensionObject(module, name, name, modules))
}

/// A further instance of a single-phase module that was loaded before.
unsafe fn reload_extension(name: *mut PyObject, filename: *mut PyObject) -> PyResult<Option<Owned>> {
    let key = (filename, name).into_py()?;
    let known = if EXTENSIONS.is_null() { None } else { PyDict_GetItemWithError(EXTENSIONS, *key).found()? };
    let Some(def) = known.map(<*mut PyObject>::cast::<PyModuleDef>) else { return Ok(None) };
    let module = if (*def).m_size == -1 {
        let Some(globals) = Owned::new_ref_or_none((*def).m_base.m_copy) else { return Ok(None) };
        let module = Owned::new_ref(PyImport_AddModuleObject(name).check()?);
        PyDict_Update(PyModule_GetDict(*module), *globals).check()?;
        module
    } else {
        let Some(init) = (*def).m_base.m_init else { return Ok(None) };
        let module = init().owned()?;
        _PyImport_SetModule(name, *module).check()?;
        module
    };
    _PyState_AddModule(*module, def).check().inspect_err(|_| remove_module(name))?;
    trace_import(format_args!("import {} # previously loaded ({})", Chars(name), Repr(filename)));
    Ok(Some(module))
}

unsafe fn is_definition(object: *mut PyObject) -> bool {
    PyObject_TypeCheck(object, &raw mut PyModuleDef_Type)
}

unsafe fn register_single_phase(module: Owned, init: ModuleInit, name: *mut PyObject, path: *mut PyObject) -> PyResult {
    let Ok(def) = PyModule_GetDef(*module).check() else {
        return raise!(PyExc_SystemError, "initialization of {} did not return an extension module", Chars(name));
    };
    (*def).m_base.m_init = Some(init);
    _PyImport_FixupExtensionObject(*module, name, path, PyImport_GetModuleDict()).check().map(|_| module)
}

/// `None` if no built-in module has the spec's name.
pub(crate) unsafe fn create_builtin(spec: *mut PyObject) -> PyResult {
    let name = getattr(spec, id!("name"))?;
    utf8_str(*name)?;
    if let Some(module) = reload_extension(*name, *name)? {
        return Ok(module);
    }
    let Some(entry) = find_built_in(*name) else { return Ok(Owned::none()) };
    let Some(init) = entry.initfunc else { return PyImport_AddModuleObject(*name).check()?.into_py() };
    let made = init().check()?;
    if is_definition(made) {
        return PyModule_FromDefAndSpec2(made.cast(), spec, PYTHON_API_VERSION).owned();
    }
    register_single_phase(Owned::steal(made), init, *name, *name)
}

/// The second phase, unless the module has none or has been through it.
pub(crate) unsafe fn exec_builtin_or_dynamic(module: *mut PyObject) -> PyResult<()> {
    let def = if PyModule_Check(module) { PyModule_GetDef(module) } else { null_mut() };
    if def.is_null() || !PyModule_GetState(module).is_null() { Ok(()) } else { PyModule_ExecDef(module, def).status() }
}

/// The prefix and the rest of the name of a module's init function (PEP 489).
unsafe fn get_encoded_name(name: *mut PyObject) -> PyResult<(&'static str, String)> {
    let last = utf8_str(name)?.rsplit('.').next().unwrap_or_default();
    if last.is_ascii() {
        return Ok(("PyInit", last.replace('-', "_")));
    }
    let encoded = PyUnicode_AsEncodedString(*new_str(last)?, c"punycode".as_ptr(), null()).owned()?;
    Ok(("PyInitU", String::from_utf8_lossy(bytes_slice(*encoded)).replace('-', "_")))
}

unsafe fn find_init_function(name: *mut PyObject, path: *mut PyObject, symbol: &str) -> PyResult<ModuleInit> {
    let fail = |message: PyResult| {
        PyErr_SetImportError(*message?, name, path);
        Err(Raised)
    };
    let file = os_from_str(path)?;
    if file.as_bytes().contains(&0) || symbol.contains('\0') {
        return raise!(PyExc_ValueError, "embedded null byte");
    }
    // Without a slash, the loader would search the system's libraries.
    let mut located = OsString::from(if file.as_bytes().contains(&b'/') { "" } else { "./" });
    located.push(file);
    let library = libc::dlopen(c_string_of(&located).as_ptr(), (*current_interpreter()).dlopenflags);
    if library.is_null() {
        return fail(PyUnicode_DecodeFSDefault(libc::dlerror()).owned());
    }
    let function = libc::dlsym(library, c_string_of(symbol.as_ref()).as_ptr());
    if function.is_null() {
        return fail(text!("dynamic module does not define module export function ({symbol})"));
    }
    Ok(std::mem::transmute::<*mut c_void, ModuleInit>(function))
}

pub(crate) unsafe fn _PyImport_LoadDynamicModuleWithSpec(spec: *mut PyObject) -> PyResult {
    let (name, path) = (getattr(spec, id!("name"))?, getattr(spec, id!("origin"))?);
    if let Some(module) = reload_extension(*name, *path)? {
        return Ok(module);
    }
    let (prefix, short_name) = get_encoded_name(*name)?;
    let init = find_init_function(*name, *path, &format!("{prefix}_{short_name}"))?;
    // A single-phase module knows only the last part of its name; `PyModule_Create` finds the rest here.
    let outer = std::mem::replace(&mut _Py_PackageContext, PyUnicode_AsUTF8(*name));
    let made = init();
    _Py_PackageContext = outer;

    let complain = |problem| raise!(PyExc_SystemError, "initialization of {short_name} {problem}");
    match made.found()? {
        None => return complain("failed without raising an exception"),
        Some(_) if error_occurred() => return complain("raised unreported exception"),
        Some(_) if Py_TYPE(made).is_null() => {
            return raise!(PyExc_SystemError, "init function of {short_name} returned uninitialized object");
        }
        Some(_) if is_definition(made) => {
            return PyModule_FromDefAndSpec2(made.cast(), spec, PYTHON_API_VERSION).owned();
        }
        Some(_) => {}
    }
    let module = Owned::steal(made);
    if prefix == "PyInitU" {
        return complain("did not return PyModuleDef");
    }
    if PyModule_Check(made) {
        module_add(made, "__file__", &path)?;
    }
    register_single_phase(module, init, *name, *path)
}
