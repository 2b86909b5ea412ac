"""Attribute slots, each kind of descriptor against each kind of instance dict, and binding."""

from support import attempt, run
from harness import *


class Missing:
    def __getattr__(self, name):
        return 'fallback'


class LegacyChild(Legacy): pass
class WatchedChild(Watched): pass
class WatchedWithFallback(Watched, Missing): pass


for kind in Legacy, LegacyChild, Watched, WatchedChild, WatchedWithFallback:
    print(kind.__name__)
    run('''
o.x, o.__class__
o.missing
o.__sizeof__()
hasattr(o, 'missing')
setattr(o, 'x', 1), delattr(o, 'x')
''', repeat=100, o=kind())


def function(self):
    return 'called'


def read(instance):
    return instance.x


def write(instance):
    instance.x = 'written'


def delete(instance):
    del instance.x


ATTRIBUTES = {
    'absent': None, 'plain': 'in the class', 'function': function, 'static': staticmethod(function),
    'class': classmethod(function), 'property': property(function), 'get': GetOnly(), 'set': SetOnly(), 'both': GetAndSet(),
}
for base in Fixed, Sized, Bare, object, int, tuple:
    for label, attribute in ATTRIBUTES.items():
        for shadowed in False, True:
            cls = type('C', (base,), {'__repr__': lambda self: 'c', **({'__slots__': ()} if base is Bare else {})})
            instance = cls()
            if shadowed:
                attempt(setattr, instance, 'x', 'in the instance')
            if attribute is not None:
                cls.x = attribute
            readings = {attempt(read, instance) for _ in range(100)}
            assert readings == {attempt(lookup_in_c, instance, 'x')}, readings
            print(base.__name__, label, shadowed, *readings, attempt(write, instance), instance_dict(instance),
                  attempt(delete, instance), header(instance), take_journal(), sep=' | ')

for size in range(4):
    sized = Sized(size)
    sized.x = size
    print(instance_dict(sized), sized.__sizeof__())

fixed = Fixed()
run('''
instance_dict(fixed), setattr(fixed, 'member', 1), fixed.member, fixed.computed, delattr(fixed, 'member')
fixed.member
setattr(fixed, 'computed', 1)
bind(function, Fixed) is function, bind(function, Fixed, None) is function, header(function)
method_fields(bind(function, Fixed, fixed)), header(bind(function, Fixed, fixed)), header(fixed)
bind(bind(function, Fixed, fixed), int, 1).__self__ is fixed
bind(Fixed.computed, int, 1)
''')


class Parent(Fixed):
    x = 'before'


class Child(Parent): pass


child, seen = Child(), []
for turn in range(300):
    if turn % 100 == 99:
        write_type_dict(Parent, 'x', property(function) if turn > 100 else 'after')
    seen.append(read(child))
print([(value, seen.count(value)) for value in sorted(set(seen))])
