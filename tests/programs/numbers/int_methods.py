"""Making ints and bools, their methods, and their errors."""


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


class Index:
    def __index__(self):
        return 3


class Int:
    def __init__(self, value):
        self.value = value

    def __int__(self):
        return self.value


class Trunc(Int):
    __int__ = None


class OnlyTrunc:
    def __init__(self, value):
        self.value = value

    def __trunc__(self):
        return self.value


class Sub(int):
    pass


show(r"""
int(), int(True), int(-2.9), int(1e22), int(" -1_000\n"), int(b"12"), int(bytearray(b"7")), int(memoryview(b"123")[:2])
int("0x_ff", 0), int("0b11", 16), int("0o17", 8), int("z" * 30, 36), int("00", 0), int("12", Index()), int("\u0661\u0662")
int("010", 0)
int("1__0")
int("1_")
int("_1")
int("")
int("0x", 16)
int("- 1")
int("1\0")
int(b"\xff")
int(b"9", 8)
int("1" * 5000)
int("1" * 5000, 2).bit_length()
str(10**5000)
int("1", 1)
int(1, 10)
int(base=3)
int(x=1)
int(1, 2, 3)
int(Index())
int(Int(5)), int(OnlyTrunc(Int(6))), int(OnlyTrunc(True))
int(Int("5"))
int(Trunc(1))
int(OnlyTrunc("5"))
int(float("inf"))
int(float("nan"))
Sub("12"), type(Sub(2**70)), type(+Sub(1)), type(Sub(1).real), Sub(0) + 1, type(Sub.from_bytes(b"a", "big"))
(7).real, (7).imag, (7).numerator, (7).denominator, (7).conjugate(), (7).__getnewargs__(), (7).__index__()
(7).__trunc__(), (7).__floor__(), (7).__ceil__(), (7).__round__(), round(25, -1), round(35, -1)
(1).__round__(1, 2)
(1).__round__(None)
(1).to_bytes(1, "middle")
(1).to_bytes(-1, "big")
int.from_bytes([1, 2], "big"), bool.from_bytes(b"\2", "big")
int.from_bytes("ab", "big")
1 << 2**70
1 << 2**62
0 << 2**70, 5 >> 2**70, -5 >> 2**70, (-1) ** (2**70 + 1), 0 ** 2**70
pow(2, 3, 0)
pow(2, 3, 2.0)
10**400 / 1
1 / 10**400, -1 / 10**400, 0 / -(10**400)
int("256") is 256, 2**70 // 2**68 is 4
bool(), bool([0]), True & False, True | False, True ^ True, True & 3, -True, ~True, str(True), format(True, "d")
bool(x=1)
bool(1, 2)
int("1" * 5000 + "__1")
int("1" * 5000 + "_1z")
""")
