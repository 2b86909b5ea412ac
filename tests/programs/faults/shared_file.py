"""Threads that write to one buffered file lose and mix nothing."""
import _thread
import posix
import sys

reading, writing = posix.pipe()
pipe = open(writing, "wb", 64)
finished = []


def write(letter):
    for _ in range(1000):
        pipe.write(letter * 25 + b"\n")
    finished.append(letter)
    if finished[3:] == [letter]:
        pipe.close()


sys.setswitchinterval(1e-5)
for letter in b"a", b"b", b"c", b"d":
    _thread.start_new_thread(write, (letter,))
lines = open(reading, "rb").readlines()
print(len(lines), sorted(set(lines)))
