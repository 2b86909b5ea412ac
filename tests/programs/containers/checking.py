"""What the programs in this folder share."""


def show(source, scope):
    """Run each line, and print its value or its exception."""
    for line in source.strip().splitlines():
        try:
            try:
                code = compile(line, "<line>", "eval")
            except SyntaxError:
                code = compile(line, "<line>", "exec")
            outcome = repr(eval(code, scope))
        except BaseException as error:
            outcome = "{}: {}".format(type(error).__name__, error)
        print(line, "->", outcome)


class Random:
    """The same numbers on every Python."""

    def __init__(self, seed):
        self.state = seed

    def below(self, limit):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 33) % limit

    def choice(self, items):
        return items[self.below(len(items))]


def digest(values):
    total = 0
    for byte in repr(values).encode():
        total = (total * 131 + byte) % 1000000007
    return total
