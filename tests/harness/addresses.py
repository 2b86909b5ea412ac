"""The runtime tells some functions by their address, and an optimiser merges functions with equal bodies.

So each of these must be in just the types that have it on CPython, and in no other's slot of the same signature.
"""

import _collections, _functools, _io, _operator, _thread, _weakref, itertools

from support import harness

SLOTS = '''- - - - - - dealloc - - - - repr - - - hash call str getattro setattro - - - traverse clear richcompare - iter
iternext - - - - - descr_get descr_set - init alloc new free'''.split()
TABLES = {'async': (10, 3), 'number': (12, 36), 'sequence': (13, 10), 'mapping': (14, 3)}
OPERATORS = 'add sub mul matmul truediv floordiv mod pow lshift rshift and or xor'.split()
SPECIAL = OPERATORS + ['i' + name for name in OPERATORS] + '''divmod neg pos abs bool invert int float index len getitem
setitem contains await aiter anext repr hash call str getattr setattr lt iter next get set init new'''.split()


def words(address, count):
    return list(harness.memory_at(address, 8 * count).cast('q'))


def slots(kind):
    found = {name: word for name, word in zip(SLOTS, words(id(kind), len(SLOTS))) if name != '-'}
    for name, (index, count) in TABLES.items():
        table = words(id(kind), 15)[index]
        found.update(((name, place), word) for place, word in enumerate(words(table, count) if table else []))
    return found


class Plain:
    pass


def generator():
    yield


Special = type('Special', (), {'__%s__' % name: lambda *_: None for name in SPECIAL})
modules = __builtins__, _collections, _functools, _io, _operator, _thread, _weakref, itertools
kinds = {kind for module in modules for name, kind in vars(module).items() if isinstance(kind, type) and name[:2] != '__'}
kinds.update(map(type, [harness, generator, generator(), generator.__code__, len, None, iter([]), str.join, {}.keys()]))
kinds = {kind: slots(kind) for kind in kinds | {Plain, Special}}

for owner, names in [
    (object, 'new init getattro setattro free'), (type, 'new call getattro setattro'), (type(harness), 'getattro'),
    (BaseException, 'new init'), (OSError, 'new init'), (list, 'hash'), (Plain, 'dealloc traverse clear iternext'),
]:
    for name in names.split():
        holders = sorted(kind.__name__ for kind, own in kinds.items() if own[name] == kinds[owner][name])
        print(owner.__name__, name, *holders)

# The `slot_*` functions differ from one another, and from everything that a built-in type has.
special = {name: word for name, word in kinds.pop(Special).items() if word != kinds[Plain].get(name)}
print(len(special), 'slot functions, shared:', [name for name in special if list(special.values()).count(special[name]) > 1])
print([kind for kind, own in kinds.items() if set(own.values()) & set(special.values())])

# A dict's lookup function says what kind of keys it has.
instance = Plain()
instance.a = 1
print(len({words(words(id(table), 5)[4], 3)[2] for table in ({'a': 1}, {1: 1}, vars(instance))}), 'lookup functions')

# A method that wraps one slot is put into another only if the two have the same wrapper.
methods = dict.__getitem__, dict.__setitem__, dict.__delitem__, int.__mul__, int.__rmul__, list.__mul__
methods += _collections.deque.__getitem__, _collections.deque.__setitem__, _collections.deque.__delitem__
wrapped = [method for method in methods if type(method) is type(int.__mul__)]
wrappers = {method: words(words(id(method), 6)[5], 4)[3] for method in wrapped}
print([(a, b) for a, b in itertools.combinations(wrapped, 2) if a.__name__ == b.__name__ and wrappers[a] == wrappers[b]])
