"""Source, syntax trees, marshal data, patterns and calls that nest too deeply for a small stack never crash."""
import _ast
import _sre
import _symtable
import _thread
import marshal
import posix
import sys
import time

DEPTHS = 18, 90, 1900, 60000
PLACE = {"lineno": 1, "col_offset": 0}

# Each is (head, opening, middle, closing), and the two that repeat do so as often as the depth says.
SOURCES = [
    ("", "(", "1", ")"), ("", "[", "x", "]"), ("", "{1:", "1", "}"), ("", "f(", "", ")"), ("", "-", "x", ""),
    ("", "not ", "x", ""), ("", "lambda:", "x", ""), ("", "x if x else ", "x", ""), ("", "x**", "x", ""),
    ("", "", "x", ".y"), ("", "", "x", "()"), ("", "", "x", "[0]"), ("", "", "x", "+x"), ("", "", "1", "+1"),
    ("", "[x for x in ", "x", "]"), ("[x ", "for x in x ", "]", ""), ("", "(", "x", ",)"), ("del ", "(", "x", ",)"),
    ("if x: pass\n", "elif x: pass\n", "", ""), ("with ", "x, ", "x: pass", ""), ("f'{", "(", "x", ")}'"),
    ("", "if x: x = 1\n", "", ""), ("from __future__ import annotations\ny: ", "", "x", "+x"),
]


def compile_every_way(depth, head, opening, middle, closing):
    source = head + opening * depth + middle + closing * depth
    for action in compile, lambda *arguments: compile(*arguments, _ast.PyCF_ONLY_AST), _symtable.symtable:
        attempt(action, source, "deep", "exec")


def compile_tree(depth):
    node = _ast.Name("x", _ast.Load(), **PLACE)
    for _ in range(depth):
        node = _ast.UnaryOp(_ast.USub(), node, **PLACE)
    compile(_ast.Expression(node), "deep", "eval")


def compile_constant(depth):
    value = ()
    for _ in range(depth):
        value = (value,)
    compile(_ast.Expression(_ast.Constant(value, **PLACE)), "deep", "eval")


def nested_blocks(depth):
    depth = min(depth, 99)
    compile("".join(" " * level + "def f():\n" for level in range(depth)) + " " * depth + "pass", "deep", "exec")


def load_marshalled(depth):
    marshal.loads(b")\1" * depth + b"N")


def nested_assertions(depth):
    success, lookahead = 1, 4
    code = [word for level in range(depth, 0, -1) for word in (lookahead, 4 * level - 1, 0)] + [success] * (depth + 1)
    _sre.compile("", 0, code, 0, {}, ()).search("text")


def inherit(depth):
    root = leaf = type("Root", (), {})
    for _ in range(min(depth, 700)):
        leaf = type("Leaf", (leaf,), {})
    leaf().__class__
    root.__len__ = lambda self: 0
    root.__bases__ = root.__bases__
    dir(leaf)


def recurse_through_natives(depth):
    def sorting(n):
        return n and sorted([n - 1], key=sorting)

    def evaluating(n):
        return n and eval("again(n - 1)", {"again": evaluating, "n": n})

    class Dying:
        def __init__(self, n):
            self.n = n

        def __del__(self):
            self.n and Dying(self.n - 1)

    for action in sorting, evaluating, Dying:
        attempt(action, depth)


def attempt(action, *arguments):
    try:
        action(*arguments)
    except (RecursionError, MemoryError, SyntaxError, ValueError):
        pass


def survives(action, *arguments):
    pid = posix.fork()
    if pid == 0:
        _thread.start_new_thread(lambda: posix._exit(attempt(action, *arguments) or 0), ())
        time.sleep(30)
        posix._exit(1)
    return posix.waitpid(pid, 0)[1] == 0


sys.setrecursionlimit(10 ** 8)
_thread.stack_size(128 << 10)
ACTIONS = compile_tree, compile_constant, nested_blocks, load_marshalled, nested_assertions, inherit, recurse_through_natives
for action, arguments in [(compile_every_way, parts) for parts in SOURCES] + [(action, ()) for action in ACTIONS]:
    for depth in DEPTHS:
        if not survives(action, depth, *arguments):
            print(action.__name__, arguments, "crashes at depth", depth, flush=True)
            break
print("done")
