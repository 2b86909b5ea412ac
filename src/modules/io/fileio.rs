//! `FileIO`: an unbuffered stream on a file descriptor (Modules/_io/fileio.c).

use super::common::*;
use super::iobase::{PyRawIOBase_Type, iobase_close};
use crate::python::*;

#[repr(C)]
pub struct FileIO {
    ob_base: PyObject,
    /// Negative once closed.
    pub fd: c_int,
    pub blksize: c_uint,
    created: bool,
    pub readable: bool,
    pub writable: bool,
    appending: bool,
    /// Unknown until the first seek.
    seekable: Option<bool>,
    closefd: bool,
    finalizing: bool,
    /// Saves asking a plain file whether it is a terminal.
    is_regular: bool,
    weakreflist: *mut PyObject,
    dict: *mut PyObject,
}

pub unsafe extern "C" fn fileio_new(ty: *mut PyTypeObject, _: *mut PyObject, _: *mut PyObject) -> *mut PyObject {
    c_result(|| {
        let instance = new_instance(ty)?;
        let file = instance.cast::<FileIO>();
        ((*file).fd, (*file).seekable, (*file).closefd) = (-1, None, true);
        Ok(instance)
    })
}

unsafe fn fileio_init(
    file: *mut FileIO,
    name: *mut PyObject,
    mode: Option<&CStr>,
    closefd: IntFlag,
    opener: *mut PyObject,
) -> PyResult<()> {
    open_file(file, name, &mode.unwrap_or(c"r").to_string_lossy(), closefd.0, opener)
}

/// Records what the mode allows, and gives the flags for `open`.
unsafe fn apply_mode(file: *mut FileIO, mode: &str) -> PyResult<c_int> {
    let bad_mode =
        || raise!(PyExc_ValueError, "Must have exactly one of create/read/write/append mode and at most one plus");
    let (mut purpose, mut updating) = (None, false);
    for letter in mode.chars() {
        match letter {
            'x' | 'r' | 'w' | 'a' if purpose.is_none() => purpose = Some(letter),
            '+' if !updating => updating = true,
            'x' | 'r' | 'w' | 'a' | '+' => return bad_mode(),
            'b' => {}
            _ => return raise!(PyExc_ValueError, "invalid mode: {mode:.200}"),
        }
    }
    let Some(purpose) = purpose else { return bad_mode() };
    ((*file).readable, (*file).writable) = (updating || purpose == 'r', updating || purpose != 'r');
    ((*file).created, (*file).appending) = (purpose == 'x', purpose == 'a');
    let creation = match purpose {
        'x' => libc::O_CREAT | libc::O_EXCL,
        'w' => libc::O_CREAT | libc::O_TRUNC,
        'a' => libc::O_CREAT | libc::O_APPEND,
        _ => 0,
    };
    let access = match ((*file).readable, (*file).writable) {
        (true, true) => libc::O_RDWR,
        (true, false) => libc::O_RDONLY,
        (false, _) => libc::O_WRONLY,
    };
    Ok(creation | access | libc::O_CLOEXEC)
}

/// `None` if `name` is a path.
unsafe fn descriptor_named(name: *mut PyObject) -> PyResult<Option<c_int>> {
    if PyUnicode_CheckExact(name) {
        return Ok(None);
    }
    if PyFloat_Check(name) {
        return raise!(PyExc_TypeError, "integer argument expected, got float");
    }
    match _PyLong_AsInt(name).or_raised() {
        Ok(..0) => raise!(PyExc_ValueError, "negative file descriptor"),
        Ok(fd) => Ok(Some(fd)),
        Err(Raised) => {
            PyErr_Clear();
            Ok(None)
        }
    }
}

unsafe fn call_opener(opener: *mut PyObject, name: *mut PyObject, flags: c_int) -> PyResult<c_int> {
    let fd = call(opener, &[name, *flags.into_py()?])?;
    if !PyLong_Check(*fd) {
        return raise!(PyExc_TypeError, "expected integer from opener");
    }
    match _PyLong_AsInt(*fd).or_raised()? {
        fd @ ..0 => raise!(PyExc_ValueError, "opener returned {fd}"),
        fd => _Py_set_inheritable(fd, 0, null_mut()).check().map(|_| fd),
    }
}

pub unsafe fn open_file(
    file: *mut FileIO,
    name: *mut PyObject,
    mode: &str,
    closefd: bool,
    opener: *mut PyObject,
) -> PyResult<()> {
    internal_close(file)?;
    let given_fd = descriptor_named(name)?;
    let path = given_fd.is_none().then(|| FsBytes::new(name)).transpose()?;
    let flags = apply_mode(file, mode)?;
    (*file).fd = match &path {
        None => given_fd.unwrap_or(-1),
        Some(_) if !closefd => return raise!(PyExc_ValueError, "Cannot use closefd=False with file name"),
        Some(_) if opener != Py_None() => call_opener(opener, name, flags)?,
        Some(path) => retry_interrupted(|| libc::open(path.as_ptr(), flags, 0o666))?.or_errno_for(name)?,
    };
    ((*file).closefd, (*file).seekable) = (closefd, None);
    inspect_opened(file, name).inspect_err(|_| {
        // A descriptor that the caller gave stays open.
        let fd = (&raw mut (*file).fd).replace(-1);
        if path.is_some() {
            libc::close(fd);
        }
    })
}

unsafe fn inspect_opened(file: *mut FileIO, name: *mut PyObject) -> PyResult<()> {
    let (fd, mut status) = ((*file).fd, std::mem::zeroed());
    if allow_threads(|| libc::fstat(fd, &mut status)) < 0 && last_errno() == libc::EBADF {
        return raise_errno(libc::EBADF);
    }
    if status.st_mode & libc::S_IFMT == libc::S_IFDIR {
        set_last_errno(libc::EISDIR);
        (-1).or_errno_for(name)?;
    }
    (*file).is_regular = status.st_mode & libc::S_IFMT == libc::S_IFREG;
    (*file).blksize = if status.st_blksize > 1 { status.st_blksize as c_uint } else { DEFAULT_BUFFER_SIZE as c_uint };
    PyObject_SetAttr(file.cast(), id!("name"), name).check()?;
    if (*file).appending && try_seek(file, 0, libc::SEEK_END) < 0 && last_errno() != libc::ESPIPE {
        return raise_errno(last_errno());
    }
    Ok(())
}

unsafe fn internal_close(file: *mut FileIO) -> PyResult<()> {
    let fd = (&raw mut (*file).fd).replace(-1);
    if fd >= 0 && (*file).closefd {
        allow_threads(|| libc::close(fd)).or_errno()?;
    }
    Ok(())
}

unsafe fn fileio_dealloc_warn(file: *mut FileIO, source: *mut PyObject) {
    if (*file).fd >= 0 && (*file).closefd {
        warn_never_closed(source, "file", file.cast());
    }
}

unsafe fn fileio_close(file: *mut FileIO) -> PyResult<()> {
    finally(iobase_close(file.cast()), || {
        if (*file).finalizing {
            fileio_dealloc_warn(file, file.cast());
        }
        internal_close(file)
    })
}

unsafe fn fileio_dealloc(file: *mut FileIO) {
    (*file).finalizing = true;
    close_and_free(file, || Py_CLEAR(&raw mut (*file).dict));
}

#[inline]
unsafe fn fileio_fileno(file: *mut FileIO) -> PyResult<c_int> {
    if (*file).fd < 0 { raise!(PyExc_ValueError, "I/O operation on closed file") } else { Ok((*file).fd) }
}

unsafe fn reading_fd(file: *mut FileIO) -> PyResult<c_int> {
    let fd = fileio_fileno(file)?;
    if (*file).readable { Ok(fd) } else { unsupported("File not open for reading") }
}

unsafe fn writing_fd(file: *mut FileIO) -> PyResult<c_int> {
    let fd = fileio_fileno(file)?;
    if (*file).writable { Ok(fd) } else { unsupported("File not open for writing") }
}

unsafe fn fileio_readable(file: *mut FileIO) -> PyResult<bool> {
    fileio_fileno(file).map(|_| (*file).readable)
}

unsafe fn fileio_writable(file: *mut FileIO) -> PyResult<bool> {
    fileio_fileno(file).map(|_| (*file).writable)
}

unsafe fn fileio_seekable(file: *mut FileIO) -> PyResult<bool> {
    fileio_fileno(file)?;
    Ok((*file).seekable.unwrap_or_else(|| try_seek(file, 0, libc::SEEK_CUR) >= 0))
}

/// How many bytes a read or write moved, or `None` if it would have blocked.
unsafe fn transfer(call: impl FnMut() -> Py_ssize_t) -> PyResult<Option<Py_ssize_t>> {
    match retry_interrupted(call)? {
        -1 if last_errno() == libc::EAGAIN => Ok(None),
        count => count.or_errno().map(Some),
    }
}

pub unsafe fn read_into(file: *mut FileIO, start: *mut u8, size: Py_ssize_t) -> PyResult<Option<Py_ssize_t>> {
    let fd = reading_fd(file)?;
    transfer(|| libc::read(fd, start.cast(), size as usize))
}

pub unsafe fn write_from(file: *mut FileIO, start: *mut u8, size: Py_ssize_t) -> PyResult<Option<Py_ssize_t>> {
    let fd = writing_fd(file)?;
    transfer(|| libc::write(fd, start.cast(), size as usize))
}

unsafe fn fileio_readinto(file: *mut FileIO, buffer: WritableBuffer) -> PyResult<Option<Py_ssize_t>> {
    read_into(file, buffer.0.start(), buffer.0.len() as Py_ssize_t)
}

unsafe fn fileio_write(file: *mut FileIO, data: Buffer) -> PyResult<Option<Py_ssize_t>> {
    write_from(file, data.start(), data.len() as Py_ssize_t)
}

/// One more than what is left of the file, so that its end is seen without growing the result.
unsafe fn expected_size(fd: c_int) -> Py_ssize_t {
    let mut status = std::mem::zeroed::<libc::stat>();
    let position = allow_threads(|| {
        libc::fstat(fd, &mut status);
        libc::lseek(fd, 0, libc::SEEK_CUR)
    });
    if status.st_size > 0 && (0..=status.st_size).contains(&position) {
        (status.st_size - position).saturating_add(1) as Py_ssize_t
    } else {
        DEFAULT_BUFFER_SIZE
    }
}

unsafe fn fileio_readall(file: *mut FileIO) -> PyResult<Option<Owned>> {
    let fd = fileio_fileno(file)?;
    let (mut all, mut length) = (PyBytes_FromStringAndSize(null(), expected_size(fd)).owned()?, 0);
    loop {
        if length == Py_SIZE(*all) {
            all = resized_bytes(all, length.saturating_add((length / 4).max(DEFAULT_BUFFER_SIZE)))?;
        }
        let (end, room) = (PyBytes_AS_STRING(*all).offset(length), Py_SIZE(*all) - length);
        match transfer(|| libc::read(fd, end.cast(), room as usize))? {
            None if length == 0 => return Ok(None),
            None | Some(0) => return resized_bytes(all, length).map(Some),
            Some(count) => length += count,
        }
    }
}

unsafe fn fileio_read(file: *mut FileIO, Limit(size): Limit) -> PyResult<Option<Owned>> {
    reading_fd(file)?;
    if size < 0 {
        return fileio_readall(file);
    }
    let bytes = PyBytes_FromStringAndSize(null(), size).owned()?;
    read_into(file, PyBytes_AS_STRING(*bytes).cast(), size)?.map(|count| resized_bytes(bytes, count)).transpose()
}

/// Leaves a failure in `errno`.
unsafe fn try_seek(file: *mut FileIO, offset: i64, whence: c_int) -> i64 {
    let fd = (*file).fd;
    let position = allow_threads(|| libc::lseek(fd, offset, whence));
    (*file).seekable = (*file).seekable.or(Some(position >= 0));
    position
}

pub unsafe fn seek_to(file: *mut FileIO, offset: i64, whence: c_int) -> PyResult<i64> {
    fileio_fileno(file)?;
    try_seek(file, offset, whence).or_errno()
}

unsafe fn fileio_seek(file: *mut FileIO, offset: *mut PyObject, whence: c_int) -> PyResult<i64> {
    fileio_fileno(file)?;
    if PyFloat_Check(offset) {
        return raise!(PyExc_TypeError, "an integer is required");
    }
    seek_to(file, PyLong_AsLong(offset).or_raised()?, whence)
}

unsafe fn fileio_tell(file: *mut FileIO) -> PyResult<i64> {
    seek_to(file, 0, libc::SEEK_CUR)
}

unsafe fn fileio_truncate(file: *mut FileIO, size: Option<*mut PyObject>) -> PyResult {
    let fd = writing_fd(file)?;
    let size = size.map_or_else(|| fileio_tell(file).into_py(), |size| size.into_py())?;
    let length = PyLong_AsLong(*size).or_raised()?;
    allow_threads(|| libc::ftruncate(fd, length)).or_errno()?;
    Ok(size)
}

pub unsafe fn is_terminal(file: *mut FileIO) -> bool {
    let fd = (*file).fd;
    !(*file).is_regular && allow_threads(|| libc::isatty(fd)) != 0
}

unsafe fn fileio_isatty(file: *mut FileIO) -> PyResult<bool> {
    let fd = fileio_fileno(file)?;
    Ok(allow_threads(|| libc::isatty(fd)) != 0)
}

unsafe fn mode_string(file: *mut FileIO) -> &'static str {
    let [plain, updating] = match () {
        () if (*file).created => ["xb", "xb+"],
        () if (*file).appending => ["ab", "ab+"],
        () if (*file).readable => ["rb", "rb+"],
        () => return "wb",
    };
    if (*file).readable && (*file).writable { updating } else { plain }
}

unsafe fn fileio_repr(file: *mut FileIO) -> PyResult {
    if (*file).fd < 0 {
        return new_str("<_io.FileIO [closed]>");
    }
    let (mode, closefd) = (mode_string(file), if (*file).closefd { "True" } else { "False" });
    let Some(name) = lookup_attr(file.cast(), id!("name"))? else {
        return text!("<_io.FileIO fd={} mode='{mode}' closefd={closefd}>", (*file).fd);
    };
    let _scope = enter_repr(file)?;
    text!("<_io.FileIO name={} mode='{mode}' closefd={closefd}>", Repr(*name))
}

unsafe fn get_closed(file: *mut FileIO) -> bool {
    (*file).fd < 0
}

unsafe fn get_closefd(file: *mut FileIO) -> bool {
    (*file).closefd
}

pub static mut PyFileIO_Type: PyTypeObject = PyTypeObject {
    tp_dealloc: destructor!(fileio_dealloc),
    tp_repr: reprfunc!(fileio_repr),
    tp_getattro: Some(PyObject_GenericGetAttr),
    tp_doc: c"FileIO(file, mode='r', closefd=True, opener=None)\n--\n\nAn unbuffered binary file.".as_ptr(),
    tp_traverse: traverse_fields!(FileIO: dict),
    tp_clear: clear_fields!(FileIO: dict),
    tp_methods: methods![
        fileio_read: "read($self, size=-1, /)", "Read at most size bytes with one system call.";
        fileio_readall: "readall($self, /)", "Read to the end of the file.";
        fileio_readinto: "readinto($self, buffer, /)", "Read into a buffer and return the count.";
        fileio_write: "write($self, b, /)", "Write with one system call and return the count.";
        fileio_seek: "seek($self, pos, whence=0, /)", "Move to a position and return it.";
        fileio_tell: "tell($self, /)", "Return the current position.";
        fileio_truncate: "truncate($self, size=None, /)", "Cut the file to size, or at the current position.";
        fileio_close: "close($self, /)", "Close the file, unless it is closed already.";
        fileio_seekable: "seekable($self, /)", "Return whether the file supports random access.";
        fileio_readable: "readable($self, /)", "Return whether the file was opened for reading.";
        fileio_writable: "writable($self, /)", "Return whether the file was opened for writing.";
        fileio_fileno: "fileno($self, /)", "Return the file descriptor.";
        fileio_isatty: "isatty($self, /)", "Return whether the file is a terminal.";
        fileio_dealloc_warn: "_dealloc_warn(source, /)", "Warn that source was never closed.";
        cannot_serialize: "__getstate__()", "Refuse to be pickled.";
    ],
    tp_members: members![FileIO:
        "_blksize" => blksize: T_UINT | READONLY;
        "_finalizing" => finalizing: T_BOOL;
    ],
    tp_getset: getsets![
        "closed" => get_closed, "Whether the file is closed.";
        "closefd" => get_closefd, "Whether close() closes the descriptor.";
        "mode" => mode_string, "The mode that the file was opened in.";
    ],
    tp_init: initproc!(fileio_init: "FileIO(file, mode='r', closefd=True, opener=None)"),
    tp_new: Some(fileio_new),
    ..stream_type!(FileIO, c"_io.FileIO", &raw mut PyRawIOBase_Type, HAVE_FINALIZE)
};
