"""Prints every field of every code object that the file named by the first argument compiles to."""

import sys

FIELDS = "argcount kwonlyargcount nlocals stacksize flags firstlineno names varnames freevars cellvars lnotab"
# The bytes of bytecode on one line.
ROW = 16


def describe(code: object, path: str) -> "list[str]":
    fields = {name: getattr(code, "co_" + name) for name in ("name", "code", "consts", *FIELDS.split())}
    path += ascii(fields["name"])[1:-1]
    lines = [f"{path} co_{name} {fields[name]!a}" for name in FIELDS.split()]
    for offset in range(0, len(fields["code"]), ROW):
        lines.append(f"{path} co_code from offset {offset} {list(fields['code'][offset : offset + ROW])}")
    for index, constant in enumerate(fields["consts"]):
        if isinstance(constant, type(code)):
            lines += describe(constant, path + ".")
        else:
            # The order of a set that holds None depends on an address.
            shown = sorted(map(ascii, constant)) if isinstance(constant, frozenset) else constant
            lines.append(f"{path} constant {index} {shown!a}")
    return lines


with open(sys.argv[1], "rb") as file:
    source = file.read()
try:
    compiled = compile(source, "program", "exec", dont_inherit=True)
except (SyntaxError, ValueError) as error:
    print(ascii(error))
else:
    print("\n".join(describe(compiled, "")))
