"""Every calling convention by every route, construction, and C types with Python subclasses."""

import _weakref
import gc

from support import run
from harness import *

instance, argument = Conventions(), []
for name in 'no_arguments one_argument with_tuple with_dict with_array with_names on_class on_nothing __call__'.split():
    run('''
instance.NAME()
instance.NAME(argument)
instance.NAME(argument, key=1)
bound(argument, argument)
bound(*[argument], **{'key': 1})
Conventions.NAME(instance, argument)
Conventions.NAME(argument)
list(map(bound, [argument]))
'''.replace('NAME', name), repeat=100, bound=getattr(instance, name))


def counts(*objects):
    return [header(each)[1] for each in objects]


class Plain:
    def method(self, value, *, key=None):
        return counts(self, value)

    __call__ = method

    def __init__(self, value=None):
        self.counts = counts(self, value)[:value is not None and 2]


class Extended(Constructed):
    def __init__(self, *args):
        super().__init__()


plain = Plain()
bound = plain.method
run('''
instance(argument), instance(key=1)
instance.fails_silently()
instance.succeeds_with_an_error()
plain.method(argument), plain.method(argument, key=1), Plain.method(plain, argument)
bound(argument), bound(*[argument]), plain(argument), Plain(argument).counts
header(Constructed())
Constructed(key=1)
Constructed(argument)
header(Extended())
header(Constructed(Extended()))
object.__new__(Constructed)
counts(instance, argument, plain)
''', repeat=100)


class Collected(Fixed):
    def __del__(self):
        print('finalized', header(self))


cycle = Collected()
cycle.member = cycle.attribute = cycle
reference = _weakref.ref(cycle, lambda _: print('callback'))
print(header(cycle), len(gc.get_referents(cycle)))
del cycle
gc.collect()
print(reference())
