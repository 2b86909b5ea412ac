"""The format mini-language on ints, floats and complex numbers."""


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


layouts = [pad + sign + width for pad in ("", "<", "*^", "=", "0=", "\u20ac>") for sign in ("", "+", " #")
           for width in ("", "012", "13,", "014_")]
ints = [0, -7, 65, 1234567, -(2**70), True]
floats = [0.0, -0.0, 0.5, 2.5, -1234567.891, 1e-7, 99999.95, 1e16, 1e100, float("inf"), float("nan")]
for kind in ["", *"bcdoxXnef%s"]:
    digest("int " + kind, [outcome(format, value, layout + kind) for value in ints for layout in layouts])
for kind in ["", *"eEfFgGn%d"]:
    endings = [precision + kind for precision in ("", ".0", ".3", ".20")]
    digest("float " + kind, [outcome(format, value, layout + ending)
                             for value in floats for layout in layouts for ending in endings])
    digest("complex " + kind, [outcome(format, value, layout + ending)
                               for value in (0j, -1.5j, 12345.678 - 1e9j) for layout in layouts for ending in endings])

show(r"""
format(1234567, "+,"), format(255, "#010_b"), format(-255, "#X"), format(0x20AC, "^5c"), format(1, "\u0665")
format(1234.5, "012,.2f"), format(0.25, ".0%"), format(1e15, ""), format(100.0, ".3"), format(1.0, "#.0f")
len(format(0.1, ".70000f")), len(format(0.1, "#.70000g")), format(5e-324, ".10e")
format(1, ".2d")
format(1, ",,")
format(1, "__")
format(1, "\0")
format(1, "dd")
format(1, ".")
format(1, "9" * 30)
format(1, "9" * 18)
format(1.0, ".9999999999f")
(1).__format__(1)
(1.0).__format__(1)
(1j).__format__(1)
""")
