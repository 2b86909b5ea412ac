"""Each operator, hot on one kind of operand and then given every other, in each operand position."""
VALUES = [0, 1, -1, 7, -7, 256, 257, 2**30 - 1, 2**30, -(2**30), 2**53 + 1, 2**60 - 1, 2**60, -(2**62), True]
VALUES += [0.0, -0.0, 1.5, -2.25, 1e308, float("inf"), float("nan"), "s", None]
SHAPES = [
    "return a OP b",
    "c = a OP b; return c",
    "return (a OP b) + 0",
    "return (a + 0) OP (b + 0)",
    "return (a * 1) OP ident(b)",
    "return a OP 3",
    "return 2.5 OP b",
    "return 1 if a OP b else 2",
    "c = a + 1000; d = c; c = c OP b; return c, d",
]


def ident(value):
    return value


def is_affordable(operator, a, b):
    is_large = isinstance(b, int) and abs(b) > 300
    repeats = operator == "*" and isinstance(a, int) and abs(a) > 300 and b == "s"
    return not (is_large and (operator in ("**", "<<") or a == "s") or repeats)


for operator in "+ - * / // % ** & | ^ << >> < <= == != > >=".split():
    checksum = 0
    for shape in SHAPES:
        for warm in ((5, 3), (2.5, 1.5)):
            scope = {"ident": ident}
            exec("def f(a, b):\n    " + shape.replace("OP", operator), scope)
            pairs = [warm] * 20 + [(a, b) for a in VALUES for b in VALUES if is_affordable(operator, a, b)]
            for a, b in pairs:
                try:
                    outcome = repr(scope["f"](a, b))
                except Exception as error:
                    outcome = repr(error)
                checksum = hash((checksum, outcome))
    print(operator, checksum)
