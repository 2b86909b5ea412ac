"""TextIOWrapper and IncrementalNewlineDecoder."""
from _io import BytesIO, IncrementalNewlineDecoder, TextIOWrapper


def run(*expressions):
    for expression in expressions:
        try:
            outcome = ascii(eval(expression))
        except Exception as error:
            outcome = "%s: %s" % (type(error).__name__, ascii(str(error))[1:-1])
        print(ascii(expression)[1:-1], "->", outcome)


def wrap(data=b"", encoding="utf-8", chunk=8192, **options):
    stream = TextIOWrapper(BytesIO(data), encoding, **options)
    stream._CHUNK_SIZE = chunk
    return stream


SAMPLE = "a\xe9\r\n\u20ac\r\U0001f600\n\r\r\nend\r".encode()
for newline in None, "", "\n", "\r", "\r\n":
    for chunk in 1, 3, 8192:
        t = wrap(SAMPLE, chunk=chunk, newline=newline)
        lines = list(t)
        t.seek(0)
        places = [(t.tell(), t.read(1)) for _ in range(13)]
        rests = [t.seek(place) == place and t.read() for place, _ in places]
        whole = "".join(lines)
        print(ascii((newline, chunk, lines, t.newlines, [place for place, _ in places])))
        print(rests == [whole[index:] for index in range(13)])
    t = wrap(newline=newline)
    run("t.write('a\\nb\\r'), t.flush(), t.buffer.getvalue()")

run(r"wrap(b'\xff').read()", r"wrap(b'a\xe2\x82').read()", r"wrap(b'a\xff', errors='replace').read()",
    r"wrap(b'\xff', 'ascii', errors='surrogateescape').read()", r"wrap(b'\xe9', 'Latin_1').read()",
    r"wrap(b'', 'ascii').write('\xe9')", r"wrap().write('\udc80')", "wrap().write(b'')", "wrap(errors=1)",
    "wrap(encoding='no-such-encoding')", "wrap(chunk=0)", "TextIOWrapper.__new__(TextIOWrapper).read()")

t = wrap(b"one\ntwo\nthree\n")
run("t", "t.readline(2)", "t.read(3)", "t.seek(0, 1)", "next(t)", "t.tell()", "t.readlines()", "t.tell()", "t.seek(1, 1)",
    "t.seek(1, 2)", "t.seek(0, 3)", "t.seek(-1)", "t.seek(4)", "t.read(1)", "t.reconfigure(newline='')", "t.seek(0, 2)",
    "t.reconfigure(encoding='latin-1', errors='replace', newline='\\r\\n', write_through=True)",
    "t.encoding, t.errors, t.write_through, t.line_buffering, t._CHUNK_SIZE", "t.write('\xe9\u20ac\\n')", "t.buffer.getvalue()",
    "t.truncate(3)", "t.readable(), t.writable(), t.seekable(), t.isatty(), t.closed", "t.name", "t.fileno()",
    "t.__getstate__()", "t.detach().getvalue()", "t.read()", "t.buffer", "t")
t = wrap(line_buffering=True)
run("t.write('held'), t.buffer.getvalue()", "print('!', file=t), t.buffer.getvalue()", "t.close()", "t.write('')", "t.tell()")

d = IncrementalNewlineDecoder(None, True)
run(r"d.decode('a\r')", "d.getstate()", r"d.decode('\nb\r', final=True)", "d.newlines", "d.setstate((b'', 1))",
    "d.decode('x')", "d.reset()", "d.newlines", "d.decode(b'')", "d.setstate(1)", "d.setstate((1,))",
    "IncrementalNewlineDecoder.__new__(IncrementalNewlineDecoder).decode('')")
