"""Whatever can be nested is nested far deeper than the stack allows, then used and freed.

Each use may work or raise, but never crash. CPython 3.7 crashes on many of these.
"""
import _collections
import _functools
import _io
import _operator
import _thread
import _weakref
import gc
import marshal
import posix
import sys
import time
import types
from itertools import *

# Even the smallest frame, of 16 bytes, does not fit this many times.
STACK_SIZE = 128 << 10
DEPTH = 10000


def delegate(inner):
    yield from inner


async def awaiting(inner):
    await inner


async def relaying(inner):
    async for item in inner:
        yield item


def with_attribute(holder, name, value):
    setattr(holder, name, value)
    return holder


def with_constant(value):
    return types.CodeType(0, 0, 0, 1, 0, b"d\0S\0", (value,), (), (), "file", "name", 1, b"")


class Plain:
    pass


class Slotted:
    __slots__ = ("inner",)


# The innermost value, and the ways of wrapping it.
NESTINGS = {
    "iter(range(9))": """
        map(int, v); filter(None, v); zip(v); enumerate(v); iter(v.__next__, None); (x for x in v); delegate(v)
        chain(v); chain.from_iterable([v]); chain.from_iterable(v); islice(v, None); cycle(v); accumulate(v)
        compress(v, repeat(1)); dropwhile(callable, v); takewhile(id, v); filterfalse(callable, v); starmap(int, v)
        groupby(v); zip_longest(v); tee(chain(v), 1)[0]; repeat(v); iter([v]); iter((v,)); reversed([v]); iter({0: v})
        product([v]); combinations([v], 1); permutations([v]); awaiting(v); relaying(v)
    """,
    "()": """
        [v]; (v,); {0: v}; frozenset([v]); slice(v); {0: v}.values(); {0: v}.items(); _collections.deque([v])
        _collections.OrderedDict(a=v); _collections.defaultdict(None, a=v); types.SimpleNamespace(a=v)
        time.struct_time((v,) * 9); (lambda: v).__closure__[0]; lambda default=v: 0; with_constant(v)
        Exception(v); KeyError(v); OSError(1, v); StopIteration(v); SyntaxError(v); ImportError(v); SystemExit(v)
        with_attribute(Plain(), "inner", v); with_attribute(Slotted(), "inner", v); with_attribute(type(sys)("m"), "a", v)
        with_attribute(_thread._local(), "a", v); with_attribute(_io.BytesIO(), "a", v); super(object, v)
        _operator.itemgetter(v); _operator.methodcaller("a", v)
        _io.IncrementalNewlineDecoder(v, True); _io.IncrementalNewlineDecoder(None, True, v)
        ENDLESS.asend(v); v.__sizeof__; v.__eq__
    """,
    "int": """
        types.MethodType(v, 1); types.MethodType(int, v); staticmethod(v); classmethod(v); property(v); v.__call__
        property(v).__get__; _functools.partial(int, v); with_attribute(_functools.partial(v), "a", 1); iter(v, 0).__next__
        _functools._lru_cache_wrapper(v, 0, False, tuple); _functools.cmp_to_key(v); _collections.defaultdict(v).copy
        _weakref.ref(Plain, v); _weakref.proxy(Plain, v)
    """,
    "{0: 0}": "types.MappingProxyType(v)",
    "b'ab'": "memoryview(v); memoryview(v)[:]",
    "Exception()": "with_attribute(Exception(), '__context__', v); with_attribute(Exception(), '__cause__', v)",
    "None": "types.TracebackType(v, sys._getframe(1), 0, 0)",
    "_io.BytesIO()": "_io.BufferedReader(v); _io.BufferedWriter(v); _io.BufferedRWPair(v, SINK)",
}
SINK, ENDLESS = _io.BytesIO(), relaying(None)

USES = """
    repr(v); str(v); format(v); hash(v); v == w; v < w; v(); next(v); iter(v); len(v); v[0]; v.__contains__(0); bool(v); v.missing
    v.__isabstractmethod__; v.closed; v.name; v.keys(); v.send(None); v.throw(KeyError); v.__anext__().send(None)
    v.read(); v.write(b''); v.decode(b''); v.flush(); v.close(); v.__reduce__(); v.__get__(1); marshal.dumps(v); isinstance(1, v)
    gc.collect(); sys.getsizeof(v); v.__length_hint__(); bytes(v) if isinstance(v, memoryview) else 0
"""


def parts(text):
    return [part.strip() for line in text.splitlines() for part in line.split(";") if part.strip()]


def nest(innermost, wrapper):
    value, wrap = eval(innermost), eval("lambda v: " + wrapper)
    try:
        for _ in range(DEPTH):
            value = wrap(value)
    except RecursionError:
        pass
    return value


def exercise(innermost, wrapper, progress):
    posix.write(progress, b"building\n")
    names = {"v": nest(innermost, wrapper), "w": nest(innermost, wrapper)}
    for use in parts(USES):
        posix.write(progress, use.encode() + b"\n")
        try:
            eval(use, globals(), names)
        except Exception:
            pass
    posix.write(progress, b"freeing\n")
    names.clear()
    gc.collect()
    posix._exit(0)


def crash_of(innermost, wrapper):
    """The step in which a child process dies, if it does."""
    reading, writing = posix.pipe()
    pid = posix.fork()
    if pid == 0:
        _thread.start_new_thread(exercise, (innermost, wrapper, writing))
        time.sleep(600)
        posix._exit(1)
    posix.close(writing)
    with open(reading) as progress:
        steps = progress.read().splitlines()
    return posix.waitpid(pid, 0)[1] and steps[-1]


sys.setrecursionlimit(10 ** 8)
_thread.stack_size(STACK_SIZE)
gc.disable()
for innermost, wrappers in NESTINGS.items():
    for wrapper in parts(wrappers):
        step = crash_of(innermost, wrapper)
        if step:
            print(wrapper, "crashes in", step, flush=True)
print("done")
