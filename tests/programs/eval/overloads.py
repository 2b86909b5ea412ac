"""Hot operators that a class defines: their order of asking, counts, finalizers and recursion."""
import sys

log = []


class Number:
    def __init__(self, name, answer=1):
        self.name, self.answer = name, answer

    def ask(self, other):
        log.append((self.name, sys.getrefcount(self)))
        return self.answer if self.answer != "fail" else 1 // 0

    __add__ = __lshift__ = __lt__ = __gt__ = __eq__ = __getitem__ = __rsub__ = ask

    def __setitem__(self, key, value):
        log.append((key.name, value.name))
        return self.ask(key)

    def __del__(self):
        log.append("del " + self.name)


class Derived(Number):
    def __radd__(self, other):
        return "reflected"


STATEMENTS = ["x = L + R", "x = L; x += R", "x = L; x <<= R", "x = L - R", "x = L < R", "x = L == R", "x = L[R]", "L[R] = V"]
for statement in STATEMENTS:
    source = statement.replace("L", "Number('left', answer)").replace("R", "right()").replace("V", "Number('value')")
    for usual in lambda: Number("right", NotImplemented), lambda: 5:
        exec("def run(answer, right):\n x = None\n %s\n return x" % source)
        for answer, right in [(1, usual)] * 60 + [(NotImplemented, usual), ("fail", usual), (1, lambda: Derived("sub"))]:
            del log[:]
            try:
                outcome = run(answer, right)
            except Exception as error:
                outcome = repr(error)
            if answer != 1 or right is not usual:
                print(statement, outcome, log, previous)
            previous = outcome, log[:]


class Deep:
    def __lt__(self, other):
        global depth
        depth += 1
        return self < other

    def __add__(self, other):
        global depth
        depth += 1
        return self + other


for probe in [lambda: Deep() < Deep(), lambda: Deep() + 1] * 2:
    depth = 0
    try:
        probe()
    except RecursionError as error:
        print(depth, error)


def add(number):
    return number + 1


number = Number("last")
print([add(number) for _ in range(50)][-1])
Number.__add__ = lambda self, other: "replaced"
print(add(number))
