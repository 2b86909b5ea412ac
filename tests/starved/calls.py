"""Calls, closures, generators and exceptions."""
def outer(a, b=2.5, *rest, key: int = 300, **others):
    def inner(c):
        return a, b, c, rest, key, others
    return inner


def count(limit):
    try:
        for number in range(limit):
            yield number * 1000
    finally:
        limit = None
    return [limit]


def relay():
    yield (yield from count(3))


async def numbers():
    yield 1.5


async def gather():
    return [number async for number in numbers()]


class Quiet:
    def __enter__(self):
        return [self]

    def __exit__(self, kind, error, traceback):
        return kind is KeyError


def caught(action):
    try:
        action()
    except (StopIteration, TypeError, ZeroDivisionError) as error:
        return error.args


with Quiet():
    {}["missing"]
first, *middle = relay()
result = (outer(1)(2), outer(*"abc", **{"key": 1}, other=2)(c=3), middle, caught(lambda: gather().send(None)),
          caught(outer), caught(lambda: 1 / 0), sum(map(lambda x: x * 0.5, range(50))))
