"""The time module's clocks, conversions and errors."""

import time


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            outcome = repr(eval(line))
        except BaseException as error:
            outcome = "%s: %s" % (type(error).__name__, error)
        print(ascii(line)[1:-1], "->", ascii(outcome)[1:-1])


def advances(clock):
    return clock() <= clock(), type(clock())


def slept(seconds):
    start = time.monotonic()
    time.sleep(seconds)
    return time.monotonic() - start >= seconds


moment = time.gmtime(1e9)
show(r"""
[advances(getattr(time, name + unit)) for name in ("monotonic", "perf_counter", "process_time", "thread_time") for unit in ("", "_ns")]
abs(time.time() - time.time_ns() / 1e9) < 60, slept(0), slept(0.002)
type(time.clock_gettime(time.CLOCK_BOOTTIME)), type(time.clock_gettime_ns(time.CLOCK_REALTIME)), time.clock_getres(1) < 1
time.clock_gettime(999)
time.clock_settime(time.CLOCK_MONOTONIC, "a")
time.clock_settime_ns(time.CLOCK_MONOTONIC, 1.0)
time.pthread_getcpuclockid("a")
[(info.adjustable, info.monotonic, info.implementation) for info in map(time.get_clock_info, ("time", "thread_time"))]
time.get_clock_info("x")
time.sleep(-1)
time.sleep(1e100)
time.sleep(float("nan"))
time.sleep("a")
moment, moment.tm_gmtoff, time.gmtime(-0.5)[:6], time.struct_time(range(9)).tm_zone
time.gmtime(1e100)
time.gmtime(1e17)
time.gmtime(1, 2)
time.mktime(time.localtime(1e9)), time.ctime(1e9) == time.asctime(time.localtime(1e9)), time.tzset(), len(time.tzname)
time.asctime(moment), time.asctime((-5,) + (0,) * 8), time.strftime("%Y-%m-%d %H:%M:%S %j %a %z \u20ac", moment), time.strftime("")
len(time.strftime("%c" * 200, moment))
time.asctime(1)
time.asctime((1,))
[time.asctime((1, 13, 1, 1, 1, 1, 1, 1, 1))]
time.asctime((1, 1, 32, 1, 1, 1, 1, 1, 1))
time.asctime((1, 1, 1, -1, 1, 1, 1, 1, 1))
time.asctime((1, 1, 1, 1, 1, 1, -2, 1, 1))
time.asctime((-(2**31), 1, 1, 1, 1, 1, 1, 1, 1))
time.strftime("a\0b")
time.mktime((2**31 - 1, 2**31 - 1, 1, 1, 1, 1, 1, 1, 1))
""")
