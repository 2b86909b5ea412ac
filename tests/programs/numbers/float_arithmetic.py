"""Operators, rounding and text of floats and complex numbers at their special values, as digests."""


def outcome(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        return "%s: %s" % (type(error).__name__, error)


def digest(name, outcomes):
    text = "\n".join(outcomes).encode()
    print(name, len(text), int.from_bytes(text, "little") % 1000000007)


inf, nan = float("inf"), float("nan")
sizes = [0.0, 5e-324, 2.2250738585072014e-308, 1e-5, 0.1, 0.5, 1.0, 2.0, 2.5, 2.675, 3.0, 123456.789, 2**50 + 0.25]
sizes += [2.0**-44, 1e16, 1e22, 1e23, 1.7976931348623157e308, inf]
values = sizes + [-size for size in sizes] + [nan]

for name in "add sub mul truediv floordiv mod divmod pow lt eq".split():
    method = getattr(float, "__%s__" % name)
    digest(name, [outcome(method, a, b) for a in values for b in values + [0, -3, 10**400]])
for function in repr, hash, int, round, abs, bool, float.hex, float.is_integer, float.as_integer_ratio:
    digest(function.__name__, [outcome(function, a) for a in values])
digest("round", [outcome(round, a, b) for a in values for b in (-400, -308, -22, -5, -1, 0, 1, 2, 17, 25, 323, 2**70)])
digest("read back", [repr((float(repr(a)), float.fromhex(a.hex()))) for a in values])
digest("powers of two", [repr(2.0**exponent) for exponent in range(-1074, 1024)])

parts = [0.0, -0.0, 1.0, -2.5, 3.0, 101.0, 1e300, inf, nan]
numbers = [complex(real, imag) for real in parts for imag in parts]
for name in "add sub mul truediv pow eq".split():
    method = getattr(complex, "__%s__" % name)
    digest("complex " + name, [outcome(method, a, b) for a in numbers for b in numbers[::2] + [2, -1.0]])
for function in repr, hash, abs, bool, complex.conjugate, complex.__neg__, lambda a: complex(repr(a)):
    digest("complex " + function.__name__, [outcome(function, a) for a in numbers])
digest("complex new", [outcome(complex, a, b) for a in numbers[::5] + parts for b in numbers[::5] + parts])
