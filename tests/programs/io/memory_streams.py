"""BytesIO and StringIO."""
import sys
from _io import BytesIO, StringIO


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


b = BytesIO(b"one\ntwo\nthree")
run("b.read(2)", "b.read1(1)", "b.readline()", "b.readline(2)", "b.tell()", "b.readlines()", "b.seek(0)", "list(b)",
    "b.seek(-3, 2)", "b.seek(-99, 1)", "b.readlines(5)", "b.readinto(bytearray(3))", "b.seek(16)", "b.write(b'!')",
    "b.getvalue()", "b.truncate(5)", "b.tell()", "b.read()", "b.seek(2)", "b.truncate()", "b.writelines([b'a', b'b'])",
    "b.__getstate__()", "b.__setstate__((b'xyz', 1, {'k': 1}))", "b.read(None), b.k", "b.flush()", "b.isatty()",
    "b.readable(), b.writable(), b.seekable()", "b.fileno()", "b.detach()", "b.seek(-1)", "b.seek(0, 3)", "b.seek(1.0)",
    "b.seek(sys.maxsize, 1)", "b.truncate(-1)", "b.read('x')", "b.write('x')", "b.readlines('x')", "b.readinto(b'')",
    "b.__setstate__(())", "b.__setstate__((b'', 'x', None))", "b.__setstate__((b'', -1, None))",
    "b.__setstate__((b'', 0, 1))", "sys.getsizeof(BytesIO(bytes(100)))", "BytesIO(bytearray(b'ab')).read()")
source = b"shared"
b = BytesIO(source)
view = b.getbuffer()
view[0] = 83
run("source", "b.getvalue()", "b.write(b'x')", "b.truncate()", "b.close()", "view.release()", "b.close()", "b.closed",
    "b.read()", "b.getbuffer()")

for newline in None, "", "\n", "\r", "\r\n":
    s = StringIO("a\nb\rc\r\nd", newline)
    run("newline, s.getvalue(), list(s), s.newlines, s.write('\\n'), s.__getstate__()")
s = StringIO("caf\xe9")
run("s.read(1)", "s.write('\u20ac')", "s.seek(6)", "s.write('\U0001f600')", "s.getvalue()", "s.seek(0)", "s.readline(3)",
    "s.tell()", "s.truncate()", "s.seek(0, 2)", "s.seek(0, 1)", "s.truncate(1)", "s.read()", "s.getvalue()",
    "print(1, 2, file=s)", "s.writelines(['x', 'y'])", "s.getvalue()", "s.seek(1, 1)", "s.seek(-1)", "s.seek(0, 5)",
    "s.truncate(-1)", "s.write(b'')", "s.line_buffering, s.encoding, s.errors", "s.readable(), s.writable(), s.seekable()",
    "s.__setstate__(('a\\r\\n', '\\r\\n', 1, {'k': 2}))", "s.read(), s.k", "s.__setstate__(1)",
    "s.__setstate__(('', '', '', None))", "s.close()", "s.closed", "s.read()", "StringIO(1)", "StringIO('', 1)",
    "StringIO('', 'x')", "StringIO.__new__(StringIO).read()")

s = StringIO()
s.write = lambda text: sys.stdout.write("[%s]" % text.strip())
print("replaced", "write", file=s)
print()
