"""The guard follows us onto a stack that an extension provides, back again, and into a stack that has grown."""
import _thread
import marshal
import posix
import sys

sys.path.append(posix.environ[b"HARNESS_FOLDER"].decode())
from foreign import Block, integer
from support import harness

RLIMIT_STACK = 3


def deepest():
    """How many calls through native code fit."""
    try:
        return 1 + max(map(lambda _: deepest(), [0]))
    except RecursionError:
        return 0


def refuses(action, *arguments):
    try:
        action(*arguments)
    except (RecursionError, MemoryError, ValueError):
        return True
    return False


def deep_work():
    nested, chain = (), iter([0])
    for _ in range(50000):
        nested, chain = (nested,), map(int, chain)
    assert all(refuses(action, nested) for action in (repr, hash, marshal.dumps))
    assert refuses(next, chain) and refuses(compile, "x" + "+x" * 50000, "deep", "eval")
    return deepest()


def on_stacks():
    at_home = deepest()
    small, large = (harness.on_own_stack(deep_work, size, True) for size in (64 << 10, 1 << 20))
    assert 0 < 10 * small < large, (small, large)
    # A small stack inside a large one, and the large one is guarded again afterwards.
    inner, outer = harness.on_own_stack(lambda: (harness.on_own_stack(deepest, 64 << 10, True), deepest()), 1 << 20, True)
    assert 0 < 10 * inner < outer, (inner, outer)
    assert deepest() > at_home // 2
    return True


def set_stack_limit(size):
    limits = Block()
    integer.getrlimit(RLIMIT_STACK, limits)
    limits.words[0] = size
    assert integer.setrlimit(RLIMIT_STACK, limits) == 0


sys.setrecursionlimit(10 ** 8)
on_stacks()
done, passed = _thread.allocate_lock(), []
done.acquire()
_thread.start_new_thread(lambda: (passed.append(on_stacks()), done.release()), ())
assert done.acquire(timeout=60) and passed

usual = deepest()
set_stack_limit(8 << 20)
assert deepest() > 3 * usual
print("done")
