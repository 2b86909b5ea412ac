"""A slow and plain regular expression matcher, which decides who is right when the two engines disagree.

Its state is never changed in place, so backtracking cannot leave a stale group, as CPython 3.7's can.
"""

from __future__ import annotations

import functools
import itertools
import sre_compile
import sre_parse
from typing import Any, Iterator, NamedTuple, Optional, Tuple

# What is left to match: an operation's name, its argument, the flags in force, and what follows.
Todo = Optional[Tuple[str, Any, int, Any]]


class State(NamedTuple):
    pos: int
    # The start and end of each group, from group 0 on; -1 if unset.
    marks: tuple[int, ...]
    lastindex: int | None = None

    def span(self, group: int) -> tuple[int, int]:
        start, end = self.marks[2 * group : 2 * group + 2]
        return (start, end) if 0 <= start <= end else (-1, -1)


class Match:
    def __init__(self, state: State, names: tuple[str | None, ...], text: Any, pos: int, endpos: int) -> None:
        self.regs = tuple(map(state.span, range(len(names))))
        self.lastindex, self.lastgroup, self.pos, self.endpos = (
            state.lastindex,
            names[state.lastindex or 0],
            pos,
            endpos,
        )
        self.texts = [text[start:end] if start >= 0 else None for start, end in self.regs]


@functools.lru_cache(maxsize=1000)
def leaf(operation: Any, argument: Any, flags: int) -> Any:
    """A character test or an anchor, compiled alone."""
    context: Any = sre_parse.parse("").pattern  # type: ignore[attr-defined]
    context.flags = flags
    return sre_compile.compile(sre_parse.SubPattern(context, [(operation, argument)]), 0)


def then(items: Any, flags: int, rest: Todo) -> Todo:
    for operation, argument in reversed(list(items)):
        name = str(operation)
        # Lists become tuples, so that `ends` can remember what it has tried.
        if name in ("BRANCH", "IN"):
            argument = tuple(argument[1] if name == "BRANCH" else argument)
        rest = name, argument, flags, rest
    return rest


def choices(todo: tuple[str, Any, int, Any], state: State, text: Any) -> Iterator[tuple[Todo, State]]:
    """The ways to go on from one operation, best first."""
    name, argument, flags, rest = todo
    if name == "BRANCH":
        yield from ((then(items, flags, rest), state) for items in argument)
    elif name == "SUBPATTERN":
        group, added, removed, items = argument
        inner = sre_compile._combine_flags(flags, added, removed)  # type: ignore[attr-defined]
        yield then([("MARK", 2 * group), *items, ("MARK", 2 * group + 1)] if group else items, inner, rest), state
    elif name == "MARK":
        marks = (*state.marks[:argument], state.pos, *state.marks[argument + 1 :])
        yield rest, State(state.pos, marks, argument // 2 if argument % 2 else state.lastindex)
    elif name in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, items, round_start = argument if len(argument) == 4 else (*argument, -1)
        again = (
            name,
            (max(least - 1, 0), most - (most != sre_parse.MAXREPEAT), items, -1 if least > 0 else state.pos),
            flags,
            rest,
        )
        # An optional round that matched nothing is the last.
        ways = [then(items, flags, again)] * (most > 0 and state.pos != round_start) + [rest] * (least <= 0)
        yield from ((way, state) for way in (ways if name == "MAX_REPEAT" else ways[::-1]))
    elif name in ("ASSERT", "ASSERT_NOT"):
        direction, items = argument
        start = state.pos - (items.getwidth()[0] if direction < 0 else 0)
        found = next(ends(then(items, flags, None), state._replace(pos=start), text), None) if start >= 0 else None
        if (found is not None) == (name == "ASSERT"):
            yield rest, (found or state)._replace(pos=state.pos)
    elif name == "GROUPREF_EXISTS":
        group, present, absent = argument
        yield then(present if state.span(group)[0] >= 0 else absent or [], flags, rest), state
    elif name == "GROUPREF":
        start, end = state.span(argument)
        halves = text[start:end], text[state.pos : state.pos + end - start]
        twice = f"(?s)(.{{{end - start}}})\\1"
        pattern = sre_compile.compile(twice if isinstance(text, str) else twice.encode(), flags)
        if start >= 0 and pattern.match(halves[0] + halves[1]):
            yield rest, state._replace(pos=state.pos + end - start)
    else:
        test = leaf(getattr(sre_parse, name), argument, flags)
        passed = test.match(text, state.pos)
        if passed:
            yield rest, state._replace(pos=passed.end())


def ends(todo: Todo, state: State, text: Any) -> Iterator[State]:
    stack, tried = [(todo, state)], set()
    while stack:
        todo, state = stack.pop()
        if todo is None:
            yield state
        elif (todo, state) not in tried:
            tried.add((todo, state))
            stack += reversed(list(choices(todo, state, text)))


class Pattern:
    """The methods of a compiled pattern that the fuzzer calls."""

    def __init__(self, pattern: Any, flags: int, names: tuple[str | None, ...]) -> None:
        self.names = names
        self.todo = then(sre_parse.parse(pattern, flags), flags, None)

    def scan(self, text: Any, pos: int = 0, endpos: int = 1 << 30, mode: str = "search") -> Iterator[Match]:
        pos, endpos = (min(max(index, 0), len(text)) for index in (pos, endpos))
        start, least_end = pos, endpos if mode == "fullmatch" else pos
        while start <= (endpos if mode == "search" else min(pos, endpos)):
            tries = ends(self.todo, State(start, (-1,) * 2 * len(self.names)), text[:endpos])
            found = next((state for state in tries if state.pos >= least_end), None)
            if found:
                yield Match(found._replace(marks=(start, found.pos, *found.marks[2:])), self.names, text, pos, endpos)
                least_end = found.pos + (found.pos == start)
            start = found.pos if found else start + 1

    def search(self, *arguments: Any) -> Match | None:
        return next(self.scan(*arguments), None)

    def match(self, *arguments: Any) -> Match | None:
        return next(self.scan(*arguments, mode="match"), None)  # type: ignore[misc]

    def fullmatch(self, *arguments: Any) -> Match | None:
        return next(self.scan(*arguments, mode="fullmatch"), None)  # type: ignore[misc]

    finditer = scan

    def findall(self, text: Any, *bounds: Any) -> list[Any]:
        rows = [[each or text[:0] for each in match.texts[1:] or match.texts] for match in self.scan(text, *bounds)]
        return [tuple(row) if len(row) > 1 else row[0] for row in rows]

    def split(self, text: Any, count: int) -> list[Any]:
        pieces, start = [], 0
        for match in itertools.islice(self.scan(text), count or None):
            pieces += [text[start : match.regs[0][0]], *match.texts[1:]]
            start = match.regs[0][1]
        return [*pieces, text[start:]]

    def subn(self, replacement: Any, text: Any, count: int) -> tuple[Any, int]:
        between = self.split(text, count)[:: len(self.names)]
        return replacement.join(between), len(between) - 1
