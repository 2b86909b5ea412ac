"""Making floats and complex numbers, their methods, and their errors."""

import sys


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


class Float:
    def __init__(self, value):
        self.value = value

    def __float__(self):
        return self.value


class Complex:
    def __init__(self, value):
        self.value = value

    def __complex__(self):
        return self.value


class SubFloat(float):
    pass


class SubComplex(complex):
    pass


show(r"""
float(), float(3), float(" 1_0.5e-1 "), float(b".5"), float("5."), float("-iNfinity"), float("+nan"), float("\u0663.5")
float(Float(2.0)), float("1e999"), SubFloat("2"), type(+SubFloat(1)), type(SubFloat.fromhex("1"))
float("")
float("  ")
float("1e")
float("1_.0")
float("1\0")
float(b"x")
float([])
float(Float(1))
float(10**400)
float(x=1)
float(1, 2)
(1.5).real, (1.5).imag, (1.5).conjugate(), (1.5).__getnewargs__(), (-1.5).__trunc__(), (1.5).__round__(None)
round(1.5, 1.0)
pow(1.0, 2, 3)
float.fromhex(" -0X1.8p+1 "), float.fromhex(".8"), float.fromhex("1.00000000000008000001"), float.fromhex("1p-99999999999")
float.fromhex("0x1p1024")
float.fromhex("0x1p")
float.fromhex(1)
float.__getformat__("double"), float.__set_format__("float", "unknown"), float.__getformat__("float")
float.__getformat__("x")
float.__set_format__("float", "y")
float.__set_format__("float", "IEEE, big-endian")
sys.float_info
sys.int_info
complex(), complex(1), complex(imag=2), complex("j"), complex("-J"), complex(" ( 1_0-2j ) "), complex("1e3+j"), complex("infj")
complex(Complex(2j), 1), complex(Float(1.0), Float(2.0)), SubComplex(1j), type(+SubComplex(1j))
complex("1+")
complex("(1")
complex("1j+2")
complex("1_j")
complex("")
complex("1", 2)
complex(1, "2")
complex([])
complex(1, [])
complex(Complex(1))
complex(1, 2, 3)
(1 + 2j).real, (1 + 2j).imag, (1 + 2j).__getnewargs__(), 2**53 + 0j == 2**53 + 1, 1 + 0j == True
1j // 1
1j % 1
divmod(1j, 1)
int(1j)
float(1j)
1j < 2j
pow(1j, 2, 3)
float.fromhex("1p1024 z")
float.fromhex("1p1023 z")
float.fromhex("f" * 300 + "p")
float.fromhex("f" * 300 + "z")
complex(chr(0) + "_1")
complex("1_0" + chr(0))
""")
