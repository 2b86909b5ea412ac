"""Python that an extension runs on another stack behaves as it does on the thread's own."""

from support import harness, run


def depth(n):
    return n and 1 + depth(n - 1)


def through_c(n):
    return n and 1 + max(map(through_c, [n - 1]))


def hop(n):
    """Each level is on a new stack."""
    return n and 1 + harness.on_own_stack(lambda: hop(n - 1), 128 << 10, n % 2)


def numbers():
    yield through_c(5)
    yield through_c(6)


def resumed_elsewhere():
    generator = numbers()
    return harness.on_own_stack(generator.__next__, 128 << 10, True), next(generator)


run('''
harness.on_own_stack(lambda: (depth(20), through_c(10)), 128 << 10, True)
harness.on_own_stack(lambda: (depth(20), through_c(10)), 128 << 10, False)
harness.on_own_stack(lambda: depth(10 ** 6), 4 << 20, True)
harness.on_own_stack(lambda: eval('+'.join('1' * 2000)), 4 << 20, True)
hop(20)
resumed_elsewhere()
''', repeat=20)
