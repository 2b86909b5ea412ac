"""The functions of posix that work on files, directories and descriptors."""
import posix
from posix import *


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


class Named:
    def __init__(self, path):
        self.path = path

    def __fspath__(self):
        return self.path


FOLDER = "/tmp/ferropy-test-%d" % posix.getpid()
posix.mkdir(FOLDER)
posix.chdir(FOLDER)
umask(0o022)

fd = open("file", O_RDWR | O_CREAT, 0o640)
run("write(fd, b'hello')", "pwrite(fd, b'J', 0)", "writev(fd, [b' ', b'world'])", "pwritev(fd, [b'W'], 6)", "lseek(fd, 1, 0)",
    "read(fd, 3)", "pread(fd, 20, 0)", "readv(fd, [bytearray(2)] * 2)", "preadv(fd, [bytearray(4)], 9)", "read(fd, -1)",
    "readv(fd, 1)", "fsync(fd), fdatasync(fd), lockf(fd, F_LOCK, 0), posix_fadvise(fd, 0, 0, POSIX_FADV_NORMAL)",
    "posix_fallocate(fd, 0, 20), fstat(fd).st_size", "posix_fallocate(-1, 0, 1)", "ftruncate(fd, 9), stat(fd).st_size",
    "truncate('file', 5), stat('file').st_size", "isatty(fd), device_encoding(fd)", "ttyname(fd)", "tcgetpgrp(fd)",
    "tcsetpgrp(fd, 1)", "get_terminal_size(fd)", "get_inheritable(fd), set_inheritable(fd, True), get_inheritable(fd)",
    "get_blocking(fd), set_blocking(fd, False), get_blocking(fd)", "dup2(fd, 50), get_inheritable(50)",
    "dup2(fd, 51, False), get_inheritable(51)", "closerange(50, 52)", "close(51)", "close(dup(fd))", "dup(-1)",
    "oct(stat('file').st_mode)", "chmod('file', 0o600), fchmod(fd, 0o604), oct(lstat(b'file')[0])",
    "chown('file', -1, -1), fchown(fd, -1, -1), lchown('file', -1, -1)", "chown('file', -2, 0)", "chown('file', 0, 2 ** 40)",
    "chown('file', 1.0, 0)", "access('file', R_OK), access('none', F_OK, effective_ids=True)",
    "utime('file', (1, 2.5)), stat('file')[7:9], stat('file').st_mtime", "utime(fd, ns=(1, 7)), stat(fd).st_mtime_ns",
    "utime('file'), stat('file').st_mtime > 7", "utime('file', (1, 1), ns=(1, 1))", "utime('file', 1)", "utime('file', ns=1)",
    "statvfs('.').f_bsize == fstatvfs(fd).f_bsize", "pathconf('.', 'PC_NAME_MAX') == fpathconf(fd, 'PC_NAME_MAX')",
    "pathconf('none', 'PC_NAME_MAX')", "stat_result(range(10)), stat_result(range(10)).st_ctime", "terminal_size((1, 2))",
    "getxattr('none', 'user.a')", "setxattr('none', 'user.a', b'')", "removexattr('none', 'user.a')", "listxattr('none')",
    "listxattr(fd, follow_symlinks=False)", "chroot('none')", "major(makedev(8, 3)), minor(makedev(8, 3))")

reading, writing = pipe()
master, slave = openpty()
run("sendfile(writing, fd, 1, 3), read(reading, 9)", "isatty(slave), ttyname(slave)[:9], ctermid()", "get_terminal_size(slave)")

run("stat('none')", "stat(Named(b'none'))", "stat(Named(1))", "stat(None)", "stat('a\\0')", "stat(2 ** 40)", "lstat(0)",
    "stat(0, dir_fd=0)", "stat(fd, follow_symlinks=False)", "stat(b'a\\0')", "stat('.', dir_fd='x')", "listdir(1.5)", "rename('none', 'other')",
    "rename(1, 2)", "fspath(Named('x')), fspath(b'y')", "fspath(1)")

mkdir("folder")
folder = open("folder", O_RDONLY)
run("link('file', 'hard'), stat('file').st_nlink", "symlink('file', 'soft'), readlink('soft'), readlink(b'soft')",
    "symlink('none', 'broken'), mkfifo('fifo'), mknod('node')", "rename('hard', 'moved', dst_dir_fd=folder), listdir(folder)",
    "replace('node', 'fifo'), sorted(listdir()), listdir(b'folder')", "rmdir('folder')", "mkdir('folder')",
    "fchdir(folder), getcwd() == FOLDER + '/folder', chdir('..'), getcwdb() == FOLDER.encode()",
    "[(entry.path, entry.stat().st_size) for entry in scandir(folder)]", "[entry.path for entry in scandir(b'folder/')]")
with scandir() as entries:
    for entry in sorted(entries, key=fspath):
        print(entry, entry.path, entry.is_dir(), entry.is_file(), entry.is_file(follow_symlinks=False), entry.is_symlink(),
              entry.stat(follow_symlinks=False).st_size > 0, entry.inode() > 0)
run("entries.close(), list(entries)", "DirEntry()", "remove('moved', dir_fd=folder), rmdir('folder')")

for name in posix.listdir():
    posix.unlink(name)
posix.rmdir(FOLDER)
