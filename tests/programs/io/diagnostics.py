"""faulthandler and _tracemalloc."""
import faulthandler
import posix
import sys
import time
from _tracemalloc import *
from _tracemalloc import _get_object_traceback, _get_traces


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


def report(action):
    """What a child process writes when it does this, and how it ends."""
    global fd
    reading, fd = posix.pipe()
    sys.stdout.flush()
    pid = posix.fork()
    if pid == 0:
        posix.dup2(fd, 2)
        action()
        posix._exit(0)
    posix.close(fd)
    with open(reading) as output:
        lines = [line.split(" 0x")[0].split(", ")[-1].strip() for line in output]
    return lines[:4], posix.waitpid(pid, 0)[1] & ~0x80


for crash in "_read_null", "_sigsegv", "_sigabrt", "_sigfpe", "_stack_overflow":
    run("report(lambda: (faulthandler.enable(fd), faulthandler.%s()))" % crash)
run("report(lambda: faulthandler._fatal_error(b'on purpose'))", "report(faulthandler._fatal_error_c_thread)",
    "report(lambda: faulthandler.dump_traceback(all_threads=False))",
    "report(lambda: (faulthandler.register(10), posix.kill(posix.getpid(), 10)))",
    "report(lambda: (faulthandler.register(10, chain=True), posix.kill(posix.getpid(), 10)))",
    "report(lambda: (faulthandler.dump_traceback_later(0.05, exit=True), time.sleep(60)))[1]",
    "faulthandler.dump_traceback_later(60), faulthandler.cancel_dump_traceback_later()", "faulthandler.dump_traceback_later(0)",
    "faulthandler.enable(), faulthandler.is_enabled(), faulthandler.disable(), faulthandler.disable()",
    "faulthandler.register(10), faulthandler.unregister(10), faulthandler.unregister(10)", "faulthandler.register(11)",
    "faulthandler.register(999)", "faulthandler.enable(-1)")


def allocate():
    return bytes(100000)


start(2)
block = allocate()
print([line for _, line in _get_object_traceback(block)], get_traced_memory()[0] > 100000, get_tracemalloc_memory() > 0)
print([(domain, size) for domain, size, _ in _get_traces() if size > 100000])
del block
print(get_traced_memory()[0] < 100000 < get_traced_memory()[1])
run("is_tracing(), get_traceback_limit()", "clear_traces(), get_traced_memory()[1] < 100000",
    "stop(), is_tracing(), get_traced_memory(), _get_traces(), _get_object_traceback(run)", "start(0)")
