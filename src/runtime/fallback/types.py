"""Names for the built-in types that have none. Used only when there is no standard library."""

from __future__ import annotations

import sys


def _samples() -> dict[str, object]:
    """One instance of each type, under the type's name."""

    class Sample:
        __slots__ = ("field",)

        def method(self) -> None:
            pass

    def generator() -> object:
        yield

    async def coroutine() -> None:
        pass

    async def async_generator() -> object:
        yield

    closed_coroutine = coroutine()
    closed_coroutine.close()
    try:
        raise LookupError
    except LookupError as error:
        traceback = error.__traceback__
    return {
        "AsyncGeneratorType": async_generator(),
        "BuiltinFunctionType": len,
        "BuiltinMethodType": len,
        "ClassMethodDescriptorType": vars(dict)["fromkeys"],
        "CodeType": generator.__code__,
        "CoroutineType": closed_coroutine,
        "FrameType": sys._getframe(),
        "FunctionType": generator,
        "GeneratorType": generator(),
        "GetSetDescriptorType": vars(type)["__name__"],
        "LambdaType": generator,
        "MappingProxyType": vars(type),
        "MemberDescriptorType": vars(Sample)["field"],
        "MethodDescriptorType": list.append,
        "MethodType": Sample().method,
        "MethodWrapperType": (0).__neg__,
        "ModuleType": sys,
        "SimpleNamespace": sys.implementation,
        "TracebackType": traceback,
        "WrapperDescriptorType": int.__neg__,
    }


globals().update({name: type(sample) for name, sample in _samples().items()})
del _samples

_CO_GENERATOR = 0x20
_CO_ITERABLE_COROUTINE = 0x100

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


def resolve_bases(bases: Iterable[Any]) -> Iterable[Any]:
    """Replace each base that is not a class by its __mro_entries__."""
    resolved: list[Any] = []
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
    return bases if [*map(id, resolved)] == [*map(id, bases)] else tuple(resolved)


def prepare_class(name: str, bases: Any = (), kwds: dict[str, Any] | None = None) -> tuple[Any, Any, dict[str, Any]]:
    """Return the metaclass, the namespace and the other keywords that a class statement would use."""
    keywords = dict(kwds or {})
    metaclass = keywords.pop("metaclass", type(bases[0]) if bases else type)
    if isinstance(metaclass, type):
        candidates = [metaclass, *map(type, bases)]
        winners = [one for one in candidates if all(issubclass(one, other) for other in candidates)]
        if not winners:
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
                "of the metaclasses of all its bases"
            )
        metaclass = winners[0]
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, prepare(name, bases, **keywords) if prepare else {}, keywords


def new_class(
    name: str, bases: Any = (), kwds: dict[str, Any] | None = None, exec_body: Callable[[Any], object] | None = None
) -> Any:
    """Do what a class statement does, with exec_body filling in the namespace."""
    resolved = resolve_bases(bases)
    metaclass, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)


def coroutine(func: Any) -> Any:
    """Let the generators of a generator function be awaited. Any other callable is returned as it is."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    code = getattr(func, "__code__", None)
    if code is not None and code.co_flags & _CO_GENERATOR:
        fields = (
            "argcount kwonlyargcount nlocals stacksize flags code consts names varnames filename name firstlineno "
            "lnotab freevars cellvars"
        )
        values = {field: getattr(code, "co_" + field) for field in fields.split()}
        values["flags"] |= _CO_ITERABLE_COROUTINE
        func.__code__ = type(code)(*values.values())
    return func
