"""Every standard error handler with every codec, and handlers of one's own."""

from _codecs import lookup_error, register_error

def run(cases, **names):
    for case in cases.strip().splitlines():
        try:
            outcome = ascii(eval(case, dict(globals(), **names)))
        except Exception as error:
            outcome = '%s: %s' % (type(error).__name__, ascii(str(error))[1:-1])
        print(case, '->', outcome)

HANDLERS = 'strict ignore replace backslashreplace xmlcharrefreplace surrogateescape surrogatepass'.split()

for errors in HANDLERS:
    print(errors)
    for encoding in 'ascii', 'latin-1', 'utf-8', 'utf-16-be', 'utf-32':
        run(r"'a\udce9\udc80b'.encode(%r, errors)" % encoding, errors=errors)
        run(r"'\udce9\ud800\u20ac'.encode(%r, errors)" % encoding, errors=errors)
        run(r"b'\xed\xb2\x80a\xd8\x80\0\0'.decode(%r, errors)" % encoding, errors=errors)
    run(r'''
handler(UnicodeEncodeError('utf-8', 'a\udce9\udc80', 1, 3, 'why'))
handler(UnicodeDecodeError('utf-16le', b'\x80\xd8a', 0, 2, 'why'))
handler(UnicodeTranslateError('a\U0001f40d', 0, 2, 'why'))
handler(ValueError('other'))
handler(1)
''', handler=lookup_error(errors))

def answering(answer):
    register_error('test', lambda error: answer)
    return 'test'

def replace_input(error):
    error.object = b'new input'
    return '<%s>' % error.reason, 4

register_error('replace input', replace_input)
run(r'''
'a\xe9bc'.encode('ascii', answering(('[]', -1))), 'a\xe9'.encode('ascii', answering((b'\xff', 2)))
b'a\xffbc'.decode('utf-8', answering(('\U0001f40d', 3))), b'a\xff'.decode('ascii', 'replace input')
'\u20ac'.encode('latin-1', answering(('\xe9', 1))), '\ud800'.encode('utf-16-le', answering((b'ab', 1)))
'\xe9'.encode('ascii', answering(('\xe9', 1)))
'\ud800'.encode('utf-8', answering(('\xe9', 1)))
'\ud800'.encode('utf-16', answering((b'a', 1)))
'\xe9'.encode('ascii', answering(('', 2)))
'\xe9'.encode('ascii', answering(1))
b'\xe9'.decode('ascii', answering((b'', 1)))
b'\xe9'.decode('ascii', answering(('', -2)))
b'\xe9'.decode('ascii', 'missing')
register_error('test', 1)
''')
