"""What a hot function can see of its own frame, its counts and its caller."""
import sys


def last_of(function, *args):
    return [function(*args) for _ in range(50)][-1]


class Box:
    def __init__(self, item, extra=None):
        self.counts = sys.getrefcount(self), sys.getrefcount(item)

    def count(self, item):
        return sys.getrefcount(self), sys.getrefcount(item)

    @property
    def line(self):
        return sys._getframe(1).f_lineno

    def __getitem__(self, key):
        return key


def counts():
    item = []
    box = Box(item)
    bound = box.count
    return box.counts, box.count(item), bound(item), box.count(item=item), sys.getrefcount(item)


print(last_of(counts))


class Noisy:
    def __del__(self):
        lines.append(sys._getframe(1).f_lineno)


def finalizer_lines():
    a = Noisy()
    a = 1
    Noisy()
    b, c = Noisy(), 2
    b, c = pair
    for a in [Noisy()]:
        pass
    for a in range(1):
        pass
    return b, c


lines, pair = [], (1, 2)
last_of(finalizer_lines)
print(lines[-4:])


def with_pending_operands(x, box):
    return x * 1.5 + (x + 1) * box.line + box[x + 1000]


print(last_of(with_pending_operands, 2, Box(0)))


def start_tracing(events):
    def trace(frame, event, arg):
        events.append((event, frame.f_lineno))
        return trace

    if events is not None:
        sys._getframe(1).f_trace = trace
        sys.settrace(trace)
    return 1


def traced_midway(x, events):
    y = x * 2.5 + (x + 1000) * start_tracing(events)
    y += 1
    return y


last_of(traced_midway, 3, None)
events = []
result = traced_midway(3, events)
sys.settrace(None)
print(result, events)


def raises_midway(x, divisor):
    try:
        return x * 2.5 + (x + 1) * (x // divisor)
    except ZeroDivisionError as error:
        return error.__traceback__.tb_lineno


last_of(raises_midway, 3, 1)
print(raises_midway(3, 0))


def escaping(n):
    return sys._getframe() if n == 0 else escaping(n - 1)


frame = last_of(escaping, 3)
print(frame.f_locals, frame.f_back.f_locals, frame.f_lasti, frame.f_back.f_lasti)


def inner(n):
    received = yield n
    return received


def outer(n):
    total = 0
    for i in range(n):
        total += (yield from inner(i)) or 1
    yield total


print(last_of(lambda: [x for x in outer(3)]))
generator = outer(2)
print(next(generator), generator.send(10), generator.gi_yieldfrom.gi_frame.f_locals, generator.send(20))


def swap_with_source(a):
    a, b = a
    return a, b


print(last_of(lambda: swap_with_source([[1], [2]])))


class Returns:
    def __init__(self, value):
        return value


def construct(value):
    try:
        return type(Returns(value)).__name__
    except TypeError as error:
        return error


print(last_of(construct, None), construct(1))
