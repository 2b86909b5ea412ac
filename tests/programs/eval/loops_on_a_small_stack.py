"""Handlers jump to each other. One that called instead would overflow this thread's stack in its loop."""
import _thread

SETUP = '''
class Slots:
    __slots__ = ("x",)

class Base:
    shared, sequence = 1, [1]
    def __init__(self, x=1): self.x = x
    def method(self): return self
    def __getitem__(self, key): return key
    def __setitem__(self, key, value): pass
    def __add__(self, other): return 1
    def __lt__(self, other): return True
    @property
    def prop(self): return self.x
    @classmethod
    def make(cls): return 1

class Derived(Base):
    sequence = (1,)
    def method(self): return super().method()
    def inherited(self): return super().make(), super().method

class Default(Base):
    x = 2
    def __init__(self): pass

class Computed(Default):
    x = property(lambda self: 3)

def plain(a, b=2): return a

def endless():
    while True: yield 1

def delegating(): yield from endless()

def inner(): yield 1

def outer(): yield from inner(); yield from (1,)

def from_iterator(): yield from iter(int, 1)

counter, array = 0, bytearray(1)
queue = __import__('_collections').deque([1])
getter = __import__('_operator').itemgetter(0)
'''
STATEMENTS = """
x = n; x = 1; x, y = n, n; x, y = pair; x, y = y, x; x = cell; cell = n; global counter\\n  counter = counter + 1
x = -n; x = ~n; x = -(n << 70); x = ~(n << 70); x = not n; x = n and y; x = n or y; x = n + 1; x = (n * 3 + n) % 7; x = real * real + 1; x = n / 2; x = real ** 2
x = n < 3; x = real >= n; x = text == "a"; x = n is None; x = "a" in table; x = 1 if n & 1 else 2; x = 1 if items else 2
x = items[0]; x = pair[-1]; x = text[0]; x = table["a"]; x = items[:1]; items[0] = n; items[0] += 1; table["b"] = n
x = base.x; x = base.shared; x = base.prop; x = base.method; x = Base.shared; x = slots.x; x = either[n & 1].x
base.x = n; base.x += 1; slots.x = real; slots.x *= 1.0; x = base[n]; x = 1 if base.x is None else 2
plain(n); plain(n, n); plain(n, b=n); base.method(); derived.method(); Base.make(); bound(); Base(); Base(x=n)
len(items); isinstance(n, int); type(n); int(real); abs(n); table.get(n); grown.append(n); next(source)
for x in pair: pass; for x in items: break; for x in range(2): pass; for x in source: break; for x in text: pass
try: pass\\n  finally: pass
x = [n]; x = (n, n); x = text + text; x = text < text; x = pair == pair; x = n in items; x = 2 ** 70 + (n << 70); x = base == n
x = mixed[n % 5].x; mixed[n % 4].method(); x = (None, n, text)[n % 3] == n; x = Base.__name__; x, y, x = n, n, n; x, y = named
items[:1] = items; del grown[:]; x = text[1:]; table[pair] = n\\n  x = table[pair]; x = range(n); x = bool(n); Slots(); next(chained)
x = [item for item in pair]; x = {item: n for item in pair}; x = "\\u20ac"[n & 0]; x = 2j * (n + 1j); ValueError(n); getter(items); x = queue[0]; x = queue[-1]; x = queue[n & 0]; array[:1] = b"a"
base[n] = n; x = base + n; x = base < base; endless(); derived.inherited(); x = list(outer()); for x in either[n & 1].sequence: pass; for x in table: pass
"""


def run():
    scope = {}
    exec(SETUP, scope)
    for statement in STATEMENTS.strip().replace("\n", "; ").split("; "):
        exec(
            "def loop(n):\n"
            " base, derived, slots, items, pair, table = Base(), Derived(), Slots(), [1], (1, 2), {'a': 1}\n"
            " either, bound, source, grown, real, text, y = [base, derived], base.method, delegating(), [], 1.5, 'a', 0\n"
            " mixed, named, chained = [base, derived, Default(), Computed(), slots], type('', (tuple,), {})(pair), from_iterator()\n"
            " slots.x = cell = x = 1\n"
            " lambda: cell\n"
            " while n:\n"
            "  n -= 1\n"
            "  " + statement.replace("\\n", "\n") + "\n"
            " return x if type(x) in (int, float, bool, str, list) else type(x).__name__",
            scope,
        )
        print(statement, "->", scope["loop"](20000))
    done.release()


done = _thread.allocate_lock()
done.acquire()
_thread.stack_size(256 * 1024)
_thread.start_new_thread(run, ())
done.acquire(timeout=60)
