"""The order in which each kind of object lets go of what it holds."""
import itertools as it
import types
from _collections import OrderedDict, defaultdict, deque
from _functools import _lru_cache_wrapper, cmp_to_key, partial
from _operator import itemgetter, methodcaller

order = []


class Part:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        order.append(self.name)

    def __hash__(self):
        return ord(self.name)

    def __call__(self, *args):
        return 1

    def __iter__(self):
        return self

    def __next__(self):
        return 1

    def __index__(self):
        return 1

    __int__ = __index__

    def __getitem__(self, index):
        return 1


class Plain:
    pass


class Slotted:
    __slots__ = "q", "p", "__dict__"


class SlottedList(list):
    __slots__ = "p", "__dict__"


def having(target, **attributes):
    for name, value in attributes.items():
        setattr(target, name, value)
    return target


def closing_over(p, q):
    return lambda: (q, p)


def suspended(p, q):
    for item in q:
        yield


def started(generator):
    next(generator)
    return generator


def raised(p):
    try:
        raise ValueError(p)
    except ValueError as error:
        return error.with_traceback(None)


HOLDERS = """[A, B, C]; (A, B, C); {A: B, C: D}; {A, B, C}; frozenset([A, B]); slice(A, B, C); deque([A, B, C])
OrderedDict([(A, B), (C, D)]); having(OrderedDict({A: B}), x=C); defaultdict(A, {B: C}); types.SimpleNamespace(p=A, q=B)
having(Plain(), p=A, q=B); having(Slotted(), p=A, q=B, r=C); having(SlottedList([A]), p=B, r=C); types.MethodType(A, B)
property(A, B, C, D); having(classmethod(A), x=B); having(staticmethod(A), x=B); partial(A, B, k=C); having(partial(A, B), x=C)
having(closing_over(A, B), __doc__=C, x=D, __defaults__=(E,), __kwdefaults__={1: F}, __module__=G, __annotations__={1: H})
suspended(A, B); started(suspended(A, B)); having(ValueError(A), x=B, __cause__=raised(C), __context__=raised(D))
having(StopIteration(A), value=B); having(SystemExit(A), code=B); having(OSError(A), errno=B, strerror=C, filename=D, filename2=E)
having(ImportError(A), msg=B, name=C, path=D); having(SyntaxError(A), msg=B, filename=C, lineno=D, offset=E, text=F)
map(A, B, C); filter(A, B); zip(A, B); enumerate(A); iter(A, B); iter({A: B}.items()); {A: B}.keys(); iter([A, B]); reversed([A, B])
it.chain(A, B); started(it.chain(A, B)); it.compress(A, B); it.dropwhile(A, B); it.takewhile(A, B); it.filterfalse(A, B)
it.starmap(A, B); it.groupby(A, B); it.accumulate(A, B); it.zip_longest(A, B, fillvalue=C); it.count(A, B); it.cycle([A, B])
it.product([A], [B]); it.permutations([A, B]); it.combinations([A, B], 1); it.islice(A, 1); it.tee(A); it.repeat(A)
itemgetter(A, B); methodcaller('x', A, k=B); cmp_to_key(A)(B); having(_lru_cache_wrapper(A, 2, False, B), x=C)
having(types.ModuleType('m'), p=A, q=B); types.MappingProxyType({A: B}); [A, B].append; super(Part, A); [A, B].__len__"""
for holder in HOLDERS.replace("\n", "; ").split("; "):
    source = "".join(
        "Part(%r)" % letter.lower() if letter in "ABCDEFGH" and not (before + after).strip(" ,:=()[]{}") else letter
        for before, letter, after in zip(" " + holder, holder, holder[1:] + " ")
    )
    held = eval(source)
    del order[:]
    del held
    print(holder, "".join(order))
