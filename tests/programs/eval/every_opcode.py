"""Runs each of the 119 opcodes, and proves it by tracing them."""
import dis
import sys
import types

SOURCE = '''
from math import *
from math import floor as down
import sys
note: int = 1
del note

class Matrix:
    def __matmul__(self, other): return "matmul"
    def __imatmul__(self, other): return "imatmul"

def operators(a, b):
    print(+a, -a, not a, ~a, a ** b, a * b, a % b, a + b, a - b, a // b, a / b)
    print(a << b, a >> b, a & b, a ^ b, a | b, 1 < b < a, a and b, a or b)
    a **= b; a *= b; a %= 1000; a += b; a -= 1; a //= 2; a <<= b; a >>= 1; a &= 255; a ^= b; a |= 64; a /= 4
    m = Matrix()
    print(a, m @ m)
    m @= m
    a, b = b, a
    del a
    print(m, f"{b!r:>6}|{b}")

def containers(items):
    items[0] += 1
    del items[1:2]
    first, *rest = items
    (x, y), = [rest[:2]]
    print([*items, 0], (*items, 0), {*items, 0}, {**{"a": x}, x: y}, {"a": x, "b": y}, {x, y})
    print([i for i in items], {i for i in items}, {i: 1 for i in items}, *items, *rest, **{"sep": ";"}, **{})
    print(first, end="!\\n")

def scopes():
    global shared
    shared = cell = 1
    del shared
    class Inner:
        seen = cell
    Inner.extra = Inner.seen
    del Inner.extra
    print((lambda: cell)(), "a".upper())
    del cell

class Manager:
    def __enter__(self): return self
    def __exit__(self, *error): return True
    async def __aenter__(self): return self
    async def __aexit__(self, *error): return True

def control():
    for i in range(4):
        try:
            if i == 0: continue
            if not i - 1: raise KeyError(i)
            break
        except KeyError as error:
            print("caught", error)
        else:
            pass
        finally:
            print("finally", i)
    with Manager():
        1 / 0
    print(1 if i else 2, i)

def delegate():
    yield from (yield 1) or [2, 3]

async def numbers():
    yield 4

async def consume():
    async with Manager():
        async for number in numbers():
            print(number)

operators(7, 3)
containers([1, 2, 3, 4])
scopes()
control()
print(list(delegate()), list(consume().__await__()), down(pi))
'''

seen = set()


def trace(frame, event, arg):
    frame.f_trace_opcodes = True
    if event == "opcode":
        seen.add(frame.f_code.co_code[frame.f_lasti])
    return trace


def assembled(*instructions):
    code = bytes(byte for name, arg in instructions for byte in (dis.opmap[name], arg))
    return types.CodeType(0, 0, 0, 1, 0, code, ("hand-made",), (), (), "<bytecode>", "f", 1, b"")


programs = [
    compile(SOURCE, "<opcodes>", "exec"),
    compile("6 * 7", "<prompt>", "single"),
    assembled(("NOP", 0), ("EXTENDED_ARG", 0), ("LOAD_CONST", 0), ("RETURN_VALUE", 0)),
]
for tracer in (None, trace):
    sys.settrace(tracer)
    results = [eval(program, {}) for program in programs]
    sys.settrace(None)
    print(results)
print(len(seen), "opcodes ran; missing:", sorted(name for name, number in dis.opmap.items() if number not in seen))
