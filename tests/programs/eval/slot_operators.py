"""Hot operators on core objects, generators resumed in every way, and slices that release their items in order."""
import sys


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except Exception as error:
        return "%s: %s" % (type(error).__name__, error)


BIG = 7 ** 40
VALUES = [5, -7, 0, BIG, -BIG, 2.5, "ab", "%s", b"ab", (1, 2), [1], {1, 2}, frozenset([2]), {1: 2}, None]
for operator in "+ - // % & | ^ < <= == != in".split() + ["not in"]:
    lines = set()
    for warm in VALUES:
        scope = {}
        exec("def value(a, b): return a %s b\ndef test(a, b): return 1 if a %s b else 0" % (operator, operator), scope)
        for name in "value", "test":
            for _ in range(40):
                outcome(scope[name], warm, warm)
            lines.update((name, i, j, outcome(scope[name], a, b)) for i, a in enumerate(VALUES) for j, b in enumerate(VALUES))
    print(operator, len(lines), sum(map(ord, repr(sorted(lines)))))


def grow(items, more):
    items += more
    return items


for start, more in ([], [1]), ((), (1,)), ("", "a"), (b"", b"a"):
    print([grow(start, more) is start for _ in range(40)][-1], len(start))
print([(a // b, a % b) for _ in range(20) for a in (7, -7, 0, 2 ** 59) for b in (2, -2, -7, -1)][-16:])


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        order.append((self.name, len(items)))


def replace(items, low, high, new):
    items[low:high] = new


for _ in range(40):
    order = []
    twice = Loud("twice")
    items = [twice, Loud("once"), 0, twice, 1]
    del twice
    replace(items, 0, 5, [1, 2, 3, 4, 5])
    replace(items, 1, 3, items)
    replace(items, 2, 2, [])
print(order, items)


def echo():
    try:
        while True:
            yield (yield 1)
            yield 2
    finally:
        yield 3


def delegate():
    yield from echo()


for make in echo, delegate:
    for _ in range(40):
        generator, token = make(), object()
        seen = [next(generator), generator.send(token) is token, generator.send(token), sys.getrefcount(token)]
        seen += [next(generator), generator.throw(KeyError), outcome(next, generator), outcome(next, generator)]
    print(seen)


def conversions(value):
    return [outcome(lambda: list(kind(value))) for kind in (range, reversed, enumerate)], bool(value)


for value in [3] * 30 + ["ab", range(3), None, 2.5]:
    last = conversions(value)
    if value != 3:
        print(last)
print(conversions(3))
