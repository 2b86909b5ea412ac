"""The quick tier's own allocations: boxing numbers, frames and instances made in the loop, and its caches."""


class Point:
    def __init__(self, x, y=0.5):
        self.x, self.y = x, y

    def __add__(self, other):
        return Point(self.x + other.x, self.y * 1.5 - other.y)

    def __getitem__(self, index):
        return index * 1000

    @property
    def size(self):
        return self.x * 100000 * 100000

    def scaled(self, *, by):
        return Point(self.x * by)


def squares(limit):
    for number in range(1000, limit):
        yield number * number


def work():
    kept, table, text = [], {}, ""
    for index, square in enumerate(squares(1004)):
        point = (Point(square) + Point(-index)).scaled(by=2)
        point.y += index / 3
        table[square] = table.get(square, 300) + point[index]
        text += str(index)
        kept.append((point.size, -point.y, len(kept) << 40, text[1:], [key + 1 for key, _ in table.items()]))
        kept[-1][-1][0] += 1000
    return kept, isinstance(point, Point), max(table), f"{text}!"


result = work()
