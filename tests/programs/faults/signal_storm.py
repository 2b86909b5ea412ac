"""Thousands of signals a second lose no data in a pipe, and do not cut a sleep short."""
import _signal
import posix
import time

LINES = [b"%d %s\n" % (number, b"x" * (number % 700)) for number in range(6000)]
received = []


def start_storm():
    _signal.signal(_signal.SIGALRM, lambda *arguments: received.append(1))
    _signal.setitimer(_signal.ITIMER_REAL, 0.0005, 0.0005)


reading, writing = posix.pipe()
pid = posix.fork()
start_storm()
if pid == 0:
    with open(writing, "wb") as pipe:
        pipe.writelines(LINES[:3000])
        pipe.write(b"".join(LINES[3000:]))
    posix._exit(0)
posix.close(writing)
start = time.monotonic()
time.sleep(0.05)
print(time.monotonic() - start >= 0.05)
with open(reading, "rb") as pipe:
    print(list(pipe) == LINES, posix.waitpid(pid, 0)[1], len(received) > 0)
_signal.setitimer(_signal.ITIMER_REAL, 0)
