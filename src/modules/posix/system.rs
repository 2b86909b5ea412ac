//! The environment, and facts about the machine and its limits (Modules/posixmodule.c).

use super::constants::{CONFSTR_NAMES, PATHCONF_NAMES, SYSCONF_NAMES};
use super::*;

unsafe extern "C" {
    static mut environ: *const *const c_char;
}

static mut UNAME_RESULT: PyTypeObject = PyTypeObject::ZEROED;
static mut TIMES_RESULT: PyTypeObject = PyTypeObject::ZEROED;

/// The environment as a dict of `bytes`. Of two entries with one name, the first counts.
unsafe fn convertenviron() -> PyResult {
    let variables = PyDict_New().owned()?;
    let entries = (0..).take_while(|_| !environ.is_null()).map(|index| *environ.add(index));
    for entry in entries.take_while(|entry| !entry.is_null()).map(|entry| CStr::from_ptr(entry).to_bytes()) {
        if let Some(equals) = memchr::memchr(b'=', entry) {
            PyDict_SetDefault(*variables, *new_bytes(&entry[..equals])?, *new_bytes(&entry[equals + 1..])?).check()?;
        }
    }
    Ok(variables)
}

/// `name=value`.
pub unsafe fn assignment(name: &FsBytes, value: &FsBytes) -> PyResult<FsBytes> {
    PyBytes_FromFormat(c"%s=%s".as_ptr(), name.as_ptr(), value.as_ptr()).owned().map(FsBytes)
}

/// A dict of the strings that were given to C's `putenv`, which keeps pointers into them.
unsafe fn lent_assignments() -> PyResult<*mut PyObject> {
    static mut ASSIGNMENTS: *mut PyObject = null_mut();
    if ASSIGNMENTS.is_null() {
        ASSIGNMENTS = PyDict_New();
    }
    ASSIGNMENTS.check()
}

unsafe fn putenv(_: *mut PyObject, name: FsBytes, value: FsBytes) -> PyResult<()> {
    if bytes_slice(*name.0).contains(&b'=') {
        return raise!(PyExc_ValueError, "illegal environment variable name");
    }
    let (key, assignment, lent) = (new_bytes(bytes_slice(*name.0))?, assignment(&name, &value)?, lent_assignments()?);
    libc::putenv(assignment.as_ptr().cast_mut()).or_errno()?;
    PyDict_SetItem(lent, *key, *assignment.0).status().inspect_err(|_| std::mem::forget(assignment))
}

unsafe fn unsetenv(_: *mut PyObject, name: FsBytes) -> PyResult<()> {
    libc::unsetenv(name.as_ptr()).or_errno()?;
    PyDict_DelItem(lent_assignments()?, *new_bytes(bytes_slice(*name.0))?).status().or_else(|_| swallow(PyExc_KeyError))
}

unsafe fn strerror(_: *mut PyObject, code: c_int) -> *mut PyObject {
    PyUnicode_DecodeLocale(libc::strerror(code), c"surrogateescape".as_ptr())
}

unsafe fn uname(_: *mut PyObject) -> PyResult {
    let names = filled_by(|names| libc::uname(names).or_errno())?;
    let fields = [&names.sysname, &names.nodename, &names.release, &names.version, &names.machine];
    record_from(&raw mut UNAME_RESULT, fields.map(|field| decoded_name(field.as_ptr())))
}

unsafe fn times(_: *mut PyObject) -> PyResult {
    let mut used = std::mem::zeroed();
    let elapsed = libc::times(&mut used).or_errno()?;
    let ticks = [used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime, elapsed];
    let per_second = libc::sysconf(libc::_SC_CLK_TCK) as f64;
    record_from(&raw mut TIMES_RESULT, ticks.map(|ticks| (ticks as f64 / per_second).into_py()))
}

unsafe fn getloadavg(_: *mut PyObject) -> PyResult<(f64, f64, f64)> {
    let mut loads = [0.0; 3];
    if libc::getloadavg(loads.as_mut_ptr(), 3) != 3 {
        return raise!(PyExc_OSError, "Load averages are unobtainable");
    }
    Ok(loads.into())
}

unsafe fn cpu_count(_: *mut PyObject) -> Option<c_long> {
    Some(libc::sysconf(libc::_SC_NPROCESSORS_ONLN)).filter(|&count| count > 0)
}

unsafe fn urandom(_: *mut PyObject, size: Py_ssize_t) -> PyResult {
    if size < 0 {
        return raise!(PyExc_ValueError, "negative argument not allowed");
    }
    filled_bytes(size, |start| _PyOS_URandom(start, size).check().map(|_| size))
}

/// The names of a table as Python spells them, without C's leading underscore.
fn public_names(table: NamedConstants) -> impl Iterator<Item = (&'static str, c_long)> {
    table.iter().map(|&(name, value)| (&name[1..], value))
}

unsafe fn configuration_name(name: *mut PyObject, table: NamedConstants) -> PyResult<c_int> {
    if PyLong_Check(name) {
        return _PyLong_AsInt(name).or_raised();
    }
    if !PyUnicode_Check(name) {
        return raise!(PyExc_TypeError, "configuration names must be strings or integers");
    }
    let name = utf8_str(name)?;
    match public_names(table).find(|&(known, _)| known == name) {
        Some((_, value)) => Ok(value as c_int),
        None => raise!(PyExc_ValueError, "unrecognized configuration name"),
    }
}

unsafe fn sysconf(_: *mut PyObject, name: *mut PyObject) -> PyResult<c_long> {
    let name = configuration_name(name, SYSCONF_NAMES)?;
    checked_by_errno(|| libc::sysconf(name))
}

unsafe fn fpathconf(_: *mut PyObject, fd: c_int, name: *mut PyObject) -> PyResult<c_long> {
    let name = configuration_name(name, PATHCONF_NAMES)?;
    checked_by_errno(|| libc::fpathconf(fd, name))
}

unsafe fn pathconf(_: *mut PyObject, path: PathOrFd, name: *mut PyObject) -> PyResult<c_long> {
    let name = configuration_name(name, PATHCONF_NAMES)?;
    set_last_errno(0);
    let limit = path.fd.map_or_else(|| libc::pathconf(path.name, name), |fd| libc::fpathconf(fd, name));
    match last_errno() {
        0 => Ok(limit),
        libc::EINVAL => limit.or_errno(),
        _ => limit.or_errno_for(path.object()),
    }
}

unsafe fn confstr(_: *mut PyObject, name: *mut PyObject) -> PyResult<Option<Owned>> {
    let name = configuration_name(name, CONFSTR_NAMES)?;
    set_last_errno(0);
    let mut value = vec![0; libc::confstr(name, null_mut(), 0)];
    match last_errno() {
        0 if value.is_empty() => Ok(None),
        code if value.is_empty() => raise_errno(code),
        _ => {
            libc::confstr(name, value.as_mut_ptr(), value.len());
            decoded_name(value.as_ptr()).map(Some)
        }
    }
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    putenv: "putenv($module, name, value, /)", "Set an environment variable.";
    unsetenv: "unsetenv($module, name, /)", "Remove an environment variable.";
    strerror: "strerror($module, code, /)", "Return the message for an error number.";
    uname: "uname($module, /)", "Return the names of the system and the machine.";
    times: "times($module, /)", "Return the time that this process and its children have used.";
    getloadavg: "getloadavg($module, /)", "Return the load over the last 1, 5 and 15 minutes.";
    cpu_count: "cpu_count($module, /)", "Return the number of processors, or None if it is unknown.";
    urandom: "urandom($module, size, /)", "Return random bytes that are fit for cryptography.";
    sysconf: "sysconf($module, name, /)", "Return a number from the system's configuration.";
    confstr: "confstr($module, name, /)", "Return a string from the system's configuration.";
    pathconf: "pathconf($module, /, path, name)", "Return a limit that applies to a file.";
    fpathconf: "fpathconf($module, fd, name, /)", "Return a limit that applies to an open file.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    module_add(module, "environ", convertenviron())?;
    for (name, table) in
        [("pathconf_names", PATHCONF_NAMES), ("confstr_names", CONFSTR_NAMES), ("sysconf_names", SYSCONF_NAMES)]
    {
        let names = PyDict_New().owned()?;
        for (name, value) in public_names(table) {
            PyDict_SetItem(*names, *new_str(name)?, *value.into_py()?).check()?;
        }
        module_add(module, name, names)?;
    }
    ready_record_type!(UNAME_RESULT, "posix.uname_result", "The names of the system and the machine.", 5;
        "sysname" "kernel",
        "nodename" "host",
        "release" "kernel release",
        "version" "kernel build",
        "machine" "architecture",
    )?;
    ready_record_type!(TIMES_RESULT, "posix.times_result", "Processor times, in seconds.", 5;
        "user" "spent in this process",
        "system" "spent in the kernel for this process",
        "children_user" "spent in its children",
        "children_system" "spent in the kernel for its children",
        "elapsed" "real time since a fixed moment",
    )?;
    module_add_type(module, &raw mut UNAME_RESULT)?;
    module_add_type(module, &raw mut TIMES_RESULT)
}
