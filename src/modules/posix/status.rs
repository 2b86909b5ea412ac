//! `stat`, `statvfs` and their results (Modules/posixmodule.c).

use super::*;

static mut STAT_RESULT: PyTypeObject = PyTypeObject::ZEROED;
static mut STATVFS_RESULT: PyTypeObject = PyTypeObject::ZEROED;
static mut STRUCTSEQ_NEW: Option<newfunc> = None;

/// The three times are items of the tuple as whole seconds, with no names; the named floats come after them.
const INTEGER_TIMES: std::ops::Range<Py_ssize_t> = 7..10;

pub unsafe fn stat_result(status: &libc::stat) -> PyResult {
    let times = [
        (status.st_atime, status.st_atime_nsec),
        (status.st_mtime, status.st_mtime_nsec),
        (status.st_ctime, status.st_ctime_nsec),
    ];
    let first = [
        status.st_mode.into_py(),
        status.st_ino.into_py(),
        status.st_dev.into_py(),
        status.st_nlink.into_py(),
        Uid(status.st_uid).into_py(),
        Gid(status.st_gid).into_py(),
        status.st_size.into_py(),
    ];
    let whole = times.map(|(seconds, _)| seconds.into_py());
    let floats = times.map(|(seconds, nanos)| (seconds as f64 + 1e-9 * nanos as f64).into_py());
    let exact = times.map(|(seconds, nanos)| long_from_i128(i128::from(seconds) * 1_000_000_000 + i128::from(nanos)));
    let last = [status.st_blksize.into_py(), status.st_blocks.into_py(), status.st_rdev.into_py()];
    record_from(&raw mut STAT_RESULT, first.into_iter().chain([whole, floats, exact, last].into_iter().flatten()))
}

/// A result made from a plain tuple takes its float times from the integer ones.
unsafe extern "C" fn statresult_new(
    ty: *mut PyTypeObject,
    args: *mut PyObject,
    kwargs: *mut PyObject,
) -> *mut PyObject {
    let result = STRUCTSEQ_NEW.unwrap_unchecked()(ty, args, kwargs);
    for index in INTEGER_TIMES.filter(|_| !result.is_null()) {
        let float_time = _PyTuple_ITEMS(result).offset(index).add(INTEGER_TIMES.len());
        if *float_time == Py_None() {
            Py_SETREF(float_time, Py_NewRef(PyTuple_GET_ITEM(result, index)));
        }
    }
    result
}

unsafe fn stat(_: *mut PyObject, path: PathOrFd, directory: DirFd, follow: bool) -> PyResult {
    path.check_options("stat", directory, follow)?;
    stat_result(&filled_by(|status| match path.fd {
        Some(fd) => path.run(|| libc::fstat(fd, status)),
        None => path.run(|| libc::fstatat(directory.0, path.name, status, symlink_flag(follow))),
    })?)
}

unsafe fn lstat(_: *mut PyObject, path: Path, directory: DirFd) -> PyResult {
    stat_result(&filled_by(|status| path.run(|| libc::fstatat(directory.0, path.name, status, symlink_flag(false))))?)
}

unsafe fn fstat(_: *mut PyObject, fd: c_int) -> PyResult {
    stat_result(&filled_by(|status| blocking_syscall(|| libc::fstat(fd, status)))?)
}

unsafe fn access(_: *mut PyObject, path: Path, mode: c_int, directory: DirFd, effective: bool, follow: bool) -> bool {
    let flags = symlink_flag(follow) | if effective { libc::AT_EACCESS } else { 0 };
    allow_threads(|| match flags {
        0 if !directory.is_given() => libc::access(path.name, mode),
        _ => libc::faccessat(directory.0, path.name, mode, flags),
    }) == 0
}

unsafe fn statvfs_result(status: libc::statvfs) -> PyResult {
    let libc::statvfs { f_bsize, f_frsize, f_blocks, f_bfree, f_bavail, f_files, f_ffree, f_favail, .. } = status;
    let counts = [f_bsize, f_frsize, f_blocks, f_bfree, f_bavail, f_files, f_ffree, f_favail];
    let fields = counts.into_iter().chain([status.f_flag, status.f_namemax]).map(|field| (field as i64).into_py());
    record_from(&raw mut STATVFS_RESULT, fields.chain([status.f_fsid.into_py()]))
}

unsafe fn statvfs(_: *mut PyObject, path: PathOrFd) -> PyResult {
    statvfs_result(filled_by(|status| match path.fd {
        Some(fd) => path.run(|| libc::fstatvfs(fd, status)),
        None => path.run(|| libc::statvfs(path.name, status)),
    })?)
}

unsafe fn fstatvfs(_: *mut PyObject, fd: c_int) -> PyResult {
    statvfs_result(filled_by(|status| blocking_syscall(|| libc::fstatvfs(fd, status)))?)
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    stat: "stat($module, /, path, *, dir_fd=None, follow_symlinks=True)", "Return the status of a file.";
    lstat: "lstat($module, /, path, *, dir_fd=None)", "Return the status of a file, or of a symbolic link itself.";
    fstat: "fstat($module, /, fd)", "Return the status of an open file.";
    access: "access($module, /, path, mode, *, dir_fd=None, effective_ids=False,\n       follow_symlinks=True)",
        "Return whether the user may use a file in the given way.";
    statvfs: "statvfs($module, /, path)", "Return the status of the file system that holds a path.";
    fstatvfs: "fstatvfs($module, fd, /)", "Return the status of the file system that holds an open file.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    ready_record_type!(STAT_RESULT, "os.stat_result", "The status of a file.", INTEGER_TIMES.end;
        "st_mode" "file type and permissions",
        "st_ino" "inode number",
        "st_dev" "device that holds the file",
        "st_nlink" "count of hard links",
        "st_uid" "owning user",
        "st_gid" "owning group",
        "st_size" "size in bytes",
        "" "whole seconds of st_atime",
        "" "whole seconds of st_mtime",
        "" "whole seconds of st_ctime",
        "st_atime" "when it was last read",
        "st_mtime" "when its contents last changed",
        "st_ctime" "when its inode last changed",
        "st_atime_ns" "st_atime in nanoseconds",
        "st_mtime_ns" "st_mtime in nanoseconds",
        "st_ctime_ns" "st_ctime in nanoseconds",
        "st_blksize" "best size for transfers",
        "st_blocks" "count of 512-byte blocks in use",
        "st_rdev" "device that a special file stands for",
    )?;
    if STRUCTSEQ_NEW.is_none() {
        STRUCTSEQ_NEW = STAT_RESULT.tp_new.replace(statresult_new);
    }
    ready_record_type!(STATVFS_RESULT, "os.statvfs_result", "The status of a file system.", 10;
        "f_bsize" "block size",
        "f_frsize" "fragment size",
        "f_blocks" "size in fragments",
        "f_bfree" "free blocks",
        "f_bavail" "blocks that any user may take",
        "f_files" "inodes",
        "f_ffree" "free inodes",
        "f_favail" "inodes that any user may take",
        "f_flag" "mount flags",
        "f_namemax" "longest file name",
        "f_fsid" "file system id",
    )?;
    module_add_type(module, &raw mut STAT_RESULT)?;
    module_add_type(module, &raw mut STATVFS_RESULT)
}
