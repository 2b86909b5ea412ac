"""An interrupt stops every kind of hot loop."""
import _signal
import itertools


def empty():
    while True:
        pass


def arithmetic():
    total = 0.0
    for number in range(1 << 60):
        total += number * 0.5


def continuing():
    while True:
        try:
            continue
        finally:
            number = 0


def recursing(depth=200):
    return depth and recursing(depth - 1) + recursing(depth - 1)


def conditional():
    number = 1
    while number > 0:
        if number:
            number = 1


def comprehension():
    return [0 for number in itertools.repeat(0) if number]


def generator():
    return sum(0 for _ in itertools.repeat(0))


def power():
    return pow(3, 7 ** 60000, 11 ** 60000)


_signal.signal(_signal.SIGALRM, _signal.default_int_handler)
for loop in empty, arithmetic, continuing, recursing, conditional, comprehension, generator, power:
    try:
        _signal.setitimer(_signal.ITIMER_REAL, 0.03)
        loop()
    except KeyboardInterrupt:
        print(loop.__name__, "interrupted")
