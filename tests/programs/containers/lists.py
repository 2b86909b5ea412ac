import sys
from checking import Random, digest, show

show(r"""
x = list("abcab")
x[0], x[-1], x[1:3], x[::-2], x[9:], x[True], x + [1], [0] * 3, 2 * [1, 2], x * -1, "a" in x
x[5]
x["a"]
x[5] = 1
x + ()
(3,) + type("Derived", (list,), {})([1, 2])
x * sys.maxsize
x.index("b"), x.index("b", 2), x.index("a", -2, 99), x.count("a"), x.copy(), x.__sizeof__()
x.index("c", 0, -3)
x.remove("z")
x.insert(-99, 0), x.insert(99, 1), x.append(2), x.remove("a"), x.reverse(), x.pop(), x.pop(1), x
x.pop(9)
[].pop()
x.extend(x), x.extend(range(2)), x
x[1:3] = 5
x[::2] = [1]
x[::2] = 5
x[:] = "abcd"; x[::-1] = x; x[1:1] = x; x *= 2; x += (1,); del x[::3]; del x[-1]; print(x)
x.append(x), x, x.clear(), x
[1, 2] < [1, 3], [1] < [1, 0], [1] == [1.0], [1] != [1, 2], [[]] >= [[]], [1] == (1,)
list(1, 2)
list(a=1)
r = reversed([1, 2, 3]); next(r); print(r.__length_hint__(), r.__reduce__()[1:], r.__setstate__(9), list(r), r.__reduce__()[1])
[sys.getsizeof(it) for it in ([], [0] * 9, list(range(9)), list((1, 2)), [n for n in range(9)], list(iter(lambda: 0, 0)))]
sorted([0.0, -0.0, -1.5, float("inf"), -0.0]), sorted([2**40, -2**40, 3]), sorted([2**70, 1, -2**70])
ascii(sorted(["b", "a\0", "a", "\xffb", "\u0100a", "\xffa", "abcdefghj", "abcdefghi", "\U00010000", ""]))
sorted([3, float("nan"), 1.0, 2]), sorted([(1, "b"), (1, "a"), (0, 0), ()]), sorted("aAbB", key=str.lower, reverse=True)
sorted([(1, "a"), (1, 2)])
sorted([1, "a"])
y = [3, 1, 2]; y.sort(key=lambda item: y.append(0) or item)
y
y.sort(key=lambda item: 1 / (item - 2))
y.sort(len)
""", globals())

random, items, trail = Random(2), [], []
for step in range(2000):
    where = slice(random.below(40) - 20, random.below(40) - 20, random.choice([1, 1, 2, -1, -3]))
    action = random.below(4)
    if action == 0:
        del items[where]
    elif action == 1:
        items[where] = [step] * (random.below(9) if where.step == 1 else len(items[where]))
    elif action == 2:
        items.insert(where.start, step)
    elif items:
        items.pop()
    trail.append((items[where], sys.getsizeof(items)))
print(digest(trail))


class Watched:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        trail.append((self.value, other.value))
        if len(trail) == fail_at:
            raise KeyError
        return self.value < other.value


for round in range(24):
    values, trail, fail_at = [], [], random.choice([0, 0, 900 + random.below(900)])
    for _ in range(random.below(12)):
        shape, base, length = random.below(3), random.below(300), random.below(150)
        values += [base + (step, -step, random.below(99))[shape] for step in range(length)]
    watched = [Watched(value) for value in values]
    try:
        watched.sort(reverse=round % 2)
    except KeyError:
        print("interrupted", end=" ")
    print(len(values), len(trail), digest(trail), digest([it.value for it in watched]))
