"""What is left of a frame's variables after frame.clear(), and of the globals after SystemExit."""
import sys


def outer():
    shared, plain = 5, 6

    def inner():
        return shared, sys._getframe()

    return sys._getframe(), inner()[1]


for frame in outer():
    print(sorted(frame.f_locals))
    frame.clear()
    print(frame.f_locals)

try:
    min(0, default=1, key=2, other=3)
except TypeError as error:
    print(error)


class Last:
    def __del__(self):
        print("finalized")


last = Last()
last.cycle = last
del frame
raise SystemExit(0)
