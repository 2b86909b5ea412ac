"""Random class hierarchies under random changes: the runtime's lookup and the one in C must agree at every step."""

from support import attempt
from harness import *

NAMES = 'a', 'b', 'member'
READERS = {name: eval('lambda instance: instance.' + name) for name in NAMES}


class Random:
    def __init__(self, seed):
        self.state = seed

    def choice(self, options):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2 ** 64
        return options[(self.state >> 33) % len(options)]


def any_attribute(random, label):
    def function(*args):
        return label

    return random.choice([label, function, property(function), staticmethod(label), GetOnly(), SetOnly(), GetAndSet()])


def hierarchy(random):
    classes = [type('Root', (random.choice([Fixed, Sized, Bare, object, int]),), {'__slots__': (), '__repr__': lambda _: 'it'})]
    for index in range(6):
        namespace = {random.choice(NAMES): any_attribute(random, 'class %d' % index)}
        namespace.update(random.choice([{}, {}, {'__slots__': ()}]))
        bases = sorted({random.choice(range(len(classes))) for _ in range(2)}, reverse=True)
        attempt(lambda: classes.append(type('C%d' % index, tuple(classes[base] for base in bases), namespace)))
    return classes


for seed in range(60):
    random = Random(seed)
    classes = hierarchy(random)
    instances, digest = [cls() for cls in classes], 0
    for step in range(60):
        cls, instance, name = random.choice(classes), random.choice(instances), random.choice(NAMES)
        outcomes = [attempt(*random.choice([
            (setattr, instance, name, step),
            (delattr, instance, name),
            (setattr, cls, name, any_attribute(random, step)),
            (write_type_dict, cls, name, any_attribute(random, step)),
            (delattr, cls, name),
            (setattr, instance, '__class__', cls),
            (setattr, cls, '__bases__', (classes[0],)),
        ]))]
        for instance in instances:
            outcomes.append(attempt(READERS[name], instance))
            assert outcomes[-1] == attempt(lookup_in_c, instance, name), (seed, step, outcomes)
        digest = (digest + int.from_bytes(repr((outcomes, take_journal())).encode(), 'big')) * 31 % (2 ** 61 - 1)
    print(seed, len(classes), digest)
