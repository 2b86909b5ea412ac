"""Context variables, abstract classes, the default reduction and xxsubtype."""

import re
import abc
import contextvars
import copy
import _abc
import xxsubtype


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


variable, other = contextvars.ContextVar("v"), contextvars.ContextVar("o", default=1)
context = contextvars.Context()
many = [contextvars.ContextVar(str(index)) for index in range(500)]


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self):
        pass


class Polygon(Shape):
    pass


class Slotted:
    __slots__ = ("a", "b", "__dict__")


def having(*bases, **methods):
    return type("X", bases, {f"__{name}__": method for name, method in methods.items()})()


for case in """
variable.get()
variable.get(None), other.get(), other, other.name, contextvars.Token.MISSING
token = variable.set(1); again = variable.set(2); print(re.sub("0x[0-9a-f]+", "0x", repr(token)), token.old_value, again.old_value, again.var is variable)
variable.reset(again); print(variable.get()); variable.reset(again)
other.reset(token)
other.reset(1)
context.run(variable.reset, token)
context.run(context.run, print)
context.run()
context.run(variable.set, 5) and (context[variable], variable in context, context.get(other, 0), len(context), variable.get())
list(context) == list(context.keys()), list(context.values()), len(context.items()), context.copy() == context, context != contextvars.copy_context()
context[1]
context[other]
contextvars.Context(1)
contextvars.ContextVar(1)
contextvars.Token()
tokens = [one.set(index) for index, one in enumerate(many)]; full = contextvars.copy_context()
[one.var.reset(one) for one in tokens[::2]] and (len(full), len(contextvars.copy_context()), sum(one.get(0) for one in many))
Polygon()
before = abc.get_cache_token(); print(isinstance(1, Shape), Polygon.register(int), isinstance(True, Shape), abc.get_cache_token() - before)
[len(part) for part in _abc._get_dump(Polygon)[:3]]
Polygon._abc_registry_clear(); Polygon._abc_caches_clear(); print(issubclass(int, Polygon))
Polygon.register(Shape)
Shape.register(1)
issubclass(1, Shape)
s = Slotted(); s.a = 1; s.c = 2; print(s.__reduce_ex__(2)[1:], copy.copy(s).a)
having().__reduce__()[1], having(list).__reduce_ex__(2)[3:], having(getstate=lambda s: 1).__reduce_ex__(2)[2], having(reduce=lambda s: 1).__reduce_ex__(0)
having(getnewargs=lambda s: (1,)).__reduce_ex__(2)[1], having(getnewargs_ex=lambda s: ((), {"a": 1})).__reduce_ex__(2)[1]
having(getnewargs=lambda s: 1).__reduce_ex__(2)
having(getnewargs_ex=lambda s: (1,)).__reduce_ex__(2)
having(getnewargs_ex=lambda s: (1, 2)).__reduce_ex__(2)
having(getnewargs_ex=lambda s: ((), 2)).__reduce_ex__(2)
having(slotnames=1).__reduce_ex__(2)
property().__reduce_ex__(2)
spam, eggs = xxsubtype.spamlist([1]), xxsubtype.spamdict(a=1); spam.setstate(3); eggs.setstate(4)
spam, spam.getstate(), spam.state, eggs, eggs.getstate(), eggs.state, spam.classmeth(1, a=2), spam.staticmeth(), xxsubtype.bench(spam, "state") >= 0
""".strip().splitlines():
    attempt(case)
