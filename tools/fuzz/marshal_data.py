"""Damaged data for `marshal.loads`, in each version of the format."""

from __future__ import annotations

import marshal
from random import Random
from typing import Any

from target import Target, mutate, unless

CODE = eval("lambda a: a + 1").__code__
LEAVES = [None, True, ..., StopIteration, 7, -(2**70), 1.5, 2j, "a", "é\ud800", "x" * 300, b"b", (), CODE]
FRAGMENTS = b"\0\0\0\1\2\3\x7f0NFTS.iIlfgxysutaAzZ()[{<>cr"


def value(rng: Random, depth: int) -> Any:
    if depth == 0:
        return rng.choice(LEAVES)
    items = [value(rng, rng.randrange(depth)) for _ in range(rng.randint(0, 3))]
    keys = rng.sample(LEAVES, len(items))
    return rng.choice([items, tuple(items), items * 2, dict(zip(keys, items)), set(keys), frozenset(keys)])


def draw(rng: Random) -> bytes:
    data = marshal.dumps(value(rng, rng.randint(0, 3)), rng.choice([0, 1, 2, 3, 4, 4, 4]))
    return bytes(mutate(rng, list(data), lambda: rng.choice(FRAGMENTS) | rng.choice([0, 0, 0x80])))


def excuses(expected: str, actual: str) -> bool:
    # ferropy refuses a tuple that holds itself, which CPython reads and may then crash on.
    refused_cycle = "invalid reference" in actual and ("Error" in expected or "..." in expected)
    # To CPython, a code object that lacks a field is itself the mark that ends a dict, so it may lose data in silence.
    refused_code = "NULL object in marshal data for object" in actual
    # CPython allocates what a damaged size asks for before it sees that the data is too short.
    return refused_cycle or refused_code or "MemoryError" in expected


TARGET = Target("load", draw, unless(excuses))
