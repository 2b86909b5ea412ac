"""The abstract streams, and what they build from a subclass's methods."""
import _io
from _io import _BufferedIOBase, _IOBase, _RawIOBase, _TextIOBase


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


class Raw(_RawIOBase):
    def __init__(self, data):
        self.data = data

    def readinto(self, buffer):
        count = min(3, len(buffer), len(self.data))
        buffer[:count], self.data = self.data[:count], self.data[count:]
        return count

    def write(self, data):
        print("write", data)


class Whole(_BufferedIOBase):
    def read(self, size):
        return b"abc"

    def read1(self, size):
        return "text"


class Closes(_IOBase):
    def close(self):
        print("closed by its finalizer:", self._finalizing)


base, raw, whole, text = _IOBase(), Raw(b"one\ntwo\nthree\nfour\nfive"), Whole(), _TextIOBase()
run("[c.__name__ for c in _io.UnsupportedOperation.__mro__]", "_io.DEFAULT_BUFFER_SIZE", "base.seek(0)", "base.tell()",
    "base.truncate()", "base.fileno()", "base.isatty()", "base.flush()", "base.seekable(), base.readable(), base.writable()",
    "base._checkSeekable()", "base._checkReadable()", "base._checkWritable()", "base._checkClosed()",
    "base.__enter__() is base", "base.__exit__()", "base.closed, base.__dict__", "base.flush()", "iter(base)",
    "raw.read(9)", "raw.readline()", "raw.readline(2)", "next(raw)", "raw.readlines(1)", "raw.read()", "raw.readall()",
    "raw.writelines([b'a', b'b'])", "_RawIOBase().readinto(b'')", "_RawIOBase().write(b'')",
    "whole.readinto(bytearray(5))", "whole.readinto(bytearray(2))", "whole.readinto1(bytearray(2))", "whole.detach()",
    "whole.write(b'')", "_BufferedIOBase().read()", "_BufferedIOBase().read1()", "text.read()", "text.readline()",
    "text.write('')", "text.detach()", "text.encoding, text.errors, text.newlines", "Closes() and None")
