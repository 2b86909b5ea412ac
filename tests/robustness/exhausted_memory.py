"""Under a cap on memory, filling it to the last byte raises MemoryError, and the program can go on."""
import _io
import itertools
import marshal


def small_objects():
    chain = None
    while True:
        chain = (chain, str(id(chain)))


def then_more_work():
    chain = None
    for size in 1 << 20, 1 << 12, 600, 100, 10:
        try:
            while True:
                chain = (chain, bytes(size))
        except MemoryError:
            pass
    while True:
        chain = (chain, eval("[x * 2 for x in 'ab']"), "%s %r" % (1.5, 10 ** 40), type("T", (), {}))


def written(stream, piece):
    while True:
        stream.write(piece)


for fill in [
    small_objects,
    then_more_work,
    lambda: list(itertools.count()),
    lambda: dict(zip(itertools.count(), itertools.count())),
    lambda: set(itertools.count()),
    lambda: "".join(itertools.repeat("ab")),
    lambda: bytes(itertools.repeat(1, 1 << 40)),
    lambda: written(_io.StringIO(), "\u20ac" * 9999),
    lambda: written(_io.BytesIO(), bytes(9999)),
    lambda: open("/dev/zero", "rb").read(),
    lambda: open("/dev/zero", "rb").readline(),
    lambda: open("/dev/zero", encoding="ascii").readline(),
    lambda: marshal.dumps([bytes(1 << 20)] * 1000, 2),
    lambda: 1 << (1 << 33),
    lambda: ("ab " * 10 ** 7).split(),
    lambda: repr([bytes(1 << 20)] * 1000),
]:
    try:
        fill()
        print("there was room for line", fill.__code__.co_firstlineno)
    except MemoryError:
        pass
print("done")
