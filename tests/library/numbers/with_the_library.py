"""Numbers, time and signals where they meet the standard library."""

import ast
import operator
import os
import pickle
import signal
import struct
import time
import warnings

for code in "efd":
    print([struct.unpack(">" + code, struct.pack(">" + code, x))[0] for x in (0.1, -6e-8, 65504.0, float("inf"))])
for code in "ef":
    try:
        struct.pack("<" + code, 1e300)
    except OverflowError as error:
        print(error)

for thing in range(2**70), slice(1, 2), ..., operator.methodcaller("f", 1, a=2), time.gmtime(0):
    print(pickle.loads(pickle.dumps(thing)))
print(eval(compile(ast.parse("6 * 7", mode="eval"), "tree", "eval")))

os.environ["TZ"] = "AEST-10AEDT,M10.1.0,M4.1.0"
time.tzset()
print(time.timezone, time.altzone, time.daylight, time.tzname, time.localtime(0).tm_zone)
print(time.strptime("2001-02-03", "%Y-%m-%d"))


class Truthful:
    def __index__(self):
        return True

    __int__ = __index__


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(int(Truthful()), hex(Truthful()), type(time.clock()))
print(*(warning.message for warning in caught), sep="\n")

reader, writer = os.pipe()
os.set_blocking(writer, False)
signal.signal(signal.SIGUSR1, lambda *args: None)
signal.set_wakeup_fd(writer)
os.kill(os.getpid(), signal.SIGUSR1)
print(os.read(reader, 9), signal.set_wakeup_fd(-1) == writer)
