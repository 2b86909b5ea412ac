"""Source to a tree and back, constant folding, and errors in source."""
import _ast

SOURCE = "def f(a: int = 2 ** 70, *b):\n    'doc'\n    return f'{a!r:>{9}}', a in {1.5, 2j}, b'\\xff' * 3, 'caf\\xe9'[1]\n"
names = {}
exec(compile(compile(SOURCE, "tree", "exec", _ast.PyCF_ONLY_AST), "tree", "exec"), names)
try:
    compile("def g():\n    nonlocal missing\n", "wrong", "exec")
except SyntaxError as error:
    complaint = error.args
result = names["f"](1), names["f"].__defaults__, complaint
