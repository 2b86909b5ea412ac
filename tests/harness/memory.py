"""Free lists, the collector's tracking, and objects that C laid out by hand."""

import gc

from support import run
from harness import *

seed = []
for kind, limit in ('method', 256), ('function', 256), ('tuple', 2000), ('list', 80), ('dict', 80), ('float', 100):
    for count in 1, limit - 1, limit, limit + 1, limit + 50:
        print(kind, count, recycle(kind, count, seed))

values = [(seed,), tuple([1.5]), {}, {1: 2}, {1: seed}, {1: tuple([1.5])}, [], set(), 1.5 * len(seed), Bare(), Fixed()]
print([header(value) for value in values])
gc.collect()
print([header(value)[2] for value in values])


class Point(Fixed):
    __slots__ = ()
    origin = 0

    def moved(self, step):
        return self.x + step

    @property
    def double(self):
        return 2 * self.x


point, method, items = laid_out_by_hand(Point, {'x': 3}, Point.moved)
run('''
point.x, point.origin, point.double, point.moved(1), point.computed
method(2), method == point.moved, method.__self__ is point, header(point), header(method)
items, items[0] * 3, items[1] + 1, items[2].upper(), {'hand': 1}[items[2]], items == (-2 ** 30 - 5, 2.5, 'hand')
setattr(point, 'y', 4), instance_dict(point)
''', repeat=100)
