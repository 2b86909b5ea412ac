import sys
from checking import show


class Squares:
    def __getitem__(self, index):
        return [0, 1, 4][index]


class Sized(Squares):
    def __len__(self):
        return 3


class Irreversible(Sized):
    __reversed__ = None


show(r"""
list(Squares()), iter(Squares()).__length_hint__(), iter(Sized()).__length_hint__()
i = iter(Squares()); i.__setstate__(2); print(i.__reduce__()[2], list(i), i.__reduce__()[1])
i = iter(Squares()); i.__setstate__(sys.maxsize); next(i)
i = iter([1, 2, 0, 3].pop, 2); print(i.__reduce__()[1][1], list(i), list(i), i.__reduce__()[1])
list(iter(iter("ab").__next__, None))
list(iter([].pop, 0))
list(enumerate("ab", start=5)), list(enumerate("abc", sys.maxsize - 1)), list(enumerate("a", -2**70)), list(enumerate("a", True))
enumerate("a", 1.0)
enumerate()
enumerate("a", 3).__reduce__()[1][1]
list(reversed(Sized())), list(reversed("abc")), reversed((1, 2)).__length_hint__()
r = reversed((1, 2, 3)); r.__setstate__(1); print(r.__reduce__(), list(r), r.__reduce__())
reversed(Squares())
reversed(Irreversible())
reversed({})
""", globals())
