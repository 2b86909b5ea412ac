import os
import pickle
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from functools import cmp_to_key, lru_cache, partial, reduce

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "..", "programs", "containers"))
from checking import Random, digest, show


def echo(*args, **keywords):
    return args, keywords


def copied(value):
    return pickle.loads(pickle.dumps(value))


show(r"""
d = deque("abc", 4); d.append(1); d.appendleft(2); d.extend("x"); d.extendleft("yz"); print(d, d.maxlen, bool(d))
d.pop(), d.popleft(), d.count("a"), d.index("a"), "a" in d, d[-1], d.copy(), d + d, d * 3, copied(d), list(reversed(d))
d == deque(d), d < d + deque("z"), deque([1]) > deque([0, 5]), d != [1]
d.reverse(), d.rotate(), d.insert(1, 0), d.remove(0), d, d.clear(), d
d.pop()
d[0]
d.index(1)
d.remove(1)
d + []
deque([1], 1).insert(0, 0)
deque([], -1)
d = deque("ab"); [d.append(item) for item in d]
i = iter(deque("abc")); next(i); print(i.__length_hint__(), list(copied(i)), list(copied(reversed(deque("ab")))))
f = defaultdict(list, a=[1]); f["b"].append(2); print(f, f.copy(), copied(f), f.default_factory, f.get("c"))
defaultdict()[1, 2]
defaultdict(1)
Counter("abracadabra"), Counter([1, 1.0, True])
o = OrderedDict([("a", 1)], b=2); o.update({"c": 3}); o.move_to_end("a"); o.move_to_end("c", last=False); print(o, copied(o))
o.keys(), o.values(), o.items(), list(reversed(o)), list(reversed(o.items())), list(copied(iter(o.values()))), o.copy()
o == dict(o), o == OrderedDict(reversed(o.items())), o.setdefault("d", 4), o.pop("b"), o.pop("b", 0), o.popitem(), o.popitem(False)
[o.move_to_end(key, False) or o.pop(key) and o.update(x=1, y=2) for key in o], OrderedDict.fromkeys("ab"), o.__sizeof__()
[o.move_to_end(key) for key in o]
o.clear(), o, o.popitem()
OrderedDict([(1,)])
reduce(max, [1, 3, 2]), reduce(max, [], 0), sorted([1, 3, 2], key=cmp_to_key(lambda a, b: b - a)), cmp_to_key(min)(1).obj
reduce(max, [])
cmp_to_key(min)(1) < 1
p = partial(partial(echo, 1, a=2), 3, b=4); print(p(5, a=6), p(*range(9)), p.args, p.keywords, copied(p)(), partial(max, 1, key=abs))
partial(1)
p.__setstate__((1,))
c = lru_cache(2)(echo); print([c(key) and c.cache_info()[:2] for key in (1, 2, 1, 3, 2, 1)], c(a=1), c.cache_clear(), c.cache_info())
c = lru_cache(None, typed=True)(echo); print(c(1), c(1.0), c(1), c.cache_info(), c.__copy__() is c, c.__reduce__())
c([])
""", globals())

random, queue, trail = Random(4), deque(), []
for step in range(3000):
    action, index = random.below(8), random.below(len(queue) + 1)
    if action < 2:
        random.choice([queue.extend, queue.extendleft])(range(step, step + random.below(9)))
    elif action == 2:
        queue.rotate(random.below(400) - 200)
    elif action == 3:
        queue.insert(index, step)
    elif action == 4 and index < len(queue):
        del queue[index]
    else:
        for _ in range(min(len(queue), random.below(5))):
            trail.append(random.choice([queue.pop, queue.popleft])())
    trail.append(queue[index] if index < len(queue) else None)
print(len(queue), digest(trail), digest(queue))
