"""Every function of math, at its special values."""

import math


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


def outcome(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        return "%s: %s" % (type(error).__name__, error)


def digest(name, outcomes):
    text = "\n".join(outcomes).encode()
    print(name, len(text), int.from_bytes(text, "little") % 1000000007)


def rounded(function):
    """The last digits of a transcendental function depend on the C library."""
    return lambda *args: "%.10g" % function(*args)


sizes = [0.0, 5e-324, 1e-25, 0.3, 0.5, 1.0, 2.0, 2.5, 7, 24.0, 150.5, 171.7, 200.5, 710.0, 1e308, math.inf]
values = sizes + [-size for size in sizes] + [math.nan]
for name in """acos acosh asin asinh atan atanh cos cosh erf erfc exp expm1 gamma lgamma log log1p log2 log10
               sin sinh tan tanh""".split():
    digest(name, [outcome(rounded(getattr(math, name)), x) for x in values + [10**400, "a"]])
for name in "ceil floor trunc degrees radians fabs frexp modf sqrt isfinite isinf isnan".split():
    digest(name, [outcome(getattr(math, name), x) for x in values + [10**400, "a"]])
for name in "atan2 hypot log pow".split():
    digest(name, [outcome(rounded(getattr(math, name)), x, y) for x in values for y in values])
for name in "copysign fmod remainder isclose".split():
    digest(name, [outcome(getattr(math, name), x, y) for x in values for y in values])
digest("ldexp", [outcome(math.ldexp, x, n) for x in values for n in (-(2**70), -1074, 0, 5, 2**70, 1.0)])
digest("fsum", [outcome(math.fsum, [x, y, x]) for x in values for y in values])
digest("factorial", [outcome(math.factorial, n) for n in [*range(-1, 140), 1000, 5.0, 1.5, math.inf, 2**70, "a"]])
digest("gcd", [outcome(math.gcd, 6**a * 35, -(10**b) * 7) for a in range(0, 200, 13) for b in range(0, 200, 11)])

show(r"""
math.pi, math.e, math.tau, math.gcd(0, 0), math.gcd(0, -(2**70)), math.fsum([0.1] * 10), math.fsum([1e16, 1.0, 1e-16])
math.isclose(1, 1.1, rel_tol=0.1), math.isclose(a=0, b=1e-12, abs_tol=1e-9)
math.isclose(1, 1, rel_tol=-1)
math.fsum([math.inf, -math.inf])
math.gcd(1.0, 1)
math.log()
math.atan2(1)
math.pow(1)
""")
