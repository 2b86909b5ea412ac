"""int() by every route. int_new.out is what Python 2.7.18 prints; examples/python27_int.rs must print the same."""

import sys

long = type(2 ** 64)
if sys.version_info[0] == 3:
    from python27 import int


def having(method, result):
    return type('Thing', (object,), {method: lambda self: result})()


class Sub(int):
    pass


for case in r'''
int()
int(x=7)
int(x=b'11', base=2)
int(b'11', -909)
int(7.9, -909)
int(base=-909)
int(base=10)
int(1, 2, 3)
int(b' -12 ')
int(b'- 12')
int(b'010')
int(b'010', 0)
int(b'-010', 0)
int(b'08', 0)
int(b'0x1f', 0)
int(b'0b11', 2)
int(b'0o17', 0)
int(b'zz', 36)
int(b'1', 1)
int(b'1', 37)
int(b'1_000')
int(b'10L')
int(b' 1.5')
int(b'')
int(b'1\0')
int(b'1\0', 10)
int(b'9223372036854775807')
int(b'-9223372036854775808')
int(b'9223372036854775808')
int(u'\u0661\u0662\u2003')
int(u'ff', 16)
int(u'x')
int(bytearray(b'12'))
int(bytearray(b'12'), 10)
int(True)
int(-7.9)
int(1e30)
int(float('nan'))
int(2 ** 70)
int(int(3))
int(7, 10)
int(None)
int([])
int(having('__int__', 4))
int(having('__int__', 4.5))
int(having('__trunc__', 5))
int(having('__trunc__', 5.5))
int(having('__trunc__', None))
Sub(b'17', 8)
Sub(2 ** 70)
'''.strip().splitlines():
    try:
        value = eval(case)
        outcome = '%s %s' % ('long' if type(value) is long else type(value).__name__, value)
    except Exception as error:
        outcome = '%s: %s' % (type(error).__name__, error)
    print('%s -> %s' % (case, outcome))
