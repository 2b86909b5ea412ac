"""Random programs from a grammar that leans towards the compiler's special cases."""

from __future__ import annotations

import random
import re

# `$rule` stands for one of that rule's alternatives. The first few of each rule do not recurse.
RULES = {
    "name": "a¦b¦c¦a¦b¦__p¦__class__¦super¦f¦é¦ﬁ¦__d__",
    "number": "0¦1¦2¦3¦255¦1.0¦0.0¦1e999¦2j¦0x_ff¦0o17¦1_000¦64¦127¦4096¦9223372036854775808¦" + "7" * 39,
    "text": r"""''¦'a'¦"é"¦'\n\x41'¦b'x'¦r'\d'¦'\ud800'¦'a' "b"¦'%s'¦'''x""" + "\ny'''",
    "atom": "$name¦$name¦$name¦$number¦$number¦$text¦None¦True¦False¦...¦__debug__¦()",
    "op": "+¦-¦*¦*¦/¦//¦%¦**¦<<¦>>¦&¦|¦^¦@",
    "cmp": "<¦==¦!=¦>=¦in¦not in¦is¦is not",
    "field": "{$name}¦{$name!r}¦{$name:>{$name}}¦x{{"
    "¦{$name + $number:3}¦{$name[$number]!s}¦{ {$name} }¦\\N{EN DASH}¦\\t",
    "expr": "$atom¦$atom¦$atom¦$atom¦$operand $op $operand¦$operand $op $operand $op $operand¦-$operand¦~$operand"
    "¦not $operand¦$operand and $expr¦$operand or $operand and $operand¦$operand $cmp $operand¦$operand"
    "¦$operand $cmp $operand $cmp $operand¦$operand if $operand else $expr¦lambda $parameters: $expr¦$operand¦$operand",
    "operand": "$atom¦$atom¦$atom¦$atom¦($expr)¦($expr)¦(\n$expr\n)¦($items,)¦[$items]¦{$items}¦{$entries}"
    "¦($expr).$name"
    "¦$name($arguments)¦$name.$name($arguments)¦$operand[$slice]¦[$expr $clauses]¦{$expr $clauses}¦($expr $clauses)"
    '¦{$expr: $expr $clauses}¦f"$field$field"¦f"""\n$field\n$field"""¦$suspension¦($number, $number)',
    "suspension": "$name¦$name¦$name¦$name¦(yield)¦(yield $expr)¦(yield from $expr)¦(await $name)",
    "items": "$atom¦$atom, $atom¦$number, $number, $number¦$expr¦$expr, $items¦*$operand, $items¦$expr,\n$items",
    "entries": "$atom: $atom¦$number: $name, $text: $name¦**$name¦$expr: $expr¦$entries,\n$entries",
    "arguments": "¦$atom¦k=$atom¦$items¦$items, k=$expr, l=$expr¦$items, **$expr¦k=$expr, **$name, l=$expr, m=1",
    "slice": "$atom¦:¦0¦$expr¦$expr:$expr¦::$expr¦$slice, $slice",
    "clauses": "for $name in $atom¦for a in b¦for $target in $operand¦for $name in $name if $operand¦$clauses $clauses"
    "¦for $name in $name¦async for $name in $name",
    "parameters": "¦a¦a, b=$atom¦*a¦a, *, __p=$expr, b¦a=$expr, *b, **c",
    "signature": "¦a¦a, b¦$parameters¦a: $expr, *b: $expr, __p: $expr = $expr",
    "single": "$name¦$name¦$name¦$name.$name¦$name[$slice]",
    "target": "$name¦$name¦$name¦$single¦$target, $target¦[$name, *$single]¦($target)",
    "simple": "pass¦$name = $atom¦$name¦$target = $expr¦$target = $target = $expr¦a, b = $expr, $expr¦$expr¦$expr¦$text"
    "¦a, b, c = b, c, $expr¦$single $op= $expr¦$single: $expr¦$single: $expr = $expr¦del $single¦assert $expr, $expr"
    "¦assert $expr¦raise $expr from $expr¦raise¦import a.b.c as $name, __p.q¦from .a import $name as $name, b"
    "¦$simple; $simple¦$rare",
    "rare": "pass¦pass¦pass¦return¦return $expr¦break¦continue¦global $name¦nonlocal $name¦from a import *",
}
COMPOUND = [
    ["if $expr:"],
    ["if $expr:", "else:"],
    ["if $expr:", "elif $expr:", "else:"],
    ["while $expr:"],
    ["while $expr:", "else:"],
    ["for $target in $expr:"],
    ["for $target in $expr:", "else:"],
    ["try:", "finally:"],
    ["try:", "except $expr as $name:", "except:"],
    ["try:", "except $expr:", "else:", "finally:"],
    ["with $expr as $single, $expr:"],
    ["def $name($signature):"],
    ["def $name($signature) -> $expr:"],
    ["async def $name($signature):"],
    ["class $name:"],
    ["@a.b", "class $name($arguments):"],
]
ASYNCHRONOUS = [["async for $target in $expr:", "else:"], ["async with $expr as $single, $expr:"]]
ALTERNATIVES = {name: rule.split("¦") for name, rule in RULES.items()}


def expand(rng: random.Random, template: str, budget: int) -> str:
    def choose(match: re.Match[str]) -> str:
        alternatives = ALTERNATIVES[match[1]]
        leaf = match[1] in ("name", "number", "text", "atom", "op", "cmp")
        return expand(rng, rng.choice(alternatives if budget > 0 or leaf else alternatives[:2]), budget - 1)

    return re.sub(r"\$([a-z]+)", choose, template)


def block(rng: random.Random, depth: int, heads: tuple[str, ...] = ()) -> list[str]:
    """The lines of a block, within the statements whose first words are `heads`."""
    scope = max((index for index, head in enumerate(heads) if head in ("def", "async def", "class")), default=-1)
    exits = ["return $expr", "return", "yield $expr"] if scope >= 0 and heads[scope] != "class" else []
    exits += ["break", "continue"] if {"for", "while"} & set(heads[scope + 1 :]) else []
    compound = COMPOUND + (ASYNCHRONOUS if scope >= 0 and heads[scope] == "async def" else [])
    indent, lines = " " * len(heads), []
    for _ in range(rng.randint(1, 3)):
        if depth > 0 and rng.random() < 0.55:
            for clause in rng.choice(compound):
                lines.append(indent + expand(rng, clause, rng.randint(0, 3)))
                head = "async def" if clause.startswith("async def") else clause.split()[0]
                lines += [] if head[0] == "@" else block(rng, depth - 1, (*heads, head))
        else:
            template = rng.choice(exits) if exits and rng.random() < 0.3 else "$simple"
            lines.append(indent + expand(rng, template, rng.randint(1, 4)))
        if rng.random() < 0.01:
            lines.append(rng.choice(["\n" * rng.randint(120, 300), indent + "a.b;" * rng.randint(30, 90)]))
    return lines
