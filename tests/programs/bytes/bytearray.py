"""What changes a bytearray, and how its storage grows."""

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

def after(statement):
    names = dict(globals(), a=bytearray(b'abcdef'))
    exec(statement, names)
    return names['a'], names['a'].__alloc__()

def growth():
    array, sizes = bytearray(), []
    for _ in range(200):
        array.append(0)
        sizes.append(array.__alloc__())
    while array:
        del array[:7]
        sizes.append(array.__alloc__())
    return sorted(set(sizes), key=sizes.index)

class Sub(bytearray):
    pass

run(r'''
growth()
after('a[0] = 65; a[-1] = 90; del a[2]'), after('a[1:3] = b"XYZ"'), after('a[:2] = []'), after('a[4:1] = iter([1])')
after('a[:] = a'), after('a[1:2] = a'), after('a[::2] = b"123"'), after('a[::-1] = a'), after('a[::2] = b""')
after('del a[::2]'), after('del a[::-4]'), after('del a[1:]'), after('del a[5:1:2]'), after('del a[1::2 ** 63]')
after('a[6] = 0')
after('a[0] = 256')
after('a[0] = b"a"')
after('a["a"] = 0')
after('a[:1] = 1')
after('a[:1] = "a"')
after('a[::2] = b"1"')
after('a += b"g"'), after('a += memoryview(b"g")'), after('a *= 2'), after('a *= -1'), after('a.__init__(2)')
after('a += "g"')
after('a += a')
after('a *= 2 ** 62')
after('a.append(1)'), after('a.insert(-100, 1); a.insert(100, 2); a.insert(-1, 3)'), after('a.clear()'), after('a.reverse()')
after('a.extend(a)'), after('a.extend(range(3))'), after('a.extend(bytearray(b"g"))'), after('a.remove(99)')
after('a.extend(1)')
after('a.extend([1, 256])')
after('a.extend(memoryview(b"abcd")[::2])')
after('a.remove(1)')
after('a.append(a.pop(0)); a.insert(0, a.pop())')
after('a.pop(6)')
bytearray().pop()
after('m = memoryview(a); a[0] = 1; a[1:3] = b"XY"; a.reverse()'), after('memoryview(a).release(); a.clear()')
after('m = memoryview(a); a.append(1)')
after('m = memoryview(a); del a[0]')
after('m = memoryview(a); del a[::2]')
Sub(b'a'), type(Sub().copy()), Sub(b'\xe9').__reduce__(), bytearray(b'a').__reduce_ex__(3), bytearray(3).__sizeof__()
hash(bytearray())
''')
