import gc
import sys
from checking import Random, digest, show


class Missing(dict):
    def __missing__(self, key):
        return key * 2


class Mapping:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key.upper()


class Meddler:
    """Empties a dict when it is compared."""

    def __init__(self, victim):
        self.victim = victim

    def __hash__(self):
        return 1

    def __eq__(self, other):
        self.victim.clear()
        return False


show(r"""
d = dict([(1, 2)], a=3)
d, len(d), 1 in d, d.__contains__(1.0), d.__getitem__(True), d.get(5), d.get(5, 6)
d[(1, 2)]
d[[]]
del d[7]
d.setdefault(1, 9), d.setdefault(8), d.pop(8), d.pop(8, 0), {}.pop([], 0), d.popitem(), d
d.pop(8)
d.pop()
{}.popitem()
dict(Mapping()), dict(["ab", (1, 2)]), Missing()[4], Missing().get(4)
dict(1, 2)
dict([1])
dict(["abc"])
dict(**{1: 2})
d.update({2: 3}, b=4), d, d.copy(), Missing(d).copy()
dict.fromkeys("ab"), dict.fromkeys({1: 2}, 0), dict.fromkeys({3}), type(Missing.fromkeys("a")).__name__
d == dict(d), d != {}, {1: [2]} == {1: [3]}, {1: 2} == {2: 2}
d < d
d[0] = d; print(d, d.values()); del d[0]
d.keys(), d.items(), len(d.values()), (1, 2) in d.items(), 1 in d.items(), [1, 2] in d.items()
d.keys() & [1], [1, 5] - d.keys(), {1: 0}.keys() | [2], {1: 0}.keys() ^ {1, 2}, {1: 2}.items() & {(1, 2)}
d.keys() == set(d), d.keys() > {1}, d.keys() <= {1}, d.items() != d.items(), d.keys() == list(d)
d.keys().isdisjoint([7]), d.keys().isdisjoint(set(range(9))), {}.items().isdisjoint({})
i = iter(d.items()); next(i); print(i.__length_hint__(), i.__reduce__()[1], list(i), i.__length_hint__())
for key in d: d[key, 1] = 0
m = {}; m[Meddler(m)] = 1; m[Meddler(m)] = 2; print(list(m.values()))
gc.is_tracked({1: "a"}), gc.is_tracked({1: []}), gc.is_tracked({1: []}.copy()), gc.is_tracked(Missing())
d.clear(), d, sys.getsizeof(d), d.setdefault("a", 1), sys.getsizeof(d)
{(1, "a"): 1}[1.0, "a"], {-1: 1, -2: 2}[-1], {2**70: 1}[2.0**70]
""", globals())

random, table, trail = Random(1), {}, []
for step in range(6000):
    key = random.choice([random.below(400), str(random.below(50)), (random.below(9), "x")])
    action = random.below(10)
    if action < 6:
        table[key] = step
    elif action < 8:
        table.pop(key, None)
    elif action == 8 and table:
        table.popitem()
    elif step % 50 == 0:
        table = random.choice([dict.copy, dict, dict.fromkeys])(table)
    trail.append(sys.getsizeof(table))
print(digest(trail), digest(table))
print([sys.getsizeof({key: 0 for key in range(size)}) for size in (0, 5, 6, 85, 86, 171, 22000, 44000)])

for orders in (["abc", "abc"], ["abc", "acb", "abc"], ["abcdefgh", "abcdefgh"], ["a", "abcdefgh", "a"], ["ab-a", "ab"]):
    class Instance:
        pass

    instances = []
    for names in orders:
        instances.append(Instance())
        added, _, removed = names.partition("-")
        for name in added:
            setattr(instances[-1], name, name)
        for name in removed:
            delattr(instances[-1], name)
    print([("".join(vars(it)), sys.getsizeof(vars(it)), sys.getsizeof(vars(it).copy())) for it in instances])
