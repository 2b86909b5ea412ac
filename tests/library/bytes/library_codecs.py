"""Codecs and buffers that need the standard library or its C modules."""

import array
import codecs
import ctypes
import os

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

class Pair(ctypes.Structure):
    _fields_ = [('x', ctypes.c_int), ('y', ctypes.c_int)]

run(r'''
br'\N{SNAKE}\N{euro sign}'.decode('unicode_escape'), '\u20ac\ud800'.encode('ascii', 'namereplace')
br'\N{NO SUCH THING}'.decode('unicode_escape')
br'\N{SNAKE'.decode('unicode_escape')
'\u20ac\u4e2d'.encode('cp1252', 'xmlcharrefreplace'), b'\x80\x81'.decode('cp1252', 'surrogateescape'), '\u4e2d'.encode('gbk')
b'a'.decode('hex')
codecs.decode(b'a', 'hex')
os.fsdecode(b'\xff'), os.fsencode('\udcff')
memoryview(array.array('d', [1, 2])) == array.array('b', [1, 2]), memoryview((ctypes.c_int * 2)(1, 2)) == b'\1\2'
memoryview(Pair()) == memoryview(Pair()), memoryview(((ctypes.c_short * 2) * 3)()).strides
memoryview(Pair()).tolist()
''')
