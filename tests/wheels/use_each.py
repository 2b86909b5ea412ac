"""Uses the compiled part of each wheel in requirements.txt, with loops that are hot enough for the quick tier."""

import bcrypt
import cffi
import contourpy
import coverage
import greenlet
import numpy
import yaml
from markupsafe._speedups import escape
from msgpack import _cmsgpack

matrix = numpy.arange(6).reshape(2, 3)
print(matrix @ matrix.T, memoryview(matrix.T).tolist(), sum(matrix[1, index % 3] for index in range(1000)))

ffi = cffi.FFI()
ffi.cdef('void qsort(void *, size_t, size_t, int (*)(int *, int *));')
numbers = ffi.new('int[]', list(range(500, 0, -1)))
ffi.dlopen(None).qsort(numbers, 500, 4, ffi.callback('int(int *, int *)', lambda left, right: left[0] - right[0]))
print(list(numbers[0:3]))

print(escape('<a>'), yaml.load('a: [1, 2.5]', yaml.CLoader), _cmsgpack.unpackb(_cmsgpack.Packer().pack({'a': [1]})))
print(contourpy.contour_generator(z=[[0, 1], [1, 2]]).lines(0.5)[0].tolist())
print(bcrypt.hashpw(b'example', b'$2b$04$' + b'.' * 22))


def descend(depth, value):
    return descend(depth - 1, value) + 1 if depth else greenlet.getcurrent().parent.switch(value)


def worker(total):
    while True:
        total = descend(total % 7, total)


workers, total = [greenlet.greenlet(worker) for _ in range(3)], 1
for turn in range(3000):
    total = workers[turn % 3].switch(total + turn)
print(total)


def parity(number):
    if number % 2:
        return 'odd'
    return 'even'


print([parity(number) for number in range(1000)][-1])
measurement = coverage.Coverage(data_file=None, include=[__file__])
measurement.start()
parity(2)
measurement.stop()
lines = measurement.get_data().lines(*measurement.get_data().measured_files())
print(dict(measurement.sys_info())['tracer'], sorted(line - parity.__code__.co_firstlineno for line in lines))
