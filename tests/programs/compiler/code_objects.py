"""The type `code`: its constructor, comparisons and other methods."""
import _weakref
import sys


def attempt(label, action):
    try:
        print(label, "->", action())
    except Exception as error:
        print(label, "->", type(error).__name__, error)


def sample(a, b=1, *c, d):
    return lambda: a + 1.0


code = sample.__code__
Code = type(code)
FIELDS = "argcount kwonlyargcount nlocals stacksize flags code consts names varnames filename name firstlineno lnotab"


def changed(**changes):
    return Code(*[changes.get(name, getattr(code, "co_" + name)) for name in FIELDS.split() + ["freevars", "cellvars"]])


print(changed() == code, changed() != code, hash(changed()) == hash(code), code.__eq__(1), code.__lt__(code))
for change in dict(name="other"), dict(filename="other"), dict(lnotab=b""), dict(firstlineno=1), dict(stacksize=9):
    print(change, changed(**change) == code)
for left, right in (1, 1.0), (1, True), (0.0, -0.0), (0j, -0j), ((1,), (1.0,)), (frozenset([1]), frozenset([1.0])), ([], []):
    print(left, right, changed(consts=(left,)) == changed(consts=(right,)), changed(consts=(left,)) == changed(consts=(left,)))
for change in dict(argcount=-1), dict(kwonlyargcount=-1), dict(nlocals=-1), dict(varnames=()), dict(names=(1,)), dict(code=""):
    attempt(change, lambda: changed(**change))
attempt("no arguments", Code)
attempt("unhashable", lambda: hash(changed(consts=([],))))
attempt("read only", lambda: setattr(code, "co_name", ""))
print(type(changed(names=(type("Name", (str,), {})("a"),)).co_names[0]), changed(cellvars=()).co_flags - code.co_flags)
print(repr(changed(filename="f", firstlineno=0)).split(",")[1:], sys.getsizeof(code), code.__sizeof__())

word, phrase = changed(consts=("".join(["a_", "word"]), ("".join(["a ", "phrase"]),))).co_consts
print(word is sys.intern("a_word"), phrase[0] is sys.intern("a phrase"))
reference = _weakref.ref(changed(), lambda _: print("released"))
print(reference(), type(sample)(changed(), {})(2, 3, d=0)())

# While source is being run, its tree holds each literal too.
COUNT = "sys.getrefcount(1000), sys.getrefcount('a b')"
print(sys.getrefcount(1000), eval(COUNT), eval(compile(COUNT, "<source>", "eval")))
