"""Prints every field of every code object that the file named by the first argument compiles to."""

import sys

FIELDS = "argcount kwonlyargcount nlocals stacksize flags firstlineno names varnames freevars cellvars lnotab"


def describe(code: object, path: str) -> None:
    for field in FIELDS.split():
        print(path, "co_" + field, ascii(getattr(code, "co_" + field)))
    fields = {name: getattr(code, "co_" + name) for name in ("code", "consts")}
    for offset in range(0, len(fields["code"]), 2):
        print(path, "offset", offset, "opcode", fields["code"][offset], "argument", fields["code"][offset + 1])
    for index, constant in enumerate(fields["consts"]):
        if isinstance(constant, type(code)):
            describe(constant, f"{path}.{ascii(getattr(constant, 'co_name', ''))[1:-1]}")
        else:
            # The order of a set that holds None depends on an address.
            shown = sorted(map(ascii, constant)) if isinstance(constant, frozenset) else constant
            print(path, "constant", index, ascii(shown))


with open(sys.argv[1], "rb") as file:
    source = file.read()
try:
    compiled = compile(source, "program", "exec", dont_inherit=True)
except (SyntaxError, ValueError) as error:
    print(ascii(error))
else:
    describe(compiled, "<module>")
