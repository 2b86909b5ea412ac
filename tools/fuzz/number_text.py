"""Expressions that turn ints, floats and complex numbers into text and back."""

from __future__ import annotations

import re
import struct
from decimal import Context, Decimal
from random import Random

from target import Target, damaged, maybe

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
ZEROS = "\u0660\u0966\uff10\U0001d7ce"
SPACES = [" ", "  ", "\t", "\n", "\v\f\r", "\x1c", "\x85", "\xa0", "\u2003", "\u3000"]
FRAGMENTS = [*"0019__+-..eEjJxXobpPLzé²\0 ()\u0663\ud800", "__", "0x", "inf", "nan", "e9", "00"]
SPECIAL = ["inf", "Infinity", "iNF", "nan", "NaN", "infinit", "INFINITY"]
EXACT = Context(prec=2000)


def integer(rng: Random) -> int:
    """Mostly near the edge of a digit, a word or a power of ten."""
    size = rng.choice([4, 8, 30, 31, 53, 60, 63, 64, 90, 128, 300, 1024, rng.randint(1, 5000)])
    edge = rng.choice(
        [0, 1 << size, 10 ** (size // 3), 5 * 10 ** (size // 3), rng.getrandbits(size) << rng.randrange(40)]
    )
    return int(rng.choice([1, 1, -1]) * (edge + rng.choice([0, 0, 1, -1, rng.getrandbits(size)])))


def from_bits(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("Q", bits % 2**64))[0])


def neighbour(value: float, steps: int) -> float:
    return from_bits(struct.unpack("Q", struct.pack("d", value))[0] + steps)


def real(rng: Random) -> float:
    """Any bits, short decimals, exact ties, powers, and the neighbours of those."""
    options = [
        from_bits(rng.getrandbits(rng.choice([64, 64, 52, 10]))),
        float(f"{rng.randrange(10 ** rng.randint(1, 17))}e{rng.randint(-20, 8)}"),
        float(f"{rng.randrange(1000)}5e{rng.randint(-8, 3)}"),
        float(f"{rng.choice(['1', '9.5', '9.9995', '9.999995', '9.9999999'])}e{rng.randint(-7, 23)}"),
        float(f"{rng.randrange(100)}e{rng.randint(-326, 309)}"),
        rng.getrandbits(rng.randint(1, 53)) / 2 ** rng.randint(0, 12),
        2.0 ** rng.choice([rng.randint(-1074, 1023), rng.randint(-10, 70)]),
        rng.random() * 10 ** rng.randint(-5, 17),
        rng.choice([0.0, 0.0, 0.5, 1.0, float("inf"), float("nan"), 1.7976931348623157e308]),
    ]
    return neighbour(rng.choice(options), rng.choice([0, 0, 0, 0, 1, -1])) * rng.choice([1, 1, -1])


def float_expression(rng: Random) -> str:
    return f"float.fromhex('{real(rng).hex()}')"


def complex_expression(rng: Random) -> str:
    return f"complex({float_expression(rng)}, {float_expression(rng)})"


def digits(rng: Random, base: int, count: int) -> str:
    alphabet = rng.choice([DIGITS[:base]] * 4 + [DIGITS[:base].upper(), "0" * 30 + "1", DIGITS[base - 1]])
    return "".join(rng.choices(alphabet, k=count))


def dressed(rng: Random, text: str) -> str:
    """The text as an expression, at times with underscores, other scripts' digits, spaces or damage, or as bytes."""
    if rng.random() < 0.15:
        text = "".join(
            a + "_" * (a.isalnum() and b.isdigit() and rng.random() < 0.3) for a, b in zip(text, text[1:] + " ")
        )
    if rng.random() < 0.1:
        text = "".join(
            chr(ord(rng.choice(ZEROS)) + int(ch)) if ch.isdigit() and rng.random() < 0.5 else ch for ch in text
        )
    text = damaged(rng, maybe(rng, 0.1, SPACES) + text + maybe(rng, 0.1, SPACES), 0.25, FRAGMENTS)
    if rng.random() < 0.85:
        return rng.choice(["%a"] * 20 + ["Str(%a)"]) % text
    data = text.encode("latin-1", "replace")
    return rng.choice(["%a", "%a", "bytearray(%a)", "memoryview(%a + b'7')[:-1]"]) % data


def sign(rng: Random) -> str:
    return maybe(rng, 0.35, "--+")


def parse_int(rng: Random) -> str:
    base = rng.choice([10, 10, 10, 2, 8, 16, rng.randint(2, 36), rng.randint(2, 36)])
    long = rng.choice([rng.randint(60, 1500), rng.randint(4295, 4305), rng.randint(1500, 20000)])
    count = long if rng.random() < 0.03 else rng.randint(1, rng.choice([3, 12, 22, 70]))
    prefix = maybe(rng, 0.5, {2: ["0b", "0B"], 8: ["0o", "0O"], 16: ["0x", "0X", "0x_"]}.get(base, [""]))
    text = dressed(rng, sign(rng) + prefix + maybe(rng, 0.1, ["0", "000"]) + digits(rng, base, count))
    argument = rng.choice([f", {base}"] * 6 + [f", base={base}", ", 0", ", 0", f", {rng.randint(-1, 38)}"])
    call = f"{rng.choice(['int'] * 20 + ['Int'])}({text}{'' if base == 10 and rng.random() < 0.6 else argument})"
    return f"unlimited(lambda: {call})" if count > 4000 and rng.random() < 0.6 else call


def print_int(rng: Random) -> str:
    if rng.random() < 0.03:
        power = rng.choice([rng.randint(4297, 4302), rng.randint(300, 9000)])
        number = rng.choice([f"10**{power} - 1", f"-10**{power}", f"7**{power}", f"10**{power} + 3**{power // 2}"])
        return rng.choice(["str(%s)", "unlimited(lambda: str(%s))"]) % number
    uses = ["str(%s)", "repr(%s)", "bin(%s)", "oct(%s)", "hex(%s)", "float(%s)", "complex(%s)", "round(%s)"]
    return rng.choice([*uses, *[f"round(%s, {rng.randint(-25, 2)})"] * 3]) % hex(integer(rng))


def decimal_text(rng: Random) -> str:
    value, kind = abs(real(rng)), rng.random()
    if kind < 0.25 and value < 1e308:
        # Exactly between two floats, or a hair to either side.
        tie = EXACT.divide(EXACT.add(Decimal(value), Decimal(neighbour(value, 1))), 2)
        return format(
            rng.choice([tie, EXACT.next_plus(tie), EXACT.next_minus(tie)]), rng.choice(["e", "f", ".18e", ".30e"])
        )
    if kind < 0.5:
        return rng.choice(["%r", "%r", "%.17g", "%.15g", "%f", "%.25E"]) % value
    if kind < 0.55:
        return rng.choice(SPECIAL)
    whole, fraction = (digits(rng, 10, rng.randint(0, rng.choice([2, 9, 9, 20, 25, 400]))) for _ in range(2))
    exponent = rng.choice([rng.randrange(25), rng.randrange(400), rng.randrange(290, 345), 10 ** rng.randrange(25)])
    return whole + maybe(rng, 0.7, ["." + fraction]) + maybe(rng, 0.5, [f"{rng.choice('eE')}{sign(rng)}{exponent}"])


def parse_float(rng: Random) -> str:
    return f"float({dressed(rng, sign(rng) + decimal_text(rng))})"


def parse_hex_float(rng: Random) -> str:
    whole = rng.choice(["1", "0", "", digits(rng, 16, rng.randint(1, 20))])
    fraction = digits(rng, 16, rng.choice([0, 3, 12, 13, 13, 40])) + maybe(
        rng, 0.5, ["8", "80", "8001", "7f", "4", "c"]
    )
    exponent = rng.choice(
        [rng.randint(-9, 9), rng.randint(-1130, -1015), rng.randint(960, 1030), integer(rng) % 10**22]
    )
    text = maybe(rng, 0.8, ["0x", "0X"]) + whole + maybe(rng, 0.8, ["." + fraction]) + maybe(rng, 0.8, [f"p{exponent}"])
    return f"float.fromhex({dressed(rng, sign(rng) + rng.choice([text] * 12 + [rng.choice(SPECIAL)]))})"


def parse_complex(rng: Random) -> str:
    imaginary = maybe(rng, 0.9, [decimal_text(rng)]) + rng.choice("jjJ")
    text = sign(rng) + rng.choice(
        [decimal_text(rng), imaginary, *[decimal_text(rng) + rng.choice("+-") + imaginary] * 2]
    )
    return f"complex({dressed(rng, rng.choice(['%s', '%s', '(%s)', '( %s )']) % text)})"


def print_float(rng: Random) -> str:
    if rng.random() < 0.1:
        return f"repr({complex_expression(rng)})"
    places = rng.choice([rng.randint(0, 6), rng.randint(-25, 25), rng.randint(-330, 330), integer(rng)])
    uses = ["repr(%s)", "repr(%s)", "str(%s)", "%s.hex()", "round(%s)", "int(%s)", "%s.as_integer_ratio()"]
    return rng.choice([*uses, *[f"round(%s, {places})"] * 4]) % float_expression(rng)


def literal(rng: Random) -> str:
    text = rng.choice([decimal_text(rng) + maybe(rng, 0.2, "jJ"), rng.choice([str, hex, oct, bin])(integer(rng))])
    return f"eval({damaged(rng, text, 0.3, '0019__.eEjxob')!a})"


def draw(rng: Random) -> str:
    kinds = [parse_int, print_int, parse_float, parse_hex_float, parse_complex, print_float, literal]
    return rng.choices(kinds, [4, 2, 4, 2, 2, 4, 1])[0](rng)


def disputes(case: str, expected: str, actual: str) -> list[tuple[str, str, str]]:
    # To round half of the smallest float to even, CPython reads a digit too many, and may go up.
    rounds_a_tie_up = re.search(r"0[xX]\.?8[0._]*p", case) and "5e-324" in expected and "0.0 " in actual
    return [] if rounds_a_tie_up else [(case, expected, actual)]


TARGET = Target("evaluate", draw, disputes)
