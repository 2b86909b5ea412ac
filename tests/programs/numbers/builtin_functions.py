"""Every built-in function, and its errors."""

import sys


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


class Stream:
    def __init__(self, *lines):
        self.lines, self.calls = list(lines), []

    def write(self, text):
        self.calls.append(text)

    def flush(self):
        self.calls.append("<flush>")

    def readline(self):
        return self.lines.pop(0)


def printed(*values, **options):
    stream = Stream()
    print(*values, file=stream, **options)
    return stream.calls


def typed(line, *prompt):
    saved = sys.stdin, sys.stdout
    sys.stdin, sys.stdout = Stream(line), Stream()
    try:
        return input(*prompt), sys.stdout.calls
    finally:
        sys.stdin, sys.stdout = saved


def run(source, *scopes):
    exec(source, *scopes)
    return sorted(scopes[-1])


def closure(captured=1):
    return lambda: captured


def scope(a=1):
    return locals(), vars(), dir()


class Alias:
    def __mro_entries__(self, bases):
        return (Stream,)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        return options.get("namespace", {"prepared": options})

    def __new__(cls, name, bases, namespace, **options):
        return super().__new__(cls, name, bases, namespace)

    def __init__(cls, *args, **options):
        pass


class Built(Alias(), metaclass=Meta, colour="red"):
    pass


class Zip(zip):
    def __init__(self, *args, label):
        self.label = label


sys.breakpointhook = lambda *args, **keywords: (args, keywords)
stream = Stream()
show(r"""
abs(-1), all([]), all([1, 0]), any([]), any([0, 1]), ascii("\xe9"), bin(-5), oct(8), hex(255), callable(len), callable(1)
chr(0x20AC), ord("\u20ac"), ord(b"a"), ord(bytearray(b"b")), divmod(7, -2), hash(-1), id(len) == id(len), len("ab"), repr("a")
chr(-1)
chr(1.0)
ord("ab")
ord(1)
len(1)
hex(1.0)
format(1), format(1, "3"), pow(2, 5), pow(2, 5, 7), round(2.5), round(number=1.25, ndigits=1), round(True)
format(1, 1)
round("a")
setattr(stream, "x", 1), getattr(stream, "x"), hasattr(stream, "x"), delattr(stream, "x"), getattr(stream, "x", 2)
getattr(1, "x")
getattr(1, 1)
hasattr(1, 1)
isinstance(True, (str, int)), issubclass(bool, int), vars(stream), scope(), "stream" in globals(), dir(stream)[-3:]
vars(1)
isinstance(1)
list(iter([3, 2, 1].pop, 3)), next(iter("a")), next(iter(""), None)
iter(1, 2)
next(1)
next(iter(""))
min(2, 1), max(1, 1.0), max(1.0, 1), min("ba"), max([], default=3), min([-2, 1], key=abs), max(1, -3, 2, key=abs), max({1.5, 2.5})
max()
max(1)
min([])
min(1, "a")
max([], foo=1)
max(1, 2, default=1)
max([1], key=None)
sum([]), sum(range(5), 10), sum([2**59] * 40), sum([1, 0.5, True, 2**70]), sum([0.1] * 10), sum([[1], [2]], []), sum([], True)
sum([1j, 1]), sum([-0.0]), sum([-0.0], -0.0)
sum(["a"])
sum([], "")
sum([], b"")
sum([], bytearray())
sum([], start=1)
sorted("bca"), sorted([1, -2], key=abs, reverse=True)
sorted()
sorted([], x=1)
list(filter(None, [0, 1])), list(filter(bool, "a")), list(filter(str.isupper, "aB")), filter(None, ()).__reduce__()[0]
filter(1)
list(map(abs, [-1])), list(map(pow, [2, 3], [2])), list(map(max, "a", "c", "b")), len(map(abs, (), ()).__reduce__()[1])
map(abs)
map(abs, (), x=1)
list(zip()), list(zip("ab", range(5))), [a for a, b in zip("ab", "cd")], len(zip("a").__reduce__()[1]), Zip("a", label=1).label
zip([], 1)
printed(), printed(1, "a"), printed(1, 2, sep="-", end="", flush=True), printed(1, 2, sep=None, end=None)
printed(sep=1)
printed(end=1)
printed(x=1)
typed("line\n"), typed("last", "? ")
typed("")
eval(" 1 + a", {"a": 1}), eval(b"a", {}, {"a": 2}), eval(memoryview(b"12")[:1]), eval(compile("3", "f", "eval")), run("a = 1", {})
run("a = 1", {}, {}), compile("", b"name", "exec").co_filename, compile("assert 0", "f", "exec", optimize=1).co_names
eval(1)
eval("1", 1)
eval("1", [])
eval("1", {}, 1)
eval(closure().__code__)
exec("1", 1)
exec("1", {}, 1)
exec("\0")
exec(closure().__code__)
compile("1", "f", "x")
compile("1", "f", "eval", 0xFF)
compile("1", "f", "eval", 0, 0, 5)
compile(1, "f", "eval")
__import__("sys") is sys, breakpoint(1, a=2)
__import__(1)
Built.__bases__, type(Built.__orig_bases__[0]), Built.prepared
__build_class__()
__build_class__(1, 2)
__build_class__(scope, 2)
__build_class__(scope, "A", metaclass=Meta, namespace=1)
__build_class__(lambda: None, "A", 1, metaclass=lambda *args: args)
""")
