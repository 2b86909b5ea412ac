"""Growing, copying and printing the containers."""
import itertools
from _collections import OrderedDict, deque

items = [index * 1000 % 7919 for index in range(12)]
items[2:4] = (1.5, 2.5, 3.5)
items += items[::3]
table = {str(item): [item] for item in items}
table.update(dict.fromkeys("ab"), c=())
members = set(items) ^ frozenset(range(9))
queue, ordered = deque(items, 5), OrderedDict(a=1, b=2)
queue.rotate(2)
ordered.move_to_end("a")
result = repr((sorted(items, key=lambda item: -item), table.copy(), sorted(members), tuple(zip(table, enumerate(queue))),
               list(ordered.items()), list(itertools.product("ab", repeat=2)), len(table.keys() & {"a"}),
               list(itertools.chain(*itertools.tee(reversed(items[:3]))))))
