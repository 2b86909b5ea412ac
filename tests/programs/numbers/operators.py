"""Which operand's method runs an operator, and the _operator module."""

import _operator as op


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


class Base:
    def __add__(self, other):
        return "Base.add"

    def __radd__(self, other):
        return "Base.radd"

    def __isub__(self, other):
        return NotImplemented

    def __sub__(self, other):
        return "Base.sub"

    def __matmul__(self, other):
        return "Base.matmul"

    def __rpow__(self, other):
        return "Base.rpow"

    def __index__(self):
        return 2


class Derived(Base):
    def __radd__(self, other):
        return "Derived.radd"


class BadIndex:
    def __index__(self):
        return 1.0


for name in "add sub mul matmul floordiv truediv mod lshift rshift and_ xor or_ pow concat".split():
    in_place = "i" + name.rstrip("_")
    show("\n".join("op.%s(%s)" % (each, args) for each in (name, in_place) for args in ("13, 2", "None, 2")))
for name in "neg pos abs inv invert index truth not_".split():
    show("op.%s(-3)\nop.%s(None)" % (name, name))

items = [1, 2, 1]
show(r"""
Base() + Derived(), Derived() + Base(), 1 + Base(), [] + Base(), op.isub(Base(), 1), op.imatmul(Base(), 1), 2 ** Base()
[0] * Base(), Base() * "ab", op.imul([0], 2), op.imul(2, (0,)), op.iadd([0], "a"), op.iconcat([0], "a"), op.concat("a", "b")
[] * 1.0
[] * 2**70
[] * BadIndex()
print >> 1
pow("a", 1, 2)
divmod("a", 1)
[compare(1, 2) for compare in (op.lt, op.le, op.eq, op.ne, op.gt, op.ge, op.is_, op.is_not)]
op.contains(items, 2), op.indexOf(items, 2), op.countOf(items, 1), op.getitem(items, 1)
op.setitem(items, 0, 5), op.delitem(items, 1), items
op.length_hint(iter(items)), op.length_hint(None, 4)
op.length_hint([], "a")
op.add(1)
op._compare_digest("ab", "ab"), op._compare_digest(b"ab", bytearray(b"ac")), op._compare_digest(b"", b"a")
op._compare_digest("\xe9", "a")
op._compare_digest(1, 2)
op._compare_digest(b"", "")
op.itemgetter(1)("ab"), op.itemgetter(0, -1)((1, 2, 3)), op.itemgetter((1, 2)), op.itemgetter(1, "a").__reduce__()
op.itemgetter(3)([])
op.itemgetter()
op.itemgetter(a=1)
op.itemgetter(1)()
op.attrgetter("real.imag")(1), op.attrgetter("real", "imag")(2j), op.attrgetter("a.b", "c"), op.attrgetter("a.b").__reduce__()
op.attrgetter("real.")(1)
op.attrgetter(1)
op.methodcaller("split", ",", maxsplit=1)("a,b,c"), op.methodcaller("f", 1, a=2), op.methodcaller("f", 1).__reduce__()
op.methodcaller()
op.methodcaller(1)
""")
