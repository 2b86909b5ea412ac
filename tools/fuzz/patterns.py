"""Regular expressions, each with texts that nearly match it.

The reference's `sre_compile` makes the code for both engines, so ferropy needs no library.
"""

from __future__ import annotations

import re
import sre_compile
import sre_parse
import warnings
from random import Random
from typing import Any, Callable, Iterator, Tuple

from pattern_model import Pattern
from probe import attempt, call_pattern
from target import Target, damaged, maybe

# Each width of str, and the letters whose case is irregular.
BYTE_ALPHABETS = ["ab", "ab", "abc", "aAbB", "ab \n", "ab1_ ,\n", "abcdefgh01 ", "aéÉ\xff\xb5ß\xa0\0"]
ALPHABETS = [
    *BYTE_ALPHABETS,
    "ab€",
    "aš\u0161\u0261 \u0663\u2028",
    "sSſkK\u212aiIİı",
    "σςΣµμǅǆ",
    "a€\U00010400\U00010428",
]
CATEGORIES = [r"\d", r"\w", r"\w", r"\s", r"\D", r"\W", r"\S"]
ANCHORS = ["^", "$", r"\b", r"\b", r"\B", r"\A", r"\Z"]
REPEATS = [("*", 0, 4), ("+", 1, 4), ("?", 0, 1)] * 4 + [("{2}", 2, 2), ("{0}", 0, 0), ("{1,3}", 1, 3), ("{,2}", 0, 2)]
REPEATS += [("{2,}", 2, 5), ("{1}", 1, 1), ("{3,9}", 3, 9)]
METHODS = ["match", "fullmatch", "search", "search", "search", "findall", "finditer", "finditer", "split", "subn"]

# Part of a pattern, and a way to draw text that it probably matches.
Part = Tuple[str, Callable[[], str]]


class Builder:
    """Draws one pattern."""

    def __init__(self, rng: Random, alphabet: str) -> None:
        self.rng, self.alphabet, self.opened = rng, alphabet, 0
        self.capturing = rng.choice([0, 0.5, 0.9])
        # The latest text drawn for each closed group.
        self.groups: dict[int, str] = {}

    def letters(self, count: int) -> str:
        return "".join(self.rng.choices(self.alphabet, k=count))

    def set_member(self) -> str:
        low, high = map(re.escape, sorted(self.letters(2)))
        return self.rng.choice([low, high, low + high, f"{low}-{high}", self.rng.choice(CATEGORIES)])

    def character(self) -> Part:
        rng = self.rng
        members = maybe(rng, 0.3, "^") + "".join(self.set_member() for _ in range(rng.randint(1, 3)))
        pattern = rng.choice(
            [re.escape(self.letters(1))] * 3 + [".", f"[{members}]", f"[{members}]", rng.choice(CATEGORIES)]
        )
        fitting = re.findall(pattern, self.alphabet) or self.alphabet
        return pattern, lambda: rng.choice(fitting)

    def group(self, depth: int) -> Part:
        if self.rng.random() >= self.capturing:
            pattern, sample = self.alternatives(depth - 1)
            return f"(?{maybe(self.rng, 0.1, ['i', '-i', 's', 'm', 'a'])}:{pattern})", sample
        number = self.opened = self.opened + 1
        pattern, sample = self.alternatives(depth - 1)
        self.groups[number] = ""

        def remember() -> str:
            self.groups[number] = sample()
            return self.groups[number]

        return f"({maybe(self.rng, 0.1, [f'?P<g{number}>'])}{pattern})", remember

    def reference(self, depth: int) -> Part:
        number = self.rng.choice(list(self.groups))
        if self.rng.random() < 0.6:
            return f"(?:\\{number})", lambda: self.groups[number]
        (present, sample), (absent, _) = self.sequence(depth - 1), self.sequence(depth - 1)
        return f"(?({number}){present}{maybe(self.rng, 0.6, ['|' + absent])})", sample

    def assertion(self, depth: int) -> Part:
        if self.rng.random() < 0.6:
            return f"(?{self.rng.choice('=!')}{self.alternatives(depth - 1)[0]})", str
        body = "".join(self.character()[0] for _ in range(self.rng.randint(1, 2))) + maybe(self.rng, 0.1, ANCHORS)
        return f"(?<{self.rng.choice('=!')}{body})", str

    def item(self, depth: int) -> Part:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.08:
            return rng.choice(ANCHORS), str
        if kind < 0.2:
            word = self.letters(rng.choice([2, 2, 3, 4, 7, rng.randint(8, 20)]))
            return re.escape(word), lambda: word
        if kind < 0.45 and depth > 0:
            pattern, sample = self.group(depth)
        elif 0.45 <= kind < 0.51 and depth > 0:
            return self.assertion(depth)
        elif 0.51 <= kind < 0.58 and self.groups:
            pattern, sample = self.reference(depth)
        else:
            pattern, sample = self.character()
        if rng.random() < 0.5:
            return pattern, sample
        repeat, least, most = rng.choice(REPEATS)
        if repeat in "*+" and kind >= 0.58 and rng.random() < 0.1:
            most = 70
        return pattern + repeat + maybe(rng, 0.3, "?"), lambda: "".join(
            sample() for _ in range(rng.randint(least, most))
        )

    def sequence(self, depth: int) -> Part:
        parts = [self.item(depth) for _ in range(self.rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6]))]
        return "".join(pattern for pattern, _ in parts), lambda: "".join(sample() for _, sample in parts)

    def alternatives(self, depth: int) -> Part:
        parts = [self.sequence(depth) for _ in range(self.rng.choice([1, 1, 1, 1, 2, 2, 3]))]
        return "|".join(pattern for pattern, _ in parts), lambda: self.rng.choice(parts)[1]()


def draw_call(builder: Builder, sample: Callable[[], str], as_bytes: bool) -> tuple[str, tuple[Any, ...]]:
    rng, method = builder.rng, builder.rng.choice(METHODS)
    pieces = [
        damaged(rng, sample()[:150], 0.3, builder.alphabet)
        for _ in range(1 if "match" in method else rng.randint(1, 3))
    ]
    if "match" not in method or rng.random() < 0.3:
        pieces += [builder.letters(rng.randint(0, rng.choice([2, 5, 5, 70]))), maybe(rng, 0.3, "\n\n-é€\U0001f600")]
        rng.shuffle(pieces)
    joined = "".join(pieces)
    text, replacement = (
        each.encode("latin-1", "replace") if as_bytes else each
        for each in (joined.swapcase() if rng.random() < 0.1 else joined, rng.choice(["", "-", "<é>", "€"]))
    )
    if method == "subn":
        return method, (replacement, text, rng.choice([0, 0, 1, 2]))
    if method == "split":
        return method, (text, rng.choice([0, 0, 1, 2]))
    start, end = rng.randint(-1, min(len(text) + 1, 6)), len(text) + 1 - rng.randint(0, 6)
    return method, (text, *rng.choice([(), (), (), (start,), (0, end), (start, end)]))


def draw(rng: Random) -> tuple[tuple[Any, ...], list[Any]]:
    """The arguments of `_sre.compile`, and calls of the pattern's methods."""
    as_bytes = rng.random() < 0.25
    builder = Builder(rng, rng.choice(BYTE_ALPHABETS if as_bytes else ALPHABETS))
    flags = sum(int(flag) for flag in (re.I, re.M, re.S) if rng.random() < 0.2)
    flags += int(rng.random() < 0.12 and (re.L if as_bytes else re.A))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        text, sample = builder.alternatives(rng.choice([0, 1, 1, 2, 2, 3]))
        pattern: Any = text.encode("latin-1") if as_bytes else text
        try:
            tree: Any = sre_parse.parse(pattern, flags)
            code = [int(word) for word in sre_compile._code(tree, flags)]  # type: ignore[attr-defined]
            # CPython refuses a few patterns only once it has their code.
            sre_compile.compile(tree, flags)
        except (re.error, RuntimeError):
            return draw(rng)
    names = tree.pattern.groupdict
    numbered = tuple(map({number: name for name, number in names.items()}.get, range(tree.pattern.groups)))
    compiled = pattern, int(flags | tree.pattern.flags), code, len(numbered) - 1, names, numbered
    return compiled, [draw_call(builder, sample, as_bytes) for _ in range(8)]


def disputes(case: Any, expected: str, actual: str) -> Iterator[tuple[str, str, str]]:
    """The calls on which ferropy agrees neither with CPython nor with the model."""
    (pattern, flags, _, groups, _, names), calls = case
    model = Pattern(pattern, flags, names)
    # A case that timed out has one line for all its calls.
    for (method, arguments), theirs, ours in zip(calls, expected.split("\t"), actual.split("\t") * len(calls)):
        if ours != theirs and not (groups and ours == attempt(call_pattern, model, method, arguments)):
            yield f"re.compile({pattern!a}, {flags}).{method}{arguments!a}", theirs, ours


TARGET = Target("use_pattern", draw, disputes)
