"""Every int operator on values around each change of representation, as digests."""


def outcome(function, *args):
    try:
        return repr(function(*args))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        return "%s: %s" % (type(error).__name__, error)


def digest(name, outcomes):
    text = "\n".join(outcomes).encode()
    print(name, len(text), int.from_bytes(text, "little") % 1000000007)


state = 1


def random_bits(count):
    global state
    value = 0
    for _ in range(count // 32 + 1):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        value = value << 32 | state >> 32
    return value >> 32 - count % 32


edges = [2**bits + near for bits in (8, 30, 53, 60, 63, 64, 90, 120, 127, 150, 420) for near in (-1, 0, 1)]
sizes = [0, 1, 3, 10] + edges + [random_bits(bits) for bits in (20, 45, 80, 110, 200, 250, 700)]
values = sizes + [-size for size in sizes[1:]]

for name in "add sub mul floordiv mod divmod truediv and or xor lt eq".split():
    method = getattr(int, "__%s__" % name)
    digest(name, [outcome(method, a, b) for a in values for b in values])
for name in "lshift rshift".split():
    method = getattr(int, "__%s__" % name)
    digest(name, [outcome(method, a, b) for a in values for b in (-1, 0, 1, 29, 30, 31, 60, 63, 64, 65, 120, 150, 500)])
for function in abs, hash, float, hex, oct, bin, int.__neg__, int.__invert__, int.bit_length, int.__sizeof__:
    digest(function.__name__, [outcome(function, a) for a in values])
digest("pow", [outcome(pow, a, b) for a in values for b in (-2, 0, 1, 2, 3, 7, 21)])
digest("pow mod", [outcome(pow, a, b, c) for a in values[::9] for b in values[::7] for c in values[::2]])
digest("round", [outcome(round, a * 5, b) for a in values for b in (-200, -20, -3, -1, 0, 2)])
digest("float compare", [repr((a < float(b), a == float(b), hash(float(b)))) for a in values for b in values[::3]])
for signed in False, True:
    encode = lambda a, length: a.to_bytes(length, "big", signed=signed)
    digest("to_bytes", [outcome(encode, a, length) for a in values for length in (0, 1, 2, 8, 9, 15, 16, 100)])
    digest("from_bytes", [str(int.from_bytes(a.to_bytes(99, "big", signed=True)[-length:], "little", signed=signed))
                          for a in values for length in (1, 7, 8, 9, 15, 30)])

huge = [random_bits(bits) for bits in (2100, 5000, 13000, 30000)] + [2**9000 - 1, -(2**12000)]
digest("huge", [hex(result) for a in huge for b in huge for result in (a * b, a - b, *divmod(a * a + 7, b))])
print([int(str(a)) == a for a in huge if a.bit_length() < 14000], 3**5000 % 1000003, huge[3] / (huge[3] // 7))

for count in 2**63, 2**64, 30 * (2**61 - 8), 30 * (2**61 - 8) + 1, 2**200:
    try:
        1 << count
    except (MemoryError, OverflowError) as error:
        print(count, repr(error))

large, five, zero = 2**70, 5, 0
print(large - (large - 5) is five, (5 - large) + large is five, large - (large + 0) is zero, (large - (large - 5)) + 0 is five)
