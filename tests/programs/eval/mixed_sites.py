"""Hot sites that meet many kinds of object: attributes, equality, super(), unpacking and loops."""
import sys
import time


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return "%s: %s" % (type(error).__name__, error)


def steady(function, values):
    """The outcomes, which must not change as the site learns."""
    rounds = [[outcome(function, value) for value in values] for _ in range(150)]
    assert all(later == rounds[0] for later in rounds)
    print(rounds[0])


class Default:
    x = "class"

    def f(self):
        return "method"


class Own(Default):
    def __init__(self):
        self.x, self.f = "own", lambda: "own function"


class Slotted:
    __slots__ = "x", "f"


class Computed(Default):
    x = property(lambda self: "property")
    f = classmethod(lambda cls: "class method")


class Fallback:
    def __getattr__(self, name):
        return name


unshared, filled, shadowed = Own(), Slotted(), Default()
del unshared.f
filled.x, filled.f, shadowed.x = "slot", str, "shadow"
OWNERS = [Default(), Own(), unshared, shadowed, Slotted(), filled, Computed(), Fallback(), Default, sys, None]
read, call = lambda owner: owner.x, lambda owner: owner.f()
for change in "pass", "Default.x = 'changed'", "Default.x = Default.f = property(lambda self: int)", "del Default.x":
    exec(change)
    steady(lambda owner: str(read(owner))[:12], OWNERS)
    steady(call, OWNERS)


class Equal(type):
    __eq__ = lambda cls, other: True
    __hash__ = type.__hash__


ATOMS = [None, 0, 1, "a", "", int, Equal("E", (), {}), 1.0, True, 2 ** 70, b"a"]
for constant in "None", "1", "'a'", "int", "len('a')", "2 ** 70":
    steady(eval("lambda value: (value == %s, 1 if %s != value else 0)" % (constant, constant)), ATOMS)


class Base(dict):
    def __new__(cls, *args):
        return super().__new__(cls)

    def __init__(self, *args):
        super(Base, self).__init__(args)

    def plain(self, value=0):
        return "plain", value

    named = classmethod(lambda cls: cls.__name__)
    static = staticmethod(lambda: "static")
    computed = property(lambda self: "computed")


class Derived(Base):
    def everything(self):
        return super().plain(), super().plain(value=1), super().named(), super().static(), super().computed, super().get(1)

    @classmethod
    def through_class(cls):
        return super().named(), super().plain(None), super().static(), super().__class__.__name__


steady(Derived.everything, [Derived((1, 2)), Base(), 5, None])
steady(lambda value: value.through_class(), [Derived, Derived()])
steady(lambda value: super(Derived, value).named(), [Derived, Derived(), Base, 5, None])
steady(lambda value: super(value, Derived()).plain(), [Derived, Base, int, 5])
instance = Derived()
before = sys.getrefcount(instance), sys.getrefcount(Derived), sys.getrefcount(Base.plain)
steady(lambda _: instance.everything() + instance.through_class(), [0])
print(before == (sys.getrefcount(instance), sys.getrefcount(Derived), sys.getrefcount(Base.plain)))


class Backwards(tuple):
    def __iter__(self):
        return iter(self[::-1])


def unpack(pair):
    first, second = pair
    return [second, first]


def cut(items):
    items = items.copy()
    del items[1:-1]
    del items[::2]
    return items


Pair = type("Pair", (tuple,), {})
steady(unpack, [Pair((1, 2)), Backwards((1, 2)), (1, 2), [1, 2], Pair((1,)), "ab", time.gmtime(0)])
steady(cut, [[1, 2, 3, 4], [], bytearray(b"abcd"), {}])
steady(lambda items: [item for item in items], [[1], (2,), "c", {4: 0}, range(2), Backwards((1, 2)), 7])
steady(lambda mapping: mapping[1], [Derived((1, 2)), Derived(), {1: 3}])
