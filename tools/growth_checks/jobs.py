"""The programs whose cost must grow no faster than their size, `N`."""

from __future__ import annotations

from typing import NamedTuple


class Job(NamedTuple):
    name: str
    size: int
    source: str
    arguments: tuple[str, ...] = ()


def compiling(name: str, size: int, line: str, head: str = "", tail: str = "", flags: int = 0) -> Job:
    """Compiles and runs `line` repeated N times, with its number for each `#`."""
    text = f"{head!r} + ''.join({line!r}.replace('#', str(n)) for n in range(N)) + {tail!r}"
    tree = f"compile({text}, '', 'exec', {flags})" if flags else text
    return Job(f"source: {name}", size, f"exec(compile({tree}, '', 'exec'))")


def explaining(name: str, size: int, source: str, *options: str) -> Job:
    return Job(f"events: {name}", size, source, ("study", "explain", *options))


FUNCTION, CALL = "def f(a):\n", "\nfor _ in range(3): f(0)"
SMALL_FUNCTION = "def f#(a, b=#):\n    return [a + b for _ in 'ab']\nf#(1)\n"
CALLS = "class A:\n    def fun(self): return [self]\nkept = [A().fun() for _ in range(N)]"
THREADS = """
import _thread
_thread.stack_size(256 * 1024)
local, gate, kept = _thread._local(), _thread.allocate_lock(), []
def work(started, done):
    local.value = [0]
    started.release()
    with gate:
        done.release()
def start():
    started, done = _thread.allocate_lock(), _thread.allocate_lock()
    started.acquire(), done.acquire()
    _thread.start_new_thread(work, (started, done))
    started.acquire()
    return done
"""
NODE = "import gc, _weakref\nclass Node:\n    def __init__(self, other=None): self.other, self.me = other, self\n"
BASE = "import gc\nclass Base:\n    def fun(self): pass\n"

# The check must report this one, or it would miss a real fault too.
PLANTED = Job("planted: quadratic", 300, "for _ in range(N * N): str(N)")

JOBS = [
    compiling("module", 5000, "v# = # + 0.5, 'text #'\n"),
    compiling("small functions", 2000, SMALL_FUNCTION),
    compiling("small functions, as a tree", 1000, SMALL_FUNCTION, flags=0x400),
    compiling("one function, locals", 5000, "    v# = a + #\n", FUNCTION, CALL),
    compiling("one function, branches", 3000, "    if a > # and a: a -= 1\n", FUNCTION, CALL),
    compiling("one function, returns", 3000, "    if a == #: return a\n", FUNCTION, CALL),
    compiling("one function, loops", 2000, "    for b in 'ab':\n        if a: break\n", FUNCTION, CALL),
    compiling("one function, handlers", 2000, "    try: a.b#\n    except Exception as e: pass\n", FUNCTION, CALL),
    compiling("one function, finally", 4000, "    try: a\n    finally: pass\n", FUNCTION, CALL),
    compiling("one function, lambdas", 2000, "    v = lambda: a + #\n", FUNCTION, CALL),
    compiling("one function, cells", 2000, "    v# = lambda: v#\n", FUNCTION, CALL),
    compiling("one function, globals", 3000, "    global v#; v# = lambda: a\n", FUNCTION, CALL),
    compiling("parameters", 5000, "a#=#, ", "def f(", "): pass" + CALL),
    compiling("keywords", 5000, "a#=#,\n", "dict(", ")"),
    compiling("one line", 5000, "'k#': (#, -#.5, b'#'), ", "table = {", "}"),
    compiling("one condition", 5000, " or a == # + 1", FUNCTION + "    if a", ": pass" + CALL),
    compiling("joined strings", 10000, "'line #'\n", "text = (", ")"),
    compiling("one f-string", 5000, "{a} {a + #} {a:1}\n", "a = 1\ntext = f'''", "'''"),
    compiling("classes", 1000, "class C#:\n    def fun(self): return super()\n"),
    compiling("wide class", 3000, "    def m#(self): return self.__a#\n", "class C:\n"),
    Job(
        "source: marshal", 20000, "import marshal\nmarshal.loads(marshal.dumps([(str(n), [n]) for n in range(N)] * 2))"
    ),
    Job("classes: wide", 20000, BASE + "for n in range(N): setattr(Base, f'a{n}', n); getattr(Base(), f'a{n}')"),
    Job(
        "classes: wide instances", 10000, BASE + "for a in Base(), Base():\n  for n in range(N): setattr(a, f'a{n}', n)"
    ),
    Job(
        "classes: slots",
        10000,
        "class A: __slots__ = [f'a{n}' for n in range(N)]\na = A()\nfor name in A.__slots__: setattr(a, name, 1)",
    ),
    Job(
        "classes: subclasses",
        3000,
        BASE + "kept = [type('C', (Base,), {}) for _ in range(N)]\nfor Base.__len__ in len, id, abs:\n"
        "    for each in kept: each().fun()\ndel kept\ngc.collect()",
    ),
    Job("classes: short-lived", 5000, BASE + "for _ in range(N): type('C', (Base,), {})().fun()"),
    Job("objects: cycles", 50000, NODE + "kept = [Node() for _ in range(N)]\ndel kept\ngc.collect()"),
    Job("objects: chain", 50000, NODE + "head = None\nfor _ in range(N): head = Node(head)\ndel head\ngc.collect()"),
    Job(
        "objects: tables",
        25000,
        "table = {str(n): (n, [n], {n}) for n in range(N)}\nfor key in set(table): del table[key]",
    ),
    Job(
        "objects: finalizers",
        20000,
        NODE + "Node.__del__ = lambda self: None\nkept = [Node() for _ in range(N)]\n"
        "watchers = [_weakref.ref(each, id) for each in kept + kept[:1] * N]\ndel kept\ngc.collect()",
    ),
    Job("objects: generators", 30000, "kept = [(n for n in 'ab') for _ in range(N)]\nfor each in kept: next(each)"),
    Job(
        "objects: freed out of order",
        100000,
        "kept = [bytes(200) for _ in range(N)]\nfor n in range(N): kept[n * 7919 % N] = None",
    ),
    Job("threads: in turn", 500, THREADS + "for _ in range(N): start().acquire()"),
    Job(
        "threads: at once",
        200,
        THREADS + "with gate: kept = [start() for _ in range(N)]\nfor done in kept: done.acquire()",
    ),
    explaining("text", 300, CALLS),
    explaining("JSON", 200, CALLS, "--format", "json"),
    explaining("page", 1000, CALLS, "--format", "html"),
    explaining("one function of many", 1000, CALLS, "--function", "fun"),
    explaining("long file", 8000, "exec(compile('a = [len]\\n' * N, 'job.py', 'exec'))", "--lines", "1-2"),
    explaining("growing table", 150, "table = {}\nfor n in range(N): table[str(n)] = table.get(n, table)"),
]
