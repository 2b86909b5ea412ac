# Ints whose digits end on and around the edges of words, limbs and vectors.
def digest(values):
    total = 0
    for value in values:
        for byte in repr(value).encode():
            total = (total * 257 + byte) % 1000000007
    return total


BITS = [29, 30, 31, 59, 60, 61, 63, 64, 65, 90, 120, 128, 240, 450, 480, 510, 960, 990, 2200]
NUMBERS = [sign * value for bits in BITS for value in (2**bits, 2**bits - 1, 3**bits >> bits // 2 << 30) for sign in (1, -1)]

for number in NUMBERS:
    for base, text in (2, bin(number)), (8, oct(number)), (10, str(number)), (16, hex(number)), (0, f"{number:#_x}"):
        assert int(text, base) == number
    for order in "little", "big":
        for spare in 1, 2, 9:
            data = number.to_bytes(number.bit_length() // 8 + spare, order, signed=True)
            assert int.from_bytes(data, order, signed=True) == number
            assert int.from_bytes(data, order) == number % 256 ** len(data)
print(digest(map(hash, NUMBERS)), digest(map(oct, NUMBERS)), digest(int(str(n), base) for n in NUMBERS for base in (11, 32, 36)))

for name in "add", "sub", "and", "or", "xor", "mod", "floordiv", "lt", "eq":
    operate = getattr(int, f"__{name}__")
    print(name, digest(operate(a, b) for a in NUMBERS[:-12] for b in [*NUMBERS[:-12:5], a + 1, a - 2**40 + 5, 255, -256]))
print(digest(f(n, count) for n in NUMBERS for count in (0, 1, 30, 61, 127, 500) for f in (int.__lshift__, int.__rshift__)))

shuffled = sorted(NUMBERS + [n + 1 for n in NUMBERS] + [0, 1, -1], key=hash)
ordered = sorted(shuffled)
print(all(a <= b for a, b in zip(ordered, ordered[1:])), sum(shuffled), sum(iter([1, 2**70, 3, -2**70, 0.5])))
for text in "1__0", "_1", "1_", "1" * 40 + "_", "1" * 16 + "a", "1_0" * 20:
    try:
        print(int(text))
    except ValueError as error:
        print(error)
