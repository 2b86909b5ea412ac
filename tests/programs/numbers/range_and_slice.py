"""range, its iterators, slice and Ellipsis."""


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


def resumed(iterator, state):
    iterator.__setstate__(state)
    return iterator.__length_hint__(), iterator.__reduce__()[1:], list(iterator)


bounds = [None, -7, -2, 0, 1, 4, 2**70]
slices = [slice(a, b, c) for a in bounds for b in bounds for c in bounds]
ranges = [range(base + a, base + b, step) for base in (0, 2**63 - 3, -(2**63) + 3, 2**70)
          for a in (-3, 2) for b in (-3, 2, 3) for step in (1, -1, 2, -(2**63))]
digest("indices", [outcome(piece.indices, length) for piece in slices for length in (0, 5, 2**80)])
digest("sequence", [outcome("abcde".__getitem__, piece) for piece in slices])
digest("sliced", [outcome(whole.__getitem__, piece) for whole in ranges[::5] for piece in slices + [0, -1, 9]])
digest("items", [repr((len(r), bool(r), list(r), list(reversed(r)), type(iter(r)))) for r in ranges])
digest("search", [repr((r.count(r.start + n), outcome(r.index, r.start + n))) for r in ranges for n in range(-3, 7)])
digest("equal", [repr((a == b, hash(a) == hash(b))) for a in ranges for b in ranges])

show(r"""
range(3), range(1, 2, 3), range(True).stop, range(1, 9, 2).__reduce__(), 2.0 in range(3), range(3).count(1.0), range(3).index(2.0)
range()
range(1, 2, 3, 4)
range(1, 2, 0)
range(1.0)
range(x=1)
range(3)["a"]
range(3).index(5.0)
range(3) < range(4)
len(range(2**70))
[resumed(iter(range(0, 9, 3)), state) for state in (-1, 1, 9)]
[resumed(iter(range(2**70, 2**70 + 2)), state) for state in (-1, 1, 9)]
slice(1), slice(1, 2), slice(1, 2, 3).__reduce__(), slice(1, 2) < slice(1, 3), slice(1) == slice(None, 1), slice(1) == 1
slice(1, 2, 3).start, slice(1, 2, 3).stop, slice(1, 2, 3).step
slice()
hash(slice(1))
slice(1).indices(-1)
slice("a").indices(1)
"abc"[1.0:]
..., type(...)(), ....__reduce__()
type(...)(1)
""")
