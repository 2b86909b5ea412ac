"""Strings, bytes, numbers and streams."""
import _io
import marshal

text = "-".join(f"{word!r:>8} caf\xe9 \u20ac".title().split()[0] for word in ("one", "two"))
data = bytearray(("%s %5.2f \u20ac" % (text, 1 / 3)).encode())
data += b"%d\n" % 12345
big = 7 ** 90 * -3 ** 70 // (1 << 65)
stream = _io.TextIOWrapper(_io.BytesIO(), "utf-8")
print(text, big, file=stream)
stream.seek(0)
result = (text.replace("O", "\U0001f600").upper(), data.decode("ascii", "replace").partition(" "), int(str(big)) == big,
          "{:,} {x:e}".format(big, x=2.5), bytes(memoryview(data)[::2]), complex("1+2j") ** 2, float("1e10").hex(),
          marshal.loads(marshal.dumps([text, big, {1: 2.5}])), list(stream), _io.StringIO("a\nb").readlines())
