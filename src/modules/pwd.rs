//! The `pwd` module: the user database (Modules/pwdmodule.c).

use super::posix::{Gid, Uid};
use crate::python::*;

static mut STRUCT_PASSWD: PyTypeObject = PyTypeObject::ZEROED;

unsafe fn mkpwent(entry: libc::passwd) -> PyResult {
    let text = |field: *mut c_char| (!field.is_null()).then(|| PyUnicode_DecodeFSDefault(field).owned()).into_py();
    // The strings lie in libc's own storage, so they are copied before anything can run that looks up another user.
    let [name, password, full_name, home, shell] =
        [entry.pw_name, entry.pw_passwd, entry.pw_gecos, entry.pw_dir, entry.pw_shell].map(text);
    let (uid, gid) = (Uid(entry.pw_uid).into_py(), Gid(entry.pw_gid).into_py());
    record_from(&raw mut STRUCT_PASSWD, [name, password, uid, gid, full_name, home, shell])
}

unsafe fn getpwuid(_: *mut PyObject, uid: *mut PyObject) -> PyResult {
    let Ok(uid) = Uid::new(uid) else {
        swallow(PyExc_OverflowError)?;
        return raise!(PyExc_KeyError, "getpwuid(): uid not found");
    };
    match libc::getpwuid(uid.0).as_ref() {
        Some(&entry) => mkpwent(entry),
        None => raise!(PyExc_KeyError, "getpwuid(): uid not found: {}", Str(*uid.into_py()?)),
    }
}

unsafe fn getpwnam(_: *mut PyObject, StrArg(name): StrArg) -> PyResult {
    match libc::getpwnam(FsBytes::new(name)?.as_ptr()).as_ref() {
        Some(&entry) => mkpwent(entry),
        None => raise!(PyExc_KeyError, "getpwnam(): name not found: {}", Repr(name)),
    }
}

unsafe fn getpwall(_: *mut PyObject) -> PyResult<Vec<Owned>> {
    libc::setpwent();
    let entries = std::iter::from_fn(|| libc::getpwent().as_ref()).map(|&entry| mkpwent(entry)).collect();
    libc::endpwent();
    entries
}

static mut PWD_MODULE: PyModuleDef = PyModuleDef::new(
    c"pwd",
    c"The user database.",
    methods![
        getpwuid: "getpwuid($module, uidobj, /)", "Return the user who has this id.";
        getpwnam: "getpwnam($module, arg, /)", "Return the user who has this name.";
        getpwall: "getpwall($module, /)", "Return every user.";
    ],
);

pub unsafe extern "C" fn PyInit_pwd() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut PWD_MODULE).owned()?;
        ready_record_type!(STRUCT_PASSWD, "pwd.struct_passwd", "An entry of the user database.", 7;
            "pw_name" "login name",
            "pw_passwd" "hashed password, or a placeholder",
            "pw_uid" "id of the user",
            "pw_gid" "id of the primary group",
            "pw_gecos" "full name",
            "pw_dir" "home",
            "pw_shell" "login shell",
        )?;
        module_add_type(*module, &raw mut STRUCT_PASSWD).map(|()| module)
    })
}
