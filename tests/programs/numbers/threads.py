"""Threads, locks and thread-local objects."""

import _thread
import _weakref
import gc


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


def in_thread(function, *args, **keywords):
    """Returns the function's result once its thread's state is gone."""
    results, sentinels, started = [], [], _thread.allocate_lock()

    def body(*args, **keywords):
        sentinels.append(_thread._set_sentinel())
        sentinels[0].acquire()
        started.release()
        results.append(function(*args, **keywords))

    started.acquire()
    _thread.start_new_thread(body, args, keywords)
    started.acquire()
    sentinels[0].acquire()
    return results


class Counter(_thread._local):
    def __init__(self, start):
        self.count = start

    def step(self):
        self.count += 1
        return self.count

    def keep(self):
        self.kept = set()
        return _weakref.ref(self.kept)


def cycle_is_collected():
    local = Counter(0)
    local.itself = local
    reference = _weakref.ref(local)
    del local
    gc.collect()
    return reference() is None


def held(lock):
    with lock:
        return repr(lock).split()[:2]


lock, rlock, counter = _thread.allocate(), _thread.RLock(), Counter(10)
show(r"""
in_thread(dict, a=1), in_thread(_thread.get_ident) != [_thread.get_ident()], in_thread(_thread._count), in_thread(_thread.exit)
_thread.exit_thread()
_thread.start_new(1, ())
_thread.start_new_thread(id, 2)
_thread.start_new_thread(id, (), 1)
_thread.stack_size(1 << 20), in_thread(abs, -1), _thread.stack_size(), _thread.TIMEOUT_MAX, _thread.error
_thread.stack_size(-1)
_thread.stack_size(1)
lock.acquire(), lock.locked(), lock.acquire(False), lock.acquire_lock(timeout=0.001), in_thread(lock.release_lock), lock.locked_lock()
held(lock), held(rlock), type(lock) is _thread.LockType
lock.release()
lock.acquire(0, 1)
lock.acquire(1, -2)
lock.acquire(1, 1e100)
rlock.acquire(), rlock.acquire(), rlock._is_owned(), in_thread(rlock._is_owned), in_thread(rlock.acquire, timeout=0.001)
rlock._acquire_restore(rlock._release_save()), rlock.release(), rlock.release(), rlock._is_owned()
rlock.release()
rlock._release_save()
rlock._acquire_restore(1)
counter.step(), counter.step(), in_thread(Counter.step, counter), counter.__dict__, in_thread(Counter.keep, counter)[0]()
cycle_is_collected()
_thread._local(1)
setattr(counter, "__dict__", {})
""")
