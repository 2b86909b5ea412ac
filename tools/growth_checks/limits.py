"""Programs that go far past a limit, each with what it must then print."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Limit(NamedTuple):
    name: str
    source: str
    status: int
    expected: str
    arguments: tuple[str, ...] = ()


def refused(name: str, source: str, complaint: str) -> Limit:
    return Limit(name, source, 1, complaint)


def shown(name: str, source: str, expected: str, *arguments: str) -> Limit:
    return Limit(name, source, 0, expected, ("study", *arguments))


def nested(header: str, depth: int) -> str:
    return "".join(" " * level + header + "\n" for level in range(depth)) + " " * depth + "pass"


RECORDED = [
    Limit(path.stem, path.read_text(encoding="utf-8"), 0, path.with_suffix(".out").read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).resolve().parents[2].glob("tests/programs/limits/*.py"))
]

STATED = [
    refused("brackets", "(" * 1_000_000, "MemoryError"),
    refused("chain of operators", "a" + " + a" * 1_000_000, "RecursionError"),
    refused("chain of elif", "if a: pass\n" + "elif a: pass\n" * 300_000, "RecursionError"),
    refused("indentation", nested("if a:", 1000), "too many levels of indentation"),
    refused("blocks", nested("while a:", 50), "too many statically nested blocks"),
    refused("recursion", "def f(): f()\nf()", "RecursionError: maximum recursion depth exceeded"),
    refused("digits to int", "int('7' * 10**8)", "Exceeds the limit (4300)"),
    refused("int to digits", "str(1 << 10**9)", "Exceeds the limit (4300)"),
    refused("width of a field", "format(1, '9000000000')", "MemoryError"),
    refused(
        "threads", "import _thread, time\nwhile 1: _thread.start_new_thread(time.sleep, (9,))", "can't start new thread"
    ),
    shown("items of a layout", "[0] * 10**7", "9999984 not shown", "layout"),
    shown(
        "objects of a graph",
        "[[[[[] for _ in range(30)] for _ in range(30)] for _ in range(30)] for _ in range(30)]",
        "more not shown",
        "graph",
        "--depth",
        "9",
    ),
    shown("steps of a page", "for n in range(10**6): pass", '"is_cut":true', "explain", "--format", "html"),
]
