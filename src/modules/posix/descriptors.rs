//! Operations on file descriptors and terminals (Modules/posixmodule.c).

use super::*;

static mut TERMINAL_SIZE: PyTypeObject = PyTypeObject::ZEROED;

system_calls! { blocking:
    fsync(fd: FileLike);
    fdatasync(fd: FileLike);
    ftruncate(fd: c_int, length: Offset);
    lseek(fd: c_int, position: Offset, whence: c_int) -> i64;
}

system_calls! { immediate:
    tcgetpgrp(fd: c_int) -> c_int;
    tcsetpgrp(fd: c_int, group: c_int);
}

unsafe fn open(_: *mut PyObject, path: Path, flags: c_int, mode: c_int, directory: DirFd) -> PyResult<c_int> {
    retry_interrupted(|| libc::openat(directory.0, path.name, flags | libc::O_CLOEXEC, mode))?
        .or_errno_for(path.object())
}

/// Never retried: after `EINTR` the descriptor is closed all the same, and may already be someone else's.
unsafe fn close(_: *mut PyObject, fd: c_int) -> PyResult<()> {
    allow_threads(|| libc::close(fd)).or_errno().map(drop)
}

unsafe fn closerange(_: *mut PyObject, low: c_int, high: c_int) {
    let range = low.max(0)..high;
    allow_threads(|| {
        if !range.is_empty() && libc::syscall(libc::SYS_close_range, range.start, range.end - 1, 0) < 0 {
            range.for_each(|fd| _ = libc::close(fd));
        }
    });
}

unsafe fn dup(_: *mut PyObject, fd: c_int) -> PyResult<c_int> {
    _Py_dup(fd).check()
}

unsafe fn dup2(_: *mut PyObject, fd: c_int, target: c_int, inheritable: bool) -> PyResult<c_int> {
    allow_threads(|| if inheritable { libc::dup2(fd, target) } else { libc::dup3(fd, target, libc::O_CLOEXEC) })
        .or_errno()
}

unsafe fn lockf(_: *mut PyObject, fd: c_int, command: c_int, length: Offset) -> PyResult<()> {
    allow_threads(|| libc::lockf(fd, command, length.0)).or_errno().map(drop)
}

/// The `bytes` that `call` reads into a buffer of `size`.
unsafe fn read_with(size: Py_ssize_t, call: impl Fn(*mut c_void, usize) -> Py_ssize_t) -> PyResult {
    if size < 0 {
        return raise_errno(libc::EINVAL);
    }
    filled_bytes(size, |start| blocking_syscall(|| call(start, size as usize)))
}

unsafe fn read(_: *mut PyObject, fd: c_int, size: Py_ssize_t) -> PyResult {
    read_with(size, |start, size| libc::read(fd, start, size))
}

unsafe fn pread(_: *mut PyObject, fd: c_int, size: c_int, offset: Offset) -> PyResult {
    read_with(size as Py_ssize_t, |start, size| libc::pread(fd, start, size, offset.0))
}

unsafe fn getrandom(_: *mut PyObject, size: Py_ssize_t, flags: c_int) -> PyResult {
    read_with(size, |start, size| libc::getrandom(start, size, flags as c_uint))
}

unsafe fn write(_: *mut PyObject, fd: c_int, data: Buffer) -> PyResult<Py_ssize_t> {
    blocking_syscall(|| libc::write(fd, data.start().cast(), data.len()))
}

unsafe fn pwrite(_: *mut PyObject, fd: c_int, data: Buffer, offset: Offset) -> PyResult<Py_ssize_t> {
    blocking_syscall(|| libc::pwrite(fd, data.start().cast(), data.len(), offset.0))
}

/// Makes a call on a sequence of buffers, each exported with `access`.
unsafe fn vectored(
    function: &str,
    (buffers, access): (*mut PyObject, c_int),
    call: impl Fn(*const libc::iovec, c_int) -> Py_ssize_t,
) -> PyResult<Py_ssize_t> {
    if PySequence_Check(buffers) == 0 {
        return raise!(PyExc_TypeError, "{function}() arg 2 must be a sequence");
    }
    let buffers = convert_items(buffers, |buffer| Buffer::with_flags(buffer, access))?;
    let mut vectors = vec_with_capacity(buffers.len())?;
    vectors.extend(buffers.iter().map(|buffer| libc::iovec { iov_base: buffer.start().cast(), iov_len: buffer.len() }));
    blocking_syscall(|| call(vectors.as_ptr(), vectors.len().try_into().unwrap_or(c_int::MAX)))
}

unsafe fn readv(_: *mut PyObject, fd: c_int, buffers: *mut PyObject) -> PyResult<Py_ssize_t> {
    vectored("readv", (buffers, PyBUF_WRITABLE), |vectors, count| libc::readv(fd, vectors, count))
}

unsafe fn writev(_: *mut PyObject, fd: c_int, buffers: *mut PyObject) -> PyResult<Py_ssize_t> {
    vectored("writev", (buffers, PyBUF_SIMPLE), |vectors, count| libc::writev(fd, vectors, count))
}

unsafe fn preadv(_: *mut PyObject, fd: c_int, buffers: *mut PyObject, at: Offset, flags: c_int) -> PyResult<isize> {
    vectored("preadv2", (buffers, PyBUF_WRITABLE), |vectors, count| libc::preadv2(fd, vectors, count, at.0, flags))
}

unsafe fn pwritev(_: *mut PyObject, fd: c_int, buffers: *mut PyObject, at: Offset, flags: c_int) -> PyResult<isize> {
    vectored("pwritev", (buffers, PyBUF_SIMPLE), |vectors, count| libc::pwritev2(fd, vectors, count, at.0, flags))
}

unsafe fn sendfile(_: *mut PyObject, to: c_int, from: c_int, offset: *mut PyObject, count: isize) -> PyResult<isize> {
    let mut offset = (offset != Py_None()).then(|| Offset::new(offset)).transpose()?;
    let offset = offset.as_mut().map_or(null_mut(), |offset| &raw mut offset.0);
    blocking_syscall(|| libc::sendfile(to, from, offset, count as usize))
}

/// Makes a call that returns its error number.
unsafe fn advise(call: impl Fn() -> c_int) -> PyResult<()> {
    let in_usual_form = || {
        let code = call();
        set_last_errno(code);
        if code == 0 { 0 } else { -1 }
    };
    blocking_syscall(in_usual_form).map(drop)
}

unsafe fn posix_fallocate(_: *mut PyObject, fd: c_int, offset: Offset, length: Offset) -> PyResult<()> {
    advise(|| libc::posix_fallocate(fd, offset.0, length.0))
}

unsafe fn posix_fadvise(_: *mut PyObject, fd: c_int, offset: Offset, length: Offset, advice: c_int) -> PyResult<()> {
    advise(|| libc::posix_fadvise(fd, offset.0, length.0, advice))
}

unsafe fn sync(_: *mut PyObject) {
    allow_threads(|| libc::sync());
}

unsafe fn pipe2(_: *mut PyObject, flags: c_int) -> PyResult<(c_int, c_int)> {
    filled_by(|ends: *mut [c_int; 2]| libc::pipe2(ends.cast(), flags).or_errno()).map(Into::into)
}

unsafe fn pipe(module: *mut PyObject) -> PyResult<(c_int, c_int)> {
    pipe2(module, libc::O_CLOEXEC)
}

unsafe fn get_inheritable(_: *mut PyObject, fd: c_int) -> PyResult<bool> {
    _Py_get_inheritable(fd).truth()
}

unsafe fn set_inheritable(_: *mut PyObject, fd: c_int, inheritable: c_int) -> PyResult<()> {
    _Py_set_inheritable(fd, inheritable, null_mut()).status()
}

unsafe fn get_blocking(_: *mut PyObject, fd: c_int) -> PyResult<bool> {
    _Py_get_blocking(fd).truth()
}

unsafe fn set_blocking(_: *mut PyObject, fd: c_int, blocking: c_int) -> PyResult<()> {
    _Py_set_blocking(fd, blocking).status()
}

unsafe fn isatty(_: *mut PyObject, fd: c_int) -> bool {
    libc::isatty(fd) != 0
}

unsafe fn ttyname(_: *mut PyObject, fd: c_int) -> PyResult {
    decoded_name(libc::ttyname(fd).or_errno()?)
}

unsafe fn ctermid(_: *mut PyObject) -> PyResult {
    decoded_name(libc::ctermid(null_mut()))
}

unsafe fn device_encoding(_: *mut PyObject, fd: c_int) -> *mut PyObject {
    _Py_device_encoding(fd)
}

unsafe fn openpty(_: *mut PyObject) -> PyResult<(c_int, c_int)> {
    let (mut master, mut slave) = (0, 0);
    libc::openpty(&mut master, &mut slave, null_mut(), null(), null()).or_errno()?;
    for fd in [master, slave] {
        _Py_set_inheritable_async_safe(fd, 0, null_mut());
    }
    Ok((master, slave))
}

unsafe fn get_terminal_size(_: *mut PyObject, fd: c_int) -> PyResult {
    let size: libc::winsize = filled_by(|size| libc::ioctl(fd, libc::TIOCGWINSZ, size).or_errno())?;
    record_from(&raw mut TERMINAL_SIZE, [size.ws_col.into_py(), size.ws_row.into_py()])
}

pub const FUNCTIONS: *mut PyMethodDef = methods![
    open: "open($module, /, path, flags, mode=511, *, dir_fd=None)", "Open a file and return its descriptor.";
    close: "close($module, /, fd)", "Close a descriptor.";
    closerange: "closerange($module, fd_low, fd_high, /)", "Close every descriptor in a range, ignoring errors.";
    dup: "dup($module, fd, /)", "Return a copy of a descriptor.";
    dup2: "dup2($module, /, fd, fd2, inheritable=True)", "Make fd2 a copy of fd.";
    lockf: "lockf($module, fd, command, length, /)", "Apply, test or remove a lock on part of a file.";
    lseek: "lseek($module, fd, position, how, /)", "Move to a position and return it.";
    read: "read($module, fd, length, /)", "Read at most length bytes.";
    readv: "readv($module, fd, buffers, /)", "Read into a sequence of buffers.";
    pread: "pread($module, fd, length, offset, /)", "Read at an offset, without moving.";
    preadv: "preadv($module, fd, buffers, offset, flags=0, /)", "Read into a sequence of buffers at an offset.";
    write: "write($module, fd, data, /)", "Write bytes and return how many were taken.";
    writev: "writev($module, fd, buffers, /)", "Write a sequence of buffers.";
    pwrite: "pwrite($module, fd, buffer, offset, /)", "Write at an offset, without moving.";
    pwritev: "pwritev($module, fd, buffers, offset, flags=0, /)", "Write a sequence of buffers at an offset.";
    sendfile: "sendfile(out, in, offset, count)", "Copy bytes from one descriptor to another.";
    getrandom: "getrandom($module, /, size, flags=0)", "Return at most size random bytes from the kernel.";
    ftruncate: "ftruncate($module, fd, length, /)", "Set an open file's size.";
    posix_fallocate: "posix_fallocate($module, fd, offset, length, /)", "Reserve disk space for part of a file.";
    posix_fadvise: "posix_fadvise($module, fd, offset, length, advice, /)", "Say how part of a file will be used.";
    fsync: "fsync($module, /, fd)", "Write a file out to its disk.";
    fdatasync: "fdatasync($module, /, fd)", "Write a file's contents out to its disk.";
    sync: "sync($module, /)", "Write every file out to its disk.";
    pipe: "pipe($module, /)", "Return the reading and writing ends of a new pipe.";
    pipe2: "pipe2($module, flags, /)", "Return the ends of a new pipe that has these flags.";
    get_inheritable: "get_inheritable($module, fd, /)", "Return whether a descriptor stays open across exec.";
    set_inheritable: "set_inheritable($module, fd, inheritable, /)", "Set whether a descriptor stays open across exec.";
    get_blocking [PARSE]: "get_blocking(fd, /)", "Return whether a descriptor blocks.";
    set_blocking: "set_blocking(fd, blocking, /)", "Set whether a descriptor blocks.";
    isatty: "isatty($module, fd, /)", "Return whether a descriptor is a terminal.";
    ttyname: "ttyname($module, fd, /)", "Return the name of a descriptor's terminal.";
    ctermid: "ctermid($module, /)", "Return the name of the controlling terminal.";
    device_encoding: "device_encoding($module, /, fd)", "Return a terminal's encoding, or None for anything else.";
    openpty: "openpty($module, /)", "Return the master and slave of a new pseudo-terminal.";
    tcgetpgrp: "tcgetpgrp($module, fd, /)", "Return a terminal's foreground process group.";
    tcsetpgrp: "tcsetpgrp($module, fd, pgid, /)", "Set a terminal's foreground process group.";
    get_terminal_size [ANONYMOUS]: "get_terminal_size(fd=1, /)", "Return the columns and lines of a terminal.";
];

pub unsafe fn add_to(module: *mut PyObject) -> PyResult<()> {
    ready_record_type!(TERMINAL_SIZE, "os.terminal_size", "The size of a terminal's window.", 2;
        "columns" "characters across",
        "lines" "characters down",
    )?;
    module_add_type(module, &raw mut TERMINAL_SIZE)
}
