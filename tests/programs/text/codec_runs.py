# Codecs work on runs and blocks, so a fault or a wide character is tried at each place around their edges.
import _codecs
import _warnings

_warnings.filters.insert(0, ("ignore", None, DeprecationWarning, None, 0))


def digest(values):
    total = 0
    for value in values:
        for byte in ascii(value).encode():
            total = (total * 257 + byte) % 1000000007
    return total


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except UnicodeError as error:
        return error.start, error.end, error.reason


PLACES = [*range(10), 15, 16, 17, 63, 64, 255, 256, 257]
ODD = ["\xe9", "\u0431\u0443", "\u20ac", "\U0001f40d", "\udc80", "+-", "\\\n~"]
TEXTS = [filler * at + odd + filler * rest for filler in "a\u0431" for at in PLACES for odd in ODD for rest in (0, 9)]
POLICIES = ["strict", "ignore", "replace", "surrogateescape", "backslashreplace"]

for name in "utf_8", "utf_7", "utf_16_le", "utf_16_be", "utf_32_be", "ascii", "unicode_escape", "raw_unicode_escape":
    encode, decode = getattr(_codecs, name + "_encode"), getattr(_codecs, name + "_decode")
    encoded = [encode(text, "replace")[0] for text in TEXTS]
    damaged = [data for whole in encoded for data in (whole, whole[:-1], whole[:-3] + b"\xdc\xdc" + whole[-3:])]
    print(name, digest(attempt(encode, text, policy) for text in TEXTS[::3] for policy in POLICIES), end=" ")
    print(digest(attempt(decode, data, policy) for data in damaged[::5] for policy in POLICIES))
print(repr(bytes(range(256))), bytearray(b"'\"\\" * 20))
print([b"\xe9".decode(name) for name in ("Latin-1", "-latin--1-", "ISO8859-1", "iso_8859 1")] == ["\xe9"] * 4)

# The leak check runs this program repeatedly.
del _warnings.filters[0]
