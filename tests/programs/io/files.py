"""open, FileIO and the buffered classes on real files."""
import posix
import sys
from _io import BufferedRandom, BufferedReader, BufferedRWPair, BufferedWriter, BytesIO, FileIO


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


FOLDER = "/tmp/ferropy-test-%d" % posix.getpid()
posix.mkdir(FOLDER)
posix.chdir(FOLDER)

for mode in "w", "rb", "ab", "r+b", "w+", "at", "x", "rw", "", "rbt", "z", "rr", "U+":
    run("open('file', %r).__class__.__name__, open('file', %r).mode" % (mode, mode))
run("open('missing')", "open('.')", "open('a\\0')", "open(1.5)", "open(-1)", "open(999)", "open([])", "open('file', 'r', 0)",
    "open('file', 'rb', 0)", "open('file', 'rb', encoding='ascii')", "open('file', 'rb', errors='x')",
    "open('file', 'rb', newline='')", "open('file', newline='x')", "open('file', closefd=False)",
    "open('file', encoding='ascii')", "open('file', 'w', 1).line_buffering", "open(b'file', 'rb')",
    "open('any', opener=lambda name, flags: posix.open('file', flags)).name", "open('any', opener=lambda *a: -2)",
    "open('any', opener=lambda *a: None)", "FileIO('file', 'rt')", "FileIO('file', 'r++')")

f = FileIO("file", "w+")
run("f", "f.write(b'0123456789')", "f.seek(2)", "f.read(3)", "f.tell()", "f.readinto(bytearray(2))", "f.readall()",
    "f.truncate(4)", "f.seek(-1, 2)", "f.truncate()", "f.read()", "f.seek(1.0)", "f.seek(-5)", "f.isatty(), f.fileno() > 2",
    "f.readable(), f.writable(), f.seekable(), f.closefd, f._blksize > 1", "f.__getstate__()", "f.close()", "f, f.closed",
    "f.read()", "FileIO('file').write(b'')", "FileIO('file', 'a').read()", "FileIO('file', 'a').tell()")

f = open("file", "w+b", 8)
run("f", "f.write(b'first\\nsecond line\\nthird')", "f.seek(0)", "f.peek()", "f.read(2)", "f.read1(99)", "f.readline(3)",
    "next(f)", "f.tell()", "f.seek(1)", "f.readinto(bytearray(12))", "f.readinto1(bytearray(2))", "f.seek(-2, 1)",
    "f.write(b'!')", "f.flush()", "f.truncate()", "f.seek(0)", "f.read()", "f.read(-2)", "f.seek(0, 9)", "f.seek('')",
    "f.write('')", "f.name, f.mode, f.closed, f.raw, f.isatty(), f.fileno() > 2", "f.readable(), f.writable(), f.seekable()",
    "sys.getsizeof(f)", "f.__getstate__()", "f.close()", "f.read()", "f.write(b'')", "f.seek(0)", "f.flush()", "f.peek()",
    "f.readline()", "f.readinto(bytearray(1))")
f = BufferedReader(BytesIO(b"abc"))
run("f", "f.flush()", "f.detach().read()", "f.read()", "f", "BufferedReader.__new__(BufferedReader).read()",
    "BufferedReader(BytesIO(), 0)", "BufferedWriter(FileIO('file'))", "BufferedRandom(FileIO('file', 'a'))")

sink = BytesIO()
p = BufferedRWPair(BytesIO(b"abcdefgh"), sink, 4)
run("p.peek()", "p.read(1)", "p.read1(1)", "p.readinto(bytearray(1))", "p.readinto1(bytearray(1))", "p.write(b'xy')",
    "sink.getvalue()", "p.flush()", "sink.getvalue()", "p.readable(), p.writable(), p.isatty(), p.closed", "p.close()",
    "p.closed", "p.__getstate__()", "BufferedRWPair.__new__(BufferedRWPair).read()")

reading, writing = posix.pipe2(posix.O_NONBLOCK)
with open(reading, "rb") as source, open(writing, "wb", 16) as target:
    run("source.read()", "source.read(1)", "source.read1(1)", "source.raw.read(1)", "source.seekable()", "source.seek(0)")
    try:
        target.write(bytes(1 << 20))
    except BlockingIOError as error:
        taken = len(source.read())
        target.flush()
        print("nothing lost:", taken + len(source.read()) == error.characters_written)

for name in posix.listdir():
    posix.unlink(name)
posix.rmdir(FOLDER)
