"""Runs in each interpreter, with no library: prints one line for each case in a file, from a given index on."""

from __future__ import annotations

import _ast
import _signal  # type: ignore[import-not-found]
import _sre  # type: ignore[import-not-found]
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

Code = type(compile("", "", "exec"))
FIELDS = [name for name in dir(Code) if name.startswith("co_")]


def describe(value: Any, depth: int) -> str:
    """Text that differs whenever two results do, down to the given depth, and holds no address or hash order."""

    def each(items: Iterable[object]) -> list[str]:
        return [describe(item, depth - 1) for item in items]

    kind = type(value).__name__
    if isinstance(value, str):
        # A string that is stored wider than it need be prints the same, but equals no other.
        rebuilt = "".join(map(chr, map(ord, value)))
        return ascii(value) + ("" if value == rebuilt and value.isascii() == rebuilt.isascii() else " (too wide)")
    if isinstance(value, (tuple, list, dict, set, frozenset)):
        if depth < 0:
            return "..."
        items = each(value.items() if isinstance(value, dict) else value)
        return f"{kind}({','.join(sorted(items) if isinstance(value, (set, frozenset)) else items)})"
    if isinstance(value, _ast.AST):
        return f"{kind}({','.join(each(getattr(value, name) for name in value._attributes + value._fields))})"
    if isinstance(value, Code):
        return f"code({','.join(each(getattr(value, name) for name in FIELDS))})"
    if isinstance(value, (float, complex)):
        return f"{value!r} {marshal.dumps(value, 2).hex()}"
    if kind == "Match":
        return ascii((value.regs, value.lastindex, value.lastgroup, value.pos, value.endpos))
    return f"{kind} {value:#x}" if isinstance(value, int) else ascii(value)


def attempt(function: Callable[..., object], *args: object, depth: int = 900) -> str:
    try:
        return describe(function(*args), depth)
    except SyntaxError as error:
        return ascii((type(error).__name__, error.msg, error.filename, error.lineno, error.offset, error.text))
    except Exception as error:  # noqa: BLE001 (any exception is a result)
        # CPython's internal errors name a line of its C source, and a memoryview shows its address.
        message = "" if isinstance(error, SystemError) else str(error).partition("<memory at ")[0]
        return ascii((type(error).__name__, message))


def compile_source(case: tuple[bytes, str, int, int]) -> str:
    source, mode, flags, optimize = case

    def through_tree() -> object:
        tree = compile(source, "<fuzz>", mode, flags | _ast.PyCF_ONLY_AST, True)
        return tree, compile(tree, "<fuzz>", mode, flags, True, optimize)

    return f"{attempt(compile, source, '<fuzz>', mode, flags, True, optimize)} {attempt(through_tree)}"


def load(data: bytes) -> str:
    return attempt(marshal.loads, data, depth=5)


def call_pattern(pattern: object, method: str, arguments: tuple[Any, ...]) -> object:
    result = getattr(pattern, method)(*arguments)
    return list(result) if method == "finditer" else result


def use_pattern(case: tuple[tuple[Any, ...], list[tuple[str, tuple[Any, ...]]]]) -> str:
    pattern = _sre.compile(*case[0])
    return "\t".join(attempt(call_pattern, pattern, *each) for each in case[1])


def unlimited(function: Callable[[], object]) -> object:
    """Calls a function with no limit on the digits of an int."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        return function()
    finally:
        sys.set_int_max_str_digits(limit)


def odd_class(name: str, *bases: type, **methods: Callable[..., object]) -> type:
    return type(name, bases, {f"__{key}__": method for key, method in {"repr": lambda _: name, **methods}.items()})


# What the expressions of a case can name, besides the built-ins.
NAMES = {
    "unlimited": unlimited,
    "Int": odd_class("Int", int),
    "Float": odd_class("Float", float),
    "Str": odd_class("Str", str, str=lambda _: "other"),
    "Custom": odd_class("Custom€", format=lambda _, spec: f"<{spec}>", bytes=lambda _: b"custom", int=lambda _: 7),
    "Index": odd_class("Index", index=lambda _: 66, float=lambda _: 0.25),
    "Failing": odd_class("Failing", format=lambda _, spec: 1, str=lambda _: 1 / 0, int=lambda _: "1"),
}


def evaluate(expression: str) -> str:
    return attempt(eval, expression, NAMES)


def main(path: str, first: str) -> None:
    with open(path, "rb") as file:
        probe, patience, cases = marshal.loads(file.read())
    _signal.signal(_signal.SIGVTALRM, _signal.default_int_handler)
    for case in cases[int(first) :]:
        try:
            _signal.setitimer(_signal.ITIMER_VIRTUAL, patience)
            line = globals()[probe](case)
            _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)
        except KeyboardInterrupt:
            line = "(timed out)"
        print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
