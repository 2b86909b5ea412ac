"""Any mix of operations on a buffered file does what it does on a BytesIO."""
from _io import BufferedRandom, BytesIO

seed = 1


def below(limit):
    global seed
    seed = (seed * 1103515245 + 12345) % 2 ** 31
    return (seed >> 8) % limit


def read_into(stream, size):
    buffer = bytearray(size)
    return buffer[:stream.readinto(buffer)]


def read_by_pieces(stream, size):
    stream.flush()
    data = b""
    while len(data) < size and getattr(stream, "peek", lambda: True)():
        piece = stream.read1(size - len(data))
        if not piece:
            break
        data += piece
    return data


OPERATIONS = [
    lambda stream, n: stream.read(n),
    lambda stream, n: stream.read() if n == 0 else None,
    lambda stream, n: stream.readline(n - 1),
    lambda stream, n: stream.write(b"0123\n56789abcdef\nghijklmnop"[:n]),
    lambda stream, n: stream.write(b"XYZ"[:n % 4]),
    lambda stream, n: stream.seek(3 * n),
    lambda stream, n: stream.seek(-min(n, stream.tell()), 1),
    lambda stream, n: stream.seek(0, 2) if n == 0 else None,
    lambda stream, n: stream.truncate(4 * n) if n > 20 else None,
    read_into,
    read_by_pieces,
]

for size in 1, 2, 7, 16, 100:
    raw, model = BytesIO(bytes(range(90))), BytesIO(bytes(range(90)))
    stream = BufferedRandom(raw, size)
    differences = 0
    for _ in range(1500):
        operation, n = OPERATIONS[below(len(OPERATIONS))], below(25)
        differences += (operation(stream, n), stream.tell()) != (operation(model, n), model.tell())
    stream.flush()
    print(size, differences, raw.getvalue() == model.getvalue())
