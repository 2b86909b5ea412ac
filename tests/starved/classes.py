"""Creating classes, and finding attributes on them."""
import _weakref


class Meta(type):
    def __prepare__(name, bases, **options):
        return {"options": options}

    def __new__(meta, name, bases, names, **options):
        return super().__new__(meta, name, bases, names)


class Named:
    def __set_name__(self, owner, name):
        self.name = name


class Base(metaclass=Meta, colour="red"):
    __slots__ = ("first", "__second", "__weakref__")
    named = Named()

    def __init_subclass__(cls):
        cls.mark = cls.__qualname__

    def __add__(self, other):
        return [other]


class Mixin:
    size = property(lambda self: 1000 * len(vars(self)))
    make = classmethod(lambda cls: cls())


class Child(Base, Mixin):
    def __init__(self):
        super().__init__()
        self.first, self.x, self.y = 1.5, (), {}

    def __getattr__(self, name):
        return name * 2


child = Child.make()
Mixin.__len__ = lambda self: 3
Child.__bases__ = (Base, Mixin)
result = (child + 1, child.size, child.other, len(child), Child.mark, Base.named.name, len(dir(child)), len(Child.__mro__),
          _weakref.ref(child)() is child, len(Base.__subclasses__()) > 0, repr(Child))
