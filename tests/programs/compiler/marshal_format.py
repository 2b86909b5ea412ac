"""The bytes that marshal writes in each version, and what it reads back."""
import marshal
import sys


def attempt(label, action):
    try:
        print(label, "->", ascii(action()))
    except Exception as error:
        print(label, "->", type(error).__name__, error)


class Pipe:
    def __init__(self):
        self.data = b""

    def write(self, data):
        self.data += data
        return len(data)

    def read(self, size):
        taken, self.data = self.data[:size], self.data[size:]
        return taken

    def readinto(self, view):
        taken = self.read(len(view))
        view[: len(taken)] = taken
        return len(taken)


shared = [1.5]
VALUES = [None, True, False, ..., StopIteration, -1, 2**31, -(2**45), 2**60, 0.1, 2j, b"b", bytearray(b"c"), "a b"]
VALUES += [sys.intern("name"), "é\ud800", (), (1000,), {1: 2}, {3}, frozenset(), frozenset([4]), shared, shared]
for version in range(marshal.version + 1):
    data = marshal.dumps(VALUES, version)
    copy = marshal.loads(data)
    print(version, data.hex(), copy == VALUES, copy[-1] is copy[-2])
print([marshal.dumps(value)[:5].hex() for value in ("a " * 128, (None,) * 256)])

cycle = ([],)
cycle[0].append(cycle)
copy = marshal.loads(marshal.dumps(cycle))
print(copy[0][0] is copy)
code = compile("def f(a):\n return lambda: a in {1, 2}", "<source>", "exec")
print(marshal.loads(marshal.dumps(code)) == code, marshal.dumps(code, 2).hex())
code = compile("[[some_item for some_item in ()], lambda: 0, (some_item for some_item in ())]", "<source>", "eval")
data = marshal.dumps(code)
print([data[data.index(name) - 2] for name in (b"<module>", b"<lambda>", b"<listcomp>", b"<genexpr>")])

pipe = Pipe()
print(marshal.dump([1, "a"], pipe), marshal.dump(2.5, pipe, 0), marshal.load(pipe), marshal.load(pipe))
attempt("at the end", lambda: marshal.load(pipe))
pipe.write(b"i\0")
attempt("cut short", lambda: marshal.load(pipe))
attempt("text file", lambda: marshal.load(type("Text", (), {"read": lambda self, size: ""})()))
attempt("subclass", lambda: marshal.dumps(type("Int", (int,), {})()))
attempt("text", lambda: marshal.loads("N"))
for data in b"I\0\0\0\x80\0\0\0\0", b"l\0\0\0\x80", b"z\1\xff", b"{N0", b">\1\0\0\0000", b"(\xff\xff\xff\xff", b"\xbe\1\0\0\0r\0\0\0\0":
    attempt(data, lambda: marshal.loads(data))
