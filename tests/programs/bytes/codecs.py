"""The built-in codecs and the registry, with no standard library."""

from _codecs import *
from _codecs import _forget_codec
import _warnings

_warnings.filters.insert(0, ('ignore', None, DeprecationWarning, None, 0))

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

TEXT = 'a+-~\0\\\xe9\u20ac\U0001f40d and then a longer run of ASCII \xe9'
NAMES = '''utf-8 UTF8 utf_8_sig utf-7 utf-16 utf-16le UTF-16-BE utf-32 utf-32-le utf-32-be unicode_escape
    raw-unicode-escape'''.split()
TABLE = '\0a\u20ac\ufffe?'

def fail(*args):
    raise ValueError('no')

def search(name):
    return {
        'test-same': (lambda input, errors='strict': (input, 0),) * 4,
        'test-bare': (lambda input: input,) * 4,
        'test-fail': (fail,) * 4,
        'test-short': (fail,),
    }.get(name)

def prefixes(decoder, data):
    return [decoder(data[:size])[1] for size in range(len(data) + 1)]

register(search)
for name in NAMES:
    run('TEXT.encode(%r), TEXT.encode(name).decode(name) == TEXT, lookup(name).name' % name, name=name)

run(r'''
'\xe9'.encode('L1'), b'\xe9'.decode('iso-8859-1'), encode('a'), decode(b'a', 'us-ascii'), str(bytearray(b'a'), 'ascii')
utf_8_encode('\xe9'), ascii_encode('a'), latin_1_encode('\xe9'), utf_7_encode('\xe9a'), readbuffer_encode('\xe9')
ascii_decode(b'a'), latin_1_decode(b'\xe9'), escape_encode(b"'\"\n\xff"), escape_decode(br'\x41\101\n\\' + b'\\\n')
utf_16_encode('a', None, 1), utf_16_le_encode('a'), utf_16_be_encode('a'), utf_32_encode('a'), utf_32_le_encode('a'), utf_32_be_encode('a')
utf_16_ex_decode(b'\xfe\xff\0a\0'), utf_16_ex_decode(b'a\0'), utf_32_ex_decode(b'\xff\xfe\0\0a\0\0\0'), utf_32_decode(b'a\0\0\0')
utf_16_le_decode(b'\xff\xfe'), utf_16_be_decode(b'\0a'), utf_32_le_decode(b'a\0\0\0'), utf_32_be_decode(b'\0\0\0a')
prefixes(utf_8_decode, '\xe9\u20ac\U0001f40d'.encode()), prefixes(utf_16_decode, '\U0001f40d'.encode('utf-16'))
prefixes(utf_7_decode, b'a+AOk-+-'), utf_8_decode(b'\xed\xa0')
unicode_escape_encode('\t\xe9'), unicode_escape_decode(r'\777\a\x41'), raw_unicode_escape_encode('\xe9'), raw_unicode_escape_decode(br'\\u0041\n')
unicode_internal_encode('a'), unicode_internal_encode(b'a'), unicode_internal_decode(b'a\0\0\0'), unicode_internal_decode('a')
charmap_decode(b'\1\2', None, TABLE), charmap_decode(b'\0\1\2', None, {0: 'ab', 1: 0x1f40d, 2: ''}), charmap_decode(b'\xe9')
charmap_encode('a\u20ac\0', None, charmap_build(TABLE)), charmap_encode('ab', None, {97: 1, 98: b'xy'}), charmap_build('ab')
charmap_encode('bca', 'replace', charmap_build(TABLE)), charmap_build(TABLE).size()
charmap_encode('abc', None, charmap_build(TABLE))
charmap_encode('b', 'replace', {})
charmap_encode('a', None, {97: 256})
charmap_encode('a', None, {97: 'a'})
charmap_decode(b'\3', None, TABLE)
charmap_decode(b'\0', None, [-1])
charmap_decode(b'\0', None, [b'a'])
b'a\x80'.decode()
b'\xe2\x82a'.decode()
b'\xf0\x9f\x90'.decode()
b'\xed\xa0\x80'.decode()
b'a\xe9'.decode('ascii')
b'a'.decode('utf-16')
b'\0\xd8a\0'.decode('utf-16')
b'\0\xdc'.decode('utf-16')
b'\0\xd8'.decode('utf-16')
b'\0\0\x11\0'.decode('utf-32')
b'\0\xd8\0\0'.decode('utf-32')
utf_7_decode(b'+A-', None, True)
utf_7_decode(b'+AOl-', None, True)
utf_7_decode(b'+2D0', None, True)
utf_7_decode(b'\xff', None, True)
unicode_escape_decode(r'\u12')
unicode_escape_decode(r'\U00110000')
unicode_escape_decode('\\')
raw_unicode_escape_decode(r'\U00110000')
unicode_internal_decode(b'a')
escape_decode(r'\x1')
escape_decode(r'\x1', 'replace'), escape_decode(r'\xg', 'ignore'), escape_decode(r'\q')
'a\xe9\xe9'.encode('ascii')
'\u20ac'.encode('latin-1')
'\ud800\ud800'.encode()
'\ud800'.encode('utf-32')
encode(1, 'Test Same'), decode(2, 'test-same', 'x'), _forget_codec('test-same')
'a'.encode('test-same')
b'a'.decode('test-same')
encode(1, 'test-bare')
decode(1, 'test-fail')
lookup('test-short')
lookup('test-missing')
register(1)
str('a', 'ascii')
str(1, 'ascii')
''')

# Each kind of character at each place in a block of the vector decoder, and across its edges.
for alphabet in ("a\x80\xff", "a\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff", "\u6f22\u5b57", "\u0431\u044f ", "a\xe9\U0001f600"):
    seed, total = 1, 0
    for size in range(150):
        for gap in (0, 1, 7, 40):
            text = ""
            while len(text) < size:
                seed = seed * 48271 % 2147483647
                text += "x" * (seed % (gap + 1)) + alphabet[seed // 64 % len(alphabet)]
            assert text.encode().decode() == text
            total += len(text.encode())
    print(total)
print(ascii(["%c|%3c" % (code, code) for code in (0, True, 0xE9, 0x20AC, 0x1F600)]), "%c" % 97 is "%c" % "a")
