"""Expressions that use `format`, `str.format`, `%` on str and bytes, and f-strings."""

from __future__ import annotations

import re
from random import Random

from number_text import complex_expression, float_expression, integer
from target import Target, damaged, maybe, unless

LETTERS = ["abc xyz", "ab", "aé\xff", "a€\u0100", "a\U0001f600€é", "a\0\n'\"\\\ud800"]
FRAGMENTS = [*"{}{}[]()!:.%%*#+- ,_0<^=dsrfxcné€\0\U0001f600\u0663", "7", "12", "9" * 20]
ODD_VALUES = """None True False () (1,) [1,'é'] {'a':1} b'by\\xfftes' bytearray(b'ab') Int(65) Float(2.5)
    Str('é') Custom() Index() Failing() 2j 65 255 256 0x20ac 0x10ffff 0x110000 'c' '€' b'c' bytearray(b'c')""".split()
CODES = {"int": "dddbcoxXnfe%g", "float": "eEfffFgGn%", "complex": "eEfFgGn", "str": "s", "odd": "sdfc"}
PERCENT_CODES = {"int": "dddiuoxXcsrf", "float": "eEfffFgGdsr", "complex": "sr", "str": "sssrac", "odd": "sdfcraxb"}


def text(rng: Random, longest: int = 6) -> str:
    return "".join(rng.choices(rng.choice(LETTERS[:2] + LETTERS), k=rng.randint(0, longest)))


def kind(rng: Random) -> str:
    return rng.choices(list(CODES), [5, 5, 1, 3, 2])[0]


def value(rng: Random, kind: str) -> str:
    if kind == "int":
        return hex(rng.choice([rng.randint(-9, 300), rng.randint(-(10**7), 10**7), integer(rng)]))
    if kind == "str":
        return ascii(text(rng, rng.choice([2, 12, 40])))
    if kind == "odd":
        return rng.choice(ODD_VALUES)
    return float_expression(rng) if kind == "float" else complex_expression(rng)


def size(rng: Random) -> str:
    return str(rng.randint(0, rng.choice([3, 8, 8, 20, 20, 40, 400])))


def code(rng: Random, table: dict[str, str], kind: str) -> str:
    return rng.choice(table[kind if rng.random() < 0.95 else rng.choice(list(table))])


def spec(rng: Random, kind: str) -> str:
    """Mostly one that suits the kind of value."""
    busy = rng.choice([0.1, 0.5, 1])
    numeric = busy * (0.05 if kind == "str" else 1)
    parts = [
        maybe(rng, 0.5 * busy, [maybe(rng, 0.6, "*00 x<é€\U0001f600\0") + rng.choice("<>^=")]),
        maybe(rng, 0.5 * numeric, "+- "),
        maybe(rng, 0.3 * numeric, "#"),
        maybe(rng, 0.4 * numeric, "0"),
        maybe(rng, 0.6, [size(rng)]),
        maybe(rng, 0.4 * numeric, ",_"),
        maybe(rng, 0.03 if kind == "int" else 0.6, ["." + size(rng)]),
        maybe(rng, 0.75, [code(rng, CODES, kind)]),
    ]
    return damaged(rng, "".join(parts), 0.08, FRAGMENTS)


def format_call(rng: Random) -> str:
    chosen = kind(rng)
    return rng.choice(["format(%s, %a)"] * 5 + ["(%s).__format__(%a)"]) % (value(rng, chosen), spec(rng, chosen))


def braces(rng: Random, names: list[str], kinds: list[str]) -> str:
    template = text(rng)
    for name, chosen in zip(names, kinds):
        path = maybe(rng, 0.06, [".real", ".imag.real", "[0]", "[a]", "[-1]", ".missing", ".__class__.__name__"])
        conversion = maybe(rng, 0.15, ["!r", "!s", "!a"])
        nested = rng.choice(["{width}", ">{width}.{width}", "{fill}^{width}", "{width:{width}}", "{}", "{width!r:>02}"])
        layout = nested if rng.random() < 0.08 else spec(rng, "str" if conversion else chosen)
        template += "{" + name + path + conversion + maybe(rng, 0.65, [":" + layout]) + "}"
        template += text(rng) + maybe(rng, 0.1, ["{{", "}}", "{{}}"])
    return damaged(rng, template, 0.15, FRAGMENTS)


def format_method(rng: Random) -> str:
    kinds = [kind(rng) for _ in range(rng.randint(1, 3))]
    values = [value(rng, chosen) for chosen in kinds]
    named = "".join(f"{name}={each}, " for name, each in zip("xyé", values)) + f"width={size(rng)}, fill='€'"
    names = rng.choice([["", "", ""], ["0", "1", "2"], list("xyé"), rng.choices(["", "0", "01", "x", "3"], k=3)])
    template = braces(rng, names, kinds)
    if names[0] == "x" and rng.random() < 0.3:
        return f"{template!a}.format_map(dict({named}))"
    return f"{template!a}.format({', '.join(values)}{', ' + named if 'x' in names or 'width' in template else ''})"


def f_string(rng: Random) -> str:
    kinds = [kind(rng) for _ in range(rng.randint(1, 3))]
    named = "".join(f"{name}={value(rng, chosen)}, " for name, chosen in zip("xyz", kinds))
    literal = repr(braces(rng, [rng.choice([name] * 6 + [f" {name} ", f"({name},)"]) for name in "xyz"], kinds))
    return f"eval({rng.choice(['f'] * 5 + ['rf']) + literal!a}, dict({named}width={size(rng)}, fill='€'))"


def percent(rng: Random) -> str:
    by_name, as_bytes, busy = rng.random() < 0.15, rng.random() < 0.35, rng.choice([0.1, 0.6])
    template, values = text(rng), []
    for name in ["a", "é", "(b)"][: rng.choice([1, 1, 2, 3])]:
        chosen = kind(rng)
        flags = "".join(rng.choices("-+ #00", k=rng.randint(1, 3)))
        layout = maybe(rng, busy, [flags]) + maybe(rng, busy, [size(rng)] * 6 + ["*"])
        layout += maybe(rng, 0.6 if chosen == "float" else busy / 2, ["." + size(rng)] * 6 + [".*", "."])
        template += "%" + f"({name})" * by_name + layout + maybe(rng, 0.03, "hlL") + code(rng, PERCENT_CODES, chosen)
        template += text(rng) + maybe(rng, 0.08, ["%%"])
        argument = value(rng, chosen)
        if as_bytes and chosen == "str":
            argument += ".encode('latin-1', 'replace')"
        if by_name:
            values.append(f"{name.encode('latin-1') if as_bytes else name!a}: {argument}")
        else:
            values += [maybe(rng, 0.2, "-") + size(rng) for _ in range(layout.count("*"))] + [argument]
    template = damaged(rng, template, 0.15, FRAGMENTS)
    left = ascii(template)
    if as_bytes:
        left = rng.choice(["%a", "%a", "bytearray(%a)"]) % template.encode("latin-1", "replace")
    shape = "{%s}" if by_name else rng.choice(["(%s)", "(%s,)"])
    return f"{left} % {shape % ', '.join(values)}"


def draw(rng: Random) -> str:
    return rng.choices([format_call, format_method, f_string, percent], [4, 3, 2, 4])[0](rng)


def excuses(expected: str, actual: str) -> bool:
    # CPython can leave a zero at the end of the digits when `g` rounds a whole number of up to 15 digits down.
    zeros = [len(re.findall(r"\.\d*0[eE]\+(0\d|1[0-4])", line)) for line in (expected, actual)]
    # It also fails to build the message about a format character from 128 up in bytes.
    lost_message = expected == "('ValueError', '')" and "unsupported format character" in actual
    # And it allocates for a huge precision, even where the digits end early.
    return zeros[0] > zeros[1] or lost_message or "MemoryError" in expected


TARGET = Target("evaluate", draw, unless(excuses))
