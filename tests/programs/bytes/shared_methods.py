"""Every method and operator that bytes and bytearray share."""

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

class Index:
    def __init__(self, value): self.value = value
    def __index__(self): return self.value

class Bytesish:
    def __init__(self, value): self.value = value
    def __bytes__(self): return self.value

CASES = r'''
T(), T(3), T(Index(2)), T([1, Index(2)]), T(iter((3, 4))), T(memoryview(b'abcd')[::2]), T('\xe9', 'utf-8')
T(source='\xe9', encoding='ascii', errors='replace'), T(range(3))
T(1.0)
T('a')
T(1, 'ascii')
T(1, errors='strict')
T(encoding='ascii')
T(-1)
T(2 ** 70)
T(2 ** 63 - 1)
T([256])
T(['a'])
T(Bytesish(b'x'))
T(Bytesish('x'))
T(b'\0\t\n\r\\ ~\x7f\xff'), T(b"'"), T(b'"'), T(b'\'"'), str(T(b'a'))
len(s), s[0], s[-1], s[Index(1)], s[2:7], s[::-1], s[8:1:-3], s[5:2], s[-100:100], list(T(b'ab'))
s[100]
s['a']
s + b'!', s + bytearray(b'!'), T() + memoryview(b'a'), T(b'ab') * 3, 0 * s, s * -1, s * 1
s + 'a'
T(b'aa') * 2 ** 62
[T(b'ab') < b'b', T(b'ab') <= bytearray(b'a'), T(b'a') == b'a', T(b'a') != 'a', T(b'\xff') > b'a', T() >= b'']
T(b'a') < 'a'
b'lo' in s, 111 in s, b'' in s, 0 in s, memoryview(b'W') in s
256 in s
'a' in s
s.find(b'o'), s.rfind(b'o'), s.find(111, 6), s.find(b'o', None, 3), s.find(b'', 100), s.rfind(b'', -2), s.rindex(b'l')
s.count(b'l'), s.count(b''), s.count(108, -4), s.count(b'', 100), s.index(bytearray(b'World'))
s.index(b'z')
s.find('a')
s.find(256)
s.find(b'a', 'x')
s.find()
s.startswith(b' H'), s.startswith((b'x', b'H'), 1), s.endswith(b'd', 0, -1), s.endswith(()), s.startswith(b'', 100)
s.startswith('a')
s.endswith(('a',))
s.split(), s.split(None, 1), s.rsplit(maxsplit=1), s.split(b'l'), s.rsplit(b'l', 1), T().split(), T().split(b',')
T(b'a\x0bb\x0cc\x1cd').split(), T(b'a\r\nb\rc\n\x0bd').splitlines(), T(b'a\r\nb').splitlines(keepends=True)
s.split(b'')
s.split('a')
s.partition(b'l'), s.rpartition(b'l'), s.partition(b'z'), s.rpartition(bytearray(b'z'))
s.partition(b'')
s.partition(1)
s.strip(), s.lstrip(), s.rstrip(None), s.strip(b' H\nd'), s.lstrip(memoryview(b'H ')), s.strip(b'')
s.strip('a')
T(b', ').join([b'a', bytearray(b'b'), memoryview(b'c')]), T(b'-').join(iter([b'a', b'b'])), T().join(()), s.join([b'a'])
s.join([b'a', 1])
s.join(1)
s.replace(b'l', b'LL'), s.replace(b'l', b'L', 2), s.replace(b'', b'-', 3), s.replace(b'll', b''), T().replace(b'', b'a')
T(b'ab').center(5), T(b'ab').ljust(4, b'*'), T(b'ab').rjust(4, bytearray(b'*')), s.center(-1), T(b'-1').zfill(4)
s.center(3, b'ab')
s.expandtabs(), s.expandtabs(tabsize=3), s.expandtabs(0)
s.lower(), s.upper(), s.swapcase(), T(b"it's a2b \xe9x").title(), T(b'aB C').capitalize(), T().capitalize()
[(t.isalnum(), t.isalpha(), t.isdigit(), t.isspace(), t.isascii()) for t in map(T, (b'', b'a1', b'a', b'1', b' \x0b', b'\xe9'))]
[(t.islower(), t.isupper(), t.istitle()) for t in map(T, (b'', b'a1', b'A1', b'Ab Cd', b'AB', b'Ab cd', b'1'))]
s.translate(T.maketrans(b'lo', b'01')), s.translate(None, b'lo'), s.translate(T.maketrans(b'H', b'l'), delete=b'l')
s.translate(b'a')
T.maketrans(b'a', b'')
s.hex(), T().hex(), T.fromhex(' 0aFF\t10 '), T.fromhex(''), type(type('Sub', (T,), {}).fromhex('00')).__name__
T.fromhex('a')
T.fromhex('aa \xe9')
T.fromhex('a a')
s.decode(), T(b'\xe9').decode('latin-1'), T(b'\xe9').decode(errors='replace'), T().decode('missing')
s.decode(None)
T(b'%s|%5b|%-5.1s|%r|%a|%c%c|%%') % (b'a', bytearray(b'b'), memoryview(b'cd'), '\xe9', b'x', 65, b'B')
T(b'%d|%+5i|%05u|%#x|%#.4o|%X|%*d|%-*d|') % (1, 2, -3.9, 255, 8, 2 ** 70, 3, 4, 3, 5)
T(b'%f|%.2e|%#g|%08.2f|%F') % (1, 2.5, 3.0, -4.5, float('inf')), T(b'%(a)s%(b)d') % {b'a': Bytesish(b'x'), b'b': 1}
T(b'%c') % 256
T(b'%c') % 1.0
T(b'%i') % 'a'
T(b'%x') % 1.0
T(b'%f') % 'a'
T(b'%s') % 'a'
T(b'%z') % 1
T(b'%') % ()
T(b'%s') % ()
T(b'a') % 1
T(b'%(a)s') % 1
s.__rmod__(1), iter(T(b'ab')).__reduce__()[1:], iter(T(b'ab')).__length_hint__()
'''
for kind in bytes, bytearray:
    print(kind.__name__)
    run(CASES, T=kind, s=kind(b' Hello,\tWorld\n'))

run(r'''
s.strip() is s, s[:] is s, s * 1 is s, s + b'' is s, s.replace(b'z', b'y') is s, s.center(1) is s, bytes(s) is s
s.translate(None) is s, b''.join([s]) is s, s.split()[0] is s, s[1:2] is b'b', s[:0] is b''
s.__getnewargs__(), hash(s) == hash('abc'), s.__sizeof__(), type(type('Sub', (bytes,), {})(s).strip())
''', s=b'abc')
