"""A disassembler that prints what the standard library's does, for when there is no library.

The runtime provides `_name_of` and `stack_effect`.
"""
import sys

_Code = type((lambda: 0).__code__)

opname = [_name_of(op) or f"<{op}>" for op in range(256)]  # noqa: F821
opmap = {name: op for op, name in enumerate(opname) if name[0] != "<"}
HAVE_ARGUMENT = 90
EXTENDED_ARG = opmap["EXTENDED_ARG"]
cmp_op = ("<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match", "BAD")
COMPILER_FLAG_NAMES = {
    1 << bit: name
    for bit, name in enumerate(
        ["OPTIMIZED", "NEWLOCALS", "VARARGS", "VARKEYWORDS", "NESTED", "GENERATOR", "NOFREE"]
        + ["COROUTINE", "ITERABLE_COROUTINE", "ASYNC_GENERATOR"]
    )
}


def _ending_in(endings):
    return [op for name, op in opmap.items() if op >= HAVE_ARGUMENT and name.endswith(tuple(endings.split()))]


hasconst = _ending_in("LOAD_CONST")
hasname = _ending_in("_NAME _ATTR _GLOBAL IMPORT_FROM LOAD_METHOD")
hasjrel = _ending_in("FOR_ITER JUMP_FORWARD SETUP_LOOP SETUP_EXCEPT SETUP_FINALLY _WITH")
hasjabs = _ending_in("_OR_POP JUMP_ABSOLUTE _IF_FALSE _IF_TRUE CONTINUE_LOOP")
haslocal = _ending_in("_FAST")
hascompare = _ending_in("COMPARE_OP")
hasfree = _ending_in("DEREF LOAD_CLOSURE")
hasnargs = []


class Instruction(tuple):
    """One instruction, with its argument explained."""

    __slots__ = ()
    _fields = ("opname", "opcode", "arg", "argval", "argrepr", "offset", "starts_line", "is_jump_target")

    def __new__(cls, opname, opcode, arg, argval, argrepr, offset, starts_line, is_jump_target):
        return super().__new__(cls, (opname, opcode, arg, argval, argrepr, offset, starts_line, is_jump_target))

    def __repr__(self):
        return "Instruction(" + ", ".join(f"{name}={value!r}" for name, value in zip(self._fields, self)) + ")"


for _index, _field in enumerate(Instruction._fields):
    setattr(Instruction, _field, property(lambda self, index=_index: self[index]))


def _code_of(thing):
    """The code of a method, function, generator, coroutine or source text. Anything else is returned as it is."""
    thing = getattr(thing, "__func__", thing)
    for attribute in ("__code__", "gi_code", "ag_code", "cr_code"):
        thing = getattr(thing, attribute, thing)
    if not isinstance(thing, str):
        return thing
    try:
        return compile(thing, "<dis>", "eval")
    except SyntaxError:
        return compile(thing, "<dis>", "exec")


def _require_code(thing):
    code = _code_of(thing)
    if not hasattr(code, "co_code"):
        raise TypeError(f"don't know how to disassemble {type(code).__name__} objects")
    return code


def _decode(raw):
    """Yields the offset, opcode, argument and jump target of each instruction."""
    prefix = 0
    for offset in range(0, len(raw), 2):
        op = raw[offset]
        arg = prefix | raw[offset + 1] if op >= HAVE_ARGUMENT else None
        prefix = arg << 8 if op == EXTENDED_ARG else 0
        yield offset, op, arg, offset + 2 + arg if op in hasjrel else arg if op in hasjabs else None


def findlabels(code):
    """Return the offsets that the jumps in some bytecode lead to."""
    return list(dict.fromkeys(target for *_, target in _decode(code) if target is not None))


def findlinestarts(code):
    """Yield the offset and the number of each line in a code object."""
    offset, line, reported = 0, code.co_firstlineno, None
    steps = [*zip(code.co_lnotab[::2], code.co_lnotab[1::2]), (1, 0)]
    for forward, down in steps:
        if forward and line != reported:
            reported = line
            yield offset, line
        offset += forward
        line += down - 256 if down > 127 else down


def _explain(code, op, arg, target):
    """The value of an argument, and how it is shown. With no code object, indices stand for themselves."""
    if op in hasjrel:
        return target, f"to {target}"
    if op in hascompare:
        return cmp_op[arg], cmp_op[arg]
    if op == opmap["FORMAT_VALUE"]:
        convert, has_spec = (None, str, repr, ascii)[arg & 3], arg & 4 != 0
        return (convert, has_spec), ", ".join(filter(None, [convert and convert.__name__, has_spec and "with format"]))
    if op in hasconst:
        value = code.co_consts[arg] if code else arg
        return value, repr(value)
    if op in hasname or op in haslocal or op in hasfree:
        if not code:
            return arg, repr(arg)
        names = code.co_names if op in hasname else code.co_varnames if op in haslocal else None
        name = (code.co_cellvars + code.co_freevars if names is None else names)[arg]
        return name, name
    return arg, ""


def _instructions(raw, code=None, first_line=None):
    shift = 0 if first_line is None else first_line - code.co_firstlineno
    lines = {offset: line + shift for offset, line in findlinestarts(code)} if code else {}
    labels = set(findlabels(raw))
    for offset, op, arg, target in _decode(raw):
        value, text = _explain(code, op, arg, target)
        yield Instruction(opname[op], op, arg, value, text, offset, lines.get(offset), offset in labels)


def get_instructions(x, *, first_line=None):
    """Iterate over the instructions of a function, code object or source text."""
    code = _require_code(x)
    return _instructions(code.co_code, code, first_line)


def _listing(raw, code=None, current=-1, first_line=None):
    """Yields the lines of a disassembly."""
    instructions = list(_instructions(raw, code, first_line))
    line_width = max(3, len(str(max((each.starts_line or 0 for each in instructions), default=0))))
    offset_width = max(4, len(str(len(raw) - 2)))
    for each in instructions:
        starts_line = each.starts_line is not None
        if starts_line and each.offset:
            yield ""
        columns = [(str(each.starts_line) if starts_line else "").rjust(line_width)] if code else []
        columns.append("-->" if each.offset == current else "   ")
        columns += [">>" if each.is_jump_target else "  ", str(each.offset).rjust(offset_width), each.opname.ljust(20)]
        if each.arg is not None:
            columns += [str(each.arg).rjust(5), each.argrepr and f"({each.argrepr})"]
        yield " ".join(columns).rstrip()


def disassemble(co, lasti=-1, *, file=None):
    """Print the instructions of one code object, with an arrow at the offset lasti."""
    for line in _listing(co.co_code, co, lasti):
        print(line, file=file)


disco = disassemble


def _innermost(traceback):
    while traceback.tb_next:
        traceback = traceback.tb_next
    return traceback


def distb(tb=None, *, file=None):
    """Print the code in which a traceback ends, by default the last one at the prompt."""
    if tb is None:
        if not hasattr(sys, "last_traceback"):
            raise RuntimeError("no last traceback to disassemble")
        tb = _innermost(sys.last_traceback)
    disassemble(tb.tb_frame.f_code, tb.tb_lasti, file=file)


def dis(x=None, *, file=None, depth=None):
    """Print the instructions of a module, class, function, code object, source text or bytecode."""
    if x is None:
        return distb(file=file)
    x = _code_of(x)
    if hasattr(x, "__dict__"):
        holders = (type(dis), type(dis.__get__(0)), _Code, classmethod, staticmethod, type)
        for name in sorted(name for name, member in vars(x).items() if isinstance(member, holders)):
            print(f"Disassembly of {name}:", file=file)
            try:
                dis(vars(x)[name], file=file, depth=depth)
            except TypeError as error:
                print("Sorry:", error, file=file)
            print(file=file)
    elif isinstance(x, (bytes, bytearray)):
        for line in _listing(x):
            print(line, file=file)
    else:
        disassemble(_require_code(x), file=file)
        for nested in x.co_consts if depth is None or depth > 0 else ():
            if isinstance(nested, _Code):
                print(f"\nDisassembly of {nested!r}:", file=file)
                dis(nested, file=file, depth=depth and depth - 1)


def pretty_flags(flags):
    """Return the names of the bits in co_flags."""
    bits = [1 << bit for bit in range(32) if flags >> bit & 1]
    return ", ".join(COMPILER_FLAG_NAMES.get(bit, hex(bit)) for bit in bits) or hex(flags)


def code_info(x):
    """Return the fields of a code object as text."""
    code = _require_code(x)
    lines = [
        f"{label + ':':19}{value}"
        for label, value in (
            ("Name", code.co_name),
            ("Filename", code.co_filename),
            ("Argument count", code.co_argcount),
            ("Kw-only arguments", code.co_kwonlyargcount),
            ("Number of locals", code.co_nlocals),
            ("Stack size", code.co_stacksize),
            ("Flags", pretty_flags(code.co_flags)),
        )
    ]
    for label, entries in (
        ("Constants", [repr(value) for value in code.co_consts]),
        ("Names", code.co_names),
        ("Variable names", code.co_varnames),
        ("Free variables", code.co_freevars),
        ("Cell variables", code.co_cellvars),
    ):
        if entries:
            lines += [label + ":", *(f"{index:4}: {entry}" for index, entry in enumerate(entries))]
    return "\n".join(lines)


def show_code(co, *, file=None):
    """Print the fields of a code object."""
    print(code_info(co), file=file)


class Bytecode:
    """The instructions of a function, code object or source text."""

    def __init__(self, x, *, first_line=None, current_offset=None):
        self._source = x
        self.codeobj = _require_code(x)
        self.first_line = self.codeobj.co_firstlineno if first_line is None else first_line
        self.current_offset = current_offset

    @classmethod
    def from_traceback(cls, tb):
        tb = _innermost(tb)
        return cls(tb.tb_frame.f_code, current_offset=tb.tb_lasti)

    def __iter__(self):
        return get_instructions(self.codeobj, first_line=self.first_line)

    def __repr__(self):
        return f"{type(self).__name__}({self._source!r})"

    def info(self):
        return code_info(self.codeobj)

    def dis(self):
        lines = _listing(self.codeobj.co_code, self.codeobj, self.current_offset, self.first_line)
        return "".join(line + "\n" for line in lines)
