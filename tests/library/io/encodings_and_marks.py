"""Text streams in encodings that have a byte order mark or a state."""
import io

TEXT = "one \u65e5\u672c\r\ntwo\n"
for encoding in "utf-16", "UTF_16LE", "utf-16-be", "utf-32", "utf-32-le", "utf-32be", "utf-8-sig", "shift_jis", "U8":
    raw = io.BytesIO()
    stream = io.TextIOWrapper(raw, encoding, newline="")
    for piece in "", TEXT, "x":
        stream.write(piece)
    stream.seek(0)
    stream.write("O")
    stream.detach().seek(0, io.SEEK_END)
    stream = io.TextIOWrapper(raw, encoding)
    stream.write("appended")
    stream.seek(0)
    first, place, rest = stream.read(5), stream.tell(), stream.read()
    stream.seek(place)
    print(encoding, raw.getvalue()[:10], ascii(first + rest), place, stream.read() == rest, stream.newlines)
