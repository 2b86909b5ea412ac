"""memoryview: items, slices, casts, comparison and release."""

import _weakref
import gc

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

def after(statement):
    array = bytearray(range(8))
    exec(statement, {'m': memoryview(array)})
    return array

def released():
    with memoryview(b'ab') as view:
        return view

def facts(view):
    return [getattr(view, name) for name in '''format itemsize nbytes ndim shape strides suboffsets readonly
        c_contiguous f_contiguous contiguous'''.split()]

def round_trip(format, value):
    view = memoryview(bytearray(8)).cast(format)
    view[0] = value
    return view[0]

def cycle_is_collected():
    array = type('Sub', (bytearray,), {})(b'a')
    array.view = memoryview(array)[:]
    reference = _weakref.ref(array.view)
    del array
    gc.collect()
    return reference() is None

run(r'''
facts(m), facts(m[::-2]), facts(m.cast('H', (2, 3))), facts(m[:4].cast('@i', [])), m.obj, m.__sizeof__()
len(m), m[0], m[-1], m[(1,)], list(m[2:5]), m[::-5].tobytes(), m[1::4].hex(), m.hex(), m[5:2].tolist()
m.cast('H', (2, 3)).tolist(), m.cast('H', (2, 3))[1, -1], m.cast('B', [2, 6])[::-1].tobytes(), m.cast('i').cast('c')[1]
m[:1].cast('b', ())[()], m[:1].cast('b', ())[...].tolist(), len(m[:1].cast('b', ()))
m[12]
m['a']
m[1, 2]
m[:, :]
m.cast('H', (2, 3))[0]
m.cast('H', (2, 3))[(0,)]
m.cast('H', (2, 3))[0, 3]
m[:1].cast('b', ())[0]
m.cast(1)
m.cast('ii')
m.cast('q')
m.cast('i').cast('h')
m[::2].cast('B')
m[:0].cast('B', [1])
m.cast('B', 1)
m.cast('B', [1] * 65)
m.cast('B', [0])
m.cast('B', [1.0])
m.cast('B', [5])
m.cast('B', [2 ** 62, 4])
m.cast('B', [2, 6]).cast('B', [6, 2])
[round_trip(format, 100) for format in 'bBhHiIlLqQnNPfd?'], round_trip('c', b'a'), round_trip('q', -2 ** 63), round_trip('f', 0.1)
round_trip('b', 128)
round_trip('Q', -1)
round_trip('i', 1.0)
round_trip('c', b'ab')
round_trip('c', 1)
round_trip('d', 10 ** 400)
after('m[0] = 9; m[(1,)] = 8'), after('m[1:] = m[:-1]'), after('m[::2] = m[4:]'), after('m[::-1] = m')
after('m.cast("B", [2, 4])[1, 1] = 99'), after('m[:1].cast("B", [])[...] = 99')
after('m[:2] = b"a"')
after('m[:2] = m[:2].cast("b")')
after('m[:2] = [1, 2]')
after('del m[0]')
after('m.cast("B", [2, 4])[:1] = b"abcd"')
m.__setitem__(0, 1)
m == bytes(m), m != m[:], m[::2] == m.tobytes()[::2], m == m.cast('b'), m == m.cast('c'), m == 1, m.cast('f') == m.cast('f')
m < m
hash(m) == hash(m.tobytes()), hash(m[::2]) == hash(m.tobytes()[::2])
hash(m.cast('i'))
hash(memoryview(bytearray()))
released() == b'ab', repr(released())[:19], repr(m)[:10], released().release(), cycle_is_collected()
released()[0]
released().nbytes
memoryview(released())
b''.join([m[::2]])
memoryview(1)
''', m=memoryview(bytes(range(12))))
