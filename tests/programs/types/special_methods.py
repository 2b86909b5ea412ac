"""Special methods reach C slots, and C slots are special methods."""


def attempt(source):
    try:
        try:
            code = compile(source, "<case>", "eval")
        except SyntaxError:
            code = compile(source, "<case>", "exec")
        outcome = repr(eval(code, globals()))
    except Exception as error:
        outcome = f"{type(error).__name__}: {error}"
    print(source, "->", " ".join("ADDRESS" if word.startswith("0x") else word for word in outcome.split(" ")))


def having(*bases, **methods):
    return type("X", bases, {f"__{name}__": method for name, method in methods.items()})()


BINARY = dict(
    zip(
        "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split(),
        "+ - * @ / // % ** << >> & | ^".split(),
    )
)
for name, symbol in BINARY.items():
    x = having(**{kind + name: lambda self, other, called=kind + name: called for kind in ("", "r", "i")})
    exec(f"print(x {symbol} 1, 1 {symbol} x, end=' '); x {symbol}= 1; print(x)")


class Base:
    def __add__(self, other):
        return "base add"

    def __radd__(self, other):
        return "base radd"


class Derived(Base):
    def __radd__(self, other):
        return "derived radd"


class Parent:
    def greet(self):
        return "parent"

    @classmethod
    def make(cls):
        return cls.__name__


class Child(Parent):
    def greet(self):
        return (lambda: self) and "child of " + super().greet()

    def forget(self):
        del self
        super()

    @classmethod
    def make(cls):
        return super().make()


for case in """
Base() + Derived(), Base() + type("Same", (Base,), {})(), divmod(1, having(rdivmod=lambda s, o: o))
pow(having(pow=lambda s, *rest: rest), 2, 3)
pow(2, having(rpow=lambda s, o: o), 3)
[f(having(neg=lambda s: 1, pos=lambda s: 2, abs=lambda s: 3, invert=lambda s: 4, int=lambda s: 5, float=lambda s: 6.0, index=lambda s: 7)) for f in (lambda x: (-x, +x, ~x), abs, int, float, hex)]
bool(having(bool=lambda s: 1))
bool(having(len=lambda s: 0)), bool(having())
len(having(len=lambda s: -1))
len(having(len=lambda s: 2 ** 70))
len(having())
hash(having(hash=lambda s: -1)), hash(having(hash=lambda s: 2 ** 70))
hash(having(hash=lambda s: "1"))
hash(having(eq=lambda s, o: True))
repr(having(repr=lambda s: 1))
str(having(str=lambda s: 1))
ascii(having(repr=lambda s: "é")), bytes(having(bytes=lambda s: b"x")), dir(having(dir=lambda s: "ba"))
bytes(having(bytes=lambda s: "x"))
format(having(format=lambda s, spec: 1))
1 in having(contains=None)
1 in having()
2 in having(getitem=lambda s, i: [1, 2][i]), list(having(getitem=lambda s, i: "ab"[i]))
iter(having(iter=None, getitem=len))
iter(having(iter=lambda s: 1))
next(having(next=lambda s: 4))
list(having(iter=lambda s: iter([]), length_hint=lambda s: -1))
tuple(having(iter=lambda s: iter([]), length_hint=lambda s: "1"))
having(setitem=lambda s, k, v: print(k, v))[1] = 2
del having(setitem=print)[1]
having()[1]
having()[1] = 2
del (1,)[0]
having(call=lambda s, *a, **k: (a, k))(1, b=2)
having(init=lambda s: 1)
having(new=lambda cls: 1, init=print)
having(getattr=lambda s, n: n).anything, having(getattribute=lambda s, n: n * 2).ab
having(setattr=lambda s, n, v: print(n, v)).a = 1
del having(delattr=lambda s, n: print(n)).a
having(lt=lambda s, o: "lt") < 1, 1 < having(gt=lambda s, o: "gt"), having(eq=lambda s, o: 1) != 1
having() < having()
having(dict, missing=lambda s, k: k)[3], having(list) + [1], having(list) * 2, 1 in having(set)
x = having(); type(x).__len__ = lambda s: 3; print(len(x)); del type(x).__len__; len(x)
Base.__neg__ = lambda s: "late"; print(-Derived())
(1).__add__(2), (1).__rsub__(5), (2).__pow__(3, 5), (2).__rpow__(3), (0).__bool__(), (5).__hash__(), (1).__lt__(2)
[1].__mul__(2), [1].__len__(), (1,).__contains__(1), range(3).__getitem__(-1), len.__call__("ab")
(1).__add__()
(1).__add__(a=1)
(1).__pow__()
(1).__pow__(1, 2, 3)
[].__setitem__(1)
iter([]).__next__()
attempt.__get__(None, None)
int.__add__()
int.__add__("a", 1)
int.__add__.__get__("a")
int.__add__, (1).__add__, (1).__add__.__self__, (1).__add__.__objclass__, (1).__add__.__qualname__, (1).__add__.__name__
(1).__add__ == (1).__add__, (1).__add__ == (1).__sub__, hash((1).__add__) == hash((1).__add__), (1).__add__.__reduce__()
int.__add__.__text_signature__, object().__init__.__text_signature__, int.__add__.__reduce__()
Child().greet(), Child.make(), super(Child), super(Child, Child()), super(Child, Child()).__class__
super(Child).__get__(Child()).greet(), super(Child, Child).__self_class__, super(Child).__self__, super(Child).__thisclass__
Child().forget()
super()
(lambda x: super())(1)
super(1)
super(Child, 1)
super(Child, Child()).missing
""".strip().splitlines():
    attempt(case)
