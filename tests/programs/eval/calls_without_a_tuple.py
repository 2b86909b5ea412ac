"""Built-in callables that are called with no tuple show the counts, depths and errors that the tuple would."""
import sys
from _functools import _lru_cache_wrapper, partial
from _operator import attrgetter, itemgetter
from _weakref import ref


def depth(*ignored):
    try:
        return depth() + 1
    except RecursionError:
        return 0


class Watched:
    held = property(lambda self: sys.getrefcount(self))
    room = property(depth)

    def __getitem__(self, key):
        return sys.getrefcount(self), depth()

    def method(self, other=None):
        return type(self) is int or sys.getrefcount(self), other and (type(other) is int or sys.getrefcount(other)), depth()


def Info(*figures):
    return figures


def counted(*args):
    return [sys.getrefcount(arg) for arg in args if type(arg) is not int], depth()


CALLABLES = """
attrgetter("held"); attrgetter("room", "held"); attrgetter("held.real"); attrgetter("absent"); itemgetter(0)
itemgetter(0, 1); partial(counted); partial(counted, Watched()); partial(Watched.method, other=Watched()); Watched().method
_lru_cache_wrapper(counted, 2, False, Info); _lru_cache_wrapper(counted, None, True, Info)
_lru_cache_wrapper(counted, 0, False, Info); ref(Watched()); ref(watched); str.upper; str.count; dict.get
"""
watched, text = Watched(), "".join(["so", "me"])


def attempt(function, call):
    try:
        result = call(function)
    except Exception as error:
        return repr(error)
    return "watched" if result is watched else result


sys.setrecursionlimit(60)
for source in CALLABLES.strip().replace("\n", "; ").split("; "):
    function = eval(source)
    print(source)
    for call in ("f()", "f(watched)", "f(text)", "f(7)", "f(text, text)", "f(text, text, 1)", "next(map(f, [text]))"):
        caller = eval("lambda f: " + call)
        outcomes = [attempt(function, caller) for _ in range(30)]
        print("  ", call, outcomes[0], "" if outcomes[-1] == outcomes[0] else outcomes[-1])
    if hasattr(function, "cache_info"):
        print("  ", function.cache_info())
