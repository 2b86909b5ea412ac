"""A child forked while other threads run can allocate, import, collect and start threads of its own."""
import _thread
import gc
import posix
import sys
import time

running = True
finished = []


def churn():
    while running:
        [str(number) for number in range(50)]
    finished.append(True)


def child():
    import math
    gc.collect()
    done = _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(done.release, ())
    done.acquire()
    posix._exit(len(sys._current_frames()) > 2 or math.factorial(3))


sys.setswitchinterval(1e-4)
for _ in range(3):
    _thread.start_new_thread(churn, ())
codes = set()
for _ in range(20):
    pid = posix.fork() or child()
    codes.add(posix.WEXITSTATUS(posix.waitpid(pid, 0)[1]))
running = False
while len(finished) < 3:
    time.sleep(0.001)
print(codes)
