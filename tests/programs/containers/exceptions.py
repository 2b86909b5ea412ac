import builtins
import sys
from checking import show

for name, value in vars(builtins).items():
    if isinstance(value, type) and issubclass(value, BaseException):
        print(name, value.__base__.__name__, value.__basicsize__, sorted(vars(value)))


class OwnInit(OSError):
    def __init__(self, path):
        super().__init__(2, "gone", path)


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


def caught(source):
    try:
        exec(source)
    except BaseException as error:
        return error


def report(error):
    sys.stderr = sys.stdout
    sys.excepthook(type(error), error, None)


show(r"""
[(repr(it), str(it)) for it in (Exception(), Exception("a"), Exception(1, 2), KeyError(""), KeyError(1, 2))]
Exception(a=1)
e = ValueError(1); e.args = "ab"; e.__setstate__({"x": 1}); print(e.__reduce__(), e.with_traceback(None) is e)
e.__setstate__(1)
del e.args
e.__traceback__ = 1
del e.__cause__
e.__context__ = 1
e.__cause__ = None; print(e.__suppress_context__, e.__cause__, e.__context__)
StopIteration().value, StopIteration(1, 2).value, SystemExit().code, SystemExit(1).code, SystemExit(1, 2).code, MemoryError(1)
i = ImportError("m", name="n"); print(i, i.msg, i.name, i.path, i.__reduce__())
ImportError(other=1)
[type(OSError(code, "")).__name__ for code in (1, 2, 3, 4, 10, 11, 13, 17, 20, 21, 32, 103, 104, 110, 111, 999)]
[(str(it), it.args, it.__reduce__()[1]) for it in (OSError(1), OSError(2, "a", "f"), OSError(2, "a", "f", 0, "g"), OwnInit("p"))]
BlockingIOError(11, "a", 5).characters_written
OSError().characters_written
[str(SyntaxError("m", place)) for place in (("a/b.py", 3, 1, "x"), (None, 3, 1, "x"), ("b.py", None, 1, "x"))]
SyntaxError("m", (1, 2))
IndentationError("m", ("f", 1, 1, "print 1")).msg
[SyntaxError("m", ("f", 1, 1, text)).msg for text in ("print 1,", "if x: print a; b", " exec 'a'", "print (1) 2")]
[str(UnicodeEncodeError("ascii", "a\xe9\u20ac\U0001f600", start, end, "no")) for start, end in ((1, 2), (2, 3), (3, 4), (0, 2))]
str(UnicodeDecodeError("utf-8", bytearray(b"\xff"), 0, 1, "bad")), str(UnicodeTranslateError("ab", 0, 2, "bad"))
UnicodeEncodeError("ascii")
UnicodeDecodeError(1, b"", 0, 1, "")
t = caught("1 / 0").__traceback__; print(dir(t), t.tb_next.tb_lineno, t.tb_next.tb_next, type(t)(None, t.tb_frame, 1, 2).tb_lasti)
t.tb_next = t
t.tb_next = 1
type(t)(1, t.tb_frame, 1, 2)
type(t)(None, 1, 1, 2)
report(Unprintable())
report(SyntaxError("m", ("f.py", 2, 9, "a = 1\n  b = = 2\n")))
a, b, c = KeyError("a"), OSError(), ValueError("c"); a.__context__ = c; b.__context__ = a; c.__cause__ = b; report(c)
e = caught("def f(n): f(n - 1) if n else 1 / n\nglobals()['f'] = f\nf(9)"); report(e.with_traceback(e.__traceback__.tb_next))
sys.tracebacklimit = 1; report(e)
""", globals())
