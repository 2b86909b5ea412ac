import sys
from checking import Random, digest, show


class Bag(set):
    pass


show(r"""
s = set([3, 1, 2]); f = frozenset({2: 0, 9: 0})
s, f, set(), Bag([1]), Bag(), len(s), 1 in s, {2, 9} in {f}, f.__contains__(9)
[] in s
set(1, 2)
Bag(1, 2)
frozenset(a=1)
s | f, f & s, s - f, s ^ f, type(Bag() | s).__name__, s.union([7], [8]), s.intersection([1, 2], [2]), s.difference([1], {2: 0})
s | [1]
s.isdisjoint([9]), s.isdisjoint(f), s.issubset(range(9)), s.issuperset([1]), s < s, s <= s, s > {1}, s == frozenset(s), s != [1]
s.add(4), s.discard(9), s.remove(1), s.pop(), s, s.copy(), f.copy() is f, frozenset(f) is f, frozenset([]) is frozenset()
s.remove((1, 2))
set().pop()
s.update([5], [6]), s.difference_update([5]), s.intersection_update([3, 6]), s.symmetric_difference_update({6: 0, 7: 0}), s
s.__reduce__(), Bag([1]).__reduce__()[1:], s.__sizeof__(), s.clear(), s
hash(f), hash(frozenset()), hash(frozenset([f, 1.5, (1, 2)]))
hash(s)
i = iter({1, 2, 3}); next(i); print(i.__length_hint__(), i.__reduce__()[1], list(i))
s = {1}; [s.add(key + 1) for key in s]
""", globals())

random, sets, trail = Random(3), [set() for _ in range(4)], []
OPERATIONS = """__or__ __and__ __sub__ __xor__ __ior__ __iand__ __isub__ __ixor__ union intersection difference
symmetric_difference update difference_update symmetric_difference_update""".split()
for step in range(4000):
    first, action, key = random.choice(sets), random.below(12), random.below(90) * random.choice([1, 8, 64])
    if action < 7:
        first.add(key)
    elif action == 7 and first:
        first.discard(random.choice(list(first)))
    elif action == 8 and first:
        trail.append(first.pop())
    elif action == 9:
        name = random.choice(OPERATIONS)
        kind = (lambda same: same) if name.startswith("_") else random.choice([frozenset, list, dict.fromkeys])
        result = getattr(first, name)(kind(random.choice(sets)))
        sets[random.below(4)] = first.copy() if result is None else result
    trail.append((sum(place * key for place, key in enumerate(first)), sys.getsizeof(first)))
    if step % 500 == 499:
        print(digest(trail))
