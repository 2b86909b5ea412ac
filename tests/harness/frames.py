"""Frames, evaluators, trace functions and thread states, from C."""

from support import run
from harness import *


class Shape:
    def __init__(self):
        self.frames = read_frames()

    @property
    def nested(self):
        for _ in 'a':
            try:
                return Shape().frames
            finally:
                pass

    def __add__(self, other):
        return next(generator(other))


def generator(value):
    yield read_frames()


def closure(cell):
    return (lambda: cell and read_frames())()


def square(number):
    return number * number


def total(count):
    return sum(square(number) for number in range(count)) + square(count)


def driver(count):
    return total(count)


run('''
Shape().nested[:2]
(Shape() + 1.5)[:2]
closure(1)[:2]
[total(20), with_evaluator(driver, (2,))]
[total(20), with_tracer(driver, (1,))]
''', repeat=100)
run('switch_thread_states()')
