"""Runs in each interpreter, with no library: prints one line for each case in a file, from a given index on."""

from __future__ import annotations

import _ast
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

Code = type(compile("", "", "exec"))
FIELDS = [name for name in dir(Code) if name.startswith("co_")]


def describe(value: object, depth: int = 0) -> str:
    """Text that differs whenever two results do, and holds no address or hash order."""

    def each(items: Iterable[object]) -> list[str]:
        return [describe(item, depth + 1) for item in items]

    if isinstance(value, _ast.AST):
        return f"{type(value).__name__}{each(getattr(value, name) for name in value._attributes + value._fields)}"
    if isinstance(value, Code):
        return f"code({','.join(each(getattr(value, name) for name in FIELDS))})"
    if isinstance(value, (tuple, list, dict, set, frozenset)):
        if sys.argv[1] == "marshal" and depth > 5:
            return "..."
        items = each(value.items() if isinstance(value, dict) else value)
        return f"{type(value).__name__}({','.join(sorted(items) if isinstance(value, (set, frozenset)) else items)})"
    return hex(value) if type(value) is int else ascii(value)


def attempt(function: Callable[..., object], *args: object) -> str:
    try:
        return describe(function(*args)).replace("\\", "").replace("'", "")
    except SyntaxError as error:
        return ascii((type(error).__name__, error.msg, error.filename, error.lineno, error.offset, error.text))
    except Exception as error:  # noqa: BLE001 (any exception is a result)
        # CPython's internal errors name a line of its C source.
        return "SystemError" if isinstance(error, SystemError) else ascii((type(error).__name__, str(error)))


def through_tree(source: bytes, mode: str, flags: int, optimize: int) -> object:
    tree = compile(source, "<fuzz>", mode, flags | _ast.PyCF_ONLY_AST, True)
    return tree, compile(tree, "<fuzz>", mode, flags, True, optimize)


with open(sys.argv[2], "rb") as file:
    cases = marshal.loads(file.read())
for case in cases[int(sys.argv[3]) :]:
    if sys.argv[1] == "marshal":
        print(attempt(marshal.loads, case), flush=True)
    else:
        source, mode, flags, optimize = case
        print(attempt(compile, source, "<fuzz>", mode, flags, True, optimize), attempt(through_tree, *case), flush=True)
