# Containers take short cuts for built-in items. Each must give way to an item with methods of its own.
import _collections
import _operator
import itertools
import sys


class Agreeable:
    def __eq__(self, other):
        return True

    def __hash__(self):
        return 1


class Point:
    pass


print(None in [1, "a", 2.0, ()], None in [1, Agreeable()], 1 in ["1", None, 1.0], object() in [object(), Agreeable()])
print([1] in [[], [1, 2], (1,), [Agreeable()]], (1, "a") in ((1,), (1, "b")), [float("nan")] in [[float("nan")]])
print(Agreeable() in {1}, 1 in {Agreeable()}, {1: 0, Agreeable(): 2}, {(1, 2): [1]} == {(1, 2.0): [True]})

point = Point()
point.x, point.y = 1, 2
gappy = dict.fromkeys(range(9), "v")
del gappy[0], gappy[4]
holed = set(range(20))
holed -= {0, 8, 19}
for source in vars(point), vars(point).values(), gappy, gappy.keys(), gappy.values(), holed, frozenset(), b"\0\xff", {}:
    grown = [None]
    grown += source
    print(grown, tuple(source), sys.getsizeof(grown), sys.getsizeof(list(source)))

# A new key takes the place of a deleted one.
holed.add(8 + 128), holed.add(8), holed.add(8.0)
gappy[4] = gappy[4.0] = gappy[20] = "w"
print(holed, holed.copy(), gappy, [sys.getsizeof(b"a b c".split(None, limit)) for limit in (-1, 1)])

item = object()
before = sys.getrefcount(item)
for count in range(7):
    copies = [[item, 1] * count, (item,) * count, tuple([item] * count) + (item,), ((item,) * count)[1:]]
    copies[0] *= 3
    print(sys.getrefcount(item) - before, end=" ")
del copies
for tool in itertools.product([item, 1], repeat=3), itertools.combinations([item, 1, 2, item], 2), itertools.permutations([1, item, 2]):
    kept = [choice if index % 3 else choice.count(item) for index, choice in enumerate(map(lambda choice: choice, tool))]
    print([choice if type(choice) is int else [part is item for part in choice] for choice in kept], list(tool))
del kept, tool
print(sys.getrefcount(item) - before)

one, other = float("1"), float("1")
print([x is one for x in sorted([0.5, one, other], reverse=True)], sorted([1, 2, 2, 3], key=None, reverse=True))
print(sorted([b"abcdefghz", b"\xff\0", b"abcdefgha", b"\xff", b"a\0", b"a", b""]))
print([1e-4, 9.9e-5, 1e16, 9999999999999998.0, -0.1, 5e15, 123456.0])


class Pair(tuple):
    first, third = (property(_operator.itemgetter(index)) for index in (0, 2))


class Masked(Pair):
    def __getitem__(self, index):
        return "masked"


print(Pair("ab").first, Masked("ab").first, list(map(_operator.itemgetter(1), [Pair("ab"), Masked("ab"), [1, 2], "cd"])))
try:
    Pair("ab").third
except IndexError as error:
    print(error)

print([hash(key) for key in ((), (0, -1, -2, True), (2**30, (1, ((), "a", (2**61,))), 0.5), Pair((1, Pair((2,)))))])
print(min({3, -2**40, True}), max({1: 0, 1.5: 0}), max({"a": 1, "b": True}.values()), min(b"ba"), max(set(), default=None))
for size in 4, 5, 20, 80, 400:
    spread = {index * 37 for index in range(size)}
    spread.discard(37)
    print(spread.copy() <= spread, spread | {Agreeable()} <= spread | {1}, spread.isdisjoint({37, -1}), list(spread.copy())[-3:])
print(list(reversed("a\u20ac")), list(reversed(b"ab")), list(reversed(Masked("ab"))), list(itertools.zip_longest([1], [], "ab")))
for start, stop, gone in (0, 128, ()), (5, 300, (32, 64, 65, 127)), (0, 96, (0,)), (0, 200, range(31, 200, 32)):
    dense = set(range(start, stop))
    dense.difference_update(gone)
    print(list(dense) == [key for key in dense] == sorted(dense.copy()), len(dense), dense <= dense - {stop - 2})

numbers = list(range(9))
forward, backward, late = iter(numbers), reversed(numbers), reversed(numbers)
print(next(forward), next(backward), tuple(forward), list(backward), list(forward), list(backward))
del numbers[5:]
numbers.extend(reversed(numbers))
numbers.extend(itertools.islice(iter(numbers), 12))
print(numbers, list(late))
for size in 1, 2, 62, 63, 64, 200:
    queue = _collections.deque("ab")
    queue.extend(list(range(size)))
    print(list(queue) == ["a", "b", *range(size)] == [queue.pop() for _ in range(size + 2)][::-1], end=" ")
print(_collections.deque(list(range(200)), 3))
print(ascii([(min(text), max(text)) for text in ("b", "bca", "b\xe9a", "\u20acb\ud800", "b\U0001f600\0")]), max("", default=1))
table = dict.fromkeys(range(3000), "x")
del table[1]
for _ in range(2):
    pairs = iter(table.items())
    print(next(pairs), list(pairs) == [(key, "x") for key in range(2, 3000)], list(pairs), tuple(table.items())[-1])
