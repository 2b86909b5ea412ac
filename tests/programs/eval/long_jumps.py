"""Branches whose targets need EXTENDED_ARG, on objects that decide their own truth."""
PADDING = "    x += 1\n" * 80
SOURCE = "def f(item, x):\n" + PADDING + """
    if not item:
        return "empty"
    while item:
        item.pop()
    return x if item or x < 0 else -x
"""


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size

    def pop(self):
        self.size -= 1


exec(SOURCE)
print([f(Sized(n % 3), n) for n in range(60)])
