"""Iterators that hand over many items at once leave the same items, sizes, counts and positions behind."""
import sys
from _collections import deque
from itertools import (
    chain, combinations, combinations_with_replacement, count, cycle, islice, permutations, product, repeat,
    zip_longest,
)

marker = object()
numbers = [index * 37 % 11 for index in range(70)]
mixed = [0, 1, "", "a", None, True, False, 0.0, marker, 2**70, [], [0]] * 6


def same_twice(items):
    iterator = iter(items)
    return zip(iterator, iterator)


def started(iterator, steps):
    for _ in range(steps):
        next(iterator)
    return iterator


MAKERS = """
iter(numbers); iter(tuple(numbers)); reversed(numbers); iter(range(-9, 900, 13)); iter(range(2**62, 0, -2**56))
iter(dict(enumerate(mixed)).items()); zip(numbers, mixed); zip(tuple(mixed), numbers[:33]); same_twice(numbers)
zip(numbers, range(50)); zip_longest(numbers, mixed); zip_longest(numbers[:20], mixed, fillvalue=marker)
enumerate(mixed, 230); enumerate(tuple(numbers), sys.maxsize - 30); enumerate(numbers, -40); enumerate(numbers, 2**70)
filter(None, numbers); filter(bool, mixed); filter(None, [0] * 50 + [1] + [0] * 50); filter(None, tuple(mixed[:5]) * 20)
chain(numbers, mixed, (), range(30), [marker]); chain.from_iterable([[], [1], numbers, [], [2, 3]] * 3)
islice(numbers, 60); islice(numbers, 5, 200); islice(numbers, 3, 60, 2); islice(filter(None, numbers), 40)
islice(count(250), 70); islice(count(sys.maxsize - 30), 70); islice(count(0.5), 40); islice(repeat(marker), 50)
repeat(marker, 45); repeat(marker, 0); islice(cycle(numbers[:13]), 90); islice(cycle([marker]), 30); islice(cycle([]), 5)
product(numbers[:6], mixed[:9]); product("ab", repeat=3); product("abc", repeat=4); product(); product("ab", "")
combinations(range(9), 2); combinations(mixed[:9], 3); combinations_with_replacement("abcde", 3); permutations("abcde", 3)
permutations("abcdefg", 2); permutations(mixed[5:9]); combinations("ab", 0)
"""


def show(items):
    return repr(items).replace(repr(marker), "marker")


def digest(text):
    total = 0
    for ch in text:
        total = (total * 131 + ord(ch)) % 1000000007
    return total


def extended(iterator):
    items = [1, 2, 3]
    items.extend(iterator)
    return items


def in_two_goes(iterator):
    return list(islice(iterator, 23)), next(iterator, "end"), list(islice(iterator, 17)), next(iterator, "end")


for source in MAKERS.strip().replace("\n", "; ").split("; "):
    results = []
    for consume in (list, tuple, deque, extended, in_two_goes, lambda it: deque(it, 20)):
        for steps in (0, 1):
            before = sys.getrefcount(marker)
            try:
                iterator = started(eval(source), steps)
            except StopIteration:
                continue
            items = consume(iterator)
            size = sys.getsizeof(items) if type(items) is list else 0
            results.append((show(items), size, show(next(iterator, "end")), sys.getrefcount(marker) - before))
            del items, iterator
            assert sys.getrefcount(marker) == before, source
    print(source, len(results[0][0]), digest(repr(results)))

# A shared source goes on from where the slice of it stopped.
for make in (iter, reversed, lambda items: filter(None, items), lambda items: chain(items, items), cycle):
    shared = make(numbers)
    print(len(list(islice(shared, 30))), list(islice(shared, 4)))


class Shortens:
    def __del__(self):
        del right[1:]


# The first item's finalizer runs before the second list is read.
for pairing in (zip, zip_longest):
    left, right = [Shortens(), 1, 2], [3, 4, 5]
    pairs = pairing(left, right)
    next(pairs)
    left[0] = 0
    print(list(map(str, pairs)))

growing = [1, 2, 3]
growing.extend(islice(iter(growing), 100))
print(len(growing), sum(growing), sys.getsizeof(growing))

for size in (0, 1, 2, 31, 63, 64, 65, 130, 257):
    for turn in (0, 5, 40):
        queue = deque(range(size))
        queue.rotate(turn)
        backwards = list(queue)[::-1]
        queue.reverse()
        assert list(queue) == backwards

spellings = ["", "a", "ab", "ba", "abc", "abd", "a\u0431", ["a", 1]]
for left in spellings:
    mine = dict.fromkeys(left).keys()
    views = [dict.fromkeys(right).keys() for right in spellings]
    print([(mine == theirs) + 2 * (mine <= theirs) + 4 * (mine > theirs) + 8 * (mine != theirs) for theirs in views])
print(ascii(["%s|%5s|%-4.1s|" % (text, text, text) for text in ("", "a", "\xe9t\xe9", "\u0431" * 7, "a\U0001f600")]))
