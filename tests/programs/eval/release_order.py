"""The order in which each instruction lets go of operands that nothing else holds."""
order = []


def accept(*args, **kwargs):
    return 1


class Operand:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        order.append(self.name)

    def __hash__(self):
        return 1

    def keys(self):
        return []

    def __iter__(self):
        return iter(())

    def __format__(self, spec):
        return ""


OPERATORS = dict(zip("+ - * @ / // % ** << >> & | ^".split(), "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()))
for name in [*OPERATORS.values(), "lt", "contains", "getitem", "setitem", "delitem", "call", "index"]:
    setattr(Operand, "__%s__" % name, lambda self, a=0, b=0, **kwargs: 1)
    if name in OPERATORS.values():
        # With this signature the quick tier calls it in the loop.
        setattr(Operand, "__%s__" % name, lambda self, other: 1)


class Source:
    def __getitem__(self, key):
        return Operand("a")

    def __setitem__(self, key, value):
        pass


STATEMENTS = ["A %s B" % symbol for symbol in OPERATORS] + ["Source()[0] %s= B" % symbol for symbol in OPERATORS]
STATEMENTS += """A < B; A is B; A in B; A[B]; A[B] = C; del A[B]; A[B:C]; A[B:C] = D; del A[B:C:D]; A.x = B; A(B, C); A(B, k=C)
A(*B, **C); accept(A, B); accept(*A, *B); accept(**A, **B); [*A, *B]; (*A, *B); {*A, *B}; {**A, **B}; [A, B]; (A, B); {A: B, C: D}
{A} - {B}; {A} & {B}; [A] + [B]; (A,) == (B,); [1, 2][A:B]; [1, 2][A:B:C] = [D]; isinstance(A, B.__class__); f"{A}{B}"
(A, B)[0]; [A, B][0]; {1: A, 2: B}[1]; A in [B]; A in {B: C}""".replace("\n", "; ").split("; ")
for statement in STATEMENTS:
    source = statement
    for name in "ABCD":
        source = source.replace(name, "Operand('%s')" % name.lower())
    exec("def run():\n " + source)
    seen = set()
    for _ in range(40):
        del order[:]
        run()
        seen.add("".join(order))
    print(statement, sorted(seen))
