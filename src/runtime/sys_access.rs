//! The `sys` module as the runtime and C code reach it (the `PySys_*` functions of Python/sysmodule.c).

use std::ffi::{OsStr, OsString};

use crate::python::*;

unsafe fn sys_dict() -> Option<*mut PyObject> {
    (*current_interpreter()).sysdict.check().ok()
}

/// Leaves the current exception as it is.
pub unsafe fn sys_attr(name: *mut PyObject) -> Option<Owned> {
    Owned::new_ref_or_none(PyDict_GetItem(sys_dict()?, name))
}

pub unsafe fn required_sys_attr(name: *mut PyObject) -> PyResult {
    sys_attr(name).map_or_else(|| raise!(PyExc_RuntimeError, "lost sys.{}", Chars(name)), Ok)
}

/// Writes to `sys.stderr`, or failing that to C's. It leaves the current exception as it is.
pub unsafe fn write_sys_stderr(message: std::fmt::Arguments) {
    super::variadic::write_to_sys(c"stderr", C_STDERR, || format_text(message));
}

/// Borrowed; NULL with no exception if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_GetObject(name: *const c_char) -> *mut PyObject {
    sys_dict().map_or(null_mut(), |dict| PyDict_GetItemString(dict, name))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySys_GetObjectId(name: *mut _Py_Identifier) -> *mut PyObject {
    sys_dict().map_or(null_mut(), |dict| _PyDict_GetItemId(dict, name))
}

/// NULL deletes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_SetObject(name: *const c_char, value: *mut PyObject) -> c_int {
    match sys_dict() {
        Some(dict) if !value.is_null() => PyDict_SetItemString(dict, name, value),
        Some(dict) if !PySys_GetObject(name).is_null() => PyDict_DelItemString(dict, name),
        _ => 0,
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySys_SetObjectId(name: *mut _Py_Identifier, value: *mut PyObject) -> c_int {
    PySys_SetObject((*name).string, value)
}

unsafe fn is_running() -> bool {
    !PyThreadState_GET().is_null()
}

/// A container in `sys`, replaced by an empty one if the program put something else there. Borrowed.
unsafe fn sys_container(name: &CStr, ty: *mut PyTypeObject) -> PyResult<*mut PyObject> {
    if !PySys_GetObject(name.as_ptr()).check().is_ok_and(|present| PyObject_TypeCheck(present, ty)) {
        PySys_SetObject(name.as_ptr(), *call(ty.cast(), &[])?).check()?;
    }
    Ok(PySys_GetObject(name.as_ptr()))
}

unsafe fn get_warnoptions() -> PyResult<*mut PyObject> {
    sys_container(c"warnoptions", &raw mut PyList_Type)
}

/// For the functions that have no way to report an error.
unsafe fn quietly<T>(body: impl FnOnce() -> PyResult<T>) {
    if body().is_err() {
        PyErr_Clear();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_ResetWarnOptions() {
    CONFIG.warn_options.clear();
    if is_running() {
        quietly(|| PyList_SetSlice(get_warnoptions()?, 0, PY_SSIZE_T_MAX, null_mut()).check());
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_AddWarnOptionUnicode(option: *mut PyObject) {
    quietly(|| PyList_Append(get_warnoptions()?, option).check());
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_AddWarnOption(option: *const Py_UNICODE) {
    if !is_running() {
        return CONFIG.warn_options.push(os_from_wide(option));
    }
    quietly(|| PyUnicode_FromWideChar(option, -1).owned().map(|option| PySys_AddWarnOptionUnicode(*option)));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_HasWarnOptions() -> c_int {
    sys_attr(id!("warnoptions")).is_some_and(|options| PyList_Check(*options) && Py_SIZE(*options) > 0).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_GetXOptions() -> *mut PyObject {
    sys_container(c"_xoptions", &raw mut PyDict_Type).into_c()
}

pub(crate) unsafe fn add_x_option(options: *mut PyObject, option: &OsStr) -> PyResult<()> {
    let (name, value) = split_x_option(option);
    PyDict_SetItem(options, *str_from_os(name)?, *value.map_or(true.into_py(), |value| str_from_os(value))?).status()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_AddXOption(option: *const Py_UNICODE) {
    if !is_running() {
        return CONFIG.x_options.push(os_from_wide(option));
    }
    quietly(|| add_x_option(PySys_GetXOptions().check()?, &os_from_wide(option)));
}

unsafe fn set_list_or_die(name: &CStr, items: &[OsString]) {
    if list_from_os(items).and_then(|list| PySys_SetObject(name.as_ptr(), *list).check()).is_err() {
        fatal_error(&format!("can't assign sys.{}", CText(name.as_ptr())));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_SetPath(path: *const Py_UNICODE) {
    set_list_or_die(c"path", &split_search_path(&os_from_wide(path)));
}

pub(crate) unsafe fn prepend_to_sys_path(folder: impl AsRef<OsStr>) -> PyResult<()> {
    PyList_Insert(*required_sys_attr(id!("path"))?, 0, *str_from_os(folder)?).status()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_SetArgvEx(count: c_int, values: *mut *mut Py_UNICODE, update_path: c_int) {
    let mut arguments: Vec<_> =
        c_slice(values, count.max(0) as Py_ssize_t).iter().map(|&text| os_from_wide(text)).collect();
    if arguments.is_empty() {
        arguments.push(OsString::new());
    }
    set_list_or_die(c"argv", &arguments);
    if update_path != 0 && script_folder(&arguments[0]).is_some_and(|folder| prepend_to_sys_path(folder).is_err()) {
        fatal_error("can't prepend path0 to sys.path");
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn PySys_SetArgv(count: c_int, values: *mut *mut Py_UNICODE) {
    PySys_SetArgvEx(count, values, (Py_IsolatedFlag == 0).into());
}

unsafe fn size_with_gc_header(object: *mut PyObject) -> PyResult<usize> {
    PyType_Ready(Py_TYPE(object)).check()?;
    let Some(method) = lookup_special(object, id!("__sizeof__"))? else {
        return raise!(PyExc_TypeError, "Type {:.100} doesn't define __sizeof__", type_name(object));
    };
    let Ok(size) = usize::try_from(PyLong_AsSsize_t(*call(*method, &[])?).or_raised()?) else {
        return raise!(PyExc_ValueError, "__sizeof__() should return >= 0");
    };
    Ok(size + if PyObject_IS_GC(object) { size_of::<PyGC_Head>() } else { 0 })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn _PySys_GetSizeOf(object: *mut PyObject) -> usize {
    size_with_gc_header(object).into_c()
}
