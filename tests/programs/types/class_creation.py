"""Making classes, and the attributes and methods of type and object."""

import sys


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


class A:
    pass


class B(A):
    __slots__ = ("b", "__hidden")


class Meta(type):
    def mro(cls):
        return [cls, A, object]


class Named:
    def __set_name__(self, owner, name):
        if name == "bad":
            raise KeyError(name)
        print("named", owner.__name__, name)


class Hooked:
    def __init_subclass__(cls, **options):
        print("subclassed", cls.__name__, options)

    def __class_getitem__(cls, item):
        return item


class Entries:
    def __mro_entries__(self, bases):
        return (A,)


def shape(*bases, **namespace):
    made = type("X", bases, namespace)
    return made.__basicsize__, made.__itemsize__, made.__dictoffset__, made.__weakrefoffset__, sorted(vars(made))


for case in """
type()
type(1, 2)
type(1, (), {})
type("X", [], {})
type("X", (), None)
type("X\\0", (), {})
type.__new__(Meta)
type.__init__(A, 1, 2)
type.__init__(A, 1, a=2)
type("X", (Entries(),), {})
type("X", (bool,), {})
type("X", (int, str), {})
type("X", (A, A), {})
type("X", (A, B), {})
type("X", (Meta("M", (), {}), type("Other", (type,), {})("O", (), {})), {})
type("X", (), {"__qualname__": 1})
type("X", (), {"__classcell__": 1})
type("X", (), {"good": Named()})
type("X", (), {"bad": Named()})
type("X", (Hooked,), {}, colour="red")
type("X", (), {}, colour="red")
Hooked[3], Meta("M", (), {}).__mro__
A[3]
shape(), shape(int), shape(tuple), shape(list), shape(type)
shape(__slots__="a"), shape(__slots__=["b", "__dict__"]), shape(__slots__=["__weakref__"]), sorted(vars(B))
shape(shape and type("S", (), {"__slots__": "s"}), A, __slots__=())
shape(int, __slots__=["a"])
shape(__slots__=[1])
shape(__slots__=["a b"])
shape(A, __slots__=["__dict__"])
shape(A, __slots__=["__weakref__"])
shape(__slots__=["a"], a=1)
B.mro(), B.__base__, B.__bases__, A.__subclasses__(), type.__prepare__("X", (), a=1)
int.__name__, int.__qualname__, int.__module__, object.__text_signature__, A.__doc__, type(sys.flags).__module__
B.__name__ = "Bee"; B.__qualname__ = "Hive.Bee"; B.__module__ = "garden"; B.__doc__ = "Buzz."
B, B(), B.__name__, B.__doc__
B.__name__ = 1
del B.__qualname__
int.x = 1
object.__setattr__(int, "x", 1)
vars(type)["__name__"].__set__(int, "x")
A.missing
del A.missing
A.__abstractmethods__
A.__abstractmethods__ = {"y", "x"}; A()
del A.__abstractmethods__; print(type(A()))
B.__bases__ = []
B.__bases__ = ()
B.__bases__ = (1,)
B.__bases__ = (B,)
B.__bases__ = (list,)
B.__bases__ = (Hooked,); print(B.__mro__, A.__subclasses__())
A().__class__ = 1
A().__class__ = B
del A().__class__
(1).__class__ = bool
a = A(); a.__class__ = Named; print(type(a))
a.__dict__ = 1
a.__dict__ = {"k": 1}; print(a.k, a.__weakref__); del a.__dict__; print(vars(a))
object(1)
A(1)
object.__init__(A(), 1)
object.__new__(dict)
object.__new__()
int.__new__(1)
int.__new__(str)
type(iter([]))()
object().x = 1
object().__str__ = 1
format(A(), "x")
format(object)
object().__sizeof__(), type.__sizeof__(A), type.__sizeof__(int), object.__subclasshook__(A), dir(A()), dir(B)
type.__instancecheck__(A, A()), type.__subclasscheck__(A, int)
type(None)(), type(NotImplemented)(), NotImplemented.__reduce__(), bool(None)
type(None)(1)
isinstance(1, 1)
issubclass(1, int)
issubclass(int, (str, (1,)))
isinstance(type("Liar", (), {"__class__": int})(), (str, (int,)))
""".strip().splitlines():
    attempt(case)
