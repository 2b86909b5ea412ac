"""Calls the C API from Python, and notes the reference counts of each call's arguments and result.

`new.PyList_New(0)` says what the function returns, then names it. An int is passed as a word, a float as a double,
bytes as `char *`, None as NULL, a Block as its address, and anything else, or anything in `O()`, as `PyObject *`.
"""

import sys

from support import attempt, harness

changes = []
kept_alive = []


class O:
    def __init__(self, value):
        self.value = value


class Stolen(O):
    """For a function that takes over a reference."""


class Block:
    """Memory that is never freed, filled with words."""

    def __init__(self, *values, size=1024):
        self.address = pointer.calloc(1, size)
        self.bytes = harness.memory_at(self.address, size)
        self.words, self.ints = self.bytes.cast('q'), self.bytes.cast('i')
        kept_alive.append(values)
        for index, value in enumerate(values):
            self.words[index] = word(value)

    def object(self):
        return harness.object_at(self.words[0], False)


def W(string):
    """A `wchar_t *`."""
    block = Block()
    block.bytes[:4 * len(string)] = string.encode('utf-32-le')
    return block


def va_list(*values):
    """With its registers used up, so that every argument is read from memory."""
    return Block(48 | 176 << 32, Block(*values))


def identifier(name):
    """A `_Py_Identifier *`."""
    return Block(None, name)


def caught(function, *args):
    try:
        function(*args)
    except BaseException as error:
        return error


def with_error(error, name, *args):
    """Calls a function while an exception is set, and returns the exception that is set afterwards."""
    return harness.call_with_error(error, harness.address_of(name), *map(word, args))


def word(value):
    if isinstance(value, Stolen):
        void.Py_IncRef(id(value.value))
    if isinstance(value, O):
        return id(value.value)
    if type(value) is bytes:
        return id(value) + 32
    return value.address if type(value) is Block else value if type(value) is int else 0 if value is None else id(value)


def is_watched(value):
    """Shared values have counts that depend on the rest of the runtime."""
    return isinstance(value, (list, dict, set, bytearray, BaseException)) or type(value).__module__ == '__main__'


def string_at(address, code, measure):
    if address:
        return harness.memory_at(address, measure(address) * (1 if code == 'B' else 4)).cast(code)


def returned_object(address, is_new):
    result = harness.object_at(address, is_new) if address else 'NULL'
    if is_watched(result):
        changes.append('result %d' % sys.getrefcount(result))
    return result


class Returning:
    def __init__(self, convert):
        self.convert = convert

    def __getattr__(self, name):
        def call(*args):
            doubles = [arg for arg in args if type(arg) is float] + [0.0] * 4
            watched = [arg.value if isinstance(arg, O) else arg for arg in args]
            watched = [arg for arg in watched if is_watched(arg)]
            words = [word(arg) for arg in args if type(arg) is not float]
            before = list(map(sys.getrefcount, watched))
            result, real, error = harness.foreign_call(harness.address_of(name), *doubles[:4], *words)
            changes.extend(map(int.__sub__, list(map(sys.getrefcount, watched)), before))
            if error is not None:
                raise error
            return self.convert(result, real)

        return call


new = Returning(lambda result, _: returned_object(result, True))
borrowed = Returning(lambda result, _: returned_object(result, False))
# Borrowed from the runtime, whose own references to it are its private business.
shared = Returning(lambda result, _: harness.object_at(result, False))
integer = Returning(lambda result, _: (result + 2 ** 31) % 2 ** 32 - 2 ** 31)
size = pointer = Returning(lambda result, _: result)
real = Returning(lambda _, result: result)
text = Returning(lambda result, _: result and bytes(string_at(result, 'B', size.strlen)))
wide = Returning(lambda result, _: result and ''.join(map(chr, string_at(result, 'I', size.wcslen))))
void = Returning(lambda *_: None)


def check(returning, cases):
    """Evaluates each line, in which a bare name of the C API returns what `returning` says."""
    scope = sys._getframe(1).f_globals

    class Api(dict):
        def __missing__(self, name):
            if name.startswith(('Py', '_Py')):
                return getattr(returning, name)
            raise KeyError(name)

    for case in cases.strip().splitlines():
        del changes[:]
        print(case, '->', attempt(eval, case, scope, Api()), *[changes][:any(changes)])
