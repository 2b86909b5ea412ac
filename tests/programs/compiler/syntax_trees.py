"""`_ast` and `_symtable`: trees with their positions, trees made by hand, and scopes."""
import _symtable
from _ast import *


def dump(node):
    if isinstance(node, list):
        return "[%s]" % " ".join(map(dump, node))
    if not isinstance(node, AST):
        return ascii(node)
    place = "@%d:%d" % (node.lineno, node.col_offset) if node._attributes else ""
    return "%s%s(%s)" % (type(node).__name__, place, " ".join(dump(getattr(node, name)) for name in node._fields))


def attempt(source):
    try:
        print(source, "->", eval(source))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


for source in [
    "(a) + b - (c).d[1:, e] * -f(g, *h, i=1) ** 2",
    "(a, b), [c for c in d], (e for e in f), {g: 1 for g in h}, {i}, ()",
    "'''a\nb'''.c, b'd', 1.5j, None, ...",
    "f'''{a}\n {b!r:{c}} {d}''' f'{e}'",
    "@a.b()\nasync def f(c: 1, *d, e=2):\n if g: pass\n elif h: await i",
    "for (a), b in c:\n try: from . import d as e\n except f as g: del ﬁ",
]:
    tree = compile(source, "<source>", "exec", PyCF_ONLY_AST)
    print(dump(tree), compile(tree, "<source>", "exec") == compile(source, "<source>", "exec"))


def classes(base):
    return [(base.__name__, base._fields, base._attributes), *sorted(map(classes, base.__subclasses__()))]


print(classes(AST))
at = dict(lineno=1, col_offset=0)
one, nothing = Num(1, **at), Pass(**at)
value = lambda node: eval(compile(Expression(node), "<tree>", "eval"))
run = lambda node: compile(Module([node]), "<tree>", "exec")
for source in """
Num(1, 2) ¦ Num(1, x=2).__reduce__() ¦ Num().n ¦ value(Constant((1, frozenset([2]), ...), **at)) ¦ value(Constant([], **at))
value(None) ¦ value(Num(1)) ¦ value(Num(**at)) ¦ value(Num('', **at)) ¦ value(Str(b'', **at)) ¦ value(Bytes('', **at))
value(NameConstant(1, **at)) ¦ value(Name(1, Load(), **at)) ¦ value(Name('a', 1, **at)) ¦ value(Name('a', Store(), **at))
value(Num(1, lineno='', col_offset=0)) ¦ value(List((), Load(), **at)) ¦ value(List([None], Load(), **at))
value(Constant(frozenset(), **at)) is frozenset() ¦ value(BoolOp(And(), [one], **at)) ¦ value(Dict([], [one], **at)) ¦ value(ListComp(one, [], **at))
value(Compare(one, [], [], **at)) ¦ value(Compare(one, [], [one], **at)) ¦ value(Subscript(one, ExtSlice([]), Load(), **at))
value(Lambda(arguments([], None, [], [], None, [one]), one, **at)) ¦ compile(Module([]), '', 'eval') ¦ run(None)
run(Assign([one], one, **at)) ¦ run(If(one, [], [], **at)) ¦ run(Raise(None, one, **at)) ¦ run(Try([nothing], [], [], [], **at))
run(ImportFrom('a', [], -1, **at)) ¦ run(AnnAssign(one, one, None, 1, **at)) ¦ _symtable.symtable('', '', 'other')
""".strip().replace("\n", " ¦ ").split(" ¦ "):
    attempt(source)


def scopes(entry):
    print(entry.name, entry.type, entry.lineno, entry.nested, entry.varnames, sorted(entry.symbols.items()))
    assert repr(entry) == f"<symtable entry {entry.name}({entry.id}), line {entry.lineno}>"
    for child in entry.children:
        scopes(child)


SOURCE = "import a.b\ndef f(c, *d):\n global e\n class G:\n  c: int\n  def h(): return [c + i for i in d], super"
scopes(_symtable.symtable(SOURCE, "<source>", "exec"))
print(sorted(item for item in vars(_symtable).items() if item[0].isupper()))
