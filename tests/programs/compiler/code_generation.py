"""The code objects for every kind of statement and expression, and for each folding and peephole rule."""

Code = type(compile("", "", "exec"))


def show(code):
    constants = [sorted(each) if type(each) is frozenset else each for each in code.co_consts if type(each) is not Code]
    print(" ", code.co_name, code.co_firstlineno, code.co_flags, code.co_stacksize, code.co_code.hex()[-400:])
    print("   ", code.co_lnotab.hex(), ascii(constants)[:300], code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars)
    for each in code.co_consts:
        if type(each) is Code:
            show(each)


SOURCES = r"""
'doc'; a = b = c; a += 1; a.b -= 1; a[1:2, ::3] *= 2; del a, b.c, d[0], (e, f)
a: int = 1; b.c: int; d[e:f]: int; (g): int
a, b = b, a; a, b, c = c, b, a; a, *b, c = d; [a] = b,
import a.b.c, d.e.f as g; from ..h import i as j, k; from l import *
assert a, b; raise a from b
-a, +a, ~a, not a, a ** b @ c // d % e << f >> g & h ^ i | j / k
a and b or c; a < b <= c; a if b else c; (a or b) and c; not a is b; not a in b; not a == b
f(a, *b, c, d=1, **e, f=2, g=3); f(a, b=1); a.f(b); a.f(*b); f(**a)
[a, *b], (*a, b), {*a, b}, {a: 1}, {1: a, 2: b}, {**a, 1: 2}, {}
f'{a}', f'{a!r:>{b}}c{{', f'', 'a' f'b'
1 + 2 * 3, -0.0, 0.0, 1.0, True, 1, 2 ** 64, 2 ** 129, 1 << 127, 1 << 128, 1 / 0, 'ab'[1], '%s' % 1, -(-2 ** 63)
len('a' * 4096), 'a' * 4097, (1,) * 257, 1e999 - 1e999, 1e999 - 1e999, __debug__
a in [1, 2]; a in {1, 1.0, 2}; a not in {2, 1}; [b for b in [1, 2]]
'a' + 'b'
if a and not b or 1 < c < 2: d⏎elif (e if f else g): h⏎else: i
if 0: a⏎elif 1: b⏎while 0: c⏎else: d⏎while 1: break
for a in b:⏎ if a: continue⏎ try: continue⏎ finally: c⏎else: d
try: a⏎except b as c: d⏎except: e⏎else: f⏎finally: g
with a as b, c: d
@a⏎@b.c(1)⏎def f(a: 1, b=2, *c: 3, d=4, e, **f) -> 5:⏎ 'doc'⏎ global g; g = a; return lambda: b⏎ h
def f():⏎ a = yield⏎ def g():⏎  nonlocal a; yield from a; del a
def f(a):⏎ class __B(c, d=1):⏎  b = a; a = 1⏎  def __m(self, __p): return super(), a, __p, self.__q
{a: b for a in c if a for b in a}, {a for a in b}, (a for a in b), [lambda: 1, lambda: 1]
async def f():⏎ async for a in b: await a⏎ async with a as b: yield [c async for c in d]
from __future__ import annotations⏎def f(a: b[c, d:e], *g: lambda h, *i, j=1: -(k + l) ** m) -> f'{n!r:{o}}': 0
from __future__ import annotations⏎a: [b for b, c in (d, *e) if not f < g], ¦a: {**b, (1, 2).c: 1 .d(e, f=(yield))}
"""
for source in SOURCES.strip().replace(", ¦", "⏎").splitlines() + ["a" + "\n" * 300 + "b", "while a:\n " + "b.c;" * 90 + "\nd"]:
    print(ascii(source)[:100])
    show(compile(source.replace("⏎", "\n"), "<source>", "exec"))

for optimize in 1, 2:
    show(compile("'doc'\ndef f():\n 'doc'\n assert a\n return __debug__", "<source>", "exec", optimize=optimize))
show(compile("a + 1", "<source>", "eval"))
show(compile("if a: 1; b\n", "<source>", "single"))
