//! The `_stat` module: reading the `st_mode` of a file (Modules/_stat.c).

use libc::mode_t;

use crate::python::*;

const CONSTANTS: NamedConstants = libc_constants![
    S_IFDIR S_IFCHR S_IFBLK S_IFREG S_IFIFO S_IFLNK S_IFSOCK S_IFDOOR(0) S_IFPORT(0) S_IFWHT(0) S_ISUID S_ISGID S_ISVTX
    S_ENFMT(libc::S_ISGID) S_IREAD S_IWRITE S_IEXEC S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP
    S_IRWXO S_IROTH S_IWOTH S_IXOTH UF_NODUMP(1) UF_IMMUTABLE(2) UF_APPEND(4) UF_OPAQUE(8) UF_NOUNLINK(16)
    UF_COMPRESSED(32) UF_HIDDEN(0x8000) SF_ARCHIVED(0x10000) SF_IMMUTABLE(0x20000) SF_APPEND(0x40000)
    SF_NOUNLINK(0x100000) SF_SNAPSHOT(0x200000) ST_MODE(0) ST_INO(1) ST_DEV(2) ST_NLINK(3) ST_UID(4) ST_GID(5)
    ST_SIZE(6) ST_ATIME(7) ST_MTIME(8) ST_CTIME(9)
];

struct Mode(mode_t);

impl FromArg for Mode {
    unsafe fn from_arg(argument: *mut PyObject, _: ArgSite) -> PyResult<Self> {
        let mode = PyLong_AsUnsignedLong(argument).or_raised()?;
        mode.try_into().map(Mode).or_else(|_| raise!(PyExc_OverflowError, "mode out of range"))
    }
}

fn has_type<const TYPE: mode_t>(_: *mut PyObject, Mode(mode): Mode) -> bool {
    mode & libc::S_IFMT == TYPE
}

/// For the types that only other systems have.
fn never(_: *mut PyObject, _: Mode) -> bool {
    false
}

fn masked<const MASK: mode_t>(_: *mut PyObject, Mode(mode): Mode) -> mode_t {
    mode & MASK
}

fn filemode(_: *mut PyObject, Mode(mode): Mode) -> String {
    let mut text = String::with_capacity("drwxrwxrwx".len());
    text.push(match mode & libc::S_IFMT {
        libc::S_IFREG => '-',
        libc::S_IFDIR => 'd',
        libc::S_IFLNK => 'l',
        libc::S_IFBLK => 'b',
        libc::S_IFCHR => 'c',
        libc::S_IFIFO => 'p',
        libc::S_IFSOCK => 's',
        _ => '?',
    });
    for (shift, special, letters) in [(6, libc::S_ISUID, b"Ss"), (3, libc::S_ISGID, b"Ss"), (0, libc::S_ISVTX, b"Tt")] {
        let execute = if mode & special != 0 { letters } else { b"-x" };
        for (bit, letters) in [(2, b"-r"), (1, b"-w"), (0, execute)] {
            text.push(letters[(mode >> (shift + bit) & 1) as usize].into());
        }
    }
    text
}

static mut STAT_MODULE: PyModuleDef = PyModuleDef::new(
    c"_stat",
    c"Constants and functions for the results of os.stat.",
    methods![
        has_type::<{ libc::S_IFDIR }>: "S_ISDIR(mode, /)", "Return whether the mode is a directory's.";
        has_type::<{ libc::S_IFCHR }>: "S_ISCHR(mode, /)", "Return whether the mode is a character device's.";
        has_type::<{ libc::S_IFBLK }>: "S_ISBLK(mode, /)", "Return whether the mode is a block device's.";
        has_type::<{ libc::S_IFREG }>: "S_ISREG(mode, /)", "Return whether the mode is a plain file's.";
        has_type::<{ libc::S_IFIFO }>: "S_ISFIFO(mode, /)", "Return whether the mode is a named pipe's.";
        has_type::<{ libc::S_IFLNK }>: "S_ISLNK(mode, /)", "Return whether the mode is a symbolic link's.";
        has_type::<{ libc::S_IFSOCK }>: "S_ISSOCK(mode, /)", "Return whether the mode is a socket's.";
        never: "S_ISDOOR(mode, /)", "Return False: Linux has no doors.";
        never: "S_ISPORT(mode, /)", "Return False: Linux has no event ports.";
        never: "S_ISWHT(mode, /)", "Return False: Linux has no whiteouts.";
        masked::<0o7777>: "S_IMODE(mode, /)", "Return the part of the mode that chmod can set.";
        masked::<{ libc::S_IFMT }>: "S_IFMT(mode, /)", "Return the part of the mode that is the file's type.";
        filemode: "filemode(mode, /)", "Return the mode as ls shows it.";
    ],
);

pub unsafe extern "C" fn PyInit__stat() -> *mut PyObject {
    c_result(|| {
        let module = PyModule_Create(&raw mut STAT_MODULE).owned()?;
        module_add_constants(*module, CONSTANTS).map(|()| module)
    })
}
