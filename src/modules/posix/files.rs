//! Creating, linking, removing and changing files by name (Modules/posixmodule.c).

use super::*;

system_calls! { blocking:
    fchmod(fd: c_int, mode: c_int);
    fchown(fd: c_int, uid: Uid, gid: Gid);
}

unsafe fn chmod(_: *mut PyObject, path: PathOrFd, mode: c_int, directory: DirFd, follow: bool) -> PyResult<()> {
    let outcome = allow_threads(|| match path.fd {
        Some(fd) => libc::fchmod(fd, mode as libc::mode_t),
        None => libc::fchmodat(directory.0, path.name, mode as libc::mode_t, symlink_flag(follow)),
    });
    match outcome < 0 && !follow && last_errno() == libc::ENOTSUP {
        true if directory.is_given() => {
            raise!(PyExc_ValueError, "chmod: cannot use dir_fd and follow_symlinks together")
        }
        true => raise!(PyExc_NotImplementedError, "chmod: follow_symlinks unavailable on this platform"),
        false => outcome.or_errno_for(path.object()).map(drop),
    }
}

unsafe fn chown(_: *mut PyObject, path: PathOrFd, uid: Uid, gid: Gid, directory: DirFd, follow: bool) -> PyResult<()> {
    if path.fd.is_some() && directory.is_given() {
        return raise!(PyExc_ValueError, "chown: can't specify both dir_fd and fd");
    }
    path.check_options("chown", directory, follow)?;
    path.run(|| match path.fd {
        Some(fd) => libc::fchown(fd, uid.0, gid.0),
        None => libc::fchownat(directory.0, path.name, uid.0, gid.0, symlink_flag(follow)),
    })
    .map(drop)
}

unsafe fn lchown(_: *mut PyObject, path: Path, uid: Uid, gid: Gid) -> PyResult<()> {
    path.run(|| libc::lchown(path.name, uid.0, gid.0)).map(drop)
}

unsafe fn run_on_both(source: &Path, destination: &Path, call: impl FnOnce() -> c_int) -> PyResult<()> {
    allow_threads(call).or_errno_between(source.object(), destination.object()).map(drop)
}

unsafe fn link(_: *mut PyObject, old: Path, new: Path, from: DirFd, to: DirFd, follow: bool) -> PyResult<()> {
    // With no options this is Linux's plain `link`, which never follows.
    let flags = if follow && (from.is_given() || to.is_given()) { libc::AT_SYMLINK_FOLLOW } else { 0 };
    run_on_both(&old, &new, || libc::linkat(from.0, old.name, to.0, new.name, flags))
}

unsafe fn rename(_: *mut PyObject, old: Path, new: Path, from: DirFd, to: DirFd) -> PyResult<()> {
    run_on_both(&old, &new, || libc::renameat(from.0, old.name, to.0, new.name))
}

unsafe fn symlink(_: *mut PyObject, target: Path, link: Path, _is_directory: bool, directory: DirFd) -> PyResult<()> {
    run_on_both(&target, &link, || libc::symlinkat(target.name, directory.0, link.name))
}

unsafe fn readlink(_: *mut PyObject, path: Path, directory: DirFd) -> PyResult {
    let mut target = [0_u8; libc::PATH_MAX as usize];
    let length = path.run(|| libc::readlinkat(directory.0, path.name, target.as_mut_ptr().cast(), target.len()))?;
    name_object(&target[..length as usize], path.wants_bytes())
}

unsafe fn unlink(_: *mut PyObject, path: Path, directory: DirFd) -> PyResult<()> {
    path.run(|| libc::unlinkat(directory.0, path.name, 0)).map(drop)
}

unsafe fn mkfifo(_: *mut PyObject, path: Path, mode: c_int, directory: DirFd) -> PyResult<()> {
    blocking_syscall(|| libc::mkfifoat(directory.0, path.name, mode as libc::mode_t)).map(drop)
}

unsafe fn mknod(_: *mut PyObject, path: Path, mode: c_int, device: Option<Device>, directory: DirFd) -> PyResult<()> {
    let device = device.map_or(0, |device| device.0);
    blocking_syscall(|| libc::mknodat(directory.0, path.name, mode as libc::mode_t, device)).map(drop)
}

fn major(_: *mut PyObject, device: Device) -> c_uint {
    libc::major(device.0)
}

fn minor(_: *mut PyObject, device: Device) -> c_uint {
    libc::minor(device.0)
}

fn makedev(_: *mut PyObject, major: c_int, minor: c_int) -> libc::dev_t {
    libc::makedev(major as c_uint, minor as c_uint)
}

unsafe fn truncate(_: *mut PyObject, path: PathOrFd, Offset(length): Offset) -> PyResult<()> {
    match path.fd {
        Some(fd) => blocking_syscall(|| libc::ftruncate(fd, length)),
        None => path.run(|| libc::truncate(path.name, length)),
    }
    .map(drop)
}

unsafe fn umask(_: *mut PyObject, mask: c_int) -> libc::mode_t {
    libc::umask(mask as libc::mode_t)
}

unsafe fn fspath(_: *mut PyObject, path: *mut PyObject) -> *mut PyObject {
    PyOS_FSPath(path)
}

unsafe fn time_in_seconds(seconds: *mut PyObject) -> PyResult<libc::timespec> {
    let (mut tv_sec, mut tv_nsec) = (0, 0);
    _PyTime_ObjectToTimespec(seconds, &mut tv_sec, &mut tv_nsec, _PyTime_ROUND_FLOOR).check()?;
    Ok(libc::timespec { tv_sec, tv_nsec })
}

unsafe fn time_in_nanoseconds(nanoseconds: *mut PyObject) -> PyResult<libc::timespec> {
    let parts = PyNumber_Divmod(nanoseconds, *1_000_000_000.into_py()?).owned()?;
    let Some([seconds, rest]) = exact_pair(*parts) else {
        let (class, given) = (type_name(nanoseconds), type_name(*parts));
        return raise!(PyExc_TypeError, "{class:.200}.__divmod__() must return a 2-tuple, not {given:.200}");
    };
    Ok(libc::timespec { tv_sec: _PyLong_AsTime_t(seconds).or_raised()?, tv_nsec: PyLong_AsLong(rest).or_raised()? })
}

unsafe fn exact_pair(object: *mut PyObject) -> Option<[*mut PyObject; 2]> {
    PyTuple_CheckExact(object).then(|| tuple_items(object).try_into().ok())?
}

unsafe fn utime(
    _: *mut PyObject,
    path: PathOrFd,
    seconds: Option<*mut PyObject>,
    Given(nanoseconds): Given<*mut PyObject>,
    directory: DirFd,
    follow: bool,
) -> PyResult<()> {
    let times = match (seconds.map(|pair| exact_pair(pair)), nanoseconds.map(|pair| exact_pair(pair))) {
        (Some(_), Some(_)) => {
            return raise!(PyExc_ValueError, "utime: you may specify either 'times' or 'ns' but not both");
        }
        (Some(None), _) => return raise!(PyExc_TypeError, "utime: 'times' must be either a tuple of two ints or None"),
        (_, Some(None)) => return raise!(PyExc_TypeError, "utime: 'ns' must be a tuple of two ints"),
        (Some(Some([read, written])), _) => [time_in_seconds(read)?, time_in_seconds(written)?],
        (_, Some(Some([read, written]))) => [time_in_nanoseconds(read)?, time_in_nanoseconds(written)?],
        (None, None) => [libc::timespec { tv_sec: 0, tv_nsec: libc::UTIME_NOW }; 2],
    };
    path.check_options("utime", directory, follow)?;
    allow_threads(|| match path.fd {
        Some(fd) => libc::futimens(fd, times.as_ptr()),
        None => libc::utimensat(directory.0, path.name, times.as_ptr(), symlink_flag(follow)),
    })
    .or_errno()
    .map(drop)
}

/// Calls whichever of an extended attribute function's three forms fits the path.
macro_rules! xattr_call {
    ($path:ident, $follow:ident, [$on_fd:ident, $on_target:ident, $on_link:ident]($($argument:expr),*)) => {
        $path.check_options(stringify!($on_target), DirFd::CURRENT, $follow).and_then(|()| {
            $path.run(|| match $path.fd {
                Some(fd) => libc::$on_fd(fd, $($argument),*),
                None if $follow => libc::$on_target($path.name, $($argument),*),
                None => libc::$on_link($path.name, $($argument),*),
            })
        })
    };
}

/// The most that Linux allows for a value, and for the list of names.
pub const XATTR_SIZE_MAX: usize = 65_536;

unsafe fn getxattr(_: *mut PyObject, path: PathOrFd, attribute: Path, follow: bool) -> PyResult {
    filled_bytes(XATTR_SIZE_MAX as Py_ssize_t, |value| {
        xattr_call!(path, follow, [fgetxattr, getxattr, lgetxattr](attribute.name, value, XATTR_SIZE_MAX))
    })
}

unsafe fn setxattr(
    _: *mut PyObject,
    path: PathOrFd,
    attribute: Path,
    value: Buffer,
    flags: c_int,
    follow: bool,
) -> PyResult<()> {
    let (start, size) = (value.start().cast(), value.len());
    xattr_call!(path, follow, [fsetxattr, setxattr, lsetxattr](attribute.name, start, size, flags)).map(drop)
}

unsafe fn removexattr(_: *mut PyObject, path: PathOrFd, attribute: Path, follow: bool) -> PyResult<()> {
    xattr_call!(path, follow, [fremovexattr, removexattr, lremovexattr](attribute.name)).map(drop)
}

unsafe fn listxattr(_: *mut PyObject, path: PathOrFd, follow: bool) -> PyResult<Vec<Owned>> {
    let names = filled_bytes(XATTR_SIZE_MAX as Py_ssize_t, |names| {
        xattr_call!(path, follow, [flistxattr, listxattr, llistxattr](names.cast(), XATTR_SIZE_MAX))
    })?;
    let names = bytes_slice(*names).split(|&byte| byte == 0).filter(|name| !name.is_empty());
    names.map(|name| name_object(name, false)).collect()
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    chmod: "chmod($module, /, path, mode, *, dir_fd=None, follow_symlinks=True)", "Change a file's permissions.";
    fchmod: "fchmod($module, /, fd, mode)", "Change an open file's permissions.";
    chown: "chown($module, /, path, uid, gid, *, dir_fd=None, follow_symlinks=True)", "Change a file's owners.";
    fchown: "fchown($module, /, fd, uid, gid)", "Change an open file's owners.";
    lchown: "lchown($module, /, path, uid, gid)", "Change the owners of a file, or of a symbolic link itself.";
    link: "link($module, /, src, dst, *, src_dir_fd=None, dst_dir_fd=None,\n     follow_symlinks=True)",
        "Make dst a hard link to src.";
    rename: "rename($module, /, src, dst, *, src_dir_fd=None, dst_dir_fd=None)", "Give a file a new name.";
    rename: "replace($module, /, src, dst, *, src_dir_fd=None, dst_dir_fd=None)", "Rename src over any existing dst.";
    symlink: "symlink($module, /, src, dst, target_is_directory=False, *, dir_fd=None)",
        "Make dst a symbolic link to src.";
    readlink: "readlink(path, *, dir_fd=None)", "Return the target of a symbolic link.";
    unlink: "unlink($module, /, path, *, dir_fd=None)", "Remove a file.";
    unlink: "remove($module, /, path, *, dir_fd=None)", "Remove a file.";
    mkfifo: "mkfifo($module, /, path, mode=438, *, dir_fd=None)", "Create a named pipe.";
    mknod: "mknod($module, /, path, mode=384, device=0, *, dir_fd=None)", "Create a file, device or named pipe.";
    major: "major($module, device, /)", "Return the major part of a device number.";
    minor: "minor($module, device, /)", "Return the minor part of a device number.";
    makedev: "makedev($module, major, minor, /)", "Return the device number with these parts.";
    truncate: "truncate($module, /, path, length)", "Set a file's size.";
    umask: "umask($module, mask, /)", "Set the file creation mask and return the old one.";
    fspath: "fspath($module, /, path)", "Return the str or bytes that a path-like object stands for.";
    utime: "utime($module, /, path, times=None, *, ns=None, dir_fd=None,\n      follow_symlinks=True)",
        "Set a file's access and modification times.";
    getxattr: "getxattr($module, /, path, attribute, *, follow_symlinks=True)", "Return an extended attribute.";
    setxattr: "setxattr($module, /, path, attribute, value, flags=0, *,\n         follow_symlinks=True)",
        "Set an extended attribute.";
    removexattr: "removexattr($module, /, path, attribute, *, follow_symlinks=True)", "Remove an extended attribute.";
    listxattr: "listxattr($module, /, path=None, *, follow_symlinks=True)", "Return the extended attributes' names.";
];
