"""The built-in descriptors, property, mappingproxy, modules, namespaces and struct sequences."""

import sys
import time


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


Proxy, Module, Namespace = type(vars(int)), type(sys), type(sys.implementation)


class Slotted:
    __slots__ = ("field",)


class Box:
    @property
    def value(self):
        "The content."
        return self._value

    @value.setter
    def value(self, value):
        self._value = value

    @value.deleter
    def value(self):
        del self._value

    nothing = property()


class Documented(property):
    pass


fromkeys, name, slotted, box, module = (
    vars(dict)["fromkeys"],
    vars(type)["__name__"],
    Slotted(),
    Box(),
    Module("m", "Doc."),
)
proxy = Proxy({"a": 1})


for case in """
list.append, fromkeys, name, Slotted.field, list.append.__qualname__, name.__objclass__, Slotted.field.__doc__
list.append.__reduce__(), list.append.__text_signature__, list.count([1], 1), fromkeys(dict, "a"), fromkeys.__get__({})("b")
list.append()
list.append(1, 2)
list.append.__get__(1)
fromkeys(1)
fromkeys(list)
fromkeys.__get__(None, 1)
fromkeys.__get__(None, list)
Slotted.field.__set__(1, 2)
slotted.field
del slotted.field
slotted.field = 1; print(slotted.field); del slotted.field
slice(1).start = 1
Box.__text_signature__ = 1
box.value = 2; print(box.value, Box.value.__doc__, Box.value.__isabstractmethod__); del box.value; box.value
box.nothing
box.nothing = 1
del box.nothing
Box.value.getter(attempt).__doc__, Box.value.setter(None).fset is Box.value.fset, vars(Documented(Box.value.fget))
property(doc="Given.").getter(Box.value.fget).__doc__
proxy, str(proxy), len(proxy), proxy["a"], "a" in proxy, list(proxy), proxy == {"a": 1}, proxy.copy()
proxy.get("a"), proxy.get("b", 2), proxy.keys(), proxy.values(), proxy.items(), Proxy(proxy).get("b")
proxy["b"] = 1
hash(proxy)
Proxy([])
module, vars(module), dir(module), sys, Module.__new__(Module)
Module(1)
module.missing
Module.__new__(Module).missing
module.__getattr__ = str.upper; module.__dir__ = lambda: "ba"; module.__file__ = "m.py"
module.missing, hasattr(module, "other"), dir(module), module
module.__class__ = type("Sub", (Module,), {}); print(type(module))
Namespace(b=1, a=2), Namespace(a=1) == Namespace(a=1), Namespace() == 1, Namespace(a=1).__reduce__()
Namespace(1)
n = type("Sub", (Namespace,), {})(); n.me = n; print(n)
time.struct_time(range(9)), time.struct_time(range(9), {"tm_zone": "Z"}).tm_zone, time.struct_time(range(10)).__reduce__()
time.struct_time.n_fields, time.struct_time.n_sequence_fields, time.struct_time(["x" * 200] * 9)
time.struct_time(1)
time.struct_time([1])
time.struct_time(range(12))
time.struct_time(range(9), 1)
""".strip().splitlines():
    attempt(case)
