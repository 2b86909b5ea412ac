"""Each way in which source can be refused, with the message and the place."""


def attempt(source, mode="exec", flags=0):
    try:
        compile(source, "<source>", mode, flags)
        outcome = "compiles"
    except SyntaxError as error:
        outcome = type(error).__name__, error.msg, error.filename, error.lineno, error.offset, error.text, len(error.args)
    print(ascii(source)[:70], "->", ascii(outcome)[:260])


TOKENS = r"""
'abc ¦ '''abc⏎d ¦ 0x ¦ 0b12 ¦ 0o8 ¦ 1__0 ¦ 1_ ¦ 012 ¦ 0_0 ¦ 1e+ ¦ 1if 1else 2 ¦ a \ b ¦ a € b ¦ é $ ¦ a ? ¦ 1 <> 2 ¦ a..b
 x ¦ if a:⏎b ¦ if a:⏎  b⏎ c ¦ if a:⏎→b⏎        c ¦ if a:⏎  @b⏎c ¦ if a:⏎$ ¦ (a ¦ a) ¦ (a] ¦ a +⏎b ¦ a + \
"""
GRAMMAR = r"""
print 'a' ¦ a = ¦ def f(**a, b): 0 ¦ try: a⏎else: b ¦ async x ¦ @a[0]⏎def f(): 0 ¦ from a import (*) ¦ a[] ¦ {a: b, c} ¦ a not b
1 = 2⏎a b ¦ f(a=1, b)⏎) ¦ [a for a in b if c else d] ¦ return *a, b
"""
TREE = r"""
1 = a ¦ f() = a ¦ a + b = c ¦ None = a ¦ ... = a ¦ (a < b) = c ¦ (lambda: 0) = a ¦ (a for a in b) = c ¦ [a for a in b] = c
{a for a in b} = c ¦ {a: a for a in b} = c ¦ (a if b else c) = d ¦ (yield) = a ¦ a = yield = b ¦ (await a) = b ¦ del f()
__debug__ = 1 ¦ a.__debug__ = 1 ¦ def f(__debug__): 0 ¦ import a as __debug__ ¦ a, b += c ¦ a, b: c ¦ [a]: b ¦ f(): a
with a as f(): 0 ¦ for 1 in a: 0 ¦ f(a=1, a=2) ¦ f(a.b=1) ¦ f(lambda: a=1) ¦ f(a=1, b) ¦ f(**a, b) ¦ f(**a, *b)
f(a for a in b, c) ¦ class A(a for a in b): 0 ¦ def f(a=1, b): 0 ¦ def f(*): 0 ¦ def f(*, **a): 0 ¦ from a import b,
[*a for a in b] ¦ {**a for a in b} ¦ b'é' ¦ b'a' 'b' ¦ '\x4' ¦ 'é\u12' ¦ '\U00110000' ¦ '\N' ¦ '\N{' ¦ b'\x4'
f'{' ¦ f'}' ¦ f'\Na}' ¦ f'{}' ¦ f'{a b}' ¦ f'{a!x}' ¦ f'{a#}' ¦ f'{"}' ¦ f'{(}' ¦ f'{"\n"}' ¦ f'{a:{b:{c}}}' ¦ f'{f(a=1, b)}'
"""
SCOPES = r"""
from __future__ import braces ¦ from __future__ import more ¦ a; from __future__ import division
a⏎from __future__ import division ¦ def f(a, a): 0 ¦ def f(a): global a ¦ a = 1; global a ¦ a; global a ¦ nonlocal a
def f(): nonlocal a ¦ def f(): global a; nonlocal a ¦ def f(): a: b; global a ¦ def f(): global a; a: b
def f(): from a import *
"""
CODE = r"""
return ¦ yield ¦ await a ¦ break ¦ continue ¦ def f(): await a ¦ async def f(): yield from a ¦ async def f(): yield; return 1
for a in b:⏎ try: c⏎ finally: continue ¦ try: a⏎except: b⏎except c: d ¦ *a ¦ *a = b ¦ *a, *b = c ¦ if 0: return
def f():⏎ async for a in b: 0 ¦ def f():⏎ async with a: 0 ¦ def f(): [a async for a in b]
"""
for group in TOKENS, GRAMMAR, TREE, SCOPES, CODE:
    for source in group.strip("\n").replace("\n", " ¦ ").split(" ¦ "):
        attempt(source.replace("⏎", "\n").replace("→", "\t"))

attempt("a = " + "1" * 5000)
attempt("a," * 256 + "*b = c")
for source in "", "1 1", "1 1j", "1\n\n", "a = 1", "1\n 2":
    attempt(source, "eval")
for source in "", "a\nb", "a\n# done", "if a: b", "if a: b\n", "if a:\n b":
    attempt(source, "single")
    attempt(source, "single", 0x200)
for source in "1 != 2", "1 <> 2":
    attempt(source, "exec", 0x40000)
for source in b"# coding: none\n", b"\xef\xbb\xbf# coding: latin-1\n", b"'\xff'", b"\xff", b"# coding: ascii\n\xe9":
    attempt(source)
