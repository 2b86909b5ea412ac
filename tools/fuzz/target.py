"""What the driver needs to know of a target, and the ways of drawing text that targets share."""

from __future__ import annotations

import re
from random import Random
from typing import Any, Callable, Iterable, NamedTuple, Sequence, Tuple, TypeVar

Piece = TypeVar("Piece")
# From a case, CPython's line and ferropy's different one, to the same three for each part where ferropy is at fault.
Disputes = Callable[[Any, str, str], Iterable[Tuple[str, str, str]]]


def unless(excuse: Callable[[str, str], bool]) -> Disputes:
    """Disputes every difference, but for those in which `excuse` sees a fault of CPython's."""
    return lambda case, expected, actual: [] if excuse(expected, actual) else [(str(case), expected, actual)]


class Target(NamedTuple):
    # The function in probe.py that a case is passed to.
    probe: str
    draw: Callable[[Random], Any]
    disputes: Disputes = unless(lambda expected, actual: False)


def mutate(rng: Random, pieces: list[Piece], fresh: Callable[[], Piece]) -> list[Piece]:
    """Drops, adds, replaces or doubles a few pieces, or cuts the end off."""
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        at = rng.randrange(len(pieces) + 1)
        if rng.random() < 0.1:
            del pieces[at:]
        else:
            pieces[at : at + rng.randint(0, 1)] = rng.choice([[], [fresh()], [fresh()], pieces[at - 1 : at]])
    return pieces


def damaged(rng: Random, text: str, chance: float, fragments: Sequence[str]) -> str:
    """The text, which with the given chance is mutated."""
    if rng.random() >= chance:
        return text
    return "".join(mutate(rng, re.findall(r"(?s)\d{1,40}|.", text), lambda: rng.choice(fragments)))


def maybe(rng: Random, chance: float, options: Sequence[str]) -> str:
    return rng.choice(options) if rng.random() < chance else ""
