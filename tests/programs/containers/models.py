"""Seeded property tests: dict and set against plain lists, and sort against an insertion sort."""
from checking import Random

random = Random(7)


class Colliding:
    def __init__(self, value):
        self.value = value

    def __hash__(self):
        return self.value % 3

    def __eq__(self, other):
        return isinstance(other, Colliding) and self.value == other.value


KEYS = [
    int,
    lambda n: n * 1024 - 4096,
    lambda n: "key" + str(n),
    lambda n: "\xe9\u20ac\U0001f600"[n % 3] * (n // 3),
    lambda n: n / 2,
    lambda n: n + 2**61 - 1,
    lambda n: (n % 4, str(n // 4)),
    lambda n: frozenset([n % 5, n // 5]),
    lambda n: bytes(n),
    Colliding,
]


def key_maker():
    """Keys of one kind, for which there are fast paths, or of several."""
    kinds, spread = [random.choice(KEYS) for _ in range(random.choice([1, 1, 3]))], random.choice([6, 20, 60])
    return lambda: random.choice(kinds)(random.below(spread))


def check_dict():
    table, keys, values, draw = {}, [], [], key_maker()
    for step in range(150):
        key, action = draw(), random.below(12)
        at = keys.index(key) if key in keys else None
        assert (key in table, table.get(key)) == ((False, None) if at is None else (True, values[at]))
        if action < 7 and at is None:
            random.choice([table.__setitem__, table.setdefault, lambda *item: table.update([item])])(key, step)
            keys.append(key)
            values.append(step)
        elif action < 7:
            table[key] = values[at] = step
        elif action < 10 and at is not None:
            del keys[at]
            assert table.pop(key) == values.pop(at)
        elif action == 10 and keys:
            assert table.popitem() == (keys.pop(), values.pop())
        elif action == 11:
            original, table = table, random.choice([dict.copy, dict, lambda it: {**it}])(table)
            assert table == original
        assert (len(table), list(table), list(table.values())) == (len(keys), keys, values)
    return len(table)


SET_OPERATIONS = [
    ("or", "union", "update", lambda first, second: first or second),
    ("and", "intersection", "intersection_update", lambda first, second: first and second),
    ("sub", "difference", "difference_update", lambda first, second: first and not second),
    ("xor", "symmetric_difference", "symmetric_difference_update", lambda first, second: first != second),
]


def distinct(keys):
    return [key for at, key in enumerate(keys) if keys.index(key) == at]


def check_set():
    members, model, draw = set(), [], key_maker()
    for _ in range(60):
        key, action = draw(), random.below(8)
        assert (key in members) == (key in model)
        if action < 3:
            members.add(key)
            model = distinct(model + [key])
        elif action == 3:
            members.discard(key)
            model = [each for each in model if each != key]
        elif action == 4 and model:
            model.remove(members.pop())
        else:
            operator, fresh, in_place, keeps = random.choice(SET_OPERATIONS)
            keys = [draw() for _ in range(random.below(random.choice([3, 30])))] + model * (random.below(5) == 0)
            name = random.choice(["__%s__" % operator, "__i%s__" % operator, fresh, in_place])
            other = random.choice([set, frozenset] + [list, iter, dict.fromkeys] * (name[0] != "_"))(keys)
            assert (members <= set(keys)) == all(each in keys for each in model)
            assert members.issuperset(keys) == all(each in model for each in keys)
            assert members.isdisjoint(keys) == all(each not in model for each in keys)
            result = getattr(members, name)(other)
            members = members if result is None else result
            model = [each for each in distinct(model + keys) if keeps(each in model, each in keys)]
        listed = list(members)
        assert len(members) == len(listed) == len(model) and all(each in members and each in listed for each in model)
    assert hash(frozenset(members)) == hash(frozenset(reversed(model)))
    return len(members)


SORT_KEYS = [
    int,
    lambda n: (n - 30) * 2**27,
    lambda n: (n - 30) * 2**59,
    lambda n: (n - 30) * (n % 2 * -1.5),
    lambda n: n // 2 if n % 3 else n / 2,
    lambda n: "a common prefix" + "\0" * (n % 3) + str(n // 9),
    lambda n: "a\xff\u0100\U00010000"[n % 4] * (n % 11),
    lambda n: (n % 3, str(n // 7)),
    lambda n: (str(n % 5), n / 4)[: 1 + n % 2],
]


def check_sort(key):
    numbers = []
    for _ in range(random.below(6)):
        shape, base = random.below(3), random.below(60)
        numbers += [base + (step, -step, random.below(40))[shape] for step in range(random.below(50))]
    keys, reverse, order = [key(number) for number in numbers], random.below(2), []
    for index, new in enumerate(keys):
        at = len(order)
        while at and (keys[order[at - 1]] < new if reverse else new < keys[order[at - 1]]):
            at -= 1
        order.insert(at, index)
    assert sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse) == order
    assert all(got is keys[index] for got, index in zip(sorted(keys, reverse=reverse), order))
    return len(keys)


print([check_dict() for _ in range(25)])
print([check_set() for _ in range(25)])
print([check_sort(key) for key in SORT_KEYS * 4])
